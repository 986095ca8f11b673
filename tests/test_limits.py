"""Inputs at and past the stated limits. `benchmarks/limits.py` times them."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fleetrel
from fleetrel.errors import InputError, SimulationError
from fleetrel.fitting.orders.actions import MOST_KEYWORDS, match_keywords
from fleetrel.scenario import ScenarioError, describe
from fleetrel.scenario.checks.sizes import rough_jobs
from fleetrel.scenario.values.schedule import Schedule

VANS = fleetrel.Scenario(
    horizon="10 years",
    fleet={"van": {"vehicles": 1000, "price": 5, "retire_at": "2 years"}},
    elements={"pump": {"life": "730 h", "count": 2}},
    services={"oil": {"every": "1 month", "time": "2 h"}},
)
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


def test_jobs_are_counted_as_the_run_over_each_life_and_interval():
    jobs = {path[-1]: count / 1000 for path, count in rough_jobs(VANS).items()}
    assert jobs == pytest.approx({"pump": 2 * 120, "oil": 120, "retire_at": 5 * 2})


@pytest.mark.parametrize(
    ("changes", "key"),
    [
        ({"elements.pump.life": "5 min"}, "elements.pump"),
        ({"elements.pump.replace_at": "5 min"}, "elements.pump"),
        ({"services.oil.every": "5 min"}, "services.oil"),
        ({"fleet.van.retire_at": "5 min"}, "fleet.van.retire_at"),
        ({"conditions.dust": {"share": 1, "life_factor": 1e-6}}, "elements.pump"),
        ({"conditions.dust": {"share": 1, "interval_factor": 1e-6}}, "services.oil"),
    ],
)
def test_a_slip_that_would_never_end_is_refused_at_its_key(changes, key):
    with pytest.raises(ScenarioError, match=rf"^{key}: .*events in one replication.*check the units"):
        VANS.edit(changes)


@pytest.mark.parametrize(
    ("changes", "told"),
    [
        ({"elements.pump.life": "30 min"}, "pump lasts less than an hour"),
        ({"services.oil.time": "2 months"}, "oil takes longer than its interval"),
    ],
)
def test_a_slip_that_can_be_run_is_noted(changes, told):
    van = VANS.edit({"fleet.van.vehicles": 1})
    assert not list(describe.doubts(van))
    assert any(told in note for note in describe.doubts(van.edit(changes)))


@pytest.mark.parametrize(
    "changes",
    [
        {"seasons.winter": {"months": "jan", "wear": {"pump": 1e9}}},
        {"elements.pump.life": {"weibull": {"shape": 60, "scale": "730 h"}}, "elements.pump.repair": {"price": 1}},
    ],
)
def test_failures_that_run_away_are_stopped_by_the_engine(changes):
    van = VANS.edit({"fleet.van.vehicles": 1, **changes})
    with pytest.raises(SimulationError, match="pump"):
        fleetrel.run(van, replications=1, engine="simpy")
