"""How a rule is marked, and the few types that rules use beyond Python's own.

A rule is plain Python that the compiled engine can also translate. It may use numbers, the dataclasses of
`plan` and `state`, lists, tuples and other rules. It may not create objects: all exist before a run starts.
Nor may it use `:=`, which Numba mistranslates.
"""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])
Item = TypeVar("Item")

Bits = Annotated[int, "bits"]
"""An unsigned 64-bit integer."""

RULES: dict[Callable[..., Any], str] = {}
"""Every rule, with how it is compiled: inline, apart or absent."""


def rule(function: Function) -> Function:
    """Mark a rule. Compiled, it is built into each of its callers."""
    RULES[function] = "inline"
    return function


def side_rule(function: Function) -> Function:
    """Mark a rule off the path from a failure to its repair. It is compiled apart, which is quicker."""
    RULES[function] = "apart"
    return function


def callback(function: Function) -> Function:
    """Mark a call from the rules to a user's Python. Scenarios that have any are never compiled."""
    RULES[function] = "absent"
    return function


class Buffer(list[Item]):
    """A list that rules may append to. The compiled engine sets aside `capacity` items for it."""

    __slots__ = ("capacity",)

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
