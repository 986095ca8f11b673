"""One element's lives, derived from the jobs done at each of its positions."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from fleetrel.fitting.inference.lives import Indices, Lives
from fleetrel.fitting.orders.actions import FAILURES, OPTIONS, PLANNED, REPAIRS, Action
from fleetrel.fitting.orders.windows import Spells
from fleetrel.sensors.sources import Floats

_END = -1


class Renewals(NamedTuple):
    """What one element's jobs show of its parts."""

    lives: Lives
    planned_ages: Floats
    """The ages at which working parts were replaced."""
    unused: dict[str, Indices]
    """The lines of the failures that end no life, by reason."""


def derive_lives(jobs: pd.DataFrame, spells: Spells, watched: Indices, count: int) -> Renewals:
    """The lives of one element's parts, through the spells that are `watched`: those of the vehicles that have it.

    A run goes from each job at a position to the next. It counts if the part's fitting was seen.
    """
    events = _events(jobs.assign(action=jobs["action"].where(jobs["trusted"], Action.UNKNOWN)), spells, watched, count)
    slot, action, meter, line = (events[key].to_numpy() for key in ("slot", "action", "meter", "line"))
    opens = np.flatnonzero(action != _END)
    repaired = np.isin(action, REPAIRS)
    fitted = np.maximum.accumulate(np.where(repaired, 0, np.arange(len(action))))[opens]
    fitting, closing = action[fitted], action[opens + 1]
    length = meter[opens + 1] - meter[opens]
    entry = np.maximum(spells.start[slot[opens] // count] - meter[opens], 0.0)

    known = (fitting != Action.UNKNOWN) & ~np.isin(slot[opens] // count, _muddled(jobs))
    failed, used = np.isin(closing, FAILURES), length > entry
    refurbished = np.isin(fitting, OPTIONS["refurbished"])
    lives = replace(Lives.of(length, entry, failed & used), repaired=repaired[opens], refurbished=refurbished)
    unused = {
        "the part's age is not known, so this failure ends no life": failed & ~known,
        "there was no use since the last job, so this failure ends no life": failed & known & ~used,
    }
    lines = {reason: line[opens + 1][runs] for reason, runs in unused.items()}
    planned_ages = (meter[opens + 1] - meter[fitted])[known & np.isin(closing, PLANNED)]
    return Renewals(lives[known & (closing != Action.UNKNOWN)], planned_ages, lines)


def _muddled(jobs: pd.DataFrame) -> Indices:
    """The spells with a job that has neither date nor reading, and so may lie within any life."""
    return jobs.loc[jobs["meter"].isna() & jobs["day"].isna(), "spell"].to_numpy()


def _events(jobs: pd.DataFrame, spells: Spells, watched: Indices, count: int) -> pd.DataFrame:
    """Each slot's start, jobs and end, in order. A slot is one position through one spell."""
    places = pd.factorize(jobs["position"].where(jobs["position"] >= 0))[0] if count > 1 else 0
    jobs = jobs.assign(slot=jobs["spell"] * count + places, place=places)
    # A job at an unnamed position may have been at any of them.
    vague = jobs[jobs["place"] < 0].assign(action=Action.UNKNOWN)
    vague = vague.loc[vague.index.repeat(count)]
    vague["slot"] = vague["spell"] * count + np.arange(len(vague)) % count
    jobs = pd.concat([jobs[jobs["place"] >= 0], vague]).sort_index(kind="stable")

    slots = (watched[:, None] * count + np.arange(count)).ravel()
    first_part = np.where(spells.from_new[watched], Action.PLANNED_NEW, Action.UNKNOWN).repeat(count)
    starts = pd.DataFrame({"slot": slots, "action": first_part, "meter": 0.0, "line": 0})
    ends = pd.DataFrame({"slot": slots, "action": _END, "meter": spells.end[watched].repeat(count), "line": 0})
    return pd.concat([starts, jobs[starts.columns], ends]).sort_values("slot", kind="stable")
