"""An element's lives, allowing for what services, inspections and bad spells did to them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from fleetrel.fitting.findings import Inspected
from fleetrel.fitting.history.bad_spells import BadSpell, find_bad_spell
from fleetrel.fitting.history.renewals import Runs
from fleetrel.fitting.history.servicing import ServicedRuns, ServiceEffect, on_service_day
from fleetrel.fitting.inference.estimates import LawFit
from fleetrel.fitting.inference.frailty import Exposure, WeibullFit
from fleetrel.fitting.orders.actions import Action
from fleetrel.fitting.orders.orders import date_of
from fleetrel.sensors.sources import Floats

_LEAST_FAILURES = 10
_CHANCE_OF_FINDING = 0.9
"""Of a defect that shows. One interval can't tell this from the warning, so it is assumed."""
_REGULAR = 0.1  # of the finds, which a service must make to count as an inspection
_LEAST_PLANNED = 10
_MOSTLY = 0.8
_SPREAD = 0.2  # The quartiles' distance, as a share of the median, past which ages follow no rule.


@dataclass(frozen=True, eq=False)
class Servicing:
    """The services of one type of vehicle."""

    visits: pd.DataFrame
    """Their jobs, each with its service's `name` and its vehicle's `daily_use`."""
    stated: Mapping[str, Sequence[str]]
    """By element, the services that the user says prevent its failures."""
    unstated: tuple[str, ...]
    """Those of which the user said nothing, whose effects are tested for."""

    @property
    def candidates(self) -> list[tuple[str, ...]]:
        """Each unstated service alone, and all of them as one, as where they take turns."""
        return [(name,) for name in self.unstated] + ([self.unstated] if len(self.unstated) > 1 else [])


@dataclass(frozen=True, eq=False)
class LifeEvidence:
    """The runs to which an element's law is fitted, and what was found on the way to them."""

    runs: Runs
    weibull: LawFit | None = None
    """The Weibull law of the runs as recorded, where they need its restoration or life factor."""
    effect: ServiceEffect | None = None
    inspected: Inspected | None = None
    bad_spell: BadSpell | None = None

    def with_finds(self, inspected: Inspected) -> "LifeEvidence":
        """With each life ending at its defect."""
        return replace(self, runs=_until_defects(self.runs, inspected), inspected=inspected)

    def with_services(
        self, every_run: Runs, servicing: Servicing, element: str, pairs: int, confidence: float
    ) -> "LifeEvidence":
        """With the effect that is stated for an `element`, or else the clearest that is shown among so many `pairs`."""
        stated = tuple(servicing.stated.get(element, ()))
        runs, visits = every_run if stated else self.runs, servicing.visits
        if visits.empty or not runs.lives.failures:
            return self
        at_visit, found = on_service_day(runs, visits), []
        for names in [stated] if stated else servicing.candidates:
            cut = ServicedRuns(runs, visits[visits["name"].isin(names)], at_visit, self._life_factor, bool(stated))
            found.append(cut.effect(names, None if stated else pairs, confidence))
        best = max(filter(None, found), key=lambda effect: effect.gain, default=None)
        return replace(self, runs=best.runs, effect=best) if best else self

    def without_bad_spell(self, elements: int) -> "LifeEvidence":
        """Less the parts of any bad spell that is over. So many `elements` are being tested."""
        spell = find_bad_spell(self.exposure, self.frail, self.runs.fitted_on, elements) if self.testable else None
        if spell is None:
            return self
        return replace(self, bad_spell=spell, runs=self.runs[~spell.runs] if spell.over else self.runs)

    @property
    def has_all_failures(self) -> bool:
        """Whether its law is to give all the recorded failures, as it is unless a bad spell was left out."""
        return not (self.bad_spell and self.bad_spell.over)

    @property
    def testable(self) -> bool:
        """Whether there are enough failures to test for unlike vehicles and bad spells."""
        return self.runs.lives.failures >= _LEAST_FAILURES

    @cached_property
    def exposure(self) -> Exposure:
        lives, law = self.runs.lives, self.weibull
        ages = lives.virtual_ages(law.values.get("restoration", 0.0), law.kijima or 1) if law else np.zeros(len(lives))
        return Exposure.of(lives, ages, self.runs.vehicle, self._life_factor)

    @cached_property
    def frail(self) -> WeibullFit:
        """The Weibull law of the runs, with a level for each vehicle."""
        return self.exposure.weibull()

    @property
    def _life_factor(self) -> float:
        return self.weibull.values.get("life_factor", 1.0) if self.weibull else 1.0

    def remarks(self, unit: str) -> Iterator[str]:
        """What was found, in sentences. `unit` is that of the lives."""
        if effect := self.effect:
            yield (
                f"Each {' or '.join(effect.services)} takes a share of {effect.shares['rejuvenation'].estimate} off "
                "its wear. The law is that of a part that gets no service; past the service's interval it is "
                "extrapolated."
            )
        if inspected := self.inspected:
            yield (
                f"The law is of the age at which a defect shows. {' or '.join(inspected.services)} is assumed to find "
                f"{inspected.chance:.0%} of defects, and a warning of {inspected.warning:,.0f} {unit} then gives the "
                "recorded share of failures."
            )
        if spell := self.bad_spell:
            found = (
                f"Parts fitted from {date_of(spell.first_day)} to {date_of(spell.last_day)} lasted only "
                f"{spell.life_factor:.0%} as long as the others."
            )
            if spell.over:
                yield f"{found} The law leaves that bad spell out, so it gives fewer failures than the records have."
            else:
                yield f"{found} The records don't show that this has ended, so the law is of all parts."


