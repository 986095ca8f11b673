"""Everything that a replication counts. To add a counter, declare it here and add to it in a rule.

Its place among the figures follows from that. One with a label is a column of its record's frame, and one with a
meaning is also a metric, summed over the fleet.
"""

from dataclasses import dataclass, field, fields
from typing import NamedTuple

from fleetrel.kernel.rules import Counters


class Declared(NamedTuple):
    label: str
    unit: str
    meaning: str
    more_is_better: bool


def counter(label: str, unit: str = "", meaning: str = "", *, more_is_better: bool = False) -> float:
    return field(default=0.0, metadata={"declared": Declared(label, unit, meaning, more_is_better)})


def declared_in(record: type[Counters]) -> dict[str, Declared]:
    return {column.name: column.metadata["declared"] for column in fields(record) if column.metadata}


@dataclass(slots=True, eq=False)
class Account(Counters):
    """What is counted both by element or service and by vehicle, so a rule adds to both."""

    failures: float = counter("Failures", "", "failures of parts, deferred ones included")
    road_calls: float = counter("Road calls", "", "recoveries of vehicles that failed while running")
    planned_replacements: float = counter("Planned replacements", "", "working parts replaced, for any reason")
    services: float = counter("Services", "", "services done; one that another includes is not counted")
    downtime_hours: float = counter("Downtime", "h", "vehicle-hours down, within running hours")
    cost: float = counter("Cost", "¤", "all costs over the horizon")


@dataclass(slots=True, eq=False)
class SubjectAccount(Account):
    """An element's or a service's. The first account takes the costs that belong to neither."""

    new_parts: float = counter("New parts")
    refurbished_parts: float = counter("Refurbished parts")
    repairs: float = counter("Repairs")
    failed_hours: float = 0.0
    """Calendar hours for which its parts were dead, or had a deferred failure open."""


@dataclass(slots=True, eq=False)
class VehicleAccount(Account):
    """A place's in the fleet, whichever vehicle fills it. The last takes the costs that belong to no vehicle."""

    visits: float = counter("Visits", "", "stops for work in the workshop")
    running_hours: float = counter("Running time", "h", "hours run on duty", more_is_better=True)
    retirements: float = counter("Retirements", "", "vehicles sold or written off, and replaced")
    stopped: float = 0.0
    """1 once a failure has stopped it."""
    first_stop: float = 0.0
    """Its running hours until then."""


@dataclass(slots=True, eq=False)
class TypeAccount(VehicleAccount):
    """What places counted while a vehicle of one type filled them. A first stop belongs to the place alone."""

    vehicle_hours: float = 0.0
    """Within running hours."""


@dataclass(slots=True, eq=False)
class SystemAccount(Counters):
    """The sums over a system's elements, at any depth."""

    failures: float = counter("Failures")
    stops: float = counter("Stops")
    road_calls: float = counter("Road calls")
    planned_replacements: float = counter("Planned replacements")
    downtime_hours: float = counter("Downtime", "h")
    cost: float = counter("Cost", "¤")


@dataclass(slots=True, eq=False)
class TypeCounters(Counters):
    """A vehicle type's. The last record takes what belongs to no type."""

    labour_hours: float = counter("Labour", "h", "hours worked by mechanics")
    repair_hours: float = 0.0
    services_judged: float = 0.0
    services_on_time: float = 0.0
    periods_met: float = 0.0
    present_cost: float = 0.0
    bay_wait: float = 0.0
    bays_given: float = 0.0
    value_at_start: float = 0.0
    parts_value: float = 0.0
    stock_value: float = 0.0
    capital_cost: float = 0.0
    """The part of its cost that is for vehicles bought, less those sold."""
    resale_value: float = 0.0
    """What its vehicles would fetch at the end, in the money of the horizon's start."""
    overdue_hours: float = 0.0
    """Calendar hours for which its vehicles were past their limit, and waited for money."""
    missions_met: float = 0.0
    """Of the last record: 1 if enough vehicles are up at the end."""


