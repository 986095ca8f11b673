"""Notes on what a scenario allows but probably doesn't mean: slips of a unit, and keys that can have no effect."""

from collections.abc import Iterator, Sequence

from fleetrel.scenario.checks.references import damages_of, jobs_of, measured_by
from fleetrel.scenario.keys.elements import Element
from fleetrel.scenario.keys.options import New
from fleetrel.scenario.keys.rules import RETIRE
from fleetrel.scenario.paths import dotted
from fleetrel.scenario.roster import is_status, plain
from fleetrel.scenario.scenario import Scenario
from fleetrel.scenario.values.natures import ON_A_CLOCK, walk

_FASTEST = 130.0  # km to a running hour
_LONGEST_REFURBISHED = 2.0  # as a multiple of a new part's life
_SHORTEST_LIFE = 1.0  # calendar hours


def doubts(scenario: Scenario, rivals: Sequence[Scenario] = ()) -> Iterator[str]:
    """Yield what was taken for granted, and what is allowed but probably not meant.

    Args:
        scenario: The scenario as written.
        rivals: Variants of it, which may put a key to use as its strategies do.
    """
    yield from scenario.assumptions
    for name in scenario.elements:
        if not scenario.owners_of(name):
            yield f"No vehicle has the element {name}."
    variants = [scenario.strategy(name) for name in scenario.strategies]
    yield from dict.fromkeys(note for variant in (scenario, *variants) for note in _free_parts(variant))
    notes = _idle(scenario)
    for variant in (*variants, *rivals):  # what any strategy puts to use isn't idle
        still = set(_idle(variant) if notes else ())
        notes = [note for note in notes if note in still]
    yield from notes
    for roster in {roster.file: roster for roster in scenario.rosters.values()}.values():
        yield from roster.notes
        if roster.unused:
            yield f"These columns of {roster.file} are not used: {', '.join(roster.unused)}."
        for column in (header for header in roster.unused if is_status(plain(header))):
            yield f"'{column}' in {roster.file} looks like a status, but a vehicle starts up unless it has 'back in'."


def _idle(scenario: Scenario) -> list[str]:
    """Notes that hold for one strategy. Only those that hold for all are given."""
    return [
        *_idle_options(scenario),
        *_lifetime_doubts(scenario),
        *_depot_doubts(scenario),
        *_slips(scenario),
    ]


def _free_parts(scenario: Scenario) -> Iterator[str]:
    """Notes on parts that are fitted with no price, beside others that have one."""
    for name, element in scenario.elements.items():
        if any(mode.uses("new") and "new" not in mode.options for mode in element.failure_modes.values()):
            yield f"{name} has no price for new, so a study that looks past the horizon and its max_age is refused."
        if any(option.price for option in element.options.values()):
            for key in sorted(_used(scenario, name, element) & element.options.keys() - {"repair"}):
                jobs = [element.options[key], *(mode.options[key] for mode in element.failure_modes.values())]
                if not any("price" in job.model_fields_set for job in jobs):
                    yield f"{name} uses {key} parts that have no price, though another option has one."


def _idle_options(scenario: Scenario) -> Iterator[str]:
    """Notes on options, stocks, inspections and services that are written but can never be used."""
    for name, element in scenario.elements.items():
        used = _used(scenario, name, element)
        for key, option in element.options.items():
            if key in used or key not in element.model_fields_set:
                continue
            stocked = isinstance(option, New) and option.total_stock
            if key != "new" or not (element.refurbished and element.refurbished.turnaround and "refurbished" in used):
                stock = ", nor is its stock" if stocked else ""
                yield f"The option {key} of {name} is never used{stock}; no rule or strategy names it."
            elif stocked:
                yield f"The new stock of {name} is never used; a pool is topped up by order, not from the shelf."
    yield from _idle_services(scenario)


def _used(scenario: Scenario, name: str, element: Element) -> set[str]:
    if element.at_visit or any(mode.policy for mode in element.failure_modes.values()):
        return set(element.options)
    used = {option for rule in element.rules for option in rule.do}
    return used | ({element.replace_with} if scenario.planners_of(name) else set())


def _idle_services(scenario: Scenario) -> Iterator[str]:
    due: dict[str, set[str]] = {}  # by service that falls due, the elements of the types that get it
    for vehicle in scenario.fleet.values():
        timed = [key for key, service in scenario.services_of(vehicle).items() if service.interval]
        for name in {name for key in timed for name in scenario.done_by(key)}:
            due.setdefault(name, set()).update(scenario.elements_of(vehicle))
    for name, service in scenario.services.items():
        if name not in due:
            yield f"The service {name} never falls due on any vehicle."
            continue
        for key in dict.fromkeys([*service.replaces, *service.inspects, *service.rejuvenates]):
            if key not in due[name]:
                yield f"The service {name} names {key}, which none of its vehicles has."


def _lifetime_doubts(scenario: Scenario) -> Iterator[str]:
    for name, vehicle in scenario.fleet.items():
        elements = scenario.elements_of(vehicle).values()
        lost = any(mode.uses(RETIRE) or mode.policy for element in elements for mode in element.failure_modes.values())
        if vehicle.price and not (vehicle.retire_at or lost):
            yield f"No {name} is ever retired, so its price is never paid; retire_at would plan that."
        if vehicle.delivery.mean and not lost:
            yield f"No failure retires a {name}, so its delivery is never waited for."
        for key, service in scenario.services_of(vehicle).items():
            if service.not_within and not vehicle.retire_at:
                yield f"{name} has no retire_at, so not_within never skips its service {key}."
    for name, element in scenario.elements.items():
        yield from _element_doubts(scenario, name, element)
    if scenario.guarantee and scenario.guarantee.period > scenario.horizon.value:
        yield f"The horizon holds no whole {scenario.guarantee.per}, so the guarantee is never tested."


