"""What a key holds is declared on its field, and everything else follows from that."""

import pytest

from fleetrel.scenario import describe, inputs
from fleetrel.scenario.keys.services import Service
from fleetrel.scenario.settings import key_at, may_be_never
from fleetrel.scenario.values.fields import Chance, Interval, Money
from fleetrel.scenario.values.natures import Nature, has_chance, walk
from fleetrel.scenario.wording.maintenance import service_phrases
from support import WEIBULL, one_part


@pytest.mark.parametrize(
    ("path", "nature"),
    [
        ("elements.торм. колодки.new.stock", Nature.COUNT),
        ("elements.stock.new.price", Nature.PRICE),
        ("elements.time.replace_at.1", Nature.AGE),
        ("elements.a.modes.b.on_failure.0.max_repairs", Nature.COUNT),
        ("elements.a.repair.time.lognormal.mean", Nature.DURATION),
        ("services.A.inspects.count", Nature.CHANCE),
        ("strategies.no. 2.workshop.bays", Nature.COUNT),
        ("elements.bays", Nature.OTHER),
        ("no.such.key", Nature.OTHER),
    ],
)
def test_a_path_has_its_keys_nature_whatever_the_names_in_it(path, nature):
    assert key_at(path).nature is nature


def test_only_optional_work_may_be_never():
    assert [may_be_never(f"elements.every.{key}") for key in ("replace_at", "defer_at_most")] == [True, False]


def test_a_walk_gives_each_value_with_its_nature():
    found = {path: rest for path, *rest in walk(one_part({"life": "9 h", "count": 2, "failure_cost": 7}))}
    assert found["elements.part.count"] == [Nature.COUNT, 2]
    assert found["elements.part.failure_cost"] == [Nature.PRICE, 7]
    assert found["elements.part.on_failure.0.do.new"] == [Nature.SPLIT, 1]


def test_chance_comes_from_laws_and_draws_but_not_from_shares():
    fixed = {"life": "9 h", "repair": {"restoration": 1}}
    assert not has_chance(one_part(fixed, services={"A": {"every": "5 h", "early": 0.5}}))
    assert has_chance(one_part(fixed | {"on_failure": {"new": 0.5, "repair": 0.5}}))
    assert has_chance(one_part({"life": WEIBULL}))


def test_a_sensitivity_study_takes_laws_and_limits_whole():
    part = {"life": WEIBULL, "count": 2, "replace_at": ["500 h", "1 year"], "new": {"price": 5, "time": "0 h"}}
    found = [path.removeprefix("elements.part.") for path in inputs.input_paths(one_part(part))]
    assert found == ["life.weibull.shape", "life", "replace_at", "new.price"]


def test_a_key_with_no_phrase_of_its_own_is_said_back():
    class Washing(Service):
        soap_price: Money = 0.0
        streaks: Chance = 0.0
        rinse_after: Interval = ()

    service = Washing(every="1 day", soap_price=1500, streaks=0.1, rinse_after=["2 h", "9 km"])
    assert list(service_phrases(one_part({"life": "9 h"}), service))[-3:] == [
        "soap price 1,500",
        "streaks 10%",
        "rinse after 2 h or 9 km",
    ]
    assert "timeline step 10 h" in describe.inputs(one_part({"life": "9 h"}, timeline_step="10 h"))[0].understood
