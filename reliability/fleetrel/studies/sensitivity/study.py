"""The study itself: rank the strategies, move each input, and test the choice."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from fleetrel.engines import EngineName
from fleetrel.engines.on_simpy import UserProcess
from fleetrel.scenario import BASELINE, Scenario, paths
from fleetrel.statistics.intervals import Estimate
from fleetrel.studies import constants
from fleetrel.studies.about import About
from fleetrel.studies.compare import alternatives_of, strategies_of
from fleetrel.studies.deciding import advice
from fleetrel.studies.deciding.aim import Aim
from fleetrel.studies.deciding.constraints import Constraints
from fleetrel.studies.deciding.experiment import Experiment
from fleetrel.studies.deciding.guards import watched_figures
from fleetrel.studies.deciding.pairs import Pair
from fleetrel.studies.deciding.ranking import Ranking, rank
from fleetrel.studies.grid import is_price
from fleetrel.studies.sampling import allocator
from fleetrel.studies.sampling.batches import Keep, Recipe
from fleetrel.studies.sampling.catalogue import Catalogue, Formulas
from fleetrel.studies.sampling.estimates import estimate
from fleetrel.studies.sampling.runner import Progress, Runner
from fleetrel.studies.sensitivity.swings import Move, Swings, moves_of, subject_of, unmeasured

_FURTHER = 3  # times its swing that an input may move a strategy which changes what it belongs to
_STAGE = "Testing the choice"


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
    Prices need no run of their own. Where there are many other inputs, the lesser ones are screened in groups.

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
    barred = {move: unmeasured(scenario, move) for move in moves_of(scenario, inputs, change)}
    moves = [move for move, reasons in barred.items() if not reasons]
    recipe = Recipe(Keep.USAGE | Keep.HOLDINGS, figures=watched_figures(aim))
    with Runner(seed, engine, jobs, scheduler, confidence, progress) as runner:
        experiment = Experiment.of(runner, aim, precision or constants.COMPARE_PRECISION, recipe, replications)
        everyone = alternatives_of(experiment, named)
        rank(experiment, everyone, "Comparing", constants.BUDGET / 10, settle_ties=True)
        allocator.require_some(map(experiment.sample, everyone))
        swings = Swings(experiment, {alternative.name: alternative for alternative in everyone}, moves)
        settled = swings.measure(in_groups=inputs is None)
        if not (effects := swings.effects()):
            raise KeyboardInterrupt
        frame, ranking = _swings_frame(effects), Ranking(experiment, everyone)
        overturns = _overturns(swings, ranking, dict(zip(frame["input"], frame["swing"], strict=True)), bool(inputs))
    base = experiment.sample(experiment.written)
    stopped = allocator.CAPPED if not settled else allocator.FIXED if replications else allocator.REACHED
    fields = advice.advice_fields(ranking)
    for row in ((f"{move.path} {move.side}", *why) for move, reasons in barred.items() for why in reasons):
        fields["unsupported"].loc[len(fields["unsupported"])] = row
    return Sensitivity(
        about=About.of(scenario, runner, base.count, stopped, processes),
        scenario=scenario,
        **fields,
        change=change,
        base=estimate(base, aim.metric, confidence)._asdict(),
        choice=ranking.allowed[0].name if len(everyone) > 1 and ranking.allowed else None,
        choice_is_clear=ranking.winner is not None,
        constraints_as_written=advice.checks(ranking.standings[experiment.written]),
        swings=frame,
        overturns=overturns,
    )


def _swings_frame(effects: Mapping[Move, Estimate]) -> pd.DataFrame:
    rows = [(move.path, move.side, *effect) for move, effect in effects.items()]
    frame = pd.DataFrame(rows, columns=["input", "side", *Estimate._fields])
    by_input = frame.groupby("input")["mean"]
    frame["swing"] = by_input.transform("max").clip(lower=0) - by_input.transform("min").clip(upper=0)
    return frame.sort_values("swing", ascending=False, kind="stable", ignore_index=True)


def _overturns(swings: Swings, ranking: Ranking, sizes: Mapping[str, float], all_named: bool) -> pd.DataFrame:
    """For each input and side that is worth testing, the strongest rival's lead over the choice."""
    experiment, runner = ranking.experiment, ranking.experiment.runner
    tests: dict[Pair, Move] = {}
    left = constants.BUDGET / 5
    for move, rival in _threats(swings, ranking, sizes, all_named):
        choice, other = (swings.moved(move, name) for name in (ranking.allowed[0].name, rival))
        if choice and other:
            pair = Pair.of(experiment, choice, other)
            new = {sample.runs for sample in pair.samples if not sample.count}
            if not new or left > 0 or all_named:
                tests[pair], left = move, left - sum(swings.first_cost for _ in new)
    swings.experiment.first_look((sample for pair in tests for sample in pair.samples), _STAGE)

    def doubts() -> Iterator[allocator.Doubt]:
        leads = {pair: pair.gap(noise_only=True) for pair in tests if pair.count}
        for pair in sorted(leads, key=lambda pair: -leads[pair].mean):
            if leads[pair].low <= 0 < leads[pair].high:
                yield experiment.next_look(pair.samples)

    allocator.allocate(runner, doubts, _STAGE, constants.BUDGET / 10)
    leads = {pair: pair.gap() for pair in tests if pair.count > 1}
    rows = [
        (tests[pair].path, tests[pair].side, pair.second.name, *lead, _verdict(lead)) for pair, lead in leads.items()
    ]
    frame = pd.DataFrame(rows, columns=["input", "side", "rival", *Estimate._fields, "verdict"])
    return frame.sort_values("mean", ascending=False).drop_duplicates(["input", "side"], ignore_index=True)


def _threats(swings: Swings, ranking: Ranking, sizes: Mapping[str, float], all_named: bool) -> list[tuple[Move, str]]:
    """Each move and rival that is worth testing, the nearest rivals first.

    A large input or a cost rate meets every rival within its reach. Another meets those within reach that change
    what it belongs to, and the runner-up if the choice does.
    """
    scenario, largest, found = ranking.experiment.written.scenario, list(sizes)[: constants.LARGEST_INPUTS], []

    def bears_on(strategy: str, path: str) -> bool:
        keys = paths.expanded(scenario.document, scenario.strategies.get(strategy) or {})
        changed = (subject_of(scenario, key) for key in keys)
        return path.startswith(f"strategies.{strategy}.") or subject_of(scenario, path) in changed

    for rival in ranking.allowed[1:]:
        is_runner_up, gap = rival is ranking.allowed[1], ranking.pair(rival).mean_gap
        for move in (move for move in swings.moves if move.path in sizes):
            is_large = move.path in largest or move.path.startswith("costs.")
            swing, is_free = sizes[move.path], is_price(move.own_path)
            touched = bears_on(rival.name, move.path) or (is_runner_up and bears_on(ranking.leader.name, move.path))
            in_reach = is_free or gap < swing * (_FURTHER if touched else 1) or (touched and not swing)
            concerns = move.owner in (BASELINE, rival.name, ranking.leader.name)
            if concerns and (all_named or (in_reach and (touched or is_large))):
                found.append((move, rival.name))
    return found


def _verdict(lead: Estimate) -> str:
    return "overturns" if lead.low > 0 else "may overturn" if lead.high > 0 else "holds"
