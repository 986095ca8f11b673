"""A vehicle type: how many there are, their duties, and their life from purchase to retirement."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, NamedTuple

from pydantic import Field

from fleetrel.errors import InputError
from fleetrel.scenario import limits
from fleetrel.scenario.keys.records import RosterFile, parse_roster
from fleetrel.scenario.problems import Problem
from fleetrel.scenario.values.fields import (
    Day,
    Distance,
    Duration,
    Hours,
    Limit,
    Money,
    Name,
    Names,
    Period,
    PriceOrLaw,
    Share,
    Span,
    WeeklyHours,
    by_name,
    parse_count,
    parse_sections,
    read_by,
    shared,
    whole,
)
from fleetrel.scenario.values.measures import NOTHING, Price, parse_amount
from fleetrel.scenario.values.natures import MAY_BE_NEVER, Nature
from fleetrel.scenario.values.schedule import ALWAYS, Schedule, pieces, union
from fleetrel.scenario.values.section import Section
from fleetrel.scenario.values.units import (
    WEEK,
    YEAR,
    Clock,
    Cycles,
    Quantity,
    can_name_unit,
    parse_quantity,
    parse_rate,
    percentage,
    shown,
)

_OF_DUTIES = {"required", "runs", "distance_per_day", "distance_per_year", "reserve", "postpone_at_most"}


class RoadCall(Section):
    """Recovering a vehicle that fails on the road."""

    time: Duration = NOTHING
    """From the failure until the vehicle is back at the depot."""
    cost: PriceOrLaw = Price()
    """Of one recovery."""


class Requirement(WeeklyHours):
    """The vehicles needed in some hours of the week."""

    vehicles: Annotated[int, *whole(0, limits.VEHICLES)]
    """On duty in these hours. Where windows overlap, the largest applies."""


class Resale(Section):
    """A resale value that falls with age."""

    loses_per_year: Share
    """Of its value, starting from the price."""


class Successor(Section):
    """The type that is bought in place of one that is retired."""

    type: Name
    """Another type, which shares its duties."""
    first_day: Day | None = Field(None, alias="from")
    """The date from which it is bought. Until then the successor is the same model."""


def _successor(value: object) -> Successor:
    return Successor.read(value if isinstance(value, Mapping) else {"type": value})


def _per_use(value: object) -> Quantity:
    rate = parse_rate(value)
    if rate.clock is Clock.CALENDAR:
        raise InputError("this goes by use, so give it per km, mi or h; what goes by the calendar is cost_per_year")
    if rate.number < 0:
        raise InputError("this must be 0 or more")
    return rate


def _running_cost(value: object) -> Quantity | dict[str, Quantity]:
    return by_name(_per_use, value, limits.RATES) if isinstance(value, Mapping) else _per_use(value)


def _cycles_rate(value: object) -> Quantity:
    rate = parse_rate(value)
    if rate.clock not in (Clock.ODOMETER, Clock.HOUR_METER) or rate.number <= 0:
        raise InputError("give a rate above 0 for each running hour or distance, as in 0.8 per h or 3 per km")
    return rate


def _usage(value: object) -> dict[str, Quantity]:
    rates = by_name(_cycles_rate, value, limits.RATES)
    for name in (name for name in rates if not can_name_unit(name)):
        raise InputError(f"{shown(name)} can't name a unit; use words that mean nothing else, such as landings")
    if len(set(map(Cycles.of, rates))) < len(rates):
        raise InputError("two of these are the same unit; keep one")
    return rates


def _required(value: object) -> int | tuple[Requirement, ...]:
    by_hour = isinstance(value, Mapping | list | tuple)
    return parse_sections(Requirement, value) if by_hour else parse_count(value, 1, limits.VEHICLES)


def _resale(value: object) -> float | Resale:
    if percentage(value) is not None:
        raise InputError("give the amount that it fetches, or what it loses each year, as in {loses_per_year: 18%}")
    return Resale.read(value) if isinstance(value, Mapping) else parse_amount(value)


class Demand(NamedTuple):
    """A stretch of the week with the same number of duties, in hours from Monday 00:00."""

    start: float
    end: float
    vehicles: int


@dataclass(frozen=True)
class Duties:
    """What one or more vehicle types fill together."""

    leader: str
    """The type whose keys give them."""
    members: tuple[str, ...]
    size: int
    """Vehicles of all those types."""
    schedule: Schedule
    demand: tuple[Demand, ...]
    spaced: bool
    """Whether `required` is given, so that planned visits wait until a vehicle can be spared."""
    reserve: int
    postpone_at_most: float
    postpone_is_set: bool
    mean_is_known: bool
    """Whether windows of demand or a yearly distance say how much a mean vehicle is used."""
    speed: float = 0.0
    """Km to a running hour, or 0 where no distance is given."""

    @cached_property
    def peak(self) -> int:
        """The most vehicles on duty at once."""
        return max(stretch.vehicles for stretch in self.demand)

    @cached_property
    def hours_each(self) -> float:
        """One vehicle's mean running hours in a week in which every duty is filled."""
        return sum((stretch.end - stretch.start) * stretch.vehicles for stretch in self.demand) / self.size

    @property
    def use_share(self) -> float:
        """The share of the schedule's hours in which a mean vehicle is on duty."""
        return self.hours_each / self.schedule.weekly_hours


