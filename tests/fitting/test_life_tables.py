import json
import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from fleetrel.errors import InputError
from fleetrel.fitting import fit
from fleetrel.sensors import InUnit, Weibull

HEAVILY_CENSORED = pd.DataFrame({"km": [1, 2, 3, 4, 5] + [6] * 100, "failed": [1] * 5 + [0] * 100})
TRUE_LAWS = {
    "exponential": (lambda mean: stats.expon(scale=mean), {"mean": 900}),
    "weibull": (lambda shape, scale: stats.weibull_min(shape, scale=scale), {"shape": 2.2, "scale": 900}),
    "lognormal": (lambda median, sigma: stats.lognorm(sigma, scale=median), {"median": 900, "sigma": 0.6}),
    "gamma": (lambda shape, scale: stats.gamma(shape, scale=scale), {"shape": 3, "scale": 300}),
    "normal": (lambda mean, sd: stats.truncnorm(-mean / sd, np.inf, mean, sd), {"mean": 900, "sd": 150}),
}


def lives(km, failed=1, **others):
    return pd.DataFrame({"km": km, "failed": failed, **others})


def test_heavy_censoring():
    fitted = fit(HEAVILY_CENSORED, "km", "failed", law="weibull")
    assert fitted.parameters == pytest.approx({"shape": 1.2155, "scale": 71.83}, rel=1e-4)
    assert fitted.sensor == InUnit(Weibull(**fitted.parameters), "km")


@pytest.mark.parametrize("factor", [1e-3, 1e3, 1e9])
def test_the_unit_changes_neither_shape_nor_bounds(factor):
    base, scaled = (
        fit(HEAVILY_CENSORED.assign(km=HEAVILY_CENSORED["km"] * by), "km", "failed", law="weibull").summary
        for by in (1, factor)
    )
    bounds = ["value", "low", "high"]
    assert np.isfinite(scaled[bounds]).all(axis=None)
    assert scaled[bounds].to_numpy() == pytest.approx(base[bounds].to_numpy() * [[1], [factor]], rel=1e-3)


@pytest.mark.parametrize("law", TRUE_LAWS)
def test_each_law_comes_back_from_censored_lives_with_late_entry(law):
    make, truth = TRUE_LAWS[law]
    random = np.random.default_rng(1)
    life, entry = make(**truth).rvs(20_000, random), random.uniform(-600, 600, 20_000).clip(0)
    end = entry + random.uniform(1, 2500, 20_000)
    table = lives(np.minimum(life, end), life < end, entry=entry)[life > entry]
    fitted = fit(table, "km", "failed", "entry", confidence=0.999)
    assert fitted.law == law
    for name, estimate in fitted.only.estimates.items():
        assert estimate.low < truth[name] < estimate.high
    found = make(**fitted.parameters)
    ends = np.where(table["failed"], found.logpdf(table["km"]), found.logsf(table["km"]))
    assert fitted.log_likelihood == pytest.approx((ends - found.logsf(table["entry"])).sum(), abs=1e-3)


def test_lognormal_repair_times_get_students_interval():
    logs = np.log([2, 3, 3.5, 6, 11])
    estimates = fit(pd.DataFrame({"hours": np.exp(logs)}), "hours", law="lognormal").only.estimates
    median, sigma = estimates["median"], estimates["sigma"]
    student = np.exp(stats.t.interval(0.95, 4, logs.mean(), stats.sem(logs)))
    assert (median.low, median.high) == pytest.approx(student, rel=1e-3)
    assert (median.error, sigma.error) == pytest.approx((logs.std() / 5**0.5, 10**-0.5), rel=1e-3)


def test_exponential_interval_holds_its_level():
    mean = fit(lives([10, 20, 40, 130]), "km", law="exponential").only.estimates["mean"]
    assert mean.value == pytest.approx(50)
    pivot = stats.chi2(8)  # of twice the total life over the true mean
    assert pivot.cdf(400 / mean.low) - pivot.cdf(400 / mean.high) == pytest.approx(0.95, abs=0.002)


