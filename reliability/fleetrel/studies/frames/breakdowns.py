"""A run's totals by element, system, vehicle, type, workshop, shelf, category and cause."""

import numpy as np
import pandas as pd

from fleetrel import pricing
from fleetrel.model.accounts import categories
from fleetrel.model.accounts.counters import SubjectAccount, VehicleAccount, WorkshopCounters, declared_in
from fleetrel.model.plan.work import OPTION_NAMES
from fleetrel.studies.frames.columns import WHOLE_FLEET, Estimates, inverse, picked, remainder, scaled, tidy
from fleetrel.studies.sampling.details import type_metrics
from fleetrel.studies.sampling.rare_events import largest
from fleetrel.studies.sampling.totals import SYSTEM_FIGURES, per_vehicle, scheduled_hours

SYSTEM_COLUMNS = ("system", "within", "metric", "mean", "se", "low", "high")


def elements(run: Estimates) -> pd.DataFrame:
    """Elements, then services, then the whole fleet."""
    subjects, plan = run.model.subjects, run.model.plan
    order, found = np.roll(np.arange(1 + len(subjects)), -1), {}
    for metric in declared_in(SubjectAccount):
        unseen = [0.0, *(getattr(run.sizes[number], metric, 0.0) for number in subjects)]
        found[metric] = picked(run.counter("subjects", metric, unseen=unseen), order)
    positions = np.zeros(len(order))
    for kind, size in zip(plan.types, _mean_sizes(run), strict=True):
        for element in kind.elements:
            positions[element.subject] += size * element.count
    failed = run.counter("subjects", "failed_hours")
    found["unavailability"] = picked(scaled(failed, inverse(positions * (plan.end - plan.warm_up))), order)
    if services := run.layout["services"].count:
        places = np.r_[np.full(len(subjects) - services, -1), np.arange(services), -1]
        found["on_time"] = picked(run.ratio("on_time", most=1.0), places)
        found |= {name: picked(run.ratio(name), places) for name in ("interval_km", "interval_hours", "interval_days")}
    names = [name for _, name in subjects.values()]
    kinds = [section.removesuffix("s") for section, _ in subjects.values()]
    return tidy({"element": [*names, WHOLE_FLEET], "kind": [*kinds, "fleet"]}, found)


def _mean_sizes(run: Estimates) -> list[float]:
    """Each type's mean number of vehicles over the horizon."""
    types = run.model.plan.types
    if not run.model.plan.changes_types:
        return [kind.size for kind in types]
    hours = run.counter("type_accounts", "vehicle_hours")["mean"]
    return [own / (scheduled_hours(run.model, kind.runs) or 1.0) for kind, own in zip(types, hours, strict=False)]


def systems(run: Estimates) -> pd.DataFrame:
    """A system's figures include those of the systems within it."""
    scenario, names = run.scenario, list(run.scenario.systems)
    if not names:
        return pd.DataFrame(columns=SYSTEM_COLUMNS)
    sizes = [largest([run.sizes[run.numbers[element]] for element in scenario.elements_in(name)]) for name in names]
    found = {
        metric: run.counter("systems", metric, unseen=[size.effect_on(metric) for size in sizes])
        for metric in SYSTEM_FIGURES
    }
    return tidy({"system": names, "within": [next(iter(scenario.systems_above(name)), "") for name in names]}, found)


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
    mean, se, bottoms = (values.reshape(len(names), -1).T for values in (*moments.ratios(), moments.mean[1::2]))
    by_distance = np.array([1.0 if kind.speed else np.nan for kind in run.model.plan.types])
    found = {
        metric.name: scaled(
            run.columns(mean[n], se[n], metric.most, run.largest.effect_on(metric.numerator) * inverse(bottoms[n])),
            by_distance if metric.top == "distance_km" else 1.0,
        )
        for n, metric in enumerate(metrics)
    }
    return tidy({"type": names}, found)


