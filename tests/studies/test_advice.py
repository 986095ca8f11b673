"""No study recommends a saving that comes of what the run didn't price, never saw, or can't know."""

import io
import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import fleetrel
from support import agrees, exponential, one_part

FAST = {"engine": "compiled", "jobs": 1}
STOCK = "elements.part.new.stock"
PARKED = one_part(
    {
        "life": {"weibull": {"shape": 2, "mean": "60000 km"}},
        "new": {"price": 3000, "time": "8 h", "stock": 3, "lead_time": "3 months"},
    },
    "5 years",
    {"vehicles": 20, "distance_per_day": "150 km"},
    strategies={"no spares": {STOCK: 0}},
)
# A year's pumps cost 5 × 8760 / 201 × 100 = 21,790, and its fires 5 / 5000 × 5,000,000 = 5,000.
RARE = fleetrel.Scenario(
    horizon="1 year",
    fleet={"truck": {"vehicles": 5}},
    elements={
        "pump": {"life": exponential("200 h"), "new": {"price": 100, "time": "1 h"}},
        "fire": {"life": exponential("5000 years"), "failure_cost": 5_000_000, "new": {"price": 0, "time": "1 h"}},
    },
    strategies={"suppression": {"elements.fire.failure_cost": 0, "fleet.truck.cost_per_year": 200}},
)
# A year's failures cost 87.6 × 10 if cheap, and 0.0876 × 10,000 if dear.
MODES = {"cheap": {"share": 0.999, "failure_cost": 10}, "dear": {"share": 0.001, "failure_cost": 10_000}}
RARE_MODE = one_part({"life": exponential("100 h"), "modes": MODES}, "1 year")


def test_no_study_saves_by_parking_vehicles():
    comparison = fleetrel.compare(PARKED, **FAST)
    [trade] = comparison.trade_offs.to_dict("records")
    assert (comparison.best, trade["alternative"]) == ("baseline", "no spares")
    # With no spares, a van runs for 400 days and waits for 91.6. Each hour that it runs wears 3000 / 9600 of a part.
    hours = 20 * 8760 * 400 / 491.6
    assert trade["lost"] * (1 / trade["share_lost"] - 1) == pytest.approx(hours, rel=0.01)
    assert trade["price"] == pytest.approx(3000 / 9600, rel=0.05)
    assert "lowers availability" in " ".join(repr(comparison).split())
    found = fleetrel.optimize(PARKED, {STOCK: (0, 10)}, replications=20, **FAST)
    assert (found.best, len(found.trade_offs)) == ({STOCK: 3}, 3)
    assert fleetrel.optimize(PARKED, {STOCK: (0, 2)}, replications=20, **FAST).best is None
    swept = fleetrel.sweep(PARKED, {STOCK: [0, 3, 6]}, 20, **FAST)
    assert list(swept.frame.query("metric == 'cost'")["allowed"]) == [False, True, True]
    assert f"at {STOCK} = 3." in " ".join(repr(swept).split())
    assert fleetrel.sensitivity(PARKED, 10, inputs=["elements.part.life"], **FAST).choice == "baseline"


def test_a_price_or_a_constraint_takes_the_guards_place():
    assert fleetrel.compare(PARKED.edit({"costs.downtime_per_hour": 0.2}), **FAST).best == "no spares"
    assert fleetrel.compare(PARKED.edit({"costs.downtime_per_hour": 0.5}), **FAST).best == "baseline"
    assert fleetrel.compare(PARKED, subject_to="availability >= 80%", **FAST).best == "no spares"
    strict = fleetrel.compare(PARKED, subject_to="availability >= 99%", **FAST)
    assert (strict.best, list(strict.constraints.query("guard == ''")["verdict"])) == (None, ["broken", "broken"])
    assert "“baseline” breaks a constraint" in repr(strict)


def test_service_that_is_lost_only_after_the_horizon_counts():
    found = fleetrel.compare(PARKED.edit({"horizon": "1 week"}), **FAST)
    assert (found.best, list(found.trade_offs["alternative"])) == ("baseline", ["no spares"])


