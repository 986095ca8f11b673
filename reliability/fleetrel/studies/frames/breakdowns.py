"""A run's totals by element, vehicle, type, workshop, shelf, category and cause."""

import numpy as np
import pandas as pd

from fleetrel.model.accounts import categories
from fleetrel.model.accounts.counters import SubjectAccount, VehicleAccount, WorkshopCounters, declared_in
from fleetrel.model.plan.work import OPTION_NAMES, RETIRE
from fleetrel.studies.frames.columns import WHOLE_FLEET, Estimates, inverse, picked, remainder, scaled, tidy
from fleetrel.studies.sampling.details import type_metrics
from fleetrel.studies.sampling.totals import per_vehicle, scheduled_hours
from fleetrel.studies.sampling.zero_event_bounds import effect_on_totals


def elements(run: Estimates) -> pd.DataFrame:
    """Elements, then services, then the whole fleet."""
    subjects, plan = run.model.subjects, run.model.plan
    order, found = np.roll(np.arange(1 + len(subjects)), -1), {}
    for metric in declared_in(SubjectAccount):
        unseen = [0.0, *(getattr(run.possible[number], metric, 0.0) for number in subjects)]
        found[metric] = picked(run.counter("subjects", metric, unseen=unseen), order)
    positions = np.zeros(len(order))
    for kind in plan.types:
        for element in kind.elements:
            positions[element.subject] += kind.size * element.count
    failed = run.counter("subjects", "failed_hours")
    found["unavailability"] = picked(scaled(failed, inverse(positions * (plan.end - plan.warm_up))), order)
    if services := run.layout["services"].count:
        places = np.r_[np.full(len(subjects) - services, -1), np.arange(services), -1]
        found["on_time"] = picked(run.ratio("on_time", most=1.0), places)
        found |= {name: picked(run.ratio(name), places) for name in ("interval_km", "interval_hours", "interval_days")}
    names = [name for _, name in subjects.values()]
    kinds = [section.removesuffix("s") for section, _ in subjects.values()]
    return tidy({"element": [*names, WHOLE_FLEET], "kind": [*kinds, "fleet"]}, found)


def vehicles(run: Estimates) -> pd.DataFrame:
    model, types = run.model, run.model.plan.types
    real = np.r_[np.ones(run.layout["vehicles"].count - 1), 0.0]
    found = {
        metric: run.counter("vehicles", metric, unseen=real * getattr(run.largest, metric, 0.0))
        for metric in declared_in(VehicleAccount)
    }
    speeds = np.r_[per_vehicle(model, [kind.speed for kind in types]), 0.0]
    hours = np.r_[per_vehicle(model, [scheduled_hours(model, kind.runs) for kind in types]), 0.0]
    found["distance_km"] = scaled(found["running_hours"], speeds)
    found["availability"] = remainder(1.0, scaled(found["downtime_hours"], inverse(hours)))
    names = [entry.name for kind in types for entry in kind.entries]
    return tidy({"vehicle": [*names, WHOLE_FLEET], "type": [*(k.name for k in types for _ in k.entries), ""]}, found)


def types(run: Estimates, summary: pd.DataFrame) -> pd.DataFrame:
    """Every metric that a type has. Where it is the only one, they are the fleet's."""
    metrics, names = type_metrics(run.model), [kind.name for kind in run.model.plan.types]
    if run.details.by_type is None:
        whole = summary.loc[[metric.name for metric in metrics]].reset_index()
        return pd.concat([pd.DataFrame({"type": names * len(whole)}), whole], axis=1)
    moments = run.details.by_type
    mean, se, bottoms = (each.reshape(len(names), -1).T for each in (*moments.ratios(), moments.mean[1::2]))
    by_distance = np.array([1.0 if kind.speed else np.nan for kind in run.model.plan.types])
    effects = effect_on_totals(run.scenario, run.largest)
    found = {
        metric.name: scaled(
            run.columns(mean[n], se[n], metric.most, effects.get(metric.numerator, 0.0) * inverse(bottoms[n])),
            by_distance if metric.top == "distance_km" else 1.0,
        )
        for n, metric in enumerate(metrics)
    }
    return tidy({"type": names}, found)


