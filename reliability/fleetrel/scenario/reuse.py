"""A variant costs only what it changes: it takes over what its parent has already read and checked."""

from collections.abc import Mapping
from typing import Any, TypeVar

from fleetrel.scenario.keys.sections import Description, Reused

D = TypeVar("D", bound=Description)
_BY_ENTRY = ("elements", "services", "conditions", "seasons", "workshops")
"""Not the fleet, whose types are given their duties together."""
_LENGTH = {"horizon", "warm_up"}
_NOTHING_TO_ELEMENTS = {
    *("name", "currency", "start", "look_ahead", "timeline_step", "strategies"),
    *("conditions", "seasons", "costs", "guarantee", "mission", "scatter", "keep"),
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
        elif key in _BY_ENTRY and isinstance(now, Mapping) and now.keys() == read.keys() == before.keys():
            given[key] = Reused(
                {name: read[name] for name in now}, {name: new for name, new in now.items() if new is not before[name]}
            )
    return given


def to_check(variant: D, known: Description) -> D:
    """The variant, less the elements in which its changes can't have made a mistake."""
    changed = {key for key in Description.model_fields if _differs(getattr(variant, key), getattr(known, key))}
    changed -= _NOTHING_TO_ELEMENTS
    if _seen_by_jobs(variant) == _seen_by_jobs(known):
        changed -= {"workshop", "workshops"}
    if changed - {"elements", "services", *_LENGTH} or variant.elements.keys() != known.elements.keys():
        return variant
    touched = {name for name, element in variant.elements.items() if element is not known.elements[name]}
    if "services" in changed:
        touched.update(name for service in variant.services.values() for name in (*service.replaces, *service.inspects))
    if changed & _LENGTH:  # a part may now outlive its rules, and need a new one
        touched.update(name for name, element in variant.elements.items() if "new" not in element.options)
    return variant.with_only({name: element for name, element in variant.elements.items() if name in touched})


def _seen_by_jobs(scenario: Description) -> list[object]:
    workshops = {"": scenario.workshop} | scenario.workshops
    return [(name, workshop.open, workshop.store) for name, workshop in workshops.items()]


def _differs(value: object, before: object) -> bool:
    return value is not before and not (value == {} == before)
