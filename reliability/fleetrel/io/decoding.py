"""From a file's bytes to its text."""

import re

import cchardet

from fleetrel.errors import InputError

# A few stray symbols look like letters of some rare encoding, so the detector is believed only
# where it is sure, and names an encoding in which spreadsheets save.
_SURE = 0.75
_USUAL = re.compile(r"UTF-(16|32)|WINDOWS-125[0-7]|ISO-8859-(1|2|7|9|15)|IBM866|GB18030|SHIFT_JIS|UHC")
_REMEDY = (
    "set `encoding` (cp1252 for English and western Europe, cp1250 for central Europe, cp1251 for Cyrillic), "
    'or save the file as UTF-8, which Excel calls "CSV UTF-8"'
)


def decoded(data: bytes, encoding: str | None = None) -> str | None:
    """A file's text, or None if it isn't text.

    Args:
        data: The file's bytes.
        encoding: Such as "cp1250". Without it, valid UTF-8 is read as UTF-8, and any other
            encoding is inferred, or refused where it is in doubt.
    """
    try:
        text = data.decode(encoding or _encoding_of(data))
    except LookupError:
        raise InputError(f"there is no encoding '{encoding}'; set `encoding` to one such as utf-8 or cp1251") from None
    except UnicodeError as error:
        if encoding:
            raise InputError(f"the file isn't in {encoding}; set `encoding` to another, or leave it out") from None
        if b"\0" in data:
            return None
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(f"line {line} has a character whose encoding is in doubt; {_REMEDY}") from None
    return None if "\0" in text else text.removeprefix("\ufeff")


def _encoding_of(data: bytes) -> str:
    """UTF-8, unless the data aren't that and the detector is to be believed."""
    if data.decode(errors="ignore").encode() == data:
        return "utf-8"
    guess = cchardet.detect(data)
    name, confidence = guess["encoding"] or "", guess["confidence"] or 0
    return name if _USUAL.fullmatch(name) and confidence >= _SURE else "utf-8"
