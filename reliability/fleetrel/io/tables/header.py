"""Finding the row of column names, which may lie below a title and export details."""

import re
import unicodedata
from collections.abc import Sequence

from fleetrel.io.tables.cells import as_text

SEARCHED_ROWS = 100
_FIGURE = re.compile(r"[-+\d\s.,:/]+")
_BETWEEN_LANGUAGES = re.compile(r"(?<!\s)\s*[/|\n][\s/|]*")


def loosely(name: object) -> str:
    """A name without its case, spacing and underscores."""
    return re.sub(r"[\s_\ufeff]+", "", unicodedata.normalize("NFKC", as_text(name)).casefold())


def words_of(name: str) -> list[str]:
    """A name's words in lower case: those of `OdometerKm` and `odometer (km)` are the same."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def matches(row: Sequence[object], expected: Sequence[str]) -> int:
    """How many of the expected names a row holds."""
    return _named(in_one_language(row, expected), expected)


def in_one_language(row: Sequence[object], expected: Sequence[str]) -> list[str]:
    """A header's names. Where most are like `date / дата`, each is the half that is expected."""
    names = [as_text(cell) for cell in row]
    halves = [_BETWEEN_LANGUAGES.split(name) for name in names]
    halves = [pair if len(pair) == 2 else [name, name] for name, pair in zip(names, halves, strict=True)]
    bilingual = sum(first != second for first, second in halves) > sum(map(bool, names)) / 2
    if not bilingual:
        return names
    languages = [names, *zip(*halves, strict=True)]
    usual = max(languages, key=lambda language: _named(language, expected))
    return [
        max(spellings, key=lambda spelling: _named([spelling], expected))
        for spellings in zip(usual, *languages, strict=True)
    ]


def _named(names: Sequence[str], expected: Sequence[str]) -> int:
    return len({loosely(name) for name in names if name} & {loosely(name) for name in expected})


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
