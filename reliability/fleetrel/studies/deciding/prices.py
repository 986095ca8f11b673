"""The prices that a choice turns on. Cost is linear in each, so a break-even needs no new run."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import pandas as pd

from fleetrel.errors import InputError
from fleetrel.scenario import paths
from fleetrel.scenario.inputs import scaled
from fleetrel.statistics.intervals import Estimate
from fleetrel.studies.deciding.pairs import Pair
from fleetrel.studies.deciding.ranking import Ranking
from fleetrel.studies.sampling.metrics import DEPRECIATED, LONG_RUN_COST

USAGE_COLUMNS = ["strategy", "key", "quantity", "unit", "price", "cost"]
_THE_REST = "(trades at time 0, depreciation and noise)"
_MOST_TRIED = 5
_FARTHEST = 10  # a break-even beyond so many times a price, or so small a part of it, is no threat
_NUDGE = 0.1


def break_even_prices(ranking: Ranking) -> pd.DataFrame:
    """Return the prices at which the best strategy of a `ranking` ties with the baseline, or else with the next."""
    experiment, allowed, rows = ranking.experiment, ranking.allowed, []
    if experiment.aim.metric.is_cost and len(allowed) > 1:
        strategy = next(one for one in allowed if one is not experiment.written)
        pair = ranking.pair(strategy, experiment.written if experiment.written in allowed else allowed[1])
        for key, price in list(_prices_that_differ(pair))[:_MOST_TRIED] if pair.count > 1 else ():
            with suppress(InputError):  # such as a resale value that would pass the price
                if factor := _break_even(pair, key):
                    mean, _, low, high = factor.scaled(price)
                    rows.append((pair.first.name, pair.second.name, key, price, mean, low, high))
    return pd.DataFrame(rows, columns=["strategy", "against", "key", "price", "value", "low", "high"])


def usage_of(ranking: Ranking) -> pd.DataFrame:
    """Return each strategy's quantity of each priced item. Times the prices, they add up to its cost in a `ranking`."""
    metric, rows = ranking.experiment.aim.metric, []
    total = metric.name.removesuffix(DEPRECIATED)
    for one in ranking.order if total in ("cost", "present_cost", LONG_RUN_COST.name) else ():
        if not (pair := ranking.pair(one)).count:
            continue
        sample, leader = pair.samples
        own, paired = (side.quantities(total, pair.count) for side in pair.samples)
        luck = {key: quantity - paired[key] for key, quantity in leader.quantities(total, leader.count).items()}
        used = (item for item in sample.runs.outline.items if own[item.key] and item.price)
        items = [(item, own[item.key] + luck.get(item.key, 0.0)) for item in used]
        found = [(item.key, quantity, item.unit, item.price, quantity * item.price) for item, quantity in items]
        rest = ranking.value(one).mean - sum(row[-1] for row in found)
        found += [(_THE_REST, rest, "", 1.0, rest)] * (abs(rest) > 1e-9 * abs(ranking.value(one).mean))
        rows += [(one.name, *row) for row in found]
    return pd.DataFrame(rows, columns=USAGE_COLUMNS)


def _prices_that_differ(pair: Pair) -> Iterator[tuple[str, float]]:
    """The key and price of each item on which the two spend differently, by how much. The first's price is given."""
    own, others = (sample.item_costs(pair.count) for sample in pair.samples)
    items = [item for sample in pair.samples[::-1] for item in sample.runs.outline.items]
    prices = {item.key: item.price for item in items if item.price and item.key in item.paths}
    gaps = {key: abs(np.mean(own.get(key, 0.0)) - np.mean(others.get(key, 0.0))) for key in prices}
    return ((key, prices[key]) for key in sorted(prices, key=lambda key: -gaps[key]) if gaps[key])


def _break_even(pair: Pair, key: str) -> Estimate | None:
    """The factor on a price at which a pair ties."""
    gap, nudged = pair.difference(), _gap_at(pair, key, 1 + _NUDGE)
    if not nudged or not (slope := (nudged.mean - gap.mean) / _NUDGE):
        return None
    factor = 1 - gap.mean / slope
    tie = _gap_at(pair, key, factor) if 1 / _FARTHEST < factor < _FARTHEST else None
    found = tie and tie.scaled(-1 / slope).shifted(factor)
    return found if found and found.low > 0 else None


def _gap_at(pair: Pair, key: str, factor: float) -> Estimate | None:
    """With a price multiplied in both or, where they write it differently, in the first. None if that needs a run."""
    experiment, first, second = pair.experiment, pair.first.scenario, pair.second.scenario
    own, other = (paths.lookup(scenario.document, key) for scenario in (first, second))
    first = first.edit(scaled(first, key, factor)) if own else first
    second = second.edit(scaled(second, key, factor)) if other and (not own or own == other) else second
    written = second if pair.second is experiment.written else None
    moved = (
        experiment.alternative("", first, pair.first, written),
        experiment.alternative("", second, pair.second, written),
    )
    return Pair(experiment, *moved).difference() if all(one.is_repriced for one in moved) else None
