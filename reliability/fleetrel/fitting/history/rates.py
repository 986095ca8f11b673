"""Failures per vehicle, for which no part's age is needed: a constant rate, or a trend with the vehicle's age."""

import math
from dataclasses import replace

import numpy as np
from scipy import special

from fleetrel.fitting.inference.estimates import GroupFit, ParameterEstimate
from fleetrel.fitting.inference.newton import maximize
from fleetrel.sensors.sources import Floats

_NO_FAILURE = 0.5  # Where none was seen, the rate is that of half a failure: Jeffreys' estimate.
_LEAST_FOR_TREND = 20  # failures
_TREND_SHOWN = 4.0  # the gain in log-likelihood over a constant rate: one time in 200 by chance


def constant_rate(
    name: str, failures: int, use: float, unit: str | None, confidence: float, spent: int = 0
) -> GroupFit:
    """An exponential life whose mean is the parts' `use` for each failure, with the gamma interval of a count.

    So many of the `failures` were `spent` on estimating the use, and don't narrow the interval.
    """
    mean, tails = use / (failures or _NO_FAILURE), np.array([1 + confidence, 1 - confidence]) / 2
    informative = max(failures - spent, 0)
    low, high = mean * (informative or _NO_FAILURE) / special.gammaincinv(informative + _NO_FAILURE, tails)
    estimate = ParameterEstimate(mean, float(low), float(high), 1 / math.sqrt(informative or _NO_FAILURE))
    group = GroupFit.without_curves(name, unit, "exponential", {"mean": estimate}, -failures * (math.log(mean) + 1))
    return replace(group, role="rate", failures=failures)


def trend(
    name: str, ages: Floats, watched: Floats, failures: int, lived: Floats, unit: str | None, confidence: float
) -> GroupFit | None:
    """Crow's power law, as a Weibull life whose repairs restore nothing. None unless the records show a trend.

    Args:
        name: The element's.
        ages: The vehicles' ages at the failures that have one. They set the shape.
        watched: Two rows: the ages between which each vehicle's failures would be among those.
        failures: How many there were in all. They set the scale.
        lived: Two rows: the ages between which each part was in service.
        unit: Of the ages.
        confidence: The intervals' level.
    """
    if len(ages) < _LEAST_FOR_TREND:
        return None
    oldest = float(max(watched.max(), lived.max()))
    log_ages = float(np.log(ages / oldest).sum())

    def log_wear(shape: float, spans: Floats) -> float:
        return float(np.log(np.diff((spans / oldest) ** shape, axis=0).sum()))

    def log_likelihood(point: Floats) -> float:
        shape = math.exp(point[0])
        return float(len(ages) * (point[0] - log_wear(shape, watched)) + (shape - 1) * log_ages)

    def log_scale(log_shape: float) -> float:
        return math.log(oldest) + (log_wear(math.exp(log_shape), lived) - math.log(failures)) / math.exp(log_shape)

    with np.errstate(all="ignore"):
        peak = maximize(log_likelihood, np.zeros(1), np.array([1e-3]), 1e-8 * len(ages))
    log_shape, error = float(peak.point[0]), math.inf if peak.covariance is None else math.sqrt(peak.covariance[0, 0])
    gain = peak.log_likelihood - log_likelihood(np.zeros(1))
    if not (gain > _TREND_SHOWN and abs(log_shape) < math.log(10) and math.isfinite(error)):
        return None
    # The scale errs with the shape, and apart from that with the count.
    with_shape = error * (log_scale(log_shape + 1e-4) - log_scale(log_shape - 1e-4)) / 2e-4
    scale_error = math.hypot(with_shape, math.exp(-log_shape) / math.sqrt(failures))
    estimates = {
        "shape": _with_log_error(log_shape, error, confidence),
        "scale": _with_log_error(log_scale(log_shape), scale_error, confidence),
    }
    total = peak.log_likelihood + len(ages) * (math.log(len(ages) / oldest) - 1)
    group = GroupFit.without_curves(name, unit, "weibull", estimates, total)
    return replace(group, role="rate", failures=failures, correlations=(("shape", "scale", with_shape / scale_error),))


def _with_log_error(log_value: float, error: float, confidence: float) -> ParameterEstimate:
    reach = float(special.ndtri((1 + confidence) / 2)) * error
    return ParameterEstimate(math.exp(log_value), math.exp(log_value - reach), math.exp(log_value + reach), error)


def differ_beyond_chance(failures: Floats, use: Floats) -> bool:
    """Whether vehicles' counts scatter clearly more than they would at one rate, by Pearson's test."""
    expected = use * failures.sum() / use.sum()
    scatter, freedom = float(((failures - expected) ** 2 / expected).sum()), len(use) - 1
    return bool(freedom and scatter > 3 * freedom and special.chdtrc(freedom, scatter) < 1e-3)
