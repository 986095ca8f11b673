"""All that one element's jobs tell: its life, its options' effects and their times."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from fleetrel.errors import InputError
from fleetrel.fitting.columns.rows import SetAside
from fleetrel.fitting.history.renewals import derive_lives
from fleetrel.fitting.inference import curves
from fleetrel.fitting.inference.choice import TooFewFailuresError, fit_group
from fleetrel.fitting.inference.estimates import ElementFit, GroupFit
from fleetrel.fitting.inference.families import Method
from fleetrel.fitting.inference.lives import Lives
from fleetrel.fitting.orders.actions import FAILURES, OPTIONS, Action
from fleetrel.fitting.orders.windows import Spells

MOST_PARTS = 10_000_000
_CLEARLY = 4.0  # The AIC by which two laws must beat one law and a life factor.


@dataclass
class ElementFitter:
    """Fits a history's elements one by one, and gathers the results."""

    file: str
    spells: Spells
    method: Method
    unit: str | None
    time_unit: str | None
    set_aside: SetAside
    groups: dict[str, GroupFit] = field(default_factory=dict)
    refused: dict[str, str] = field(default_factory=dict)
    elements: dict[str, ElementFit] = field(default_factory=dict)
    mean_cumulative: list[pd.DataFrame] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    def add(self, name: str, jobs: pd.DataFrame, count: int | None) -> None:
        count = self._count(name, jobs, count)
        self._add_curve(name, jobs[jobs["action"].isin(FAILURES)])
        lives = self._lives(name, jobs, count)
        life = None if lives is None else self._fit(name, "life", lives, self.method, self.unit)
        own_lives = self._apart(name, lives, life) if lives is not None and life and life.life_factor else None
        times = self._times(name, jobs) if self.time_unit else {}
        if life:
            done = np.bincount(jobs["action"], minlength=len(Action))
            used = {option: int(done[actions[0]]) for option, actions in OPTIONS.items() if done[list(actions)].any()}
            self.elements[name] = ElementFit(life, count, own_lives, times, self.time_unit, used)

    def _count(self, name: str, jobs: pd.DataFrame, given: int | None) -> int:
        seen = jobs.loc[jobs["position"] >= 0, "position"].nunique()
        count = given or max(seen, 1)
        if count < seen:
            raise InputError(f"{self.file}: '{name}' has jobs at {seen} positions, but `counts` gives it {count}")
        if count * max(len(self.spells.start), int((jobs["position"] < 0).sum())) > MOST_PARTS:
            raise InputError(f"'{name}' has over {MOST_PARTS:,} parts in all; check `position` and `counts`")
        if seen and not given:
            self.remarks.append(f"{name}: Jobs name {seen} of its positions; if it has more, set `counts`.")
        return count

    def _add_curve(self, name: str, failures: pd.DataFrame) -> None:
        """After a reset a vehicle's age is not known, so only its first spell counts."""
        spells = self.spells
        first = failures[failures["spell"] < spells.vehicles]
        first = first[first["meter"] > spells.start[first["spell"]]]
        starts, ends = spells.start[: spells.vehicles], spells.end[: spells.vehicles]
        curve = curves.mean_cumulative(
            first["meter"].to_numpy(), first["spell"].to_numpy(), starts, ends, self.method.confidence
        )
        curve.insert(0, "group", name)
        self.mean_cumulative.append(curve)

    def _lives(self, name: str, jobs: pd.DataFrame, count: int) -> Lives | None:
        if count > 1:
            vague = jobs["position"] < 0
            if vague.all():
                self.refused[name] = f"it has {count} parts, and with no `position` their lives can't be told apart"
                return None
            reason = "the position is blank; the lives that it may have ended or begun are left out"
            self.set_aside.add(self.file, jobs.loc[vague, "line"], reason)
        lives, unused = derive_lives(jobs, self.spells, count)
        for reason, lines in unused.items():
            self.set_aside.add(self.file, lines, reason)
        if lives.failures and not lives[~lives.refurbished].failures:
            alone = replace(lives[lives.refurbished], refurbished=np.zeros(lives.refurbished.sum(), dtype=bool))
            self._fit(name, "refurbished parts", alone, self.method, self.unit)
            self.refused[name] = "no new part of known age has failed"
            return None
        if lives.refurbished.any() and not lives[lives.refurbished].failures:
            self.remarks.append(f"{name}: No refurbished part has failed, so their lives are left out.")
            return lives[~lives.refurbished]
        return lives

    def _apart(self, name: str, lives: Lives, joint: GroupFit) -> tuple[GroupFit, GroupFit] | None:
        """Fit new and refurbished parts apart. Return their laws if a life factor can't stand for them."""
        restoration, kijima = joint.chosen.values.get("restoration", 0.0), joint.chosen.kijima
        new, refurbished = (
            self._fit(name, role, lives[kind].as_new(restoration, kijima or 1), self.method, self.unit)
            for role, kind in (("new parts", ~lives.refurbished), ("refurbished parts", lives.refurbished))
        )
        if not (new and refurbished):
            return None
        if new.chosen.aic + refurbished.chosen.aic + 2 * bool(kijima) > joint.chosen.aic - _CLEARLY:
            return None
        self.remarks.append(f"{name}: Refurbished parts fail in a pattern of their own, so each kind keeps its law.")
        return new, refurbished

    def _times(self, name: str, jobs: pd.DataFrame) -> dict[str, GroupFit | float]:
        times: dict[str, GroupFit | float] = {}
        for option, actions in OPTIONS.items():
            done = jobs[jobs["action"].isin(actions)]
            timed = done["duration"] > 0
            self.set_aside.add(
                self.file, done.loc[~timed, "line"], "it has no duration, so it is left out of the times"
            )
            durations = done.loc[timed, "duration"].to_numpy()
            method = replace(self.method, law=None)
            if len(durations) and np.ptp(durations) == 0:
                times[option] = float(durations[0])
            elif len(durations) and (
                time := self._fit(name, f"{option} time", Lives.of(durations), method, self.time_unit)
            ):
                times[option] = time
        return times

    def _fit(self, element: str, role: str, lives: Lives, method: Method, unit: str | None) -> GroupFit | None:
        name = element if role == "life" else f"{element} ({role})"
        try:
            self.groups[name] = fit_group(name, lives, method, unit, role)
        except TooFewFailuresError as refusal:
            self.refused[name] = str(refusal)
        return self.groups.get(name)
