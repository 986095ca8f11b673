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
from fleetrel.studies import constants
from fleetrel.studies.about import About, require_scenario
from fleetrel.studies.deciding import advice
from fleetrel.studies.deciding.aim import Aim
from fleetrel.studies.deciding.constraints import Constraints
from fleetrel.studies.deciding.experiment import Alternative, Experiment
from fleetrel.studies.deciding.guards import watched_figures
from fleetrel.studies.deciding.pairs import Pair
from fleetrel.studies.deciding.ranking import Ranking, begin
from fleetrel.studies.deciding.standing import Standing
from fleetrel.studies.grid import Grid, Point, is_price
from fleetrel.studies.sampling import allocator
from fleetrel.studies.sampling.batches import Keep, Recipe
from fleetrel.studies.sampling.catalogue import Catalogue, Formulas
from fleetrel.studies.sampling.runner import Progress, Runner

_BREAK_EVEN_COLUMNS = ["setting", "value", "low", "high", "unit", "better_below", "better_above", "given", "trade_off"]
_STAGE = "Finding break-even values"


@dataclass(frozen=True, eq=False, repr=False)
class Sweep(advice.Advice):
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

    Points that differ only in prices are simulated once.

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
    allocator.require_plan(replications, precision, max_replications)
    grid = Grid(require_scenario(scenario), vary, [against] if isinstance(against, str) else against)
    scenarios = {point: grid.scenario_at(point) for point in grid.points}
    aim = Aim.of(Catalogue([scenario, *scenarios.values()], metrics, processes), metric, subject_to)
    precision, settled = precision or constants.RUN_PRECISION, True
    reprices = any(map(is_price, vary)) and aim.catalogue.can_be_repriced
    recipe = Recipe(
        Keep.USAGE | Keep.HOLDINGS | Keep.UNPRICED if reprices else Keep.USAGE, figures=watched_figures(aim)
    )
    with Runner(seed, engine, jobs, scheduler, confidence, progress) as runner:
        experiment = Experiment.of(runner, aim, constants.COMPARE_PRECISION, recipe, replications, max_replications)
        experiment = experiment.with_one_look_ahead()
        at: dict[Point, Alternative] = {}
        for point, varied in scenarios.items():
            at[point] = experiment.alternative(grid.name(point), varied, at.get(grid.at_first_prices(point)))
        everyone = list(at.values())
        experiment.begin_horizon([experiment.written, *everyone])
        begin(experiment, everyone, "Simulating")
        samples = [experiment.sample(alternative) for alternative in (experiment.written, *everyone)]
        allocator.require_some(samples)
        if not replications:
            settled = allocator.until_precise(runner, samples, [aim.metric], precision, max_replications)
        experiment.finish_horizon([experiment.written, *everyone])
        break_evens = list(_BreakEvens(experiment, grid, at, precision).find())
    ranking, keys = Ranking(experiment, everyone), ["strategy", *grid.values, "metric", *Estimate._fields]
    allowed = set(ranking.allowed)
    rows = [
        (*grid.labels(point), *row, alternative in allowed)
        for point, alternative in at.items()
        for row in advice.summary(experiment, alternative).itertuples()
    ]
    gaps = [
        (*grid.labels(point), *row)
        for point, alternative in at.items()
        for row in advice.differences(experiment, alternative, everyone[0]).itertuples()
    ]
    stopped = allocator.why_stopped(replications, settled)
    return Sweep(
        about=About.of(scenario, runner, max(sample.count for sample in samples), stopped, processes),
        scenario=scenario,
        **advice.advice_fields(ranking),
        units={path: numbers[0].suffix if numbers else None for path, numbers in grid.numbers.items()},
        held=tuple((name, path) for name in grid.strategies for path in vary if grid.holds(name, path)),
        frame=pd.DataFrame(rows, columns=[*keys, "allowed"]),
        differences=pd.DataFrame(gaps, columns=keys),
        tied=sum(not ranking.pair(alternative).latest.first_loses for alternative in ranking.allowed[1:]),
        break_evens=pd.DataFrame(break_evens, columns=_BREAK_EVEN_COLUMNS),
        constraints_as_written=advice.checks(Standing.of(experiment, experiment.written)),
    )


