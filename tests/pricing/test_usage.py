"""Quantities times prices are the costs, and a change of price needs no new run."""

import os
import random

import numpy as np
import pytest

import fleetrel
from fleetrel import pricing
from fleetrel.engines import get_engine, on_simpy
from fleetrel.engines.depot import open_to_call_ins
from fleetrel.model.setup import build_model
from fleetrel.model.setup.marks import step_edges
from fleetrel.scenario import inputs, paths
from generated import generated_scenario
from support import ENGINES, exponential, one_part

SEEDS = range(int(os.environ.get("FLEETREL_SCENARIOS", "40")))
each_engine = pytest.mark.parametrize("engine", ENGINES)


def simulate(scenario, engine, **counted):
    model = build_model(scenario, **counted)
    return model, get_engine(engine).replicate(model, 3, range(2), lambda: False)


def column(model, rows, block, name="total"):
    return rows[:, model.layout[block].column(name)]


def used(scenario, engine):
    model, rows = simulate(scenario, engine, usage=True)
    found = zip(model.items, pricing.quantities(model, rows).plain[0], strict=True)
    return {item.key: quantity for item, quantity in found if quantity}


def weights_for(scenario):
    return np.random.default_rng(1).random(len(step_edges(scenario)) - 1)


def read_by_cap(scenario, item):
    return scenario.purchases and item.category == "vehicles"


def assert_costs(counted, prices, model, rows, weights):
    costs = {
        "paid": column(model, rows, "costs").sum(axis=1),
        "present": column(model, rows, "types", "present_cost").sum(axis=1),
        "weighted": column(model, rows, "steps", "cost") @ weights,
    }
    for name, cost in costs.items():
        assert getattr(counted, name) @ prices == pytest.approx(cost, rel=1e-8, abs=1e-6), name


@each_engine
@pytest.mark.parametrize("seed", SEEDS)
def test_quantities_times_prices_are_the_costs_of_a_model_that_counts_none(seed, engine):
    scenario = generated_scenario(seed)
    weights = weights_for(scenario)
    model, rows = simulate(scenario, engine, step_weights=weights)
    counted, keys = pricing.quantities(model, rows), [item.key for item in model.items]
    assert len(set(keys)) == len(keys)
    assert_costs(counted, pricing.prices_of(model), *simulate(scenario, engine), weights)
    if not scenario.costs.inflation:
        assert counted.plain == pytest.approx(counted.paid)


@each_engine
@pytest.mark.parametrize("seed", SEEDS)
def test_quantities_at_other_prices_are_the_costs_of_a_fresh_run(seed, engine):
    base, draw, changes = generated_scenario(seed), random.Random(seed), {"costs.holding_per_year": 0.35}
    weights = weights_for(base)
    model, rows = simulate(base, engine, step_weights=weights)
    for item in model.items:
        if item.sensor or item.category == "running":
            changes |= inputs.scaled(base, item.key, 1.5) if paths.lookup(base.document, item.key) else {}
        elif item.paths == (item.key,) and not item.key.endswith("resale") and not read_by_cap(base, item):
            changes[item.key] = draw.choice([0, 7, 900])
    other = base.vary(changes)
    prices = pricing.repriced(base, other)
    same_options = all(other.elements[name].options.keys() == old.options.keys() for name, old in base.elements.items())
    assert (prices is not None) == same_options
    if same_options:
        fresh = simulate(other, engine)
        assert_costs(pricing.quantities(model, rows), prices, *fresh, weights)
        values = ("value_at_start", "parts_value", "stock_value", "resale_value")
        for held, name in zip(pricing.holdings(model, rows), values, strict=True):
            assert held @ prices == pytest.approx(column(*fresh, "types", name).sum(axis=1)), name


@pytest.mark.parametrize("seed", SEEDS)
def test_leaving_out_what_has_no_price_loses_no_cost(seed):
    scenario = generated_scenario(seed)
    model, rows = simulate(scenario, "compiled", usage=True, unpriced=False)
    paid = pricing.quantities(model, rows).paid @ pricing.prices_of(model)
    assert paid == pytest.approx(column(*simulate(scenario, "compiled"), "costs").sum(axis=1))


@each_engine
def test_quantities_are_counted_where_nothing_has_a_price(engine):
    part = {"life": "100 h", "new": {"time": "10 h", "crew": 2, "stock": 3, "lead_time": "0 h"}}
    assert used(one_part(part, "250 h", workshop={"bays": 2}), engine) == pytest.approx(
        {
            "elements.part.new.price": 2,
            "elements.part.failure_cost": 2,
            "elements.part.cost_per_hour_failed": 20,
            "elements.part.new.order_cost": 2,
            "elements.part.new.held": 3 * 250 / 8760,
            "fleet.truck.cost_per_year": 250 / 8760,
            "costs.labour_per_hour": 40,
            "costs.downtime_per_hour": 20,
            "costs.shortfall_per_hour": 20,
            "costs.bay_per_year": 2 * 250 / 8760,
        }
    )


