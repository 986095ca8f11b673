"""A roster's columns that say whether a vehicle is fit to run."""

import re
from collections.abc import Iterator, Sequence

_STATUS = re.compile(r".*\b(status|state|condition|статус|состояние)\b.*")
_ASKS_IF_UP = re.compile(r"(is )?(in service|active|available|operational|roadworthy|исправен|на линии|в работе)\??")
_ASKS_IF_DOWN = re.compile(r"(is )?(down|out of service|oos|vor|off road|in (the )?(work)?shop|in repair|в ремонте)\??")
_DOWN = re.compile(
    r"\b(down|out of|oos|vor|off.road|(work)?shop|repair|broken|inactive|unavailable|not |a?wait|hold|ground|retired"
    r"|sold|scrap|dispos|withdrawn|accident|maintenance|ремонт|неисправ|не |списан|простой|ожида|дтп)"
)
_NO = ("no", "n", "false", "0", "нет")


def is_status(header: str) -> bool:
    """For a header in lower case."""
    return any(form.fullmatch(header) for form in (_STATUS, _ASKS_IF_UP, _ASKS_IF_DOWN))


def rows_down(header: str, cells: Sequence[str]) -> Iterator[int]:
    """The rows in which a status column says that the vehicle isn't running."""
    for row, cell in enumerate(cell.casefold() for cell in cells):
        if _ASKS_IF_DOWN.fullmatch(header):
            down = bool(cell) and cell not in _NO
        else:
            down = bool(_DOWN.search(cell)) or (bool(_ASKS_IF_UP.fullmatch(header)) and cell in _NO)
        if down:
            yield row
