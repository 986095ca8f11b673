"""The search: spread points over the space, race them, close in on the leader, and confirm it afresh."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import ne
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from fleetrel.errors import InputError
from fleetrel.experiments.estimation.intervals import Estimate
from fleetrel.experiments.estimation.metrics import METRICS, find_metric
from fleetrel.experiments.estimation.samples import Sample, difference
from fleetrel.experiments.execution import stopping
from fleetrel.experiments.execution.runner import Options, Runner
from fleetrel.experiments.studies.about import About, Study
from fleetrel.experiments.studies.ranking import net_of_value_left
from fleetrel.experiments.studies.run import require_scenario, summary_of
from fleetrel.experiments.studies.search.bounds import on_bounds
from fleetrel.experiments.studies.search.findings import Findings
from fleetrel.experiments.studies.search.goals import Constraint, parse_constraints
from fleetrel.experiments.studies.search.racing import Racetrack
from fleetrel.experiments.studies.search.space import Point, Range, Space
from fleetrel.files import PathLike
from fleetrel.scenario import Scenario

DEFAULT_TOLERANCE = 0.001
_RACE_EVENTS = 3e7
_MOST_RACES, _FINEST_STEP = 12, 1 / 100
_CURVE_REPLICATIONS = 20_000
_FRESH = 2**40  # the first replication of the confirmation, far from any that the search has seen


@dataclass(frozen=True, eq=False, repr=False)
class Optimum(Study):
    metric: str
    maximize: bool
    best: dict[str, Any] | None
    """Each setting's best value, with None for never. None itself where nothing meets the constraints."""
    closest: dict[str, Any]
    """The same, or else the settings that come nearest to meeting the constraints."""
    settled: bool
    """False where the replications ran out while another candidate could still be clearly better."""
    best_net: dict[str, Any] | None
    """Other settings, if some clearly do better once the value left in parts is counted."""
    on_bounds: tuple[str, ...]
    """Settings whose best value lies on a bound, so that a wider range might do better."""
    near: float
    summary: pd.DataFrame
    """The winner's metrics, on fresh replications."""
    differences: pd.DataFrame
    """The winner less the scenario as written, on those same fresh replications."""
    net_difference: dict[str, float]
    """That difference in the metric, once the value left in parts is counted. Empty if it is no cost."""
    constraints: pd.DataFrame
    near_best: pd.DataFrame
    curves: pd.DataFrame
    candidates: pd.DataFrame

    @property
    def frontier(self) -> pd.DataFrame:
        return self.candidates[self.candidates["frontier"]].sort_values("cost", ignore_index=True)

    def write(self, file: PathLike) -> Path:
        """Write the scenario with the best settings in place."""
        if self.best is None or self.scenario is None:
            raise InputError("there is no winner to write, or its scenario isn't at hand")
        return self.scenario.edit(self.best | {"strategies": None}).write(file)


