"""The kinds of value that a scenario's keys take: how each is read, and how an editor may check it."""

from collections.abc import Callable, Iterator, Mapping
from typing import Annotated, Any, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    ModelWrapValidatorHandler,
    PlainValidator,
    ValidationError,
    WithJsonSchema,
    model_validator,
)

from fleetrel.errors import InputError, suggest
from fleetrel.scenario import limits
from fleetrel.scenario.problems import Problem, Problems, ScenarioError
from fleetrel.scenario.values.measures import Measure, parse_duration, parse_span
from fleetrel.scenario.values.natures import Nature, british
from fleetrel.scenario.values.schedule import Schedule, parse_schedule
from fleetrel.scenario.values.units import (
    YEAR,
    Clock,
    Quantity,
    parse_money,
    parse_number,
    parse_quantity,
    parse_ratio,
    parse_share,
    shown,
)


class Section(BaseModel):
    """A mapping with known keys. It gathers every mistake in and below it."""

    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)

    def mistakes(self) -> Iterator[Problem]:
        """What is wrong between keys that are each right on their own."""
        return iter(())

    @model_validator(mode="wrap")
    @classmethod
    def _gather(cls, given: object, validate: ModelWrapValidatorHandler[Self]) -> Self:
        if given is not None and not isinstance(given, Mapping):
            keys = ", ".join(list(cls.model_fields)[:4])
            raise InputError(f"expected keys with values ({keys}…), not {shown(given)}")
        given = _in_british(given or {})
        unknown = [key for key in given if key not in cls.model_fields]
        problems = Problems(Problem((str(k),), f"unknown key; {suggest(k, cls.model_fields)}") for k in unknown)
        try:
            section = validate({k: v for k, v in given.items() if v is not None and k in cls.model_fields})
        except ValidationError as error:
            raise ScenarioError([*problems, *problems_in(error)]) from None
        problems += section.mistakes()
        problems.raise_any()
        return section


def _in_british(given: Mapping[Any, object]) -> dict[Any, object]:
    for key in given:
        if british(key) != key and british(key) in given:
            raise ScenarioError([Problem((key,), f"this is {british(key)} again; keep one")])
    return {british(key): value for key, value in given.items()}


_MESSAGES = {"missing": "this key is required", "dict_type": "expected names, each with its own keys below it"}


def problems_in(error: ValidationError) -> Iterator[Problem]:
    for detail in error.errors(include_url=False):
        cause, path = detail.get("ctx", {}).get("error"), tuple(p for p in detail["loc"] if p != "[key]")
        if isinstance(cause, ScenarioError):
            yield from (problem.under(*path) for problem in cause.problems)
        else:
            yield Problem(path, str(cause or _MESSAGES.get(detail["type"], detail["msg"])))


def read_by(parse: Callable[[Any], object], schema: dict[str, Any]) -> tuple[object, ...]:
    return PlainValidator(parse), WithJsonSchema(schema)


def shared(name: str) -> dict[str, Any]:
    """Stands for one of the JSON Schema's shared definitions."""
    return {"x-use": name}


def one_or_more(parse: Callable[[object], Any], value: object) -> tuple[Any, ...]:
    if not isinstance(value, list | tuple):
        return (parse(value),)
    problems, items = Problems(), []
    for index, item in enumerate(value):
        with problems.at(index):
            items.append(parse(item))
    problems.raise_any()
    return tuple(items)


def whole(least: int, most: int) -> tuple[object, ...]:
    def parse(value: object) -> int:
        number = parse_number(value)
        if not (number.is_integer() and least <= number <= most):
            raise InputError(f"expected a whole number from {least} to {most}, not {shown(value)}")
        return int(number)

    return *read_by(parse, {"type": ["integer", "string"], "minimum": least, "maximum": most}), Nature.COUNT


def choice(*names: str) -> tuple[object, ...]:
    def parse(value: object) -> str:
        name = _text(value).casefold().replace(" ", "_")
        if name not in names:
            raise InputError(f"{shown(value)} is not a choice here; {suggest(name, names)}")
        return name

    return read_by(parse, {"enum": list(names)})


def _text(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float) or not str(value).strip():
        raise InputError(f"expected a name, not {shown(value)}")
    if len(str(value)) > 200 or any(char < " " or "\x7f" <= char <= "\x9f" for char in str(value)):
        raise InputError("a name is one line of up to 200 characters, with no control codes")
    return str(value)


def _money(value: object) -> float:
    if (amount := parse_money(value)) < 0:
        raise InputError(f"{shown(value)} is negative; it must be 0 or more")
    return amount


def _factor(value: object) -> float:
    if (factor := parse_ratio(value)) <= 0:
        raise InputError(f"a factor must be above 0, and {shown(value)} isn't")
    return factor


def _flag(value: object) -> bool:
    word = str(value).casefold()
    if word not in ("true", "yes", "false", "no"):
        raise InputError(f"expected true or false, not {shown(value)}")
    return word in ("true", "yes")


def _positive(value: object) -> Quantity:
    if (quantity := parse_quantity(value)).value <= 0:
        raise InputError("this must be above 0")
    return quantity


def _limit(value: object) -> tuple[Quantity, ...]:
    return () if str(value).casefold() == "never" else one_or_more(_positive, value)


def _period(value: object) -> Quantity:
    quantity = parse_quantity(value)
    if quantity.clock is Clock.ODOMETER:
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
Number = Annotated[float, *read_by(lambda value: parse_number(value, small=True), _NUMBER)]
Money = Annotated[float, *read_by(_money, _NUMBER), Nature.PRICE]
Factor = Annotated[float, *read_by(_factor, _NUMBER), Nature.FACTOR]
Share = Annotated[float, *read_by(parse_share, shared("Share")), Nature.SHARE]
Chance = Annotated[Share, Nature.CHANCE]
Split = Annotated[Share, Nature.SPLIT]
Flag = Annotated[bool, *read_by(_flag, {"enum": [True, False, "yes", "no"]})]
Period = Annotated[Quantity, *read_by(_period, shared("Quantity")), Nature.DURATION]
Distance = Annotated[Quantity, *read_by(_distance, shared("Quantity")), Nature.DISTANCE]
Limit = Annotated[tuple[Quantity, ...], *read_by(_limit, shared("Limit")), Nature.AGE]
"""Whichever of some quantities is reached first. With none, it never is."""
Interval = Annotated[Limit, Nature.INTERVAL]
Life = Annotated[Measure, *read_by(_life, shared("Sensor")), Nature.LIFE]
Span = Annotated[Measure, *read_by(parse_span, shared("Sensor")), Nature.AGE]
Duration = Annotated[Measure, *read_by(parse_duration, shared("Sensor")), Nature.DURATION]
Hours = Annotated[Schedule, *read_by(parse_schedule, shared("Schedule"))]
