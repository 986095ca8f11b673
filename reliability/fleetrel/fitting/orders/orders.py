"""Work orders, read into one frame and put in the order in which they happened."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fleetrel.fitting.columns.rows import SetAside, labels
from fleetrel.fitting.inference.lives import Indices
from fleetrel.fitting.orders.actions import Action, read_actions
from fleetrel.sensors.sources import Floats
from fleetrel.tables import Table, loosely


@dataclass(frozen=True)
class Columns:
    vehicle: str
    action: str
    meter: str | None
    date: str | None
    element: str | None
    position: str | None
    duration: str | None

    @property
    def named(self) -> list[str]:
        return [column for column in astuple(self) if column is not None]


class Orders:
    """The orders still in use. Vehicles, elements and positions are held as numbers; -1 is a blank."""

    def __init__(
        self, table: Table, columns: Columns, actions: Mapping[Any, str], vehicles: pd.Index, set_aside: SetAside
    ) -> None:
        self.file, self._set_aside = table.name, set_aside
        elements, self.elements = labels(table, columns.element) if columns.element else (0, ["part"])
        self.frame = pd.DataFrame(
            {
                "line": table.lines,
                "vehicle": _places(table, columns.vehicle, vehicles),
                "action": read_actions(table, columns.action, actions),
                "meter": table.numbers(columns.meter) if columns.meter else np.nan,
                "day": days(table, columns.date) if columns.date else np.nan,
                "element": elements,
                "position": labels(table, columns.position)[0] if columns.position else -1,
                "duration": table.numbers(columns.duration) if columns.duration else np.nan,
            }
        )
        self.drop(self.frame["vehicle"] < 0, "the vehicle is not in the roster")
        self.note(
            self.frame["action"] == Action.UNKNOWN, "the action is blank; the lives before and after it are left out"
        )
        nameless = (self.frame["element"] < 0) & (self.frame["action"] < Action.READING)
        self.note(nameless, "the element is blank; only the reading is used")
        self.frame.loc[self.frame["element"] < 0, "action"] = Action.READING

    def note(self, rows: ArrayLike, reason: str) -> None:
        self._set_aside.add(self.file, self.frame["line"].to_numpy()[np.asarray(rows)], reason)

    def drop(self, rows: ArrayLike, reason: str) -> None:
        self.note(rows, reason)
        self.frame = self.frame[~np.asarray(rows)].reset_index(drop=True)

    def distrust(self, rows: ArrayLike, reason: str) -> None:
        """Set rows aside, but keep the fact that something was done, lest two lives be taken for one."""
        jobs = np.asarray(rows) & (self.frame["action"] != Action.READING).to_numpy()
        self.note(jobs, f"{reason}; the lives before and after it are left out")
        self.note(np.asarray(rows) & ~jobs, reason)
        self.frame.loc[jobs, "action"] = Action.UNKNOWN
        self.frame.loc[np.asarray(rows), "meter"] = np.nan

    def sort(self) -> None:
        """By vehicle, date and reading. A row with no date takes that of the reading before it."""
        frame = self.frame
        undated = frame["day"].isna() & frame["meter"].notna()
        if undated.any() and frame["day"].notna().any():
            days = frame.dropna(subset="meter").sort_values(["vehicle", "meter"]).groupby("vehicle")["day"]
            frame = frame.assign(day=frame["day"].fillna(days.ffill()).fillna(days.bfill()))
        order = np.lexsort([frame[key].to_numpy() for key in ("action", "meter", "day", "vehicle")])
        self.frame = frame.iloc[order].reset_index(drop=True)

    def drop_duplicates(self, counts: list[int | None]) -> None:
        """With no positions, an element of several parts may have that many like jobs at once."""
        keys = ["vehicle", "day", "meter", "element", "position", "action"]
        alike = self.frame[self.frame.duplicated(keys, keep=False) & (self.frame["action"] < Action.READING)]
        allowed = np.where(alike["position"] < 0, np.array([count or 1 for count in counts])[alike["element"]], 1)
        extra = alike.index[alike.groupby(keys, dropna=False).cumcount() >= allowed]
        self.drop(self.frame.index.isin(extra), "a duplicate; if it is another part, set `position` or `counts`")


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
    return np.asarray(places)


def days(table: Table, column: str) -> Floats:
    return np.asarray((table.dates(column) - np.datetime64("2000-01-01")) / np.timedelta64(1, "D"))
