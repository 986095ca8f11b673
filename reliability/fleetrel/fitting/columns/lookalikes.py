"""Columns that nobody named, and that would change the answer if they mean what they seem to."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from fleetrel.errors import InputError
from fleetrel.fitting.columns.rows import only
from fleetrel.io.tables import Table
from fleetrel.io.tables.header import words_of

_SAMPLED_ROWS = 50_000
_COUNT = re.compile(
    r"\b(counts?|cnt|quantity|qty|freq|frequency|anzahl|menge|количество|кол во|число)\b"
    r"|^(n|num|number|units|weight|pieces|pcs|шт)$|^(n|no|num|number) (of|in|units|parts|items|failed)\b"
)
_POSITION = re.compile(r"\b(position|pos|side|axle|wheel|corner|позиция|сторона|ось|seite|achse)\b")
_PLACE = re.compile(
    r"((left|right|front|rear|inner|outer|nearside|offside|[lr][fhr]|[fr][lr]|[no]s[fr]|лев\w+|прав\w+|передн\w+|задн\w+)"
    r" ?)+"
)


def phrase_of(name: str) -> str:
    """A name's words, in lower case and with single spaces."""
    return " ".join(words_of(name))


def refuse_unnamed_counts(table: Table, named: Sequence[str]) -> None:
    for column in _others(table, named):
        if _COUNT.search(phrase_of(column)) and _holds_counts(table, column):
            raise InputError(
                f"{table.name}: column '{column}' looks like how many lives each row stands for; "
                "name it as `count`, or as `unused` if it isn't"
            )


def refuse_unnamed_positions(table: Table, named: Sequence[str]) -> None:
    sample = only(table, np.arange(len(table)) % (len(table) // _SAMPLED_ROWS + 1) == 0)
    for column in _others(table, named):
        values = [value for value in pd.unique(sample.text(column, [])) if value]
        if 1 < len(values) <= 100 and (
            _POSITION.search(phrase_of(column)) or all(_PLACE.fullmatch(phrase_of(value)) for value in values)
        ):
            raise InputError(
                f"{table.name}: column '{column}' looks like the positions of parts, whose lives would be mixed up "
                "without it; name it as `position`, or as `unused` if it isn't"
            )


def _others(table: Table, named: Sequence[str]) -> Iterator[str]:
    taken = {table.require(column) for column in named}
    return (column for column in table.columns if column not in taken and table.columns.count(column) == 1)


def _holds_counts(table: Table, column: str) -> bool:
    """Whole numbers, other than all ones, or the rows' own numbers."""
    values = pd.to_numeric(
        pd.Series(table.text(column, []), dtype=str).str.replace(r"[\s,]", "", regex=True), errors="coerce"
    )
    numbers = values.dropna().to_numpy()
    numbered = len(numbers) > 3 and (np.diff(numbers) == 1).all()
    return bool(len(numbers) > len(table) / 2 and (numbers != 1).any() and not numbered)
