"""A study that can afford few replications still gives right answers."""

import math

import pytest

import fleetrel
from fleetrel.statistics.intervals import Spread
from fleetrel.studies import constants
from fleetrel.studies.optimize import contest, search
from fleetrel.studies.sampling import runs
from support import one_part

FAST = {"engine": "compiled", "jobs": 1}


def wearing(mean, price):
    return {"life": {"weibull": {"shape": 3, "mean": mean}}, "new": {"price": price}}


@pytest.mark.parametrize("age", [None, {"uniform": {"min": "0 years", "max": "12 years"}}])
def test_slow_and_quick_parts_each_get_their_swing(monkeypatch, age):
    monkeypatch.setattr(constants, "STAGE_EVENTS", 1000)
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


def test_a_search_with_few_replications_keeps_the_best(monkeypatch):
    # A service costs 100, and t years after it repairs have cost 1,000 t², so the best interval is √0.1 years.
    monkeypatch.setattr(search, "RACE_EVENTS", 1e5)
    part = {"life": {"weibull": {"shape": 2, "scale": "1 year"}}, "repair": {"price": 1000}, "on_failure": "repair"}
    services = {"A": {"every": "1 year", "price": 100, "rejuvenates": {"part": 1}}}
    scenario = one_part(part, "1 year", {"vehicles": 200}, services=services)
    found = fleetrel.optimize(scenario, {"services.A.every": ("0.05 years", "2 years")}, **FAST)
    years = float(found.best["services.A.every"].split()[0])
    assert 100 / years + 1000 * years < 1.02 * 2 * math.sqrt(100 * 1000)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_cheapest_is_not_passed_over_because_its_constraint_had_no_second_look(monkeypatch, seed):
    # The longest life has 398 failures a year, which meets the limit by three standard deviations.
    for module in (search, contest):
        monkeypatch.setattr(module, "RACE_EVENTS", 1)
    lives, path = [f"{hours} h" for hours in range(110, 221, 10)], "elements.part.life.exponential.mean"
    scenario = one_part({"life": {"exponential": {"mean": "110 h"}}, "new": {"price": 1}}, "1 year", {"vehicles": 10})
    found = fleetrel.optimize(scenario, {path: lives}, "cost", subject_to="failures >= 338", seed=seed, **FAST)
    assert float(found.best[path].split()[0]) == 220


@pytest.mark.slow
def test_a_search_follows_a_constraints_edge(monkeypatch):
    # Intervals a and b cost 100/a + 1,000 a + 100/b + 4,000 b a year. With 1/a + 1/b at most 6, a = 1/2 and b = 1/4.
    monkeypatch.setattr(search, "RACE_EVENTS", 1e5)
    life = {"weibull": {"shape": 2, "scale": "1 year"}}
    parts = {n: {"life": life, "repair": {"price": p}, "on_failure": "repair"} for n, p in (("a", 1000), ("b", 4000))}
    services = {name: {"every": "1 year", "price": 100, "rejuvenates": {name: 1}} for name in parts}
    scenario = fleetrel.Scenario(horizon="20 years", fleet={"t": {"vehicles": 50}}, elements=parts, services=services)
    vary = {f"services.{name}.every": ("0.1 years", "2 years") for name in parts}
    found = fleetrel.optimize(scenario, vary, subject_to=f"services <= {6 * 20 * 50}", **FAST)
    a, b = (float(found.best[path].split()[0]) for path in vary)
    assert 1 / a + 1 / b < 6.1
    assert 100 / a + 1000 * a + 100 / b + 4000 * b < 1.04 * 2100


def many_parts(count, **rest):
    """Part n fails n + 1 times a year on each of 50 vehicles, and costs 100 and an hour."""
    parts = {
        f"e{n}": {"life": {"exponential": {"mean": f"{8760 / (n + 1)} h"}}, "new": {"price": 100, "time": "1 h"}}
        for n in range(count)
    }
    return fleetrel.Scenario(horizon="1 year", fleet={"t": {"vehicles": 50}}, elements=parts, **rest)


@pytest.mark.parametrize(
    ("metric", "costs", "by_time", "by_price"),
    [
        ("long_run_cost", {"labour_per_hour": 50, "discount_rate": "10%"}, 50, 100),
        ("cost", {"downtime_per_hour": 50}, 50, 100),
        ("availability", {}, -1 / (50 * 8760), 0),
    ],
)
@pytest.mark.slow
def test_inputs_that_share_runs_each_get_their_own_effect(monkeypatch, metric, costs, by_time, by_price):
    monkeypatch.setattr(constants, "STAGE_EVENTS", 1000)
    count = 5 if metric == "long_run_cost" else 20
    swings = fleetrel.sensitivity(many_parts(12, costs=costs), count, metric=metric, **FAST).swings
    swings = swings.set_index(["input", "side"])
    for n in range(12):
        failures, whole = 50 * (n + 1), by_time + by_price
        exact = {
            ("life", "lower"): whole / 4,
            ("life", "higher"): -whole / 6,
            ("new.time", "higher"): by_time / 5,
            ("new.price", "lower"): -by_price / 5,
        }
        for (key, side), each in exact.items():
            found = swings.loc[f"elements.e{n}.{key}", side]
            slack = found["high"] - found["low"] + 0.03 * abs(failures * each)  # no part wears while another is fitted
            assert found["mean"] == pytest.approx(failures * each, abs=slack + 1e-12)
            assert found["high"] - found["low"] <= max(
                abs(max(failures, 150) * each), 1e-12
            )  # it has its group's noise


