"""Confidence intervals that stay honest when an event was seen rarely, or not at all."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from fleetrel.sensors.sources import Floats

FEW_EVENTS = 50
"""Below this count, an event's own lopsided interval matters."""
_FEW_REPLICATIONS = 6  # with fewer, Student's t is large: 12.7 for two, against 2.6


class Estimate(NamedTuple):
    mean: float
    se: float
    low: float
    high: float

    @property
    def is_clear(self) -> bool:
        """Whether its interval leaves out 0."""
        return self.low > 0 or self.high < 0

    @property
    def width(self) -> float:
        return self.high - self.low

    def shifted(self, by: float) -> "Estimate":
        return Estimate(self.mean + by, self.se, self.low + by, self.high + by)

    def scaled(self, factor: float) -> "Estimate":
        ends = (factor * self.low, factor * self.high)[:: 1 if factor >= 0 else -1]
        return Estimate(factor * self.mean, abs(factor) * self.se, *ends)

    def widened(self, down: float, up: float) -> "Estimate":
        """Add an independent doubt that reaches so far each way."""
        low = self.mean - math.hypot(self.mean - self.low, down) if down else self.low
        high = self.mean + math.hypot(self.high - self.mean, up) if up else self.high
        return self._replace(low=low, high=high)


UNKNOWN = Estimate(math.nan, math.nan, math.nan, math.nan)
NOTHING = Estimate(0.0, 0.0, 0.0, 0.0)


class Spread(NamedTuple):
    """How much one replication varies, as far as some have shown."""

    variance: float
    freedom: int
    """Its degrees of freedom."""

    def pooled(self, se: float, count: int) -> tuple[float, int]:
        """Return a standard error `se` of `count` replications with this spread counted in, and the count it is worth.

        It lends only what brings them up to a few. Replications that are all alike have no noise to be unsure of.
        """
        lent = min(self.freedom, _FEW_REPLICATIONS - count)
        if lent <= 0 or se == 0:
            return se, count
        own = se**2 * count * (count - 1) if count > 1 else 0.0
        return math.sqrt((own + lent * self.variance) / (count - 1 + lent) / count), count + lent


NO_SPREAD = Spread(math.nan, 0)


def t_value(count: int, confidence: float) -> float:
    """Return Student's t for a two-sided interval, at a `confidence`, on the mean of `count` values."""
    return float(special.stdtrit(count - 1, (1 + confidence) / 2)) if count > 1 else math.nan


def unseen_rate(count: int, confidence: float) -> float:
    """Return the highest rate per replication, at a `confidence`, of an event that `count` of them all missed."""
    return -math.log((1 - confidence) / 2) / count


def interval(
    mean: ArrayLike, se: ArrayLike, count: int, confidence: float, most: ArrayLike = math.inf, unseen: ArrayLike = 0.0
) -> tuple[Floats, Floats]:
    """Return the low and high ends for quantities that can't be negative.

    It is Student's interval, except where few replications stray from the nearer bound. There it is the gamma
    interval for so many events.

    Args:
        mean: Each quantity's estimate.
        se: Its standard error.
        count: The replications.
        confidence: Of the intervals.
        most: Its upper bound.
        unseen: The size of an event that could have happened, but never did.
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


def rare_event_reach(events: Iterable[tuple[float, float]], count: int, confidence: float) -> float:
    """Return how much further than Student's an interval must reach, in quadrature.

    Student's interval knows only what happened. An event's count has an exact Poisson limit, which is further.

    Args:
        events: For each kind of event, its size and how often it was seen.
        count: The replications.
        confidence: Of the interval.
    """
    level = (1 + confidence) / 2
    z, squares = float(special.ndtri(level)), 0.0
    for size, seen in events:
        squares += size**2 * ((float(special.gammaincinv(seen + 1, level)) - seen) ** 2 - z * z * seen)
    return math.sqrt(squares) / count


def ratio_of_means(top: Floats, bottom: Floats | None = None) -> tuple[float, Floats]:
    """Return the mean of `top` over that of `bottom`, and each value's residual by the delta method."""
    mean_top, mean_bottom = _mean(top), 1.0 if bottom is None else _mean(bottom)
    if not mean_bottom > 0:
        return math.nan, np.full(len(top), np.nan)
    ratio = mean_top / mean_bottom
    return ratio, top - ratio if bottom is None else (top - ratio * bottom) / mean_bottom


def _mean(values: Floats) -> float:
    """Exact where all are alike."""
    return float(values[0] + (values - values[0]).mean()) if len(values) else math.nan
