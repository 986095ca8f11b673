"""A roster's dates, as hours from the scenario's `start`. Every year has 365 days, as the model's years do."""

import re
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import TYPE_CHECKING

from fleetrel.scenario.values.units import DAY

if TYPE_CHECKING:
    from fleetrel.io.tables import Table

_YEAR = re.compile(r"(19|20|21)\d\d")
_COMMON_YEAR = 2001


def holds_dates(table: "Table", column: str) -> bool:
    """Whether a `table`'s `column` has dates or years, as against words such as yes and no."""
    return any(sum(map(str.isdigit, cell)) >= 3 for cell in table.text(column))


def hours_after(table: "Table", column: str, start: date, *, past: bool = False) -> list[float | None]:
    """Return how long after the start each of a column's dates is. A year alone stands for its 1 July.

    Args:
        table: The roster.
        column: Of dates or years.
        start: The scenario's.
        past: Whether a date after the start is a mistake.
    """
    cells, place = table.cells.copy(), table.columns.index(column)
    for row, cell in enumerate(table.text(column)):
        if _YEAR.fullmatch(cell):
            middle = date(int(cell), 7, 1)
            cells[row, place] = min(middle, start) if past and middle.year == start.year else middle
    days: list[datetime | None] = replace(table, cells=cells).dates(column).tolist()
    hours = [None if day is None else hours_until(start, day) for day in days]
    for row in (row for row, later in enumerate(hours) if past and later and later > 0):
        raise table.error(row, column, f"is after the start, {start}; list only the vehicles that you have by then")
    return hours


def hours_until(start: date, day: date) -> float:
    """Return the hours from a `start` to a `day`, such that each anniversary begins a budget year."""
    return DAY * (_day_number(day) - _day_number(start))


def date_after(start: date, hours: float) -> str:
    """Return the date that is so many `hours` after a `start`, as text. It undoes `hours_until`."""
    year, day = divmod(_day_number(start) + int(hours / DAY + 1e-6), 365)
    return f"{year:04}-{date(_COMMON_YEAR, 1, 1) + timedelta(day):%m-%d}"


def _day_number(day: date) -> int:
    """29 February counts as 1 March."""
    return 365 * day.year + (date(_COMMON_YEAR, day.month, 1) - date(_COMMON_YEAR, 1, 1)).days + day.day - 1