@pytest.mark.slow
def test_a_screen_of_a_steady_fleet_is_short_and_its_intervals_hold(monkeypatch):
    monkeypatch.setattr(constants, "STAGE_EVENTS", 1000)
    years, build = [], runs.build_model
    monkeypatch.setattr(
        runs, "build_model", lambda given, **how: years.append(given.horizon.value / 8760) or build(given, **how)
    )
    swings = fleetrel.sensitivity(many_parts(24), **FAST).swings
    lives = swings[swings["input"].str.endswith(".life")]
    yearly = 5000 * (lives["input"].str.extract(r"(\d+)")[0].astype(int) + 1) / (1 + 300 / 8760)
    exact = yearly * lives["side"].map({"lower": 1 / 4, "higher": -1 / 6}) * (1 - 300 / 8760)  # 300 h down a year
    assert years.count(pytest.approx(5)) >= 16
    assert exact.between(lives["low"], lives["high"]).mean() >= 0.9
    assert list(lives["input"].unique()[:2]) == ["elements.e23.life", "elements.e22.life"]


def test_a_screen_does_not_miss_a_cost_that_starts_late(monkeypatch):
    monkeypatch.setattr(constants, "STAGE_EVENTS", 1000)
    battery = {"life": {"weibull": {"shape": 6, "mean": "10 years"}}, "new": {"price": 20_000}}
    scenario = many_parts(6).edit({"elements.battery": battery})
    swings = fleetrel.sensitivity(scenario, **FAST).swings.set_index(["input", "side"])["mean"]
    assert swings["elements.battery.life", "lower"] == pytest.approx(50 * 2000 / 4, rel=0.15)


def test_a_longer_interval_is_tested_against_a_shorter_warning():
    # Checks 200 h apart save 44,000 a year. With 176 h of warning, they miss 12% of 88 defects, at 10,000 each.
    seal = {"life": {"weibull": {"shape": 2, "mean": "5000 h"}}, "warning": "220 h", "failure_cost": 10_000}
    changes = {"elements.seal": seal | {"new": {"price": 1}}, "strategies": {"longer": {"services.A.every": "200 h"}}}
    scenario = many_parts(6, services={"A": {"every": "100 h", "price": 20}}).edit(
        changes | {"services.A.inspects": {"seal": "100%"}}
    )
    study = fleetrel.sensitivity(scenario, metric="cost", **FAST)
    verdicts = study.overturns.set_index(["input", "side"])["verdict"]
    assert (study.choice, verdicts["elements.seal.warning", "lower"]) == ("longer", "overturns")


def test_few_replications_borrow_a_known_spread():
    # 1 degree of freedom at a variance of 8, and 4 borrowed at 3, make a variance of 4.
    assert Spread(3.0, 100).pooled(se=2.0, count=2) == pytest.approx((math.sqrt(4 / 2), 6))
    assert Spread(3.0, 2).pooled(se=math.nan, count=1) == pytest.approx((math.sqrt(3), 3))
    assert Spread(3.0, 100).pooled(se=2.0, count=6) == (2.0, 6)


def test_a_cheap_part_that_destroys_a_dear_one_is_not_screened_out(monkeypatch):
    monkeypatch.setattr(constants, "STAGE_EVENTS", 1000)
    victim = {"life": {"exponential": {"mean": "1000 years"}}, "new": {"price": 50_000}}
    scenario = many_parts(12).edit({"elements.engine": victim, "elements.e0.damages": {"engine": "50%"}})
    swings = fleetrel.sensitivity(scenario, 100, metric="cost", **FAST).swings.set_index(["input", "side"])["mean"]
    assert swings["elements.e0.life", "lower"] == pytest.approx(50 * 25_100 / 4, rel=0.25)


@pytest.mark.slow
def test_the_variants_simulated_do_not_grow_with_the_elements(monkeypatch):
    monkeypatch.setattr(constants, "STAGE_EVENTS", 1000)
    built, build = [], runs.build_model
    monkeypatch.setattr(
        runs, "build_model", lambda given, **how: built.append(len(given.elements)) or build(given, **how)
    )
    for count in (24, 48):
        fleetrel.sensitivity(many_parts(count).edit({"horizon": "5 days"}), 2, metric="cost", **FAST)
    assert built.count(48) < 1.3 * built.count(24)
