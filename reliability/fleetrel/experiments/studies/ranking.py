"""Ranking samples that share their luck, without naming a winner inside the noise."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from fleetrel.errors import InputError
from fleetrel.experiments.estimation.intervals import Estimate
from fleetrel.experiments.estimation.metrics import METRICS, Metric
from fleetrel.experiments.estimation.samples import Sample, difference

_DRAWS = 20_000


def default_metric(samples: Sequence[Sample]) -> Metric:
    """Cost. Where nothing has a price, availability, and where nothing takes time either, failures."""
    if any(sample.total("cost").any() for sample in samples):
        horizons = {sample.scenario.horizon.value for sample in samples}
        return METRICS["cost" if len(horizons) == 1 else "cost_per_year"]
    return METRICS["availability" if any(s.total("downtime_hours").any() for s in samples) else "failures"]


def require_defined(metric: Metric, samples: Sequence[Sample], where: str = "here") -> None:
    """A metric that is undefined in all of these can't rank them. One that waits for a failure may yet."""
    waiting = metric.between_events and any(sample.total(metric.top).any() for sample in samples)
    if not waiting and all(math.isnan(sample.mean(metric)) for sample in samples):
        raise InputError(f"{metric.name} is undefined {where}, as it would divide by 0: it is {metric.meaning}")


def net_of_value_left(metric: Metric) -> Metric | None:
    """A cost metric with the change in the parts' value counted. None for other metrics."""
    if metric.numerator not in ("cost", "present_cost"):
        return None
    top = "net_cost" if metric.numerator == "cost" else "net_present_cost"
    return Metric(top, metric.label, metric.unit, metric.meaning, bottom=metric.bottom)


@dataclass(frozen=True)
class Ranking:
    """The samples at one look. The j-th look spends 6/(πj)² of the error rate, which sums to no more than all."""

    samples: Mapping[str, Sample]
    metric: Metric
    count: int
    confidence: float
    look: int = 1

    @cached_property
    def losses(self) -> dict[str, float]:
        """Lower is better. An undefined value is worst, unless no failure at all is what makes it so."""
        undefined = -math.inf if self.metric.between_events else math.inf
        means = {name: self._sign * s.mean(self.metric, self.count) for name, s in self.samples.items()}
        return {name: undefined if math.isnan(mean) else mean for name, mean in means.items()}

    @cached_property
    def order(self) -> list[str]:
        return sorted(self.losses, key=self.losses.__getitem__)

    def gap(self, name: str, other: str) -> Estimate:
        """How much worse one is than another. Each sample gets an equal part of the look's error rate."""
        error = (1 - self.confidence) * 6 / (math.pi * self.look) ** 2 / len(self.samples)
        pair = (self.samples[name], self.samples[other])[:: self._sign]
        return difference(pair[0], pair[1], self.metric, 1 - 2 * error, self.count)

    @property
    def winner(self) -> str | None:
        leader, *rest = self.order
        return leader if all(self.gap(name, leader).low > 0 for name in rest) else None

    def settled(self, tolerance: float) -> bool:
        """Whether the leader's gap to each, and each one's to the next, is beyond doubt or too small to matter."""
        leader = self.order[0]
        small = tolerance * self.metric.scale(self._sign * self.losses[leader])
        pairs = {*pairwise(self.order), *((leader, name) for name in self.order[1:])}
        gaps = (self.gap(worse, better) for better, worse in pairs)
        return all(gap.low > 0 or gap.high <= small for gap in gaps)

    def chances(self, seed: int) -> dict[str, float]:
        """That each is truly best, by the joint Student's law of the estimates. Equals share their chance."""
        pulls = np.nan_to_num([self._sign * s.linearised(self.metric, self.count)[1] for s in self.samples.values()])
        losses = np.array(list(self.losses.values()))
        if self.count < 2:
            return dict.fromkeys(self.samples, math.nan)
        generator = np.random.default_rng(seed)
        covariance = np.cov(pulls - pulls[0]) / self.count
        spreads, axes = np.linalg.eigh(covariance)
        noise = generator.standard_normal((_DRAWS, len(losses))) * np.sqrt(np.maximum(spreads, 0.0)) @ axes.T
        noise /= np.sqrt(generator.chisquare(self.count - 1, (_DRAWS, 1)) / (self.count - 1))
        draws = losses + noise
        rounding = 1e-6 * math.sqrt(covariance.max()) + 1e-11 * np.abs(losses[np.isfinite(losses)]).max(initial=0)
        best = draws <= draws.min(axis=1, keepdims=True) + rounding
        return dict(zip(self.samples, (best / best.sum(axis=1, keepdims=True)).mean(axis=0).tolist(), strict=True))

    @property
    def _sign(self) -> int:
        return -1 if self.metric.more_is_better else 1
