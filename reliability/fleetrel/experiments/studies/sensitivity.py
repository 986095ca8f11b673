"""How far each input moves a metric, and whether it could overturn the choice among strategies."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np
import pandas as pd

from fleetrel.errors import InputError
from fleetrel.experiments.estimation.intervals import Estimate, standard_error, student_estimate
from fleetrel.experiments.estimation.metrics import find_metric
from fleetrel.experiments.estimation.samples import Sample, difference
from fleetrel.experiments.execution import stopping
from fleetrel.experiments.execution.runner import Options, Runner
from fleetrel.experiments.studies.about import About, Study
from fleetrel.experiments.studies.compare import DEFAULT_TOLERANCE, alternatives, rank
from fleetrel.experiments.studies.ranking import Ranking
from fleetrel.scenario import BASELINE, Scenario, ScenarioError
from fleetrel.scenario.inputs import input_paths, owner_of, scaled

_EVENTS = 4e7  # for each stage
_LARGEST_TESTED = 8
_SIDES = ("lower", "higher")


@dataclass(frozen=True, eq=False, repr=False)
class Sensitivity(Study):
    metric: str
    change: float
    base: dict[str, float]
    """The metric with no input changed."""
    choice: str | None
    """The leading strategy with no input changed, where there are strategies."""
    choice_is_clear: bool
    swings: pd.DataFrame
    """For each input and side, the change in the metric. The inputs that move it most come first."""
    overturns: pd.DataFrame
    """For each input and side that was tested, the strongest rival's lead over the choice."""


