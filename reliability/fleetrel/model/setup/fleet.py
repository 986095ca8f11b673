"""The state in which a replication starts, before any number is drawn."""

from collections.abc import Iterator
from itertools import accumulate

from fleetrel.kernel.min_tree import MinTree
from fleetrel.kernel.rules import Buffer, Pool
from fleetrel.model.accounts.books import Books
from fleetrel.model.parts.policy import PART_FACTS, VEHICLE_FACTS
from fleetrel.model.parts.views import Policies
from fleetrel.model.plan import NEW, Element, Plan, Supply
from fleetrel.model.state import (
    Agenda,
    Fleet,
    Foreman,
    Group,
    Monitor,
    Part,
    Payer,
    QueueNode,
    ServiceState,
    Shelf,
    Shipment,
    Vehicle,
)

_UNLIMITED = 2**40
_LOGGED_FIGURES = 400_000
_NO_NODE = QueueNode()  # for the many parts that never wait at a shelf


def new_fleet(plan: Plan, *, tracing: bool = False, room: int = 0) -> Fleet:
    """`room` scales the space that a compiled run sets aside for shipments and for the trace. SimPy needs none."""
    books = plan.layout.new_books()
    groups = _new_groups(plan, books)
    vehicles: list[Vehicle] = []
    parts: list[Part] = []
    for group in groups:
        for number in range(1 if plan.is_prehistory else group.type.size):  # a past uses one of each type, in turn
            vehicles.append(_new_vehicle(books, group, len(vehicles), number, len(parts)))
            parts += vehicles[-1].parts
    most_parts = max(len(vehicle.parts) for vehicle in vehicles)
    most_services = max(len(kind.services) for kind in plan.types)
    fleet = Fleet(
        plan=plan,
        books=books,
        step=books.steps[0],
        year=books.years[0],
        nobody=Payer(books.vehicles[-1], books.types[-1]),
        monitor=Monitor(),
        foreman=Foreman(),
        groups=groups,
        vehicles=tuple(vehicles),
        parts=tuple(parts),
        shelves=tuple(_new_shelf(supply, books, room) for supply in plan.supplies),
        pending_shipments=Buffer(2 * most_parts),
        log=Buffer(tracing * room * _LOGGED_FIGURES),
        facts=Buffer(plan.has_policies * (len(VEHICLE_FACTS) + len(PART_FACTS) * most_parts + most_services)),
        past=new_fleet(plan.past) if plan.past else None,
        free_bays=plan.bays or _UNLIMITED,
        tracing=tracing,
        rings_alarms=not plan.is_prehistory,
        callback=Policies(plan) if plan.has_policies and not plan.is_prehistory else None,
    )
    if fleet.past:
        fleet.past.callback = fleet.callback
    return fleet


def _new_groups(plan: Plan, books: Books) -> tuple[Group, ...]:
    starts = accumulate((kind.size + 1 for kind in plan.types), initial=0)
    return tuple(
        Group(kind, books.hours_down[start : start + kind.size + 1], books.step_downtime[kind.index])
        for kind, start in zip(plan.types, starts, strict=False)
    )


def _new_shelf(supply: Supply, books: Books, room: int) -> Shelf:
    def new_shipment(number: int) -> Shipment:
        return Shipment(supply.index, rank=supply.index * 2**32 + number)

    shipments = Pool(new_shipment, room * supply.in_transit)
    counters, account = books.shelves[supply.index], books.subjects[supply.subject]
    return Shelf(supply, counters, account, shipments, Shipment(supply.index), supply.stock)


def _new_vehicle(books: Books, group: Group, index: int, number: int, first_part: int) -> Vehicle:
    kind, account = group.type, books.vehicles[index]
    failures = _new_agenda(sum(element.count for element in kind.elements))
    parts = tuple(part for each in kind.elements for part in _new_parts(books, each, index, first_part, failures))
    return Vehicle(
        rank=index,
        index=index,
        number=number,
        account=account,
        payer=Payer(account, books.types[kind.index]),
        blame=books.subjects[0],
        type=kind,
        group=group,
        entry=kind.entries[number],
        condition=kind.conditions[0],
        failures=failures,
        jobs_due=_new_agenda(len(parts)),
        services_due=_new_agenda(len(kind.services)),
        jobs=Buffer(len(parts)),
        deferred=Buffer(len(parts)),
        services=Buffer(len(kind.services)),
        for_bay=QueueNode(index),
        for_duty=QueueNode(index),
        parts=parts,
        service_states=tuple(ServiceState(service, books.subjects[service.subject]) for service in kind.services),
    )


def _new_parts(books: Books, element: Element, vehicle: int, first_part: int, failures: Agenda) -> Iterator[Part]:
    new, shelved = element.options[NEW], any(option.shelf >= 0 for option in element.options)
    clock, account = failures.use if new.life.on_use else failures.time, books.subjects[element.subject]
    for slot in range(element.first, element.first + element.count):
        node = QueueNode(first_part + slot) if shelved else _NO_NODE
        yield Part(element, slot, vehicle, node, account, new, new, clock)


def _new_agenda(slots: int) -> Agenda:
    return Agenda(MinTree.with_slots(slots), MinTree.with_slots(slots))
