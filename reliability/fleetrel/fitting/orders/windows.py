"""When each vehicle was under observation: for how long, how far it went, and from what age."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from fleetrel.fitting.columns import SetAside, require_rows
from fleetrel.fitting.inference.lives import Indices, Mask
from fleetrel.fitting.orders.actions import FAILURES, Action
from fleetrel.fitting.orders.options import MOST_VEHICLES
from fleetrel.fitting.orders.orders import Orders, days
from fleetrel.io.tables import Table
from fleetrel.sensors.sources import Floats

_LONGEST_SILENCE = 5  # mean gaps between a vehicle's rows. By chance alone, one gap in 150 is longer.
_DOUBTFUL_SILENCE = 3
_LAST_DAYS = 31  # A vehicle that was in service this near the records' end still is.
_MANY_VEHICLES, _MANY_SEEN_ONCE, _LEAST_REPEATS = 20, 0.25, 5
_LEAST_DAYS = 30  # between two readings, for them to show a vehicle's own pace


@dataclass(frozen=True, eq=False)
class Windows:
    """Each vehicle's readings, or days, at the start and end of observation. NaN where they aren't given."""

    vehicles: pd.Index
    start: Floats
    end: Floats
    dated: bool = False
    """Whether they are days, and not readings."""

    @property
    def span(self) -> tuple[float, float]:
        """The earliest start and the latest end."""
        return pd.Series(self.start).min(), pd.Series(self.end).max()

    @classmethod
    def open(cls, vehicles: pd.Index) -> "Windows":
        """With neither end known."""
        return cls(vehicles, np.full(len(vehicles), np.nan), np.full(len(vehicles), np.nan))

    @classmethod
    def read(
        cls, table: Table, vehicle: str, start: str | None, end: str, dated: bool, set_aside: SetAside
    ) -> "Windows":
        """From a roster's columns `vehicle`, `start` and `end`, which hold days if `dated`, and else readings."""
        table = table.without(table.text(vehicle) == "", "the vehicle is blank")
        require_rows(table)
        starts, ends = (
            np.full(len(table), np.nan) if column is None else days(table, column) if dated else table.numbers(column)
            for column in (start, end)
        )
        rows = pd.DataFrame({"vehicle": table.text(vehicle), "start": starts, "end": ends})
        repeated = rows.duplicated().to_numpy()
        faults = [
            (rows["vehicle"].duplicated().to_numpy() & ~repeated, vehicle, "is listed twice; give it one window"),
            (ends < starts, end, "is before the start; if the meter was changed, leave it blank"),
            ((np.fmin(starts, ends) < 0) & (not dated), end, "or its start is below 0; correct it"),
        ]
        for faulty, column, problem in faults:
            if faulty.any():
                raise table.error(int(faulty.argmax()), column, problem)
        open_ended = f"'{end}' is blank; the vehicle's orders show where its window ends"
        set_aside.add_from(table, table.without(repeated, "a duplicate").skipped)
        set_aside.add_from(table, [(line, open_ended) for line in table.lines[np.isnan(ends)]])
        return cls(pd.Index(rows["vehicle"][~repeated], dtype=object), starts[~repeated], ends[~repeated], dated)


@dataclass(frozen=True, eq=False)
class Spells:
    """Stretches of unbroken observation on one meter: first one for each vehicle, then one for each reset."""

    start: Floats
    end: Floats
    from_new: Mask
    """Whether the parts fitted at the start date from a reading of 0."""
    vehicle: Indices
    vehicles: int

    @cached_property
    def last(self) -> Indices:
        """Each vehicle's last spell."""
        last = np.arange(self.vehicles)
        np.maximum.at(last, self.vehicle, np.arange(len(self.vehicle)))
        return last


