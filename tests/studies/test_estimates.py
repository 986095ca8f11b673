"""Estimates, their intervals, and the runner that gathers them."""

import math
import signal

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import fleetrel
from fleetrel.statistics.moments import Moments
from support import SCENARIOS, WEIBULL, agrees, exponential, one_part

POISSON = one_part({"life": exponential("100 h"), "failure_cost": 7})
TWO_STATE = one_part({"life": exponential("100 h"), "new": {"time": exponential("10 h")}}, "50 h")
VANS = fleetrel.load(SCENARIOS / "delivery-vans.yaml")


def test_moments_keep_their_digits_and_merge():
    rows, pair = 1e9 + np.array([[1.0, 3], [2, 2], [3, 1]]), np.array([[0], [1]])
    merged = Moments.of(rows[:1].copy(), pair).merge(Moments.of(rows[1:].copy(), pair))
    assert (list(merged.mean), list(merged.variance), list(merged.covariance)) == ([1e9 + 2] * 2, [1, 1], [-1])


@pytest.mark.parametrize(("engine", "count", "scenario"), [("compiled", 600, VANS), ("simpy", 80, VANS)])
@pytest.mark.slow
def test_the_numbers_are_the_same_for_any_number_of_workers(engine, count, scenario):
    one, two = (fleetrel.run(scenario, count, jobs=jobs, engine=engine) for jobs in (1, 2))
    for name in ("summary", "replications", "elements", "timeline", "budget"):
        pd.testing.assert_frame_equal(getattr(one, name), getattr(two, name), check_exact=True)


def test_seeds_differ_and_are_recorded():
    default, first, second = (fleetrel.run(POISSON, 20, seed=seed) for seed in (None, 1, 2))
    assert default.replications.equals(first.replications)
    assert not first.replications.equals(second.replications)
    assert (second.seed, second.scenario, second.version) == (2, POISSON, fleetrel.__version__)


@pytest.mark.parametrize(
    ("scenario", "metric", "exact", "plan"),
    [
        (POISSON, "cost", 70, {"replications": 30}),
        (POISSON, "hours_between_failures", 100, {"replications": 30}),
        (POISSON, "cost", 70, {"precision": 0.02}),
        (TWO_STATE, "availability", 10 / 11 + (1 - math.exp(-5.5)) / 60.5, {"precision": 0.1}),
    ],
)
@pytest.mark.slow
def test_95_percent_intervals_hold_the_exact_value_about_that_often(scenario, metric, exact, plan):
    rows = [fleetrel.run(scenario, seed=seed, engine="compiled", **plan).summary.loc[metric] for seed in range(300)]
    assert 0.91 <= np.mean([row["low"] <= exact <= row["high"] for row in rows]) <= 0.985


@pytest.mark.slow
def test_a_rare_events_interval_does_not_fall_short():
    rare = POISSON.edit({"horizon": "2 h"})
    rows = [fleetrel.run(rare, 100, seed=seed, engine="compiled").summary.loc["failures"] for seed in range(200)]
    assert np.mean([row["low"] <= 0.02 <= row["high"] for row in rows]) >= 0.94


def test_an_event_never_seen_has_an_honest_high_and_an_impossible_one_has_none():
    result = fleetrel.run(one_part({"life": WEIBULL, "failure_cost": 50, "new": {"time": "2 h"}}, "10 h"), 100)
    high, rate = result.summary["high"], -math.log(0.025) / 100
    assert result.summary["mean"]["failures"] == 0
    assert list(high[["failures", "cost"]]) == pytest.approx([rate, 50 * rate])
    assert 1.6 * rate < high["downtime_hours"] <= 2 * rate  # the horizon cuts a job that starts in its last 2 h
    assert result.summary["low"]["availability"] == pytest.approx(1 - high["downtime_hours"] / 10)
    assert result.elements.query("element == 'part' and metric == 'failures'")["high"].item() == pytest.approx(rate)
    assert high["road_calls"] == high["services"] == 0
    assert fleetrel.run(one_part({"life": "20 h"}, "10 h"), 5).summary["high"]["failures"] == 0


def test_a_shortfall_that_no_replication_saw_is_not_ruled_out():
    part = {"life": exponential("100 h"), "new": {"time": "0.1 h"}}
    summary = fleetrel.run(one_part(part, truck={"vehicles": 4, "required": 1}), 5).summary
    assert (summary["mean"]["shortfall_hours"], summary["high"]["road_calls"]) == (0, 0)
    assert summary["high"]["shortfall_hours"] == pytest.approx(-0.1 * math.log(0.025) / 5, rel=0.03)


