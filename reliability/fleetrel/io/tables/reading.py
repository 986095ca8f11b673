"""From a file or a data frame to a table of its data rows."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from fleetrel.errors import InputError
from fleetrel.io.files import protect_input
from fleetrel.io.tables import limits
from fleetrel.io.tables.cells import NO_VALUE, Grid, Mask, as_text, cells_of
from fleetrel.io.tables.delimited import read_delimited
from fleetrel.io.tables.header import SEARCHED_ROWS, in_one_language
from fleetrel.io.tables.sheets import one_table
from fleetrel.io.tables.table import Table
from fleetrel.io.tables.workbook import ALL_SHEETS, OLD_EXCEL, ZIP, read_workbook

Source = str | Path | pd.DataFrame


def read_table(
    source: Source,
    *,
    columns: Sequence[str] = (),
    sheet: str | int | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
    encoding: str | None = None,
    set_aside: bool = False,
    sheets_are: str | None = None,
    most: limits.Sizes = limits.LARGE,
) -> Table:
    """Read a table, from its header down.

    Args:
        source: A CSV file, a workbook or a data frame.
        columns: Names to look for, which help to find the sheet and the header. None is required.
        sheet: A title, a place counted from 1, or "*" for all that hold the table.
        decimal: "." or ",", where the numbers leave it in doubt.
        day_first: Whether 01/02/2024 is in February, where the dates leave it in doubt.
        encoding: A text file's, such as "cp1250". Without it, it is inferred.
        set_aside: List rows with too many fields or a stray quotation mark in `Table.set_aside`, and read the rest.
        sheets_are: A column that may have a sheet for each of its values. If it is absent, their titles fill it.
        most: The sizes past which a file is refused.
    """
    if decimal not in (None, ".", ","):
        raise InputError(f"`decimal` must be '.' or ',', not {decimal!r}")
    if isinstance(source, pd.DataFrame):
        grids = [_from_frame(source)]
    else:
        grids = _from_file(source, columns, sheet, encoding, most)
    if grids[0].set_aside and not set_aside:
        line, reason = grids[0].set_aside[0]
        raise InputError(f"{grids[0].name}, line {line}: {reason}")
    tables = {grid.title: _data_rows(grid, columns) for grid in grids}
    table = one_table(tables, columns, sheets_are, join=sheet == ALL_SHEETS)
    return replace(table, decimal=decimal, day_first=day_first)


def _data_rows(grid: Grid, expected: Sequence[str]) -> Table:
    named = [index for index, name in enumerate(grid.header) if name]
    if not named:
        raise InputError(f"{grid.name} has no named columns")
    header, cells = tuple(grid.header[index] for index in named), grid.cells[:, named]
    used = (cells != "").any(axis=1)
    table = Table(grid.name, header, grid.lines[used], cells[used], (), grid.set_aside, from_1904=grid.from_1904)
    table = table.without(_repeats(table, header), "the header again")
    if _continues_header(table):
        table = table.without(_repeats(table, table.cells[0].tolist()), "a second row of the header")
    table = table.without(_footer(table), "a note below the table")
    hidden = sorted(grid.hidden_lines.intersection(table.lines.tolist())) if grid.hidden_lines else []
    notes = (f"Hidden rows of {grid.name} are read too: {len(hidden):,}, from line {hidden[0]}.",) if hidden else ()
    return replace(table, columns=tuple(in_one_language(header, expected)), notes=notes)


def _from_frame(frame: pd.DataFrame) -> Grid:
    limits.require_within("the data frame", len(frame), limits.ROWS, "rows")
    header = tuple(as_text(name).strip() for name in frame.columns)
    return Grid("the data frame", header, cells_of(frame), np.arange(len(frame)) + 1)


def _from_file(
    source: object, columns: Sequence[str], sheet: str | int | None, encoding: str | None, most: limits.Sizes
) -> list[Grid]:
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"a table is a file's path or a pandas DataFrame, not {type(source).__name__}")
    path = Path(source)
    data = file_bytes(path, most)
    if data.startswith((ZIP, OLD_EXCEL)):
        return read_workbook(path.name, data, columns, sheet, most)
    return [read_delimited(path.name, data, columns, encoding, most)]


def file_bytes(path: Path, most: limits.Sizes) -> bytes:
    """Read the file at a `path`, unless it is past the size in `most`. This process will then never replace it."""
    try:
        limits.require_within(path.name, path.stat().st_size, most.file_bytes, "bytes")
        with path.open("rb") as stream:
            data = stream.read(most.file_bytes + 1)  # A pipe has no size to check beforehand.
        protect_input(path)
    except OSError as error:
        raise InputError(f"can't read {path}: {error.strerror}") from None
    limits.require_within(path.name, len(data), most.file_bytes, "bytes or more")
    return data


def _repeats(table: Table, row: Sequence[object]) -> Mask:
    repeats = np.asarray(table.cells[:, 0] == row[0])
    repeats[repeats] = (table.cells[repeats] == np.array(row, dtype=object)).all(axis=1)
    return repeats


def _continues_header(table: Table) -> bool:
    """Whether the first row gives the names in another language, or the units: words alone, even above figures."""
    if len(table) < 2 or len(table.columns) < 2:
        return False
    first, below = table.cells[0], table.cells[1:SEARCHED_ROWS]
    filled = [place for place, cell in enumerate(first) if as_text(cell).casefold() not in NO_VALUE]
    worded = not any(_has_digit(first[place]) for place in filled)
    different = below[(below != first).any(axis=1)]
    if not (worded and len(different)) or any((different[:, place] == first[place]).any() for place in filled):
        return False
    return any(all(_has_digit(cell) for cell in different[:3, place]) for place in filled)


def _has_digit(cell: object) -> bool:
    return not isinstance(cell, str) or cell.startswith("#") or any(map(str.isdigit, cell))


def _footer(table: Table) -> Mask:
    """Closing rows that each hold one phrase, and stand apart from the data."""
    first = len(table)
    while first and len(table.columns) > 1 and _is_phrase(table.cells[first - 1].tolist()):
        first -= 1
    gaps = np.diff(table.lines, prepend=table.lines[:1]) > 1
    return np.logical_or.accumulate(gaps & (np.arange(len(table)) >= first))


def _is_phrase(row: list[object]) -> bool:
    filled = [cell for cell in row if cell != ""]
    return len(filled) == 1 and isinstance(filled[0], str) and " " in filled[0] and not filled[0][0].isdigit()
