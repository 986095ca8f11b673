"""Dates in any common spelling, for scenarios and tables alike.

Most dates show whether their day or their month comes first. `01/02/2024` doesn't, and there the reader must say.
"""

import re
from datetime import datetime

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_RUSSIAN = ("янв", "фев", "мар", "апр", "мая", "июн", "июл", "авг", "сен", "окт", "ноя", "дек")
_MONTH_NUMBERS = {name: number for names in (MONTHS, _RUSSIAN) for number, name in enumerate(names, 1)} | {"май": 5}

_NAME, _ORDINAL = r"[^\W\d]+", "(?:st|nd|rd|th)?"
_BESIDE_A_NAME = r"(?<=\d)(?=[^\W\d])|(?<=[^\W\d])(?=\d)"  # as in 31jan2024
_CLOCK = r"(?:[t ,]+(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?([ap]m)? ?(?:z|utc|[-+]\d\d:?\d\d)?)?"
_DATE = re.compile(
    rf"(\d{{1,4}}|{_NAME}){_ORDINAL}(?:[-./ ]+|{_BESIDE_A_NAME})"
    rf"(\d{{1,2}}|{_NAME}){_ORDINAL}(?:[-./, ]+|{_BESIDE_A_NAME})"
    rf"(\d{{1,4}}){_ORDINAL}(?: ?г\.?)?{_CLOCK}"
)
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[ t](?!24)\d\d:\d\d:\d\d)?", re.ASCII)
_DAY_AND_MONTH = re.compile(r"(\d\d?)(?:st|nd|rd|th)?[-./ ]+(\d\d?)(?:st|nd|rd|th)?[-./, ]+\d")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)")


def month_number(name: str) -> int | None:
    """Return a month's number from 1, or None if there is no such month.

    Args:
        name: In lower case: its number, or an English or Russian name, of which three letters are enough.
    """
    if name.isdecimal():
        return int(name) if len(name) <= 2 and 1 <= int(name) <= 12 else None
    return _MONTH_NUMBERS.get(name[:3]) if name.removesuffix(".").isalpha() else None


def day_and_month(text: str) -> tuple[int, int] | None:
    """Return the two numbers that begin a date, where its spelling doesn't say which of them is the day.

    Args:
        text: In lower case, such as `01/02/2024`.
    """
    found = _DAY_AND_MONTH.match(text)
    return (int(found[1]), int(found[2])) if found else None


def read_date(text: str, day_first: bool) -> datetime | None:
    """Return a local date and time, or None if the text isn't one.

    Args:
        text: In lower case, such as `2024-01-31`, `31 jan 2024` or `1/31/24 9:30 pm`.
        day_first: Whether the day comes before the month, where both are numbers and the year is last.
    """
    try:
        if _ISO.fullmatch(text):  # the commonest, and far quicker this way
            return datetime.fromisoformat(text)
        found = _DATE.fullmatch(text) or _DATE.fullmatch(_COMPACT.sub(r"\1-\2-\3", text))
        if not found:
            return None
        return datetime(*_day(found[1], found[2], found[3], day_first), *_time(*found.groups()[3:]))
    except (ValueError, KeyError):
        return None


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
    return full_year, int(month) if month.isdecimal() else _MONTH_NUMBERS[month[:3]], int(day)


def _time(hour: str | None, minute: str | None, second: str | None, half: str | None) -> tuple[int, int, int]:
    hours = int(hour or 0)
    return hours % 12 + 12 * (half == "pm") if half else hours, int(minute or 0), int(second or 0)
