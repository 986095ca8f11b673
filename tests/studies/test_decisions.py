"""Comparing, sweeping, searching and testing sensitivity, on problems whose answers are known."""

import math

import numpy as np
import pytest
from scipy import integrate

import fleetrel
from fleetrel.studies.optimize.space import parse_axis
from support import SCENARIOS, WEIBULL, agrees, exponential, one_part

PUMP = fleetrel.load(SCENARIOS / "one-pump.yaml")
AGE = {"elements.pump.replace_at": ("100 h", "2000 h")}
FAST = {"engine": "compiled"}
# A new part costs 100 and lasts 100 h, and a refurbished one lasts 60 h: they tie at a price of 60.
CHOICE = one_part(
    {"life": exponential("100 h"), "new": {"price": 100}, "refurbished": {"price": 50, "life_factor": 0.6}},
    "20000 h",
    warm_up="2000 h",
    strategies={"refurbished": {"elements.part.on_failure": "refurbished"}},
)


def cost_rate(age, shape=2.5, scale=1000):
    def survival(t):
        return math.exp(-((t / scale) ** shape))

    return (5 - 4 * survival(age)) / integrate.quad(survival, 0, age)[0]


def test_a_comparison_finds_the_best_and_what_makes_the_difference():
    comparison = fleetrel.compare(PUMP, **FAST)
    assert (comparison.best, comparison.best_over_horizon) == ("replace at 500 h", "replace at 500 h")
    rows = comparison.differences.set_index(["strategy", "metric"])
    assert agrees(rows.loc["replace at 500 h", "cost_per_hour"], cost_rate(500) - cost_rate(9000))
    assert comparison.ranking["chance_best"].sum() == pytest.approx(1)
    for (strategy, _), parts in comparison.contributions.groupby(["strategy", "by"]):
        assert parts["mean"].sum() == pytest.approx(rows.loc[(strategy, "cost"), "mean"])


def test_pairing_makes_a_change_of_price_exact_but_for_the_count_of_parts():
    comparison = fleetrel.compare({"now": CHOICE, "dearer": CHOICE.edit({"elements.part.new.price": 101})}, 50)
    gaps = comparison.differences.set_index("metric")
    assert (gaps["mean"]["failures"], gaps["se"]["failures"], comparison.best) == (0, 0, "now")
    assert agrees(gaps.loc["cost"], 200)


@pytest.mark.parametrize("plan", [{"replications": 40}, {"precision": 0.02}])
@pytest.mark.slow
def test_among_equals_a_winner_is_seldom_named(plan):
    # Renaming the element gives it other luck, and nothing else.
    part = {"life": exponential("20 h"), "failure_cost": 1}
    equals = {name: fleetrel.Scenario(horizon="1000 h", fleet={"t": {}}, elements={name: part}) for name in "abc"}
    named = [fleetrel.compare(equals, seed=seed, **plan, **FAST).best is not None for seed in range(60)]
    assert np.mean(named) <= 0.05


def test_identical_strategies_tie():
    comparison = fleetrel.compare({"a": CHOICE, "b": CHOICE})
    assert comparison.best is None
    assert list(comparison.ranking["chance_best"]) == [0.5, 0.5]


def test_a_ranking_that_the_horizon_decides_is_flagged():
    # Changed at 90 h, the part costs 100 and ends with 95% of its life. Left, it costs 0 and ends with 5%.
    part = {"life": "100 h", "new": {"price": 100}}
    dear = {"elements.part.replace_at": "90 h", "elements.part.failure_cost": 0}
    cheap = one_part(part, "95 h", {"cost_per_year": 8760 * 20 / 95})
    comparison = fleetrel.compare(
        {"leave": cheap, "change": cheap.vary(dear | {"fleet.truck.cost_per_year": 0})}, 5, metric="cost"
    )
    assert (comparison.best, comparison.best_net, comparison.reversals) == ("leave", "change", (("leave", "change"),))
    assert "horizon reverses" in repr(comparison)


def test_a_sweep_finds_the_price_at_which_refurbished_parts_stop_paying():
    price = {"elements.part.refurbished.price": [20, 50, 80]}
    by_strategy = fleetrel.sweep(CHOICE, price, against=["refurbished"], **FAST)
    by_choice = fleetrel.sweep(CHOICE, price | {"elements.part.on_failure": ["new", "refurbished"]}, **FAST)
    for sweep in (by_strategy, by_choice):
        [even] = sweep.break_evens.to_dict("records")
        assert abs(even["value"] - 60) < even["high"] - even["low"] < 2
        assert "refurbished" in even["better_below"]
    costs = by_strategy.frame.query("strategy == 'refurbished' and metric == 'cost_per_hour'")
    assert all(agrees(row, row["elements.part.refurbished.price"] / 60) for _, row in costs.iterrows())


