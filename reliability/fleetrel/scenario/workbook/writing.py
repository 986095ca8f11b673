"""From a scenario's document to an xlsx workbook, with a note on each header and lists of choices."""

import io
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime
from numbers import Integral, Real
from pathlib import Path
from typing import Any, NamedTuple

import xlsxwriter

from fleetrel.errors import InputError
from fleetrel.scenario import limits, marks, paths, yaml_text
from fleetrel.scenario.cells import with_unit
from fleetrel.scenario.problems import KeyPath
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
from fleetrel.scenario.workbook.reading import read_document, typed_value

_PLAIN = re.compile(r"\w([\w .%/*-]*[\w%])?")  # needs no quotes within YAML's brackets
_QUANTITY = re.compile(r"([0-9.]+) ([^\W\d][\w -]*)")
_WHOLE_PERCENT = re.compile("[1-9][0-9]{0,2}%")
_WIDEST = 50  # characters of a column, unless it holds prose
_READ_ME = (
    "This workbook is a fleetrel scenario. To see how it is understood, run: fleetrel check FILE",
    "Point at a header to see what it means. A blank cell leaves its key out. Add rows and columns as you need them.",
    "A number takes the unit in its header, as in new.time (h). A cell may have its own instead, as in 6 months.",
    "In a life or an interval the unit picks the clock: km and mi the odometer, h the hour meter, "
    "days and longer the calendar.",
    "Write several values in square brackets, as in [15000 km, 6 months].",
    "Keep your own remarks in a column headed notes, or on a sheet of that name.",
)
_STRATEGY_NOTES = (
    "A name for this alternative. Give it a row for each thing that it changes.",
    "What it changes: a key of settings, or a sheet, a name and a header with dots between, as in "
    "elements.brakes.replace_at. A * in place of the name is every row.",
    "The new value, with its unit. null removes the key.",
)


class _Column(NamedTuple):
    header: str
    note: str
    cells: Sequence[object]
    outline: Outline | None = None
    """Of its key, for a list of choices."""


def to_workbook(
    document: Mapping[str, Any], file: Path, spare: Mapping[str, Sequence[str]] | None = None, preface: str = ""
) -> bytes:
    """Return a workbook's bytes. A document that wouldn't read back the same is refused.

    Args:
        document: A valid scenario as it was written.
        file: Where it will be saved, for messages.
        spare: By sheet, keys that get a row or a column even if they are blank.
        preface: A first line for the sheet `read me`.
    """
    plain, spare = _plain(marks.unmistakable(document)), spare or {}
    sheets = {SETTINGS: _settings(plain, spare.get(SETTINGS, ()))}
    for section, entry in sections().items():
        if plain.get(section) or section in spare:
            sheets[section] = _entries(plain.get(section) or {}, entry, spare.get(section, ()))
    sheets[STRATEGIES] = _strategies(plain.get(STRATEGIES) or {})
    sheets["read me"] = [_Column("How to fill it in", "", [*filter(None, [preface]), *_READ_ME])]
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # the same scenario gives the same bytes
        for title, columns in sheets.items():
            _write_sheet(book, title, columns)
    _require_same(plain, file, stream.getvalue())
    return stream.getvalue()


def _plain(node: object) -> Any:
    """With only the types that a file has."""
    if isinstance(node, Mapping):
        return {str(key): _plain(value) for key, value in node.items()}
    if isinstance(node, list):
        return [_plain(item) for item in node]
    if isinstance(node, str | bool | None):
        return node
    if isinstance(node, Real):
        return int(node) if isinstance(node, Integral) or float(node).is_integer() else float(node)  # type: ignore[call-overload]
    if isinstance(node, date):
        return node.isoformat()
    raise InputError(yaml_text.ONLY_IN_PYTHON)


def _flat(node: Any, outline: Outline, spare: Sequence[str], above: str = "") -> Iterator[tuple[str, object]]:
    """Each value by its dotted key. Names and shares stay together in one cell, as their order may count."""
    for key, value in node.items():
        path, inner = above + key, outline.keys.get(key) or outline.entry
        has_known_keys = inner and isinstance(value, dict) and value and key != "on_failure"
        if inner and has_known_keys and all(below in inner.keys or f"{path}.{below}" in spare for below in value):
            yield from _flat(value, inner, spare, f"{path}.")
        elif value is not None:
            yield path, value


def _settings(document: Mapping[str, Any], spare: Sequence[str]) -> list[_Column]:
    rest = {key: value for key, value in document.items() if key not in (*sections(), STRATEGIES)}
    values = dict(_flat(rest, whole := scenario_outline(), spare))
    outlines = {path: whole.follow(path)[1] for path in _in_order([*values, *spare], whole)}
    cells = [_cell(values[path], along[-1]) if path in values else None for path, along in outlines.items()]
    key, value = SETTINGS_HEADER
    return [
        _Column(key, "A key, with dots between its parts.", list(outlines)),
        _Column(value, "With its unit, as in 5 years. A blank leaves the key out.", cells),
        _Column("notes", "These aren't read.", [" ".join(_notes(along[1:] or along)) for along in outlines.values()]),
    ]


