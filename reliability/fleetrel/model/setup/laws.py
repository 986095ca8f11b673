"""A scenario's laws and limits, in the rules' terms."""

from typing import Any, TypeVar

from fleetrel.model.plan.values import NEVER, Law, Limit
from fleetrel.scenario.values.measures import Measure
from fleetrel.scenario.values.units import Clock, Quantity
from fleetrel.sensors import Sensor

ZERO = Law(True, 0.0)
NO_LIMIT = Limit()
_Record = TypeVar("_Record")


def carried(record: type[_Record], given: object, speed: float = 0.0, /, **made: Any) -> _Record:
    """A record of the plan. Each field that isn't `made` is the key of that name in `given`, a section of a scenario.

    Ages and intervals become a `Limit` at a vehicle's `speed`, and a number that is left out becomes `NEVER`.
    """
    for name, hint in record.__annotations__.items():
        if name not in made:
            key = getattr(given, name)
            made[name] = to_limit(key, speed) if hint is Limit else _to_number(key) if hint is float else key
    return record(**made)


def _to_number(key: float | None) -> float:
    return NEVER if key is None else float(key)


def to_law(measure: Measure | None, speed: float = 0.0, factor: float = 1.0) -> Law:
    if measure is None:
        return ZERO
    by_distance = measure.clock is Clock.ODOMETER
    scale = factor * measure.scale / (speed if by_distance else 1.0)
    return _tabulated(measure.sensor, scale, measure.clock is not Clock.CALENDAR, by_distance)


def to_duration(measure: Measure | None) -> Law:
    """As `to_law`, but a constant needs no table."""
    return Law(True, measure.mean) if measure and measure.sensor.fixed else to_law(measure)


def to_quantity_law(price: Sensor) -> Law:
    """A price's draws, as multiples of its mean."""
    return _tabulated(price, 1 / price.mean, False, False)


def to_fixed_law(span: Quantity, speed: float) -> Law:
    """A known age. It has no table, so it can't be a life."""
    by_distance = span.clock is Clock.ODOMETER
    return Law(
        True, span.value / speed if by_distance else span.value, 1.0, span.clock is not Clock.CALENDAR, by_distance
    )


def to_limit(quantities: tuple[Quantity, ...], speed: float) -> Limit:
    if not quantities:
        return NO_LIMIT
    km, hours, time = (
        min((limit.value for limit in quantities if limit.clock is clock), default=NEVER) for clock in Clock
    )
    distance = km / speed if speed else NEVER
    return Limit(distance, hours, time, min(distance, hours))


def _tabulated(sensor: Sensor, scale: float, on_use: bool, by_distance: bool) -> Law:
    mean = scale * sensor.mean
    return carried(
        Law, sensor.table, fixed=sensor.fixed, mean=mean, scale=scale, on_use=on_use, by_distance=by_distance
    )
