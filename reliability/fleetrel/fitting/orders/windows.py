"""When each vehicle was under observation."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fleetrel.fitting.columns.rows import SetAside, require_rows
from fleetrel.fitting.inference.lives import Indices, Mask
from fleetrel.fitting.orders.orders import Orders, days
from fleetrel.io.tables import Table
from fleetrel.sensors.sources import Floats


@dataclass(frozen=True, eq=False)
class Windows:
    """Each vehicle's readings, or days, at the start and end of observation. NaN where they aren't given."""

    vehicles: pd.Index
    start: Floats
    end: Floats
    dated: bool = False
    """Whether they are days, and not readings."""

    @classmethod
    def open(cls, vehicles: pd.Index) -> "Windows":
        return cls(vehicles, np.full(len(vehicles), np.nan), np.full(len(vehicles), np.nan))

    @classmethod
    def read(
        cls, table: Table, vehicle: str, start: str | None, end: str, dated: bool, set_aside: SetAside
    ) -> "Windows":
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
        set_aside.add_skipped(table.without(repeated, "a duplicate"))
        set_aside.add(
            table.name,
            table.lines[np.isnan(ends)],
            f"'{end}' is blank; the vehicle's orders show where its window ends",
        )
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


def split_into_spells(orders: Orders, windows: Windows, from_new: Mask) -> Spells:
    """Give each order its `spell`, and set aside those outside their vehicle's window."""
    frame, vehicles = orders.frame, len(windows.vehicles)
    resets = frame["reset"].cumsum()
    later = frame["reset"].groupby(frame["vehicle"]).cumsum() > 0
    frame["spell"] = np.where(later, vehicles + resets - 1, frame["vehicle"])
    blanks = np.full(int(frame["reset"].sum()), np.nan)
    last = np.arange(vehicles)
    np.maximum.at(last, frame["vehicle"], frame["spell"])
    start = np.r_[np.where(from_new, np.nan_to_num(windows.start), windows.start), blanks]
    end = np.full(len(start), np.nan)
    end[last] = windows.end
    owners = np.r_[np.arange(vehicles), frame.loc[frame["reset"], "vehicle"]]

    orders.discount(frame["meter"] < start[frame["spell"]], "it is before the roster's start")
    orders.drop(orders.frame["meter"] > end[orders.frame["spell"]], "it is past the roster's end")
    seen = orders.frame.groupby("spell")["meter"].agg(["min", "max"]).reindex(range(len(start)))
    end = np.nan_to_num(np.where(np.isnan(end), np.fmax(seen["max"], start), end))
    start = np.fmin(np.where(np.isnan(start), seen["min"], start), end)
    return Spells(start, end, np.r_[from_new, np.zeros(len(blanks), dtype=bool)], owners, vehicles)
