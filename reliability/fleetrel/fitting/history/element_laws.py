"""The laws of one element: of its lives, of new and refurbished parts apart, and of its jobs' times."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import takewhile

import numpy as np
import pandas as pd

from fleetrel.fitting.columns import SetAside
from fleetrel.fitting.findings import ElementFit
from fleetrel.fitting.inference.choice import TooFewFailuresError, fit_group
from fleetrel.fitting.inference.estimates import GroupFit, ParameterEstimate
from fleetrel.fitting.inference.families import Method
from fleetrel.fitting.inference.lives import Lives
from fleetrel.fitting.orders.actions import OPTIONS

_CLEAR_GAIN = 4.0  # The AIC by which two laws must beat one law and a life factor.


@dataclass
class ElementLaws:
    """Fits one element's laws, and gathers what was and wasn't found."""

    name: str
    method: Method
    unit: str | None
    groups: dict[str, GroupFit] = field(default_factory=dict)
    """Those beside the element's own life."""
    refused: dict[str, str] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)
    _lives: Lives = field(init=False)

    def best(self, lives: Lives, count: int) -> ElementFit:
        """The element under the law that fits its lives best. Raises TooFewFailuresError where none can be fitted."""
        self._lives = self._usable(lives)
        best = fit_group(self.name, self._lives, self.method, self.unit)
        return ElementFit(best, count, self._apart(self._lives, best) if best.life_factor else None)

    def rivals(self, best: ElementFit) -> Iterator[ElementFit]:
        """The element under each other law that beats a constant rate, best first, without intervals."""
        tried = {best.life.law}
        for fit in takewhile(lambda fit: fit.law != "exponential", best.life.candidates):
            if not fit.problem and fit.law not in tried and best.life.law != "exponential":
                tried.add(fit.law)
                exact = {name: ParameterEstimate(value, value, value, 0.0) for name, value in fit.values.items()}
                life = replace(best.life, chosen=fit, estimates=exact, correlations=())
                yield replace(best, life=life, own_lives=None)

    def with_intervals(self, rival: ElementFit) -> ElementFit:
        """One of the `rivals`, fitted in full."""
        method = replace(self.method, law=rival.life.law, kijima=rival.life.chosen.kijima)
        life = fit_group(self.name, self._lives, method, self.unit)
        others = (life.chosen if fit is rival.life.chosen else fit for fit in rival.life.candidates)
        return replace(rival, life=replace(life, candidates=tuple(others)))

    def times(self, jobs: pd.DataFrame, unit: str, set_aside: SetAside) -> dict[str, GroupFit | float]:
        """The law of each option's durations, or the duration if it never varies."""
        times: dict[str, GroupFit | float] = {}
        for option, actions in OPTIONS.items():
            done = jobs[jobs["action"].isin(actions)]
            untimed = ~(done["duration"] >= 0)
            lines = done.loc[untimed, "line"].drop_duplicates()
            set_aside.add(lines, "it has no duration; the job counts, with the mean time")
            durations = done.loc[~untimed, "duration"].to_numpy()
            if not durations.all():  # No law gives a time of 0, so the records' mean and spread will stand.
                continue
            method = replace(self.method, law=None)
            if len(durations) and np.ptp(durations) == 0:
                times[option] = float(durations[0])
            elif len(durations) and (time := self._fit(f"{option} time", Lives.of(durations), method, unit)):
                times[option] = time
        return times

    def _usable(self, lives: Lives) -> Lives:
        if not lives[~lives.refurbished].failures:
            if lives.failures:
                alone = replace(lives[lives.refurbished], refurbished=np.zeros(lives.refurbished.sum(), dtype=bool))
                self._fit("refurbished parts", alone, self.method, self.unit)
            raise TooFewFailuresError("no new part of known age has failed")
        if lives.refurbished.any() and not lives[lives.refurbished].failures:
            self.remarks.append("No refurbished part has failed, so their lives are left out.")
            return lives[~lives.refurbished]
        return lives

    def _apart(self, lives: Lives, joint: GroupFit) -> tuple[GroupFit, GroupFit] | None:
        """Fit new and refurbished parts apart. Return their laws if a life factor can't stand for them."""
        restoration, kijima = joint.chosen.values.get("restoration", 0.0), joint.chosen.kijima
        new, refurbished = (
            self._fit(role, lives[kind].as_new(restoration, kijima or 1), self.method, self.unit)
            for role, kind in (("new parts", ~lives.refurbished), ("refurbished parts", lives.refurbished))
        )
        if not (new and refurbished):
            return None
        apart = new.chosen.aic + refurbished.chosen.aic + 2 * bool(kijima)
        return (new, refurbished) if apart <= joint.chosen.aic - _CLEAR_GAIN else None

    def _fit(self, role: str, lives: Lives, method: Method, unit: str | None) -> GroupFit | None:
        name = f"{self.name} ({role})"
        try:
            self.groups[name] = fit_group(name, lives, method, unit, role)
        except TooFewFailuresError as refusal:
            self.refused[name] = str(refusal)
        return self.groups.get(name)
