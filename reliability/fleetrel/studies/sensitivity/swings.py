"""How far each input moves the metric. Many are screened first, and the largest are then measured on their own."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import pandas as pd

from fleetrel.scenario import BASELINE, ScenarioError
from fleetrel.statistics.intervals import Estimate
from fleetrel.studies import constants
from fleetrel.studies.deciding.experiment import Alternative, Experiment
from fleetrel.studies.deciding.pairs import Pair, renewal_of
from fleetrel.studies.sampling.allocator import Doubt, allocate
from fleetrel.studies.sensitivity.moves import Move
from fleetrel.studies.sensitivity.screen import Screen

_STAGE = "Moving inputs"


class Swings:
    def __init__(self, experiment: Experiment, nominal: Mapping[str, Alternative], moves: Sequence[Move]) -> None:
        """`nominal` has each strategy with no input moved."""
        self.nominal, self.moves = nominal, moves
        self._experiment = replace(experiment, first_look_events=constants.STAGE_EVENTS / constants.LARGEST_INPUTS)
        self._screen: Screen | None = None
        self._alone: dict[Move, Pair | None] = {}
        self._moved: dict[tuple[Move, str], Alternative | None] = {}

    def measure(self, change: float, may_screen: bool) -> bool:
        """Simulate the moves, each by the share `change`, and tell whether the budget was enough."""
        runner = self._experiment.runner
        limit, settled = runner.spent + constants.BUDGET, True
        lesser = [move for move in self.moves if may_screen and self._suits_a_screen(move)]
        if len(lesser) > 2 * constants.LARGEST_INPUTS:
            self._screen = Screen(self._experiment, lesser, change)
            self._run_alone(set(self.moves).difference(lesser))
            while (settled := runner.spent <= limit) and self._screen.halve(self._tolerance()):
                pass
            while not runner.interrupted and (largest := self._largest().difference(self._alone)):
                self._run_alone(largest)
        else:
            self._run_alone(self.moves)
        allocate(runner, self._doubts, _STAGE, constants.STAGE_EVENTS)
        return settled

    def frame(self) -> pd.DataFrame:
        """Return the change in the metric for each move that has been simulated, with the largest inputs first."""
        found = self._screened() | {move: pair.difference() for move, pair in self._pairs().items()}
        rows = [(move.path, move.side, *found[move]) for move in self.moves if move in found]
        frame = pd.DataFrame(rows, columns=["input", "side", *Estimate._fields])
        frame["swing"] = frame["input"].map(self.swings())
        return frame.sort_values("swing", ascending=False, kind="stable", ignore_index=True)

    def means(self) -> dict[Move, float]:
        """Return the estimate of each move's change in the metric, or 0 where that is undefined."""
        sign = self._experiment.aim.sign
        means = {move: effect.mean for move, effect in self._screened().items()}
        means |= {move: sign * pair.mean_gap for move, pair in self._pairs().items()}
        return {move: mean if math.isfinite(mean) else 0.0 for move, mean in means.items()}

    def swings(self) -> dict[str, float]:
        """Return by input, largest first, the span from its lowest change in the metric to its highest."""
        changes: dict[str, list[float]] = {}
        for move, mean in self.means().items():
            changes.setdefault(move.path, [0.0]).append(mean)
        spans = {path: max(means) - min(means) for path, means in changes.items()}
        return dict(sorted(spans.items(), key=lambda entry: -entry[1]))

    def moved(self, move: Move, strategy: str) -> Alternative | None:
        """Return a `strategy` under a `move`, or None where that is invalid."""
        if move.owner not in (BASELINE, strategy):  # a strategy's own input leaves the others as they were
            return self.nominal[strategy]
        if (move, strategy) not in self._moved:
            self._moved[move, strategy] = None
            like = self.nominal[strategy] if move.is_price else None
            with suppress(ScenarioError):
                if edited := move.edited:
                    varied = edited.strategy(strategy)
                    self._moved[move, strategy] = self._experiment.alternative(strategy, varied, like, edited)
        return self._moved[move, strategy]

    def _suits_a_screen(self, move: Move) -> bool:
        """A price needs no run. A change of strategy, or of when vehicles retire, may take long to settle."""
        if move.owner != BASELINE:
            return False
        if move.is_price:
            return not ((moved := self.moved(move, BASELINE)) and moved.is_repriced)
        if move.subject[0] == "fleet" and move.edited:
            return renewal_of(move.edited) == renewal_of(move.scenario)
        return True

    def _run_alone(self, moves: Iterable[Move]) -> None:
        chosen = set(moves)
        for move in (move for move in self.moves if move in chosen):
            moved = self.moved(move, move.owner)
            self._alone[move] = Pair(self._experiment, moved, self.nominal[move.owner]) if moved else None
        pairs = [pair for move, pair in self._alone.items() if pair and move in chosen]
        self._experiment.first_look((sample for pair in pairs for sample in pair.samples), _STAGE)

    def _screened(self) -> dict[Move, Estimate]:
        return self._screen.effects() if self._screen else {}

    def _pairs(self) -> dict[Move, Pair]:
        return {move: pair for move, pair in self._alone.items() if pair and pair.count}

    def _largest(self) -> set[Move]:
        inputs = set(list(self.swings())[: constants.LARGEST_INPUTS])
        return {move for move in self.moves if move.path in inputs}

    def _tolerance(self) -> float:
        """How closely each effect need be known."""
        return 2 * constants.RUN_PRECISION * max(map(abs, self.means().values()), default=0.0)

    def _doubts(self) -> Iterator[Doubt]:
        """The largest swings get the most replications."""
        experiment, tolerance = self._experiment, self._tolerance()
        for pair in sorted(self._pairs().values(), key=lambda pair: -abs(pair.mean_gap)):
            if experiment.remember((pair, pair.count), partial(pair.gap, noise_only=True)).width > tolerance:
                yield experiment.next_look(pair.samples)
