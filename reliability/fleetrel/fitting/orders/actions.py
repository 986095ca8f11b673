"""What a work order did. The user says what each of their codes means; none is guessed."""

from collections.abc import Mapping
from enum import IntEnum
from typing import Any

import numpy as np
import pandas as pd

from fleetrel.errors import InputError, suggest
from fleetrel.fitting.inference.lives import Indices
from fleetrel.tables import Table, as_text, loosely


class Action(IntEnum):
    """In the order taken for jobs at one reading."""

    REPAIR = 0
    NEW = 1
    REFURBISHED = 2
    PLANNED_NEW = 3
    PLANNED_REFURBISHED = 4
    READING = 5
    UNKNOWN = 6
    """A job whose record is unusable. It hides the end of one life and the start of the next."""


ACTIONS = {action.name.lower().replace("_", " "): action for action in Action if action != Action.UNKNOWN}
FAILURES = (Action.REPAIR, Action.NEW, Action.REFURBISHED)
OPTIONS = {
    "new": (Action.NEW, Action.PLANNED_NEW),
    "refurbished": (Action.REFURBISHED, Action.PLANNED_REFURBISHED),
    "repair": (Action.REPAIR,),
}
"""A scenario's options, each with its action on failure and then any planned one."""


def read_actions(table: Table, column: str, meanings: Mapping[Any, str]) -> Indices:
    exact = {as_text(code).strip(): _action(code, meaning) for code, meaning in meanings.items()}
    rows, codes = pd.factorize(table.text(column))
    actions = [_meaning(code, exact) for code in codes]
    if unmapped := [place for place, action in enumerate(actions) if action is None]:
        others = ", ".join(f"'{codes[place][:40]}'" for place in unmapped[1:20])
        problem = f"is not in `actions`{f' (nor are {others})' if others else ''}"
        remedy = f"map each code to one of: {', '.join(ACTIONS)}"
        raise table.error(int((rows == unmapped[0]).argmax()), column, f"{problem}; {remedy}")
    return np.array(actions, dtype=np.int64)[rows]


def _action(code: object, meaning: str) -> Action:
    for name, action in ACTIONS.items():
        if loosely(name) == loosely(meaning):
            return action
    raise InputError(f"`actions` maps '{code}' to '{meaning}', which is not an action; {suggest(meaning, ACTIONS)}")


def _meaning(code: str, exact: dict[str, Action]) -> Action | None:
    """A code's action. Case and spacing are let pass where that leaves no doubt."""
    if code in exact or not code:
        return exact.get(code, Action.UNKNOWN)
    alike = {action for known, action in exact.items() if loosely(known) == loosely(code)}
    return alike.pop() if len(alike) == 1 else None
