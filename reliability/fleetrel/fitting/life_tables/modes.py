"""Failure modes compete: a part that failed in one way had, until then, survived all the others."""

import re
from dataclasses import replace

import numpy as np

from fleetrel.errors import InputError
from fleetrel.fitting.columns.lookalikes import phrase_of
from fleetrel.fitting.columns.rows import labels
from fleetrel.fitting.inference.lives import Indices, Lives
from fleetrel.fitting.life_tables.reading import NO_MODE
from fleetrel.io.tables import Table, loosely

_MODE_HEADER = re.compile(r"\b(modes?|causes?|reason|причина|ursache)\b")


def read_modes(table: Table, column: str) -> tuple[Indices, list[str]]:
    """Each row's place among the modes' names. A failure with no mode is `unknown`."""
    places, names = labels(table, column)
    return np.where(places < 0, len(names), places), [*names, "unknown"]


def lives_by_mode(lives: Lives, modes: Indices, names: list[str]) -> dict[str, Lives]:
    """For each mode that was seen, all the lives, of which only its own end in failure."""
    last_working = lives.length - lives.unseen
    found = {}
    for mode in np.unique(modes[lives.failed]):
        own = lives.failed & (modes == mode)
        lengths = np.where(own, lives.length, last_working)
        found[names[mode]] = replace(lives, length=lengths, failed=own, unseen=lives.unseen * own)
    return found


def refuse_modes_as_groups(table: Table, by: str, lives: Lives) -> None:
    """Fitted apart, a mode would lose its survivors. The sign is that no group has both failures and survivors."""
    places, names = labels(table, by)
    failing, surviving = set(places[lives.failed].tolist()), set(places[~lives.failed].tolist())
    nameless = bool(surviving) and all(place < 0 or loosely(names[place]) in NO_MODE for place in surviving)
    named_so = len(failing | surviving) > 1 and _MODE_HEADER.search(phrase_of(by))
    if failing and not failing & surviving and (nameless or named_so or (len(surviving) == 1 and len(failing) > 1)):
        raise InputError(
            f"{table.name}: column '{by}' holds failure modes, and fitting them apart would leave out the parts "
            "that survived each; name it as `mode`, not as `by`"
        )
