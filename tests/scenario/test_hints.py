"""A hint mends a slip of spelling, and never changes what was meant."""

import pytest

from fleetrel.scenario import ScenarioError
from support import one_part

WRITTEN = one_part({"life": "100 h"})


def refusal(path, value):
    with pytest.raises(ScenarioError) as caught:
        WRITTEN.edit({path: value})
    return str(caught.value)


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("fleet.van", {"cost_per_mile": 1}),
        ("fleet.van", {"distance_per_week": "1 km"}),
        ("costs.budget_per_year", 1),
        ("costs.downtime_per_day", 1),
        ("costs.bay_per_month", 1),
        ("elements.part.cost", 1),
        ("elements.part.cost_per_day_failed", 1),
        ("elements.part.on_failure", [{"do": "new", "min_age": "1 h"}]),
        ("elements.part.life", {"normal": {"median": "9 h", "sd": "1 h"}}),
        ("elements.part.life", "3 m"),
    ],
)
def test_another_word_gets_the_choices(path, value):
    message = refusal(path, value)
    assert "choose from" in message
    assert "did you mean" not in message


@pytest.mark.parametrize(
    ("path", "meant"),
    [
        ("costs.bays_per_yaer", "bay_per_year"),
        ("elements.part.new.leadtime", "lead_time"),
        ("elements.part.new.Lead time", "lead_time"),
        ("elements.part.refurbised", "refurbished"),
        ("elements.part.oportunaty_at", "opportunity_at"),
    ],
)
def test_a_slip_gets_the_key(path, meant):
    assert f"did you mean '{meant}'?" in refusal(path, 1)
