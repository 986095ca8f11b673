"""Showing a run's doubt from fitted laws, apart from the noise of simulation.

The scenario is run again under many parameter sets that the records would allow, all on the same random
numbers. What noise remains between those runs is estimated, and taken out.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from fleetrel.scenario import ScenarioError
from fleetrel.sensors.sources import Floats
from fleetrel.studies.sampling.batches import Keep
from fleetrel.studies.sampling.metrics import Metric
from fleetrel.studies.sampling.parameter_sets import LEAST_SETS, MOST_SETS, is_fitted, under_fit
from fleetrel.studies.sampling.runner import Runner
from fleetrel.studies.sampling.samples import Sample

_EVENTS = 6e7
_LEAST_REPLICATIONS = 10


def spread_over_fits(runner: Runner, sample: Sample, metrics: Mapping[str, Metric]) -> pd.DataFrame:
    """For each metric, its spread over the fits, and the range that holds the confidence's share of them."""
    rows = {}
    if draws := _run_fits(runner, sample):
        tail = (1 - runner.confidence) / 2
        for name, metric in metrics.items():
            values = np.clip(_values(metric, sample, draws), -np.inf if metric.signed else 0.0, metric.most)
            rows[name] = (sample.mean(metric), values.std(ddof=1), *np.quantile(values, [tail, 1 - tail]), len(draws))
    columns = ["mean", "sd", "low", "high", "fits"]
    return pd.DataFrame(list(rows.values()), index=pd.Index(list(rows), name="metric"), columns=columns)


def _run_fits(runner: Runner, sample: Sample) -> list[Sample]:
    """A sample for each fit. None at all where no law is fitted."""
    if runner.interrupted or not is_fitted(sample.scenario):
        return []
    affordable = runner.affordable(_EVENTS, [sample])
    fits = min(max(affordable // _LEAST_REPLICATIONS, LEAST_SETS), MOST_SETS)
    count = min(max(affordable // fits, _LEAST_REPLICATIONS), sample.count)
    draws, recipe = [], replace(sample.recipe, keep=Keep.TOTALS)
    for draw in range(fits):
        with suppress(ScenarioError):  # such as a normal law that now reaches below zero
            draws.append(Sample(under_fit(sample.scenario, runner.seed, draw), recipe))
    draws = [draw for draw in draws if runner.affordable(_EVENTS, [draw]) >= min(count, affordable / 10)]
    runner.extend(draws, count, "Trying other fits")
    return [] if runner.interrupted or len(draws) < 2 or count < 2 else draws


def _values(metric: Metric, sample: Sample, draws: list[Sample]) -> Floats:
    """The metric under each fit, centred on the full run's own estimate."""
    count = draws[0].count
    means, pulls = map(np.array, zip(*(draw.linearised(metric) for draw in draws), strict=True))
    noise = (pulls - pulls.mean(axis=0)).var(axis=1, ddof=1).mean() / count
    signal = max(1 - noise / means.var(ddof=1), 0.0) if means.var() > 0 else 0.0
    return np.asarray(sample.mean(metric) + np.sqrt(signal) * (means - sample.mean(metric, count)))
