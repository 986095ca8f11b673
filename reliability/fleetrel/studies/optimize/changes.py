"""What each change of a winner saves: the loss from undoing it alone."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fleetrel.scenario import Scenario, ScenarioError, paths
from fleetrel.scenario.describe import setting_in_words
from fleetrel.scenario.settings import numeric_settings
from fleetrel.scenario.values.fields import is_never
from fleetrel.statistics.intervals import UNKNOWN, Estimate
from fleetrel.studies.deciding.experiment import Alternative, Experiment
from fleetrel.studies.deciding.pairs import Pair
from fleetrel.studies.optimize.accounts import Accounts, figure_for
from fleetrel.studies.optimize.constants import SAVING_PRECISION
from fleetrel.studies.optimize.space import MOST_SETTINGS
from fleetrel.studies.optimize.variables import Account, account_of, batches
from fleetrel.studies.sampling.allocator import Doubt, allocate

CHANGE_COLUMNS = ["setting", "written", "best", "saving", "low", "high"]
_GROUPS = 4
_STAGE = "Weighing each change"


class Change(NamedTuple):
    edits: dict[str, Any]
    """By path. There are two where a reorder point moves with its stock."""
    account: Account
    written: Mapping[str, Any] = {}
    """By path, what holds as written, which may go without saying."""


def savings(
    experiment: Experiment, winner: Alternative, changes: Sequence[Change], events: float, alone: int = 0
) -> list[Estimate]:
    """Return each change's saving, in the aim's unit. Many are undone in groups, and told apart by their accounts.

    Args:
        experiment: It gives the aim, and the scenario as written.
        winner: The scenario with all the changes.
        changes: Those that it makes.
        events: The work that may be spent past a first look.
        alone: How many of the largest are then undone alone.
    """
    is_few = len(changes) <= MOST_SETTINGS
    trial = _Undoing(experiment, winner, changes, by_accounts=not is_few)
    if is_few:
        return list(trial.savings([[place] for place in range(len(changes))], events).values())
    stride = math.ceil(len(changes) / _GROUPS)
    disjoint = batches({place: change.account for place, change in enumerate(changes)})
    groups = [
        batch[start :: math.ceil(len(batch) / stride)]
        for batch in disjoint
        for start in range(math.ceil(len(batch) / stride))
    ]
    found = trial.savings(groups, events)
    largest = sorted(found, key=lambda place: -abs(np.nan_to_num(found[place].mean)))[:alone]
    found |= trial.savings([[place] for place in largest if [place] not in groups], events)
    return [found[place] for place in range(len(changes))]


def changes_in(scenario: Scenario, settings: Mapping[str, Any]) -> list[Change]:
    """Return those of some `settings` that differ from what a `scenario` has."""

    def differs(path: str, value: Any) -> bool:
        written = _written(scenario, path)
        numbers = numeric_settings([written, value], path)
        return not math.isclose(numbers[0].number, numbers[1].number) if numbers else bool(written != value)

    changed = {path: value for path, value in settings.items() if differs(path, value)}
    return [Change({path: value}, account_of(scenario, path)) for path, value in changed.items()]


def changes_frame(scenario: Scenario, changes: Sequence[Change], saved: Sequence[Estimate]) -> pd.DataFrame:
    """Return a row for each setting in some `changes` to a `scenario`, with what each change `saved`, most first.

    A reorder point follows its stock, whose row has their saving.
    """
    ranked = sorted(zip(changes, saved, strict=True), key=lambda entry: -np.nan_to_num(entry[1].mean))
    rows = [
        (
            path,
            _cell(path, change.written.get(path, _written(scenario, path))),
            _cell(path, value),
            own.mean,
            own.low,
            own.high,
        )
        for change, saving in ranked
        for (path, value), own in zip(change.edits.items(), (saving, UNKNOWN), strict=False)
    ]
    return pd.DataFrame(rows, columns=CHANGE_COLUMNS, dtype=object).astype(dict.fromkeys(CHANGE_COLUMNS[3:], float))


def lengthened(scenario: Scenario, changes: Sequence[Change]) -> Iterator[str]:
    """Yield each age or interval that is written in a `scenario`, and that some `changes` lengthen or remove."""
    for path, value in (edit for change in changes for edit in change.edits.items()):
        if re.search(r"\.(replace_at|every|at)(\.\d+)?$", path) and (written := _written(scenario, path)) is not None:
            firsts = (own[0] if isinstance(own, list | tuple) else own for own in (written, value))
            numbers = numeric_settings(list(firsts), path)
            if not numbers or numbers[1].number > numbers[0].number:
                yield path


def _written(scenario: Scenario, path: str) -> Any:
    return None if is_never(value := paths.lookup(scenario.document, path)) else value


def _cell(path: str, value: Any) -> Any:
    return value if isinstance(value, int | float) else setting_in_words(path, value)


class _Undoing:
    def __init__(
        self, experiment: Experiment, winner: Alternative, changes: Sequence[Change], by_accounts: bool
    ) -> None:
        self.changes, self.figure = changes, figure_for(experiment.aim.metric)
        self.books = Accounts(experiment, [change.account for change in changes if by_accounts], [self.figure])
        self.experiment = self.books.experiment
        self.winner = self.experiment.alternative(winner.name, winner.scenario)

    def savings(self, groups: Sequence[Sequence[int]], events: float) -> dict[int, Estimate]:
        """Undo each of some `groups` of changes in a run of its own."""
        pairs = {tuple(group): pair for group in groups if (pair := self._without(group))}
        samples = list(dict.fromkeys(sample for pair in pairs.values() for sample in pair.samples))
        self.experiment.first_look(samples, _STAGE)
        pairs = {group: pair for group, pair in pairs.items() if pair.count}

        def doubts() -> Iterator[Doubt]:
            noise = self.experiment.sets.noise
            if any(not noise(pair.residuals) <= SAVING_PRECISION * abs(pair.mean_gap) for pair in pairs.values()):
                yield self.experiment.next_look([sample for sample in samples if sample.count])

        allocate(self.experiment.runner, doubts, _STAGE, events)
        found = dict.fromkeys((place for group in groups for place in group), UNKNOWN)
        for group, pair in pairs.items():
            found |= zip(group, self._shared(group, pair) if len(group) > 1 else [pair.gap()], strict=True)
        return found

    def _without(self, group: Sequence[int]) -> Pair | None:
        undone = set(group)
        kept = (change for place, change in enumerate(self.changes) if place not in undone)
        try:
            scenario = self.experiment.written.scenario.vary({k: v for change in kept for k, v in change.edits.items()})
        except ScenarioError:
            return None
        return Pair(self.experiment, self.experiment.alternative("", scenario), self.winner)

    def _shared(self, group: Sequence[int], pair: Pair) -> Iterator[Estimate]:
        """Each gets the change in its own account. The rest is shared in proportion, and is all in doubt."""
        accounts, count, aim = [self.changes[place].account for place in group], pair.count, self.experiment.aim
        undone, whole = (self.books.read(sample, accounts, self.figure, count) for sample in pair.samples)
        own, metric = undone - whole, aim.metric
        adds_up = metric.is_cost or metric.numerator in (self.figure, "up_hours")
        per = float(pair.samples[1].total(metric.bottom, count).mean()) if metric.bottom else 1.0
        factor = adds_up * (1 if aim.maximize == metric.more_is_better else -1) / (per or math.inf)
        sizes = np.abs(own.mean(axis=1))
        rest = pair.mean_gap - factor * float(own.mean(axis=1).sum())
        for values, share in zip(factor * own, sizes / (sizes.sum() or 1.0), strict=True):
            found = self.experiment.sets.estimate(values, self.experiment.runner.confidence)
            yield found.shifted(share * rest).widened(abs(share * rest), abs(share * rest))
