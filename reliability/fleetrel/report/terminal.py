"""A page's answer and main tables, as text."""

import io
from collections.abc import Iterable
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.table import Table as Grid
from rich.text import Text

from fleetrel.report.page import Page, TextTable, split_interval, split_path
from fleetrel.text import printable, readable

if TYPE_CHECKING:
    import pandas as pd

_LEAST_NAME = 12  # letters in a column of names


def literal(text: str, style: str = "") -> Text:
    """Text that a terminal shows as it is, with no markup or escape codes read into it."""
    return Text(printable(text), style=style)


def show(console: Console, page: Page) -> None:
    console.print(literal(page.title, "bold"))
    console.print(literal(page.subtitle, "dim"), end="\n\n")
    for sentence in page.answer:
        console.print(literal(sentence))
    for section in page.briefing:
        console.print(literal(f"\n{section.title}", "bold"))
        for point in section.points:
            console.print(Padding(literal(point), (0, 0, 0, 2), expand=False))
    if page.briefing and page.cautions:
        console.print()
    for caution in page.cautions:
        console.print(literal(f"Note: {caution}", "yellow"))
    show_tables(console, page.tables)
    console.print()
    console.print(literal(page.footer, "dim"))


def show_tables(console: Console, tables: Iterable[TextTable]) -> None:
    for table in (table for table in tables if table.rows):
        console.print()
        if table.title:
            console.print(literal(table.title, "bold"))
        console.print(_grid(table, console.width, console.encoding))
        if table.note:
            console.print(literal(table.note, "dim"))


def _grid(table: TextTable, width: int, encoding: str) -> Grid:
    """If it is too wide, intervals go under estimates and dotted headings break. Then names wrap, and numbers last."""
    columns = [[readable(cell, encoding) for cell in cells] for cells in zip(table.columns, *table.rows, strict=True)]
    numeric = [cells for cells, side in zip(columns, table.align, strict=True) if side == "r"]
    if sum(map(_width, columns)) > width:
        for cells in numeric:
            cells[:] = ["\n".join(split_interval(cell)) for cell in cells]
    if sum(map(_width, columns)) > width:
        for cells in columns:
            cells[0] = "\n".join(split_path(cells[0]))
    room = sum(map(_width, numeric)) + _LEAST_NAME * table.align.count("l") <= width
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for cells, side in zip(columns, table.align, strict=True):
        right = side == "r"
        grid.add_column(
            literal(cells[0]), justify="right" if right else "left", overflow="fold", no_wrap=right and room
        )
    for row in zip(*(cells[1:] for cells in columns), strict=True):
        grid.add_row(*map(literal, row))
    return grid


def _width(cells: list[str]) -> int:
    return 3 + max(len(line) for cell in cells for line in cell.split("\n"))


def plain_text(page: Page) -> str:
    stream = io.StringIO()
    show(Console(file=stream, width=110, color_system=None, force_jupyter=False), page)
    return "\n".join(line.rstrip() for line in stream.getvalue().splitlines())


def long_table(frame: "pd.DataFrame") -> str:
    """Return a `frame` with too many rows for Rich as plain columns. Zeros and blanks are left empty."""
    columns = []
    for name, values in frame.items():
        codes, distinct = values.factorize()  # each value is formatted once; a blank has the code -1
        if numbers := values.dtype.kind == "f":
            cells = [f"{value:.2f}" if value or name == "time" else "" for value in distinct.tolist()]
        else:
            cells = [printable(str(value)) for value in distinct.tolist()]
        width = max(map(len, [str(name), *cells]))
        head, *padded = (cell.rjust(width) if numbers else cell.ljust(width) for cell in [str(name), *cells, ""])
        columns.append([head, *map(padded.__getitem__, codes.tolist())])
    return "\n".join(map(str.rstrip, map("  ".join, zip(*columns, strict=True))))
