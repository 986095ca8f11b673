"""A table whose columns are read on demand, as text, numbers, flags or dates."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fleetrel.errors import InputError, suggest
from fleetrel.tables.cells import CellError, Cells, Lines, Mask, as_text
from fleetrel.tables.dates import parse_dates
from fleetrel.tables.flags import parse_flags
from fleetrel.tables.header import loosely
from fleetrel.tables.numbers import parse_numbers

_TOTAL = re.compile(
    r"((grand |sub-? ?)?totals?|sum|average|summe|gesamt|итого?|всего|общий итог)( (for|of|по|за) .*)? ?:?"
    r"|.+ (total|итог):?",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: tuple[str, ...]
    lines: Lines = field(repr=False)
    """Each row's line in its file or sheet. A data frame's rows count from 1."""
    cells: Cells = field(repr=False)
    skipped: tuple[tuple[int, str], ...] = ()
    """The line and reason of each row below the header that was left out, other than empty ones."""
    decimal: str | None = None
    day_first: bool | None = None
    separator: str | None = None

    def __len__(self) -> int:
        return len(self.lines)

    def find(self, name: str) -> str | None:
        """The header that matches a name, whatever its case, spacing and underscores."""
        found = [column for column in self.columns if column == name]
        found = found or [column for column in self.columns if loosely(column) == loosely(name)]
        if len(found) > 1:
            raise InputError(f"{self.name} has {len(found)} columns named '{name}'; rename all but one")
        return found[0] if found else None

    def require(self, name: str) -> str:
        """The header that matches a name, which must be there."""
        if (found := self.find(name)) is None:
            raise InputError(f"{self.name} has no column '{name}'; {suggest(name, self.columns)}")
        return found

    def text(self, column: str) -> Cells:
        """Strings, with "" for blanks. Leading zeros are kept."""
        return self._read(column, lambda cells: np.array([as_text(cell) for cell in cells], dtype=object))

    def numbers(self, column: str) -> NDArray[np.float64]:
        """Finite floats, with NaN for blanks."""
        return self._read(column, lambda cells: parse_numbers(cells, self.decimal, self.separator))

    def flags(self, column: str) -> Mask:
        """True or false for every row. A blank is refused."""
        return self._read(column, parse_flags)

    def dates(self, column: str) -> NDArray[np.datetime64]:
        """Local dates and times, with NaT for blanks."""
        return self._read(column, lambda cells: parse_dates(cells, self.day_first))

    def without(self, rows: Mask, reason: str) -> "Table":
        """This table less some rows, which join `skipped`."""
        if not rows.any():
            return self
        skipped = self.skipped + tuple((line, reason) for line in self.lines[rows].tolist())
        return replace(self, lines=self.lines[~rows], cells=self.cells[~rows], skipped=skipped)

    def without_totals(self) -> "Table":
        """This table less the rows that begin with a label such as `Total`."""
        labels = self.cells[:, 0].copy()
        for column in self.cells.T[1:]:
            blank = labels == ""
            if not blank.any():
                break
            labels[blank] = column[blank]
        totals = [cell for cell in pd.unique(labels) if isinstance(cell, str) and _TOTAL.fullmatch(cell)]
        return self.without(pd.Series(labels, dtype=object).isin(totals).to_numpy(), "a totals row")

    def error(self, row: int, column: str, problem: str) -> InputError:
        """An error that names a cell's file, line, column and value. `row` counts from 0."""
        header = self.require(column)
        value = as_text(self.cells[row, self.columns.index(header)])
        shown = f"'{value[:60]}'" if value else "an empty cell"
        return InputError(f"{self.name}, line {self.lines[row]}, column '{header}': {shown} {problem}")

    def _read(self, column: str, parse: Callable[[Sequence[object]], NDArray[Any]]) -> NDArray[Any]:
        """Parse each distinct value once."""
        codes, distinct = pd.factorize(self.cells[:, self.columns.index(self.require(column))])
        values = distinct.tolist()
        try:
            return np.asarray(parse(values)[codes])
        except CellError as bad:
            code = next(index for index, value in enumerate(values) if value is bad.value)
            raise self.error(int((codes == code).argmax()), column, bad.problem) from None
