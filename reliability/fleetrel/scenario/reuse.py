"""A variant costs only what it changes: it takes over what its parent has already read and checked."""

from collections.abc import Mapping
from typing import Any

from fleetrel.scenario.keys.sections import Description, Reused

_BY_ENTRY = ("elements", "services", "conditions", "seasons", "workshops")
"""Not the fleet, whose types are given their duties together."""
_NOTHING_TO_ELEMENTS = {"name", "currency", "start", "timeline_step", "costs", "guarantee", "strategies"}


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


def to_check(variant: Description, known: Description) -> Description:
    """The variant, less the elements in which its changes can't have made a mistake."""
    changed = {key for key in Description.model_fields if _differs(getattr(variant, key), getattr(known, key))}
    if changed - _NOTHING_TO_ELEMENTS - {"elements", "services"} or variant.elements.keys() != known.elements.keys():
        return variant
    services = variant.services.values() if "services" in changed else ()
    served = {name for service in services for name in (*service.replaces, *service.inspects)}
    elements = {k: v for k, v in variant.elements.items() if v is not known.elements[k] or k in served}
    return variant.with_only(elements)


def _differs(value: object, before: object) -> bool:
    return value is not before and not (value == {} == before)
