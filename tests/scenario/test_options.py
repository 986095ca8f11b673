"""No job uses an option that nobody priced, and what no job can use is noted."""

import pytest

import fleetrel
from fleetrel.scenario import describe
from support import WEIBULL, means, one_part

PRICED = {"price": 40000, "time": "30 h"}


def test_a_planned_change_fits_the_only_priced_part():
    scenario = one_part({"life": "400 h", "refurbished": PRICED}).vary({"elements.part.replace_at": "100 h"})
    assert means(scenario)["cost"] == 7 * 40000  # at 100, 230, ... 880 h


def test_the_only_option_is_used_at_a_failure():
    scenario = one_part({"life": "400 h", "repair": PRICED | {"restoration": 1}})
    assert means(scenario)["cost"] == 2 * 40000  # at 400 and 830 h


def test_a_new_part_with_no_price_is_not_the_default_beside_a_priced_one():
    part = {"life": WEIBULL, "new": {"time": "3 h"}, "refurbished": PRICED, "on_failure": "refurbished"}
    assert one_part(part).elements["part"].replace_with == "refurbished"
    assert one_part(part | {"new": {"price": 0}}).elements["part"].replace_with == "new"


@pytest.mark.parametrize(
    ("part", "services", "told"),
    [
        ({"refurbished": PRICED}, {}, "on_failure: .*choose refurbished or repair"),
        ({"on_failure": {"new": 0.1, "repair": 0.9}}, {}, "on_failure: .*no price"),
        ({"on_failure": [{"do": "repair", "max_age": "900 h"}, "new"]}, {}, "on_failure: .*no price"),
        ({"modes": {"a": {"share": 1, "on_failure": "new"}}}, {}, "on_failure: .*no price"),
        ({"opportunity_at": "500 h"}, {}, r"part\.new: elements\.part\.opportunity_at"),
        ({}, {"A": {"every": "99 h", "replaces": "part"}}, r"part\.new: services\.A\.replaces"),
        ({"warning": "9 h"}, {"A": {"every": "99 h", "inspects": {"part": 1}}}, r"part\.new: services\.A\.inspects"),
    ],
)
def test_an_unwritten_new_part_is_refused(part, services, told):
    with pytest.raises(fleetrel.ScenarioError, match=told):
        one_part({"life": WEIBULL, "repair": PRICED} | part, services=services)


def test_a_strategy_cannot_turn_to_an_unwritten_new_part():
    with pytest.raises(fleetrel.ScenarioError, match=r"strategies\.s.*no price"):
        one_part({"life": WEIBULL, "repair": PRICED}, strategies={"s": {"elements.part.replace_at": "500 h"}})


def test_what_no_strategy_can_use_is_noted():
    part = {"life": WEIBULL, "new": PRICED, "refurbished": PRICED | {"stock": 2, "lead_time": "0 h"}, "repair": PRICED}
    services = {"A": {"every": "never"}, "B": {"every": "99 h", "inspects": {"part": 1}}}
    scenario = one_part(part, services=services, strategies={"s": {"elements.part.on_failure": "repair"}})
    assert list(describe.doubts(scenario)) == [
        "The option refurbished of part is never used, nor is its stock; no rule or strategy names it.",
        "The service A never falls due on any vehicle.",
        "part is inspected but has no warning, so no inspection can find anything.",
    ]
