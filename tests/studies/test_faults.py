"""Scenarios on which a study once named a wrong winner, each with its right answer. All figures are invented."""

import math
import tracemalloc
from pathlib import Path

import pytest
from scipy import integrate, optimize

import fleetrel
from fleetrel.studies.sampling import runner, runs
from support import agrees, exponential, one_part

FAST = {"engine": "compiled", "jobs": 1}


def fault(name, **changes):
    return fleetrel.load(Path(__file__).with_name("faults") / f"{name}.yaml", changes)


def said(result):
    return " ".join(repr(result).split())


def yearly(comparison):
    return comparison.ranking.set_index("strategy")["mean"]


def saving(comparison, metric="long_run_cost"):
    return -comparison.differences.set_index("metric")["mean"][metric]


@pytest.mark.parametrize(
    ("name", "winner", "costs"),
    [
        # 50 failures a year, of which every fourth takes a new part. The electrics cost 12,000.
        ("three-repairs", "exchange", [50 * 600 + 12_000, 50 * 5300 / 4 + 12_000]),
        # 365 failures a year, of which every eleventh takes a new part.
        ("ten-repairs", "exchange", [365 * 600, 365 * 16_000 / 11]),
        # Three parts die in 3 × (1/3 + 1/2 + 1) years, and one in 3.
        ("hidden-spares", "single", [100 * 3000 / 3 + 12_000, 100 * 9000 / 5.5 + 12_000]),
    ],
)
def test_a_cost_that_takes_years_to_come_round_is_counted(name, winner, costs):
    found = fleetrel.compare(fault(name), 60, **FAST)
    assert found.best == winner
    assert list(yearly(found)[[winner, "baseline"]]) == pytest.approx(costs, rel=0.015)


def test_a_pool_that_wears_out_together_gives_no_winner_and_the_year_that_the_order_changes():
    # Its 360 parts last nine lives of 2.74 years, less their time on the shelf, before any must be bought.
    found = fleetrel.compare(fault("eight-rebuilds"), **FAST)
    assert (found.best, found.depends_on_keeping) == (None, True)
    assert 24 < found.payback_years < 33


def test_a_slow_engine_gives_no_winner_with_or_without_a_free_part():
    plain = fleetrel.compare(fault("slow-engine"), **FAST)
    free = {"elements.badge": {"life": {"weibull": {"shape": 3, "mean": "50 years"}}}}
    more = fleetrel.compare(fault("slow-engine", **free), **FAST)
    assert (plain.best, more.best, plain.long_run_years, more.long_run_years) == (None, None, 40, 40)
    assert list(yearly(plain).index) == list(yearly(more).index)


def test_a_hopeless_rival_leaves_the_order_of_two_others():
    alone, among = (
        fleetrel.compare(fault("irrelevant-rival"), strategies=names, **FAST) for names in (["repair"], None)
    )
    assert (alone.best, list(yearly(alone).index)) == (among.best, list(yearly(among).index[:2]))


def test_one_more_bus_is_paid_for():
    # The price, then again every 14 years, at 7%.
    capital = 620_000 * math.log(1.07) / (1 - 1.07**-14)
    paid, free = (
        fleetrel.compare(fault("free-bus", **{"fleet.bus.price": price}), 6, **FAST) for price in (620_000, 0)
    )
    assert (paid.best, free.best) == ("baseline", "buy one more bus")
    assert saving(free) - saving(paid) == pytest.approx(capital, rel=0.005)
    assert saving(paid, "capital_cost") == -620_000


def test_a_swap_pays_for_the_new_and_is_paid_for_the_old():
    found = fleetrel.compare(fault("free-swap", horizon="5 years"), 3, **FAST)
    assert found.best == "baseline"
    assert -saving(found, "capital_cost") == pytest.approx(5 * 1_050_000 - 5 * 620_000 * 0.72**4)


def test_a_dearer_model_costs_more_in_a_new_fleet():
    truck = {"vehicles": 3, "price": 1000, "retire_at": "10 years"}
    scenario = one_part({"life": "900 years"}, "2 years", truck, strategies={"dear": {"fleet.truck.price": 1100}})
    assert saving(fleetrel.compare(scenario, 2, metric="cost", **FAST), "cost") == -300


