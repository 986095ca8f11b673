"""A vehicle type with its services and its vehicles, in the rules' terms."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from fleetrel.model.plan.depot import (
    PACE_CHANGES,
    RETIREMENT,
    SERVICE_DUE,
    SERVICE_GROUNDS,
    TIME_TO_BOOK,
    Condition,
    Duties,
    KnownAge,
    Ownership,
    RosterEntry,
    RunningCost,
    VehicleType,
)
from fleetrel.model.plan.values import NEVER
from fleetrel.model.plan.work import EVERY, FIXED, ON_DATES, ONCE, Element, Service, Task
from fleetrel.model.rules.draws import key_of
from fleetrel.model.setup.context import TypeContext
from fleetrel.model.setup.elements import build_elements
from fleetrel.model.setup.gates import build_gates
from fleetrel.model.setup.laws import ZERO, carried, to_duration, to_fixed_law, to_law
from fleetrel.scenario import Scenario
from fleetrel.scenario.keys.services import Service as GivenService
from fleetrel.scenario.keys.vehicles import Successor
from fleetrel.scenario.keys.vehicles import VehicleType as GivenType
from fleetrel.scenario.roster import Listed, plain, subject_of
from fleetrel.scenario.values.dates import hours_until
from fleetrel.scenario.values.units import Clock
from fleetrel.sensors import OneOf

NO_TASK = Task()


def build_type(context: TypeContext, index: int, size: int, duties: Duties, bands_per_hour: float) -> VehicleType:
    vehicle, elements = context.vehicle, build_elements(context)
    services, paced = build_services(context, elements), any(element.paced for element in elements)
    entries, plans_work = tuple(_entries(context, size, elements, services)), bool(context.diary)
    has_limit = bool(vehicle.retire_at) or any(entry.retires_at < NEVER for entry in entries)
    retires = not context.is_prehistory and (has_limit or any(element.can_write_off for element in elements))
    gates, top_gates = build_gates(context.scenario, elements)
    lines = [
        context.add_lines(purpose) if needed else -1
        for purpose, needed in ((TIME_TO_BOOK, plans_work), (PACE_CHANGES, paced), (RETIREMENT, retires))
    ]
    preventive = tuple(
        element
        for element in elements
        if element.preventive_at_any_visit or any(service.tasks[element.index] is not NO_TASK for service in services)
    )
    return VehicleType(
        name=context.name,
        index=index,
        size=size,
        duties=duties,
        runs=duties.runs,
        speed=context.speed,
        mean_use=vehicle.mean_pace(Clock.HOUR_METER),
        bands_per_hour=bands_per_hour,
        recovery=to_duration(vehicle.road_call.time),
        recovery_cost=context.price(f"fleet.{context.name}.road_call.cost"),
        home=context.home,
        ownership=_ownership(context),
        elements=elements,
        preventive=preventive,
        gates=gates,
        top_gates=top_gates,
        services=services,
        conditions=_conditions(context),
        condition=list(context.scenario.conditions).index(vehicle.condition) if vehicle.condition else -1,
        entries=entries,
        diary=tuple(context.diary),
        booking_line=lines[0],
        pace_line=lines[1],
        retirement_line=lines[2],
        has_diary=bool(context.diary or preventive),
        has_services=bool(services),
        paced=paced,
        retires=retires,
        starts_down=not context.is_prehistory and any(entry.back_in for entry in entries),
        season_months=_season_months(elements),
        bookings=tuple(context.bookings) if plans_work else (),
    )


def _season_months(elements: tuple[Element, ...]) -> tuple[int, ...]:
    paces = list(zip(*(element.monthly_pace for element in elements), strict=True))
    changes = [month for month in range(len(paces)) if paces[month] != paces[month - 1]]
    return tuple(min((change - month - 1) % 12 + 1 for change in changes) for month in range(12)) if changes else ()


def _ownership(context: TypeContext) -> Ownership:
    path, vehicle, successor = f"fleet.{context.name}", context.vehicle, context.vehicle.successor
    running = (
        RunningCost(context.price(f"{path}.{key}"), vehicle.per_running_hour(rate.clock) / rate.unit.size)
        for key, rate in vehicle.running_costs.items()
    )
    return carried(
        Ownership,
        vehicle,
        context.rates,
        purchase=context.price(f"{path}.price"),
        resale_at_new=context.price(f"{path}.resale"),
        delivery=to_duration(context.vehicle.delivery),
        yearly_cost=context.price(f"{path}.cost_per_year"),
        running_costs=tuple(running),
        successor=list(context.scenario.fleet).index(successor.type) if successor else -1,
        successor_from=_first_bought(context.scenario, successor) if successor else NEVER,
    )


def _first_bought(scenario: Scenario, successor: Successor) -> float:
    if successor.first_day is None or scenario.start is None:
        return -NEVER
    return scenario.warm_up.value + hours_until(scenario.start, successor.first_day)


def _conditions(context: TypeContext) -> tuple[Condition, ...]:
    given = context.scenario.conditions
    if not given:
        return (Condition("", 0, 1.0, 1.0, 1.0, 1.0),)
    thresholds = OneOf({name: condition.share for name, condition in given.items()}).thresholds
    return tuple(
        carried(Condition, condition, name=name, index=index, up_to=thresholds[index])
        for index, (name, condition) in enumerate(given.items())
    )


def _entries(
    context: TypeContext, size: int, elements: tuple[Element, ...], services: tuple[Service, ...]
) -> Iterator[RosterEntry]:
    """The roster's vehicles, then numbered ones. Those that a strategy adds are new."""
    name, roster, speed = context.name, context.scenario.rosters.get(context.name), context.speed
    conditions = {plain(condition): index for index, condition in enumerate(context.scenario.conditions)}
    usual = conditions.get(plain(context.vehicle.condition or ""), -1)
    lived = context.scenario.history_of(name)
    listed = _youngest(roster.vehicles, size, lived.fleet[name]) if roster else []
    known_ages = _KnownAges(context, elements, services)
    for row in listed:
        known = tuple(known_ages.of(row)) if context.is_prehistory else ()
        condition = conditions.get(plain(row.condition or ""), usual)
        others = {clock: age.value for clock, age in row.ages.items() if clock is not row.age.clock}
        yield RosterEntry(
            name=row.name,
            key=key_of(name, row.name),
            age=to_fixed_law(row.age, speed),
            hour_meter=others.get(Clock.HOUR_METER, -1.0),
            calendar_age=others.get(Clock.CALENDAR, -1.0),
            known=known,
            condition=condition,
            back_in=row.back_in,
            retires_at=NEVER if row.retire_in is None else context.scenario.warm_up.value + row.retire_in,
        )
    age = to_law(context.vehicle.starting_age, context.rates) if context.is_prehistory else ZERO
    for number in range(len(listed) + 1, size + 1):
        is_added = number > lived.sizes[name]
        yield RosterEntry(
            f"{name} {number}", key_of(name, number), ZERO if is_added else age, -1.0, -1.0, (), usual, 0.0
        )


