"""Policies and sensors in Python, and a fleet in the user's own environment."""

import dataclasses
import math

import pandas as pd
import pytest
import simpy
from scipy import stats

import fleetrel
from support import ENGINES, WEIBULL, agrees, means, one_part, times

REPAIRABLE = {"life": WEIBULL, "repair": {"restoration": 0.5, "price": 1}, "new": {"price": 9}}


def test_a_policy_gives_what_the_same_rule_in_a_file_gives():
    rules = [{"do": "repair", "max_repairs": 2, "max_age": "1500 h"}, "new"]

    def policy(part, vehicle):
        return "repair" if part.repairs < 2 and part.age_hours < 1500 else "new"

    by_rule, by_policy = (
        one_part(REPAIRABLE | {"on_failure": each}, "3 years", {"starting_age": "1 year"}) for each in (rules, policy)
    )
    pd.testing.assert_frame_equal(fleetrel.trace(by_policy), fleetrel.trace(by_rule, engine="compiled"))


def test_a_policy_at_a_visit_sees_the_part_and_the_vehicle_but_cannot_change_them():
    seen = []

    def policy(part, vehicle):
        seen.append((part.age_km, vehicle.odometer_km, vehicle.services))
        with pytest.raises(dataclasses.FrozenInstanceError):
            part.repairs = 3
        return "new" if part.age_km >= 200 else None

    scenario = one_part(
        {"life": "9000 km", "at_visit": policy},
        "35 h",
        {"distance_per_day": "240 km"},
        services={"A": {"every": "100 km"}},
    )
    assert times(scenario, "planned replacement") == [20]
    assert seen == [(100, 100, ("A",)), (200, 200, ("A",)), (100, 300, ("A",))]


def careless(part, vehicle):
    return 1 / 0


@pytest.mark.parametrize(
    ("policy", "told"),
    [(careless, "'careless'.* raised ZeroDivisionError"), (lambda p, v: "refurbished", "returned 'refurbished'")],
)
def test_a_faulty_policy_is_named_with_the_replication_and_seed(policy, told):
    with pytest.raises(fleetrel.SimulationError, match=f"{told}.*replication 0, seed 5"):
        fleetrel.run(one_part(REPAIRABLE | {"on_failure": policy}, "9 years"), 2, seed=5)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("law", [lambda u: 1000 * (-math.log(1 - u)) ** 0.4, stats.weibull_min(2.5, scale=1000)])
def test_a_plugged_in_law_runs_on_both_engines_far_into_its_tail(law, engine):
    part = {"life": fleetrel.sensor(law, "h"), "repair": {}, "on_failure": "repair"}
    assert agrees(fleetrel.run(one_part(part, "16000 h"), 10, engine=engine).summary.loc["failures"], 16**2.5)


def test_a_fleet_runs_beside_the_users_processes_from_any_time():
    scenario, env = one_part({"life": "10 h", "new": {"time": "4 h"}}, "30 h"), simpy.Environment(initial_time=100.3)
    depot, counts = fleetrel.start(env, scenario), []

    def watch():
        while True:
            counts.append(depot.up)
            yield env.timeout(6)

    env.process(watch())
    env.run(until=depot.finished)
    assert counts[:5] == [1, 1, 0, 1, 1]  # at 24 the watcher looks just before the second failure
    assert depot.totals() == pytest.approx(
        {"failures": 2, "downtime_hours": 8, "cost": 0, "visits": 2, "running_hours": 22}
    )


def test_an_outside_job_keeps_the_fleet_waiting_for_a_bay():
    scenario = one_part(
        {"life": "10 h", "new": {"time": "1 h"}}, "70 h", workshop={"bays": 1, "open": {"hours": "08:00-20:00"}}
    )
    env, taken = simpy.Environment(), []
    depot = fleetrel.start(env, scenario.edit({"horizon": "20 h"}))

    def customer():
        with depot.bays.request() as bay:
            yield bay
            taken.append(env.now)
            yield env.timeout(5)

    env.process(customer())
    env.run(until=depot.finished)
    assert taken == [8]
    assert depot.totals()["downtime_hours"] == 3 + 1
    assert means(scenario.edit({"horizon": "20 h"}))["downtime_hours"] == 1
