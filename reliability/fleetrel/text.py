"""Text that is safe to print."""

_CONTROL_CODES = {code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160)) if code != ord("\n")}


def printable(text: str) -> str:
    """With control codes spelt out, so that a name from a file can't drive the terminal."""
    return text.translate(_CONTROL_CODES)
