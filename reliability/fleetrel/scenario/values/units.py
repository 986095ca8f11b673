"""Units and their clocks, and a scenario's numbers, shares and quantities.

`io.numbers` knows the spellings. Here a value stands alone, so one that could mean two things is refused.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from enum import Enum
from numbers import Real

from fleetrel.errors import InputError, suggest
from fleetrel.io.dates import month_number
from fleetrel.io.numbers import LONGEST, Spelling, spelling_of
from fleetrel.io.unit_names import UNIT_NAMES
from fleetrel.scenario import limits

DAY, WEEK, YEAR = 24.0, 168.0, 8760.0
MONTH = YEAR / 12


class Clock(Enum):
    """What an age is counted on."""

    ODOMETER = "odometer"
    HOUR_METER = "hour meter"
    CALENDAR = "calendar"


ON_TIME = (Clock.HOUR_METER, Clock.CALENDAR)
"""The clocks whose units a duration may have."""


@dataclass(frozen=True)
class Cycles:
    """The clock of a unit of a scenario's own, such as landings. A type's `usage` says how fast it runs."""

    value: str
    """The unit's name, in lower case and with no final s."""

    @classmethod
    def of(cls, name: str) -> "Cycles":
        return cls(" ".join(name.casefold().split()).removesuffix("s"))


@dataclass(frozen=True)
class Unit:
    """A unit, which also picks a clock."""

    name: str
    clock: Clock | Cycles
    size: float
    """In km on the odometer, and in hours on the hour meter and the calendar."""


_UNITS = (
    Unit("km", Clock.ODOMETER, 1.0),
    Unit("mi", Clock.ODOMETER, 1.609344),
    Unit("nmi", Clock.ODOMETER, 1.852),
    Unit("min", Clock.HOUR_METER, 1 / 60),
    Unit("h", Clock.HOUR_METER, 1.0),
    Unit("days", Clock.CALENDAR, DAY),
    Unit("weeks", Clock.CALENDAR, WEEK),
    Unit("months", Clock.CALENDAR, MONTH),
    Unit("years", Clock.CALENDAR, YEAR),
)
UNITS = {unit.name: unit for unit in _UNITS}
UNITS |= {spelling: UNITS[name] for spelling, name in UNIT_NAMES.items()}
PERSON_HOUR = Unit("person-h", Clock.HOUR_METER, 1.0)
ANY_UNIT = None
_OWN_UNITS = ContextVar[tuple[str, ...] | None]("own units", default=())
_WORDS = re.compile(r"[^\W\d_]+(?:[ -][^\W\d_]+)*")


@contextmanager
def own_units(names: Iterable[str] | None) -> Iterator[None]:
    """Within it, a quantity may be in a unit of a scenario's own.

    Args:
        names: The units, or `ANY_UNIT` where the scenario isn't at hand.
    """
    token = _OWN_UNITS.set(ANY_UNIT if names is None else tuple(names))
    try:
        yield
    finally:
        _OWN_UNITS.reset(token)


def can_name_unit(name: str) -> bool:
    """Whether a name is words that mean nothing else after a number."""
    if not _WORDS.fullmatch(name) or month_number(name.casefold()):
        return False
    first = re.split("[ -]", name.casefold())[0]
    spelling = spelling_of(f"1 {first}")
    return (
        first != "per" and name.casefold() not in UNITS and bool(spelling and spelling.unit and not spelling.multiple)
    )


def _own_unit(name: str) -> Unit | None:
    known, clock = _OWN_UNITS.get(), Cycles.of(name)
    if known is None:
        known = (name,) if can_name_unit(name) else ()
    return next((Unit(own, clock, 1.0) for own in known if Cycles.of(own) == clock), None)


@dataclass(frozen=True)
class Quantity:
    """A number in the unit in which it was written."""

    number: float
    unit: Unit

    @property
    def value(self) -> float:
        """In km or in hours."""
        return self.number * self.unit.size

    @property
    def clock(self) -> Clock | Cycles:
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


TWO_READINGS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_PERSON_HOURS = re.compile(
    r"(?:(?:person|man|labou?r)[- ]?(?:h|hrs?|hours?)|(?:чел\.?|человеко|нормо|н)[-·/ ]?(?:ч|час|часа|часов))\.?$",
    re.IGNORECASE,
)
_RATE = re.compile(r"(.*?[0-9](?: ?[^\d\s/]{1,4})??)\s*(?:per\b|/|на\b)\s*(.+)", re.IGNORECASE)


def parse_number(value: object, *, small: bool = False) -> float:
    """Read a number, such as `15 000`, `2,5` or `100k`.

    Args:
        value: A number or its text. A lone point is a decimal one, unless three digits ending in 0 follow it.
        small: Whether it is a shape, a factor or the like, in which no mark can stand for thousands.
    """
    if isinstance(value, Real) and not isinstance(value, bool):
        return _bounded(value)  # type: ignore[arg-type]
    if not isinstance(value, str):
        raise InputError(f"expected a number, not {shown(value)}")
    spelling = spelling_of(value)
    if spelling is None or spelling.unit or spelling.currency:
        raise _not_a_number(value)
    return _value_of(spelling, small)


