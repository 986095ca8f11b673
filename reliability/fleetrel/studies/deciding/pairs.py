"""Whether one alternative beats another. That depends only on those two, the scenario as written and the seed.

A pair is looked at after more and more replications, and the first look that settles it gives its verdict.
"""

import math
from dataclasses import dataclass

import numpy as np

from fleetrel.scenario import Scenario
from fleetrel.scenario.values.units import YEAR
from fleetrel.sensors.sources import Floats
from fleetrel.statistics.intervals import NO_SPREAD, NOTHING, UNKNOWN, Estimate, Spread, student_estimate, t_value
from fleetrel.statistics.selection import confidence_at_look
from fleetrel.studies.constants import BEYOND_DOUBT, DRIFT_OF_GAP
from fleetrel.studies.deciding.experiment import Alternative, Experiment
from fleetrel.studies.sampling.allocator import Doubt
from fleetrel.studies.sampling.batches import DRIFT
from fleetrel.studies.sampling.estimates import difference
from fleetrel.studies.sampling.look_ahead import planned_lives
from fleetrel.studies.sampling.metrics import DEPRECIATED, Metric, metric_named
from fleetrel.studies.sampling.samples import Sample

_OVER_HORIZON = metric_named("present_cost" + DEPRECIATED)


@dataclass(frozen=True)
class Verdict:
    gap: Estimate = UNKNOWN
    """How much worse the first is. Where the pair is unsettled, its interval also holds the horizon's gap."""
    confidence: float = 0.95
    is_open: bool = True
    """Whether more replications could change it."""
    could_gain: bool = True
    """Whether noise alone leaves room for the first to be better by enough to matter."""
    matters: bool = False
    """Whether the gap is more than a tie."""
    unsettled: bool = False
    depends_on_keeping: bool = False
    """Whether each is surely the cheaper: one over the horizon, and the other over the look-ahead."""

    @property
    def first_loses(self) -> bool:
        return self.matters and self.gap.low > 0