def workshops(run: Estimates) -> pd.DataFrame:
    plans = run.model.plan.workshops
    found = {metric: run.counter("workshops", metric) for metric in declared_in(WorkshopCounters)}
    bay_hours = [each.bays * scheduled_hours(run.model, each.open) for each in plans]
    found["bay_wait_hours"] = run.ratio("bay_wait_hours")
    found["bay_utilisation"] = scaled(run.counter("workshops", "worked_hours"), inverse(bay_hours))
    found["mechanic_utilisation"] = run.ratio("mechanic_utilisation", most=1.0)
    return tidy({"workshop": [each.name for each in plans]}, found)


def stock(run: Estimates) -> pd.DataFrame:
    plan = run.model.plan
    hours, events = plan.end - plan.warm_up, (run.possible[supply.subject] for supply in plan.supplies)
    claimed = np.array([max(each.failures, each.planned_replacements) for each in events])
    claims = run.counter("shelves", "claims", unseen=claimed)
    found = {
        "claims": claims,
        "fill_rate": run.ratio("fill_rate", most=1.0, unseen=claimed * inverse(claims["mean"])),
        "on_hand": scaled(run.counter("shelves", "part_hours"), 1 / hours),
        "time_empty": scaled(run.counter("shelves", "empty_hours", most=hours), 1 / hours),
        "bought": run.counter("shelves", "bought"),
    }
    keys = {
        "element": [run.model.subjects[supply.subject][1] for supply in plan.supplies],
        "option": [OPTION_NAMES[supply.option] for supply in plan.supplies],
        "stock": [supply.stock for supply in plan.supplies],
    }
    return tidy(keys, found)


def costs(run: Estimates) -> pd.DataFrame:
    return _by_name(run, "costs", categories.COST_CATEGORIES, _unseen_costs(run)).rename_axis("category")


def downtime(run: Estimates) -> pd.DataFrame:
    plan, largest = run.model.plan, run.largest
    hours, size = largest.downtime_hours, run.layout["vehicles"].count - 1
    failing = largest.failures * hours
    unseen = {
        categories.IN_RECOVERY: largest.road_calls * max(kind.recovery.mean for kind in plan.types),
        categories.FOR_PARTS: failing * bool(plan.supplies),
        categories.FOR_BAY: failing * any(0 < each.bays < size for each in plan.workshops),
        categories.CLOSED: hours * any(not each.open.always for each in plan.workshops),
        categories.CORRECTIVE: failing,
        categories.PLANNED: hours * max(largest.services, largest.planned_replacements),
        categories.FOR_MECHANIC: failing,
        categories.FOR_VEHICLE: failing,
    }
    return _by_name(run, "causes", categories.DOWNTIME_CAUSES, unseen).rename_axis("cause")


def _by_name(run: Estimates, block: str, names: list[str], unseen: dict[int, float]) -> pd.DataFrame:
    columns = run.counter(block, unseen=[unseen.get(place, 0.0) for place in range(len(names))])
    return pd.DataFrame(columns, index=pd.Index(names))[[name not in run.model.unused for name in names]]


def _unseen_costs(run: Estimates) -> dict[int, float]:
    plan, largest = run.model.plan, run.largest
    modes = [mode for kind in plan.types for e in kind.elements if run.possible[e.subject].cost for mode in e.modes]
    services = [s for kind in plan.types for s in kind.services if run.possible[s.subject].cost]
    options = {kind: max((mode.options[kind].work.price.mean for mode in modes), default=0.0) for kind in range(RETIRE)}
    return options | {
        categories.SERVICE_COST: max((service.work.price.mean for service in services), default=0.0),
        categories.FAILURE_COST: largest.failures * max((mode.cost.mean for mode in modes), default=0.0),
        categories.ROAD_CALL_COST: largest.road_calls * max(kind.recovery_cost.mean for kind in plan.types),
        categories.SCRAP_COST: largest.failures * max((s.scrap_cost for s in plan.supplies if s.scrap), default=0.0),
        categories.LABOUR_COST: largest.downtime_hours * max(each.labour_rate for each in plan.workshops),
        categories.DOWNTIME_COST: largest.downtime_hours * plan.downtime_rate,
        categories.SHORTFALL_COST: largest.downtime_hours * plan.shortfall_rate,
        categories.VEHICLE_COST: max(k.ownership.price * any(e.can_write_off for e in k.elements) for k in plan.types),
    }
