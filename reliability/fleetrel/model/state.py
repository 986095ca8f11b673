"""Everything that changes during a replication. Fields are the rules' to change, and anyone's to read."""

from dataclasses import dataclass, field

from fleetrel.model.plan import NEVER, Condition, Element, Kind, Listing, Option, Plan, Service, Supply
from fleetrel.model.rule import Bits, Buffer

UP, HELD, QUEUED, IN_BAY = range(4)
"""A vehicle's stage. HELD waits for its recovery or for parts."""
UNBOOKED, TO_BOOK, BOOKED = range(3)
NO_CLAIM, AWAITED, RESERVED = range(3)


@dataclass(slots=True, eq=False)
class Ticket:
    """A place in a waiting line. A line is a ring of tickets, whose head has no owner."""

    owner: int = -1
    serial: int = 0
    ahead: "Ticket" = field(init=False, repr=False)
    behind: "Ticket" = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self.ahead = self.behind = self


@dataclass(slots=True, eq=False)
class Dues:
    """The readings of one clock at which things fall due, as a tournament tree with a leaf for each slot."""

    leaves: int
    at: list[float]
    slots: list[int]
    first: float = NEVER
    slot: int = 0
    """Of the first."""

    @classmethod
    def for_slots(cls, count: int) -> "Dues":
        leaves = 1 << max(count - 1, 0).bit_length()
        return cls(leaves, [NEVER] * (leaves + count + 1), [0] * (leaves + count + 1))


@dataclass(slots=True, eq=False)
class Agenda:
    use: Dues
    time: Dues


@dataclass(slots=True, eq=False)
class Part:
    """A position on a vehicle, and the part that is in it."""

    element: Element
    slot: int
    vehicle: int
    ticket: Ticket
    fitted: Option
    job: Option
    clock: Dues
    """Where its failure falls due: on its life's clock."""
    stream: Bits = 0
    inspections: Bits = 0
    virtual_age: float = 0.0
    """At `born`, on its life's clock."""
    born: float = 0.0
    """Its clock's reading when its present life began."""
    hazard: float = 0.0
    luck: float = 1.0
    """It fails at a cumulative hazard of `hazard` - ln(`luck`)."""
    due: float = NEVER
    warning: float = 0.0
    repairs: int = 0
    fitted_use: float = 0.0
    fitted_time: float = 0.0
    head_start: float = 0.0
    """Its age by distance less its age by hours, where it has run at another speed."""
    failed: bool = False
    failed_use: float = 0.0
    failed_time: float = 0.0
    claim: int = NO_CLAIM
    on_order: bool = False
    work: float = 0.0


@dataclass(slots=True, eq=False)
class Counter:
    """A vehicle's count toward one service."""

    service: Service
    stream: Bits = 0
    on_order: bool = False
    included: bool = False
    work: float = 0.0


@dataclass(slots=True, eq=False)
class Group:
    """The vehicles of one type, and the duties that they share."""

    kind: Kind
    down: int = 0
    on_duty: int = 0
    in_on_booking: int = 0
    since: float = 0.0
    standby: Ticket = field(default_factory=Ticket)
    bookings: Ticket = field(default_factory=Ticket)


@dataclass(slots=True, eq=False)
class Vehicle:
    index: int
    number: int
    """Its place among the vehicles of its type."""
    account: int
    kind: Kind
    group: Group
    listing: Listing
    condition: Condition
    failures: Agenda
    jobs_due: Agenda
    services_due: Agenda
    jobs: Buffer[Part]
    """The work order's parts."""
    deferred: Buffer[Part]
    """Failed parts that wait for a visit."""
    services: Buffer[Counter]
    """The work order's services, but for those that another includes."""
    for_bay: Ticket
    for_duty: Ticket
    parts: tuple[Part, ...]
    counters: tuple[Counter, ...]
    stage: int = UP
    on_duty: bool = False
    use: float = 0.0
    """Running hours since time 0, as last read."""
    idle: float = 0.0
    """Scheduled hours less use, while on duty."""
    read_at: float = 0.0
    """Scheduled hours when its meter was last read."""
    next_use: float = NEVER
    """The reading at which something next falls due."""
    counted_use: float = 0.0
    hours_before: float = 0.0
    km_before: float = 0.0
    band_before: float = 0.0
    stopped: bool = False
    """By a failure, as against a booking."""
    blame: int = 0
    """The account of the element or service that brought it in."""
    awaited: int = 0
    """Its claims that no part has met yet."""
    missing: int = 0
    """Those of them that keep it waiting."""
    recovering: bool = False
    recovered_at: float = 0.0
    booking: int = UNBOOKED
    waiting_since: float = 0.0
    work: float = 0.0
    done_at: float = 0.0
    accrued_to: float = 0.0
    visit_downtime: float = 0.0
    burst: int = 0
    burst_ends: float = -NEVER


@dataclass(slots=True, eq=False)
class Shelf:
    supply: Supply
    on_hand: int
    stream: Bits = 0
    on_order: int = 0
    claims: int = 0
    since: float = 0.0
    urgent: Ticket = field(default_factory=Ticket)
    """Claims that keep a vehicle waiting."""
    ordinary: Ticket = field(default_factory=Ticket)


@dataclass(slots=True, eq=False)
class Parcel:
    """Parts on their way to a shelf, after so many hours in transit or on a bench."""

    shelf: int = 0
    count: int = 0
    hours: float = 0.0
    needs_bench: bool = False


@dataclass(slots=True, eq=False)
class Fleet:
    plan: Plan
    tally: list[float]
    groups: tuple[Group, ...]
    vehicles: tuple[Vehicle, ...]
    parts: tuple[Part, ...]
    shelves: tuple[Shelf, ...]
    outbox: tuple[Parcel, ...]
    """The first `posted` of these wait for the engine to carry them."""
    log: Buffer[float]
    past: "Fleet | None"
    free_bays: int
    tracing: bool
    now: float = 0.0
    key: Bits = 0
    serial: int = 0
    posted: int = 0
    queue: Ticket = field(default_factory=Ticket)
    """Stopped vehicles that wait for a bay."""
    wanting_bays: int = 0
    dispatch_at: float = NEVER
    """When bays and duties are next to be given out."""
    mark: int = 0
    monitor_at: float = 0.0
    monitored_to: float = 0.0
    step: int = 0
    year: int = 0
    stuck: int = -1
    """The account of an element or service that loops."""