class VehicleType(Section):
    """Vehicles that are alike: their number, duties, age and price."""

    vehicles: Annotated[int, *whole(0, limits.VEHICLES)] | None = None
    """How many there are at the start. Default: 1, or as many as the roster lists."""
    required: Annotated[int | tuple[Requirement, ...], *read_by(_required, shared("Required")), Nature.COUNT] | None = (
        None
    )
    """How many are on duty at once, or a list of that by days and hours. The rest stand by. Default: all."""
    duties_of: Name | None = None
    """Another type, whose duties, hours, speed and spare vehicles this one shares."""
    reserve: Annotated[int, *whole(0, limits.VEHICLES)] = 1
    """Vehicles to keep up, beyond those required, before a second is called in for planned work."""
    postpone_at_most: Period = parse_quantity("7 days")
    """The longest that a booking is passed over because its vehicle can't be spared."""
    runs: Hours | None = None
    """When vehicles on duty run. Default: always, or the hours that required lists."""
    distance_per_day: Distance | None = None
    """One duty's mean distance over the days that runs names."""
    distance_per_year: Distance | None = None
    """In place of distance_per_day: a vehicle's mean when every duty is filled."""
    usage: Annotated[dict[str, Quantity], *read_by(_usage, shared("NamedRates")), Nature.FACTOR] = Field(
        default_factory=dict
    )
    """Units of its own, each at a rate: {landings: 0.8 per h}. Lives, ages and intervals may then be in them."""
    starting_age: Span | None = None
    """How long each vehicle has already lived, on any clock."""
    roster: Annotated[RosterFile, *read_by(parse_roster, shared("Roster"))] | None = None
    """A CSV file or workbook of real vehicles, relative to the scenario file; or {file, sheet, columns}."""
    condition: Name | None = None
    """The condition that they all work in. Default: each draws one."""
    workshop: Name | None = None
    """Its home. Default: the first."""
    road_call: RoadCall = RoadCall()
    """Recovering a vehicle that fails on the road."""
    cost_per_year: Money = 0.0
    """Of owning one vehicle."""
    running_cost: (
        Annotated[Quantity | dict[str, Quantity], *read_by(_running_cost, shared("Rates")), Nature.PRICE] | None
    ) = None
    """Such as 0.70 per mi or 12 per h, or several by name: {fuel: 0.55 per km, fluids: 0.02 per km}."""
    price: Money = 0.0
    """Of a new vehicle, paid when one is retired."""
    resale: Annotated[float | Resale, *read_by(_resale, shared("ResaleValue")), Nature.PRICE] = 0.0
    """What a retired vehicle fetches: an amount, or {loses_per_year: 18%}."""
    retire_at: Annotated[Limit, MAY_BE_NEVER] = ()
    """The age at which a vehicle is sold, and a new one takes its place."""
    successor: Annotated[Successor, *read_by(_successor, shared("SuccessorType"))] | None = None
    """The type that takes its place, or {type: …, from: DATE}. Default: the same model."""
    delivery: Duration = NOTHING
    """Of a successor that nobody planned."""
    warranty: Limit = ()
    """From new. Within it, the price of the job after a failure or a found defect is refunded."""
    wear_per_year: Share = 0.0
    """Its elements age this much faster with each birthday."""
    elements: Names | None = None
    """The elements that it has. Default: all."""
    services: Names | None = None
    """The services that it gets. Default: all."""

    @property
    def duties(self) -> Duties:
        """Those that it fills, by itself or with other types."""
        duties: Duties = self.__dict__["_duties"]
        return duties

    @property
    def schedule(self) -> Schedule:
        """When its vehicles on duty run."""
        return self.duties.schedule

    @property
    def speed(self) -> float:
        """Km to a running hour, or 0 where no distance is given."""
        return self.duties.speed

    def has(self, element: str) -> bool:
        """Whether it has the element of this name."""
        return self.elements is None or element in self._element_set

    @cached_property
    def _element_set(self) -> frozenset[str]:
        return frozenset(self.elements or ())

    @property
    def cycles(self) -> dict[Cycles, Quantity]:
        """The rate of each unit of its own, by that unit's clock."""
        return {Cycles.of(name): rate for name, rate in self.usage.items()}

    @property
    def running_costs(self) -> dict[str, Quantity]:
        """Each rate, by its path below the type."""
        if isinstance(self.running_cost, dict):
            return {f"running_cost.{name}": rate for name, rate in self.running_cost.items()}
        return {"running_cost": self.running_cost} if self.running_cost else {}

    def per_running_hour(self, clock: Clock | Cycles) -> float:
        """How far a clock moves in an hour of running."""
        if isinstance(clock, Cycles):
            rate = self.cycles[clock]
            return rate.number / rate.unit.size * self.per_running_hour(rate.clock)
        return self.speed if clock is Clock.ODOMETER else 1.0

    def pace(self, clock: Clock | Cycles) -> float:
        """How far a clock moves in a mean calendar hour on duty."""
        return 1.0 if clock is Clock.CALENDAR else self.schedule.weekly_hours / WEEK * self.per_running_hour(clock)

    def mean_pace(self, clock: Clock | Cycles) -> float:
        """The same for a vehicle that takes its turn at standing by."""
        return self.pace(clock) * (1.0 if clock is Clock.CALENDAR else self.duties.use_share)

    def past_pace(self, clock: Clock | Cycles) -> float:
        """The same before the run: at its mean use where that is known, and else with a duty of its own."""
        return self.mean_pace(clock) if self.duties.mean_is_known else self.pace(clock)

    def hours_to(self, limit: tuple[Quantity, ...]) -> float:
        """The calendar hours in which a limit is reached, at the pace of `past_pace`."""
        return min((age.value / self.past_pace(age.clock) for age in limit), default=math.inf)

    @property
    def priced(self) -> bool:
        """Whether a successor's price is given, without which none may be retired."""
        return "price" in self.model_fields_set

    @property
    def resale_at_new(self) -> float:
        """What one would fetch at an age of 0."""
        return self.price if isinstance(self.resale, Resale) else self.resale

    @property
    def resale_kept_per_year(self) -> float:
        """The share of its resale value that is left after each year."""
        return 1 - self.resale.loses_per_year if isinstance(self.resale, Resale) else 1.0

    @property
    def windows(self) -> tuple[Requirement, ...]:
        """What is required by days and hours, if it is."""
        return self.required if isinstance(self.required, tuple) else ()

    def mistakes(self) -> Iterator[Problem]:
        given = self.model_fields_set
        yield from self.either("distance_per_day", "distance_per_year")
        if self.windows and self.runs:
            yield Problem(("runs",), "the hours under required are when it runs; remove this")
        if self.windows and not any(window.vehicles for window in self.windows):
            yield Problem(("required",), "this needs a vehicle in some hour")
        for key in sorted(given & _OF_DUTIES) if self.duties_of else ():
            yield Problem((key,), f"with duties_of, this comes from {self.duties_of}; give it there")
        for key in ("retire_at", "resale"):
            if getattr(self, key) and not self.priced:
                yield Problem((key,), "this needs the price of a new vehicle, or retiring would be free; add price")
        if self.successor and not self.priced:
            yield Problem(("successor",), "this needs the price of a new vehicle of this type too; add price")
        if self.priced and self.resale_at_new > self.price:
            yield Problem(("resale",), "this is above the price, so every sale would earn money; lower it")


