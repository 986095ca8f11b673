"""Simulated histories of the records' size: each element's and service's figures in each."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from fleetrel.engines import choose_engine, get_engine
from fleetrel.forecasting.backtest.cohorts import Cohort
from fleetrel.forecasting.backtest.result import COUNTS, METRICS, Figure
from fleetrel.forecasting.backtest.sources import Reading
from fleetrel.forecasting.doubt import failure_factors, under_fits
from fleetrel.scenario import Scenario
from fleetrel.scenario.values.units import DAY, WEEK
from fleetrel.sensors.sources import Floats
from fleetrel.studies.sampling.runs import Runs
from fleetrel.studies.sampling.totals import subject_totals, totals_of

_EVENTS = 5e6  # about a second's work
_LEAST_HISTORIES, _MOST_HISTORIES = 100, 1000
_BATCH = 100
_FITS = 40


def affordable_histories(cohorts: Sequence[Cohort]) -> int:
    """How many histories of some `cohorts` to simulate by default."""
    effort = sum(Runs(cohort.scenario).effort for cohort in cohorts)
    return int(np.clip(_EVENTS / effort, _LEAST_HISTORIES, _MOST_HISTORIES))


def simulate(cohorts: Sequence[Cohort], count: int, seed: int, reading: Reading) -> dict[Figure, Floats]:
    """Each figure in each of `count` histories.

    Args:
        cohorts: Those that make up one history.
        count: How many histories.
        seed: Of the random numbers.
        reading: The records. The fitted parameters are drawn too, if they weren't fitted to these.
    """
    # Records with no dates are measured in use, and a simulated vehicle gets less of that by the time it is down.
    by_use = reading.recorded.first_day is None
    totals: dict[Figure, Floats] = defaultdict(lambda: np.zeros(count))
    for place, cohort in enumerate(cohorts):
        fits = under_fits(cohort.scenario, seed, _FITS, later=reading.later) if reading.unseen else [cohort.scenario]
        figures, running = _replicate(fits, range(place * count, (place + 1) * count), seed)
        lengthened = _scheduled_hours(cohort.scenario) / running if by_use and running else 1.0
        for figure, values in figures.items():
            totals[figure] += _resized(values, cohort.weights[figure[0]] * lengthened)
    return dict(totals)


def scattered(scenario: Scenario, simulated: dict[Figure, Floats], days: float, seed: int) -> dict[Figure, Floats]:
    """Some `simulated` figures of a `scenario`, with the failures of their `days` and what those cost scattered."""
    count, figures = len(next(iter(simulated.values()))), dict(simulated)
    for name, factors in failure_factors(scenario, days * DAY, count, seed).items():
        if (failures := simulated.get((name, "failures"))) is None:
            continue
        element, planned = scenario.elements[name], simulated[name, "planned_replacements"]
        price = float(getattr(element, element.replace_with).price)
        of_planned = {
            "cost": planned * price,
            "downtime_hours": simulated[name, "downtime_hours"] * planned / np.maximum(planned + failures, 1e-9),
        }
        for metric in ("failures", "cost", "downtime_hours"):
            of_failures = np.maximum(simulated[name, metric] - of_planned.get(metric, 0.0), 0.0) * (failures > 0)
            figures[name, metric] = simulated[name, metric] + (factors - 1) * of_failures
    return figures


def _replicate(fits: list[Scenario], replications: range, seed: int) -> tuple[dict[Figure, Floats], float]:
    """The figures of some replications, which the `fits` share evenly, and their mean running hours."""
    figures: dict[Figure, Floats] = defaultdict(lambda: np.zeros(len(replications)))
    edges, running = np.linspace(0, len(replications), len(fits) + 1).round().astype(int).tolist(), 0.0
    for runs, (first, last) in zip(map(Runs, fits), pairwise(edges), strict=True):
        engine = get_engine(choose_engine("auto", runs.model, runs.effort * len(replications)))
        for start in range(first, last, _BATCH):
            batch = slice(start, min(start + _BATCH, last))
            rows = engine.replicate(runs.model, seed, replications[batch], lambda: False)
            running += float(totals_of(runs.model, rows)["running_hours"].sum())
            for metric in METRICS:
                for (section, name), values in subject_totals(runs.model, rows, metric).items():
                    if metric not in COUNTS or (section == "services") == (metric == "services"):
                        figures[name, metric][batch] = values
    return figures, running / len(replications)


def _scheduled_hours(scenario: Scenario) -> float:
    shares = (size * scenario.fleet[name].schedule.weekly_hours / WEEK for name, size in scenario.sizes.items())
    return scenario.horizon.value * sum(shares)


def _resized(values: Floats, weight: float) -> Floats:
    """As for `weight` times the vehicles: the mean grows in step, and the spread as the root."""
    if 0.8 < weight < 1.25:  # near enough, and a history with no failure keeps none
        return values * weight
    return np.asarray(np.maximum(weight * values.mean() + math.sqrt(weight) * (values - values.mean()), 0.0))
