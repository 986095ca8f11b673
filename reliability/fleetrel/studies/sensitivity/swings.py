"""How far each input moves the metric."""

from collections.abc import Mapping

import pandas as pd

from fleetrel.statistics.intervals import Estimate
from fleetrel.studies.sensitivity.moves import EVENTS, Lab, Move, Pair

_PRECISION = 0.01  # of the largest swing
STAGE = "Moving inputs"


def measure(lab: Lab, pairs: Mapping[Move, Pair]) -> dict[Move, Estimate]:
    """Each move's effect, on its own. The largest swings get the most replications."""
    samples = {move: lab.samples(move, pair) for move, pair in pairs.items()}
    every = list(dict.fromkeys(each for group in samples.values() for each in group))
    lab.simulate(every, lab.first_count(len(pairs)), STAGE)
    spent = sum(each.count * lab.runner.effort(each) for each in every if each.count)
    events = max(EVENTS - spent, EVENTS / 4)
    while events and not (lab.fixed or lab.runner.interrupted):
        gaps = {m: lab.judge_for(m).gaps(*p, lab.runner.confidence, noise_only=True)[-1] for m, p in pairs.items()}
        enough = 2 * _PRECISION * max(abs(gap.mean) for gap in gaps.values())
        doubtful = [move for move, gap in gaps.items() if gap.high - gap.low > enough]
        doubtful.sort(key=lambda move: -abs(gaps[move].mean) - gaps[move].se)
        events = lab.refine([samples[move] for move in doubtful], events, STAGE)
    done = (move for move in pairs if all(each.count for each in samples[move]))
    return {move: lab.judge_for(move).difference(*pairs[move]) for move in done}


def swings_frame(effects: Mapping[Move, Estimate]) -> pd.DataFrame:
    rows = [(move.path, side, *change) for move, effect in effects.items() for side, change in move.sides(effect)]
    frame = pd.DataFrame(rows, columns=["input", "side", *Estimate._fields])
    by_input = frame.groupby("input")["mean"]
    frame["swing"] = by_input.transform("max").clip(lower=0) - by_input.transform("min").clip(upper=0)
    return frame.sort_values("swing", ascending=False, kind="stable", ignore_index=True)
