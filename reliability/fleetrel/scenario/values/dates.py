"""The calendar: a run's first day, a season's months, and the days of the year on which work is set."""

import re
from contextlib import suppress
from datetime import date

from fleetrel.errors import InputError, suggest
from fleetrel.scenario.values.schedule import cyclic_ranges
from fleetrel.scenario.values.units import shown

MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_RUSSIAN = "янв фев мар апр ма[йя] июн июл авг сен окт ноя дек"
_DAY, _MONTH, _YEAR = r"(?P<day>[0-9]{1,2})(?:st|nd|rd|th)?", r"(?P<month>[^\W\d_]+)\.?", "(?P<year>[0-9]{4})"
_DAYS_OF_A_YEAR = (f"{_DAY}[ -]?{_MONTH}", f"{_MONTH}[ -]?{_DAY}")
_DATES = (
    f"{_YEAR}[-/.](?P<month>[0-9]{{1,2}})[-/.]{_DAY}(?:[ t]00:00(?::00)?)?",
    rf"{_DAY}\.(?P<month>[0-9]{{1,2}})\.{_YEAR}",
    *(f"{form},?[ -]{_YEAR}" for form in _DAYS_OF_A_YEAR),
)
_NOT_LEAP = 2001


def parse_date(value: object) -> date:
    if day := _day_in(value, _DATES):
        return day
    raise InputError(f"{shown(value)} is not a date that reads only one way; write it like 2027-07-01")


def parse_day_of_year(value: object) -> tuple[int, int]:
    """Its month and day, each from 1."""
    if day := _day_in(value, _DAYS_OF_A_YEAR):
        return day.month, day.day
    raise InputError(f"expected a day that every year has, with its month's name, such as 1 Apr; not {shown(value)}")


def parse_months(value: object) -> frozenset[int]:
    """Each from 1."""
    items = value if isinstance(value, list | tuple) else [value]
    texts = [str(item) if isinstance(item, int) else item for item in items]
    return frozenset(index + 1 for index in cyclic_ranges(texts, lambda name: _month(name) - 1, 12, "dec-feb"))


def _day_in(value: object, forms: tuple[str, ...]) -> date | None:
    text = " ".join(str(value)[:100].casefold().split())
    if match := next(filter(None, (re.fullmatch(form, text) for form in forms)), None):
        month = _month(match["month"])
        with suppress(ValueError):
            return date(int(match.groupdict().get("year", _NOT_LEAP)), month, int(match["day"]))
    return None


def _month(name: str) -> int:
    for number, (english, russian) in enumerate(zip(MONTHS, _RUSSIAN.split(), strict=True), 1):
        if (len(name) >= 3 and english.startswith(name)) or re.match(russian, name) or name.lstrip("0") == str(number):
            return number
    raise InputError(f"{shown(name)} is not a month; {suggest(name, [month[:3] for month in MONTHS])}")


def month_name(number: int) -> str:
    return MONTHS[number - 1][:3].title()
