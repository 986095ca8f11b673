"""How far past the horizon to simulate, and what to do where the gaps between alternatives never settle."""

import math
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace

from fleetrel.errors import SimulationError
from fleetrel.scenario import Scenario, ScenarioError
from fleetrel.scenario.checks.workload import expected_events
from fleetrel.scenario.values.units import YEAR
from fleetrel.studies.deciding.candidates import Candidate
from fleetrel.studies.sampling.cycles import BEYOND_PLANNING, longest_cycle, never_renewed, vehicle_life
from fleetrel.studies.sampling.estimates import drift
from fleetrel.studies.sampling.long_run import Span, lengthened, real_rate
from fleetrel.studies.sampling.metrics import LONG_RUN_COST
from fleetrel.studies.sampling.zero_event_bounds import has_chance

KEPT_LONGER = 3  # times the horizon
_CYCLES, _CYCLES_DISCOUNTED = 6, 4
_LEAST_EVENTS, _LONGEST_FOR_EVENTS = 1500, 100 * YEAR
_LEAST_STEPS, _MOST_STEPS, _STEPS_WITHOUT_CHANCE = 96, 384, 1920
_MOST_DOUBLINGS = 3
_OUTLIVES = 2.5  # times the longest that another alternative keeps its vehicles
_RUNAWAY = 100  # times the events a year that the horizon has
_DRIFT_OF_COST, _DRIFT_OF_GAP = 0.0025, 0.1


