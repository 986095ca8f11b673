"""A first, cheap measure of many moves, which tells the large from the small.

Three things make it cheap. It looks only as far ahead as the fleet needs to show its long-run cost. A move may have
just one replication, and borrows what the others tell of the noise. And where that is still too much work, moves share
runs, by sequential bifurcation (Bettonvil and Kleijnen): a group moves one key of several elements, and each element's
own account shows its effect. Whatever those accounts leave unexplained is given to none: it widens every member's
interval, and the group is halved until that is slight.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from statistics import fmean

from fleetrel.statistics.intervals import NO_SPREAD, Estimate, Spread
from fleetrel.studies import constants
from fleetrel.studies.deciding.experiment import Experiment
from fleetrel.studies.deciding.pairs import Pair
from fleetrel.studies.sampling.metrics import DEPRECIATED, LONG_RUN_COST, Metric, metric_named
from fleetrel.studies.sampling.samples import Sample
from fleetrel.studies.sampling.totals import SUBJECT_FIGURES
from fleetrel.studies.sensitivity.moves import Move, edited_by

Group = tuple[Move, ...]
_STAGE = "Screening inputs"


class Screen:
    def __init__(self, experiment: Experiment, moves: Sequence[Move], change: float) -> None:
        """The `moves` are of the scenario as written, each by the share `change`."""
        each = max(constants.STAGE_EVENTS / len(moves), constants.VARIANT_EVENTS)
        self._experiment = replace(experiment, least=1, first_look_events=each)
        self._figure = _figure_behind(experiment.aim.metric)
        self._groups: dict[Group, Pair] = {}
        self._bias = 0.0
        """How far the shorter look-ahead may put an effect out."""
        self._spread = NO_SPREAD
        if experiment.sets.size > constants.SCREENING_SETS:
            fewer = replace(experiment.sets, size=constants.SCREENING_SETS)
            self._experiment = self._experiment.afresh(experiment.recipe, fewer)
        if experiment.aim.metric.long_run:
            self._shorten(len(moves), change)
        groups = list(self._first_groups(moves))
        if len(groups) < len(moves):
            recipe, elements = experiment.recipe, experiment.written.scenario.elements
            accounts = (f"elements.{name}.{self._figure}" for name in elements)
            self._experiment = self._experiment.afresh(replace(recipe, figures=(*recipe.figures, *accounts)))
        self._try(groups)
        self._spread = self._usual_spread()

    def effects(self) -> dict[Move, Estimate]:
        """Return the change in the metric for each move that has been simulated."""
        found: dict[Move, Estimate] = {}
        for group in self._tried():
            own, rest = self._told_apart(group)
            reach = math.hypot(rest.mean, self._bias)
            found |= {move: rest.shifted(effect - rest.mean).widened(reach, reach) for move, effect in own.items()}
        return found

    def halve(self, tolerance: float) -> bool:
        """Halve each group that surely leaves more than a `tolerance` unexplained, and tell whether there was one."""
        rests = {group: self._told_apart(group)[1] for group in self._tried() if len(group) > 1}
        unexplained = [group for group, rest in rests.items() if rest.is_clear and abs(rest.mean) > tolerance]
        for group in unexplained:
            del self._groups[group]
        self._try(group[start::2] for group in unexplained for start in (0, 1))
        return bool(unexplained)

    def _work(self, moves: int) -> float:
        """Of a first look at so many moves."""
        experiment = self._experiment
        experiment.runner.pilot([(base := experiment.sample(experiment.written)).runs], moves)
        return moves * next(experiment.looks([base])) * experiment.runner.effort(base.runs)

    def _shorten(self, moves: int, change: float) -> None:
        """Halve the look-ahead as often as the work needs, if the scenario as written then costs the same."""
        experiment, written = self._experiment, self._experiment.written
        experiment.first_look([full := experiment.sample(written)], _STAGE)
        wanted = math.ceil(math.log2(self._work(moves) / constants.STAGE_EVENTS))
        for halvings in range(min(wanted, constants.MOST_HALVINGS), 0, -1):
            shorter = replace(experiment, longest=experiment.look_ahead(written) / 2**halvings)
            experiment.runner.extend({(short := shorter.sample(written)).runs: 2 * full.count}, _STAGE)
            if short.count and (drift := _drift(short, full)) <= constants.SETTLED:
                self._experiment, self._bias = shorter, change * drift * full.mean(LONG_RUN_COST)
                return

    def _first_groups(self, moves: Sequence[Move]) -> Iterator[Group]:
        """As small as the work allows."""
        alike: dict[object, list[Move]] = defaultdict(list)
        for move in moves:
            section, name = move.subject
            has_account = self._figure and section == "elements"
            alike[(move.path.removeprefix(f"elements.{name}."), move.side) if has_account else move].append(move)
        most = constants.MOST_TOGETHER * len(self._experiment.written.scenario.elements)
        size = max(int(min(self._work(len(moves)) / constants.STAGE_EVENTS, most)), 1)
        for members in alike.values():
            parts = math.ceil(len(members) / size)
            yield from (tuple(members[start::parts]) for start in range(parts))

    def _try(self, groups: Iterable[Group]) -> None:
        pairs = {members: pair for group in groups for members, pair in self._pairs_of(group)}
        self._experiment.first_look((sample for pair in pairs.values() for sample in pair.samples), _STAGE)
        self._groups |= pairs

    def _pairs_of(self, group: Group) -> Iterator[tuple[Group, Pair]]:
        """The group against the scenario as written or, if it can't be moved as one, each of its members."""
        experiment = self._experiment
        if edited := edited_by(group) if len(group) > 1 else group[0].edited:
            pair = Pair(experiment, experiment.alternative("", edited, written=edited), experiment.written)
            pair.samples[0].rare.take_sizes_from(pair.samples[1].rare)
            yield group, pair
        elif len(group) > 1:
            yield from (found for move in group for found in self._pairs_of((move,)))

    def _tried(self) -> list[Group]:
        return [group for group, pair in self._groups.items() if pair.count]

    def _usual_spread(self) -> Spread:
        """Double the largest moves' replications, and return the spread of the lesser of them.

        Large moves are the noisiest, so this errs wide for the rest. The very largest will be measured again.
        """
        pairs = sorted((self._groups[group] for group in self._tried()), key=lambda pair: -abs(pair.mean_gap))
        pairs = pairs[: 3 * constants.LARGEST_INPUTS]
        looks = (self._experiment.next_look(pair.samples) for pair in pairs)
        self._experiment.runner.extend({runs: count for look in looks for runs, count in look.items()}, _STAGE)
        spreads = [pair.spread for pair in pairs[len(pairs) // 4 :] if pair.count > 1]
        freedom = sum(spread.freedom for spread in spreads)
        return Spread(fmean(spread.variance for spread in spreads), freedom) if spreads else NO_SPREAD

    def _told_apart(self, group: Group) -> tuple[dict[Move, float], Estimate]:
        """Each member's effect on its own account, and what is left unexplained, with all the group's noise."""
        pair, metric = self._groups[group], self._experiment.aim.metric

        def on_own_account(move: Move) -> float:
            account = replace(metric_named(f"elements.{move.subject[1]}.{self._figure}"), bottom=metric.bottom)
            moved, written = (sample.mean(account, pair.count) for sample in pair.samples)
            return written - moved if metric.numerator == "up_hours" else moved - written

        def told_apart() -> tuple[dict[Move, float], Estimate]:
            whole = pair.difference(usual=self._spread)
            own = {move: on_own_account(move) if len(group) > 1 else whole.mean for move in group}
            return own, whole.shifted(-sum(own.values()))

        return self._experiment.remember(group, told_apart)


def _drift(short: Sample, full: Sample) -> float:
    """How far the yearly cost over a shorter look-ahead is out, in all or in any one item, as a share of the whole."""
    early, late = ({key: cost.mean() for key, cost in side.item_costs(side.count).items()} for side in (short, full))
    gaps = [early[key] - late[key] for key in late]
    return max(abs(sum(gaps)), *map(abs, gaps)) / (abs(sum(late.values())) or math.nan)


def _figure_behind(metric: Metric) -> str | None:
    """The total that the metric sums over the elements, if there is one."""
    figure = "downtime_hours" if metric.numerator == "up_hours" else metric.numerator.removesuffix(DEPRECIATED)
    return figure if figure in (*SUBJECT_FIGURES, LONG_RUN_COST.name) and not metric.formula else None
