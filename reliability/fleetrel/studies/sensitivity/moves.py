"""The variants of a sensitivity study, and the least that must be simulated for each."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial

from fleetrel.errors import InputError
from fleetrel.scenario import Scenario, ScenarioError, paths
from fleetrel.scenario.inputs import input_paths, owner_of, scaled
from fleetrel.scenario.settings import key_at
from fleetrel.scenario.values.natures import Nature
from fleetrel.statistics.intervals import Estimate
from fleetrel.studies.deciding.aims import Aim
from fleetrel.studies.deciding.candidates import Candidate
from fleetrel.studies.deciding.judge import Judge
from fleetrel.studies.sampling import stopping
from fleetrel.studies.sampling.cycles import cycle_of, longest_cycle
from fleetrel.studies.sampling.samples import Sample

EVENTS = 1.5e7  # for each stage
_LEAST_REPLICATIONS, _LEAST_LONG_RUNS = 8, 3
_MOST_HALVINGS, _MOST_REPLICATIONS = 3, 20_000
_AT_ONCE = 16  # models in memory

Pair = tuple[Candidate, Candidate]


@dataclass(frozen=True, eq=False)
class Move:
    """One input, moved to one side."""

    path: str
    side: str
    changes: Mapping[str, object]
    scenario: Scenario
    owner: str
    """The strategy whose input it is."""
    mirrored: bool
    """Whether the lower side is this one's opposite, and so needs no simulation: cost is linear in a price."""

    def sides(self, change: Estimate) -> Iterator[tuple[str, Estimate]]:
        """Each side that it stands for, with the change there."""
        if self.mirrored:
            yield "lower", Estimate(-change.mean, change.se, -change.high, -change.low)
        yield self.side, change


def moves_of(scenario: Scenario, inputs: Sequence[str] | None, change: float, aim: Aim) -> list[Move]:
    moves = []
    for path in input_paths(scenario) if inputs is None else [inputs] if isinstance(inputs, str) else inputs:
        owner, sides = owner_of(scenario, path), {}
        for side, factor in (("lower", 1 - change), ("higher", 1 + change)):
            changes = scaled(scenario, path, factor)
            with suppress(ScenarioError):  # such as a normal law that now reaches below zero
                edited = scenario.edit(changes)
                edited.strategy(owner)
                sides[side] = changes, edited
        if mirrored := len(sides) == 2 and _is_linear(path, [each.strategy(owner) for _, each in sides.values()], aim):
            del sides["lower"]
        moves += [Move(path, side, *each, owner, mirrored) for side, each in sides.items()]
    if not moves:
        raise InputError("there are no inputs to move")
    return moves


def _is_linear(path: str, sides: Sequence[Scenario], aim: Aim) -> bool:
    """A price changes no event. But a scrapped part costs only an excess, if any, and a user's code may do anything."""
    key = key_at(path)
    if key.nature is not Nature.PRICE or key.below or aim.metric.formula or aim.catalogue.processes:
        return False
    dearer = [[e.new.price >= e.refurbished.price for e in each.elements.values() if e.refurbished] for each in sides]
    return dearer[0] == dearer[1]


def subject_of(scenario: Scenario, path: str) -> tuple[str, str]:
    """The section and name that a path leads into, past any strategy's name."""
    keys = [str(key) for key in paths.split(scenario.document, path)]
    section, name, *_ = *(".".join(keys[2:]).split(".") if keys[0] == "strategies" else keys), "", ""
    return section, name


def _halvings(scenario: Scenario, longest: float, subject: tuple[str, str]) -> int:
    """Vehicles of mixed ages have no waves to outlast, and so need half as many cycles."""
    mixed = all(v.roster or (v.starting_age and not v.starting_age.sensor.fixed) for v in scenario.fleet.values())
    times = mixed + math.log2(longest / cycle_of(scenario, *subject))
    return min(max(int(times), 0), _MOST_HALVINGS)


class Lab:
    """Simulates variants. Where the study is large, each runs only as long as its own input needs to settle."""

    def __init__(self, judge: Judge, moves: Sequence[Move], replications: int | None) -> None:
        self.judge, self.runner, self.fixed = judge, judge.runner, replications
        self.least = _LEAST_LONG_RUNS if judge.aim.metric.long_run and judge.sets.size == 1 else _LEAST_REPLICATIONS
        self.is_large = self.runner.affordable(EVENTS / len(moves), judge.samples([judge.written])) < self.least
        written = judge.written.scenario
        self._judges = [judge.shortened(2**times) for times in range(_MOST_HALVINGS + 1)]
        self._halvings = cache(partial(_halvings, written, longest_cycle(written)))

    def halvings(self, move: Move) -> int:
        """In a large study, an input's run is measured in its own cycles, and not in the longest."""
        return self._halvings(subject_of(self.judge.written.scenario, move.path)) if self.is_large else 0

    def judge_for(self, move: Move) -> Judge:
        return self._judges[times] if (times := self.halvings(move)) else self.judge

    def pair(self, move: Move, owner: Candidate) -> Pair:
        """The move's own strategy, with the input moved and as written."""
        return self.judge.candidate(move.scenario.strategy(move.owner), like=owner), owner

    def samples(self, move: Move, pair: Pair) -> list[Sample]:
        return [each.sample(span) for span in self.judge_for(move).spans(*pair) for each in pair]

    def first_count(self, variants: int) -> int:
        """The replications to begin with, for so many variants."""
        samples = self.judge.samples([self.judge.written])
        most = max(self.runner.affordable(EVENTS / variants, samples), self.least)
        return int(self.fixed or min(most, max(stopping.floor_for(samples) // 4, 2 * self.judge.sets.size, self.least)))

    def simulate(self, samples: Sequence[Sample], count: int, stage: str) -> None:
        """A few at a time, keeping only their totals."""
        wanting = [each for each in dict.fromkeys(samples) if each.count < count]
        for start in range(0, len(wanting), _AT_ONCE):
            self.runner.tell(stage, start * count, len(wanting) * count)
            self.runner.extend(some := wanting[start : start + _AT_ONCE], count, None)
            for sample in some if len(wanting) > _AT_ONCE else ():
                sample.release()
        self.runner.tell(stage, len(wanting) * count, len(wanting) * count)

    def refine(self, doubtful: Sequence[Sequence[Sample]], events: float, stage: str) -> float:
        """Treble the replications of as many groups of samples as so many events allow, the first first.

        Returns the events that are left, or 0 if nothing could be done.
        """
        targets: dict[Sample, int] = {}
        for group in doubtful if not (self.fixed or self.runner.interrupted) else ():
            count = min(3 * min(each.count for each in group), _MOST_REPLICATIONS)
            more = {each: count for each in group if targets.get(each, each.count) < count}
            cost = sum((count - targets.get(each, each.count)) * self.runner.effort(each) for each in more)
            if cost <= events:
                targets, events = targets | more, events - cost
        for count in sorted(set(targets.values())):
            self.simulate([each for each in targets if targets[each] == count], count, stage)
        return events if targets else 0.0
