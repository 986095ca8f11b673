"""What calamine doesn't tell of an OpenDocument spreadsheet: its size, its merged cells and its error values."""

from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import Element, iterparse

from fleetrel.io.tables.cells import Layout

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"


def layouts(content: IO[bytes]) -> Iterator[tuple[str, Layout]]:
    """Each sheet's title and layout, from content.xml."""
    layout, top = Layout(merged=[]), 0
    for _, element in iterparse(content):
        if element.tag == f"{_TABLE}table-row":
            rows = _count(element, "rows-repeated")
            _note_row(layout, element, top, top + rows - 1)
            top += rows
            element.clear()
        elif element.tag == f"{_TABLE}table":
            yield element.get(f"{_TABLE}name", ""), layout
            layout, top = Layout(merged=[]), 0


def _note_row(layout: Layout, row: Element, top: int, bottom: int) -> None:
    left = 0
    for cell in row:
        right = left + _count(cell, "columns-repeated") - 1
        if len(cell) or any(key.endswith("}value-type") for key in cell.attrib):
            layout.height, layout.width = bottom + 1, max(layout.width, right + 1)
        if (rows := _count(cell, "rows-spanned")) > 1 and layout.merged is not None:
            layout.merged.append(((top, left), (top + rows - 1, left)))
        if cell.get(_VALUE_TYPE) == "error":
            layout.errors.append((((top, left), (bottom, right)), "".join(cell.itertext()).strip()))
        left = right + 1


def _count(element: Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))
