"""The totals of each replication, from which metrics are made."""

import numpy as np

from fleetrel.model import tally
from fleetrel.model.clock import discount, hours_between
from fleetrel.model.plan import Kind, Timetable
from fleetrel.model.setup import Model
from fleetrel.scenario.values.units import YEAR
from fleetrel.sensors.sources import Floats


def scheduled_hours(model: Model, timetable: Timetable) -> float:
    return hours_between(timetable, model.plan.warm_up, model.plan.end)


def per_vehicle(model: Model, values: list[float]) -> Floats:
    """Each type's value, for each of its vehicles."""
    return np.repeat(values, [kind.size for kind in model.plan.kinds])


def constants_of(model: Model) -> dict[str, float]:
    """The totals that are the same in every replication."""
    plan = model.plan
    return {
        "vehicles": sum(kind.size for kind in plan.kinds),
        "vehicle_hours": sum(kind.size * scheduled_hours(model, kind.runs) for kind in plan.kinds),
        "duty_hours": sum(kind.required * scheduled_hours(model, kind.runs) for kind in plan.kinds),
        "bay_hours": plan.bays * scheduled_hours(model, plan.open),
        "years": (plan.end - plan.warm_up) / YEAR,
    }


def totals_of(model: Model, rows: Floats) -> dict[str, Floats]:
    """The totals that vary, for each row of a model's figures."""
    layout, constants = model.layout, constants_of(model)

    def total(block: tally.Block, figure: int) -> Floats:
        return np.asarray(rows[:, block.column(figure)].sum(axis=1))

    use = rows[:, layout.vehicles.column(tally.RUNNING)][:, :-1]
    cost = rows[:, : len(tally.COST_CATEGORIES)].sum(axis=1)
    present = rows[:, tally.PRESENT_COST].copy() if model.plan.discount_rate else cost
    at_start, at_end = rows[:, tally.VALUE_AT_START], rows[:, tally.VALUE_AT_END].copy()
    downtime = total(layout.vehicles, tally.DOWNTIME)
    short = {kind: _hours_short(kind, rows) for kind in model.plan.kinds}
    uncovered = sum(kind.required * hours.sum(axis=1) for kind, hours in short.items())
    return {
        "up_hours": constants["vehicle_hours"] - downtime,
        "covered_hours": np.maximum(constants["duty_hours"] - uncovered, 0.0),
        "unstopped": constants["vehicles"] - total(layout.vehicles, tally.STOPPED),
        "failures": total(layout.subjects, tally.FAILURES),
        "road_calls": total(layout.subjects, tally.ROAD_CALLS),
        "planned_replacements": total(layout.subjects, tally.REPLACEMENTS),
        "services": total(layout.subjects, tally.SERVICES),
        "visits": total(layout.vehicles, tally.VISITS),
        "distance_km": (use * per_vehicle(model, [kind.speed for kind in model.plan.kinds])).sum(axis=1),
        "running_hours": use.sum(axis=1),
        "downtime_hours": downtime,
        "shortfall_hours": sum((each * np.arange(1, each.shape[1] + 1)).sum(axis=1) for each in short.values()),
        "cost": cost,
        "present_cost": present,
        "worked_hours": total(layout.steps, tally.STEP_WORKED),
        "bay_wait": rows[:, tally.BAY_WAIT].copy(),
        "bays_given": rows[:, tally.BAYS_GIVEN].copy(),
        "claims": total(layout.shelves, tally.CLAIMS),
        "met": total(layout.shelves, tally.MET),
        "parts_value": at_end,
        "stock_value": rows[:, tally.STOCK_VALUE].copy(),
        "net_cost": cost + at_start - at_end,
        "net_present_cost": present + at_start - at_end * discount(model.plan, model.plan.end),
    }


def _hours_short(kind: Kind, rows: Floats) -> Floats:
    """The running hours spent 1, 2, 3… vehicles short of those required."""
    return rows[:, kind.tally + kind.size - kind.required + 1 : kind.tally + kind.size + 1]


def costs_by_name(model: Model, rows: Floats) -> dict[tuple[str, str], Floats]:
    """Each replication's cost by ("category", name), ("elements", name), ("services", name) and ("fleet", "")."""
    categories = {("category", name): rows[:, place].copy() for place, name in enumerate(tally.COST_CATEGORIES)}
    subjects = {tally.OVERHEAD: ("fleet", ""), **model.subjects}
    return categories | {subject: rows[:, account + tally.COST].copy() for account, subject in subjects.items()}


def subject_totals(model: Model, rows: Floats, metric: str) -> dict[tuple[str, str], Floats]:
    """One metric of the `elements` frame in each replication, by section and name."""
    return {subject: rows[:, account + SUBJECT_FIGURES[metric]].copy() for account, subject in model.subjects.items()}


def failures_by_mode(model: Model, rows: Floats) -> dict[tuple[str, str], Floats]:
    """Each replication's failures, by element and mode. An element with no modes has one, named ""."""
    return {names: rows[:, model.layout.modes[index]].copy() for index, names in enumerate(model.modes)}


def step_totals(model: Model, rows: Floats) -> dict[str, Floats]:
    """Totals with a row for each replication, and a column for each step of the timeline."""
    steps = model.layout.steps
    downtime = np.sum([rows[:, steps.column(tally.STEP_DOWNTIME + kind.index)] for kind in model.plan.kinds], axis=0)
    figures = {"cost": tally.STEP_COST, "failures": tally.STEP_FAILURES, "running_hours": tally.STEP_RUNNING}
    return {name: rows[:, steps.column(figure)] for name, figure in figures.items()} | {"downtime_hours": downtime}


SUBJECT_FIGURES = {
    "failures": tally.FAILURES,
    "road_calls": tally.ROAD_CALLS,
    "planned_replacements": tally.REPLACEMENTS,
    "services": tally.SERVICES,
    "downtime_hours": tally.DOWNTIME,
    "cost": tally.COST,
}
