"""Numbers that only the rest of their file can settle.

`1.250` and `1,250` are each a thousand and more in some countries, and one and a quarter in others. Each is rewritten
so that it reads one way, or refused. And reliability texts give a failure rate with no unit, which other lives supply.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from fleetrel.io.numbers import OTHER_MARK, Spelling, spelling_of
from fleetrel.scenario import paths
from fleetrel.scenario.problems import KeyPath, Problems
from fleetrel.scenario.settings import key_at, numeric_settings
from fleetrel.scenario.values.natures import Nature
from fleetrel.scenario.values.units import TWO_READINGS, as_fraction, spell, two_readings

_NUMBER = re.compile(r"[0-9]+(?:[.,][0-9]+)+")


def settled(document: Any, problems: Problems, path: KeyPath = ()) -> Any:
    """A typed document with its doubtful numbers settled. Those that can't be are added to `problems`.

    Args:
        document: A whole scenario as it was typed, or one key's value.
        problems: Where refusals go.
        path: The key, where it is one key's value.
    """
    shown = [mark for where, value in paths.leaves(document, path) for mark in _decimal_marks(where, value)]
    marks, proven = {mark for mark, _ in shown}, {mark for mark, sure in shown if sure}

    def settle(where: KeyPath, text: str, number: str) -> str:
        mark = number[-4]
        # Few write a fraction with a last zero, or a price to three places, so that reading needs proof.
        likelier_whole = number.endswith("0") or _nature(where) in (Nature.PRICE, Nature.COUNT)
        spelling = spelling_of(text)
        groups_by_commas = spelling and spelling.groups_by_commas and "," not in marks
        if marks == {OTHER_MARK[mark]} or (mark == "," and groups_by_commas):
            return number.replace(mark, "")
        if marks == {mark} and (mark in proven or not likelier_whole):
            return as_fraction(number)
        with problems.at(*where[len(path) :]):
            raise two_readings(number)
        return as_fraction(number)

    return _rewritten(document, path, settle)


def unmistakable(document: Mapping[str, Any]) -> Any:
    """A valid document as it must be written, for a reader who doesn't know that its points are decimal."""
    return _rewritten(document, (), lambda _, __, n: as_fraction(n) if "." in n else n.replace(",", ""))


def units_for_rates(document: Mapping[str, Any]) -> dict[str, str]:
    """By dotted path, each bare rate of a life with the unit of the file's other lives, if they have just one."""
    bare, units = {}, set()
    for path, value in paths.settings(document.get("elements"), "elements").items():
        for setting in numeric_settings([value]) if key_at(path).nature is Nature.LIFE else ():
            if setting.unit:
                units.add(setting.unit.name.removeprefix("per ").removesuffix("s"))
            elif path.endswith(".exponential.rate") and not setting.percent:
                bare[path] = setting.number
    return {path: f"{spell(rate)} per {unit}" for path, rate in bare.items() for unit in units if len(units) == 1}


def _rewritten(node: Any, path: KeyPath, settle: Callable[[KeyPath, str, str], str]) -> Any:
    if isinstance(node, Mapping):
        return {key: _rewritten(value, (*path, key), settle) for key, value in node.items()}
    if isinstance(node, list | tuple):
        return [_rewritten(item, (*path, index), settle) for index, item in enumerate(node)]
    number = _number_in(node)
    if not (TWO_READINGS.fullmatch(number) and _may_be_thousands(path, str(node))):
        return node
    text = str(node).replace(number, settle(path, str(node), number))
    return int(text) if text.isdecimal() else text


def _number_in(value: object) -> str:
    found = _NUMBER.search(str(value)[:100]) if isinstance(value, str | float) else None
    return found[0] if found else ""


def _nature(path: KeyPath) -> Nature:
    """A law's bare parameter, such as a shape, is a factor whatever the law is of."""
    key = key_at(paths.dotted(path))
    return Nature.FACTOR if key.is_shape else key.nature


def _may_be_thousands(path: KeyPath, text: str) -> bool:
    nature = _nature(path)
    return nature in (Nature.PRICE, Nature.COUNT) or (nature is not Nature.OTHER and any(map(str.isalpha, text)))


def _decimal_marks(path: KeyPath, value: object) -> Iterator[tuple[str, bool]]:
    """The decimal mark that a number shows, if it does, and whether that is proof of how large amounts are written."""
    number = _number_in(value)
    if not number or _nature(path) is Nature.OTHER:
        return
    marks = Spelling(number).marks
    if len(marks) == 1:
        is_grouped = len(re.findall("[.,]", number)) > 1
        yield marks[0], is_grouped or _nature(path) is Nature.PRICE
    elif marks and not _may_be_thousands(path, str(value)):
        yield number[-4], False