@dataclass(slots=True, eq=False)
class ServiceCounters(Counters):
    judged: float = 0.0
    on_time: float = 0.0
    intervals: float = 0.0
    interval_km: float = 0.0
    interval_hours: float = 0.0
    interval_days: float = 0.0


@dataclass(slots=True, eq=False)
class CoverCounters(Counters):
    """A group's. The last record is the whole fleet's, where there are several groups."""

    short_hours: float = 0.0
    shortfall_hours: float = 0.0
    missed_days: float = 0.0
    """Busy days on which a pull-out was missed."""


@dataclass(slots=True, eq=False)
class WorkshopCounters(Counters):
    visits: float = counter("Visits")
    labour_hours: float = counter("Labour", "h")
    overtime_hours: float = counter("Overtime", "h")
    cost: float = counter("Cost", "¤")
    bay_wait: float = 0.0
    bays_given: float = 0.0
    worked_hours: float = 0.0
    paid_hours: float = 0.0
    paid_and_worked_hours: float = 0.0
    """Both only of mechanics who are counted."""


@dataclass(slots=True, eq=False)
class ShelfCounters(Counters):
    claims: float = 0.0
    met: float = 0.0
    """Both of jobs."""
    part_hours: float = 0.0
    empty_hours: float = 0.0
    bought: float = 0.0
    orders: float = 0.0
    """From the supplier."""
    backorder_hours: float = 0.0
    """Hours for which jobs' claims waited."""


@dataclass(slots=True, eq=False)
class Step(Counters):
    """One step of the timeline."""

    failures: float = 0.0
    cost: float = 0.0
    running_hours: float = 0.0
    queue_hours: float = 0.0
    worked_hours: float = 0.0
    labour_hours: float = 0.0
    paid_hours: float = 0.0
    backlog_hours: float = 0.0
    up: float = 0.0
    """The vehicles that are up at its end."""


@dataclass(slots=True, eq=False)
class Band(Counters):
    """One band of mileage. Its use is in widths of the band."""

    failures: float = 0.0
    use: float = 0.0


@dataclass(slots=True, eq=False)
class Year(Counters):
    cost: float = 0.0
    capital_cost: float = 0.0
    retirements: float = 0.0
    chance_cost: float = 0.0
    """The part of its cost that comes of failures with chance in them."""
    missed_days: float = 0.0
    """Busy days on which the whole fleet missed a pull-out."""


@dataclass(slots=True, eq=False)
class YearCost(Counters):
    """One category's, in one year."""

    total: float = 0.0
    chance_cost: float = 0.0


@dataclass(slots=True, eq=False)
class TypeYear(Counters):
    """One type's, in one year."""

    vehicles: float = 0.0
    age_years: float = 0.0
    """At the year's end: how many there are, and the sum of their ages."""
    bought: float = 0.0
    purchase_cost: float = 0.0


@dataclass(slots=True, eq=False)
class Renewal(Counters):
    """The first time within the horizon that a new vehicle takes a place."""

    replaced: float = 0.0
    """1 if one has."""
    hours: float = 0.0
    """From the horizon's start."""
    successor: float = 0.0
    """The number of its type."""


@dataclass(slots=True, eq=False)
class Cost(Counters):
    total: float = 0.0
    accrued: float = 0.0
    """The part of it that belongs to no event."""


@dataclass(slots=True, eq=False)
class Usage(Counters):
    """The quantity of one priced item."""

    plain: float = 0.0
    paid: float = 0.0
    """Weighted for inflation, so that the price times this is what was paid."""
    present: float = 0.0
    """The same, discounted."""
    weighted: float = 0.0
    """The sum over steps of the step's weight times the paid quantity."""


@dataclass(slots=True, eq=False)
class Holding(Counters):
    """What is owned of one priced item."""

    fitted_at_start: float = 0.0
    fitted_at_end: float = 0.0
    """Of parts on vehicles, each counted as the share of a life that it has left."""
    in_stock: float = 0.0
    """At the end."""
    resale_at_end: float = 0.0
    """Of vehicles, each counted as the share of a new one's resale value that it has kept."""


@dataclass(slots=True, eq=False)
class Amount(Counters):
    total: float = 0.0
