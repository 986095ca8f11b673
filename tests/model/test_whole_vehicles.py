"""Systems, cycles, running costs and missions, against hand calculations."""

import math

import pytest

import fleetrel
from fleetrel import pricing
from fleetrel.scenario.describe import inputs
from support import ENGINES, counters, exponential, means, one_part, refusal, times

each_engine = pytest.mark.parametrize("engine", ENGINES)
EITHER = {"drive": {"of": ["chain", "diesel"], "at_least": 1}, "chain": {"of": ["inverter", "motor"]}}


def train(elements, systems, horizon="1000 h", **rest):
    return fleetrel.Scenario(horizon=horizon, elements=elements, systems=systems, **{"fleet": {"train": {}}} | rest)


def late(lead_time, life):
    return {"life": life, "new": {"stock": 0, "lead_time": lead_time, "time": "1 h"}}


@each_engine
def test_a_stopped_vehicle_waits_only_for_the_first_set_of_parts_that_lets_it_run(engine):
    """The chain's parts come at 150 and 170, and the diesel's not until 630."""
    elements = {"inverter": late("50 h", "100 h"), "motor": late("60 h", "110 h"), "diesel": late("500 h", "130 h")}
    assert times(train(elements, EITHER, "200 h"), "back up", engine) == [172]


@each_engine
def test_a_part_that_fails_with_its_chain_already_lost_is_not_waited_for(engine):
    elements = {"diesel": {"life": "130 h"}, "inverter": late("500 h", "100 h"), "motor": late("500 h", "130 h")}
    assert times(train(elements, EITHER, "200 h"), "back up", engine) == [130]


@each_engine
def test_a_system_has_the_totals_of_its_elements_and_the_stops_that_they_cause(engine):
    """The inverter dies at 100 and the diesel at 250, which stops the train for both jobs. Then the door does."""
    elements = {
        "inverter": {"life": "100 h", "new": {"price": 5, "time": "1 h"}},
        "motor": {"life": "9 years"},
        "diesel": {"life": "250 h", "effect": "road_call", "new": {"price": 70, "time": "3 h"}},
        "door": {"life": "300 h", "new": {"price": 900}},
    }
    found = counters(train(elements, EITHER, "340 h"), "systems", engine)
    assert [found[name] for name in ("failures", "stops", "road_calls")] == [[2, 1], [1, 0], [1, 0]]
    assert (found["downtime_hours"], found["cost"]) == ([4, 1], [75, 5])


@each_engine
def test_a_stop_finds_hidden_failures_only_within_the_system_that_failed(engine):
    elements = {name: {"life": "100 h", "effect": "hidden"} for name in ("inverter", "motor", "alarm")}
    systems = EITHER | {"train": {"of": ["drive", "alarm"]}}
    scenario = train(elements | {"diesel": {"life": "250 h"}}, systems, "300 h")
    assert set(fleetrel.trace(scenario, engine=engine).query("event == 'found'")["element"]) == {"inverter", "motor"}


def test_positions_are_numbered_copy_by_copy(tmp_path):
    """Motors 1 and 2 are the first bogie's, so they fail at 100 with no stop. The others stop it at 500."""
    (tmp_path / "trains.csv").write_text("vehicle,hour meter (h),motor age,motor 1 age,motor 2 age\nA,450,0,400,400\n")
    fleet = {"train": {"roster": str(tmp_path / "trains.csv")}}
    systems = {"bogie": {"of": "motor", "count": 2, "needed": 1}}
    scenario = train({"motor": {"life": "500 h", "count": 2}}, systems, "600 h", fleet=fleet)
    assert (times(scenario, "deferred failure")[:2], times(scenario, "stop")) == ([100, 100], [500])


def test_dropping_a_standby_chain_does_not_hide_the_failures_of_the_last_one():
    systems = {"chain": {"of": "motor", "count": 2, "needed": 1}}
    scenario = train({"motor": {"life": "100 h", "effect": "hidden"}}, systems, "350 h")
    assert times(scenario.vary({"systems.chain.count": 1}), "stop") == [100, 200, 300]


