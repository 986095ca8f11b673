"""Vehicles with a past, and how a strategy takes them over."""

import pytest

import fleetrel
from support import ENGINES, WEIBULL, agrees, exponential, means, one_part, times

pytestmark = pytest.mark.parametrize("engine", ENGINES)
ROAD = {"distance_per_day": "240 km"}


def test_a_strategy_starts_from_the_parts_that_todays_policy_left(engine):
    today = one_part({"life": "1000 h", "replace_at": "300 h"}, truck={"starting_age": "700 h"})
    assert times(today, "planned replacement", engine)[0] == 200
    assert times(today.vary({"elements.part.replace_at": None}), "failure", engine) == [900]
    assert times(today.edit({"elements.part.replace_at": None}), "failure", engine) == [300]
    own_past = {"elements.part.replace_at": None, "fleet.truck.starting_age": "700 h"}
    assert times(today.vary(own_past), "failure", engine) == [300]


def test_a_part_keeps_its_unspent_hazard_under_a_new_law(engine):
    today = one_part({"life": exponential("100 h")}, "9000 h", {"starting_age": "250 h"})
    better = today.vary({"elements.part.life.exponential.mean": "300 h"})
    assert times(better, "failure", engine)[0] == pytest.approx(3 * times(today, "failure", engine)[0], rel=1e-4)


def test_a_service_counter_keeps_its_share(engine):
    today = one_part({"life": "9 years"}, "200 h", {"starting_age": "125 h"}, services={"a": {"every": "100 h"}})
    assert times(today.vary({"services.a.every": "200 h"}), "service", engine) == [150]


def test_a_service_that_is_new_starts_at_a_random_share(engine):
    today = one_part({"life": "9 years"}, "30 h", {"vehicles": 50, "starting_age": "1 year"})
    result = fleetrel.run(today.vary({"services.a": {"every": "100 h"}}), 100, engine=engine)
    assert agrees(result.summary.loc["services"], 50 * 0.3)


def test_ages_by_distance_survive_a_change_of_speed(engine):
    today = one_part({"life": "1000 km", "replace_at": "900 km"}, "30 h", ROAD | {"starting_age": "500 km"})
    faster = today.vary({"fleet.truck.distance_per_day": "480 km"})
    assert times(faster, "planned replacement", engine) == [20]
    assert times(faster.vary({"elements.part.replace_at": None}), "failure", engine) == [25]


def test_a_deferred_failure_carries_over_and_claims_its_part_at_time_zero(engine):
    part = {"life": "100 h", "effect": "deferred", "defer_at_most": "50 h", "new": {"stock": 1, "lead_time": "0 h"}}
    scenario = one_part(part, "60 h", {"starting_age": "120 h"})
    assert times(scenario, "claim met", engine) == [0]
    assert times(scenario, "corrective job", engine) == [30]
    assert means(scenario, engine)["failures"] == 0


def with_roster(folder, text, part, horizon, **rest):
    (folder / "fleet.csv").write_text(text, encoding="utf-8")
    return one_part(part, horizon, ROAD | {"roster": str(folder / "fleet.csv")}, **rest)


@pytest.mark.parametrize(
    "text",
    [
        "vehicle,odometer (km),part age,since A\n007,2500,100,\n7,2500,,50\n",
        "Depot list\n\nVehicle;Make;Odometer_km;Part fitted at;Last A at\n"
        "007;X;2 500;2 400;\n\n7;Y;2 500;;2 450\nTotal;;5 000;;\n",
        "id,odometer,part 1 age,since A\n007,2500 km,100 km,\n7,2500 km,,50 km\n",
    ],
)
def test_a_roster_gives_what_is_known_and_the_past_fills_in_the_rest(engine, tmp_path, text):
    scenario = with_roster(tmp_path, text, {"life": "1000 km"}, "95 h", services={"A": {"every": "900 km"}})
    assert [times(scenario, "failure", engine, vehicle=name) for name in ("007", "7")] == [[90], [50]]
    assert [times(scenario, "service", engine, vehicle=name) for name in ("007", "7")] == [[20], [85]]


