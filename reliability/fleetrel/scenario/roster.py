"""A roster: a table of real vehicles, with their meter readings and what is known of their parts."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from difflib import get_close_matches
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING
from unicodedata import normalize

from fleetrel.errors import InputError, suggest
from fleetrel.scenario.roster_dates import holds_dates, hours_after
from fleetrel.scenario.roster_key import RosterFile
from fleetrel.scenario.roster_status import is_status, rows_down
from fleetrel.scenario.values.memory import remembered
from fleetrel.scenario.values.units import UNITS, YEAR, Clock, Cycles, Quantity, Unit, parse_quantity

if TYPE_CHECKING:
    from fleetrel.io.tables import Table

_MOST_COMPARED = 200
_NAME_COLUMNS = ("vehicle", "id", "name", "fleet number")
_AGE_COLUMNS = ("odometer", "mileage", "hour meter", "age")
_USUAL_COLUMNS = ("vehicle", "type", *_AGE_COLUMNS, "in service", "retire on", "condition", "back in")
_CLOCKS = (Clock.ODOMETER, Clock.HOUR_METER, Clock.CALENDAR)
# A column's header, and whether it holds the meter's reading at the event instead of the use since.
_FORMS = (("(.+) fitted at", True), ("(.+) age", False), ("last (.+) at", True), ("since (.+)", False))


@dataclass(frozen=True)
class Listed:
    """One vehicle of a roster."""

    name: str
    ages: Mapping[Clock, Quantity]
    """Its odometer, hour meter and age, in that order, as far as the roster gives them. There is at least one."""
    since: Mapping[str, Quantity]
    """Use since a part was fitted or a service done, by the column's subject, such as `brakes 2`."""
    condition: str | None = None
    back_in: float = 0.0
    """Hours for which it is down at the start."""
    retire_in: float | None = None
    """Hours from the horizon's start until it retires, in place of its type's `retire_at`. Negative if overdue."""
    type: str = ""

    @property
    def age(self) -> Quantity:
        """The first of `ages`, from which a clock that the roster doesn't give is worked out."""
        return next(iter(self.ages.values()))


@dataclass(frozen=True)
class Roster:
    """A file's vehicles, and the `subjects` of its columns: the parts and services that they are about."""

    file: str
    vehicles: tuple[Listed, ...]
    subjects: tuple[str, ...]
    unused: tuple[str, ...]
    """Columns that mean nothing here, such as a make or a plate."""
    notes: tuple[str, ...] = ()
    """On how the file was read."""
    is_dated: bool = False
    """Whether its ages come from dates, and so hold on the day of the `start`."""

    def column_mistakes(self, elements: Mapping[str, int], services: Iterable[str]) -> Iterator[str]:
        """What is wrong with its columns, given the positions of a vehicle's `elements`, and its `services`."""
        known = [plain(name) for name in (*elements, *services)]
        known += [subject_of(name, n) for name, count in elements.items() for n in range(count)]
        for subject in (subject for subject in self.subjects if subject not in known):
            yield f"{self.file} has a column about '{subject}', which isn't here; {suggest(subject, known)}"
        for header in (header for header in self.unused if _split_unit(header)[0] in known):
            name = _split_unit(header)[0]
            forms = f"'{name} age', '{name} fitted at', 'since {name}' or 'last {name} at'"
            yield f"{self.file} has a column '{header}' that could be an age or a reading; name it {forms}"

    @remembered
    def with_conditions(self, known: tuple[str, ...]) -> "Roster":
        """With each condition as the scenario spells it. A column that is like none of them is about something else."""
        given = {plain(listed.condition): listed for listed in self.vehicles if listed.condition}
        if not given:
            return self
        names = {plain(name): name for name in known}
        meant = any(get_close_matches(text[:100], names, cutoff=0.75) for text in islice(given, _MOST_COMPARED))
        for listed in (listed for text, listed in given.items() if meant and text not in names):
            remedy = suggest(listed.condition, known)
            raise InputError(f"{self.file} gives {listed.name} the condition '{listed.condition}'; {remedy}")
        vehicles = tuple(
            replace(listed, condition=names.get(plain(listed.condition or ""))) for listed in self.vehicles
        )
        return replace(self, vehicles=vehicles, unused=self.unused if meant else (*self.unused, "condition"))

    @remembered
    def names_types(self, known: tuple[str, ...]) -> bool:
        """Whether its `type` column names any of the `known` types. Otherwise it is about something else."""
        return not {plain(listed.type) for listed in self.vehicles}.isdisjoint(map(plain, known))

    @remembered
    def of_type(self, name: str, known: tuple[str, ...]) -> "Roster":
        """The rows of the type with this `name`, and the columns that they fill. With no `known` types, all."""
        if not self.names_types(known):
            has_column = any(listed.type for listed in self.vehicles)
            return replace(self, unused=(*self.unused, "type")) if has_column else self
        vehicles = tuple(listed for listed in self.vehicles if plain(listed.type) == plain(name))
        filled = {subject for listed in vehicles for subject in listed.since}
        return replace(self, vehicles=vehicles, subjects=tuple(key for key in self.subjects if key in filled))

    @cached_property
    def has_retirements(self) -> bool:
        """Whether any vehicle has a date under `retire on`."""
        return any(listed.retire_in is not None for listed in self.vehicles)

    @cached_property
    def clocks(self) -> set[Clock | Cycles]:
        return {span.clock for listed in self.vehicles for span in (*listed.ages.values(), *listed.since.values())}


