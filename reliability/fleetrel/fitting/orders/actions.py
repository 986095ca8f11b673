"""What a work order did, and to what. The user says what each code and keyword means."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import Any

import numpy as np
import pandas as pd

from fleetrel.errors import InputError, suggest
from fleetrel.fitting.columns import listed
from fleetrel.fitting.inference.lives import Indices, Mask
from fleetrel.io.tables import Table, as_text, loosely
from fleetrel.io.tables.cells import Cells

EVERY_OTHER = "*"
_RARE = 0.01  # of the rows
MOST_KEYWORDS = 2_000  # each is a search of all the texts
_SAMPLED_TEXTS = 50_000
_FILLER = re.compile("and|the|for|not|from|with|out|off|has|was|replaced?|repair(ed)?|change|check|fit|fix|needs?")
_FIRST_IDEOGRAPH = "\u2e80"  # Scripts from here on put no spaces between words.


class Action(IntEnum):
    """In the order taken for jobs at one reading."""

    ROAD_CALL = 0
    REPAIR = 1
    NEW = 2
    REFURBISHED = 3
    PLANNED_NEW = 4
    PLANNED_REFURBISHED = 5
    FOUND = 6
    """A new part was fitted, because an inspection found a defect."""
    SERVICE = 7
    READING = 8
    IGNORE = 9
    UNKNOWN = 10
    """A job whose record is unusable. It hides the end of one life and the start of the next."""


ACTIONS = {action.name.lower().replace("_", " "): action for action in Action if action != Action.UNKNOWN}
REPAIRS = (Action.ROAD_CALL, Action.REPAIR)
FAILURES = (*REPAIRS, Action.NEW, Action.REFURBISHED)
BY_AGE = (Action.PLANNED_NEW, Action.PLANNED_REFURBISHED)
PLANNED = (*BY_AGE, Action.FOUND)
ON_PARTS = (*FAILURES, *PLANNED, Action.UNKNOWN)
JOBS = (*FAILURES, *PLANNED, Action.SERVICE)
OPTIONS = {
    "new": (Action.NEW, Action.PLANNED_NEW, Action.FOUND),
    "refurbished": (Action.REFURBISHED, Action.PLANNED_REFURBISHED),
    "repair": REPAIRS,
}
"""A scenario's options, each with the actions that use it."""


class Codes:
    """The meanings of a user's codes. Case, spacing and a closing full stop are let pass where that leaves no doubt."""

    def __init__(self, meanings: Mapping[Any, str]) -> None:
        self._exact = {as_text(code).strip(): _action(code, meaning) for code, meaning in meanings.items()}
        self._others = self._exact.pop(EVERY_OTHER, None)
        self._loose: dict[str, set[Action]] = {}
        for code, action in self._exact.items():
            self._loose.setdefault(_key(code), set()).add(action)

    def named(self, code: str) -> Action | None:
        """The action of a code that the user listed."""
        alike = self._loose.get(_key(code), set())
        return self._exact.get(code, next(iter(alike)) if len(alike) == 1 else None)

    def meaning(self, code: str) -> Action | None:
        """The action of any code. None if the user has yet to say."""
        choices = (self.named(code), self._others, None if code else Action.UNKNOWN)
        return next((action for action in choices if action is not None), None)

    def read(self, table: Table, column: str | None) -> Indices:
        """Each row's action. With no column, every row's is that of a blank code."""
        if column is None:
            return np.full(len(table), self.meaning(""))
        rows, codes = pd.factorize(table.text(column, []))
        actions = [self.meaning(code) for code in codes]
        if unmapped := [place for place, action in enumerate(actions) if action is None]:
            others = ", ".join(f"'{codes[place][:40]}'" for place in unmapped[1:20])
            problem = f"is not in `actions`{f' (nor are {others})' if others else ''}"
            remedy = f"map each code, or '{EVERY_OTHER}' for all the rest, to one of: {', '.join(ACTIONS)}"
            raise table.error(int((rows == unmapped[0]).argmax()), column, f"{problem}; {remedy}")
        return np.array(actions, dtype=np.int64)[rows]

    def shifted(self, table: Table, column: str) -> Mask:
        """The rows that have a stray value for a code, and a true code in a column that has none elsewhere."""
        rows, codes = pd.factorize(table.text(column, []))
        few = max(_RARE * len(table), 2)
        known = (np.bincount(rows) > few) | np.array([self.named(code) is not None for code in codes])
        true_codes = [code for code in codes[known] if code]
        stray, shifted = ~known[rows], np.zeros(len(table), dtype=bool)
        for cells in table.cells.T if stray.any() else ():
            if pd.Series(cells[stray], dtype=object).isin(true_codes).any():
                holds_code = pd.Series(cells, dtype=object).isin(true_codes).to_numpy()
                shifted |= holds_code & (not holds_code[~stray].any())
        return shifted


def _key(code: str) -> str:
    return loosely(code).rstrip(".") or code


def _action(code: object, meaning: str) -> Action:
    for name, action in ACTIONS.items():
        if loosely(name) == loosely(meaning):
            return action
    raise InputError(f"`actions` maps '{code}' to '{meaning}', which is not an action; {suggest(meaning, ACTIONS)}")


def match_keywords(texts: Cells, keywords: Mapping[str, str | Sequence[str]]) -> Indices:
    """For each text, the place of the first element that has a keyword in it, or -1.

    A keyword matches the start of a word, in any case. With a `*` before it, it matches within words too.
    """
    if (count := sum(len(listed(words)) for words in keywords.values())) > MOST_KEYWORDS:
        raise InputError(f"`keywords` has {count:,} words, and the limit is {MOST_KEYWORDS:,}")
    rows, distinct = pd.factorize(texts)
    folded = [text.casefold() for text in distinct]
    ends = np.cumsum([len(text) + 1 for text in folded])
    joined = "\n".join(folded)  # One search of all the texts is many times quicker than one of each.
    found = np.full(len(distinct), -1)
    for place, (element, words) in reversed(list(enumerate(keywords.items()))):
        for word in listed(words):
            hits = np.fromiter((hit.start() for hit in _pattern(element, word).finditer(joined)), dtype=np.int64)
            found[np.searchsorted(ends, hits, side="right")] = place
    return np.asarray(found[rows])


def _pattern(element: str, keyword: str) -> re.Pattern[str]:
    word = keyword.strip().strip("*").casefold()
    if not word:
        raise InputError(f"`keywords` gives '{element}' an empty word, which every text holds; remove it")
    anywhere = keyword.strip().startswith("*") or word[0] >= _FIRST_IDEOGRAPH
    literal = re.escape(word)
    return re.compile(literal if anywhere else rf"{literal}(?<![^\W\d_]{literal})")


def commonest_words(texts: Cells, most: int = 12) -> str:
    """The words that most of some texts hold, each with its share of them."""
    sample = texts[:: len(texts) // _SAMPLED_TEXTS + 1]
    counts = Counter(word for text in sample for word in dict.fromkeys(re.findall(r"[^\W\d_]{3,}", text.casefold())))
    words = [(word, count) for word, count in counts.most_common(5 * most) if not _FILLER.fullmatch(word)]
    return ", ".join(f"{word} ({max(count / len(sample), 0.01):.0%})" for word, count in words[:most])
