"""No study recommends what its inputs can't support. It names the input, and goes on with the rest."""

import pytest

import fleetrel
from support import exponential, one_part

FAST = {"engine": "compiled", "jobs": 1}
PART = {"life": exponential("1 year"), "new": {"price": 100}}
SPARE = {"vehicles": 5, "required": 4, "price": 9000, "cost_per_year": 500}
ONCE = {"at": "5 years", "price": 10_000, "replaces": ["part"]}


@pytest.mark.parametrize(
    ("written", "strategy", "key", "remedy"),
    [
        (
            {"services.A": {"every": "1 month", "price": 50}},
            {"services.A.every": "2 months"},
            "services.A",
            {"services.A.rejuvenates": {"part": 0.5}},
        ),
        (
            {"services.A": {"every": "1 month", "price": 50}},
            {"fleet.truck.services": []},
            "services.A",
            {"services.A.replaces": ["part"]},
        ),
        (
            {"fleet.truck": {"price": 9000, "retire_at": "8 years"}},
            {"fleet.truck.retire_at": "12 years"},
            "fleet.truck.wear_per_year",
            {"fleet.truck.wear_per_year": "2%"},
        ),
        ({"fleet.truck": SPARE}, {"fleet.truck.vehicles": 4}, "costs.discount_rate", {"costs.discount_rate": "4%"}),
        ({"services.A": ONCE}, {"services.A": None}, "costs.discount_rate", {"costs.discount_rate": "4%"}),
    ],
)
def test_an_alternative_is_recommended_only_once_its_input_is_given(written, strategy, key, remedy):
    cheaper = {"elements.part.new.price": 90}
    scenario = one_part(PART, "2 years").edit(written | {"strategies": {"exploit": strategy, "cheaper": cheaper}})
    found = fleetrel.compare(scenario, 10, **FAST)
    assert (found.best, list(found.unsupported["key"])) == ("cheaper", [key])
    assert "“exploit” isn't recommended" in repr(found)
    assert fleetrel.compare(scenario.edit(remedy), 10, **FAST).best == "exploit"
