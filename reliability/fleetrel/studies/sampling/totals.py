"""The totals of each replication, from which metrics are made."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from fleetrel.kernel.memo import once_each
from fleetrel.model.accounts.books import RECORDS
from fleetrel.model.accounts.counters import SubjectAccount, declared_in
from fleetrel.model.plan.depot import Duties
from fleetrel.model.plan.values import NEVER, Timetable
from fleetrel.model.rules.clock import SLACK, hours_between, weight_at
from fleetrel.model.setup import Model
from fleetrel.model.setup.week import union_of
from fleetrel.scenario import Scenario
from fleetrel.scenario.values.units import WEEK, YEAR
from fleetrel.sensors.sources import Floats
from fleetrel.studies.sampling.metrics import LONG_RUN_COST, METRICS, WEEKDAYS, split_figure

SUBJECT_FIGURES = tuple(declared_in(SubjectAccount))
"""The metrics that each element and service has."""
SYSTEM_FIGURES = tuple(declared_in(RECORDS["systems"]))
_USED = {name for metric in METRICS.values() for name in (metric.numerator, metric.bottom)}
MONEY = {name for name, metric in METRICS.items() if metric.unit == "¤"} | {"net_present_cost", "present_resale_value"}
"""The totals that depend on prices."""
_Amount = TypeVar("_Amount", Floats, Floats | float)
_FEW_RECORDS = 4
_SERVICE_FIGURES = {"services_judged": "judged", "services_on_time": "on_time"}


def over_records(values: Floats) -> Floats:
    """The sum along the last axis. NumPy's own is slow where that is short."""
    if values.shape[-1] > _FEW_RECORDS:
        return np.asarray(values.sum(axis=-1))
    return sum((values[..., record] for record in range(values.shape[-1])), np.zeros(values.shape[:-1]))


def scheduled_hours(model: Model, timetable: Timetable) -> float:
    return hours_between(timetable, model.plan.warm_up, model.plan.end)


def per_vehicle(model: Model, values: list[float]) -> Floats:
    """Each type's value, for each of its vehicles."""
    return np.repeat(values, [kind.size for kind in model.plan.types])


@once_each
def constants_of(model: Model, only_type: int | None = None) -> dict[str, float]:
    """The totals that are the same in every replication, for the fleet or for one type."""
    plan = model.plan
    types = plan.types if only_type is None else plan.types[only_type : only_type + 1]
    duties = list({kind.duties: None for kind in types})
    rises = rise_days(model, duties)
    peak_days = plan.busy_days if only_type is None else duties[0].busy_days
    return {
        "vehicles": sum(kind.size for kind in types),
        "vehicle_hours": sum(kind.size * scheduled_hours(model, kind.runs) for kind in types),
        "duty_hours": scheduled_hours(model, union_of([group.runs for group in duties])),
        "rise_days": int(rises[list(peak_days)].sum()),
        **{f"rise_days.{day}": count for day, count in zip(WEEKDAYS, rises.tolist(), strict=True)},
        "bay_hours": sum(workshop.bays * scheduled_hours(model, workshop.open) for workshop in plan.workshops),
        "periods": sum(mark.period >= 0 for mark in plan.marks) if plan.promised else 0,
        "years": (plan.end - plan.warm_up) / YEAR,
        "calendar_hours": plan.end - plan.warm_up,
        "missions": float(plan.mission_needs > 0),
        "guaranteed_years": len(_periods_by_year(model)),
    } | dict.fromkeys(_never_counted(model), 0.0)


def _never_counted(model: Model) -> list[str]:
    """Totals of features that the scenario lacks, which needn't be kept for each replication."""
    plan = model.plan
    counted = {"missions_met": plan.mission_needs, "overdue_hours": plan.capped, "years_met": plan.promised}
    return [name for name, used in counted.items() if not used]


@once_each
def _periods_by_year(model: Model) -> list[list[int]]:
    """The guarantee's periods that end in each whole year, for as long as their availability is kept."""
    plan, years = model.plan, dict[int, list[int]]()
    for mark in (mark for mark in plan.marks if mark.period >= 0) if plan.promised else ():
        years.setdefault(math.ceil((mark.time - plan.warm_up - 10 * SLACK) / YEAR), []).append(mark.period)
    whole_years = (plan.end - plan.warm_up + 10 * SLACK) / YEAR
    kept = model.divisions.kept_periods
    return [periods for year, periods in years.items() if year <= whole_years and periods[-1] < kept]


