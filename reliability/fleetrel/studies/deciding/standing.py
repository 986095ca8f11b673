"""Whether an alternative may be recommended: its constraints and guards, over the same years as its saving."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from fleetrel.scenario.values.units import YEAR
from fleetrel.statistics.intervals import UNKNOWN
from fleetrel.studies.constants import KEEPS_UP, POINTS_ALLOWED, YEARS_OVERDUE
from fleetrel.studies.deciding.constraints import BROKEN, TOO_CLOSE, Check, Constraint
from fleetrel.studies.deciding.experiment import Alternative, Experiment
from fleetrel.studies.deciding.guards import LATE_SERVICES, guards_of
from fleetrel.studies.deciding.pairs import Pair
from fleetrel.studies.deciding.support import Objection, objections
from fleetrel.studies.sampling.allocator import Doubt
from fleetrel.studies.sampling.batches import BACKLOG
from fleetrel.studies.sampling.estimates import difference, estimate
from fleetrel.studies.sampling.look_ahead import planned_lives
from fleetrel.studies.sampling.samples import Sample


class Lateness(NamedTuple):
    """The points by which an alternative's services fall short of keeping up, together: at least, and at most."""

    least: float
    most: float

    def is_worse_than(self, other: "Lateness") -> bool:
        return self.least > other.most + POINTS_ALLOWED


class Standing:
    """One alternative against the scenario as written, on the replications so far."""

    def __init__(self, pair: Pair) -> None:
        self.pair, self.experiment = pair, pair.experiment

    @classmethod
    def of(cls, experiment: Experiment, alternative: Alternative) -> "Standing":
        """Return an `alternative`'s standing in an `experiment`. It is worked out again only after new replications."""
        pair = Pair.of(experiment, alternative, experiment.written)
        samples = (*alternative.samples.values(), *experiment.written.samples.values())
        progress = sum(sample.count + (sample.runs.stopped_at is not None) for sample in samples)
        latest = experiment.remember(("standing", alternative), dict[int, Standing])
        if progress not in latest:
            latest.clear()
            latest[progress] = cls(pair)
        return latest[progress]

    @cached_property
    def constraints(self) -> list[Constraint]:
        return [*self.experiment.aim.constraints, *guards_of(self.pair)]

    @cached_property
    def checks(self) -> list[Check]:
        return [self.check(constraint, hours) for constraint in self.constraints for hours in self.periods(constraint)]

    def periods(self, constraint: Constraint) -> list[float | None]:
        """Return those over which a `constraint` holds: a look-ahead's hours, or None for the horizon."""
        if constraint.metric.long_run:
            return [self.experiment.look_ahead(self.pair.first, self.pair.second)]
        return [None, self.pair.hours] if self.pair.hours and constraint.holds_later else [None]

    def check(self, constraint: Constraint, hours: float | None, *, noise_only: bool = True) -> Check:
        """Return how it stands with a `constraint` over so many `hours`, by default as if fitted laws were sure."""
        samples, metric = self._samples(constraint, hours), constraint.metric
        confidence = self.experiment.runner.confidence
        if not all(sample.count for sample in samples):
            return Check(constraint, hours, UNKNOWN, constraint.limit, math.nan, is_tried=False)
        if not constraint.times_written:
            found = estimate(samples[0], metric, confidence, noise_only=noise_only)
            return Check(constraint, hours, found, constraint.limit, math.nan, is_tried=True)
        as_written = samples[1].mean(metric)
        found = difference(samples[0], samples[1], metric, confidence, noise_only=noise_only).shifted(as_written)
        limit = constraint.limit + constraint.times_written * as_written
        return Check(constraint, hours, found, limit, as_written, is_tried=True)

    @cached_property
    def objections(self) -> list[Objection]:
        scenario, written, long_run = self.pair.first.scenario, self.pair.second.scenario, bool(self.pair.hours)
        found = self.experiment.remember(("objections", self.pair), lambda: objections(scenario, written, long_run))
        return [*found, *_runaway(self.pair), *_lasting_backlog(self.pair)]

    @cached_property
    def violation(self) -> float:
        """How far it seems to be from meeting all that it must. Lateness is apart, as all may be late."""
        return math.inf if self._is_objected_to else max((check.violation for check in self._firm), default=0.0)

    @property
    def is_ruled_out(self) -> bool:
        """Whether that is beyond doubt."""
        return self._is_objected_to or any(check.verdict == BROKEN for check in self._firm)

    @cached_property
    def lateness(self) -> Lateness:
        worst: dict[Constraint, Check] = {}
        for check in sorted(self.late, key=lambda check: check.violation):
            worst[check.constraint] = check
        ends = [[KEEPS_UP * max(excess, 0.0) for excess in check.excesses] for check in worst.values()]
        return Lateness(sum(end[0] for end in ends), sum(end[1] for end in ends))

    @property
    def late(self) -> list[Check]:
        return [check for check in self.checks if check.constraint.guard == LATE_SERVICES and check.violation]

    @property
    def open_checks(self) -> list[Check]:
        return [] if self.is_ruled_out else [check for check in self.checks if check.verdict == TOO_CLOSE]

    @property
    def is_too_close(self) -> bool:
        """Whether a limit that has been simulated is too close to tell."""
        return any(check.is_tried for check in self.open_checks)

    def doubts(self, with_untried: bool) -> Iterator[Doubt]:
        """Yield what its open checks need. A second period is simulated only if asked for, `with_untried`."""
        for check in self.open_checks:
            if check.is_tried or with_untried or len(self.periods(check.constraint)) == 1:
                yield self.experiment.next_look(self._samples(check.constraint, check.hours))

    def is_outdone_by(self, other: "Standing") -> bool:
        """Tell whether an `other` comes first whatever it costs, by a fault that all might have."""
        if len(self.objections) != len(other.objections):
            return len(self.objections) > len(other.objections)
        return self.lateness.is_worse_than(other.lateness)

    @property
    def _is_objected_to(self) -> bool:
        return any(not objection.is_inherited for objection in self.objections)

    @property
    def _firm(self) -> list[Check]:
        return [check for check in self.checks if check.constraint.guard != LATE_SERVICES]

    def _samples(self, constraint: Constraint, hours: float | None) -> tuple[Sample, ...]:
        return self.pair.over(hours)[: 2 if constraint.times_written else 1]


