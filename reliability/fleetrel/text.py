"""Text from users' files: decoded, and made safe to print."""

_CONTROL_CODES = {code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160)) if code != ord("\n")}


def decoded(data: bytes) -> str | None:
    """A file's text, or None if it isn't text."""
    from charset_normalizer import from_bytes  # kept out of the command's start-up

    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252", "cp1251"]).best()
    return None if match is None else str(match)


def printable(text: str) -> str:
    """With control codes spelt out, so that a name from a file can't drive the terminal."""
    return text.translate(_CONTROL_CODES)
