"""Running one scenario."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from fleetrel.engines import EngineName
from fleetrel.engines.on_simpy import UserProcess
from fleetrel.errors import InputError
from fleetrel.scenario import Scenario
from fleetrel.statistics.intervals import Estimate
from fleetrel.studies import constants
from fleetrel.studies.about import About, Study, require_scenario
from fleetrel.studies.frames import breakdowns, budgets, distributions, over_time, renewal
from fleetrel.studies.frames.columns import Estimates, metric_frame
from fleetrel.studies.sampling import allocator
from fleetrel.studies.sampling.batches import Keep, Recipe
from fleetrel.studies.sampling.catalogue import Catalogue, Formulas
from fleetrel.studies.sampling.estimates import estimate
from fleetrel.studies.sampling.metrics import Metric
from fleetrel.studies.sampling.rare_events import has_chance
from fleetrel.studies.sampling.runner import Progress, Runner
from fleetrel.studies.sampling.runs import ParameterSets, Runs, is_fitted
from fleetrel.studies.sampling.samples import Sample
from fleetrel.studies.trace import sample_histories

_LEAST_REPLICATIONS, _ENOUGH_REPLICATIONS = 10, 200  # before a spread is trusted: of a very large fleet, and of any


def _empty_if_older(columns: Sequence[str]) -> dict[str, Any]:
    return {"older": pd.DataFrame(columns=list(columns))}


@dataclass(frozen=True, eq=False, repr=False)
class Result(Study):
    """A scenario's estimates. Counts and sums are for the whole fleet, in one replication."""

    summary: pd.DataFrame
    replications: pd.DataFrame
    elements: pd.DataFrame
    vehicles: pd.DataFrame
    costs: pd.DataFrame
    usage: pd.DataFrame
    """Each priced item's `quantity`, `price` and `cost`. The rows add up to the cost."""
    downtime: pd.DataFrame
    stock: pd.DataFrame
    timeline: pd.DataFrame
    vehicles_up: pd.DataFrame
    mileage: pd.DataFrame
    survival: pd.DataFrame
    budget: pd.DataFrame
    periods: pd.DataFrame
    types: pd.DataFrame
    workshops: pd.DataFrame
    pull_outs: pd.DataFrame
    change_outs: pd.DataFrame
    convergence: pd.DataFrame
    uncertainty: pd.DataFrame
    """Where laws were fitted, how far each metric could be off because the records are few."""
    systems: pd.DataFrame = field(metadata=_empty_if_older(breakdowns.SYSTEM_COLUMNS))
    budget_lines: pd.DataFrame = field(metadata=_empty_if_older(budgets.LINE_COLUMNS))
    """Where vehicles are replaced, each year's capital and operating costs by line, with P10 to P90."""
    purchases: pd.DataFrame = field(metadata=_empty_if_older(renewal.PURCHASE_COLUMNS))
    """By year and type, the vehicles `bought`, their `cost`, and those `in_fleet` at the year's end."""
    renewals: pd.DataFrame = field(metadata=_empty_if_older(renewal.RENEWAL_COLUMNS))
    """For each vehicle of a roster, the median `date` of its replacement, and its `successor`."""
    scatter: float = field(metadata={"older": 0.0})
    """That which the budgets' percentiles carry. It is 0 where no cost comes of chance failures."""
    processes: Sequence[UserProcess] | None = field(metadata={"saved": False})

    @cached_property
    def histories(self) -> pd.DataFrame:
        """Some vehicles' visits early in the first replication."""
        assert self.scenario is not None  # a reopened result comes with its histories
        return sample_histories(self.scenario, self.seed, self.about.engine, self.processes or ())

    @property
    def b10_life(self) -> dict[str, float]:
        return distributions.b10_life(self.survival)

    def covariance(self) -> pd.DataFrame:
        """Of the metrics, across replications."""
        return self.replications.cov()

    def correlation(self) -> pd.DataFrame:
        return self.replications.corr()


