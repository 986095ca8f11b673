"""The savings that only a large study makes leave its answers right."""

import math

import pytest

import fleetrel
from fleetrel.experiments.studies.search import racing
from fleetrel.experiments.studies.sensitivity import moves
from support import one_part

FAST = {"engine": "compiled", "jobs": 1}


def wearing(mean, price):
    return {"life": {"weibull": {"shape": 3, "mean": mean}}, "new": {"price": price}}


@pytest.mark.parametrize("age", [None, {"uniform": {"min": "0 years", "max": "12 years"}}])
def test_each_input_settles_in_its_own_shorter_run(monkeypatch, age):
    monkeypatch.setattr(moves, "EVENTS", 1000)
    scenario = one_part(wearing("8 years", 8000), "1 year", {"vehicles": 100, "starting_age": age}).edit(
        {"elements.belt": wearing("1 year", 100)}
    )
    inputs = [f"elements.{name}.{key}" for name in ("part", "belt") for key in ("life", "new.price")]
    swings = fleetrel.sensitivity(scenario, 30, inputs=inputs, **FAST).swings.set_index(["input", "side"])["mean"]
    for name, yearly in (("part", 100_000), ("belt", 10_000)):
        assert list(swings[f"elements.{name}.life"][["lower", "higher"]]) == pytest.approx(
            [yearly / 4, -yearly / 6], rel=0.1
        )
        assert list(swings[f"elements.{name}.new.price"][["lower", "higher"]]) == pytest.approx(
            [-yearly / 5, yearly / 5], rel=0.04
        )


def test_a_search_that_drops_points_after_one_replication_keeps_the_best(monkeypatch):
    # A service costs 100, and t years after it repairs have cost 1,000 t², so the best interval is √0.1 years.
    monkeypatch.setattr(racing, "_LONG_RUN_EVENTS", 1e5)
    part = {"life": {"weibull": {"shape": 2, "scale": "1 year"}}, "repair": {"price": 1000}, "on_failure": "repair"}
    services = {"A": {"every": "1 year", "price": 100, "rejuvenates": {"part": 1}}}
    scenario = one_part(part, "1 year", {"vehicles": 200}, services=services)
    found = fleetrel.optimize(scenario, {"services.A.every": ("0.05 years", "2 years")}, **FAST)
    years = float(found.best["services.A.every"].split()[0])
    assert 100 / years + 1000 * years < 1.02 * 2 * math.sqrt(100 * 1000)
