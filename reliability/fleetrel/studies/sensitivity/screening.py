"""Moving one input of many elements at once, so that a large study's time grows no faster than its inputs.

An element's own account shows most of what its input does. The rest falls on others, mostly as longer queues, and is
shared out by how far each element's downtime moved. That share is a guess, so all of it goes into the interval.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from fleetrel.scenario import BASELINE, Scenario, ScenarioError
from fleetrel.statistics.intervals import Estimate
from fleetrel.studies.deciding.candidates import Candidate
from fleetrel.studies.deciding.judge import Judge, envelope
from fleetrel.studies.sampling.estimates import difference, widened
from fleetrel.studies.sampling.metrics import Metric, metric_named
from fleetrel.studies.sampling.samples import Sample
from fleetrel.studies.sampling.totals import SUBJECT_FIGURES
from fleetrel.studies.sensitivity.moves import Lab, Move, subject_of
from fleetrel.studies.sensitivity.swings import STAGE

_LEAST_ELEMENTS = 10
_MOVED_TOGETHER = 0.2  # the most, as a share of the elements, so that the workshop's load changes little
_SINGLED_OUT = 10  # inputs


@dataclass(frozen=True)
class _Bundle:
    moves: Mapping[str, Move]
    """By element."""
    judge: Judge
    moved: Candidate

    @property
    def samples(self) -> list[tuple[Sample, Sample]]:
        """With the inputs moved and as written, over each span."""
        written = self.judge.written
        return [(self.moved.sample(span), written.sample(span)) for span in self.judge.spans(self.moved, written)]

    def effects(self) -> Iterator[tuple[Move, Estimate]]:
        by_span = [self._told_apart(*pair) for pair in self.samples]
        return zip(self.moves.values(), map(envelope, zip(*by_span, strict=True)), strict=True)

    def _told_apart(self, moved: Sample, written: Sample) -> list[Estimate]:
        metric, confidence = self.judge.aim.metric, self.judge.runner.confidence
        whole = difference(moved, written, metric, confidence)
        pair = (written, moved) if metric.numerator == "up_hours" else (moved, written)
        own = [difference(*pair, _of_element(metric, name), confidence) for name in self.moves]
        hours = [metric_named(f"elements.{name}.downtime_hours") for name in self.moves]
        sizes = [abs(moved.mean(each, moved.count) - written.mean(each, moved.count)) for each in hours]
        sizes = sizes if any(sizes) else [abs(each.mean) for each in own]
        shares = np.divide(sizes, sum(sizes)) if any(sizes) else np.full(len(own), 1 / len(own))
        rest = whole.mean - sum(each.mean for each in own)
        return [_with_share(each, share, rest, whole) for each, share in zip(own, shares.tolist(), strict=True)]


def screen(lab: Lab, moves: Sequence[Move]) -> dict[Move, Estimate]:
    """The effects of a large study's lesser inputs. Any other move is left to be measured on its own."""
    written, figure = lab.judge.written.scenario, _figure_behind(lab.judge.aim.metric)
    if not (lab.is_large and figure and len(written.elements) >= _LEAST_ELEMENTS) or lab.judge.recipe.processes:
        return {}
    figures = [f"elements.{name}.{each}" for name in written.elements for each in {figure, "downtime_hours"}]
    bundles = list(_bundles(lab, lab.judge.keeping(figures), moves))
    samples = [sample for each in bundles for pair in each.samples for sample in pair]
    lab.simulate(samples, lab.first_count(max(len(bundles), 1)), STAGE)
    if lab.runner.interrupted:
        return {}
    effects = {move: effect for each in bundles for move, effect in each.effects()}
    reach = sorted(effects, key=lambda move: -max(-effects[move].low, effects[move].high))
    largest = list(dict.fromkeys(move.path for move in reach))[:_SINGLED_OUT]
    return {move: effect for move, effect in effects.items() if move.path not in largest}


def _bundles(lab: Lab, judge: Judge, moves: Sequence[Move]) -> Iterator[_Bundle]:
    """Each has one key of several elements, moved to one side. Prices change no event, so all can go together."""
    written = judge.written.scenario
    alike: dict[tuple[str, str, bool, int], dict[str, Move]] = defaultdict(dict)
    for move in moves:
        section, name = subject_of(written, move.path)
        if move.owner == BASELINE and section == "elements" and _keeps_to_itself(written, name):
            key = move.path.removeprefix(f"elements.{name}.")
            alike[key, move.side, move.mirrored, 0 if move.mirrored else lab.halvings(move)][name] = move
    for (_, _, is_price, _), named in alike.items():
        count = 1 if is_price else math.ceil(len(named) / (_MOVED_TOGETHER * len(written.elements)))
        for some in (dict(list(named.items())[start::count]) for start in range(count)):
            if len(some) == 1:
                continue
            with suppress(ScenarioError):
                moved = written.edit({path: to for move in some.values() for path, to in move.changes.items()})
                own = judge.shortened(2 ** min(map(lab.halvings, some.values())))
                yield _Bundle(some, own, judge.candidate(moved, like=judge.written))


def _keeps_to_itself(scenario: Scenario, name: str) -> bool:
    """Not one whose failures cost others a part or a vehicle, or whose policy is free to do anything."""
    element = scenario.elements.get(name)
    if element is None or element.at_visit or element.uses("retire"):
        return False
    return not any(mode.damages or mode.policy for mode in element.failure_modes.values())


def _figure_behind(metric: Metric) -> str | None:
    """The total that the metric sums over the elements, if there is one."""
    figure = "downtime_hours" if metric.numerator == "up_hours" else metric.numerator
    return figure if figure in SUBJECT_FIGURES and not metric.formula else None


def _of_element(metric: Metric, name: str) -> Metric:
    """An element's term in the metric."""
    return replace(metric_named(f"elements.{name}.{_figure_behind(metric)}"), bottom=metric.bottom)


def _with_share(own: Estimate, share: float, rest: float, whole: Estimate) -> Estimate:
    guess = share * rest
    found = Estimate(own.mean + guess, math.hypot(own.se, share * whole.se), own.low + guess, own.high + guess)
    doubt = math.hypot(guess, share * (whole.high - whole.low) / 2)
    return widened(found, doubt, doubt)
