"""The allocator: it gives replications to whatever is still in doubt, within one budget.

Each study only says what is in doubt, and which runs would need how many replications to settle it.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from numbers import Real

from fleetrel.errors import InputError
from fleetrel.studies.constants import BUDGET
from fleetrel.studies.sampling.estimates import estimate
from fleetrel.studies.sampling.metrics import METRICS, Metric
from fleetrel.studies.sampling.runner import MOST_REPLICATIONS, Runner, require_whole
from fleetrel.studies.sampling.runs import Runs
from fleetrel.studies.sampling.samples import Sample

FIXED, REACHED, CAPPED = "fixed count", "precision reached", "cap reached"
INTERRUPTED, LOST = "interrupted", "workers lost"
"""Why a study stopped."""
MOST_UNASKED = 1_000_000  # replications
_GROWTH = 10  # in one round, as early estimates of spread are rough

Doubt = dict[Runs, int]
"""The replications that would bear on one open question. It is empty where no more are allowed."""


def allocate(runner: Runner, doubts: Callable[[], Iterable[Doubt]], stage: str, budget: float = BUDGET) -> bool:
    """Simulate in rounds until nothing is in doubt, and tell whether that was reached.

    Args:
        runner: It runs the replications.
        doubts: Asked before each round for what is open, the most pressing first.
        stage: What to call this in the progress bar.
        budget: The events that may be spent. Runs that have never been tried are run regardless.
    """
    while not runner.interrupted:
        wanted: Doubt = {}
        pending = list(doubts())
        for doubt in pending:
            have = {runs: wanted.get(runs, runs.count) for runs in doubt if runs.stopped_at is None}
            more = {runs: doubt[runs] for runs in have if doubt[runs] > have[runs]}
            cost = sum((count - have[runs]) * runner.effort(runs) for runs, count in more.items() if runs.count)
            if cost <= budget or not all(runs.count for runs in more):
                wanted, budget = wanted | more, budget - cost
        if not wanted:
            return not pending
        runner.extend(wanted, stage)
    return False


def why_stopped(replications: int | None, finished: bool) -> str:
    """Return why a study stopped, given any fixed count of `replications`, and whether it `finished` in its budget."""
    return FIXED if replications else REACHED if finished else CAPPED


def until_precise(
    runner: Runner, samples: Sequence[Sample], metrics: Sequence[Metric], precision: float, most: int | None
) -> bool:
    """Extend some samples together until each metric is precise enough, and tell whether it is.

    Args:
        runner: It runs the replications.
        samples: Each has had its first look.
        metrics: Default: those of `default_targets`.
        precision: How far an interval may reach, as a share of its estimate.
        most: The most replications. Default: as many as the budget allows.
    """
    every = list(dict.fromkeys(sample.runs for sample in samples))
    cap = most or min(runner.affordable(BUDGET, every), MOST_UNASKED)

    def doubts() -> Iterable[Doubt]:
        worst = max(
            _relative_error(sample, metric, runner.confidence)
            for sample in samples
            for metric in metrics or default_targets(sample, runner.confidence)
        )
        if worst > precision:
            count = min(runs.count for runs in every if runs.count)
            growth = min(_GROWTH, max(count - 1, 2))  # the interval from a very few is mostly Student's t
            enough = math.ceil(count * min(1.05 * (worst / precision) ** 2, growth))
            yield dict.fromkeys(every, min(enough, cap))

    return allocate(runner, doubts, "Simulating", math.inf)


def default_targets(sample: Sample, confidence: float) -> list[Metric]:
    """Return cost and downtime, or failures where at a `confidence` a `sample` can have neither."""
    targets = [METRICS["cost"], METRICS["downtime_hours"]]
    return [metric for metric in targets if estimate(sample, metric, confidence).high > 0] or [METRICS["failures"]]


def _relative_error(sample: Sample, metric: Metric, confidence: float) -> float:
    """How far a metric's interval reaches, as a share of it. A share is measured from the nearer of 0 and 1."""
    mean, _, low, high = estimate(sample, metric, confidence, noise_only=True)
    reach, size = max(high - mean, mean - low), metric.scale(mean)
    if not reach > 1e-12 * abs(mean):
        return 0.0
    return reach / size if size > 0 else math.inf


def require_plan(replications: int | None, precision: float | None, max_replications: int | None = None) -> None:
    """Refuse a study's `replications`, `precision` or `max_replications` if they make no sense."""
    if max_replications is not None:
        require_whole("max_replications", max_replications, 2, MOST_REPLICATIONS)
    if replications is not None and precision is not None:
        raise InputError("give replications or precision, not both")
    if replications is not None:
        require_whole("replications", replications, 1, MOST_REPLICATIONS)
    if precision is not None:
        require_share("precision", precision)


def require_share(name: str, value: object) -> None:
    """Refuse the `value` of the argument `name` unless it lies between 0 and 1."""
    if not (isinstance(value, Real) and 0 < float(value) < 1):
        raise InputError(f"{name} is a number between 0 and 1, such as 0.01 for 1%, not {value!r}")


def require_some(samples: Iterable[Sample]) -> None:
    """Where Ctrl-C left one of the `samples` with nothing to keep, pass it on up."""
    if not all(sample.count or sample.runs.stopped_at is not None for sample in samples):
        raise KeyboardInterrupt
