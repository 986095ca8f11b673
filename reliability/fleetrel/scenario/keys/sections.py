"""The rest of a scenario's sections: vehicles, conditions, services, the workshop and costs."""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import Field

from fleetrel.scenario import limits
from fleetrel.scenario.keys.elements import Element
from fleetrel.scenario.problems import Problem, Problems
from fleetrel.scenario.values.fields import (
    Chance,
    Distance,
    Duration,
    Factor,
    Hours,
    Interval,
    Money,
    Name,
    Names,
    Period,
    Section,
    Share,
    Span,
    Split,
    read_by,
    whole,
)
from fleetrel.scenario.values.measures import NOTHING
from fleetrel.scenario.values.natures import MAY_BE_NEVER
from fleetrel.scenario.values.schedule import ALWAYS, Schedule
from fleetrel.scenario.values.units import WEEK, Clock, parse_quantity
from fleetrel.sensors.base import require_shares

FORMAT = 1


class RoadCall(Section):
    time: Duration = NOTHING
    """From the failure until the vehicle is back at the depot."""
    cost: Money = 0.0
    """Of one recovery."""


class VehicleType(Section):
    vehicles: Annotated[int, *whole(1, limits.VEHICLES)] | None = None
    """How many there are. Default: 1, or as many as the roster lists."""
    required: Annotated[int, *whole(1, limits.VEHICLES)] | None = None
    """How many are on duty at once. The rest stand by. Default: all."""
    reserve: Annotated[int, *whole(0, limits.VEHICLES)] = 1
    """Vehicles to keep up, beyond those required, before a second is called in for planned work."""
    postpone_at_most: Period = parse_quantity("7 days")
    """The longest that a booking is passed over to keep that reserve."""
    runs: Hours | None = None
    """When vehicles on duty run. Default: always."""
    distance_per_day: Distance | None = None
    """One duty's mean distance over the days that runs names."""
    starting_age: Span | None = None
    """How long each vehicle has already lived, on any clock."""
    roster: Annotated[str, *read_by(str, {"type": "string"})] | None = None
    """A CSV file or workbook of real vehicles, relative to the scenario file."""
    road_call: RoadCall = RoadCall()
    """Recovering a vehicle that fails on the road."""
    cost_per_year: Money = 0.0
    """Of owning one vehicle."""
    elements: Names | None = None
    """The elements that it has. Default: all."""
    services: Names | None = None
    """The services that it gets. Default: all."""

    @property
    def schedule(self) -> Schedule:
        return self.runs or ALWAYS

    @property
    def speed(self) -> float:
        """Km to a running hour, or 0 where no distance is given."""
        if self.distance_per_day is None:
            return 0.0
        return self.distance_per_day.value * self.schedule.days / self.schedule.weekly_hours

    def pace(self, clock: Clock) -> float:
        """How far a clock moves in a mean calendar hour on duty."""
        running = self.schedule.weekly_hours / WEEK
        return {Clock.ODOMETER: running * self.speed, Clock.HOUR_METER: running, Clock.CALENDAR: 1.0}[clock]


class Condition(Section):
    share: Split
    """The chance that a vehicle works in this condition."""
    life_factor: Factor = 1.0
    """Multiplies every life."""
    work_factor: Factor = 1.0
    """Multiplies the time of all work."""
    interval_factor: Factor = 1.0
    """Multiplies every service interval."""


class Service(Section):
    every: Annotated[Interval, MAY_BE_NEVER]
    """The interval, from the end of the last visit that did it: whichever comes first, or never."""
    time: Duration = NOTHING
    """In a bay."""
    price: Money = 0.0
    """Charged when the work starts."""
    early: Share = 0.0
    """It joins a visit made anyway within this last share of its interval."""
    includes: Names = ()
    """Services whose tasks it does too, and whose counters it restarts."""
    replaces: Names = ()
    """Elements whose parts it replaces."""
    inspects: dict[Name, Chance] = Field(default_factory=dict)
    """By element, the chance of finding a defect that shows."""
    rejuvenates: dict[Name, Share] = Field(default_factory=dict)
    """By element, the share of wear that it removes."""


