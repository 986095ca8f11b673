"""The steps from a file of work orders to jobs that can be trusted, and what they assume."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from fleetrel.errors import InputError, suggest
from fleetrel.fitting.columns import (
    DISTANCES,
    HOURS_IN,
    SetAside,
    first_few,
    listed,
    refuse_unnamed_counts,
    refuse_unnamed_positions,
    scenario_name,
    unit_of,
)
from fleetrel.fitting.inference.lives import Indices
from fleetrel.fitting.orders.actions import FAILURES, JOBS, ON_PARTS, OPTIONS, PLANNED, Action, commonest_words
from fleetrel.fitting.orders.duplicates import (
    MOST_PARTS,
    check_counts,
    merge_order_lines,
    repeat_by_count,
    settle_identical_rows,
)
from fleetrel.fitting.orders.meters import check_meters
from fleetrel.fitting.orders.options import ReadAs
from fleetrel.fitting.orders.orders import OTHER, Orders
from fleetrel.fitting.orders.sources import read_sources, vehicle_types
from fleetrel.fitting.orders.windows import (
    Spells,
    Windows,
    days_in_service,
    on_calendar,
    on_meter,
    perhaps_sold,
    quiet_vehicles,
    split_into_spells,
)
from fleetrel.io.tables import Source, Table, loosely
from fleetrel.sensors.sources import Floats

_USUAL_COUNT = 20  # Few jobs are on more parts than this, so larger figures are of something else.
_STRAY_DAYS = 730  # the least distance from the other dates at which one is taken for a slip
_LATEST_RETURN = 365  # days after the last order. A later date stands for "still open".


@dataclass(frozen=True, eq=False)
class JobHistory:
    """A fleet's jobs, and the vehicles on which they were done."""

    source: str
    read_as: ReadAs
    frame: pd.DataFrame
    """As in `Orders`, with a row for each job: its `spell`, its vehicle's `type`, and its `hours` out of service."""
    elements: list[str]
    counts: list[int | None]
    spells: Spells
    vehicles: pd.DataFrame
    """Each one's `name`, `type`, `days`, `use`, `age`, `first_day`, `last_day`, and if it is still `in_service`."""
    period: tuple[float, float]
    """The first and last day of the records. NaN with no dates."""
    unit: str | None
    time_unit: str | None
    set_aside: SetAside
    remarks: list[str]
    remarks_on_fleet: list[str]
    """What is assumed for want of a roster."""
    size_guessed: bool
    """Whether many vehicles may have no row, and nothing says how many."""

    def day_at(self, spell: Indices, meter: Floats) -> Floats:
        """The days on which the meters of some spells showed some readings. NaN with no dates."""
        offsets, places, days = self._timeline
        return np.interp(offsets[spell] + meter, places, days) if len(days) else np.full(len(spell), np.nan)

    @cached_property
    def _timeline(self) -> tuple[Floats, Floats, Floats]:
        """With the spells laid end to end: where each starts, and the places and days of all that is dated."""
        spells, frame, vehicles = self.spells, self.frame, self.vehicles
        offsets, new = np.cumsum(spells.end + 1) - spells.end, np.flatnonzero(spells.from_new)
        rows = offsets[frame["spell"]] + frame["meter"]
        places = np.r_[(offsets + spells.start)[new], rows, (offsets + spells.end)[spells.last]]
        days = np.r_[vehicles["first_day"].to_numpy()[new], frame["day"], vehicles["last_day"]]
        known = np.flatnonzero(np.isfinite(places + days))
        known = known[np.argsort(places[known], kind="stable")]
        return offsets, places[known], days[known]

    def vehicles_of(self, vehicle_type: str) -> pd.DataFrame:
        """Those of a type that were in use."""
        return self.vehicles[(self.vehicles["type"] == vehicle_type) & (self.vehicles["use"] > 0)]

    def subjects(self, *actions: Action, of: str | None = None) -> Iterator[tuple[str, pd.DataFrame]]:
        """The name and rows of each element or service that has any jobs of some kinds, on all types or `of` one."""
        rows = self.frame[self.frame["action"].isin(actions) & (of is None or self.frame["type"] == of)]
        for _, its_rows in rows.groupby(["type", "element"], observed=True):
            vehicle_type, name = its_rows["type"].iloc[0], self.elements[its_rows["element"].iloc[0]]
            if its_rows["action"].isin(JOBS).any():
                yield f"{vehicle_type} {name}" if self.read_as.by else name, its_rows


