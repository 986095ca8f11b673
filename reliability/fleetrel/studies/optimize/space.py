"""The settings that a search may try."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from fleetrel.errors import InputError
from fleetrel.scenario.settings import Setting, is_whole, may_be_never, numeric_settings
from fleetrel.scenario.values.fields import is_never
from fleetrel.studies.constants import FINEST_STEP

MOST_SETTINGS, MOST_CHOICES = 12, 200
_FULL_GRID = 64  # a space with no more points than this is tried whole

Level = float | None
"""A range's number, or None for never; or a choice's place in its list."""
Point = tuple[Level, ...]
Move = tuple[int, Level]
"""An axis, by its place, and a level on it."""


@dataclass(frozen=True)
class Range:
    path: str
    low: Setting
    high: float

    @property
    def whole(self) -> bool:
        return is_whole(self.path)

    @property
    def extras(self) -> list[Level]:
        return [None] if may_be_never(self.path) else []

    def at(self, share: float) -> float:
        """The level so far along the range. An interval moves by ratios, and is rounded to a few digits."""
        low, share = self.low.number, min(max(share, 0.0), 1.0)
        number = low * (self.high / low) ** share if self._by_ratio else low + share * (self.high - low)
        rounded = round(number) if self.whole else float(f"{number:.{self._digits}g}")
        return (low, self.high)[share > 0] if share in (0, 1) else min(max(rounded, low), self.high)

    def share(self, level: float) -> float:
        low = self.low.number
        return math.log(level / low, self.high / low) if self._by_ratio else (level - low) / (self.high - low)

    def levels(self, count: int) -> list[Level]:
        return [*dict.fromkeys(self.at(i / (count - 1)) for i in range(count)), *self.extras]

    def around(self, level: Level, step: float) -> list[Level]:
        if level is None:
            return [self.at(1.0), self.at(1 - step), self.at(0.5)]
        reach = max(step, 1 / (self.high - self.low.number)) if self.whole else step
        return [self.at(self.share(level) + sign * reach) for sign in (-1, 1)] + self.extras

    def can_halve(self, step: float) -> bool:
        """Tell whether half a `step`, as a share of the range, would still be worth taking."""
        if self.whole:
            return step > 1 / (self.high - self.low.number)
        return step * max(math.log(self.high / self.low.number) / 2 if self._by_ratio else 1, 1) > 2 * FINEST_STEP

    def between(self, low: float, high: float) -> list[float]:
        """Return the level halfway between a `low` one and a `high` one, unless those are close already."""
        shares = self.share(low), self.share(high)
        return [self.at(sum(shares) / 2)] if self.can_halve((shares[1] - shares[0]) / 2) else []

    def levels_of(self, value: object) -> list[Level]:
        """Return the level of a written `value`, if it lies in the range."""
        if value is None or is_never(value):
            return self.extras
        numbers = numeric_settings([self.low.written, value], self.path)[1:]
        return [setting.number for setting in numbers if self.low.number <= setting.number <= self.high]

    def value(self, level: Level) -> Any:
        return None if level is None else self.low.at(level).written

    @property
    def _by_ratio(self) -> bool:
        return self.low.number > 0 and self.low.unit is not None

    @property
    def _digits(self) -> int:
        return 3 + max(
            math.ceil(math.log10(max(abs(self.high), abs(self.low.number)) / (self.high - self.low.number)) - 0.3), 0
        )


@dataclass(frozen=True)
class Choices:
    path: str
    values: tuple[Any, ...]
    whole = True
    extras = ()

    def at(self, share: float) -> float:
        return min(int(share * len(self.values)), len(self.values) - 1)

    def levels(self, count: int) -> list[Level]:
        return list(range(len(self.values)))

    def around(self, level: Level, step: float) -> list[Level]:
        return self.levels(0)

    def can_halve(self, step: float) -> bool:
        return False

    def levels_of(self, value: object) -> list[Level]:
        return [self.values.index(value)] if value in self.values else []

    def value(self, level: Level) -> Any:
        return self.values[int(level or 0)]


Axis = Range | Choices


def parse_axis(path: str, given: object) -> Axis:
    """A pair of numbers in a tuple is a range. A list is a set of choices."""
    if isinstance(given, str) or not isinstance(given, Sequence) or not 0 < len(given) <= MOST_CHOICES:
        raise InputError(f'give {path} a range, such as ("100 h", "2000 h"), or a list of up to {MOST_CHOICES} choices')
    if not (isinstance(given, tuple) and len(given) == 2 and all(numeric_settings([each]) for each in given)):
        return Choices(path, tuple(given))
    low = Setting.parse(given[0])
    high = Setting.parse(given[1]).in_unit_of(low, path)
    if not low.number < high.number:
        raise InputError(f"the range of {path} must rise, but goes from {given[0]} to {given[1]}")
    return Range(path, low, high.number)


class Space:
    def __init__(self, vary: Mapping[str, object], seed: int) -> None:
        self.axes = [parse_axis(path, given) for path, given in vary.items()]
        self._generator = np.random.default_rng(seed)

    def changes(self, point: Point) -> dict[str, Any]:
        return {axis.path: axis.value(level) for axis, level in zip(self.axes, point, strict=True)}

    values = changes

    def opening(self) -> list[Point]:
        """Points spread over the whole space: a full grid if that is small, or else a Latin hypercube."""
        grids = [axis.levels(_FULL_GRID if axis.whole else 13) for axis in self.axes]
        if math.prod(map(len, grids)) <= _FULL_GRID:
            coarse = [axis.levels(_FULL_GRID if axis.whole else 7) for axis in self.axes]
            return list(product(*(grids if len(self.axes) == 1 else coarse)))
        size = 6 + 6 * len(self.axes)
        columns = []
        for axis in self.axes:
            levels = [axis.at((i + 0.5) / size) for i in range(size)]
            spread = [None if axis.extras and i % 6 == 5 else level for i, level in enumerate(levels)]
            columns.append([spread[i] for i in self._generator.permutation(size)])
        return list(dict.fromkeys(zip(*columns, strict=True)))

    def moves(self, point: Point, step: float) -> list[Move]:
        """A step along each axis."""
        around = ((index, axis.around(point[index], step)) for index, axis in enumerate(self.axes))
        return [(index, level) for index, levels in around for level in levels if level != point[index]]

    def can_halve(self, point: Point, step: float) -> bool:
        """Tell whether half a `step` from a `point` is worth taking along any axis. Nothing lies close to never."""
        return any(level is not None and axis.can_halve(step) for axis, level in zip(self.axes, point, strict=True))

    def diagonals(self, point: Point, moves: Sequence[Move], with_one_of: Sequence[Move]) -> list[Point]:
        """Some steps along two axes at once, which is how a constraint's edge is followed."""
        pairs = [(a, b) for a in moves for b in moves if a[0] < b[0] and (a in with_one_of or b in with_one_of)]
        picks = self._generator.permutation(len(pairs))[: 2 * len(self.axes)]
        return [moved(moved(point, *pairs[pick][0]), *pairs[pick][1]) for pick in picks]

    def profile(self, point: Point, index: int) -> list[Point]:
        """Across one axis, with the others held."""
        return [moved(point, index, level) for level in self.axes[index].levels(13 if len(self.axes) == 1 else 9)]


def placed(point: Point, places: Iterable[int], levels: Iterable[Level]) -> Point:
    """Return a `point` with some `levels` at some `places`."""
    moves = dict(zip(places, levels, strict=True))
    return tuple(moves.get(place, level) for place, level in enumerate(point))


def moved(point: Point, index: int, level: Level) -> Point:
    return (*point[:index], level, *point[index + 1 :])
