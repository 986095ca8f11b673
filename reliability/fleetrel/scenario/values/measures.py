"""Values that may be drawn from a law: prices, and measures, which have a unit, such as a life or a duration."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from operator import attrgetter
from types import NoneType, UnionType
from typing import Any, Self, Union, get_args, get_origin, get_type_hints

from fleetrel.errors import InputError, SensorError, suggest
from fleetrel.scenario import limits
from fleetrel.scenario.problems import Problem, Problems
from fleetrel.scenario.values.memory import remembered
from fleetrel.scenario.values.schedule import Schedule
from fleetrel.scenario.values.units import (
    ON_TIME,
    PERSON_HOUR,
    UNITS,
    Clock,
    Cycles,
    Quantity,
    Unit,
    parse_money,
    parse_number,
    parse_quantity,
    parse_rate,
    parse_ratio,
    parse_share,
    parse_unit,
    parse_work,
    shown,
)
from fleetrel.sensors import Amount, Constant, InUnit, Rate, Sensor, Share, as_sensor
from fleetrel.sensors.registry import BUILT_IN, Maker, find_law


@dataclass(frozen=True)
class Measure:
    """A law with its unit. Its `mean`, `upper` bound and `quantile` are in km or hours."""

    sensor: Sensor
    unit: Unit
    """The unit in which it was written."""
    scale: float = 1.0
    """Km or hours to one of the sensor's values."""
    law: str = "constant"
    in_days: object = field(default=None, compare=False, repr=False)
    """A job's time as it was written, where it has days or longer units, whose hours depend on the workshop."""

    @property
    def clock(self) -> Clock | Cycles:
        return self.unit.clock

    @property
    def mean(self) -> float:
        return self.scale * self.sensor.mean

    @property
    def upper(self) -> float:
        return self.scale * self.sensor.upper

    @remembered
    def quantile(self, share: float) -> float:
        return self.scale * float(self.sensor.quantile(share))


NOTHING = Measure(Constant(0.0), UNITS["h"])
NEVER = Measure(Constant(limits.MAGNITUDE), UNITS["h"], law="never")
"""A wait that outlasts any run."""


class Price(float):
    """As a number, it is the mean."""

    sensor: Sensor | None
    """The law that draws it, or None where it is always the same."""

    def __new__(cls, mean: float = 0.0, sensor: Sensor | None = None) -> Self:
        price = super().__new__(cls, mean)
        price.sensor = sensor
        return price


def parse_span(value: object) -> Measure:
    """A life or an age, whose unit picks its clock."""
    measure, units = _parse(value, _LawReader())
    if len(clocks := sorted({unit.clock.value for unit in units})) > 1:
        raise InputError(f"this mixes the {' and the '.join(clocks)}; a law runs on one clock, so use one")
    return measure


def parse_duration(value: object) -> Measure:
    """Plain time, in any unit of time."""
    return _parse_time(value, _LawReader())[0]


def parse_job_time(value: object) -> Measure:
    """A duration, or person-hours. Its days are of 24 h until `in_working_hours` is asked."""
    measure, units = _parse_time(value, _LawReader(parse_work))
    if PERSON_HOUR in units and len(set(units)) > 1:
        raise InputError("this mixes person-hours with plain time; use one")
    return replace(measure, in_days=value) if any(unit.clock is Clock.CALENDAR for unit in units) else measure


@remembered
def in_working_hours(measure: Measure, hours: Schedule) -> Measure:
    """A job's time, with each day, week, month or year of it taken as one of a workshop's."""
    if measure.in_days is None or hours.always:
        return measure
    if isinstance(measure.in_days, InUnit):
        return replace(measure, unit=UNITS["h"], scale=hours.hours_in(measure.unit), in_days=None)
    return replace(_parse(measure.in_days, _LawReader(size=hours.hours_in))[0], unit=UNITS["h"])


def parse_amount(value: object) -> float:
    """Read an amount of money, of 0 or more."""
    if (amount := parse_money(value)) < 0:
        raise InputError(f"{shown(value)} is negative; it must be 0 or more")
    return amount


def parse_price(value: object) -> Price:
    """Read an amount, or a law of amounts."""
    if not isinstance(value, Mapping | Sensor):
        return Price(parse_amount(value))
    reader = _LawReader(lambda given: Quantity(parse_money(given), UNITS["h"]))  # any unit whose size is 1
    sensor = _tabulated(value if isinstance(value, Sensor) else reader.sensor(value))
    return Price(sensor.mean, None if sensor.fixed else sensor)


def _parse_time(value: object, reader: "_LawReader") -> tuple[Measure, list[Unit]]:
    measure, units = _parse(value, reader)
    if not all(unit.clock in ON_TIME for unit in units):
        raise InputError("this is a duration, so give it in min, h, days, weeks, months or years")
    return measure, units


def _parse(value: object, reader: "_LawReader") -> tuple[Measure, list[Unit]]:
    if isinstance(value, InUnit):
        unit = parse_unit(value.unit)
        return Measure(_tabulated(value.sensor), unit, unit.size, "from Python"), [unit]
    sensor = reader.sensor(value)
    if not reader.units:
        raise InputError("none of this law's parameters has a unit; its author must mark one as an Amount")
    law = str(next(iter(value))) if isinstance(value, Mapping) else "constant"
    return Measure(_tabulated(sensor), reader.units[0], law=law), reader.units


