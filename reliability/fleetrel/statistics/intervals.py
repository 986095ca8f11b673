"""Confidence intervals that stay honest when an event was seen rarely, or not at all."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from fleetrel.sensors.sources import Floats

FEW_EVENTS = 50


class Estimate(NamedTuple):
    mean: float
    se: float
    low: float
    high: float


def t_value(count: int, confidence: float) -> float:
    """Student's t for a two-sided interval on the mean of `count` values."""
    return float(special.stdtrit(count - 1, (1 + confidence) / 2)) if count > 1 else math.nan


def unseen_rate(count: int, confidence: float) -> float:
    """The most often, a replication, that an event could happen and yet be missed by `count` of them."""
    return -math.log((1 - confidence) / 2) / count


def interval(
    mean: ArrayLike, se: ArrayLike, count: int, confidence: float, most: ArrayLike = math.inf, unseen: ArrayLike = 0.0
) -> tuple[Floats, Floats]:
    """The low and high ends for quantities that lie between 0 and `most`.

    Student's interval, except where few replications stray from the nearer bound. There it is the gamma
    interval for so many events. `unseen` is the size of an event that could have happened, but never did.
    """
    mean, se, most, unseen = np.broadcast_arrays(*(np.atleast_1d(x) * 1.0 for x in (mean, se, most, unseen)))
    from_top = most - mean < mean
    gap = np.where(from_top, most - mean, mean)
    reach = t_value(count, confidence) * se
    near, far = gap - reach, gap + reach + unseen * unseen_rate(count, confidence)
    with np.errstate(all="ignore"):
        rare = (gap > 0) & (se * math.sqrt(count) > gap) & (gap * gap < FEW_EVENTS * se * se)
    events, size, tail = (gap[rare] / se[rare]) ** 2, se[rare] ** 2 / gap[rare], (1 - confidence) / 2
    near[rare] = size * special.gammaincinv(events, tail)
    far[rare] = np.maximum(far[rare], size * special.gammaincinv(events + 1, 1 - tail))
    near, far = np.maximum(near, 0.0), np.minimum(far, most)
    low = np.where(from_top, mean - (far - gap), near)
    return low, np.where(from_top, mean + (gap - near), far)


def student_estimate(mean: float, se: float, count: int, confidence: float) -> Estimate:
    reach = t_value(count, confidence) * se
    return Estimate(mean, se, mean - reach, mean + reach)


def standard_error(values: Floats) -> float:
    return float(np.std(values - values[0], ddof=1)) / math.sqrt(len(values)) if len(values) > 1 else math.nan
