"""Decisions don't depend on where the horizon falls."""

import math

import pytest
from scipy import integrate, optimize

import fleetrel
from support import agrees, exponential, one_part

FAST = {"engine": "compiled", "jobs": 1}
USED = {"uniform": {"min": "0 km", "max": "400000 km"}}
FLEETS = [("1 year", None), ("1 year", USED), ("30 years", None)]
SCALE = 120_000 / math.gamma(4 / 3)


def vans(horizon, starting_age=None):
    van = {"vehicles": 20, "distance_per_day": "150 km", "road_call": {"time": "3 h", "cost": 900}}
    alternator = {"life": {"weibull": {"shape": 3, "mean": "120000 km"}}, "new": {"price": 380, "time": "2 h"}}
    return fleetrel.Scenario(
        horizon=horizon,
        fleet={"van": van | {"starting_age": starting_age}},
        elements={"alternator": alternator | {"effect": "road_call"}},
        strategies={"at 76k": {"elements.alternator.replace_at": "76000 km"}},
    )


def cost_per_km(age, price=380):
    """The age-replacement integral."""
    used = integrate.quad(lambda km: math.exp(-((km / SCALE) ** 3)), 0, age)[0]
    return (price + 900 * -math.expm1(-((age / SCALE) ** 3))) / used


def long_run(comparison, strategy):
    return comparison.summaries.set_index(["strategy", "metric"]).loc[strategy, "long_run_cost"]


@pytest.mark.parametrize(("horizon", "age"), FLEETS)
def test_the_price_at_which_early_replacement_stops_paying(horizon, age):
    exact = optimize.brentq(lambda price: cost_per_km(76_000, price) - cost_per_km(1e6, price), 200, 1400)
    prices = {"elements.alternator.new.price": [200, 800, 1400]}
    [even] = fleetrel.sweep(vans(horizon, age), prices, against=["at 76k"], **FAST).break_evens.to_dict("records")
    assert exact == pytest.approx(1007, abs=1)
    assert (even["value"], even["better_below"]) == (pytest.approx(exact, rel=0.05), "at 76k")


@pytest.mark.parametrize(("horizon", "age"), FLEETS)
def test_the_price_at_which_refurbished_parts_stop_paying(horizon, age):
    # Each failure costs its part, 20 h of labour and a road call, and a refurbished part lasts 0.6 as long.
    bus = {"vehicles": 110, "required": 92, "runs": {"hours": "05:00-23:00"}, "distance_per_day": "125 mi"}
    part = {
        "life": {"weibull": {"shape": 2.5, "mean": "260000 mi"}},
        "effect": "road_call",
        "new": {"price": 19000, "time": "20 h"},
        "refurbished": {"price": 9000, "time": "20 h", "life_factor": 0.6},
    }
    scenario = one_part(
        part,
        horizon,
        bus | {"starting_age": age, "road_call": {"time": "2 h", "cost": 450}},
        costs={"labour_per_hour": 62, "shortfall_per_hour": 160},
        strategies={"reman": {"elements.part.on_failure": "refurbished"}},
    )
    swept = fleetrel.sweep(scenario, {"elements.part.refurbished.price": [6000, 22000]}, 20, against="reman", **FAST)
    assert list(swept.break_evens["value"]) == [pytest.approx(0.6 * 20_690 - 1690, rel=0.02)]


@pytest.mark.parametrize(("horizon", "age"), [("1 year", None), ("30 years", USED)])
def test_the_best_age(horizon, age):
    exact = optimize.minimize_scalar(cost_per_km, bounds=(2e4, 2e5)).x
    found = fleetrel.optimize(vans(horizon, age), {"elements.alternator.replace_at": ("20000 km", "200000 km")}, **FAST)
    assert float(found.best["elements.alternator.replace_at"].split()[0]) == pytest.approx(exact, rel=0.05)


def test_where_a_contract_has_another_winner_both_are_given_with_the_payback():
    # Left, the part costs 500 every 10 years. Changed every 4, it costs 100 each time: behind from year 4 to year 10.
    part = {"life": "10 years", "failure_cost": 400, "new": {"price": 100}}
    scenario = one_part(part, "5 years", strategies={"early": {"elements.part.replace_at": "4 years"}})
    for metric, best in ((None, "early"), ("cost", "baseline")):
        found = fleetrel.compare(scenario, metric=metric, **FAST)
        assert (found.best, found.best_long_run, found.best_over_horizon) == (best, "early", "baseline")
        assert found.payback_years == pytest.approx(10, abs=0.1)
        assert [long_run(found, name)["mean"] for name in ("baseline", "early")] == pytest.approx([50, 25], rel=1e-3)
        assert "For a contract that ends after 5 years" in repr(found)


@pytest.mark.parametrize("rate", [0, 0.03, 0.12])
@pytest.mark.parametrize("years", [7.3, 12, 17.1])
def test_a_same_age_fleets_lumpy_costs_are_spread_exactly(years, rate):
    services = {"overhaul": {"every": "12 years", "price": 1000}}
    scenario = one_part({"life": "900 years"}, "3 years", services=services, costs={"discount_rate": rate})
    found = fleetrel.compare(
        {"a": scenario, "b": scenario.vary({"services.overhaul.every": f"{years} years"})}, 2, **FAST
    )
    exact = 1000 * math.log1p(rate) / ((1 + rate) ** years - 1) if rate else 1000 / years
    assert long_run(found, "b")["mean"] == pytest.approx(exact, rel=0.002)


