"""Varying settings over a grid, and finding where one alternative stops beating another."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise, product
from typing import Any, Unpack

import pandas as pd

from fleetrel.errors import InputError
from fleetrel.experiments.estimation.intervals import Estimate
from fleetrel.experiments.estimation.metrics import METRICS, Metric, find_metric
from fleetrel.experiments.estimation.samples import Sample, difference
from fleetrel.experiments.execution import stopping
from fleetrel.experiments.execution.runner import Options, Runner
from fleetrel.experiments.studies.about import About, Study, plain
from fleetrel.experiments.studies.crossing import crossing
from fleetrel.experiments.studies.ranking import default_metric, require_defined
from fleetrel.experiments.studies.run import require_scenario
from fleetrel.scenario import BASELINE, Scenario
from fleetrel.scenario.describe import written
from fleetrel.scenario.values.settings import Setting, is_whole, numeric_settings

MOST_POINTS = 2_000
_BREAK_EVEN_COLUMNS = ["setting", "value", "low", "high", "unit", "better_below", "better_above", "given"]

Point = tuple[int, ...]
"""The strategy's place, then each setting's place among its values."""


@dataclass(frozen=True, eq=False, repr=False)
class Sweep(Study):
    metric: str
    units: dict[str, str | None]
    """For each setting: the unit of its column, or None where the column holds text."""
    held: tuple[tuple[str, str], ...]
    """Each strategy and setting for which the strategy keeps its own value, whatever the grid's."""
    frame: pd.DataFrame
    """One row for each strategy, grid point and metric."""
    break_evens: pd.DataFrame
    """Each value of a setting at which two alternatives tie on the metric."""


def sweep(
    scenario: Scenario,
    vary: Mapping[str, Iterable[object]],
    replications: int | None = None,
    *,
    against: Sequence[str] = (),
    metric: str | None = None,
    precision: float | None = None,
    max_replications: int | None = None,
    **options: Unpack[Options],
) -> Sweep:
    """Run every combination of the values in `vary`, for the baseline and each strategy in `against`.

    Break-even values are sought along each numeric setting, between strategies and between the values of
    settings that aren't numbers.
    """
    stopping.require_plan(replications, precision)
    chosen = [find_metric(metric)] if metric else []
    grid = _Grid(require_scenario(scenario), vary, [against] if isinstance(against, str) else against)
    samples = {point: Sample(grid.scenario_at(point)) for point in grid.points}
    members = list(samples.values())
    with Runner(**options) as runner:
        runner.extend(members, min(stopping.floor_for(members), int(replications or max_replications or 10**9)))
        stopping.require_some(members)
        chosen = chosen or [default_metric(members)]
        require_defined(chosen[0], members)
        stopped = stopping.replicate(runner, members, replications, precision, chosen, max_replications)
        count = stopping.require_some(members)
        break_evens = list(_BreakEvens(runner, grid, samples, chosen[0], count).find())
    rows = [
        (*grid.labels(point), name, *sample.estimate(each, runner.confidence, count))
        for point, sample in samples.items()
        for name, each in METRICS.items()
    ]
    return Sweep(
        about=About.of(scenario, runner, count, stopped),
        scenario=scenario,
        metric=chosen[0].name,
        units={path: numbers[0].suffix if numbers else None for path, numbers in grid.numbers.items()},
        held=tuple((name, path) for name in grid.strategies for path in vary if grid.holds(name, path)),
        frame=pd.DataFrame(rows, columns=["strategy", *grid.values, "metric", *Estimate._fields]),
        break_evens=pd.DataFrame(break_evens, columns=_BREAK_EVEN_COLUMNS),
    )