@pytest.mark.parametrize("seed", [1, 2])
def test_the_age_found_costs_within_half_a_percent_of_the_optimum(seed):
    found = fleetrel.optimize(PUMP, AGE, minimize="cost_per_hour", seed=seed)
    age = float(found.best["elements.pump.replace_at"].removesuffix(" h"))
    assert cost_rate(age) < 1.005 * 0.0034620
    assert agrees(found.summary.loc["cost_per_hour"], cost_rate(age))
    near = found.near_best.iloc[0]
    assert [cost_rate(near[end]) / 0.0034620 for end in ("low", "high")] == pytest.approx([1.01, 1.01], abs=0.004)
    assert found.on_bounds == ()


@pytest.mark.parametrize("shape", [0.8, 1])
def test_with_no_wear_out_the_answer_is_never(shape):
    found = fleetrel.optimize(PUMP.edit({"elements.pump.life.weibull.shape": shape}), AGE, "cost_per_hour")
    assert found.best == {"elements.pump.replace_at": None}
    assert "Never replace pump" in repr(found)


def test_a_best_on_a_bound_is_flagged_and_the_winner_can_be_written(tmp_path):
    found = fleetrel.optimize(PUMP, {"elements.pump.replace_at": ("6000 min", "300 h")}, replications=300)
    assert (found.best, found.on_bounds) == ({"elements.pump.replace_at": "18000 min"}, ("elements.pump.replace_at",))
    assert fleetrel.load(found.write(tmp_path / "best.yaml")).elements["pump"].replace_at[0].value == 300


def test_a_search_over_counts_and_choices_meets_its_constraint_at_least_cost():
    # Ten machines that fail at 1/100 and are mended at 1/10: one bay gives 78.5% availability, and two 89.4%.
    part = {"life": exponential("100 h"), "new": {"time": exponential("10 h"), "price": 2}}
    part["refurbished"] = {"time": exponential("10 h"), "price": 1}
    scenario = one_part(
        part, "5000 h", {"vehicles": 10}, warm_up="500 h", costs={"bay_per_year": 9000}, workshop={"bays": 4}
    )
    vary = {"workshop.bays": (1, 5), "elements.part.on_failure": ["new", "refurbished"]}
    found = fleetrel.optimize(scenario, vary, subject_to=["availability >= 85%"], replications=200)
    assert found.best == {"workshop.bays": 2, "elements.part.on_failure": "refurbished"}
    assert list(found.constraints.query("guard == ''")["verdict"]) == ["met"]
    assert list(found.frontier["workshop.bays"])[:3] == ["1", "2", "3"]
    hopeless = fleetrel.optimize(scenario, vary, subject_to="availability >= 95%", replications=50)
    assert hopeless.best is None
    assert "Nothing in these ranges" in repr(hopeless)


def test_sensitivity_gives_each_inputs_swing_and_finds_what_overturns_the_choice():
    study = fleetrel.sensitivity(CHOICE, 100, change=0.25, **FAST)
    swings = study.swings.set_index(["input", "side"])
    assert study.swings["input"][0] == "elements.part.life"
    assert agrees(swings.loc["elements.part.life", "lower"], 8760 / 3)
    assert agrees(swings.loc["elements.part.new.price", "higher"], 8760 / 4)
    assert study.choice == "refurbished"
    assert {(row.input, row.side) for row in study.overturns.itertuples() if row.verdict == "overturns"} == {
        ("elements.part.new.price", "lower"),
        ("elements.part.refurbished.price", "higher"),
        ("elements.part.refurbished.life_factor", "lower"),
    }


@pytest.mark.slow
def test_a_fits_uncertainty_is_shown_apart_from_the_noise():
    doubt = {"errors": {"refurbished.life_factor": 0.2}}
    scenario = CHOICE.edit({"elements.part.uncertainty": doubt})
    spread = fleetrel.run(scenario.strategy("refurbished"), 200, **FAST).uncertainty.loc["cost_per_hour"]
    assert [spread["low"], spread["high"]] == pytest.approx(50 / 60 * np.exp([-0.392, 0.392]), rel=0.08)
    comparison = fleetrel.compare(scenario, 400, **FAST)
    wins = comparison.uncertainty.set_index("strategy")["wins"]
    assert wins["refurbished"] == pytest.approx(0.819, abs=0.07)  # Φ(ln(60/50) / 0.2)
    assert "of the fits that the data allow" in repr(comparison)
    assert fleetrel.run(one_part({"life": WEIBULL}), 5).uncertainty.empty


@pytest.mark.parametrize("name", ["city-bus-depot", "haul-trucks", "delivery-vans", "truck-to1-to2"])
def test_in_the_example_fleets_servicing_pays(name):
    scenario = fleetrel.load(SCENARIOS / f"{name}.yaml")
    [never] = [strategy for strategy in scenario.strategies if strategy.startswith("no ")]
    assert fleetrel.compare(scenario, 10, strategies=[never], **FAST).best == "baseline"