def workshops(run: Estimates) -> pd.DataFrame:
    plans = run.model.plan.workshops
    found = {metric: run.counter("workshops", metric) for metric in declared_in(WorkshopCounters)}
    bay_hours = [plan.bays * scheduled_hours(run.model, plan.open) for plan in plans]
    found["bay_wait_hours"] = run.ratio("bay_wait_hours")
    found["bay_utilisation"] = scaled(run.counter("workshops", "worked_hours"), inverse(bay_hours))
    found["mechanic_utilisation"] = run.ratio("mechanic_utilisation", most=1.0)
    return tidy({"workshop": [plan.name for plan in plans]}, found)


def stock(run: Estimates) -> pd.DataFrame:
    plan = run.model.plan
    hours, served = plan.end - plan.warm_up, {run.scenario.store_of(workshop.name) for workshop in plan.workshops}
    claimed = np.array([run.sizes[supply.subject].failures * (supply.store in served) for supply in plan.supplies])
    claims = run.counter("shelves", "claims", unseen=claimed)
    found = {
        "claims": claims,
        "fill_rate": run.ratio("fill_rate", most=1.0, unseen=claimed * inverse(claims["mean"])),
        "on_hand": scaled(run.counter("shelves", "part_hours"), 1 / hours),
        "time_empty": scaled(run.counter("shelves", "empty_hours", most=hours), 1 / hours),
        "backorders": scaled(run.counter("shelves", "backorder_hours"), 1 / hours),
        "bought": run.counter("shelves", "bought"),
    }
    keys = {
        "element": [run.model.subjects[supply.subject][1] for supply in plan.supplies],
        "option": [OPTION_NAMES[supply.option] for supply in plan.supplies],
        **({"store": [supply.store for supply in plan.supplies]} if run.scenario.stores else {}),
        "stock": [supply.stock for supply in plan.supplies],
    }
    return tidy(keys, found)


def usage(run: Estimates) -> pd.DataFrame:
    """Each item that was used and has a price. With inflation, its cost is more than its quantity times its price."""
    items, prices = run.model.items, pricing.prices_of(run.model)
    cost = scaled(run.counter("usage", "paid"), np.abs(prices))
    ends = np.where(prices < 0, [-cost["high"], -cost["low"]], [cost["low"], cost["high"]])
    frame = pd.DataFrame(
        {
            "key": [item.key for item in items],
            "category": [item.category for item in items],
            "quantity": run.counter("usage", "plain")["mean"],
            "unit": [item.unit for item in items],
            "price": prices,
            "cost": np.sign(prices) * cost["mean"],
            "se": cost["se"],
            "low": ends[0],
            "high": ends[1],
        }
    )
    return frame[frame["cost"] != 0].reset_index(drop=True)


def costs(run: Estimates) -> pd.DataFrame:
    """A category that no replication has spent on could take its most costly item, once."""
    unseen = dict.fromkeys(categories.COST_CATEGORIES, 0.0)
    for item in run.model.items:
        quantity = run.largest.downtime_hours if item.unit == "h" else run.largest.failures
        unseen[item.category] = max(unseen[item.category], min(quantity * item.price, run.largest.cost))
    return _by_name(run, "costs", categories.COST_CATEGORIES, list(unseen.values())).rename_axis("category")


def downtime(run: Estimates) -> pd.DataFrame:
    """A cause that no replication has met could take one failure's downtime, if the scenario allows for it."""
    plan, size = run.model.plan, run.layout["vehicles"].count - 1
    possible = {
        categories.IN_RECOVERY: run.largest.road_calls > 0,
        categories.FOR_PARTS: bool(plan.supplies),
        categories.FOR_BAY: any(0 < workshop.bays < size for workshop in plan.workshops),
        categories.CLOSED: any(not workshop.open.always for workshop in plan.workshops),
        categories.PLANNED: False,
    }
    unseen = [
        run.largest.downtime_hours * possible.get(cause, True) for cause in range(len(categories.DOWNTIME_CAUSES))
    ]
    return _by_name(run, "causes", categories.DOWNTIME_CAUSES, unseen).rename_axis("cause")


def _by_name(run: Estimates, block: str, names: list[str], unseen: list[float]) -> pd.DataFrame:
    frame = pd.DataFrame(run.counter(block, unseen=unseen), index=pd.Index(names))
    return frame[[name not in run.model.unused for name in names]]
