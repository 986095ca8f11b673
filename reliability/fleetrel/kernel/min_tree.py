"""A set of numbered values that always knows its least."""

from dataclasses import dataclass
from math import inf

from fleetrel.kernel.rules import choose, rule


@dataclass(slots=True, eq=False)
class MinTree:
    """A tournament tree with a leaf for each slot. Of equal values, the earlier slot wins."""

    leaves: int
    values: list[float]
    winners: list[int]
    first: float = inf
    """The least value."""
    slot: int = 0
    """The slot that holds it."""

    @classmethod
    def with_slots(cls, count: int) -> "MinTree":
        leaves = 1 << max(count - 1, 0).bit_length()
        return cls(leaves, [inf] * (leaves + count + 1), [0] * (leaves + count + 1))


@rule
def set_value(tree: MinTree, slot: int, value: float) -> None:
    node = tree.leaves + slot
    if tree.values[node] == value:
        return
    while node > 1:
        tree.values[node] = value
        tree.winners[node] = slot
        rival = tree.values[node ^ 1]
        slot = choose((rival < value) | ((rival == value) & (node & 1 == 1)), tree.winners[node ^ 1], slot)
        value = min(value, rival)
        node >>= 1
    tree.values[1] = value
    tree.first = value
    tree.slot = slot


@rule
def value_of(tree: MinTree, slot: int) -> float:
    return tree.values[tree.leaves + slot]
