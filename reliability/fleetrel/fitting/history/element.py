"""One element's model: the law of its lives if one reproduces the records, and otherwise a rate."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from fleetrel.errors import InputError
from fleetrel.fitting.columns import SetAside
from fleetrel.fitting.findings import ElementFit, Recorded
from fleetrel.fitting.history import amounts, rates
from fleetrel.fitting.history.calibration import Target
from fleetrel.fitting.history.renewals import derive_lives
from fleetrel.fitting.inference import curves
from fleetrel.fitting.inference.choice import TooFewFailuresError, fit_group
from fleetrel.fitting.inference.estimates import GroupFit, ParameterEstimate
from fleetrel.fitting.inference.families import Method
from fleetrel.fitting.inference.lives import Lives
from fleetrel.fitting.orders.actions import FAILURES, JOBS, OPTIONS, PLANNED, REPAIRS, Action
from fleetrel.fitting.orders.orders import OTHER
from fleetrel.fitting.orders.reading import JobHistory

_MOST_IN_ALL = 10_000_000
_CLEARLY = 4.0  # The AIC by which two laws must beat one law and a life factor.


class ElementFitter:
    """Fits one element of one type of vehicle."""

    def __init__(
        self, history: JobHistory, recorded: Recorded, name: str, vehicle_type: str, rows: pd.DataFrame, method: Method
    ) -> None:
        self.history, self.name, self.rows, self.method = history, name, rows, method
        self.laws = ElementLaws(name, method, history.unit)
        self.jobs = rows[rows["action"].isin(JOBS)]
        self.done = np.bincount(rows["action"], minlength=len(Action))
        self.vehicles = history.vehicles_of(vehicle_type)
        self.spells = np.flatnonzero((history.vehicles["type"] == vehicle_type).to_numpy()[history.spells.vehicle])
        self.count = self._count(history.counts[rows["element"].iloc[0]])
        self.renewals = derive_lives(rows, history.spells, self.spells, self.count)
        counts = self._done(*FAILURES), self._done(*PLANNED)
        self.target = Target(name, vehicle_type, history, recorded, *counts, self.renewals.planned_ages)

    def fit(self) -> ElementFit:
        """The element as it is maintained today."""
        try:
            element = self._by_lives()
            self._set_aside_unused()
        except TooFewFailuresError as reason:
            element = self._by_rate(str(reason))
        return amounts.with_prices(element, self.jobs) if self.history.read_as.costs else element

    def mean_cumulative(self) -> pd.DataFrame:
        """The mean failures of a vehicle by its age."""
        (ages, vehicles), (starts, ends) = self._aged_failures(), self._first_spells()
        curve = curves.mean_cumulative(ages, vehicles, starts, ends, self.method.confidence)
        curve.insert(0, "group", self.name)
        return curve

    def _by_lives(self) -> ElementFit:
        """Under the best law that gives the recorded count of failures. A law that was asked for always stands."""
        if self.history.elements[self.rows["element"].iloc[0]] == OTHER:
            raise TooFewFailuresError("its jobs are on many different parts")
        if self.count > 1 and (self.rows["position"] < 0).all():
            raise TooFewFailuresError(f"with no `position`, the lives of its {self.count} parts can't be told apart")
        best = self._as_maintained(self.laws.best(self.renewals.lives, self.count))
        if self.method.law or self.target.met_by(best):
            if best.own_lives:
                self.laws.remarks.append(
                    "Refurbished parts fail in a pattern of their own, so each kind keeps its law."
                )
            return best
        miss = f"the {best.life.law} law fits the lives best, but misses the count of failures"
        if other := next(filter(self.target.met_by, self.laws.rivals(best)), None):
            self.laws.remarks.append(f"The {other.life.law} law is chosen, since {miss}.")
            return self.target.with_policy(self.laws.with_intervals(other))
        if best.life.wears_out and (calibrated := self.target.calibrated(best)):
            self.laws.remarks.append(f"A scenario multiplies its lives by {calibrated.calibration:.2f}, since {miss}.")
            return calibrated
        raise TooFewFailuresError("no law of its lives gives the count of failures")

    def _by_rate(self, reason: str) -> ElementFit:
        failures, use = self.target.failures, self.vehicles["use"]
        group = self._trend() or rates.constant_rate(
            self.name, failures, self.count * use.sum(), self.history.unit, self.method.confidence
        )
        if not failures:
            notes = ["No part has failed, so the rate is that of half a failure in all the records."]
        elif group.law == "weibull":
            notes = [f"It is fitted as a trend with the vehicle's age, since {reason}."]
        else:
            notes = [f"It is fitted as a constant rate, which can't show wear-out, since {reason}."]
        failed = self.jobs["action"].isin(FAILURES)
        by_vehicle = np.bincount(self.jobs["vehicle"], failed, len(self.history.vehicles))[use.index].astype(float)
        constant = failures > 0 and group.law != "weibull"
        if constant and rates.differ_beyond_chance(by_vehicle, use.to_numpy()):
            notes.append("Vehicles fail at clearly different rates. The rate and its interval are of their mean.")
        return self._as_maintained(ElementFit(replace(group, notes=tuple(notes)), self.count))

    def _trend(self) -> GroupFit | None:
        """Only where ages are known, and no job ever renews a part."""
        ages, use = self.vehicles["age"].to_numpy(), self.vehicles["use"].to_numpy()
        allowed, never_renewed = self.method.law in (None, "weibull"), self._done(*REPAIRS) == len(self.jobs)
        if not (allowed and never_renewed) or np.isnan(ages).any():
            return None
        failed_at, vehicles = self._aged_failures()
        watched = self._first_spells()
        if self.history.read_as.meter and self.history.read_as.roster is None:  # the rows that close a spell
            failed_at = failed_at[failed_at < watched[1][vehicles]]
        lived = np.tile([ages, ages + use], self.count)
        return rates.trend(
            self.name, failed_at, watched, self.target.failures, lived, self.history.unit, self.method.confidence
        )

    def _as_maintained(self, element: ElementFit) -> ElementFit:
        """With the options that were used, their times, and today's planned replacement."""
        on_failure = {
            option: self._done(*set(actions) - set(PLANNED))
            for option, actions in OPTIONS.items()
            if self._done(*actions)
        }
        refurbishes = self._done(Action.PLANNED_REFURBISHED) > self._done(Action.PLANNED_NEW)
        road_calls = self._done(Action.ROAD_CALL) / max(self.target.failures, 1)
        replace_with = "refurbished" if refurbishes else "new"
        element = replace(element, on_failure=on_failure, replace_with=replace_with, road_calls=road_calls)
        element = replace(element, times=self._times, time_unit=self.history.time_unit)
        element = amounts.with_hours_down(element, self.jobs, own_dates=bool(self.history.read_as.back_in_service))
        return self.target.with_policy(element)

    @cached_property
    def _times(self) -> dict[str, GroupFit | float]:
        unit = self.history.time_unit
        return self.laws.times(self.jobs, unit, self.history.set_aside) if unit else {}

    def _done(self, *actions: Action) -> int:
        return int(self.done[list(actions)].sum())

    def _count(self, given: int | None) -> int:
        positions = self.rows["position"]
        seen = positions[positions >= 0].nunique()
        at_once = 1 if seen else int(self.jobs["at_once"].max())
        count = given or max(seen, at_once)
        if count < seen:
            raise InputError(
                f"{self.history.source}: '{self.name}' has jobs at {seen} positions, but `counts` gives it {count}"
            )
        if count * max(len(self.spells), int((positions < 0).sum())) > _MOST_IN_ALL:
            raise InputError(f"'{self.name}' has over {_MOST_IN_ALL:,} parts in all; check `position` and `counts`")
        if seen and not given:
            self.laws.remarks.append(f"Jobs name {seen} of its positions; if it has more, set `counts`.")
        if at_once > 1 and not given:
            self.laws.remarks.append(f"Up to {at_once} parts had a job at once; if it has more, set `counts`.")
        return count

    def _first_spells(self) -> np.ndarray:
        """Two rows: the start and end of each vehicle's first spell. After a reset, its age is not known."""
        spells = self.history.spells
        first = self.spells[self.spells < spells.vehicles]
        return np.array([spells.start[first], spells.end[first]])

    def _aged_failures(self) -> tuple[np.ndarray, np.ndarray]:
        """The failures within the first spells: each one's age, and its vehicle's place among those spells."""
        spells, jobs = self.history.spells, self.jobs
        failures = jobs[jobs["action"].isin(FAILURES) & (jobs["spell"] < spells.vehicles)]
        failures = failures[failures["meter"] > spells.start[failures["spell"]]]
        return failures["meter"].to_numpy(), np.searchsorted(self.spells, failures["spell"])

    def _set_aside_unused(self) -> None:
        vague = self.jobs.loc[(self.jobs["position"] < 0) & (self.count > 1), "line"].to_numpy()
        reason = "the position is blank; the job counts, but the lives that it may have ended or begun are left out"
        for why, lines in {reason: vague, **self.renewals.unused}.items():
            self.history.set_aside.add(lines, why)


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
        """The element under each other law, best first, without intervals. A constant rate needs no lives."""
        tried = {best.life.law, "exponential"}
        for fit in best.life.candidates:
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
            set_aside.add(
                done.loc[untimed, "line"].drop_duplicates(), "it has no duration; the job counts, with the mean time"
            )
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
        return (new, refurbished) if apart <= joint.chosen.aic - _CLEARLY else None

    def _fit(self, role: str, lives: Lives, method: Method, unit: str | None) -> GroupFit | None:
        name = f"{self.name} ({role})"
        try:
            self.groups[name] = fit_group(name, lives, method, unit, role)
        except TooFewFailuresError as refusal:
            self.refused[name] = str(refusal)
        return self.groups.get(name)
