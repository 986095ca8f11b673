"""The textbook's sources and methods, event sensors, and laws from other packages."""

import math
import pickle
import sys

import numpy as np
import pytest
from scipy import stats

import fleetrel
from fleetrel import sensors
from support import means, one_part


def test_the_congruential_source_gives_park_and_millers_check_value():
    source = sensors.Congruential(seed=1)
    source(10_000)
    assert source.state == 1043618065


def test_a_congruential_zero_becomes_one():
    assert list(sensors.Congruential(7, 5, 3, 16)(5) * 16) == [6, 1, 8, 11, 10]
    assert sensors.Congruential(9, 5, 3, 16)(1)[0] == 1


def test_twelve_uniforms_make_a_near_normal_with_no_far_tails():
    law = sensors.TwelveUniformNormal(mean=100, sd=10)
    assert law.sample(1, lambda count: np.full(count, 0.75))[0] == 130
    assert stats.kstest(law.sample(5000, seed=1), stats.norm(100, 10).cdf).pvalue > 1e-3
    assert law.cdf([50, 100, 160]) == pytest.approx([1 / math.factorial(12), 0.5, 1])


def test_rejection_keeps_its_efficiencys_share_of_points():
    law, source, asked = sensors.Rejection(lambda x: x / 2, 0, 2, bound=2), sensors.default_source(1), []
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


@pytest.mark.parametrize(
    "law",
    [
        sensors.Chance(0.3),
        sensors.OneOf({"a": 0.5, "b": 0.5}),
        sensors.Exponential(mean=5),
        sensors.TwelveUniformNormal(9, 1),
        sensors.Rejection(lambda x: x, 0, 1, 1),
    ],
)
def test_samples_differ_unless_seeded(law):
    assert len({law.sample(1)[0] for _ in range(200)}) > 1
    seeded = list(law.sample(50, seed=7))
    assert seeded == list(law.sample(50, np.random.default_rng(7))) == list(law.sample(50, 7))
    assert seeded != list(law.sample(50, seed=8))


@pytest.mark.parametrize(
    "law",
    [
        sensors.Exponential(mean=5),
        sensors.Exponential(rate=0.2),
        sensors.Weibull(mean=5, sd=1, location=2),
        sensors.Lognormal(mean=5, cv=0.4),
        sensors.Normal(mean=5, sd=0.5),
        sensors.Gamma(shape=2, mean=5),
        sensors.Uniform(min=0, max=10),
        sensors.Triangular(min=1, mode=2, max=12),
        sensors.Discrete(values=[2, 6], shares=[0.25, 0.75]),
        sensors.Empirical(values=[1, 5, 9]),
        sensors.Density(points=[(4, 0), (5, 3), (6, 0)]),
        sensors.Mixture([sensors.Constant(4), sensors.Exponential(6)], [0.5, 0.5]),
        sensors.FirstOf([sensors.Exponential(10), sensors.Exponential(10)]),
    ],
)
def test_each_law_is_a_class_with_a_scenario_files_parameters(law):
    assert law.mean == pytest.approx(5, rel=1e-5)
    assert {law: "hashable"}[pickle.loads(pickle.dumps(law))]


@pytest.mark.parametrize(
    ("law", "given", "told"),
    [
        (sensors.Exponential, {"mean": 5, "rate": 2}, "give mean, or rate"),
        (sensors.Exponential, {"rate": 0}, "rate must be above 0"),
        (sensors.Weibull, {"shape": 2, "mean": 5, "cv": 0.3}, "or mean and cv"),
        (sensors.Gamma, {"mean": 5, "cv": -1}, "cv must be above 0"),
        (sensors.Uniform, {"mean": 5, "cv": 0.6}, "below zero"),
    ],
)
def test_parameters_that_make_no_one_law_are_refused(law, given, told):
    with pytest.raises(fleetrel.SensorError, match=told):
        law(**given)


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