@dataclass(frozen=True)
class _BreakEvens:
    """Each pair here is an alternative, and the first alternative at the same numeric settings."""

    experiment: Experiment
    grid: Grid
    at: Mapping[Point, Alternative]
    precision: float

    def find(self) -> Iterator[tuple[Any, ...]]:
        grid = self.grid
        for axis, (path, numbers) in enumerate(grid.numbers.items(), start=1):
            rising = sorted(range(len(numbers)), key=lambda i: numbers[i].number)
            starts = (point for point in grid.points if numbers and point[axis] == 0 and point != grid.reference(point))
            for start in starts:
                yield from self._along(path, [(numbers[i], (*start[:axis], i, *start[axis + 1 :])) for i in rising])

    def _along(self, path: str, line: list[tuple[Setting, Point]]) -> Iterator[tuple[Any, ...]]:
        """A tie lies between two points whose gaps have opposite signs, beyond the noise."""
        grid, (setting, point) = self.grid, line[0]
        pairs = {x.number: Pair(self.experiment, self.at[p], self.at[grid.reference(p)]) for x, p in line}
        noises = {x: pair.gap(noise_only=True) for x, pair in pairs.items()}
        sure = [x for x, gap in noises.items() if gap.is_clear]
        brackets = [(left, right) for left, right in pairwise(sure) if noises[left].mean * noises[right].mean < 0]
        names = [grid.describe(p, numeric=False) for p in (point, grid.reference(point))]
        for left, right in brackets:
            count = self._count_for({x: noises[x] for x in (left, right)}, pairs[left])
            # Doubt from fits can reach past the bracket, so a lone crossing has the whole line to go by.
            ends = {x: pairs[x].gap() for x in sure if len(brackets) == 1 or x in (left, right)}
            found = crossing(ends, partial(self._gap_at, path, point, setting, pairs[left], count), is_whole(path))
            wins_below = noises[left].mean < 0
            first_wins, second_wins = (pairs[left], pairs[right])[:: 1 if wins_below else -1]
            winning = (first_wins, Pair(self.experiment, second_wins.second, second_wins.first))
            gives_less = (name for name, pair in zip(names, winning, strict=True) if _gives_less(pair))
            given = grid.describe(point, True, but=path)
            yield (path, *found, setting.suffix, *names[:: 1 if wins_below else -1], given, next(gives_less, ""))

    def _count_for(self, ends: Mapping[float, Estimate], pair: Pair) -> int:
        """Enough replications to place the break-even within twice the precision, if they can be afforded."""
        (left, low), (right, high) = ends.items()
        slope = (high.mean - low.mean) / (right - left)
        reach = (low.width + high.width) / 4 / abs(slope)
        wanted = pair.count * (reach / (2 * self.precision * max(abs(left - low.mean / slope), 1e-30))) ** 2
        affordable = self.experiment.runner.affordable(constants.BUDGET / 10, (sample.runs for sample in pair.samples))
        return max(pair.count, int(min(wanted, affordable, self.experiment.most)))

    def _gap_at(
        self, path: str, point: Point, setting: Setting, near: Pair, count: int, number: float
    ) -> Estimate | None:
        experiment, instead = self.experiment, {path: setting.at(number).written}
        first, second = (
            experiment.alternative("", self.grid.scenario_at(p, instead), like)
            for p, like in ((point, near.first), (self.grid.reference(point), near.second))
        )
        pair = Pair(experiment, first, second)
        experiment.runner.extend({sample.runs: count for sample in pair.samples}, _STAGE)
        return None if experiment.runner.interrupted or not pair.count else pair.gap()


def _gives_less(pair: Pair) -> bool:
    """Whether the first of a pair is cheaper than the second only by what a guard would bar."""
    own, other = Standing(pair), Standing(Pair(pair.experiment, pair.second, pair.second))
    return own.lateness.is_worse_than(other.lateness) or any(advice.guarded_trade_offs(own))
