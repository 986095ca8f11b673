"""Vehicles, and the groups in which they share duties."""

from dataclasses import dataclass, field

from fleetrel.kernel.min_tree import MinTree
from fleetrel.kernel.processes import TimedActor
from fleetrel.kernel.rules import Bits, Buffer, Feature, Own, Serial, fetch
from fleetrel.model.accounts.counters import Amount, CoverCounters, SubjectAccount, TypeCounters, VehicleAccount
from fleetrel.model.plan.depot import Condition, Duties, RosterEntry, VehicleType
from fleetrel.model.plan.values import NEVER
from fleetrel.model.state.parts import Part, QueueNode, ServiceState

UP, HELD, QUEUED, IN_BAY, ABSENT, DORMANT = range(6)
"""A vehicle's stage. HELD waits for its recovery or for parts. ABSENT is in transit, or not yet delivered.

A place in the fleet has a record for each type that may fill it, and all but one of those are DORMANT.
"""


@dataclass(slots=True, eq=False)
class Agenda:
    """Numbered things that fall due, on either of a vehicle's clocks."""

    use: Own[MinTree]
    time: Own[MinTree]
    by_calendar: Feature
    """Whether anything can fall due by `time`."""


@dataclass(slots=True, eq=False)
class Payer:
    """Whose a cost is."""

    account: VehicleAccount
    counters: TypeCounters


@dataclass(slots=True, eq=False)
class PricedHours:
    """A sum of hours: as they are, weighted for inflation, and discounted too."""

    plain: float = 0.0
    paid: float = 0.0
    present: float = 0.0


@dataclass(slots=True, eq=False)
class Job:
    """One item of a visit that has begun."""

    account: SubjectAccount
    payer: Payer
    corrective: bool = False
    by_chance: bool = False
    """Whether it follows a failure with chance in it."""
    hours: float = 0.0
    """With its whole crew."""
    crew: float = 1.0
    left: float = 0.0
    hands: float = 0.0
    """The mechanics who are on it now."""
    next_staffed: "Job | None" = None


@dataclass(slots=True, eq=False)
class Booking:
    """A vehicle's wish for a visit to one workshop, for long work or for the rest."""

    workshop: int
    long: bool
    node: Own[QueueNode]
    wanted: bool = False
    made: bool = False
    site: int = 0
    """The workshop at which it waits, which is another once it has overflowed."""
    since: float = 0.0
    overflows_at: float = NEVER
    """Set when it could first have gone in, but for a bay or a mechanic."""
    hours: float = -1.0
    """The mean time of its known work, or -1 if that is to be worked out again."""
    in_time_until: float = NEVER
    """The last moment to call it in that keeps its services on time."""


@dataclass(slots=True, eq=False)
class Cover:
    """How well the duties of some groups are filled."""

    counters: CoverCounters
    first_group: int
    end_group: int
    busy_days: tuple[bool, ...]
    since: float = 0.0
    hours_since: float = 0.0
    missed_until: float = -NEVER
    """The end of the last day on which a pull-out was missed."""


@dataclass(slots=True, eq=False)
class Group(TimedActor):
    """The vehicles that share some duties."""

    duties: Own[Duties]
    cover: Own[Cover]
    hours_down: tuple[Amount, ...]
    step_downtime: Amount
    required: int
    down: int = 0
    on_duty: int = 0
    in_on_booking: int = 0
    hours_at_fall: float = NEVER
    """Its schedule's hours by the time that demand next falls."""
    read_at: float = 0.0
    hours_run: float = 0.0
    """Its schedule's hours by the time at which that was last asked."""
    shortfall_each: float = 0.0
    """What a vehicle would owe for shortfall, had it been down all along."""
    present_shortfall_each: float = 0.0
    driven: Own[PricedHours] = field(default_factory=PricedHours)
    unfilled: Own[PricedHours] = field(default_factory=PricedHours)
    """The hours whose running cost a vehicle would owe, had it been on duty all along, or down all along."""
    standby: Own[QueueNode] = field(default_factory=QueueNode)
    standby_booked: Own[QueueNode] = field(default_factory=QueueNode)
    running: Own[QueueNode] = field(default_factory=QueueNode)
    """Where demand varies: those standing by with a booking, and those on duty."""
    expected: Own[QueueNode] = field(default_factory=QueueNode)
    """Those that have a bay, and so are expected back."""


