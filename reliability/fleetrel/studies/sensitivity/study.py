"""The study itself: rank the strategies, move each input, and test the choice."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from fleetrel.engines import EngineName
from fleetrel.engines.on_simpy import UserProcess
from fleetrel.scenario import Scenario
from fleetrel.studies import constants
from fleetrel.studies.about import About
from fleetrel.studies.compare import alternatives_of, strategies_of
from fleetrel.studies.deciding import advice
from fleetrel.studies.deciding.aim import Aim
from fleetrel.studies.deciding.constraints import Constraints
from fleetrel.studies.deciding.experiment import Experiment
from fleetrel.studies.deciding.guards import watched_figures
from fleetrel.studies.deciding.ranking import Ranking, rank
from fleetrel.studies.sampling import allocator
from fleetrel.studies.sampling.batches import Keep, Recipe
from fleetrel.studies.sampling.catalogue import Catalogue, Formulas
from fleetrel.studies.sampling.estimates import estimate
from fleetrel.studies.sampling.runner import Progress, Runner
from fleetrel.studies.sensitivity.moves import moves_of, unmeasured
from fleetrel.studies.sensitivity.swings import Swings
from fleetrel.studies.sensitivity.threats import overturns


@dataclass(frozen=True, eq=False, repr=False)
class Sensitivity(advice.Advice):
    change: float
    base: dict[str, float]
    """The metric with no input changed."""
    choice: str | None
    """The leading strategy with no input changed, where there are strategies."""
    choice_is_clear: bool
    constraints_as_written: pd.DataFrame
    swings: pd.DataFrame
    """For each input and side, the change in the metric. The inputs that move it most come first."""
    overturns: pd.DataFrame
    """For each input and side that was tested, the strongest rival's lead over the choice."""


def sensitivity(
    scenario: Scenario,
    replications: int | None = None,
    *,
    metric: str | None = None,
    subject_to: Constraints = (),
    metrics: Formulas | None = None,
    precision: float | None = None,
    change: float = 0.2,
    inputs: Sequence[str] | None = None,
    processes: Sequence[UserProcess] = (),
    seed: int | None = None,
    confidence: float = 0.95,
    engine: EngineName = "auto",
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Sensitivity:
    """Move each input down and up by a share, one at a time, on common random numbers.

    The choice of strategy is tested against the largest swings, and against the inputs that strategies bear on.
    Prices need no run of their own. Of many other inputs, the lesser are only screened, with wider intervals.

    Args:
        scenario: The scenario, with any strategies.
        replications: A fixed count.
        metric: What the swings are measured in. Default: `long_run_cost`.
        subject_to: Limits that a strategy must meet to be chosen, such as "availability >= 97%".
        metrics: Metrics of your own, such as `{"cost_per_call": lambda r: r.cost / r.road_calls}`.
        precision: That of the ranking with no input changed.
        change: The share by which to move each input. A law is stretched whole.
        inputs: Dotted paths. Default: all prices, rates, laws, shapes, intervals and chances.
        processes: SimPy processes of your own, each a function of `(env, depot)`. What they record is a metric.
        seed: Of the random numbers. Default: 1.
        confidence: Of the intervals.
        engine: auto, simpy or compiled. All give the same events.
        jobs: How many cores to use. Default: all.
        scheduler: The address of a Dask scheduler to run on.
        progress: A function, told the stage, the replications done and their total.
    """
    allocator.require_plan(replications, precision)
    allocator.require_share("change", change)
    named = strategies_of(scenario, None)
    aim = Aim.of(Catalogue(list(named.values()), metrics, processes), metric, subject_to)
    barred = {move: unmeasured(move) for move in moves_of(scenario, inputs, change)}
    moves = [move for move, reasons in barred.items() if not reasons]
    keep = Keep.USAGE | Keep.HOLDINGS if aim.catalogue.can_be_repriced else Keep.USAGE
    recipe = Recipe(keep, figures=watched_figures(aim))
    with Runner(seed, engine, jobs, scheduler, confidence, progress) as runner:
        experiment = Experiment.of(runner, aim, precision or constants.COMPARE_PRECISION, recipe, replications)
        experiment = replace(experiment, first_look_events=constants.STAGE_EVENTS / len(named))
        everyone = alternatives_of(experiment, named)
        rank(experiment, everyone, "Comparing", constants.BUDGET / 10, settle_ties=True)
        allocator.require_some(map(experiment.sample, everyone))
        swings = Swings(experiment, {alternative.name: alternative for alternative in everyone}, moves)
        settled = swings.measure(change, may_screen=inputs is None)
        if (frame := swings.frame()).empty:
            raise KeyboardInterrupt
        threats = overturns(swings, ranking := Ranking(experiment, everyone), all_named=inputs is not None)
    base = experiment.sample(experiment.written)
    fields = advice.advice_fields(ranking)
    for row in ((f"{move.path} {move.side}", *why) for move, reasons in barred.items() for why in reasons):
        fields["unsupported"].loc[len(fields["unsupported"])] = row
    return Sensitivity(
        about=About.of(scenario, runner, base.count, allocator.why_stopped(replications, settled), processes),
        scenario=scenario,
        **fields,
        change=change,
        base=estimate(base, aim.metric, confidence)._asdict(),
        choice=ranking.allowed[0].name if len(everyone) > 1 and ranking.allowed else None,
        choice_is_clear=ranking.winner is not None,
        constraints_as_written=advice.checks(ranking.standings[experiment.written]),
        swings=frame,
        overturns=threats,
    )
