"""A table whose columns are read on demand, as text, numbers, flags or dates."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fleetrel.errors import InputError, suggest
from fleetrel.io.numbers import spelling_of
from fleetrel.io.tables.cells import ERROR_VALUE, CellError, Cells, Lines, Mask, Reasons, as_text
from fleetrel.io.tables.dates import day_comes_first, parse_date
from fleetrel.io.tables.flags import parse_flag
from fleetrel.io.tables.header import loosely, words_of
from fleetrel.io.tables.numbers import SAMPLE, NumberReader, decimal_mark, marks_shown

_TOTAL = re.compile(
    r"((grand |sub-? ?)?totals?|sum|average|summe|gesamt|итого?|всего|общий итог)( (for|of|по|за) .*)? ?:?"
    r"|.+ (total|итог):?",
    re.IGNORECASE,
)
_LABELS = re.compile(r"id|no|nr|number|code|vmrs|version|position|date|time|код|номер|дата")
"""Words in the names of columns whose `3.1` is no fraction."""

Reader = Callable[[Any], object]


@dataclass(frozen=True, eq=False)
class Table:
    """Each reader refuses the first cell that it can't read.

    Given a list as `unreadable`, it instead adds each such cell's line and reason to that, and reads it as a blank.
    A doubt about the whole column, such as its decimal mark, is refused either way.
    """

    name: str
    columns: tuple[str, ...]
    lines: Lines = field(repr=False)
    """Each row's line in its file or sheet. A data frame's rows count from 1."""
    cells: Cells = field(repr=False)
    skipped: tuple[tuple[int, str], ...] = ()
    """The line and reason of each row below the header that holds no record, other than empty ones."""
    set_aside: Reasons = field(default_factory=list)
    """The line and reason of each row that couldn't be parted into the header's columns."""
    decimal: str | None = None
    day_first: bool | None = None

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

    def text(self, column: str, unreadable: Reasons | None = None) -> Cells:
        """Strings, with "" for blanks. Leading zeros are kept."""
        return self._read(column, lambda _: as_text, object, unreadable, "")

    def numbers(self, column: str, unreadable: Reasons | None = None, unit: str | None = None) -> NDArray[np.float64]:
        """Finite floats, with NaN for blanks. Money is read as exports spell it, and `2:30` as 2.5 hours.

        `unit` is the column's unit, where that is given apart from its header. A cell may repeat it.
        """
        units = words_of(unit or self.require(column))
        return self._read(column, lambda cells: NumberReader(self._mark(column, cells), units), float, unreadable)

    def quantities(self, column: str) -> tuple[NDArray[np.float64], list[str]]:
        """For cells such as `85.340 km`: each number, and the unit after it in lower case, or "" if there is none."""
        numbers = self._read(column, lambda cells: NumberReader(self._mark(column, cells), None), float, None)
        return numbers, self._read(column, lambda _: _unit_of, object, None).tolist()

    def flags(self, column: str, unreadable: Reasons | None = None) -> Mask:
        """True or false for every row. A blank can't be read."""
        return self._read(column, lambda _: parse_flag, bool, unreadable, False)

    def dates(self, column: str, unreadable: Reasons | None = None) -> NDArray[np.datetime64]:
        """Local dates and times, with NaT for blanks."""

        def reader(cells: Sequence[object]) -> Reader:
            return partial(parse_date, day_first=day_comes_first(cells) if self.day_first is None else self.day_first)

        return self._read(column, reader, "datetime64[us]", unreadable)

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
        cell = self.cells[row, self.columns.index(header)]
        return InputError(f"{self.name}, line {self.lines[row]}, {_reason(header, cell, problem)}")

    def _mark(self, column: str, cells: Sequence[object]) -> str:
        return self.decimal or decimal_mark(cells, partial(self._marks_beside, self.require(column)))

    def _marks_beside(self, header: str) -> set[str]:
        """The decimal marks that the other columns show, in rows from all through the table."""
        rows = self.cells[:: len(self) // SAMPLE + 1]
        return {
            mark
            for name, cells in zip(self.columns, rows.T, strict=True)
            if name != header and not _LABELS.fullmatch("".join(words_of(name)[-1:]))
            for mark in marks_shown(cells)
        }

    def _read(
        self,
        column: str,
        reader_for: Callable[[Sequence[object]], Reader],
        dtype: Any,
        unreadable: Reasons | None,
        blank: object = None,
    ) -> NDArray[Any]:
        """Read each distinct value once, with the reader that suits them all."""
        header = self.require(column)
        codes, distinct = pd.factorize(self.cells[:, self.columns.index(header)])
        cells = distinct.tolist()
        try:
            read = reader_for(cells)
        except CellError as doubt:
            raise self.error(int((codes == cells.index(doubt.value)).argmax()), header, doubt.problem) from None
        values, reasons = [], {}
        for code, cell in enumerate(cells):
            try:
                if isinstance(cell, str) and cell[:1] in "#E" and ERROR_VALUE.fullmatch(cell):
                    raise CellError(cell, "stands where a spreadsheet had no value; correct the cell, or clear it")
                values.append(read(cell))
            except CellError as bad:
                if unreadable is None:
                    raise self.error(int((codes == code).argmax()), header, bad.problem) from None
                values.append(blank)
                reasons[code] = _reason(header, cell, bad.problem)
        if reasons and unreadable is not None:
            rows = np.isin(codes, list(reasons))
            unreadable += zip(self.lines[rows].tolist(), map(reasons.__getitem__, codes[rows].tolist()), strict=True)
        return np.asarray(pd.Series(values, dtype=dtype).to_numpy()[codes])


def _reason(header: str, cell: object, problem: str) -> str:
    shown = f"'{as_text(cell)[:60]}'" if cell != "" else "an empty cell"
    return f"column '{header}': {shown} {problem}"


def _unit_of(cell: object) -> str:
    if spelling := spelling_of(text := as_text(cell)):
        return spelling.unit or spelling.currency
    return "h" if ":" in text else ""