def test_dropping_duties_is_no_saving_even_where_downtime_has_a_price():
    priced = PARKED.edit({"costs.downtime_per_hour": 5})
    found = fleetrel.optimize(priced, {"fleet.truck.vehicles": [10, 20]}, replications=10, **FAST)
    assert found.best == {"fleet.truck.vehicles": 20}


def test_a_large_saving_may_cost_a_little_service():
    part = {"life": exponential("1000 h"), "new": {"price": 100, "time": "1 h"}}
    slower = {"elements.part.new.price": 50, "elements.part.new.time": "11 h"}  # half the cost, for 1% of the hours
    assert fleetrel.compare(one_part(part, strategies={"slower": slower}), **FAST).best == "slower"


def test_a_rare_fire_stays_in_the_total_and_in_the_rule_for_stopping():
    result = fleetrel.run(RARE, max_replications=400, **FAST)
    assert result.summary["low"]["cost"] < 26_790 < result.summary["high"]["cost"]
    assert result.about.stopped == "cap reached"
    comparison = fleetrel.compare(RARE, max_replications=100, **FAST)
    gap = comparison.differences.set_index("metric").loc["long_run_cost"]
    assert (comparison.best, gap["low"] < -4000 < gap["high"]) == (None, True)
    assert comparison.ranking["chance_best"].max() < 0.975


def test_given_time_a_comparison_sees_the_fires():
    assert fleetrel.compare(RARE.edit({"elements.pump.life": exponential("4000 h")}), **FAST).best == "suppression"


def test_a_rare_event_that_strikes_both_alike_leaves_their_gap_alone():
    found = fleetrel.compare({"now": RARE, "cheaper": RARE.vary({"elements.pump.new.price": 99})}, 20, **FAST)
    assert found.best == "cheaper"
    assert agrees(found.differences.set_index("metric").loc["long_run_cost"], -217.9)


@pytest.mark.slow
def test_with_a_rare_costly_mode_intervals_hold_and_wrong_winners_are_few():
    guarded = RARE_MODE.vary({"elements.part.modes.dear.failure_cost": 0, "fleet.truck.cost_per_year": 700})
    held, wrong = [], []
    for seed in range(100):
        replications = (5, 10, 30, 60)[seed % 4]  # in which 0.4 to 5 dear failures are to be expected
        found = fleetrel.compare(
            {"bare": RARE_MODE, "guarded": guarded}, replications, metric="cost", seed=seed, **FAST
        )
        total = found.summaries.set_index(["strategy", "metric"]).loc["bare", "cost"]
        gap = found.differences.set_index("metric").loc["cost"]
        held.append([total["low"] < 875.1 + 876 < total["high"], gap["low"] < 700 - 876 < gap["high"]])
        wrong.append([found.best == "bare", found.best_long_run == "bare"])
    assert np.mean(held, axis=0).min() >= 0.9
    assert np.mean(wrong, axis=0).max() <= 0.05


@pytest.mark.slow
def test_five_failures_cannot_support_a_sure_saving():
    lives = pd.read_csv(io.StringIO("km,failed\n19479,1\n32817,1\n26173,1\n11159,1\n23055,1\n" + "32817,0\n" * 15))
    [part] = fleetrel.fit(lives, life="km", failed="failed", law="weibull").elements().values()
    part |= {"new": {"price": 100}, "failure_cost": 900}
    scenario = one_part(part, "5 years", {"vehicles": 20, "distance_per_day": "200 km"})
    found = fleetrel.optimize(scenario, {"elements.part.replace_at": ("5000 km", "60000 km")}, replications=80, **FAST)
    saving = found.differences.loc["long_run_cost"]
    assert saving["low"] < 0 < saving["high"]
    assert "records are too few" in repr(found)


