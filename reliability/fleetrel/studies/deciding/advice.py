"""What the result of every study that gives advice holds, and the frames that they share."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fleetrel.scenario.values.units import YEAR
from fleetrel.statistics.intervals import Estimate
from fleetrel.statistics.strata import Strata
from fleetrel.studies.about import Study
from fleetrel.studies.constants import DRIFT_OF_GAP
from fleetrel.studies.deciding import guards
from fleetrel.studies.deciding.constraints import BROKEN, MET, Check, Constraint
from fleetrel.studies.deciding.experiment import Alternative, Experiment
from fleetrel.studies.deciding.pairs import Pair, least_drift
from fleetrel.studies.deciding.ranking import Ranking
from fleetrel.studies.deciding.standing import Standing
from fleetrel.studies.deciding.support import upkeep_rises
from fleetrel.studies.frames.columns import metric_frame
from fleetrel.studies.sampling.batches import DRIFT
from fleetrel.studies.sampling.estimates import difference, estimate
from fleetrel.studies.sampling.look_ahead import planned_lives
from fleetrel.studies.sampling.metrics import LONG_RUN_COST, METRICS, Metric, split_figure

HORIZON, LOOK_AHEAD = "horizon", "look-ahead"
_CHECK_COLUMNS = ["metric", "at_least", "limit", *Estimate._fields, "verdict", "period", "guard"]


@dataclass(frozen=True, eq=False, repr=False)
class Advice(Study):
    metric: str
    """What the study decides by."""
    horizon_reason: str
    """Why that is a cost over the horizon, where `long_run_cost` would have been the default."""
    long_run_years: float
    """The longest look-ahead that was simulated for `long_run_cost`, or NaN."""
    unsettled: tuple[str, ...]
    """Alternatives whose gap to the leader still drifts at its end, so that the horizon had to agree."""
    ageing: tuple[str, ...]
    """Alternatives whose own yearly cost is still rising at its end, but for those that lose all the same."""
    ageless: tuple[str, ...]
    """Vehicle types that have no economic life, as their upkeep doesn't rise with age."""
    parameter_sets: int
    """Where laws were fitted, how many sets of parameters the estimates average over. Otherwise 0."""
    trade_offs: pd.DataFrame
    """Alternatives that a guard bars, such as those that are cheaper only by giving up something unpriced."""
    unsupported: pd.DataFrame
    """Alternatives that can't be recommended on these inputs, each with the `key` that is missing."""


class TradeOff(NamedTuple):
    """What an alternative gives up for its saving. The amounts are yearly in the long run, and else the horizon's."""

    kind: str
    """One of: less service, pull-out, late services, open failures."""
    subject: str
    """The service or element, if it concerns one."""
    gives_up: str
    lost: float
    share_lost: float
    saving: float
    price: float
    """At which it stops paying."""
    key: str
    """Where a scenario takes that price."""


def advice_fields(ranking: Ranking, sets: Strata | None = None) -> dict[str, Any]:
    """Return the fields that `Advice` adds to `Study`, from a final `ranking` and any other parameter `sets`."""
    size = (sets or ranking.experiment.sets).size
    experiment, everyone = ranking.experiment, ranking.alternatives
    long_run = experiment.aim.metric.long_run
    barred = [alternative for alternative in ranking.order if alternative not in ranking.allowed]
    trades = [(alternative.name, *trade) for alternative in barred for trade in _trade_offs(ranking, alternative)]
    objected = [
        (alternative.name, found.key, found.reason)
        for alternative in barred
        for found in ranking.standings[alternative].objections
    ]
    looked = (
        hours for alternative in everyone for hours, sample in alternative.samples.items() if hours and sample.count
    )
    return {
        "metric": experiment.aim.metric.name,
        "horizon_reason": experiment.aim.horizon_reason,
        "long_run_years": max(looked, default=math.nan) / YEAR,
        "unsettled": tuple(
            alternative.name for alternative in ranking.contenders if ranking.pair(alternative).verdict.unsettled
        ),
        "ageing": tuple(
            alternative.name
            for alternative in everyone
            if long_run and not _loses(ranking, alternative) and _is_ageing(experiment, alternative)
        ),
        "ageless": tuple(_ageless(ranking)),
        "parameter_sets": size if size > 1 else 0,
        "trade_offs": pd.DataFrame(trades, columns=["alternative", *TradeOff._fields]).sort_values(
            "saving", ascending=False, ignore_index=True
        ),
        "unsupported": pd.DataFrame(objected, columns=["alternative", "key", "reason"]),
    }


