"""Racing candidates on common random numbers, so that replications go to those still in contention."""

import math
from collections.abc import Iterable, Sequence

from fleetrel.experiments.estimation.intervals import Estimate
from fleetrel.experiments.estimation.metrics import Metric
from fleetrel.experiments.estimation.samples import Sample, difference
from fleetrel.experiments.execution import stopping
from fleetrel.experiments.execution.runner import Runner
from fleetrel.experiments.studies.ranking import require_defined
from fleetrel.experiments.studies.search.goals import Constraint
from fleetrel.experiments.studies.search.space import Point, Space, moved
from fleetrel.scenario import Scenario, ScenarioError

_DROP = 0.99  # the confidence with which a candidate must be worse, or break a constraint, to be dropped
_SAFE = 0.95  # and with which it must meet the constraints, to lead
_ABOUT_AS_GOOD = 0.01


class Racetrack:
    def __init__(
        self,
        runner: Runner,
        scenario: Scenario,
        space: Space,
        metric: Metric,
        maximize: bool,
        constraints: Sequence[Constraint],
        tolerance: float,
    ) -> None:
        self.runner, self.scenario, self.space, self.constraints = runner, scenario, space, constraints
        self.metric, self.sign, self.tolerance = metric, -1 if maximize else 1, tolerance
        self.samples: dict[Point, Sample] = {}
        self.refused: dict[Point, ScenarioError] = {}
        """Points that make no valid scenario, such as more vehicles required than there are."""

    def sample_at(self, point: Point) -> Sample | None:
        """A new sample, or None where the point makes no valid scenario."""
        try:
            return Sample(self.scenario.vary(self.space.changes(point)))
        except ScenarioError as error:
            self.refused[point] = error
            return None

    def admit(self, points: Iterable[Point]) -> list[Point]:
        wanted = list(dict.fromkeys(points))
        for point in (p for p in wanted if p not in self.samples and p not in self.refused):
            if sample := self.sample_at(point):
                self.samples[point] = sample
        return [point for point in wanted if point in self.samples]

    def require_valid(self, others: Sequence[Point]) -> None:
        """A combination may be invalid. A choice, or an end of a range, that is invalid in all is a mistake."""
        for index, axis in enumerate(self.space.axes):
            for level in axis.levels(2):
                points = list(dict.fromkeys(moved(point, index, level) for point in others))
                if not any(point in self.samples or self.sample_at(point) for point in points):
                    raise self.refused[points[0]]

    def race(self, points: Iterable[Point], events: float, cap: int, stage: str) -> Point:
        """The best of some points, as far as about so many events, and `cap` replications of each, can tell.

        The first point leads until the race shows otherwise.
        """
        alive = self.admit(points)
        if not alive:
            raise next(iter(self.refused.values()))
        count = min(max(stopping.floor_for([self.samples[p] for p in alive]) // 5, 8), cap)
        leader = alive[0] if self.samples[alive[0]].count else None
        while True:
            members = [self.samples[point] for point in alive]
            events -= sum(max(count - each.count, 0) * self.runner.effort(each) for each in members)
            self.runner.extend(members, count, stage)
            if self.runner.interrupted:
                return leader or self._best_so_far(alive)
            for metric in (self.metric, *(constraint.metric for constraint in self.constraints)):
                require_defined(metric, members)
            leader = min(alive, key=lambda point: self._standing(point, count))
            alive = [point for point in alive if point == leader or self._contends(point, leader, count)]
            undecided = [point for point in alive if point != leader and not self._tied(point, leader, count)]
            members = [self.samples[point] for point in alive]
            if not undecided or count >= cap or self.runner.affordable(events, members) < count:
                return self._simplest(alive, leader, count)
            count = min(2 * count, cap)

    def gap(self, point: Point, other: Point, confidence: float, count: int | None = None) -> Estimate:
        """How much worse one point is than another."""
        first, second = (self.samples[point], self.samples[other])[:: self.sign]
        return difference(first, second, self.metric, confidence, count)

    def margins(self, point: Point, confidence: float, count: int | None = None) -> tuple[float, ...]:
        """The least, likeliest and most by which a point meets its tightest constraint."""
        each = [c.margins(self.samples[point], confidence, count) for c in self.constraints]
        return tuple(map(min, zip((math.inf,) * 3, *each, strict=True)))

    def _best_so_far(self, points: list[Point]) -> Point:
        tried = [point for point in points if self.samples[point].count] or points
        count = stopping.require_some([self.samples[point] for point in tried])
        return min(tried, key=lambda point: self._standing(point, count))

    def _standing(self, point: Point, count: int) -> tuple[int, float]:
        """Points that surely meet the constraints come first, then those that seem to, then the nearest."""
        least, likeliest, _ = self.margins(point, _SAFE, count)
        loss = self.sign * self.samples[point].mean(self.metric, count)
        if least >= 0:
            return 0, math.inf if math.isnan(loss) else loss
        return 1, -likeliest

    def _contends(self, point: Point, leader: Point, count: int) -> bool:
        if self.margins(point, _DROP, count)[2] < 0:
            return False
        return self._standing(leader, count)[0] > 0 or self.gap(point, leader, _DROP, count).low <= 0

    def _tied(self, point: Point, leader: Point, count: int) -> bool:
        """Whether it can't beat the leader by enough to matter."""
        scale = self.metric.scale(self.samples[leader].mean(self.metric, count))
        return (
            self._standing(leader, count)[0] == 0
            and self.gap(point, leader, _DROP, count).low >= -self.tolerance * scale
        )

    def _simplest(self, alive: list[Point], leader: Point, count: int) -> Point:
        """Planned work must show that it pays: where never doing it is known to be about as good, never wins."""
        small = _ABOUT_AS_GOOD * self.metric.scale(self.samples[leader].mean(self.metric, count))
        for point in sorted(alive, key=lambda each: (-each.count(None), self._standing(each, count))):
            same = all(level is None or level == led for level, led in zip(point, leader, strict=True))
            gap = self.gap(point, leader, _SAFE, count)
            if same and self._standing(point, count)[0] == 0 and gap.low <= 0 and (gap.high <= small or gap.mean <= 0):
                return point
        return leader
