"""Dates in any common spelling. One column has one order of day and month."""

import re
from collections.abc import Sequence
from datetime import date, datetime, timedelta

from fleetrel.io.tables.cells import NO_VALUE, CellError, as_text, prevailing

_CLOCK = r"(?:[t ,]+(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?([ap]m)? ?(?:z|utc|[-+]\d\d:?\d\d)?)?"
_DATE = re.compile(r"(\d{1,4}|[^\W\d]+)[-./ ]+(\d{1,2}|[^\W\d]+)[-./, ]+(\d{1,4})(?: ?г\.?)?" + _CLOCK)
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)")
_SERIAL = re.compile(r"[1-7]\d{4}(?:[.,]\d+)?")
_MONTHS = {
    name: index % 12 + 1
    for index, name in enumerate(
        re.findall(
            r"\w+", "jan feb mar apr may jun jul aug sep oct nov dec янв фев мар апр мая июн июл авг сен окт ноя дек"
        )
    )
} | {"май": 5}
_UNREADABLE = "is not a date; write it as 2024-01-31"


def day_comes_first(cells: Sequence[object]) -> bool:
    """The order shown by the dates that can be read only one way."""
    doubtful, votes = None, []
    for cell in cells:
        found = _DATE.fullmatch(cell.casefold()) if isinstance(cell, str) and not cell[:4].isdecimal() else None
        if found and len(found[1]) <= 2 and (found[1] + found[2]).isdecimal():
            first, second = int(found[1]), int(found[2])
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
    found = _DATE.fullmatch(text) or _DATE.fullmatch(_COMPACT.sub(r"\1-\2-\3", text))
    if not found:
        raise CellError(cell, _UNREADABLE)
    try:
        return datetime(*_day(found[1], found[2], found[3], day_first), *_time(*found.groups()[3:]))
    except (ValueError, KeyError):
        order = "day" if day_first else "month"
        raise CellError(cell, f"{_UNREADABLE}, or with the {order} first throughout the column") from None


def _day(first: str, second: str, third: str, day_first: bool) -> tuple[int, int, int]:
    if first.isdecimal() and len(first) == 4:
        year, month, day = first, second, third
    elif first.isdecimal() and (day_first or not second.isdecimal()):
        day, month, year = first, second, third
    else:
        month, day, year = first, second, third
    if len(year) not in (2, 4):
        raise ValueError(year)
    full_year = int(year) if len(year) == 4 else 1969 + (int(year) - 69) % 100
    return full_year, int(month) if month.isdecimal() else _MONTHS[month[:3]], int(day)


def _time(hour: str | None, minute: str | None, second: str | None, half: str | None) -> tuple[int, int, int]:
    hours = int(hour or 0)
    return hours % 12 + 12 * (half == "pm") if half else hours, int(minute or 0), int(second or 0)
