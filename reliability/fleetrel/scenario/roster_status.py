"""A roster's columns that say whether a vehicle is fit to run."""

import re
from collections.abc import Iterator, Sequence

_OF_A_VEHICLE = r"(vehicle|bus|truck|van|unit|asset|fleet|current|operati\w+|service|тех\w*\.?|текущ\w+|тс|автомобиля)"
_STATUS = re.compile(rf"({_OF_A_VEHICLE} )*(status|state|condition|статус|состояние)( {_OF_A_VEHICLE}| code| today)?")
_ASKS_IF_UP = re.compile(r"(is )?(in service|active|available|operational|roadworthy|исправен|на линии|в работе)\??")
_ASKS_IF_DOWN = re.compile(r"(is )?(down|out of service|oos|vor|off road|in (the )?(work)?shop|in repair|в ремонте)\??")
_DOWN = re.compile(
    r"\b(down|oos|vor|broken|inactive|unavailable|grounded|retired|sold|scrapped|disposed|withdrawn)\b"
    r"|\b(out of|not|non|off)[ -](in |the )?(service|use|order|road|running|working|available|active|oper|roadworthy)"
    r"|(^|\b(in|at|under|on|for) (the )?)((work|body ?)?shop|repairs?|maintenance|hold|accident|scrap)\b(?! due| free)"
    r"|^a?waiting|^ремонт\b|\b(в|на) (\w+ )?ремонте|\bне ?исправ|\bне (на|в|работ)|\b(списан|простой|ожида|дтп)"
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