def run(
    scenario: Scenario,
    replications: int | None = None,
    *,
    precision: float | None = None,
    metrics: Sequence[str] | Formulas = (),
    max_replications: int | None = None,
    processes: Sequence[UserProcess] = (),
    seed: int | None = None,
    confidence: float = 0.95,
    engine: EngineName = "auto",
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Result:
    """Simulate a scenario so many times, or until its main metrics are known well enough.

    Args:
        scenario: What to simulate.
        replications: A fixed count, in place of a precision.
        precision: How far an interval may reach, as a share of its estimate. Default: 1%.
        metrics: The names of the metrics that the precision applies to; by default, cost and unavailability. Or
            metrics of your own to add, such as `{"cost_per_call": lambda r: r.cost / r.road_calls}`.
        max_replications: Stop here even if the precision isn't reached. Default: about a minute's work.
        processes: SimPy processes of your own, each a function of `(env, depot)`. What they record is a metric.
        seed: Of the random numbers. Default: 1.
        confidence: Of the intervals.
        engine: auto, simpy or compiled. All give the same events.
        jobs: How many cores to use. Default: all.
        scheduler: The address of a Dask scheduler to run on.
        progress: A function, told the stage, the replications done and their total.
    """
    allocator.require_plan(replications, precision, max_replications)
    catalogue = Catalogue([require_scenario(scenario)], metrics if isinstance(metrics, Mapping) else None, processes)
    targets = [catalogue.find(name) for name in ([metrics] if isinstance(metrics, str) else metrics)]
    targets = [metric for metric in targets if not metric.formula]
    if any(metric.long_run for metric in targets):
        raise InputError("a run covers the horizon; long_run_cost comes from compare, sweep, optimize and sensitivity")
    runs = Runs(scenario, Recipe(Keep.DETAILS | Keep.USAGE, figures=catalogue.figures, processes=catalogue.processes))
    sample, stopped = Sample(runs), allocator.FIXED
    with Runner(seed, engine, jobs, scheduler, confidence, progress) as runner:
        runner.pilot([runs], int(replications or _first_count(runs, max_replications)))
        runner.extend({runs: int(replications or _first_count(runs, max_replications))})
        allocator.require_some([sample])
        catalogue.learn(runs.records)
        if not replications:
            wanted = precision or constants.RUN_PRECISION
            is_precise = allocator.until_precise(runner, [sample], targets, wanted, max_replications)
            stopped = allocator.REACHED if is_precise else allocator.CAPPED
            catalogue.learn(runs.records)
        uncertainty = _spread_over_fits(runner, sample, catalogue.reported)
    found, model, count = Estimates(sample, confidence), runs.model, runs.count
    summary = metric_frame({name: estimate(sample, metric, confidence) for name, metric in catalogue.reported.items()})
    return Result(
        about=About.of(scenario, runner, count, stopped, processes),
        scenario=scenario,
        summary=summary,
        replications=pd.DataFrame(
            {name: sample.values(metric) for name, metric in catalogue.reported.items()},
            index=pd.RangeIndex(count, name="replication"),
            copy=False,
        ),
        elements=breakdowns.elements(found),
        vehicles=breakdowns.vehicles(found),
        costs=breakdowns.costs(found),
        usage=breakdowns.usage(found),
        downtime=breakdowns.downtime(found),
        stock=breakdowns.stock(found),
        timeline=over_time.timeline(found),
        vehicles_up=over_time.vehicles_up(found),
        mileage=over_time.mileage(found),
        survival=distributions.survival(model, found.details, confidence if has_chance(scenario) else 0.0),
        budget=budgets.budget(found),
        periods=distributions.periods(found),
        types=breakdowns.types(found, summary),
        workshops=breakdowns.workshops(found),
        pull_outs=over_time.pull_outs(found),
        change_outs=over_time.change_outs(found),
        convergence=_convergence(sample, confidence),
        uncertainty=uncertainty,
        systems=breakdowns.systems(found),
        budget_lines=budgets.budget_lines(found),
        purchases=renewal.purchases(found),
        renewals=renewal.renewals(found),
        scatter=scenario.scatter if found.kept("years", "chance_cost").any() else 0.0,
        processes=catalogue.processes,
    )


def _first_count(runs: Runs, most: int | None) -> int:
    effort = runs.effort * (10 if runs.recipe.processes else 1)
    count = max(2 * constants.FIRST_LOOK_EVENTS / effort, _LEAST_REPLICATIONS)
    return int(min(count, _ENOUGH_REPLICATIONS, most or count))


def _spread_over_fits(runner: Runner, sample: Sample, metrics: Mapping[str, Metric]) -> pd.DataFrame:
    """Where laws were fitted, each metric's spread over the parameters that the records allow, with no noise in it."""
    rows, runs = {}, sample.runs
    if is_fitted(sample.scenario) and sample.count > 1:
        affordable = runner.affordable(constants.BUDGET / 3, [runs])
        size = int(np.clip(affordable // _LEAST_REPLICATIONS, constants.PARAMETER_SETS, constants.MOST_PARAMETER_SETS))
        most_failures = max(constants.RUNAWAY * runs.effort, constants.LEAST_RUNAWAY)
        recipe = replace(runs.recipe, keep=Keep.TOTALS, most_failures=most_failures)
        drawn = Sample(Runs(sample.scenario, recipe, sets := ParameterSets(size, runner.seed)))
        wanted = max(sample.count // 8, min(sample.count, 25))  # the noise that is left is taken out below
        for_each = max(min(affordable // size, wanted), 2)
        runner.extend({drawn.runs: size * for_each}, "Trying other fits")
        tail = (1 - runner.confidence) / 2
        for name, metric in metrics.items() if not runner.interrupted else ():
            mean, residuals = drawn.linearised(metric)
            values = np.clip(mean + sets.offsets(residuals), -np.inf if metric.signed else 0.0, metric.most)
            rows[name] = (sample.mean(metric), values.std(ddof=1), *np.quantile(values, [tail, 1 - tail]), size)
    columns = ["mean", "sd", "low", "high", "fits"]
    return pd.DataFrame(list(rows.values()), index=pd.Index(list(rows), name="metric"), columns=columns)


def _convergence(sample: Sample, confidence: float) -> pd.DataFrame:
    """The main estimates as they stood after more and more replications."""
    counts = np.unique(np.geomspace(min(sample.count, 5), sample.count, 12).round().astype(int)).tolist()
    rows = [
        (metric.name, count, *estimate(sample, metric, confidence, count))
        for metric in allocator.default_targets(sample, confidence)
        for count in counts
    ]
    return pd.DataFrame(rows, columns=["metric", "replications", *Estimate._fields])
