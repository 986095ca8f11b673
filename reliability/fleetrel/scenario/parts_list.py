"""A parts list as it stands: a table with a row for each element, and a key that says what its columns are.

The list becomes entries of `elements` and `systems` before a scenario is validated, so nothing else knows of it.
"""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from pydantic import Field

from fleetrel.errors import InputError, suggest
from fleetrel.io.unit_names import UNIT_NAMES
from fleetrel.scenario import limits, paths
from fleetrel.scenario.cells import split_unit, stored_value, with_remedy_in_file
from fleetrel.scenario.keys.elements import Element
from fleetrel.scenario.keys.sections import chain
from fleetrel.scenario.problems import KeyPath, Place, Problem, Problems, ScenarioError, Source
from fleetrel.scenario.settings import key_at
from fleetrel.scenario.values.fields import FileName, Name, Names, parse_count
from fleetrel.scenario.values.natures import Nature, british
from fleetrel.scenario.values.section import Section
from fleetrel.scenario.values.units import shown
from fleetrel.scenario.yaml_text import plain_value

if TYPE_CHECKING:
    from fleetrel.io.tables import Table

KEY = "parts_list"
_NEVER_BLANK = (Nature.LIFE, Nature.PRICE, Nature.DURATION)
_OPTIONAL = ("refurbished", "repair")
_FOR_WHOLE_VEHICLE = ("count", "needed")
_MOST_COLUMNS = 50
_IN_WORDS = re.compile(r"^never$|[^\W\d] [^\W\d]+$", re.IGNORECASE)
"""A cell that a table can't read as a number and a unit, but a scenario may: `90000 door cycles`."""


class PartsList(Section):
    """A table with a row for each element, such as an FMECA."""

    file: FileName
    """A CSV file or a workbook, relative to the scenario file."""
    sheet: Name | None = None
    """The workbook's sheet. Default: the one that has the columns."""
    name: Name
    """The column of the elements' names."""
    system: Name | None = None
    """A column that groups the elements into systems."""
    columns: dict[Name, Names]
    """By an element's dotted key, its column, or two: a number and its unit. A key may add a unit: new.time (h)."""
    each: dict[str, Any] = Field(default_factory=dict)
    """Keys for every element of the list, where its row has none."""

    def mistakes(self) -> Iterator[Problem]:
        if len(self.columns) > _MOST_COLUMNS:
            yield Problem(("columns",), f"the limit is {_MOST_COLUMNS} columns")
        for key, headers in self.columns.items():
            if not 1 <= len(headers) <= 2:
                yield Problem(("columns", key), "give one column, or two: a number and its unit")
        for group, keys in (("columns", self.columns), ("each", self.each)):
            for key in keys:
                if (word := british(split_unit(key)[0].partition(".")[0])) not in Element.model_fields:
                    yield Problem((group, key), f"an element has no such key; {suggest(word, Element.model_fields)}")


@dataclass(frozen=True)
class WithParts:
    """A scenario's document with the entries of its parts list in place of that key."""

    document: dict[str, Any]
    source: Source
    """With the row of each value that came from the list."""
    counts: tuple[KeyPath, ...] = ()
    """The keys whose numbers are still for the whole vehicle."""


def with_parts(document: dict[str, Any], source: Source) -> WithParts:
    """Read a document's parts list, if it has one. Its counts are then to be divided by `per_copy`.

    Args:
        document: A scenario as it was written.
        source: Where that was.
    """
    rest = {key: value for key, value in document.items() if key != KEY}
    if document.get(KEY) is None:
        return WithParts(rest, source)
    problems = Problems()
    with problems.at(KEY):
        reader = _ListReader(PartsList.read(document[KEY]), source)
    source.refuse(problems)
    return reader.added_to(rest)


def per_copy(document: dict[str, Any], counts: tuple[KeyPath, ...], source: Source) -> dict[str, Any]:
    """Return a document with its parts list's counts divided among the copies of their systems.

    Args:
        document: A scenario with its list's entries, and any changes to them.
        counts: The keys that the list gave.
        source: Where they were written. Those that it says have been changed are left alone.
    """
    systems = paths.mapping(document.get("systems")) if counts else {}
    above = {member: name for name, system in systems.items() for member in _members(system)}
    problems, changes = Problems(), {}
    for keys in counts:
        copies, written = _copies(str(keys[1]), above, systems), paths.lookup(document, paths.dotted(keys))
        if copies > 1 and written is not None and not source.is_changed(keys):
            with problems.at(*keys):
                in_each, left = divmod(parse_count(written, 1, limits.PARTS), copies)
                if left:
                    raise InputError(f"{written} on a vehicle can't be divided among the {copies} copies of its system")
                changes[paths.dotted(keys)] = in_each
    source.refuse(problems)
    return paths.changed(document, changes)


