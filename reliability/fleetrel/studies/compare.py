"""Comparing strategies on common random numbers."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fleetrel.engines import EngineName
from fleetrel.engines.on_simpy import UserProcess
from fleetrel.errors import InputError
from fleetrel.scenario import BASELINE, Scenario
from fleetrel.scenario.checks.workload import expected_events
from fleetrel.sensors.sources import Floats
from fleetrel.statistics.intervals import Estimate, student_estimate
from fleetrel.studies.about import About
from fleetrel.studies.deciding import findings
from fleetrel.studies.deciding.aims import Aim, net_of_value_left
from fleetrel.studies.deciding.constraints import Constraints
from fleetrel.studies.deciding.judge import Judge
from fleetrel.studies.deciding.ranking import Ranking, rank, shares_of_wins
from fleetrel.studies.frames.columns import WHOLE_FLEET
from fleetrel.studies.run import require_scenario
from fleetrel.studies.sampling import stopping
from fleetrel.studies.sampling.batches import Keep
from fleetrel.studies.sampling.estimates import widened
from fleetrel.studies.sampling.metrics import LONG_RUN_COST, METRICS, Metric
from fleetrel.studies.sampling.own_metrics import Catalogue, Formulas
from fleetrel.studies.sampling.parameter_sets import LEAST_SETS, MOST_SETS
from fleetrel.studies.sampling.runner import Progress, Runner
from fleetrel.studies.sampling.samples import Sample

DEFAULT_TOLERANCE = 0.0025
_SMALL_STUDY = 10_000  # events in one replication of every strategy; below it, many parameter sets cost little


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(findings.Advice):
    baseline: str
    best: str | None
    """None where the run can't tell."""
    best_over_horizon: str | None
    """The same by `cost`, for a contract that ends with the horizon. None too if the metric is no cost."""
    best_long_run: str | None
    """The same by `long_run_cost`."""
    payback_years: float
    """Where those two differ, how long the long-run winner takes to make up its extra cost."""
    depends_on_keeping: bool
    """Whether there is no winner because that depends on how long the vehicles are kept."""
    best_net: str | None
    """Where the metric is a cost over the horizon, the winner once the value left in parts is counted."""
    reversals: tuple[tuple[str, str], ...]
    """Pairs whose first is the cheaper, but the dearer once the value left is counted."""
    tolerance: float
    ranking: pd.DataFrame
    """Best first. `gap_low` and `gap_high` allow for many strategies and for repeated looks."""
    differences: pd.DataFrame
    """Each strategy less the baseline, for every metric."""
    constraints: pd.DataFrame
    """How each strategy stands with each constraint."""
    contributions: pd.DataFrame
    """The differences in cost over the horizon, by category and by element."""
    summaries: pd.DataFrame
    uncertainty: pd.DataFrame
    """Where laws were fitted, the share of the fits that the records allow in which each strategy wins."""


