"""Marginal analysis: each next spare goes where it does most for its price.

This is Sherbrooke's VARI-METRIC. A store's pipeline is the parts that are on their way to it. Its shelf is empty when
the pipeline exceeds its stock, and what it then owes to the stores that it supplies adds to their pipelines.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fleetrel.sensors.sources import Floats
from fleetrel.studies.optimize.constants import NEGLIGIBLE

Counts = NDArray[np.intp]
Loss = Callable[[Floats, float], Floats]
"""From the chances of each size of pipeline, and the rate of claims: what is lost at each level of stock."""
_MOST_LEVELS = 40  # tried at a store that supplies others


def backorders(chances: Floats, rate: float) -> Floats:
    """Return the mean count of claims that wait."""
    return _from_here_on(_from_here_on(chances) - chances)


def unmet_claims(chances: Floats, rate: float) -> Floats:
    """Return the rate of claims that find the shelf empty."""
    return rate * _from_here_on(chances)


def risk_of_running_out(chances: Floats, rate: float) -> Floats:
    """Return the logarithm of the chance that no claim waits, negated, so that parts add up."""
    return -np.log(np.clip(np.cumsum(chances), 1e-300, 1.0))


def _from_here_on(values: Floats) -> Floats:
    return np.cumsum(values[::-1])[::-1]


def chances_of(mean: float, variance: float) -> Floats:
    """Return the chance of each count, from the binomial, Poisson or negative binomial law with these moments."""
    if not mean > 0:
        return np.ones(1)
    spread = max(variance / mean, 0.01)
    counts = np.arange(1, math.ceil(mean + 8 * math.sqrt(mean * spread) + 8 * spread + 2))
    ratios = np.maximum(1 - 1 / spread + (mean / spread - 1 + 1 / spread) / counts, 1e-300)  # Panjer's recursion
    logarithms = np.r_[0.0, np.cumsum(np.log(ratios))]
    chances = np.exp(logarithms - logarithms.max())
    chances /= chances.sum()
    return np.asarray(chances[: np.count_nonzero(_from_here_on(chances) > NEGLIGIBLE * min(mean, 1)) + 1])


@dataclass(frozen=True)
class Store:
    """The demand for one part at one store."""

    place: int
    rate: float
    """Of the claims of its own jobs."""
    mean: float
    variance: float
    """Both of its pipeline, while its supplier never runs out."""
    supplied: Sequence["Store"] = ()
    batch: int = 1
    """Of each order."""

    @property
    def throughput(self) -> float:
        return self.rate + sum(store.throughput for store in self.supplied)


class Options(NamedTuple):
    """For each count of one part, rising by ones: the least loss, and the count at each store that gives it."""

    losses: Floats
    counts: Counts


def options_at(store: Store, stores: int, loss: Loss, owed: tuple[float, float] = (0.0, 0.0)) -> Options:
    """Share each count of a part out among a store and those that it supplies.

    Args:
        store: The one at the top.
        stores: How many there are in all.
        loss: What to make least.
        owed: The mean and variance of what its own supplier owes it.
    """
    chances = chances_of(store.mean + owed[0], store.variance + owed[1])
    chances = np.convolve(chances, np.full(store.batch, 1 / store.batch))  # the parts used since the last order
    throughput, levels = store.throughput or 1.0, np.arange(store.batch - 1, len(chances))
    own = loss(chances, throughput) * store.rate / throughput
    if not store.supplied:
        return Options(own[levels], np.outer(levels, np.arange(stores) == store.place))
    best: dict[int, tuple[float, Counts]] = {}
    for level in np.unique(np.linspace(levels[0], levels[-1], _MOST_LEVELS).round().astype(int)):
        short = np.maximum(np.arange(len(chances)) - level, 0)
        mean = float(chances @ short)
        variance = float(chances @ short**2) - mean**2
        shares = ((below, below.throughput / throughput) for below in store.supplied)
        rest = _merged(
            [options_at(below, stores, loss, (f * mean, f * (1 - f) * mean + f * f * variance)) for below, f in shares]
        )
        rest.counts[:, store.place] = level
        for count, (lost, counts) in enumerate(zip(rest.losses + own[level], rest.counts, strict=True), start=level):
            if count not in best or lost < best[count][0]:
                best[count] = lost, counts
    losses, counts = zip(*(best[count] for count in sorted(best)), strict=True)
    return Options(np.array(losses), np.array(counts))


def _merged(branches: Sequence[Options]) -> Options:
    """Each next part goes to the branch where it gains most."""
    gains = [-np.diff(branch.losses) for branch in branches]
    order = np.argsort(-np.concatenate([np.minimum.accumulate(gain) for gain in gains]), kind="stable")
    steps = np.concatenate([np.diff(branch.counts, axis=0) for branch in branches])[order]
    losses = np.cumsum(np.r_[sum(branch.losses[0] for branch in branches), -np.concatenate(gains)[order]])
    return Options(losses, np.cumsum(np.vstack([sum(branch.counts[0] for branch in branches), steps]), axis=0))


class Curve:
    """Lists of spares, from the barest to the fullest, each with the least loss for its investment.

    A list gives each part's place among its options.
    """

    def __init__(self, losses: Sequence[Floats], investments: Sequence[Floats]) -> None:
        """Both are by part, and then by option."""
        self._losses, self._investments = losses, investments
        steps = [
            (slope, part, option)
            for part, own in enumerate(zip(losses, investments, strict=True))
            for slope, option in _hull(*own)
        ]
        self._steps = np.array([step[1:] for step in sorted(steps)], dtype=np.intp).reshape(-1, 2)
        places, added = [0] * len(losses), [sum(float(own[0]) for own in investments)]
        for part, option in self._steps:
            added.append(investments[part][option] - investments[part][places[part]])
            places[part] = option
        self.investments = np.cumsum(added)
        """Of each list."""

    def __len__(self) -> int:
        return len(self.investments)

    def at(self, place: int) -> Counts:
        chosen = np.zeros(len(self._losses), dtype=np.intp)
        np.maximum.at(chosen, *self._steps[:place].T)
        return chosen

    def last_within(self, budget: float) -> int:
        """Return the place of the fullest list within a `budget`, or else of the barest."""
        return max(int(self.investments.searchsorted(budget * (1 + 1e-12), side="right")) - 1, 0)

    def best_within(self, budget: float) -> Counts:
        """Return the best list for a `budget` that falls between two: the first topped up, or the second cut down."""
        place = self.last_within(budget)
        lists = [self._fitted(self.at(place + further), budget) for further in (0, 1)]
        return min(lists, key=lambda chosen: self._total(self._losses, chosen))

    def _fitted(self, chosen: Counts, budget: float) -> Counts:
        """Give up what does least for its price until it is within the budget, and then add what still fits."""
        left, newest = budget * (1 + 1e-12) - self._total(self._investments, chosen), self._steps[:, 0]
        spared = newest[min(self.last_within(budget), len(newest) - 1)] if len(newest) else -1
        while left < 0 and (cuts := [cut for cut in self._moves(chosen, -1) if cut[1] != spared]):
            _, part, price = min(cuts)
            chosen[part], left = chosen[part] - 1, left - price
        if left < 0:
            return self.at(self.last_within(budget))
        while adds := [add for add in self._moves(chosen, 1) if add[2] <= left and add[0] > 0]:
            _, part, price = max(adds)
            chosen[part], left = chosen[part] + 1, left - price
        return chosen

    def _moves(self, chosen: Counts, step: int) -> Iterator[tuple[float, int, float]]:
        """Each part's gain for its price, its number, and that price."""
        for part, (option, losses, investments) in enumerate(zip(chosen, self._losses, self._investments, strict=True)):
            if 0 <= option + step < len(losses):
                price = investments[option + step] - investments[option]
                yield (losses[option] - losses[option + step]) / price, part, price

    @staticmethod
    def _total(tables: Sequence[Floats], chosen: Counts) -> float:
        return float(sum(table[option] for table, option in zip(tables, chosen, strict=True)))


def _hull(losses: Floats, investments: Floats) -> Iterator[tuple[float, int]]:
    """The slope and the end of each edge of the lower convex hull, as far as it falls."""
    place = 0
    while place + 1 < len(losses):
        slopes = (losses[place + 1 :] - losses[place]) / (investments[place + 1 :] - investments[place])
        if not slopes.min() < 0:
            return
        place += 1 + int(np.argmax(slopes <= slopes.min() * (1 - 1e-9)))
        yield float(slopes.min()), place