class LongRun:
    """The spans over which a study's candidates are weighed."""

    def __init__(self, candidates: Sequence[Candidate], has_processes: bool = False) -> None:
        """A user's process may act only once, which a cost for good would leave out, so with those none settles."""
        scenarios = [each.scenario for each in candidates]
        ageing = [never_renewed(each) for each in scenarios]
        self._retired_at, self._has_processes = _longest_varied_life(scenarios), has_processes
        shared = {name: how for name, how in ageing[0].items() if all(each.get(name) == how for each in ageing)}
        self.ageing = shared if self._retired_at or all(each == shared for each in ageing) else {}
        """What ages for good in all alike. That keeps the cost rising, but needn't move the gaps."""
        settling = [each for each, own in zip(scenarios, ageing, strict=True) if own == self.ageing]
        self.span = _first_span(settling or scenarios, may_stretch=not self.ageing)
        if self.ageing and self._retired_at:  # all must run equally long
            self.span = replace(self.span, steps=max(self.span.steps, 4 * _LEAST_STEPS), aligned=False)
        horizon = scenarios[0].horizon.value
        self.kept = [Span(times * horizon, 24, for_good=False) for times in (1, KEPT_LONGER)]
        """For a pair whose gap doesn't settle: the vehicles kept for the horizon, and for longer."""
        self.all_settle = True
        self._doublings = 0
        self.admit(candidates)

    def shortened(self, times: int) -> "LongRun":
        shorter = copy(self)
        shorter.span = replace(self.span, hours=self.span.hours / times, steps=max(self.span.steps // times, 48))
        return shorter

    def admit(self, candidates: Sequence[Candidate]) -> None:
        for each in candidates:
            if each.settles is None:
                each.settles = not self._has_processes and self._can_settle(each)
                self.all_settle &= each.settles

    def _can_settle(self, candidate: Candidate) -> bool:
        ageing = never_renewed(candidate.scenario)
        if ageing == self.ageing:  # a vehicle's own wear speeds up every element, and so moves the gaps too
            wears = not self._retired_at and ageing.keys() & candidate.scenario.fleet.keys()
            return not wears and _can_run(candidate, self.span)
        return bool(self._retired_at) and self._outlives(candidate)

    def _outlives(self, candidate: Candidate) -> bool:
        """Where the question is when to retire, never must be judged by what very old vehicles cost."""
        hours = self.span.hours if self.ageing else max(_OUTLIVES * self._retired_at, BEYOND_PLANNING)
        for halvings in range(_MOST_DOUBLINGS + 1):
            candidate.own_span = replace(self.span, hours=hours / 2**halvings, rising=True)
            if _can_run(candidate, self.span):
                return True
        candidate.own_span = None
        return False

    def spans_of(self, candidate: Candidate) -> list[Span]:
        """All that it must be simulated over."""
        return [*([self.span] if candidate.settles else []), *([] if self.all_settle else self.kept)]

    def spans_between(self, first: Candidate, second: Candidate) -> list[Span]:
        return [self.span] if first.settles and second.settles else self.kept

    def settle(self, candidates: Sequence[Candidate], simulate: Callable[[], bool]) -> None:
        """Double the span until the gaps stop drifting, and give up on those that don't.

        `simulate` runs the candidates over their present spans, and tells whether it finished.
        """
        start, before = self.span, math.inf
        while True:
            settling = [each for each in candidates if each.settles]
            try:
                if not simulate():
                    self.span = start
                    return
            except SimulationError:  # such as a part that is repaired until it fails without a pause
                if not settling:
                    raise
                self._give_up(settling)
                continue
            if not (drifts := self._drifts(settling)):
                return
            longer, worst = replace(self.span, hours=2 * self.span.hours), max(drifts.values())
            if (
                worst < 0.75 * before
                and self._doublings < _MOST_DOUBLINGS
                and all(_can_run(c, longer) for c in settling)
            ):
                self.span, before, self._doublings = longer, worst, self._doublings + 1
            else:
                self._give_up([each for each in settling if self._drift(each, None)] or list(drifts))
                self.span, before = start, math.inf

    def _give_up(self, candidates: Sequence[Candidate]) -> None:
        for each in candidates:
            each.settles = self.all_settle = False

    def _drifts(self, candidates: Sequence[Candidate]) -> dict[Candidate, float]:
        steady = [each for each in candidates if not each.own_span]
        return {each: moved for each in steady[1:] if (moved := self._drift(each, steady[0]))}

    def _drift(self, candidate: Candidate, other: Candidate | None) -> float:
        """How far its gap to another, or else its own cost, is still moving. 0 if too little to matter."""
        signs = {candidate.sample(self.span): 1} | ({other.sample(self.span): -1} if other else {})
        count = min(sample.count for sample in signs)
        costs = [sign * sample.mean(LONG_RUN_COST, count) for sample, sign in signs.items()]
        moved = drift(signs, count)
        return moved if moved > max(_DRIFT_OF_COST * costs[0], _DRIFT_OF_GAP * abs(sum(costs)) * bool(other)) else 0.0


def _longest_varied_life(scenarios: Sequence[Scenario]) -> float:
    """The longest that any keeps a type of vehicle whose life they differ on, short of for good. Or else 0."""
    kinds = {name for each in scenarios for name in each.fleet}
    lives = [{vehicle_life(each, each.fleet[name]) for each in scenarios if name in each.fleet} for name in kinds]
    return max((life for each in lives if len(each) > 1 for life in each if life < math.inf), default=0.0)


def _first_span(scenarios: Sequence[Scenario], may_stretch: bool) -> Span:
    """Some of the longest cycle, whatever the horizon. A small fleet runs longer, and needs fewer replications."""
    cycle, force = max(map(longest_cycle, scenarios)), math.log1p(real_rate(scenarios[0])) / YEAR
    hours = cycle * (_CYCLES_DISCOUNTED if force * cycle * _CYCLES_DISCOUNTED > 1 else _CYCLES)
    try:
        trial = lengthened(scenarios[0], hours, hours)
        pace = sum(expected_events(trial, trial.rosters, with_past=False).values()) / (hours + trial.warm_up.value)
    except ScenarioError:
        return Span(hours, _LEAST_STEPS)
    if may_stretch:
        hours = max(hours, min(_LEAST_EVENTS / max(pace, 1e-30), _LONGEST_FOR_EVENTS, 3 / force if force else math.inf))
    steps = min(max(pace * hours / 200, _LEAST_STEPS), _MOST_STEPS)
    steps = steps if any(map(has_chance, scenarios)) else _STEPS_WITHOUT_CHANCE
    return Span(float(f"{hours / YEAR:.2g}") * YEAR, 8 * round(steps / 8))


def _can_run(candidate: Candidate, span: Span) -> bool:
    """Not past the limits of a scenario, nor where the work grows out of all proportion."""
    try:
        events, scenario = candidate.sample(span).model.events, candidate.scenario
    except ScenarioError:
        return False
    in_proportion = sum(expected_events(scenario, scenario.rosters).values()) * span.hours / scenario.horizon.value
    return events < max(_RUNAWAY * in_proportion, 1e6)
