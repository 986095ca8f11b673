"""The settings of a search of many: each with the levels to try next, and the accounts that it moves."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from fleetrel.scenario import Scenario, paths
from fleetrel.scenario.settings import Setting, is_whole
from fleetrel.studies.optimize.constants import RATIOS
from fleetrel.studies.optimize.space import Level, Point

Account = frozenset[str]
"""Elements and services, named like `elements.engine`. It is empty for a setting of the whole fleet."""
Holding = tuple[tuple[int, ...], int]
"""A part's count at each store, and how many the top store orders at a time."""


def subject_of(scenario: Scenario, path: str) -> str:
    """Return the element or service of a `scenario` that a `path` leads through, or ""."""
    path = re.sub(r"^records\.replaced_at\.", "elements.", path).removeprefix("records.")
    if not path.startswith(("elements.", "services.")):
        return ""
    return ".".join(map(str, paths.split(scenario.document, path)[:2]))


def account_of(scenario: Scenario, path: str) -> Account:
    """Return the elements and services of a `scenario` whose own costs the setting at a `path` moves."""
    section, _, name = (subject := subject_of(scenario, path)).partition(".")
    if section != "services" or name not in scenario.services:
        return frozenset([subject] if name in scenario.elements else [])
    services = {f"services.{service}" for service in scenario.done_by(name)}
    return frozenset(services | {f"elements.{element}" for element in scenario.tended_by(name)})


def batches(accounts: dict[int, Account]) -> list[list[int]]:
    """Sort the keys of some `accounts` into batches within which none overlap, and so can share a run."""
    found: list[tuple[list[int], set[str]]] = []
    for index, account in accounts.items():
        batch = next((batch for batch in found if account and batch[1] and batch[1].isdisjoint(account)), None)
        if batch is None:
            found.append(batch := ([], set()))
        batch[0].append(index)
        batch[1].update(account)
    return [members for members, _ in found]


@dataclass(eq=False)
class Variable:
    path: str
    account: Account
    written: Any
    """Its value in the scenario as written."""
    start: Level

    def value(self, level: Level) -> Any:
        raise NotImplementedError

    def ladder(self, level: Level, turn: int) -> list[Level]:
        """Return the others to try beside a `level`, in order, in the pass whose `turn` it is."""
        raise NotImplementedError

    def span(self, widenings: int) -> object:
        """Return a range or choices for a search of a few settings, after some `widenings`, or None if it has none."""
        return None

    def is_on_bound(self, level: Level) -> bool:
        """Tell whether a `level` is at an end of a range that the user gave."""
        return False

    def edits(self, level: Level) -> dict[str, Any]:
        """Return what a `level` changes in the scenario as written."""
        return {} if (value := self.value(level)) == self.written else {self.path: value}


@dataclass(eq=False)
class Choice(Variable):
    values: Sequence[Any]

    def value(self, level: Level) -> Any:
        return self.values[int(level or 0)]

    def ladder(self, level: Level, turn: int) -> list[Level]:
        return [other for other in range(len(self.values)) if other != level]

    def span(self, widenings: int) -> object:
        return list(self.values)


