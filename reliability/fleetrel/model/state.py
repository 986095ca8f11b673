"""Everything that changes during a replication. Fields are the rules' to change, and anyone's to read."""

from dataclasses import dataclass, field

from fleetrel.kernel.min_tree import MinTree
from fleetrel.kernel.processes import Actor, Simulation, TimedActor
from fleetrel.kernel.rules import Bits, Buffer, Counters, Pool
from fleetrel.model.accounts.books import Books
from fleetrel.model.accounts.counters import Amount, ShelfCounters, Step, SubjectAccount, TypeCounters, VehicleAccount
from fleetrel.model.plan import NEVER, Condition, Element, Option, Plan, RosterEntry, Service, Supply, VehicleType

UP, HELD, QUEUED, IN_BAY = range(4)
"""A vehicle's stage. HELD waits for its recovery or for parts."""
UNBOOKED, TO_BOOK, BOOKED = range(3)
NO_CLAIM, AWAITED, RESERVED = range(3)


@dataclass(slots=True, eq=False)
class QueueNode:
    """A place in a queue. A queue is a ring of nodes, whose head has no owner."""

    owner: int = -1
    serial: int = 0
    ahead: "QueueNode" = field(init=False, repr=False)
    behind: "QueueNode" = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self.ahead = self.behind = self


@dataclass(slots=True, eq=False)
class Agenda:
    use: MinTree
    time: MinTree


@dataclass(slots=True, eq=False)
class Part(Actor):
    """A position on a vehicle, and the part that is in it."""

    element: Element
    slot: int
    vehicle: int
    node: QueueNode
    account: SubjectAccount
    fitted: Option
    job: Option
    clock: MinTree
    """Where its failure falls due: on its life's clock."""
    stream: Bits = 0
    inspections: Bits = 0
    virtual_age: float = 0.0
    """At `born`, on its life's clock."""
    born: float = 0.0
    """Its clock's reading when its present life began."""
    hazard: float = 0.0
    life_uniform: float = 1.0
    """It fails at a cumulative hazard of `hazard` - ln(`life_uniform`)."""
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
class ServiceState:
    """A vehicle's count toward one service."""

    service: Service
    account: SubjectAccount
    stream: Bits = 0
    on_order: bool = False
    included: bool = False
    work: float = 0.0


@dataclass(slots=True, eq=False)
class Group:
    """The vehicles of one type, and the duties that they share."""

    type: VehicleType
    hours_down: tuple[Amount, ...]
    step_downtime: Amount
    shortfall_each: float = 0.0
    """What a vehicle would owe for shortfall, had it been down all along."""
    present_shortfall_each: float = 0.0
    down: int = 0
    on_duty: int = 0
    in_on_booking: int = 0
    since: float = 0.0
    standby: QueueNode = field(default_factory=QueueNode)
    bookings: QueueNode = field(default_factory=QueueNode)


@dataclass(slots=True, eq=False)
class Payer:
    """Whose a cost is."""

    account: VehicleAccount
    counters: TypeCounters


@dataclass(slots=True, eq=False)
class Vehicle(TimedActor):
    index: int
    number: int
    """Its place among the vehicles of its type."""
    account: VehicleAccount
    payer: Payer
    blame: SubjectAccount
    """The element that brought it in."""
    type: VehicleType
    group: Group
    entry: RosterEntry
    condition: Condition
    failures: Agenda
    jobs_due: Agenda
    services_due: Agenda
    jobs: Buffer[Part]
    """The work order's parts."""
    deferred: Buffer[Part]
    """Failed parts that wait for a visit."""
    services: Buffer[ServiceState]
    """The work order's services, but for those that another includes."""
    for_bay: QueueNode
    for_duty: QueueNode
    parts: tuple[Part, ...]
    service_states: tuple[ServiceState, ...]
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
    shortfall_paid: float = 0.0
    present_shortfall_paid: float = 0.0
    burst: int = 0
    burst_ends: float = -NEVER


@dataclass(slots=True, eq=False)
class Shipment(TimedActor):
    """Parts on their way to a shelf, after so many hours in transit or on a bench."""

    shelf: int
    count: int = 0
    hours: float = 0.0
    needs_bench: bool = False
    ahead: "Shipment" = field(init=False, repr=False)
    behind: "Shipment" = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self.ahead = self.behind = self


@dataclass(slots=True, eq=False)
class Shelf:
    supply: Supply
    counters: ShelfCounters
    account: SubjectAccount
    idle_shipments: Pool[Shipment]
    bench_queue: Shipment
    on_hand: int
    wanting_benches: int = 0
    stream: Bits = 0
    on_order: int = 0
    claims: int = 0
    since: float = 0.0
    urgent: QueueNode = field(default_factory=QueueNode)
    """Claims that keep a vehicle waiting."""
    ordinary: QueueNode = field(default_factory=QueueNode)


@dataclass(slots=True, eq=False)
class Monitor(TimedActor):
    mark: int = 0
    since: float = 0.0


@dataclass(slots=True, eq=False)
class Foreman(TimedActor):
    pass


@dataclass(slots=True, eq=False)
class Fleet(Simulation):
    ORDER = (Monitor, Shipment, Vehicle, Foreman)

    plan: Plan
    books: Books
    step: Step
    year: Amount
    nobody: Payer
    """Pays the costs that belong to no vehicle."""
    monitor: Monitor
    foreman: Foreman
    groups: tuple[Group, ...]
    vehicles: tuple[Vehicle, ...]
    parts: tuple[Part, ...]
    shelves: tuple[Shelf, ...]
    pending_shipments: Buffer[Shipment]
    log: Buffer[float]
    facts: Buffer[float]
    """What a user's policy is told."""
    past: "Fleet | None"
    free_bays: int
    tracing: bool
    key: Bits = 0
    serial: int = 0
    queue: QueueNode = field(default_factory=QueueNode)
    """Stopped vehicles that wait for a bay."""
    wanting_bays: int = 0
    guests: int = 0
    lent: int = 0
    stuck: int = -1
    """The number of an element or service that loops."""

    def counters(self) -> list[Counters]:
        return self.books.records()

    def timed_actors(self) -> list[TimedActor]:
        return [self.monitor, self.foreman, *self.vehicles, *(each for s in self.shelves for each in s.idle_shipments)]
