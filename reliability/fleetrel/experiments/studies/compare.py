"""Comparing strategies on common random numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count as count_from
from typing import Unpack

import numpy as np
import pandas as pd

from fleetrel.errors import InputError
from fleetrel.experiments.estimation.breakdowns import WHOLE_FLEET
from fleetrel.experiments.estimation.intervals import Estimate, signed_estimate
from fleetrel.experiments.estimation.metrics import METRICS, Metric, find_metric
from fleetrel.experiments.estimation.samples import Keep, Sample, difference
from fleetrel.experiments.execution import stopping
from fleetrel.experiments.execution.runner import Options, Runner
from fleetrel.experiments.studies import fits
from fleetrel.experiments.studies.about import About, Study
from fleetrel.experiments.studies.ranking import Ranking, default_metric, net_of_value_left, require_defined
from fleetrel.experiments.studies.run import require_scenario, summary_of
from fleetrel.scenario import BASELINE, Scenario
from fleetrel.sensors.sources import Floats

DEFAULT_TOLERANCE = 0.0025


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Study):
    metric: str
    """What the strategies are ranked by."""
    baseline: str
    best: str | None
    """None where the run can't tell."""
    best_net: str | None
    """The same, once the value left in the fleet's parts is counted. None too if the metric is no cost."""
    reversals: tuple[tuple[str, str], ...]
    """Pairs whose first is the cheaper, but the dearer once the value left is counted."""
    tolerance: float
    ranking: pd.DataFrame
    """Best first. `gap_low` and `gap_high` allow for many strategies and for repeated looks."""
    differences: pd.DataFrame
    """Each strategy less the baseline, for every metric."""
    contributions: pd.DataFrame
    """Those differences in cost, by category and by element."""
    summaries: pd.DataFrame
    uncertainty: pd.DataFrame
    """Where laws were fitted: the share of the fits that the records allow in which each strategy wins."""


def compare(
    scenario: Scenario | Mapping[str, Scenario],
    replications: int | None = None,
    *,
    strategies: Sequence[str] | None = None,
    metric: str | None = None,
    precision: float | None = None,
    max_replications: int | None = None,
    **options: Unpack[Options],
) -> Comparison:
    """Rank a scenario and its strategies, or named scenarios, of which the first is the baseline.

    With no count given, it runs until every gap is beyond doubt or within `precision` of the leader's value.
    """
    stopping.require_plan(replications, precision)
    chosen, tolerance = metric and find_metric(metric), precision or DEFAULT_TOLERANCE
    samples = {name: Sample(each, Keep.COSTS) for name, each in alternatives(scenario, strategies).items()}
    if len(samples) < 2:
        raise InputError("there is nothing to compare; add strategies to the scenario, or give several")
    with Runner(**options) as runner:
        ranking, stopped = rank(runner, samples, chosen or None, replications, tolerance, max_replications)
        uncertainty = fits.wins_over_fits(runner, samples, ranking.metric)
    baseline, base = next(iter(samples.items()))
    net_metric = net_of_value_left(ranking.metric)
    net = Ranking(samples, net_metric, ranking.count, ranking.confidence, ranking.look) if net_metric else None
    summaries = {name: summary_of(sample, runner.confidence, ranking.count) for name, sample in samples.items()}
    return Comparison(
        about=About.of(base.scenario, runner, ranking.count, stopped),
        scenario=base.scenario,
        metric=ranking.metric.name,
        baseline=baseline,
        best=ranking.winner,
        best_net=net.winner if net else None,
        reversals=_reversals(ranking, net) if net else (),
        tolerance=tolerance,
        ranking=_ranking_frame(ranking, runner.seed),
        differences=_differences(ranking),
        contributions=_contributions(ranking),
        summaries=pd.concat(summaries, names=["strategy"]).reset_index(),
        uncertainty=uncertainty,
    )


