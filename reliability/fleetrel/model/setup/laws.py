"""A scenario's laws and limits, in the rules' terms."""

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeVar

from fleetrel.model.plan.values import NEVER, Law, Limit
from fleetrel.scenario.values.measures import Measure
from fleetrel.scenario.values.units import Clock, Cycles, Quantity
from fleetrel.sensors import Sensor

ZERO = Law(True, 0.0)
NO_LIMIT = Limit()
_Record = TypeVar("_Record")


class Rates(NamedTuple):
    """How a vehicle's clocks run."""

    speed: float
    cycles: Mapping[Cycles, Quantity]

    def standard(self, clock: Clock | Cycles) -> tuple[Clock, float]:
        """The usual clock that one runs with, and the km or hours to one of its own units."""
        if isinstance(clock, Clock):
            return clock, 1.0
        rate = self.cycles[clock]
        return self.standard(rate.clock)[0], rate.unit.size / rate.number


_AT_REST = Rates(0.0, {})


def carried(record: type[_Record], given: object, rates: Rates = _AT_REST, /, **made: Any) -> _Record:
    """A record of the plan. Each field that isn't `made` is the key of that name in `given`, a section of a scenario.

    Ages and intervals become a `Limit` at a vehicle's `rates`, and a number that is left out becomes `NEVER`.
    """
    for name, hint in record.__annotations__.items():
        if name not in made:
            key = getattr(given, name)
            made[name] = to_limit(key, rates) if hint is Limit else _to_number(key) if hint is float else key
    return record(**made)


def _to_number(key: float | None) -> float:
    return NEVER if key is None else float(key)


def to_law(measure: Measure | None, rates: Rates = _AT_REST, factor: float = 1.0) -> Law:
    if measure is None:
        return ZERO
    clock, size = rates.standard(measure.clock)
    scale = factor * measure.scale * size / (rates.speed if clock is Clock.ODOMETER else 1.0)
    return _tabulated(measure.sensor, scale, clock, 0.0 if clock is measure.clock else size)


def to_duration(measure: Measure | None) -> Law:
    """As `to_law`, but a constant needs no table."""
    return Law(True, measure.mean) if measure and measure.sensor.fixed else to_law(measure)


def to_quantity_law(price: Sensor) -> Law:
    """A price's draws, as multiples of its mean."""
    return _tabulated(price, 1 / price.mean, Clock.CALENDAR, 0.0)


def to_fixed_law(span: Quantity, speed: float) -> Law:
    """A known age. It has no table, so it can't be a life."""
    by_distance = span.clock is Clock.ODOMETER
    return Law(
        True, span.value / speed if by_distance else span.value, 1.0, span.clock is not Clock.CALENDAR, by_distance
    )


def to_limit(quantities: tuple[Quantity, ...], rates: Rates) -> Limit:
    if not quantities:
        return NO_LIMIT
    least = dict.fromkeys(Clock, NEVER)
    for limit in quantities:
        clock, size = rates.standard(limit.clock)
        least[clock] = min(least[clock], limit.value * size)
    km, hours, time = least.values()
    distance = km / rates.speed if rates.speed else NEVER
    return Limit(distance, hours, time, min(distance, hours))


def _tabulated(sensor: Sensor, scale: float, clock: Clock, cycle: float) -> Law:
    return carried(
        Law,
        sensor.table,
        fixed=sensor.fixed,
        mean=scale * sensor.mean,
        scale=scale,
        on_use=clock is not Clock.CALENDAR,
        by_distance=clock is Clock.ODOMETER,
        cycle=cycle,
    )
