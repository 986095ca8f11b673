"""A variant takes over its parent's work, and must still be what the same document gives from scratch."""

import pickle
import random

import pytest

from fleetrel import Scenario
from fleetrel.scenario import ScenarioError, describe, paths
from fleetrel.scenario.checks.sizes import rough_jobs

WEAR = {"weibull": {"shape": 3, "mean": "90000 km"}}
DEPOT = {
    "horizon": "3 years",
    "fleet": {"bus": {"vehicles": 6, "required": 5, "distance_per_day": "200 km", "starting_age": "2 years"}},
    "elements": {
        "brakes": {"life": WEAR, "warning": "5000 km", "new": {"price": 90, "time": "1 day"}},
        "doors": {"life": {"exponential": "1 year"}, "repair": {"price": 5}},
        "engine": {"life": WEAR, "refurbished": {"price": 9, "turnaround": "9 days"}, "damages": {"doors": 0.5}},
    },
    "services": {"A": {"every": "10000 km", "inspects": {"brakes": 0.9}}, "B": {"every": "1 year"}},
    "workshop": {"bays": 2},
}
CHANGES = {
    "horizon": ["1 year", "4000 years"],
    "costs.labour_per_hour": [40, "x"],
    "fleet.bus.vehicles": [4, 9],
    "fleet.bus.distance_per_day": [None, "90 km"],
    "fleet.bus.elements": [["doors"], ["wheels"]],
    "elements.doors": [None, {"life": "5 days"}],
    "elements.wheels": [{"life": "100 h"}, {"life": "1000 km"}],
    "elements.brakes.life": ["0.000001 km", "1 year", "7000 km"],
    "elements.doors.count": [3, 1000],
    "systems.body": [{"of": ["doors"], "count": 2}],
    "elements.doors.replace_at": ["1 month"],
    "elements.engine.on_failure": ["retire", "new"],
    "services.A": [None],
    "services.A.includes": ["B", "A"],
    "services.B.replaces": ["doors", "engine", "brakes", "mirror"],
    "seasons.winter": [{"months": "dec", "wear": {"doors": 3}}],
    "workshop.bays": [1, 0],
    "elements.brakes.new.time": [{"uniform": {"min": "20 h", "max": "1 day"}}],
    "elements.doors.on_failure": [[{"do": "repair", "max_age": "9 years"}, "new"]],
    "conditions.hills": [{"share": 1, "life_factor": 0.5}],
    "workshop.open": [{"days": "mon-fri", "hours": "8-16"}],
}


def outcome(make):
    try:
        scenario = make()
    except ScenarioError as error:
        return None, {problem.key for problem in error.problems}
    return scenario, (describe.inputs(scenario), rough_jobs(scenario))


@pytest.mark.parametrize("seed", range(8))
def test_a_chain_of_edits_is_what_its_document_gives_from_scratch(seed):
    chance, scenario = random.Random(seed), Scenario(**DEPOT)
    for _ in range(40):
        changes = {path: chance.choice(CHANGES[path]) for path in chance.sample(sorted(CHANGES), chance.randint(1, 2))}
        edited, found = outcome(lambda: scenario.edit(changes))  # noqa: B023
        assert found == outcome(lambda: Scenario(**paths.changed(scenario.document, changes)))[1], changes  # noqa: B023
        scenario = edited if edited and chance.random() < 0.3 else scenario


def test_a_variant_shares_what_it_leaves_alone_and_leaves_its_parent_alone():
    scenario = Scenario(**DEPOT)
    variant = scenario.vary({"elements.doors.count": 2, "fleet.bus.vehicles": 9})
    assert variant.elements["brakes"] is scenario.elements["brakes"]
    assert (variant.elements["doors"].count, variant.fleet["bus"].duties.size) == (2, 9)
    assert (scenario.elements["doors"].count, scenario.fleet["bus"].duties.size) == (1, 6)
    assert pickle.loads(pickle.dumps(variant)).vary({"horizon": "1 year"}).sizes == {"bus": 9}


def test_an_element_that_is_set_the_same_way_twice_is_read_once():
    scenario = Scenario(**DEPOT)
    first, second = (scenario.vary({"elements.doors.count": 1, "workshop.bays": bays}) for bays in (1, 3))
    assert first.elements["doors"] is second.elements["doors"]
    with pytest.raises(ScenarioError, match=r"elements\.doors\.count: expected a number"):
        scenario.vary({"elements.doors.count": True})  # which equals 1 in Python


def test_a_mapping_that_its_owner_changes_is_read_again():
    pump = {"life": "100 h"}
    first = Scenario(horizon="1 year", fleet={"van": {}}, elements={"pump": pump})
    pump["life"] = "200 h"
    second = first.vary({"elements.pump": pump})
    pump["life"] = "300 h"
    lives = [each.elements["pump"].life.mean for each in (first.edit({}), second, second.vary({"elements.pump": pump}))]
    assert lives == pytest.approx([100, 200, 300])


def test_a_past_is_lived_at_the_mean_rate_of_use_where_that_is_known():
    bus = {"vehicles": 10, "required": 5, "distance_per_year": "50000 km", "starting_age": "100000 km"}
    scenario = Scenario(**DEPOT | {"fleet": {"bus": bus}})
    assert scenario.hours_lived("bus", 0.5) == pytest.approx(2 * 8760)


def test_a_change_of_duty_counts_for_a_twentieth_of_a_job():
    required = [{"vehicles": 2}, {"days": "mon", "hours": "6-9", "vehicles": 6}]
    bus = {"vehicles": 6, "required": required, "distance_per_day": "200 km"}
    scenario = Scenario(**DEPOT | {"horizon": "20 weeks", "fleet": {"bus": bus}})
    assert rough_jobs(scenario)["fleet", "bus", "required"] == pytest.approx(3 + 4 + 4)


@pytest.mark.parametrize(
    ("daily", "unit"), [(["90 mi", "9 mi"], "mi"), (["90 mi", None], "mi"), (["90 mi", "9 km"], "km"), ([None], "km")]
)
def test_distances_are_in_miles_where_the_whole_fleet_is(daily, unit):
    fleet = {f"type {index}": {"distance_per_day": each} for index, each in enumerate(daily)}
    assert Scenario(horizon="1 year", fleet=fleet, elements={"a": {"life": "1 year"}}).distance_unit == unit


def test_a_look_ahead_is_optional_and_no_shorter_than_the_horizon():
    written = Scenario(horizon="10 years", fleet={"van": {}}, elements={"pump": {"life": "1 year"}})
    assert written.look_ahead is None
    assert written.edit({"look_ahead": "10 years"}).look_ahead.value == 87_600
    with pytest.raises(ScenarioError, match="look_ahead: this can't be shorter than the horizon"):
        written.edit({"look_ahead": "9 years"})


def test_a_season_may_stop_wear_but_not_reverse_it():
    written = Scenario(horizon="1 year", fleet={"van": {}}, elements={"tyre": {"life": "1 year"}})
    stored = written.edit({"seasons.cold": {"months": "oct-mar", "wear": {"tyre": 0}}})
    assert stored.monthly_wear("tyre") == (0, 0, 0, 1, 1, 1, 1, 1, 1, 0, 0, 0)
    with pytest.raises(ScenarioError, match="negative"):
        stored.edit({"seasons.cold.wear.tyre": -1})
