"""Meter readings, checked against their dates."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from fleetrel.fitting.inference.lives import Indices, Mask
from fleetrel.fitting.orders.orders import Orders
from fleetrel.sensors.sources import Floats

_LEAPS = ((3, 3), (10, 1.5))  # So many times the last reading, reached at so many times the usual pace.
_GRACE_DAYS = 14
_ODD_PACE = 5
_PASSES = 4  # One stray reading can hide another.


@dataclass(frozen=True, eq=False)
class _Readings:
    """Each vehicle's distinct readings, in order. Rows that share a reading stand or fall together."""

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
        earlier = _shifted(self.meter, apart)
        usual = self.pace * (self.day - _shifted(self.day, apart) + _GRACE_DAYS)
        clash = self.meter < earlier
        for size, pace in _LEAPS:
            clash |= (self.meter > size * earlier) & (self.meter - earlier > pace * usual)
        return np.asarray(clash & (self.vehicle == _shifted(self.vehicle, apart)))

    @cached_property
    def pace(self) -> Floats:
        """Usual use in a day: the vehicle's own, or the fleet's where it has few readings."""
        steps = pd.DataFrame({"day": self.day, "meter": self.meter}).groupby(self.vehicle).diff()
        paces = (steps["meter"] / steps["day"]).where((steps["day"] > 0) & (steps["meter"] > 0))
        own = paces.groupby(self.vehicle)
        fleet = paces.median() if paces.notna().any() else np.nan
        return own.transform("median").where(own.transform("count") > 4, fleet).to_numpy()


def check_meters(orders: Orders) -> None:
    """Set aside readings that are out of line, and mark as `reset` those from which a meter starts afresh."""
    readings = _Readings.of(orders.frame)
    for _ in range(_PASSES):
        strays = _lone_strays(readings)
        strays = strays if strays.any() else _stray_stretches(readings)
        if not strays.any():
            break
        orders.distrust(readings.rows(strays, orders.frame), "the reading is out of line with its date")
        readings = _Readings.of(orders.frame)
    firsts = readings.of_row.drop_duplicates().index
    orders.frame["reset"] = orders.frame.index.isin(firsts[readings.clashes(1)])
    orders.note(orders.frame["reset"], "the meter was reset or changed before this row; lives are cut there")


def _lone_strays(readings: _Readings) -> Mask:
    """The readings without which their neighbours agree. Where either of two may be wrong, both go."""
    before = readings.clashes(1)
    after, across = _shifted(before, -1) == 1, _shifted(readings.clashes(2), -1) == 1
    mended = (before * 1.0 + after) * ~across  # how many clashes its removal would end
    neighbour_mends_more = (before & (_shifted(mended, 1) > mended)) | (after & (_shifted(mended, -1) > mended))
    return np.asarray((mended > 0) & ~neighbour_mends_more)


def _stray_stretches(readings: _Readings) -> Mask:
    """Slips in a row look like a new meter, but for their pace: a true meter keeps the vehicle's own."""
    clashes = readings.clashes(1)
    stretch = np.cumsum(clashes | (readings.vehicle != _shifted(readings.vehicle, 1)))
    stretches = pd.DataFrame({"day": readings.day, "meter": readings.meter}).groupby(stretch)
    span = stretches.transform("max") - stretches.transform("min")
    pace = span["meter"] / span["day"] / readings.pace
    troubled = np.isin(readings.vehicle, readings.vehicle[clashes])
    return np.asarray(troubled & ~pace.between(1 / _ODD_PACE, _ODD_PACE) & ~np.isnan(readings.pace))


def _shifted(values: np.ndarray, places: int) -> Floats:
    return pd.Series(values, dtype=float).shift(places).to_numpy()
