"""Ranking candidates that share their luck, without naming a winner inside the noise."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import count as count_from

import numpy as np

from fleetrel.sensors.sources import Floats
from fleetrel.statistics.intervals import Estimate, t_value
from fleetrel.studies.deciding.aims import require_defined
from fleetrel.studies.deciding.candidates import Candidate
from fleetrel.studies.deciding.constraints import Margins
from fleetrel.studies.deciding.judge import Judge, envelope
from fleetrel.studies.sampling import stopping

_DRAWS = 20_000
_HORIZONS_PER_LONG_RUN = 8
_FINEST_MARGIN = 1e-4  # a limit that is met or missed by less than this share isn't pursued


@dataclass(frozen=True)
class Ranking:
    """The candidates at one look. The j-th look spends 6/(πj)² of the error rate, which sums to no more than all."""

    judge: Judge
    candidates: Mapping[str, Candidate]
    look: int = 1

    @cached_property
    def count(self) -> int:
        """The replications that all have."""
        return self.judge.count(self.candidates.values())

    @property
    def most(self) -> int:
        """And that those in the closest contest have."""
        return max(self.judge.count([each]) for each in self.candidates.values())

    @cached_property
    def losses(self) -> dict[str, float]:
        losses = self.judge.losses(list(self.candidates.values()))
        return {name: losses[each] for name, each in self.candidates.items()}

    @cached_property
    def margins(self) -> dict[str, Margins]:
        return {name: self.judge.margins(each, self.judge.runner.confidence) for name, each in self.candidates.items()}

    @cached_property
    def allowed(self) -> list[str]:
        """Those that seem to meet the constraints and guards, best first."""
        return sorted((name for name in self.losses if self.margins[name].likeliest >= 0), key=self.losses.__getitem__)

    @cached_property
    def order(self) -> list[str]:
        return [*self.allowed, *sorted(self.losses.keys() - self.allowed, key=lambda name: (self.losses[name], name))]

    def value(self, name: str) -> Estimate:
        """One's own metric, placed so that it agrees with the gaps."""
        found = self.judge.value(self.candidates[name])
        luck = found.mean - self.judge.paired_mean(self.candidates[name], list(self.candidates.values()))
        return Estimate(found.mean - luck, found.se, found.low - luck, found.high - luck)

    def gap(self, name: str, other: str) -> Estimate:
        """How much worse one is than another."""
        return envelope(self._gaps(name, other))

    @property
    def winner(self) -> str | None:
        leader = self.order[0]
        clear = all(self.gap(name, leader).low > 0 for name in self._contenders)
        return leader if clear and self.margins[leader].least >= -_FINEST_MARGIN else None

    @property
    def depends_on_keeping(self) -> bool:
        """Whether the leader wins only if the vehicles are kept for long enough, or briefly enough."""
        leader = self.candidates[self.order[0]]
        return any(self.judge.depends_on_keeping(self.candidates[name], leader) for name in self.allowed[1:])

    def undecided(self, tolerance: float) -> list[Candidate]:
        """Those that need more replications, with the leader. None, once the ranking is settled.

        That is when the leader's gap to each is beyond doubt or too small to matter.
        """
        leader, aim = self.order[0], self.judge.aim
        small = tolerance * aim.metric.scale(aim.sign * self.losses[leader])
        names = {name for name in self.allowed[1:] if not self._decided(name, leader, small)}
        for name, (least, _, most) in self.margins.items():
            if least < -_FINEST_MARGIN and most >= _FINEST_MARGIN and not self.gap(name, leader).low > 0:
                names.add(name)
        doubtful = [each for name, each in self.candidates.items() if names and name in {leader, *names}]
        unsure = (self.candidates[name] for name in sorted(names) if self.margins[name].least < 0)
        return [*doubtful, *(rival for each in unsure for rival in self.judge.punctual_rivals(each))]

    def chances(self) -> dict[str, float]:
        """That each is truly best. The gaps to the leader are drawn together, each within its own interval."""
        if self.count < 2 or not self.allowed:
            return dict.fromkeys(self.candidates, math.nan)
        leader, confidence = self.candidates[self.allowed[0]], self.judge.runner.confidence
        rivals = [self.candidates[name] for name in self.allowed]
        mean, _, low, high = np.transpose([envelope(self.judge.gaps(each, leader, confidence)) for each in rivals])
        scores = self._scores(np.array([self.pulls(name) for name in self.allowed])) / t_value(self.count, confidence)
        draws = mean + scores * np.where(scores > 0, high - mean, mean - low)
        draws = np.where(np.isnan(draws), [0.0 if each is leader else np.inf for each in rivals], draws)
        shares = dict(zip(self.allowed, shares_of_wins(draws).tolist(), strict=True))
        return {name: shares.get(name, 0.0) for name in self.candidates}

    def pulls(self, name: str, other: str | None = None) -> Floats:
        """How far each replication pulls one's gap to another, by default the leader."""
        pair, aim = (self.candidates[name], self.candidates[other or self.order[0]]), self.judge.aim
        own, others = (each.sample(self.judge.spans(*pair)[-1]).linearised(aim.metric, self.count)[1] for each in pair)
        return np.nan_to_num(aim.sign * (own - others))

    @property
    def _contenders(self) -> list[str]:
        return [name for name in self.order[1:] if self.margins[name].most >= 0]

    def _gaps(self, name: str, other: str, noise_only: bool = False) -> list[Estimate]:
        """Each candidate gets an equal part of the look's error rate."""
        error = (1 - self.judge.runner.confidence) * 6 / (math.pi * self.look) ** 2 / len(self.candidates)
        return self.judge.gaps(self.candidates[name], self.candidates[other], 1 - 2 * error, None, noise_only)

    def _decided(self, worse: str, better: str, small: float) -> bool:
        """More replications are of no use either where the noise is slight beside the doubts that they can't lessen."""
        return all(
            whole.low > 0
            or whole.high < 0
            or max(noise.high, -noise.low - 2 * small) <= small
            or 3 * (noise.high - noise.low) < whole.high - whole.low
            for whole, noise in zip(self._gaps(worse, better), self._gaps(worse, better, noise_only=True), strict=True)
        )

    def _scores(self, pulls: Floats) -> Floats:
        """Draws from the joint Student's law that has the pulls' correlations."""
        generator, sizes = np.random.default_rng(self.judge.runner.seed), np.linalg.norm(pulls, axis=1, keepdims=True)
        units = pulls / np.where(sizes > 0, sizes, 1.0)
        spreads, axes = np.linalg.eigh(units @ units.T + np.diag(sizes.ravel() == 0))
        normals = generator.standard_normal((_DRAWS, len(pulls))) * np.sqrt(np.maximum(spreads, 0.0)) @ axes.T
        return np.asarray(normals / np.sqrt(generator.chisquare(self.count - 1, (_DRAWS, 1)) / (self.count - 1)))


