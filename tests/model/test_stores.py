"""Several stores, and the cost of an order, against hand calculations."""

import pytest

import fleetrel
from fleetrel.scenario.describe import inputs
from support import ENGINES, counters, means, one_part, refusal, times

each_engine = pytest.mark.parametrize("engine", ENGINES)
STORES = {"central": {}, "north": {"supplied_by": "central", "transfer": "20 h"}}


def at_north(new, horizon="250 h", stores=STORES, **rest):
    return one_part({"life": "100 h", "new": new}, horizon, stores=stores, workshop={"store": "north"}, **rest)


def two_depots(elements, lives, horizon):
    """One vehicle at each store, whose part lasts so many hundred hours."""
    return fleetrel.Scenario(
        horizon=horizon,
        fleet={name: {"workshop": name, "condition": name} for name in STORES},
        conditions={name: {"share": 0.5, "life_factor": life} for name, life in zip(STORES, lives, strict=True)},
        elements=elements,
        workshops={name: {"store": name} for name in STORES},
        stores=STORES,
    )


@each_engine
def test_an_order_passes_up_through_every_store_and_the_part_comes_down(engine):
    stores = {
        "central": {},
        "region": {"supplied_by": "central", "transfer": "30 h"},
        "north": {"supplied_by": "region", "transfer": "20 h"},
    }
    scenario = at_north({"stock": 0, "lead_time": "40 h"}, stores=stores)
    found = counters(scenario, "shelves", engine)
    assert times(scenario, "back up", engine) == [190]
    assert (found["claims"], found["orders"], found["backorder_hours"]) == ([0, 0, 1], [1, 0, 0], [0, 0, 90])


@each_engine
def test_a_store_serves_its_own_stopped_vehicle_before_an_older_order_of_another(engine):
    """North orders at 100 and central's vehicle stops at 150. Deliveries come at 200 and 250."""
    scenario = two_depots({"part": {"life": "100 h", "new": {"stock": 0, "lead_time": "100 h"}}}, (1.5, 1), "300 h")
    assert times(scenario, "back up", engine, vehicle="central 1") == [200]
    assert times(scenario, "back up", engine, vehicle="north 1") == [270]


@each_engine
@pytest.mark.parametrize(("lives", "sent"), [((1.5, 1), 220), ((1, 1.5), 270)])
def test_other_claims_and_orders_are_served_as_they_came(engine, lives, sent):
    part = {"life": "100 h", "effect": "deferred", "new": {"stock": 0, "lead_time": "100 h"}}
    assert times(two_depots({"part": part}, lives, "300 h"), "arrival", engine, vehicle="north 1") == [sent]


@each_engine
def test_stores_do_not_lend_and_if_in_stock_looks_at_the_local_shelf(engine):
    part = {
        "life": "100 h",
        "new": {"price": 1},
        "refurbished": {"price": 100, "stock": {"north": 5}, "lead_time": "1 year"},
        "on_failure": [{"do": "refurbished", "if_in_stock": True}, "new"],
    }
    assert counters(two_depots({"part": part}, (1, 1), "150 h"), "vehicles", engine)["cost"][:2] == [1, 100]


@each_engine
def test_holding_is_paid_at_every_store_and_on_the_way(engine):
    """Three parts are held, but for the 50 h that each of two replacements is on order."""
    new = {"price": 8760, "stock": {"central": 2, "north": 1}, "lead_time": "50 h"}
    found = means(at_north(new, "280 h", costs={"holding_per_year": 1}), engine)
    assert found["cost"] - 2 * 8760 == pytest.approx(3 * 280 - 2 * 50)


@each_engine
def test_a_job_claims_at_the_store_of_the_workshop_that_it_names(engine):
    part = {"life": "100 h", "new": {"stock": {"north": 1}, "lead_time": "1 year", "workshop": "north"}}
    assert counters(two_depots({"part": part}, (1, 9), "150 h"), "shelves", engine)["met"] == [0, 1]


@each_engine
def test_a_kit_places_no_order_and_a_scrapped_part_places_one(engine):
    kit = {"life": "100 h", "new": {"stock": 2, "lead_time": "never", "order_cost": 50}}
    assert means(one_part(kit, "250 h"), engine)["cost"] == 0
    pool = {"refurbished": {"stock": 1, "turnaround": "1 h", "scrap": 1}, "on_failure": "refurbished"}
    scrapped = kit | pool | {"new": {"lead_time": "1 h", "order_cost": 50}}
    assert means(one_part(scrapped, "250 h"), engine)["cost"] == 100


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"stores.south": {}}, "suppliers deliver to one store"),
        ({"stores.central.supplied_by": "north"}, "leads back"),
        ({"stores.central.transfer": "1 day"}, "add supplied_by"),
        ({"workshop.store": "nort"}, "did you mean 'north'"),
        ({"elements.part.new.stock": {"south": 1}}, "there is no 'south'"),
        ({"elements.part.new.stock": {"north": 4}, "elements.part.new.reorder_at": 1}, "this is for central"),
        (
            {
                "stores.south": {"supplied_by": "central"},
                "elements.part.refurbished": {"turnaround": "9 h", "stock": {"south": 2}},
                "elements.part.replace_with": "refurbished",
                "elements.part.replace_at": "50 h",
            },
            "empty pool",
        ),
    ],
)
def test_a_mistaken_store_is_refused(changes, message):
    assert message in refusal(at_north({"stock": 1, "lead_time": "9 h"}).edit, changes)


def test_the_cost_of_an_order_that_is_never_placed_is_refused():
    assert "never ordered" in refusal(at_north, {"order_cost": 5})


def test_check_says_where_parts_are_kept():
    scenario = at_north({"stock": {"central": 2, "north": 1}, "lead_time": "9 h", "order_cost": 40})
    said = {row.name: row.understood for row in inputs(scenario) if row.section in ("Stores", "Elements")}
    assert "stock of 2 at central and 1 at north" in said["part"]
    assert "an order costs 40" in said["part"]
    assert said["north"].startswith("refilled from central, one for one, in 20")