def _value_of(spelling: Spelling, small: bool = False) -> float:
    figure, marks = spelling.figure, spelling.marks
    if not marks:
        raise _not_a_number(figure)
    if len(marks) == 2 and TWO_READINGS.fullmatch(figure):
        if not small and ("," in figure or figure.endswith("0")):
            raise two_readings(figure)
        marks = [figure[-4]]
    return _bounded(spelling.value(marks[0]))


def _bounded(number: float) -> float:
    if not abs(number) <= limits.MAGNITUDE:
        raise InputError(f"expected a finite number, no larger than {limits.MAGNITUDE:g}")
    return float(number)


def _not_a_number(text: str) -> InputError:
    return InputError(f"{shown(text)} is not a number; write it like 15000 or 2.5")


def as_fraction(number: str) -> str:
    """A number with two readings, spelt so that its mark can only be a decimal one."""
    text = spell(float(number.replace(",", ".")))
    return f"{text}0" if TWO_READINGS.fullmatch(text) else text


def two_readings(number: str) -> InputError:
    """The error for a number such as `1,250`, with both remedies."""
    whole = re.sub("[.,]", "", number)
    return InputError(f"'{number}' could mean {whole} or {as_fraction(number)}; write one of those")


def parse_money(value: object) -> float:
    """Read an amount, with or without its currency: `650`, `$650` or `15 000 руб.`."""
    spelling = spelling_of(value) if isinstance(value, str) else None
    return _value_of(spelling) if spelling and spelling.currency else parse_number(value)


def percentage(value: object) -> float | None:
    """The number before a percent sign, or None where there is no such sign."""
    text = value.rstrip() if isinstance(value, str) else ""
    return parse_number(text[:-1], small=True) if text.endswith("%") else None


def parse_ratio(value: object) -> float:
    """Read `1.2` or `120%`."""
    percent = percentage(value)
    return parse_number(value, small=True) if percent is None else percent / 100


def parse_share(value: object) -> float:
    """Read `0.3` or `30%`."""
    if not 0 <= (share := parse_ratio(value)) <= 1:
        remedy = f"; for {spell(share)} per cent write {spell(share)}%" if 2 <= share <= 100 else ""
        raise InputError(f"a share is from 0 to 1, or from 0% to 100%, and {shown(value)} isn't{remedy}")
    return share


def parse_unit(name: str) -> Unit:
    """Read any spelling of a unit's name."""
    if unit := UNITS.get(name.strip().casefold()) or _own_unit(name.strip()):
        return unit
    known = [*(unit.name for unit in _UNITS), *(_OWN_UNITS.get() or ())]
    raise InputError(f"{shown(name)} is not a unit; {suggest(name, known)}")


def parse_work(value: object) -> Quantity:
    """A quantity that may be in person-hours."""
    if _in_person_hours(value):
        return Quantity(parse_quantity(_PERSON_HOURS.sub(" h", str(value).strip())).number, PERSON_HOUR)
    return parse_quantity(value)


def _in_person_hours(value: object) -> bool:
    return isinstance(value, str) and len(value) <= LONGEST and bool(_PERSON_HOURS.search(value.strip()))


def parse_rate(value: object) -> Quantity:
    """Read `0.00002 per km`, `2 per 100k km` or `$0.70 per mi`, as so many to one of the unit."""
    match = _RATE.fullmatch(value.strip()) if isinstance(value, str) and len(value) <= LONGEST else None
    if not match:
        raise InputError(f"a rate needs a unit after 'per', as in '0.00002 per km' or '3 per year', not {shown(value)}")
    per = parse_quantity(match[2] if match[2][0].isdigit() else f"1 {match[2]}")
    if not per.number:
        raise InputError("a rate can't be per 0")
    return Quantity(parse_money(match[1]) / per.number, per.unit)


def parse_quantity(value: object) -> Quantity:
    """Read a number of 0 or more with its unit, such as `10000 km` or `6 mo`."""
    if isinstance(value, Quantity):
        return value
    spelling = spelling_of(value) if isinstance(value, str) else None
    if spelling and spelling.unit.isalpha():
        return quantity_of(_value_of(spelling), spelling.unit)
    words = value.split() if isinstance(value, str) and len(value) <= LONGEST else []
    for count in range(1, len(words)):  # a unit of several words, as in `90k door cycles`
        if _own_unit(name := " ".join(words[count:])):
            return quantity_of(parse_number(" ".join(words[:count])), name)
    raise InputError(_why_no_quantity(value, spelling))


def quantity_of(number: float, unit: str) -> Quantity:
    """A number of 0 or more, in the unit of some name."""
    quantity = Quantity(_bounded(number), parse_unit(unit))
    if number < 0:
        raise InputError(f"{shown(quantity)} is negative; it must be 0 or more")
    return quantity


def _why_no_quantity(value: object, spelling: Spelling | None) -> str:
    if _in_person_hours(value):
        return "person-hours are for a job's time or labour; give this in h"
    if isinstance(value, str) and re.search(r"\s(or|или)\s", value):
        return "for whichever comes first, write a list, such as [12 years, 500000 mi]"
    unlabelled = spelling and not (spelling.unit or spelling.currency)
    if unlabelled or (isinstance(value, Real) and not isinstance(value, bool)):
        return f"{shown(value)} needs a unit, as in '{value} km', '{value} h' or '{value} days'"
    return f"{shown(value)} is not a number and a unit; write it like '10000 km' or '3 h'"