def assign_duties(
    fleet: Mapping[str, VehicleType], sizes: Mapping[str, int], as_written: Mapping[str, VehicleType]
) -> None:
    """Give each type of a new scenario its duties.

    Args:
        fleet: The types, whose `duties_of` are known to be right.
        sizes: The number of vehicles of each.
        as_written: The types of the scenario that this one varies, if any.
    """
    for name, leader in fleet.items():
        if leader.duties_of is None:
            members = tuple(key for key, vehicle in fleet.items() if name in (key, vehicle.duties_of))
            duties = _duties(name, leader, members, sum(sizes[key] for key in members))
            duties = replace(duties, speed=_speed(leader, duties, as_written.get(name)))
            for key in members:
                vars(fleet[key])["_duties"] = duties


def _duties(name: str, leader: VehicleType, members: tuple[str, ...], size: int) -> Duties:
    count = leader.required if isinstance(leader.required, int) else size
    needs = [(window.schedule, window.vehicles) for window in leader.windows if window.vehicles]
    needs = needs or [(leader.runs or ALWAYS, count)]
    demand: list[Demand] = []
    for start, end, counts in pieces(needs):
        goes_on = demand and demand[-1][1:] == (start, max(counts))
        demand.append(Demand(demand.pop().start if goes_on else start, end, max(counts)))
    return Duties(
        leader=name,
        members=members,
        size=size,
        schedule=union(schedule for schedule, _ in needs),
        demand=tuple(demand),
        spaced=leader.required is not None,
        reserve=leader.reserve,
        postpone_at_most=leader.postpone_at_most.value,
        postpone_is_set="postpone_at_most" in leader.model_fields_set,
        mean_is_known=bool(leader.windows or leader.distance_per_year),
    )


def _speed(leader: VehicleType, duties: Duties, written: VehicleType | None) -> float:
    if leader.distance_per_day:
        return leader.distance_per_day.value * duties.schedule.days / duties.schedule.weekly_hours
    if leader.distance_per_year is None or not duties.size:  # which is refused
        return 0.0
    # The routes are no shorter for a strategy's selling vehicles, so the yearly distance is of the fleet as written.
    hours = (written.duties if written and written.distance_per_year else duties).hours_each
    return leader.distance_per_year.value / (hours * YEAR / WEEK)
