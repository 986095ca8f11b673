"""Vehicles, their duties, the workshops, and the run as a whole."""

from dataclasses import dataclass

from fleetrel.kernel.rules import Bits, Feature, PythonOnly
from fleetrel.model.accounts.books import Layout
from fleetrel.model.plan.values import NEVER, Calendar, Law, Limit, Price, Profile, Timetable
from fleetrel.model.plan.work import Element, Gate, Service, Supply, System

JOB_DUE, SERVICE_DUE, PART_GROUNDS, SERVICE_GROUNDS, TIME_TO_BOOK, PACE_CHANGES, RETIREMENT = range(7)
"""What a line of a vehicle's diary is for."""


@dataclass(frozen=True, slots=True, eq=False)
class DiaryLine:
    purpose: int
    index: int
    """The part's slot, or the service's number."""


@dataclass(frozen=True, slots=True, eq=False)
class KnownAge:
    """A roster's word that a part was fitted, or a service done, so long ago."""

    is_service: bool
    slot: int
    hours_ago: float
    on_use: bool
    """Whether those are running hours."""


@dataclass(frozen=True, slots=True, eq=False)
class RosterEntry:
    """One vehicle as it enters the run."""

    name: str
    key: Bits
    age: Law
    """How long its past is: by its odometer, or else its hour meter, or else the calendar."""
    hour_meter: float
    calendar_age: float
    """In hours, where a roster gives them besides that. Else -1."""
    known: tuple[KnownAge, ...]
    condition: int
    """-1 where it is drawn."""
    back_in: float
    retires_at: float = NEVER
    """The time that a roster sets, in place of its type's limit."""


@dataclass(frozen=True, slots=True, eq=False)
class Condition:
    name: str
    index: int
    up_to: float
    life_factor: float
    work_factor: float
    interval_factor: float


@dataclass(frozen=True, slots=True, eq=False)
class Duties:
    """Those that the vehicles of one type share, or of several."""

    name: str
    index: int
    size: int
    runs: Timetable
    demand: Profile
    peak: int
    varies: Feature
    """Whether vehicles go on and off duty as demand changes."""
    rises: tuple[float, ...]
    falls: tuple[float, ...]
    """The hours of the week at which demand does each."""
    busy_days: tuple[bool, ...]
    """From Monday, whether a weekday counts towards its `pull_out`."""
    spaced: Feature
    """Whether the scenario says how many are required."""
    reserve: int
    postpone_at_most: float
    postpone_is_set: bool
    served: tuple[Timetable, ...]
    """By workshop, the running hours in which it is open."""
    longest_spared: tuple[float, ...]
    """By workshop, the most work for which one vehicle can be spared at some time of the week."""


@dataclass(frozen=True, slots=True, eq=False)
class RunningCost:
    price: Price
    per_hour: float
    """The units that are paid for in a running hour."""


@dataclass(frozen=True, slots=True, eq=False)
class Ownership:
    purchase: Price
    resale_at_new: Price
    resale_kept_per_year: float
    retire_at: Limit
    delivery: Law
    warranty: Limit
    wear_per_year: float
    yearly_cost: Price
    running_costs: tuple[RunningCost, ...]
    successor: int
    """The number of another type that takes its place, or -1."""
    successor_from: float
    """The time from which that is bought."""


@dataclass(frozen=True, slots=True, eq=False)
class VehicleType:
    name: str
    index: int
    size: int
    """At the start."""
    duties: Duties
    runs: Timetable
    speed: float
    mean_use: float
    """Running hours to a calendar hour."""
    bands_per_hour: float
    recovery: Law
    recovery_cost: Price
    home: int
    ownership: Ownership
    elements: tuple[Element, ...]
    preventive: tuple[Element, ...]
    """Elements whose working parts a visit may act on."""
    gates: tuple[Gate, ...]
    top_gates: tuple[int, ...]
    """By slot, for a redundant part: the gate whose failure stops the vehicle."""
    services: tuple[Service, ...]
    conditions: tuple[Condition, ...]
    condition: int
    """The one that it names, or -1."""
    entries: tuple[RosterEntry, ...]
    diary: tuple[DiaryLine, ...]
    booking_line: int
    pace_line: int
    retirement_line: int
    has_diary: Feature
    has_services: Feature
    paced: Feature
    retires: Feature
    starts_down: Feature
    season_months: tuple[int, ...]
    """From each month, how many there are until some element's pace changes. Empty if none ever does."""
    bookings: tuple[int, ...]
    """The kinds of booking that a vehicle may need: twice the workshop's number, plus 1 for long work."""


