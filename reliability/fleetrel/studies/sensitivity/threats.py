"""Whether any move overturns the choice of strategy."""

import math
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from fleetrel.scenario import BASELINE, Scenario, paths
from fleetrel.statistics.intervals import Estimate, Spread
from fleetrel.studies import constants
from fleetrel.studies.deciding.experiment import Alternative
from fleetrel.studies.deciding.pairs import Pair
from fleetrel.studies.deciding.ranking import Ranking
from fleetrel.studies.sampling.allocator import Doubt, allocate
from fleetrel.studies.sensitivity.moves import Move, subject_of
from fleetrel.studies.sensitivity.swings import Swings

_FURTHER = 3  # times its swing that an input may move a strategy which changes what it belongs to
_STAGE = "Testing the choice"


def overturns(swings: Swings, ranking: Ranking, all_named: bool) -> pd.DataFrame:
    """Return for each input and side that is worth testing the strongest rival's lead over the choice.

    A first look may be one replication, as the two strategies have already shown how noisy their gap is.

    Args:
        swings: Those of the moves.
        ranking: Of the strategies, with no input moved.
        all_named: Whether the user named the inputs, which are then all tested.
    """
    experiment = replace(ranking.experiment, least=1, first_look_events=constants.STAGE_EVENTS / len(swings.moves))
    tests: dict[Pair, tuple[Move, Spread]] = {}
    left = constants.BUDGET / 5
    for move, rival in _threats(swings, ranking, all_named):
        choice, other = (swings.moved(move, strategy.name) for strategy in (ranking.allowed[0], rival))
        if choice and other:
            pair, unmoved = Pair(experiment, choice, other), ranking.pair(ranking.allowed[0], rival)
            new = len({sample.runs for sample in pair.samples if not sample.count})
            if not new or left > 0 or all_named:
                tests[pair] = move, unmoved.spread
                for sample, before in zip(pair.samples, unmoved.samples, strict=True) if new else ():
                    sample.rare.take_sizes_from(before.rare)
                each = experiment.runner.effort(unmoved.samples[0].runs)
                left -= new * next(experiment.looks(unmoved.samples)) * each
    experiment.first_look((sample for pair in tests for sample in pair.samples), _STAGE)

    def lead(pair: Pair, noise_only: bool) -> Estimate:
        key, usual = (pair, pair.count, noise_only), tests[pair][1]
        return experiment.remember(key, lambda: pair.gap(noise_only=noise_only, usual=usual))

    def doubts() -> Iterator[Doubt]:
        leads = {pair: lead(pair, noise_only=True) for pair in tests if pair.count}
        for pair in sorted(leads, key=lambda pair: -leads[pair].mean):
            if leads[pair].low <= 0 < leads[pair].high:
                yield experiment.next_look(pair.samples)

    allocate(experiment.runner, doubts, _STAGE, constants.STAGE_EVENTS)
    leads = {pair: lead(pair, noise_only=False) for pair in tests if pair.count}
    rows = [
        (tests[pair][0].path, tests[pair][0].side, pair.second.name, *found, _verdict(found))
        for pair, found in leads.items()
        if not math.isnan(found.width)  # one replication, with no spread to borrow, gives no verdict
    ]
    frame = pd.DataFrame(rows, columns=["input", "side", "rival", *Estimate._fields, "verdict"])
    return frame.sort_values("mean", ascending=False).drop_duplicates(["input", "side"], ignore_index=True)


def _threats(swings: Swings, ranking: Ranking, all_named: bool) -> Iterator[tuple[Move, Alternative]]:
    """Each move and rival that is worth testing, the nearest rivals first.

    What the choice changes always meets the runner-up, since its effect on the scenario as written says nothing of
    that on the choice. What a rival changes meets that rival, and a large input or a cost rate meets every rival, if
    the rival is within its reach.
    """
    scenario, effects, sizes = ranking.experiment.written.scenario, swings.means(), swings.swings()
    largest = list(sizes)[: constants.LARGEST_INPUTS]
    changed = {strategy: _changed_by(strategy, scenario) for strategy in ranking.alternatives}

    def bears_on(strategy: Alternative, move: Move) -> bool:
        return move.owner == strategy.name != BASELINE or move.subject in changed[strategy]

    def reach(move: Move, rival: Alternative) -> float:
        """How far behind the rival could be, and still be brought ahead by the move."""
        if all_named or (rival is ranking.allowed[1] and bears_on(ranking.leader, move)):
            return math.inf
        if bears_on(rival, move):
            return math.inf if move.is_price or not sizes[move.path] else _FURTHER * sizes[move.path]
        if move.path in largest or move.path.startswith("costs."):
            return math.inf if move.is_price else abs(effects[move])
        return -math.inf

    for rival in ranking.allowed[1:]:
        gap, owners = ranking.pair(rival).mean_gap, (BASELINE, rival.name, ranking.leader.name)
        moves = (move for move in swings.moves if move in effects and move.owner in owners)
        yield from ((move, rival) for move in moves if gap <= reach(move, rival))


def _changed_by(strategy: Alternative, written: Scenario) -> set[tuple[str, str]]:
    """The section and name of all that it changes, and of the elements that those services tend."""
    changes = paths.expanded(written.document, written.strategies.get(strategy.name) or {})
    subjects = {subject_of(written, path) for path in changes}
    services = [name for section, name in subjects if section == "services"]
    sides = (written, strategy.scenario)
    tended = (side.tended_by(name) for side in sides for name in services if name in side.services)
    return subjects | {("elements", element) for elements in tended for element in elements}


def _verdict(lead: Estimate) -> str:
    return "overturns" if lead.low > 0 else "may overturn" if lead.high > 0 else "holds"