def split_into_spells(orders: Orders, windows: Windows, from_new: Mask) -> Spells:
    """Give each order its `spell`, and set aside those outside their vehicle's window."""
    frame, vehicles = orders.frame, len(windows.vehicles)
    resets = frame["reset"].cumsum()
    later = frame["reset"].groupby(frame["vehicle"]).cumsum() > 0
    frame["spell"] = np.where(later, vehicles + resets - 1, frame["vehicle"])
    owners = np.r_[np.arange(vehicles), frame.loc[frame["reset"], "vehicle"]]
    start, end = np.full((2, len(owners)), np.nan)
    spells = Spells(start, end, np.pad(from_new, (0, len(owners) - vehicles)), owners, vehicles)
    start[:vehicles] = np.where(from_new, np.nan_to_num(windows.start), windows.start)
    end[spells.last] = windows.end

    early = frame["meter"] < start[frame["spell"]]
    orders.note(early & ~orders.doing(Action.UNKNOWN), "it is before the roster's start")
    orders.discount(early)
    orders.drop(orders.frame["meter"] > end[orders.frame["spell"]], "it is past the roster's end")
    seen = orders.frame.groupby("spell")["meter"].agg(["min", "max"]).reindex(range(len(start)))
    end = np.nan_to_num(np.where(np.isnan(end), np.fmax(seen["max"], start), end))
    start = np.fmin(np.where(np.isnan(start), seen["min"], start), end)
    return replace(spells, start=start, end=end)


def days_in_service(orders: Orders, windows: Windows, from_new: bool) -> Windows:
    """Each vehicle's first and last day: the roster's, or else as its rows suggest.

    A vehicle served for a while before its first row and after its last. It is taken to have been there from the
    start of the records, or to their end, unless its silence is too long for that; then, for one mean gap.
    """
    rows, own = orders.frame.dropna(subset="day"), _days_seen(orders, len(windows.vehicles))
    roster = windows if windows.dated else Windows.open(windows.vehicles)
    given = roster.start, roster.end
    earliest, latest = pd.Series(np.r_[own["min"], own["max"], *given]).agg(["min", "max"])
    gap = own["gap"].to_numpy()
    read_on = rows[rows["action"] == Action.READING].groupby("vehicle")["day"].agg(["min", "max"]).reindex(own.index)

    def edge(side: str, limit: float, outwards: int, closed: bool) -> Floats:
        seen = own[side].to_numpy()
        guess = np.where(np.abs(limit - seen) > _LONGEST_SILENCE * gap, seen + outwards * gap, limit)
        return np.where((read_on[side] == seen) | closed, seen, guess)

    first, last = edge("min", earliest, -1, from_new), edge("max", latest, 1, False)
    first, last = (np.where(np.isnan(known), guess, known) for known, guess in zip(given, (first, last), strict=True))
    return Windows(windows.vehicles, first, np.fmax(first, last), dated=True)


def _days_seen(orders: Orders, vehicles: int) -> pd.DataFrame:
    """Each vehicle's `min` and `max` day, and the mean `gap` between its days. The fleet's mean counts as one more."""
    own = (
        orders.frame.dropna(subset="day")
        .groupby("vehicle")["day"]
        .agg(["min", "max", "nunique"])
        .reindex(range(vehicles))
    )
    span, gaps = own["max"] - own["min"], own["nunique"] - 1
    usual = span.sum() / gaps.sum() if gaps.sum() else np.inf
    return own.assign(gap=(span + usual) / (gaps + 1))


def perhaps_sold(orders: Orders, vehicles: pd.DataFrame) -> "pd.Series[str]":
    """The names of the `vehicles` that are taken to be in service, but have long had no row. The longest come first."""
    seen = _days_seen(orders, len(vehicles))
    silence = seen["max"].max() - seen["max"]
    doubtful = vehicles["in_service"] & (silence > _LAST_DAYS) & (silence > _DOUBTFUL_SILENCE * seen["gap"])
    longest_first: pd.DataFrame = vehicles.assign(gaps=silence / seen["gap"])[doubtful].nlargest(len(seen), "gaps")
    return longest_first["name"]