@pytest.mark.slow
def test_intervals_hold_the_truth_with_five_failures():
    ages = np.sort(np.random.default_rng(2).weibull(2, (200, 20)))
    table = lives(np.minimum(ages, ages[:, [4]]).ravel(), (ages <= ages[:, [4]]).ravel(), run=np.arange(4000) // 20)
    shapes = fit(table, "km", "failed", law="weibull", by="run").summary.query("parameter == 'shape'")
    assert 0.91 <= ((shapes["low"] < 2) & (shapes["high"] > 2)).mean() <= 0.99


@pytest.mark.parametrize(("shape", "words"), [(3, "is shown"), (1, "not shown"), (0.5, "come early")])
def test_wear_out_verdict(shape, words):
    fitted = fit(lives(stats.weibull_min(shape).ppf((np.arange(40) + 0.5) / 40)), "km")
    assert fitted.wears_out == (shape > 1)
    assert words in fitted.notes[0]
    assert fitted.law == ("exponential" if shape == 1 else "weibull")


@pytest.mark.parametrize(
    ("table", "message"), [(lives([5, 6], 0), "no failures"), (lives([5]), "one failure and nothing else")]
)
def test_refusals_say_why(table, message):
    with pytest.raises(InputError, match=message):
        fit(table, "km", "failed")


def test_a_law_with_no_peak_leaves_the_others():
    ranking = fit(lives([1, 2, 5, 30, 200, 4000]), "km").ranking.set_index("law")
    assert "no peak" in ranking.loc["normal", "problem"]
    assert ranking["log_likelihood"].notna().sum() == 4


def test_a_group_with_no_failures_leaves_the_others():
    fitted = fit(lives([1, 3, 9, 9], [1, 1, 0, 0], part=["Pump", "pump ", "Pump", "fan"]), "km", "failed", by="part")
    assert fitted["Pump"].parameters == pytest.approx({"mean": 6.5})
    with pytest.raises(InputError, match="no failures"):
        fitted["fan"]


def test_unusable_rows_are_listed():
    table = lives([5, None, -1, 4, 7, 6, 8, 29], entry=[0, 0, 0, 4, None, 0, 0, 0])
    fitted = fit(table, "km", "failed", "entry", law="exponential")
    assert fitted.set_aside["line"].tolist() == [2, 3, 4, 8]
    assert fitted.parameters == pytest.approx({"mean": 6.5})
    assert len(json.loads(json.dumps(fitted.to_dict(), allow_nan=False))["set_aside"]) == 4


def test_kaplan_meier_with_late_entry():
    fitted = fit(lives([2, 3, 4, 6, 7], [1, 0, 1, 1, 0], entry=[0, 0, 0, 2, 3]), "km", "failed", "entry")
    curve = fitted.kaplan_meier
    assert curve["at_risk"].tolist() == [3, 3, 2]
    assert curve["survival"].tolist() == pytest.approx([2 / 3, 4 / 9, 2 / 9])
    assert curve["low"][0] == pytest.approx((2 / 3) ** math.exp(1.96 * 6**-0.5 / math.log(1.5)), rel=1e-3)
    assert fitted.probability_plot["probability"].tolist() == pytest.approx([1 / 6, 4 / 9, 2 / 3])


@pytest.mark.parametrize(
    ("header", "unit"),
    [
        ("Mileage (km)", "km"),
        ("exit_miles", "mi"),
        ("Пробег, км", "km"),
        ("engineHours", "h"),
        ("mileage", None),
        ("1000 km", None),
        ("тыс. км", None),
        ("km or hours", None),
    ],
)
def test_the_unit_is_read_from_the_header_and_never_guessed(header, unit):
    assert fit(pd.DataFrame({header: [1, 2, 4]}), header).unit == unit


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"law": "weibul"}, "did you mean 'weibull'"),
        ({"confidence": 95}, "such as 0.95"),
        ({"unit": "furlongs"}, "no unit"),
        ({"entry": "entry_miles"}, "convert one"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(InputError, match=message):
        fit(lives([1, 2, 4], entry_miles=0), "km", **options)
