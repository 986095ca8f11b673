"""A sample's estimates, and the gaps between samples, with every doubt in their intervals.

There are four: the noise of simulation, failures that were seen too seldom, fitted parameters, and a long run that
hasn't quite settled. More replications lessen only the first two, so rules for stopping ask for `noise_only`.
"""

import math
from collections.abc import Iterable, Mapping

import numpy as np

from fleetrel.sensors.sources import Floats
from fleetrel.statistics.intervals import Estimate, interval, student_estimate
from fleetrel.studies.sampling.long_run import HALFWAY_COST
from fleetrel.studies.sampling.metrics import METRICS, Metric
from fleetrel.studies.sampling.rare_events import RareEvent, allowance, net_events
from fleetrel.studies.sampling.samples import Sample

_SURE_DRIFT = 0.995


def estimate(
    sample: Sample, metric: Metric, confidence: float, count: int | None = None, *, noise_only: bool = False
) -> Estimate:
    """A metric, from a sample's first `count` replications."""
    mean, pulls = sample.linearised(metric, count)
    count, se = len(pulls), sample.sets.noise(pulls)
    if metric.between_events and math.isfinite(mean):
        turned = Metric("", "", "", "", metric.bottom or "", metric.top)
        rate = estimate(sample, turned, confidence, count, noise_only=noise_only)
        return Estimate(mean, se, 1 / rate.high, 1 / rate.low if rate.low else math.inf)
    down, up = _allowances(sample.rare_events(metric, count).values(), count, confidence)
    found = widened(student_estimate(mean, se, count, confidence), down, up)
    if not metric.signed:
        low, high = (float(end[0]) for end in interval(mean, se, count, confidence, metric.most))
        found = found._replace(low=min(low, found.low) if down else low, high=max(high, found.high) if up else high)
    if not noise_only:
        found = _with_lasting_doubts(found, pulls, {sample: 1}, metric, confidence)
    return found if metric.signed else found._replace(low=max(found.low, 0.0), high=min(found.high, metric.most))


def difference(
    sample: Sample,
    base: Sample,
    metric: Metric,
    confidence: float,
    count: int | None = None,
    *,
    noise_only: bool = False,
    fit_confidence: float | None = None,
) -> Estimate:
    """One sample's metric less another's, paired replication by replication.

    `fit_confidence` is for the fitted parameters, whose doubt is the same however often a run looks.
    """
    count = count or min(sample.count, base.count)
    if sample is base:
        return Estimate(0.0, 0.0, 0.0, 0.0)
    (mean, pulls), (base_mean, base_pulls) = sample.linearised(metric, count), base.linearised(metric, count)
    if abs(mean - base_mean) <= 1e-11 * abs(base_mean) and np.allclose(pulls, base_pulls, 0, 1e-11 * abs(base_mean)):
        mean, pulls = base_mean, base_pulls  # they differ by rounding alone
    gap = student_estimate(mean - base_mean, sample.sets.noise(pulls - base_pulls), count, confidence)
    uses = [each.mean(METRICS["running_hours"], count) for each in (sample, base)]
    events = net_events(sample.rare_events(metric, count), base.rare_events(metric, count), *uses)
    gap = widened(gap, *_allowances(events, count, confidence))
    if noise_only:
        return gap
    return _with_lasting_doubts(gap, pulls - base_pulls, {sample: 1, base: -1}, metric, fit_confidence or confidence)


def drift(signs: Mapping[Sample, int], count: int) -> float:
    """How far a sum of long-run costs surely moved, between halfway through the run and its end."""
    moves = sum(sign * (each.total("cost", count) - each.total(HALFWAY_COST, count)) for each, sign in signs.items())
    mean = float(np.mean(moves))
    moved = student_estimate(abs(mean), next(iter(signs)).sets.noise(np.asarray(moves - mean)), count, _SURE_DRIFT)
    return moved.low if moved.low > 0 else 0.0


def widened(found: Estimate, down: float, up: float) -> Estimate:
    """With an independent doubt that reaches so far each way."""
    low = found.mean - math.hypot(found.mean - found.low, down) if down else found.low
    return found._replace(low=low, high=found.mean + math.hypot(found.high - found.mean, up) if up else found.high)


def _allowances(events: Iterable[RareEvent], count: int, confidence: float) -> tuple[float, float]:
    """Downwards, and upwards."""
    listed = list(events)
    down, up = (allowance((each for each in listed if sign * each.size > 0), count, confidence) for sign in (-1, 1))
    return down, up


def _with_lasting_doubts(
    found: Estimate, pulls: Floats, signs: Mapping[Sample, int], metric: Metric, confidence: float
) -> Estimate:
    found = widened(found, *next(iter(signs)).sets.reaches(pulls, confidence))
    moved = drift(signs, len(pulls)) if metric.long_run else 0.0
    return found._replace(low=found.low - moved, high=found.high + moved)