@dataclass(frozen=True, slots=True, eq=False)
class Wage:
    price: Price
    share: float
    """Of the mechanics at work."""


@dataclass(frozen=True, slots=True, eq=False)
class Payroll:
    """What the mechanics are paid in some hours of the week. Shifts that overlap may have different wages."""

    rate: float
    """The mean cost of one mechanic's hour."""
    wages: tuple[Wage, ...]


@dataclass(frozen=True, slots=True, eq=False)
class WorkshopPlan:
    name: str
    index: int
    bays: int
    """0 means unlimited."""
    open: Timetable
    working_day: float
    longest_opening: float
    labour: Price
    """Of an hour, in shifts with no wage of their own."""
    paced: Feature
    """Whether a visit's length depends on who works on it, and so isn't known when it starts."""
    mechanics: Profile
    """Infinite where they aren't counted."""
    payrolls: tuple[Payroll, ...]
    payroll_numbers: Profile
    most_mechanics: float
    jobs_at_once: int
    productive: float
    overtime_at_most: float
    overtime_pay: float
    has_queue: Feature
    """Whether a vehicle may have to wait for room."""
    long_bays: int
    """The most that its own vehicles' long visits may hold."""
    transfer: Law
    overflows: Feature
    overflow_to: int
    overflow_after: float


@dataclass(frozen=True, slots=True, eq=False)
class Mark:
    """A stop of the monitor."""

    time: float
    step: int
    year: int
    change_outs: int
    """The records of the step, the year and the change-outs that run on from here."""
    period: int
    period_hours: float
    """The record of a period that ends here, or -1, and its scheduled vehicle-hours."""


@dataclass(frozen=True, slots=True, eq=False)
class Plan:
    warm_up: float
    warms_up: Feature
    end: float
    last_instant: float
    """At which anything happens. It is a hair before the end."""
    calendar: Calendar
    always: Timetable
    types: tuple[VehicleType, ...]
    changes_types: Feature
    """Whether one type succeeds another."""
    capped: Feature
    caps: tuple[float, ...]
    """On the prices of vehicles, by year. The last goes on."""
    outlay: float
    """What has been spent of the first year's."""
    itemises_renewal: Feature
    """Whether purchases, the fleet's mix and each category's cost are kept by year."""
    systems: tuple[System, ...]
    mission_needs: int
    """0 where there is no mission."""
    duties: tuple[Duties, ...]
    several_groups: Feature
    workshops: tuple[WorkshopPlan, ...]
    several_workshops: Feature
    supplies: tuple[Supply, ...]
    busy_days: tuple[bool, ...]
    """From Monday, whether a weekday counts towards the whole fleet's `pull_out`."""
    downtime_price: Price
    shortfall_price: Price
    prices_downtime: Feature
    prices_failed_hours: Feature
    prices_running: Feature
    charges_unfilled: bool
    """Whether a duty that goes unfilled costs as much to run as if it had been filled."""
    bay_price: Price
    charge_price: Price
    counts_usage: Feature
    """Whether the quantity of each priced item is kept."""
    counts_unpriced: Feature
    """Whether that is so even for an item whose price is 0, and what is owned is kept too, as repricing needs."""
    step_weights: tuple[float, ...]
    """For the weighted quantities: one for each step of the timeline, or none."""
    discount_rate: float
    inflation: float
    """Both continuous, an hour."""
    most_failures: float
    promised: float
    penalty: Price
    marks: tuple[Mark, ...]
    bands_by_distance: bool
    has_policies: bool
    has_stock: Feature
    has_prices: Feature
    has_past: Feature
    layout: PythonOnly[Layout]
    is_prehistory: Feature = False
    past: "Plan | None" = None
    """The rules by which used vehicles have lived."""
