"""Elements from free text."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from fleetrel.errors import InputError
from fleetrel.fitting.columns.rows import listed
from fleetrel.fitting.inference.lives import Indices
from fleetrel.io.tables.cells import Cells

MOST_KEYWORDS = 2_000  # each is a search of all the texts
_SAMPLED_TEXTS = 50_000
_FILLER = re.compile("and|the|for|not|from|with|out|off|has|was|replaced?|repair(ed)?|change|check|fit|fix|needs?")
_FIRST_IDEOGRAPH = "\u2e80"  # Scripts from here on put no spaces between words.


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
