"""How far each input moves the metric.

Where there are too many to run one at a time, they are screened in groups, by sequential bifurcation
(Bettonvil and Kleijnen). A group moves one key of several elements, and each element's own account shows
its effect. Whatever those accounts leave unexplained is given to none: it widens every member's interval,
and the group is halved until that is slight. The largest inputs are always run on their own.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from fleetrel.errors import InputError
from fleetrel.scenario import BASELINE, Scenario, ScenarioError, paths
from fleetrel.scenario.inputs import input_paths, named_inputs, owner_of, scaled
from fleetrel.statistics.intervals import Estimate
from fleetrel.studies import constants
from fleetrel.studies.deciding.experiment import Alternative, Experiment
from fleetrel.studies.deciding.pairs import Pair
from fleetrel.studies.fitted import less_than_measured
from fleetrel.studies.grid import is_price
from fleetrel.studies.sampling.allocator import Doubt, allocate
from fleetrel.studies.sampling.metrics import DEPRECIATED, LONG_RUN_COST, Metric, metric_named
from fleetrel.studies.sampling.totals import SUBJECT_FIGURES

_STAGE = "Moving inputs"
_MOST_TOGETHER = 0.25  # of the elements, so that a group's effect on others shows outside it


@dataclass(frozen=True, eq=False)
class Move:
    """One input, moved to one side."""

    path: str
    side: str
    changes: Mapping[str, object]
    owner: str
    """The strategy whose input it is."""

    @property
    def own_path(self) -> str:
        return self.path.removeprefix(f"strategies.{self.owner}.")


Group = tuple[Move, ...]


def moves_of(scenario: Scenario, inputs: Sequence[str] | None, change: float) -> list[Move]:
    """Return a `scenario`'s `inputs`, by default all, each moved down and up by the share `change`."""
    chosen = input_paths(scenario) if inputs is None else named_inputs(scenario, inputs)
    if not chosen:
        raise InputError("there are no inputs to move")
    return [
        Move(path, side, scaled(scenario, path, factor), owner_of(scenario, path))
        for path in chosen
        for side, factor in (("lower", 1 - change), ("higher", 1 + change))
    ]


def unmeasured(scenario: Scenario, move: Move) -> list[tuple[str, str]]:
    """Return a key and a reason where a `move` does less maintenance than a fitted `scenario`'s records had."""
    if not scenario.records or is_price(move.own_path):
        return []
    try:
        moved = scenario.edit(move.changes).strategy(move.owner)
    except ScenarioError:
        return []
    already = dict(less_than_measured(scenario.strategy(move.owner), scenario))
    return [(key, reason) for key, reason in less_than_measured(moved, scenario) if key not in already]


def subject_of(scenario: Scenario, path: str) -> tuple[str, str]:
    """Return the section and name that a `path` of a `scenario` leads into, past any strategy's name."""
    keys = [str(key) for key in paths.split(scenario.document, path)]
    section, name, *_ = *(".".join(keys[2:]).split(".") if keys[0] == "strategies" else keys), "", ""
    return section, name


