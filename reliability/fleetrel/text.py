"""Text: decoded from users' files, made safe to print, and made from numbers."""

from decimal import Decimal

from fleetrel.errors import InputError

_CONTROL_CODES = {code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160)) if code != ord("\n")}


def decoded(data: bytes, encoding: str | None = None) -> str | None:
    """A file's text, or None if it isn't text.

    Args:
        data: The file's bytes.
        encoding: Such as "cp1250". Without it, valid UTF-8 is read as UTF-8, and any other encoding is inferred.
    """
    from bs4.dammit import UnicodeDammit  # kept out of the command's start-up; it infers with cchardet

    if not data:
        return ""
    try:
        text = data.decode(encoding) if encoding else UnicodeDammit(data, user_encodings=["utf-8"]).unicode_markup
    except LookupError:
        raise InputError(f"there is no encoding '{encoding}'; set `encoding` to one such as utf-8 or cp1251") from None
    except UnicodeError:
        raise InputError(f"the file isn't in {encoding}; set `encoding` to another, or leave it out") from None
    return None if text is None or "\0" in text else text.removeprefix("\ufeff")


def printable(text: str) -> str:
    """With control codes spelt out, so that a name from a file can't drive the terminal."""
    return text.translate(_CONTROL_CODES)


def significant(value: float, digits: int) -> str:
    """A number to so many significant digits, with commas between thousands and no zeros after the point."""
    return f"{Decimal(f'{value + 0.0:.{digits}g}'):,f}"
