"""A run's systems, stores, purchases and budgets, against hand calculations."""

import math

import numpy as np
import pytest
from scipy import stats

import fleetrel
from support import agrees, exponential, one_part


def cell(frame, **where):
    for column, value in where.items():
        frame = frame[frame[column] == value]
    [row] = frame.to_dict("records")
    return row


@pytest.fixture(scope="module")
def changeover(tmp_path_factory):
    """A is sold on its date; B and C are due together at 1.5 years, and the cap holds C until year 3 begins."""
    roster = tmp_path_factory.mktemp("roster") / "buses.csv"
    roster.write_text("vehicle,age (years),retire on\nA,3,2027-03-15\nB,8.6,\nC,8.5,\nD,1,\n", encoding="utf-8")
    diesel = {"roster": str(roster), "price": 600, "resale": 50, "retire_at": "10 years", "elements": ["engine"]}
    diesel |= {"successor": {"type": "electric", "from": "2028-01-01"}, "cost_per_year": 10}
    electric = {"vehicles": 0, "duties_of": "diesel", "price": 1000, "elements": ["battery"], "cost_per_year": 4}
    battery = {"life": "1 year", "new": {"price": 7, "time": "87.6 h"}}
    scenario = fleetrel.Scenario(
        start="2027-01-01",
        horizon="3 years",
        fleet={"diesel": diesel, "electric": electric},
        elements={"engine": {"life": "100 years"}, "battery": battery},
        purchases={"at_most": 1500},
    )
    return fleetrel.run(scenario, 3)


def test_purchases_are_by_year_and_type(changeover):
    plan = changeover.purchases
    assert plan["bought"].tolist() == [1, 0, 0, 1, 0, 1]
    assert plan["cost"].tolist() == [600, 0, 0, 1000, 0, 1000]
    assert plan["in_fleet"].tolist() == [4, 0, 3, 1, 2, 2]
    assert cell(plan, year=3, type="electric")["mean_age"] == pytest.approx((1.6 + 1) / 2)


def test_each_listed_vehicle_has_its_date_and_successor(changeover):
    found = changeover.renewals[["vehicle", "successor", "date", "chance"]].to_numpy().tolist()
    assert found == [
        ["A", "diesel", "2027-03-15", 1],
        ["B", "electric", "2028-05-27", 1],
        ["C", "electric", "2029-01-01", 1],
        ["D", "", "", 0],
    ]


def test_types_count_the_vehicles_that_there_were(changeover):
    assert changeover.summary["mean"]["overdue_vehicles"] == pytest.approx(0.5 / 3)
    electric = changeover.types.query("type == 'electric'").set_index("metric")["mean"]
    assert electric["availability"] == pytest.approx(1 - 0.01 / 2.6)  # B's battery, in 1.6 + 1 years
    assert electric["operating_cost"] == pytest.approx(7 + 4 * 2.6)
    assert cell(changeover.elements, element="battery", metric="failures")["mean"] == 1


def test_the_lines_of_a_budget_add_up(changeover):
    second = changeover.budget_lines.query("year == 2").set_index("line")
    overheads = 10 * 3.4 + 4 * 0.6
    assert second["mean"].to_dict() == pytest.approx(
        {"vehicles bought": 1000, "vehicles sold": -50, "capital": 950, "parts and repairs": 0}
        | {"overheads": overheads, "operating": overheads, "total": 950 + overheads}
    )
    assert (changeover.budget_lines["P10"] == changeover.budget_lines["P90"]).all()  # nothing is left to chance


def test_every_category_has_one_line():
    from fleetrel.model.accounts.categories import COST_CATEGORIES
    from fleetrel.studies.frames.budgets import OPERATING_LINES

    assert sorted(["vehicles", *sum(OPERATING_LINES.values(), ())]) == sorted(COST_CATEGORIES)


def test_the_report_buys_whole_vehicles_and_reopens(changeover, tmp_path):
    reopened = fleetrel.open_result(changeover.save(tmp_path / "plan.json"))
    assert "it buys 3 vehicles for 2,600: 1 diesel and 2 electric" in " ".join(str(reopened).split())
    assert "2 diesel, 2 electric" in reopened.report(tmp_path / "plan.html").read_text(encoding="utf-8")


