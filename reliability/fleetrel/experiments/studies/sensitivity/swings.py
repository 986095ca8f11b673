"""How far each input moves the metric."""

from collections.abc import Mapping, Sequence

import pandas as pd

from fleetrel.experiments.advice.candidates import Candidate
from fleetrel.experiments.estimation.intervals import Estimate
from fleetrel.experiments.studies.sensitivity.moves import EVENTS, Lab, Move, Pair

_PRECISION = 0.01  # of the largest swing
_STAGE = "Moving inputs"


def measure(lab: Lab, moves: Sequence[Move], nominal: Mapping[str, Candidate]) -> dict[Move, Pair]:
    """For each move, its strategy with the input moved and as written. The largest swings get the most replications."""
    pairs = {
        move: (lab.judge.candidate(move.scenario.strategy(move.owner), like=nominal[move.owner]), nominal[move.owner])
        for move in moves
    }
    samples = {move: lab.samples(move, pair) for move, pair in pairs.items()}
    every = list(dict.fromkeys(each for group in samples.values() for each in group))
    lab.simulate(every, lab.first_count(len(moves)), _STAGE)
    spent = sum(each.count * lab.runner.effort(each) for each in every if each.count)
    events = max(EVENTS - spent, EVENTS / 4)
    while events and not (lab.fixed or lab.runner.interrupted):
        gaps = {m: lab.judge_for(m).gaps(*p, lab.runner.confidence, noise_only=True)[-1] for m, p in pairs.items()}
        enough = 2 * _PRECISION * max(abs(gap.mean) for gap in gaps.values())
        doubtful = [move for move, gap in gaps.items() if gap.high - gap.low > enough]
        doubtful.sort(key=lambda move: -abs(gaps[move].mean) - gaps[move].se)
        events = lab.refine([samples[move] for move in doubtful], events, _STAGE)
    return {move: pair for move, pair in pairs.items() if all(each.count for each in samples[move])}


def swings_frame(lab: Lab, pairs: Mapping[Move, Pair]) -> pd.DataFrame:
    rows = [
        (move.path, side, *change)
        for move, pair in pairs.items()
        for side, change in move.sides(lab.judge_for(move).difference(*pair))
    ]
    frame = pd.DataFrame(rows, columns=["input", "side", *Estimate._fields])
    by_input = frame.groupby("input")["mean"]
    frame["swing"] = by_input.transform("max").clip(lower=0) - by_input.transform("min").clip(upper=0)
    return frame.sort_values("swing", ascending=False, kind="stable", ignore_index=True)
