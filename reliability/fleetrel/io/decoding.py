"""From a file's bytes to its text."""

from fleetrel.errors import InputError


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
