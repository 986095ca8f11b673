"""What calamine doesn't tell of an OpenDocument spreadsheet: sizes, merged cells, errors and hidden rows."""

from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import Element, iterparse

from fleetrel.io.tables.cells import NOT_CALCULATED, Layout
from fleetrel.io.tables.limits import ROWS

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_VALUE_TYPE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"


def layouts(content: IO[bytes], percentages: bool) -> Iterator[tuple[str, Layout]]:
    """Each sheet's title and layout, from content.xml. It lists its `percentages` if they are asked for."""
    layout, top, from_1904 = Layout(merged=[]), 0, False
    for _, element in iterparse(content):
        if element.tag == f"{_TABLE}null-date":
            from_1904 = element.get(f"{_TABLE}date-value", "").startswith("1904")
        elif element.tag == f"{_TABLE}table-row":
            rows = _count(element, "rows-repeated")
            _note_row(layout, element, top, top + rows - 1, percentages)
            top += rows
            element.clear()
        elif element.tag == f"{_TABLE}table":
            layout.from_1904 = from_1904
            yield element.get(f"{_TABLE}name", ""), layout
            layout, top = Layout(merged=[]), 0


def _note_row(layout: Layout, row: Element, top: int, bottom: int, percentages: bool) -> None:
    left = 0
    for cell in row:
        right = left + _count(cell, "columns-repeated") - 1
        has_value = len(cell) > 0 or any(key.endswith("}value-type") for key in cell.attrib)
        uncalculated = f"{_TABLE}formula" in cell.attrib and not has_value
        if uncalculated:
            layout.errors.append((((top, left), (bottom, right)), NOT_CALCULATED))
        if has_value and (repeats := (bottom - top + 1) * (right - left + 1) - 1):
            layout.repeated_text += repeats * sum(map(len, [*cell.itertext(), cell.get(f"{_OFFICE}string-value", "")]))
        if has_value or uncalculated:
            layout.height, layout.width = bottom + 1, max(layout.width, right + 1)
        if (rows := _count(cell, "rows-spanned")) > 1 and layout.merged is not None:
            layout.merged.append(((top, left), (top + rows - 1, left)))
        if cell.get(_VALUE_TYPE) == "error":
            layout.errors.append((((top, left), (bottom, right)), "".join(cell.itertext()).strip()))
        if percentages and cell.get(f"{_OFFICE}value-type") == "percentage":
            layout.percentages.append(((top, left), (bottom, right)))
        left = right + 1
    if layout.height > top and row.get(f"{_TABLE}visibility", "visible") != "visible":
        layout.hidden_rows.update(range(top, min(bottom + 1, ROWS)))


def _count(element: Element, what: str) -> int:
    return max(int(element.get(f"{_TABLE}number-{what}", 1)), 1)