def test_a_listed_part_has_survived_to_its_age(engine, tmp_path):
    part = {"life": {"weibull": {"shape": 2.5, "scale": "10000 km"}}, "repair": {}, "on_failure": "repair"}
    scenario = with_roster(tmp_path, "vehicle,km,part age\nA,50000,20000\n", part, "500 h")
    assert agrees(fleetrel.run(scenario, 2000, engine=engine).summary.loc["failures"], 2.5**2.5 - 2**2.5)


def test_a_change_to_one_element_leaves_the_others_draws_alone(engine):
    scenario = one_part({"life": WEIBULL}, "9000 h", {"vehicles": 2, "starting_age": "3000 h"})
    more = scenario.edit({"elements": {"extra": {"life": WEIBULL, "count": 3}, "part": {"life": WEIBULL}}})
    assert times(more, "failure", engine, element="part") == times(scenario, "failure", engine) != []


@pytest.mark.parametrize("row", ["since B\nA,99000,100", "since B,since A\nA,99000,100,9000"])
def test_a_listed_service_did_all_its_tasks(engine, tmp_path, row):
    services = {"A": {"every": "1060 km"}, "B": {"every": "50000 km", "includes": ["A"], "replaces": ["part"]}}
    scenario = with_roster(tmp_path, f"vehicle,km,{row}\n", {"life": "1300 km"}, "125 h", services=services)
    assert (times(scenario, "service", engine), times(scenario, "failure", engine)) == ([96], [120])


def test_a_failure_due_at_time_zero_happens_then(engine):
    life = {"discrete": {"values": ["50 h", "500 h"], "shares": [0.5, 0.5]}}
    scenario = one_part({"life": life}, "1 day", {"vehicles": 10, "starting_age": "50 h"})
    assert agrees(fleetrel.run(scenario, 200, engine=engine).summary.loc["failures"], 5)


def test_a_part_past_its_new_life_fails_in_the_yard(engine):
    truck = {"starting_age": "95 h", "runs": {"days": "mon-fri", "hours": "08:00-18:00"}}
    shorter = one_part({"life": "100 h", "effect": "road_call"}, "1 day", truck).vary({"elements.part.life": "90 h"})
    assert (times(shorter, "failure", engine), times(shorter, "road call", engine)) == ([0], [])


def test_a_warning_that_is_new_applies_to_parts_already_fitted(engine):
    today = one_part({"life": "100 h"}, "95 h", {"starting_age": "10 h"}, services={"a": {"every": "10 h"}})
    watched = today.vary({"elements.part.warning": "30 h", "services.a.inspects": {"part": 1}})
    assert times(watched, "planned replacement", engine) == [60]


def test_only_the_type_whose_age_a_strategy_changes_gets_a_new_past(engine):
    today = one_part({"life": "1000 h", "replace_at": "300 h"}, truck={"starting_age": "700 h"})
    more = today.vary({"elements.part.replace_at": None, "fleet.van": {"starting_age": "700 h"}})
    assert [times(more, "failure", engine, vehicle=name) for name in ("truck 1", "van 1")] == [[900], [300]]
    assert times(more.vary({"fleet.truck": {}}), "failure", engine, vehicle="truck 1") == []


def test_a_carried_over_failure_cannot_be_left_to_an_empty_pool(engine):
    today = one_part({"life": "100 h", "effect": "deferred"}, truck={"starting_age": "105 h"})
    part = {"life": "100 h", "refurbished": {"turnaround": "2 h"}, "on_failure": "refurbished"}
    assert times(today.edit({"elements.part": part}), "failure", engine)[0] == 95
    with pytest.raises(fleetrel.ScenarioError, match="empty pool"):
        today.vary({"elements.part": part})
