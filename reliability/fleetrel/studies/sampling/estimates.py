"""A sample's estimates, and the paired differences between samples, with every doubt in their intervals.

There are three: the noise of simulation, failures that were seen too seldom, and fitted parameters.
More replications lessen only the first two, so rules for stopping ask for `noise_only`.
"""

import math
from collections.abc import Iterable

import numpy as np

from fleetrel.statistics.intervals import (
    NO_SPREAD,
    NOTHING,
    UNKNOWN,
    Estimate,
    Spread,
    interval,
    rare_event_reach,
    student_estimate,
)
from fleetrel.studies.sampling.metrics import METRICS, Metric
from fleetrel.studies.sampling.rare_events import RareEvent, net_events
from fleetrel.studies.sampling.samples import Sample


def estimate(
    sample: Sample, metric: Metric, confidence: float, count: int | None = None, *, noise_only: bool = False
) -> Estimate:
    """Estimate a metric.

    Args:
        sample: The replications.
        metric: What to estimate.
        confidence: Of the interval.
        count: To use only the first so many replications.
        noise_only: To leave out the doubt in fitted parameters.
    """
    if not (count := sample.count if count is None else count):
        return UNKNOWN
    mean, residuals = sample.linearised(metric, count)
    se = sample.runs.sets.noise(residuals)
    if metric.between_events and math.isfinite(mean):
        turned = Metric("", "", "", "", metric.bottom or "", metric.top)
        rate = estimate(sample, turned, confidence, count, noise_only=noise_only)
        return Estimate(mean, se, 1 / rate.high, 1 / rate.low if rate.low else math.inf)
    down, up = _reaches(sample.rare_events(metric, count).values(), count, confidence)
    found = student_estimate(mean, se, count, confidence).widened(down, up)
    if bounded := not metric.signed and not mean < 0:  # selling vehicles can make a cost negative
        unseen = float(metric.per_replication and not se)
        low, high = (float(end[0]) for end in interval(mean, se, count, confidence, metric.most, unseen))
        found = found._replace(low=min(low, found.low) if down else low, high=max(high, found.high) if up else high)
    if not noise_only:
        found = found.widened(*sample.runs.sets.reaches(residuals, confidence))
    return found._replace(low=max(found.low, 0.0), high=min(found.high, metric.most)) if bounded else found


def difference(
    sample: Sample,
    base: Sample,
    metric: Metric,
    confidence: float,
    count: int | None = None,
    *,
    noise_only: bool = False,
    usual: Spread = NO_SPREAD,
) -> Estimate:
    """Estimate one sample's metric less another's, paired replication by replication.

    Args:
        sample: The first.
        base: The one that is taken from it.
        metric: What to estimate.
        confidence: Of the interval.
        count: To use only the first so many replications.
        noise_only: To leave out the doubt in fitted parameters.
        usual: The spread of other such differences, to go by where replications are very few.
    """
    if not (count := min(sample.count, base.count) if count is None else count):
        return UNKNOWN
    if sample is base:
        return NOTHING
    (mean, own), (base_mean, others) = sample.linearised(metric, count), base.linearised(metric, count)
    gap, residuals, rounding = mean - base_mean, own - others, 1e-11 * abs(base_mean)
    if abs(gap) <= rounding and np.abs(residuals).max() <= rounding:
        gap, residuals = 0.0, np.zeros(count)
    sets = sample.runs.sets
    uses = [side.mean(METRICS["running_hours"], count) for side in (sample, base)]
    events = net_events(sample.rare_events(metric, count), base.rare_events(metric, count), *uses)
    found = student_estimate(gap, *usual.pooled(sets.noise(residuals), count), confidence)
    found = found.widened(*_reaches(events, count, confidence))
    return found if noise_only else found.widened(*sets.reaches(residuals, confidence))


def _reaches(events: Iterable[RareEvent], count: int, confidence: float) -> tuple[float, float]:
    """Downwards, and upwards."""
    listed = [(event.size, event.seen) for event in events]
    down = rare_event_reach((event for event in listed if event[0] < 0), count, confidence)
    return down, rare_event_reach((event for event in listed if event[0] > 0), count, confidence)
