"""Reading a roster from a table as people keep it. This imports pandas, so it is imported only for a roster."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path

from fleetrel.errors import InputError, suggest
from fleetrel.io.tables import Table, read_table
from fleetrel.scenario import limits
from fleetrel.scenario.cells import with_remedy_in_file
from fleetrel.scenario.keys.records import RosterFile
from fleetrel.scenario.roster import Listed, Roster, is_status, plain, rows_down, words_and_unit
from fleetrel.scenario.values.dates import hours_until
from fleetrel.scenario.values.units import UNITS, YEAR, Clock, Quantity, Unit, quantity_of

_NAME_COLUMNS = ("vehicle", "id", "name", "fleet number")
_AGE_COLUMNS = ("odometer", "mileage", "hour meter", "age")
_USUAL_COLUMNS = ("vehicle", "type", *_AGE_COLUMNS, "in service", "retire on", "condition", "back in")
_CLOCKS = (Clock.ODOMETER, Clock.HOUR_METER, Clock.CALENDAR)
# A column's header, and whether it holds the meter's reading at the event instead of the use since.
_FORMS = (("(.+) fitted at", True), ("(.+) age", False), ("last (.+) at", True), ("since (.+)", False))
_YEAR = re.compile(r"(19|20|21)\d\d")


def read_roster(
    file: Path, encoding: str | None = None, key: RosterFile | None = None, start: date | None = None
) -> Roster:
    """Read a roster's every row.

    Args:
        file: A CSV file or a workbook.
        encoding: A CSV file's. Default: inferred.
        key: How the scenario says to read it.
        start: The date on which ages are taken.
    """
    key = key or RosterFile(file=file.name)
    expected = ["vehicle", *(header for _, header in key.columns)]
    try:
        table = read_table(file, columns=expected, sheet=key.sheet, day_first=key.day_first, encoding=encoding)
        roster = _roster_in(_with_usual_headers(table.without_totals(), key), start)
    except InputError as error:
        raise InputError(with_remedy_in_file(str(error))) from None
    for name, _ in key.columns:
        if name in roster.unused:
            raise InputError(f"a roster has no use for a column '{name}'; {suggest(name, _USUAL_COLUMNS)}")
    return roster


def _with_usual_headers(table: Table, key: RosterFile) -> Table:
    """The table with `columns` renamed, and without those that they stand in for or that are to be ignored."""
    renamed = {}
    for name, header in key.columns:
        unit = None if words_and_unit(name)[1] else words_and_unit(header)[1]
        renamed[table.require(header)] = f"{name} ({unit.name})" if unit else name
    replaced = {words_and_unit(name)[0] for name in renamed.values()}
    ignored = {words_and_unit(name)[0] for name in key.ignore}
    kept = {
        place: renamed.get(header, header)
        for place, header in enumerate(table.columns)
        if header in renamed or words_and_unit(header)[0] not in replaced
    }
    kept = {place: header for place, header in kept.items() if words_and_unit(header)[0] not in ignored}
    return replace(table, columns=tuple(kept.values()), cells=table.cells[:, list(kept)])


def _roster_in(table: Table, start: date | None) -> Roster:
    if len(table) > limits.VEHICLES:
        raise InputError(f"{table.name} lists {len(table):,} vehicles, and the limit is {limits.VEHICLES:,}")
    headers = {words_and_unit(header)[0]: header for header in table.columns}
    name_column, age_columns = _name_column(table, headers), _age_columns(table)
    in_service, retire_on, type_column = headers.get("in service"), headers.get("retire on"), headers.get("type")
    in_service = in_service if in_service and _holds_dates(table, in_service) else None
    notes = table.notes
    if in_service and age_columns and not start:
        notes += (f"'{in_service}' in {table.name} gives no ages, as the scenario has no start; add that date.",)
    names, ages = _names(table, name_column), _ages(table, age_columns, in_service, start)
    retire_in = _hours_after(table, retire_on, _require_start(table, retire_on, start)) if retire_on else None
    types = list(table.text(type_column)) if type_column else [""] * len(names)
    forms = {header: form for key, header in headers.items() if (form := _form(key))}
    since = {form[0]: _since(table, header, form[1], ages) for header, form in forms.items()}
    condition, back_in = headers.get("condition"), headers.get("back in")
    conditions = list(table.text(condition)) if condition else [""] * len(names)
    waits: Sequence[float | None] = _waits(table, back_in) if back_in else [None] * len(names)
    _require_waits(table, waits)
    vehicles = [
        Listed(
            name=name,
            ages=ages[row],
            since={subject: use for subject, column in since.items() if (use := column[row])},
            condition=conditions[row] or None,
            back_in=waits[row] or 0.0,
            retire_in=retire_in[row] if retire_in else None,
            type=types[row],
        )
        for row, name in enumerate(names)
    ]
    used = (name_column, *age_columns, condition, back_in, in_service, retire_on, type_column, *forms)
    unused = tuple(column for column in table.columns if column not in used)
    return Roster(table.name, tuple(vehicles), tuple(since), unused, notes, bool(in_service and start))


def _require_start(table: Table, column: str, start: date | None) -> date:
    if start is None:
        remedy = "the scenario needs its own, as start: 2027-01-01"
        raise InputError(f"{table.name} has dates under '{column}', so {remedy}")
    return start


def _waits(table: Table, column: str) -> list[float | None]:
    waits = _quantities(table, column, None, example="days")
    for line, wait in zip(table.lines, waits, strict=True):
        if wait and wait.clock is Clock.ODOMETER:
            raise InputError(f"{table.name}, line {line}: '{column}' is a duration, so give it in h or days")
    return [wait.value if wait else None for wait in waits]


def _require_waits(table: Table, waits: Sequence[float | None]) -> None:
    """A vehicle that a status column calls down mustn't start the run up."""
    for column in (column for column in table.columns if is_status(plain(column))):
        for row in rows_down(plain(column), list(table.text(column))):
            if waits[row] is None:
                remedy = "say for how long in a column 'back in (days)', where 0 is up; or remove its row"
                raise table.error(row, column, f"says that the vehicle is down; {remedy}")


