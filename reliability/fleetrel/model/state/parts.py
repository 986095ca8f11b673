"""Parts, services and shelves."""

from dataclasses import dataclass, field

from fleetrel.kernel.min_tree import MinTree
from fleetrel.kernel.processes import Actor, TimedActor
from fleetrel.kernel.rules import Bits, Own, Pool, Serial
from fleetrel.model.accounts.counters import ServiceCounters, ShelfCounters, SubjectAccount
from fleetrel.model.plan.values import NEVER, Law
from fleetrel.model.plan.work import Element, Option, Service, Supply

NO_CLAIM, AWAITED, RESERVED = range(3)


@dataclass(slots=True, eq=False)
class QueueNode:
    """A place in a queue. A queue is a ring of nodes, whose head has no owner."""

    owner: Serial = -1
    """A vehicle's number."""
    slot: int = 0
    """Where it stands for one of that vehicle's parts or bookings, which."""
    serial: int = 0
    ahead: "QueueNode" = field(init=False, repr=False)
    behind: "QueueNode" = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self.ahead = self.behind = self


@dataclass(slots=True, eq=False)
class Bill:
    """The repairs that are owed for one failure mode, and those of them that a warranty refunds."""

    quantity: float = 0.0
    refunded: float = 0.0


@dataclass(slots=True, eq=False)
class Defects:
    """A part's open failures. The sums are over those that are to be repaired."""

    since_use: float = 0.0
    since_time: float = 0.0
    count: int = 0
    repairs: int = 0
    labour: float = 0.0
    bills: tuple[Bill, ...] = ()
    """By mode, where a part with a defect stays in use."""


@dataclass(slots=True, eq=False)
class Warranty:
    ends_use: float = -NEVER
    ends_time: float = -NEVER
    claimed: bool = False
    """Whether it pays for the part's next job."""


@dataclass(slots=True, eq=False)
class Part(Actor):
    """A position on a vehicle, and the part that is in it. The fields that every failure needs come first."""

    element: Element
    slot: int
    vehicle: Serial
    account: SubjectAccount
    fitted: Option
    life: Law
    job: Option
    clock: MinTree
    """Where its failure falls due: on its life's clock."""
    stream: Bits = 0
    virtual_age: float = 0.0
    """At `born`."""
    born: float = 0.0
    """Its clock's reading when its present life began."""
    hazard: float = 0.0
    lot: int = 0
    """It fails at a cumulative hazard of `hazard`, plus the hazard of this lot (see `draws`)."""
    due: float = NEVER
    repairs: int = 0
    fitted_use: float = 0.0
    fitted_time: float = 0.0
    head_start: float = 0.0
    """Its age by distance less its age by hours, where it has run at another speed."""
    failed: bool = False
    """Whether it has a failure that is yet to be put right."""
    dead: bool = False
    """Whether that has stopped it ageing."""
    failed_use: float = 0.0
    failed_time: float = 0.0
    """Of its latest failure."""
    counted_to: float = 0.0
    """How far its hours of being failed have been counted."""
    claim: int = NO_CLAIM
    on_order: bool = False
    is_due: bool = False
    warning: float = 0.0
    inspections: Bits = 0
    mode: int = 0
    pace: float = 1.0
    """Hours of wear to an hour on its clock."""
    hidden: bool = False
    damaged: bool = False
    """Whether another's failure is the cause of its next."""
    any_will_do: bool = False
    """Whether it has stopped its vehicle only by leaving too few of some redundant parts working."""
    rebuilds: int = 0
    job_rebuilds: int = 0
    """Of the part that its job will fit."""
    node: QueueNode = field(kw_only=True)
    defects: Defects = field(kw_only=True)
    warranty: Warranty = field(kw_only=True)


@dataclass(slots=True, eq=False)
class ServiceState:
    """Where a vehicle stands with one service."""

    service: Service
    account: SubjectAccount
    counters: ServiceCounters
    stream: Bits = 0
    due_use: float = NEVER
    due_time: float = NEVER
    is_due: bool = False
    fell_due_use: float = 0.0
    fell_due_time: float = 0.0
    done_use: float = 0.0
    done_time: float = NEVER
    grounds: bool = False
    on_order: bool = False
    included: bool = False


@dataclass(slots=True, eq=False)
class Shipment(TimedActor):
    """Parts on their way to a shelf, after so many hours in transit or on a bench."""

    shelf: int
    count: int = 0
    hours: float = 0.0
    rebuilds: int = 0
    needs_bench: bool = False
    is_transfer: bool = False
    """Whether it comes from another store."""
    is_owed: bool = False
    """Whether that has yet to send it."""
    serial: int = 0
    ahead: "Shipment" = field(init=False, repr=False)
    behind: "Shipment" = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self.ahead = self.behind = self


@dataclass(slots=True, eq=False)
class Shelf:
    supply: Own[Supply]
    counters: ShelfCounters
    account: SubjectAccount
    idle_shipments: Pool[Shipment]
    bench_queue: Shipment
    """Not a real one. Behind it stands the first in the queue for a bench, and ahead of it the last."""
    requests: Shipment
    """Likewise for the transfers that it owes to other stores."""
    rebuilds: list[int]
    """Where they are kept, those of the parts on hand, as a ring from `oldest`."""
    on_hand: int
    oldest: int = 0
    wanting_benches: int = 0
    stream: Bits = 0
    on_order: int = 0
    claims: int = 0
    owed: int = 0
    """Jobs' claims that wait, and other stores' that do."""
    coming: int = 0
    """Parts on their way from another store."""
    since: float = 0.0
    waits_since: float = 0.0
    urgent: Own[QueueNode] = field(default_factory=QueueNode)
    """Claims that keep a vehicle waiting."""
    ordinary: Own[QueueNode] = field(default_factory=QueueNode)
    held: Own[QueueNode] = field(default_factory=QueueNode)
    """Claims that have their part, for work that is on no order yet."""
