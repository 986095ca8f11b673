"""Numbers in any country's spelling. One column has one decimal mark."""

import math
import re
import unicodedata
from collections.abc import Sequence
from numbers import Real

import numpy as np
from numpy.typing import NDArray

from fleetrel.tables.cells import NO_VALUE, CellError

_THOUSANDS = {".": ",", ",": "."}
_SPELLINGS = {
    mark: re.compile(
        rf"[-+]?(?=[{mark}]?\d)(?:\d*|[1-9]\d{{0,2}}(?:[ '’{between}]\d{{3}})+)"
        rf"(?:[{mark}]\d*)?(?:[eE][-+]?\d+)?",
        re.ASCII,
    )
    for mark, between in _THOUSANDS.items()
}


def parse_numbers(cells: Sequence[object], decimal: str | None, separator: str | None) -> NDArray[np.float64]:
    """Each cell's value, or NaN for a blank."""
    texts = {index: _plain(cell) for index, cell in enumerate(cells) if isinstance(cell, str)}
    mark = decimal or _decimal_mark(cells, texts, separator)
    values = [
        _from_text(cell, texts[index], mark) if index in texts else _from_value(cell)
        for index, cell in enumerate(cells)
    ]
    numbers = np.array(values, dtype=float)
    if np.isinf(numbers).any():
        raise CellError(cells[int(np.isinf(numbers).argmax())], "is not a finite number; correct or clear it")
    return numbers


def _plain(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFKC", text).replace("−", "-")


def _decimal_mark(cells: Sequence[object], texts: dict[int, str], separator: str | None) -> str:
    """The mark shown by the first value that can be read only one way."""
    doubtful = None
    for index, text in texts.items():
        if "." in text or "," in text:
            marks = [mark for mark, spelling in _SPELLINGS.items() if spelling.fullmatch(text)]
            if len(marks) == 1:
                return marks[0]
            if marks and doubtful is None and not (separator == "," and "." in text):
                doubtful = index
    if doubtful is None:
        return "."
    whole, fraction = re.split("[.,]", texts[doubtful])
    raise CellError(
        cells[doubtful],
        f"is ambiguous: it may be {whole}{fraction}, or {whole} and a fraction; set `decimal` to '.' or ','",
    )


def _from_text(cell: object, text: str, mark: str) -> float:
    if _SPELLINGS[mark].fullmatch(text):
        digits = text.replace(_THOUSANDS[mark], "").replace(" ", "").replace("'", "").replace("’", "")
        return float(digits.replace(",", "."))
    if text.casefold() in NO_VALUE:
        return math.nan
    if _SPELLINGS[_THOUSANDS[mark]].fullmatch(text):
        raise CellError(cell, f"does not fit this column's decimal mark, '{mark}'; spell its numbers one way")
    raise CellError(cell, "is not a number; leave only the figure in the cell, and put any unit in the header")


def _from_value(cell: object) -> float:
    if isinstance(cell, bool | np.bool_):
        raise CellError(cell, "is not a number; check that this is the right column")
    try:
        return float(cell if isinstance(cell, Real) else str(cell))
    except (ValueError, OverflowError):
        raise CellError(cell, "is not a number; format the cell as a plain number") from None
