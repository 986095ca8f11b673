"""A whole scenario's keys, and its small sections: conditions, seasons, costs and the guarantee."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import islice
from typing import Annotated, Any, Self, TypeVar

from pydantic import Field, ModelWrapValidatorHandler, ValidatorFunctionWrapHandler, field_validator, model_validator

from fleetrel.errors import InputError
from fleetrel.scenario import limits
from fleetrel.scenario.keys.elements import Element, FailureMode
from fleetrel.scenario.keys.options import Job, New
from fleetrel.scenario.keys.records import Records
from fleetrel.scenario.keys.services import Service
from fleetrel.scenario.keys.systems import System
from fleetrel.scenario.keys.vehicles import VehicleType
from fleetrel.scenario.keys.workshops import Shop, Store, Workshop
from fleetrel.scenario.problems import Problem
from fleetrel.scenario.values.dates import parse_months
from fleetrel.scenario.values.fields import (
    Day,
    Factor,
    FactorOrZero,
    Money,
    Name,
    Names,
    Period,
    Share,
    Split,
    choice,
    one_or_more,
    read_by,
    shared,
    whole,
)
from fleetrel.scenario.values.measures import Measure, parse_amount
from fleetrel.scenario.values.memory import remembered
from fleetrel.scenario.values.natures import Nature
from fleetrel.scenario.values.schedule import Schedule
from fleetrel.scenario.values.section import Section
from fleetrel.scenario.values.units import DAY, MONTH, WEEK, YEAR, can_name_unit, own_units, parse_quantity

FORMAT = 1
_EVEN_WEAR = (1.0,) * 12
T = TypeVar("T")
_PERIODS = {"week": WEEK, "month": MONTH, "quarter": 3 * MONTH, "year": YEAR}


class Condition(Section):
    """A kind of route or climate that a vehicle works in."""

    share: Split
    """The chance that a vehicle works in this condition."""
    life_factor: Factor = 1.0
    """Multiplies every life."""
    work_factor: Factor = 1.0
    """Multiplies the time of all work."""
    interval_factor: Factor = 1.0
    """Multiplies every service interval."""


class Season(Section):
    """Months in which some elements age faster or slower."""

    months: Annotated[frozenset[int], *read_by(parse_months, shared("Numbers"))]
    """Such as dec-feb."""
    wear: dict[Name, FactorOrZero]
    """By element, how many times as fast it ages in those months. At 0 it doesn't age."""


class Guarantee(Section):
    """A promised availability, and the penalty for missing it."""

    availability: Share
    """What is promised for each period."""
    per: Annotated[str, *choice(*_PERIODS)] = "month"
    """The period. Default: month."""
    penalty_per_point: Money = 0.0
    """For each percentage point by which a period falls short, pro rata."""

    @property
    def period(self) -> float:
        """In hours."""
        return _PERIODS[self.per]


class Costs(Section):
    """Rates that apply to the whole fleet."""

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
    inflation: Share = 0.0
    """Of all prices, from the horizon's start. Effective, a year."""


class Mission(Section):
    """What the fleet must have left as the horizon ends."""

    needs: Annotated[int, *whole(1, limits.VEHICLES)]
    """Vehicles that are up. One that is in only for planned work counts."""


def _yearly_amounts(value: object) -> tuple[float, ...]:
    if isinstance(value, list | tuple) and not 0 < len(value) <= limits.YEARS:
        raise InputError(f"give from 1 to {limits.YEARS} amounts")
    return one_or_more(parse_amount, value)


class Purchases(Section):
    """A cap on what is spent on vehicles."""

    at_most: Annotated[tuple[float, ...], *read_by(_yearly_amounts, shared("Numbers")), Nature.PRICE]
    """The prices paid in each year, in today's money. Or a list by year, whose last value goes on."""


@dataclass(frozen=True)
class Reused:
    """Stands in a document for a key's value that has been read already, but for any `fresh` entries."""

    value: Any
    fresh: Mapping[str, object] | None = None


