"""What must hold in every scenario, checked on generated ones."""

import os
from collections import Counter

import numpy as np
import pandas as pd
import pytest
import simpy

import fleetrel
from fleetrel import pricing
from fleetrel.engines import get_engine
from fleetrel.model.setup import build_model
from fleetrel.model.state.parts import AWAITED, RESERVED
from fleetrel.model.state.vehicles import DORMANT, IN_BAY, QUEUED, UP
from fleetrel.studies.sampling.totals import constants_of
from generated import generated_scenario

pytestmark = pytest.mark.parametrize("seed", range(int(os.environ.get("FLEETREL_SCENARIOS", "120"))))


def close(value, other):
    return value == pytest.approx(other, rel=1e-9, abs=1e-6)


def test_both_engines_give_the_same_events(seed):
    scenario = generated_scenario(seed)
    on_simpy, compiled = (fleetrel.trace(scenario, seed % 5, seed, engine) for engine in ("simpy", "compiled"))
    pd.testing.assert_frame_equal(on_simpy, compiled, check_exact=True)
    assert compiled["time"].is_monotonic_increasing


def test_every_breakdown_and_the_trace_add_up_to_the_totals(seed):
    scenario = generated_scenario(seed)
    result = fleetrel.run(scenario, 3, seed=seed, engine="compiled")
    total = result.summary["mean"]
    for frame in (result.elements, result.vehicles, result.timeline, result.types, result.change_outs):
        sums = frame.groupby("metric")["mean"].sum()
        names = {"failures", "road_calls", "planned_replacements", "services", "cost", "downtime_hours"}
        for metric in names & {*sums.index} - ({"cost"} if frame is result.types else set()):
            assert close(sums[metric], total[metric]), metric
    assert close(result.costs["mean"].sum(), total["cost"])
    assert close(result.downtime["mean"].sum(), total["downtime_hours"])
    assert close(result.workshops.query("metric == 'labour_hours'")["mean"].sum(), total["labour_hours"])
    assert not (total[["coverage", "pull_out", "on_time", "mechanic_utilisation", "bay_utilisation"]] > 1 + 1e-9).any()
    assert (result.downtime["mean"] >= -1e-9).all()

    events, first = fleetrel.trace(scenario, 0, seed, "compiled").query("counted"), result.replications.loc[0]
    counts = Counter(events["event"])
    assert close(events["cost"].sum(), first["cost"])
    assert close(events["downtime"].sum(), first["downtime_hours"])
    assert counts["failure"] + counts["deferred failure"] + counts["hidden failure"] == first["failures"]
    assert (counts["stop"], counts["service"], counts["road call"]) == (
        first["visits"],
        first["services"],
        first["road_calls"],
    )
    assert counts["retirement"] == first["retirements"]
    assert counts["planned replacement"] == first["planned_replacements"]


def test_the_hours_run_down_and_short_are_those_of_the_trace(seed):
    """Counted again, minute by minute."""
    scenario = generated_scenario(seed)
    found = fleetrel.run(scenario, 1, seed=seed, engine="compiled").summary["mean"]
    events, warm_up = fleetrel.trace(scenario, 0, seed, "compiled"), scenario.warm_up.value
    times = warm_up + (np.arange(round(scenario.horizon.value * 60)) + 0.5) / 60
    of_week = (times + (24 * scenario.start.weekday() - warm_up if scenario.start else 0)) % 168
    down = running = short = wanted = uncovered = 0
    for duties in {vehicle.duties.leader: vehicle.duties for vehicle in scenario.fleet.values()}.values():
        demand = sum(each.vehicles * ((each.start <= of_week) & (of_week < each.end)) for each in duties.demand)
        own = events[events["vehicle"].str.split().str[0].isin(duties.members)]
        went, came = (own["time"][own["event"].isin(names)] for names in (["stop", "write-off"], ["back up"]))
        out = np.searchsorted(went, times) - np.searchsorted(came, times)
        down += (out * (demand > 0)).sum() / 60
        running += np.minimum(duties.size - out, demand).sum() / 60
        short += np.maximum(demand - (duties.size - out), 0).sum() / 60
        wanted, uncovered = wanted | (demand > 0), uncovered | (demand > duties.size - out)
    rounding = 0.01 + 0.02 * np.sqrt(found["visits"] + found["retirements"])
    assert list(found[["downtime_hours", "running_hours", "shortfall_hours"]]) == pytest.approx(
        [down, running, short], abs=rounding, rel=0.002
    )
    assert found["coverage"] == pytest.approx(1 - uncovered.sum() / wanted.sum(), abs=0.003)


def test_no_part_bay_mechanic_or_duty_is_lost_or_used_twice_and_no_one_waits_in_vain(seed):
    scenario, env = generated_scenario(seed), simpy.Environment()
    depot = fleetrel.start(env, scenario, seed)
    fleet = depot.fleet
    while env.now + 7.3001 < fleet.plan.end:
        env.run(until=env.now + 7.3001)
        for workshop in fleet.workshops:
            check_workshop(fleet, workshop, env.now)
        for group in fleet.groups:
            up = [v for v in fleet.vehicles if v.group is group and v.stage == UP]
            assert sum(v.on_duty for v in up) == group.on_duty == min(len(up), group.required)
        for shelf in fleet.shelves:
            check_shelf(fleet, shelf)
        places = Counter(v.place for v in fleet.vehicles if v.stage != DORMANT)
        assert places == Counter(range(sum(scenario.sizes.values())))
        assert fleet.backlog == sum(state.is_due for v in fleet.vehicles for state in v.service_states)
        for vehicle in (v for v in fleet.vehicles if v.stage == UP):
            due = vehicle.due_parts or any(state.is_due for state in vehicle.service_states)
            assert not due or any(b.wanted for b in vehicle.bookings)
            check_systems(scenario, vehicle)


