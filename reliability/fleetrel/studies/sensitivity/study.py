"""The study itself: rank the strategies, move each input, and test the choice."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from fleetrel.engines import EngineName
from fleetrel.engines.on_simpy import UserProcess
from fleetrel.scenario import BASELINE, Scenario
from fleetrel.studies.about import About
from fleetrel.studies.compare import DEFAULT_TOLERANCE, alternatives
from fleetrel.studies.deciding import findings
from fleetrel.studies.deciding.aims import Aim
from fleetrel.studies.deciding.constraints import Constraints
from fleetrel.studies.deciding.judge import Judge
from fleetrel.studies.deciding.ranking import rank
from fleetrel.studies.sampling import stopping
from fleetrel.studies.sampling.own_metrics import Catalogue, Formulas
from fleetrel.studies.sampling.runner import Progress, Runner
from fleetrel.studies.sensitivity.moves import EVENTS, Lab, moves_of
from fleetrel.studies.sensitivity.overturns import overturns_frame
from fleetrel.studies.sensitivity.screening import screen
from fleetrel.studies.sensitivity.swings import measure, swings_frame


@dataclass(frozen=True, eq=False, repr=False)
class Sensitivity(findings.Advice):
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

    The choice of strategy is tested against the largest swings, and against the inputs that strategies bear on. In a
    large study, the lesser inputs of different elements share runs, and are told apart by what each element costs.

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
    stopping.require_plan(replications, precision)
    stopping.require_share("change", change)
    named = alternatives(scenario, None)
    aim = Aim.of(Catalogue(list(named.values()), metrics, processes), metric, subject_to)
    moves = moves_of(scenario, inputs, change, aim)
    with Runner(seed, engine, jobs, scheduler, confidence, progress) as runner:
        judge, members = Judge.of(runner, aim, list(named.values()), replications)
        nominal = dict(zip(named, members, strict=True))
        cap = min(max(runner.affordable(EVENTS / 2, judge.samples(members)), 10), 100_000)
        ranking, stopped = rank(judge, nominal, replications, precision or DEFAULT_TOLERANCE, cap)
        lab = Lab(judge, moves, replications)
        pairs = {move: lab.pair(move, nominal[move.owner]) for move in moves}
        effects = screen(lab, moves) if inputs is None else {}
        singles = measure(lab, {move: pair for move, pair in pairs.items() if move not in effects})
        if not singles:
            raise KeyboardInterrupt
        effects |= singles
        pairs = {move: pair for move, pair in pairs.items() if move in effects}
        swings = swings_frame({move: effects[move] for move in pairs})
        overturns = overturns_frame(lab, ranking, pairs, swings, all_named=inputs is not None)
    count = min(sample.count for move in singles for sample in lab.samples(move, pairs[move]))
    return Sensitivity(
        about=About.of(scenario, runner, count, stopped if replications else stopping.FIXED, processes),
        scenario=scenario,
        **findings.advice_fields(judge, nominal),
        change=change,
        base=judge.value(nominal[BASELINE])._asdict(),
        choice=ranking.allowed[0] if len(nominal) > 1 and ranking.allowed else None,
        choice_is_clear=ranking.winner is not None,
        constraints_as_written=findings.checks(judge, judge.written),
        swings=swings,
        overturns=overturns,
    )
