"""One element's model: the law of its lives if one reproduces the records, and otherwise a rate."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from fleetrel.errors import InputError
from fleetrel.fitting.columns import first_few
from fleetrel.fitting.findings import ElementFit, Inspected, Recorded, ServiceFit
from fleetrel.fitting.history import rates
from fleetrel.fitting.history.calibration import Target
from fleetrel.fitting.history.element_laws import ElementLaws, with_hours_down, with_prices
from fleetrel.fitting.history.evidence import LifeEvidence, Servicing, inspection_of, look_like_finds
from fleetrel.fitting.history.renewals import STILL_FITTED, derive_lives
from fleetrel.fitting.history.servicing import on_service_day
from fleetrel.fitting.history.unlike import Classes
from fleetrel.fitting.history.years import LastYears, Tally
from fleetrel.fitting.inference import curves
from fleetrel.fitting.inference.choice import TooFewFailuresError
from fleetrel.fitting.inference.estimates import GroupFit
from fleetrel.fitting.inference.families import Method
from fleetrel.fitting.orders.actions import BY_AGE, FAILURES, JOBS, OPTIONS, PLANNED, REPAIRS, Action
from fleetrel.fitting.orders.orders import OTHER
from fleetrel.fitting.orders.reading import JobHistory

_MOST_PARTS_IN_ALL = 10_000_000
_WORST_NAMED = 5  # vehicles


class ElementFitter:
    """Fits one element of one type of vehicle."""

    def __init__(
        self,
        history: JobHistory,
        recorded: Recorded,
        name: str,
        vehicle_type: str,
        rows: pd.DataFrame,
        method: Method,
        services: Mapping[str, ServiceFit],
    ) -> None:
        self.history, self.name, self.rows, self.method = history, name, rows, method
        self.laws = ElementLaws(name, method, history.unit)
        self.jobs = rows[rows["action"].isin(JOBS)]
        self._by_action = np.bincount(rows["action"], minlength=len(Action))
        self.vehicles = history.vehicles_of(vehicle_type)
        self.spells = np.flatnonzero((history.vehicles["type"] == vehicle_type).to_numpy()[history.spells.vehicle])
        self.count = self._count(history.counts[rows["element"].iloc[0]])
        self.renewals = derive_lives(rows, history, self.spells, self.count)
        counts = self._done(*FAILURES), self._done(*BY_AGE), self.renewals.planned_ages, self._done(Action.FOUND)
        self.target = Target(name, vehicle_type, history, recorded, *counts, services)
        self.evidence = LifeEvidence(self.renewals.runs[self.renewals.runs.known])
        self._as_recorded = self.evidence.runs.lives

    def examine(self, servicing: Servicing, pairs: int, elements: int) -> None:
        """Look for what services and bad spells did to the lives, among so many `pairs` and `elements` in all."""
        evidence, visits = self.evidence, servicing.visits
        if self.target.finds:
            evidence = evidence.with_finds(self._inspected(visits))
        if self._why_no_lives():
            self.evidence = replace(evidence, runs=evidence.runs[np.zeros(0, dtype=int)])
            return
        if self._as_recorded.repaired.any() or self._as_recorded.refurbished.any():
            with suppress(TooFewFailuresError):
                weibull = next(fit for fit in self._recorded_law.life.candidates if fit.law == "weibull")
                evidence = replace(evidence, weibull=weibull)
        if not self.target.finds and self.method.law in (None, "weibull"):
            evidence = evidence.with_services(self.renewals.runs, servicing, self.name, pairs, self.method.confidence)
        self.evidence = evidence.without_bad_spell(elements)
        self.laws.remarks += self._maintenance_remarks(servicing)

    def fit(self, classes: Classes | None) -> ElementFit:
        """The element as it is maintained today, in easy use if the vehicles fall into `classes`."""
        binding = self.evidence.has_all_failures and not self.target.finds
        hard_use = classes.hard_use(self.vehicles) if classes else None
        self.target = replace(self.target, hard_use=hard_use, binding=binding)
        try:
            element = self._by_lives(classes)
            self._set_aside_unused()
            self.laws.remarks += self.evidence.remarks(self.history.unit or "")
        except TooFewFailuresError as reason:
            element = self._by_rate(str(reason))
        return with_prices(element, self.jobs) if self.history.read_as.costs else element

    def tally(self, element: ElementFit, years: LastYears) -> Tally:
        """Its failures in each of the last `years`, and those that a law like the fitted `element`'s expects."""
        life, vehicles, evidence = element.life, self.vehicles, self.evidence
        steady = life.law == "exponential" and evidence.has_all_failures
        if steady or life.role == "rate" or not evidence.testable:
            failed_on = self.jobs["day"][self.jobs["action"].isin(FAILURES)].dropna().to_numpy()
            days, ages = vehicles[["first_day", "last_day"]].to_numpy().T, vehicles["age"].fillna(0.0)
            shape = life.parameters.get("shape", 1.0) if life.role == "rate" else 1.0
            shares = years.wear(days, np.array([ages, ages + vehicles["use"]]), shape)
        else:
            runs, exposure = evidence.runs, evidence.exposure
            readings = runs.end - np.fmax(runs.lives.length - runs.lives.entry, 0.0), runs.end
            days = np.array([self.history.day_at(runs.spell, meter) for meter in readings])
            failed_on = days[1][exposure.failed]
            shares = years.wear(days, np.array([exposure.entry, exposure.exit]), evidence.frail.shape)
        return Tally(years.count(failed_on), len(failed_on) * np.nan_to_num(shares), steady)

    def latest_ages(self, element: ElementFit) -> pd.DataFrame:
        """By vehicle and position, the age of each part now fitted: its virtual age, unless it is replaced by age."""
        runs = self.renewals.runs[self.renewals.runs.known]
        ages = runs.end - runs.fitted_at
        if self.evidence.effect and not element.replace_at:
            runs = self.evidence.effect.runs
            ages = runs.lives.length
        elif element.life.restoration and not element.replace_at:
            kijima = element.life.chosen.kijima or 1
            ages = runs.lives.virtual_ages(element.life.restoration.value, kijima) + runs.lives.length
        fitted = (runs.closing == STILL_FITTED) & (runs.spell == self.history.spells.last[runs.vehicle])
        parts = pd.DataFrame({"vehicle": runs.vehicle, "position": runs.position + 1, "age": ages})[fitted]
        by_position: pd.DataFrame = parts.groupby(["vehicle", "position"])["age"].last().unstack()
        return by_position.reindex(columns=range(1, self.count + 1))

    def mean_cumulative(self) -> pd.DataFrame:
        """The mean failures of a vehicle by its age."""
        (ages, vehicles), (starts, ends) = self._aged_failures(), self._first_spells()
        curve = curves.mean_cumulative(ages, vehicles, starts, ends, self.method.confidence)
        curve.insert(0, "group", self.name)
        return curve

    def _inspected(self, visits: pd.DataFrame) -> Inspected:
        if visits.empty:
            raise InputError(
                f"{self.history.source}: '{self.name}' has jobs that are `found`, but no service to find them; "
                "map the inspections' code to service, or these jobs to planned new"
            )
        finds = self.jobs[self.jobs["action"] == Action.FOUND]
        return inspection_of(finds, self.target.failures, visits, self.vehicles["use"].sum())

    def _maintenance_remarks(self, servicing: Servicing) -> Iterator[str]:
        runs = self.renewals.runs
        planned = runs[np.isin(runs.closing, BY_AGE)]
        at_services = on_service_day(planned, servicing.visits).mean() if len(planned) else 0.0
        if look_like_finds(self.renewals.planned_ages, at_services):
            yield (
                "Its planned replacements come at services, and at no regular age. If they follow an inspection, map "
                "their code to found. As planned new, they count as sound parts, and the lives come out too long."
            )

    def _why_no_lives(self) -> str | None:
        if self.history.elements[self.rows["element"].iloc[0]] == OTHER:
            return "its jobs are on many different parts"
        if self.count > 1 and (self.rows["position"] < 0).all():
            return f"with no `position`, the lives of its {self.count} parts can't be told apart"
        return None

    @cached_property
    def _recorded_law(self) -> ElementFit:
        return self.laws.best(self._as_recorded, self.count)

    def _best_law(self, classes: Classes | None) -> ElementFit:
        evidence = self.evidence
        lives = classes.in_easy_use(evidence.runs) if classes else evidence.runs.lives
        if lives is self._as_recorded:
            return self._recorded_law
        if evidence.effect is None:
            return replace(self.laws.best(lives, self.count), inspected=evidence.inspected)
        self.laws.method = replace(self.method, law="weibull")
        best = self.laws.best(lives, self.count)
        life = evidence.effect.added_to(best.life)
        return replace(best, life=life, own_lives=None, rejuvenated_by=evidence.effect.services)

    def _by_lives(self, classes: Classes | None) -> ElementFit:
        """Under the best law that gives the recorded count of failures. A law that was asked for always stands."""
        if reason := self._why_no_lives():
            raise TooFewFailuresError(reason)
        best = self._as_maintained(self._best_law(classes))
        # The guess of a fleet's size is for one type with no wear-out. Otherwise the count can't test the lives.
        count_unknown = self.history.size_guessed and (best.life.wears_out or self.history.read_as.by)
        if self.method.law or count_unknown or self.target.met_by(best):
            if best.own_lives:
                self.laws.remarks += ["Refurbished parts fail in a pattern of their own, so each kind keeps its law."]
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
        """As a rate of failures, given the `reason` why no law of its lives will do."""
        inspected, hard_use = self.evidence.inspected, self.target.hard_use
        failures, use = self.target.failures + self.target.finds, self.vehicles["use"]
        # Where the fleet's size is guessed from them, only the failures after each vehicle's first tell its rate.
        seen = self.jobs["vehicle"].nunique() * self.history.size_guessed
        group = self._trend() or rates.constant_rate(
            self.name, failures, self.count * use.sum(), self.history.unit, self.method.confidence, seen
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
            excess = pd.Series(by_vehicle - use * by_vehicle.sum() / use.sum()).nlargest(_WORST_NAMED)
            notes.append(
                "Vehicles differ: they fail at clearly different rates, and the rate and its interval are of their "
                f"mean. The furthest above it are {first_few(self.vehicles['name'][excess.index[excess > 0]])}."
            )
        shape = group.parameters.get("shape", 1.0)
        in_easy_use = hard_use.mean_hazard(shape) ** (1 / shape) if hard_use else 1.0
        life = replace(group, notes=tuple(notes))
        return self._as_maintained(ElementFit(life, self.count, calibration=in_easy_use, inspected=inspected))

    def _trend(self) -> GroupFit | None:
        """Only where ages are known, and no job ever renews a part."""
        ages, use = self.vehicles["age"].to_numpy(), self.vehicles["use"].to_numpy()
        allowed, never_renewed = self.method.law in (None, "weibull"), self._done(*REPAIRS) == len(self.jobs)
        if not (allowed and never_renewed) or np.isnan(ages).any():
            return None
        failed_at, vehicles = self._aged_failures()
        watched = self._first_spells()
        if not self.history.read_as.date and self.history.read_as.roster is None:  # the rows that close a spell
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
        element = with_hours_down(element, self.jobs, own_dates=bool(self.history.read_as.back_in_service))
        return self.target.with_policy(element)

    @cached_property
    def _times(self) -> dict[str, GroupFit | float]:
        unit = self.history.time_unit
        return self.laws.times(self.jobs, unit, self.history.set_aside) if unit else {}

    def _done(self, *actions: Action) -> int:
        return int(self._by_action[list(actions)].sum())

    def _count(self, given: int | None) -> int:
        """How many parts a vehicle has: as `given`, or else as many as the jobs show."""
        positions = self.rows["position"]
        seen = positions[positions >= 0].nunique()
        at_once = 1 if seen else int(self.jobs["at_once"].max())
        count = given or max(seen, at_once)
        if count < seen:
            raise InputError(
                f"{self.history.source}: '{self.name}' has jobs at {seen} positions, but `counts` gives it {count}"
            )
        if count * max(len(self.spells), int((positions < 0).sum())) > _MOST_PARTS_IN_ALL:
            raise InputError(
                f"'{self.name}' has over {_MOST_PARTS_IN_ALL:,} parts in all; check `position` and `counts`"
            )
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