class Pair:
    def __init__(self, experiment: Experiment, first: Alternative, second: Alternative) -> None:
        self.experiment, self.first, self.second = experiment, first, second
        self.hours = experiment.look_ahead(first, second) if experiment.aim.metric.long_run else None
        """The look-ahead over which the two are weighed, or None for the horizon."""
        self.samples = self.over(self.hours)
        self._verdicts: dict[int, Verdict] = {}

    @classmethod
    def of(cls, experiment: Experiment, first: Alternative, second: Alternative) -> "Pair":
        """Return the `experiment`'s one record of how a `first` alternative stands against a `second`."""
        return experiment.remember((first, second), lambda: cls(experiment, first, second))

    def over(self, hours: float | None) -> tuple[Sample, Sample]:
        return self.first.sample(hours), self.second.sample(hours)

    @property
    def count(self) -> int:
        """The replications that both have."""
        return min(sample.count for sample in self.samples)

    @property
    def mean_gap(self) -> float:
        """How much worse the first seems. A metric that is undefined for want of an event counts as the best."""
        aim = self.experiment.aim
        undefined = -math.inf if aim.metric.between_events else math.inf
        means = (aim.sign * sample.mean(aim.metric, self.count) for sample in self.samples)
        first, second = (undefined if math.isnan(mean) else mean for mean in means)
        return first - second if first != second else 0.0

    @property
    def residuals(self) -> Floats:
        """Of that gap, in each replication."""
        aim = self.experiment.aim
        first, second = (sample.linearised(aim.metric, self.count)[1] for sample in self.samples)
        return np.nan_to_num(aim.sign * (first - second))

    @property
    def spread(self) -> Spread:
        """Of the noise in that gap."""
        if self.count < 2:
            return NO_SPREAD
        return Spread(self.experiment.sets.noise(self.residuals) ** 2 * self.count, self.count - 1)

    def difference(
        self, metric: Metric | None = None, *, noise_only: bool = False, usual: Spread = NO_SPREAD
    ) -> Estimate:
        """Return the first's metric less the second's, from all their replications.

        Args:
            metric: Default: the aim's.
            noise_only: To leave out the doubt in fitted parameters.
            usual: The spread of other such differences, to go by where replications are very few.
        """
        chosen, confidence = metric or self.experiment.aim.metric, self.experiment.runner.confidence
        return difference(*self.samples, chosen, confidence, noise_only=noise_only, usual=usual)

    def gap(self, *, noise_only: bool = False, usual: Spread = NO_SPREAD) -> Estimate:
        """Return the same as a loss: how much worse the first is."""
        return self.difference(noise_only=noise_only, usual=usual).scaled(self.experiment.aim.sign)

    @property
    def verdict(self) -> Verdict:
        return self._walk()[0]

    @property
    def latest(self) -> Verdict:
        """The same from all the replications that both have, which gives the narrower interval for a report."""
        look = sum(count <= self.count for count in self.experiment.looks(self.samples))
        return self._at(max(look, 1), self.count)

    @property
    def doubt(self) -> Doubt:
        """The replications that the next look needs."""
        verdict, count = self._walk()
        samples = (*self.samples, *(self.over(None) if verdict.unsettled else ()))
        return {sample.runs: count for sample in samples if count}

    def stake(self, count: int | None = None, *, beyond_doubt: bool = True) -> float:
        """Return the cost at stake: that of the priced items in which the two differ, to the cheaper of them.

        For a metric that is no cost, it is the metric's own size.

        Args:
            count: To use only the first so many replications.
            beyond_doubt: Or else every item counts that differs at all.
        """
        metric, count = self.experiment.aim.metric, count or self.count
        if not metric.is_cost:
            return metric.scale(self.samples[1].mean(metric, count))
        own, others = (sample.item_costs(count) for sample in self.samples)
        nothing, keys = np.zeros(count), list(own | others)
        first, second = (np.array([costs.get(key, nothing) for key in keys]) for costs in (own, others))
        gaps, means = first - second, np.abs([first.mean(axis=1), second.mean(axis=1)])
        rounding = 1e-9 * means.max(axis=0)
        if beyond_doubt and count > 1:
            reach = t_value(count, BEYOND_DOUBT) * gaps.std(axis=1, ddof=1) / math.sqrt(count)
            differs = np.abs(gaps.mean(axis=1)) > reach + rounding
        else:
            differs = np.abs(gaps).max(axis=1) > rounding
        per = float(self.samples[1].total(metric.bottom, count).mean()) if metric.bottom else 1.0
        return float(means[:, differs].sum(axis=1).min()) / per if per else math.nan

    def _walk(self) -> tuple[Verdict, int]:
        """The verdict so far, and the count that its next look needs, which is 0 if there is to be none."""
        verdict = Verdict()
        if self.first is self.second or any(sample.runs.stopped_at is not None for sample in self.samples):
            return Verdict(NOTHING if self.first is self.second else UNKNOWN, is_open=False), 0
        for look, count in enumerate(self.experiment.looks(self.samples), start=1):
            if count > self.count:
                return self._at(1, self.count) if look == 1 else verdict, count
            verdict = self._verdicts.get(count) or self._at(look, count)
            if verdict.unsettled and min(sample.count for sample in self.over(None)) < count:
                return verdict, count
            self._verdicts[count] = verdict
            if not verdict.is_open:
                break
        return verdict, 0

    def _at(self, look: int, count: int) -> Verdict:
        if count < 2:
            return Verdict()
        aim, precision, plain = self.experiment.aim, self.experiment.precision, self.experiment.runner.confidence
        confidence = confidence_at_look(plain, look)
        noise = difference(*self.samples, aim.metric, confidence, count, noise_only=True).scaled(aim.sign)
        gap = self._with_fits(noise, count)
        tolerance = precision * self.stake(count, beyond_doubt=False)
        negligible = -tolerance <= noise.low and noise.high <= tolerance
        more_runs_would_not_help = noise.width < gap.width / 3
        tie = precision * self.stake(count)
        settled, unsettled, reverses = gap.is_clear, self._drifts(count, gap, tie), False
        if unsettled:
            early = self._over_horizon(confidence, count)
            settled = gap.is_clear and early.is_clear
            reverses = settled and gap.mean * early.mean < 0
            gap = gap._replace(low=float(np.minimum(gap.low, early.low)), high=float(np.maximum(gap.high, early.high)))
        is_open = not (settled or negligible or more_runs_would_not_help)
        return Verdict(gap, confidence, is_open, not noise.low >= -tolerance, abs(gap.mean) > tie, unsettled, reverses)

    def _with_fits(self, noise: Estimate, count: int) -> Estimate:
        """The doubt in fitted parameters is the same however often a study looks."""
        experiment = self.experiment
        if experiment.sets.size == 1:
            return noise
        first, second = (sample.linearised(experiment.aim.metric, count)[1] for sample in self.samples)
        residuals = experiment.aim.sign * (first - second)
        return noise.widened(*experiment.sets.reaches(residuals, experiment.runner.confidence))

    def _drifts(self, count: int, gap: Estimate, tie: float) -> bool:
        """Whether the gap is still moving at the end. Two that differ in when vehicles retire go by the look-ahead."""
        if self.hours is None or renewal_of(self.first.scenario) != renewal_of(self.second.scenario):
            return False
        first, second = (sample.total(DRIFT, count) for sample in self.samples)
        return least_drift(first - second, self.experiment) > max(tie, DRIFT_OF_GAP * abs(gap.mean))

    def _over_horizon(self, confidence: float, count: int) -> Estimate:
        """The gap over the horizon alone, as a yearly figure."""
        samples, years = self.over(None), self.first.scenario.horizon.value / YEAR
        count = min(count, *(sample.count for sample in samples))
        return difference(*samples, _OVER_HORIZON, confidence, count).scaled(self.experiment.aim.sign / years)


def renewal_of(scenario: Scenario) -> object:
    """Return all that says when a `scenario`'s vehicles retire, and what replaces them."""
    successors = {name: kind.successor for name, kind in scenario.fleet.items() if kind.successor}
    return planned_lives(scenario), successors, scenario.purchases


def least_drift(drifts: Floats, experiment: Experiment) -> float:
    """Return how far from 0 the mean of some replications' `drifts` is beyond doubt, in an `experiment`."""
    mean = float(drifts.mean())
    return student_estimate(abs(mean), experiment.sets.noise(drifts - mean), len(drifts), BEYOND_DOUBT).low