def _copies(member: str, above: Mapping[str, str], systems: Mapping[str, Any]) -> int:
    """Mistakes in the systems themselves are left to be reported with the scenario's others."""
    try:
        counts = [paths.mapping(systems[name]).get("count") or 1 for name in chain(member, above)]
        return math.prod(parse_count(count, 1, limits.POSITIONS) for count in counts)
    except InputError:
        return 1


def _members(system: object) -> list[str]:
    written = paths.mapping(system).get("of")
    return [str(name) for name in (written if isinstance(written, list | tuple) else [written]) if name is not None]


class _ListReader:
    def __init__(self, key: PartsList, source: Source) -> None:
        from fleetrel.io.tables import SMALL, read_table  # pandas is slow to import

        self.key, self.source, self.file = key, source, source.folder / key.file
        headers = [key.name, *filter(None, [key.system]), *(name for pair in key.columns.values() for name in pair)]
        problems, most = Problems(), limits.ENTRIES["elements"]
        with problems.at("file"):
            table = read_table(self.file, columns=headers, sheet=key.sheet, encoding=source.encoding, most=SMALL)
            self.table: Table = table.without_totals()
            if not 0 < len(self.table) <= most:
                raise InputError(f"{table.name} has {len(self.table):,} rows of parts; it must have from 1 to {most:,}")
        problems.raise_any()
        with problems.at("name"):
            self.names = self._names()
        with problems.at("system"):
            self.systems = self._systems()
        self.values: dict[str, list[object]] = {}
        self.headers: dict[str, str] = {}
        """Both are by an element's dotted key."""
        for written, columns in key.columns.items():
            with problems.at("columns", written):
                path, unit = split_unit(written)
                if british(path) in self.values:
                    raise InputError(f"{path} is given twice; keep one")
                self.values[british(path)] = self._values(path, unit, *columns)
                self.headers[british(path)] = self.table.require(columns[0])
        with problems.at("each"):
            self.each = paths.changed({}, key.each)
        if problems:
            raise ScenarioError(replace(problem, message=with_remedy_in_file(problem.message)) for problem in problems)

    def _names(self) -> list[str]:
        rows: dict[str, int] = {}
        for row, name in enumerate(self.table.text(self.key.name)):
            if not name:
                raise self.table.error(row, self.key.name, "is no name; give each part one row, with its name")
            if rows.setdefault(name, row) != row:
                first = self.table.place(self.table.lines[rows[name]])[1]
                raise self.table.error(row, self.key.name, f"is on line {first} too; give each part one row")
        return list(rows)

    def _systems(self) -> list[str]:
        if self.key.system is None:
            return [""] * len(self.table)
        from fleetrel.io.tables import loosely

        filled = self.table.filled_down(self.key.system)
        self.table = replace(self.table, notes=filled.notes)
        names = (filled if len(filled) == len(self.table) else self.table).text(self.key.system)
        spellings: dict[str, str] = {}
        return [spellings.setdefault(loosely(name), name) for name in names]

    def _values(self, path: str, unit: str, column: str, unit_column: str | None = None) -> list[object]:
        """A column's values, with None for blanks. A cell's own unit comes before its row's, and that before `unit`."""
        table, nature = self.table, key_at(f"elements.any.{path}").nature
        texts = table.text(column)
        if nature is Nature.OTHER:
            return [plain_value(text) for text in texts]
        unit = self._unit(unit, table.require(column), nature)
        units = [text or unit for text in table.text(unit_column)] if unit_column else [unit] * len(table)
        cells = table.cells[:, table.columns.index(table.require(column))]
        is_word = [isinstance(cell, str) and bool(_IN_WORDS.search(cell)) for cell in cells]
        figures = replace(table, cells=table.cells.copy())
        figures.cells[is_word] = ""
        values: list[object] = []
        for row, (number, own_unit) in enumerate(zip(*figures.quantities(column), strict=True)):
            if units[row] == "%" and 0 < number <= 1 and not isinstance(cells[row], str):
                raise table.error(row, column, "may be a share or a percentage; take the % out of the header")
            blank = texts[row] if is_word[row] else None
            values.append(blank if math.isnan(number) else stored_value(number, own_unit or units[row]))
        return values

    @staticmethod
    def _unit(given: str, header: str, nature: Nature) -> str:
        """The key's unit, or else the header's: `MTTR (h)`, or `mttr_h`."""
        last_word = header.replace("_", " ").replace(",", " ").split()[-1:]
        own = split_unit(header)[1] or next((word for word in last_word if word.casefold() in UNIT_NAMES), "")
        known = {UNIT_NAMES.get(unit.casefold()) for unit in (given, own)} - {None}
        if len(known) > 1:
            raise InputError(f"this is in {given}, but its column is {shown(header)}; remove one of the units")
        return "" if nature is Nature.COUNT else given or own

    def added_to(self, document: dict[str, Any]) -> WithParts:
        written, problems = paths.mapping(document.get("elements")), Problems()
        elements, places, counts = {}, dict[KeyPath, Place](), list[KeyPath]()
        for row, name in enumerate(self.names):
            given = {path: values[row] for path, values in self.values.items() if values[row] is not None}
            with problems.at(KEY, "columns"):
                from_list = _merged(self.each, paths.changed({}, given), ("elements", name), whole_laws=False)
                elements[name] = _merged(from_list, written.get(name) or {}, ("elements", name), whole_laws=True)
            own = paths.settings(paths.mapping(written.get(name)))
            places["elements", name] = self._place(row, self.table.require(self.key.name))
            for path, header in self.headers.items():
                keys, place = ("elements", name, *path.split(".")), self._place(row, header)
                if any(paths.covers(key, path) for key in own):
                    continue
                if path not in given and _is_missing(paths.mapping(elements.get(name)), path):
                    remedy = f"fill it in, or give {path} under {KEY}.each or elements"
                    problems.append(place.problem(f"this cell is blank; {remedy}", keys))
                elif path in given:
                    places |= {keys[:length]: place for length in range(3, len(keys) + 1)}
                    counts += [keys] if path in _FOR_WHOLE_VEHICLE else []
        self.source.refuse(problems)
        others = {name: element for name, element in written.items() if name not in elements}
        document = document | {"elements": elements | others} | self._grouped(paths.mapping(document.get("systems")))
        notes = (*self.source.assumptions, *self.table.notes)
        known = self.source.places.keys() | self.source.lines.keys()
        each = self.source.place_of((KEY, "each"))  # where a mistake in one of its keys is put
        of_each = {("elements", name, *keys): each for name in self.names for keys, _ in paths.leaves(self.each)}
        places = {keys: place for keys, place in (of_each | places).items() if keys not in known}
        source = replace(self.source, places={**self.source.places, **places}, assumptions=notes)
        return WithParts(document, source, tuple(counts))

    def _grouped(self, written: Mapping[str, Any]) -> dict[str, Any]:
        """The systems, with each element added to its own, unless one that is written has it already."""
        placed = {member for system in written.values() for member in _members(system)}
        systems = dict(written)
        for name, system in zip(self.names, self.systems, strict=True):
            if system and name not in placed:
                systems[system] = {**paths.mapping(systems.get(system)), "of": [*_members(systems.get(system)), name]}
        return {"systems": systems} if systems else {}

    def _place(self, row: int, header: str) -> Place:
        table, line = self.table.place(self.table.lines[row])
        sheet = table.partition(", sheet '")[2].removesuffix("'")
        return Place(str(self.file), line, sheet, f"{'row' if sheet else 'line'} {line}, column '{header}'")


def _is_missing(element: Mapping[str, Any], path: str) -> bool:
    """Whether a blank leaves a life, price or time unsaid. An option that is blank throughout is just not there."""
    keys = path.split(".")
    lacks_option = keys[0] in _OPTIONAL and not element.get(keys[0])
    key = key_at(f"elements.any.{path}")
    whole_value = ".".join(keys[: len(keys) - len(key.below)])
    return key.nature in _NEVER_BLANK and not lacks_option and paths.lookup(element, whole_value) is None


def _merged(under: Any, over: Any, keys: KeyPath, whole_laws: bool) -> Any:
    """One element's keys, changed by others. A law gives way to another, and with `whole_laws` to one of its kind."""
    if not (isinstance(under, Mapping) and isinstance(over, Mapping)):
        return over
    is_value = any(key_at(paths.dotted((*keys, key))).below == (key,) for key in under)
    is_other_law = key_at(paths.dotted(keys)).nature is not Nature.OTHER and under.keys() != over.keys()
    if is_value and (whole_laws or is_other_law):
        return over
    changed = {key: _merged(under.get(key), value, (*keys, key), whole_laws) for key, value in over.items()}
    return {**under, **changed}
