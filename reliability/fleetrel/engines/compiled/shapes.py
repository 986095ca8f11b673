"""How the model's dataclasses lie in memory, as their annotations say.

Every field is one 64-bit word: a number, or the address of an object or of a list's first item. A list's
length and capacity lie in the two words before that item. Text and functions are left out.
"""

from dataclasses import dataclass, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from fleetrel.model.rule import Bits, Buffer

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

_NUMBERS = {float: "float64", int: "int64", bool: "bool", Bits: "uint64"}


def shape_of(hint: Any) -> Shape | None:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        inner = shape_of(next(choice for choice in arguments if choice is not NoneType))
        return Object(inner.cls, optional=True) if isinstance(inner, Object) else None
    if origin in (tuple, list, Buffer):
        item = shape_of(arguments[0])
        return item and Items(item, frozen=origin is tuple)
    return Object(hint) if isinstance(hint, type) and is_dataclass(hint) else _NUMBERS.get(hint)


@cache
def fields_of(cls: type) -> dict[str, Shape]:
    """In the order in which they lie."""
    shapes = {name: shape_of(hint) for name, hint in get_type_hints(cls, include_extras=True).items()}
    return {name: shape for name, shape in shapes.items() if shape}
