"""Meter readings, checked against the order of their dates."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fleetrel.fitting.history.orders import Orders
from fleetrel.fitting.lives import Indices, Mask
from fleetrel.sensors.sources import Floats

_LEAP = 3.0  # A reading leaps if it is this many times the last, at this many times the usual pace.
_GRACE_DAYS = 14


@dataclass(frozen=True, eq=False)
class _Readings:
    """Each vehicle's distinct readings in order. One visit's rows share a reading, and stand or fall as one."""

    vehicle: Indices
    day: Floats
    meter: Floats
    of_row: "pd.Series[int]"

    @classmethod
    def of(cls, frame: pd.DataFrame) -> "_Readings":
        read = frame[["vehicle", "day", "meter"]].dropna()
        fresh = read[["vehicle", "meter"]].diff().ne(0).any(axis=1)
        vehicle, day, meter = (read[key][fresh].to_numpy() for key in read)
        return cls(vehicle, day, meter, fresh.cumsum() - 1)

    def rows(self, readings: Mask, frame: pd.DataFrame) -> Mask:
        return frame.index.isin(self.of_row.index[readings[self.of_row.to_numpy()]])

    def clashes(self, apart: int) -> Mask:
        """Whether each reading falls, or leaps, from the one so many places before it."""
        vehicle, day, meter = self.vehicle, self.day, self.meter
        gain, days = meter - _shifted(meter, apart), day - _shifted(day, apart)
        leaps = (meter > _LEAP * (meter - gain)) & (gain > _LEAP * self._pace() * (days + _GRACE_DAYS))
        return np.asarray((vehicle == _shifted(vehicle, apart)) & ((gain < 0) | leaps))

    def _pace(self) -> Floats:
        """Usual use in a day: the vehicle's own, or the fleet's if that is more or there are few readings."""
        steps = pd.DataFrame({"day": self.day, "meter": self.meter}).groupby(self.vehicle).diff()
        paces = (steps["meter"] / steps["day"]).where((steps["day"] > 0) & (steps["meter"] > 0))
        own = paces.groupby(self.vehicle)
        fleet = paces.median() if paces.notna().any() else np.nan
        return np.asarray(np.fmax(own.transform("median").where(own.transform("count") > 2), fleet))


def check_meters(orders: Orders) -> None:
    """Set aside readings that are out of line, and mark as `reset` those from which a meter starts afresh."""
    for _ in range(3):  # One stray reading can hide another.
        readings = _Readings.of(orders.frame)
        strays = _strays(readings)
        if not strays.any():
            break
        orders.distrust(
            readings.rows(strays, orders.frame), "the reading is out of line with its neighbours in time"
        )
    readings = _Readings.of(orders.frame)
    firsts = readings.of_row.drop_duplicates().index
    orders.frame["reset"] = orders.frame.index.isin(firsts[readings.clashes(1)])
    orders.note(orders.frame["reset"], "the meter was reset or changed before this row; lives are cut there")


def _strays(readings: _Readings) -> Mask:
    """The readings without which their neighbours agree. Where either of two may be wrong, both go."""
    before = readings.clashes(1)
    after, across = _shifted(before, -1) == 1, _shifted(readings.clashes(2), -1) == 1
    blame = (before * 1.0 + after) * ~across
    outdone = (before & (_shifted(blame, 1) > blame)) | (after & (_shifted(blame, -1) > blame))
    return np.asarray((blame > 0) & ~outdone)


def _shifted(values: np.ndarray, places: int) -> Floats:
    return pd.Series(values, dtype=float).shift(places).to_numpy()


def use_per_day(frame: pd.DataFrame) -> float | None:
    """The fleet's use between readings, over the days between them."""
    spells = frame.dropna(subset=["day", "meter"]).groupby("spell")[["day", "meter"]]
    days, use = (spells.max() - spells.min()).sum()
    return float(use / days) if days > 0 and use > 0 else None