def on_calendar(calendar: Windows, from_new: bool) -> pd.DataFrame:
    """`JobHistory.vehicles` where there is no meter, so that their use is their days."""
    days = calendar.end - calendar.start
    frame = pd.DataFrame({"days": days, "use": days, "age": 0.0 if from_new else np.nan})
    return frame.assign(first_day=calendar.start, last_day=calendar.end, in_service=_stay_to_the_end(calendar))


def _stay_to_the_end(calendar: Windows) -> Mask:
    return np.asarray(~(calendar.end < calendar.span[1] - _LAST_DAYS))


def on_meter(orders: Orders, spells: Spells, calendar: Windows, by_readings: bool) -> tuple[Spells, pd.DataFrame]:
    """The spells and `JobHistory.vehicles`, where there are meters. Each vehicle's pace links its days to its use.

    A vehicle's last spell runs on to its last day in the `calendar`. But where a roster is `by_readings`, those
    stand, and the days follow from them.
    """
    count, last = spells.vehicles, spells.last
    use, age = np.bincount(spells.vehicle, spells.end - spells.start, count), spells.start[:count]
    read = orders.frame.dropna(subset=["day", "meter"])
    pace = _paces(read, spells)
    readings = read.groupby("vehicle")[["day", "meter"]]
    first, latest = readings.first().reindex(range(count)), readings.last().reindex(range(count))
    if by_readings or not np.isfinite(pace).all():
        period_end = calendar.span[1]
        silent = ((spells.end[last] - latest["meter"]) / pace).to_numpy()
        last_day = (latest["day"] + silent).fillna(period_end).to_numpy()
        in_service = ~(last_day + silent / 2 < period_end - _LAST_DAYS)  # Its pace may have fallen meanwhile.
        first_day = last_day - use / pace
    else:
        before = (first["meter"] - pace * (first["day"] - calendar.start)).clip(lower=0)
        before = before.fillna(before.median()).to_numpy()
        from_new = spells.from_new[:count]
        use = np.fmax(pace * (calendar.end - calendar.start) + before * from_new, use * np.isnan(calendar.start))
        age = before * ~from_new
        ends = spells.end.copy()
        projected = latest["meter"] + pace * (calendar.end - latest["day"])
        ends[last] = np.fmax(ends[last], projected.fillna(pd.Series(age + use)))
        spells, in_service = replace(spells, end=ends), _stay_to_the_end(calendar)
        first_day, last_day = calendar.end - use / pace, calendar.end
    frame = pd.DataFrame({"days": use / pace, "use": use, "age": age})
    return spells, frame.assign(first_day=first_day, last_day=last_day, in_service=in_service)


def quiet_vehicles(orders: Orders) -> int | None:
    """How many vehicles have no row, by a Poisson law that is cut off at 0. None where few can have been missed."""
    from scipy.optimize import brentq

    rows = orders.frame.dropna(subset="day").assign(failure=orders.doing(*FAILURES)).groupby("vehicle")
    visits = rows["day"].nunique()
    if len(visits) < _MANY_VEHICLES or ((visits == 1) & rows["failure"].all()).mean() < _MANY_SEEN_ONCE:
        return None
    if (visits > 1).sum() < _LEAST_REPEATS:
        return 0
    rate = brentq(lambda rate: rate / -np.expm1(-rate) - visits.mean(), 1e-9, visits.mean() + 1)
    return min(round(len(visits) * np.exp(-rate) / -np.expm1(-rate)), MOST_VEHICLES)


def _paces(read: pd.DataFrame, spells: Spells) -> Floats:
    """Each vehicle's use in a day, or the fleet's where its readings don't show it. NaN if none do."""
    ends = read.groupby("spell")[["day", "meter"]]
    spans = (ends.max() - ends.min()).query("day > 0 and meter > 0")
    own = spans.groupby(spells.vehicle[spans.index]).sum().reindex(range(spells.vehicles))
    fleet = own["meter"].sum() / own["day"].sum() if len(spans) else np.nan
    return (own["meter"] / own["day"]).where(own["day"] >= _LEAST_DAYS, fleet).to_numpy()
