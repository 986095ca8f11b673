"""What the elements and services of one vehicle type are built against."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from fleetrel.model.plan.depot import DiaryLine, VehicleType, WorkshopPlan
from fleetrel.model.plan.values import NEVER, Limit, Price
from fleetrel.model.plan.work import Work
from fleetrel.model.setup.laws import ZERO, Rates, to_duration, to_limit
from fleetrel.model.setup.prices import FREE, PriceList
from fleetrel.scenario import Scenario
from fleetrel.scenario.keys import vehicles
from fleetrel.scenario.keys.options import Job as GivenJob
from fleetrel.scenario.values.units import Quantity


@dataclass(frozen=True)
class Numbers:
    """Of the records that count for each thing, by name. A thing that only a past knows counts for nobody."""

    subjects: Mapping[tuple[str, str], int]
    modes: Mapping[tuple[str, str], int]
    services: Mapping[str, int]
    systems: Mapping[str, int]
    shelves: Mapping[tuple[str, int, str], int]
    """By element, kind of option and store."""
    prices: PriceList


@dataclass
class TypeContext:
    scenario: Scenario
    name: str
    numbers: Numbers
    workshops: tuple[WorkshopPlan, ...]
    """None in a past, whose visits wait for nothing."""
    past: VehicleType | None = None
    """The type as used vehicles have known it."""
    diary: list[DiaryLine] = field(default_factory=list)
    bookings: list[int] = field(default_factory=list)

    @property
    def is_prehistory(self) -> bool:
        return not self.workshops

    @cached_property
    def vehicle(self) -> vehicles.VehicleType:
        return self.scenario.fleet[self.name]

    @cached_property
    def speed(self) -> float:
        return self.vehicle.speed

    @cached_property
    def rates(self) -> Rates:
        return Rates(self.speed, self.vehicle.cycles)

    @cached_property
    def rates_of_lives(self) -> Rates:
        """A part that is still on used vehicles may count by a clock that only they had."""
        if self.past is None:
            return self.rates
        lived = self.scenario.history_of(self.name).fleet[self.name]
        return Rates(self.speed or self.past.speed, lived.cycles | self.vehicle.cycles)

    @cached_property
    def element_names(self) -> list[str]:
        return list(self.scenario.elements_of(self.vehicle))

    @cached_property
    def home(self) -> int:
        return max(self._workshop(self.scenario.home_of(self.vehicle)), 0)

    def limit(self, quantities: tuple[Quantity, ...]) -> Limit:
        return to_limit(quantities, self.rates)

    def add_lines(self, purpose: int, first: int = 0, count: int = 1) -> int:
        """Give some things a line each in the diary. Returns the first."""
        self.diary += [DiaryLine(purpose, index) for index in range(first, first + count)]
        return len(self.diary) - count

    def price(self, *keys: str) -> Price:
        """Under the first of some keys that is on the price list. A past pays for nothing."""
        return FREE if self.is_prehistory else self.numbers.prices.first_of(*keys)

    def work(self, job: GivenJob, price: Price, more_hours: float = 0.0) -> Work:
        """`more_hours` are those of other jobs that always come with it."""
        if self.is_prehistory:
            return Work(FREE, ZERO, 1.0, -1, False, False, self._booking(0))
        time, named = (
            to_duration(self.scenario.time_of(job)),
            self._workshop(job.workshop) if len(self.workshops) > 1 else -1,
        )
        site = self.workshops[named if named >= 0 else self.home]
        long = bool(site.bays or site.most_mechanics < NEVER) and time.mean + more_hours > site.open.weekly
        return Work(
            price,
            time,
            float(job.crew),
            named,
            long,
            named >= 0 or long,
            self._booking(2 * site.index + long),
        )

    def shelf(self, element: str, kind: int, job: GivenJob) -> int:
        """The one at which a job claims its part, or -1. It is the same if the vehicle overflows."""
        store = self.scenario.store_of(job.workshop or self.scenario.home_of(self.vehicle))
        return -1 if self.is_prehistory else self.numbers.shelves.get((element, kind, store), -1)

    def _workshop(self, name: str | None) -> int:
        return next((workshop.index for workshop in self.workshops if workshop.name == name), -1)

    def _booking(self, kind: int) -> int:
        if kind not in self.bookings:
            self.bookings.append(kind)
        return self.bookings.index(kind)
