"""Numbers, shares and quantities, read strictly: what could mean two things is refused."""

import re
from dataclasses import dataclass
from enum import Enum
from numbers import Real

from fleetrel.errors import InputError, suggest
from fleetrel.scenario import limits

DAY, WEEK, YEAR = 24.0, 168.0, 8760.0
MONTH = YEAR / 12


class Clock(Enum):
    ODOMETER = "odometer"
    HOUR_METER = "hour meter"
    CALENDAR = "calendar"


@dataclass(frozen=True)
class Unit:
    name: str
    clock: Clock
    size: float
    """In km on the odometer, and in hours on the other clocks."""


_SPELLINGS = {
    Unit("km", Clock.ODOMETER, 1.0): ("kilometre", "kilometres", "kilometer", "kilometers", "км"),
    Unit("mi", Clock.ODOMETER, 1.609344): ("mile", "miles"),
    Unit("min", Clock.HOUR_METER, 1 / 60): ("minute", "minutes", "мин"),
    Unit("h", Clock.HOUR_METER, 1.0): ("hour", "hours", "ч"),
    Unit("days", Clock.CALENDAR, DAY): ("day",),
    Unit("weeks", Clock.CALENDAR, WEEK): ("week",),
    Unit("months", Clock.CALENDAR, MONTH): ("month",),
    Unit("years", Clock.CALENDAR, YEAR): ("year",),
}
UNITS = {spelling: unit for unit, others in _SPELLINGS.items() for spelling in (unit.name, *others)}


@dataclass(frozen=True)
class Quantity:
    number: float
    unit: Unit

    @property
    def value(self) -> float:
        """In km or in hours."""
        return self.number * self.unit.size

    @property
    def clock(self) -> Clock:
        return self.unit.clock

    def __str__(self) -> str:
        name = self.unit.name.removesuffix("s") if self.number == 1 else self.unit.name
        return f"{spell(self.number)} {name}"


def spell(number: float) -> str:
    """A number as a scenario file would give it."""
    return f"{number:.12g}"


def shown(value: object) -> str:
    """A user's value, short enough to quote in a message."""
    if isinstance(value, dict | list | tuple):
        return "a mapping" if isinstance(value, dict) else "a list"
    text = "nothing" if value is None else str(value)
    return f"'{text[:60]}…'" if len(text) > 60 else f"'{text}'"


_PLAIN = re.compile(r"([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]{1,3})?", re.IGNORECASE)
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:[\s_'’][0-9]{3})+(?:[.,][0-9]+)?")
_COMMA_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]+)?")
_TWO_READINGS = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3}|\.[0-9]00)")
_DECIMAL_COMMA = re.compile(r"[0-9]+,[0-9]+")
_QUANTITY = re.compile(r"(.*[0-9.])\s*([^\W\d_]+)", re.DOTALL)
_LONGEST = 100


def parse_number(value: object, *, small: bool = False) -> float:
    """Read a number. In a `small` one, such as a shape or a factor, no mark can stand for thousands."""
    if isinstance(value, Real) and not isinstance(value, bool):
        number: float = value  # type: ignore[assignment]
    elif isinstance(value, str) and len(value) <= _LONGEST:
        text = value.strip().replace("−", "-")
        digits = text[1:] if text.startswith(("+", "-")) else text
        number = _read_digits(digits, small) * (-1 if text.startswith("-") else 1)
    else:
        raise InputError(f"expected a number, not {shown(value)}")
    if not abs(number) <= limits.MAGNITUDE:
        raise InputError(f"expected a finite number, no larger than {limits.MAGNITUDE:g}")
    return float(number)


def _read_digits(text: str, small: bool) -> float:
    if _TWO_READINGS.fullmatch(text):
        whole, fraction = re.sub("[.,]", "", text), float(text.replace(",", "."))
        if small:
            return fraction
        raise InputError(f"'{text}' could mean {whole} or {fraction:g}; write one of those")
    if _GROUPED.fullmatch(text) or _DECIMAL_COMMA.fullmatch(text):
        return float(re.sub(r"[\s_'’]", "", text).replace(",", "."))
    if _COMMA_GROUPED.fullmatch(text):
        return float(text.replace(",", ""))
    if _PLAIN.fullmatch(text):
        return float(text)
    raise InputError(f"{shown(text)} is not a number; write it like 15000 or 2.5")


def parse_share(value: object) -> float:
    if isinstance(value, str) and value.rstrip().endswith("%"):
        share = parse_number(value.rstrip()[:-1], small=True) / 100
    else:
        share = parse_number(value, small=True)
    if not 0 <= share <= 1:
        raise InputError(f"a share is from 0 to 1, or from 0% to 100%, and {shown(value)} isn't")
    return share


def parse_unit(name: str) -> Unit:
    if unit := UNITS.get(name.strip().casefold()):
        return unit
    raise InputError(f"{shown(name)} is not a unit; {suggest(name, [unit.name for unit in _SPELLINGS])}")


def parse_quantity(value: object) -> Quantity:
    if isinstance(value, Quantity):
        return value
    match = _QUANTITY.fullmatch(value.strip()) if isinstance(value, str) and len(value) <= _LONGEST else None
    if not match:
        if re.fullmatch(r"[-+0-9.,\s]+", str(value)):
            raise InputError(f"{shown(value)} needs a unit, as in '{value} km', '{value} h' or '{value} days'")
        raise InputError(f"expected a number and a unit, such as '10000 km' or '3 h', not {shown(value)}")
    quantity = Quantity(parse_number(match[1]), parse_unit(match[2]))
    if quantity.number < 0:
        raise InputError(f"{shown(value)} is negative; it must be 0 or more")
    return quantity
