"""Numbers in any country's spelling. One column has one decimal mark."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from datetime import date, datetime, timedelta
from itertools import islice
from numbers import Real

from fleetrel.io.tables.cells import NO_VALUE, CellError, prevailing
from fleetrel.io.tables.spelling import Spelling, spelling_of

SAMPLE = 5_000
"""How many of a column's values are asked for its decimal mark."""

_OTHER_MARK = {".": ",", ",": "."}
_FIGURES = {
    mark: re.compile(
        rf"(?=[{mark}]?\d)(?:\d*|[1-9]\d{{0,2}}(?:[ '’{between}]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}})"
        rf"(?:[{mark}]\d*)?(?:e[-+]?\d+)?",
        re.ASCII,
    )
    for mark, between in _OTHER_MARK.items()
}
_PLAIN = {mark: re.compile(rf"\d+(?:[{mark}]\d+)?", re.ASCII) for mark in _OTHER_MARK}
_COMMA_GROUPS = frozenset({"$", "£", "mi", "mile", "miles"})
"""Beside these, `1,234` is over a thousand."""
_DURATION = re.compile(r"(\d{1,9}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?", re.ASCII)
_ODS_DURATION = re.compile(r"PT(\d+)H(\d+)M(\d+(?:\.\d+)?)S", re.ASCII)
_NOT_HOURS = re.compile(r"s|secs?|seconds|mins?|minutes|days?|weeks|months|years|km|mi|miles|мин|дни|дней|сут|км")
_NOT_A_NUMBER = "is not a number; leave only the figure in the cell, and put any unit in the header"


def decimal_mark(cells: Sequence[object], elsewhere: Callable[[], set[str]]) -> str:
    """The mark shown by a column's values that can be read only one way, or else by the table's other columns."""
    marked = (cell for cell in cells if isinstance(cell, str) and ("." in cell or "," in cell))
    fitting = ((cell, marks) for cell in marked if (marks := _marks_that_fit(spelling_of(cell))))
    doubtful, votes = [], []
    for cell, marks in fitting:
        if len(marks) == 2:
            doubtful.append(cell)
        else:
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
    fits = [_marks_that_fit(spelling_of(text)) for text in texts]
    return {marks[0] for marks in fits if len(marks) == 1} if fits.count([]) <= len(fits) / 10 else set()


def _marks_that_fit(spelling: Spelling | None) -> list[str]:
    if spelling is None:
        return []
    marks = [mark for mark, figure in _FIGURES.items() if figure.fullmatch(spelling.figure)]
    if len(marks) == 2 and "," in spelling.figure and (spelling.currency or spelling.unit) in _COMMA_GROUPS:
        return ["."]
    return marks


class NumberReader:
    """Reads one column's cells. `units` are the words that name its unit, or None if each cell may have its own."""

    def __init__(self, mark: str, units: Sequence[str] | None) -> None:
        self._mark, self._units, self._currency = mark, units, ""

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
        if found := _DURATION.fullmatch(cell) or _ODS_DURATION.fullmatch(cell):
            return self._hours(cell, sum(float(part or 0) / 60**place for place, part in enumerate(found.groups())))
        spelling = spelling_of(cell)
        if spelling is None or (spelling.unit and self._units is not None and spelling.unit not in self._units):
            raise CellError(cell, _NOT_A_NUMBER)
        if not _FIGURES[self._mark].fullmatch(spelling.figure):
            other = f"does not fit this column's decimal mark, '{self._mark}'; spell its numbers one way"
            raise CellError(cell, other if _marks_that_fit(spelling) else _NOT_A_NUMBER)
        self._currency = self._currency or spelling.currency
        if spelling.currency not in ("", self._currency):
            raise CellError(cell, f"is in another currency than the {self._currency} above it; convert it")
        value = float(re.sub(f"[ '’{_OTHER_MARK[self._mark]}]", "", spelling.figure).replace(",", "."))
        return -value if spelling.negative else value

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
        if unit := next(filter(_NOT_HOURS.fullmatch, self._units or ()), None):
            raise CellError(cell, f"is hours and minutes, in a column of {unit}; give the column in hours")
        return hours
