"""Varying settings over a grid, and finding where one alternative stops beating another."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

import pandas as pd

from fleetrel.engines import EngineName
from fleetrel.engines.on_simpy import UserProcess
from fleetrel.scenario import Scenario
from fleetrel.scenario.settings import Setting, is_whole
from fleetrel.statistics.crossing import crossing
from fleetrel.statistics.intervals import Estimate
from fleetrel.studies.about import About
from fleetrel.studies.deciding import findings
from fleetrel.studies.deciding.aims import Aim
from fleetrel.studies.deciding.candidates import Candidate
from fleetrel.studies.deciding.constraints import Constraints
from fleetrel.studies.deciding.judge import Judge, envelope
from fleetrel.studies.deciding.ranking import Ranking
from fleetrel.studies.grid import Grid, Point
from fleetrel.studies.run import require_scenario
from fleetrel.studies.sampling import stopping
from fleetrel.studies.sampling.own_metrics import Catalogue, Formulas
from fleetrel.studies.sampling.runner import Progress, Runner

_BREAK_EVEN_COLUMNS = ["setting", "value", "low", "high", "unit", "better_below", "better_above", "given", "trade_off"]
_TRIAL_EVENTS = 1e7  # for each value that is tried on the way to a break-even
_STAGE = "Finding break-even values"


@dataclass(frozen=True, eq=False, repr=False)
class Sweep(findings.Advice):
    units: dict[str, str | None]
    """For each setting, the unit of its column, or None where the column holds text."""
    held: tuple[tuple[str, str], ...]
    """Each strategy and setting for which the strategy keeps its own value, whatever the grid's."""
    frame: pd.DataFrame
    """One row for each strategy, grid point and metric. `allowed` is whether it meets the constraints and guards."""
    differences: pd.DataFrame
    """The same rows, less those of the first grid point, paired replication by replication."""
    tied: int
    """How many grid points can't be told from the best that is allowed."""
    break_evens: pd.DataFrame
    """Each value of a setting at which two alternatives tie. `trade_off` names one that wins by giving less."""
    constraints_as_written: pd.DataFrame


