"""A `*` in a path stands for every entry that has the key's parent."""

import pytest

import fleetrel
from fleetrel.errors import InputError
from fleetrel.scenario import Scenario, paths
from fleetrel.scenario.inputs import input_paths, named_inputs, scaled
from fleetrel.scenario.yaml_text import to_yaml

WRITTEN = {
    "horizon": "1 year",
    "fleet": {"van": {"vehicles": 2, "distance_per_day": "100 km"}},
    "elements": {
        "pump": {"life": {"weibull": {"mean": "9000 km", "shape": 2}}, "new": {"price": 10, "time": "1 h"}},
        "No. 2 fan": {"life": {"exponential": {"mean": "8000 km"}}, "new": {"price": 20, "time": "1 h"}},
        "door": {"life": {"exponential": "7000 km"}, "repair": {"price": 5, "time": "1 h"}, "on_failure": "repair"},
    },
}
VANS = Scenario(**WRITTEN)


@pytest.mark.parametrize(
    ("below", "names"),
    [
        ("new.lead_time", ["pump", "No. 2 fan"]),
        ("effect", ["pump", "No. 2 fan", "door"]),
        ("life.weibull.shape", ["pump"]),
    ],
)
def test_a_star_is_every_entry_that_has_the_parent(below, names):
    assert paths.expand(WRITTEN, f"elements.*.{below}") == [f"elements.{name}.{below}" for name in names]


def test_every_way_of_changing_takes_one(tmp_path):
    changes = {"elements.*.new.price": 99}
    file = tmp_path / "vans.yaml"
    file.write_text(to_yaml(WRITTEN | {"strategies": {"dear": changes}}), encoding="utf-8")
    expected = VANS.edit({"elements.pump.new.price": 99, "elements.No. 2 fan.new.price": 99}).document["elements"]
    made = VANS.vary(changes), VANS.edit(changes), fleetrel.load(file, changes), fleetrel.load(file).strategy("dear")
    assert [scenario.document["elements"] for scenario in made] == [expected] * 4


@pytest.mark.parametrize("order", [1, -1])
def test_a_path_named_outright_wins(order):
    changes = dict([("elements.*.new.price", 99), ("elements.pump.new.price", 1)][::order])
    prices = [paths.lookup(VANS.vary(changes).document, path) for path in paths.expand(WRITTEN, "elements.*.new.price")]
    assert prices == [1, 99]


def test_it_takes_in_what_an_earlier_change_added():
    varied = VANS.vary({"elements.door.new": {"price": 1, "time": "2 h"}, "elements.*.new.time": "3 h"})
    assert paths.lookup(varied.document, "elements.door.new.time") == "3 h"


@pytest.mark.parametrize(
    ("pattern", "reason"),
    [("elements.*.nwe.price", "no entry of elements has nwe"), ("services.*.every", "services has no entries")],
)
def test_one_that_matches_nothing_is_refused(pattern, reason):
    with pytest.raises(InputError, match=f"matches nothing, as {reason}"):
        VANS.vary({pattern: 1})


def test_a_strategys_mistake_is_put_at_its_pattern():
    with pytest.raises(fleetrel.ScenarioError) as caught:
        Scenario(**WRITTEN, strategies={"odd": {"elements.*.new.time": "5 km"}})
    assert {problem.path for problem in caught.value.problems} == {("strategies", "odd", "elements.*.new.time")}


def test_inputs():
    assert named_inputs(VANS, "elements.*.repair") == ["elements.door.repair"]
    scenario = Scenario(**WRITTEN, strategies={"slow": {"elements.*.new.time": "10 h"}})
    path = "strategies.slow.elements.*.new.time"
    assert path in input_paths(scenario)
    slower = scenario.edit(scaled(scenario, *named_inputs(scenario, path), 1.5)).strategy("slow")
    assert paths.lookup(slower.document, "elements.pump.new.time") == "15 h"
