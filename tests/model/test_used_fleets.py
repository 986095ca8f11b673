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
    part = {"life": "100 h", "effect": "deferred", "defer_at_most": "50 h", "new": {"stock": 1}}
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
