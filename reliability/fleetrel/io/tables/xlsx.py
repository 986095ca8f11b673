"""What calamine doesn't tell of an xlsx workbook: sizes, hidden rows, percentages, and formulas never calculated."""

import re
import zipfile
from collections.abc import Iterator
from itertools import pairwise
from xml.etree.ElementTree import Element, fromstring

from fleetrel.io.tables.cells import NOT_CALCULATED, Layout

_FAR_COLUMN = re.compile(rb' r="([A-Z]{2,3})\d+"[^>/]*>')
_ROW = re.compile(rb'row r="(\d+)"')
_HIDDEN_ROW = re.compile(rb'row(?=[^<>]* hidden="(?:1|true)")[^<>]* r="(\d+)"')
_FORMULA = re.compile(
    rb'[<:]c(?= )(?P<attributes>[^<>]* r="(?P<column>[A-Z]+)(?P<row>\d+)"[^<>]*)>\s*'
    rb"<(?:\w+:)?f\b[^<>]*(?:/>|>[^<]*</[\w:]+>)\s*"
    rb"(?:<(?:\w+:)?v\b[^<>]*>(?P<value>[^<]*)|</)"
)
_STYLED_CELL = re.compile(
    rb'<(?:\w+:)?c(?=[^<>]* s="(?P<style>\d+)")(?=[^<>]* r="(?P<column>[A-Z]+)(?P<row>\d+)")[^<>]*(?<!/)>'
)
_LITERAL = re.compile(r'"[^"]*"|[\\_*].')  # in a number format
_TEXTS = "xl/sharedStrings.xml"
_TEXT = re.compile(rb"<(?:\w+:)?si[ >/]")
_SHARED = re.compile(rb' t="s"[^<>]*>\s*<(?:\w+:)?v>(\d+)')
_LONG_TEXT = 200
_ANY_FORMULA = re.compile(rb"[<:]f[ >/]")


def layouts(archive: zipfile.ZipFile, percentages: bool) -> Iterator[tuple[str, Layout]]:
    """Each sheet's title and layout. It lists its `percentages` if they are asked for."""
    in_percent = _percent_styles(archive) if percentages else set()
    long_texts = _long_texts(archive)
    links = {link.get("Id"): link.get("Target", "") for link in fromstring(archive.read("xl/_rels/workbook.xml.rels"))}
    book = fromstring(archive.read("xl/workbook.xml"))
    awaits_calculation = _is_set(book, "calcPr", "fullCalcOnLoad")
    for sheet in book.iterfind("{*}sheets/{*}sheet"):
        link = next(links[value] for key, value in sheet.items() if key.endswith("}id"))
        member = link[1:] if link.startswith("/") else f"xl/{link}"
        layout = Layout(width=26, from_1904=_is_set(book, "workbookPr", "date1904"))
        last_row = 0
        for chunk in _chunks(archive, member) if member in archive.namelist() else ():
            end = _end_of_values(chunk)
            last_row = max([last_row, *map(int, _ROW.findall(chunk, 0, end))])
            layout.height = last_row if end else layout.height
            last_row = max([last_row, *map(int, _ROW.findall(chunk, end))])
            layout.width = max([layout.width, *map(_column_number, set(_FAR_COLUMN.findall(chunk)))])
            layout.hidden_rows.update(int(row) - 1 for row in _HIDDEN_ROW.findall(chunk))
            layout.errors += [((place, place), NOT_CALCULATED) for place in _uncalculated(chunk, awaits_calculation)]
            layout.repeated_text += sum(long_texts.get(text, 0) for text in _SHARED.findall(chunk)) if long_texts else 0
            layout.percentages += [(place, place) for place in _styled(chunk, in_percent)]
        yield sheet.get("name", ""), layout


def _end_of_values(chunk: bytes) -> int:
    """Where its last cell that holds anything ends. The rows after that are only formatted."""
    return max(chunk.rfind(b"/c>"), chunk.rfind(b":c>"), 0)


def _long_texts(archive: zipfile.ZipFile) -> dict[bytes, int]:
    """The bytes of each long text in the table that cells share, by its number."""
    shared = archive.read(_TEXTS) if _TEXTS in archive.namelist() else b""
    starts = [found.start() for found in _TEXT.finditer(shared)]
    sizes = enumerate(end - start for start, end in pairwise([*starts, len(shared)]))
    return {b"%d" % index: size for index, size in sizes if size > _LONG_TEXT}


def _percent_styles(archive: zipfile.ZipFile) -> set[bytes]:
    """The numbers of the styles that show a number as a percentage."""
    if "xl/styles.xml" not in archive.namelist():
        return set()
    styles = fromstring(archive.read("xl/styles.xml"))
    codes = {"9": "0%", "10": "0.00%"}  # built in
    codes |= {own.get("numFmtId", ""): own.get("formatCode", "") for own in styles.iterfind("{*}numFmts/*")}
    formats = {number for number, code in codes.items() if "%" in _LITERAL.sub("", code)}
    used = enumerate(styles.iterfind("{*}cellXfs/*"))
    return {b"%d" % index for index, style in used if style.get("numFmtId") in formats}


def _styled(chunk: bytes, styles: set[bytes]) -> Iterator[tuple[int, int]]:
    """The row and column of each cell that has one of some styles, and isn't empty."""
    for cell in _STYLED_CELL.finditer(chunk) if styles else ():
        if cell["style"] in styles:
            yield int(cell["row"]) - 1, _column_number(cell["column"]) - 1


def _is_set(book: Element, tag: str, flag: str) -> bool:
    return any(element.get(flag) in ("1", "true") for element in book.iterfind(f"{{*}}{tag}"))


def _uncalculated(chunk: bytes, awaits_calculation: bool) -> Iterator[tuple[int, int]]:
    """The row and column of each formula with no value.

    Some programs write 0 in its place, and ask for the workbook to be calculated when it is opened.
    """
    for cell in _FORMULA.finditer(chunk) if _ANY_FORMULA.search(chunk) else ():
        cut_short = cell.end() == len(chunk)
        empty_text = cell["value"] is not None and b't="str"' in cell["attributes"]
        missing = not (cell["value"] or "").strip() and not empty_text
        placeholder = awaits_calculation and cell["value"] == b"0"
        if (missing or placeholder) and not cut_short:
            yield int(cell["row"]) - 1, _column_number(cell["column"]) - 1


def _chunks(archive: zipfile.ZipFile, member: str) -> Iterator[bytes]:
    """A member's bytes in pieces that overlap, so that no cell is missed."""
    with archive.open(member) as stream:
        chunk = b""
        while more := stream.read(1 << 22):
            chunk = chunk[-10_000:] + more
            yield chunk


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
