"""What must hold in every scenario, checked on generated ones."""

import os
from collections import Counter

import numpy as np
import pandas as pd
import pytest
import simpy

import fleetrel
from fleetrel.model.state import AWAITED, IN_BAY, RESERVED, UP
from generated import generated_scenario

pytestmark = pytest.mark.parametrize("seed", range(int(os.environ.get("FLEETREL_SCENARIOS", "90"))))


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
    for frame in (result.elements, result.vehicles, result.timeline):
        sums = frame.groupby("metric")["mean"].sum()
        for metric in {"failures", "road_calls", "planned_replacements", "services", "cost", "downtime_hours"} & {
            *sums.index
        }:
            assert close(sums[metric], total[metric]), metric
    assert close(result.costs["mean"].sum(), total["cost"])
    assert close(result.downtime["mean"].sum(), total["downtime_hours"])
    assert (result.downtime["mean"] >= -1e-9).all()

    events, first = fleetrel.trace(scenario, 0, seed, "compiled").query("counted"), result.replications.loc[0]
    counts = Counter(events["event"])
    assert close(events["cost"].sum(), first["cost"])
    assert close(events["downtime"].sum(), first["downtime_hours"])
    assert counts["failure"] + counts["deferred failure"] == first["failures"]
    assert (counts["stop"], counts["service"], counts["road call"]) == (
        first["visits"],
        first["services"],
        first["road_calls"],
    )
    assert counts["planned replacement"] == first["planned_replacements"]


def test_up_and_down_hours_add_to_the_scheduled_hours(seed):
    scenario = generated_scenario(seed)
    result = fleetrel.run(scenario, 2, seed=seed, engine="compiled")
    minutes = scenario.warm_up.value + (np.arange(round(scenario.horizon.value * 60)) + 0.5) / 60
    down = running = short = 0
    for name, vehicle in scenario.fleet.items():
        scheduled = sum(((a <= minutes % 168) & (minutes % 168 < b)).sum() for a, b in vehicle.schedule.windows) / 60
        shares, size = result.vehicles_up[result.vehicles_up["type"] == name], scenario.sizes[name]
        assert close(shares["mean"].sum(), 1)
        down += scheduled * ((size - shares["up"]) * shares["mean"]).sum()
        running += scheduled * (np.minimum(shares["up"], shares["required"]) * shares["mean"]).sum()
        short += scheduled * (np.maximum(shares["required"] - shares["up"], 0) * shares["mean"]).sum()
    found = result.summary["mean"][["downtime_hours", "running_hours", "shortfall_hours"]]
    assert list(found) == pytest.approx([down, running, short], abs=1e-4)


def test_no_part_bay_or_duty_is_lost_or_used_twice(seed):
    scenario, env = generated_scenario(seed), simpy.Environment()
    depot = fleetrel.start(env, scenario, seed)
    fleet = depot.fleet
    while not depot.finished.triggered:
        env.run(until=env.now + 7.3001)
        stages = Counter(vehicle.stage for vehicle in fleet.vehicles)
        assert not fleet.plan.bays or 0 <= fleet.free_bays == fleet.plan.bays - stages[IN_BAY]
        for group in fleet.groups:
            up = [v for v in fleet.vehicles if v.group is group and v.stage == UP]
            assert sum(v.on_duty for v in up) == group.on_duty == min(len(up), group.kind.required)
        for shelf in fleet.shelves:
            claims = [part for part in fleet.parts if part.job.shelf == shelf.supply.index and part.claim]
            assert shelf.claims == sum(part.claim == AWAITED for part in claims)
            assert min(shelf.on_hand, shelf.on_order) >= 0 == shelf.on_hand * shelf.claims
            if shelf.supply.circulates:  # a worn part is on its way as soon as its vehicle has stopped
                taken = sum(part.claim == RESERVED for part in claims) - sum(part.on_order for part in claims)
                assert shelf.on_hand + shelf.on_order + taken == shelf.supply.stock
            else:
                assert shelf.supply.reorder_at < shelf.on_hand + shelf.on_order - shelf.claims <= shelf.supply.stock
