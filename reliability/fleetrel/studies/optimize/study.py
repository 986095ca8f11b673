"""The study itself: search, and then confirm the winner on fresh replications."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd

from fleetrel.engines import EngineName
from fleetrel.engines.on_simpy import UserProcess
from fleetrel.errors import InputError
from fleetrel.io.files import PathLike
from fleetrel.scenario import Scenario
from fleetrel.statistics.intervals import UNKNOWN, Estimate
from fleetrel.studies import constants
from fleetrel.studies.about import About, require_scenario
from fleetrel.studies.deciding import advice
from fleetrel.studies.deciding.aim import Aim, net_of_value_left
from fleetrel.studies.deciding.constraints import BROKEN, Constraints
from fleetrel.studies.deciding.experiment import Alternative, Experiment
from fleetrel.studies.deciding.guards import watched_figures
from fleetrel.studies.deciding.pairs import Pair
from fleetrel.studies.deciding.ranking import begin, look_past_horizon
from fleetrel.studies.deciding.standing import Standing
from fleetrel.studies.frames.columns import metric_frame
from fleetrel.studies.optimize.changes import CHANGE_COLUMNS, Change, changes_frame, lengthened, savings
from fleetrel.studies.optimize.constants import LEADING_CHANGES
from fleetrel.studies.optimize.outcome import STOCK_COLUMNS, search_for
from fleetrel.studies.optimize.scope import Vary
from fleetrel.studies.sampling import allocator
from fleetrel.studies.sampling.batches import Keep, Recipe
from fleetrel.studies.sampling.catalogue import Catalogue, Formulas
from fleetrel.studies.sampling.runner import Progress, Runner
from fleetrel.studies.sampling.runs import ParameterSets

_FRESH = 2**40  # the first replication of the confirmation, far from any that the search has seen


@dataclass(frozen=True, eq=False, repr=False)
class Optimum(advice.Advice):
    maximize: bool
    best: dict[str, Any] | None
    """Each setting's best value, with None for never. None itself where nothing meets the constraints and guards."""
    closest: dict[str, Any]
    """The same, or else the settings that come nearest to meeting the constraints."""
    settled: bool
    """False where the replications ran out while another candidate could still be clearly better."""
    depends_on_keeping: bool
    """Whether some gap never settles, and other settings are better if the vehicles go at the horizon."""
    payback_years: float
    """How long the winner takes to make up any extra cost, against the scenario as written."""
    best_net: dict[str, Any] | None
    """For a cost over the horizon, other settings that clearly do better once the value left in parts is counted."""
    on_bounds: tuple[str, ...]
    """Settings whose best value lies on a bound, so that a wider range might do better."""
    near: float
    summary: pd.DataFrame
    """The winner's metrics, on fresh replications."""
    differences: pd.DataFrame
    """The winner less the scenario as written, on those same fresh replications."""
    later_differences: pd.DataFrame
    """The same as means over the look-ahead, with counts scaled to the horizon's length."""
    net_difference: dict[str, float]
    """That difference in the metric, once the value left in parts is counted. Empty but for a horizon's cost."""
    constraints: pd.DataFrame
    constraints_as_written: pd.DataFrame
    near_best: pd.DataFrame
    curves: pd.DataFrame
    candidates: pd.DataFrame
    frontier_metric: str
    """What the frontier weighs against spending. It is the first constrained metric, or else availability."""
    frontier_spending: str = field(metadata={"older": "cost"})
    """That spending: `stock_investment` for a search of stock, and else `cost`."""
    changes: pd.DataFrame = field(metadata={"older": pd.DataFrame(columns=CHANGE_COLUMNS)})
    """Each setting that changes, with the `saving` that undoing it alone would lose, most first."""
    lengthened: tuple[str, ...] = field(metadata={"older": ()})
    """The written ages and intervals that it lengthens, to check against law and warranty."""
    stock: pd.DataFrame = field(metadata={"older": pd.DataFrame(columns=STOCK_COLUMNS)})
    """For a search of stock, the whole list, with a row for each part and store."""
    always_at_hand: tuple[str, ...] = field(metadata={"older": ()})
    """And the parts that aren't on it, as the scenario gives them no shelf."""

    @property
    def frontier(self) -> pd.DataFrame:
        return self.candidates[self.candidates["frontier"]].sort_values(self.frontier_spending, ignore_index=True)

    def write(self, file: PathLike) -> Path:
        """Write the scenario with the best settings to a new `file`. Its name says if the search was cut short."""
        if self.best is None or self.scenario is None:
            raise InputError("there is no winner to write, or its scenario isn't at hand")
        partial = {"name": f"{self.scenario.title[:120]} (partial: the leader of a search that was cut short)"}
        changed = set(self.changes["setting"] if self.curves.empty else self.best)
        best = {path: value for path, value in self.best.items() if path in changed}
        return self.scenario.edit(best | {"strategies": None} | (partial if self.partial else {})).write(file)


