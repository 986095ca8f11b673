"""From a roster to a list for the workshop."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from datetime import date
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from fleetrel.errors import InputError
from fleetrel.forecasting.doubt import failure_factors
from fleetrel.forecasting.planning.futures import JOBS_ON_PARTS, PART, Futures
from fleetrel.forecasting.planning.keeping import COLUMNS, keeping
from fleetrel.forecasting.planning.risks import risks
from fleetrel.reportable import Reportable
from fleetrel.scenario import Scenario
from fleetrel.scenario.keys.records import Records
from fleetrel.scenario.values.units import DAY, UNITS, Clock
from fleetrel.studies.about import require_scenario
from fleetrel.studies.sampling.runner import Runner, require_whole
from fleetrel.studies.sampling.runs import Runs

_MOST_DAYS, _MOST_REPLICATIONS = 3650, 10_000
_FUTURES = 100, 400  # by default, for the largest fleets and the smallest
_WORK = 300_000  # parts and events in all the futures: some seconds
_MOST_WORK = 2e7
_FACTORS_PER_FUTURE = 10  # draws of the scatter of real years
_LIKELY = 0.5
_FRAMES = ("due", "overdue", "risks", "orders", "keeping")
_JOB = ["vehicle", "job", "kind", "position"]


@dataclass(frozen=True, eq=False, repr=False)
class WorkPlan(Reportable):
    title: str
    start: str
    days: int
    cover: float
    vehicles: int
    replications: int
    seed: int
    due: pd.DataFrame
    """The services and planned replacements that are more likely than not to be done, by their likely `date`."""
    overdue: pd.DataFrame
    """Those that are past their limit at the start, and `by` how much, in their `unit`."""
    risks: pd.DataFrame
    """For each part now fitted, the `chance` that it fails, and the `price` of its successor."""
    orders: pd.DataFrame
    """For each element and option, the demand for parts, the `quantity` that covers it, and the order's `cost`."""
    notes: tuple[str, ...]
    keeping: pd.DataFrame = field(metadata={"older": pd.DataFrame(columns=COLUMNS)})
    """The listed vehicles that have a price, by what replacing each would save next year."""
    currency: str = field(metadata={"older": ""})

    def dearest(self, most: int) -> pd.DataFrame:
        """Up to `most` rows of `risks`, by their `expected_cost`: the chance of failing times the price."""
        risks = self.risks.assign(expected_cost=self.risks["chance"] * self.risks.get("price", 0.0))
        return risks[risks["expected_cost"] > 0].nlargest(most, "expected_cost")

    def riskiest(self, most: int) -> pd.DataFrame:
        """Up to `most` rows of `risks`: the likeliest few of each element, so that lamps don't crowd out gearboxes."""
        at_risk = self.risks[self.risks["chance"] > 0]
        return at_risk.groupby("element").head(max(most // max(at_risk["element"].nunique(), 1), 2)).head(most)

    def part_name(self, element: str, position: int) -> str:
        """An `element`'s name, with the `position` if it has several."""
        return f"{element} {position}" if element in self._with_positions else element

    @cached_property
    def _with_positions(self) -> set[str]:
        return set(self.risks["element"][self.risks["position"] > 1])

    def to_dict(self) -> dict[str, Any]:
        """The plan as JSON data."""
        frames = {key: json.loads(getattr(self, key).to_json(orient="records")) for key in _FRAMES}
        return {field.name: getattr(self, field.name) for field in fields(self)} | frames | {"notes": list(self.notes)}


def plan(
    scenario: Scenario,
    days: int = 90,
    *,
    cover: float = 0.95,
    start: date | str | None = None,
    replications: int | None = None,
    seed: int | None = None,
) -> WorkPlan:
    """What falls due on which vehicle, which parts are likely to fail, and what to order.

    Args:
        scenario: One whose roster gives the vehicles as they are now, or one that `fit` wrote. Its horizon and
            warm-up aren't used.
        days: How far to look ahead.
        cover: The chance with which each order is to cover its demand.
        start: The roster's date, such as "2027-03-01". By default the last day of a fit's records, the
            scenario's `start`, or today.
        replications: How many futures to simulate. By default 400, or as few as 100 of a large fleet.
        seed: Of the random numbers.
    """
    days, seed = require_whole("days", days, 1, _MOST_DAYS), Runner(seed).seed
    scenario = _as_of_its_records(require_scenario(scenario))
    first_day = _first_day(start or scenario.start)
    if not (isinstance(cover, float) and 0.5 <= cover < 1):
        raise InputError(f"cover must be from 0.5 up to 1, such as 0.95, not {cover!r}")
    period = {"horizon": f"{days} days", "warm_up": None, "look_ahead": None, "timeline_step": None, "strategies": None}
    today = {"start": first_day.isoformat()}
    ahead = scenario.edit(period | today | _parts_at_hand(scenario))
    futures = Futures.of(ahead, _count(ahead, replications), seed)
    overdue = _overdue(futures)
    return WorkPlan(
        title=scenario.title,
        start=first_day.isoformat(),
        days=days,
        cover=cover,
        vehicles=len(futures.types),
        replications=futures.count,
        seed=seed,
        due=_due(futures, first_day, overdue),
        overdue=overdue,
        risks=_with_prices(risks(futures), scenario),
        orders=_orders(futures, scenario, cover, seed),
        notes=tuple(_notes(scenario)),
        keeping=keeping(scenario.edit(today), seed),
        currency=scenario.currency,
    )


def _as_of_its_records(scenario: Scenario) -> Scenario:
    """A fitted scenario with its latest rosters, for the types that have no roster of their own."""
    records, changes = scenario.records or Records(), dict[str, object]()
    for name, file in records.latest.items():
        if name in scenario.fleet and name not in scenario.rosters:
            keys = {"roster": file, "vehicles": None, "starting_age": None}
            changes |= {f"fleet.{name}.{key}": value for key, value in keys.items()}
    if changes and records.ended:
        changes["start"] = records.ended.isoformat()
    return scenario.edit(changes) if changes else scenario


def _with_prices(risks: pd.DataFrame, scenario: Scenario) -> pd.DataFrame:
    """A part's price is that of the first option that its failure calls for."""
    prices = {}
    for name, element in scenario.elements.items():
        called_for = (option for rule in element.rules for option in rule.do if option in element.options)
        prices[name] = float(getattr(element, next(called_for, element.replace_with)).price)
    return risks.assign(price=risks["element"].map(prices))


def _first_day(start: date | str | None) -> date:
    try:
        return date.today() if start is None else date.fromisoformat(str(start)[:10])
    except ValueError:
        raise InputError(f"start must be a date such as 2027-03-01, not {start!r}") from None


def _count(scenario: Scenario, replications: int | None) -> int:
    sizes = scenario.sizes
    parts = sum(
        sizes[key] * scenario.positions(name)
        for key, vehicle in scenario.fleet.items()
        for name in scenario.elements_of(vehicle)
    )
    work = 2 * parts + Runs(scenario).effort / 10
    count = int(np.clip(_WORK / work, *_FUTURES)) if replications is None else replications
    if require_whole("replications", count, 20, _MOST_REPLICATIONS) * work > _MOST_WORK:
        raise InputError(f"{count:,} futures of {parts:,} parts are too many to list; plan one depot at a time")
    return int(count)


def _parts_at_hand(scenario: Scenario) -> dict[str, object]:
    """The changes that let no job wait for a bought part, since a vehicle that waits hides the demand to come."""
    changes: dict[str, object] = {}
    for name, element in scenario.elements.items():
        asked_first = {option for rule in element.rules if rule.if_in_stock for option in rule.do}
        for option in {"new", "refurbished"} - asked_first:
            if (supply := getattr(element, option)) and supply.shelved and not getattr(supply, "turnaround", None):
                changes |= {f"elements.{name}.{option}.{key}": None for key in ("stock", "lead_time", "reorder_at")}
    return changes


def _due(futures: Futures, first_day: date, overdue: pd.DataFrame) -> pd.DataFrame:
    """Each job's date is its median. `earliest` and `latest` hold 80% of the futures in which it is done."""
    jobs = futures.of_kind("service", "planned replacement")
    keys = [*PART, "event"]
    jobs = jobs.assign(day=jobs["time"] / DAY, nth=jobs.groupby(["future", *keys], observed=True).cumcount())
    days = jobs.groupby([*keys, "nth"], observed=True)["day"]
    due = days.agg(chance="size", day="median").assign(earliest=days.quantile(0.1), latest=days.quantile(0.9))
    due = (
        due[due["chance"] >= _LIKELY * futures.count]
        .reset_index()
        .astype({"vehicle": str, "element": str, "event": str})
    )
    due = due.sort_values("day", kind="stable", ignore_index=True)

    def dates(column: str) -> list[str]:
        return [str(day) for day in np.datetime64(first_day) + due[column].to_numpy().astype("timedelta64[D]")]

    columns = {
        "vehicle": due["vehicle"],
        "job": due["element"],
        "kind": due["event"].replace("planned replacement", "replacement"),
        "position": due["position"].where(due["position"] > 0).astype("Int64"),
        **{name: dates(column) for name, column in (("date", "day"), ("earliest", "earliest"), ("latest", "latest"))},
        "day": due["day"],
        "chance": due["chance"] / futures.count,
    }
    frame = pd.DataFrame(columns)
    is_listed = frame[_JOB].merge(overdue[_JOB].drop_duplicates(), how="left", indicator=True)["_merge"] == "both"
    return frame.assign(overdue=is_listed & ~frame.duplicated(_JOB))


def _overdue(futures: Futures) -> pd.DataFrame:
    """What is overdue in at least half of the futures, with the median amount. The longest overdue come first."""
    scenario, found = futures.scenario, futures.of_kind("overdue")
    late = found.groupby([*PART, "detail"], observed=True)["hours"].agg(["median", "size"]).reset_index()
    late = late[late["size"] >= _LIKELY * futures.count]
    units = {"odometer": scenario.distance_unit, "hour meter": "h", "calendar": "days"}
    rows = []
    for vehicle, job, position, clock, hours, _ in late.itertuples(index=False):
        vehicle_type, unit = scenario.fleet[futures.types[vehicle]], units[clock]
        amount = hours * (vehicle_type.speed if clock == "odometer" else 1.0) / UNITS[unit].size
        days = hours / (1.0 if clock == "calendar" else vehicle_type.mean_pace(Clock.HOUR_METER)) / DAY
        rows.append((vehicle, job, "replacement" if position else "service", position or None, amount, unit, days))
    frame = pd.DataFrame(rows, columns=[*_JOB, "by", "unit", "days"]).astype({"position": "Int64"})
    return frame.sort_values("days", ascending=False, kind="stable", ignore_index=True)


def _orders(futures: Futures, scenario: Scenario, cover: float, seed: int) -> pd.DataFrame:
    """A row for each element and option. A pool refills itself, so nothing is ordered for it."""
    jobs = futures.of_kind(*JOBS_ON_PARTS)
    fitted = jobs.groupby(["element", "detail"], observed=True).indices
    future, corrective = jobs["future"].to_numpy(), (jobs["event"] == "corrective job").to_numpy()
    factors = failure_factors(scenario, futures.scenario.horizon.value, futures.count * _FACTORS_PER_FUTURE, seed)
    rows = []
    for name, element in scenario.elements.items():
        used = {option for rule in element.rules for option in rule.do}
        for option in (kind for kind in ("new", "refurbished") if kind in used or (name, kind) in fitted):
            supply, own = getattr(element, option), fitted.get((name, option), np.zeros(0, dtype=int))
            demand = np.bincount(future[own], minlength=futures.count)
            failures = np.bincount(future[own], corrective[own], futures.count)
            excess = factors[name].reshape(_FACTORS_PER_FUTURE, -1) - 1 if name in factors else 0
            scattered = demand + failures * excess
            quantity = round(float(np.quantile(scattered, cover, method="inverted_cdf")))
            on_hand = supply.total_stock or 0
            pooled, se = bool(getattr(supply, "turnaround", None)), demand.std(ddof=1) / np.sqrt(futures.count)
            to_order, price = max(quantity - on_hand, 0) * (not pooled), float(supply.price)
            rows.append((name, option, on_hand, demand.mean(), se, quantity, to_order, pooled, price, to_order * price))
    columns = ["element", "option", "on_hand", "mean_demand", "se", "quantity", "to_order", "pooled", "price", "cost"]
    return pd.DataFrame(rows, columns=columns)


def _notes(scenario: Scenario) -> Iterator[str]:
    if unlisted := [name for name, size in scenario.sizes.items() if size and name not in scenario.rosters]:
        yield f"With no roster, these types' vehicles are typical ones and not your own: {', '.join(unlisted)}."
    if scenario.rosters:
        yield "What the roster leaves blank comes from a simulated past, so those dates are less sure."
    if any(element.uncertainty for element in scenario.elements.values()):
        yield "Chances and quantities allow for the doubt in the fitted laws."
