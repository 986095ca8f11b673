"""Racing candidates on common random numbers, so that replications go to those still in contention."""

import math
from collections.abc import Iterable, Sequence
from itertools import islice

from fleetrel.scenario import Scenario, ScenarioError
from fleetrel.statistics.intervals import Estimate
from fleetrel.studies.deciding.candidates import Candidate
from fleetrel.studies.deciding.constraints import Margins
from fleetrel.studies.deciding.judge import Judge, envelope
from fleetrel.studies.optimize.space import Point, Space, moved
from fleetrel.studies.sampling import stopping
from fleetrel.studies.sampling.estimates import estimate

_DROP = 0.99  # the confidence with which a candidate must be worse, or break a constraint, to be dropped
_SAFE = 0.95  # and with which it must meet the constraints, to lead
_HORIZON_EVENTS, _LONG_RUN_EVENTS = 1e7, 4e6
_MOST_LOOKED_AT, _LOOKS = 2, (1, 2)  # points in a race, and times their replications
_NEIGHBOURS = 4  # of a point, for each axis: two straight, and two diagonal
_ABOUT_AS_GOOD = 0.01
_LEAST_REPLICATIONS, _LEAST_LONG_RUNS = 8, 3


def race_events(judge: Judge) -> float:
    """About how many to spend on one race. Long runs waste few on a start or a past, and so need fewer."""
    return _LONG_RUN_EVENTS if judge.aim.metric.long_run else _HORIZON_EVENTS


class Variants:
    """The scenario at each point of a space."""

    def __init__(self, scenario: Scenario, space: Space) -> None:
        self.scenario, self.space = scenario, space
        self._made: dict[Point, Scenario | ScenarioError] = {}

    def at(self, point: Point) -> Scenario | None:
        """None where the point makes no valid scenario, such as with more vehicles required than there are."""
        if point not in self._made:
            try:
                self._made[point] = self.scenario.vary(self.space.changes(point))
            except ScenarioError as error:
                self._made[point] = error
        return made if isinstance(made := self._made[point], Scenario) else None

    def opening(self) -> dict[Point, Scenario]:
        """A combination may be invalid. A choice, or an end of a range, that is invalid in all is a mistake."""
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


