"""Comparing strategies on common random numbers."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from fleetrel.engines import EngineName
from fleetrel.engines.on_simpy import UserProcess
from fleetrel.errors import InputError
from fleetrel.model.accounts.categories import COST_CATEGORIES, VEHICLE_COST
from fleetrel.scenario import BASELINE, Scenario, ScenarioError
from fleetrel.sensors.sources import Floats
from fleetrel.statistics.intervals import Estimate
from fleetrel.statistics.selection import shares_of_wins
from fleetrel.studies import constants
from fleetrel.studies.about import About, require_scenario
from fleetrel.studies.deciding import advice
from fleetrel.studies.deciding.aim import Aim, net_of_value_left, over_fixed_period, require_defined
from fleetrel.studies.deciding.constraints import Constraints
from fleetrel.studies.deciding.experiment import Alternative, Experiment
from fleetrel.studies.deciding.guards import watched_figures
from fleetrel.studies.deciding.ownership import has_same_used_fleet
from fleetrel.studies.deciding.prices import USAGE_COLUMNS, break_even_prices, usage_of
from fleetrel.studies.deciding.ranking import Ranking, begin, look_past_horizon, rank
from fleetrel.studies.frames.columns import WHOLE_FLEET
from fleetrel.studies.sampling import allocator
from fleetrel.studies.sampling.batches import Keep, Recipe
from fleetrel.studies.sampling.catalogue import Catalogue, Formulas
from fleetrel.studies.sampling.metrics import LONG_RUN_COST, METRICS, Metric
from fleetrel.studies.sampling.runner import Progress, Runner
from fleetrel.studies.sampling.samples import Sample


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(advice.Advice):
    baseline: str
    best: str | None
    """None where the run can't tell."""
    tied: tuple[str, ...]
    """The leader, and those that are allowed and that it doesn't beat."""
    best_over_horizon: str | None
    """The same by `cost`, for a contract that ends with the horizon. None too if the metric is no cost."""
    best_long_run: str | None
    """The same by `long_run_cost`."""
    payback_years: float
    """Where the horizon and the long run disagree, the year at which their order changes."""
    depends_on_keeping: bool
    """Whether there is no winner because that depends on how long the vehicles are kept."""
    best_net: str | None
    """Where the metric is a cost over the horizon, the winner once the value left in parts is counted."""
    reversals: tuple[tuple[str, str], ...]
    """Pairs whose first is the cheaper, but the dearer once the value left is counted."""
    tolerance: float
    ranking: pd.DataFrame
    """Best first. `gap_low` and `gap_high` allow for repeated looks."""
    differences: pd.DataFrame
    """Each strategy less the baseline, for every metric."""
    later_differences: pd.DataFrame
    """The same as means over the look-ahead, with counts scaled to the horizon's length."""
    constraints: pd.DataFrame
    """How each strategy stands with each constraint and guard."""
    contributions: pd.DataFrame
    """The differences in cost over the horizon, by category and by element."""
    break_evens: pd.DataFrame
    """The prices that the choice turns on, and the `value` of each at which the leader first ties with a rival."""
    usage: pd.DataFrame = field(metadata={"older": pd.DataFrame(columns=USAGE_COLUMNS)})
    """Where the metric is a sum of money, each strategy's quantities and prices that add up to it."""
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
    maximize: bool | None = None,
) -> Comparison:
    """Rank strategies, and name the best where the evidence allows.

    Args:
        scenario: A scenario with strategies, or scenarios by name, of which the first is the baseline.
        replications: A fixed count. Default: until each gap in the ranking is clear or a tie.
        strategies: The names of those to compare with the baseline. Default: all.
        metric: What to rank by. Default: `long_run_cost`.
        subject_to: Limits that a winner must meet, such as "availability >= 97%".
        metrics: Metrics of your own, such as `{"cost_per_call": lambda r: r.cost / r.road_calls}`.
        precision: A gap below this share of the cost at stake is a tie. Default: 0.25%.
        max_replications: Stop here even if the ranking isn't settled. Default: about a minute's work.
        processes: SimPy processes of your own, each a function of `(env, depot)`. What they record is a metric.
        seed: Of the random numbers. Default: 1.
        confidence: Of the intervals.
        engine: auto, simpy or compiled. All give the same events.
        jobs: How many cores to use. Default: all.
        scheduler: The address of a Dask scheduler to run on.
        progress: A function, told the stage, the replications done and their total.
        maximize: Whether more of the metric is better. Default: as suits the metric.
    """
    allocator.require_plan(replications, precision, max_replications)
    named, tolerance = strategies_of(scenario, strategies), precision or constants.COMPARE_PRECISION
    if len(scenarios := list(named.values())) < 2:
        raise InputError("there is nothing to compare; add strategies to the scenario, or give several")
    aim = Aim.of(Catalogue(scenarios, metrics, processes), metric, subject_to, maximize)
    recipe = Recipe(Keep.USAGE | Keep.HOLDINGS | Keep.ACCOUNTS, figures=watched_figures(aim))
    with Runner(seed, engine, jobs, scheduler, confidence, progress) as runner:
        sets = constants.MOST_PARAMETER_SETS
        experiment = Experiment.of(runner, aim, tolerance, recipe, replications, max_replications, sets)
        everyone = alternatives_of(experiment, named)
        experiment.begin_horizon(everyone)
        begin(experiment, everyone, "Comparing")
        allocator.require_some(map(experiment.sample, everyone))
        for strategy in everyone:
            require_defined(aim.metric, [experiment.sample(strategy)], f"for '{strategy.name}'")
        settled = _rank_all(experiment, everyone, math.inf if max_replications else constants.BUDGET)
        experiment.finish_horizon(everyone)
        look_past_horizon(experiment, everyone)
    ranking, written, others = Ranking(experiment, everyone), everyone[0], everyone[1:]
    count = max(experiment.sample(strategy).count for strategy in everyone)
    stopped = allocator.why_stopped(replications, settled)
    return Comparison(
        about=About.of(scenarios[0], runner, count, stopped, processes, scenarios[1:] * isinstance(scenario, Mapping)),
        scenario=scenarios[0],
        **advice.advice_fields(ranking),
        **_winners(ranking),
        baseline=written.name,
        tolerance=tolerance,
        ranking=_ranking_frame(ranking),
        differences=advice.stacked(
            {strategy.name: advice.differences(experiment, strategy, written) for strategy in others}
        ),
        later_differences=advice.stacked(
            {strategy.name: advice.later_differences(experiment, strategy) for strategy in others}
        ),
        constraints=advice.stacked(
            {strategy.name: advice.checks(ranking.standings[strategy]).set_index("metric") for strategy in everyone}
        ),
        contributions=_contributions(experiment, everyone),
        break_evens=break_even_prices(ranking),
        usage=usage_of(ranking),
        summaries=advice.stacked({strategy.name: advice.summary(experiment, strategy) for strategy in everyone}),
        uncertainty=_wins_over_fits(ranking),
    )


