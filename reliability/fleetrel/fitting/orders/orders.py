"""Work orders, read into one frame and put in the order in which they happened."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fleetrel.errors import InputError
from fleetrel.fitting.columns import SetAside, labels
from fleetrel.fitting.inference.lives import Indices
from fleetrel.fitting.orders.actions import JOBS, ON_PARTS, Action, Codes, match_keywords
from fleetrel.fitting.orders.options import ReadAs
from fleetrel.io.tables import Reasons, Table, loosely
from fleetrel.io.tables.cells import Cells
from fleetrel.sensors.sources import Floats

OTHER = "other"
"""The element of the jobs that name none."""
EPOCH = np.datetime64("2000-01-01")


class Orders:
    """The orders still in use. Vehicles, elements and positions are held as numbers; -1 is a blank.

    A service's `element` is its code. A job that isn't `trusted` counts, but its place among the lives is unknown.
    """

    def __init__(self, table: Table, read_as: ReadAs, vehicles: pd.Index, set_aside: SetAside) -> None:
        self.table, self._set_aside = table, set_aside
        actions = Codes(read_as.actions).read(table, table.find(read_as.action))
        self._texts = cache(lambda column: table.text(column, []))
        elements, self.elements = _elements(table, read_as, actions, self._texts)
        vital: Reasons = []  # An order with an unreadable date or cost is set aside. Any other cell is read as a blank.
        others: Reasons = []

        def read(column: str | None, reader: Callable[[str, Reasons], Floats], unreadable: Reasons) -> Floats:
            return _mostly_readable(table, column, reader, unreadable) if column else np.full(len(table), np.nan)

        costs = np.transpose([read(column, table.numbers, vital) for column in read_as.costs or [""]])
        self.frame = pd.DataFrame(
            {
                "row": np.arange(len(table)),
                "vehicle": _places(table, read_as.vehicle, vehicles),
                "action": actions,
                "trusted": True,
                "meter": read(read_as.meter, partial(table.numbers, unit=read_as.unit), others),
                "day": read(read_as.date, partial(days, table), vital),
                "back": read(read_as.back_in_service, partial(days, table), others),
                "element": elements,
                "position": labels(table, read_as.position, [])[0] if read_as.position else -1,
                "duration": read(read_as.duration, partial(table.numbers, unit=read_as.duration_unit), others),
                "cost": pd.DataFrame(costs).sum(axis=1, min_count=1),
                "count": read(read_as.count, table.numbers, others),
                "line": table.lines,
            }
        )
        self.drop(self.frame["vehicle"] < 0, "the vehicle is not in the roster")
        blank = "the action is blank; the lives before and after it are left out"
        self.note(self.doing(Action.UNKNOWN), blank, unusable=True)
        set_aside.add_each(vital, unusable=True)
        set_aside.add_each(others)
        self.discount(self.frame["line"].isin([line for line, _ in vital]))

    def doing(self, *actions: Action) -> "pd.Series[bool]":
        """Which orders have one of some actions."""
        return self.frame["action"].isin(actions)

    def text(self, column: str) -> np.ndarray:
        """A column of the file, for the orders still in use."""
        return np.asarray(self._texts(column)[self.frame["row"].to_numpy()])

    def note(self, rows: ArrayLike, reason: str, unusable: bool = False) -> None:
        """List some orders among those set aside, and change nothing."""
        self._set_aside.add(self.frame["line"].to_numpy()[np.asarray(rows)], reason, unusable)

    def drop(self, rows: ArrayLike, reason: str) -> None:
        """List some orders, and remove them."""
        if np.any(rows):
            self.note(rows, reason)
            self.frame = self.frame[~np.asarray(rows)].reset_index(drop=True)

    def distrust(self, rows: ArrayLike, reason: str) -> None:
        """Forget some readings. Their jobs still count, but end no life and begin none."""
        jobs = np.asarray(rows) & self.doing(*JOBS).to_numpy()
        self.note(jobs, f"{reason}; the job counts, but the lives before and after it are left out")
        self.note(np.asarray(rows) & self.doing(Action.READING).to_numpy(), reason)
        self.frame.loc[np.asarray(rows), ["meter", "trusted"]] = np.nan, False

    def discount(self, rows: ArrayLike) -> None:
        """Leave rows out of every count. Jobs on parts stay as marks, so that two lives aren't read as one."""
        marked = np.asarray(rows)
        kept = ~marked | self.doing(*ON_PARTS)
        self.frame.loc[marked, ["action", "meter", "trusted"]] = Action.UNKNOWN.value, np.nan, False
        self.frame = self.frame[kept].reset_index(drop=True)

    def sort(self) -> None:
        """By vehicle, date and reading. A row with no date takes that of the reading before it."""
        frame = self.frame
        undated = frame["day"].isna() & frame["meter"].notna()
        if undated.any() and frame["day"].notna().any():
            days = frame.dropna(subset="meter").sort_values(["vehicle", "meter"]).groupby("vehicle")["day"]
            frame = frame.assign(day=frame["day"].fillna(days.ffill()).fillna(days.bfill()))
        order = np.lexsort([frame[key].to_numpy() for key in ("action", "meter", "day", "vehicle")])
        self.frame = frame.iloc[order].reset_index(drop=True)


