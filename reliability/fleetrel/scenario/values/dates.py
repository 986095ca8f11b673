"""The calendar: a run's first day, a season's months, and the days of the year on which work is set."""

import re
from datetime import date, time, timedelta

from fleetrel.errors import InputError, suggest
from fleetrel.io.dates import MONTHS, month_number, read_date
from fleetrel.io.numbers import LONGEST
from fleetrel.scenario.values.schedule import cyclic_ranges
from fleetrel.scenario.values.units import DAY, shown

_NOT_LEAP = 2001
_DAY_FIRST = re.compile(r"\d\d?\.\d\d?\.\d{4}")  # as it is wherever dates have points


def parse_date(value: object) -> date:
    """Read a day that has its whole year, and can be read only one way."""
    text = _tidy(value)
    orders = [True] if _DAY_FIRST.fullmatch(text) else [True, False]
    readings = {moment for day_first in orders if (moment := read_date(text, day_first))}
    if len(readings) == 1:
        [moment] = readings
        if moment.time() == time() and f"{moment.year:04}" in text:
            return moment.date()
    raise InputError(f"{shown(value)} is not a date that reads only one way; write it like 2027-07-01")


def parse_day_of_year(value: object) -> tuple[int, int]:
    """Read a day such as `1 Apr`, as its month and day, each from 1."""
    text = _tidy(value)
    names_month = any(map(month_number, re.findall(r"[^\W\d]+", text)))
    if names_month and (moment := read_date(f"{text} {_NOT_LEAP}", day_first=True)):
        return moment.month, moment.day
    raise InputError(f"expected a day that every year has, with its month's name, such as 1 Apr; not {shown(value)}")


def parse_months(value: object) -> frozenset[int]:
    """Read months such as `dec-feb` or `[6, 7]`, each from 1."""
    items = value if isinstance(value, list | tuple) else [value]
    texts = [str(item) if isinstance(item, int) else item for item in items]
    return frozenset(index + 1 for index in cyclic_ranges(texts, _month_index, 12, "dec-feb"))


def month_name(number: int) -> str:
    """The three letters of a month, which counts from 1."""
    return MONTHS[number - 1].title()


def hours_until(start: date, day: date) -> float:
    """Return the hours from a `start` to a `day`, such that each anniversary begins a budget year."""
    return DAY * (_day_number(day) - _day_number(start))


def date_after(start: date, hours: float) -> str:
    """Return the date that is so many `hours` after a `start`, as text. It undoes `hours_until`."""
    year, day = divmod(_day_number(start) + int(hours / DAY + 1e-6), 365)
    return f"{year:04}-{date(_NOT_LEAP, 1, 1) + timedelta(day):%m-%d}"


def _day_number(day: date) -> int:
    """Every year has 365 days, as the model's years do, so 29 February counts as 1 March."""
    return 365 * day.year + (date(_NOT_LEAP, day.month, 1) - date(_NOT_LEAP, 1, 1)).days + day.day - 1


def _tidy(value: object) -> str:
    return " ".join(str(value)[:LONGEST].casefold().split())


def _month_index(name: str) -> int:
    if number := month_number(name):
        return number - 1
    raise InputError(f"{shown(name)} is not a month; {suggest(name, MONTHS)}")