def test_a_search_says_when_the_horizon_picks_its_winner():
    # The part fails at 50 h. A new one, for 100, has 10% of its life left at 95 h. A longer-lived one, for 130,
    # has 55%: that is 71.5 left against 10, which outweighs the 30.
    part = {"life": "50 h", "new": {"price": 100}, "refurbished": {"price": 130, "life_factor": 2}}
    found = fleetrel.optimize(
        one_part(part, "95 h"), {"elements.part.on_failure": ["new", "refurbished"]}, "cost", replications=9
    )
    assert (found.best, found.best_net) == (
        {"elements.part.on_failure": "new"},
        {"elements.part.on_failure": "refurbished"},
    )


@pytest.mark.parametrize(
    ("vary", "told"),
    [
        ({"elements.pump.replace_at": (100, 2000)}, "needs a unit"),
        ({"elements.pump.replace_at": ("100 km", "2000 km")}, "distance_per_day"),
        ({"elements.pump.on_failure": ["new", "nwe"], "workshop.bays": (1, 2)}, "did you mean 'new'"),
    ],
)
def test_a_mistake_in_what_is_varied_is_refused_and_not_searched_around(vary, told):
    with pytest.raises(fleetrel.ScenarioError, match=told):
        fleetrel.optimize(PUMP, vary)


def test_a_search_skips_combinations_that_are_invalid():
    vary = {"fleet.truck.vehicles": (1, 3), "fleet.truck.required": (1, 3)}
    found = fleetrel.optimize(PUMP, vary, maximize="running_hours", replications=4)
    assert (found.best, len(found.candidates)) == ({"fleet.truck.vehicles": 3, "fleet.truck.required": 3}, 6)


@pytest.mark.slow
def test_never_is_not_the_answer_for_want_of_replications_or_of_range():
    rare = one_part(
        {"life": {"weibull": {"shape": 3, "mean": "5 years"}}, "failure_cost": 50000, "new": {"price": 500}}, "3 years"
    )
    for seed in range(2):
        found = fleetrel.optimize(
            rare, {"elements.part.replace_at": ("3 months", "3 years")}, "cost", replications=30, seed=seed
        )
        assert not found.settled
        assert "can't tell" in repr(found)
    short = fleetrel.optimize(PUMP, {"elements.pump.replace_at": ("20 h", "120 h")}, replications=200)
    assert (short.best, short.on_bounds) == ({"elements.pump.replace_at": None}, ("elements.pump.replace_at",))


@pytest.mark.slow
def test_a_break_even_is_found_on_a_curve_from_a_coarse_grid():
    # Refurbished parts cost 50 / (100 f) an hour, and new ones 1: they tie at f = 0.5.
    sweep = fleetrel.sweep(
        CHOICE, {"elements.part.refurbished.life_factor": [0.2, 9]}, 400, against=["refurbished"], **FAST
    )
    [even] = sweep.break_evens.to_dict("records")
    assert abs(even["value"] - 0.5) < even["high"] - even["low"] < 0.02


def test_a_strategy_that_sets_a_swept_setting_is_shown_with_its_own_value():
    sweep = fleetrel.sweep(PUMP, {"elements.pump.replace_at": ["100 h", "2000 h"]}, 50, against=["replace at 500 h"])
    assert "replace_at = its own" in " ".join(repr(sweep).split())


def test_sensitivity_moves_a_strategys_own_numbers():
    premium = {"elements.part.new.price": 110, "elements.part.life": exponential("120 h")}
    study = fleetrel.sensitivity(CHOICE.edit({"strategies": {"premium": premium}}), 200, **FAST)
    overturning = {(row.input, row.side) for row in study.overturns.itertuples() if row.verdict == "overturns"}
    assert overturning >= {
        ("strategies.premium.elements.part.life", "lower"),
        ("strategies.premium.elements.part.new.price", "higher"),
    }


@pytest.mark.parametrize(
    "study",
    [
        lambda: fleetrel.compare(PUMP, metric="cost_per_km"),
        lambda: fleetrel.sweep(PUMP, {"elements.pump.new.price": [1, 2]}, metric="cost_per_km"),
        lambda: fleetrel.optimize(PUMP, AGE, "bay_utilisation"),
        lambda: fleetrel.optimize(PUMP, AGE, subject_to="fill_rate >= 90%"),
        lambda: fleetrel.sensitivity(PUMP, metric="km_between_failures"),
    ],
)
def test_no_verdict_is_given_on_a_metric_that_is_undefined(study):
    with pytest.raises(fleetrel.InputError, match="is undefined"):
        study()


def test_a_range_ends_exactly_where_it_was_written():
    axis = parse_axis("elements.part.replace_at", ("40000 mi", "200000 mi"))
    assert axis.at(1.0) == 200_000