@pytest.mark.slow
def test_a_fits_doubt_is_in_the_intervals_of_every_study():
    # New parts cost 8,760 a year. Refurbished ones cost 87.6 × price / factor, and the factor is 0.6 × lognormal.
    part = {"life": exponential("100 h"), "new": {"price": 100}, "refurbished": {"price": 55, "life_factor": 0.6}}
    part["uncertainty"] = {"errors": {"refurbished.life_factor": 0.2}}
    scenario = one_part(part, strategies={"refurbished": {"elements.part.on_failure": "refurbished"}})
    ends, price = np.exp([-0.392, 0.392]), "elements.part.refurbished.price"
    comparison = fleetrel.compare(scenario, **FAST)
    cost = comparison.ranking.set_index("strategy").loc["refurbished"]
    assert comparison.best is None
    assert list(cost[["low", "mean", "high"]]) == pytest.approx(8030 * np.insert(ends, 1, math.exp(0.02)), rel=0.08)
    [even] = fleetrel.sweep(scenario, {price: [20, 120]}, against="refurbished", **FAST).break_evens.to_dict("records")
    assert [even["low"], even["high"]] == pytest.approx(60 * ends, rel=0.15)
    swing = fleetrel.sensitivity(scenario.strategy("refurbished"), inputs=[price], **FAST).swings.set_index("side")
    assert list(swing.loc["higher", ["low", "high"]]) == pytest.approx(0.2 * 8030 * ends, rel=0.15)


def test_a_metric_of_the_users_own_is_reported_ranked_and_constrained():
    scenario = one_part({"life": exponential("100 h"), "failure_cost": 7}, truck={"cost_per_year": 876})
    own = {"per_failure": lambda r: r.cost / r.failures, "per_call": lambda r: r.cost / r.road_calls}
    result = fleetrel.run(scenario, 400, metrics=own, **FAST)
    assert agrees(result.summary.loc["per_failure"], 7 + 100 / 10)
    assert result.summary["se"]["per_failure"] == pytest.approx(math.sqrt(10 / 400), rel=0.15)  # 100 / 10² × sd / √n
    assert math.isnan(result.summary["mean"]["per_call"])
    assert "per_failure" in repr(result)
    named = {"now": scenario, "frail": scenario.vary({"elements.part.life": exponential("50 h")})}
    assert fleetrel.compare(named, metrics=own, metric="per_failure", **FAST).best == "frail"
    assert fleetrel.compare(named, metrics=own, subject_to="per_failure <= 14", **FAST).best == "frail"
    with pytest.raises(fleetrel.InputError, match="did you mean 'cost'"):
        fleetrel.run(scenario, 5, metrics={"slip": lambda r: r.costs})


def test_a_metric_with_a_threshold_is_taken_in_each_replication():
    # Failures are Poisson with a mean of 10, and cost 7 each.
    counts, own = np.arange(60), {"few": lambda r: r.failures <= 12, "over": lambda r: max(r.cost - 84, 0)}
    own |= {"fined": lambda r: r.cost + (100 if r.failures > 12 else 0), "none": lambda r: r.failures > 900}
    own |= {"each": lambda r: r.cost / r.failures if r.failures > 0 else 0}
    scenario = one_part({"life": exponential("100 h"), "failure_cost": 7})
    found, few = fleetrel.run(scenario, 20_000, metrics=own, **FAST).summary, stats.poisson.cdf(12, 10)
    assert agrees(found.loc["few"], few)
    assert agrees(found.loc["over"], 7 * np.maximum(counts - 12, 0) @ stats.poisson.pmf(counts, 10))
    assert agrees(found.loc["fined"], 70 + 100 * (1 - few))
    assert list(found.loc["none", ["mean", "high"]]) == pytest.approx([0, -math.log(0.025) / 20_000])
    assert found["mean"]["each"] == pytest.approx(7)


def test_a_constraint_may_be_on_one_elements_figure():
    part = {"life": exponential("100 h"), "new": {"price": 10}, "refurbished": {"price": 1, "life_factor": 0.5}}
    scenario = one_part(part).edit({"elements.air springs": {"life": exponential("20 h")}})
    vary = {"elements.part.on_failure": ["new", "refurbished"]}
    found = fleetrel.optimize(scenario, vary, subject_to="elements.part.failures <= 12", replications=200, **FAST)
    assert found.best == {"elements.part.on_failure": "new"}
    assert agrees(found.constraints.iloc[0], 10)
    broken = fleetrel.optimize(scenario, vary, subject_to="elements.air springs.failures <= 9", replications=9, **FAST)
    assert "as written breaks a constraint: failures of air springs" in " ".join(repr(broken).split())
    with pytest.raises(fleetrel.InputError, match="did you mean 'part'"):
        fleetrel.optimize(scenario, vary, subject_to="elements.prat.failures <= 12")
