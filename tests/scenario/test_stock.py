"""A stock says how it is refilled."""

import pytest

from fleetrel import Scenario, run
from fleetrel.scenario import ScenarioError, describe


def kit(option="new", **keys):
    pump = {"life": "100 h", option: {"price": 900, **keys}}
    return {"horizon": "1000 h", "fleet": {"truck": {}}, "elements": {"pump": pump}}


@pytest.mark.parametrize("option", ["new", "refurbished"])
def test_a_stock_with_no_lead_time_is_refused(option):
    with pytest.raises(ScenarioError, match=rf"{option}\.stock: .*lead_time: 0 h.*lead_time: never"):
        Scenario(**kit(option, stock=3))
    with pytest.raises(ScenarioError, match="lead_time: never"):
        Scenario(**kit(option)).vary({f"elements.pump.{option}.stock": 3})


@pytest.mark.parametrize(("lead_time", "stock", "hours_up"), [("0 h", 3, 1000), ("never", 3, 400), ("never", 8, 900)])
def test_a_kit_with_no_resupply_lasts_as_long_as_its_parts(lead_time, stock, hours_up):
    result = run(Scenario(**kit(stock=stock, lead_time=lead_time)), replications=1, engine="simpy")
    assert result.summary["mean"]["availability"] == pytest.approx(hours_up / 1000)


def test_check_says_that_a_kit_is_never_resupplied():
    rows = describe.inputs(Scenario(**kit(stock=3, lead_time="never")))
    assert any("stock of 3, never resupplied" in row.understood for row in rows)


def test_a_saved_stock_with_no_lead_time_is_still_refilled_at_once():
    assert Scenario.from_saved(kit(stock=3)).elements["pump"].new.lead_time.mean == 0
    saved = Scenario.from_saved(kit() | {"strategies": {"spare": {"elements.pump.new.stock": 1}, "same": None}})
    assert not saved.elements["pump"].new.shelved
    assert saved.strategy("spare").elements["pump"].new.lead_time.mean == 0
