"""Retirement, money and the ways in which parts fail: what each key resolves to, and what is refused."""

import pickle

import pytest

import fleetrel
from fleetrel.scenario import describe
from fleetrel.scenario.values.natures import has_chance
from support import WEIBULL, exponential, one_part

LAW = {"lognormal": {"mean": "$900", "sd": 700}}
POOL = {"price": 5, "stock": 1, "turnaround": "1 h"}


def test_a_price_is_its_mean_and_keeps_its_law():
    scenario = pickle.loads(pickle.dumps(one_part({"life": "9 h", "new": {"price": LAW}, "failure_cost": 5})))
    part = scenario.elements["part"]
    assert (part.new.price, part.failure_cost, part.failure_cost.sensor) == (pytest.approx(900, rel=1e-4), 5, None)
    assert part.new.price.sensor.quantile(0.5) == pytest.approx(900 / (1 + (7 / 9) ** 2) ** 0.5)
    assert has_chance(scenario)
    assert describe.laws(scenario)[-1][:3] == ("elements.part.new.price", "lognormal", "900")


def test_a_mode_changes_only_what_it_gives():
    modes = {"small": {"share": 0.7}, "large": {"share": 0.3, "repair": {"labour": "12 h"}, "damages": {}}}
    repair = {"price": 50, "time": "1 h", "crew": 2, "restoration": 0.4}
    scenario = one_part({"life": WEIBULL, "repair": repair, "modes": modes})
    small, large = (mode.options["repair"] for mode in scenario.elements["part"].failure_modes.values())
    assert (scenario.time_of(small).mean, scenario.time_of(large).mean) == (1, 6)
    assert (large.price, large.restoration) == (50, 0.4)


def test_each_mode_defaults_to_the_only_option_that_is_priced_for_it():
    modes = {"a": {"share": 0.5, "repair": {"price": 5}}, "b": {"share": 0.5, "new": {"price": 9}}}
    part = one_part({"life": WEIBULL, "modes": modes}).elements["part"]
    assert [rule.do for rule in part.rules] == [{"repair": 1}, {"new": 1}]


def test_resale_is_an_amount_or_a_yearly_loss():
    for resale, after_two_years in ((300, 300), ({"loses_per_year": "20%"}, 640)):
        truck = one_part({"life": WEIBULL}, truck={"price": 1000, "resale": resale}).fleet["truck"]
        assert truck.resale_at_new * truck.resale_kept_per_year**2 == pytest.approx(after_two_years)


def test_an_inspection_is_a_chance_or_a_limit_on_wear():
    forms = {"A": "90%", "B": {"above": "80%", "error": "5%"}, "C": 0}
    services = {name: {"every": "99 h", "inspects": {"part": form}} for name, form in forms.items()}
    found = [each.inspections.get("part") for each in one_part({"life": WEIBULL}, services=services).services.values()]
    assert [each and (each.chance, each.above, each.error) for each in found] == [(0.9, None, 0), (1, 0.8, 0.05), None]


def measured(**reading):
    return {"services": {"A": {"every": "99 h", "inspects": {"part": reading}}}}


@pytest.mark.parametrize(
    ("part", "rest", "told"),
    [
        ({}, {"truck": {"retire_at": "9 years"}}, "retire_at: .*add price"),
        ({}, {"truck": {"price": 5, "resale": 6}}, "above the price"),
        ({}, {"truck": {"price": 5, "retire_at": "9 km"}}, "retire_at uses a distance"),
        ({}, {"truck": {"price": 5, "retire_at": "0.0001 min"}}, "retire_at: .*events"),
        ({"on_failure": "retire"}, {}, r"fleet\.truck: .*add the price"),
        ({"on_failure": "retire", "effect": "hidden"}, {"truck": {"price": 5}}, "stops the vehicle"),
        ({"life": None}, {}, "life: this key is required"),
        ({"defect_at": "9 h", "warning": "1 h"}, {}, "not both"),
        ({"life": None, "defect_at": "9 h"}, {}, "add warning"),
        ({"damages": {"part": 0.1}}, {}, "itself"),
        ({"damages": {"prat": 0.1}}, {}, "did you mean 'part'"),
        ({"warranty": "2 years"}, {}, "goes under new"),
        ({"refurbished": {"max_rebuilds": 2}}, {}, "add turnaround"),
        ({"refurbished": {"life_factor": [0.9, 0.8]}}, {}, "only a pool counts"),
        ({"refurbished": POOL | {"max_rebuilds": 2}}, {}, r"part\.new: a scrapped part"),
        ({"refurbished": POOL | {"stock": 0}, "effect": "hidden"}, {}, "empty pool"),
        ({"new": {"price": {"lognormal": {"mean": "9 km", "sd": 1}}}}, {}, "not a number"),
        ({"modes": {"a": {"share": 0.5, "new": {"price": 5}}, "b": {"share": 0.5}}}, {}, "no price or time"),
        ({"modes": {"a": {"share": 1, "new": {"stock": 5}}}}, {}, "unknown key"),
        ({"life": exponential("9 h")}, measured(above=0.8), r"inspects\.part\.above: .*doesn't wear out"),
        ({"life": {"weibull": {"shape": 0.8, "mean": "9 h"}}}, measured(above=0.8), "doesn't wear out"),
        ({}, measured(error=0.1), "add the limit"),
        ({"repair": {"price": 5}}, measured(above=0.8), r"services\.A\.inspects would fit a new part"),
        ({}, {"services": {"A": {"at": "9 h", "every": "9 h"}}}, "every or at"),
        ({}, {"guarantee": {"availability": "88%", "per": "mounth"}}, "did you mean 'month'"),
    ],
)
def test_what_makes_no_sense_is_refused(part, rest, told):
    with pytest.raises(fleetrel.ScenarioError, match=told):
        one_part({"life": WEIBULL} | part, **rest)


@pytest.mark.parametrize(
    ("part", "rest", "told"),
    [
        ({"effect": "hidden", "cost_per_hour_failed": 1}, {}, "never found"),
        ({"effect": "hidden", "replace_at": "9 h"}, {}, "costs nothing"),
        ({"wear_exponent": 2}, {}, "no service measures"),
        ({}, {"truck": {"price": 5}}, "never paid"),
        ({}, {"services": {"A": {"at": "9 h", "not_within": "1 year"}}}, "never skips"),
        ({}, {"guarantee": {"availability": 0.9, "per": "year"}}, "never tested"),
        ({}, {"workshop": {"mechanics": 2}}, "cost nothing"),
        ({}, {"workshops": {"a": {}, "b": {}}}, "nobody's home"),
    ],
)
def test_what_can_have_no_effect_is_noted(part, rest, told):
    [note] = describe.doubts(one_part({"life": WEIBULL} | part, **rest))
    assert told in note