def _loses(ranking: Ranking, alternative: Alternative) -> bool:
    """Whether it is beaten on cost alone, so that it would lose over more years too."""
    return alternative in ranking.allowed and ranking.pair(alternative).verdict.first_loses


def _is_ageing(experiment: Experiment, alternative: Alternative) -> bool:
    sample = experiment.sample(alternative)
    if sample.count < 2 or not (drifts := sample.total(DRIFT)).mean() > 0:
        return False
    return least_drift(drifts, experiment) > DRIFT_OF_GAP * abs(sample.mean(LONG_RUN_COST))


def _ageless(ranking: Ranking) -> Iterator[str]:
    """Types whose life is in question, where the leader keeps them as long as any alternative may."""
    leader, rivals = ranking.leader.scenario, [planned_lives(alternative.scenario) for alternative in ranking.allowed]
    for kind in leader.fleet:
        lives = {rival.get(kind, math.inf) for rival in rivals}
        if len(lives) > 1 and rivals[0].get(kind, math.inf) == max(lives) and not upkeep_rises(leader, kind):
            yield kind


def _trade_offs(ranking: Ranking, alternative: Alternative) -> Iterator[TradeOff]:
    standing = ranking.standings[alternative]
    if standing.late and not standing.violation and not standing.objections:
        worst = max(standing.late, key=lambda check: check.violation)
        lost = split_figure(worst.constraint.metric.name)[1], "services on time", math.nan, 1 - worst.found.mean
        yield TradeOff(guards.LATE_SERVICES, *lost, _saving(ranking.pair(alternative)), math.nan, "")
    yield from guarded_trade_offs(standing)


def guarded_trade_offs(standing: Standing) -> Iterator[TradeOff]:
    """Yield what the first of a `standing`'s pair gives up against the second, where a guard bars its gain."""
    broken = {check.constraint: check for check in standing.checks if check.constraint.key and check.violation}
    for check in broken.values() if standing.pair.mean_gap < 0 else ():  # by the look-ahead, where that breaks it
        yield _trade_off(standing.pair, check)


def _trade_off(pair: Pair, check: Check) -> TradeOff:
    guard, saving, change = check.constraint, _saving(pair), check.found.mean - check.as_written
    years = pair.first.scenario.horizon.value / YEAR if pair.hours else 1.0
    lost = hours = abs(change) / years
    if guard.guard == guards.PULL_OUT:
        samples = pair.over(check.hours)
        lost *= float(samples[1].total("rise_days")[0])
        hours = difference(*samples, METRICS["shortfall_hours"], 0.5).mean / years
        gives_up, share = "pull-outs", -change
    elif guard.guard == guards.LESS_SERVICE:
        gives_up, share = "running hours", -change / check.as_written
    else:
        gives_up, share = "hours in working order", change / check.found.mean
    subject, price = split_figure(guard.metric.name)[1], saving / hours if hours > 0 else math.nan
    return TradeOff(guard.guard, subject, gives_up, lost, share, saving, price, guard.key)


def _saving(pair: Pair) -> float:
    return -pair.difference(LONG_RUN_COST if pair.hours else METRICS["cost"], noise_only=True).mean


