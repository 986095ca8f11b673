"""No job uses an option that nobody priced, and what no job can use is noted."""

import pytest

import fleetrel
from fleetrel.scenario import describe
from fleetrel.scenario.checks import workload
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


@pytest.mark.parametrize(
    ("more", "exact"),
    [
        ({"on_failure": [{"do": "repair", "max_age": "15 years"}, "new"]}, 1e5),  # H(10) = 10⁵
        ({"on_failure": [{"do": "repair", "max_age": "5 years"}, "new"], "new": {}}, 2 * 5**5),
        ({"on_failure": [{"do": "repair", "max_repairs": 1023}, "new"], "new": {}}, 2 * 1024 + 2**5),  # H(4) = 1024
        ({"modes": {"a": {"share": 0.5}, "b": {"share": 0.5}}}, 1e5),
        ({"repair": {"price": 1, "restoration": 0.5, "kijima": 1}}, 2 * 5**5),
        ({"repair": {"price": 1, "restoration": 0.001}}, 3400),  # a steady age of 2.9 years, where 5v⁵ = 999
    ],
)
def test_repairs_of_a_wearing_part_are_expected(more, exact):
    part = {"life": {"weibull": {"shape": 5, "scale": "1 year"}}, "repair": {"price": 1}}
    [expected] = workload.expected_events(one_part(part | more, "10 years"), {}).values()
    assert 0.7 < expected / exact < 1.4
