"""How a model's dataclasses lie in memory, as their annotations say.

Every field is one 64-bit word: a number, or the address of an object or of a list's first item. A list's
length and capacity lie in the two words before that item. Text and `PythonOnly` fields are left out. An `Own`
record, and any record within a frozen one, is laid out in place.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin, get_type_hints

from fleetrel.compiler.errors import CompileError
from fleetrel.kernel.memo import once
from fleetrel.kernel.rules import Bits, Buffer, Counters, Feature, Own, Pool, PythonOnly, Serial

LENGTH, CAPACITY = -1, -2


@dataclass(frozen=True)
class Object:
    cls: type
    optional: bool = False
    in_place: bool = False

    @property
    def frozen(self) -> bool:
        return bool(self.cls.__dataclass_params__.frozen)  # type: ignore[attr-defined]


@dataclass(frozen=True)
class Items:
    item: "Shape"
    frozen: bool


Shape = Object | Items | str
"""A number's shape is the name of its NumPy type."""

_NUMBERS = {float: "float64", int: "int64", bool: "bool", Bits: "uint64", Feature: "bool", Serial: "int64"}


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
        if hint is not str and not _is_marked(hint, PythonOnly):
            try:
                shapes[name] = _shape_within(cls, hint)
            except CompileError as error:
                raise CompileError(f"{cls.__name__}.{name}: {error}") from None
    if issubclass(cls, Counters) and list(shapes.values()) != ["float64"] * len(_hints(cls)):
        raise CompileError(f"{cls.__name__} holds counters, so each of its fields must be a float")
    return shapes


def _is_marked(hint: Any, mark: Any) -> bool:
    return get_origin(hint) is Annotated and get_args(hint)[1:] == get_args(mark)[1:]


def _shape_within(cls: type, hint: Any) -> Shape:
    own = _is_marked(hint, Own)
    shape = shape_of(get_args(hint)[0] if own else hint)
    if isinstance(shape, Object) and not shape.optional:
        return replace(shape, in_place=own or (shape.frozen and Object(cls).frozen))
    return shape


@once
def fields_marked(cls: type, mark: Any) -> tuple[str, ...]:
    """Those that are a `Feature`, or a `Serial`."""
    return tuple(name for name, hint in _hints(cls).items() if _is_marked(hint, mark))


@once
def words_of(cls: type) -> dict[str, Shape]:
    """What each word of a record holds, by its dotted path."""
    words: dict[str, Shape] = {}
    for name, shape in fields_of(cls).items():
        if isinstance(shape, Object) and shape.in_place:
            words |= {f"{name}.{path}": word for path, word in words_of(shape.cls).items()}
        else:
            words[name] = shape
    return words


@once
def offset_of(cls: type, path: str) -> int:
    return next(offset for offset, word in enumerate(words_of(cls)) if f"{word}.".startswith(f"{path}."))


@once
def records_in(cls: type) -> dict[str, type]:
    """The classes of the records that lie in place within one, however deep, by their dotted paths."""
    records: dict[str, type] = {}
    for name, shape in fields_of(cls).items():
        if isinstance(shape, Object) and shape.in_place:
            records |= {name: shape.cls} | {f"{name}.{path}": part for path, part in records_in(shape.cls).items()}
    return records


@once
def words_marked(cls: type, mark: Any) -> dict[str, str]:
    """`fields_marked`, of a record and those within it: by dotted path, the class and name of each."""
    owners = {"": cls} | {f"{path}.": part for path, part in records_in(cls).items()}
    return {at + name: field_tag(part, name) for at, part in owners.items() for name in fields_marked(part, mark)}


def field_tag(cls: type, name: str) -> str:
    return f"{cls.__name__}.{name}"