def _form(key: str) -> tuple[str, bool] | None:
    """The part or service that a header is about, and whether its column holds readings."""
    return next(((m[1], reading) for form, reading in _FORMS if (m := re.fullmatch(form, key))), None)


def _name_column(table: Table, headers: Mapping[str, str]) -> str:
    for key in _NAME_COLUMNS:
        if key in headers:
            return headers[key]
    raise InputError(f"{table.name} needs a column named vehicle or name; or say which it is, in columns")


def _age_columns(table: Table) -> list[str]:
    """The headers of ages and readings. A bare unit such as `km` is one, but `year` may be a model's."""
    split = {header: words_and_unit(header) for header in table.columns}
    named = [header for key in _AGE_COLUMNS for header, (words, _) in split.items() if words == key]
    bare = {header: unit for header, (words, unit) in split.items() if unit and not words}
    meters = [header for header, unit in bare.items() if unit.clock is not Clock.CALENDAR]
    return [*named, *meters] or list(bare)


def _ages(
    table: Table, columns: Sequence[str], in_service: str | None, start: date | None
) -> list[dict[Clock, Quantity]]:
    """Each vehicle's age on each clock. Of two columns on one clock, the first that is filled counts."""
    readings = {column: _quantities(table, column, None) for column in columns}
    if in_service and (start or not readings):
        hours = _hours_after(table, in_service, _require_start(table, in_service, start), past=True)
        readings[in_service] = [None if ago is None else Quantity(abs(ago) / YEAR, UNITS["years"]) for ago in hours]
    if not readings:
        raise InputError(f"{table.name} needs a column named odometer or hour meter, or age or in service")
    vehicles = []
    for line, *cells in zip(table.lines, *readings.values(), strict=True):
        given = {age.clock: age for age in reversed(cells) if age}
        if not given:
            raise InputError(f"{table.name}, line {line}: '{next(iter(readings))}' is empty; give every reading")
        vehicles.append({clock: given[clock] for clock in _CLOCKS if clock in given})
    return vehicles


def _names(table: Table, column: str) -> list[str]:
    names: dict[str, None] = {}
    for line, cell in zip(table.lines, table.text(column), strict=True):
        if not (name := " ".join(cell.split())):
            raise InputError(f"{table.name}, line {line}: '{column}' is empty; name the vehicle, or remove the row")
        if name in names or not name.replace("\u200d", "").isprintable():  # which joins emoji and Indic letters
            raise InputError(f"{table.name}, line {line}: each vehicle needs a name of its own, not {name!r}")
        names[name] = None
    if not names:
        raise InputError(f"{table.name} lists no vehicles")
    return list(names)


def _quantities(table: Table, column: str, default: Unit | None, example: str = "km") -> list[Quantity | None]:
    unit, found = words_and_unit(column)[1] or default, list[Quantity | None]()
    numbers, own_units = table.quantities(column)
    for line, number, own_unit in zip(table.lines, numbers.tolist(), own_units, strict=True):
        if not (math.isnan(number) or own_unit or unit):
            raise InputError(f"{table.name}: give the unit of '{column}' in its header, as in '{column} ({example})'")
        try:
            name = own_unit or (unit.name if unit else "")
            found.append(None if math.isnan(number) else quantity_of(number, name))
        except InputError as error:
            raise InputError(f"{table.name}, line {line}, '{column}': {error}") from None
    return found


def _since(table: Table, column: str, reading: bool, ages: list[dict[Clock, Quantity]]) -> list[Quantity | None]:
    """Each vehicle's use since an event, from a column of that use or, if `reading`, of the reading then."""
    first_reading = next(own[clock] for clock in _CLOCKS for own in ages if clock in own)
    found = _quantities(table, column, first_reading.unit)
    for row, (use, own_ages) in enumerate(zip(found, ages, strict=True)):
        if use is None:
            continue
        age = own_ages.get(use.clock) if isinstance(use.clock, Clock) else None
        impossible = use.value > age.value if age else reading
        if impossible:
            shown = age or next(iter(own_ages.values()))
            raise InputError(f"{table.name}, line {table.lines[row]}: '{column}' is {use}, in a vehicle at {shown}")
        if age and reading:
            found[row] = Quantity((age.value - use.value) / use.unit.size, use.unit)
    return found


def _holds_dates(table: Table, column: str) -> bool:
    """Whether a `table`'s `column` has dates or years, as against words such as yes and no."""
    return any(sum(map(str.isdigit, cell)) >= 3 for cell in table.text(column))


def _hours_after(table: Table, column: str, start: date, *, past: bool = False) -> list[float | None]:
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
