"""What is rare and dear gets its allowance, whichever key makes it so."""

import pytest

import fleetrel
from support import exponential, one_part

PUMP = {"life": exponential("876 h"), "new": {"price": 100}}  # 1,000 a year
SELDOM = 1e-5  # of its failures
# Each of these adds about 100 a year.
WRITE_OFF = {"elements.part.on_failure": {"new": 1 - SELDOM, "retire": SELDOM}, "fleet.truck.price": 1e6}
DAMAGE = {"elements.part.damages": {"engine": SELDOM}, "elements.engine": {"life": "900 years", "new": {"price": 1e6}}}
PRICE_LAW = {"elements.part.new.price": {"empirical": [100] * 999 + [10_100]}}
HIDDEN = {"elements.alarm": {"life": exponential("10000 years"), "effect": "hidden", "cost_per_hour_failed": 228}}


@pytest.mark.parametrize("rare", [WRITE_OFF, DAMAGE, PRICE_LAW, HIDDEN])
def test_an_interval_holds_what_the_run_never_saw(rare):
    scenario = one_part(PUMP, "1 year")
    plain, found = (fleetrel.run(each, 30, seed=2).summary.loc["cost"] for each in (scenario, scenario.edit(rare)))
    assert found["mean"] == plain["mean"]
    assert plain["high"] < 1100 < found["high"]
