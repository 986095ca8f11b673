"""The search: spread points over the space, race them, and close in on the leader with shorter and shorter steps."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from fleetrel.scenario import Scenario, ScenarioError
from fleetrel.scenario.describe import setting_in_words
from fleetrel.studies.constants import BUDGET, RACE_EVENTS
from fleetrel.studies.deciding.experiment import Alternative, Experiment
from fleetrel.studies.deciding.pairs import Pair
from fleetrel.studies.deciding.ranking import Ranking, rank
from fleetrel.studies.deciding.standing import Standing
from fleetrel.studies.optimize.space import Point, Range, Space, moved
from fleetrel.studies.sampling.allocator import Doubt, allocate

_EDGE = 0.02  # of a range: a best so near its end lies on the bound
_BEYOND = (2, 4, 8, 16)  # times a range's ends, tried where never wins within it


class Variants:
    """The scenario at each point of a space."""

    def __init__(self, scenario: Scenario, space: Space) -> None:
        self.scenario, self.space = scenario, space
        self._made: dict[Point, Scenario | ScenarioError] = {}

    def at(self, point: Point) -> Scenario | None:
        """Return None where a `point` makes no valid scenario, such as with more vehicles required than there are."""
        if point not in self._made:
            try:
                self._made[point] = self.scenario.vary(self.space.changes(point))
            except ScenarioError as error:
                self._made[point] = error
        return made if isinstance(made := self._made[point], Scenario) else None

    def opening(self) -> dict[Point, Scenario]:
        """Return the valid points to begin with. A choice, or an end of a range, that is valid in none is refused."""
        points = self.space.opening()
        valid = {point: scenario for point in points if (scenario := self.at(point))}
        for index, axis in enumerate(self.space.axes):
            for level in axis.levels(2):
                self._require_one([moved(point, index, level) for point in valid or points])
        self._require_one(points)
        return valid

    def _require_one(self, points: Sequence[Point]) -> None:
        if not any(map(self.at, points)) and isinstance(error := self._made[points[0]], ScenarioError):
            raise error


class Search:
    def __init__(self, experiment: Experiment, variants: Variants, near: float) -> None:
        """`near` is the share of the cost at stake within which a point is nearly as good as the best."""
        self.experiment = replace(experiment.with_one_look_ahead(), first_look_events=RACE_EVENTS / 100)
        self.variants, self.space, self.near, self.runner = variants, variants.space, near, experiment.runner
        self.tried: dict[Point, Alternative] = {}

    def run(self, opening: Iterable[Point]) -> Point:
        """Return the best point that can be found from some `opening` ones."""
        winner, step = self.race(opening, "Surveying"), 1 / 24 if len(self.space.axes) == 1 else 1 / 6
        for _ in range(2):  # the curves through the winner may show a better one
            winner = self._close_in(winner, step)
            leader = self._map(winner)
            winner, gained, step = leader, self._gains(leader, winner), step / 4
            if not gained:
                break
        allocate(self.runner, lambda: self._doubts_on_curves(winner), "Mapping", RACE_EVENTS)
        return winner

    @property
    def is_spent(self) -> bool:
        return self.runner.interrupted or self.runner.spent > BUDGET

    def race(self, points: Iterable[Point], stage: str) -> Point:
        """Return the best of some `points`, as far as one race can tell, in a `stage` of the progress bar."""
        entered = {self.tried[point]: point for point in self.admit(points)}
        ranking, _ = rank(self.experiment, list(entered), stage, RACE_EVENTS)
        return self._simplest(ranking, entered)

    def admit(self, points: Iterable[Point]) -> list[Point]:
        """Return those `points` that make a valid scenario."""
        wanted = list(dict.fromkeys(points))
        for point in wanted:
            if point not in self.tried and (scenario := self.variants.at(point)):
                changes = self.space.changes(point).items()
                name = ", ".join(f"{path} = {setting_in_words(path, value)}" for path, value in changes)
                self.tried[point] = self.experiment.alternative(name, scenario)
        return [point for point in wanted if point in self.tried]

    def pair(self, point: Point, other: Point) -> Pair:
        return Pair.of(self.experiment, self.tried[point], self.tried[other])

    def line(self, through: Point, index: int) -> list[Point]:
        """Return the simulated points that differ from one only along the axis at an `index`, in order."""
        line = (point for point in self.tried if moved(point, index, through[index]) == through)
        simulated = [point for point in line if self.pair(point, through).count]
        return sorted(simulated, key=lambda point: math.inf if (level := point[index]) is None else level)

    def stake(self, point: Point, index: int | None = None) -> float:
        """Return the most cost at stake between a `point` and another along the axis at an `index`, or along any."""
        axes = range(len(point)) if index is None else [index]
        return max((self.pair(other, point).stake() for axis in axes for other in self.line(point, axis)), default=0.0)

    def on_bounds(self, winner: Point) -> Iterator[str]:
        """Yield each setting of the `winner` that is at an end which could be moved, or is never for want of range."""
        for index, (axis, level) in enumerate(zip(self.space.axes, winner, strict=True)):
            if not isinstance(axis, Range):
                continue
            if level is None:
                outside = [axis.high * n for n in _BEYOND] + [axis.low.number / n for n in _BEYOND[:2]]
                if self._any_beats([moved(winner, index, number) for number in outside], winner):
                    yield axis.path
            elif any(self.variants.at(moved(winner, index, number)) for number in _just_outside(axis, level)):
                yield axis.path

    def _close_in(self, leader: Point, step: float) -> Point:
        """Step to the best neighbour. Where none gains enough to matter, halve the step, until all are as good."""
        while not self.is_spent:
            moves = self.space.moves(leader, step)
            neighbours = self.admit(moved(leader, *move) for move in moves)
            best = self.race([leader, *neighbours], "Closing in")
            if not self._gains(best, leader):  # two at once follow the edge of a constraint
                barred = [move for move in moves if self._is_barred(moved(leader, *move))]
                best = self.race([best, *self.space.diagonals(leader, moves, barred)], "Closing in")
            if not self._gains(best, leader):
                tie = self.experiment.precision * self.stake(leader)
                is_flat = all(abs(self.pair(point, leader).mean_gap) <= tie for point in neighbours)
                if is_flat or not any(axis.can_halve(step) for axis in self.space.axes):
                    return best
                step /= 2
            leader = best
        return leader

    def _map(self, leader: Point) -> Point:
        """Try points across each axis, and then find where the stretches that are nearly as good end.

        A narrow best can lie at the edge of a plateau, such as that of ages which no part reaches.
        """
        points = [point for index in range(len(leader)) for point in self.space.profile(leader, index)]
        best = leader
        while points and not self.is_spent:
            best = self.race([best, *points], "Mapping")
            if self._gains(best, leader):
                break
            points = [point for point in self._edges(leader) if point not in self.tried and self.variants.at(point)]
        return best

    def _edges(self, leader: Point) -> Iterator[Point]:
        for index, axis in enumerate(self.space.axes):
            allowed = self.near * self.stake(leader, index)
            is_near = {p[index]: self.pair(p, leader).mean_gap <= allowed for p in self.line(leader, index)}
            for low, high in pairwise(level for level in is_near if level is not None):
                if isinstance(axis, Range) and is_near[low] != is_near[high]:
                    yield from (moved(leader, index, level) for level in axis.between(low, high))

    def _doubts_on_curves(self, winner: Point) -> Iterator[Doubt]:
        """Points that may or may not be nearly as good as the winner, with the least simulated first."""
        for index in range(len(winner)):
            allowed = self.near * self.stake(winner, index)
            for pair in sorted((self.pair(point, winner) for point in self.line(winner, index)), key=lambda p: p.count):
                gap = pair.gap(noise_only=True)
                if gap.low < allowed < gap.high and gap.width > allowed / 2:
                    yield self.experiment.next_look(pair.samples)

    def _gains(self, point: Point, leader: Point) -> bool:
        """Whether a point that has won a race is better than the last leader by enough to matter."""
        if point == leader:
            return False
        pair = self.pair(point, leader)
        own, before = (Standing.of(self.experiment, one) for one in (pair.first, pair.second))
        stands_better = own.violation < before.violation or before.lateness.is_worse_than(own.lateness)
        return stands_better or -pair.mean_gap > self.experiment.precision * pair.stake(beyond_doubt=False)

    def _is_barred(self, point: Point) -> bool:
        if point not in self.tried:
            return True
        standing = Standing.of(self.experiment, self.tried[point])
        return bool(standing.violation or standing.late) or any(check.is_tried for check in standing.open_checks)

    def _simplest(self, ranking: Ranking, entered: dict[Alternative, Point]) -> Point:
        """Planned work must show that it pays: where never doing it is known to be about as good, never wins."""
        leader = ranking.safest
        for one in sorted(ranking.allowed, key=lambda one: -entered[one].count(None)):
            point, best = entered[one], entered[leader]
            if point != best and all(level in (None, led) for level, led in zip(point, best, strict=True)):
                gap = ranking.pair(one, leader).gap(noise_only=True)
                about_as_good = gap.high <= self.near * ranking.pair(one, leader).stake(beyond_doubt=False)
                if gap.low <= 0 and (about_as_good or gap.mean <= 0):
                    return point
        return entered[leader]

    def _any_beats(self, points: list[Point], winner: Point) -> bool:
        """These are then forgotten, as they lie outside the ranges."""
        outside = self.admit(points) if not self.runner.interrupted else []
        best = self.race([winner, *outside], "Looking further")
        beats = best != winner and self.pair(winner, best).verdict.first_loses
        for point in outside:
            del self.tried[point]
        return beats


def _just_outside(axis: Range, level: float) -> list[float]:
    share, low = axis.share(level), axis.low.number
    edge, step = (0, 1) if axis.whole else (_EDGE, _EDGE * (axis.high - low))
    return [
        *([low - min(step, max(low / 2, axis.whole))] if share <= edge and low > 0 else []),
        *([axis.high + step] if share >= 1 - edge else []),
    ]
