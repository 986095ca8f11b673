"""A stopped vehicle takes what is there."""

from pathlib import Path

import pytest

import fleetrel
from support import ENGINES, exponential, means, one_part, times

pytestmark = pytest.mark.parametrize("engine", ENGINES)
HELD = fleetrel.load(Path(__file__).with_name("faults") / "held.yaml")
SPARE = {"time": "4 h", "stock": 1, "lead_time": "90 days"}


def test_a_train_that_stops_is_given_the_spare_that_was_held_for_its_other_compressor(engine):
    """It stops on day 15, and the second spare, ordered on day 10, is fitted on day 100."""
    assert times(HELD, "corrective job", engine) == [15 * 24, 100 * 24]
    assert means(HELD, engine)["downtime_hours"] == pytest.approx(8)


def test_a_spare_that_is_held_for_one_vehicle_goes_to_another_that_is_stopped(engine, tmp_path):
    """A's first part fails on day 10, and both of B's on day 15. A gets the spare that comes on day 100."""
    (roster := tmp_path / "r.csv").write_text(
        "vehicle,age (days),part 1 age (days),part 2 age (days)\nA,300,190,1\nB,300,185,185"
    )
    part = {"count": 2, "needed": 1, "life": "200 days", "new": SPARE}
    scenario = fleetrel.Scenario(horizon="104 days", fleet={"emu": {"roster": str(roster)}}, elements={"part": part})
    assert times(scenario, "corrective job", engine, vehicle="B") == [15 * 24]
    assert times(scenario, "corrective job", engine, vehicle="A") == [100 * 24]
    assert means(scenario, engine)["downtime_hours"] == pytest.approx(8)


@pytest.mark.parametrize(("lead_time", "back_on_day"), [("2 days", 15), ("20 days", 30)])
def test_a_vehicle_waits_only_for_the_first_part_that_lets_it_run(engine, lead_time, back_on_day):
    """The failure of day 10 orders a refurbished part, and that of day 15 a new one, which takes 90 days."""
    scenario = HELD.edit(
        {
            "horizon": "35 days",
            "elements.compressor.new.stock": 0,
            "elements.compressor.refurbished": {"price": 1, "time": "4 h", "stock": 0, "lead_time": lead_time},
            "elements.compressor.on_failure": [{"do": "refurbished", "max_vehicle_age": "312 days"}, "new"],
        }
    )
    assert times(scenario, "back up", engine) == [24 * back_on_day + 4]


def test_holding_fewer_spares_gains_nothing_from_taking_those_that_are_held(engine):
    """Taking a part makes none, so with downtime priced the empty shelf still loses."""
    part = {"count": 2, "needed": 1, "life": exponential("100 days"), "new": SPARE | {"price": 100, "stock": 8}}
    costs = {"downtime_per_hour": 50}
    scenario = one_part(part, "3 years", {"vehicles": 4}, costs=costs)
    bare = means(scenario.vary({"elements.part.new.stock": 0}), engine, 10)
    assert bare["cost"] > 2 * means(scenario, engine, 10)["cost"]