def read_history(data: Source, read_as: ReadAs) -> JobHistory:
    """Read and clean a file or data frame of work orders."""
    table, roster, windows, set_aside, remarks = read_sources(data, read_as)
    unit = unit_of(table.require(read_as.meter), read_as.unit) if read_as.meter else "days"
    time_unit = _time_unit(table.require(read_as.duration), read_as.duration_unit) if read_as.duration else None
    orders = Orders(table, read_as, windows.vehicles, set_aside)
    _refuse_lookalikes(orders, read_as)
    counts = _counts(read_as.counts, orders.elements)
    check_counts(orders)
    remarks += settle_identical_rows(orders, counts, read_as.keep_duplicates)
    unmerged = len(orders.frame)
    if read_as.order:
        remarks += merge_order_lines(orders, read_as, read_as.order)
    merged = unmerged - len(orders.frame)
    repeat_by_count(orders)
    quiet = None if roster or read_as.vehicles else quiet_vehicles(orders)
    size = read_as.vehicles or len(windows.vehicles) + (0 if read_as.by else quiet or 0)
    on_fleet = [] if roster else list(_no_roster(read_as, len(windows.vehicles), size, guessed=quiet is not None))
    if unnamed := [f"unnamed {number + 1}" for number in range(size - len(windows.vehicles))]:
        windows = Windows.open(pd.Index([*windows.vehicles, *unnamed], dtype=object))
    spells, vehicles, period = _place_in_time(orders, windows, read_as)
    set_aside.require_mostly_usable()
    used = orders.frame["line"][~orders.doing(Action.UNKNOWN)].nunique() + merged
    remarks = [*set_aside.caution(used, len(table)), *remarks]

    types = vehicle_types(table, roster, read_as, windows.vehicles)
    if untyped := int(types.isna().sum()):
        remarks.append(f"Vehicles of no known type are taken to be of the commonest, {types.mode()[0]}: {untyped:,}.")
    vehicles.insert(0, "type", types.fillna(types.mode()[0]).map(scenario_name))
    vehicles["name"] = windows.vehicles
    _require_use(table, vehicles, orders)
    if roster is None and len(silent := perhaps_sold(orders, vehicles)):
        on_fleet.append(
            f"These vehicles have long had no order, but are taken to be in service: {first_few(silent)}. "
            "If one has been sold, remove its row from the written roster before you plan."
        )
    frame = orders.frame
    frame["type"] = pd.Categorical(vehicles["type"]).take(frame["vehicle"].to_numpy())
    timed = frame["duration"].where(frame["duration"] >= 0) * HOURS_IN.get(time_unit or "", np.nan)
    frame["hours"] = _hours_out_of_service(orders) if read_as.back_in_service else timed
    remarks += _assumptions(orders, read_as)
    return JobHistory(
        source=table.name,
        read_as=read_as,
        frame=frame,
        elements=orders.elements,
        counts=counts,
        spells=spells,
        vehicles=vehicles,
        period=period,
        unit=unit,
        time_unit=time_unit,
        set_aside=set_aside,
        remarks=remarks,
        remarks_on_fleet=on_fleet,
        size_guessed=quiet is not None,
    )


def _refuse_lookalikes(orders: Orders, read_as: ReadAs) -> None:
    """Refuse columns that nobody named, and that would change the answer if they mean what they seem to."""
    table = orders.table
    selecting = [name for name in (read_as.by, *(read_as.where or ())) if name and table.find(name)]
    named = [*read_as.columns, *selecting, *listed(read_as.unused)]
    if not read_as.position and orders.doing(*OPTIONS["new"], *OPTIONS["refurbished"]).any():
        refuse_unnamed_positions(table, named)
    if not read_as.count:
        jobs = np.isin(table.lines, orders.frame["line"][orders.doing(*FAILURES, *PLANNED)])
        refuse_unnamed_counts(table, jobs, named, "jobs", _USUAL_COUNT)


