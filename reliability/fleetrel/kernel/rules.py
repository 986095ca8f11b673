"""How a rule is marked, and the few types that rules use beyond Python's own.

A rule is plain Python that can also be compiled. It may use numbers, dataclasses, lists, tuples and other rules,
which it calls with positional arguments. It may not create objects, as all exist before a run starts.
docs/methods/compiler.md states the whole subset.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar, overload

Function = TypeVar("Function", bound=Callable[..., Any])
Item = TypeVar("Item")

Bits = Annotated[int, "bits"]
"""An unsigned 64-bit integer. A sum, difference or product of two must be masked with `& (2**64 - 1)`."""
Feature = Annotated[bool, "feature"]
"""A flag that rules only read. Where no record of a model sets it, a build can leave out the code behind it."""
Own = Annotated[Item, "own"]
"""A record that is never swapped for another. Compiled, it lies within its owner, and takes no step to reach."""
Serial = Annotated[int, "serial"]
"""A number that is one more in each further copy of an actor (see `TimedActor.copies`)."""
PythonOnly = Annotated[Item, "python only"]
"""A field that compiled rules never read. Text needs no such mark."""

RULES: dict[Callable[..., Any], bool] = {}
"""Every rule, and whether it is compiled into each of its callers."""


@overload
def rule(function: Function, /) -> Function: ...
@overload
def rule(*, inline: bool) -> Callable[[Function], Function]: ...
def rule(function: Any = None, /, *, inline: bool = True) -> Any:
    """Mark a rule. One that is long or seldom run is better not `inline`, which keeps the common path short."""

    def mark(function: Function) -> Function:
        RULES[function] = inline
        return function

    return mark(function) if function else mark


class OutOfRoom(Exception):
    """A compiled run has filled a `Buffer` or emptied a `Pool`, and must be run again with more room."""


class Buffer(list[Item]):
    """A list that rules may append to. A compiled run sets aside `capacity` items for it."""

    __slots__ = ("capacity",)

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity


class Pool(Buffer[Item]):
    """Objects that rules take, and append again when done. They are numbered in the order of first use.

    On SimPy more are made as needed. A compiled run has only the first `capacity`.
    """

    __slots__ = ("_made", "_make")

    def __init__(self, make: Callable[[int], Item], capacity: int) -> None:
        self.capacity = self._made = capacity
        self._make = make
        self.extend(map(make, reversed(range(capacity))))

    def take(self) -> Item:
        if self:
            return self.pop()
        self._made += 1
        return self._make(self._made - 1)


@dataclass(slots=True, eq=False)
class Counters:
    """A record of floats that are results. A replication's row of figures is its counters, one after another."""


def fetch(record: object) -> None:
    """Compiled, it asks the processor to bring a record into its cache. It changes nothing."""


def keep_branch() -> None:
    """Compiled, the `if` around it stays a branch, whose outcome the processor guesses and needn't wait for."""
