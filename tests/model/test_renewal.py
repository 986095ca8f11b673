"""Successors and a cap on purchases, against hand calculations."""

import numpy as np
import pytest
import simpy

import fleetrel
from fleetrel import pricing
from fleetrel.engines import get_engine
from fleetrel.model.setup import build_model
from support import ENGINES, counters, exponential, means, one_part, refusal, times

each_engine = pytest.mark.parametrize("engine", ENGINES)
YEAR = 8760
ELEMENTS = {"engine": {"life": "5000 h", "new": {"price": 7}}, "battery": {"life": "90 years"}}


def changeover(diesel=(), electric=(), horizon="3 years", **rest):
    fleet = {
        "diesel": {"price": 1000, "retire_at": "1.5 years", "successor": "electric", "elements": "engine"},
        "electric": {"vehicles": 0, "duties_of": "diesel", "price": 1800, "elements": "battery"},
    }
    fleet["diesel"].update(diesel)
    fleet["electric"].update(electric)
    return fleetrel.Scenario(horizon=horizon, **{"fleet": fleet, "elements": ELEMENTS} | rest)


def listed(tmp_path, text, **truck):
    (tmp_path / "trucks.csv").write_text(text, encoding="utf-8")
    return {"roster": str(tmp_path / "trucks.csv"), "price": 1000} | truck


@each_engine
def test_each_type_counts_the_vehicles_that_there_were_at_the_time(engine):
    scenario = changeover(
        {"vehicles": 2, "resale": 100, "running_cost": "2 per h", "cost_per_year": 10},
        {"running_cost": "1 per h", "cost_per_year": 40},
    )
    found, half = counters(scenario, "type_accounts", engine), 1.5 * YEAR
    assert (found["failures"], found["retirements"]) == ([4, 0], [2, 0])
    assert found["vehicle_hours"] == found["running_hours"] == [2 * half, 2 * half]
    assert found["cost"] == pytest.approx([2 * (2 * half + 15 + 14 - 100), 2 * (half + 60 + 1800)])
    years = counters(scenario, "type_years", engine)
    assert (years["vehicles"], years["age_years"]) == ([2, 0, 0, 2, 0, 2], [2, 0, 0, 1, 0, 3])
    assert years["purchase_cost"] == [0, 0, 0, 3600, 0, 0]
    assert counters(scenario, "renewals", engine) == {"replaced": [1, 1], "hours": [half] * 2, "successor": [1, 1]}


@each_engine
def test_a_successor_has_a_successor_in_turn_and_each_has_its_own_home_and_services(engine):
    base = changeover(horizon="4 years", workshops={"old": {}, "new": {}})
    scenario = base.edit(
        {
            "fleet.diesel.services": [],
            "fleet.electric.services": [],
            "fleet.electric.retire_at": "1 year",
            "fleet.electric.successor": "cell",
            "fleet.cell": {"vehicles": 0, "duties_of": "diesel", "price": 5, "elements": "battery", "workshop": "new"},
            "services.purge": {"every": "1 year"},
        }
    )
    assert times(scenario, "bay", engine, detail="new", vehicle="diesel 1") == [3.5 * YEAR]
    assert counters(scenario, "types", engine)["capital_cost"] == [0, 1800, 5, 0]


@each_engine
def test_one_that_is_written_off_is_succeeded_by_the_other_type_on_delivery(engine):
    elements = {"engine": {"life": "100 h", "on_failure": "retire"}, "battery": {"life": "300 h"}}
    scenario = changeover({"delivery": "50 h"}, horizon="500 h", elements=elements)
    assert times(scenario, "failure", engine) == [100, 450]
    assert means(scenario, engine)[["downtime_hours", "capital_cost"]].tolist() == [50, 1800]


def test_policies_and_processes_see_the_new_type_under_the_places_name():
    seen = []

    def policy(part, vehicle):
        seen.append((vehicle.name, vehicle.type))
        return "new"

    elements = ELEMENTS | {"battery": {"life": "1 year", "on_failure": policy}}
    env = simpy.Environment()
    depot = fleetrel.start(env, changeover({"vehicles": 2}, elements=elements))
    env.run(until=depot.finished)
    assert seen == [(vehicle.name, vehicle.type) for vehicle in depot.vehicles]
    assert seen == [("diesel 1", "electric"), ("diesel 2", "electric")]


@each_engine
def test_a_rosters_date_takes_the_place_of_retire_at_for_that_vehicle_alone(engine, tmp_path):
    truck = listed(tmp_path, "vehicle,age (years),retire on\nA,1,2030-01-01\nB,1,\n", retire_at="2 years")
    scenario = one_part({"life": "90 years"}, "5.5 years", truck, start="2027-01-01")
    assert times(scenario, "retirement", engine, vehicle="A") == [3 * YEAR, 5 * YEAR]
    assert times(scenario, "retirement", engine, vehicle="B") == [YEAR, 3 * YEAR, 5 * YEAR]