def rise_days(model: Model, duties: Sequence[Duties], span: tuple[float, float] | None = None) -> Floats:
    """For each weekday from Monday, on how many days of a `span` the demand for any of some duties rises.

    The span is in the model's hours, and by default the horizon.
    """
    plan, rises = model.plan, {rise for group in duties for rise in group.rises}
    start, end = span or (plan.warm_up, plan.end)
    skipped = max(math.floor((end - start) / WEEK) - 2, 0)  # whole weeks, which are all alike
    weeks = WEEK * (math.floor(start / WEEK) + np.arange(-1, 5))
    times = np.add.outer(weeks, np.array(list(rises))).ravel()
    times = times[(times >= start - SLACK) & (times < end - skipped * WEEK - SLACK)]
    days = np.unique(np.floor((times + plan.calendar.hour_of_week + SLACK) / 24).astype(int))
    counts = np.bincount(days % 7, minlength=7)
    return np.asarray(counts + skipped * (counts > 0), dtype=float)


def totals_of(model: Model, rows: Floats) -> dict[str, Floats]:
    """The totals that vary, for each row of a model's figures."""
    plan, layout = model.plan, model.layout

    def of_workshops(name: str, chosen: list[bool]) -> Floats:
        return over_records(rows[:, layout["workshops"].column(name)][:, chosen])

    counted = [workshop.most_mechanics < NEVER for workshop in plan.workshops]
    covers = layout["covers"].of(rows)
    found = _summed(model, rows, {"shelves": slice(None), "subjects": slice(None)})
    found |= _of_vehicles(model, rows, None, covers[:, -1 if plan.several_groups else 0])
    if plan.promised:
        met = rows[:, layout["periods"].column()] >= plan.promised - 1e-9
        found["years_met"] = np.zeros(len(rows))
        for periods in _periods_by_year(model):
            found["years_met"] += met[:, periods].all(axis=1)
    return found | {
        "shortfall_hours": over_records(rows[:, layout["covers"].column("shortfall_hours")]),
        "worked_hours": of_workshops("worked_hours", [workshop.bays > 0 for workshop in plan.workshops]),
        "paid_hours": of_workshops("paid_hours", counted),
        "paid_and_worked_hours": of_workshops("paid_and_worked_hours", counted),
    }


def type_totals(model: Model, rows: Floats, index: int) -> dict[str, Floats]:
    """Those totals that one vehicle type has. Its duties are those that it shares."""
    cover = model.layout["covers"].of(rows)[:, model.plan.types[index].duties.index]
    found = _of_vehicles(model, rows, index, cover)
    for name in ("stock_value", "periods_met", "missions_met"):
        found.pop(name, None)
    return found | {"shortfall_hours": cover[:, model.layout["covers"].names.index("shortfall_hours")]}


def _of_vehicles(model: Model, rows: Floats, index: int | None, cover: Floats) -> dict[str, Floats]:
    plan, constants = model.plan, constants_of(model, index)
    ends = np.cumsum([0, *(kind.size for kind in plan.types)])
    vehicles, types = (
        (slice(None),) * 2 if index is None else (slice(ends[index], ends[index + 1]), slice(index, index + 1))
    )
    found = _summed(model, rows, {"vehicles": vehicles, "types": types}, also=("stopped", "value_at_start"))
    covered = dict(zip(model.layout["covers"].names, cover.T, strict=True))
    if index is not None and plan.changes_types:  # its vehicles are those that there were at the time
        found |= _summed(model, rows, {"type_accounts": types})
        distance = found["running_hours"] * plan.types[index].speed
    else:
        speeds = np.r_[per_vehicle(model, [kind.speed for kind in plan.types]), 0.0][vehicles]
        distance = over_records(rows[:, model.layout["vehicles"].column("running_hours")][:, vehicles] * speeds)
    found["present_cost"] = found["present_cost"] if plan.discount_rate else found["cost"]
    found |= money_totals(found, end_factors(model))
    del found["value_at_start"]
    stopped = found.pop("stopped")
    return found | {
        "up_hours": found.get("vehicle_hours", constants["vehicle_hours"]) - found["downtime_hours"],
        "covered_hours": np.maximum(constants["duty_hours"] - covered["short_hours"], 0.0),
        "met_days": constants["rise_days"] - covered["missed_days"],
        "unstopped": constants["vehicles"] - stopped,
        "distance_km": distance,
        "thousand_km": distance / 1000,
    }


class EndFactors(NamedTuple):
    """Of money at the horizon's end."""

    inflation: float
    discount: float


def end_factors(model: Model) -> EndFactors:
    plan = model.plan
    return EndFactors(weight_at(plan, -plan.inflation, plan.end), weight_at(plan, plan.discount_rate, plan.end))


def money_totals(counted: Mapping[str, _Amount], at_end: EndFactors) -> dict[str, _Amount]:
    """Return the totals in money, from those `counted` in the model, whose values `at_end` are in today's money."""
    parts, resale = (counted[name] * at_end.inflation for name in ("parts_value", "resale_value"))
    return dict(counted) | {
        "parts_value": parts,
        "resale_value": resale,
        "present_resale_value": resale * at_end.discount,
        "operating_cost": counted["cost"] - counted["capital_cost"],
        "net_cost": counted["cost"] + counted["value_at_start"] - parts,
        "net_present_cost": counted["present_cost"] + counted["value_at_start"] - parts * at_end.discount,
    }


