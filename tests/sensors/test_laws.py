"""Each law against its distribution, as a sensor and as the table that simulations draw from."""

import math

import numpy as np
import pytest
from scipy import stats

import fleetrel
from fleetrel import sensors
from fleetrel.model.rules import draws
from fleetrel.model.setup.laws import to_law
from fleetrel.scenario.values.measures import parse_span

TAILS = [1e-9, 1e-6, 1e-3, 0.02, 0.1, 0.37, 0.5, 0.8, 0.97, 1 - 1e-3, 1 - 1e-6]
HOURS = {"mean": "40 h", "sd": "10 h"}
SIGMA = math.sqrt(math.log(1 + 1 / 16))
LAWS = [
    ({"exponential": {"mean": "40 h"}}, stats.expon(scale=40)),
    ({"weibull": {"mean": "40 h", "cv": 1}}, stats.expon(scale=40)),
    ({"weibull": {"mean": "40 h", "cv": math.sqrt(5)}}, stats.weibull_min(0.5, scale=20)),  # Γ(5) ÷ Γ(3)² = 6
    ({"gamma": {"mean": "40 h", "cv": 0.5}}, stats.gamma(4, scale=10)),
    ({"lognormal": {"mean": "40 h", "cv": 0.25}}, stats.lognorm(SIGMA, scale=40 * math.exp(-(SIGMA**2) / 2))),
    ({"normal": {"mean": "40 h", "cv": 0.25}}, stats.truncnorm(-4, np.inf, 40, 10)),
    ({"uniform": {"mean": "40 h", "cv": 0.5 / math.sqrt(3)}}, stats.uniform(20, 40)),
    (fleetrel.sensor(sensors.Exponential(rate=0.025), "h"), stats.expon(scale=40)),
    (fleetrel.sensor(stats.norm(40, 10), "h"), stats.truncnorm(-4, np.inf, 40, 10)),
    ({"weibull": {"shape": 0.6, "scale": "40 h"}}, stats.weibull_min(0.6, scale=40)),
    ({"weibull": {"shape": 2, "mean": "40 h", "location": "10 h"}}, stats.weibull_min(2, 10, 60 / math.sqrt(math.pi))),
    ({"lognormal": HOURS}, stats.lognorm(SIGMA, scale=40 * math.exp(-(SIGMA**2) / 2))),
    ({"lognormal": {"median": "40 h", "sigma": 1.5}}, stats.lognorm(1.5, scale=40)),
    ({"normal": HOURS}, stats.truncnorm(-4, np.inf, 40, 10)),
    ({"gamma": {"shape": 0.5, "mean": "40 h"}}, stats.gamma(0.5, scale=80)),
    ({"gamma": {"shape": 30, "scale": "2 h"}}, stats.gamma(30, scale=2)),
    ({"uniform": {"min": "30 min", "max": "2 h"}}, stats.uniform(0.5, 1.5)),
    ({"triangular": {"min": "1 h", "mode": "2 h", "max": "5 h"}}, stats.triang(0.25, 1, 4)),
    ({"density": {"points": [["0 h", 0], ["1 h", 7], ["3 h", 7], ["4 h", 0]]}}, stats.trapezoid(0.25, 0.75, 0, 4)),
    ({"first_of": [{"exponential": {"mean": "30 h"}}, {"exponential": {"mean": "60 h"}}]}, stats.expon(scale=20)),
    (
        {
            "mixture": [
                {"share": "25%", "uniform": {"min": "0 h", "max": "1 h"}},
                {"share": "75%", "uniform": {"min": "1 h", "max": "4 h"}},
            ]
        },
        stats.uniform(0, 4),
    ),
    (fleetrel.sensor(lambda u: -40 * math.log(u), "h"), stats.expon(scale=40)),
    (fleetrel.sensor(lambda u: 40 * (u / (1 - u)) ** (1 / 3), "h"), stats.fisk(3, scale=40)),
    (fleetrel.sensor(sensors.FromCdf(lambda x: 1 - math.exp(-((x / 9) ** 2))), "h"), stats.weibull_min(2, scale=9)),
    (fleetrel.sensor(stats.invgauss(0.5, scale=40), "h"), stats.invgauss(0.5, scale=40)),
    (fleetrel.sensor(sensors.Rejection(lambda x: 6 * x * (1 - x), 0, 1, 1.5), "h"), stats.beta(2, 2)),
]


