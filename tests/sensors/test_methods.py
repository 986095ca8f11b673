"""The textbook's sources and methods, event sensors, and laws from other packages."""

import math
import pickle
import sys

import numpy as np
import pytest
from scipy import interpolate, stats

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
        (sensors.Uniform, {"mean": -5, "cv": 0.6}, "mean must be above 0"),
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


TIMES = [6, 8, 9, 9.5, 10, 12]
WEAR = stats.weibull_min(2, scale=90_000)


@pytest.mark.parametrize(
    "law",
    [
        stats.gaussian_kde(TIMES),
        stats.gaussian_kde(TIMES).evaluate,
        stats.gaussian_kde([0.2, 0.25, 0.4]),
        stats.gaussian_kde([80_000, 90_000, 95_000]),
        stats.ecdf(TIMES).cdf.evaluate,
        interpolate.interp1d([0, *TIMES], np.linspace(0, 1, 7)),
        WEAR.pdf,
        WEAR.cdf,
        WEAR.sf,
        stats.expon(scale=0.3).pdf,
        stats.gamma(0.5, scale=9).pdf,
        lambda x: 1 - math.exp(-x / 9),
    ],
)
def test_a_density_or_a_function_of_chances_is_not_taken_for_quantiles(law):
    with pytest.raises(fleetrel.ScenarioError, match=r"elements\.part\.life: .*densities or chances"):
        one_part({"life": fleetrel.sensor(law, "h")})


def test_a_hazard_is_not_taken_for_quantiles():
    with pytest.raises(fleetrel.SensorError, match="give the distribution"):
        fleetrel.sensor(sensors.Weibull(2, 9).hazard, "h")


@pytest.mark.parametrize("function", [WEAR.pdf, WEAR.sf])
def test_what_falls_is_not_taken_for_a_distribution_function(function):
    with pytest.raises(fleetrel.SensorError, match="falls as x grows"):
        sensors.FromCdf(function)


@pytest.mark.parametrize(
    ("function", "mean"),
    [
        (lambda u: u, 0.5),
        (lambda u: 0.2, 0.2),
        (lambda u: -0.1 * math.log(u), 0.1),
        (lambda u: 0.1 * u ** (-1 / 3), 0.15),  # Pareto's law
        (lambda u: np.interp(u, [0, 1], [0.5, 1]), 0.75),
        (interpolate.interp1d([0, 1], [0.2, 0.4]), 0.3),
        (stats.beta(2, 6).ppf, 0.25),
        (stats.expon(scale=0.25).isf, 0.25),
    ],
)
def test_a_quantile_function_may_have_small_values(function, mean):
    assert sensors.as_sensor(function).mean == pytest.approx(mean, rel=1e-5)


BELOW_ZERO = [
    (sensors.Normal(mean=0, sd=1), stats.norm()),
    (sensors.Normal(mean=-30, sd=2), stats.norm(-30, 2)),
    (sensors.Normal(mean=1, sd=1), stats.norm(1, 1)),
    (sensors.TwelveUniformNormal(mean=0, sd=1), stats.irwinhall(12, loc=-6)),
    (sensors.Uniform(min=-3, max=1), stats.uniform(-3, 4)),
    (sensors.Uniform(mean=0, sd=3**-0.5), stats.uniform(-1, 2)),
    (sensors.Triangular(-5, -4, -1), stats.triang(0.25, -5, 4)),
    (sensors.Weibull(2, 3, location=-2), stats.weibull_min(2, -2, 3)),
    (sensors.Rejection(lambda x: 1 - abs(x), -1, 1, bound=1), stats.triang(0.5, -1, 2)),
    (sensors.FromCdf(stats.logistic.cdf, low=-math.inf), stats.logistic()),
    (sensors.Mixture([sensors.Uniform(-1, 0), sensors.Uniform(0, 3)], [0.25, 0.75]), stats.uniform(-1, 4)),
    (sensors.Scaled(sensors.Normal(1, 1), 2), stats.norm(2, 2)),
    (sensors.as_sensor(lambda u: 4 * u - 1), stats.uniform(-1, 4)),
    (sensors.as_sensor(stats.gumbel_l()), stats.gumbel_l()),
]


@pytest.mark.parametrize(("law", "exact"), BELOW_ZERO)
def test_a_sensor_alone_may_go_below_zero(law, exact):
    shares = [0.001, 0.1, 0.5, 0.9, 0.999]
    assert exact.cdf(law.quantile(shares)) == pytest.approx(shares, abs=1e-6)
    assert law.cdf(exact.ppf(shares)) == pytest.approx(shares, abs=1e-6)
    assert law.mean == pytest.approx(exact.mean(), abs=1e-5)
    assert stats.kstest(law.sample(300, seed=1), exact.cdf).pvalue > 1e-3


@pytest.mark.parametrize("law", [*(law for law, _ in BELOW_ZERO), sensors.Constant(-1), sensors.Empirical([-1, 900])])
def test_a_life_time_or_price_may_not(law):
    hours = fleetrel.sensor(law, "h")
    for part in ({"life": hours}, {"life": "9 h", "new": {"time": hours}}, {"life": "9 h", "new": {"price": law}}):
        with pytest.raises(fleetrel.ScenarioError, match=r"elements\.part\..*0 or more"):
            one_part(part)


def test_separate_values_may_be_negative():
    law = sensors.Discrete([-4, -1, 2], [0.25, 0.25, 0.5])
    assert (law.mean, *law.cdf([-5, -4, 0])) == pytest.approx((-0.25, 0, 0.25, 0.5))


@pytest.mark.parametrize(
    "law",
    [sensors.Normal(30, 10), sensors.Scaled(sensors.Normal(3, 1), 10), sensors.FirstOf([sensors.Normal(30, 10)])],
)
def test_a_scenario_cuts_off_a_normal_laws_slight_tail(law):
    life = one_part({"life": fleetrel.sensor(law, "h")}).elements["part"].life
    assert life.mean == pytest.approx(stats.truncnorm(-3, np.inf, 30, 10).mean(), rel=1e-6)


def test_a_law_can_be_cut_off_on_purpose():
    life = one_part({"life": fleetrel.sensor(sensors.CutAtZero(sensors.Normal(0, 1)), "h")}).elements["part"].life
    assert life.mean == pytest.approx(math.sqrt(2 / math.pi), rel=1e-6)


def test_a_package_adds_a_law_through_an_entry_point(tmp_path, monkeypatch):
    (tmp_path / "morelaws.py").write_text(
        "from fleetrel.sensors import Amount\ndef twice(half: Amount):\n    return lambda u: 2 * half\n"
    )
    (info := tmp_path / "morelaws-1.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: morelaws\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[fleetrel.laws]\ntwice = morelaws:twice\n")
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    assert means(one_part({"life": {"twice": {"half": "1 day"}}}, "100 h"), "compiled")["failures"] == 2
