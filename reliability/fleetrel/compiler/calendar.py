"""The compiled engine's calendar: a tree of alarms for each class of timed actor."""

from dataclasses import make_dataclass
from itertools import accumulate
from operator import attrgetter
from typing import Any

from fleetrel.kernel.memo import once
from fleetrel.kernel.min_tree import MinTree
from fleetrel.kernel.processes import Simulation
from fleetrel.kernel.rules import Feature, Own

_CACHED_ACTORS = 256  # more of one class are a crowd, which doesn't stay in the processor's cache


@once
def calendar_class(model: type[Simulation]) -> type:
    """A record of the simulation, the actor that opens it, and each class's actors, alarms and two flags."""
    fields: list[tuple[str, Any]] = [("simulation", Own[model]), ("opener", model.ORDER[0])]  # type: ignore[valid-type,misc]
    for place, cls in enumerate(model.ORDER):
        fields += [(f"actors_{place}", tuple[cls, ...]), (f"alarms_{place}", Own[MinTree])]  # type: ignore[valid-type]
        fields += [(f"has_{place}", Feature), (f"crowded_{place}", Feature)]
    return make_dataclass("Calendar", fields, slots=True, eq=False)


def new_calendar(simulation: Simulation) -> object:
    everyone, fields = simulation.timed_actors(), []
    for cls in simulation.ORDER:
        actors = tuple(sorted((actor for actor in everyone if type(actor) is cls), key=attrgetter("rank")))
        *slots, count = accumulate((actor.copies for actor in actors), initial=0)
        alarms = MinTree.with_slots(count)
        for slot, actor in zip(slots, actors, strict=True):
            actor.alarms, actor.alarm_slot = alarms, slot
        fields += [actors, alarms, bool(actors), count > _CACHED_ACTORS]
    return calendar_class(type(simulation))(simulation, everyone[0], *fields)
