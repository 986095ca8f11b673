"""Ranking and selection. The order of two alternatives is theirs alone, and no winner is named inside the noise."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property, cmp_to_key
from itertools import pairwise

import numpy as np

from fleetrel.statistics.intervals import NOTHING, Estimate
from fleetrel.statistics.selection import chances_best
from fleetrel.studies.constants import BUDGET
from fleetrel.studies.deciding.aim import require_defined
from fleetrel.studies.deciding.experiment import Alternative, Experiment
from fleetrel.studies.deciding.pairs import Pair
from fleetrel.studies.deciding.standing import Standing
from fleetrel.studies.sampling.allocator import Doubt, allocate, require_some
from fleetrel.studies.sampling.estimates import estimate
from fleetrel.studies.sampling.metrics import LONG_RUN_COST


class Ranking:
    """Some alternatives, on the replications so far."""

    def __init__(self, experiment: Experiment, alternatives: Sequence[Alternative]) -> None:
        self.experiment, self.alternatives = experiment, list(dict.fromkeys(alternatives))
        self.standings = {alternative: Standing.of(experiment, alternative) for alternative in self.alternatives}

    def pair(self, first: Alternative, second: Alternative | None = None) -> Pair:
        """Return how a `first` stands against a `second`, which by default is the leader."""
        return Pair.of(self.experiment, first, second or self.leader)

    @cached_property
    def order(self) -> list[Alternative]:
        """Those that meet the constraints come first, then those whose workshop does better, then the cheaper."""
        return sorted(self.alternatives, key=cmp_to_key(self._compare))

    @property
    def leader(self) -> Alternative:
        return self.order[0]

    @cached_property
    def allowed(self) -> list[Alternative]:
        """Those that may be recommended, best first."""
        return [
            alternative
            for alternative in self.order
            if not self.standings[alternative].violation and not self._is_outdone(alternative)
        ]

    @cached_property
    def contenders(self) -> list[Alternative]:
        """The leader's rivals that aren't ruled out beyond doubt."""
        return [
            alternative
            for alternative in self.order[1:]
            if not self.standings[alternative].is_ruled_out and not self._is_outdone(alternative)
        ]

    @property
    def winner(self) -> Alternative | None:
        """The leader, if it surely may be recommended, and beats every contender."""
        is_sure = self.leader in self.allowed and not self.standings[self.leader].open_checks
        losses = (self.pair(rival).verdict.first_loses for rival in self.contenders)
        return self.leader if is_sure and all(losses) else None

    @property
    def safest(self) -> Alternative:
        """The best whose constraints are met beyond doubt, as far as they have been tried. Or else the leader."""
        sure = (alternative for alternative in self.allowed if not self.standings[alternative].is_too_close)
        return next(sure, self.leader)

    def value(self, alternative: Alternative) -> Estimate:
        """Return an `alternative`'s metric, placed so that it agrees with its gap to the leader."""
        aim, confidence, pair = self.experiment.aim, self.experiment.runner.confidence, self.pair(alternative)
        found = estimate(pair.samples[0], aim.metric, confidence)
        luck = pair.samples[1].mean(aim.metric) + aim.sign * pair.mean_gap - found.mean
        return found.shifted(luck) if math.isfinite(luck) else found

    def chances(self) -> dict[Alternative, float]:
        """Return the chance that each is truly best."""
        pairs = [self.pair(alternative, self.allowed[0]) for alternative in self.allowed]
        if (count := min((pair.count for pair in pairs), default=0)) < 2:
            return dict.fromkeys(self.alternatives, math.nan)
        latest = [pair.latest for pair in pairs]
        gaps = [NOTHING, *(verdict.gap for verdict in latest[1:])]
        residuals = np.array([pair.residuals[:count] - pair.residuals[:count].mean() for pair in pairs])
        shares = chances_best(gaps, residuals, latest[-1].confidence, self.experiment.runner.seed)
        return dict.fromkeys(self.alternatives, 0.0) | dict(zip(self.allowed, shares.tolist(), strict=True))

    def doubts(self, settle_ties: bool) -> Iterator[Doubt]:
        """Yield what leaves it open which is best and, to `settle_ties`, whether that beats those which can't gain."""
        for alternative in dict.fromkeys((self.leader, self.safest)):
            yield from self.standings[alternative].doubts(with_untried=True)
        leads = self.leader in self.allowed
        for rival in self.contenders:
            verdict = self.pair(rival).verdict
            if not (leads and verdict.gap.low > 0):
                yield from self.standings[rival].doubts(with_untried=False)
            if leads and verdict.is_open and (settle_ties or verdict.could_gain):
                yield self.pair(rival).doubt

    def doubts_on_order(self) -> Iterator[Doubt]:
        """Yield what leaves it open how each of the rest stands against the next."""
        for better, worse in pairwise(self.allowed[1:]):
            if self.pair(worse, better).verdict.is_open:
                yield self.pair(worse, better).doubt

    def _compare(self, first: Alternative, second: Alternative) -> int:
        own, other = self.standings[first], self.standings[second]
        if own.violation != other.violation:
            return 1 if own.violation > other.violation else -1
        outdone = own.is_outdone_by(other) - other.is_outdone_by(own)
        return outdone or int(np.sign(self.pair(first, second).mean_gap))

    def _is_outdone(self, alternative: Alternative) -> bool:
        """Whether its workshop falls behind, or it has an objection, and another that could be chosen does better."""
        own, others = self.standings[alternative], (other for other in self.standings.values() if not other.violation)
        return bool(own.objections or own.lateness.least) and any(map(own.is_outdone_by, others))


