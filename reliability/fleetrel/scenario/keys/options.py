"""A job, and the options for putting a part right: a new one, a refurbished one, or a repair."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Annotated, Self

from fleetrel.scenario import limits
from fleetrel.scenario.problems import Problem
from fleetrel.scenario.values.fields import (
    Chance,
    Duration,
    Factors,
    JobTime,
    LeadTime,
    Life,
    Limit,
    Money,
    Name,
    PriceOrLaw,
    Share,
    by_name,
    parse_count,
    read_by,
    shared,
    whole,
)
from fleetrel.scenario.values.measures import NEVER, NOTHING, Measure, Price, in_working_hours
from fleetrel.scenario.values.natures import Nature
from fleetrel.scenario.values.schedule import Schedule
from fleetrel.scenario.values.section import Section
from fleetrel.scenario.values.units import PERSON_HOUR, UNITS

OPTIONS = ("new", "refurbished", "repair")


class Job(Section):
    """Work on a vehicle: its price, time and place."""

    price: PriceOrLaw = Price()
    """Charged when the work starts."""
    time: JobTime = NOTHING
    """In a bay, with the whole crew. Days and longer are working time."""
    labour: JobTime | None = None
    """In place of time: the hours of all the crew together."""
    crew: Annotated[int, *whole(1, limits.CREW)] = 1
    """The most mechanics that can work on it at once."""
    workshop: Name | None = None
    """Where it is done. Default: the vehicle's home."""

    @property
    def work(self) -> Measure:
        """Its labour or its time, whichever is written."""
        return self.labour or self.time

    def time_in(self, hours: Schedule) -> Measure:
        """Its time with the whole crew, in hours of a workshop that is open in `hours`."""
        work = self.work if self.work.in_days is None else in_working_hours(self.work, hours)
        if self.labour or work.unit.name == PERSON_HOUR.name:
            return replace(work, unit=UNITS["h"], scale=work.scale / self.crew)
        return work

    @property
    def priced(self) -> bool:
        """Whether it has a price or takes any work."""
        return bool(self.price or self.work.mean)

    def with_changes(self, own: "Job | None") -> Self:
        """With what a failure mode gives of its own."""
        if own is None:
            return self
        changes = {key: getattr(own, key) for key in own.model_fields_set}
        both = {"time": own.time, "labour": own.labour} if changes.keys() & {"time", "labour"} else {}
        return self.model_copy(update=changes | both)

    def mistakes(self) -> Iterator[Problem]:
        yield from self.either("time", "labour", why="labour is time × crew")


class Option(Job):
    """A way to put a part right."""


def _stock(value: object) -> int | dict[str, int]:
    level = partial(parse_count, least=0, most=limits.STOCK)
    return by_name(level, value, limits.ENTRIES["stores"]) if isinstance(value, Mapping) else level(value)


class New(Option):
    """Fitting a new part, and how such parts are supplied."""

    stock: Annotated[int | dict[str, int], *read_by(_stock, shared("Stock")), Nature.COUNT] | None = None
    """Parts on the shelf at the start, and the level that an order restores. With stores, it may be by store."""
    lead_time: LeadTime | None = None
    """From an order to its delivery. A stock needs it; never is a kit with no resupply."""
    reorder_at: Annotated[int, *whole(-1, limits.STOCK)] | None = None
    """Order when on hand + on order - waiting claims falls to this. Default: stock - 1."""
    order_cost: Money = 0.0
    """For each order from the supplier, whatever its size."""
    warranty: Limit = ()
    """From fitting. Within it, the price of the job after a failure or a found defect is refunded."""

    @property
    def shelved(self) -> bool:
        """Whether it has a shelf, and so can run out."""
        return self.stock is not None or self.lead_time is not None

    @property
    def total_stock(self) -> int:
        """At all stores together."""
        return sum(self.stock.values()) if isinstance(self.stock, dict) else self.stock or 0

    @property
    def never_resupplied(self) -> bool:
        """Whether its stock is all that there will be."""
        return self.lead_time == NEVER

    def mistakes(self) -> Iterator[Problem]:
        yield from super().mistakes()
        if self.stock is not None and not self.model_fields_set & {"lead_time", "turnaround"}:
            pool = ", or turnaround for a pool" if isinstance(self, Refurbished) else ""
            remedy = "write lead_time: 0 h if they come at once, or lead_time: never if there is no resupply"
            yield Problem(("stock",), f"add lead_time, which is how long more parts take to come{pool}; {remedy}")
        if self.reorder_at is not None and not (self.shelved and self.reorder_at < self.total_stock):
            yield Problem(("reorder_at",), "this needs a stock, and must be below it")
        if self.total_stock > limits.STOCK:
            yield Problem(("stock",), f"the limit is {limits.STOCK:,} at all stores together")


class Refurbished(New):
    """Fitting a refurbished part, which is bought or comes from a pool."""

    life_factor: Factors = 1.0
    """Its life, as a multiple of a new part's. In a pool, a list goes by the count of rebuilds."""
    life: Life | None = None
    """A life of its own, in place of life_factor."""
    turnaround: Duration | None = None
    """Time on a bench. With this, the stock is a pool that circulates."""
    benches: Annotated[int, *whole(1, limits.STOCK)] | None = None
    """Worn parts that can be refurbished at once. Default: unlimited."""
    scrap: Chance = 0.0
    """The share of worn parts that can't be refurbished."""
    max_rebuilds: Annotated[int, *whole(1, limits.REBUILDS)] | None = None
    """A worn part that has had this many is scrapped. Default: unlimited."""

    @property
    def shelved(self) -> bool:
        return super().shelved or self.turnaround is not None

    @property
    def life_factors(self) -> tuple[float, ...]:
        """After the first rebuild, the second, and so on. The last applies from there on."""
        return self.life_factor if isinstance(self.life_factor, tuple) else (self.life_factor,)

    def mistakes(self) -> Iterator[Problem]:
        yield from super().mistakes()
        yield from self.either("life", "life_factor")
        given = self.model_fields_set
        if self.turnaround is None:
            for key in sorted(given & {"benches", "scrap", "max_rebuilds"}):
                yield Problem((key,), "this is for a circulating pool; add turnaround, or remove it")
            if len(self.life_factors) > 1:
                yield Problem(("life_factor",), "only a pool counts rebuilds; add turnaround, or give one factor")
        else:
            for key in sorted(given & {"lead_time", "reorder_at", "order_cost"}):
                yield Problem((key,), "this is for bought parts, and with turnaround they circulate; keep one")


class Repair(Option):
    """Repairing the failed part."""

    restoration: Share = 0.0
    """0 leaves the part as bad as old, and 1 as good as new."""
    kijima: Annotated[int, *whole(1, 2)] = 2
    """1 restores only the wear since the last repair, and 2 all of it."""
