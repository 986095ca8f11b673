"""The search of a few settings: spread points over the space, race them, and close in by ever shorter steps."""

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise, product

from fleetrel.scenario import Scenario, paths
from fleetrel.studies.constants import BEYOND_DOUBT, RACE_EVENTS
from fleetrel.studies.deciding.standing import Standing
from fleetrel.studies.optimize.contest import Contest, Variants
from fleetrel.studies.optimize.space import Point, Range, Space, moved
from fleetrel.studies.sampling.allocator import Doubt, allocate
from fleetrel.studies.sampling.estimates import difference

_EDGE = 0.02  # of a range: a best so near its end lies on the bound
_BEYOND = (2, 4, 8, 16)  # times a range's ends, tried where never wins within it


def opening(variants: Variants[Space]) -> dict[Point, Scenario]:
    """Return the valid points to begin with. A choice, or an end of a range, that is valid in none is refused."""
    written = (axis.levels_of(paths.lookup(variants.scenario.document, axis.path)) for axis in variants.space.axes)
    points = [*variants.space.opening(), *product(*written)]
    valid = {point: scenario for point in points if (scenario := variants.at(point))}
    for index, axis in enumerate(variants.space.axes):
        for level in axis.levels(2):
            variants.require_one([moved(point, index, level) for point in valid or points])
    variants.require_one(points)
    return valid


class Search(Contest[Space]):
    least = 2

    @property
    def race_events(self) -> float:
        """Less as the work adds up, since later races mostly go over the same near-ties."""
        return RACE_EVENTS / max(self.runner.spent / RACE_EVENTS, 1.0)

    def run(self, first: Iterable[Point]) -> Point:
        """Return the best point that can be found from some `first` ones."""
        winner, step = self.race(first, "Surveying"), 1 / 24 if len(self.space.axes) == 1 else 1 / 6
        for _ in range(2):  # the curves through the winner may show a better one
            winner = self._close_in(winner, step)
            leader = self._map(winner)
            winner, gained, step = leader, self.gains(leader, winner), step / 4
            if not gained:
                break
        allocate(self.runner, lambda: self._doubts_on_curves(winner), "Mapping", RACE_EVENTS)
        return winner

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
        """Step to the best neighbour, and go on that way while it gains.

        Where none gains enough to matter, halve the step, until all are as good.
        """
        before = leader
        while not self.is_spent:
            moves = self.space.moves(leader, step)
            onward = [moved(leader, index, level) for index, level in moves if leader[index] != before[index]]
            if onward and self.gains(best := self.race([leader, *onward], "Closing in"), leader):
                before, leader = leader, best
                continue
            neighbours = self.admit(moved(leader, *move) for move in moves)
            best = self.race([leader, *neighbours], "Closing in")
            if not self.gains(best, leader):  # two at once follow the edge of a constraint
                barred = [move for move in moves if self._is_barred(moved(leader, *move), leader)]
                best = self.race([best, *self.space.diagonals(leader, moves, barred)], "Closing in")
            if not self.gains(best, leader):
                tie = self.experiment.precision * self.stake(leader)
                is_flat = all(abs(self.pair(point, leader).mean_gap) <= tie for point in neighbours)
                if is_flat or not self.space.can_halve(leader, step):
                    return best
                step /= 2
            before, leader = leader, best
        return leader

    def _map(self, leader: Point) -> Point:
        """Try points across each axis, and then find where the stretches that are nearly as good end.

        A narrow best can lie at the edge of a plateau, such as that of ages which no part reaches.
        """
        points = [point for index in range(len(leader)) for point in self.space.profile(leader, index)]
        best = leader
        while points and not self.is_spent:
            best = self.race([best, *points], "Mapping")
            if self.gains(best, leader):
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
        aim = self.experiment.aim
        for index in range(len(winner)):
            allowed = self.near * self.stake(winner, index)
            for pair in sorted((self.pair(point, winner) for point in self.line(winner, index)), key=lambda p: p.count):
                gap = difference(*pair.samples, aim.metric, BEYOND_DOUBT, noise_only=True).scaled(aim.sign)
                if gap.low < allowed < gap.high and gap.width > allowed / 2:
                    yield self.experiment.next_look(pair.samples)

    def _is_barred(self, point: Point, leader: Point) -> bool:
        """One that is merely too close to a limit to tell counts only if it would otherwise beat the leader."""
        if point not in self.tried:
            return True
        standing = Standing.of(self.experiment, self.tried[point])
        is_held_back = standing.is_too_close and self.pair(point, leader).mean_gap < 0
        return bool(standing.violation or standing.late) or is_held_back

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
