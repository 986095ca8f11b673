"""A vehicle type's services, in the rules' terms."""

from fleetrel.model.basics.draws import key_of
from fleetrel.model.plan.depot import SERVICE_DUE, SERVICE_GROUNDS
from fleetrel.model.plan.values import NEVER
from fleetrel.model.plan.work import EVERY, FIXED, ON_DATES, ONCE, Element, Service, Task
from fleetrel.model.setup.context import TypeContext
from fleetrel.model.setup.values import carried
from fleetrel.scenario.keys.services import Service as GivenService

NO_TASK = Task()


def build_services(context: TypeContext, elements: tuple[Element, ...]) -> tuple[Service, ...]:
    names = list(context.scenario.services_of(context.vehicle))
    return tuple(_service(context, elements, name, names) for name in names)


def _service(context: TypeContext, elements: tuple[Element, ...], name: str, names: list[str]) -> Service:
    given, done, index = context.scenario.services[name], context.scenario.done_by(name), names.index(name)
    tasks = tuple(_task(element.name, [context.scenario.services[each] for each in done]) for element in elements)
    replacing = sum(each.count * each.replace_with.work.time.mean for each in elements if tasks[each.index].replaces)
    past_names = [old.name for old in context.past.services] if context.past else []
    grounds = given.ground_share is not None or bool(given.ground_limit)
    return carried(
        Service,
        given,
        context.speed,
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


def _task(element: str, services: list[GivenService]) -> Task:
    """The most that any of some services does."""
    naming = [each for each in services if element in (*each.replaces, *each.inspects, *each.rejuvenates)]
    if not naming:
        return NO_TASK
    looks = [each.inspections[element] for each in naming if element in each.inspects]
    limit, error = min(((look.above, look.error) for look in looks if look.above is not None), default=(NEVER, 0.0))
    return Task(
        replaces=any(element in each.replaces for each in naming),
        chance=max((look.chance for look in looks), default=0.0),
        wear_limit=limit,
        error=error,
        rejuvenation=max(each.rejuvenates.get(element, 0.0) for each in naming),
    )
