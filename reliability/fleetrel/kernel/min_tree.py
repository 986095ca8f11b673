"""A set of numbered values that always knows its least."""

from dataclasses import dataclass
from math import inf

from fleetrel.kernel.rules import rule


@dataclass(slots=True, eq=False)
class MinTree:
    """A tournament tree with a leaf for each slot. Of equal values, the earlier slot wins."""

    levels: int
    leaves: int
    values: list[float]
    winners: list[int]
    first: float = inf
    """The least value."""
    slot: int = 0
    """The slot that holds it."""

    @classmethod
    def with_slots(cls, count: int) -> "MinTree":
        levels = max(count - 1, 0).bit_length()
        nodes = 2**levels + count + 1
        return cls(levels, 2**levels, [inf] * nodes, [0] * nodes)


@rule
def set_value(tree: MinTree, slot: int, value: float) -> None:
    node, values, winners = tree.leaves + slot, tree.values, tree.winners
    value += 0.0  # -0.0 becomes 0.0
    while node > 1:
        values[node], winners[node] = value, slot
        rival = values[node ^ 1]
        slot = winner(value, slot, rival, winners[node ^ 1], node & 1)
        value = rival if rival < value else value
        node >>= 1
    values[1] = tree.first = value
    tree.slot = slot


@rule
def value_of(tree: MinTree, slot: int) -> float:
    return tree.values[tree.leaves + slot]


@rule
def first_near(tree: MinTree, slot: int, level: int) -> int:
    """The slot with the least value in a slot's own half of the tree, at level 1; its quarter, at 2; and so on."""
    return tree.winners[(tree.leaves + slot) >> (tree.levels - level)]


def winner(value: float, slot: int, rival: float, rival_slot: int, rival_is_earlier: int) -> int:
    """The slot of the less of two values. Compiled, it has no branch, as the answer can't be predicted."""
    return rival_slot if rival < value or (rival == value and rival_is_earlier) else slot
