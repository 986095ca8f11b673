"""What the result of every study that gives advice holds."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from fleetrel.scenario.values.units import YEAR
from fleetrel.statistics.intervals import Estimate
from fleetrel.studies.about import Study
from fleetrel.studies.deciding.candidates import Candidate
from fleetrel.studies.deciding.constraints import CHECK_COLUMNS
from fleetrel.studies.deciding.guards import TradeOff
from fleetrel.studies.deciding.judge import Judge
from fleetrel.studies.sampling.cycles import ageing_in, calendar_hours
from fleetrel.studies.sampling.estimates import difference, estimate
from fleetrel.studies.sampling.metrics import LONG_RUN_COST


@dataclass(frozen=True, eq=False, repr=False)
class Advice(Study):
    metric: str
    """What the study decides by."""
    long_run_years: float
    """How far it simulated for `long_run_cost`. NaN if it didn't."""
    unsettled: tuple[str, ...]
    """Alternatives whose cost never settles, so that they were weighed over the horizon and three times that."""
    ageing: tuple[str, ...]
    """Elements that age for good in every alternative, so that `long_run_cost` holds only for the years simulated."""
    never_retired: tuple[str, ...]
    """Alternatives that keep ageing vehicles which others retire. Their `long_run_cost` is a lower bound."""
    ageless: tuple[str, ...]
    """Vehicle types that have no economic life, as their upkeep doesn't rise with age, and so are best kept."""
    parameter_sets: int
    """Where laws were fitted, how many sets of parameters the estimates average over. Otherwise 0."""
    trade_offs: pd.DataFrame
    """Alternatives that are cheaper only by giving up something unpriced, and so aren't recommended."""


def advice_fields(judge: Judge, candidates: Mapping[str, Candidate]) -> dict[str, Any]:
    """The fields that `Advice` adds to `Study`."""
    long_run = judge.long_run if judge.aim.metric.long_run else None
    trades = [(name, *trade) for name, each in candidates.items() for trade in judge.trade_offs(each)]
    frame = pd.DataFrame(trades, columns=["alternative", *TradeOff._fields])
    return {
        "metric": judge.aim.metric.name,
        "long_run_years": long_run.span.hours / YEAR if long_run else math.nan,
        "unsettled": tuple(name for name, each in candidates.items() if long_run and not each.settles),
        "ageing": tuple(long_run.ageing) if long_run else (),
        "never_retired": tuple(name for name, each in candidates.items() if long_run and each.own_span),
        "ageless": tuple(_ageless(judge, list(candidates.values()))) if long_run else (),
        "parameter_sets": judge.sets.size if judge.sets.size > 1 else 0,
        "trade_offs": frame.sort_values("saving", ascending=False, ignore_index=True),
    }


def _ageless(judge: Judge, candidates: Sequence[Candidate]) -> Iterator[str]:
    losses = judge.losses(candidates)
    cheapest = min(losses, key=losses.__getitem__).scenario
    for name, vehicle in cheapest.fleet.items():
        rivals = (each.scenario.fleet[name] for each in candidates if name in each.scenario.fleet)
        ages = {calendar_hours(each.retire_at, vehicle) for each in rivals}
        if len(ages) > 1 and calendar_hours(vehicle.retire_at, vehicle) == max(ages) and not ageing_in(cheapest, name):
            yield name


def summary(judge: Judge, candidate: Candidate) -> pd.DataFrame:
    """Every metric that was simulated."""
    horizon, confidence = candidate.horizon, judge.runner.confidence
    rows = {name: estimate(horizon, each, confidence) for name, each in _reported(judge, candidate)}
    if _ran_long(judge, candidate):
        rows[LONG_RUN_COST.name] = judge.value(candidate, LONG_RUN_COST)
    return metric_frame(rows)


def differences(judge: Judge, candidate: Candidate, base: Candidate) -> pd.DataFrame:
    """The same, less those of `base`."""
    pair, confidence = (candidate.horizon, base.horizon), judge.runner.confidence
    rows = {name: difference(*pair, each, confidence) for name, each in _reported(judge, candidate, base)}
    if _ran_long(judge, candidate, base):
        rows[LONG_RUN_COST.name] = judge.by(LONG_RUN_COST).difference(candidate, base)
    return metric_frame(rows)


def metric_frame(rows: Mapping[str, Estimate]) -> pd.DataFrame:
    return pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="metric"), Estimate._fields)


def checks(judge: Judge, candidate: Candidate) -> pd.DataFrame:
    """How a candidate stands with each constraint."""
    simulated = [each for each in judge.aim.constraints if judge.sample(candidate, each.metric).count]
    return pd.DataFrame([each.check(judge.value(candidate, each.metric)) for each in simulated], columns=CHECK_COLUMNS)


def payback_years(judge: Judge, candidate: Candidate, other: Candidate) -> float:
    """When a candidate's running total of present cost falls below another's for good. NaN if that wasn't seen."""
    if not _ran_long(judge, candidate, other):
        return math.nan
    span, curves = judge.spans(candidate, other, LONG_RUN_COST)[-1], []
    for sample in (candidate.sample(span), other.sample(span)):
        weights = sample.recipe.weights
        assert weights is not None
        spent = np.cumsum(np.r_[0.0, sample.step_costs * weights.discounts]) / sample.count
        curves.append((weights.step_years * np.arange(len(spent)), spent))
    years = curves[0][0][curves[0][0] <= curves[1][0][-1]]
    behind = np.interp(years, *curves[0]) - np.interp(years, *curves[1])
    last = np.flatnonzero(behind >= 0)[-1]
    return float(np.interp(0, -behind[last : last + 2], years[last : last + 2])) if last + 1 < len(years) else math.nan


def _reported(judge: Judge, *candidates: Candidate) -> list[tuple[str, Any]]:
    return list(judge.aim.catalogue.reported.items()) if all(each.horizon.count for each in candidates) else []


def _ran_long(judge: Judge, *candidates: Candidate) -> bool:
    return judge.long_run is not None and judge.by(LONG_RUN_COST).count(candidates) > 0
