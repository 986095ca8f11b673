"""Workshops, and the fleet as a whole."""

from dataclasses import dataclass, field

from fleetrel.kernel.min_tree import MinTree
from fleetrel.kernel.processes import Simulation, TimedActor
from fleetrel.kernel.rules import Bits, Buffer, Counters, Feature, Own, Pool
from fleetrel.model.accounts.books import Books
from fleetrel.model.accounts.counters import Step, WorkshopCounters, Year
from fleetrel.model.plan.depot import Plan, WorkshopPlan
from fleetrel.model.plan.values import NEVER
from fleetrel.model.state.parts import QueueNode, Shelf, Shipment
from fleetrel.model.state.vehicles import Cover, Group, Job, Payer, Vehicle


@dataclass(slots=True, eq=False)
class BookingQueue:
    """One group's bookings at one workshop, oldest first."""

    head: Own[QueueNode] = field(default_factory=QueueNode)
    next_deadline: float = NEVER
    """No later than when one of them next stops being passed over."""
    needs_scan: bool = False
    """Whether one might go in even though no vehicle can be spared."""


@dataclass(slots=True, eq=False)
class WorkEstimate:
    """Scratch sums over a visit's jobs: the longest mean time, all of them, and all their labour."""

    longest: float = 0.0
    total: float = 0.0
    labour: float = 0.0


@dataclass(slots=True, eq=False)
class Guests:
    """Users' processes that want a bay, or a mechanic."""

    waiting: int = 0
    holding: int = 0


@dataclass(slots=True, eq=False)
class Workshop(TimedActor):
    plan: Own[WorkshopPlan]
    counters: WorkshopCounters
    free_bays: int
    bookings: tuple[BookingQueue, ...]
    """By group."""
    at_work: tuple[QueueNode, ...]
    """Where it is paced: stopped vehicles, planned visits and long ones, each in the order of taking a bay."""
    queue: Own[QueueNode] = field(default_factory=QueueNode)
    """Stopped vehicles that wait for a bay."""
    staffed: "Job | None" = None
    """Where it is paced, the first of a chain of the jobs that have mechanics."""
    first_ends_in: float = NEVER
    """The hours from `since` until one of those ends."""
    wanting: int = 0
    """Those, its bookings and its guests."""
    opens_at: float = 0.0
    closes_at: float = 0.0
    """Its present or next opening, as last looked up."""
    long_visits: int = 0
    inbound: int = 0
    """Called in, and on their way."""
    lacks_mechanic: bool = False
    """Whether that, and not a bay, is what the queue waits for."""
    since: float = 0.0
    on_shift: float = 0.0
    shift_ends: float = 0.0
    payroll: int = 0
    """The number of the one that applies."""
    idle: float = 0.0
    spare: float = 0.0
    """Mechanics with no job; and those, with the ones on long visits."""
    overtime_until: float = 0.0
    bay_guests: Own[Guests] = field(default_factory=Guests)
    mechanic_guests: Own[Guests] = field(default_factory=Guests)


@dataclass(slots=True, eq=False)
class Monitor(TimedActor):
    paid_before: list[float]
    """Where steps have weights, each item's paid quantity at the last mark."""
    cost_before: list[float]
    """Where renewal is itemised, each category's cost by the start of the year."""
    mark: int = 0
    since: float = 0.0
    downtime_before: float = 0.0
    """The fleet's, at the start of the present period."""


@dataclass(slots=True, eq=False)
class Buyer(TimedActor):
    """Under a cap on purchases."""

    queue: Own[MinTree]
    """By vehicle, its turn for a successor. The least goes first."""
    left: float = 0.0
    """Of this year's cap."""
    next_year: float = 0.0


@dataclass(slots=True, eq=False)
class Foreman(TimedActor):
    pass


@dataclass(slots=True, eq=False)
class Fleet(Simulation):
    ORDER = (Monitor, Buyer, Shipment, Workshop, Vehicle, Group, Foreman)

    plan: Own[Plan]
    books: Own[Books]
    step: Step
    year: Year
    nobody: Own[Payer]
    """Pays the costs that belong to no vehicle."""
    cover: Own[Cover]
    monitor: Own[Monitor]
    foreman: Own[Foreman]
    buyer: Own[Buyer]
    workshops: tuple[Workshop, ...]
    groups: tuple[Group, ...]
    idle_jobs: Pool[Job]
    pending_shipments: Buffer[Shipment]
    vehicles: tuple[Vehicle, ...]
    shelves: tuple[Shelf, ...]
    log: Buffer[float]
    facts: Buffer[float]
    """What a user's policy is told."""
    lost: list[int]
    """Scratch counts of failed members, by gate."""
    past: "Fleet | None"
    tracing: Feature
    key: Bits = 0
    serial: int = 0
    step_number: int = 0
    year_number: int = 0
    change_outs: int = -1
    """With an element's number, the place of its record for the present step."""
    failures: int = 0
    """Since the warm-up."""
    wanting_bays: int = 0
    backlog: int = 0
    """Services that are due, and not yet begun."""
    backlog_since: float = 0.0
    weighed_at: float = -NEVER
    inflated: float = 1.0
    discounted: float = 1.0
    """What a price of 1 comes to at that time, and the present value of that."""
    estimate: Own[WorkEstimate] = field(default_factory=WorkEstimate)
    stuck: int = -1
    """The number of an element or service that loops."""

    def counters(self) -> list[Counters]:
        return self.books.records()

    def timed_actors(self) -> list[TimedActor]:
        shipments = (shipment for shelf in self.shelves for shipment in shelf.idle_shipments)
        paced, varying = (w for w in self.workshops if w.plan.paced), (g for g in self.groups if g.duties.varies)
        buyers = [self.buyer] if self.plan.capped else []
        return [self.monitor, self.foreman, *buyers, *paced, *varying, *self.vehicles, *shipments]
