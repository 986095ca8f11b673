"""How a model's dataclasses lie in memory, as their annotations say.

Every field is one 64-bit word: a number, or the address of an object or of a list's first item. A list's
length and capacity lie in the two words before that item. Text and `PythonOnly` fields are left out.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields, is_dataclass
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin, get_type_hints

from fleetrel.compiler.errors import CompileError
from fleetrel.kernel.memo import once
from fleetrel.kernel.rules import Bits, Buffer, Counters, Feature, Pool, PythonOnly

LENGTH, CAPACITY = -1, -2


@dataclass(frozen=True)
class Object:
    cls: type
    optional: bool = False

    @property
    def frozen(self) -> bool:
        return bool(self.cls.__dataclass_params__.frozen)  # type: ignore[attr-defined]


@dataclass(frozen=True)
class Items:
    item: "Shape"
    frozen: bool


Shape = Object | Items | str
"""A number's shape is the name of its NumPy type."""

_NUMBERS = {float: "float64", int: "int64", bool: "bool", Bits: "uint64", Feature: "bool"}
_LEFT_OUT = get_args(PythonOnly)[1:]


def shape_of(hint: Any) -> Shape:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        if len(arguments) == 2 and arguments[1] is NoneType and is_dataclass(arguments[0]):
            return Object(arguments[0], optional=True)  # type: ignore[arg-type]
    elif origin in (list, Buffer, Pool, Sequence) or (origin is tuple and arguments[1:] == (...,)):
        return Items(shape_of(arguments[0]), frozen=origin in (tuple, Sequence))
    elif isinstance(hint, type) and is_dataclass(hint):
        return Object(hint)
    elif hint in _NUMBERS:
        return _NUMBERS[hint]
    raise CompileError(
        f"{hint} can't be held; use float, int, bool, Bits, a dataclass or one | None, "
        "list[X], Buffer[X], Pool[X], tuple[X, ...] or Sequence[X], or mark it PythonOnly"
    )


@once
def _hints(cls: type) -> dict[str, Any]:
    hints = get_type_hints(cls, include_extras=True)
    return {field.name: hints[field.name] for field in fields(cls)}


@once
def fields_of(cls: type) -> dict[str, Shape]:
    """In the order in which they lie."""
    shapes = {}
    for name, hint in _hints(cls).items():
        if hint is not str and not (get_origin(hint) is Annotated and get_args(hint)[1:] == _LEFT_OUT):
            try:
                shapes[name] = shape_of(hint)
            except CompileError as error:
                raise CompileError(f"{cls.__name__}.{name}: {error}") from None
    if issubclass(cls, Counters) and list(shapes.values()) != ["float64"] * len(_hints(cls)):
        raise CompileError(f"{cls.__name__} holds counters, so each of its fields must be a float")
    return shapes


@once
def features_of(cls: type) -> tuple[str, ...]:
    return tuple(name for name, hint in _hints(cls).items() if hint == Feature)