def _place_in_time(
    orders: Orders, windows: Windows, read_as: ReadAs
) -> tuple[Spells, pd.DataFrame, tuple[float, float]]:
    """Sort the orders and check their dates and readings. Returns the spells, the vehicles and the period."""
    _check_dates(orders, windows)
    unplaced = orders.frame["day"].isna() & ~orders.frame["meter"].between(0, 1e15)
    blank = "the reading is blank or impossible" if read_as.meter else "the date is blank"
    lost = unplaced & orders.frame["trusted"] & ~orders.doing(Action.UNKNOWN)
    reason = f"{blank}; the lives before and after it are left out"
    orders.note(lost & orders.doing(*JOBS), reason, unusable=True)
    orders.note(lost & ~orders.doing(*JOBS), reason)
    orders.discount(unplaced)
    calendar = days_in_service(orders, windows, read_as.from_new and not read_as.meter)
    period = calendar.span
    from_new = np.full(len(windows.vehicles), read_as.from_new)
    if not read_as.meter:
        orders.frame["meter"] = orders.frame["day"] - calendar.start[orders.frame["vehicle"]]
        orders.frame["reset"] = False
        orders.sort()
        since_start = Windows(windows.vehicles, calendar.start * 0, calendar.end - calendar.start)
        return split_into_spells(orders, since_start, from_new), on_calendar(calendar, read_as.from_new), period
    orders.distrust(orders.frame["trusted"] & ~orders.frame["meter"].between(0, 1e15), blank)
    orders.sort()
    check_meters(orders)
    readings = Windows.open(windows.vehicles) if windows.dated else windows
    spells = split_into_spells(orders, readings, from_new | (readings.start == 0))
    by_readings = not np.isnan(readings.end).all()
    spells, vehicles = on_meter(orders, spells, calendar, by_readings)
    if by_readings and vehicles["days"].notna().all():  # The roster's readings may lie beyond every order's.
        period = min(period[0], vehicles["first_day"].median()), max(period[1], vehicles["last_day"].median())
    return spells, vehicles, period


def _check_dates(orders: Orders, windows: Windows) -> None:
    """Leave out the orders that are dated outside their vehicle's window, or years away from all the rest."""
    if windows.dated:
        orders.drop(orders.frame["day"] < windows.start[orders.frame["vehicle"]], "it is before the roster's start")
        orders.drop(np.floor(orders.frame["day"]) > windows.end[orders.frame["vehicle"]], "it is past the roster's end")
        orders.frame["day"] = orders.frame["day"].clip(upper=pd.Series(windows.end[orders.frame["vehicle"]]))
    elif orders.frame["day"].count() >= 20:
        early, late = orders.frame["day"].quantile([0.05, 0.95])
        reach = max(2 * (late - early), _STRAY_DAYS)
        stray = (orders.frame["day"] < early - reach) | (orders.frame["day"] > late + reach)
        orders.drop(stray, "the date is years away from all the others")


def _require_use(table: Table, vehicles: pd.DataFrame, orders: Orders) -> None:
    use = vehicles.groupby("type")["use"].transform("sum")
    idle = (use <= 0).to_numpy()[orders.frame["vehicle"]]
    if not (use > 0).any():
        raise InputError(f"{table.name}: the usable orders span no time and no use; give more of them, or a `roster`")
    orders.drop(idle, "the records of its type of vehicle span no time and no use")


def _time_unit(header: str, given: str | None) -> str:
    unit = unit_of(header, given)
    if unit is None or unit in DISTANCES:
        raise InputError(f"column '{header}' needs a unit of time; set `duration_unit`, or name it in the header")
    return unit


def _counts(counts: Mapping[str, int] | int | None, elements: list[str]) -> list[int | None]:
    given = counts if isinstance(counts, Mapping) else {} if counts is None else dict.fromkeys(elements, counts)
    for name, count in given.items():
        if loosely(name) not in map(loosely, elements):
            raise InputError(f"`counts` names '{name}', which has no orders; {suggest(name, elements)}")
        if not isinstance(count, int) or not 1 <= count <= MOST_PARTS:
            raise InputError(f"`counts` must be whole numbers from 1 to {MOST_PARTS:,}, not {count!r}")
    by_name = {loosely(name): count for name, count in given.items()}
    return [by_name.get(loosely(name)) for name in elements]