def plain(name: str) -> str:
    """A name in lower case, with single spaces between its words, and no brackets or commas."""
    return " ".join(re.sub(r"[_()\[\],]", " ", normalize("NFKC", name).casefold()).split())


def subject_of(element: str, position: int) -> str:
    """How a column names one position of an element, which counts from 0 here and from 1 there."""
    return f"{plain(element)} {position + 1}"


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
    from fleetrel.io.tables import read_table  # pandas is slow to import, and most scenarios have no roster

    key = key or RosterFile(file=file.name)
    expected = ["vehicle", *(header for _, header in key.columns)]
    try:
        table = read_table(file, columns=expected, sheet=key.sheet, day_first=key.day_first, encoding=encoding)
        roster = _roster_in(_with_usual_headers(table.without_totals(), key), start)
    except InputError as error:  # a roster has no option for this doubt, so the remedy is in the file
        remedy = "save the numbers with no mark between thousands"
        raise InputError(re.sub("set `decimal`.*", remedy, str(error))) from None
    for name, _ in key.columns:
        if name in roster.unused:
            raise InputError(f"a roster has no use for a column '{name}'; {suggest(name, _USUAL_COLUMNS)}")
    return roster


def _with_usual_headers(table: "Table", key: RosterFile) -> "Table":
    """The table with `columns` renamed, and without those that they stand in for or that are to be ignored."""
    renamed = {}
    for name, header in key.columns:
        unit = None if _split_unit(name)[1] else _split_unit(header)[1]
        renamed[table.require(header)] = f"{name} ({unit.name})" if unit else name
    replaced = {_split_unit(name)[0] for name in renamed.values()}
    ignored = {_split_unit(name)[0] for name in key.ignore}
    kept = {
        place: renamed.get(header, header)
        for place, header in enumerate(table.columns)
        if header in renamed or _split_unit(header)[0] not in replaced
    }
    kept = {place: header for place, header in kept.items() if _split_unit(header)[0] not in ignored}
    return replace(table, columns=tuple(kept.values()), cells=table.cells[:, list(kept)])