def inspection_of(finds: pd.DataFrame, failures: int, visits: pd.DataFrame, use: float) -> Inspected:
    """The services that made some `finds`, and the warning at which as many `failures` get past them.

    Args:
        finds: The element's jobs after a find.
        failures: How many of its parts failed.
        visits: The services of its vehicles, each with its `name`.
        use: Of all those vehicles.
    """
    jobs = pd.concat([visits, finds]).sort_values(["vehicle", "day", "meter"], kind="stable")
    latest = jobs.groupby("vehicle")["name"].ffill()[jobs["name"].isna()].value_counts(normalize=True)
    services = sorted(latest.index[latest >= min(_REGULAR, latest.max())]) or sorted(set(visits["name"]))
    interval = use / len(visits[visits["name"].isin(services)].drop_duplicates(["vehicle", "day", "meter"]))
    missed = max(failures, 0.5) / (max(failures, 0.5) + len(finds))
    return Inspected(tuple(services), _CHANCE_OF_FINDING, interval * _intervals_of_warning(missed), interval)


def _intervals_of_warning(missed: float) -> float:
    """A warning of n + f intervals meets n inspections, or with chance f one more, and a share `missed` passes all."""
    whole = math.floor(math.log(missed) / math.log(1 - _CHANCE_OF_FINDING))
    return whole + (1 - missed / (1 - _CHANCE_OF_FINDING) ** whole) / _CHANCE_OF_FINDING


def _until_defects(runs: Runs, inspection: Inspected) -> Runs:
    """Each run up to its defect: a warning before a failure, or since the last inspection before a find.

    A part that came off after a find is no survivor: it was about to fail.
    """
    lives = runs.lives
    found, watched = (runs.closing == Action.FOUND) & lives.observed, lives.length - lives.entry
    in_time = lives.failed & (watched > inspection.warning)
    unseen = np.where(found, min(inspection.warning, inspection.interval), np.inf)
    unseen = np.where(found | (lives.failed & ~in_time), np.minimum(unseen, watched), 0.0)
    length = lives.length - inspection.warning * in_time
    return replace(runs, lives=replace(lives, length=length, failed=lives.failed | found, unseen=unseen))


def look_like_finds(planned_ages: Floats, at_services: float) -> bool:
    """Whether planned replacements came mostly `at_services`, a share, and at ages that follow no rule."""
    if len(planned_ages) < _LEAST_PLANNED or at_services < _MOSTLY:
        return False
    lower, median, upper = np.quantile(planned_ages, [0.25, 0.5, 0.75])
    return bool(upper - lower > _SPREAD * median)
