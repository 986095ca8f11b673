"""The points of a sweep: each strategy, under each combination of the settings' values."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import Any

from fleetrel.errors import InputError
from fleetrel.scenario import BASELINE, Scenario, paths
from fleetrel.scenario.describe import written
from fleetrel.scenario.settings import key_at, numeric_settings
from fleetrel.scenario.values.natures import Nature
from fleetrel.studies.about import plain

MOST_POINTS = 2_000

Point = tuple[int, ...]
"""The strategy's place, then each setting's place among its values."""


class Grid:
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
        given = self.scenario.strategies.get(strategy) or {}
        own = {**given, **paths.expanded(self.scenario.document, given)}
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

    def name(self, point: Point) -> str:
        return ", ".join(filter(None, (self.describe(point, numeric) for numeric in (False, True))))

    def reference(self, point: Point) -> Point:
        """The first alternative, at the same numeric settings."""
        return 0, *(i if numbers else 0 for numbers, i in zip(self.numbers.values(), point[1:], strict=True))

    def at_first_prices(self, point: Point) -> Point:
        """The point that differs from this one only in prices, each at its first value. Its runs can serve for both."""
        return point[0], *(0 if is_price(path) else i for path, i in zip(self.values, point[1:], strict=True))


def is_price(path: str) -> bool:
    return key_at(path).nature is Nature.PRICE or path == "costs.holding_per_year"


def _listed(path: str, values: Iterable[object]) -> list[object]:
    if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
        raise InputError(f"give {path} a list of values, such as [2, 3, 4]")
    listed = [value for value, _ in zip(values, range(MOST_POINTS + 1), strict=False)]
    if not listed:
        raise InputError(f"give {path} at least one value")
    return [value.item() if hasattr(value, "item") else value for value in listed]
