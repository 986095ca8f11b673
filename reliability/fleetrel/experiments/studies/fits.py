"""Carrying the uncertainty of fitted laws through to results, apart from the noise of simulation.

The scenario is run again under many parameter sets that the records would allow, all on the same random
numbers. What noise remains between those runs is estimated, and taken out.
"""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pandas as pd

from fleetrel.experiments.estimation.metrics import METRICS, Metric
from fleetrel.experiments.estimation.samples import Sample
from fleetrel.experiments.execution.runner import Runner
from fleetrel.scenario import Scenario, ScenarioError
from fleetrel.scenario.uncertainty import plausible_changes
from fleetrel.sensors.sources import Floats

FITS = 200
_EVENTS = 6e7
_LEAST_FITS, _LEAST_REPLICATIONS = 40, 10


def is_fitted(scenario: Scenario) -> bool:
    return any(element.uncertainty for element in scenario.elements.values())


def spread_over_fits(runner: Runner, sample: Sample) -> pd.DataFrame:
    """For each metric, its spread over the fits, and the range that holds the confidence's share of them."""
    rows = {}
    if draws := _run_fits(runner, [sample]):
        tail = (1 - runner.confidence) / 2
        for name, metric in METRICS.items():
            values = np.clip(_values(metric, [sample], [1.0], draws), -np.inf, metric.most)
            values = values if name == "net_cost" else np.maximum(values, 0.0)
            rows[name] = (sample.mean(metric), values.std(ddof=1), *np.quantile(values, [tail, 1 - tail]), len(draws))
    columns = ["mean", "sd", "low", "high", "fits"]
    return pd.DataFrame(list(rows.values()), index=pd.Index(list(rows), name="metric"), columns=columns)


def wins_over_fits(runner: Runner, samples: dict[str, Sample], metric: Metric) -> pd.DataFrame:
    """For each strategy, the share of fits in which it is best, and the range of its gap from the first."""
    chosen, rows = list(samples.values()), []
    if draws := _run_fits(runner, chosen):
        weights = np.eye(len(chosen)) - np.eye(len(chosen))[0]
        gaps = np.array([_values(metric, chosen, weight.tolist(), draws) for weight in weights])
        losses = np.nan_to_num(-gaps if metric.more_is_better else gaps, nan=np.inf)
        best = losses == losses.min(axis=0)
        wins = (best / best.sum(axis=0)).mean(axis=1)
        tail = (1 - runner.confidence) / 2
        for name, share, gap in zip(samples, wins, gaps, strict=True):
            se = np.sqrt(share * (1 - share) / len(draws))
            rows.append((name, share, se, *np.quantile(gap, [tail, 1 - tail]), len(draws)))
    return pd.DataFrame(rows, columns=["strategy", "wins", "wins_se", "low", "high", "fits"])


def _run_fits(runner: Runner, samples: Sequence[Sample]) -> list[list[Sample]]:
    """For each fit, a sample of each scenario. None at all where no law is fitted."""
    if runner.interrupted or not any(is_fitted(sample.scenario) for sample in samples):
        return []
    affordable = runner.affordable(_EVENTS, samples)
    fits = min(max(affordable // _LEAST_REPLICATIONS, _LEAST_FITS), FITS)
    count = min(max(affordable // fits, _LEAST_REPLICATIONS), *(sample.count for sample in samples))
    draws = []
    for draw in range(fits):
        with suppress(ScenarioError):  # such as a normal law that now reaches below zero
            draws.append([Sample(_under_fit(s.scenario, runner.seed, draw), first=s.first) for s in samples])
    draws = [draw for draw in draws if runner.affordable(_EVENTS, draw) >= min(count, affordable / 10)]
    runner.extend([sample for draw in draws for sample in draw], count, "Trying other fits")
    return [] if runner.interrupted or len(draws) < 2 or count < 2 else draws


def _under_fit(scenario: Scenario, seed: int, draw: int) -> Scenario:
    history = None if scenario.history is scenario else _under_fit(scenario.history, seed, draw)
    changes = plausible_changes(scenario, scenario.document, seed, draw)
    return scenario.edit(changes | {"strategies": None}, history)


def _values(metric: Metric, samples: Sequence[Sample], weights: list[float], draws: list[list[Sample]]) -> Floats:
    """A weighted sum of the samples' metric under each fit, centred on the full run's own estimate."""
    count = draws[0][0].count

    def combined(members: Sequence[Sample]) -> tuple[float, Floats]:
        means, pulls = zip(*(member.linearised(metric, count) for member in members), strict=True)
        return float(np.dot(weights, means)), np.dot(weights, pulls)

    means, pulls = map(np.array, zip(*map(combined, draws), strict=True))
    noise = (pulls - pulls.mean(axis=0)).var(axis=1, ddof=1).mean() / count
    signal = max(1 - noise / means.var(ddof=1), 0.0) if means.var() > 0 else 0.0
    whole = float(np.dot(weights, [sample.mean(metric) for sample in samples]))
    return np.asarray(whole + np.sqrt(signal) * (means - combined(samples)[0]))