def optimize(
    scenario: Scenario,
    vary: Vary = None,
    minimize: str | None = None,
    *,
    maximize: str | None = None,
    subject_to: Constraints = (),
    metrics: Formulas | None = None,
    near: float = 0.01,
    precision: float | None = None,
    replications: int | None = None,
    processes: Sequence[UserProcess] = (),
    seed: int | None = None,
    confidence: float = 0.95,
    engine: EngineName = "auto",
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    metric: str | None = None,
) -> Optimum:
    """Search settings for the least cost, or for another metric's best value, under constraints.

    Args:
        scenario: The scenario as written.
        vary: A list of dotted paths, in which `*` stands for every entry. Or by path, a range such as
            `("100 h", "2000 h")` or `(1, 4)`, a list of choices, or None for a range of the search's own.
            Default: every part's age, option and stock, and the interval of each service that has a task.
        minimize: The metric to make least. Default: `long_run_cost`.
        maximize: Or else the metric to make most.
        subject_to: Limits that the winner must meet, such as "availability >= 97%".
        metrics: Metrics of your own, such as `{"cost_per_call": lambda r: r.cost / r.road_calls}`.
        near: How much worse than the best, as a share of the cost at stake, still counts as nearly as good.
        precision: Gaps below this share of the cost at stake aren't pursued. Default: 0.1%.
        replications: The most for each candidate, and the count for confirming the winner.
        processes: SimPy processes of your own, each a function of `(env, depot)`. What they record is a metric.
        seed: Of the random numbers. Default: 1.
        confidence: Of the intervals.
        engine: auto, simpy or compiled. All give the same events.
        jobs: How many cores to use. Default: all.
        scheduler: The address of a Dask scheduler to run on.
        progress: A function, told the stage, the replications done and their total.
        metric: In place of `minimize` or `maximize`, a metric to make as good as it can be.
    """
    allocator.require_plan(replications, None)
    allocator.require_plan(None, precision)
    allocator.require_share("near", near)
    if sum(map(bool, (minimize, maximize, metric))) > 1:
        raise InputError("give one of minimize, maximize and metric")
    more_is_better = bool(maximize) if minimize or maximize else None
    with Runner(seed, engine, jobs, scheduler, confidence, progress) as runner:

        def experiment_on(variants: Iterable[Scenario]) -> Experiment:
            catalogue = Catalogue([scenario, *variants], metrics, processes)
            aim = Aim.of(catalogue, minimize or maximize or metric, subject_to, more_is_better)
            recipe = Recipe(Keep.USAGE, figures=watched_figures(aim))
            return Experiment.of(runner, aim, precision or constants.SEARCH_PRECISION, recipe, most=replications)

        outcome = search_for(require_scenario(scenario), vary, experiment_on, near, runner.seed)
        found, search, aim = outcome.found, outcome.found.search, outcome.found.aim
        pair = _confirm(search.experiment, search.tried[found.winner], outcome.sets, replications)
        fresh, best = pair.experiment, pair.first
        confirmed = fresh is not search.experiment  # a saving is quoted only from fresh replications
        saved = _savings(pair, outcome.changes) if confirmed else [UNKNOWN] * len(outcome.changes)
    settings, checks = search.space.values(found.winner), advice.checks(Standing(pair))
    net = net_of_value_left(aim.metric) if confirmed else None
    holds = found.winner in found.allowed and BROKEN not in set(checks["verdict"][checks["guard"] == ""])
    settled = found.settled()
    stopped = allocator.why_stopped(replications, settled and not outcome.is_spent)
    return Optimum(
        about=About.of(scenario, runner, pair.count, stopped, processes),
        scenario=scenario,
        **advice.advice_fields(found.ranking, fresh.sets) | outcome.fields,
        maximize=aim.maximize,
        best=settings if holds else None,
        closest=settings,
        settled=settled,
        depends_on_keeping=found.depends_on_keeping(),
        payback_years=advice.payback_years(fresh, best, fresh.written),
        best_net=found.best_net(),
        near=near,
        summary=advice.summary(fresh, best),
        differences=advice.differences(fresh, best, fresh.written) if confirmed else metric_frame({}),
        later_differences=advice.later_differences(fresh, best) if confirmed else metric_frame({}),
        net_difference=pair.difference(net)._asdict() if net else {},
        constraints=checks,
        constraints_as_written=advice.checks(Standing.of(fresh, fresh.written)),
        candidates=found.candidates(),
        frontier_metric=found.frontier_metric.name,
        frontier_spending=found.spending,
        changes=changes_frame(scenario, outcome.changes, saved),
        lengthened=tuple(lengthened(scenario, outcome.changes)),
    )


def _savings(confirmed: Pair, changes: Sequence[Change]) -> list[Estimate]:
    if len(changes) <= 1:
        return [Pair(confirmed.experiment, confirmed.second, confirmed.first).gap()] * len(changes)
    experiment = replace(confirmed.experiment, first_look_events=constants.RACE_EVENTS / 100)
    return savings(experiment, confirmed.first, changes, constants.RACE_EVENTS, alone=LEADING_CHANGES)


def _confirm(experiment: Experiment, winner: Alternative, sets: ParameterSets, replications: int | None) -> Pair:
    """The winner and the scenario as written, on replications that had no part in choosing it.

    These also carry the doubt in fitted laws. If they are interrupted, the search's own stand in.
    """
    fresh = experiment.afresh(replace(experiment.recipe, first=_FRESH), sets)
    fresh = replace(fresh, fixed=replications and int(replications), first_look_events=constants.FIRST_LOOK_EVENTS)
    fresh = replace(fresh, least=constants.LEAST_REPLICATIONS)
    pair = Pair.of(fresh, fresh.alternative(winner.name, winner.scenario), fresh.written)
    both = [pair.first, pair.second]
    fresh.first_look(pair.over(None), "Confirming")
    begin(fresh, both, "Confirming")
    allocator.allocate(fresh.runner, lambda: [fresh.next_look(pair.samples)], "Confirming", constants.RACE_EVENTS / 2)
    fresh.finish_horizon(both, constants.RACE_EVENTS / 4)
    look_past_horizon(fresh, both)
    return pair if pair.count > 1 or not fresh.runner.interrupted else Pair.of(experiment, winner, experiment.written)
