"""A column of numbers, which has one decimal mark, one unit and one currency."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from datetime import date, datetime, timedelta
from itertools import islice
from numbers import Real

from fleetrel.io.currencies import may_be_same
from fleetrel.io.numbers import OTHER_MARK, Spelling, spelling_of
from fleetrel.io.tables.cells import NO_VALUE, ODS_DURATION, CellError, prevailing
from fleetrel.io.unit_names import UNIT_NAMES

SAMPLE = 5_000
"""How many of a column's values are asked for its decimal mark."""

_PLAIN = {mark: re.compile(rf"\d+(?:[{mark}]\d+)?", re.ASCII) for mark in OTHER_MARK}
_DURATION = re.compile(r"(\d{1,9}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?", re.ASCII)
_NOT_HOURS = {*UNIT_NAMES.values(), "s", "sec", "secs", "seconds"} - {"h"}
_NOT_A_NUMBER = "is not a number; leave only the figure in the cell, and put any unit in the header"


def decimal_mark(cells: Sequence[object], elsewhere: Callable[[], set[str]]) -> str:
    """The mark shown by a column's values that can be read only one way, or else by the table's other columns."""
    marked = (cell for cell in cells if isinstance(cell, str) and ("." in cell or "," in cell))
    doubtful, votes = [], []
    for cell in marked:
        spelling = spelling_of(cell)
        marks = spelling.marks if spelling and not spelling.is_whole else []  # the point may end a word: `500 руб.`
        if len(marks) == 2:
            doubtful.append(cell)
        elif marks:
            votes.append((cell, marks[0]))
        if len(votes) == SAMPLE:
            break
    own = prevailing(votes, "has another decimal mark than the rest of its column; spell its numbers one way")
    if len(doubtful) <= len(votes):
        return own or "."
    # A spreadsheet that took 12.420 for a fraction saves it as 12.42, so a few such values don't outweigh the file.
    if len(shown := elsewhere() | ({own} if own else set())) == 1:
        return shown.pop()
    whole, fraction = re.findall(r"\d+", doubtful[0])[:2]
    raise CellError(
        doubtful[0],
        f"is ambiguous: it may be {whole}{fraction}, or {whole} and a fraction; set `decimal` to '.' or ','",
    )


def marks_shown(cells: Iterable[object]) -> set[str]:
    """The decimal marks that a column shows, if it is one of numbers."""
    texts = [cell for cell in islice(cells, SAMPLE) if isinstance(cell, str) and cell.casefold() not in NO_VALUE]
    fits = [_marks_that_fit(text) for text in texts]
    return {marks[0] for marks in fits if len(marks) == 1} if fits.count([]) <= len(fits) / 10 else set()


def _marks_that_fit(text: str) -> list[str]:
    spelling = spelling_of(text)
    return spelling.marks if spelling else []


class NumberReader:
    """Reads one column's cells. `units` are the words that name its unit, or None if each cell may have its own."""

    def __init__(self, mark: str, units: Sequence[str] | None) -> None:
        self._mark = mark
        self._units = None if units is None else [UNIT_NAMES.get(word, word) for word in units]
        self._currencies: list[str] = []

    def __call__(self, cell: object) -> float:
        value = self._from_text(cell) if isinstance(cell, str) else self._from_value(cell)
        if math.isinf(value):
            raise CellError(cell, "is not a finite number; correct or clear it")
        return value + 0.0  # -0 is 0

    def _from_text(self, cell: str) -> float:
        if _PLAIN[self._mark].fullmatch(cell):
            return float(cell.replace(",", "."))
        if cell.casefold() in NO_VALUE:
            return math.nan
        if found := _DURATION.fullmatch(cell) or ODS_DURATION.fullmatch(cell):
            return self._hours(cell, sum(float(part or 0) / 60**place for place, part in enumerate(found.groups())))
        spelling = spelling_of(cell)
        if spelling is None or not self._is_in_unit(spelling):
            raise CellError(cell, _NOT_A_NUMBER)
        if not spelling.fits(self._mark):
            other = f"does not fit this column's decimal mark, '{self._mark}'; spell its numbers one way"
            raise CellError(cell, other if spelling.marks else _NOT_A_NUMBER)
        if spelling.currency and spelling.currency not in self._currencies:
            self._add_currency(cell, spelling.currency)
        return spelling.value(self._mark)

    def _is_in_unit(self, spelling: Spelling) -> bool:
        if spelling.unit:
            return self._units is None or spelling.unit in self._units
        return spelling.multiple != "k" or bool(spelling.currency)  # a bare 12k may be 12 km

    def _add_currency(self, cell: str, currency: str) -> None:
        for above in self._currencies:
            if not may_be_same(above, currency):
                raise CellError(cell, f"is in another currency than the {above} above it; convert it")
        self._currencies.append(currency)

    def _from_value(self, cell: object) -> float:
        if isinstance(cell, timedelta):
            return self._hours(cell, cell / timedelta(hours=1))
        if isinstance(cell, date) and (cell.year, cell.month) in ((1900, 1), (1900, 2)):  # 26:30, formatted as h:mm
            since = datetime.fromisoformat(cell.isoformat()).replace(tzinfo=None) - datetime(1899, 12, 31)
            return self._hours(cell, since / timedelta(hours=1))
        if isinstance(cell, bool):
            raise CellError(cell, "is not a number; check that this is the right column")
        try:
            return float(cell if isinstance(cell, Real) else str(cell))
        except (ValueError, OverflowError):
            raise CellError(cell, "is not a number; check that this is the right column, and type it again") from None

    def _hours(self, cell: object, hours: float) -> float:
        if unit := next((unit for unit in self._units or () if unit in _NOT_HOURS), None):
            raise CellError(cell, f"is hours and minutes, in a column of {unit}; give the column in hours")
        return hours
