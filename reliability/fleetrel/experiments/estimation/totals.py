"""The totals of each replication, from which metrics are made."""

import numpy as np

from fleetrel.model.accounts.categories import COST_CATEGORIES
from fleetrel.model.accounts.counters import SubjectAccount, declared_in
from fleetrel.model.basics.clock import discount, hours_between
from fleetrel.model.plan import Timetable
from fleetrel.model.setup import Model
from fleetrel.scenario.values.units import YEAR
from fleetrel.sensors.sources import Floats

SUBJECT_FIGURES = tuple(declared_in(SubjectAccount))
"""The metrics that each element and service has."""


def scheduled_hours(model: Model, timetable: Timetable) -> float:
    return hours_between(timetable, model.plan.warm_up, model.plan.end)


def per_vehicle(model: Model, values: list[float]) -> Floats:
    """Each type's value, for each of its vehicles."""
    return np.repeat(values, [kind.size for kind in model.plan.types])


def constants_of(model: Model) -> dict[str, float]:
    """The totals that are the same in every replication."""
    plan = model.plan
    return {
        "vehicles": sum(kind.size for kind in plan.types),
        "vehicle_hours": sum(kind.size * scheduled_hours(model, kind.runs) for kind in plan.types),
        "duty_hours": sum(kind.required * scheduled_hours(model, kind.runs) for kind in plan.types),
        "bay_hours": plan.bays * scheduled_hours(model, plan.open),
        "years": (plan.end - plan.warm_up) / YEAR,
    }


def totals_of(model: Model, rows: Floats) -> dict[str, Floats]:
    """The totals that vary, for each row of a model's figures. Every counter is one, summed over its records."""
    layout, constants = model.layout, constants_of(model)
    totals: dict[str, Floats] = {}
    for block in map(layout.__getitem__, ("steps", "shelves", "types", "subjects", "vehicles")):
        totals |= dict(zip(block.names, block.of(rows).sum(axis=1).T, strict=True))
    use = rows[:, layout["vehicles"].column("running_hours")][:, :-1]
    present = totals["present_cost"] if model.plan.discount_rate else totals["cost"]
    at_start, at_end = totals["value_at_start"], totals["parts_value"]
    start, short = layout["hours_down"].start, {}
    for kind in model.plan.types:
        short[kind] = rows[:, start + kind.size - kind.required + 1 : (start := start + kind.size + 1)]
    uncovered = sum(kind.required * hours.sum(axis=1) for kind, hours in short.items())
    return totals | {
        "up_hours": constants["vehicle_hours"] - totals["downtime_hours"],
        "covered_hours": np.maximum(constants["duty_hours"] - uncovered, 0.0),
        "unstopped": constants["vehicles"] - totals["stopped"],
        "distance_km": (use * per_vehicle(model, [kind.speed for kind in model.plan.types])).sum(axis=1),
        "shortfall_hours": sum((each * np.arange(1, each.shape[1] + 1)).sum(axis=1) for each in short.values()),
        "present_cost": present,
        "net_cost": totals["cost"] + at_start - at_end,
        "net_present_cost": present + at_start - at_end * discount(model.plan, model.plan.end),
    }


def costs_by_name(model: Model, rows: Floats) -> dict[tuple[str, str], Floats]:
    """Each replication's cost by ("category", name), ("elements", name), ("services", name) and ("fleet", "")."""
    names = [*(("category", name) for name in COST_CATEGORIES), ("fleet", ""), *model.subjects.values()]
    costs = np.hstack([rows[:, model.layout["costs"].column()], rows[:, model.layout["subjects"].column("cost")]])
    return dict(zip(names, costs.T, strict=True))


def subject_totals(model: Model, rows: Floats, metric: str) -> dict[tuple[str, str], Floats]:
    """One metric of the `elements` frame in each replication, by section and name."""
    columns = rows[:, model.layout["subjects"].column(metric)].T[1:].copy()
    return dict(zip(model.subjects.values(), columns, strict=True))


def failures_by_mode(model: Model, rows: Floats) -> dict[tuple[str, str], Floats]:
    """Each replication's failures, by element and mode. An element with no modes has one, named ""."""
    return dict(zip(model.modes, rows[:, model.layout["modes"].column()].T.copy(), strict=True))


def step_totals(model: Model, rows: Floats) -> dict[str, Floats]:
    """Totals with a row for each replication, and a column for each step of the timeline."""
    steps = model.layout["steps"]
    return {name: rows[:, steps.column(name)] for name in steps.names} | {
        "downtime_hours": step_downtime(model, rows).sum(axis=2)
    }


def step_downtime(model: Model, rows: Floats) -> Floats:
    """By replication, step and group of vehicles."""
    return rows[:, model.layout["step_downtime"].column()].reshape(len(rows), model.layout["steps"].count, -1)
