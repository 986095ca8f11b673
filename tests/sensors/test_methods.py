"""The textbook's sources and methods, event sensors, and laws from other packages."""

import math
import sys

import numpy as np
import pytest
from scipy import stats

import fleetrel
from fleetrel import sensors
from support import means, one_part


def test_the_congruential_source_gives_park_and_millers_check_value():
    source = sensors.Congruential(1)
    source(10_000)
    assert source.state == 1043618065


def test_a_congruential_zero_becomes_one():
    assert list(sensors.Congruential(7, 5, 3, 16)(5) * 16) == [6, 1, 8, 11, 10]
    assert sensors.Congruential(9, 5, 3, 16)(1)[0] == 1


def test_twelve_uniforms_make_a_near_normal_with_no_far_tails():
    law = sensors.TwelveUniformNormal(100, 10)
    assert law.sample(1, lambda count: np.full(count, 0.75))[0] == 130
    assert stats.kstest(law.sample(5000), stats.norm(100, 10).cdf).pvalue > 1e-3
    assert law.cdf([50, 100, 160]) == pytest.approx([1 / math.factorial(12), 0.5, 1])


def test_rejection_keeps_its_efficiencys_share_of_points():
    law, source, asked = sensors.Rejection(lambda x: x / 2, 0, 2, bound=2), sensors.default_source(), []
    law.sample(5000, lambda count: asked.append(count) or source(count))
    assert law.efficiency == pytest.approx(1 / (2 * 2))
    assert 5000 / (sum(asked) / 2) == pytest.approx(0.25, abs=0.015)


def test_rejection_refuses_a_bound_that_the_density_exceeds():
    with pytest.raises(fleetrel.SensorError, match=r"bound of 0\.9"):
        sensors.Rejection(lambda x: x / 2, 0, 2, bound=0.9)


def test_event_sensors_cut_the_unit_interval_by_share():
    def source(count):
        return np.array([0.1, 0.3, 0.31, 1.0])

    assert list(sensors.Chance(0.3).sample(4, source)) == [True, True, False, False]
    assert sensors.OneOf({"a": 0.3, "none": 0, "b": 0.7}).sample(4, source) == ["a", "a", "b", "b"]


def broken(u):
    raise KeyError("oops")


@pytest.mark.parametrize(
    ("law", "told"),
    [
        (lambda u: u - 0.5, "gives -0.5"),
        (lambda u: math.nan, "gives nan"),
        (broken, "'broken' raised KeyError"),
        (lambda u: math.sin(9 * u) + 2, "rises and falls"),
        (stats.norm(1, 1), "0 or more"),
    ],
)
def test_a_faulty_sensor_is_refused_with_its_key_before_any_replication(law, told):
    with pytest.raises(fleetrel.ScenarioError, match=rf"elements\.part\.life: .*{told}"):
        one_part({"life": fleetrel.sensor(law, "h")})


def test_a_package_adds_a_law_through_an_entry_point(tmp_path, monkeypatch):
    (tmp_path / "morelaws.py").write_text(
        "from fleetrel.sensors import Amount\ndef twice(half: Amount):\n    return lambda u: 2 * half\n"
    )
    (info := tmp_path / "morelaws-1.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: morelaws\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[fleetrel.laws]\ntwice = morelaws:twice\n")
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    assert means(one_part({"life": {"twice": {"half": "1 day"}}}, "100 h"), "compiled")["failures"] == 2
