"""Text files whose fields are parted by commas, semicolons, tabs or bars."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

import numpy as np

from fleetrel.errors import InputError
from fleetrel.tables import limits
from fleetrel.tables.cells import Grid
from fleetrel.tables.header import SEARCHED_ROWS, find_header, matches
from fleetrel.text import decoded

Row = tuple[str, ...]

_SEPARATORS = "\t;|,"
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t ]*(?=[\r\n])', re.IGNORECASE)


def read_delimited(name: str, data: bytes, expected: Sequence[str]) -> Grid:
    text = decoded(data)
    if text is None:
        raise InputError(f"{name} is not readable as text; save it as CSV in UTF-8, or as xlsx")
    limits.require_within(name, max(text.count("\n"), text.count("\r")), limits.ROWS, "lines")
    if (declared := _DECLARED.match(text)) and declared[1] in _SEPARATORS:
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda each: _promise(text[:200_000], each, expected))
    limits.require_within(name, text.count(separator), limits.CELLS, "cells")

    lines, rows = [], []
    for line, row in _rows(name, text, separator):
        lines.append(line)
        rows.append(row)
    top = find_header(rows, expected)
    if top is None:
        raise InputError(f"{name} is empty; it needs a row of column names, and data below that")
    header, lines, rows = rows[top], lines[top + 1 :], rows[top + 1 :]
    limits.require_within(name, len(rows) * len(header), limits.CELLS, "cells")
    for index, row in enumerate(rows):
        if len(row) != len(header):
            rows[index] = _fitted(row, len(header), f"{name}, line {lines[index]}", separator)
    cells = np.array(rows, dtype=object).reshape(len(rows), len(header))
    return Grid(name, header, cells, np.array(lines, dtype=np.int64), separator)


def _rows(name: str, text: str, separator: str) -> Iterator[tuple[int, Row]]:
    """Each row, with the line on which it starts."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for row in reader:
            yield line, tuple(map(str.strip, row))
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{name}, line {line}: a quotation mark is misplaced or never closed ({error}); "
            'quote the whole field, and double any " within it'
        ) from None


def _promise(start: str, separator: str, expected: Sequence[str]) -> tuple[int, int, int]:
    """How well a separator parts a file: the names found, the rows as wide as the header, and that width."""
    rows: list[Row] = []
    with suppress(InputError):
        rows.extend(row for _, row in islice(_rows("", start, separator), SEARCHED_ROWS))
    top = find_header(rows, expected)
    if top is None:
        return -1, 0, 0
    width = len(rows[top])
    alike = sum(len(row) == width for row in rows[top:]) if width > 1 else 0
    return matches(rows[top], expected), alike, min(width, 2)


def _fitted(row: Row, width: int, where: str, separator: str) -> Row:
    """A row made as wide as the header. Values past that would mean that the columns have shifted."""
    if extra := next(filter(None, row[width:]), None):
        raise InputError(
            f"{where}: '{extra[:60]}' lies past the header's {width} columns; "
            f"put quotation marks round any value that holds {separator!r}"
        )
    return row[:width] + ("",) * (width - len(row))