class _Grid:
    def __init__(self, scenario: Scenario, vary: Mapping[str, Iterable[object]], against: Sequence[str]) -> None:
        self.scenario, self.strategies = scenario, list(dict.fromkeys([BASELINE, *against]))
        self.values = {path: _listed(path, values) for path, values in vary.items()}
        self.numbers = {path: numeric_settings(values, path) for path, values in self.values.items()}
        sizes = [len(self.strategies), *map(len, self.values.values())]
        if not self.values or math.prod(sizes) > MOST_POINTS:
            raise InputError(f"vary one setting or more, over no more than {MOST_POINTS:,} grid points in all")
        for name in self.strategies:
            scenario.strategy(name)
        self.points: list[Point] = list(product(*map(range, sizes)))

    def holds(self, strategy: str, path: str) -> bool:
        """A strategy keeps what it sets itself, and doesn't get back what it removes."""
        own = self.scenario.strategies.get(strategy) or {}
        return path in own or path.startswith(tuple(f"{each}." for each, value in own.items() if value is None))

    def scenario_at(self, point: Point, instead: Mapping[str, object] | None = None) -> Scenario:
        strategy = self.strategies[point[0]]
        changes = {path: values[i] for (path, values), i in zip(self.values.items(), point[1:], strict=True)}
        free = {p: v for p, v in (changes | dict(instead or {})).items() if not self.holds(strategy, p)}
        return self.scenario.vary((self.scenario.strategies.get(strategy) or {}) | free)

    def labels(self, point: Point) -> list[Any]:
        cells = [
            numbers[i].number if (numbers := self.numbers[path]) else written(plain(values[i]))
            for (path, values), i in zip(self.values.items(), point[1:], strict=True)
        ]
        return [self.strategies[point[0]], *cells]

    def describe(self, point: Point, numeric: bool, but: str = "") -> str:
        """The point's numeric settings, or else what makes it one of the alternatives."""
        words = [self.strategies[point[0]]] if not numeric and len(self.strategies) > 1 else []
        for (path, values), i in zip(self.values.items(), point[1:], strict=True):
            if bool(self.numbers[path]) == numeric and path != but:
                words.append(f"{path} = {written(values[i])}")
        return ", ".join(words)

    def reference(self, point: Point) -> Point:
        """The first alternative, at the same numeric settings."""
        return 0, *(i if numbers else 0 for numbers, i in zip(self.numbers.values(), point[1:], strict=True))


def _listed(path: str, values: Iterable[object]) -> list[object]:
    if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
        raise InputError(f"give {path} a list of values, such as [2, 3, 4]")
    listed = [value for value, _ in zip(values, range(MOST_POINTS + 1), strict=False)]
    if not listed:
        raise InputError(f"give {path} at least one value")
    return [value.item() if hasattr(value, "item") else value for value in listed]


@dataclass(frozen=True)
class _BreakEvens:
    runner: Runner
    grid: _Grid
    samples: Mapping[Point, Sample]
    metric: Metric
    count: int

    def find(self) -> Iterator[tuple[Any, ...]]:
        for axis, (path, numbers) in enumerate(self.grid.numbers.items(), start=1):
            rising = sorted(range(len(numbers)), key=lambda i: numbers[i].number)
            for start in (p for p in self.grid.points if numbers and p[axis] == 0 and p != self.grid.reference(p)):
                line = [(numbers[i], (*start[:axis], i, *start[axis + 1 :])) for i in rising]
                yield from self._along(path, line)

    def _along(self, path: str, line: list[tuple[Setting, Point]]) -> Iterator[tuple[Any, ...]]:
        """A tie lies between two points whose gaps have opposite signs, beyond doubt."""
        setting, point = line[0]
        gaps = [(x.number, self._gap(self.samples[p], self.samples[self.grid.reference(p)])) for x, p in line]
        sure = [(x, gap) for x, gap in gaps if gap.low > 0 or gap.high < 0]
        names = [self.grid.describe(p, numeric=False) for p in (point, self.grid.reference(point))]
        for left, right in pairwise(sure):
            if left[1].mean * right[1].mean < 0:
                found = crossing(dict([left, right]), partial(self._gap_at, path, point, setting), is_whole(path))
                better = names if (left[1].mean > 0) == self.metric.more_is_better else names[::-1]
                yield (path, *found, setting.suffix, *better, self.grid.describe(point, True, but=path))

    def _gap_at(self, path: str, point: Point, setting: Setting, number: float) -> Estimate | None:
        instead = {path: setting.at(number).written}
        first, second = (Sample(self.grid.scenario_at(p, instead)) for p in (point, self.grid.reference(point)))
        self.runner.extend([first, second], self.count, "Finding break-even values")
        return None if self.runner.interrupted else self._gap(first, second)

    def _gap(self, sample: Sample, reference: Sample) -> Estimate:
        return difference(sample, reference, self.metric, self.runner.confidence, self.count)
