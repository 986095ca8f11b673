"""Excel workbooks."""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from fleetrel.errors import InputError, suggest
from fleetrel.tables import limits
from fleetrel.tables.cells import Grid, as_text, cells_of
from fleetrel.tables.header import SEARCHED_ROWS, find_header, loosely, matches

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

_FAR_COLUMN = re.compile(rb' r="([A-Z]{2,3})\d+"[^>/]*>')
_ROW = re.compile(rb'row r="(\d+)"')


def read_workbook(name: str, data: bytes, expected: Sequence[str], sheet: str | int | None) -> Grid:
    try:
        if data.startswith(ZIP):
            _require_modest(name, zipfile.ZipFile(io.BytesIO(data)))
        with pd.ExcelFile(io.BytesIO(data), engine="calamine") as book:
            titles = _titles(name, [str(title) for title in book.sheet_names], sheet)
            frames = pd.read_excel(book, titles, header=None, dtype=object, na_filter=False)
    except InputError:
        raise
    except Exception as error:  # A damaged workbook fails in many ways, in several libraries.
        raise InputError(f"{name} is not a readable workbook ({error}); save it again as xlsx") from None
    grids = {title: _grid(f"{name}, sheet '{title}'", frames[title], expected) for title in titles}
    return _choose(name, {title: grid for title, grid in grids.items() if grid}, expected)


def _titles(name: str, titles: list[str], sheet: str | int | None) -> list[str]:
    """The sheets to read: one by its title or its place from 1, or else all."""
    if sheet is None:
        return titles
    found = [title for title in titles if loosely(title) == loosely(sheet)]
    found = found or [title for place, title in enumerate(titles, 1) if str(place) == str(sheet)]
    if not found:
        raise InputError(f"{name} has no sheet '{sheet}'; {suggest(sheet, titles)}")
    return found[:1]


def _grid(name: str, frame: pd.DataFrame, expected: Sequence[str]) -> Grid | None:
    cells = cells_of(frame)
    top = find_header(cells[:SEARCHED_ROWS].tolist(), expected)
    if top is None:
        return None
    return Grid(name, tuple(map(as_text, cells[top])), cells[top + 1 :], np.arange(top + 1, len(cells)) + 1)


def _choose(name: str, grids: dict[str, Grid], expected: Sequence[str]) -> Grid:
    """The one sheet that holds the table."""
    if not grids:
        raise InputError(f"{name} is empty; it needs a row of column names, and data below that")
    promise = {
        title: (matches(grid.header, expected), len(grid.cells) > 0, sum(map(bool, grid.header)) > 1)
        for title, grid in grids.items()
    }
    best = [title for title in grids if promise[title] == max(promise.values())]
    if len(best) > 1:
        raise InputError(f"{name}: the table could be on sheet {' or '.join(map(repr, best))}; set `sheet`")
    return grids[best[0]]


def _require_modest(name: str, archive: zipfile.ZipFile) -> None:
    """Refuse what unpacks huge, or has a far-flung cell: a sheet is held as one full rectangle."""
    size = sum(member.file_size for member in archive.infolist())
    limits.require_within(name, size, limits.UNPACKED_BYTES, "bytes when unpacked")
    if "xl/workbook.xml" not in archive.namelist():
        raise InputError(f"{name} is not an xlsx workbook; save it as xlsx or CSV")
    for member in archive.namelist():
        if member.startswith("xl/worksheets/"):
            rows, columns = 0, 26
            for chunk in _chunks(archive, member):
                rows = max([rows, *map(int, _ROW.findall(chunk))])
                columns = max([columns, *map(_column_number, set(_FAR_COLUMN.findall(chunk)))])
            limits.require_within(name, rows * columns, limits.CELLS, "cells up to its last row and column")


def _chunks(archive: zipfile.ZipFile, member: str) -> Iterator[bytes]:
    """A member's bytes in pieces that overlap, so that no tag is missed."""
    with archive.open(member) as stream:
        chunk = b""
        while more := stream.read(1 << 22):
            chunk = chunk[-200:] + more
            yield chunk


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
