"""A page's answer and main tables, as text."""

import io
from collections.abc import Iterable
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from fleetrel.report.page import Page, Table, split_interval
from fleetrel.text import printable

if TYPE_CHECKING:
    import pandas as pd


def literal(text: str, style: str = "") -> Text:
    """Text that a terminal shows as it is, with no markup or escape codes read into it."""
    return Text(printable(text), style=style)


def show(console: Console, page: Page) -> None:
    console.print(literal(page.title, "bold"))
    console.print(literal(page.subtitle, "dim"), end="\n\n")
    for sentence in page.answer:
        console.print(literal(sentence))
    for caution in page.cautions:
        console.print(literal(f"Note: {caution}", "yellow"))
    show_tables(console, page.tables)
    console.print()
    console.print(literal(page.footer, "dim"))


def show_tables(console: Console, tables: Iterable[Table]) -> None:
    for table in (table for table in tables if table.rows):
        grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for head, side in zip(table.columns, table.align, strict=True):
            grid.add_column(literal(head), justify="right" if side == "r" else "left", overflow="fold")
        tight = (
            sum(max(map(len, column)) + 3 for column in zip(table.columns, *table.rows, strict=True)) > console.width
        )
        for row in table.rows:
            cells = zip(row, table.align, strict=True)
            grid.add_row(*(literal("\n".join(split_interval(c)) if tight and side == "r" else c) for c, side in cells))
        console.print()
        if table.title:
            console.print(literal(table.title, "bold"))
        console.print(grid)
        if table.note:
            console.print(literal(table.note, "dim"))


def plain_text(page: Page) -> str:
    stream = io.StringIO()
    show(Console(file=stream, width=110, color_system=None, force_jupyter=False), page)
    return "\n".join(line.rstrip() for line in stream.getvalue().splitlines())


def long_table(frame: "pd.DataFrame") -> str:
    """Plain columns, for a frame with too many rows to lay out finely. Zeros and blanks are left empty."""
    columns = []
    for name, values in frame.items():
        numbers = values.dtype.kind == "f"
        known = values.astype(object).where(values.notna(), "")
        cells = [str(name), *((f"{v:.2f}" if v or name == "time" else "") if numbers else str(v) for v in known)]
        width = max(map(len, cells))
        columns.append([cell.rjust(width) if numbers else cell.ljust(width) for cell in cells])
    return printable("\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True)))
