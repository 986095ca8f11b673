"""A variant costs only what it changes: it takes over what its parent has already read and checked."""

import json
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any, TypeVar

from fleetrel.scenario import limits
from fleetrel.scenario.keys.elements import Element
from fleetrel.scenario.keys.sections import Description, Reused, units_named_in
from fleetrel.scenario.values.units import own_units

D = TypeVar("D", bound=Description)
_BY_ENTRY = ("elements", "services", "conditions", "seasons", "workshops")
"""Not the fleet, whose types are given their duties together."""
_LENGTH = {"horizon", "warm_up"}
_APART_FROM_ELEMENTS = {
    *("name", "currency", "start", "look_ahead", "timeline_step", "strategies"),
    *("seasons", "costs", "guarantee", "mission", "scatter", "keep"),
}
"""Keys that no check of an element reads. A change to a key that is not named here has all of them checked."""


def with_known(
    document: Mapping[str, Any], known: Description, written: Mapping[str, Any], same_past: bool
) -> dict[str, Any]:
    """A document to validate, in which each unchanged part stands as it was read before.

    Args:
        document: The variant, as written.
        known: The scenario that it is made from.
        written: That one's document.
        same_past: Whether the two have one history, on which a fleet's speeds depend.
    """
    given = dict(document)
    for key in known.model_fields_set & document.keys() & written.keys():
        now, before, read = document[key], written[key], getattr(known, key)
        if now is before and (same_past or key != "fleet"):
            given[key] = Reused(read)
        elif key in _BY_ENTRY and isinstance(now, Mapping) and list(now) == list(read) == list(before):
            fresh = {name: entry for name, entry in now.items() if entry is not before[name]}
            met = _met_before(fresh, tuple(units_named_in(document))) if key == "elements" else {}
            given[key] = Reused(read | met, {name: entry for name, entry in fresh.items() if name not in met})
    return given


def _met_before(elements: Mapping[str, object], units: tuple[str, ...]) -> dict[str, Element]:
    """A search gives an element the same few settings again and again, so each is read once.

    An element that is faulty, or holds an object from Python, is left to be read with the rest of its scenario.
    """
    found = {}
    for name, written in elements.items():
        with suppress(TypeError, ValueError):
            found[name] = _element(name, json.dumps(written), units)
    return found


@lru_cache(maxsize=2 * limits.ENTRIES["elements"])
def _element(name: str, text: str, units: tuple[str, ...]) -> Element:
    """From its keys as JSON. The `name` keeps two elements that are written alike from being one object."""
    with own_units(units):
        return Element.model_validate(json.loads(text))


def to_check(variant: D, known: Description) -> D:
    """The variant, less the elements in which its changes can't have made a mistake."""
    changed = {key for key in Description.model_fields if _differs(getattr(variant, key), getattr(known, key))}
    changed -= _APART_FROM_ELEMENTS
    if _seen_by_jobs(variant) == _seen_by_jobs(known):
        changed -= {"workshop", "workshops"}
    if changed - {"elements", "services", *_LENGTH} or list(variant.elements) != list(known.elements):
        return variant
    before = known.elements
    touched = {name for name, element in variant.elements.items() if element is not before[name]}
    if "services" in changed:
        touched.update(name for service in variant.services.values() for name in (*service.replaces, *service.inspects))
    if changed & _LENGTH:  # a part may now outlive its rules, and need a new one
        touched.update(name for name, element in variant.elements.items() if "new" not in element.options)
    elements = {name: element for name, element in variant.elements.items() if name in touched}
    return variant.model_copy(update={"elements": elements})


def _seen_by_jobs(scenario: Description) -> list[object]:
    """All that the checks of an element read of the workshops."""
    workshops = {"": scenario.workshop} | scenario.workshops
    return [(name, workshop.open, workshop.store) for name, workshop in workshops.items()]


def _differs(value: object, before: object) -> bool:
    return value is not before and not (value == {} == before)