def sensitivity(
    scenario: Scenario,
    replications: int | None = None,
    *,
    metric: str | None = None,
    precision: float | None = None,
    change: float = 0.2,
    inputs: Sequence[str] | None = None,
    **options: Unpack[Options],
) -> Sensitivity:
    """Move each input down and up by a share, one at a time, on common random numbers.

    `inputs` are dotted paths; by default all prices, rates, laws, shapes, intervals and chances. A law is
    stretched whole. The choice is tested against the largest swings and the inputs that strategies bear on.
    `precision` is that of the ranking with no input changed.
    """
    stopping.require_plan(replications, precision)
    stopping.require_share("change", change)
    chosen = find_metric(metric) if metric else None
    nominal = {name: Sample(each) for name, each in alternatives(scenario, None).items()}
    moved = _moved_inputs(scenario, inputs, change)
    with Runner(**options) as runner:
        cap = max(runner.affordable(_EVENTS, list(nominal.values())), 10)
        ranking, stopped = rank(
            runner, nominal, chosen, replications, precision or DEFAULT_TOLERANCE, min(cap, 100_000)
        )
        samples = {key: Sample(each.strategy(owner_of(each, key[0]))) for key, each in moved.items()}
        _extend(runner, list(samples.values()), list(nominal.values()), replications, "Moving inputs")
        samples = {key: sample for key, sample in samples.items() if sample.count} or samples  # after Ctrl-C
        count = stopping.require_some([*samples.values(), *nominal.values()])
        swings = _swings(ranking, samples, count)
        tested = _worth_testing(scenario, swings, inputs) if len(nominal) > 1 and not runner.interrupted else []
        overturns = _overturns(runner, ranking, {k: s for k, s in moved.items() if k[0] in tested}, replications)
    return Sensitivity(
        about=About.of(scenario, runner, count, stopped if replications else stopping.FIXED),
        scenario=scenario,
        metric=ranking.metric.name,
        change=change,
        base=nominal[BASELINE].estimate(ranking.metric, runner.confidence)._asdict(),
        choice=ranking.order[0] if len(nominal) > 1 else None,
        choice_is_clear=ranking.winner is not None,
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


def _extend(runner: Runner, samples: list[Sample], nominal: list[Sample], replications: int | None, stage: str) -> int:
    count = int(replications or min(max(runner.affordable(_EVENTS, samples), 8), 20_000))
    runner.extend([*nominal, *samples], count, stage)
    return min(sample.count for sample in (*nominal, *samples))


def _swings(ranking: Ranking, samples: Mapping[tuple[str, str], Sample], count: int) -> pd.DataFrame:
    """A strategy's own input is measured on that strategy."""
    scenario, rows = ranking.samples[BASELINE].scenario, []
    for (path, side), sample in samples.items():
        base = ranking.samples[owner_of(scenario, path)]
        rows.append((path, side, *difference(sample, base, ranking.metric, ranking.confidence, count)))
    frame = pd.DataFrame(rows, columns=["input", "side", *Estimate._fields])
    by_input = frame.groupby("input")["mean"]
    frame["swing"] = by_input.transform("max").clip(lower=0) - by_input.transform("min").clip(upper=0)
    return frame.sort_values("swing", ascending=False, kind="stable", ignore_index=True)


def _worth_testing(scenario: Scenario, swings: pd.DataFrame, inputs: Sequence[str] | None) -> list[str]:
    ranked = list(dict.fromkeys(swings["input"]))
    touched = [path for changes in scenario.strategies.values() for path in changes or {}]
    near = tuple({"costs.", "strategies.", *(".".join(path.split(".")[:2]) + "." for path in touched)})
    return [p for place, p in enumerate(ranked) if inputs or place < _LARGEST_TESTED or p.startswith(near)]


def _overturns(
    runner: Runner, ranking: Ranking, moved: Mapping[tuple[str, str], Scenario], replications: int | None
) -> pd.DataFrame:
    fields: dict[tuple[str, str], dict[str, Sample]] = {}
    for key, scenario in moved.items():
        with suppress(ScenarioError):
            fields[key] = {name: Sample(each) for name, each in alternatives(scenario, None).items()}
    rows: dict[tuple[str, str], tuple[Any, ...]] = {}
    for _ in range(2):  # the second round goes to those that the first left in doubt
        members = [sample for field in fields.values() for sample in field.values()]
        if not members or runner.interrupted:
            break
        count = _extend(runner, members, list(ranking.samples.values()), replications, "Testing the choice")
        rows |= {key: (*key, *_threat(ranking, field, count)) for key, field in fields.items() if count > 1}
        fields = {key: fields[key] for key, row in rows.items() if row[-1] == "may overturn"}
    frame = pd.DataFrame(list(rows.values()), columns=["input", "side", "rival", *Estimate._fields, "verdict"])
    return frame.sort_values("mean", ascending=False, ignore_index=True)


def _threat(ranking: Ranking, field: Mapping[str, Sample], count: int) -> tuple[Any, ...]:
    """The strongest rival, its lead, and the verdict."""
    leads = {rival: _lead(ranking, field, rival, count) for rival in ranking.order[1:]}
    rival = max(leads, key=lambda name: leads[name].mean)
    lead = leads[rival]
    return rival, *lead, "overturns" if lead.low > 0 else "may overturn" if lead.high > 0 else "holds"


def _lead(ranking: Ranking, field: Mapping[str, Sample], rival: str, count: int) -> Estimate:
    """A rival's lead as the long nominal run has it, plus the shift that the short moved run shows."""
    metric, pair = ranking.metric, (ranking.order[0], rival)[:: -1 if ranking.metric.more_is_better else 1]
    nominal = difference(ranking.samples[pair[0]], ranking.samples[pair[1]], metric, ranking.confidence)
    members = [field[pair[0]], field[pair[1]], ranking.samples[pair[0]], ranking.samples[pair[1]]]
    means, pulls = zip(*(member.linearised(metric, count) for member in members), strict=True)
    signs = [1, -1, -1, 1]
    lead = nominal.mean + float(np.dot(signs, means))
    se = float(np.hypot(nominal.se, standard_error(np.dot(signs, pulls))))
    return student_estimate(lead, se, count, ranking.confidence)
