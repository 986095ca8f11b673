"""The state in which a replication starts, before any number is drawn."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from fleetrel.kernel.min_tree import MinTree
from fleetrel.kernel.rules import Buffer, Pool
from fleetrel.model.accounts.books import Books
from fleetrel.model.plan.depot import Plan, RosterEntry, VehicleType, WorkshopPlan
from fleetrel.model.plan.work import NEW, Element, Supply
from fleetrel.model.rules.policy import PART_FACTS, VEHICLE_FACTS, Policies
from fleetrel.model.setup.laws import ZERO
from fleetrel.model.setup.workshops import UNLIMITED
from fleetrel.model.state.fleet import BookingQueue, Buyer, Fleet, Foreman, Monitor, Workshop
from fleetrel.model.state.parts import Bill, Defects, Part, QueueNode, ServiceState, Shelf, Shipment, Warranty
from fleetrel.model.state.vehicles import DORMANT, UP, Agenda, Booking, Cover, Group, Job, Payer, Vehicle

_LOGGED_FIGURES = 400_000
# Parts that can't use these share them, and only read them.
_NO_NODE, _NO_DEFECTS, _NO_WARRANTY = QueueNode(), Defects(), Warranty()
_NOBODY = RosterEntry("", 0, ZERO, -1.0, -1.0, (), -1, 0.0)


@dataclass(frozen=True)
class _Posts:
    """The records of one type for the places that start with one type, which may be the same."""

    kind: VehicleType
    origin: VehicleType
    count: int
    index: int
    place: int
    heir: int
    """Those three of the first record."""


def _posts(plan: Plan) -> Iterator[_Posts]:
    """The vehicles that there are at the start come first, and then the records of their successors."""
    sizes = [1 if plan.is_prehistory else kind.size for kind in plan.types]  # a past uses one of each type, in turn
    firsts = list(accumulate(sizes, initial=0))
    waiting = [(kind, kind, first) for kind, size, first in zip(plan.types, sizes, firsts, strict=False) if size]
    end = firsts[-1]
    for kind, origin, index in waiting:
        yield _Posts(kind, origin, sizes[origin.index], index, firsts[origin.index], end)
        if plan.changes_types and kind.ownership.successor >= 0:
            waiting.append((plan.types[kind.ownership.successor], origin, end))
            end += origin.size


def new_fleet(plan: Plan, *, tracing: bool = False, room: int = 0) -> Fleet:
    """`room` is for a compiled run, and scales the space that it sets aside for jobs, shipments and the trace.

    There one vehicle stands for all of its type, and the compiler copies it.
    """
    books = plan.layout.new_books()
    groups, size = _new_groups(plan, books), sum(kind.size for kind in plan.types)
    vehicles = [
        _new_vehicle(books, groups, posts, n, posts.count if room else 1)
        for posts in _posts(plan)
        for n in range(1 if room else posts.count)
    ]
    most_parts = max(len(vehicle.parts) for vehicle in vehicles)
    most_services = max(len(kind.services) for kind in plan.types)
    bays = min(sum(workshop.bays or UNLIMITED for workshop in plan.workshops), size)
    stores, stocks = len({supply.store for supply in plan.supplies}), Counter[int]()
    for supply in plan.supplies:
        stocks[supply.top] += supply.stock
    nobody = Payer(books.vehicles[-1], books.types[-1])
    fleet = Fleet(
        plan=plan,
        books=books,
        step=books.steps[0],
        year=books.years[0],
        nobody=nobody,
        cover=Cover(books.covers[-1], 0, len(groups), plan.busy_days),
        monitor=Monitor(
            [0.0] * len(books.usage) if plan.step_weights else [], [0.0] * len(books.costs) * plan.itemises_renewal
        ),
        foreman=Foreman(),
        buyer=Buyer(MinTree.with_slots(plan.capped * sum(vehicle.copies for vehicle in vehicles))),
        workshops=tuple(_new_workshop(workshop, books, len(groups)) for workshop in plan.workshops),
        groups=groups,
        idle_jobs=Pool(
            lambda _: Job(books.subjects[0], nobody), room * (bays + min(bays, 4) * (most_parts + most_services))
        ),
        pending_shipments=Buffer((2 + stores) * most_parts if plan.supplies else 0),
        vehicles=tuple(vehicles),
        shelves=tuple(_new_shelf(supply, stocks[supply.top], books, room) for supply in plan.supplies),
        log=Buffer(tracing * room * _LOGGED_FIGURES),
        facts=Buffer(plan.has_policies * (len(VEHICLE_FACTS) + len(PART_FACTS) * most_parts + most_services)),
        lost=[0] * max(len(kind.gates) for kind in plan.types),
        past=new_fleet(plan.past) if plan.past else None,
        tracing=tracing,
        rings_alarms=not plan.is_prehistory,
        callback=Policies(plan) if plan.has_policies and not plan.is_prehistory else None,
    )
    if fleet.past:
        fleet.past.callback = fleet.callback
    return fleet


def _new_groups(plan: Plan, books: Books) -> tuple[Group, ...]:
    starts = accumulate((duties.size + 1 for duties in plan.duties), initial=0)
    return tuple(
        Group(
            rank=duties.index,
            duties=duties,
            cover=Cover(books.covers[duties.index], duties.index, duties.index + 1, duties.busy_days),
            hours_down=books.hours_down[start : start + duties.size + 1],
            step_downtime=books.step_downtime[duties.index],
            required=int(duties.demand.values[0]) if duties.varies else duties.peak,
        )
        for duties, start in zip(plan.duties, starts, strict=False)
    )


def _new_workshop(plan: WorkshopPlan, books: Books, groups: int) -> Workshop:
    bookings, at_work = tuple(BookingQueue() for _ in range(groups)), tuple(QueueNode() for _ in range(3 * plan.paced))
    return Workshop(plan, books.workshops[plan.index], plan.bays or UNLIMITED, bookings, at_work, rank=plan.index)


def _new_shelf(supply: Supply, at_all_stores: int, books: Books, room: int) -> Shelf:
    def new_shipment(number: int) -> Shipment:
        return Shipment(supply.index, rank=supply.index * 2**32 + number)

    counters, account = books.shelves[supply.index], books.subjects[supply.subject]
    rebuilds = [1] * (at_all_stores + 1) if supply.counts_rebuilds else []
    return Shelf(
        supply,
        counters,
        account,
        Pool(new_shipment, room * supply.in_transit),
        Shipment(supply.index),
        Shipment(supply.index),
        rebuilds,
        supply.stock,
    )


def _new_vehicle(books: Books, groups: tuple[Group, ...], posts: _Posts, number: int, copies: int) -> Vehicle:
    kind, index, place = posts.kind, posts.index + number, posts.place + number
    account, failures = books.vehicles[place], _new_failures(kind)
    parts = tuple(part for element in kind.elements for part in _new_parts(books, element, index, failures))
    plannable = sum(element.count for element in kind.elements if element.plannable)
    return Vehicle(
        rank=index,
        copies=copies,
        index=index,
        place=place,
        heir=posts.heir + number,
        origin=posts.origin.index,
        number=number,
        stage=UP if index == place else DORMANT,
        account=account,
        payer=Payer(account, books.types[kind.index]),
        blame=books.subjects[0],
        type=kind,
        group=groups[kind.duties.index],
        entry=posts.origin.entries[number] if posts.origin.entries else _NOBODY,
        condition=kind.conditions[0],
        failures=failures,
        diary=_new_agenda(len(kind.diary)),
        jobs=Buffer(len(parts)),
        services=Buffer(len(kind.services)),
        work=Buffer(len(parts) + len(kind.services)),
        deferred=Buffer(plannable),
        due_parts=Buffer(plannable),
        for_bay=QueueNode(index),
        for_duty=QueueNode(index),
        parts=parts,
        service_states=tuple(
            ServiceState(s, books.subjects[s.subject], books.services[s.counter]) for s in kind.services
        ),
        bookings=tuple(
            Booking(code // 2, bool(code % 2), QueueNode(index, slot)) for slot, code in enumerate(kind.bookings)
        ),
    )


def _new_parts(books: Books, element: Element, vehicle: int, failures: Agenda) -> Iterator[Part]:
    new, shelved = element.options[NEW], any(option.shelved for option in element.options)
    clock, account = failures.use if new.life.on_use else failures.time, books.subjects[element.subject]
    billed = element.modes if element.ages_with_defects else ()
    for slot in range(element.first, element.first + element.count):
        yield Part(
            *(element, slot, vehicle, account, new, new.life, new, clock),
            node=QueueNode(vehicle, slot) if shelved else _NO_NODE,
            defects=Defects(bills=tuple(Bill() for _ in billed)) if element.plannable else _NO_DEFECTS,
            warranty=Warranty() if element.warranted else _NO_WARRANTY,
        )


def _new_agenda(slots: int) -> Agenda:
    return Agenda(MinTree.with_slots(slots), MinTree.with_slots(slots), slots > 0)


def _new_failures(kind: VehicleType) -> Agenda:
    """A clock that no life runs on needs no slots."""
    clocks = {element.options[NEW].life.on_use for element in kind.elements}
    clocks |= {True, False} if any(element.changes_clock for element in kind.elements) else set()
    slots = sum(element.count for element in kind.elements)
    use, time = (MinTree.with_slots(slots * (on_use in clocks)) for on_use in (True, False))
    return Agenda(use, time, False in clocks)