def test_a_type_does_without_a_member_that_it_lacks():
    elements = {"inverter": {"life": "100 h"}, "motor": {"life": "30 h"}}
    systems = {"chain": {"of": ["inverter", "motor"], "count": 2, "needed": 1}}
    assert times(train(elements, systems, "150 h", fleet={"train": {"elements": "inverter"}}), "stop") == [100]


@each_engine
def test_cycles_run_at_each_types_own_rate(engine):
    """A tram runs 10 km an hour, so 900 cycles take it 30 h. They take a ferry 450 h."""
    fleet = {
        "tram": {"distance_per_day": "240 km", "usage": {"door cycles": "3 per km"}},
        "ferry": {"usage": {"door cycles": "2 per h"}},
    }
    door = {"life": "1.2k door cycles", "replace_at": "900 Door Cycles"}
    scenario = fleetrel.Scenario(horizon="500 h", fleet=fleet, elements={"door": door})
    assert times(scenario, "planned replacement", engine, vehicle="tram 1")[:2] == [30, 60]
    assert times(scenario, "planned replacement", engine, vehicle="ferry 1") == [450]


def test_a_used_part_keeps_its_cycles_when_a_strategy_changes_their_rate():
    """It has had 600 of its 1,000 landings."""
    truck = {"usage": {"landings": "1 per h"}, "starting_age": "600 landings"}
    busier = one_part({"life": "1000 landings"}, "300 h", truck).vary({"fleet.truck.usage.landings": "2 per h"})
    assert times(busier, "failure") == [200]


def test_an_age_in_cycles_can_be_swept():
    part = {"life": "1000 landings", "new": {"price": 1}, "replace_at": "900 landings"}
    scenario = one_part(part, "1001 h", {"usage": {"landings": "1 per h"}})
    found = fleetrel.sweep(scenario, {"elements.part.replace_at": ["250 landings", "500 landings"]}, 2, metric="cost")
    assert list(found.frame.query("metric == 'cost'")["mean"]) == [4, 2]


def test_a_nautical_mile_is_1852_metres():
    assert times(one_part({"life": "100 nmi"}, "200 h", {"distance_per_day": "24 km"}), "failure") == [185.2]


@each_engine
def test_running_cost_is_paid_for_hours_on_duty_and_discounted_as_it_accrues(engine):
    truck = {"vehicles": 3, "required": 2, "running_cost": "$12 per h"}
    scenario = one_part({"life": "100 h"}, "2 years", truck, costs={"discount_rate": 0.1})
    found, annuity = means(scenario, engine), (1 - 1.1**-2) / math.log(1.1)
    assert (found["cost"], found["present_cost"]) == pytest.approx((24 * 2 * 8760, 24 * 8760 * annuity))


@each_engine
@pytest.mark.parametrize(("charged", "hours"), [(False, 500), (True, 1000)])
def test_an_unfilled_duty_has_its_running_cost_where_that_is_asked_for(engine, charged, hours):
    scenario = one_part({"life": "100 h", "new": {"time": "100 h"}}, truck={"running_cost": "2 per h"})
    assert sum(counters(scenario, "costs", engine, charges_unfilled=charged)["total"]) == 2 * hours


def test_a_running_cost_in_another_unit_needs_a_run_of_its_own():
    scenario = one_part({"life": "9 years"}, truck={"distance_per_day": "100 km", "running_cost": "1 per km"})
    assert pricing.repriced(scenario, scenario.vary({"fleet.truck.running_cost": "2 per km"})) is not None
    assert pricing.repriced(scenario, scenario.vary({"fleet.truck.running_cost": "1 per mi"})) is None


@each_engine
@pytest.mark.parametrize(("part", "met"), [({"replace_at": "90 h", "life": "95 h"}, 1), ({"life": "90 h"}, 0)])
def test_a_vehicle_that_is_in_only_for_planned_work_counts_as_up_for_a_mission(engine, part, met):
    scenario = one_part(part | {"new": {"time": "50 h"}}, "100 h", mission={"needs": 1})
    assert counters(scenario, "types", engine)["missions_met"][-1] == met


def test_a_mission_that_needs_more_than_the_fleet_is_refused():
    assert "more than the whole fleet" in refusal(one_part, {"life": "9 h"}, mission={"needs": 2})


