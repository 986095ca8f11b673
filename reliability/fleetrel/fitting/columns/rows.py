"""What life tables and histories share: labels for groups, and the list of rows set aside."""

import numpy as np
import pandas as pd

from fleetrel.errors import InputError
from fleetrel.fitting.inference.lives import Indices
from fleetrel.tables import Table, loosely

MOST_GROUPS = 2000


class SetAside:
    """Every row that was not used as it stands, with its reason."""

    def __init__(self) -> None:
        self._rows: list[tuple[str, int, str]] = []

    def add(self, file: str, lines: "Indices | pd.Series[int]", reason: str) -> None:
        self._rows += [(file, line, reason) for line in lines.tolist()]

    def add_skipped(self, table: Table) -> None:
        self._rows += [(table.name, line, reason) for line, reason in table.skipped]

    def frame(self) -> pd.DataFrame:
        return pd.DataFrame(sorted(self._rows), columns=["file", "line", "reason"])


def require_rows(table: Table) -> None:
    if not len(table):
        why = f"; line {table.skipped[-1][0]} was set aside: {table.skipped[-1][1]}" if table.skipped else ""
        raise InputError(f"{table.name} has no rows of data to fit{why}")


def labels(table: Table, column: str) -> tuple[Indices, list[str]]:
    """Each row's place among the sorted names, or -1 for a blank. Case and spacing don't count."""
    codes, spellings = pd.factorize(table.text(column), sort=True)
    if len(spellings) > MOST_GROUPS:
        raise InputError(
            f"{table.name}: column '{column}' has {len(spellings):,} different values, and the limit is "
            f"{MOST_GROUPS:,}; check that it is the right column"
        )
    keys = {spelling: loosely(spelling).rstrip(".") for spelling in spellings}
    commonest: dict[str, str] = {}
    for spelling in spellings[np.argsort(-np.bincount(codes), kind="stable")]:
        commonest.setdefault(keys[spelling], spelling)
    names = sorted(name for key, name in commonest.items() if key)
    places = {keys[name]: place for place, name in enumerate(names)}
    return np.array([places.get(keys[spelling], -1) for spelling in spellings], dtype=np.int64)[codes], names
