"""Yes and no, as people write them."""

import re

from fleetrel.io.tables.cells import CellError, as_text

_YES = re.compile(r"1([.,]0*)?|y|yes|true|ja|oui|s[ií]|да|истина|failed|failure|отказ")
_NO = re.compile(r"0([.,]0*)?|n|no|false|nein|non|нет|ложь|censored|suspended|suspension|survived|running")


def says_yes(cell: object) -> bool | None:
    """None for a cell that is neither yes nor no. So is F, which is `failed` to some and `false` to others."""
    text = as_text(cell).casefold()
    return True if _YES.fullmatch(text) else False if _NO.fullmatch(text) else None


def parse_flag(cell: object) -> bool:
    """A cell that must be yes or no."""
    if (flag := says_yes(cell)) is None:
        raise CellError(cell, "is neither yes nor no; write 1 or 0, yes or no, or true or false")
    return flag
