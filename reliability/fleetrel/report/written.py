"""What a report needs from the scenario as written. A reopened result may have no more of it than its document."""

from collections.abc import Iterator, Mapping
from typing import Any

from fleetrel.scenario.marks import unmistakable
from fleetrel.scenario.values.units import parse_share
from fleetrel.studies.about import About

_NAMED_SECTIONS = ("fleet", "conditions", "seasons", "elements", "services", "workshops")


def promised_availability(about: About) -> float | None:
    guarantee = about.document.get("guarantee")
    return parse_share(unmistakable(guarantee)["availability"]) if guarantee else None


def features(about: About) -> set[str]:
    """The keys that the scenario sets, and the effects that its failures have, such as `hidden`."""
    document = {key: value for key, value in about.document.items() if key != "strategies"}
    for section in _NAMED_SECTIONS:  # users' names aren't keys
        document[section] = list((document.get(section) or {}).values())
    return set(_features(document))


def elements_with(about: About, *wanted: str) -> list[str]:
    """The elements that have any of these keys or effects."""
    return [name for name, each in about.document["elements"].items() if not set(_features(each)).isdisjoint(wanted)]


def _features(node: Any) -> Iterator[str]:
    if isinstance(node, list):
        for each in node:
            yield from _features(each)
    elif isinstance(node, Mapping):
        for key, value in node.items():
            if value:
                yield str(value) if key == "effect" else key
                yield from _features(value)