def optimize(
    scenario: Scenario,
    vary: Mapping[str, object],
    minimize: str | None = None,
    *,
    maximize: str | None = None,
    subject_to: str | Sequence[str] | Mapping[str, str] = (),
    near: float = 0.01,
    precision: float | None = None,
    replications: int | None = None,
    **options: Unpack[Options],
) -> Optimum:
    """Search settings for the least cost, or for another metric's best value, under constraints.

    Each setting has a range, `("100 h", "2000 h")` or `(1, 4)`, or a list of choices. Gaps smaller than
    `precision` aren't pursued. `replications` caps each candidate's, and fixes the confirmation's.
    """
    stopping.require_plan(replications, None)
    stopping.require_plan(None, precision)
    stopping.require_share("near", near)
    if minimize and maximize:
        raise InputError("give minimize or maximize, not both")
    metric, constraints = find_metric(minimize or maximize or "cost"), parse_constraints(subject_to)
    with Runner(**options) as runner:
        space, tolerance = Space(vary, runner.seed), precision or DEFAULT_TOLERANCE
        track = Racetrack(runner, require_scenario(scenario), space, metric, bool(maximize), constraints, tolerance)
        winner = _search(track, int(replications or 1_000_000))
        bounded = tuple(on_bounds(track, winner))
        fresh = _confirm(track, winner, replications)
    count, confidence, findings = stopping.require_some(fresh[:1]), runner.confidence, Findings(track, winner)
    checks = pd.DataFrame([_check(each, fresh[0], confidence) for each in constraints], columns=_CHECK_COLUMNS)
    gaps = {name: difference(*fresh, each, confidence) for name, each in METRICS.items()} if fresh[1].count else {}
    net = net_of_value_left(metric) if gaps else None
    feasible = track.margins(winner, 0.5)[1] >= 0 and "broken" not in set(checks["verdict"])
    return Optimum(
        about=About.of(scenario, runner, count, stopping.FIXED if replications else stopping.REACHED),
        scenario=scenario,
        metric=metric.name,
        maximize=bool(maximize),
        best=space.changes(winner) if feasible else None,
        closest=space.changes(winner),
        settled=findings.settled(max(near, 10 * tolerance)),
        best_net=findings.best_net(),
        on_bounds=bounded,
        near=near,
        summary=summary_of(fresh[0], confidence),
        differences=pd.DataFrame(list(gaps.values()), pd.Index(list(gaps), name="metric"), Estimate._fields),
        net_difference=difference(*fresh, net, confidence)._asdict() if net else {},
        constraints=checks,
        near_best=findings.near_best(near),
        curves=findings.curves(),
        candidates=findings.candidates(),
    )


def _search(track: Racetrack, cap: int) -> Point:
    space = track.space
    opening = space.opening()
    track.require_valid(track.admit(opening) or opening)
    winner = track.race(opening, 2 * _RACE_EVENTS, cap, "Surveying")
    step = 1 / 24 if len(space.axes) == 1 else 1 / 6
    for _ in range(_MOST_RACES):
        leader = track.race([winner, *space.neighbours(winner, step)], _RACE_EVENTS, cap, "Closing in")
        if leader == winner and not _can_refine(space, step):
            break
        winner, step = leader, step / 2 if leader == winner else step
    for _ in range(2):  # the curves through the winner may show a better one
        leader, winner = winner, track.race([winner, *_profiles(space, winner)], _RACE_EVENTS, cap, "Mapping")
        if leader == winner:
            break
    track.admit(_profiles(space, winner))
    curves = [s for point, s in track.samples.items() if sum(map(ne, point, winner)) <= 1]
    count = max(track.runner.affordable(_RACE_EVENTS, curves), 8)
    track.runner.extend(curves, min(count, cap, _CURVE_REPLICATIONS), "Mapping")
    return winner


def _can_refine(space: Space, step: float) -> bool:
    ranges = [axis for axis in space.axes if isinstance(axis, Range)]
    return any(step * (a.high - a.low.number) > 1 if a.whole else step > 2 * _FINEST_STEP for a in ranges)


def _profiles(space: Space, point: Point) -> list[Point]:
    return [each for index in range(len(space.axes)) for each in space.profile(point, index)]


def _confirm(track: Racetrack, winner: Point, replications: int | None) -> tuple[Sample, Sample]:
    """The winner and the scenario as written, on replications that had no part in choosing it.

    After Ctrl-C there are none, so the winner's own sample stands in, and no saving is quoted.
    """
    fresh = Sample(track.samples[winner].scenario, first=_FRESH), Sample(track.scenario, first=_FRESH)
    enough = min(track.runner.affordable(_RACE_EVENTS, fresh), 100_000)
    track.runner.extend(fresh, int(replications or max(enough, stopping.floor_for(fresh))), "Confirming")
    return (
        fresh
        if min(sample.count for sample in fresh) > 1 or not track.runner.interrupted
        else (track.samples[winner], Sample(track.scenario))
    )


_CHECK_COLUMNS = ["metric", "at_least", "limit", *Estimate._fields, "verdict"]


def _check(constraint: Constraint, sample: Sample, confidence: float) -> tuple[Any, ...]:
    least, _, most = constraint.margins(sample, confidence)
    verdict = "met" if least >= 0 else "broken" if most < 0 else "too close to tell"
    estimate = sample.estimate(constraint.metric, confidence)
    return constraint.metric.name, constraint.at_least, constraint.limit, *estimate, verdict