def rank(
    experiment: Experiment,
    alternatives: Sequence[Alternative],
    stage: str,
    budget: float = BUDGET,
    settle_ties: bool = False,
) -> Ranking:
    """Simulate until the best is known, and return the ranking.

    Args:
        experiment: That of the alternatives.
        alternatives: Those on offer.
        stage: What to call this in the progress bar.
        budget: The events that may be spent after the first look.
        settle_ties: To go on until the leader beats or ties with each rival, as naming a winner needs.
    """
    begin(experiment, alternatives, stage)
    tried = [
        alternative
        for alternative in alternatives
        if experiment.sample(alternative).count or not experiment.runner.interrupted
    ]
    require_some(map(experiment.sample, tried or alternatives))
    allocate(experiment.runner, lambda: Ranking(experiment, tried).doubts(settle_ties), stage, budget)
    return Ranking(experiment, tried)


def begin(experiment: Experiment, alternatives: Sequence[Alternative], stage: str) -> None:
    """Give some `alternatives` of an `experiment` their first look at each other, in a `stage` of the progress bar."""
    aim, everyone = experiment.aim, [experiment.written, *alternatives]
    by_look_ahead = {experiment.look_ahead(alternative): alternative for alternative in everyone}
    pairs = [Pair.of(experiment, alternative, other) for alternative in everyone for other in by_look_ahead.values()]
    experiment.first_look((pair.samples[0] for pair in pairs), stage)
    require_defined(aim.metric, [experiment.sample(alternative) for alternative in alternatives])
    for constraint in aim.constraints:
        hours = Standing.of(experiment, experiment.written).periods(constraint)[-1]
        samples = [
            alternative.sample(hours and experiment.look_ahead(alternative, experiment.written))
            for alternative in alternatives
        ]
        experiment.first_look(samples, stage)
        require_defined(constraint.metric, samples)


def look_past_horizon(experiment: Experiment, alternatives: Sequence[Alternative]) -> None:
    """Where the user asked an `experiment` for a cost over the horizon, try the `alternatives` in the long run too."""
    aim = experiment.aim
    if aim.metric.is_cost and not aim.metric.long_run and not (aim.catalogue.processes or aim.horizon_reason):
        begin(experiment.by(LONG_RUN_COST), alternatives, "Looking past the horizon")
