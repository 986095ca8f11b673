"""What life tables and histories share: labels for groups, and the list of rows set aside."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from fleetrel.errors import InputError
from fleetrel.fitting.inference.lives import Indices, Mask
from fleetrel.io.tables import Reasons, Table, as_text, loosely

MOST_GROUPS = 2000
_MOST_REASONS = 20
_LONGEST_NAME = 150


class SetAside:
    """Every row that was not used as it stands, with its reason."""

    def __init__(self) -> None:
        self._rows: list[tuple[str, int, str]] = []

    def add(self, file: str, lines: "Indices | pd.Series[int]", reason: str) -> None:
        self._rows += [(file, line, reason) for line in lines.tolist()]

    def add_skipped(self, table: Table) -> None:
        self.add_each(table.name, [*table.skipped, *table.set_aside])

    def add_each(self, file: str, reasons: Iterable[tuple[int, str]]) -> None:
        self._rows += [(file, line, reason) for line, reason in reasons]

    def frame(self) -> pd.DataFrame:
        return pd.DataFrame(sorted(self._rows), columns=["file", "line", "reason"])


def require_rows(table: Table) -> None:
    if not len(table):
        why = f"; line {table.skipped[-1][0]} was set aside: {table.skipped[-1][1]}" if table.skipped else ""
        raise InputError(f"{table.name} has no rows of data to fit{why}")


def labels(table: Table, column: str, unreadable: Reasons | None = None) -> tuple[Indices, list[str]]:
    """Each row's place among the sorted names, or -1 for a blank. Case and spacing don't count."""
    codes, spellings = pd.factorize(table.text(column, unreadable), sort=True)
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


def listed(names: str | Iterable[object] | None) -> list[str]:
    """One name or several, as a list."""
    if names is None:
        return []
    return (
        [as_text(name) for name in names]
        if isinstance(names, Iterable) and not isinstance(names, str)
        else [as_text(names)]
    )


def scenario_name(name: str) -> str:
    """A name that a scenario accepts: short, printable, and with no dot, since dots part its paths."""
    printable = "".join(char if char.isprintable() else " " for char in name.replace(".", "_"))
    return " ".join(printable.split())[:_LONGEST_NAME].strip() or "_"


def by_reason(set_aside: pd.DataFrame) -> Iterator[tuple[str, int, str, str]]:
    """The rows set aside, in groups from the largest: each group's file, size, reason and first lines."""
    reasons = set_aside["reason"].astype(str).str.replace(r"(^|(?<=': ))'.*?' (?=\w)", "a value ", n=1, regex=True)
    groups = set_aside["line"].groupby([set_aside["file"], reasons], sort=False)
    for file, reason in groups.size().sort_values(ascending=False, kind="stable").index[:_MOST_REASONS]:
        lines = groups.get_group((file, reason))
        yield file, len(lines), reason, ", ".join(map(str, lines.iloc[:4])) + "…" * (len(lines) > 4)


def only(table: Table, rows: Mask) -> Table:
    """Some of a table's rows. Nothing is wrong with the rest, so they aren't set aside."""
    return replace(table, lines=table.lines[rows], cells=table.cells[rows])
