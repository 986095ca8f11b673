"""A life table's rows, as lives."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from fleetrel.errors import InputError
from fleetrel.fitting.columns.rows import require_rows
from fleetrel.fitting.columns.units import require_same_unit
from fleetrel.fitting.inference.lives import Lives, Mask
from fleetrel.io.tables import Table, as_text, loosely
from fleetrel.sensors.sources import Floats

NO_MODE = frozenset({"", "-", "0", "none", "n/a", "na", "ok", "censored", "suspended", "survived", "running", "нет"})
"""What a column of modes holds for a part that hasn't failed."""
_PLAIN_FLAGS = dict.fromkeys(("fail", "fails", "failed", "failure", "broken"), True) | dict.fromkeys(
    ("censor", "censored", "rightcensored", "suspend", "suspended", "survivor", "working", "inservice"), False
)
_MOST_IN_A_ROW = 1e9


@dataclass(frozen=True)
class LifeColumns:
    life: str
    failed: str | None
    entry: str | None
    count: str | None
    last_good: str | None
    mode: str | None
    by: str | None

    @property
    def named(self) -> list[str]:
        return [column for column in astuple(self) if column is not None]


def read_lives(table: Table, columns: LifeColumns, flags: Mapping[Any, str]) -> tuple[Table, Lives]:
    """The usable rows, and their lives."""
    life, entry, count, last_good = columns.life, columns.entry, columns.count, columns.last_good
    written = table.numbers(life)
    entries, good = (_ages(table, life, column) for column in (entry, last_good))
    # A part that was never found failed may have only the age at which it was last seen working.
    never_found = np.isnan(written) & (good > 0)
    lengths = np.where(never_found, good, written)
    counts = np.ones(len(table)) if count is None else table.numbers(count)
    faults = {
        f"'{life}' is blank": np.isnan(lengths),
        f"'{life}' is not above 0": lengths <= 0,
        f"'{entry}' is below 0": entries < 0,
        f"'{life}' is not above '{entry}'": lengths <= entries,
        f"'{last_good}' is below 0 or above '{life}'": (good < 0) | (good > lengths),
        f"'{count}' is not a whole number above 0": (counts < 1) | (counts > _MOST_IN_A_ROW) | (counts % 1 != 0),
        "a totals row: it is the sum of the rows above": _is_sum(lengths),
    }
    kept = np.ones(len(table), dtype=bool)
    for reason, rows in faults.items():
        table, kept = table.without(rows[kept], reason), kept & ~rows
    require_rows(table)
    failed = _failed(table, columns, flags, ~never_found[kept])
    if (unfound := failed & never_found[kept]).any():
        raise table.error(int(unfound.argmax()), life, "belongs to a failure; give the age at which it was found")
    unseen = (lengths - np.maximum(good, entries))[kept] * failed * (last_good is not None)
    return table, replace(Lives.of(lengths[kept], entries[kept], failed), count=counts[kept], unseen=unseen)


def _ages(table: Table, life: str, column: str | None) -> Floats:
    """Ages that are compared with the lives. A blank is 0."""
    if column is None:
        return np.zeros(len(table))
    require_same_unit(table.require(life), table.require(column))
    return np.nan_to_num(table.numbers(column))


def _is_sum(values: Floats) -> Mask:
    """Marks an unlabelled total in the last row. Among few rows, a match could be chance."""
    marks = np.zeros(len(values), dtype=bool)
    if len(values) > 6:
        with np.errstate(over="ignore"):
            marks[-1] = np.isclose(values[-1], np.nansum(values[:-1]), rtol=1e-9, atol=0)
    return marks


def _failed(table: Table, columns: LifeColumns, flags: Mapping[Any, str], found: Mask) -> Mask:
    if columns.failed is not None:
        return _flags(table, columns.failed, flags)
    if flags:
        raise InputError("`flags` explains the words in a column; name that column as `failed`")
    if columns.mode is None:
        return found
    rows, modes = pd.factorize(table.text(columns.mode))
    return np.asarray(found & np.array([loosely(mode) not in NO_MODE for mode in modes])[rows])


def _flags(table: Table, column: str, flags: Mapping[Any, str]) -> Mask:
    """By the user's own words, then by plain ones, and then as yes or no."""
    meanings = _PLAIN_FLAGS | {loosely(word): _meaning(word, meaning) for word, meaning in flags.items()}
    rows, words = pd.factorize(table.text(column))
    explained = np.array([loosely(word) in meanings for word in words])[rows]
    failed = np.array([meanings.get(loosely(word), False) for word in words])[rows]
    try:
        failed[~explained] = table.without(explained, "").flags(column)
    except InputError as error:
        raise InputError(f"{error}; or say in `flags` whether it means failed or censored") from None
    return np.asarray(failed)


def _meaning(word: object, meaning: object) -> bool:
    if isinstance(meaning, bool):
        return meaning
    if loosely(meaning) not in _PLAIN_FLAGS:
        raise InputError(f"`flags` maps '{as_text(word)}' to '{meaning}'; map it to failed or censored")
    return _PLAIN_FLAGS[loosely(meaning)]
