"""An element's lives, with what maintenance and bad spells did to them taken into account."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from fleetrel.fitting.findings import Inspected
from fleetrel.fitting.history import defects
from fleetrel.fitting.history.bad_spells import BadSpell, find_bad_spell
from fleetrel.fitting.history.renewals import Runs
from fleetrel.fitting.history.servicing import ServicedRuns, ServiceEffect, on_service_day
from fleetrel.fitting.inference.estimates import LawFit
from fleetrel.fitting.inference.frailty import Exposure, WeibullFit
from fleetrel.fitting.orders.orders import date_of

_LEAST_FAILURES = 10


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
        return replace(self, runs=defects.until_defects(self.runs, inspected), inspected=inspected)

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