def summary(experiment: Experiment, alternative: Alternative) -> pd.DataFrame:
    """Return every metric that an `experiment` has simulated for an `alternative`."""
    confidence, later = experiment.runner.confidence, experiment.look_ahead(alternative, experiment.written)
    rows = {
        name: estimate(alternative.horizon, metric, confidence) for name, metric in _reported(experiment, alternative)
    }
    if _ran(later, alternative):
        rows[LONG_RUN_COST.name] = estimate(alternative.sample(later), LONG_RUN_COST, confidence)
    return metric_frame(rows)


def differences(experiment: Experiment, alternative: Alternative, base: Alternative) -> pd.DataFrame:
    """Return the same for an `alternative` less a `base`, in an `experiment`."""
    pair, confidence = Pair.of(experiment.by(LONG_RUN_COST), alternative, base), experiment.runner.confidence
    reported = _reported(experiment, alternative, base)
    rows = {name: difference(*pair.over(None), metric, confidence) for name, metric in reported}
    if _ran(pair.hours, alternative, base):
        rows[LONG_RUN_COST.name] = pair.difference()
    return metric_frame(rows)


def later_differences(experiment: Experiment, alternative: Alternative) -> pd.DataFrame:
    """Return an `alternative` less the scenario as written, as means over an `experiment`'s look-ahead."""
    pair, metrics = Pair.of(experiment, alternative, experiment.written), experiment.aim.catalogue.reported
    later = {name: metric for name, metric in metrics.items() if Constraint(metric, True, 0.0).holds_later}
    return metric_frame({name: pair.difference(metric) for name, metric in later.items() if pair.hours and pair.count})


def checks(standing: Standing) -> pd.DataFrame:
    """Return a row for each constraint and guard of a `standing`, over the period in which it does worst."""
    rows = []
    for constraint in standing.constraints:
        found = (standing.check(constraint, hours, noise_only=False) for hours in standing.periods(constraint))
        tried = [check for check in found if check.is_tried and not (constraint.guard and math.isnan(check.found.mean))]
        if tried:
            worst = max(tried, key=lambda check: (check.verdict == BROKEN, check.verdict != MET, check.violation))
            about = worst.verdict, LOOK_AHEAD if worst.hours else HORIZON, constraint.guard
            rows.append((constraint.metric.name, constraint.at_least, worst.limit, *worst.found, *about))
    return pd.DataFrame(rows, columns=_CHECK_COLUMNS)


def payback_years(experiment: Experiment, alternative: Alternative, other: Alternative) -> float:
    """Return when an `alternative`'s present cost so far falls below an `other`'s for good, in an `experiment`.

    It is NaN where that wasn't seen.
    """
    hours, curves = experiment.look_ahead(alternative, other), []
    if not _ran(hours, alternative, other):
        return math.nan
    for sample in (alternative.sample(hours), other.sample(hours)):
        ahead = sample.runs.recipe.look_ahead
        assert ahead is not None
        yearly = sample.runs.step_costs * ahead.discounts / sample.count
        curves.append((ahead.edges, np.cumsum(np.r_[sample.purchase.outlay, yearly])))
    years = curves[0][0][curves[0][0] <= curves[1][0][-1]]
    behind = np.interp(years, *curves[0]) - np.interp(years, *curves[1])
    last = max(np.flatnonzero(behind >= 0), default=len(years))
    return float(np.interp(0, -behind[last : last + 2], years[last : last + 2])) if last + 1 < len(years) else math.nan


def stacked(frames: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Return some `frames` as one, with their names in a column `strategy`."""
    return pd.concat(frames, names=["strategy"]).reset_index().infer_objects()  # an empty frame has no types


def _reported(experiment: Experiment, *alternatives: Alternative) -> Iterable[tuple[str, Metric]]:
    return experiment.aim.catalogue.reported.items() if _ran(None, *alternatives) else ()


def _ran(hours: float | None, *alternatives: Alternative) -> bool:
    return all(hours in alternative.samples and alternative.samples[hours].count for alternative in alternatives)
