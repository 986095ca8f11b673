"""The kinds of value that a scenario's keys take: how each is read, and how an editor may check it."""

import math
from collections.abc import Callable, Mapping
from datetime import date
from os import PathLike
from typing import Annotated, Any, TypeVar

from pydantic import PlainValidator, WithJsonSchema

from fleetrel.errors import InputError, suggest
from fleetrel.scenario import limits
from fleetrel.scenario.problems import Problems
from fleetrel.scenario.values.dates import parse_date
from fleetrel.scenario.values.measures import (
    NEVER,
    Measure,
    Price,
    parse_amount,
    parse_duration,
    parse_job_time,
    parse_price,
    parse_span,
)
from fleetrel.scenario.values.natures import Nature
from fleetrel.scenario.values.schedule import Schedule, on_days, parse_days, parse_hours, parse_schedule
from fleetrel.scenario.values.section import Section
from fleetrel.scenario.values.units import (
    ON_TIME,
    YEAR,
    Clock,
    Quantity,
    parse_number,
    parse_quantity,
    parse_ratio,
    parse_share,
    percentage,
    shown,
)

S = TypeVar("S", bound=Section)
T = TypeVar("T")


def read_by(parse: Callable[[Any], object], schema: dict[str, Any]) -> tuple[object, ...]:
    """Return the annotations of a key that has its own reader.

    Args:
        parse: Reads the value as written, or raises an InputError.
        schema: What an editor may accept there.
    """
    return PlainValidator(parse), WithJsonSchema(schema)


def shared(name: str) -> dict[str, Any]:
    """Stands for one of the JSON Schema's shared definitions."""
    return {"x-use": name}


def one_or_more(parse: Callable[[object], Any], value: object) -> tuple[Any, ...]:
    """Read each item of a list with `parse`. A lone value needs no list."""
    if not isinstance(value, list | tuple):
        return (parse(value),)
    problems, items = Problems(), []
    for index, item in enumerate(value):
        with problems.at(index):
            items.append(parse(item))
    problems.raise_any()
    return tuple(items)


def parse_sections(section: type[S], value: object) -> tuple[S, ...]:
    """A list of shifts or the like. A lone one needs no list."""
    if isinstance(value, list | tuple) and not 0 < len(value) <= limits.WINDOWS:
        raise InputError(f"give from 1 to {limits.WINDOWS} entries")
    return one_or_more(section.read, value)


def listed(section: type[Section]) -> tuple[object, ...]:
    """The annotations of a key that holds one or more of a section."""
    return read_by(lambda value: parse_sections(section, value), shared(f"{section.__name__}s"))


def parse_count(value: object, least: int, most: int) -> int:
    """Read a whole number from `least` to `most`."""
    number = math.nan if percentage(value) is not None else parse_number(value)
    if not (number.is_integer() and least <= number <= most):
        raise InputError(f"expected a whole number from {least} to {most}, not {shown(value)}")
    return int(number)


def whole(least: int, most: int) -> tuple[object, ...]:
    """The annotations of a count from `least` to `most`."""
    schema = {"type": ["integer", "string"], "minimum": least, "maximum": most}
    return *read_by(lambda value: parse_count(value, least, most), schema), Nature.COUNT


def choice(*names: str) -> tuple[object, ...]:
    """The annotations of a key that takes one of these words, in any case."""

    def parse(value: object) -> str:
        name = _text(value).casefold().replace(" ", "_")
        if name not in names:
            raise InputError(f"{shown(value)} is not a choice here; {suggest(name, names)}")
        return name

    return read_by(parse, {"enum": list(names)})


def by_name(parse: Callable[[object], T], value: object, most: int) -> dict[str, T]:
    """Read each value of a mapping with `parse`. It may have up to `most` names."""
    if not isinstance(value, Mapping):
        raise InputError(f"expected names, each with its value, not {shown(value)}")
    if len(value) > most:
        raise InputError(f"the limit is {most} names")
    problems, items = Problems(), {}
    for name, item in value.items():
        with problems.at(str(name)):
            if item is not None:
                items[_text(name)] = parse(item)
    problems.raise_any()
    return items


def _text(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float) or not str(value).strip():
        raise InputError(f"expected a name, not {shown(value)}")
    if len(str(value)) > 200 or any(char < " " or "\x7f" <= char <= "\x9f" for char in str(value)):
        raise InputError("a name is one line of up to 200 characters, with no control codes")
    return str(value)


def _file_name(value: object) -> str:
    if not isinstance(value, str | int | PathLike) or "\0" in str(value):
        raise InputError(f"expected the name of a file, not {shown(value)}")
    return str(value)


def _factor_or_zero(value: object) -> float:
    if isinstance(value, str) and value.lstrip().startswith("+"):
        raise InputError("this is a factor and not a rise, so write 80% more as 1.8")
    if (factor := parse_ratio(value)) < 0:
        raise InputError(f"a factor can't be negative, and {shown(value)} is")
    return factor


def _factor(value: object) -> float:
    if (factor := _factor_or_zero(value)) == 0:
        raise InputError(f"a factor must be above 0, and {shown(value)} isn't")
    return factor