def test_the_plan_keeps_to_its_cap_when_dates_are_in_doubt():
    truck = {"vehicles": 12, "price": 10, "retire_at": "5 years"}
    truck["starting_age"] = {"uniform": {"min": "2 years", "max": "5 years"}}
    plan = fleetrel.run(one_part({"life": "99 years"}, "5 years", truck, purchases={"at_most": 45}), 200).purchases
    assert (plan["bought"].sum(), plan["bought"].max(), plan["most"].max()) == (12, 4, 4)


@pytest.mark.parametrize("scatter", [0.1, 0.3])
def test_a_budget_scatters_as_a_negative_binomial(scatter):
    """A Poisson count times a gamma factor has nearly the quantiles of their mixture."""
    truck = {"vehicles": 4, "cost_per_year": 1000}
    scenario = one_part({"life": exponential("87.6 h"), "failure_cost": 1}, "1 year", truck, scatter=scatter)
    budget, shape = fleetrel.run(scenario, 2000).budget, scatter**-2
    exact = 4000 + stats.nbinom(shape, shape / (shape + 400)).ppf([0.1, 0.5, 0.9])
    assert budget["cost"].tolist() == pytest.approx(exact, abs=30 * scatter + 2)
    assert budget["operating_cost"].tolist() == pytest.approx([4400] * 3, abs=2)


def test_every_period_of_a_year_is_met_with_the_product_of_their_chances():
    """Any failure breaks its quarter's promise, and there is one in two years."""
    part = {"life": exponential("2 years"), "new": {"time": "1 h"}}
    scenario = one_part(part, "2.5 years", guarantee={"availability": "99.999%", "per": "quarter"})
    summary = fleetrel.run(scenario, 4000).summary
    assert agrees(summary.loc["guarantee_years_met"], math.exp(-0.5))
    assert np.isnan(fleetrel.run(scenario.edit({"horizon": "9 months"}), 5).summary["mean"]["guarantee_years_met"])


@pytest.fixture
def chains():
    """The inverter dies at 100 h, and the pump stops the truck at 250 h, for 10 h of work on the two."""
    elements = {
        "inverter": {"life": "100 h", "effect": "hidden", "new": {"price": 30, "time": "4 h"}},
        "pump": {"life": "250 h", "new": {"price": 5, "time": "6 h"}},
        "door": {"life": "280 h", "new": {"price": 1}},
    }
    systems = {"drive": {"of": ["inverter", "pump"], "at_least": 1}, "all": {"of": ["drive", "door"]}}
    return fleetrel.Scenario(horizon="300 h", fleet={"truck": {}}, elements=elements, systems=systems)


def test_a_system_sums_its_elements(chains):
    found = fleetrel.run(chains, 2).systems.set_index(["system", "within", "metric"])["mean"]
    assert [found["drive", "all", name] for name in ("stops", "downtime_hours", "cost")] == [1, 10, 35]
    assert found["all", "", "cost"] == 36


def test_a_systems_figure_can_be_a_constraint(chains):
    better = {"better pump": {"elements.pump.life": "99 years", "fleet.truck.cost_per_year": 10_000}}
    scenario = chains.edit({"strategies": better})
    assert fleetrel.compare(scenario, replications=2).best == "baseline"
    assert fleetrel.compare(scenario, replications=2, subject_to=["systems.drive.stops <= 0.5"]).best == "better pump"


def test_a_mission_that_never_failed_is_not_certain():
    scenario = one_part({"life": exponential("1e7 h"), "new": {"time": "1 year"}}, "10 h", mission={"needs": 1})
    row = fleetrel.run(scenario, 100).summary.loc["mission_success"]
    assert row["mean"] == 1
    assert 0.9 < row["low"] < 0.99


def test_each_store_has_its_row_and_the_report_says_that_they_dont_lend(tmp_path):
    part = {"life": "100 h", "new": {"price": 5, "stock": {"central": 2, "north": 1}, "lead_time": "1 year"}}
    stores = {"central": {}, "north": {"supplied_by": "central", "transfer": "10 h"}}
    result = fleetrel.run(one_part(part, "150 h", stores=stores, workshop={"store": "north"}), 2)
    on_hand = result.stock.query("metric == 'on_hand'").set_index("store")["mean"].to_dict()
    assert on_hand == pytest.approx({"central": 2 - 50 / 150, "north": 1 - 10 / 150})
    assert result.summary["mean"]["stock_investment"] == 15
    assert "lend to each other" in result.report(tmp_path / "stores.html").read_text(encoding="utf-8")
