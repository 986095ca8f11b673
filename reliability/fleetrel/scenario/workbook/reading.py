"""From a workbook to a scenario's document, with the cell in which each key is written."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from xlsxwriter.utility import xl_rowcol_to_cell

from fleetrel.errors import InputError, suggest
from fleetrel.io.tables import as_text, loosely
from fleetrel.io.tables.cells import ERROR_VALUE, NOT_CALCULATED, ODS_DURATION
from fleetrel.io.tables.header import SEARCHED_ROWS
from fleetrel.io.tables.workbook import Sheet, read_sheets
from fleetrel.scenario import limits, marks, paths, yaml_text
from fleetrel.scenario.cells import split_unit, stored_value, with_unit
from fleetrel.scenario.problems import KeyPath, Place, Problem, Problems, ScenarioError, Source
from fleetrel.scenario.values.dates import month_name
from fleetrel.scenario.values.units import shown
from fleetrel.scenario.workbook.outline import (
    NAME_HEADER,
    SETTINGS,
    SETTINGS_HEADER,
    STRATEGIES,
    STRATEGIES_HEADER,
    Outline,
    scenario_outline,
    sections,
)

_NOTES = re.compile(r"#.*|notes?|comments?|remarks?|sources?|descriptions?|readme|about")
"""Headers of columns, and titles of sheets, that are for people only."""
_TOTAL = re.compile(r"(grand|sub-?)?totals?:?|sum|summe|итого|всего")
_SYNONYMS = {"setting": "key", "path": "key", "name": "strategy"}
_WIDEST_TITLE = 2  # cells, in a row above the header

Row = dict[int, object]
"""The cells that hold anything, by their column."""


class _Written(NamedTuple):
    """One cell's value, and the key that it is for."""

    keys: KeyPath
    value: object
    place: Place
    is_typed: bool
    """Whether it was text, whose decimal marks may be in doubt."""


def read_document(file: Path, data: bytes) -> tuple[dict[str, Any], Source, list[Problem]]:
    """Return a workbook's document, the cell of each key, and the mistakes that didn't stop the reading.

    Args:
        file: Its path, for messages and for the files that it names.
        data: Its bytes.
    """
    titles = {loosely(title): title for title in (SETTINGS, *sections(), STRATEGIES)}
    sheets = read_sheets(file.name, data, lambda title: loosely(title) in titles)
    book, read = _Book(file), dict[str, str]()
    for title, sheet in sheets.items():
        if sheet is not None:
            section = titles[loosely(title)]
            if read.setdefault(section, title) != title:
                raise InputError(f"{file} has two sheets for {section}: '{read[section]}' and '{title}'; rename one")
            _SheetReader(book, title, sheet).read(section)
    book.problems.raise_any()
    document = book.document()
    others = [title for title, sheet in sheets.items() if sheet is None]
    unread = [title for title in _link_own_sheets(document, file, others) if not _NOTES.fullmatch(loosely(title))]
    _require_no_near_miss(file, unread, document, read)
    notes = [f"These sheets of {file.name} are not read: {', '.join(unread[:10])}."] if unread else []
    return document, Source(file, assumptions=(*book.notes, *notes), places=book.places), book.problems


def _link_own_sheets(document: dict[str, Any], file: Path, titles: Sequence[str]) -> list[str]:
    """Point each roster or parts list that is one of the workbook's sheets at its file. Returns the other titles."""
    fleet = document.get("fleet")
    holders = [(entry, "roster") for entry in fleet.values()] if isinstance(fleet, dict) else []
    by_name, named = {loosely(title): title for title in titles}, set()
    for holder, key in [*holders, (document, "parts_list")]:
        table = holder.get(key) if isinstance(holder, dict) else None
        if not isinstance(table, dict) and table is not None and loosely(table) in by_name:
            table = holder[key] = {"sheet": by_name[loosely(table)]}
        if isinstance(table, dict) and "sheet" in table and table.setdefault("file", file.name) == file.name:
            named.add(loosely(table["sheet"]))
    return [title for title in titles if loosely(title) not in named]