def _hours_out_of_service(orders: Orders) -> "pd.Series[float]":
    """From the dates in and out of sorted orders. Jobs that overlap share their visit, so no hour counts twice."""
    frame = orders.frame
    usable = frame["back"].between(np.floor(frame["day"]), frame["day"].max() + _LATEST_RETURN)
    unusable = "its return to service is blank or impossible; the job counts, with the mean time out of service"
    orders.note(orders.doing(*JOBS) & ~usable, unusable)
    jobs = frame[orders.doing(*JOBS) & usable]
    start, end = jobs["day"], jobs["back"].clip(lower=jobs["day"])
    out_until = end.groupby(jobs["vehicle"]).cummax().groupby(jobs["vehicle"]).shift()
    visit = (~(start < out_until)).cumsum()
    length = end.groupby(visit).transform("max") - start.groupby(visit).transform("min")
    share = (end - start) / (end - start).groupby(visit).transform("sum")
    hours: pd.Series[float] = (24 * length * share.fillna(0)).reindex(frame.index)
    return hours


def _assumptions(orders: Orders, read_as: ReadAs) -> Iterator[str]:
    if not read_as.date:
        yield "With no dates, the readings can't be checked for slips and resets."
    yield from _ignored(orders, read_as)
    yield from _nameless(orders, read_as)
    jobs = orders.frame[orders.doing(*JOBS)]
    if read_as.costs:
        yield from _odd_costs(jobs["cost"])
    if read_as.back_in_service and (jobs["day"] % 1 == 0).all() and (at_once := (jobs["back"] == jobs["day"]).sum()):
        yield f"The dates have no times of day, so jobs that end on the day they began take no time: {at_once:,}."


def _no_roster(read_as: ReadAs, seen: int, size: int, guessed: bool) -> Iterator[str]:
    """What is assumed of a fleet of some `size`, of which so many vehicles were `seen` in the orders."""
    missed = "With no roster, " if read_as.vehicles else "With no roster, a vehicle with no rows is missed, and "
    if guessed:
        guess = f" About {size:,} would give these orders, and stand in until then." if size > seen else ""
        yield (
            f"Many of the {seen:,} vehicles have only one order, so others must have none. Before you use any total "
            f"for the fleet, give {'a `roster`' if read_as.by else 'their number as `vehicles`, or a `roster`'}.{guess}"
        )
    elif read_as.date:
        yield missed + "each vehicle's time in service is judged from its first and last rows."
    else:
        yield missed + "lives end at each vehicle's last row. Unless that is a closing reading, they come out short."
    if size < seen:
        yield f"`vehicles` is {size:,}, but the orders name {seen:,}, and all of those count."


def _ignored(orders: Orders, read_as: ReadAs) -> Iterator[str]:
    ignored = orders.doing(Action.IGNORE).to_numpy()
    if ignored.any() and orders.table.find(read_as.action):
        codes = pd.Series(orders.text(read_as.action)[ignored]).value_counts()
        names = ", ".join(f"{str(code)[:40] or 'blank'} ({count:,})" for code, count in codes.head(8).items())
        cost = f", costing {orders.frame['cost'][ignored].sum():,.0f}" if read_as.costs else ""
        yield f"Rows ignored by their code: {ignored.sum():,}{cost}. They are {names}{'…' if len(codes) > 8 else '.'}"


def _nameless(orders: Orders, read_as: ReadAs) -> Iterator[str]:
    if OTHER in orders.elements:
        jobs = orders.doing(*ON_PARTS)
        nameless = (jobs & (orders.frame["element"] == orders.elements.index(OTHER))).to_numpy()
        if nameless.any():
            words = commonest_words(orders.text(read_as.text)[nameless]) if read_as.text else ""
            advice = f" For `keywords`, their commonest words are {words}." if words else ""
            yield f"Jobs that name no element are '{OTHER}': {nameless.sum():,} of {jobs.sum():,}.{advice}"


def _odd_costs(costs: "pd.Series[float]") -> Iterator[str]:
    kinds = {"blank": costs.isna(), "0": costs == 0, "a credit": costs < 0}
    if odd := [f"{kind} in {rows.sum():,}" for kind, rows in kinds.items() if rows.any()]:
        yield f"The cost is {', '.join(odd)} of {len(costs):,} jobs. Prices average them all, with a blank as 0."
