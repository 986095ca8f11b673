"""Testing a scenario against work orders."""

import math
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

import numpy as np

from fleetrel.errors import InputError
from fleetrel.fitting import Fit
from fleetrel.fitting.findings import Recorded
from fleetrel.forecasting.backtest.histories import affordable_histories, cohorts_of, scattered, simulate, types_with
from fleetrel.forecasting.backtest.result import COUNTS, METRICS, TOLERANCE, WHOLE_FLEET, Backtest, Figure, judge
from fleetrel.forecasting.backtest.sources import Reading, read_records
from fleetrel.forecasting.running_hours import hours_lost
from fleetrel.io.tables import Source
from fleetrel.scenario import Scenario
from fleetrel.scenario.values.units import DAY, UNITS
from fleetrel.sensors.sources import Floats
from fleetrel.studies.about import require_scenario
from fleetrel.studies.sampling.runner import Runner, require_whole

_MOST_REPLICATIONS = 100_000
_USUAL_PACE = (0.75, 1.05)  # of a scenario's, whose vehicles are sometimes down or standing by

Amount = TypeVar("Amount", float, Floats)


def backtest(
    scenario: Scenario,
    records: Source | None = None,
    *,
    roster: Source | None = None,
    read_as: Mapping[str, Any] | None = None,
    replications: int | None = None,
    seed: int | None = None,
) -> Backtest:
    """Test whether a scenario reproduces a fleet's work orders.

    Args:
        scenario: One that `fit` wrote, edited or not, or any other if `read_as` is given.
        records: A file or data frame of orders, such as a later year's. By default, those that it was fitted to.
        roster: The table of when each vehicle of `records` was observed.
        read_as: Arguments of `fit_history`, in place of those that the scenario remembers.
        replications: How many histories to simulate. By default 1,000, or fewer of a large fleet.
        seed: Of the random numbers.
    """
    reading = read_records(require_scenario(scenario), records, roster, read_as or {})
    return _test(scenario, reading, replications, seed)


def backtest_fit(fit: Fit, scenario: Scenario | None, replications: int | None, seed: int | None) -> Backtest:
    """The same for the orders that a fit has read, and by default for the scenario that it writes."""
    if fit.fleet is None:
        raise InputError("a back-test needs work orders, as fit_history reads them, and this fit has none")
    scenario = Scenario(**fit.scenario()) if scenario is None else require_scenario(scenario)
    return _test(scenario, Reading(fit.fleet.recorded, fit.set_aside), replications, seed)


def _test(scenario: Scenario, reading: Reading, replications: int | None, seed: int | None) -> Backtest:
    recorded, seed = reading.recorded, Runner(seed).seed
    cohorts = cohorts_of(scenario, recorded, reading.days_later)
    if replications is None:
        replications = affordable_histories(cohorts)
    count = require_whole("replications", replications, 20, _MOST_REPLICATIONS)
    simulated = simulate(cohorts, count, seed, reading)
    if reading.unseen:
        simulated = scattered(scenario, simulated, recorded.days if recorded.first_day else 0.0, seed)
    found = _recorded_figures(scenario, recorded)
    # Orders with no costs or no times say nothing of them. Orders with no services say that none was done.
    metrics = {metric for _, metric in found} | set(COUNTS)
    figures = [figure for figure in dict.fromkeys([*simulated, *found]) if figure[1] in metrics]
    names = list(dict.fromkeys(name for name, _ in figures))
    figures.sort(key=lambda figure: (names.index(figure[0]), METRICS.index(figure[1])))
    simulated = {figure: simulated.get(figure, np.zeros(count)) for figure in figures}
    return Backtest(
        title=scenario.title,
        source=recorded.source,
        summary=judge(_with_totals(found), _with_totals(simulated), _with_totals(_margins(recorded))),
        vehicles=len(recorded.vehicles),
        vehicle_years=float(recorded.vehicles["days"].sum(skipna=False) / 365),
        replications=count,
        seed=seed,
        notes=(*reading.notes, *_notes(scenario, recorded, names)),
        set_aside=reading.set_aside,
    )


def _recorded_figures(scenario: Scenario, recorded: Recorded) -> dict[Figure, float]:
    """Downtime is in running hours, as a simulation's is."""
    figures = recorded.figures
    for name in recorded.stops["element"].unique():
        owners = types_with(scenario, name)
        if owners and not (schedule := scenario.fleet[owners[0]].schedule).always:
            stops = recorded.stops[recorded.stops["element"] == name]
            figures[name, "downtime_hours"] = sum(
                float(alike["jobs"] @ hours_lost(schedule, alike["hours"].to_numpy(), bool(planned)))
                for planned, alike in stops.groupby("planned")
            )
    return figures


def _margins(recorded: Recorded) -> dict[Figure, float]:
    """How far each figure may be off and still be close.

    Simulated planned work keeps to its intervals, and real work doesn't. Nor is it known when real stops began, so
    downtime's margin is a share of the calendar hours that were recorded.
    """
    totals, margins = recorded.figures, {}
    for (name, metric), value in totals.items():
        services, planned = (totals.get((name, key), 0.0) for key in ("services", "planned_replacements"))
        # At either end of its records, a vehicle may be anywhere in a service's interval.
        jobs_off = min(len(recorded.vehicles), services) / 2 + math.sqrt(planned)
        share = jobs_off / (services + planned + totals.get((name, "failures"), 0.0))
        off = {"failures": 0.0, "planned_replacements": jobs_off}.get(metric, share * abs(value))
        margins[name, metric] = max(off, TOLERANCE * abs(value))
    return margins


def _with_totals(figures: Mapping[Figure, Amount]) -> dict[Figure, Amount]:
    by_metric = {metric: [value for figure, value in figures.items() if figure[1] == metric] for metric in METRICS}
    totals = {(WHOLE_FLEET, metric): sum(values[1:], values[0]) for metric, values in by_metric.items() if values}
    return totals | dict(figures)


def _notes(scenario: Scenario, recorded: Recorded, names: list[str]) -> Iterator[str]:
    if unknown := [name for name in names if name not in scenario.elements and name not in scenario.services]:
        yield f"The records have jobs that the scenario has no element or service for: {', '.join(unknown[:20])}."
    if len(recorded.stops) and not all(vehicle.schedule.always for vehicle in scenario.fleet.values()):
        yield "Downtime counts only the hours in which vehicles run, so the recorded times are converted to those."
    if recorded.first_day and recorded.unit and recorded.unit != "days":
        unit = UNITS[recorded.unit]
        for name, vehicles in recorded.vehicles[recorded.vehicles["type"].isin(scenario.fleet)].groupby("type"):
            real = vehicles["use"].sum() / vehicles["days"].sum()
            planned = DAY * scenario.fleet[str(name)].pace(unit.clock) / unit.size
            if not _USUAL_PACE[0] * planned <= real <= _USUAL_PACE[1] * planned:
                yield f"Each {name} did {real:,.1f} {unit.name} a day, and in the scenario does {planned:,.1f} on duty."
