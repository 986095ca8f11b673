"""Numbers and money in any country's spelling, for scenarios and tables alike.

`spelling_of` takes apart a text such as `$1,250` or `15k km`. Its figure has a value once the decimal mark is known.
Most figures show their mark; `1,250` doesn't, and there the reader asks the rest of its file.
"""

import re
import unicodedata
from typing import NamedTuple

from fleetrel.io.currencies import currency_named
from fleetrel.io.unit_names import UNIT_NAMES

OTHER_MARK = {".": ",", ",": "."}
LONGEST = 100
"""No longer text is taken for a number."""

_MULTIPLES = {"k": 1e3, "thousand": 1e3, "тыс": 1e3, "million": 1e6, "млн": 1e6}
_LABEL = r"[^\d\s().,:+-]+"
_SPELLING = re.compile(
    rf"(?P<lead>[-+(]?) ?(?:(?P<before>{_LABEL})(?:\. | )?)?(?P<sign>[-+(]?) ?"
    r"(?P<figure>[.,]?\d(?:[\d.,'’_ ]*\d)?(?:\.?e[-+]?\d+|[.,](?!-))?|-)(?:[.,]--?)?"
    rf" ?(?:(?P<multiple>{'|'.join(_MULTIPLES)})(?![^\W\d])\.? ?)?"
    rf"(?P<close>[-)]?) ?(?:(?P<after>{_LABEL})\.?)? ?(?P<end>\)|cr)?"
)
_POWER = re.compile("[¹²³⁰-⁹]")  # Unicode's plain form of 10⁵ is 105
_FIGURES = {
    ".": re.compile(
        r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
        r"|(?:[1-9]\d{0,2}([ '’_,])\d{3}(?:\1\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?",  # or in lakhs: 1,23,456
        re.ASCII,
    ),
    ",": re.compile(
        r"(?:\d+,?\d*|,\d+)(?:e[-+]?\d+)?|[1-9]\d{0,2}([ '’_.])\d{3}(?:\1\d{3})*(?:,\d*)?",
        re.ASCII,
    ),
}
_AS_PYTHON = {mark: str.maketrans(mark, ".", f" '’_{other}") for mark, other in OTHER_MARK.items()}
_COMMA_GROUPS = frozenset({"$", "USD", "CAD", "AUD", "NZD", "GBP", "mi"})


class Spelling(NamedTuple):
    """A number as it was typed, taken apart."""

    figure: str
    """Digits and their marks, with no sign."""
    negative: bool = False
    multiple: str = ""
    """Such as `k` or `million`."""
    currency: str = ""
    """As `currency_named` gives it."""
    unit: str = ""
    """Any other label after the figure, in lower case. A known unit has its usual name: `yr` is `years`."""

    @property
    def groups_by_commas(self) -> bool:
        """Whether it is in miles, dollars or pounds, whose users put commas between thousands."""
        return (self.currency or self.unit) in _COMMA_GROUPS

    @property
    def is_whole(self) -> bool:
        """Whether its figure has neither mark, and so reads the same with both."""
        return "." not in self.figure and "," not in self.figure

    def fits(self, mark: str) -> bool:
        """Whether the figure can be read with this decimal mark."""
        return _FIGURES[mark].fullmatch(self.figure) is not None

    @property
    def marks(self) -> list[str]:
        """The decimal marks with which it can be read: both for `1250` and `1,250`, and none for `12 50`."""
        marks = [mark for mark in _FIGURES if self.fits(mark)]
        return ["."] if len(marks) == 2 and "," in self.figure and self.groups_by_commas else marks

    def value(self, mark: str) -> float:
        """The number, with a decimal mark that fits it."""
        size = float(self.figure.translate(_AS_PYTHON[mark])) * _MULTIPLES.get(self.multiple, 1.0)
        return -size if self.negative else size


def spelling_of(text: str) -> Spelling | None:
    """Take a text apart, or return None if it isn't one figure with at most a sign, a currency or a unit.

    Args:
        text: Such as `1 200 руб.` or `85,340 mi`. `(12.00)`, `12.00-` and `12.00 CR` are credits, and so negative.
    """
    if not text.isascii():
        if _POWER.search(text):
            return None
        text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-")
    if len(folded := " ".join(text.casefold().split())) > LONGEST or not (found := _SPELLING.fullmatch(folded)):
        return None
    lead, before, sign, figure, multiple, close, after, end = found.groups("")
    if after == "cr":
        after, end = "", end + after
    signs, currency = lead + sign + close + end, currency_named(before or after) or _own_code(after, text)
    if signs not in ("", "+", "-", "()", "cr") or (before and (after or not currency)):
        return None
    if figure == "-":  # an accountant's zero, as in `$ -`
        return Spelling("0", currency=currency) if currency else None
    unit = "" if currency else UNIT_NAMES.get(after, after)
    return Spelling(figure, signs not in ("", "+"), multiple, currency, unit)


def _own_code(label: str, text: str) -> str:
    """Three capitals after an amount are a currency, such as the old `RUR`, unless they are a unit."""
    code = label.upper()
    return code if re.fullmatch("[A-Z]{3}", code) and code in text and label not in UNIT_NAMES else ""
