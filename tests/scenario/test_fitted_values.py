"""A fitted value that is set is taken as certain. One that a study moves or draws is not."""

import pytest

from fleetrel import Scenario, load
from fleetrel.scenario.inputs import scaled
from fleetrel.scenario.uncertainty import plausible_changes

PRICE, SCALE, SHAPE = "new.price.lognormal.mean", "life.weibull.scale", "life.weibull.shape"
PUMP = {
    "life": {"weibull": {"shape": 3, "scale": "900 days"}},
    "new": {"price": {"lognormal": {"mean": 400, "sd": 80}}},
    "uncertainty": {"errors": {PRICE: 0.1, SCALE: 0.2, SHAPE: 0.3}, "correlations": [[SCALE, SHAPE, 0.5]]},
}
FITTED = Scenario(horizon="1 year", fleet={"van": {}}, elements={"pump": PUMP})


def errors(scenario):
    uncertainty = scenario.elements["pump"].uncertainty
    return set(uncertainty.errors) if uncertainty else set()


@pytest.mark.parametrize(
    ("changes", "left"),
    [
        ({"elements.pump.new.price": 500}, {SCALE, SHAPE}),
        ({f"elements.pump.{SCALE}": "1000 days"}, {PRICE, SHAPE}),
        ({"elements.pump.life": "1000 days"}, {PRICE}),
        ({"elements.pump.life": "1000 days", "elements.pump.new": {"price": 1}}, set()),
        ({"elements.pump.new.time": "2 h"}, {PRICE, SCALE, SHAPE}),
    ],
)
def test_a_value_that_is_set_loses_its_error(changes, left, tmp_path):
    loaded = load(FITTED.write(tmp_path / "fitted.yaml"), set=changes)
    for scenario in (loaded, FITTED.vary(changes), FITTED.edit(changes)):
        assert errors(scenario) == left
        assert errors(Scenario(**scenario.document)) == left
    assert errors(FITTED) == {PRICE, SCALE, SHAPE}


def test_an_input_that_sensitivity_moves_keeps_its_error():
    moved = FITTED.edit(scaled(FITTED, "elements.pump.life", 1.2))
    assert moved.elements["pump"].life.mean == pytest.approx(1.2 * FITTED.elements["pump"].life.mean)
    assert errors(moved) == {PRICE, SCALE, SHAPE}


def test_a_strategy_that_sets_one_value_shares_the_draws_of_the_others():
    dearer = FITTED.vary({"elements.pump.new.price": 500})
    drawn = plausible_changes(FITTED, FITTED.document, 1, 0)
    del drawn[f"elements.pump.{PRICE}"]
    assert plausible_changes(dearer, dearer.document, 1, 0) == drawn