def test_selling_is_not_taken_for_saving_over_a_fixed_period():
    # Sold for 800 now, the spare would have fetched 640 in a year. With one fewer, the rest cost 3 × 100 more.
    truck = {"vehicles": 4, "required": 3, "price": 1000, "resale": {"loses_per_year": "20%"}, "starting_age": "1 year"}
    sell = {"fleet.truck.vehicles": 3, "fleet.truck.cost_per_year": 100}
    found = fleetrel.compare(
        one_part({"life": "900 years"}, "1 year", truck, strategies={"sell": sell}), 2, metric="cost"
    )
    assert (found.best, found.metric) == ("baseline", "cost_with_depreciation")
    assert [saving(found, "cost"), saving(found, found.metric)] == pytest.approx([500, -140])


def test_a_constraint_holds_over_the_same_years_as_the_saving():
    found = fleetrel.compare(fault("later-harm"), subject_to="pull_out >= 99%", **FAST)
    [check] = found.constraints.query("strategy == 'keep 18' and guard == ''").to_dict("records")
    assert (found.best, check["verdict"], check["period"]) == ("baseline", "broken", "look-ahead")
    assert "over the next 72 years, it lowers pull-out" in said(found)


def test_a_limit_on_a_count_is_scaled_by_the_years():
    # In t years there are t² failures: 4 in the horizon, and 80 in each two years of the look-ahead.
    part = {"life": {"weibull": {"shape": 2, "scale": "1 year"}}, "repair": {"price": 1}, "on_failure": "repair"}
    scenario = one_part(part, "2 years", strategies={"same": {}})
    found = fleetrel.compare(scenario, 50, subject_to=["failures <= 5", "cost <= 9"], **FAST)
    failures, cost = found.constraints.query("strategy == 'baseline'").to_dict("records")
    assert agrees(failures, 80)
    assert (failures["verdict"], cost["verdict"], cost["period"]) == ("broken", "met", "horizon")
    assert "go on ageing: give them a retire_at" in said(found)


@pytest.mark.parametrize("limit", ["pull_out >= 98%", "pull_out.wed >= 98%"])
def test_a_quiet_weekend_does_not_pad_the_pull_out(limit):
    found = fleetrel.optimize(fault("quiet-weekend"), {"fleet.bus.vehicles": (26, 30)}, subject_to=limit, **FAST)
    assert found.best == {"fleet.bus.vehicles": 28}


def test_a_fixed_cost_changes_no_range_and_no_verdict():
    plain, dear = fault("starter"), fault("starter", **{"fleet.bus.cost_per_year": 60_000})
    ages = {"elements.starter.replace_at": ("30000 mi", "150000 mi")}
    ranges = [fleetrel.optimize(scenario, ages, **FAST).near_best.iloc[0] for scenario in (plain, dear)]
    assert list(ranges[1][["low", "high"]]) == pytest.approx(list(ranges[0][["low", "high"]]))
    assert list(ranges[1][["low", "high"]]) == pytest.approx([59_000, 72_000], rel=0.03)
    assert fleetrel.compare(dear, **FAST).best == "by age"


def test_a_pool_with_no_price_is_not_enlarged():
    stock = "elements.inverter.refurbished.stock"
    found = fleetrel.optimize(fault("free-pool"), {stock: (1, 20)}, **FAST)
    assert (found.best, set(found.unsupported["key"])) == ({stock: 2}, {"elements.inverter.new.price"})
    priced = fault(
        "free-pool", **{"elements.inverter.new.price": 150_000, "elements.inverter.on_failure": "refurbished"}
    )
    found = fleetrel.optimize(priced, {stock: (1, 20)}, **FAST)
    assert (found.best, found.summary["mean"]["stock_investment"]) == ({stock: 4}, 600_000)


