"""Which of a sample's events have been seen too seldom to go by, and how large each would be."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from fleetrel.scenario import Scenario
from fleetrel.scenario.keys.rules import RETIRE
from fleetrel.scenario.values.prices import Price
from fleetrel.sensors.sources import Floats
from fleetrel.statistics.intervals import FEW_EVENTS
from fleetrel.studies.sampling.batches import Batch
from fleetrel.studies.sampling.event_sizes import Possible, price_laws, tail_excess
from fleetrel.studies.sampling.rare_events import RareEvent, cause_of
from fleetrel.studies.sampling.zero_event_bounds import (
    WRITE_OFF,
    Subject,
    effect_on_totals,
    possible_events,
    possible_failures,
)

Mode = tuple[str, str]
"""An element, and one of its failure modes."""
_TAIL_DRAWS = 4  # the dearest so many draws of a price are too few to go by


class Sightings:
    """Sizes and causes are worked out only for the elements that turn out to need them."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._first: dict[Mode, NDArray[np.intp]] = {}
        self._failures: dict[Mode, float] = {}
        self._effects: dict[Mode, dict[str, float]] = {}
        self._causes: dict[str, str] = {}

    def add(self, batch: Batch) -> None:
        for mode, places in batch.first_failures.items():
            self._first[mode] = np.append(self._first.get(mode, places[:0]), places)[:FEW_EVENTS]
            self._failures[mode] = self._failures.get(mode, 0.0) + batch.failures[mode]

    def largest_effect(self, total: str, subject: Subject | None) -> float:
        """How far any one event could move a total of the fleet, or of one element or service."""
        event = self._possible.get(subject, Possible()) if subject else Possible.largest(self._possible.values())
        return effect_on_totals(self._scenario, event).get(total, 0.0)

    def rare_failures(self, total: str, retired: Floats) -> dict[Mode, RareEvent]:
        """Those that would move a total. `retired` has the retirements of each replication that is to count."""
        count, planned = len(retired), any(each.retire_at for each in self._scenario.fleet.values())
        seen = {mode: float(places.searchsorted(count)) for mode, places in self._first.items()}
        # Retirements that every replication has are planned ones, and say nothing of write-offs.
        seen |= dict.fromkeys(self._write_offs, float(retired.sum() - planned * count * retired.min()))
        rare = [mode for mode in seen if seen[mode] < FEW_EVENTS]
        self._size({mode[0] for mode in rare if mode not in self._effects}, rare)
        sizes = {mode: size for mode in rare if (size := self._effects[mode].get(total))}
        return {mode: RareEvent(size, seen[mode], self._cause(mode[0])) for mode, size in sizes.items()}

    def dear_draws(self, share: float) -> Iterator[tuple[object, RareEvent]]:
        """For each price that is a law, what its undrawn end could add to a failure, in a share of the replications.

        It is doubled, since what is missing there is a bias, and allowances add in quadrature.
        """
        for mode, laws in self._price_laws.items():
            if (draws := self._failures[mode] * share) >= FEW_EVENTS:
                excess = 2 * max(tail_excess(law, _TAIL_DRAWS / draws) for law in laws)
                yield (*mode, "price"), RareEvent(excess, 0, self._cause(mode[0]))

    def _size(self, elements: set[str], modes: list[Mode]) -> None:
        """Those of the modes that can't happen have no effect."""
        found = possible_failures(self._scenario, elements) if elements else {}
        self._effects = {mode: {} for mode in modes} | self._effects
        self._effects |= {mode: effect_on_totals(self._scenario, size) for mode, size in found.items()}

    def _cause(self, element: str) -> str:
        return self._causes.get(element) or self._causes.setdefault(element, cause_of(self._scenario, element))

    @cached_property
    def _possible(self) -> dict[Subject, Possible]:
        return possible_events(self._scenario)

    @cached_property
    def _write_offs(self) -> list[Mode]:
        return [(name, WRITE_OFF) for name, element in self._scenario.elements.items() if element.uses(RETIRE)]

    @cached_property
    def _price_laws(self) -> dict[Mode, list[Price]]:
        return {mode: laws for mode in self._failures if (laws := price_laws(self._scenario, *mode))}
