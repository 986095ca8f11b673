"""Finding the row of column names, which may lie below a title and export details."""

import re
import unicodedata
from collections.abc import Sequence

from fleetrel.io.tables.cells import as_text

SEARCHED_ROWS = 100
_FIGURE = re.compile(r"[-+\d\s.,:/]+")


def loosely(name: object) -> str:
    """A name without its case, spacing and underscores."""
    return re.sub(r"[\s_\ufeff]+", "", unicodedata.normalize("NFKC", as_text(name)).casefold())


def words_of(name: str) -> list[str]:
    """A name's words in lower case: those of `OdometerKm` and `odometer (km)` are the same."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def matches(row: Sequence[object], expected: Sequence[str]) -> int:
    """How many of the expected names a row holds."""
    return len({loosely(cell) for cell in row if cell != ""} & {loosely(name) for name in expected})


def find_header(rows: Sequence[Sequence[object]], expected: Sequence[str]) -> int | None:
    """The row with the most expected names or, with none, the first full row of words. None if all empty."""
    filled = [[cell for cell in row if cell != ""] for row in rows[:SEARCHED_ROWS]]
    used = [index for index, row in enumerate(filled) if row]
    if not used:
        return None
    best = max(used, key=lambda index: (matches(filled[index], expected), -index))
    if matches(filled[best], expected):
        return best
    worded = [index for index in used if all(map(_is_word, filled[index]))]
    # Titles and export details are narrower than the header, and stand above the first figures.
    figures = next((index for index in used if worded and index > worded[0] and _is_data(filled[index])), None)
    above = [index for index in worded if figures is None or index < figures]
    return max(above, key=lambda index: len(filled[index]), default=used[0])


def _is_data(row: Sequence[object]) -> bool:
    return len(row) > 2 and not all(map(_is_word, row))


def _is_word(cell: object) -> bool:
    return isinstance(cell, str) and not _FIGURE.fullmatch(cell)
