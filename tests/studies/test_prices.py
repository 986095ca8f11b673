"""Cost is quantities times prices, so a change of price needs no new run."""

import pandas as pd
import pytest

import fleetrel
from fleetrel.studies.sampling import runs
from support import SCENARIOS, exponential, one_part

FAST = {"engine": "compiled", "jobs": 1}
PRICE = "elements.part.new.price"
# New parts cost 8,760 a year, and refurbished ones 7,300.
CHOICE = one_part(
    {"life": exponential("100 h"), "new": {"price": 100}, "refurbished": {"price": 50, "life_factor": 0.6}},
    strategies={"refurbished": {"elements.part.on_failure": "refurbished"}},
)


@pytest.fixture
def built(monkeypatch):
    models, build = [], runs.build_model
    monkeypatch.setattr(runs, "build_model", lambda given, **how: models.append(given) or build(given, **how))
    return models


@pytest.mark.parametrize("name", ["city-bus-depot", "haul-trucks"])
def test_the_rows_of_usage_add_up_to_the_cost_and_so_do_capital_and_operating(name):
    result = fleetrel.run(fleetrel.load(SCENARIOS / f"{name}.yaml"), 3, **FAST)
    mean, years = result.summary["mean"], result.budget.query("percentile == 'P50'")
    assert result.usage["cost"].sum() == pytest.approx(mean["cost"])
    assert mean["capital_cost"] + mean["operating_cost"] == pytest.approx(mean["cost"])
    assert list(years[["capital_cost", "operating_cost"]].sum()) == pytest.approx(
        list(mean[["capital_cost", "operating_cost"]])
    )


def test_each_strategys_usage_adds_up_to_its_cost_in_the_ranking():
    found = fleetrel.compare(CHOICE, 20, **FAST)
    totals = (found.usage["quantity"] * found.usage["price"]).groupby(found.usage["strategy"], sort=False).sum()
    assert list(totals) == pytest.approx(list(found.ranking["mean"]))
    assert list(totals) == pytest.approx([7300, 8760], rel=0.02)


def test_a_row_of_usage_is_a_quantity_times_a_price():
    usage = fleetrel.run(one_part({"life": "300 h", "new": {"price": 7}}), 2).usage
    assert usage[["key", "quantity", "price", "cost"]].to_numpy().tolist() == [[PRICE, 3, 7, 21]]


def test_a_sweep_of_prices_simulates_once(built):
    fleetrel.sweep(CHOICE, {PRICE: [0, 200]}, 5, against="refurbished", **FAST)
    few = len(built)
    fleetrel.sweep(CHOICE, {PRICE: range(0, 240, 10)}, 5, against="refurbished", **FAST)
    assert len(built) == 2 * few


def test_a_repriced_point_has_every_figure_of_a_run_of_its_own():
    truck = {"vehicles": 3, "price": 900, "resale": {"loses_per_year": "20%"}, "retire_at": "2 years"}
    part = {
        "life": {"weibull": {"shape": 2, "mean": "1 year"}},
        "new": {"price": 80, "stock": 2, "lead_time": "9 days"},
    }
    scenario = one_part(part, "3 years", truck, costs={"discount_rate": "6%", "inflation": "2%"})
    together = fleetrel.sweep(scenario, {PRICE: [10, 130], "fleet.truck.price": [500, 1200]}, 4, **FAST).frame
    alone = fleetrel.sweep(scenario, {PRICE: [130], "fleet.truck.price": [1200]}, 4, **FAST).frame
    pd.testing.assert_frame_equal(together.tail(len(alone)).reset_index(drop=True), alone, rtol=1e-7, atol=1e-7)


def test_the_sensitivity_to_prices_needs_no_run(built):
    fleetrel.sensitivity(CHOICE, 5, inputs=[PRICE, "elements.part.refurbished.price"], **FAST)
    parts = [scenario.elements["part"] for scenario in built]
    assert {(part.new.price, part.refurbished.price) for part in parts} == {(100, 50)}


def test_a_break_even_in_one_elements_cost_is_found_by_new_runs():
    # New parts last 100 h, and refurbished ones 60 h at 50 each, so they tie at a price of 50 / 0.6.
    swept = fleetrel.sweep(CHOICE, {PRICE: [40, 160]}, 200, against="refurbished", metric="elements.part.cost", **FAST)
    assert swept.break_evens["value"][0] == pytest.approx(50 / 0.6, rel=0.03)


def test_a_policy_could_read_a_price_so_it_is_run_again(built):
    scenario = one_part(
        {"life": exponential("2 years"), "new": {"price": 1}, "on_failure": lambda part, vehicle: "new"}
    )
    fleetrel.sweep(scenario, {PRICE: [1, 2, 3]}, 2, metric="cost", **FAST)
    assert {model.elements["part"].new.price for model in built} == {1, 2, 3}


def test_a_comparison_gives_the_prices_that_its_choice_turns_on():
    found = fleetrel.compare(CHOICE, **FAST).break_evens.set_index("key")
    for key, exact in ((PRICE, 50 / 0.6), ("elements.part.refurbished.price", 60)):
        row = found.loc[key]
        assert abs(row["value"] - exact) < row["high"] - row["low"] < 0.03 * exact


def test_a_break_even_is_against_the_rival_that_takes_over_first():
    # A year costs 4,000 as written; 2,000 + 10 c for "lean" and 3,000 + 2 c for "safe", at a failure's cost c of 50.
    def plan(fixed, failures):
        return {"fleet.truck.cost_per_year": fixed, "elements.part.life": f"{8760 / failures} h"}

    part, strategies = {"life": "900 years", "failure_cost": 50}, {"lean": plan(2000, 10), "safe": plan(3000, 2)}
    found = fleetrel.compare(one_part(part, truck={"cost_per_year": 4000}, strategies=strategies), 2, **FAST)
    [row] = found.break_evens.query("key == 'elements.part.failure_cost'").to_dict("records")
    assert (row["strategy"], row["against"], row["value"]) == ("lean", "safe", pytest.approx(125, rel=0.005))
