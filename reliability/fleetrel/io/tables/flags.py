"""Yes and no, as people write them."""

import re

from fleetrel.io.tables.cells import CellError, as_text

_YES = re.compile(r"1([.,]0*)?|y|yes|true|ja|oui|s[ií]|да|истина|failed|failure|отказ")
_NO = re.compile(r"0([.,]0*)?|n|no|false|nein|non|нет|ложь|censored|suspended|suspension|survived|running")


def parse_flag(cell: object) -> bool:
    """Lone letters such as F and S are refused: F is `failed` to some, and `false` to others."""
    text = as_text(cell).casefold()
    if not (_YES.fullmatch(text) or _NO.fullmatch(text)):
        raise CellError(cell, "is neither yes nor no; write 1 or 0, yes or no, or true or false")
    return bool(_YES.fullmatch(text))