@each_engine
def test_under_a_cap_the_most_overdue_goes_first(engine, tmp_path):
    truck = listed(tmp_path, "vehicle,age (years)\nA,11\nB,13\nC,12\n", retire_at="10 years")
    scenario = one_part({"life": "90 years"}, "3 years", truck, purchases={"at_most": 1999}, timeline_step="1 year")
    sold = fleetrel.trace(scenario, engine=engine).query("event == 'retirement'")
    assert list(zip(sold["vehicle"], sold["time"], strict=True)) == [("B", 0), ("C", YEAR), ("A", 2 * YEAR)]
    assert counters(scenario, "overdue", engine)["total"] == [2 * YEAR, YEAR, 0]


@each_engine
def test_write_offs_go_first_and_one_that_cannot_be_afforded_holds_up_the_rest(engine):
    fleet = {
        "van": {"price": 10, "retire_at": "0.5 years", "elements": "sound"},
        "bus": {"price": 1000, "elements": "frail", "delivery": "100 h"},
    }
    elements = {"sound": {"life": "90 years"}, "frail": {"life": "8000 h", "on_failure": "retire"}}
    scenario = fleetrel.Scenario(
        horizon="2.2 years", fleet=fleet, elements=elements, purchases={"at_most": [0, 999, 1010]}
    )
    assert times(scenario, "purchase", engine) == [2 * YEAR, 2 * YEAR]
    assert times(scenario, "back up", engine) == [2 * YEAR + 100]


@each_engine
def test_an_outlay_at_time_0_is_taken_off_the_first_years_cap_and_resale_adds_nothing(engine):
    truck = {"vehicles": 4, "price": 1000, "resale": 900, "retire_at": "10 years", "starting_age": "9.5 years"}
    scenario = one_part({"life": "90 years"}, "3 years", truck, purchases={"at_most": 2000}, costs={"inflation": 0.5})
    assert counters(scenario, "type_years", engine, outlay=1)["bought"] == [1, 2, 1]


def busy(**rest):
    engine = {
        "life": exponential("2000 h"),
        "new": {"price": 7, "time": exponential("20 days"), "stock": 1, "lead_time": "9 days"},
        "on_failure": {"new": 0.95, "retire": 0.05},
    }
    diesel = {"vehicles": 12, "required": 10, "starting_age": exponential("1 year"), "delivery": "30 days"}
    return changeover(diesel, {"retire_at": "2 years"}, "8 years", elements=ELEMENTS | {"engine": engine}, **rest)


def test_no_year_of_any_replication_spends_more_than_its_cap():
    model = build_model(busy(purchases={"at_most": [4000, 0, 9000]}, warm_up="100 days"))
    rows = get_engine("compiled").replicate(model, 1, range(200), lambda: False)
    spent = rows[:, model.layout["type_years"].column("purchase_cost")].reshape(200, 8, 2).sum(axis=2)
    assert list(spent.max(axis=0)) == [3600, 0, *[9000] * 6]
    np.testing.assert_array_equal(rows[:2], get_engine("simpy").replicate(model, 1, range(2), lambda: False))


def test_a_cap_that_never_binds_changes_nothing():
    free, capped = (fleetrel.run(busy(**cap), 20).replications for cap in ({}, {"purchases": {"at_most": 1e9}}))
    for metric in ("failures", "retirements", "downtime_hours", "cost"):
        assert list(capped[metric]) == pytest.approx(list(free[metric]))


def test_waiting_for_money_does_not_let_a_vehicle_skip_its_services():
    truck = {"price": 1000, "retire_at": "1.2 years"}
    services = {"overhaul": {"every": "1.5 years", "not_within": "1 year"}}
    scenario = one_part(
        {"life": "90 years"}, "4 years", truck, services=services, purchases={"at_most": [0] * 4 + [1e3]}
    )
    assert times(scenario, "service") == [1.5 * YEAR, 3 * YEAR]


def test_a_cap_reads_the_prices_of_vehicles_and_no_others():
    scenario = changeover(purchases={"at_most": 2000})
    assert pricing.repriced(scenario, scenario.vary({"elements.engine.new.price": 9})) is not None
    assert pricing.repriced(scenario, scenario.vary({"fleet.electric.price": 900})) is None
    assert pricing.repriced(scenario, scenario.vary({"purchases.at_most": 4000})) is None


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"fleet.diesel.successor": "electrc"}, "did you mean 'electric'"),
        ({"fleet.electric.duties_of": None, "fleet.electric.vehicles": 1}, "give electric duties_of: diesel"),
        ({"fleet.electric.price": None}, "electric has no price"),
        ({"fleet.electric.successor": "diesel"}, "leads back"),
        ({"fleet.diesel.successor": {"type": "electric", "from": "2029-01-01"}}, "add start"),
        ({"fleet.diesel.successor": {"type": "electric", "form": "2029-01-01"}}, "did you mean 'from'"),
        ({"fleet.diesel.vehicles": 0}, "no vehicle would do these duties"),
        ({"fleet.diesel.vehicles": 60_000}, "counting each successor"),
        ({"purchases.at_most": [5000, 1500]}, "could never buy one electric"),
    ],
)
def test_a_mistaken_plan_is_refused(changes, message):
    assert message in refusal(changeover().edit, changes)


def test_a_chain_of_successors_has_a_limit():
    fleet = {f"t{n}": {"price": 1, "successor": f"t{n + 1}", "duties_of": "t11"} for n in range(11)}
    assert "10 successors" in refusal(changeover, fleet=fleet | {"t11": {"price": 1}})