def check_workshop(fleet, workshop, now):
    plan, here = workshop.plan, [v for v in fleet.vehicles if v.site == workshop.plan.index]
    assert not plan.bays or 0 <= workshop.free_bays == plan.bays - sum(v.has_bay for v in here)
    working = [v for v in here if v.stage == IN_BAY]
    if plan.paced:
        hands = [job.hands for v in working for job in v.work]
        assert workshop.on_shift == 0 or sum(hands) + workshop.idle == workshop.on_shift
        assert all(job.hands <= job.crew for v in working for job in v.work)
        assert all(sum(job.hands > 0 for job in v.work) <= plan.jobs_at_once for v in working)
    is_open = any(start <= now % 168 < end for start, end in zip(plan.open.starts, plan.open.ends, strict=True))
    if is_open and workshop.free_bays > 0 and (not plan.paced or workshop.spare > workshop.inbound):
        assert not any(v.stage == QUEUED for v in here)
        made = [(v, b) for v in fleet.vehicles for b in v.bookings if b.made and b.site == plan.index and not b.long]
        for vehicle, booking in made:
            assert vehicle.stage != UP or now - booking.since <= 2 * vehicle.group.duties.postpone_at_most


def check_shelf(fleet, shelf):
    claims = [part for v in fleet.vehicles for part in v.parts if part.job.shelf == shelf.supply.index and part.claim]
    assert shelf.claims == sum(part.claim == AWAITED for part in claims)
    assert min(shelf.on_hand, shelf.on_order, shelf.coming) >= 0 == shelf.on_hand * (shelf.claims + shelf.owed)
    below = [other for other in fleet.shelves if other.supply.supplier == shelf.supply.index]
    assert shelf.owed == sum(other.on_order - other.coming for other in below)
    if shelf.supply.takes_time:
        keeps_waiting = any(part.claim == AWAITED and part.on_order for part in claims)
        assert not (keeps_waiting and any(part.claim == RESERVED and not part.on_order for part in claims))
    position = shelf.on_hand + shelf.on_order - shelf.claims - shelf.owed
    if shelf.supply.circulates and not shelf.supply.is_supplied:
        check_pool(fleet, [other for other in fleet.shelves if other.supply.top == shelf.supply.index])
    else:  # a vehicle that is retired gives back the parts that it had claimed
        assert shelf.supply.reorder_at < position
        assert position <= shelf.supply.stock or any(kind.retires for kind in fleet.plan.types)


def check_pool(fleet, shelves):
    """A worn part is on its way as soon as its vehicle has stopped."""
    numbers = {shelf.supply.index for shelf in shelves}
    claims = [part for v in fleet.vehicles for part in v.parts if part.job.shelf in numbers and part.claim]
    taken = sum(part.claim == RESERVED for part in claims) - sum(part.on_order for part in claims)
    about = sum(shelf.on_hand + shelf.on_order - shelf.owed for shelf in shelves)
    assert about + taken == sum(shelf.supply.stock for shelf in shelves)


def has_failed(scenario, name, parts):
    """By the scenario's own words. `parts` has each element's, copy by copy, and those looked at are taken off."""
    if system := scenario.systems.get(name):
        lost = [sum(has_failed(scenario, member, parts) for member in system.of) for _ in range(system.count)]
        return sum(count > system.spare_members for count in lost) > system.spare_copies
    element = scenario.elements[name]
    if name not in parts or not scenario.is_redundant(name):
        return False
    dead = sum(next(parts[name]).dead for _ in range(element.count))
    return dead > element.count - (element.needed or element.count)


def check_systems(scenario, vehicle):
    parts = {e.name: iter(vehicle.parts[e.first : e.first + e.count]) for e in vehicle.type.elements}
    roots = [name for name in scenario.systems if not scenario.systems_above(name)]
    assert not any(has_failed(scenario, name, parts) for name in roots)


def test_no_vehicle_or_money_is_lost_across_types_years_and_systems(seed):
    scenario = generated_scenario(seed)
    model = build_model(scenario, usage=True, charges_unfilled=seed % 2 == 0)
    rows = get_engine("compiled").replicate(model, seed, range(2), lambda: False)
    np.testing.assert_array_equal(rows[:1], get_engine("simpy").replicate(model, seed, range(1), lambda: False))

    def total(block, name):
        return rows[:, model.layout[block].column(name)].sum(axis=1)

    cost, plan = total("vehicles", "cost"), model.plan
    assert close(pricing.quantities(model, rows).paid @ pricing.prices_of(model), cost)
    assert close(total("years", "capital_cost"), total("types", "capital_cost"))
    assert (total("years", "chance_cost") <= cost - total("years", "capital_cost") + 1e-6).all()
    if plan.changes_types:
        for name in ("failures", "road_calls", "services", "downtime_hours", "running_hours", "visits", "retirements"):
            assert close(total("type_accounts", name), total("vehicles", name)), name
        assert close(total("type_accounts", "cost"), cost - rows[:, model.layout["vehicles"].column("cost")][:, -1])
        assert close(total("type_accounts", "vehicle_hours"), constants_of(model)["vehicle_hours"])
    if plan.itemises_renewal:
        assert close(total("year_costs", "total"), cost)
        assert close(total("year_costs", "chance_cost"), total("years", "chance_cost"))
        assert (total("type_years", "vehicles") <= sum(scenario.sizes.values())).all()
    if plan.capped:
        assert close(total("overdue", "total"), total("types", "overdue_hours"))
        prices = [f"fleet.{name}.price" for name in scenario.fleet]
        paid = [item.price * (item.key in prices) for item in model.items]
        assert (pricing.quantities(model, rows).plain @ paid <= plan.caps[0]).all()