def sweep(
    scenario: Scenario,
    vary: Mapping[str, Iterable[object]],
    replications: int | None = None,
    *,
    against: Sequence[str] = (),
    metric: str | None = None,
    subject_to: Constraints = (),
    metrics: Formulas | None = None,
    precision: float | None = None,
    max_replications: int | None = None,
    processes: Sequence[UserProcess] = (),
    seed: int | None = None,
    confidence: float = 0.95,
    engine: EngineName = "auto",
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Sweep:
    """Run every combination of some settings' values, and find break-even values along each numeric setting.

    Args:
        scenario: The scenario as written.
        vary: The values to try, by dotted path. Values that aren't numbers are alternatives to break even between.
        replications: A fixed count, in place of a precision.
        against: Strategies to sweep too, and to break even against.
        metric: What to break even on. Default: `long_run_cost`.
        subject_to: Limits that the best grid point must meet, such as "availability >= 97%".
        metrics: Metrics of your own, such as `{"cost_per_call": lambda r: r.cost / r.road_calls}`.
        precision: How far the metric's interval may reach at each point, as a share. Default: 1%.
        max_replications: Stop here even if the precision isn't reached. Default: about a minute's work.
        processes: SimPy processes of your own, each a function of `(env, depot)`. What they record is a metric.
        seed: Of the random numbers. Default: 1.
        confidence: Of the intervals.
        engine: auto, simpy or compiled. All give the same events.
        jobs: How many cores to use. Default: all.
        scheduler: The address of a Dask scheduler to run on.
        progress: A function, told the stage, the replications done and their total.
    """
    stopping.require_plan(replications, precision, max_replications)
    grid = Grid(require_scenario(scenario), vary, [against] if isinstance(against, str) else against)
    scenarios = [scenario, *map(grid.scenario_at, grid.points)]
    aim = Aim.of(Catalogue(scenarios, metrics, processes), metric, subject_to)
    precision = precision or stopping.DEFAULT_PRECISION
    with Runner(seed, engine, jobs, scheduler, confidence, progress) as runner:
        judge, (written, *members) = Judge.of(runner, aim, scenarios, replications or max_replications)
        candidates, stopped = dict(zip(grid.points, members, strict=True)), stopping.FIXED
        judge.begin_horizon(members)
        judge.examine([written], members[0].horizon.count, "Simulating")
        judge.settle([*members, written], replications and int(replications), "Simulating")
        count = stopping.require_some(judge.samples(members))
        if not replications:
            samples = judge.samples(members)
            stopped = stopping.run_to_precision(runner, samples, precision, [aim.metric], count, max_replications)
            judge.settle([*members, written], min(sample.count for sample in samples), "Simulating")
        judge.finish_horizon(members, replications)
        ranking = Ranking(judge, {str(place): each for place, each in enumerate(members)})
        rows = [
            (*grid.labels(point), *row, str(place) in ranking.allowed)
            for place, (point, each) in enumerate(candidates.items())
            for row in findings.summary(judge, each).itertuples()
        ]
        gaps = [
            (*grid.labels(point), *row)
            for point, each in candidates.items()
            for row in findings.differences(judge, each, members[0]).itertuples()
        ]
        tied = sum(not ranking.gap(name, ranking.allowed[0]).low > 0 for name in ranking.allowed[1:])
        break_evens = list(_BreakEvens(judge, grid, candidates, ranking.count, precision).find())
    return Sweep(
        about=About.of(scenario, runner, ranking.count, stopped, processes),
        scenario=scenario,
        **findings.advice_fields(judge, {grid.name(point): each for point, each in candidates.items()}),
        units={path: numbers[0].suffix if numbers else None for path, numbers in grid.numbers.items()},
        held=tuple((name, path) for name in grid.strategies for path in vary if grid.holds(name, path)),
        frame=pd.DataFrame(rows, columns=["strategy", *grid.values, "metric", *Estimate._fields, "allowed"]),
        differences=pd.DataFrame(gaps, columns=["strategy", *grid.values, "metric", *Estimate._fields]),
        tied=tied,
        break_evens=pd.DataFrame(break_evens, columns=_BREAK_EVEN_COLUMNS),
        constraints_as_written=findings.checks(judge, written),
    )


Pair = tuple[Candidate, Candidate]
"""An alternative, and the first alternative at the same numeric settings."""


@dataclass(frozen=True)
class _BreakEvens:
    judge: Judge
    grid: Grid
    candidates: Mapping[Point, Candidate]
    count: int
    precision: float

    def find(self) -> Iterator[tuple[Any, ...]]:
        for axis, (path, numbers) in enumerate(self.grid.numbers.items(), start=1):
            rising = sorted(range(len(numbers)), key=lambda i: numbers[i].number)
            for start in (p for p in self.grid.points if numbers and p[axis] == 0 and p != self.grid.reference(p)):
                line = [(numbers[i], (*start[:axis], i, *start[axis + 1 :])) for i in rising]
                yield from self._along(path, line)

    def _along(self, path: str, line: list[tuple[Setting, Point]]) -> Iterator[tuple[Any, ...]]:
        """A tie lies between two points whose gaps have opposite signs, beyond the noise."""
        setting, point = line[0]
        pairs = {x.number: (self.candidates[p], self.candidates[self.grid.reference(p)]) for x, p in line}
        noises = {
            x: self.judge.gaps(*pair, self.judge.runner.confidence, noise_only=True)[-1] for x, pair in pairs.items()
        }
        sure = [x for x, gap in noises.items() if gap.low > 0 or gap.high < 0]
        brackets = [(left, right) for left, right in pairwise(sure) if noises[left].mean * noises[right].mean < 0]
        names = [self.grid.describe(p, numeric=False) for p in (point, self.grid.reference(point))]
        for left, right in brackets:
            count = self._count_for({x: noises[x] for x in (left, right)}, pairs[left])
            # Doubt from fits can reach past the bracket, so a lone crossing has the whole line to go by.
            ends = [x for x in sure if len(brackets) == 1 or x in (left, right)]
            gap_at = partial(self._gap_at, path, point, setting, pairs[left], count)
            found = crossing({x: self._gap(pairs[x]) for x in ends}, gap_at, is_whole(path))
            wins_below = noises[left].mean < 0
            gives_less = [
                name
                for name, (each, other) in zip(
                    names,
                    (pairs[left if wins_below else right], pairs[right if wins_below else left][::-1]),
                    strict=True,
                )
                if self.judge.trade_offs(each, against=other)
            ]
            given = self.grid.describe(point, True, but=path)
            yield (path, *found, setting.suffix, *names[:: 1 if wins_below else -1], given, next(iter(gives_less), ""))

    def _count_for(self, ends: Mapping[float, Estimate], pair: Pair) -> int:
        """Enough replications to place the break-even within twice the precision, if they can be afforded."""
        (left, low), (right, high) = ends.items()
        slope = (high.mean - low.mean) / (right - left)
        reach = (low.high - low.low + high.high - high.low) / 4 / abs(slope)
        wanted = self.count * (reach / (2 * self.precision * max(abs(left - low.mean / slope), 1e-30))) ** 2
        return max(self.count, int(min(wanted, self.judge.runner.affordable(_TRIAL_EVENTS, self.judge.samples(pair)))))

    def _gap_at(
        self, path: str, point: Point, setting: Setting, like: Pair, count: int, number: float
    ) -> Estimate | None:
        instead, points = {path: setting.at(number).written}, (point, self.grid.reference(point))
        first, second = (
            self.judge.candidate(self.grid.scenario_at(p, instead), each) for p, each in zip(points, like, strict=True)
        )
        samples = [each.sample(span) for each in (first, second) for span in self.judge.spans(first, second)]
        self.judge.runner.extend(samples, min(count, self.judge.most), _STAGE)
        return None if self.judge.runner.interrupted else self._gap((first, second))

    def _gap(self, pair: Pair) -> Estimate:
        return envelope(self.judge.gaps(*pair, self.judge.runner.confidence))