def _elements(
    table: Table, read_as: ReadAs, actions: Indices, texts: Callable[[str], Cells]
) -> tuple[Indices, list[str]]:
    """Each row's element or service, as a place in a list of names: by its column, or else by its text."""
    places, names = np.full(len(table), -1), list[str]()
    if read_as.element:
        places, names = labels(table, read_as.element, [])

    def place_of(name: str) -> int:
        keys = [loosely(known) for known in names]
        if loosely(name) not in keys:
            names.append(name)
        return [*keys, loosely(name)].index(loosely(name))

    rest = place_of(OTHER if read_as.element or read_as.text else "part")
    if read_as.text and read_as.keywords:
        choices = np.array([*(place_of(str(name)) for name in read_as.keywords), rest])
        places = np.where(places < 0, choices[match_keywords(texts(read_as.text), read_as.keywords)], places)
    places = np.where(places < 0, rest, places)
    if (serviced := actions == Action.SERVICE).any():
        column = table.find(read_as.action)
        codes, services = labels(table, column, []) if column else (np.full(len(table), -1), [])
        places[serviced] = len(names) + codes[serviced] % (len(services) + 1)
        taken = {loosely(name) for name in names}
        names += [f"{name} service" if loosely(name) in taken else name for name in (*services, "service")]
    return places, names


def _places(table: Table, column: str, vehicles: pd.Index) -> Indices:
    """Each order's place in the roster. An id spelled two ways would pass for a vehicle that never failed."""
    ids = table.text(column)
    places = vehicles.get_indexer(pd.Index(ids, dtype=object))
    if unlisted := pd.unique(ids[places < 0]).tolist():
        idle = {loosely(name).lstrip("0"): name for name in vehicles.delete(places[places >= 0])}
        for name in unlisted:
            if twin := idle.get(loosely(name).lstrip("0")):
                problem = f"is not in the roster, whose '{twin}' has no orders; spell them alike, or list both"
                raise table.error(int((ids == name).argmax()), column, problem)
    if (places < 0).all():
        raise InputError(f"{table.name}: none of its vehicles, such as '{ids[0][:60]}', is in the roster")
    return np.asarray(places)


def _mostly_readable(
    table: Table, column: str, reader: Callable[[str, Reasons], Floats], unreadable: Reasons
) -> Floats:
    """A column's values. Where most can't be read, the fault is the column's, and not its rows'."""
    faults: Reasons = []
    values = reader(column, faults)
    if len(faults) > np.isfinite(values).sum():
        raise InputError(f"{table.at(faults[0][0])}, {faults[0][1]}")
    unreadable += faults
    return values


def days(table: Table, column: str, unreadable: Reasons | None = None) -> Floats:
    """Dates, as days from `EPOCH`."""
    return np.asarray((table.dates(column, unreadable) - EPOCH) / np.timedelta64(1, "D"))


def date_of(day: float) -> str:
    """A day from `EPOCH`, as in 2027-03-01."""
    return str(EPOCH + np.timedelta64(int(np.floor(day)), "D"))
