"""A frame as a CSV file that a spreadsheet opens safely."""

from typing import Any

import pandas as pd


def as_csv(frame: pd.DataFrame) -> bytes:
    """Text that a spreadsheet would run as a formula gets an apostrophe first."""
    safe = frame.rename(columns=_defused)
    for column in safe.select_dtypes(exclude=["number", "bool"]):
        safe[column] = safe[column].map(_defused)
    return safe.to_csv(index=False, lineterminator="\n").encode("utf-8-sig")


def _defused(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")) else value
