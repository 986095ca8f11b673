"""What an element's jobs cost, and how long they keep a vehicle down. The means are always the records' own."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from fleetrel.fitting.columns import HOURS_IN
from fleetrel.fitting.findings import ElementFit, JobAmounts
from fleetrel.fitting.inference.estimates import GroupFit
from fleetrel.fitting.orders.actions import FAILURES, OPTIONS, REPAIRS
from fleetrel.fitting.orders.totals import hours_down

_LEAST_JOBS = 5  # planned ones, to tell a failure's cost from a planned job's
_SAME_MEAN = 0.02


def with_prices(element: ElementFit, jobs: pd.DataFrame) -> ElementFit:
    """An element with the price of each option, and what a failure costs beyond that."""
    extra = _failure_cost(jobs)
    prices = jobs["cost"].fillna(0.0) - extra * jobs["action"].isin(FAILURES)
    return replace(element, prices=_by_option(prices, jobs), failure_cost=extra)


def _failure_cost(jobs: pd.DataFrame) -> float:
    """How much more a replacement costs after a failure than as planned, where the records clearly show it."""
    costs = jobs["cost"].fillna(0.0)
    gaps, variances = [], []
    for failure, *planned in (OPTIONS["new"], OPTIONS["refurbished"]):
        after, ahead = costs[jobs["action"] == failure], costs[jobs["action"].isin(planned)]
        if len(after) and len(ahead) >= _LEAST_JOBS:
            usual = float(np.var(ahead, ddof=1))
            own = float(np.var(after, ddof=1)) if len(after) > 1 else 0.0
            own = own if len(after) >= _LEAST_JOBS else max(own, usual)  # A few costs may agree by chance.
            gaps.append(after.mean() - ahead.mean())
            variances.append(own / len(after) + usual / len(ahead) + 1e-12)
    if not gaps:
        return 0.0
    weights = 1 / np.array(variances)
    extra = float(np.average(gaps, weights=weights))
    # Every failure is charged it, so it can't be more than the cheapest kind of failure costs in all.
    kinds = (REPAIRS, OPTIONS["new"][:1], OPTIONS["refurbished"][:1])
    cheapest = min(rows.fillna(0.0).mean() for kind in kinds if len(rows := jobs["cost"][jobs["action"].isin(kind)]))
    return max(min(extra, float(cheapest)), 0.0) if extra > 2 / math.sqrt(weights.sum()) else 0.0


def with_hours_down(element: ElementFit, jobs: pd.DataFrame, own_dates: bool) -> ElementFit:
    """A law fitted to the jobs' durations is kept if its mean is theirs, and no dates say when they really ended."""
    recorded = _by_option(jobs["hours"], jobs)
    whole = _by_option(hours_down(jobs), jobs)
    return replace(
        element,
        hours_down={
            option: replace(hours, mean=whole[option].mean)
            for option, hours in recorded.items()
            if own_dates or not math.isclose(_mean_hours(element, option), hours.mean, rel_tol=_SAME_MEAN)
        },
    )


def _mean_hours(element: ElementFit, option: str) -> float:
    time = element.times.get(option, math.nan)
    if isinstance(time, GroupFit):
        time = time.chosen.sensor.mean if time.chosen.sensor else math.nan
    return time * HOURS_IN.get(element.time_unit or "", math.nan)


def _by_option(values: "pd.Series[float]", jobs: pd.DataFrame) -> dict[str, JobAmounts]:
    found = {option: JobAmounts.of(values[jobs["action"].isin(actions)]) for option, actions in OPTIONS.items()}
    return {option: amounts for option, amounts in found.items() if amounts}
