"""The search: spread points over the space, race them, close in on the leader, and confirm it afresh."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import ne
from pathlib import Path
from typing import Any

import pandas as pd

from fleetrel.engines import EngineName
from fleetrel.engines.on_simpy import UserProcess
from fleetrel.errors import InputError
from fleetrel.io.files import PathLike
from fleetrel.scenario import Scenario
from fleetrel.studies.about import About
from fleetrel.studies.deciding import findings
from fleetrel.studies.deciding.aims import Aim, net_of_value_left
from fleetrel.studies.deciding.candidates import Candidate
from fleetrel.studies.deciding.constraints import Constraints
from fleetrel.studies.deciding.judge import Judge
from fleetrel.studies.optimize.bounds import on_bounds
from fleetrel.studies.optimize.findings import Findings
from fleetrel.studies.optimize.racing import Racetrack, Variants, race_events
from fleetrel.studies.optimize.space import Point, Range, Space, moved
from fleetrel.studies.run import require_scenario
from fleetrel.studies.sampling import stopping
from fleetrel.studies.sampling.estimates import difference
from fleetrel.studies.sampling.metrics import LONG_RUN_COST
from fleetrel.studies.sampling.own_metrics import Catalogue, Formulas
from fleetrel.studies.sampling.runner import Progress, Runner

DEFAULT_TOLERANCE = 0.001
_MOST_RACES, _FINEST_STEP = 12, 1 / 100
_LEAST_ON_CURVE, _CURVE_REPLICATIONS = 2, 20_000
_FRESH = 2**40  # the first replication of the confirmation, far from any that the search has seen


@dataclass(frozen=True, eq=False, repr=False)
class Optimum(findings.Advice):
    maximize: bool
    best: dict[str, Any] | None
    """Each setting's best value, with None for never. None itself where nothing meets the constraints and guards."""
    closest: dict[str, Any]
    """The same, or else the settings that come nearest to meeting the constraints."""
    settled: bool
    """False where the replications ran out while another candidate could still be clearly better."""
    depends_on_keeping: bool
    """Whether some cost never settles, and other settings are better if the vehicles go at the horizon."""
    payback_years: float
    """How long the winner takes to make up any extra cost, against the scenario as written."""
    best_net: dict[str, Any] | None
    """For a cost over the horizon, other settings that clearly do better once the value left in parts is counted."""
    on_bounds: tuple[str, ...]
    """Settings whose best value lies on a bound, so that a wider range might do better."""
    near: float
    summary: pd.DataFrame
    """The winner's metrics, on fresh replications."""
    differences: pd.DataFrame
    """The winner less the scenario as written, on those same fresh replications."""
    net_difference: dict[str, float]
    """That difference in the metric, once the value left in parts is counted. Empty but for a horizon's cost."""
    constraints: pd.DataFrame
    constraints_as_written: pd.DataFrame
    near_best: pd.DataFrame
    curves: pd.DataFrame
    candidates: pd.DataFrame
    frontier_metric: str
    """What the frontier weighs against cost. It is the first constrained metric, or else availability."""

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
    subject_to: Constraints = (),
    metrics: Formulas | None = None,
    near: float = 0.01,
    precision: float | None = None,
    replications: int | None = None,
    processes: Sequence[UserProcess] = (),
    seed: int | None = None,
    confidence: float = 0.95,
    engine: EngineName = "auto",
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Optimum:
    """Search settings for the least cost, or for another metric's best value, under constraints.

    Args:
        scenario: The scenario as written.
        vary: By dotted path, a range such as `("100 h", "2000 h")` or `(1, 4)`, or a list of choices.
        minimize: The metric to make least. Default: `long_run_cost`.
        maximize: Or else the metric to make most.
        subject_to: Limits that the winner must meet, such as "availability >= 97%".
        metrics: Metrics of your own, such as `{"cost_per_call": lambda r: r.cost / r.road_calls}`.
        near: How much worse than the best still counts as nearly as good.
        precision: Gaps below this share aren't pursued. Default: 0.1%.
        replications: The most for each candidate, and the count for confirming the winner.
        processes: SimPy processes of your own, each a function of `(env, depot)`. What they record is a metric.
        seed: Of the random numbers. Default: 1.
        confidence: Of the intervals.
        engine: auto, simpy or compiled. All give the same events.
        jobs: How many cores to use. Default: all.
        scheduler: The address of a Dask scheduler to run on.
        progress: A function, told the stage, the replications done and their total.
    """
    stopping.require_plan(replications, None)
    stopping.require_plan(None, precision)
    stopping.require_share("near", near)
    if minimize and maximize:
        raise InputError("give minimize or maximize, not both")
    with Runner(seed, engine, jobs, scheduler, confidence, progress) as runner:
        variants = Variants(require_scenario(scenario), Space(vary, runner.seed))
        opening, tolerance = variants.opening(), precision or DEFAULT_TOLERANCE
        scenarios, named = [scenario, *opening.values()], minimize or maximize
        aim = Aim.of(Catalogue(scenarios, metrics, processes), named, subject_to, bool(maximize) if named else None)
        judge, (_, *members) = Judge.of(runner, aim, scenarios, replications)
        track = Racetrack(judge, variants, dict(zip(opening, members, strict=True)), tolerance)
        winner = _search(track)
        bounded = tuple(on_bounds(track, winner))
        fresh, best = _confirm(judge, track.candidates[winner], replications)
    found, changes, checks = Findings(track, winner), track.space.changes(winner), findings.checks(fresh, best)
    confirmed = fresh is not judge  # a saving is quoted only from fresh replications
    net = net_of_value_left(aim.metric) if confirmed else None
    return Optimum(
        about=About.of(
            scenario, runner, fresh.count([best]), stopping.FIXED if replications else stopping.REACHED, processes
        ),
        scenario=scenario,
        **findings.advice_fields(judge, {found.name(point): track.candidates[point] for point in found.points}),
        maximize=aim.maximize,
        best=changes if judge.allows(found.best) and "broken" not in set(checks["verdict"]) else None,
        closest=changes,
        settled=found.settled(max(near, 10 * tolerance)),
        depends_on_keeping=found.depends_on_keeping(),
        payback_years=findings.payback_years(fresh, best, fresh.written),
        best_net=found.best_net(),
        on_bounds=bounded,
        near=near,
        summary=findings.summary(fresh, best),
        differences=findings.differences(fresh, best, fresh.written) if confirmed else findings.metric_frame({}),
        net_difference=difference(best.horizon, fresh.written.horizon, net, runner.confidence)._asdict() if net else {},
        constraints=checks,
        constraints_as_written=findings.checks(fresh, fresh.written),
        near_best=found.near_best(near),
        curves=found.curves(),
        candidates=found.candidates(),
        frontier_metric=found.frontier_metric.name,
    )


