"""A table's raw material. A cell is stripped text ("" if empty), or a number, date or truth value."""

import unicodedata
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Cells = NDArray[Any]
Lines = NDArray[np.int64]
Mask = NDArray[np.bool_]

NO_VALUE = frozenset({"", "-", "–", "—", "n/a", "na", "#n/a", "nan", "null", "none", "н/д"})


@dataclass(frozen=True)
class Grid:
    """A file or sheet, from its header down."""

    name: str
    header: tuple[str, ...]
    cells: Cells
    lines: Lines
    separator: str | None = None


class CellError(Exception):
    """A value that can't be read, and what to do about it. The table adds where it is."""

    def __init__(self, value: object, problem: str) -> None:
        self.value, self.problem = value, problem


def cells_of(frame: pd.DataFrame) -> Cells:
    cells = frame.to_numpy(dtype=object, copy=True)
    cells[pd.isna(cells)] = ""
    return np.asarray(np.frompyfunc(_tidy, 1, 1)(cells), dtype=object)


def _tidy(cell: object) -> object:
    if isinstance(cell, str):
        return cell.strip()
    return cell if isinstance(cell, int | float) or pd.api.types.is_scalar(cell) else str(cell)


def as_text(cell: object) -> str:
    """A cell as it would be typed: a workbook's 7550.0 is 7550."""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return unicodedata.normalize("NFC", str(cell))
