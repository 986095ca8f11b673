"""Other libraries' distributions and fitted models, as sensors."""

import math

import lifelines
import numpy as np
import pytest
import surpyval
from reliability import Distributions
from scipy import stats

import fleetrel
from fleetrel.model.rules import draws
from fleetrel.model.setup.laws import to_law
from fleetrel.scenario.values.measures import parse_span

WEAR = Distributions.Weibull_Distribution(alpha=9, beta=2)


def values_at(law, hazards):
    """As a simulation finds them."""
    measure = parse_span(fleetrel.sensor(law, "h"))
    assert len(measure.sensor.table.starts) < 3000
    return [draws.value_at(to_law(measure), hazard) for hazard in hazards]


@pytest.mark.parametrize("law", [WEAR, surpyval.Weibull.from_params([9, 2]), stats.weibull_min(2, scale=9)])
def test_a_weibull_law_from_each_library(law):
    measure = parse_span(fleetrel.sensor(law, "mi"))
    assert measure.mean == pytest.approx(1.609344 * 4.5 * math.sqrt(math.pi), rel=1e-5)
    assert measure.upper == math.inf


@pytest.mark.parametrize(
    "law", [stats.truncnorm(-2, np.inf, 500, 100), stats.invgauss(0.5, scale=40), stats.foldnorm(2)]
)
def test_a_tail_is_right_where_the_librarys_quantiles_are_not(law):
    hazards = [0.01, 1, 10, 40, 200]
    assert -law.logsf(values_at(law, hazards)) == pytest.approx(hazards, rel=1e-4)


def test_parts_that_never_fail_never_do():
    dead, failed, lasting = values_at(Distributions.DSZI_Model(WEAR, DS=0.8, ZI=0.1), -np.log([0.95, 0.55, 0.19]))
    assert (dead, failed) == pytest.approx((0, 9 * math.sqrt(math.log(2))), rel=1e-5)  # 45% is 10% and half of 70%
    assert lasting > 1e20


def test_combined_models_are_exact():
    risks = Distributions.Competing_Risks_Model([WEAR, Distributions.Exponential_Distribution(Lambda=1 / 9)])
    assert values_at(risks, [2, 6]) == pytest.approx([9, 18], rel=1e-5)
    mixed = Distributions.Mixture_Model([WEAR, Distributions.Exponential_Distribution(Lambda=2 / 9)], [0.3, 0.7])
    assert values_at(mixed, [-math.log(0.3 / math.e + 0.7 / math.e**2)]) == pytest.approx([9], rel=1e-5)


def test_fitted_lifelines_models():
    lives = [2, 4, 4, 10]
    assert values_at(lifelines.ExponentialFitter().fit(lives), [1, 50]) == pytest.approx([5, 250], rel=1e-3)
    assert values_at(lifelines.KaplanMeierFitter().fit(lives), -np.log([0.9, 0.5, 0.1])) == [2, 4, 10]
    model = lifelines.WeibullFitter().fit(lives)
    law, scale = fleetrel.sensor(model, "km").sensor, model.lambda_
    model.fit([200, 300, 900])
    assert law.quantile(1 - 1 / math.e) == pytest.approx(scale)


@pytest.mark.parametrize(
    ("model", "told"),
    [
        (lifelines.WeibullFitter(), "fit it first"),
        (lifelines.CoxPHFitter(), "covariates"),
        (lifelines.WeibullAFTFitter(), "covariates"),
        (lifelines.KaplanMeierFitter().fit([1, 2], [1, 0]), "last 50.0% fail"),
    ],
)
def test_a_model_that_is_no_one_law_is_refused(model, told):
    with pytest.raises(fleetrel.SensorError, match=told):
        fleetrel.sensor(model, "km")