def shares_of_wins(losses: Floats) -> Floats:
    """The share of rows in which each column is least. Equals share a win."""
    rounding = 1e-6 * np.abs(losses[np.isfinite(losses)]).max(initial=0)
    best = losses <= losses.min(axis=1, keepdims=True) + rounding
    return np.asarray((best / best.sum(axis=1, keepdims=True)).mean(axis=0))


def _examine(judge: Judge, candidates: Mapping[str, Candidate], fixed: int | None) -> None:
    """A horizon is short, and holds few of a rare service. So a leader that may not keep up gets more of those."""
    for each in candidates.values():
        judge.examine([each], judge.count([each]), "Comparing")
    if judge.guards.punctuality.metrics and judge.aim.metric.long_run and not (fixed or judge.runner.interrupted):
        leader = candidates[Ranking(judge, candidates).order[0]]
        if judge.punctual_rivals(leader):
            judge.examine([leader], _HORIZONS_PER_LONG_RUN * judge.count([leader]), "Comparing")


def rank(
    judge: Judge, candidates: Mapping[str, Candidate], fixed: int | None, tolerance: float, cap: int | None = None
) -> tuple[Ranking, str]:
    """Run `fixed` replications, or else double them until the ranking is settled. Also returns why it stopped.

    `cap` is the most replications; by default, about a minute's work.
    """
    members = list(candidates.values())
    judge.settle(members, fixed and int(fixed), "Comparing")
    for look in count_from(1):
        stopping.require_some(judge.samples(members))
        _examine(judge, candidates, fixed)
        ranking = Ranking(judge, candidates, look)
        for name, each in candidates.items():
            require_defined(judge.aim.metric, [judge.sample(each)], f"for '{name}'")
        if judge.runner.interrupted or fixed:
            return ranking, stopping.FIXED
        if not (undecided := ranking.undecided(tolerance)):
            return ranking, stopping.REACHED
        done = judge.count(undecided)
        most = min(stopping.cap_for(judge.runner, judge.samples(undecided), cap), judge.most)
        if done >= most:
            break
        judge.settle(undecided, min(2 * ranking.most, most), "Comparing")
        judge.extend(members, judge.floor(members), "Comparing")  # in case the long run was lengthened
    return ranking, stopping.CAPPED