@each_engine
def test_only_failures_with_chance_in_them_count_towards_a_years_scatter(engine):
    job = {"new": {"price": 10, "time": "1 h"}, "failure_cost": 3, "effect": "road_call"}
    scenario = fleetrel.Scenario(
        horizon="2000 h",
        fleet={"truck": {"road_call": {"cost": 7, "time": "2 h"}, "cost_per_year": 100}},
        elements={"random": job | {"life": exponential("100 h")}, "sure": job | {"life": "150 h"}},
        costs={"labour_per_hour": 50, "downtime_per_hour": 20},
    )
    random = counters(scenario, "subjects", engine)["cost"][1]
    assert counters(scenario, "years", engine)["chance_cost"] == pytest.approx([random]) != [0]


TWO = {"a": {"life": "100 h"}, "b": {"life": "100 h"}}


@pytest.mark.parametrize(
    ("systems", "message"),
    [
        ({"s": {"of": ["a", "c"]}}, "there is no 'c'"),
        ({"s": {"of": "a"}, "t": {"of": ["a", "b"]}}, "a is already in s"),
        ({"s": {"of": "t"}, "t": {"of": "s"}}, "leads back"),
        ({"a": {"of": "b"}}, "an element has this name"),
        ({"s": {"of": ["a", "b"], "needed": 2}}, "this counts copies"),
        ({"s": {"of": ["a", "b"], "at_least": 3}}, "this counts members"),
        ({"s": {"of": "a", "count": 40}, "t": {"of": "s", "count": 40}}, "1,600 positions"),
        ({f"s{n}": {"of": f"s{n + 1}" if n < 10 else "a"} for n in range(11)}, "10 deep"),
    ],
)
def test_a_mistaken_system_is_refused(systems, message):
    assert message in refusal(train, TWO, systems)


def test_a_type_may_lack_all_the_members_that_at_least_counts_but_not_some():
    systems, elements = {"s": {"of": ["a", "b"], "at_least": 1}}, TWO | {"c": {"life": "400 h"}}
    assert times(train(elements, systems, fleet={"train": {"elements": "c"}}), "stop") == [400, 800]
    assert "lacks b" in refusal(train, elements, systems, fleet={"train": {"elements": "a"}})


@pytest.mark.parametrize(
    ("part", "truck", "message"),
    [
        ({"life": "9 landngs"}, {"usage": {"landings": "1 per h"}}, "did you mean 'landings'"),
        ({"life": "9 h", "new": {"time": "2 landings"}}, {"usage": {"landings": "1 per h"}}, "this is a duration"),
        ({"life": "9 h"}, {"usage": {"hours": "1 per h"}}, "can't name a unit"),
        ({"life": "9 h"}, {"usage": {"landings": "4 per day"}}, "for each running hour or distance"),
        ({"life": "9 h"}, {"usage": {"stops": "2 per km"}}, "add distance_per_day"),
        ({"life": "9 h"}, {"running_cost": "1 per km"}, "add distance_per_day"),
        ({"life": "9 h"}, {"running_cost": "90 per day"}, "cost_per_year"),
        ({"life": "9 h"}, {"running_cost": 0.7}, "needs a unit after 'per'"),
        ({"life": "9 h"}, {"running_cost": "-1 per h"}, "0 or more"),
    ],
)
def test_a_mistaken_unit_or_rate_is_refused(part, truck, message):
    assert message in refusal(one_part, part, truck=truck)


def test_every_type_that_has_a_part_needs_the_rate_of_its_cycles():
    fleet = {"jet": {"usage": {"landings": "1 per h"}}, "tug": {}}
    assert "fleet.tug" in refusal(train, {"tyre": {"life": "9 landings"}}, {}, fleet=fleet)


def test_check_says_systems_and_rates():
    fleet = {"train": {"usage": {"stops": "4 per h"}, "running_cost": {"power": "12 per h"}}}
    systems = {"chain": {"of": ["a", "b"], "count": 2, "needed": 1}}
    said = {row.name: row.understood for row in inputs(train(TWO, systems, fleet=fleet))}
    assert "stops: 4 per h; power costs 12 per h" in said["train"]
    assert said["chain"] == "a, b; 2 of these, of which 1 must work"
    assert "1 in each chain, and 2 a vehicle" in said["a"]
    assert "leaves chain working is deferred" in said["a"]
