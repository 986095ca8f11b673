"""Reading a column of numbers, dates, or yes and no. It has one decimal mark, unit, currency and order of dates."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from datetime import date, datetime, timedelta
from itertools import islice
from numbers import Real

from fleetrel.io.currencies import may_be_same
from fleetrel.io.dates import day_and_month, read_date
from fleetrel.io.numbers import OTHER_MARK, Spelling, spelling_of
from fleetrel.io.tables.cells import NO_VALUE, ODS_DURATION, CellError, as_text, prevailing
from fleetrel.io.unit_names import UNIT_NAMES

SAMPLE = 5_000
"""How many of a column's values are asked for its decimal mark."""

_PLAIN = {mark: re.compile(rf"\d+(?:[{mark}]\d+)?", re.ASCII) for mark in OTHER_MARK}
_DURATION = re.compile(r"(\d{1,9}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?", re.ASCII)
_NOT_HOURS = {*UNIT_NAMES.values(), "s", "sec", "secs", "seconds"} - {"h"}
_NOT_A_NUMBER = "is not a number; leave only the figure in the cell, and put any unit in the header"
_SERIAL = re.compile(r"[1-7]\d{4}(?:[.,]\d+)?")
_YES = re.compile(r"1([.,]0*)?|y|yes|true|ja|oui|s[ií]|да|истина|failed|failure|отказ")
_NO = re.compile(r"0([.,]0*)?|n|no|false|nein|non|нет|ложь|censored|suspended|suspension|survived|running")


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


def day_comes_first(cells: Sequence[object]) -> bool:
    """The order shown by the dates that can be read only one way."""
    doubtful, votes = None, []
    for cell in cells:
        if isinstance(cell, str) and (numbers := day_and_month(cell.casefold())):
            first, second = numbers
            if max(first, second) > 12:
                votes.append((cell, first > 12))
            elif first != second:
                doubtful = doubtful or cell
    if doubtful and not votes:
        raise CellError(doubtful, "is ambiguous: the day or the month may come first; set `day_first`")
    mixed = "has its day and month in another order than the rest of its column; write dates as 2024-01-31"
    return prevailing(votes, mixed) is not False


def parse_date(cell: object, day_first: bool) -> datetime | None:
    """A cell's local date and time, or None for a blank."""
    if isinstance(cell, datetime):
        return cell.replace(tzinfo=None)
    if isinstance(cell, date):
        return datetime(cell.year, cell.month, cell.day)
    text = as_text(cell).casefold()
    if text in NO_VALUE:
        return None
    if _SERIAL.fullmatch(text):  # a spreadsheet's count of days
        return datetime(1899, 12, 30) + timedelta(days=float(text.replace(",", ".")))
    if moment := read_date(text, day_first):
        return moment
    order = f", or with the {'day' if day_first else 'month'} first throughout the column"
    raise CellError(cell, f"is not a date; write it as 2024-01-31{order if day_and_month(text) else ''}")


def says_yes(cell: object) -> bool | None:
    """None for a cell that is neither yes nor no. So is F, which is `failed` to some and `false` to others."""
    text = as_text(cell).casefold()
    return True if _YES.fullmatch(text) else False if _NO.fullmatch(text) else None


def parse_flag(cell: object) -> bool:
    """A cell that must be yes or no."""
    if (flag := says_yes(cell)) is None:
        raise CellError(cell, "is neither yes nor no; write 1 or 0, yes or no, or true or false")
    return flag
