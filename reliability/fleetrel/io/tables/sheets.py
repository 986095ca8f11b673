"""Which of a workbook's sheets hold the table: one of them, or several that are joined."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from fleetrel.errors import InputError
from fleetrel.io.tables import limits
from fleetrel.io.tables.header import loosely, matches, words_of
from fleetrel.io.tables.table import LINES_IN_SHEET, Table

_NAMES_VEHICLES = re.compile(
    r"(vehicle|bus|truck|van|car|unit|asset|equip\w*|machine|fleet|reg\w*|plate|vin|авто\w+|тс)( id| no| nr| number)?"
)


def one_table(sheets: Mapping[str, Table], expected: Sequence[str], sheets_are: str | None, join: bool) -> Table:
    """The sheet that holds the table, or all that do.

    Args:
        sheets: By title.
        expected: The names of the columns that are looked for.
        sheets_are: A column that may have a sheet for each of its values.
        join: Whether several sheets were asked for. Unasked, they may be copies or drafts.
    """
    if len(sheets) == 1:
        return next(iter(sheets.values()))
    scores = {
        title: (matches(table.columns, expected), len(table) > 0, len(table.columns) > 1)
        for title, table in sheets.items()
    }
    most = max(scores.values())
    best = [title for title in sheets if scores[title] == most]
    first = sheets[best[0]]
    alike = {
        title: table.without_totals()
        for title, table in sheets.items()
        if len(table) and scores[title][0] >= most[0] / 2 and _shares_most_columns(table, first)
    }
    if len(best) == 1 and not join:
        unread = ", ".join(title for title in alike if title != best[0])
        note = f"Only {first.name} is read. These sheets lack some of its columns: {unread}."
        return replace(first, notes=(*first.notes, note)) if unread else first
    file = first.name.rpartition(", sheet '")[0] or first.name
    one_each = sheets_are is not None and set(best) <= set(alike) and _one_for_each(alike, sheets_are)
    if not (alike and (join or one_each)):
        choices = " or ".join(map(repr, best[:10]))
        raise InputError(f"{file}: the table could be on sheet {choices}; set `sheet` to one, or to * for all")
    if sheets_are and one_each:
        alike = {title: _with_title(table, sheets_are, title) for title, table in alike.items()}
    note = f"Sheets read as one table: {', '.join(list(alike)[:10])}{', …' * (len(alike) > 10)}."
    if others := [title for title in sheets if title not in alike]:
        note += f" Not read: {', '.join(others[:10])}."
    return _joined(file, list(alike.values()), note)


def _shares_most_columns(table: Table, other: Table) -> bool:
    return matches(table.columns, other.columns) > len(other.columns) / 2


def _one_for_each(sheets: Mapping[str, Table], column: str) -> bool:
    """Whether each sheet is about one value of a column: its own one, or else its title."""
    values = []
    for title, table in sheets.items():
        if table.find(column):
            values.append(set(table.text(column, [])) - {""})
        else:  # The column may be there under another name.
            named_otherwise = any(_NAMES_VEHICLES.fullmatch(" ".join(words_of(name))) for name in table.columns)
            values.append(set() if named_otherwise else {title})
    return all(len(own) == 1 for own in values) and len(set().union(*values)) == len(values)


def _with_title(table: Table, column: str, title: str) -> Table:
    if table.find(column):
        return table
    titles = np.full((len(table), 1), title.strip(), dtype=object)
    return replace(table, columns=(*table.columns, column), cells=np.hstack([table.cells, titles]))


def _joined(file: str, tables: Sequence[Table], note: str) -> Table:
    """One below another, with their columns matched by name."""
    names = {loosely(name): name for table in tables for name in table.columns}
    limits.require_within(file, sum(map(len, tables)) * len(names), limits.CELLS, "cells")
    blocks, lines, skipped = [], [], []
    for place, table in enumerate(tables):
        block = np.full((len(table), len(names)), "", dtype=object)
        for index, name in enumerate(names.values()):
            if own := table.find(name):
                block[:, index] = table.cells[:, table.columns.index(own)]
        blocks.append(block)
        lines.append(table.lines + place * LINES_IN_SHEET)
        skipped += [(line + place * LINES_IN_SHEET, reason) for line, reason in table.skipped]
    return replace(
        tables[0],
        name=file,
        columns=tuple(names.values()),
        lines=np.concatenate(lines),
        cells=np.vstack(blocks),
        skipped=tuple(skipped),
        sheets=tuple(table.name for table in tables),
        notes=(note, *(own_note for table in tables for own_note in table.notes)),
    )