def alternatives(scenario: Scenario | Mapping[str, Scenario], strategies: Sequence[str] | None) -> dict[str, Scenario]:
    if isinstance(scenario, Mapping):
        named = {str(name): require_scenario(each) for name, each in scenario.items()}
        if len({each.currency for each in named.values()} - {""}) > 1:
            raise InputError("these scenarios are in different currencies, so their costs can't be compared")
        return named
    names = require_scenario(scenario).strategies if strategies is None else strategies
    return {name: scenario.strategy(name) for name in (BASELINE, *([names] if isinstance(names, str) else names))}


def rank(
    runner: Runner,
    samples: Mapping[str, Sample],
    metric: Metric | None,
    replications: int | None,
    tolerance: float,
    max_replications: int | None,
) -> tuple[Ranking, str]:
    """Double the replications until the ranking is settled. Also returns why it stopped."""
    members = list(samples.values())
    cap = int(replications or stopping.cap_for(runner, members, max_replications))
    count = cap if replications else min(stopping.floor_for(members), cap)
    for look in count_from(1):
        runner.extend(members, count, "Comparing")
        done = stopping.require_some(members)
        ranking = Ranking(samples, metric or default_metric(members), done, runner.confidence, look)
        for name, sample in samples.items():
            require_defined(ranking.metric, [sample], f"for '{name}'")
        if runner.interrupted or replications:
            return ranking, stopping.FIXED
        if ranking.settled(tolerance):
            return ranking, stopping.REACHED
        if count >= cap:
            break
        count = min(2 * count, cap)
    return ranking, stopping.CAPPED


def _ranking_frame(ranking: Ranking, seed: int) -> pd.DataFrame:
    chances, leader = ranking.chances(seed), ranking.order[0]
    rows = []
    for name in ranking.order:
        estimate = ranking.samples[name].estimate(ranking.metric, ranking.confidence, ranking.count)
        gap = ranking.gap(name, leader) if name != leader else Estimate(0.0, 0.0, 0.0, 0.0)
        rows.append((name, *estimate, gap.mean, gap.low, gap.high, chances[name]))
    return pd.DataFrame(rows, columns=["strategy", *Estimate._fields, "gap", "gap_low", "gap_high", "chance_best"])


def _reversals(ranking: Ranking, net: Ranking) -> tuple[tuple[str, str], ...]:
    """Only where at least one of the two orders is beyond doubt."""
    return tuple(
        (cheaper, dearer)
        for place, cheaper in enumerate(ranking.order)
        for dearer in ranking.order[place + 1 :]
        if net.gap(cheaper, dearer).mean > 0
        and (ranking.gap(dearer, cheaper).low > 0 or net.gap(cheaper, dearer).low > 0)
    )


def _differences(ranking: Ranking) -> pd.DataFrame:
    (_, base), *others = ranking.samples.items()
    rows = [
        (name, metric.name, *difference(sample, base, metric, ranking.confidence, ranking.count))
        for name, sample in others
        for metric in METRICS.values()
    ]
    return pd.DataFrame(rows, columns=["strategy", "metric", *Estimate._fields])


def _contributions(ranking: Ranking) -> pd.DataFrame:
    (_, base), *others = ((name, _cost_columns(s, ranking.count)) for name, s in ranking.samples.items())
    nothing, rows = np.zeros(ranking.count), []
    for name, columns in others:
        for key in base | columns:
            gaps = columns.get(key, nothing) - base.get(key, nothing)
            rows.append((name, *key[:2], *signed_estimate(float(gaps.mean()), gaps, ranking.confidence)))
    return pd.DataFrame(rows, columns=["strategy", "by", "name", *Estimate._fields])


def _cost_columns(sample: Sample, count: int) -> dict[tuple[str, ...], Floats]:
    """Keyed by what the cost is put down to, its name, and its section, as a service may share an element's name."""
    return {
        ("category" if section == "category" else "element", name or WHOLE_FLEET, section): costs
        for (section, name), costs in sample.costs(count).items()
    }