@dataclass(eq=False)
class Number(Variable):
    """Its level is the first of its `settings`. Any others, as in `[12000 km, 3 months]`, move in proportion."""

    settings: Sequence[Setting]
    opening: Sequence[float] = ()
    """The levels of the first pass. Default: ratios of the start."""
    low: float = 0.0
    high: float = math.inf
    may_be_never: bool = False

    def value(self, level: Level) -> Any:
        first, *others = self.settings
        if level is None or (level == first.number and self.written is not None):
            return None if level is None else self.written
        scaled = [other.at(_rounded(other.number * level / first.number, math.floor)).written for other in others]
        return [first.at(level).written, *scaled] if others else first.at(level).written

    def ladder(self, level: Level, turn: int) -> list[Level]:
        if self.opening and (level is None or not turn):
            numbers: Iterable[float] = self.opening[::-2][::-1] if turn else self.opening
        else:
            centre, ratio = self.settings[0].number if level is None else level, RATIOS[min(turn, len(RATIOS) - 1)]
            numbers = [self._step(centre, ratio, steps) for steps in (-2, -1, 1, 2)]
        allowed = (min(max(self._round(number), self.low), self.high) for number in numbers)
        return [other for other in (*dict.fromkeys(allowed), *[None] * self.may_be_never) if other != level]

    def span(self, widenings: int) -> object:
        first, *others = self.settings
        reach = RATIOS[0] ** (3 * widenings)
        levels = [level for level in (self.start, *self.ladder(self.start, 0)) if level is not None]
        ends = self._round(min(levels) / reach), self._round(max(levels) * reach)
        return None if others or first.percent or is_whole(self.path) else tuple(first.at(end).written for end in ends)

    def is_on_bound(self, level: Level) -> bool:
        return bool(self.low) and level in (self.low, self.high)

    def _step(self, level: float, ratio: float, steps: int) -> float:
        if is_whole(self.path):
            return level + steps * max(round(level * (ratio - 1) ** 2), 1)
        return level * ratio**steps

    def _round(self, number: float) -> float:
        return round(number) if is_whole(self.path) else _rounded(number, round)


def _rounded(number: float, to_whole: Any) -> float:
    """To two digits, as a person would write it."""
    size = 10.0 ** (math.floor(math.log10(number)) - 1) if number > 0 else 1.0
    return float(f"{to_whole(number / size + 1e-9) * size:.2g}")


@dataclass(eq=False)
class Stock(Variable):
    """One part's stock at every store. Its level is a place in `holdings`, of which the first is as written."""

    element: str
    option: str
    price: float
    """Of holding one."""
    reorder_at: int | None
    """As written."""
    stores: Sequence[str]
    """With the top one first."""
    holdings: list[Holding]
    shares: dict[int, Holding] = field(default_factory=dict)
    """By the count in all, the best way to share it out, once that has been worked out."""

    @property
    def reorder_path(self) -> str:
        return self.path.removesuffix("stock") + "reorder_at"

    def level_of(self, counts: Iterable[int], batch: int) -> int:
        """Return the level with some `counts` at the stores, and a `batch` to each order."""
        if (holding := (tuple(map(int, counts)), batch)) not in self.holdings:
            self.holdings.append(holding)
        return self.holdings.index(holding)

    def counts(self, level: Level) -> tuple[int, ...]:
        return self.holdings[int(level or 0)][0]

    def value(self, level: Level) -> Any:
        counts = self.counts(level)
        if counts == self.counts(0):
            return self.written
        return dict(zip(self.stores, counts, strict=True)) if any(counts[1:]) else counts[0]

    def edits(self, level: Level) -> dict[str, Any]:
        counts, batch = self.holdings[int(level or 0)]
        point = counts[0] - batch if batch > 1 or self.reorder_at is not None else None
        return super().edits(level) | ({} if point == self.reorder_at else {self.reorder_path: point})

    def ladder(self, level: Level, turn: int) -> list[Level]:
        total = sum(self.counts(level))
        stride = max(round(total * (RATIOS[-1] - 1)), 1)
        near = (total + steps * stride for steps in (-2, -1, 1, 2))
        return [self.level_of(*self.shares[count]) for count in near if count in self.shares]


class Variables:
    """A space whose points are told by what they change."""

    def __init__(self, axes: Sequence[Variable]) -> None:
        self.axes, self.start = axes, tuple(axis.start for axis in axes)

    def changes(self, point: Point) -> dict[str, Any]:
        edits = (axis.edits(level) for axis, level in zip(self.axes, point, strict=True))
        return {path: value for edit in edits for path, value in edit.items()}

    def values(self, point: Point) -> dict[str, Any]:
        own = {axis.path: axis.value(level) for axis, level in zip(self.axes, point, strict=True)}
        return own | self.changes(point)