class Workshop(Section):
    bays: Annotated[int, *whole(1, limits.VEHICLES)] | None = None
    """Vehicles that can be worked on at once. Default: unlimited."""
    open: Hours = ALWAYS
    """When work is done."""


class Costs(Section):
    labour_per_hour: Money = 0.0
    """For each hour of work."""
    downtime_per_hour: Money = 0.0
    """For each vehicle that is down, in running hours."""
    shortfall_per_hour: Money = 0.0
    """For each duty with no vehicle, in running hours."""
    bay_per_year: Money = 0.0
    """For each bay. Unlimited bays cost nothing."""
    holding_per_year: Share = 0.2
    """Of the price of parts in stock."""
    discount_rate: Share = 0.0
    """Effective, a year."""


class Description(Section):
    """A fleet, how it wears, and how it is maintained."""

    format: Annotated[int, *whole(1, FORMAT)] = FORMAT
    """The version of the file format."""
    name: Name = ""
    """A title for results."""
    horizon: Period
    """The period that results cover."""
    warm_up: Period = parse_quantity("0 days")
    """Simulated first, and left out of results."""
    timeline_step: Period | None = None
    """The monitor's step. Default: the longest round one that gives 24 steps or more."""
    currency: Name = ""
    """A label for money."""
    fleet: dict[Name, VehicleType]
    """Vehicle types, by name."""
    conditions: dict[Name, Condition] = Field(default_factory=dict)
    """Operating conditions, by name. Each vehicle draws one in each replication."""
    elements: dict[Name, Element]
    """What can fail, by name."""
    services: dict[Name, Service] = Field(default_factory=dict)
    """Periodic maintenance, by name."""
    workshop: Workshop = Workshop()
    """Where the work is done."""
    costs: Costs = Costs()
    """Rates that apply to the whole fleet."""
    strategies: dict[Name, dict[str, Any] | None] = Field(default_factory=dict)
    """Named changes to the above, by dotted path. null removes a key."""

    def mistakes(self) -> Iterator[Problem]:
        problems = Problems(
            Problem((key,), "give at least one") for key in ("fleet", "elements") if not getattr(self, key)
        )
        if self.conditions:
            with problems.at("conditions"):
                require_shares([each.share for each in self.conditions.values()], len(self.conditions))
        yield from problems
        if self.horizon.value < 1 / 60:
            yield Problem(("horizon",), "this must be a minute or more")
        if self.timeline_step and self.timeline_step.value * limits.TIMELINE_STEPS < self.horizon.value:
            yield Problem(("timeline_step",), f"the limit is {limits.TIMELINE_STEPS} steps; lengthen it")

    def elements_of(self, vehicle: VehicleType) -> dict[str, Element]:
        return {k: v for k, v in self.elements.items() if vehicle.elements is None or k in vehicle.elements}

    def services_of(self, vehicle: VehicleType) -> dict[str, Service]:
        return {k: v for k, v in self.services.items() if vehicle.services is None or k in vehicle.services}

    def owners_of(self, element: str) -> list[VehicleType]:
        return [vehicle for vehicle in self.fleet.values() if vehicle.elements is None or element in vehicle.elements]

    def planners_of(self, name: str) -> list[str]:
        """The paths of the keys that can have an element's working part replaced."""
        element, keys = self.elements[name], ("replace_at", "opportunity_at", "at_visit")
        own = [f"elements.{name}.{key}" for key in keys if getattr(element, key)]
        had = {service for vehicle in self.owners_of(name) for service in self.services_of(vehicle)}
        done = {each: self.services[each] for service in sorted(had) for each in self.done_by(service)}
        replacing = [f"services.{key}.replaces" for key, service in done.items() if name in service.replaces]
        finding = [f"services.{key}.inspects" for key, service in done.items() if service.inspects.get(name)]
        return [*own, *replacing, *(finding if element.warning else [])]

    def done_by(self, service: str) -> list[str]:
        """A service, and all that it includes at any depth."""
        names = [service]
        for name in names:
            names += [n for n in self.services[name].includes if n in self.services and n not in names]
        return names