def _factors(value: object) -> float | tuple[float, ...]:
    if not isinstance(value, list | tuple):
        return _factor(value)
    if not 0 < len(value) <= limits.REBUILDS:
        raise InputError(f"give from 1 to {limits.REBUILDS} factors")
    return one_or_more(_factor, value)


def parse_flag(value: object) -> bool:
    """Read true, false, yes or no."""
    word = str(value).casefold()
    if word not in ("true", "yes", "false", "no"):
        raise InputError(f"expected true or false, not {shown(value)}")
    return word in ("true", "yes")


def _positive(value: object) -> Quantity:
    if (quantity := parse_quantity(value)).value <= 0:
        raise InputError("this must be above 0")
    return quantity


def is_never(value: object) -> bool:
    """Whether a value is the word never."""
    return isinstance(value, str) and value.casefold() == "never"


def parse_limit(value: object) -> tuple[Quantity, ...]:
    """Read a quantity, a list of them, or never, which gives none."""
    return () if is_never(value) else one_or_more(_positive, value)


def _lead_time(value: object) -> Measure:
    return NEVER if is_never(value) else parse_duration(value)


def _period(value: object) -> Quantity:
    quantity = parse_quantity(value)
    if quantity.clock not in ON_TIME:
        raise InputError("this is a length of time, so give it in min, h, days, weeks, months or years")
    if quantity.value > limits.YEARS * YEAR:
        raise InputError(f"the limit is {limits.YEARS} years")
    return quantity


def _distance(value: object) -> Quantity:
    if (quantity := _positive(value)).clock is not Clock.ODOMETER:
        raise InputError("this is a distance, so give it in km or mi")
    return quantity


def _life(value: object) -> Measure:
    if (measure := parse_span(value)).upper <= 0:
        raise InputError("a life of 0 would fail again and again at one instant; it must be above 0")
    return measure


_NUMBER = {"type": ["number", "string"]}
_NAME = {"type": ["string", "number"]}

Name = Annotated[str, *read_by(_text, _NAME)]
Names = Annotated[
    tuple[str, ...],
    *read_by(lambda value: one_or_more(_text, value), {"anyOf": [_NAME, {"type": "array", "items": _NAME}]}),
]
FileName = Annotated[str, *read_by(_file_name, {"type": "string"})]
Number = Annotated[float, *read_by(lambda value: parse_number(value, small=True), _NUMBER)]
Money = Annotated[float, *read_by(parse_amount, _NUMBER), Nature.PRICE]
Factor = Annotated[float, *read_by(_factor, _NUMBER), Nature.FACTOR]
FactorOrZero = Annotated[float, *read_by(_factor_or_zero, _NUMBER), Nature.FACTOR]
Factors = Annotated[float | tuple[float, ...], *read_by(_factors, shared("Numbers")), Nature.FACTOR]
PriceOrLaw = Annotated[Price, *read_by(parse_price, shared("Price")), Nature.PRICE]
Share = Annotated[float, *read_by(parse_share, shared("Share")), Nature.SHARE]
Chance = Annotated[Share, Nature.CHANCE]
Split = Annotated[Share, Nature.SPLIT]
YES_OR_NO = {"enum": [True, False, "yes", "no"]}
Flag = Annotated[bool, *read_by(parse_flag, YES_OR_NO)]
Day = Annotated[date, *read_by(parse_date, {"type": "string", "examples": ["2027-07-01"]})]
Period = Annotated[Quantity, *read_by(_period, shared("Quantity")), Nature.DURATION]
Distance = Annotated[Quantity, *read_by(_distance, shared("Quantity")), Nature.DISTANCE]
Limit = Annotated[tuple[Quantity, ...], *read_by(parse_limit, shared("Limit")), Nature.AGE]
"""Whichever of some quantities is reached first. With none, it never is."""
Interval = Annotated[Limit, Nature.INTERVAL]
Life = Annotated[Measure, *read_by(_life, shared("Sensor")), Nature.LIFE]
Span = Annotated[Measure, *read_by(parse_span, shared("Sensor")), Nature.AGE]
Duration = Annotated[Measure, *read_by(parse_duration, shared("Sensor")), Nature.DURATION]
LeadTime = Annotated[Measure, *read_by(_lead_time, {"anyOf": [shared("Sensor"), {"const": "never"}]}), Nature.DURATION]
JobTime = Annotated[Measure, *read_by(parse_job_time, shared("Sensor")), Nature.DURATION]
Hours = Annotated[Schedule, *read_by(parse_schedule, shared("Schedule"))]


class WeeklyHours(Section):
    """A section that holds in some hours of the week."""

    days: Annotated[frozenset[int], *read_by(parse_days, shared("Texts"))] = parse_days("mon-sun")
    """Such as mon-fri. Default: every day."""
    hours: Annotated[tuple[tuple[int, int], ...], *read_by(parse_hours, shared("Texts"))] = parse_hours("0-24")
    """Such as "06:00-14:00". Default: all day."""

    @property
    def schedule(self) -> Schedule:
        return on_days(self.days, self.hours)
