"""The state in which a replication starts, before any number is drawn."""

from collections.abc import Iterator

from fleetrel.model import tally
from fleetrel.model.plan import NEW, Element, Plan
from fleetrel.model.rule import Buffer
from fleetrel.model.state import Agenda, Counter, Dues, Fleet, Group, Parcel, Part, Shelf, Ticket, Vehicle

_UNLIMITED = 2**40
_NO_TICKET = Ticket()  # for the many parts that never wait at a shelf


def new_fleet(plan: Plan, log_capacity: int = 0, *, one_of_each: bool = False) -> Fleet:
    """With a log capacity, the run is traced. A past needs only `one_of_each` type, used in turn."""
    groups = tuple(Group(kind) for kind in plan.kinds)
    vehicles: list[Vehicle] = []
    parts: list[Part] = []
    for group in groups:
        for number in range(1 if one_of_each else group.kind.size):
            vehicles.append(_new_vehicle(plan, group, len(vehicles), number, len(parts)))
            parts += vehicles[-1].parts
    most_parcels = max(len(vehicle.parts) for vehicle in vehicles) if plan.supplies else 0
    return Fleet(
        plan=plan,
        tally=[0.0] * plan.tally_size,
        groups=groups,
        vehicles=tuple(vehicles),
        parts=tuple(parts),
        shelves=tuple(Shelf(supply, supply.stock) for supply in plan.supplies),
        outbox=tuple(Parcel() for _ in range(most_parcels)),
        log=Buffer(log_capacity),
        past=new_fleet(plan.past, one_of_each=True) if plan.past else None,
        free_bays=plan.bays or _UNLIMITED,
        tracing=log_capacity > 0,
    )


def _new_vehicle(plan: Plan, group: Group, index: int, number: int, first_part: int) -> Vehicle:
    kind = group.kind
    failures = _new_agenda(sum(element.count for element in kind.elements))
    parts = tuple(part for element in kind.elements for part in _new_parts(element, index, first_part, failures))
    return Vehicle(
        index=index,
        number=number,
        account=plan.vehicle_accounts + index * tally.VEHICLE_SIZE,
        kind=kind,
        group=group,
        listing=kind.listings[number],
        condition=kind.conditions[0],
        failures=failures,
        jobs_due=_new_agenda(len(parts)),
        services_due=_new_agenda(len(kind.services)),
        jobs=Buffer(len(parts)),
        deferred=Buffer(len(parts)),
        services=Buffer(len(kind.services)),
        for_bay=Ticket(index),
        for_duty=Ticket(index),
        parts=parts,
        counters=tuple(Counter(service) for service in kind.services),
    )


def _new_parts(element: Element, vehicle: int, first_part: int, failures: Agenda) -> Iterator[Part]:
    new, shelved = element.options[NEW], any(option.shelf >= 0 for option in element.options)
    clock = failures.use if new.life.on_use else failures.time
    for slot in range(element.first, element.first + element.count):
        yield Part(element, slot, vehicle, Ticket(first_part + slot) if shelved else _NO_TICKET, new, new, clock)


def _new_agenda(slots: int) -> Agenda:
    return Agenda(Dues.for_slots(slots), Dues.for_slots(slots))