def test_a_kit_is_refused_without_a_lead_time_and_is_then_decided_over_its_horizon():
    with pytest.raises(fleetrel.ScenarioError, match="lead_time"):
        fault("kit")
    never = {f"elements.{name}.new.lead_time": "never" for name in ("pump", "gearbox", "radio")}
    kit = fault("kit", **never, strategies={"empty": {"elements.pump.new.stock": 0}})
    found = fleetrel.compare(kit, 200, **FAST)
    assert (found.best, found.metric) == ("baseline", "cost")
    assert "never resupplied" in said(found)


def test_separate_files_are_run_over_the_first_ones_horizon():
    found = fleetrel.compare({"10": fault("horizon-10"), "5": fault("horizon-5")}, **FAST)
    gaps = found.differences.set_index("metric")
    assert agrees(gaps.loc["cost"], 5000)
    assert gaps["mean"]["failures"] == 0
    with pytest.raises(fleetrel.InputError, match="rates of discount"):
        fleetrel.compare({"a": fault("horizon-10"), "b": fault("horizon-5", **{"costs.discount_rate": "3%"})})


@pytest.mark.slow
def test_an_input_that_acts_through_another_element_is_found():
    # Each visit for the sensor also mends any leak.
    swings = fleetrel.sensitivity(fault("knock-on"), engine="compiled").swings
    assert "elements.sensor.life" in swings["input"].unique()[:5]
    assert swings.set_index(["input", "side"])["mean"]["elements.sensor.life", "lower"] == pytest.approx(
        -270e3, rel=0.15
    )


def test_a_narrow_best_is_found_in_a_wide_range():
    scale = 120_000 / math.gamma(1.05)

    def per_km(age):
        used = integrate.quad(lambda km: math.exp(-((km / scale) ** 20)), 0, age)[0]
        return (380 - 100 * math.expm1(-((age / scale) ** 20))) / used

    found = fleetrel.optimize(fault("narrow-best"), {"elements.p.replace_at": ("1000 km", "5000000 km")}, **FAST)
    least = optimize.minimize_scalar(per_km, bounds=(9e4, 13e4)).fun
    assert per_km(float(found.best["elements.p.replace_at"].split()[0])) < 1.005 * least


@pytest.mark.slow
def test_a_sweeps_memory_does_not_grow_with_its_grid(monkeypatch):
    monkeypatch.setattr(runner, "_KEPT_FIGURES", 0)
    scenario, peaks = one_part({"life": exponential("50 years"), "new": {"price": 1}}, truck={"vehicles": 1000}), []
    for points in (2, 20, 60):
        tracemalloc.start()
        fleetrel.sweep(scenario, {"elements.part.new.time": [f"{n} h" for n in range(points)]}, 2, **FAST)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] - peaks[1] < 40 * 1e6


def test_a_search_builds_the_sets_of_fitted_laws_only_for_its_winner(monkeypatch):
    drawn, draw = set(), runs.under_fit
    monkeypatch.setattr(runs, "under_fit", lambda scenario, *rest: drawn.add(id(scenario)) or draw(scenario, *rest))
    part = {"life": {"weibull": {"shape": 3, "mean": "1 year"}}, "new": {"price": 1}, "failure_cost": 9}
    scenario = one_part(part | {"uncertainty": {"errors": {"life.weibull.mean": 0.1}}}, "1 year", {"vehicles": 4})
    found = fleetrel.optimize(scenario, {"elements.part.replace_at": ("0.1 years", "2 years")}, **FAST)
    assert (len(drawn), found.parameter_sets) == (2, 40)


def test_a_separate_file_buys_the_vehicles_that_it_adds_new():
    # The two used trucks are replaced in the first year. The third is bought at once, and is new.
    truck = {"vehicles": 2, "price": 1000, "retire_at": "10 years", "starting_age": "9.5 years"}
    files = {str(size): one_part({"life": "900 years"}, "1 year", truck | {"vehicles": size}) for size in (2, 3)}
    gaps = fleetrel.compare(files, 2, **FAST).differences.set_index("metric")["mean"]
    assert list(gaps[["capital_cost", "retirements"]]) == [1000, 0]
