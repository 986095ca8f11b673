"""Workbooks: xlsx, xls and ods."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime, timedelta
from typing import NamedTuple

import numpy as np
import pandas as pd
import python_calamine as calamine

from fleetrel.errors import InputError, suggest
from fleetrel.io.tables import limits, ods, xlsx
from fleetrel.io.tables.cells import ERROR_VALUE, Cells, Grid, Layout, as_text, cells_of
from fleetrel.io.tables.header import SEARCHED_ROWS, find_header, loosely

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
ALL_SHEETS = "*"
"""As a `sheet`, which no title can be: all that hold the table."""

_CELLS = "cells up to each sheet's last row and column"
_XLS_FROM_1904 = bytes.fromhex("2200 0200 0100 0e00")  # The Date1904 record, set, and the start of the next.

_ADDS_UP = re.compile(
    r"cost|price|amount|spend|paid|labou?r|duration|downtime|[$€£₽]|стоим|сумм|затрат|цена|простой|kosten|koszt|coût",
    re.IGNORECASE,
)


def read_workbook(
    name: str, data: bytes, expected: Sequence[str], sheet: str | int | None, most: limits.Sizes
) -> list[Grid]:
    """The sheet that is asked for, or else each visible one that isn't empty."""
    with _readable(name):
        layouts = _layouts(name, data, most) if data.startswith(ZIP) else {}
        with calamine.CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            grids = []
            for title in _titles(name, book, sheet):
                layout = layouts.get(title) or Layout(from_1904=_XLS_FROM_1904 in data)
                if grid := _grid(name, title, _cells(name, book, title, layout, most), layout, expected):
                    grids.append(grid)
    if not grids:
        raise InputError(f"{name} is empty; it needs a row of column names, and data below that")
    return grids


class Sheet(NamedTuple):
    """A whole sheet. A percentage is text, such as `90%`, and a cell merged over several rows stands in each."""

    cells: Cells
    hidden_rows: set[int]


def read_sheets(name: str, data: bytes, is_wanted: Callable[[str], bool]) -> dict[str, Sheet | None]:
    """Return each sheet of a small xlsx or ods workbook by its title, with None for those that aren't wanted.

    Args:
        name: The file's, for messages.
        data: Its bytes.
        is_wanted: Asked of each title.
    """
    if not data.startswith(ZIP):
        raise InputError(f"{name} is not an xlsx or ods workbook; save it as one of those, with no password")
    with _readable(name):
        layouts = _layouts(name, data, limits.SMALL, percentages=True)
        with calamine.CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            sheets: dict[str, Sheet | None] = dict.fromkeys(book.sheet_names)
            for title in filter(is_wanted, book.sheet_names):
                sheets[title] = _sheet(_cells(name, book, title, layouts[title], limits.SMALL), layouts[title])
            return sheets


def _sheet(cells: Cells, layout: Layout) -> Sheet:
    for (top, left), (bottom, right) in layout.percentages:
        for block in cells[top : bottom + 1, left : right + 1]:
            block[:] = [f"{cell * 100:.14g}%" if type(cell) in (int, float) else cell for cell in block]
    _fill_merged(cells, layout)
    return Sheet(cells, layout.hidden_rows)


