"""What may stand around a figure in a cell: a currency, a credit's brackets or a unit."""

import re
import unicodedata
from typing import NamedTuple

_SIGNS = "$£¥¢€₽₴₸₹₺₩₪₫₦₱฿"
_CURRENCY = re.compile(
    rf"[a-z]{{0,2}}[{_SIGNS}]|usd|eur|gbp|rub|rur|cad|aud|nzd|chf|pln|czk|sek|nok|dkk|uah|kzt|byn|cny|jpy|inr|brl|mxn"
    r"|zar|руб|р|грн|тг|zł|kč|kr|元|円"
)
_SAME_CURRENCY = {"eur": "€", "gbp": "£", "pln": "zł", "czk": "kč", "inr": "₹", "us$": "$", "uah": "грн"}
_SAME_CURRENCY |= dict.fromkeys(("usd", "cad", "aud", "nzd"), "$") | dict.fromkeys(("rub", "rur", "руб", "р"), "₽")
_LABEL = r"[^\d\s().,:+-]+"
_CELL = re.compile(
    rf"(?P<lead>[-+(]?) *(?:(?P<before>{_LABEL})(?:\. )? *)?(?P<sign>[-+(]?) *"
    r"(?P<figure>[.,]?\d(?:[\d.,'’ ]*\d)?(?:e[-+]?\d+|[.,](?!-))?|-)(?:[.,]--?)?"
    rf" *(?P<close>[-)]?) *(?:(?P<after>{_LABEL})\.?)? *(?P<end>\)|cr)?"
)


class Spelling(NamedTuple):
    figure: str
    """Digits and their marks, with no sign."""
    negative: bool
    currency: str
    unit: str


def spelling_of(cell: str) -> Spelling | None:
    """A cell taken apart, or None if it isn't one figure. `(12.00)`, `12.00-` and `12.00 CR` are credits."""
    text = unicodedata.normalize("NFKC", cell).casefold().replace("−", "-").replace("–", "-")
    if not (found := _CELL.fullmatch(" ".join(text.split()))):
        return None
    before, after = found["before"] or "", found["after"] or ""
    signs = found["lead"] + found["sign"] + found["close"] + (found["end"] or "")
    if after == "cr":
        signs, after = signs + after, ""
    if signs not in ("", "+", "-", "()", "cr") or (before and (after or not _CURRENCY.fullmatch(before))):
        return None
    label = before or after
    currency = _SAME_CURRENCY.get(label, label) if _CURRENCY.fullmatch(label) else ""
    if found["figure"] == "-":  # an accountant's zero, as in `$ -`
        return Spelling("0", False, currency, "") if currency else None
    return Spelling(found["figure"], signs not in ("", "+"), currency, "" if currency else label)