def _entries(entries: Mapping[str, Any], entry: Outline, spare: Sequence[str]) -> list[_Column]:
    only_defaults = {next(iter(entry.keys)): None}  # since a row with nothing but a name is refused
    rows = [dict(_flat(keys or {}, entry, spare)) or only_defaults for keys in entries.values()]
    columns = [_Column(NAME_HEADER, entry.description, list(entries))]
    for path in _in_order([*(path for row in rows for path in row), *spare], entry):
        along = entry.follow(path)[1]
        cells = [_cell(row[path], along[-1]) if path in row else None for row in rows]
        unit, cells = ("", cells) if along[-1].is_text else _without_unit(cells)
        header = path.replace(".", ".\n") + (f"\n({unit})" if unit else "")  # on several lines, to be narrow
        columns.append(_Column(header, "\n".join(_notes(along)), cells, along[-1]))
    return columns


def _strategies(strategies: Mapping[str, Any]) -> list[_Column]:
    rows: list[tuple[object, ...]] = []
    for name, changes in strategies.items():
        for path, value in (changes or {}).items():
            rows.append((name, path, _cell(value, scenario_outline().follow(path)[1][-1])))
        rows += [] if changes else [(name, None, "null")]
    headers = enumerate(zip(STRATEGIES_HEADER, _STRATEGY_NOTES, strict=True))
    return [_Column(header, note, [row[index] for row in rows]) for index, (header, note) in headers]


def _in_order(keys: Sequence[str], outline: Outline) -> list[str]:
    """Each once, as the schema orders their first words."""
    families = list(outline.keys)
    return sorted(dict.fromkeys(keys), key=lambda key: families.index(key.partition(".")[0]))


def _notes(along: Sequence[Outline]) -> list[str]:
    return [outline.description for outline in along if outline.description]


def _cell(value: object, outline: Outline) -> object:
    """A number or text that reads back as this value."""
    if isinstance(value, str) and value == value.strip() != "":
        with suppress(InputError):
            if typed_value(value, outline) == value and not value.startswith(("#", "<r>")):  # an error, or rich text
                return value
    is_exact = isinstance(value, int | float) and not isinstance(value, bool) and float(f"{value:.15g}") == value
    return value if is_exact else _as_yaml(value)


def _as_yaml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_as_yaml(key)}: {_as_yaml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_as_yaml, value)) + "]"
    is_plain = isinstance(value, str) and _PLAIN.fullmatch(value) and yaml_text.plain_value(value) == value
    return str(value) if is_plain else json.dumps(value, ensure_ascii=False)


def _without_unit(cells: list[object]) -> tuple[str, list[object]]:
    """Where every cell is a number in one unit, that goes in the header, so that formulas can use them."""
    found = {cell: _QUANTITY.fullmatch(str(cell)) for cell in cells if cell is not None}
    numbers = {cell: yaml_text.plain_value(match[1]) for cell, match in found.items() if match}
    unit = next((match[2] for match in found.values() if match), "")
    if all(isinstance(numbers.get(cell), int | float) and with_unit(numbers[cell], unit) == cell for cell in found):
        return unit, [numbers.get(cell) for cell in cells]
    return "", cells


def _write_sheet(book: Any, title: str, columns: Sequence[_Column]) -> None:
    sheet = book.add_worksheet(title)
    sheet.freeze_panes(1, 1 if len(columns) > 1 else 0)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    head = book.add_format({"bold": True, "bottom": 1, "bg_color": "#DDE8F3", "text_wrap": True, "valign": "top"})
    sheet.set_row(0, 3 + 15 * max(len(column.header.splitlines()) for column in columns))
    percent = book.add_format({"align": "left", "num_format": "0%"})
    value = book.add_format({"align": "left"})
    name = book.add_format({"align": "left", "num_format": "@"})  # so that 007 or 1-2 stays as it is typed
    text = book.add_format({"align": "left", "quote_prefix": True})  # so that =A1 stays text when it is edited
    for index, column in enumerate(columns):
        is_prose = index == len(columns) - 1 and column.header in ("notes", "How to fill it in")
        texts = [*column.header.splitlines(), *(str(cell) for cell in column.cells if cell is not None)]
        width = min(max(map(len, texts)), 130 if is_prose else _WIDEST)
        sheet.set_column(index, index, max(width + 3, 10), value if index else name)
        sheet.write_string(0, index, column.header, head)
        if column.note:
            sheet.write_comment(0, index, column.note, {"width": 320, "height": 50 + len(column.note) // 2})
        for row, cell in enumerate(column.cells, start=1):
            if index and isinstance(cell, str) and _WHOLE_PERCENT.fullmatch(cell):
                sheet.write_number(row, index, int(cell[:-1]) / 100, percent)
            elif isinstance(cell, str):  # never `write`, which would take `=` for a formula
                sheet.write_string(row, index, cell, text if cell.startswith(tuple("=+-@")) else None)
            elif cell is not None:
                sheet.write_number(row, index, cell)
        if column.outline and column.outline.choices:
            choices = {"validate": "list", "source": column.outline.choices}
            last = limits.ENTRIES["elements"]
            sheet.data_validation(1, index, last, index, choices | {"show_error": column.outline.is_only_choices})


def _require_same(document: Mapping[str, Any], file: Path, data: bytes) -> None:
    try:
        read, _, problems = read_document(file, data)
    except InputError as error:
        raise InputError(f"a workbook can't hold this scenario, so write it as YAML: {error}") from None
    lost = [problem.path for problem in problems] or sorted(_values(document) ^ _values(read), key=str)
    if lost:
        key = paths.dotted(lost[0] if problems else lost[0][:-1])
        raise InputError(f"a workbook can't hold {key} as it is written; change it, or write the scenario as YAML")


def _values(document: Mapping[str, Any]) -> set[KeyPath]:
    return {(*keys, str(value)) for keys, value in paths.leaves(document) if value is not None}