@contextmanager
def _readable(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # A damaged workbook fails in many ways, in several libraries.
        raise InputError(f"{name} is not a readable workbook ({error}); save it again as xlsx") from None


def _layouts(name: str, data: bytes, most: limits.Sizes, percentages: bool = False) -> dict[str, Layout]:
    """Refuses what unpacks huge, or has a far-flung cell: a sheet is held as one full rectangle."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    size = sum(member.file_size for member in archive.infolist())
    limits.require_within(name, size, most.unpacked_bytes, "bytes when unpacked")
    if "xl/workbook.xml" in archive.namelist():
        layouts = list(xlsx.layouts(archive, percentages))
    elif "content.xml" in archive.namelist():
        layouts = list(ods.layouts(archive.open("content.xml"), percentages))
    else:
        raise InputError(f"{name} is not an xlsx or ods workbook; save it as one of those, or as CSV")
    size += sum(layout.repeated_text for _, layout in layouts)
    limits.require_within(name, size, most.unpacked_bytes, "bytes with each cell's text written out")
    cells = sum(layout.height * layout.width for _, layout in layouts)
    limits.require_within(name, cells, most.cells, _CELLS)
    return dict(layouts)


def _titles(name: str, book: calamine.CalamineWorkbook, sheet: str | int | None) -> list[str]:
    """The sheets to read: one by its title or its place from 1, or else all that are visible."""
    if sheet in (None, ALL_SHEETS):
        return [about.name for about in book.sheets_metadata if about.visible == calamine.SheetVisibleEnum.Visible]
    titles = book.sheet_names
    found = [title for title in titles if loosely(title) == loosely(sheet)]
    found = found or [title for place, title in enumerate(titles, 1) if str(place) == str(sheet)]
    if not found:
        raise InputError(f"{name} has no sheet '{sheet}'; {suggest(sheet, titles)}")
    return found[:1]


def _cells(name: str, book: calamine.CalamineWorkbook, title: str, layout: Layout, most: limits.Sizes) -> Cells:
    """With an error value as its text, as it would be in a CSV file. The layout gets any merged cells that it lacks."""
    sheet = book.get_sheet_by_name(title, load_merged_cells=layout.merged is None)
    bottom, right = sheet.end or (0, 0)  # an xls file has no layout, and a damaged one may belie it
    height = max([bottom, *(span[1][0] for span, _ in layout.errors)]) + 1
    width = max([right, *(span[1][1] for span, _ in layout.errors)]) + 1
    limits.require_within(name, height * width, most.cells, _CELLS)
    if layout.merged is None:
        layout.merged = sheet.merged_cell_ranges
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    frame = pd.DataFrame(
        ([_error_text(cell.value) if isinstance(cell, calamine.CellError) else cell for cell in row] for row in rows),
        dtype=object,
    )
    cells = cells_of(frame.reindex(index=range(height), columns=range(width)))
    if layout.from_1904:
        cells = np.asarray(np.frompyfunc(_duration_from_1904, 1, 1)(cells))
    for ((top, left), (bottom, right)), text in layout.errors:
        cells[top : bottom + 1, left : right + 1] = _error_text(text)
    return cells


def _duration_from_1904(cell: object) -> object:
    """A duration of a day or more that is shown as `h:mm` comes as a date just after the epoch."""
    if isinstance(cell, date) and cell.year == 1904:
        return datetime.fromisoformat(cell.isoformat()) - datetime(1904, 1, 1)
    return cell


def _error_text(text: str) -> str:
    return text if ERROR_VALUE.fullmatch(text) else "#ERROR!"


def _fill_merged(cells: Cells, layout: Layout) -> list[tuple[int, int, Cells]]:
    """Put each cell that is merged over several rows in all of them. Returns each one's row, column and cells."""
    (height, width), merged = cells.shape, layout.merged or ()
    blocks = [
        (top, left, cells[top : end[0] + 1, left]) for (top, left), end in merged if top < height and left < width
    ]
    for _, _, block in blocks:
        block[:] = block[0]
    return blocks


def _grid(name: str, title: str, cells: Cells, layout: Layout, expected: Sequence[str]) -> Grid | None:
    """A cell merged over several rows stands in each. A cost or a duration is shared out, to keep its total."""
    blocks = _fill_merged(cells, layout)
    top = find_header(cells[:SEARCHED_ROWS].tolist(), expected)
    if top is None:
        return None
    header = tuple(map(as_text, cells[top]))
    for first, left, block in blocks:
        if first > top and len(block) > 1 and _ADDS_UP.search(header[left]):
            if isinstance(block[0], int | float | timedelta):
                block[:] = block[0] / len(block)
            elif re.search(r"\d", as_text(block[0])):  # text, whose spelling only its whole column settles
                block[1:] = 0
    return Grid(
        f"{name}, sheet '{title}'",
        header,
        cells[top + 1 :],
        np.arange(top + 1, len(cells)) + 1,
        title=title,
        hidden_lines=frozenset(row + 1 for row in layout.hidden_rows),
        from_1904=layout.from_1904,
    )