def stock_levels(scenario: Scenario) -> dict[str, tuple[int, float, str]]:
    """Return by path each stock level of a `scenario`, the price of holding one part, and that price's path."""
    found: dict[str, tuple[int, float, str]] = {}
    for name, element in scenario.elements.items():
        for option in ("new", "refurbished"):
            if (supply := getattr(element, option)) and supply.shelved:
                priced_as = "new" if getattr(supply, "turnaround", None) else option
                price = float(getattr(element, priced_as).price)
                path = f"elements.{name}.{option}.stock"
                by_store = scenario.stock_by_store(supply) if isinstance(supply.stock, Mapping) else {}
                levels = {f"{path}.{store}": level for store, level in by_store.items()} or {path: supply.total_stock}
                found |= {key: (level, price, f"elements.{name}.{priced_as}.price") for key, level in levels.items()}
    return found


def stock_investment(scenario: Scenario) -> float:
    """Return what a `scenario`'s stock levels cost to buy."""
    return float(sum(level * price for level, price, _ in stock_levels(scenario).values()))


def _summed(model: Model, rows: Floats, records: dict[str, slice], also: tuple[str, ...] = ()) -> dict[str, Floats]:
    """Each counter that a metric uses, summed over some records. Elements repeat what vehicles count."""
    shared, wanted = model.layout["vehicles"].names, _USED.union(also).difference(_never_counted(model))
    found: dict[str, Floats] = {}
    for block, chosen in records.items():
        sums = np.einsum("ijk->ik", model.layout[block].of(rows)[:, chosen])
        repeated = shared if block == "subjects" else ()
        named = zip(model.layout[block].names, sums.T, strict=True)
        found |= {name: total for name, total in named if name in wanted and name not in repeated}
    return found


def figure_totals(model: Model, rows: Floats, names: Sequence[str]) -> dict[str, Floats]:
    """Return totals with `names` like `elements.engine.failures` or `met_days.mon`, for a `model`'s `rows`."""
    found, by_subject = {}, {}
    for name in names:
        section, subject, figure = split_figure(name)
        if figure == "met_days":
            day = name.removeprefix("met_days.")
            missed = rows[:, model.layout["missed_weekdays"].column()][:, WEEKDAYS.index(day)]
            found[name] = constants_of(model)[f"rise_days.{day}"] - missed
        elif section == "systems":
            systems = [system.name for system in model.plan.systems]
            counted = dict(zip(systems, rows[:, model.layout["systems"].column(figure)].T, strict=True))
            found[name] = counted.get(subject, np.zeros(len(rows))).copy()
        elif section and figure != LONG_RUN_COST.name:
            if figure not in by_subject:
                by_subject[figure] = subject_totals(model, rows, figure)
            found[name] = by_subject[figure].get((section, subject), np.zeros(len(rows)))
    return found


def subject_totals(model: Model, rows: Floats, metric: str) -> dict[tuple[str, str], Floats]:
    """In each replication, by section and name: one of `SUBJECT_FIGURES` or `failed_hours`; or, for services and types,
    `services_judged` or `services_on_time`."""
    if metric in _SERVICE_FIGURES:
        services = [subject for subject in model.subjects.values() if subject[0] == "services"]
        types = [("fleet", kind.name) for kind in model.plan.types]
        places = model.layout["services"].column(_SERVICE_FIGURES[metric]), model.layout["types"].column(metric)
        return dict(zip([*services, *types], np.hstack([rows[:, place] for place in places]).T, strict=False))
    columns = rows[:, model.layout["subjects"].column(metric)].T[1:].copy()
    return dict(zip(model.subjects.values(), columns, strict=True))


def failures_by_mode(model: Model, rows: Floats) -> dict[tuple[str, str], Floats]:
    """Each replication's failures, by element and mode. An element with no modes has one, named ""."""
    return dict(zip(model.modes, rows[:, model.layout["modes"].column()].T.copy(), strict=True))


def step_costs_by_subject(model: Model, rows: Floats) -> dict[tuple[str, str], Floats]:
    """By replication and step, the cost of each element and service. The model must have been built with `spending`."""
    spent = rows[:, model.layout["spent"].column()].reshape(len(rows), model.layout["steps"].count, -1)
    costs = np.diff(spent, axis=1, prepend=0.0).transpose(2, 0, 1)
    return dict(zip(model.subjects.values(), costs[1:], strict=True))


def step_downtime(model: Model, rows: Floats) -> Floats:
    """By replication, step and group of vehicles."""
    return rows[:, model.layout["step_downtime"].column()].reshape(len(rows), model.layout["steps"].count, -1)
