"""Text: made safe to print, and made from numbers."""

import unicodedata
from decimal import Decimal

_CONTROL_CODES = {code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160)) if code != ord("\n")}
_SIGNS = {"×": "x", "±": "+/-"}


def printable(text: str) -> str:
    """With control codes spelt out, so that a name from a file can't drive the terminal."""
    return text.translate(_CONTROL_CODES)


def readable(text: str, encoding: str) -> str:
    """For a stream that isn't Unicode: punctuation in ASCII, and any letter that it lacks in the Latin alphabet.

    Windows writes to a pipe in one code page, and its programs often read in another. All agree on ASCII.
    """
    if text.isascii() or encoding.lower().startswith("utf"):
        return text
    return text.translate({ord(char): _stand_in(char, encoding) for char in set(text) if not char.isascii()})


def _stand_in(char: str, encoding: str) -> str:
    from anyascii import anyascii

    letter_or_money = char.isalpha() or unicodedata.category(char) == "Sc"
    if letter_or_money and char.encode(encoding, "ignore"):
        return char
    return _SIGNS.get(char) or anyascii(char)


def significant(value: float, digits: int) -> str:
    """A number to so many significant digits, with commas between thousands and no zeros after the point."""
    return f"{Decimal(f'{value + 0.0:.{digits}g}'):,f}"