@pytest.mark.parametrize(("written", "exact"), LAWS)
def test_a_law_has_its_quantiles_mean_and_hazard(written, exact):
    measure = parse_span(written)
    law, close = to_law(measure), {"rel": 1e-5, "abs": 2e-5 * exact.median()}
    assert measure.sensor.quantile(TAILS) == pytest.approx(exact.ppf(TAILS), **close)
    assert [draws.exceeded_by(law, round((1 - p) * draws.LOTS)) for p in TAILS] == pytest.approx(
        exact.ppf(TAILS), **close
    )
    assert [draws.hazard_at(law, x) for x in exact.ppf(TAILS[2:-1])] == pytest.approx(
        -np.log1p(-np.array(TAILS[2:-1])), rel=1e-4
    )
    assert measure.mean == pytest.approx(exact.mean(), rel=1e-5)
    assert stats.kstest(measure.sensor.sample(3000, seed=1), exact.cdf).pvalue > 1e-3


@pytest.mark.parametrize(
    ("written", "age", "hazard"),
    [
        ({"weibull": {"shape": 3, "scale": "1 h"}}, 100, 1e6),
        ({"gamma": {"shape": 2, "scale": "1 h"}}, 5000, 5000 - math.log(5001)),
        ({"normal": {"mean": "10 h", "sd": "1 h"}}, 110, -stats.norm.logsf(100)),
        ({"lognormal": {"median": "1 h", "sigma": 0.1}}, math.exp(6), -stats.norm.logsf(60)),
    ],
)
def test_the_hazard_holds_where_survival_underflows(written, age, hazard):
    law = to_law(parse_span(written))
    assert draws.hazard_at(law, age) == pytest.approx(hazard, rel=1e-5)
    assert draws.value_at(law, hazard) == pytest.approx(age, rel=1e-5)


@pytest.mark.parametrize(
    "written",
    [
        {"discrete": {"values": ["1 h", "2 h", "7 h"], "shares": ["25%", "50%", "25%"]}},
        {"empirical": {"values": ["2 h", "7 h", "1 h", "2 h"]}},
        {"mixture": {"sensors": ["1 h", "2 h", "7 h"], "shares": [0.25, 0.5, 0.25]}},
    ],
)
def test_a_law_of_separate_values_gives_only_those_in_their_shares(written):
    law = to_law(parse_span(written))
    drawn = [draws.exceeded_by(law, round((i + 0.5) / 2000 * draws.LOTS)) for i in range(2000)]
    assert {value: drawn.count(value) for value in set(drawn)} == {1: 500, 2: 1000, 7: 500}
    assert draws.hazard_at(law, 2) == pytest.approx(math.log(4))


def test_the_streams_are_uniform_and_their_purposes_unrelated():
    stream, rows = draws.branch(1, 2), []
    for _ in range(20_000):
        stream = draws.advance(stream)
        rows.append([draws.uniform(stream, purpose) for purpose in (draws.LIFE, draws.WORK, draws.MODE)])
    columns = np.array(rows).T
    assert min(stats.kstest(column, "uniform").pvalue for column in columns) > 1e-3
    assert np.abs(np.corrcoef([*columns[:, 1:], columns[0, :-1]]) - np.eye(4)).max() < 4 / math.sqrt(20_000)


@pytest.mark.parametrize(("shape", "memoryless"), [(1, True), (1.001, False)])
def test_only_a_law_that_is_exponential_has_its_hazard_taken_as_such(shape, memoryless):
    law = to_law(parse_span({"weibull": {"shape": shape, "scale": "50 h"}}))
    assert law.memoryless == memoryless
    assert draws.hazard_at(law, 5000.0) == pytest.approx(100**shape, rel=1e-6)
    assert draws.value_at(law, 100**shape) == pytest.approx(5000, rel=1e-6)
