"""What calamine doesn't tell of an xlsx workbook beforehand: each sheet's size, and formulas never calculated."""

import re
import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import fromstring

from fleetrel.io.tables.cells import NOT_CALCULATED, Layout

_FAR_COLUMN = re.compile(rb' r="([A-Z]{2,3})\d+"[^>/]*>')
_ROW = re.compile(rb'row r="(\d+)"')
_BARE_FORMULA = re.compile(rb'<c r="([A-Z]+)(\d+)"(?: s="\d+")?><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


def layouts(archive: zipfile.ZipFile) -> Iterator[tuple[str, Layout]]:
    """Each sheet's title and layout."""
    links = {link.get("Id"): link.get("Target", "") for link in fromstring(archive.read("xl/_rels/workbook.xml.rels"))}
    for sheet in fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet"):
        link = next(links[value] for key, value in sheet.items() if key.endswith("}id"))
        member = link[1:] if link.startswith("/") else f"xl/{link}"
        layout = Layout(width=26)
        for chunk in _chunks(archive, member) if member in archive.namelist() else ():
            layout.height = max([layout.height, *map(int, _ROW.findall(chunk))])
            layout.width = max([layout.width, *map(_column_number, set(_FAR_COLUMN.findall(chunk)))])
            for letters, row in _BARE_FORMULA.findall(chunk) if b"<f>" in chunk else ():
                place = int(row) - 1, _column_number(letters) - 1
                layout.errors.append(((place, place), NOT_CALCULATED))
        yield sheet.get("name", ""), layout


def _chunks(archive: zipfile.ZipFile, member: str) -> Iterator[bytes]:
    """A member's bytes in pieces that overlap, so that no cell is missed."""
    with archive.open(member) as stream:
        chunk = b""
        while more := stream.read(1 << 22):
            chunk = chunk[-10_000:] + more
            yield chunk


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