class Description(Section):
    """A fleet, how it wears, and how it is maintained."""

    format: Annotated[int, *whole(1, FORMAT)] = FORMAT
    """The version of the file format."""
    name: Name = ""
    """A title for results."""
    start: Day | None = None
    """The horizon's first day. Default: the run begins on a Monday, 1 January."""
    horizon: Period
    """The period that results cover."""
    look_ahead: Period | None = None
    """The period of long_run_cost. Default: the longest of 40 years, the horizon and four planned vehicle lives."""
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
    seasons: dict[Name, Season] = Field(default_factory=dict)
    """Months in which some elements age faster or slower, by name."""
    elements: dict[Name, Element]
    """What can fail, by name."""
    systems: dict[Name, System] = Field(default_factory=dict)
    """Groups of elements, by name. They give totals, and may have redundancy."""
    services: dict[Name, Service] = Field(default_factory=dict)
    """Periodic maintenance, by name."""
    workshop: Workshop = Workshop()
    """Where the work is done."""
    workshops: dict[Name, Workshop] = Field(default_factory=dict)
    """In place of workshop: several, by name."""
    stores: dict[Name, Store] = Field(default_factory=dict)
    """Where spare parts are kept, by name. Default: one store for all workshops."""
    purchases: Purchases | None = None
    """A cap on what is spent on vehicles."""
    mission: Mission | None = None
    """What the fleet must have left as the horizon ends."""
    guarantee: Guarantee | None = None
    """A promised availability, and the penalty for missing it."""
    costs: Costs = Costs()
    """Rates that apply to the whole fleet."""
    scatter: Share = 0.1
    """How far a year's count of failures varies beyond chance. It widens budgets, and isn't simulated."""
    keep: Names = ()
    """Paths that no search moves unasked. * stands for every entry."""
    records: Records | None = None
    """The work orders that it was fitted to, for `fleetrel backtest`."""
    strategies: dict[Name, dict[str, Any] | None] = Field(default_factory=dict)
    """Named changes to the above, by dotted path. null removes a key."""

    @field_validator("*", mode="wrap")
    @classmethod
    def _read_once(cls, given: object, read: ValidatorFunctionWrapHandler) -> Any:
        if not isinstance(given, Reused):
            return read(given)
        return given.value | read(given.fresh) if given.fresh else given.value

    @model_validator(mode="wrap")
    @classmethod
    def _in_own_units(cls, given: object, validate: ModelWrapValidatorHandler[Self]) -> Self:
        with own_units(units_named_in(given)):
            return validate(given)

    def mistakes(self) -> Iterator[Problem]:
        yield from (Problem((key,), "give at least one") for key in ("fleet", "elements") if not getattr(self, key))
        yield from self.shares_add_up("conditions")
        if self.horizon.value < 1 / 60:
            yield Problem(("horizon",), "this must be a minute or more")
        if self.look_ahead and self.look_ahead.value < self.horizon.value:
            yield Problem(("look_ahead",), f"this can't be shorter than the horizon, which is {self.horizon}")
        if self.timeline_step and self.timeline_step.value * limits.TIMELINE_STEPS < self.horizon.value:
            yield Problem(("timeline_step",), f"the limit is {limits.TIMELINE_STEPS} steps; lengthen it")
        yield from self.either("workshops", "workshop", why="name the one that is meant, as in workshops.NAME.bays")
        if self.start:
            day = self.start.toordinal()
            if not self.warm_up.value / DAY + 1 < day < date.max.toordinal() - self.horizon.value / DAY:
                yield Problem(("start",), "the run would leave the years 1 to 9999; shorten it, or remove start")

    @property
    def history(self) -> "Description":
        """The scenario as written, before any strategy."""
        return self

    @cached_property
    def all_workshops(self) -> dict[str, Shop]:
        """By name. A plain `workshop` is named so."""
        given = self.workshops or {"workshop": self.workshop}
        return {name: workshop.resolved(name, self.costs.labour_per_hour) for name, workshop in given.items()}

    def home_of(self, vehicle: VehicleType) -> str:
        """The name of a type's own workshop."""
        return vehicle.workshop or next(iter(self.workshops), "workshop")

    @property
    def top_store(self) -> str:
        """The name of the store to which suppliers deliver, or "" where no stores are written."""
        return next((name for name, store in self.stores.items() if store.supplied_by is None), "")

    def store_of(self, workshop: str) -> str:
        """The name of the store at which a workshop's jobs claim their parts."""
        return self.workshops.get(workshop, self.workshop).store or self.top_store

    @remembered
    def suppliers_of(self, store: str) -> list[str]:
        """The stores by way of which a store is refilled, nearest first."""
        return chain(store, {name: given.supplied_by for name, given in self.stores.items()})

    def stock_by_store(self, option: New) -> dict[str, int]:
        """An option's level at every store, with the top one first."""
        levels = option.stock if isinstance(option.stock, dict) else {self.top_store: option.stock or 0}
        return {name: levels.get(name, 0) for name in (self.top_store, *self.stores)}

    def successors_of(self, name: str) -> list[str]:
        """The types that take a type's place, in turn."""
        return chain(name, {key: kind.successor.type for key, kind in self.fleet.items() if kind.successor})

    @cached_property
    def _system_of(self) -> dict[str, str]:
        return {member: name for name, system in self.systems.items() for member in system.of}

    def systems_above(self, member: str) -> list[str]:
        """The systems that an element or a system belongs to, nearest first."""
        return chain(member, self._system_of)

    def elements_in(self, system: str) -> list[str]:
        """The names of a system's elements, at any depth."""
        members = self.systems[system].of
        below = (self.elements_in(member) if member in self.systems else [member] for member in members)
        return [name for names in below for name in names]

    def positions(self, element: str) -> int:
        """An element's positions on a whole vehicle, in all copies of its systems."""
        copies = math.prod(self.systems[name].count for name in self.systems_above(element))
        return self.elements[element].count * copies

    def has_backup(self, element: str) -> bool:
        """Whether a system that an element belongs to has redundancy."""
        return any(self.systems[name].is_redundant for name in self.systems_above(element))

    def is_redundant(self, element: str) -> bool:
        """Whether the count of working parts says if an element's failure stops the vehicle, and not its effect."""
        return bool(self.elements[element].needed) or self.has_backup(element)

    def defers(self, element: str, mode: FailureMode) -> bool:
        """Whether an element's failure in some mode can leave the vehicle running, with its job put off."""
        given, above = self.elements[element], [self.systems[name] for name in self.systems_above(element)]
        if any(system.spare_copies or system.spare_members for system in above):
            return mode.effect != "hidden"
        return given.defers(mode) and bool(given.needed or not self.has_backup(element))

    def working_hours(self, job: Job) -> Schedule:
        """The hours that turn a job's days into work: those of the workshop that it names, or else of the first.

        They are the hours as written, so a strategy that opens longer doesn't make the job longer.
        """
        written = self.history
        named = written.workshops.get(job.workshop or "") or self.workshops.get(job.workshop or "")
        return (named or next(iter(written.workshops.values()), written.workshop)).open

    def time_of(self, job: Job) -> Measure:
        """An option's or a service's time with its whole crew, in working hours."""
        return job.time_in(self.working_hours(job))

    def monthly_wear(self, element: str) -> tuple[float, ...]:
        """How many times as fast an element ages in each month, from January."""
        seasons = [season for season in self.seasons.values() if element in season.wear]
        if not seasons:
            return _EVEN_WEAR
        return tuple(
            math.prod((season.wear[element] for season in seasons if month in season.months), start=1.0)
            for month in range(1, 13)
        )

    def elements_of(self, vehicle: VehicleType) -> dict[str, Element]:
        """The elements that a type has, by name."""
        return _named(self.elements, vehicle.elements)

    def services_of(self, vehicle: VehicleType) -> dict[str, Service]:
        """The services that a type gets, by name."""
        return _named(self.services, vehicle.services)

    def owners_of(self, element: str) -> list[VehicleType]:
        """The types that have the element of this name."""
        return [vehicle for vehicle in self.fleet.values() if vehicle.has(element)]

    def planners_of(self, name: str) -> list[str]:
        """The paths of the keys that can have an element's working part replaced."""
        element, keys = self.elements[name], ("replace_at", "opportunity_at", "at_visit")
        own = [f"elements.{name}.{key}" for key in keys if getattr(element, key)]
        naming = {key: job for key, job in self.services.items() if name in job.replaces or name in job.inspections}
        had = {self._done_by_any(vehicle.services) for vehicle in self.owners_of(name)} if naming else set()
        done = {key: job for key, job in naming.items() if any(key in services for services in had)}
        replacing = [f"services.{key}.replaces" for key, service in done.items() if name in service.replaces]
        inspections = {key: service.inspections[name] for key, service in done.items() if name in service.inspections}
        finding = [key for key, inspection in inspections.items() if element.warning or inspection.above is not None]
        return [*own, *replacing, *(f"services.{key}.inspects" for key in finding)]

    @remembered
    def _done_by_any(self, services: tuple[str, ...] | None) -> frozenset[str]:
        return frozenset(done for service in _named(self.services, services) for done in self.done_by(service))

    @remembered
    def done_by(self, service: str) -> list[str]:
        """A service, and all that it includes at any depth."""
        names, left = [service], self.services.keys() - {service}
        for name in names:
            names += [included for included in dict.fromkeys(self.services[name].includes) if included in left]
            left.difference_update(self.services[name].includes)
        return names

    def tended_by(self, service: str) -> set[str]:
        """The elements that a service, with all that it includes, replaces, inspects or rejuvenates."""
        return {name for done in self.done_by(service) for name in self.services[done].tended}


def units_named_in(document: object) -> list[str]:
    """The units of a scenario's own, which must be known before its lives and intervals are read."""
    fleet = document.get("fleet") if isinstance(document, Mapping) else None
    if isinstance(fleet, Reused):
        return [name for vehicle in fleet.value.values() for name in vehicle.usage]
    types = fleet.values() if isinstance(fleet, Mapping) else ()
    usages = [vehicle.get("usage") for vehicle in types if isinstance(vehicle, Mapping)]
    names = (str(name) for usage in usages if isinstance(usage, Mapping) for name in islice(usage, limits.RATES))
    return list(filter(can_name_unit, dict.fromkeys(names)))


def chain(name: str, following: Mapping[str, str | None]) -> list[str]:
    """The names that follow one, in turn. Where they go round in a circle, each comes once."""
    names: dict[str, None] = {}
    while (after := following.get(name)) is not None and after not in names:
        names[name := after] = None
    return list(names)


def _named(entries: dict[str, T], names: tuple[str, ...] | None) -> dict[str, T]:
    """In the scenario's order. None stands for all."""
    if names is None:
        return entries
    wanted = set(names)
    return {name: entry for name, entry in entries.items() if name in wanted}