def _element_doubts(scenario: Scenario, name: str, element: Element) -> Iterator[str]:
    services, measured = scenario.services.values(), measured_by(scenario, name)
    inspected = any(name in service.inspections for service in services)
    if element.warning and not inspected:
        yield f"{name} has a warning, but no service inspects it."
    if inspected and not (element.warning or element.hides or measured):
        yield f"{name} is inspected but has no warning, so no inspection can find anything."
    if element.wear_exponent != 1 and not measured:
        yield f"{name} has a wear_exponent, but no service measures its wear with above."
    if element.hides and not (inspected or scenario.is_redundant(name) or scenario.planners_of(name)):
        yield f"No service inspects or replaces {name}, so its hidden failures are never found."
    if element.hides and not (element.cost_per_hour_failed or scenario.is_redundant(name)):
        yield f"{name} has no cost_per_hour_failed, so leaving its hidden failures unfound costs nothing."
    for other in dict.fromkeys(other for _, damages in damages_of(name, element) for other in damages):
        if not any(vehicle.has(other) for vehicle in scenario.owners_of(name)):
            yield f"{name} damages {other}, but no vehicle has both."


def _depot_doubts(scenario: Scenario) -> Iterator[str]:
    shops = scenario.all_workshops
    homes = {scenario.home_of(vehicle) for vehicle in scenario.fleet.values()}
    away = {job.workshop for _, job in jobs_of(scenario)} | {shop.overflow_to for shop in shops.values()}
    in_days = [job for _, job in jobs_of(scenario) if job.work.in_days is not None]
    if any(scenario.working_hours(job).always for job in in_days):
        yield "The workshop never closes, so a day of a job's time is 24 h of work; give its open hours if it does."
    for name, shop in shops.items():
        which = f"The workshop {name}" if scenario.workshops else "The workshop"
        if name not in homes | away:
            yield f"{which} is nobody's home, and no job or overflow names it."
        elif shop.transfer.mean and name not in away:
            yield f"{which} has a transfer, but only vehicles whose home it is go there."
        if shop.overflow_to and not (shop.bays or shop.counted):
            yield f"{which} has unlimited bays and mechanics, so it never overflows."
        if shop.overtime_at_most and shop.open.always:
            yield f"{which} never closes, so it has no overtime."
        if shop.counted and not any(stretch.rate for stretch in shop.staffing):
            yield f"{which} has mechanics who cost nothing; labour_per_hour would price them."


def _slips(scenario: Scenario) -> Iterator[str]:
    yield from _vehicle_slips(scenario)
    yield from dict.fromkeys(_too_short(scenario))
    yield from _oversized_crews(scenario)
    for name, element in scenario.elements.items():
        if element.refurbished and (factor := max(element.refurbished.life_factors)) > _LONGEST_REFURBISHED:
            yield f"A refurbished {name} lasts {factor:g} times as long as a new one; a percentage needs its % sign."
    for path, nature, limit in walk(scenario):
        if nature in ON_A_CLOCK and isinstance(limit, tuple) and len({age.clock for age in limit}) < len(limit):
            yield f"{path} means whichever comes first, so of two on one clock only the shorter counts."


def _vehicle_slips(scenario: Scenario) -> Iterator[str]:
    for name, vehicle in scenario.fleet.items():
        if vehicle.speed > _FASTEST and not vehicle.duties_of:
            yield f"{name} would average over {_FASTEST:g} km or 80 mi a running hour; check its distance and hours."
        if not vehicle.retire_at:
            continue
        kept = vehicle.hours_to(vehicle.retire_at)
        if scenario.hours_lived(name, 0.9) > kept:
            yield f"Over a tenth of the {name} vehicles are past retire_at, and are replaced at the very start."
        for key, service in scenario.services_of(vehicle).items():
            if service.at and vehicle.hours_to(service.at) > kept:
                yield f"At its usual rate of use, a {name} retires before its service {key} falls due."


def _too_short(scenario: Scenario) -> Iterator[str]:
    for vehicle in scenario.fleet.values():
        for name, element in scenario.elements_of(vehicle).items():
            if element.life.mean < _SHORTEST_LIFE * vehicle.past_pace(element.life.clock):
                yield f"{name} lasts less than an hour; check the unit of its life."
        for name, service in scenario.services_of(vehicle).items():
            if scenario.time_of(service).mean > vehicle.hours_to(service.every):
                yield f"The service {name} takes longer than its interval; check the units of both."


def _oversized_crews(scenario: Scenario) -> Iterator[str]:
    shops, homes = scenario.all_workshops, {scenario.home_of(vehicle) for vehicle in scenario.fleet.values()}
    most = {
        name: max(stretch.mechanics or 0 for stretch in shop.staffing) for name, shop in shops.items() if shop.counted
    }
    for path, job in jobs_of(scenario):
        if all(job.crew > most.get(name, job.crew) for name in ([job.workshop] if job.workshop else homes)):
            crew = f"a crew of {job.crew}, which is more than any shift"
            yield f"{dotted(path)} has {crew}, so it takes longer than its time."
