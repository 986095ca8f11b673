"""How far an estimate could be off because some failure was seen only a few times, or never.

Student's interval knows only the events that happened. Each element's and mode's count has an exact Poisson limit,
which reaches further. That excess, at the size of one such failure, is added in quadrature.
"""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from scipy import special

from fleetrel.scenario import Scenario, paths
from fleetrel.scenario.settings import key_at
from fleetrel.scenario.values.natures import Nature
from fleetrel.studies.sampling.event_sizes import services_tending


class RareEvent(NamedTuple):
    size: float
    """How far one more, in every replication, would move the metric, up or down."""
    seen: float
    cause: str = ""
    """Where two scenarios have the same, the event strikes both alike. Empty if that isn't known."""


def allowance(events: Iterable[RareEvent], count: int, confidence: float) -> float:
    """How much further than Student's an interval from `count` replications must reach, in quadrature."""
    level = (1 + confidence) / 2
    z, squares = float(special.ndtri(level)), 0.0
    for size, seen, _ in events:
        squares += size**2 * ((float(special.gammaincinv(seen + 1, level)) - seen) ** 2 - z * z * seen)
    return math.sqrt(squares) / count


def net_events(
    events: Mapping[object, RareEvent], others: Mapping[object, RareEvent], use: float, other_use: float
) -> list[RareEvent]:
    """The events that would move the gap between two scenarios, whose vehicles run for `use` and `other_use` hours."""
    found, left = [], dict(others)
    for key, event in events.items():
        if key in left and event.cause and event.cause == left[key].cause and use > 0:
            other = left.pop(key).size * other_use / use
            found += [] if math.isclose(event.size, other) else [event._replace(size=event.size - other)]
        else:
            found.append(event)
    return found + [event._replace(size=-event.size) for event in left.values()]


def cause_of(scenario: Scenario, element: str) -> str:
    """All that bears on when an element fails, but for how much the vehicles run."""
    causes = [element]
    causes += [k for k, e in scenario.elements.items() if any(element in m.damages for m in e.failure_modes.values())]
    keys = [(_unpriced_keys(scenario, name), care_of(scenario, name), scenario.monthly_wear(name)) for name in causes]
    types = [
        (v.speed, v.starting_age, v.roster, v.condition, v.retire_at, v.wear_per_year)
        for v in scenario.owners_of(element)
    ]
    return repr((keys, types, scenario.conditions, scenario.horizon.value))


def care_of(scenario: Scenario, element: str) -> list[object]:
    """What services do to an element, how often, and on which vehicle types."""
    return [
        (
            (service.every, service.at, service.dates, service.fixed),
            (task.inspections.get(element), task.rejuvenates.get(element), element in task.replaces),
            [name for name, v in scenario.fleet.items() if any(s is service for s in scenario.services_of(v).values())],
        )
        for task, service in services_tending(scenario, element)
    ]


def _unpriced_keys(scenario: Scenario, element: str) -> dict[str, object]:
    written = paths.settings(paths.lookup(scenario.document, f"elements.{element}"))
    return {
        path: value
        for path, value in written.items()
        if key_at(f"elements.any.{path}").nature is not Nature.PRICE and not path.endswith(".stock")
    }