def test_the_precision_rule_reaches_its_target_or_says_that_it_did_not():
    result = fleetrel.run(POISSON, engine="compiled")
    cost = result.summary.loc["cost"]
    assert cost["high"] - cost["mean"] <= 0.01 * cost["mean"]
    assert len(result.replications) == pytest.approx(1.96**2 / 10 / 0.01**2, rel=0.3)
    capped = fleetrel.run(POISSON, max_replications=250, engine="compiled")
    assert (capped.about.stopped, len(capped.replications)) == ("cap reached", 250)
    assert "reached its cap of 250" in repr(capped)


def test_a_ratio_is_of_totals_and_undefined_without_a_denominator():
    result = fleetrel.run(POISSON.edit({"horizon": "50 h"}), 400)
    total = result.replications.sum()
    assert result.summary["mean"]["hours_between_failures"] == pytest.approx(total["running_hours"] / total["failures"])
    assert result.summary["mean"][["cost_per_km", "bay_utilisation", "fill_rate"]].isna().all()
    assert result.correlation()["cost"]["failures"] == pytest.approx(1)


def test_budgets_survival_timeline_and_failure_flow_follow_poissons_law():
    truck = {"vehicles": 4, "distance_per_day": "240 km", "starting_age": "90000 km"}
    result = fleetrel.run(
        one_part({"life": exponential("3504 km"), "failure_cost": 1}, "2 years", truck, scatter=0),
        4000,
        engine="compiled",
    )
    assert list(result.budget["cost"]) == pytest.approx(list(stats.poisson(100).ppf([0.1, 0.5, 0.9])) * 2, abs=1)
    assert result.b10_life["low"] < -3504 * math.log(0.9) < result.b10_life["high"] < 1.15 * result.b10_life["low"]
    assert list(result.survival["mean"]) == pytest.approx(list(np.exp(-result.survival["use"] / 3504)), abs=0.015)
    assert all(agrees(row, 1000 / 3504) for _, row in result.mileage.iterrows())
    assert all(agrees(row, 100 / 12) for _, row in result.timeline.query("metric == 'failures'").iterrows())
    assert result.mileage["start"].min() <= 90_000 < result.mileage["end"].min()


def test_the_timeline_follows_the_two_state_curve():
    rows = fleetrel.run(TWO_STATE, 40_000, engine="compiled").timeline.query("metric == 'availability'")
    for _, row in rows.iterrows():
        a, b = 24 * row["start_day"], 24 * row["end_day"]
        assert agrees(row, 10 / 11 + (math.exp(-0.11 * a) - math.exp(-0.11 * b)) / (1.21 * (b - a)))


def test_sizing_gives_each_from_the_other_two():
    assert fleetrel.size_study(probability=0.5, precision=0.01).replications == 9604
    assert fleetrel.size_study(sd=1, replications=10).precision == pytest.approx(2.262 / math.sqrt(10), rel=1e-3)
    assert fleetrel.size_study(sd=1, replications=10, precision=3.250 / math.sqrt(10)).confidence == pytest.approx(
        0.99, abs=1e-4
    )
    assert fleetrel.size_study(sd=1, precision=0.716).replications == 10


@pytest.mark.parametrize(
    "arguments",
    [
        {"replications": 0},
        {"replications": 2.5},
        {"precision": 5},
        {"replications": 9, "precision": 0.1},
        {"seed": -1},
        {"jobs": 0},
        {"engine": "fast"},
        {"confidence": 95},
        {"metrics": ["costs"]},
    ],
)
def test_a_bad_argument_is_named(arguments):
    with pytest.raises(fleetrel.InputError, match=next(iter(arguments)).rstrip("s")):
        fleetrel.run(POISSON, **arguments)


def test_a_job_of_many_hours_is_refused_before_it_starts():
    with pytest.raises(fleetrel.InputError, match="would take hours"):
        fleetrel.run(POISSON.edit({"horizon": "900 years"}), 5_000_000)


def test_an_interrupt_keeps_the_finished_replications():
    def interrupt(stage, done, total):
        if done:
            signal.raise_signal(signal.SIGINT)

    with pytest.warns(UserWarning, match="partial"):
        result = fleetrel.run(VANS, 5000, engine="compiled", jobs=1, progress=interrupt)
    assert result.partial
    assert result.replications.equals(fleetrel.run(VANS, len(result.replications), engine="compiled").replications)