def _roster_in(table: "Table", start: date | None) -> Roster:
    headers = {_split_unit(header)[0]: header for header in table.columns}
    name_column, age_columns = _name_column(table, headers), _age_columns(table)
    in_service, retire_on, type_column = headers.get("in service"), headers.get("retire on"), headers.get("type")
    in_service = in_service if in_service and holds_dates(table, in_service) else None
    notes = table.notes
    if in_service and age_columns and not start:
        notes += (f"'{in_service}' in {table.name} gives no ages, as the scenario has no start; add that date.",)
    names, ages = _names(table, name_column), _ages(table, age_columns, in_service, start)
    retire_in = hours_after(table, retire_on, _require_start(table, retire_on, start)) if retire_on else None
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


def _require_start(table: "Table", column: str, start: date | None) -> date:
    if start is None:
        raise InputError(
            f"{table.name} has dates under '{column}', so the scenario needs its own, as start: 2027-01-01"
        )
    return start


def _waits(table: "Table", column: str) -> list[float | None]:
    waits = _quantities(table, column, None, example="days")
    for line, wait in zip(table.lines, waits, strict=True):
        if wait and wait.clock is Clock.ODOMETER:
            raise InputError(f"{table.name}, line {line}: '{column}' is a duration, so give it in h or days")
    return [wait.value if wait else None for wait in waits]


def _require_waits(table: "Table", waits: Sequence[float | None]) -> None:
    """A vehicle that a status column calls down mustn't start the run up."""
    for column in (column for column in table.columns if is_status(plain(column))):
        for row in rows_down(plain(column), list(table.text(column))):
            if waits[row] is None:
                remedy = "say for how long in a column 'back in (days)', where 0 is up; or remove its row"
                raise table.error(row, column, f"says that the vehicle is down; {remedy}")


def _split_unit(header: str) -> tuple[str, Unit | None]:
    words = plain(header).split()
    return (" ".join(words[:-1]), UNITS[words[-1]]) if words and words[-1] in UNITS else (plain(header), None)


def _form(key: str) -> tuple[str, bool] | None:
    return next(((m[1], reading) for form, reading in _FORMS if (m := re.fullmatch(form, key))), None)


def _name_column(table: "Table", headers: Mapping[str, str]) -> str:
    for key in _NAME_COLUMNS:
        if key in headers:
            return headers[key]
    raise InputError(f"{table.name} needs a column named vehicle or name; or say which it is, in columns")


def _age_columns(table: "Table") -> list[str]:
    """The headers of ages and readings. A bare unit such as `km` is one, but `year` may be a model's."""
    split = {header: _split_unit(header) for header in table.columns}
    named = [header for key in _AGE_COLUMNS for header, (words, _) in split.items() if words == key]
    bare = {header: unit for header, (words, unit) in split.items() if unit and not words}
    meters = [header for header, unit in bare.items() if unit.clock is not Clock.CALENDAR]
    return [*named, *meters] or list(bare)


def _ages(
    table: "Table", columns: Sequence[str], in_service: str | None, start: date | None
) -> list[dict[Clock, Quantity]]:
    """Each vehicle's age on each clock. Of two columns on one clock, the first that is filled counts."""
    readings = {column: _quantities(table, column, None) for column in columns}
    if in_service and (start or not readings):
        hours = hours_after(table, in_service, _require_start(table, in_service, start), past=True)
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


def _names(table: "Table", column: str) -> list[str]:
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


def _quantities(table: "Table", column: str, default: Unit | None, example: str = "km") -> list[Quantity | None]:
    unit, found = _split_unit(column)[1] or default, list[Quantity | None]()
    for line, number, own_unit in zip(table.lines, *table.quantities(column), strict=True):
        if not (math.isnan(number) or own_unit or unit):
            raise InputError(f"{table.name}: give the unit of '{column}' in its header, as in '{column} ({example})'")
        try:
            name = own_unit or (unit.name if unit else "")
            found.append(None if math.isnan(number) else parse_quantity(f"{number:.15g} {name}"))
        except InputError as error:
            raise InputError(f"{table.name}, line {line}, '{column}': {error}") from None
    return found


def _since(table: "Table", column: str, reading: bool, ages: list[dict[Clock, Quantity]]) -> list[Quantity | None]:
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