def _require_no_near_miss(
    file: Path, unread: Sequence[str], document: Mapping[str, Any], read: Mapping[str, str]
) -> None:
    """A section that was written on the wrong sheet must not be left out quietly."""
    with_keys = [key for key, outline in scenario_outline().keys.items() if outline.keys or outline.entry]
    missing = [key for key in (SETTINGS, *with_keys) if key not in read and key not in document]
    for title in unread:
        if meant := next((key for key in missing if suggest(title.strip(), [key]).startswith("did you mean")), None):
            has_sheet = meant in (SETTINGS, STRATEGIES, *sections())
            remedy = f"name it {meant}" if has_sheet else f"put its keys on the sheet {SETTINGS}, as {meant}.KEY"
            message = f"a sheet of this name isn't read; {remedy}, or give it another name if it is only notes"
            raise ScenarioError([Place(str(file), sheet=title).problem(message)])
    if not read:
        remedy = f"`fleetrel new {file.with_name('start.xlsx').name}` writes a start"
        raise InputError(f"{file} is no scenario: it needs the sheets settings, fleet and elements; {remedy}")


class _Book:
    """What the sheets have given so far."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self.written: list[_Written] = []
        self.places: dict[KeyPath, Place] = {}
        self.blanks: dict[KeyPath, Place] = {}
        """Where keys that are left out would go, for the message if one is required."""
        self.notes: list[str] = []
        self.problems = Problems()
        self._values = self._letters = 0

    def count(self, values: int, letters: int, place: Place) -> None:
        """Stop at the limits that a YAML file has."""
        self._values, self._letters = self._values + values, self._letters + letters
        if self._values > limits.VALUES or self._letters > limits.FILE_BYTES:
            reach = f"{limits.VALUES:,} values and {limits.FILE_BYTES:,} characters"
            raise ScenarioError([place.problem(f"the workbook is past the limits of {reach}")])

    def document(self) -> dict[str, Any]:
        """Nest the values by their keys. Only typed numbers show the user's decimal mark; stored ones don't."""
        typed = {paths.dotted(cell.keys): cell.value for cell in self.written if cell.is_typed}
        settled = marks.settled(typed, doubts := Problems())
        document: dict[str, Any] = {}
        whole: set[KeyPath] = set()
        for keys, value, place, is_typed in self.written:
            above = [keys[:length] for length in range(1, len(keys))]
            if rival := next((path for path in above if path in whole), keys if keys in self.places else None):
                first = self.places[rival]
                message = f"{paths.dotted(rival)} is given in {first.cell} of '{first.sheet}' too; keep one"
                raise ScenarioError([place.problem(message, keys)])
            node = document
            for path in above:
                self.places.setdefault(path, place)
                node = node.setdefault(str(path[-1]), {})
            node[str(keys[-1])] = settled[paths.dotted(keys)] if is_typed else value
            self.places[keys] = place
            whole.add(keys)
        keys_at = {paths.dotted(cell.keys): cell.keys for cell in self.written} if doubts else {}
        self.problems += [replace(doubt, path=(*keys_at[str(doubt.path[0])], *doubt.path[1:])) for doubt in doubts]
        self.places = self.blanks | self.places
        return document


class _SheetReader:
    def __init__(self, book: _Book, title: str, sheet: Sheet) -> None:
        self.book, self.title, self.hidden = book, title, sheet.hidden_rows
        self.rows: dict[int, Row] = {}
        for row, column in zip(*(index.tolist() for index in (sheet.cells != "").nonzero()), strict=True):
            self.rows.setdefault(row, {})[column] = _with_times(sheet.cells[row, column])
        self.top = 0
        """The header's row."""

    def read(self, section: str) -> None:
        if not self.rows:
            return
        self.book.blanks[(section,) if section != SETTINGS else ()] = Place(str(self.book.file), sheet=self.title)
        if section == SETTINGS:
            self._settings()
        elif section == STRATEGIES:
            self._strategies()
        else:
            self._entries(section, sections()[section])
        if hidden := sorted(row for row in self.hidden & self.rows.keys() if row > self.top):
            self.book.notes.append(f"Hidden rows of the sheet '{self.title}' are read too, from row {hidden[0] + 1}.")

    def _settings(self) -> None:
        key, value = self._fixed_columns(SETTINGS_HEADER)
        for row, cells in self._body({key, value}):
            with self._at(row, key):
                if key not in cells:
                    raise InputError("this row has a value, so it needs a key")
                path, unit = split_unit(as_text(cells[key]))
                keys, outlines = scenario_outline().follow(path)
                self._take(keys, outlines[-1], unit, row, value)

    def _strategies(self) -> None:
        strategy, key, value = self._fixed_columns(STRATEGIES_HEADER)
        name = ""
        for row, cells in self._body({strategy, key, value}):
            with self._at(row, strategy):
                name = self._name(cells.get(strategy, name))  # a blank is the one above
                self.book.blanks.setdefault((STRATEGIES, name), self._place(row, strategy))
            with self._at(row, key):
                if key not in cells and cells.get(value) != "null":
                    raise InputError("give the path that this strategy changes, such as workshop.bays")
                path, unit = split_unit(as_text(cells[key])) if key in cells else ("", "")
                keys, outlines = scenario_outline().follow(path) if path else ((), [scenario_outline()])
                with self._at(row, value):
                    if value not in cells:
                        raise InputError("give the new value, or null to remove the key")
                change = (paths.dotted(keys),) if keys else ()
                self._take((STRATEGIES, name, *change), outlines[-1], unit, row, value)

    def _entries(self, section: str, entry: Outline) -> None:
        def is_key(cell: object) -> bool:
            return entry.key_like(split_unit(as_text(cell))[0].partition(".")[0]) is not None

        header = self._header(is_key, f"a row of headers: {NAME_HEADER}, then keys such as {next(iter(entry.keys))}")
        named = [column for column, text in header.items() if loosely(text) == NAME_HEADER]
        first = named[0] if named else min(min(cells) for row, cells in self.rows.items() if row >= self.top)
        if is_key(header.pop(first, "")):
            raise self._stop(self.top, first, f"the first column must hold the names; insert one, headed {NAME_HEADER}")
        columns = {}
        for column, text in header.items():
            with self._at(self.top, column):
                path, unit = split_unit(text)
                columns[column] = *entry.follow(path), unit
        rows: dict[str, int] = {}
        for row, cells in self._body({first, *header}):
            with self._at(row, first):
                name = self._name(cells.get(first, ""))
                if rows.setdefault(name, row) != row:
                    raise InputError(f"{shown(name)} is on row {rows[name] + 1} too; keep one, or rename it")
                if len(cells) == 1:
                    raise InputError(f"{shown(name)} has no values; give it one, or move it to a column headed notes")
                if len(rows) > (most := limits.ENTRIES.get(section, limits.VALUES)):
                    raise self._stop(row, first, f"the limit is {most:,} entries")
                self.book.places[section, name] = self._place(row, first)
                for column, (keys, outlines, unit) in columns.items():
                    self._take((section, name, *keys), outlines[-1], unit, row, column)

    def _header(self, is_known: Callable[[object], bool], wanted: str) -> dict[int, str]:
        """The row with most known words, less its columns of notes. Only a title may stand above it."""
        known = {row: sum(map(is_known, self.rows[row].values())) for row in list(self.rows)[:SEARCHED_ROWS]}
        self.top = max(known, key=known.__getitem__)
        if not known[self.top]:
            raise self._stop(self.top, min(self.rows[self.top]), f"this sheet needs {wanted}")
        for row, cells in self.rows.items():
            has_figure = len(cells) > 1 and not all(isinstance(cell, str | date) for cell in cells.values())
            if row < self.top and (len(cells) > _WIDEST_TITLE or has_figure or self._is_setting(cells)):
                raise self._stop(row, min(cells), f"move this row below the headers, in row {self.top + 1}")
        header = {column: as_text(cell) for column, cell in self.rows[self.top].items()}
        self.book.count(len(header), 0, self._place(self.top, min(header)))
        notes = {column for column, text in header.items() if _NOTES.fullmatch(loosely(text))}
        self.rows = {
            row: {at: cell for at, cell in cells.items() if at not in notes} for row, cells in self.rows.items()
        }
        return {column: text for column, text in header.items() if column not in notes}

    @staticmethod
    def _is_setting(cells: Row) -> bool:
        word = split_unit(as_text(cells[min(cells)]))[0].partition(".")[0]
        return len(cells) > 1 and scenario_outline().key_like(word) is not None

    def _fixed_columns(self, names: Sequence[str]) -> list[int]:
        """The column of each of a sheet's headers, where those are always the same."""

        def plain(cell: object) -> str:
            return _SYNONYMS.get(loosely(cell), loosely(cell))

        wanted, remedy = [plain(name) for name in names], f"the headers {', '.join(names)}, and notes if you wish"
        header = self._header(lambda cell: plain(cell) in wanted, remedy)
        if sorted(map(plain, header.values())) != sorted(wanted):
            stray = next((column for column, text in header.items() if plain(text) not in wanted), min(header))
            raise self._stop(self.top, stray, f"this sheet takes {remedy}")
        columns = {plain(text): column for column, text in header.items()}
        return [columns[name] for name in wanted]

    def _body(self, columns: set[int]) -> Iterator[tuple[int, Row]]:
        for row, cells in self.rows.items():
            if row > self.top and cells:
                if stray := cells.keys() - columns:
                    raise self._stop(row, min(stray), "this cell's column has no header; give it one, such as notes")
                self.book.count(1, 0, self._place(row, min(cells)))
                yield row, cells

    def _name(self, cell: object) -> str:
        if not (name := as_text(_not_error(cell))):
            raise InputError("this row has values, so it needs a name")
        if _TOTAL.fullmatch(loosely(name)):
            raise InputError(f"{shown(name)} looks like a row of totals; remove it, or give it another name")
        return name

    def _take(self, keys: KeyPath, outline: Outline, unit: str, row: int, column: int) -> None:
        place, cell = self._place(row, column), self.rows[row].get(column)
        self.book.count(1, len(cell) if isinstance(cell, str) else 0, place)
        if cell is None:
            self.book.blanks |= {keys[:n]: place for n in range(1, len(keys) + 1) if keys[:n] not in self.book.blanks}
            return
        with self._at(row, column, keys):
            if isinstance(cell, str):
                try:
                    value = with_unit(typed_value(str(_not_error(cell)), outline), unit)
                except ScenarioError as error:  # which stops the reading, as its values haven't been counted
                    raise ScenarioError([place.problem(error.problems[0].message, keys)]) from None
                self.book.count(sum(1 for _ in paths.leaves(value)) - 1, 0, place)
            elif isinstance(cell, date) and paths.dotted(keys).endswith(".dates"):  # it gave `1 Apr` this year
                value = f"{cell.day} {month_name(cell.month)}"
            else:
                value = stored_value(cell, unit)
            self.book.written.append(_Written(keys, value, place, isinstance(cell, str)))

    def _place(self, row: int, column: int) -> Place:
        return Place(str(self.book.file), row + 1, self.title, f"cell {xl_rowcol_to_cell(row, column)}")

    def _stop(self, row: int, column: int, message: str) -> ScenarioError:
        return ScenarioError([self._place(row, column).problem(message)])

    @contextmanager
    def _at(self, row: int, column: int, keys: KeyPath = ()) -> Iterator[None]:
        """Note a mistake at this cell, and go on. A ScenarioError has its own place, and stops the reading."""
        try:
            yield
        except ScenarioError:
            raise
        except InputError as error:
            self.book.problems.append(self._place(row, column).problem(str(error), keys))
            if len(self.book.problems) >= limits.MISTAKES:
                self.book.problems.raise_any()


def typed_value(text: str, outline: Outline) -> object:
    """Return what `text` stands for, under a key with this `outline`. Only a bracket or a quote begins YAML."""
    text = text.replace("\u00a0", " ")
    is_quoted = len(text) > 1 and text[0] == text[-1] == '"'
    if not is_quoted and (outline.is_text or text[0] not in "[{"):
        return yaml_text.plain_value(text)
    return yaml_text.unsettled_value(text)


def _with_times(cell: object) -> object:
    found = ODS_DURATION.fullmatch(cell) if isinstance(cell, str) else None
    return timedelta(hours=int(found[1]), minutes=int(found[2]), seconds=float(found[3])) if found else cell


def _not_error(cell: object) -> object:
    if cell == NOT_CALCULATED:
        raise InputError("this formula was never calculated; open the workbook in a spreadsheet, and save it")
    if isinstance(cell, str) and ERROR_VALUE.fullmatch(cell):
        raise InputError(f"{shown(cell)} stands where the spreadsheet had no value; correct the cell, or clear it")
    return cell
