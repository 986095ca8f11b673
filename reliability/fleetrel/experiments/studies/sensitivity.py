"""How far each input moves a metric, and whether it could overturn the choice among strategies."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from fleetrel.engines import EngineName
from fleetrel.engines.on_simpy import UserProcess
from fleetrel.errors import InputError
from fleetrel.experiments.advice import findings
from fleetrel.experiments.advice.aims import Aim
from fleetrel.experiments.advice.candidates import Candidate
from fleetrel.experiments.advice.constraints import Constraints
from fleetrel.experiments.advice.judge import Judge, envelope
from fleetrel.experiments.advice.ranking import Ranking, rank
from fleetrel.experiments.estimation.estimates import difference, widened
from fleetrel.experiments.estimation.intervals import Estimate, student_estimate
from fleetrel.experiments.estimation.long_run import Span
from fleetrel.experiments.estimation.own_metrics import Catalogue, Formulas
from fleetrel.experiments.execution import stopping
from fleetrel.experiments.execution.runner import Progress, Runner
from fleetrel.experiments.studies.about import About
from fleetrel.experiments.studies.compare import DEFAULT_TOLERANCE, alternatives
from fleetrel.scenario import BASELINE, Scenario, ScenarioError
from fleetrel.scenario.inputs import input_paths, owner_of, scaled

_EVENTS = 1.5e7  # for each stage
_PRECISION = 0.01  # of the largest swing
_LARGEST_TESTED = 8
_LEAST_REPLICATIONS, _LEAST_LONG_RUNS = 8, 3
_SIDES = ("lower", "higher")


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

    The choice of strategy is tested against the largest swings, and against the inputs that strategies bear on.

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
    moved = _moved_inputs(scenario, inputs, change)
    with Runner(seed, engine, jobs, scheduler, confidence, progress) as runner:
        judge, members = Judge.of(runner, aim, list(named.values()), replications)
        nominal = dict(zip(named, members, strict=True))
        cap = min(max(runner.affordable(_EVENTS, judge.samples(members)), 10), 100_000)
        ranking, stopped = rank(judge, nominal, replications, precision or DEFAULT_TOLERANCE, cap)
        pairs = {
            key: (judge.candidate(each.strategy(owner), like=nominal[owner]), nominal[owner])
            for key, each in moved.items()
            for owner in [owner_of(each, key[0])]
        }
        count = _extend(judge, list(pairs.values()), replications, "Moving inputs")
        swings = _swings(judge, pairs)
        tested = _worth_testing(scenario, swings, inputs) if len(ranking.allowed) > 1 else []
        overturns = _overturns(ranking, {key: each for key, each in moved.items() if key[0] in tested}, replications)
    return Sensitivity(
        about=About.of(
            scenario, runner, count or ranking.count, stopped if replications else stopping.FIXED, processes
        ),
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


def _moved_inputs(scenario: Scenario, inputs: Sequence[str] | None, change: float) -> dict[tuple[str, str], Scenario]:
    moved = {}
    for path in input_paths(scenario) if inputs is None else [inputs] if isinstance(inputs, str) else inputs:
        for side, factor in zip(_SIDES, (1 - change, 1 + change), strict=True):
            changes = scaled(scenario, path, factor)
            with suppress(ScenarioError):  # such as a normal law that now reaches below zero
                edited = scenario.edit(changes)
                edited.strategy(owner_of(edited, path))
                moved[path, side] = edited
    if not moved:
        raise InputError("there are no inputs to move")
    return moved


def _extend(judge: Judge, pairs: Sequence[tuple[Candidate, Candidate]], replications: int | None, stage: str) -> int:
    """Simulate all that the gap within each pair needs. Returns the replications that all have."""
    samples = list(dict.fromkeys(each.sample(span) for pair in pairs for span in judge.spans(*pair) for each in pair))
    least = _LEAST_LONG_RUNS if judge.aim.metric.long_run and judge.sets.size == 1 else _LEAST_REPLICATIONS
    most = int(replications or min(max(judge.runner.affordable(_EVENTS, samples), least), 20_000))
    count = most if replications else min(most, max(stopping.floor_for(samples) // 4, 2 * judge.sets.size, least))
    while True:
        judge.runner.extend(samples, count, stage)
        if judge.runner.interrupted or count >= most or _precise(judge, pairs):
            return min(sample.count for sample in samples)
        count = min(3 * count, most)


def _precise(judge: Judge, pairs: Sequence[tuple[Candidate, Candidate]]) -> bool:
    """Whether the noise in every gap is slight beside the largest gap."""
    gaps = [judge.gaps(*pair, judge.runner.confidence, noise_only=True)[-1] for pair in pairs]
    return max(gap.high - gap.low for gap in gaps) / 2 <= _PRECISION * max(abs(gap.mean) for gap in gaps)


def _swings(judge: Judge, pairs: Mapping[tuple[str, str], tuple[Candidate, Candidate]]) -> pd.DataFrame:
    """Each pair is a strategy with an input moved, and the same as written."""
    simulated = {key: pair for key, pair in pairs.items() if pair[0].sample(judge.spans(*pair)[-1]).count}
    if not simulated:
        raise KeyboardInterrupt
    rows = [(*key, *judge.difference(*pair)) for key, pair in simulated.items()]
    frame = pd.DataFrame(rows, columns=["input", "side", *Estimate._fields])
    by_input = frame.groupby("input")["mean"]
    frame["swing"] = by_input.transform("max").clip(lower=0) - by_input.transform("min").clip(upper=0)
    return frame.sort_values("swing", ascending=False, kind="stable", ignore_index=True)


def _worth_testing(scenario: Scenario, swings: pd.DataFrame, inputs: Sequence[str] | None) -> list[str]:
    ranked = list(dict.fromkeys(swings["input"]))
    touched = [path for changes in scenario.strategies.values() for path in changes or {}]
    near = tuple({"costs.", "strategies.", *(".".join(path.split(".")[:2]) + "." for path in touched)})
    return [p for place, p in enumerate(ranked) if inputs or place < _LARGEST_TESTED or p.startswith(near)]


Field = Mapping[str, Candidate]
"""The choice and its rivals, with one input moved."""


def _overturns(ranking: Ranking, moved: Mapping[tuple[str, str], Scenario], replications: int | None) -> pd.DataFrame:
    judge, nominal, fields = ranking.judge, ranking.candidates, {}
    for key, scenario in moved.items():
        owner = owner_of(scenario, key[0])  # a strategy's own input leaves the others as they were
        with suppress(ScenarioError):
            fields[key] = {
                name: judge.candidate(scenario.strategy(name), nominal[name])
                if owner in (name, BASELINE)
                else nominal[name]
                for name in ranking.allowed
            }
    rows: dict[tuple[str, str], tuple[Any, ...]] = {}
    for _ in range(2):  # the second round goes to those that the first left in doubt
        pairs = [(f[ranking.order[0]], f[name]) for f in (*fields.values(), nominal) for name in ranking.allowed[1:]]
        if not fields or (count := _extend(judge, pairs, replications, "Testing the choice")) < 2:
            break
        rows |= {key: (*key, *_threat(ranking, field, count)) for key, field in fields.items()}
        fields = {key: fields[key] for key, row in rows.items() if row[-1] == "may overturn"}
    frame = pd.DataFrame(list(rows.values()), columns=["input", "side", "rival", *Estimate._fields, "verdict"])
    return frame.sort_values("mean", ascending=False, ignore_index=True)


def _threat(ranking: Ranking, field: Field, count: int) -> tuple[Any, ...]:
    """The strongest rival, its lead, and the verdict."""
    choice, leads = ranking.order[0], {}
    for rival in ranking.allowed[1:]:
        spans = ranking.judge.spans(field[choice], field[rival])
        leads[rival] = envelope([_lead(ranking, field, rival, span, count) for span in spans])
    rival = max(leads, key=lambda name: leads[name].mean)
    lead = leads[rival]
    return rival, *lead, "overturns" if lead.low > 0 else "may overturn" if lead.high > 0 else "holds"


def _lead(ranking: Ranking, field: Field, rival: str, span: Span | None, count: int) -> Estimate:
    """A rival's lead as the long nominal run has it, plus the shift that the short moved run shows."""
    judge, confidence = ranking.judge, ranking.judge.runner.confidence
    metric, pair = judge.aim.metric, (ranking.order[0], rival)[:: judge.aim.sign]
    members = [each[name].sample(span) for each in (field, ranking.candidates) for name in pair]
    nominal = difference(members[2], members[3], metric, confidence)
    means, pulls = zip(*(member.linearised(metric, count) for member in members), strict=True)
    signs = [1, -1, -1, 1]
    shift = student_estimate(float(np.dot(signs, means)), judge.sets.noise(np.dot(signs, pulls)), count, confidence)
    lead = Estimate(nominal.mean + shift.mean, math.hypot(nominal.se, shift.se), *np.add(shift[2:], nominal.mean))
    return widened(lead, nominal.mean - nominal.low, nominal.high - nominal.mean)
