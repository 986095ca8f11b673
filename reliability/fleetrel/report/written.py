"""What a report needs from the scenario as written. A reopened result may have no more of it than its document."""

from collections.abc import Iterator, Mapping
from typing import Any

from fleetrel.scenario.marks import unmistakable
from fleetrel.scenario.values.units import parse_share
from fleetrel.studies.about import About

_NAMED_SECTIONS = ("fleet", "conditions", "seasons", "elements", "services", "workshops", "systems", "stores")


def promised_availability(about: About) -> float | None:
    guarantee = about.document.get("guarantee")
    return parse_share(unmistakable(guarantee)["availability"]) if guarantee else None


def features(about: About) -> set[str]:
    """The keys that the scenario sets, and the effects that its failures have, such as `hidden`."""
    document = {key: value for key, value in about.document.items() if key != "strategies"}
    for section in _NAMED_SECTIONS:  # users' names aren't keys
        document[section] = [entry or {} for entry in (document.get(section) or {}).values()]
    return set(_features(document))


def types_on_duties_of(about: About, name: str) -> list[str]:
    """The other vehicle types that share the duties of the type of this `name`."""
    return [other for other, keys in about.document["fleet"].items() if (keys or {}).get("duties_of") == name]


def elements_with(about: About, *wanted: str) -> list[str]:
    """The elements that have any of these keys or effects."""
    return [name for name, keys in about.document["elements"].items() if not set(_features(keys)).isdisjoint(wanted)]


def elements_that_may_run_failed(about: About) -> list[str]:
    """Those whose failures are hidden or deferred, or that have a back-up, of their own or in a system."""
    systems, found = about.document.get("systems") or {}, elements_with(about, "hidden", "deferred", "needed")
    members = [name for name, system in systems.items() if system.get("needed") or system.get("at_least")]
    for name in members:  # which grows by each system's own members
        inside = systems[name]["of"] if name in systems else []
        members += [inside] if isinstance(inside, str) else inside
    return found + members


def _features(node: Any) -> Iterator[str]:
    if isinstance(node, list):
        for entry in node:
            yield from _features(entry)
    elif isinstance(node, Mapping):
        for key, value in node.items():
            if value:
                yield str(value) if key == "effect" else key
                yield from _features(value)
