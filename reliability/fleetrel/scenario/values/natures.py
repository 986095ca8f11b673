"""What sort of thing each key holds. A field's annotation says so, and studies and checks read it from here."""

from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto
from functools import cache
from types import UnionType
from typing import Annotated, Any, NamedTuple, Union, get_args, get_origin

from pydantic import BaseModel

from fleetrel.scenario.values.measures import Measure, Price


class Nature(Enum):
    """What a key's number stands for."""

    COUNT = auto()
    PRICE = auto()
    LIFE = auto()
    """Use until a part fails. Like an age and an interval, it is on the clock that its unit picks."""
    AGE = auto()
    INTERVAL = auto()
    DURATION = auto()
    """Plain time, in which 48 h and 2 days are on the same clock."""
    DISTANCE = auto()
    CHANCE = auto()
    SPLIT = auto()
    """One of several chances that add to 100%."""
    SHARE = auto()
    """From 0 to 1, with nothing left to chance."""
    FACTOR = auto()
    OTHER = auto()
    """Names, choices, schedules and whatever else has no size."""


ON_A_CLOCK = (Nature.LIFE, Nature.AGE, Nature.INTERVAL)
_RANDOM = (Nature.CHANCE, Nature.SPLIT)
UP_TO_ONE = (*_RANDOM, Nature.SHARE)
MAY_BE_NEVER = "may be never"
"""Marks a key without which some work is never done."""


class Key(NamedTuple):
    """What is known of a key from its annotation."""

    nature: Nature = Nature.OTHER
    may_be_never: bool = False
    below: tuple[str, ...] = ()
    """The rest of a path that goes on into the key's value, such as a law's parameter."""

    @property
    def is_shape(self) -> bool:
        """Whether the path ends at a law's parameter that has no unit."""
        return bool(self.below) and self.below[-1] in ("shape", "sigma", "cv")


def british(key: Any) -> Any:
    """A key as its field spells it."""
    return key.replace("labor", "labour") if isinstance(key, str) else key


def walk(node: object, path: str = "", nature: Nature = Nature.OTHER) -> Iterator[tuple[str, Nature, Any]]:
    """The dotted path, nature and value of every key in a scenario or a section, defaults included.

    A law, a limit or a schedule is one value. Keys that hold nothing are left out.

    Args:
        node: A scenario, a section, or a key's value.
        path: The node's own path, which is put before those below it.
        nature: The node's own nature, where it is a key's value.
    """
    above = f"{path}." if path else ""
    if isinstance(node, BaseModel):
        for name, key in keys_of(type(node)).items():
            yield from walk(getattr(node, name), above + name, key.nature)
    elif isinstance(node, Mapping):
        for name, item in node.items():
            yield from walk(item, f"{above}{name}", nature)
    elif isinstance(node, tuple) and all(isinstance(item, BaseModel) for item in node):
        for index, item in enumerate(node):
            yield from walk(item, f"{above}{index}", nature)
    elif node is not None:
        yield path, nature, node


@cache
def keys_of(section: type[BaseModel]) -> dict[str, Key]:
    """Each of a section's keys. Where an annotation has several natures, the outermost holds."""
    keys = {}
    for name, field in section.model_fields.items():
        marks = [*reversed(field.metadata), *_marks(field.annotation)]
        nature = next((mark for mark in marks if isinstance(mark, Nature)), Nature.OTHER)
        keys[name] = Key(nature, MAY_BE_NEVER in marks)
    return keys


def _marks(hint: Any) -> Iterator[object]:
    if get_origin(hint) is Annotated:
        yield from reversed(hint.__metadata__)
    for inner in get_args(hint):
        yield from _marks(inner)


def find_key(hint: Any, words: Sequence[str]) -> Key | None:
    """The innermost key that a path's words lead to, in a section or in a field of some type."""
    origin, inner = get_origin(hint), get_args(hint)
    if not words:
        return None
    if isinstance(hint, type) and issubclass(hint, BaseModel):
        return _find_in_section(hint, british(words[0]), words[1:])
    if origin is dict:  # a name may hold dots
        tries = [(inner[1], words[used:]) for used in range(1, len(words))]
    elif origin is tuple:  # a lone item needs no list
        tries = [(inner[0], words[1:] if words[0].isdigit() else words)]
    else:
        tries = [(argument, words) for argument in inner] if origin in (Annotated, Union, UnionType) else []
    return next((key for inner_hint, rest in tries if (key := find_key(inner_hint, rest))), None)


def _find_in_section(section: type[BaseModel], name: str, rest: Sequence[str]) -> Key | None:
    if name not in section.model_fields:
        return None
    return find_key(section.model_fields[name].annotation, rest) or keys_of(section)[name]._replace(below=tuple(rest))


def has_chance(node: object) -> bool:
    """Whether anything in a scenario or a section is left to chance."""
    return any(_varies(nature, value) for _, nature, value in walk(node))


def _varies(nature: Nature, value: Any) -> bool:
    if isinstance(value, Measure | Price):
        return value.sensor is not None and not value.sensor.fixed
    return nature in _RANDOM and 0 < value < 1
