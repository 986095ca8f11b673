"""Text files whose fields are parted by commas, semicolons, tabs or bars."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from fleetrel.errors import InputError
from fleetrel.io.decoding import decoded
from fleetrel.io.tables import limits
from fleetrel.io.tables.cells import Grid, Reasons
from fleetrel.io.tables.header import SEARCHED_ROWS, find_header, matches

Row = tuple[str, ...]

_SEPARATORS = "\t;|,"
_STRAY_QUOTE = 'a quotation mark is misplaced or never closed; quote the whole field, and double any " within it'
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t ]*(?=[\r\n])', re.IGNORECASE)


def read_delimited(name: str, data: bytes, expected: Sequence[str], encoding: str | None, most: limits.Sizes) -> Grid:
    """A row that can't be parted into the header's columns is set aside."""
    try:
        text = decoded(data, encoding)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    if text is None:
        raise InputError(f"{name} is not readable as text; save it as CSV in UTF-8, or as xlsx")
    limits.require_within(name, max(text.count("\n"), text.count("\r")), most.rows, "lines")
    if (declared := _DECLARED.match(text)) and declared[1] in _SEPARATORS:
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda mark: _score(text[:200_000], mark, expected))
    limits.require_within(name, text.count(separator), most.cells, "cells")

    lines, rows = [], []
    broken: Reasons = []
    for line, row in _rows(text, separator, broken):
        lines.append(line)
        rows.append(row)
    top = find_header(rows, expected)
    if broken and (top is None or (broken[0][0] < lines[top] and not matches(rows[top], expected))):
        raise InputError(f"{name}, line {broken[0][0]}: {broken[0][1]}")  # which may be the header
    if top is None:
        raise InputError(f"{name} is empty; it needs a row of column names, and data below that")
    broken = [(line, reason) for line, reason in broken if line > lines[top]]
    header, lines, rows = rows[top], lines[top + 1 :], rows[top + 1 :]
    width = len(header)
    limits.require_within(name, len(rows) * width, most.cells, "cells")
    for index, row in enumerate(rows):
        if len(row) != width:
            if extra := next(filter(None, row[width:]), None):
                remedy = f"put quotation marks round any value that holds {separator!r}"
                broken.append((lines[index], f"'{extra[:60]}' lies past the header's {width} columns; {remedy}"))
            rows[index] = ("",) * width if extra else row[:width] + ("",) * (width - len(row))
    cells = np.array(rows, dtype=object).reshape(len(rows), width)
    return Grid(name, header, cells, np.array(lines, dtype=np.int64), sorted(broken))


def _rows(text: str, separator: str, broken: Reasons) -> Iterator[tuple[int, Row]]:
    """Each row, with the line on which it starts. A stray quotation mark spoils only its line, noted in `broken`."""
    lines, done = io.StringIO(text, newline="").readlines(), 0
    while done < len(lines):
        rest, first = map(lines.__getitem__, range(done, len(lines))), done
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for row in reader:
                yield done + 1, tuple(map(str.strip, row))
                done = first + reader.line_num
        except csv.Error:
            done += 1
            broken.append((done, _STRAY_QUOTE))


def _score(start: str, separator: str, expected: Sequence[str]) -> tuple[int, int, int]:
    """How well a separator parts a file: the names found, the rows as wide as the header, and that width."""
    rows = [row for _, row in islice(_rows(start, separator, []), SEARCHED_ROWS)]
    top = find_header(rows, expected)
    if top is None:
        return -1, 0, 0
    width = len(rows[top])
    alike = sum(len(row) == width for row in rows[top:]) if width > 1 else 0
    return matches(rows[top], expected), alike, min(width, 2)
