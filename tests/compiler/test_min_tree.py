"""The tree against Python's own `min`."""

from math import inf

from hypothesis import given, settings
from hypothesis import strategies as st

from fleetrel.kernel.min_tree import MinTree, first_near, set_value

VALUES = st.sampled_from([-2.5, -0.0, 0.0, 1.0, 1.0 + 2**-52, 7.0, inf])


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.integers(1, 20), st.lists(st.tuples(st.integers(0, 19), VALUES), max_size=40))
def test_it_knows_the_earliest_slot_with_the_least_value(count, changes):
    tree, values = MinTree.with_slots(count), [inf] * count
    for slot, value in ((slot % count, value) for slot, value in changes):
        set_value(tree, slot, value)
        values[slot] = value
        assert tree.first == min(values)
        assert tree.first == inf or tree.slot == values.index(tree.first)
        if count > 2 and value < inf:
            half = range(tree.leaves // 2) if slot < tree.leaves // 2 else range(tree.leaves // 2, count)
            assert first_near(tree, slot, 1) == min(half, key=values.__getitem__)
