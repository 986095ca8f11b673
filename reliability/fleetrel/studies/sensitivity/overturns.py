"""Whether moving an input could overturn the choice among strategies."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fleetrel.scenario import BASELINE, ScenarioError
from fleetrel.statistics.intervals import Estimate, student_estimate
from fleetrel.studies.deciding.candidates import Candidate
from fleetrel.studies.deciding.judge import envelope
from fleetrel.studies.deciding.ranking import Ranking
from fleetrel.studies.sampling.estimates import difference, widened
from fleetrel.studies.sampling.long_run import Span
from fleetrel.studies.sampling.samples import Sample
from fleetrel.studies.sensitivity.moves import EVENTS, Lab, Move, Pair, subject_of

_LARGEST_TESTED = 8
_OUT_OF_REACH = 10  # times an input's swing: in a large study, a rival so far behind isn't tried against that input
_STAGE = "Testing the choice"


@dataclass(frozen=True, eq=False)
class _Duel:
    """The choice and one rival, with an input moved and as written."""

    lab: Lab
    move: Move
    rival: str
    moved: Pair
    nominal: Pair

    @property
    def samples(self) -> list[Sample]:
        return [*self.lab.samples(self.move, self.moved), *self.lab.samples(self.move, self.nominal)]

    def leads(self) -> dict[str, Estimate]:
        """By side, the rival's lead as the long nominal run has it, plus the shift that the short moved run shows."""
        judge = self.lab.judge
        found: dict[str, list[Estimate]] = {}
        for whole, own in zip(
            judge.spans(*self.nominal), self.lab.judge_for(self.move).spans(*self.moved), strict=True
        ):
            first, second = (each.sample(whole) for each in self.nominal[:: judge.aim.sign])
            base = difference(first, second, judge.aim.metric, judge.runner.confidence)
            for side, shift in self.move.sides(self._shift(own)):
                lead = Estimate(base.mean + shift.mean, math.hypot(base.se, shift.se), *np.add(shift[2:], base.mean))
                found[side] = [*found.get(side, ()), widened(lead, base.mean - base.low, base.high - base.mean)]
        return {side: envelope(leads) for side, leads in found.items()}

    def _shift(self, span: Span | None) -> Estimate:
        judge, members = self.lab.judge, [each.sample(span) for each in (*self.moved, *self.nominal)]
        count, signs = min(each.count for each in members), judge.aim.sign * np.array([1, -1, -1, 1])
        means, pulls = zip(*(member.linearised(judge.aim.metric, count) for member in members), strict=True)
        noise = judge.sets.noise(np.dot(signs, pulls))
        return student_estimate(float(np.dot(signs, means)), noise, count, judge.runner.confidence)


def overturns_frame(
    lab: Lab, ranking: Ranking, pairs: Mapping[Move, Pair], swings: pd.DataFrame, all_named: bool
) -> pd.DataFrame:
    """For each input and side that is worth testing, the strongest rival. With `all_named`, every input is."""
    sizes = swings.groupby("input", sort=False)["swing"].first().to_dict() if len(ranking.allowed) > 1 else {}
    rivals = {
        path: list(_rivals(lab, ranking, str(path), swing, all_named or place < _LARGEST_TESTED))
        for place, (path, swing) in enumerate(sizes.items())
    }
    duels = [each for move in pairs for each in _duels(lab, ranking, move, pairs[move][0], rivals.get(move.path, []))]
    if duels:
        lab.simulate([sample for each in duels for sample in each.samples], lab.first_count(len(duels)), _STAGE)
    duels = [each for each in duels if all(sample.count > 1 for sample in each.samples)]
    events = EVENTS / 4 if lab.is_large else 2 * EVENTS
    while True:
        leads = {duel: duel.leads() for duel in duels}
        doubtful = [duel for duel in duels if any(lead.low <= 0 < lead.high for lead in leads[duel].values())]
        doubtful.sort(key=lambda duel: -max(lead.mean for lead in leads[duel].values()))
        if not (events and doubtful):
            break
        events = lab.refine([duel.samples for duel in doubtful], events, _STAGE)
    rows = [
        (duel.move.path, side, duel.rival, *lead, _verdict(lead))
        for duel in duels
        for side, lead in leads[duel].items()
    ]
    frame = pd.DataFrame(rows, columns=["input", "side", "rival", *Estimate._fields, "verdict"])
    return frame.sort_values("mean", ascending=False).drop_duplicates(["input", "side"], ignore_index=True)


def _rivals(lab: Lab, ranking: Ranking, path: str, swing: float, is_major: bool) -> Iterator[str]:
    """A major input or a cost rate meets every rival. Another meets those that change what it belongs to, and the
    runner-up if the choice does."""
    scenario, (choice, *rivals) = lab.judge.written.scenario, ranking.allowed
    subject = subject_of(scenario, path)

    def bears_on(name: str) -> bool:
        own = path.startswith(f"strategies.{name}.")
        return own or any(subject_of(scenario, each) == subject for each in scenario.strategies.get(name) or {})

    for rival in rivals:
        in_reach = not lab.is_large or ranking.gap(rival, choice).mean < _OUT_OF_REACH * swing
        touched = bears_on(rival) or (rival == rivals[0] and bears_on(choice))
        if ((is_major or subject[0] == "costs") and (in_reach or rival == rivals[0])) or (touched and in_reach):
            yield rival


def _duels(lab: Lab, ranking: Ranking, move: Move, owner: Candidate, rivals: list[str]) -> Iterator[_Duel]:
    """`owner` is the move's own strategy, which is already simulated."""
    nominal, choice = ranking.candidates, ranking.order[0]
    moved = {move.owner: owner}
    for name in (choice, *rivals) if rivals else ():
        if name not in moved and move.owner != BASELINE:  # a strategy's own input leaves the others as they were
            moved[name] = nominal[name]
        elif name not in moved:
            with suppress(ScenarioError):
                moved[name] = lab.judge.candidate(move.scenario.strategy(name), nominal[name])
    for rival in (name for name in rivals if {name, choice} <= moved.keys()):
        yield _Duel(lab, move, rival, (moved[choice], moved[rival]), (nominal[choice], nominal[rival]))


def _verdict(lead: Estimate) -> str:
    return "overturns" if lead.low > 0 else "may overturn" if lead.high > 0 else "holds"
