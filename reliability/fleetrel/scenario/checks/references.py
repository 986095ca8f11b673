"""How sections refer to each other's entries, and the names that lead nowhere."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import islice

from fleetrel.errors import suggest
from fleetrel.scenario import limits
from fleetrel.scenario.keys.elements import Element, Mode
from fleetrel.scenario.keys.options import OPTIONS, Job, New
from fleetrel.scenario.keys.sections import Description
from fleetrel.scenario.problems import KeyPath, Problem

Reference = tuple[KeyPath, str, Iterable[str | None]]
"""A key, the section that its names must be in, and those names."""


def unknown_names(scenario: Description, known: Mapping[str, Collection[str]]) -> Iterator[Problem]:
    """Yield each name of an entry that isn't there.

    Args:
        scenario: The entries whose keys are checked.
        known: By section, the names that are written in it.
    """
    named = ((path, section, name) for path, section, names in _references(scenario) for name in names)
    unknown = ((path, section, name) for path, section, name in named if name and name not in known[section])
    for path, section, name in islice(unknown, limits.MISTAKES):
        remedy = suggest(name, known[section]) if known[section] else f"add it under {section}"
        yield Problem(path, f"there is no '{name}'; {remedy}")


def jobs_of(scenario: Description) -> Iterator[tuple[KeyPath, Job]]:
    """Every option, mode's option and service that is written."""
    for name, element in scenario.elements.items():
        for path, owner in _with_modes(name, element):
            yield from (((*path, key), getattr(owner, key)) for key in OPTIONS if key in owner.model_fields_set)
    yield from ((("services", name), service) for name, service in scenario.services.items())


def supplies_of(scenario: Description) -> Iterator[tuple[KeyPath, New]]:
    """Every option that has a shelf."""
    for name, element in scenario.elements.items():
        options = (("new", element.new), ("refurbished", element.refurbished))
        yield from ((("elements", name, key), option) for key, option in options if option and option.shelved)


def damages_of(name: str, element: Element) -> Iterator[tuple[KeyPath, Mapping[str, float]]]:
    """The `damages` of an element and of its modes, each with its path."""
    return (((*path, "damages"), owner.damages) for path, owner in _with_modes(name, element) if owner.damages)


def measured_by(scenario: Description, element: str) -> list[str]:
    """The services that measure an element's wear."""
    inspections = {name: service.inspections.get(element) for name, service in scenario.services.items()}
    return [name for name, inspection in inspections.items() if inspection and inspection.above is not None]


def _with_modes(name: str, element: Element) -> Iterator[tuple[KeyPath, Element | Mode]]:
    yield ("elements", name), element
    yield from ((("elements", name, "modes", key), mode) for key, mode in element.modes.items())


def _references(scenario: Description) -> Iterator[Reference]:
    for name, vehicle in scenario.fleet.items():
        yield from ((("fleet", name, key), key, getattr(vehicle, key) or ()) for key in ("elements", "services"))
        for key, section in (("duties_of", "fleet"), ("condition", "conditions"), ("workshop", "workshops")):
            yield ("fleet", name, key), section, [getattr(vehicle, key)]
        if vehicle.successor:
            yield ("fleet", name, "successor"), "fleet", [vehicle.successor.type]
    yield from ((("systems", name, "of"), "members", system.of) for name, system in scenario.systems.items())
    yield from _references_to_stores(scenario)
    for name, element in scenario.elements.items():
        yield from ((path, "elements", damages) for path, damages in damages_of(name, element))
    for name, service in scenario.services.items():
        yield ("services", name, "includes"), "services", service.includes
        for key in ("replaces", "inspects", "rejuvenates"):
            yield ("services", name, key), "elements", getattr(service, key)
    yield from (((*path, "workshop"), "workshops", [job.workshop]) for path, job in jobs_of(scenario))
    yield from ((("seasons", name, "wear"), "elements", season.wear) for name, season in scenario.seasons.items())
    for name, workshop in scenario.workshops.items():
        if workshop.overflow:
            yield ("workshops", name, "overflow", "to"), "workshops", [workshop.overflow.to]


def _references_to_stores(scenario: Description) -> Iterator[Reference]:
    yield from ((("stores", name, "supplied_by"), "stores", [s.supplied_by]) for name, s in scenario.stores.items())
    yield ("workshop", "store"), "stores", [scenario.workshop.store]
    yield from ((("workshops", name, "store"), "stores", [shop.store]) for name, shop in scenario.workshops.items())
    for path, option in supplies_of(scenario):
        if isinstance(option.stock, dict):
            yield (*path, "stock"), "stores", option.stock