def test_discounting_counts_the_quiet_first_years_of_a_new_fleet():
    # Renewals have a present value of f / (1 - f), where f is the mean discount factor over one life.
    force, part = math.log(1.08), {"life": {"gamma": {"shape": 4, "scale": "1 year"}}, "new": {"price": 100}}
    scenario = one_part(part, "1 year", {"vehicles": 50}, costs={"discount_rate": "8%"})
    found, f = fleetrel.compare({"a": scenario, "b": scenario}, 400, **FAST), (1 + force) ** -4
    assert agrees(long_run(found, "a"), 50 * 100 * force * f / (1 - f))


@pytest.mark.parametrize(
    ("years", "best"),
    [
        ({"horizon": "1 year", "look_ahead": "3 years"}, "repair"),
        ({"horizon": "5 years"}, None),
        ({"horizon": "20 years"}, "baseline"),
    ],
)
def test_endless_repair_wins_only_if_it_does_over_both_the_horizon_and_the_look_ahead(years, best):
    # In t years, repairs cost 10 t², and new parts about 113 t - 36: they cross after 11 years.
    part = {"life": {"weibull": {"shape": 2, "scale": "1 year"}}, "new": {"price": 100}, "repair": {"price": 10}}
    scenario = one_part(part, truck={"vehicles": 10}, strategies={"repair": {"elements.part.on_failure": "repair"}})
    found = fleetrel.compare(scenario.edit(years), **FAST)
    assert (found.best, found.depends_on_keeping) == (best, best is None)
    assert best == "repair" or found.unsettled == ("repair",)
    assert ("depends on how long the vehicles are kept" in repr(found)) == (best is None)
    assert best or found.payback_years == pytest.approx(11, abs=0.3)


def test_a_part_that_ages_for_good_in_all_alike_leaves_the_other_gaps_to_the_long_run():
    frame = {"life": {"weibull": {"shape": 2, "scale": "9 years"}}, "repair": {"price": 10}, "on_failure": "repair"}
    found = fleetrel.compare(vans("1 year").edit({"elements.frame": frame}), **FAST)
    gap = found.differences.set_index("metric").loc["long_run_cost"]
    assert (found.best, found.unsettled) == ("at 76k", ())
    assert gap["mean"] == pytest.approx(20 * 150 * 365 * (cost_per_km(76_000) - cost_per_km(1e6)), rel=0.1)


def test_a_policy_that_repairs_for_ever_is_found_out_by_its_drift():
    part = {"life": {"weibull": {"shape": 2, "scale": "1 year"}}, "new": {"price": 100}, "repair": {"price": 10}}
    rules = [{"do": "repair", "max_repairs": 10**8}, "new"]
    scenario = one_part(part, "5 years", {"vehicles": 10}, strategies={"repair": {"elements.part.on_failure": rules}})
    found = fleetrel.compare(scenario, **FAST)
    assert (found.best, found.unsettled, found.depends_on_keeping) == (None, ("repair",), True)


RUNS_AWAY = {"life": {"weibull": {"shape": 6, "scale": "1 year"}}, "new": {"price": 100}, "repair": {"price": 0.001}}


def test_an_alternative_whose_failures_run_away_is_stopped_and_cannot_win():
    # It has t⁶ failures in t years: a million in ten.
    strategies = {"repair": {"elements.part.on_failure": "repair"}}
    found = fleetrel.compare(one_part(RUNS_AWAY, "2 years", strategies=strategies), **FAST)
    assert (found.best, list(found.unsupported["alternative"])) == ("baseline", ["repair"])
    assert "stopped in year 1" in found.unsupported["reason"][0]


def test_where_the_scenario_as_written_runs_away_the_look_ahead_ends_before_that():
    dear = RUNS_AWAY | {"on_failure": "repair", "repair": {"price": 100}}
    found = fleetrel.compare(one_part(dear, "2 years", strategies={"new": {"elements.part.on_failure": "new"}}), **FAST)
    assert (found.best, found.long_run_years < 10) == ("new", True)


@pytest.mark.parametrize(
    ("changes", "years"),
    [
        ({}, 40),
        ({"horizon": "50 years"}, 50),
        ({"fleet.truck.retire_at": "14 years"}, 56),
        ({"look_ahead": "9 years"}, 9),
    ],
)
def test_the_look_ahead_is_the_longest_of_40_years_the_horizon_and_four_lives(changes, years):
    scenario = one_part({"life": exponential("1 year"), "new": {"price": 1}}, truck={"price": 9}).edit(changes)
    found = fleetrel.compare({"a": scenario, "b": scenario}, 2, **FAST)
    assert found.long_run_years == years
    assert f"next {years} years" in " ".join(repr(found).replace(".0", "").split())


def test_the_window_covers_whole_lives_of_each_type():
    fleet = {"bus": {"price": 1400, "retire_at": "14 years"}, "van": {"price": 1150, "retire_at": "11.5 years"}}
    scenario = fleetrel.Scenario(horizon="1 year", fleet=fleet, elements={"part": {"life": "900 years"}})
    assert fleetrel.compare({"a": scenario, "b": scenario}, 2, **FAST).ranking["mean"][0] == pytest.approx(
        200, rel=1e-3
    )


def test_a_run_says_where_to_get_the_long_run_cost():
    with pytest.raises(fleetrel.InputError, match="comes from compare"):
        fleetrel.run(one_part({"life": exponential("9 h")}), metrics=["long_run_cost"])
