"""What every search does: make a scenario of each point that it tries, and race those against each other."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Generic, Protocol, TypeVar

from fleetrel.scenario import Scenario, ScenarioError
from fleetrel.scenario.describe import setting_in_words
from fleetrel.studies.constants import BUDGET, LEADER_REPLICATIONS, LEAST_REPLICATIONS, RACE_EVENTS
from fleetrel.studies.deciding.experiment import Alternative, Experiment
from fleetrel.studies.deciding.pairs import Pair
from fleetrel.studies.deciding.ranking import Ranking, rank
from fleetrel.studies.deciding.standing import Standing
from fleetrel.studies.optimize.space import Point
from fleetrel.studies.sampling.allocator import Doubt, allocate


class Settings(Protocol):
    def changes(self, point: Point) -> dict[str, Any]:
        """Return by path what must be set to reach a `point`."""

    def values(self, point: Point) -> dict[str, Any]:
        """Return by path every setting at a `point`."""


_Space = TypeVar("_Space", bound=Settings)


def in_words(changes: Mapping[str, Any]) -> str:
    return ", ".join(f"{path} = {setting_in_words(path, value)}" for path, value in changes.items())


class Variants(Generic[_Space]):
    """The scenario at each point of a space."""

    def __init__(self, scenario: Scenario, space: _Space) -> None:
        self.scenario, self.space = scenario, space
        self._made: dict[Point, Scenario | ScenarioError] = {}

    def made(self, point: Point) -> Scenario | ScenarioError:
        if point not in self._made:
            try:
                self._made[point] = self.scenario.vary(self.space.changes(point))
            except ScenarioError as error:
                self._made[point] = error
        return self._made[point]

    def at(self, point: Point) -> Scenario | None:
        """Return None where a `point` makes no valid scenario, such as with more vehicles required than there are."""
        return made if isinstance(made := self.made(point), Scenario) else None

    def require_one(self, points: Sequence[Point]) -> None:
        """Refuse some `points` if none makes a valid scenario."""
        if not any(map(self.at, points)) and isinstance(error := self.made(points[0]), ScenarioError):
            raise error


class Contest(Generic[_Space]):
    least = LEAST_REPLICATIONS

    def __init__(self, experiment: Experiment, variants: Variants[_Space], near: float) -> None:
        """`near` is the share of the cost at stake within which a point is nearly as good as the best."""
        self.experiment = replace(
            experiment.with_one_look_ahead(), least=self.least, first_look_events=RACE_EVENTS / 100
        )
        self.variants, self.space, self.near, self.runner = variants, variants.space, near, experiment.runner
        self.tried: dict[Point, Alternative] = {}

    @property
    def is_spent(self) -> bool:
        return self.runner.interrupted or self.runner.spent > BUDGET

    @property
    def race_events(self) -> float:
        """What a race may spend past its first look."""
        return RACE_EVENTS / 4

    def race(self, points: Iterable[Point], stage: str) -> Point:
        """Return the best of some `points`, as far as one race can tell, in a `stage` of the progress bar."""
        entered = {self.tried[point]: point for point in self.admit(points)}
        ranking = rank(self.experiment, list(entered), stage, self.race_events)
        return self._simplest(self._with_leader_checked(ranking, stage), entered)

    def admit(self, points: Iterable[Point]) -> list[Point]:
        """Return those `points` that make a valid scenario."""
        wanted = list(dict.fromkeys(points))
        for point in wanted:
            if point not in self.tried and (scenario := self.variants.at(point)):
                self.tried[point] = self.experiment.alternative(self.name(point), scenario)
        return [point for point in wanted if point in self.tried]

    def name(self, point: Point) -> str:
        return in_words(self.space.changes(point))

    def standing(self, point: Point) -> Standing:
        return Standing.of(self.experiment, self.tried[point])

    def pair(self, point: Point, other: Point) -> Pair:
        return Pair.of(self.experiment, self.tried[point], self.tried[other])

    def gains(self, point: Point, leader: Point) -> bool:
        """Tell whether a `point` that has won a race is better than the last `leader` by enough to matter."""
        if point == leader:
            return False
        pair = self.pair(point, leader)
        own, before = self.standing(point), self.standing(leader)
        stands_better = own.violation < before.violation or before.lateness.is_worse_than(own.lateness)
        return stands_better or -pair.mean_gap > self.experiment.precision * pair.stake(beyond_doubt=False)

    def _with_leader_checked(self, ranking: Ranking, stage: str) -> Ranking:
        """A race may be too short for another look at a large fleet. Its cheapest mustn't lose for want of one."""

        def latest() -> Ranking:
            return Ranking(self.experiment, ranking.alternatives)

        def doubts() -> Iterable[Doubt]:
            now = latest()
            return now.standings[now.leader].doubts(with_untried=False)

        work = self.runner.effort(self.experiment.sample(self.experiment.written).runs)
        allocate(self.runner, doubts, stage, LEADER_REPLICATIONS * work)
        return latest()

    def _simplest(self, ranking: Ranking, entered: dict[Alternative, Point]) -> Point:
        """Planned work must show that it pays: where never doing it is known to be about as good, never wins."""
        leader = ranking.safest
        for rival in sorted(ranking.allowed, key=lambda rival: -entered[rival].count(None)):
            point, best, pair = entered[rival], entered[leader], ranking.pair(rival, leader)
            if point != best and all(level in (None, led) for level, led in zip(point, best, strict=True)):
                gap = pair.gap(noise_only=True)
                about_as_good = gap.high <= self.near * pair.stake(beyond_doubt=False)
                if gap.low <= 0 and (about_as_good or gap.mean <= 0):
                    return point
        return entered[leader]