def _runaway(pair: Pair) -> Iterator[Objection]:
    if (year := pair.samples[0].runs.stopped_at) is not None:
        yield Objection(
            "look_ahead",
            f"has failures that run away, so that it was stopped in year {math.ceil(year)}. If the vehicles aren't "
            "kept so long, give them a retire_at, or give a shorter look_ahead",
        )


def _lasting_backlog(pair: Pair) -> Iterator[Objection]:
    """The tightest cap would always look cheapest. A constraint on `overdue_vehicles` takes this rule's place."""
    scenario, limits = pair.first.scenario, pair.experiment.aim.constraints
    if not (scenario.purchases and pair.count) or any(limit.metric.name == "overdue_vehicles" for limit in limits):
        return
    own, before = (
        float(sample.total(BACKLOG, pair.count).mean()) if sample.scenario.purchases else 0.0 for sample in pair.samples
    )
    due_each_year = sum(scenario.sizes.values()) * YEAR / max(planned_lives(scenario).values(), default=math.inf)
    if own > YEARS_OVERDUE * due_each_year:
        yield Objection(
            "purchases.at_most",
            f"never catches up with its replacements: about {own:,.0f} vehicles are still overdue in the last years "
            "simulated. Raise the cap, or give a constraint on overdue_vehicles",
            is_inherited=own <= before * (1 + POINTS_ALLOWED),
        )
