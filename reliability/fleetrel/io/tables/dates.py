"""A column of dates, which has one order of day and month."""

import re
from collections.abc import Sequence
from datetime import date, datetime, timedelta

from fleetrel.io.dates import day_and_month, read_date
from fleetrel.io.tables.cells import NO_VALUE, CellError, as_text, prevailing

_SERIAL = re.compile(r"[1-7]\d{4}(?:[.,]\d+)?")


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