def _rank_all(experiment: Experiment, everyone: Sequence[Alternative], budget: float) -> bool:
    """Tell whether the winner was settled. The order of the rest gets a small part of the budget."""
    rank(experiment, everyone, "Comparing", budget, settle_ties=True)

    def doubts() -> Iterator[allocator.Doubt]:
        ranking = Ranking(experiment, everyone)
        return chain(ranking.doubts(settle_ties=True), ranking.doubts_on_order())

    allocator.allocate(experiment.runner, doubts, "Comparing", budget * constants.FOR_THE_REST)
    return not list(Ranking(experiment, everyone).doubts(settle_ties=True))


def strategies_of(scenario: Scenario | Mapping[str, Scenario], names: Sequence[str] | None) -> dict[str, Scenario]:
    """Return a `scenario` and its strategies of some `names`, or several scenarios set against the first."""
    if not isinstance(scenario, Mapping):
        names = list(require_scenario(scenario).strategies) if names is None else names
        return {name: scenario.strategy(name) for name in (BASELINE, *([names] if isinstance(names, str) else names))}
    named = {str(name): require_scenario(given) for name, given in scenario.items()}
    if len({given.currency for given in named.values()} - {""}) > 1:
        raise InputError("these scenarios are in different currencies, so their costs can't be compared")
    if len({given.costs.discount_rate for given in named.values()}) > 1:
        raise InputError("these scenarios have different rates of discount, so their costs can't be compared")
    return {name: _set_against(given, next(iter(named.values()))) for name, given in named.items()}


def _set_against(scenario: Scenario, first: Scenario) -> Scenario:
    """Over the first one's years. Where it has more of the first one's used vehicles, those that it adds are new."""
    keys = ("horizon", "start", "look_ahead")
    changes = {key: first.document.get(key) for key in keys if getattr(scenario, key) != getattr(first, key)}
    scenario = scenario.edit(changes | {"timeline_step": None}) if changes else scenario
    fewer = {
        f"fleet.{name}.vehicles": size
        for name, size in first.sizes.items()
        if has_same_used_fleet(scenario, first, name) and scenario.history.sizes.get(name, 0) > size
    }
    with suppress(ScenarioError):  # as where it requires more than the first one has
        return scenario.edit({}, scenario.history.edit(fewer)) if fewer else scenario
    return scenario


def alternatives_of(experiment: Experiment, named: Mapping[str, Scenario]) -> list[Alternative]:
    """Return an `experiment`'s alternative for each scenario that is `named`, of which the first is as written."""
    (experiment.written.name, _), *others = named.items()
    return [experiment.written, *(experiment.alternative(name, scenario) for name, scenario in others)]


