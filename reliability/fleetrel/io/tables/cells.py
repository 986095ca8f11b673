"""A table's raw material. A cell is stripped text ("" if empty), or a number, date, duration or truth value."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import time, timedelta
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Cells = NDArray[Any]
Lines = NDArray[np.int64]
Mask = NDArray[np.bool_]
Reasons = list[tuple[int, str]]
"""Lines of a file, each with what is wrong there."""
Span = tuple[tuple[int, int], tuple[int, int]]
"""The row and column of a block's first cell, and of its last."""
Choice = TypeVar("Choice")

NO_VALUE = frozenset({"", "-", "–", "—", "n/a", "na", "nan", "null", "none", "н/д"})
ODS_DURATION = re.compile(r"PT(\d{1,9})H(\d{1,9})M(\d{1,9}(?:\.\d+)?)S", re.ASCII)
"""As a time of a day or more comes from an ods workbook."""
NOT_CALCULATED = "#UNCALCULATED!"
ERROR_VALUE = re.compile(
    r"#[A-ZА-ЯÜ¡¿][A-ZА-ЯÚ_/0]+[!?]|#(N/A|Н/Д|NV|N/D|N/B|BUSY|GETTING_DATA)|#{3,}|Err:\d{3}", re.IGNORECASE
)
"""Such as #REF!, in the languages in which spreadsheets spell them."""


@dataclass(frozen=True)
class Grid:
    """A file or sheet, from its header down."""

    name: str
    header: tuple[str, ...]
    cells: Cells
    lines: Lines
    set_aside: Reasons = field(default_factory=list)
    title: str = ""
    """A sheet's."""
    hidden_lines: frozenset[int] = frozenset()
    from_1904: bool = False
    """Whether its workbook counts days from 1904, as old Macs did, and not from 1900."""


@dataclass
class Layout:
    """A sheet's size, and the cells that need more than their value. Rows and columns count from 0."""

    height: int = 0
    width: int = 0
    merged: list[Span] | None = None
    """None where calamine knows them."""
    errors: list[tuple[Span, str]] = field(default_factory=list)
    percentages: list[Span] = field(default_factory=list)
    """Noted only on request."""
    repeated_text: int = 0
    """About how many bytes of text it has that are stored once, and stand in several cells."""
    hidden_rows: set[int] = field(default_factory=set)
    from_1904: bool = False


class CellError(Exception):
    """A value that can't be read, and what to do about it. The table adds where it is."""

    def __init__(self, value: object, problem: str) -> None:
        self.value, self.problem = value, problem


def prevailing(votes: Sequence[tuple[object, Choice]], problem: str) -> Choice | None:
    """The spelling that most cells show. A stray cell is outvoted, but a column that mixes two is refused."""
    if not votes:
        return None
    [(choice, _)] = Counter(vote for _, vote in votes).most_common(1)
    others = [cell for cell, vote in votes if vote != choice]
    if len(others) > max(1, len(votes) / 20):
        raise CellError(others[0], problem)
    return choice


def cells_of(frame: pd.DataFrame) -> Cells:
    cells = frame.to_numpy(dtype=object, copy=True)
    cells[pd.isna(cells)] = ""
    return np.asarray(np.frompyfunc(_tidy, 1, 1)(cells), dtype=object)


def _tidy(cell: object) -> object:
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, int | float):
        return cell
    if isinstance(cell, time):  # as a spreadsheet keeps a short duration
        return timedelta(hours=cell.hour, minutes=cell.minute, seconds=cell.second, microseconds=cell.microsecond)
    if isinstance(cell, np.bool_):
        return bool(cell)
    return cell if pd.api.types.is_scalar(cell) else str(cell)


def as_text(cell: object) -> str:
    """A cell as it would be typed: a workbook's 7550.0 is 7550."""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, timedelta) and cell.days >= 0:
        minutes, seconds = divmod(round(cell.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return unicodedata.normalize("NFC", str(cell))
