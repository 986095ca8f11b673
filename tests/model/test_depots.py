"""Depots on which a wrong rule would give wrong advice. Each file in `faults` says what it tries."""

from pathlib import Path

import pytest
from scipy.stats import binom

import fleetrel
from support import one_part


def each_strategy(name, replications=8, **changes):
    scenario = fleetrel.load(Path(__file__).parent / "faults" / f"{name}.yaml").edit(changes)
    for each in (scenario, *map(scenario.strategy, scenario.strategies)):
        yield fleetrel.run(each, replications, engine="compiled")


def means(name, **changes):
    return [result.summary["mean"] for result in each_strategy(name, **changes)]


def test_ignoring_defects_prevents_no_road_calls():
    for found in means("defects"):  # 30% of failures, one in 3,000 mi
        assert found["road_calls"] == pytest.approx(0.3 * found["distance_km"] / 1.609344 / 3000, rel=0.03)
        assert found["road_calls"] == pytest.approx(1370, rel=0.05)


def test_an_idle_night_shop_does_every_service():
    for found in means("night"):
        assert found["services"] == pytest.approx(98 * 150 * 365 / 3000, rel=0.03)
        assert found["shortfall_hours"] < 5


def test_a_job_is_not_started_that_closing_time_would_cut():
    for found in means("closing"):
        assert found["shortfall_hours"] < 5
        assert found["services"] == pytest.approx(100 * 150 * 365 / 6000, rel=0.05)


def test_one_bay_is_seen_not_to_keep_up():
    four, one = means("starved")
    assert four["on_time"] > 0.8 > one["on_time"]


def test_one_types_spares_do_not_cover_anothers_duties():
    up = 32 / (32 + 2)  # 4,000 mi take 32 days
    assert means("types")[0]["coverage"] == pytest.approx(binom.pmf(5, 5, up), abs=0.02)


def test_a_new_overhaul_is_not_due_on_young_vehicles():
    assert means("young-overhaul")[1]["services"] == 0


def test_fixed_services_do_not_drift():
    scenario = fleetrel.load(Path(__file__).parent / "faults" / "weekly.yaml")
    weekly, daily = (each.edit({"services.weekly.fixed": True}) for each in (scenario, scenario.strategy("ЕО")))
    assert fleetrel.run(weekly, 2).summary["mean"]["services"] == 52
    assert fleetrel.run(daily, 2).summary["mean"]["services"] == pytest.approx(260, abs=1)


def test_an_elements_cost_includes_the_downtime_that_it_causes():
    costs = next(each_strategy("pareto", 40)).elements.query("metric == 'cost'").set_index("element")["mean"]
    assert costs["hose"] / costs["starter"] == pytest.approx(20_100 / 2_000, rel=0.05)


def test_a_wait_is_not_put_down_to_bays_where_another_would_not_shorten_it():
    def waits(workshop):
        scenario = one_part({"life": "10 h", "new": {"time": "4 h"}}, "19 h", {"vehicles": 2}, workshop=workshop)
        hours = fleetrel.run(scenario, 2).downtime["mean"]
        return hours["waiting for a bay"], hours["waiting for a mechanic"]

    assert waits({"bays": 1, "mechanics": 2}) == (4, 0)
    assert waits({"bays": 1, "mechanics": 1}) == waits({"bays": 2, "mechanics": 1}) == (0, 4)


def test_a_type_that_never_missed_a_pull_out_may_yet_miss_one():
    found = next(each_strategy("types")).types.set_index(["type", "metric"]).loc[("forty", "pull_out")]
    assert 0.99 < found["low"] < found["mean"] == 1


def test_a_crowd_of_copied_vehicles_has_the_same_events_as_on_simpy():
    part = {"life": {"weibull": {"shape": 2, "scale": "900 h"}}, "replace_at": "700 h"}
    part["new"] = {"time": "2 h", "stock": 5, "lead_time": "20 h"}
    fleet = {"a": {"vehicles": 200, "starting_age": "1000 h"}, "b": {"vehicles": 1}, "c": {"vehicles": 99}}
    scenario = fleetrel.Scenario(horizon="1000 h", fleet=fleet, elements={"part": part}, workshop={"bays": 2})
    compiled, on_simpy = (fleetrel.trace(scenario, engine=engine) for engine in ("compiled", "simpy"))
    assert compiled["vehicle"].nunique() >= 300
    assert compiled[["time", "event", "vehicle"]].equals(on_simpy[["time", "event", "vehicle"]])
