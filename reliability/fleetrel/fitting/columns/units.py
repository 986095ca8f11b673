"""A column's unit, from an argument or its header."""

import re

from fleetrel.errors import InputError, suggest

DISTANCES = {"km": 1.0, "mi": 1.609344}
"""Each in km."""
HOUR_METER = ("min", "h")
HOURS_IN = {"min": 1 / 60, "h": 1.0, "days": 24.0, "weeks": 168.0, "months": 730.0, "years": 8760.0}

_SPELLINGS = {
    "km": "km kms kilometre kilometres kilometer kilometers км",
    "mi": "mi mile miles",
    "min": "min mins minute minutes мин",
    "h": "h hr hrs hour hours ч час часы часов моточасы",
    "days": "day days дни дней сут сутки",
    "weeks": "week weeks",
    "months": "month months мес",
    "years": "year years лет",
}
_UNITS = {spelling: unit for unit, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_SCALED = re.compile(r"000|['’]00|10\^?[3-6³]|\b(k|x|tsd|mln|per)\b|thousand|hundred|million|тыс|млн|/|×")


def unit_of(header: str, given: str | None) -> str | None:
    """A header names a unit only if it holds just one, with no multiplier: `1000 km` is not `km`."""
    if given is not None:
        if given.casefold() not in _UNITS:
            raise InputError(f"there is no unit '{given}'; {suggest(given, _SPELLINGS)}")
        return _UNITS[given.casefold()]
    text = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", header).casefold()
    words = re.findall(r"[^\W\d]+", text)
    if words[:1] == ["min"] and len(words) > 1:  # a minimum
        words = words[1:]
    units = {_UNITS[word] for word in words if word in _UNITS}
    return units.pop() if len(units) == 1 and not _SCALED.search(text) else None


def require_same_unit(header: str, other: str) -> None:
    """Refuse two columns that are compared, but whose headers name different units."""
    units = unit_of(header, None), unit_of(other, None)
    if None not in units and units[0] != units[1]:
        raise InputError(f"'{header}' is in {units[0]} but '{other}' is in {units[1]}; convert one of them")
