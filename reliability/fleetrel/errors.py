"""The errors that fleetrel raises on purpose. Each one's message is written for the user."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher, get_close_matches

_MOST_CHOICES = 25


class FleetrelError(Exception):
    """Something that the user can put right."""


class InputError(FleetrelError, ValueError):
    """An argument, setting or file is not acceptable."""


class SensorError(InputError):
    """A sensor's parameters, or the values that it gives, are not acceptable."""


class SimulationError(FleetrelError):
    """A replication could not go on."""


class RunawayError(SimulationError):
    """A replication's work passed a limit, so it was stopped `hours` after the horizon's start."""

    def __init__(self, message: str, hours: float) -> None:
        super().__init__(message, hours)
        self.hours = hours

    def __str__(self) -> str:
        return str(self.args[0])


def suggest(word: object, known: Iterable[str]) -> str:
    """Return a remedy for a name that isn't known: the one that it misspells, or else the choices.

    A name that differs by a whole word, as `cost_per_mile` does from `cost_per_year`, means something else.

    Args:
        word: The name as it was typed.
        known: The names that there are.
    """
    typed, names = str(word)[:100].casefold(), {name.casefold(): name for name in known}
    near = get_close_matches(typed, names, n=_MOST_CHOICES)
    if meant := next((name for name in near if _misspells(typed, name)), None):
        return f"did you mean '{names[meant]}'?"
    if not names:
        return "there are none to choose from"
    choices = [names[name] for name in dict.fromkeys([*near, *names])]
    return "choose from " + ", ".join(choices[:_MOST_CHOICES]) + ", …" * (len(choices) > _MOST_CHOICES)


def _misspells(typed: str, name: str) -> bool:
    typed_words, words = _words(typed), _words(name)
    if len(typed_words) != len(words):
        return _is_slip("".join(typed_words), "".join(words))
    return all(map(_is_slip, typed_words, words))


def _words(name: str) -> list[str]:
    """A name's words, less its numbers. `replace_after` means `replace_at`."""
    return ["at" if word == "after" else word for word in re.findall(r"[^\W\d_]+", name)]


def _is_slip(typed: str, word: str) -> bool:
    """Whether two words differ by a plural or a letter, or by two letters if they are long. `m` is no slip for `mi`."""
    typed, word = typed.removesuffix("s"), word.removesuffix("s")
    if typed == word:
        return True
    shorter, longer = sorted((len(typed), len(word)))
    shared = sum(block.size for block in SequenceMatcher(None, typed, word).get_matching_blocks())
    return shorter >= 3 and typed[0] == word[0] and longer - shared <= (2 if shorter >= 7 else 1)