@each_engine
def test_overlapping_shifts_are_counted_at_their_own_wages(engine):
    shifts = [{"hours": "06:00-14:00", "mechanics": 2}, {"hours": "12:00-18:00", "mechanics": 1, "labour_per_hour": 0}]
    found = used(one_part({"life": "9 years"}, "1 week", workshop={"shifts": shifts}), engine)
    assert found["costs.labour_per_hour"] == pytest.approx(7 * 16)
    assert found["workshop.shifts.1.labour_per_hour"] == pytest.approx(7 * 6)


@each_engine
def test_vehicles_are_bought_and_sold_and_keep_a_resale_value(engine):
    truck = {"price": 1000, "resale": {"loses_per_year": 0.5}, "starting_age": "1 year", "retire_at": "3 years"}
    scenario = one_part({"life": "90 years"}, "4 years", truck)
    found = used(scenario, engine)
    assert (found["fleet.truck.price"], found["fleet.truck.resale"]) == pytest.approx((1, -1 / 8))
    model, rows = simulate(scenario, engine, usage=True)
    prices = pricing.prices_of(model)
    assert pricing.holdings(model, rows).resale_at_end[0] @ prices == pytest.approx(250)
    assert column(model, rows, "types", "resale_value")[0].sum() == pytest.approx(250)
    assert column(model, rows, "types", "capital_cost")[0].sum() == pytest.approx(875)
    assert column(model, rows, "years", "capital_cost")[0] == pytest.approx([0, 0, 875, 0])


PART = {
    "life": exponential("100 h"),
    "repair": {"price": {"lognormal": {"mean": 300, "sd": 200}}},
    "on_failure": "repair",
}
TRUCK = {"price": 900, "resale": {"loses_per_year": 0.2}}


@pytest.mark.parametrize(
    "changes",
    [
        {"elements.part.life": exponential("101 h")},
        {"elements.part.repair.price.lognormal.mean": 330},
        {"elements.part.repair.price": 300},
        {"elements.part.new.price": 5},  # which makes it an option
        {"fleet.truck.resale.loses_per_year": 0.3},
        {"fleet.truck.postpone_at_most": "7 days"},
        {"fleet.spare": {"cost_per_year": 5}},
        {"costs.discount_rate": 0.05},
        {"workshop.labour_per_hour": 5},  # which takes over another item's hours
    ],
    ids=str,
)
def test_any_other_change_needs_a_run_of_its_own(changes):
    base = one_part(PART, truck=TRUCK)
    assert pricing.repriced(base, base.vary({"costs.labour_per_hour": 5})) is not None
    assert pricing.repriced(base, base.vary(changes)) is None


def test_what_a_process_charges_is_an_item_in_money():
    def wash(env, depot):
        depot.charge(30)
        depot.vehicles[0].call_in("1 h", 5)
        depot.vehicles[0].call_in("1 h", 7)

    model = build_model(open_to_call_ins(one_part({"life": "9 years"})), usage=True)
    rows = np.array([on_simpy.run_depot(model, 0, 0, processes=[wash]).fleet.books.figures()])
    assert model.items[-1].key == "charges"
    assert pricing.quantities(model, rows).paid[0, -1] == column(model, rows, "costs").sum() == 42
    assert fleetrel.run(one_part({"life": "9 years"}), 2, processes=[wash]).summary["mean"]["cost"] == 42


def test_a_policy_needs_a_run_of_its_own():
    base = one_part(PART | {"on_failure": lambda part, vehicle: "repair"})
    assert pricing.repriced(base, base.vary({"costs.labour_per_hour": 5})) is None


def test_another_past_needs_a_run_of_its_own():
    written = one_part(PART | {"new": {"price": 1}}, truck={"starting_age": "2 years"})
    change = {"elements.part.replace_at": "50 h"}
    assert pricing.repriced(written.vary(change), written.edit(change)) is None


@each_engine
def test_a_pool_is_valued_at_the_price_of_new_parts(engine):
    pool = {"price": 30, "stock": 2, "turnaround": "1 h"}
    scenario = one_part({"life": "9 years", "new": {"price": 100}, "refurbished": pool})
    assert fleetrel.run(scenario, 2, engine=engine).summary["mean"]["stock_value"] == 200