@dataclass(slots=True, eq=False, kw_only=True)
class Vehicle(TimedActor):
    """A place in the fleet, and the vehicles of one type that fill it. The fields that every visit needs come first."""

    index: Serial
    account: VehicleAccount
    payer: Own[Payer]
    blame: SubjectAccount
    """The element or service that brought it in."""
    type: VehicleType
    condition: Condition
    failures: Own[Agenda]
    """By part."""
    diary: Own[Agenda]
    """All else that falls due, by the lines of its type's diary."""
    jobs: Buffer[Part]
    services: Buffer[ServiceState]
    """The work order: its parts, and its services but for those that another includes."""
    work: Buffer[Job]
    """The same, once the visit has begun."""
    deferred: Buffer[Part]
    """Failed parts that wait for a visit."""
    due_parts: Buffer[Part]
    for_bay: Own[QueueNode]
    parts: tuple[Part, ...]
    service_states: tuple[ServiceState, ...]
    stage: int = UP
    for_duty: Own[QueueNode]
    group: Group
    wanted: int = 0
    """How many of its bookings are."""
    on_duty: bool = False
    use: float = 0.0
    """Running hours since time 0, as last read."""
    idle: float = 0.0
    """Scheduled hours less use, while on duty."""
    read_at: float = 0.0
    """Scheduled hours when its meter was last read."""
    next_use: float = NEVER
    """The reading at which something next falls due."""
    band_before: float = 0.0
    stopped: bool = False
    """By a failure or by being grounded, as against a booking."""
    by_chance: bool = False
    """Whether what stopped it is a failure with chance in it."""
    missing: int = 0
    """The parts that it is waiting for."""
    recovering: bool = False
    recovered_at: float = 0.0
    order_for: int = 0
    """The workshop whose work is on its order."""
    site: int = 0
    """The one that does it."""
    long_visit: bool = False
    has_bay: bool = False
    waiting_since: float = 0.0
    work_hours: float = 0.0
    done_at: float = 0.0
    accrued_to: float = 0.0
    accrued_hours: float = 0.0
    visit_downtime: float = 0.0
    burst: int = 0
    burst_ends: float = -NEVER
    """Its visits since they were last checked for a loop, and the end of the hour that began then."""
    counted_use: float = 0.0
    shortfall_paid: float = 0.0
    present_shortfall_paid: float = 0.0
    back_at: float = 0.0
    """When it is expected back."""
    hands: float = 0.0
    overtime_hands: float = 0.0
    absence: int = 0
    """The cause of downtime, while it is absent."""
    written_off: bool = False
    stream: Bits = 0
    generation: int = 0
    born_time: float = 0.0
    born_use: float = 0.0
    hours_before: float = 0.0
    km_before: float = 0.0
    """Its hour meter and odometer, less its use."""
    banded_to: float = 0.0
    driven: Own[PricedHours] = field(default_factory=PricedHours)
    unfilled: Own[PricedHours] = field(default_factory=PricedHours)
    """Its group's, when its running cost was last paid."""
    owned_since: float = 0.0
    """When its type took this place."""
    overdue_since: float = NEVER
    """How far its wait for the money to replace it has been counted."""
    successor_is_paid: bool = False
    changes_type: bool = False
    """Whether that successor is of another type."""
    place: Serial
    """The index of the vehicle that filled it at the start."""
    heir: Serial
    """Where its type has a successor, the index of that type's record for this place."""
    origin: int
    number: Serial
    """The type that filled it at the start, and its number among the vehicles of that type."""
    entry: RosterEntry
    bookings: tuple[Booking, ...]

    def fetch_ahead(self: "Vehicle") -> None:
        fetch(self.account)
        if self.stage == UP and self.failures.use.first < NEVER:
            fetch(self.parts[self.failures.use.slot])
        for part in self.jobs:
            fetch(part)