class Swings:
    def __init__(self, experiment: Experiment, nominal: Mapping[str, Alternative], moves: Sequence[Move]) -> None:
        """`nominal` has each strategy with no input moved."""
        self.nominal, self.moves, self._scenario = nominal, moves, experiment.written.scenario
        self.experiment = replace(experiment, least=2, first_look_events=constants.BUDGET / 20 / len(moves))
        base = experiment.sample(experiment.written)
        self.first_cost = next(self.experiment.looks([base])) * experiment.runner.effort(base.runs)
        """The work of one variant's first look."""
        self._alone: dict[Move, Pair | None] = {}
        self._groups: dict[Group, Pair] = {}
        self._moved: dict[tuple[Move, str], Alternative | None] = {}
        self._figure = _figure_behind(experiment.aim.metric)
        figures = (*experiment.recipe.figures, *(f"elements.{name}.{self._figure}" for name in self._scenario.elements))
        self._with_accounts = self.experiment.afresh(replace(experiment.recipe, figures=figures))

    def measure(self, in_groups: bool) -> bool:
        """Simulate the moves, `in_groups` if there are many, and tell whether the budget was enough."""
        runner = self.experiment.runner
        limit = runner.spent + constants.BUDGET
        pending = list(self._first_groups()) if in_groups and self._figure else [(move,) for move in self.moves]
        while pending and not runner.interrupted:
            self._try(pending)
            pending = [(move,) for move in self._largest() if move not in self._alone]
            if not pending and (unexplained := self._most_unexplained()):
                could_be_largest = abs(self._told_apart(unexplained)[1]) > max(self._sizes().values())
                if runner.spent > limit and not could_be_largest:
                    return False
                del self._groups[unexplained]
                left = [move for move in unexplained if move not in self._alone]
                pending = [tuple(left[0::2]), tuple(left[1::2])]
        allocate(runner, self._doubts, _STAGE, constants.BUDGET / 10)
        return True

    def effects(self) -> dict[Move, Estimate]:
        """Return the change in the metric for each move that has been simulated."""
        found = {move: pair.difference() for move, pair in self._alone.items() if pair and pair.count}
        for group in self._groups:
            own, rest = self._told_apart(group)
            found |= {move: effect.widened(abs(rest), abs(rest)) for move, effect in own.items()}
        return {move: found[move] for move in self.moves if move in found}

    def moved(self, move: Move, strategy: str) -> Alternative | None:
        """Return a `strategy` under a `move`, or None where that is invalid, as with a law that reaches below 0."""
        if move.owner not in (BASELINE, strategy):  # a strategy's own input leaves the others as they were
            return self.nominal[strategy]
        if (move, strategy) not in self._moved:
            self._moved[move, strategy] = None
            shares_runs = is_price(move.own_path) and not self.experiment.aim.catalogue.figures
            with suppress(ScenarioError):
                edited, like = self._scenario.edit(move.changes), self.nominal[strategy] if shares_runs else None
                varied = edited.strategy(strategy)
                self._moved[move, strategy] = self.experiment.alternative(strategy, varied, like, edited)
        return self._moved[move, strategy]

    def _first_groups(self) -> Iterator[Group]:
        """As small as the budget allows. Where groups would save no runs, each input is one."""
        alike: dict[object, list[Move]] = defaultdict(list)
        for move in self.moves:
            section, name = subject_of(self._scenario, move.path)
            shared = move.owner == BASELINE and section == "elements" and not is_price(move.path)
            alike[(move.path.removeprefix(f"elements.{name}."), move.side) if shared else move].append(move)
        count = sum(len(moves) for key, moves in alike.items() if isinstance(key, tuple))
        wanted = math.ceil(count * self.first_cost / (constants.BUDGET / 8))
        size = max(min(wanted, int(_MOST_TOGETHER * len(self._scenario.elements))), 1)
        size = size if count / size + 2 * constants.LARGEST_INPUTS < count else 1
        for moves in alike.values():
            parts = math.ceil(len(moves) / size)
            yield from (tuple(moves[start::parts]) for start in range(parts))

    def _try(self, groups: Sequence[Group]) -> None:
        pairs = [pair for group in groups for pair in self._pairs_of(group)]
        self.experiment.first_look((sample for pair in pairs for sample in pair.samples), _STAGE)

    def _pairs_of(self, group: Group) -> Iterator[Pair]:
        """The group against the scenario as written or, if it can't be moved as one, each of its members."""
        if len(group) > 1:
            with suppress(ScenarioError):
                edited = self._scenario.edit({key: value for move in group for key, value in move.changes.items()})
                experiment = self._with_accounts
                together = experiment.alternative("", edited, written=edited)
                yield self._groups.setdefault(group, Pair(experiment, together, experiment.written))
                return
        for move in group:
            self._alone[move] = None
            if moved := self.moved(move, move.owner):
                self._alone[move] = pair = Pair(self.experiment, moved, self.nominal[move.owner])
                yield pair

    def _told_apart(self, group: Group) -> tuple[dict[Move, Estimate], float]:
        """The effect on its own account of each member that hasn't been run alone, and what is left unexplained."""
        pair, metric = self._groups[group], self.experiment.aim.metric
        if not pair.count:
            return {}, 0.0

        def accounts() -> dict[Move, Estimate]:
            sign = -1 if metric.numerator == "up_hours" else 1
            names = {move: f"elements.{subject_of(self._scenario, move.path)[1]}.{self._figure}" for move in group}
            terms = {move: replace(metric_named(name), bottom=metric.bottom) for move, name in names.items()}
            return {move: pair.difference(term).scaled(sign) for move, term in terms.items()}

        own = self.experiment.remember((group, pair.count), accounts)
        own = {move: effect for move, effect in own.items() if move not in self._alone}
        alone = (known for move in group if (known := self._alone.get(move)) and known.count)
        not_alone = self.experiment.aim.sign * (pair.mean_gap - sum(known.mean_gap for known in alone))
        return own, not_alone - sum(effect.mean for effect in own.values())

    def _sizes(self) -> dict[Move, float]:
        found = {move: abs(pair.mean_gap) for move, pair in self._alone.items() if pair and pair.count}
        grouped = (self._told_apart(group)[0] for group in self._groups)
        return found | {move: abs(effect.mean) for own in grouped for move, effect in own.items()}

    def _largest(self) -> list[Move]:
        sizes = {move: size for move, size in self._sizes().items() if not is_price(move.own_path)}
        inputs = dict.fromkeys(move.path for move in sorted(sizes, key=lambda move: -sizes[move]))
        largest = set(list(inputs)[: constants.LARGEST_INPUTS])
        return [move for move in self.moves if move.path in largest]

    def _tolerance(self) -> float:
        """How closely each effect need be known."""
        return 2 * constants.RUN_PRECISION * max(filter(math.isfinite, self._sizes().values()), default=0.0)

    def _most_unexplained(self) -> Group | None:
        apart = {group: self._told_apart(group) for group in self._groups}
        rests = {group: abs(rest) for group, (own, rest) in apart.items() if own}
        worst = max(rests, key=rests.__getitem__, default=None)
        return worst if worst and rests[worst] > self._tolerance() else None

    def _doubts(self) -> Iterator[Doubt]:
        """The largest swings get the most replications."""
        pairs, tolerance = [pair for pair in self._alone.values() if pair and pair.count], self._tolerance()
        for pair in sorted(pairs, key=lambda pair: -abs(pair.mean_gap)):
            if self.experiment.remember((pair, pair.count), partial(pair.gap, noise_only=True)).width > tolerance:
                yield self.experiment.next_look(pair.samples)


def _figure_behind(metric: Metric) -> str | None:
    """The total that the metric sums over the elements, if there is one."""
    figure = "downtime_hours" if metric.numerator == "up_hours" else metric.numerator.removesuffix(DEPRECIATED)
    return figure if figure in (*SUBJECT_FIGURES, LONG_RUN_COST.name) and not metric.formula else None
