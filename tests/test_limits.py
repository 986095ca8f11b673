"""Inputs at and past the stated limits. `benchmarks/limits.py` times them."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fleetrel.errors import InputError
from fleetrel.fitting.orders.keywords import MOST_KEYWORDS, match_keywords
from fleetrel.scenario.values.schedule import Schedule

EDGES = st.lists(st.integers(0, 168), unique=True, max_size=30).map(sorted)


def test_keywords_are_matched_up_to_their_limit_and_refused_past_it():
    texts = np.array(["w7x leaks", "nothing"], dtype=object)
    keywords = {f"e{n}": f"w{n}x" for n in range(MOST_KEYWORDS)}
    assert match_keywords(texts, keywords).tolist() == [7, -1]
    with pytest.raises(InputError, match="2,001 words, and the limit is 2,000"):
        match_keywords(texts, keywords | {"more": "word"})


@settings(derandomize=True, max_examples=100, deadline=None)
@given(EDGES, EDGES)
def test_two_schedules_overlap_in_the_hours_that_both_have(first, second):
    def hours(schedule):
        return [hour for start, end in schedule.windows for hour in range(start, end)]

    one, other = (Schedule(tuple(zip(each[::2], each[1::2], strict=False)), frozenset()) for each in (first, second))
    assert hours(one.overlap(other)) == sorted({*hours(one)} & {*hours(other)})