def _winners(ranking: Ranking) -> dict[str, Any]:
    """The winner by the study's own metric, and by the other ways of counting cost."""
    experiment = ranking.experiment
    cash = over_fixed_period(experiment.aim.catalogue.scenarios, METRICS["cost"])
    net_cost = net_of_value_left(experiment.aim.metric)
    by_horizon, by_long_run, net = (_by_cost(ranking, metric) for metric in (cash, LONG_RUN_COST, net_cost))
    early, late, net_winner = (other.winner if other else None for other in (by_horizon, by_long_run, net))
    reversed_by = [strategy for strategy in ranking.contenders if ranking.pair(strategy).verdict.depends_on_keeping]
    order_changes = (ranking.leader, reversed_by[0]) if reversed_by else (late, early) if late and early else None
    return {
        "best": ranking.winner and ranking.winner.name,
        "tied": tuple(strategy.name for strategy in ranking.allowed if not ranking.pair(strategy).verdict.first_loses),
        "best_over_horizon": early and early.name,
        "best_long_run": late and late.name,
        "payback_years": advice.payback_years(experiment, *order_changes) if order_changes else math.nan,
        "depends_on_keeping": bool(reversed_by),
        "best_net": net_winner and net_winner.name,
        "reversals": tuple(_reversals(ranking, net)) if net else (),
    }


def _by_cost(ranking: Ranking, metric: Metric | None) -> Ranking | None:
    """The same alternatives by another cost, if that has been simulated."""
    experiment = ranking.experiment
    if metric is None or not experiment.aim.metric.is_cost:
        return None
    other = ranking if metric == experiment.aim.metric else Ranking(experiment.by(metric), ranking.alternatives)
    return other if other.experiment.sample(experiment.written).count else None


def _ranking_frame(ranking: Ranking) -> pd.DataFrame:
    chances, rows = ranking.chances(), []
    for strategy in ranking.order:
        pair, allowed = ranking.pair(strategy), strategy in ranking.allowed
        gap = pair.latest.gap
        rows.append((strategy.name, *ranking.value(strategy), gap.mean, gap.low, gap.high, chances[strategy], allowed))
    columns = ["strategy", *Estimate._fields, "gap", "gap_low", "gap_high", "chance_best", "allowed"]
    return pd.DataFrame(rows, columns=columns)


def _reversals(ranking: Ranking, net: Ranking) -> Iterator[tuple[str, str]]:
    """Only where at least one of the two orders is beyond doubt."""
    for place, cheaper in enumerate(ranking.allowed):
        for dearer in ranking.allowed[place + 1 :]:
            turned = net.pair(cheaper, dearer)
            is_sure = ranking.pair(dearer, cheaper).verdict.first_loses or turned.verdict.first_loses
            if turned.mean_gap > 0 and is_sure:
                yield cheaper.name, dearer.name


def _wins_over_fits(ranking: Ranking) -> pd.DataFrame:
    """For each strategy, the share of parameter sets in which it is best, and the range of its gap to the baseline."""
    experiment, rows, pairs = ranking.experiment, [], [ranking.pair(strategy) for strategy in ranking.allowed]
    if experiment.sets.size > 1 and (count := min((pair.count for pair in pairs), default=0)) > 1:
        residuals = (pair.residuals[:count] - pair.residuals[:count].mean() for pair in pairs)
        losses = [pair.mean_gap + experiment.sets.offsets(own) for pair, own in zip(pairs, residuals, strict=True)]
        wins, fits = dict(zip(ranking.allowed, shares_of_wins(np.transpose(losses)), strict=True)), len(losses[0])
        for strategy in ranking.alternatives:
            share, gap = wins.get(strategy, 0.0), ranking.pair(strategy, experiment.written).difference()
            rows.append((strategy.name, share, math.sqrt(share * (1 - share) / fits), gap.low, gap.high, fits))
    return pd.DataFrame(rows, columns=["strategy", "wins", "wins_se", "low", "high", "fits"])


def _contributions(experiment: Experiment, everyone: Sequence[Alternative]) -> pd.DataFrame:
    sets, confidence = experiment.sets, experiment.runner.confidence
    count = min(strategy.horizon.count for strategy in everyone)
    base, nothing, rows = _cost_columns(everyone[0].horizon, count), np.zeros(count), []
    for strategy in everyone[1:]:
        columns = _cost_columns(strategy.horizon, count)
        for key in base | columns:
            gaps = columns.get(key, nothing) - base.get(key, nothing)
            rows.append((strategy.name, *key[:2], *sets.estimate(gaps, confidence)))
    return pd.DataFrame(rows, columns=["strategy", "by", "name", *Estimate._fields])


def _cost_columns(sample: Sample, count: int) -> dict[tuple[str, str, str], Floats]:
    """Keyed by what the cost is put down to, its name, and its section, as a service may share an element's name."""
    outline, tables, outlay = sample.runs.outline, sample.runs.tables, sample.purchase.outlay
    categories = zip(COST_CATEGORIES, tables["categories"][:count].T, strict=True)
    accounts = zip(outline.accounts, tables["accounts"][:count].T, strict=True)
    found = {("category", name, ""): costs for name, costs in categories if name not in outline.unused}
    found |= {("element", name or WHOLE_FLEET, section): costs for (section, name), costs in accounts}
    for key in [("category", COST_CATEGORIES[VEHICLE_COST], ""), ("element", WHOLE_FLEET, "fleet")] if outlay else ():
        found[key] = found.get(key, np.zeros(count)) + outlay
    return found
