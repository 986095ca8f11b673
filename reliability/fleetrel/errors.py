"""The errors that fleetrel raises on purpose. Each one's message is written for the user."""

from collections.abc import Iterable
from difflib import get_close_matches


class FleetrelError(Exception):
    """Something that the user can put right."""


class InputError(FleetrelError, ValueError):
    """An argument, setting or file is not acceptable."""


class SensorError(InputError):
    """A sensor's parameters, or the values that it gives, are not acceptable."""


class SimulationError(FleetrelError):
    """A replication could not go on."""


def suggest(word: object, known: Iterable[str]) -> str:
    """A remedy for a name that isn't known: the nearest one, or else the choices."""
    names = {name.casefold(): name for name in known}
    if near := get_close_matches(str(word)[:100].casefold(), names, n=1):
        return f"did you mean '{names[near[0]]}'?"
    if not names:
        return "there are none to choose from"
    return "choose from " + ", ".join(list(names.values())[:25])
