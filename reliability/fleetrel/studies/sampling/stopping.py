"""How many replications to run: a fixed count, or enough for a precision."""

import math
from collections.abc import Sequence
from numbers import Real

from fleetrel.errors import InputError
from fleetrel.studies.sampling.estimates import estimate
from fleetrel.studies.sampling.metrics import METRICS, Metric
from fleetrel.studies.sampling.runner import MOST_REPLICATIONS, SIMPY_SLOWDOWN, Runner, require_whole
from fleetrel.studies.sampling.samples import Sample

DEFAULT_PRECISION = 0.01
FIXED, REACHED, CAPPED, INTERRUPTED = "fixed count", "precision reached", "cap reached", "interrupted"
LOST = "workers lost"
MOST_UNASKED = 1_000_000  # replications
_FLOOR_EVENTS, _CAP_EVENTS = 2e6, 1.5e8
_GROWTH = 10  # in one round, as early estimates of spread are rough


def require_plan(replications: int | None, precision: float | None, max_replications: int | None = None) -> None:
    if max_replications is not None:
        require_whole("max_replications", max_replications, 2, MOST_REPLICATIONS)
    if replications is not None and precision is not None:
        raise InputError("give replications or precision, not both")
    if replications is not None:
        require_whole("replications", replications, 1, MOST_REPLICATIONS)
    if precision is not None:
        require_share("precision", precision)


def require_share(name: str, value: object) -> None:
    if not (isinstance(value, Real) and 0 < float(value) < 1):
        raise InputError(f"{name} is a number between 0 and 1, such as 0.01 for 1%, not {value!r}")


def floor_for(samples: Sequence[Sample]) -> int:
    """The fewest replications whose spread is trusted: 200, or down to 10 where each is very large."""
    effort = max(sample.effort * (SIMPY_SLOWDOWN / 10 if sample.recipe.processes else 1) for sample in samples)
    return int(min(max(_FLOOR_EVENTS / effort, 10), 200))


def cap_for(runner: Runner, samples: Sequence[Sample], given: int | None) -> int:
    """The most replications: about a minute's worth, unless told."""
    if given is not None:
        return int(given)
    return max(min(runner.affordable(_CAP_EVENTS, samples), MOST_UNASKED), floor_for(samples))


def default_targets(sample: Sample, confidence: float) -> list[Metric]:
    """Cost and downtime, which is unavailability. Failures, where neither can be anything but 0."""
    targets = [METRICS["cost"], METRICS["downtime_hours"]]
    return [m for m in targets if estimate(sample, m, confidence).high > 0] or [METRICS["failures"]]


def relative_error(sample: Sample, metric: Metric, confidence: float) -> float:
    """How far a metric's interval reaches, as a share of it. A share is measured from the nearer of 0 and 1."""
    mean, _, low, high = estimate(sample, metric, confidence, noise_only=True)
    reach, size = max(high - mean, mean - low), metric.scale(mean)
    if not reach > 1e-12 * abs(mean):
        return 0.0
    return reach / size if size > 0 else math.inf


def run_to_precision(
    runner: Runner, samples: Sequence[Sample], precision: float, metrics: Sequence[Metric], count: int, most: int | None
) -> str:
    """Extend the samples together, from `count` up to `most`, until all are precise enough. Returns why it stopped."""
    while True:
        runner.extend(samples, count)
        if runner.interrupted:
            return INTERRUPTED
        worst = max(
            relative_error(sample, metric, runner.confidence)
            for sample in samples
            for metric in metrics or default_targets(sample, runner.confidence)
        )
        if worst <= precision:
            return REACHED
        if count >= (cap := cap_for(runner, samples, most)):
            return CAPPED
        count = min(math.ceil(count * min(1.05 * (worst / precision) ** 2, _GROWTH)), cap)


def replicate(
    runner: Runner,
    samples: Sequence[Sample],
    replications: int | None,
    precision: float | None,
    metrics: Sequence[Metric] = (),
    max_replications: int | None = None,
) -> str:
    """Run as the user asked. Returns why it stopped."""
    runner.probe(samples, int(replications or floor_for(samples)))
    if replications is None:
        count = min(floor_for(samples), cap_for(runner, samples, max_replications))
        return run_to_precision(runner, samples, precision or DEFAULT_PRECISION, metrics, count, max_replications)
    runner.extend(samples, int(replications))
    return INTERRUPTED if runner.interrupted else FIXED


def require_some(samples: Sequence[Sample]) -> int:
    """The replications that all samples have. With none, Ctrl-C left nothing to keep, so it goes on up."""
    if not (count := min(sample.count for sample in samples)):
        raise KeyboardInterrupt
    return count