def _youngest(listed: tuple[Listed, ...], count: int, vehicle: GivenType) -> list[Listed]:
    """Those that a smaller fleet keeps, in the roster's order. Of two of one age, the later goes first."""

    def hours_lived(place: int) -> float:
        age = listed[place].ages.get(Clock.CALENDAR, listed[place].age)
        return age.value / vehicle.past_pace(age.clock)

    if count >= len(listed):
        return list(listed)
    return [listed[place] for place in sorted(sorted(range(len(listed)), key=hours_lived)[:count])]


class _KnownAges:
    """Reads what a roster says of the parts and services of one type's vehicles."""

    def __init__(self, context: TypeContext, elements: tuple[Element, ...], services: tuple[Service, ...]) -> None:
        self._speed, self._pace = context.speed, context.vehicle.pace(Clock.HOUR_METER)
        self._services = {service: plain(service.name) for service in services}
        self._elements = elements

    @cached_property
    def _positions(self) -> list[tuple[int, str, str]]:
        """Each one's slot, and the subjects that name it and its element."""
        return [
            (element.first + position, subject_of(element.name, position), plain(element.name))
            for element in self._elements
            for position in range(element.count)
        ]

    def of(self, listed: Listed) -> Iterator[KnownAge]:
        since = {subject: to_fixed_law(use, self._speed) for subject, use in listed.since.items()}
        for slot, position, element in self._positions:
            if ago := since.get(position) or since.get(element):
                yield KnownAge(False, slot, ago.mean, ago.on_use)
        done = {service: since[name] for service, name in self._services.items() if name in since}
        hours = {service: ago.mean / (self._pace if ago.on_use else 1.0) for service, ago in done.items()}
        oldest_first = sorted(done, key=lambda service: -hours[service])
        for place, service in enumerate(oldest_first):
            if not any(service.index in later.includes for later in oldest_first[place + 1 :]):
                yield KnownAge(True, service.index, done[service].mean, done[service].on_use)


def build_services(context: TypeContext, elements: tuple[Element, ...]) -> tuple[Service, ...]:
    names = list(context.scenario.services_of(context.vehicle))
    return tuple(_service(context, elements, name, names) for name in names)


def _service(context: TypeContext, elements: tuple[Element, ...], name: str, names: list[str]) -> Service:
    given, done, index = context.scenario.services[name], context.scenario.done_by(name), names.index(name)
    naming = defaultdict[str, list[GivenService]](list)
    for included in (context.scenario.services[key] for key in done):
        for acted_on in {*included.replaces, *included.inspects, *included.rejuvenates}:
            naming[acted_on].append(included)
    tasks = tuple(
        _task(element.name, naming[element.name]) if element.name in naming else NO_TASK for element in elements
    )
    replacing = sum(
        element.count * element.replace_with.work.time.mean for element in elements if tasks[element.index].replaces
    )
    past_names = [old.name for old in context.past.services] if context.past else []
    grounds = given.ground_share is not None or bool(given.ground_limit)
    return carried(
        Service,
        given,
        context.rates,
        name=name,
        index=index,
        subject=context.numbers.subjects.get(("services", name), 0),
        counter=context.numbers.services.get(name, 0),
        key=key_of("service", name),
        work=context.work(given, context.price(f"services.{name}.price"), replacing),
        timing=ON_DATES if given.dates else ONCE if given.at else FIXED if given.fixed else EVERY,
        every=context.limit(given.interval),
        dates=tuple(month - 1 + (day - 1) / 32 for month, day in given.dates),
        line=context.add_lines(SERVICE_DUE, index),
        ground_line=context.add_lines(SERVICE_GROUNDS, index) if grounds else -1,
        ground_after=context.limit(given.ground_limit),
        includes=tuple(names.index(other) for other in done[1:] if other in names),
        tasks=tasks,
        replacing_hours=replacing,
        past_index=past_names.index(name) if name in past_names else -1,
    )


def _task(element: str, naming: list[GivenService]) -> Task:
    """The most that is done to an element by any of the services that name it."""
    looks = [service.inspections[element] for service in naming if element in service.inspects]
    limit, error = min(((look.above, look.error) for look in looks if look.above is not None), default=(NEVER, 0.0))
    return Task(
        replaces=any(element in service.replaces for service in naming),
        chance=max((look.chance for look in looks), default=0.0),
        wear_limit=limit,
        error=error,
        rejuvenation=max(service.rejuvenates.get(element, 0.0) for service in naming),
    )
