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
from fleetrel.io.tables.cells import ERROR_VALUE, NOT_CALCULATED, CellError, Cells, Lines, Mask, Reasons, as_text
from fleetrel.io.tables.columns import (
    SAMPLE,
    NumberReader,
    day_comes_first,
    decimal_mark,
    marks_shown,
    parse_date,
    parse_flag,
)
from fleetrel.io.tables.header import loosely, words_of

_COUNTED = (
    r"(vehicle|bus|truck|van|car|coach|lorr|train|unit|asset|machine|row|record|line|item|entr|order|job)(ie|e)?s"
    r"|fahrzeuge|véhicules|vehículos|(авто(бус|мобил)|машин|единиц|запис|строк)\w*|ед\.?|шт\.?|тс"
)
_TOTAL = re.compile(
    r"((grand |sub-? ?)?totals?|sum|average|mean|count|summe|gesamt|итого?|всего|общий итог)"
    r"( (for|of|по|за) .*|[ :=(]+\d+\)?)? ?:?"
    rf"|.+ (total|итог):?|((total|all|итого|всего)[ :(]*)?(\d[\d,]* |all )({_COUNTED})( in all| listed)?[).]?"
    rf"|(total |number of )?({_COUNTED}) ?[:=] ?\d+|total ({_COUNTED}):?",
    re.IGNORECASE,
)
"""The label of a row of totals, such as `Total`, `Bus 7 total` or `3 vehicles`."""
_NUMBER_OF = re.compile(r"(\d+) [^\W\d]{3}\D*")
_DITTO = frozenset({'"', "''", "”", "“", "„", "〃", "»", "ditto", "Ditto", "do.", "-//-", '-"-', "то же"})
_MOST_HEADS = 0.75  # the share of rows that may head a group. Where more are filled, the few blanks may be slips.
_DAYS_TO_1904 = 1462
LINES_IN_SHEET = 10**7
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
    """Each row's line in its file or sheet. A data frame's rows count from 1. See also `place`."""
    cells: Cells = field(repr=False)
    skipped: tuple[tuple[int, str], ...] = ()
    """The line and reason of each row below the header that holds no record, other than empty ones."""
    set_aside: Reasons = field(default_factory=list)
    """The line and reason of each row that couldn't be parted into the header's columns."""
    decimal: str | None = None
    day_first: bool | None = None
    from_1904: bool = False
    """Whether its serial dates count from 1904."""
    sheets: tuple[str, ...] = ()
    """The names of the sheets that it joins, if several. Each one's lines begin `LINES_IN_SHEET` after the last's."""
    notes: tuple[str, ...] = ()
    """What a reader of the results should know of how it was read."""

    def __len__(self) -> int:
        return len(self.lines)

    def place(self, line: int) -> tuple[str, int]:
        """The file or sheet that holds one of `lines`, and the line there."""
        sheet, line = divmod(int(line), LINES_IN_SHEET)
        return self.sheets[sheet] if self.sheets else self.name, line

    def at(self, line: int) -> str:
        """The same, for a message."""
        return "{}, line {}".format(*self.place(line))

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

        dates = self._read(column, reader, "datetime64[us]", unreadable)
        if self.from_1904:
            serial = pd.Series(self.text(column, []), dtype=str).str.fullmatch(r"\d{5}([.,]\d+)?").to_numpy()
            dates[serial] += np.timedelta64(_DAYS_TO_1904, "D")
        return dates

    def filled_down(self, column: str) -> "Table":
        """With a column's blanks filled from above, if each of its values heads a group of rows and isn't repeated."""
        place = self.columns.index(self.require(column))
        written = self.cells[:, place] != ""
        names = self.cells[written, place]
        heads_groups = len(self) and written[0] and written.mean() < _MOST_HEADS and len(set(names)) == len(names)
        if not heads_groups:
            return self
        cells = self.cells.copy()
        cells[:, place] = names[np.cumsum(written) - 1]
        blanks = (~written).sum()
        note = f"'{column}' is written once for each group of rows, so the {blanks:,} blanks take the one above."
        heading = written & np.r_[~written[1:], False] & ((self.cells != "").sum(axis=1) == 1)
        return replace(self, cells=cells, notes=(*self.notes, note)).without(heading, "a heading")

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
        if len(labels) > 1 and _counts_the_others(labels):
            totals.append(labels[-1])
        return self.without(pd.Series(labels, dtype=object).isin(totals).to_numpy(), "a totals row")

    def error(self, row: int, column: str, problem: str) -> InputError:
        """An error that names a cell's file, line, column and value. `row` counts from 0."""
        header = self.require(column)
        cell = self.cells[row, self.columns.index(header)]
        return InputError(f"{self.at(self.lines[row])}, {_reason(header, cell, problem)}")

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
        codes, cells = _distinct(self.cells[:, self.columns.index(header)])
        if NOT_CALCULATED in cells:
            remedy = "is a formula that was never calculated; open the workbook in a spreadsheet, and save it"
            raise self.error(int((codes == cells.index(NOT_CALCULATED)).argmax()), header, remedy)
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


def _counts_the_others(labels: Cells) -> bool:
    """Whether the last label is like `3 loaders`, below three that aren't of that form."""
    last = _NUMBER_OF.fullmatch(as_text(labels[-1]))
    gives_their_number = last is not None and last[1] == str(len(labels) - 1)
    return gives_their_number and not any(_NUMBER_OF.fullmatch(as_text(label)) for label in labels[:-1])


def _distinct(column: Cells) -> tuple[NDArray[np.intp], list[Any]]:
    """Each row's place among a column's distinct values, and those. A ditto mark is the value above it."""
    codes, values = pd.factorize(column)
    if not _DITTO.isdisjoint(values):
        ditto = np.array([value in _DITTO for value in values])[codes]
        codes, values = pd.factorize(column[np.maximum.accumulate(np.where(ditto, 0, np.arange(len(column))))])
    return codes, values.tolist()


def _reason(header: str, cell: object, problem: str) -> str:
    shown = f"'{as_text(cell)[:60]}'" if cell != "" else "an empty cell"
    return f"column '{header}': {shown} {problem}"


def _unit_of(cell: object) -> str:
    if spelling := spelling_of(text := as_text(cell)):
        return spelling.unit or spelling.currency
    return "h" if ":" in text else ""
