"""The prices that a choice turns on. Cost is linear in each, so a break-even needs no new run."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np
import pandas as pd

from fleetrel.errors import InputError
from fleetrel.scenario import Scenario
from fleetrel.scenario.inputs import scaled
from fleetrel.statistics.intervals import Estimate
from fleetrel.studies.deciding.experiment import Alternative
from fleetrel.studies.deciding.pairs import Pair
from fleetrel.studies.deciding.ranking import Ranking
from fleetrel.studies.sampling.metrics import DEPRECIATED, LONG_RUN_COST

USAGE_COLUMNS = ["strategy", "key", "quantity", "unit", "price", "cost"]
_THE_REST = "(trades at time 0, depreciation and noise)"
_MOST_TRIED = 6  # prices, and rivals
_FARTHEST = 10  # a break-even beyond so many times a price, or so small a part of it, is no threat
_NUDGE = 0.1


def break_even_prices(ranking: Ranking) -> pd.DataFrame:
    """Return the prices at which the leader of a `ranking` would first tie with a rival, the nearest first."""
    rivals = [rival for rival in ranking.allowed[1 : 1 + _MOST_TRIED] if ranking.pair(rival).count > 1]
    rows = []
    for key, price in _prices_at_stake(ranking, rivals)[:_MOST_TRIED] if ranking.experiment.aim.metric.is_cost else ():
        with suppress(InputError):  # such as a resale value that would pass the price
            for rival, factor in _first_ties(ranking, rivals, key, price):
                mean, _, low, high = factor.scaled(price)
                rows.append((ranking.leader.name, rival.name, key, price, mean, low, high))
    rows.sort(key=lambda row: abs(math.log(row[4] / row[3])))
    return pd.DataFrame(rows, columns=["strategy", "against", "key", "price", "value", "low", "high"])


def usage_of(ranking: Ranking) -> pd.DataFrame:
    """Return each strategy's quantity of each priced item. Times the prices, they add up to its cost in a `ranking`."""
    metric, rows = ranking.experiment.aim.metric, []
    total = metric.name.removesuffix(DEPRECIATED)
    for alternative in ranking.order if total in ("cost", "present_cost", LONG_RUN_COST.name) else ():
        if not (pair := ranking.pair(alternative)).count:
            continue
        sample, leader = pair.samples
        own, paired = (side.quantities(total, pair.count) for side in pair.samples)
        luck = {key: quantity - paired[key] for key, quantity in leader.quantities(total, leader.count).items()}
        used = (item for item in sample.runs.outline.items if own[item.key] and item.price)
        items = [(item, own[item.key] + luck.get(item.key, 0.0)) for item in used]
        found = [(item.key, quantity, item.unit, item.price, quantity * item.price) for item, quantity in items]
        whole = ranking.value(alternative).mean
        rest = whole - sum(row[-1] for row in found)
        if abs(rest) > 1e-9 * abs(whole):
            found.append((_THE_REST, rest, "", 1.0, rest))
        rows += [(alternative.name, *row) for row in found]
    return pd.DataFrame(rows, columns=USAGE_COLUMNS)


def _prices_at_stake(ranking: Ranking, rivals: Sequence[Alternative]) -> list[tuple[str, float]]:
    """The key and price of each item on which the leader and a rival spend differently, as a share of their gap."""
    weights: dict[tuple[str, float], float] = {}
    for pair in map(ranking.pair, rivals):
        own, others = (sample.item_costs(pair.count) for sample in pair.samples)
        for item in (item for sample in pair.samples for item in sample.runs.outline.items if item.key in item.paths):
            moved = abs(np.mean(own.get(item.key, 0.0)) - np.mean(others.get(item.key, 0.0)))
            if item.price and moved and pair.mean_gap:
                weights[item.key, item.price] = max(weights.get((item.key, item.price), 0), moved / abs(pair.mean_gap))
    return sorted(weights, key=lambda priced: -weights[priced])


def _first_ties(
    ranking: Ranking, rivals: Sequence[Alternative], key: str, price: float
) -> Iterator[tuple[Alternative, Estimate]]:
    """As a price falls, and as it rises: the first rival to tie with the leader, and the factor at which it does."""
    slopes, factors = {}, {}
    for rival, nudged in _gaps_at(ranking, rivals, key, price, 1 + _NUDGE).items():
        gap = ranking.pair(rival).mean_gap
        if slope := (nudged.mean_gap - gap) / _NUDGE:
            slopes[rival], factors[rival] = slope, 1 - gap / slope
    for low, high in ((1 / _FARTHEST, 1), (1, _FARTHEST)):
        within = [rival for rival, factor in factors.items() if low < factor < high]
        if first := min(within, key=lambda rival: abs(factors[rival] - 1), default=None):
            for tie in _gaps_at(ranking, [first], key, price, factors[first]).values():
                found = tie.gap().scaled(-1 / slopes[first]).shifted(factors[first])
                if found.low > 0:
                    yield first, found


def _gaps_at(
    ranking: Ranking, rivals: Sequence[Alternative], key: str, price: float, factor: float
) -> dict[Alternative, Pair]:
    """Each rival against the leader, with a price multiplied wherever it is written. None may need a new run."""
    experiment = ranking.experiment

    def edited(alternative: Alternative) -> Scenario:
        has_it = any(
            item.key == key and item.price == price for item in experiment.sample(alternative).runs.outline.items
        )
        return alternative.scenario.edit(scaled(alternative.scenario, key, factor)) if has_it else alternative.scenario

    written = edited(experiment.written)
    moved = {
        alternative: experiment.alternative("", edited(alternative), alternative, written)
        for alternative in (ranking.leader, *rivals)
    }
    leader = moved.pop(ranking.leader)
    return {
        alternative: Pair(experiment, new, leader)
        for alternative, new in moved.items()
        if new.is_repriced and leader.is_repriced
    }
