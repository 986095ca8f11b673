"""One element's lives, derived from the jobs done at each of its positions."""

from dataclasses import dataclass, fields, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from fleetrel.fitting.inference.lives import Indices, Lives, Mask
from fleetrel.fitting.orders.actions import BY_AGE, FAILURES, OPTIONS, REPAIRS, Action
from fleetrel.fitting.orders.reading import JobHistory
from fleetrel.fitting.orders.windows import Spells
from fleetrel.sensors.sources import Floats

STILL_FITTED = -1


@dataclass(frozen=True, eq=False)
class Runs:
    """Runs of use, each from one job at a position to the next, with where and when they took place."""

    lives: Lives
    known: Mask
    """Whether the part's fitting was seen."""
    vehicle: Indices
    spell: Indices
    position: Indices
    part: Indices
    """A number that a part's runs share."""
    fitted_at: Floats
    start: Floats
    end: Floats
    """These three are readings of the meter."""
    fitted_on: Floats
    ended_on: Floats
    """These two are days, or NaN."""
    closing: Indices
    """The action that ended it, or `STILL_FITTED`."""

    def __getitem__(self, runs: Mask | Indices) -> "Runs":
        return Runs(*(getattr(self, field.name)[runs] for field in fields(self)))

    def __len__(self) -> int:
        return len(self.lives)


class Renewals(NamedTuple):
    """What one element's jobs show of its parts."""

    runs: Runs
    """With those of parts whose age isn't `known`."""
    planned_ages: Floats
    """The ages at which working parts were replaced."""
    unused: dict[str, Indices]
    """The lines of the failures that end no life, by reason."""


def derive_lives(jobs: pd.DataFrame, history: JobHistory, watched: Indices, count: int) -> Renewals:
    """The lives of one element's parts, through the spells that are `watched`: those of the vehicles that have it.

    A run goes from each job at a position to the next. It counts if the part's fitting was seen.
    """
    spells = history.spells
    events = _events(jobs.assign(action=jobs["action"].where(jobs["trusted"], Action.UNKNOWN)), spells, watched, count)
    slot, action, meter, day, line = (events[key].to_numpy() for key in ("slot", "action", "meter", "day", "line"))
    spell, position = np.divmod(slot, count)
    # Each run is opened by one event and closed by the next. Its part was fitted at the last that is no repair.
    opens = np.flatnonzero(action != STILL_FITTED)
    repaired = np.isin(action, REPAIRS)
    fitted = np.maximum.accumulate(np.where(repaired, 0, np.arange(len(action))))[opens]
    fitting, closing = action[fitted], action[opens + 1]
    length = meter[opens + 1] - meter[opens]
    entry = np.maximum(spells.start[spell[opens]] - meter[opens], 0.0)

    known = (fitting != Action.UNKNOWN) & ~np.isin(spell[opens], _spells_with_unplaced_jobs(jobs))
    failed, used = np.isin(closing, FAILURES), length > entry
    refurbished = np.isin(fitting, OPTIONS["refurbished"])
    lives = replace(Lives.of(length, entry, failed & used), repaired=repaired[opens], refurbished=refurbished)
    unused = {
        "the part's age is not known, so this failure ends no life": failed & ~known,
        "there was no use since the last job, so this failure ends no life": failed & known & ~used,
    }
    lines = {reason: line[opens + 1][runs] for reason, runs in unused.items()}
    planned_ages = (meter[opens + 1] - meter[fitted])[known & np.isin(closing, BY_AGE)]
    watched_then = meter[fitted] >= spells.start[spell[opens]]
    runs = Runs(
        lives=lives,
        known=known,
        vehicle=spells.vehicle[spell[opens]],
        spell=spell[opens],
        position=position[opens],
        part=fitted,
        fitted_at=meter[fitted],
        start=meter[opens],
        end=meter[opens + 1],
        fitted_on=np.where(watched_then, history.day_at(spell[opens], meter[fitted]), np.nan),
        ended_on=day[opens + 1],
        closing=closing,
    )
    return Renewals(runs[(closing != Action.UNKNOWN) & np.isfinite(length)], planned_ages, lines)


def _spells_with_unplaced_jobs(jobs: pd.DataFrame) -> Indices:
    """The spells with a job that has neither date nor reading, and so may lie within any life."""
    return jobs.loc[jobs["meter"].isna() & jobs["day"].isna(), "spell"].to_numpy()


def _events(jobs: pd.DataFrame, spells: Spells, watched: Indices, count: int) -> pd.DataFrame:
    """Each slot's start, jobs and end, in order. A slot is one position through one spell."""
    places = pd.factorize(jobs["position"].where(jobs["position"] >= 0), sort=True)[0] if count > 1 else 0
    jobs = jobs.assign(slot=jobs["spell"] * count + places, place=places)
    # A job at an unnamed position may have been at any of them.
    vague = jobs[jobs["place"] < 0].assign(action=Action.UNKNOWN)
    vague = vague.loc[vague.index.repeat(count)]
    vague["slot"] = vague["spell"] * count + np.arange(len(vague)) % count
    jobs = pd.concat([jobs[jobs["place"] >= 0], vague]).sort_index(kind="stable")

    slots = (watched[:, None] * count + np.arange(count)).ravel()
    first_part = np.where(spells.from_new[watched], Action.PLANNED_NEW, Action.UNKNOWN).repeat(count)
    starts = pd.DataFrame({"slot": slots, "action": first_part, "meter": 0.0, "day": np.nan, "line": 0})
    ends = pd.DataFrame({"slot": slots, "action": STILL_FITTED, "meter": spells.end[watched].repeat(count), "line": 0})
    return pd.concat([starts, jobs[starts.columns], ends]).sort_values("slot", kind="stable")
