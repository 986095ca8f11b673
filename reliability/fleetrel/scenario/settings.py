"""A single number in a scenario, with whatever unit or percent sign it was written with."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from fleetrel.errors import InputError
from fleetrel.scenario import limits
from fleetrel.scenario.keys.sections import Description
from fleetrel.scenario.values.natures import Key, Nature, find_key
from fleetrel.scenario.values.units import (
    ANY_UNIT,
    Clock,
    Cycles,
    Quantity,
    Unit,
    own_units,
    parse_money,
    parse_number,
    parse_rate,
    parse_work,
    percentage,
    shown,
    spell,
)


@dataclass(frozen=True)
class Setting:
    """A number that a study can move, and write back in the same form."""

    number: float
    unit: Unit | None = None
    percent: bool = False

    @classmethod
    def parse(cls, value: object) -> "Setting":
        """Read a plain number, an amount, a percentage, a rate or a quantity."""
        if (percent := percentage(value)) is not None:
            return cls(percent, percent=True)
        with suppress(InputError):
            return cls(parse_money(value))
        with suppress(InputError):
            if isinstance(value, str) and "," not in value:  # a shape or a factor, such as 1.250
                return cls(parse_number(value, small=True))
        with suppress(InputError), own_units(ANY_UNIT):
            rate = parse_rate(value)
            return cls(rate.number, Unit(f"per {rate.unit.name.removesuffix('s')}", rate.clock, 1 / rate.unit.size))
        with own_units(ANY_UNIT):
            quantity = parse_work(value)
        return cls(quantity.number, quantity.unit)

    @property
    def is_rate(self) -> bool:
        """Whether it is so many to a unit, as in `3 per year`."""
        return self.suffix.startswith("per ")

    @property
    def suffix(self) -> str:
        """Its unit or percent sign, or ""."""
        return self.unit.name if self.unit else "%" * self.percent

    @property
    def value(self) -> float:
        """In km, in hours, or as a plain number."""
        return self.number * self._size

    @property
    def written(self) -> str | float:
        """As a scenario file would give it."""
        if self.suffix:
            return str(Quantity(self.number, self.unit)) if self.unit else f"{spell(self.number)}%"
        return int(self.number) if float(self.number).is_integer() else float(spell(self.number))

    def at(self, number: float) -> "Setting":
        """Another number in the same unit."""
        return replace(self, number=number)

    def with_value(self, value: float) -> "Setting":
        """The same unit, at a value that is given in km, in hours or as a plain number."""
        return self.at(value / self._size)

    def in_unit_of(self, other: "Setting", path: str = "") -> "Setting":
        """Hours and days are different clocks, unless the setting at `path` is a duration."""
        clocks, duration = {self._dimension, other._dimension}, key_at(path).nature is Nature.DURATION
        if len(clocks) > 1 and not (duration and clocks == {Clock.HOUR_METER, Clock.CALENDAR}):
            raise InputError(f"{shown(self.written)} and {shown(other.written)} must be on the same clock")
        return other.at(self.number) if self._size == other._size else other.with_value(self.value)

    @property
    def _size(self) -> float:
        return self.unit.size if self.unit else 0.01 if self.percent else 1.0

    @property
    def _dimension(self) -> Clock | Cycles | None:
        return self.unit.clock if self.unit else None


@lru_cache(maxsize=4096)
def key_at(path: str) -> Key:
    """What the key at a dotted path holds. The path may lead through a strategy."""
    words = path.split(".")[: limits.NESTING]
    starts = range(2, len(words)) if words[0] == "strategies" else [0]  # its name may hold dots
    return next((key for start in starts if (key := find_key(Description, words[start:]))), Key())


def is_whole(path: str) -> bool:
    """Whether the setting at a path counts something."""
    return key_at(path).nature is Nature.COUNT


def may_be_never(path: str) -> bool:
    """Whether leaving out the setting at a path means that some work is never done."""
    key = key_at(path)
    return key.may_be_never and not key.below


def numeric_settings(values: Sequence[object], path: str = "") -> list[Setting]:
    """The values in the first one's unit, or nothing unless all are numbers on one clock."""
    with suppress(InputError):
        settings = [Setting.parse(value) for value in values]
        return [setting.in_unit_of(settings[0], path) for setting in settings]
    return []


def spaced(path: str, low: object, high: object, count: int) -> list[str | float]:
    """So many values from low to high, evenly spaced."""
    first = Setting.parse(low)
    last = Setting.parse(high).in_unit_of(first, path)
    if not (first.number < last.number and 2 <= count <= 10_000):
        raise InputError(f"the range of {path} must rise, and have from 2 to 10,000 points")
    numbers = (first.number + (last.number - first.number) * i / (count - 1) for i in range(count))
    rounded = (round(number) if is_whole(path) else float(f"{number:.6g}") for number in numbers)
    return [first.at(number).written for number in dict.fromkeys(rounded)]