class Racetrack:
    def __init__(self, judge: Judge, variants: Variants, opening: dict[Point, Candidate], tolerance: float) -> None:
        self.judge, self.variants, self.space, self.tolerance = judge, variants, variants.space, tolerance
        self.runner, self.metric, self.candidates = judge.runner, judge.aim.metric, opening
        self.least = _LEAST_LONG_RUNS if self.metric.long_run else _LEAST_REPLICATIONS
        """The fewest replications that any candidate gets."""

    @property
    def is_dear(self) -> bool:
        """Whether half a race can't give a point's neighbours the fewest replications."""
        affordable = self.runner.affordable(race_events(self.judge) / 2, self.judge.samples([self.judge.written]))
        return self.least <= self.judge.most and affordable < _NEIGHBOURS * len(self.space.axes) * self.least

    def admit(self, points: Iterable[Point]) -> list[Point]:
        """Those that make a valid scenario."""
        wanted = list(dict.fromkeys(points))
        for point in wanted:
            if point not in self.candidates and (scenario := self.variants.at(point)):
                self.candidates[point] = self.judge.candidate(scenario)
                self.judge.field.append(self.candidates[point])
        return [point for point in wanted if point in self.candidates]

    def members(self, points: Iterable[Point]) -> list[Candidate]:
        return [self.candidates[point] for point in points]

    def count(self, point: Point) -> int:
        return self.judge.count([self.candidates[point]])

    def race(self, points: Iterable[Point], stage: str, settle: bool = False) -> Point:
        """The best of some points, as far as a race's events can tell.

        The first point leads until the race shows otherwise. With `settle`, the long run may be lengthened.
        """
        alive, most, events = self.admit(points), self.judge.most, race_events(self.judge)
        count = min(max(stopping.floor_for(self.judge.samples(self.members(alive))) // 25, self.least), most)
        leader = incumbent = alive[0] if self.count(alive[0]) else None
        if self.runner.affordable(events / 2, self.judge.samples(self.members(alive))) < self.least <= most:
            alive = self._heats(alive, stage)
        while True:
            members = self.members(alive)
            events -= sum(max(count - each.count, 0) * self.runner.effort(each) for each in self.judge.samples(members))
            (self.judge.settle if settle else self.judge.extend)(members, count, stage)
            if self.runner.interrupted:
                return leader or self._best_so_far(alive)
            standings = self._examined_standings(alive, count, stage)
            leader = min(alive, key=standings.__getitem__)
            leads_safely = standings[leader][0] == 0
            alive = [point for point in alive if point == leader or self._contends(point, leader, leads_safely, count)]
            decided = all(point == leader or (leads_safely and self._tied(point, leader, count)) for point in alive)
            if (
                decided
                or count >= most
                or self.runner.affordable(events, self.judge.samples(self.members(alive))) < count
            ):
                if incumbent in alive and self._holds_on(incumbent, leader, count):
                    leader = incumbent
                return self._simplest({point: standings[point] for point in alive}, leader, count)
            count = min(2 * count, most)

    def gap(self, point: Point, other: Point, confidence: float, count: int | None = None) -> Estimate:
        """How much worse one point is than another, on average over any fitted laws."""
        return envelope(self.judge.gaps(self.candidates[point], self.candidates[other], confidence, count, True))

    def margins(self, point: Point, confidence: float) -> Margins:
        return self.judge.margins(self.candidates[point], confidence)

    def allows(self, point: Point) -> bool:
        return self.judge.allows(self.candidates[point])

    def excess(self, point: Point, leader: Point) -> float:
        """By what share a point seems worse than a leader, in the replications that both have. Infinite if untried."""
        if point not in self.candidates or not (count := min(self.count(point), self.count(leader))):
            return math.inf
        pair = self.members([point, leader])
        losses = self.judge.losses(pair, count)
        return (losses[pair[0]] - losses[pair[1]]) / (self.scale(leader) or 1.0)

    def scale(self, point: Point) -> float:
        """What a relative gap to a point is relative to."""
        return self.metric.scale(self.judge.sample(self.candidates[point]).mean(self.metric))

    def _heats(self, points: list[Point], stage: str) -> list[Point]:
        """Where replications are dear, each point gets one. Those far behind a leader that is allowed go no further.

        Far is measured by how much the leader's own replications differ, which is more than a paired gap does.
        """
        members = self.members(points)
        if not self.judge.extend(members, 1, stage):
            return points
        losses = self.judge.losses(members, 1)
        for leader in sorted(points, key=lambda point: losses[self.candidates[point]])[: max(len(points) // 2, 1)]:
            best = self.candidates[leader]
            if not self.judge.extend([best], self.least, stage):
                break
            self.judge.examine([best], self.least, stage)
            if self.margins(leader, _SAFE).least >= 0:
                found = estimate(self.judge.sample(best), self.metric, _SAFE, noise_only=True)
                reach = (found.high - found.low) / 2 * math.sqrt(self.judge.sample(best).count)
                return [p for p in points if self.count(p) > 1 or not losses[self.candidates[p]] > losses[best] + reach]
        return points

    def _best_so_far(self, points: list[Point]) -> Point:
        """After an interruption. With nothing finished there is nothing to keep, so that goes on up."""
        tried = [point for point in points if self.count(point)] or points
        count = stopping.require_some(self.judge.samples(self.members(tried)))
        if not self.judge.count(self.members(tried)):
            raise KeyboardInterrupt
        return min(tried, key=self._standings(tried, count).__getitem__)

    def _standings(self, points: Sequence[Point], count: int) -> dict[Point, tuple[int, float]]:
        """Points that surely meet the constraints and guards come first, then the nearest to it."""
        losses, margins = self.judge.losses(self.members(points), count), {p: self.margins(p, _SAFE) for p in points}
        return {
            p: (0, losses[self.candidates[p]]) if margins[p].least >= 0 else (1, -margins[p].likeliest) for p in points
        }

    def _examined_standings(self, points: Sequence[Point], count: int, stage: str) -> dict[Point, tuple[int, float]]:
        """Only the leader's horizon is simulated, unless it falls behind, when all are to be weighed alike."""
        if not self.judge.guards.punctuality.metrics:
            return self._standings(points, count)
        if self.is_dear:
            self._look_closer(points, count, stage)
        standings = self._standings(points, count)
        leader = min(points, key=standings.__getitem__)
        self.judge.examine(self.members([leader]), count, stage)
        if self.margins(leader, _SAFE).least >= 0:
            return standings
        self.judge.examine([each for each in self.judge.field if self.judge.count([each])], self.least, stage)
        self.judge.examine(self.members(points), count, stage)
        return self._standings(points, count)

    def _look_closer(self, points: Sequence[Point], count: int, stage: str) -> None:
        """With few replications, noise alone could bar the best that seems to keep up. It gets more."""
        losses = self.judge.losses(self.members(points), count)
        hopeful = (p for p in sorted(points, key=lambda p: losses[self.candidates[p]]) if self.allows(p))
        for point in islice(hopeful, _MOST_LOOKED_AT):
            for times in _LOOKS:
                self.judge.extend(self.members([point]), times * count, stage)
                self.judge.examine(self.members([point]), times * count, stage)
                if self.margins(point, _SAFE).least >= 0:
                    return

    def _contends(self, point: Point, leader: Point, leads_safely: bool, count: int) -> bool:
        if self.margins(point, _DROP).most < 0:
            return False
        return not leads_safely or self._quoted_gap(point, leader, count).low <= 0

    def _tied(self, point: Point, leader: Point, count: int) -> bool:
        """Whether it can't beat the leader by enough to matter."""
        return self._quoted_gap(point, leader, count).low >= -self.tolerance * self.scale(leader)

    def _holds_on(self, incumbent: Point, leader: Point, count: int) -> bool:
        """A lead that was won on more replications isn't given up for a gain too small to matter."""
        slight = self._quoted_gap(incumbent, leader, count).mean < self.tolerance * self.scale(leader)
        return slight and count < self.count(incumbent) and self.margins(incumbent, _SAFE).least >= 0

    def _quoted_gap(self, point: Point, leader: Point, count: int) -> Estimate:
        """Where a cost never settles, the race is run over the longer time that the vehicles may be kept."""
        return self.judge.gaps(self.candidates[point], self.candidates[leader], _DROP, count, noise_only=True)[-1]

    def _simplest(self, standings: dict[Point, tuple[int, float]], leader: Point, count: int) -> Point:
        """Planned work must show that it pays: where never doing it is known to be about as good, never wins."""
        small = _ABOUT_AS_GOOD * self.scale(leader)
        for point in sorted(standings, key=lambda each: (-each.count(None), standings[each])):
            same = all(level is None or level == led for level, led in zip(point, leader, strict=True))
            gap = self.gap(point, leader, _SAFE, count)
            if same and standings[point][0] == 0 and gap.low <= 0 and (gap.high <= small or gap.mean <= 0):
                return point
        return leader