def compare(
    scenario: Scenario | Mapping[str, Scenario],
    replications: int | None = None,
    *,
    strategies: Sequence[str] | None = None,
    metric: str | None = None,
    subject_to: Constraints = (),
    metrics: Formulas | None = None,
    precision: float | None = None,
    max_replications: int | None = None,
    processes: Sequence[UserProcess] = (),
    seed: int | None = None,
    confidence: float = 0.95,
    engine: EngineName = "auto",
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """Rank strategies, and name the best where the evidence allows.

    Args:
        scenario: A scenario with strategies, or scenarios by name, of which the first is the baseline.
        replications: A fixed count. Default: until each gap to the leader is clear or within `precision`.
        strategies: The names of those to compare with the baseline. Default: all.
        metric: What to rank by. Default: `long_run_cost`.
        subject_to: Limits that a winner must meet, such as "availability >= 97%".
        metrics: Metrics of your own, such as `{"cost_per_call": lambda r: r.cost / r.road_calls}`.
        precision: A gap below this share of the leader's value is a tie. Default: 0.25%.
        max_replications: Stop here even if the ranking isn't settled. Default: about a minute's work.
        processes: SimPy processes of your own, each a function of `(env, depot)`. What they record is a metric.
        seed: Of the random numbers. Default: 1.
        confidence: Of the intervals.
        engine: auto, simpy or compiled. All give the same events.
        jobs: How many cores to use. Default: all.
        scheduler: The address of a Dask scheduler to run on.
        progress: A function, told the stage, the replications done and their total.
    """
    stopping.require_plan(replications, precision, max_replications)
    named, tolerance = alternatives(scenario, strategies), precision or DEFAULT_TOLERANCE
    if len(scenarios := list(named.values())) < 2:
        raise InputError("there is nothing to compare; add strategies to the scenario, or give several")
    aim = Aim.of(Catalogue(scenarios, metrics, processes), metric, subject_to)
    small = sum(sum(expected_events(each, each.rosters).values()) for each in scenarios) < _SMALL_STUDY
    with Runner(seed, engine, jobs, scheduler, confidence, progress) as runner:
        sets = MOST_SETS if small else LEAST_SETS
        judge, members = Judge.of(runner, aim, scenarios, replications or max_replications, Keep.COSTS, sets)
        candidates = dict(zip(named, members, strict=True))
        judge.begin_horizon(members)
        ranking, stopped = rank(judge, candidates, replications, tolerance, max_replications)
        judge.finish_horizon(members, replications)
        if aim.metric.is_cost and not aim.metric.long_run and not processes:
            judge.by(LONG_RUN_COST).settle(members, None, "Looking past the horizon")
    baseline, *others = candidates
    by_horizon, by_long_run = (_by_cost(ranking, each) for each in (METRICS["cost"], LONG_RUN_COST))
    net = _by_cost(ranking, net_of_value_left(aim.metric))
    early, late, net_winner = (each.winner if each else None for each in (by_horizon, by_long_run, net))
    differ = early and late and early != late
    rivals = scenarios[1:] if isinstance(scenario, Mapping) else ()
    return Comparison(
        about=About.of(scenarios[0], runner, ranking.most, stopped, processes, rivals),
        scenario=scenarios[0],
        **findings.advice_fields(judge, candidates),
        baseline=baseline,
        best=ranking.winner,
        best_over_horizon=early,
        best_long_run=late,
        payback_years=findings.payback_years(judge, candidates[str(late)], candidates[str(early)])
        if differ
        else math.nan,
        depends_on_keeping=ranking.depends_on_keeping,
        best_net=net_winner,
        reversals=_reversals(ranking, net) if net else (),
        tolerance=tolerance,
        ranking=_ranking_frame(ranking),
        differences=_stacked({name: findings.differences(judge, candidates[name], judge.written) for name in others}),
        constraints=_stacked(
            {name: findings.checks(judge, each).set_index("metric") for name, each in candidates.items()}
        ),
        contributions=_contributions(ranking),
        summaries=_stacked({name: findings.summary(judge, each) for name, each in candidates.items()}),
        uncertainty=_wins_over_fits(ranking),
    )


def alternatives(scenario: Scenario | Mapping[str, Scenario], strategies: Sequence[str] | None) -> dict[str, Scenario]:
    if isinstance(scenario, Mapping):
        named = {str(name): require_scenario(each) for name, each in scenario.items()}
        if len({each.currency for each in named.values()} - {""}) > 1:
            raise InputError("these scenarios are in different currencies, so their costs can't be compared")
        return named
    names = require_scenario(scenario).strategies if strategies is None else strategies
    return {name: scenario.strategy(name) for name in (BASELINE, *([names] if isinstance(names, str) else names))}


def _by_cost(ranking: Ranking, metric: Metric | None) -> Ranking | None:
    """The same candidates by another cost, if it has been simulated and covers the same period in all."""
    if metric is None or not ranking.judge.aim.metric.is_cost:
        return None
    other = Ranking(ranking.judge.by(metric), ranking.candidates, ranking.look)
    horizons = {each.scenario.horizon.value for each in ranking.candidates.values()}
    return other if other.count and (metric.long_run or metric.bottom or len(horizons) == 1) else None


def _stacked(frames: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(frames, names=["strategy"]).reset_index()


def _ranking_frame(ranking: Ranking) -> pd.DataFrame:
    chances, leader, rows = ranking.chances(), ranking.order[0], []
    for name in ranking.order:
        value, gap = ranking.value(name), ranking.gap(name, leader)
        rows.append((name, *value, gap.mean, gap.low, gap.high, chances[name], name in ranking.allowed))
    columns = ["strategy", *Estimate._fields, "gap", "gap_low", "gap_high", "chance_best", "allowed"]
    return pd.DataFrame(rows, columns=columns)


def _reversals(ranking: Ranking, net: Ranking) -> tuple[tuple[str, str], ...]:
    """Only where at least one of the two orders is beyond doubt."""
    return tuple(
        (cheaper, dearer)
        for place, cheaper in enumerate(ranking.allowed)
        for dearer in ranking.allowed[place + 1 :]
        if net.gap(cheaper, dearer).mean > 0
        and (ranking.gap(dearer, cheaper).low > 0 or net.gap(cheaper, dearer).low > 0)
    )


def _wins_over_fits(ranking: Ranking) -> pd.DataFrame:
    """For each strategy, the share of parameter sets in which it is best, and the range of its gap to the baseline."""
    judge, rows, baseline = ranking.judge, [], next(iter(ranking.candidates))
    if judge.sets.size > 1 and ranking.allowed and ranking.count > 1:
        losses = [ranking.losses[name] + judge.sets.offsets(ranking.pulls(name)) for name in ranking.allowed]
        wins, fits = dict(zip(ranking.allowed, shares_of_wins(np.transpose(losses)), strict=True)), len(losses[0])
        for name, each in ranking.candidates.items():
            share, gap = wins.get(name, 0.0), judge.difference(each, ranking.candidates[baseline])
            rows.append((name, share, math.sqrt(share * (1 - share) / fits), gap.low, gap.high, fits))
    return pd.DataFrame(rows, columns=["strategy", "wins", "wins_se", "low", "high", "fits"])


def _contributions(ranking: Ranking) -> pd.DataFrame:
    sets, confidence = ranking.judge.sets, ranking.judge.runner.confidence
    count = min(each.horizon.count for each in ranking.candidates.values())
    (_, base), *others = ((name, _cost_columns(each.horizon, count)) for name, each in ranking.candidates.items())
    nothing, rows = np.zeros(count), []
    for name, columns in others:
        for key in base | columns:
            gaps = columns.get(key, nothing) - base.get(key, nothing)
            gap = student_estimate(mean := float(gaps.mean()), sets.noise(gaps - mean), count, confidence)
            rows.append((name, *key[:2], *widened(gap, *sets.reaches(gaps - mean, confidence))))
    return pd.DataFrame(rows, columns=["strategy", "by", "name", *Estimate._fields])


def _cost_columns(sample: Sample, count: int) -> dict[tuple[str, ...], Floats]:
    """Keyed by what the cost is put down to, its name, and its section, as a service may share an element's name."""
    return {
        ("category" if section == "category" else "element", name or WHOLE_FLEET, section): costs
        for (section, name), costs in sample.costs(count).items()
    }