@lru_cache(maxsize=1024)
def _shared(sensor: Sensor) -> Sensor:
    """Equal laws share one table, so that a scenario's variants are quick to make."""
    return sensor


def _tabulated(sensor: Sensor) -> Sensor:
    """Build the sensor's table now, so that its faults are reported with its key."""
    try:
        sensor.in_scenario.table  # noqa: B018
    except InputError:
        raise
    except Exception as error:
        raise SensorError(f"the sensor '{type(sensor).__name__}' raised {error!r}") from error
    return sensor.in_scenario


@cache
def parameters_of(maker: Maker) -> dict[str, tuple[Any, bool]]:
    """Each parameter's annotation, without `| None`, and whether it is required."""
    hints = get_type_hints(maker.__init__ if isinstance(maker, type) else maker, include_extras=True)  # type: ignore[misc]
    found = {}
    for name, parameter in inspect.signature(maker).parameters.items():
        hint = hints.get(name, float)
        if get_origin(hint) in (Union, UnionType):
            hint = next(choice for choice in get_args(hint) if choice is not NoneType)
        found[name] = (hint, parameter.default is parameter.empty)
    return found


class _LawReader:
    """Reads a law's parameters as their annotations say, in km and hours, and notes the units met."""

    def __init__(
        self, amount: Callable[[object], Quantity] = parse_quantity, size: Callable[[Unit], float] = attrgetter("size")
    ) -> None:
        self._amount, self._size = amount, size
        self.units: list[Unit] = []
        self._laws = 0

    def sensor(self, value: object) -> Sensor:
        self._laws += 1
        if self._laws > limits.LAWS:
            raise InputError(f"one sensor may combine up to {limits.LAWS} laws")
        if isinstance(value, Mapping) and len(value) == 1:
            [(name, given)] = value.items()
            problems = Problems()
            with problems.at(str(name)):
                sensor = self._law(str(name), given)
            problems.raise_any()
            return sensor
        if isinstance(value, Mapping | list | tuple):
            raise InputError("expected a quantity, or one law such as {weibull: {shape: 2, scale: 90000 km}}")
        if isinstance(value, InUnit):
            raise InputError("combine sensors of your own in Python, with sensors.Mixture or sensors.FirstOf")
        if isinstance(value, Sensor) or callable(value) or (hasattr(value, "mean") and not hasattr(value, "real")):
            raise InputError('a law from Python needs its unit: write fleetrel.sensor(law, "km")')
        return _shared(Constant(self._value(Amount, value)))

    def _law(self, name: str, given: object) -> Sensor:
        maker = find_law(name)
        arguments = self._arguments(parameters_of(maker), _by_name(name, given, list(parameters_of(maker))))
        try:
            sensor = as_sensor(maker(**arguments))
            return _shared(sensor) if name in BUILT_IN else sensor
        except InputError:
            raise
        except Exception as error:
            raise SensorError(f"the law '{name}' raised {error!r}") from error

    def _arguments(self, wanted: dict[str, tuple[Any, bool]], given: Mapping[Any, object]) -> dict[str, object]:
        problems, arguments = Problems(), {}
        for key, value in given.items():
            if key not in wanted:
                problems.append(Problem((str(key),), f"unknown key; {suggest(key, wanted)}"))
            elif value is not None:
                with problems.at(key):
                    arguments[key] = parse_ratio(value) if key == "cv" else self._value(wanted[key][0], value)
        missing = [key for key, (_, required) in wanted.items() if required and given.get(key) is None]
        problems += [Problem((key,), "this key is required") for key in missing]
        problems.raise_any()
        return arguments

    def _value(self, hint: Any, value: object) -> Any:
        if hint in (Amount, Rate):
            quantity = self._amount(value) if hint == Amount else parse_rate(value)
            self.units.append(quantity.unit)
            size = self._size(quantity.unit)
            return quantity.number * size if hint == Amount else quantity.number / size
        if hint is Sensor:
            return self.sensor(value)
        if get_origin(hint) in (Sequence, list, tuple):
            return self._items(hint, value)
        return parse_share(value) if hint == Share else parse_number(value, small=True)

    def _items(self, hint: Any, value: object) -> tuple[Any, ...]:
        if not isinstance(value, list | tuple):
            raise InputError(f"expected a list in [brackets], not {shown(value)}")
        hints = get_args(hint) if get_origin(hint) is tuple else get_args(hint) * len(value)
        if len(hints) != len(value):
            raise InputError(f"expected {len(hints)} items, not {len(value)}")
        problems, items = Problems(), []
        for index, (item_hint, item) in enumerate(zip(hints, value, strict=True)):
            with problems.at(index):
                items.append(self._value(item_hint, item))
        problems.raise_any()
        return tuple(items)


def _by_name(law: str, given: object, names: list[str]) -> Mapping[Any, object]:
    """A law's parameters by name. A lone parameter needs none, and a mixture may list its members."""
    if isinstance(given, Mapping):
        return given
    if len(names) == 1 or law == "exponential":
        return {"mean" if law == "exponential" else names[0]: given}
    if law == "mixture" and isinstance(given, list | tuple) and all(isinstance(m, Mapping) for m in given):
        rest = [{key: value for key, value in member.items() if key != "share"} for member in given]
        return {"sensors": [m.get("sensor", m) for m in rest], "shares": [m.get("share") for m in given]}
    raise InputError(f"expected its parameters by name: {', '.join(names)}")