def _search(track: Racetrack) -> Point:
    space, judge = track.space, track.judge
    winner = track.race(list(track.candidates), "Surveying", settle=True)
    step = 1 / 24 if len(space.axes) == 1 else 1 / 6
    for _ in range(_MOST_RACES):
        leader = _step_from(track, winner, step)
        if leader == winner and not any(_can_refine(track, winner, index, step) for index in range(len(space.axes))):
            break
        winner, step = leader, step / 2 if leader == winner else step
    for _ in range(2):  # the curves through the winner may show a better one
        leader, winner = winner, track.race([winner, *_profiles(space, winner)], "Mapping")
        if leader == winner:
            break
    track.admit(_profiles(space, winner))
    curves = [each for point, each in track.candidates.items() if sum(map(ne, point, winner)) <= 1]
    least = _LEAST_ON_CURVE if track.is_dear else track.least
    count = max(track.runner.affordable(race_events(judge) / 2, judge.samples(curves)), least)
    judge.extend(curves, min(count, _CURVE_REPLICATIONS), "Mapping")
    return winner


def _step_from(track: Racetrack, point: Point, step: float) -> Point:
    """The best of its neighbours. In a dear search, diagonals are tried only beside a gain that is barred."""
    moves = track.space.moves(point, step)
    straight = [point, *(moved(point, *move) for move in moves)]
    if not track.is_dear:
        return track.race([*straight, *track.space.diagonals(point, moves, moves)], "Closing in")
    if (leader := track.race(straight, "Closing in")) != point or track.runner.interrupted:
        return leader
    if not track.allows(point):  # nor is any other yet
        return track.race([point, *track.space.diagonals(point, moves, moves)], "Closing in")
    barred = [move for move in moves if track.excess(moved(point, *move), point) < -track.tolerance]
    return track.race([point, *track.space.diagonals(point, moves, barred)], "Closing in") if barred else point


def _can_refine(track: Racetrack, point: Point, index: int, step: float) -> bool:
    """Whether a shorter step along an axis is worth taking. In a dear search, not where the metric is flat."""
    axis = track.space.axes[index]
    if not (isinstance(axis, Range) and step > (1 / (axis.high - axis.low.number) if axis.whole else 2 * _FINEST_STEP)):
        return False
    if not track.is_dear:
        return True
    levels = [] if point[index] is None else [each for each in axis.around(point[index], step) if each is not None]
    return any(abs(track.excess(moved(point, index, level), point)) > track.tolerance for level in levels)


def _profiles(space: Space, point: Point) -> list[Point]:
    return [each for index in range(len(space.axes)) for each in space.profile(point, index)]


def _confirm(judge: Judge, winner: Candidate, replications: int | None) -> tuple[Judge, Candidate]:
    """The winner and the scenario as written, on replications that had no part in choosing it.

    If that is interrupted, the search's own replications stand in.
    """
    fresh = judge.afresh(_FRESH)
    pair = [fresh.candidate(winner.scenario, like=winner), fresh.written]
    fresh.begin_horizon(pair)
    enough = min(judge.runner.affordable(race_events(judge) / 2, fresh.samples(pair)), 100_000)
    fresh.extend(pair, int(replications or max(enough, fresh.floor(pair))), "Confirming")
    fresh.finish_horizon(pair, replications)
    if judge.aim.metric.is_cost and not judge.aim.metric.long_run and not judge.recipe.processes:
        fresh.by(LONG_RUN_COST).settle(pair, None, "Looking past the horizon")
    return (fresh, pair[0]) if fresh.count(pair) > 1 or not judge.runner.interrupted else (judge, winner)
