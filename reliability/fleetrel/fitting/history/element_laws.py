"""The laws of one element: of its lives, of new and refurbished parts apart, and of its jobs' times and prices.

The means of times and prices are always the records' own.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import takewhile

import numpy as np
import pandas as pd

from fleetrel.fitting.columns import HOURS_IN, SetAside
from fleetrel.fitting.findings import ElementFit, JobAmounts
from fleetrel.fitting.inference.choice import TooFewFailuresError, fit_group
from fleetrel.fitting.inference.estimates import GroupFit, ParameterEstimate
from fleetrel.fitting.inference.families import Method
from fleetrel.fitting.inference.lives import Lives
from fleetrel.fitting.orders.actions import FAILURES, OPTIONS, REPAIRS
from fleetrel.fitting.orders.totals import hours_down

_CLEAR_GAIN = 4.0  # The AIC by which two laws must beat one law and a life factor.
_LEAST_JOBS = 5  # planned ones, to tell a failure's cost from a planned job's
_SAME_MEAN = 0.02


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


def with_prices(element: ElementFit, jobs: pd.DataFrame) -> ElementFit:
    """An element with the price of each option, and what a failure costs beyond that."""
    extra = _failure_cost(jobs)
    prices = jobs["cost"].fillna(0.0) - extra * jobs["action"].isin(FAILURES)
    return replace(element, prices=_by_option(prices, jobs), failure_cost=extra)


def _failure_cost(jobs: pd.DataFrame) -> float:
    """How much more a replacement costs after a failure than as planned, where the records clearly show it."""
    costs = jobs["cost"].fillna(0.0)
    gaps, variances = [], []
    for failure, *planned in (OPTIONS["new"], OPTIONS["refurbished"]):
        after, ahead = costs[jobs["action"] == failure], costs[jobs["action"].isin(planned)]
        if len(after) and len(ahead) >= _LEAST_JOBS:
            usual = float(np.var(ahead, ddof=1))
            own = float(np.var(after, ddof=1)) if len(after) > 1 else 0.0
            own = own if len(after) >= _LEAST_JOBS else max(own, usual)  # A few costs may agree by chance.
            gaps.append(after.mean() - ahead.mean())
            variances.append(own / len(after) + usual / len(ahead) + 1e-12)
    if not gaps:
        return 0.0
    weights = 1 / np.array(variances)
    extra = float(np.average(gaps, weights=weights))
    # Every failure is charged it, so it can't be more than the cheapest kind of failure costs in all.
    kinds = (REPAIRS, OPTIONS["new"][:1], OPTIONS["refurbished"][:1])
    cheapest = min(rows.fillna(0.0).mean() for kind in kinds if len(rows := jobs["cost"][jobs["action"].isin(kind)]))
    return max(min(extra, float(cheapest)), 0.0) if extra > 2 / math.sqrt(weights.sum()) else 0.0


def with_hours_down(element: ElementFit, jobs: pd.DataFrame, own_dates: bool) -> ElementFit:
    """A law fitted to the jobs' durations is kept if its mean is theirs, and no dates say when they really ended."""
    recorded = _by_option(jobs["hours"], jobs)
    whole = _by_option(hours_down(jobs), jobs)
    return replace(
        element,
        hours_down={
            option: replace(hours, mean=whole[option].mean)
            for option, hours in recorded.items()
            if own_dates or not math.isclose(_mean_hours(element, option), hours.mean, rel_tol=_SAME_MEAN)
        },
    )


def _mean_hours(element: ElementFit, option: str) -> float:
    time = element.times.get(option, math.nan)
    if isinstance(time, GroupFit):
        time = time.chosen.sensor.mean if time.chosen.sensor else math.nan
    return time * HOURS_IN.get(element.time_unit or "", math.nan)


def _by_option(values: "pd.Series[float]", jobs: pd.DataFrame) -> dict[str, JobAmounts]:
    found = {option: JobAmounts.of(values[jobs["action"].isin(actions)]) for option, actions in OPTIONS.items()}
    return {option: amounts for option, amounts in found.items() if amounts}
