"""A spreadsheet's cells as a scenario's values, and the units in the headers above them."""

import re
from datetime import date, datetime, timedelta

from fleetrel.io.numbers import spelling_of
from fleetrel.scenario.values.units import TWO_READINGS, as_fraction

_UNIT = re.compile(r"(.+?) ?(?:[(\uff08]([^()]*)[)\uff09]|\[([^\[\]]*)\])")
_LONGEST_HEADER = 1_000


def split_unit(header: str) -> tuple[str, str]:
    """Return the two parts of a `header` such as `mean (km)` or `mean [km]`. The unit is "" if it has none."""
    header = " ".join(header[:_LONGEST_HEADER].split())
    found = _UNIT.fullmatch(header)
    return (found[1], (found[2] or found[3] or "").strip()) if found else (header, "")


def with_remedy_in_file(message: str) -> str:
    """Reword a table's `message` about its decimal mark, as a roster and a parts list have no option for that."""
    return re.sub("set `decimal`.*", "save the numbers with no mark between thousands", message)


def stored_value(cell: object, unit: str = "") -> object:
    """Return what a cell that isn't text stands for. A time is so many hours, whatever the `unit` of its column."""
    if isinstance(cell, timedelta):
        return with_unit(cell / timedelta(hours=1), "h")
    if isinstance(cell, date):
        return cell.isoformat().removesuffix("T00:00:00") if isinstance(cell, datetime) else cell.isoformat()
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        number = float(f"{cell:.15g}")  # a spreadsheet's precision, which drops a formula's rounding errors
        return with_unit(int(number) if number.is_integer() else number, unit)
    return cell


def with_unit(value: object, unit: str) -> object:
    """Return a `value` with its column's `unit`, unless it is no bare number."""
    if not unit or isinstance(value, bool):
        return value
    if isinstance(value, int | float):
        figure = f"{value:.15g}"
        figure = as_fraction(figure) if TWO_READINGS.fullmatch(figure) else figure
    elif isinstance(value, str) and (spelling := spelling_of(value)) and not (spelling.unit or spelling.currency):
        figure = value
    else:
        return value
    return f"{figure}%" if unit == "%" else f"{figure} {unit}"
