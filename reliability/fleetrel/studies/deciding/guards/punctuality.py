"""A workshop that doesn't keep up is never recommended over one that does better."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fleetrel.sensors.sources import Floats
from fleetrel.statistics.intervals import standard_error, student_estimate
from fleetrel.studies.deciding.constraints import Margins, tightest
from fleetrel.studies.deciding.guards.cases import Case, TradeOff, Verdict
from fleetrel.studies.sampling.estimates import estimate
from fleetrel.studies.sampling.metrics import Metric, split_figure
from fleetrel.studies.sampling.samples import Sample

KEEPS_UP = 0.8
"""The share of each service that must be on time."""
_AS_LATE = 0.01  # between two that both fall behind, a smaller gap is none
_CLOSE_ENOUGH = 0.04  # one that seems to pass need only be sure not to fail by more than this

Views = Sequence[Sample]
"""One alternative's samples: in the long run, as it may fall behind only later, and over the horizon."""


def _margins(least: float, likeliest: float, most: float) -> Margins:
    return Margins(min(least + _CLOSE_ENOUGH, likeliest), likeliest, most)


@dataclass(frozen=True)
class Punctuality:
    metrics: tuple[Metric, ...]
    """The `on_time` of each service, and of each of several types, that is watched."""

    def margins(self, views: Views, confidence: float) -> Margins:
        """By how much the service that is least on time keeps up."""
        found = (estimate(sample, each, confidence, noise_only=True) for sample, each, _ in self._shares(views))
        return tightest(_margins(*(end - KEEPS_UP + 1e-12 for end in (e.low, e.mean, e.high))) for e in found)

    def lateness(self, views: Views) -> float:
        """The points by which its services fall short of keeping up, together."""
        return sum(max(KEEPS_UP - share, 0.0) for _, _, share in self._shares(views)) / len(views)

    def verdict(self, case: Case, views: Views, rival: Views) -> Verdict:
        """`rival` is the most punctual other alternative, which is the `written` of the case."""
        margins = self.margins(views, case.confidence)
        if self.lateness(rival):
            both = min(len(views), len(rival))
            count = min(sample.count for sample in (*views[:both], *rival[:both]))
            (own, pulls), (others, other_pulls) = (self._linearised(each[:both], count) for each in (views, rival))
            gap = student_estimate(own - others, standard_error(pulls - other_pulls), count, case.confidence)
            margins = Margins(*map(max, margins, _margins(*(_AS_LATE - end for end in (gap.high, gap.mean, gap.low)))))
        _, worst, share = min(self._shares(views), key=lambda each: each[2])
        lost = split_figure(worst.name)[1], "services on time", math.nan, 1 - share
        return Verdict(margins, TradeOff("late services", *lost, case.saving, math.nan, ""), case)

    def _shares(self, views: Views) -> list[tuple[Sample, Metric, float]]:
        shares = ((sample, each, sample.mean(each)) for sample in views for each in self.metrics)
        return [each for each in shares if not math.isnan(each[2])]

    def _linearised(self, views: Views, count: int) -> tuple[float, Floats]:
        """`lateness` in the first replications, and how far each of them pulls it."""
        found = (sample.linearised(each, count) for sample in views for each in self.metrics)
        late = [(KEEPS_UP - share, -pulls) for share, pulls in found if share < KEEPS_UP]
        return sum(each[0] for each in late) / len(views), sum((each[1] for each in late), np.zeros(count)) / len(views)
