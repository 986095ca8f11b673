"""Text: made safe to print, and made from numbers."""

from decimal import Decimal

_CONTROL_CODES = {code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160)) if code != ord("\n")}


def printable(text: str) -> str:
    """With control codes spelt out, so that a name from a file can't drive the terminal."""
    return text.translate(_CONTROL_CODES)


def significant(value: float, digits: int) -> str:
    """A number to so many significant digits, with commas between thousands and no zeros after the point."""
    return f"{Decimal(f'{value + 0.0:.{digits}g}'):,f}"
