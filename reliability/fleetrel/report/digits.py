"""Numbers in words. An estimate gets no more digits than its interval can bear."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING, Any

from fleetrel.text import significant

if TYPE_CHECKING:
    import pandas as pd

UNDEFINED = "n/a"
_NO_SPREAD = "no spread"  # not "exact", as replications that agree prove no such thing
_ROUNDING_ERROR, _FINEST = 1e-6, 1e-4  # as shares of an estimate
_PLURALS = ("points", "miles", "parts", "days", "weeks", "months", "years")
_LARGE = ((1e9, "\u00a0billion"), (1e6, "\u00a0million"))


def number(value: float, digits: int = 3) -> str:
    """To so many significant digits, with no zeros after the point."""
    if not math.isfinite(value):
        return _fixed(value, 0)
    if abs(value) >= 1e15:
        return f"{value:.{digits - 1}e}"
    return significant(value, digits).replace("-", "−")


def percent(share: float) -> str:
    """A chance, which never rounds to certainty."""
    if math.isnan(share):
        return UNDEFINED
    return "over 99%" if share > 0.99 else "under 1%" if share < 0.01 else f"{share:.0%}"


def share_rounded_down(share: float) -> str:
    """Return a `share` as a percentage, rounded so that 79.9% never reads as a limit of 80%."""
    return f"{math.floor(100 * share + 1e-9)}%"


def listing(words: Iterable[str], last: str = "and", most: int | None = None) -> str:
    """Return `words` as "a, b and c", with `last` for "and". A list of over `most` ends as "and 7 more"."""
    listed = list(words)
    if most and len(listed) > most:
        listed[most - 1 :] = [f"{len(listed) - most + 1:,} more"]
    *rest, final = listed
    return f"{', '.join(rest)} {last} {final}" if rest else final


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def mean_count(count: float, digits: int = 3) -> str:
    """Return a mean `count` of events for a sentence, to so many `digits`. From 2 up, it has no fraction."""
    return number(round(count), digits) if abs(count) >= 2 else number(count, min(digits, 2))


def span_in_words(days: float) -> str:
    """Return so many `days` as, for example, "a month" or "2 weeks"."""
    for name, size in (("year", 365), ("month", 365 / 12), ("week", 7), ("day", 1)):
        if (count := round(days / size)) and abs(days / size - count) < 1e-6:
            return f"a {name}" if count == 1 else f"{count} {name}s"
    return f"{number(days)} days" if days > 1 else f"{number(24 * days)} h"


@dataclass(frozen=True)
class Scale:
    """How to show one kind of quantity. A row is anything with a mean, a low and a high."""

    unit: str = ""
    factor: float = 1.0

    def value(self, row: Any, *, signed: bool = False) -> str:
        """Return a `row`'s estimate, with a plus sign if `signed`."""
        mean, low, high = self._numbers(row)
        if not high - low > _ROUNDING_ERROR * abs(mean):
            text = number(round(mean) if 1000 <= abs(mean) < math.inf else mean, 6 if low <= high else 3)
        elif self._is_finer_than_anyone_needs(mean, low, high):
            text = number(mean, 5)
        else:
            text = _fixed(mean, _decimals(mean, low, high))
        return self.with_unit(f"+{text}" if signed and mean > 0 else text)

    def interval(self, row: Any) -> str:
        """Return a `row`'s interval."""
        mean, low, high = self._numbers(row)
        if math.isnan(high):
            return "" if math.isnan(mean) else "unknown"
        if not high - low > _ROUNDING_ERROR * abs(mean):
            return _NO_SPREAD
        if self._is_finer_than_anyone_needs(mean, low, high):
            return f"within {_FINEST:.2%}"
        places = _decimals(mean, low, high)
        if math.isinf(high):
            return f"{self.with_unit(_fixed(low, places))} or more"
        return f"{_fixed(low, places)} to {_fixed(high, places)}{'%' * (self.unit == '%')}"

    def both(self, row: Any, *, signed: bool = False) -> str:
        """Return a `row`'s estimate, with a plus sign if `signed`, and its interval in brackets."""
        interval = self.interval(row)
        return self.value(row, signed=signed) + (f" ({interval})" if interval not in ("", _NO_SPREAD) else "")

    def rough(self, value: float, digits: int = 3) -> str:
        """As a person would say it: 16.1 million, 24,600, 96.6%. A share is never rounded to all or none."""
        value *= self.factor
        if self.unit == "%" and 0 < value < 100:
            places = next((n for n in range(0 if 10 <= value <= 90 else 1, 9) if 0 < round(value, n) < 100), 9)
            return self.with_unit(_fixed(value, places))
        size, word = next(((size, word) for size, word in _LARGE if 0.9995 <= abs(value) / size < 1000), (1, ""))
        return self.with_unit(number(value / size, digits) + word)

    def spoken(self, row: Any) -> str:
        """Return a `row`'s estimate for a sentence."""
        return self.rough(row["mean"], spoken_digits(row))

    def with_unit(self, text: str) -> str:
        if text == UNDEFINED or not self.unit:
            return text
        unit = self.unit[:-1] if text == "1" and self.unit in _PLURALS else self.unit
        return f"{text}%" if unit == "%" else f"{text}\u00a0{unit}"

    def axis(self, label: str) -> str:
        return f"{label} ({self.unit})" if self.unit else label

    def _is_finer_than_anyone_needs(self, mean: float, low: float, high: float) -> bool:
        """A share near 100% does need all its digits."""
        return self.unit != "%" and max(high - mean, mean - low) < _FINEST * abs(mean)

    def _numbers(self, row: Any) -> tuple[float, float, float]:
        return self.factor * row["mean"], self.factor * row["low"], self.factor * row["high"]


SHARE = Scale("%", 100.0)


def year_names(budget: "pd.DataFrame") -> dict[Any, str]:
    """For each year of a budget: its number or, where it has dates, such as 2027 or 2027/28."""
    years = budget["year"].unique().tolist()
    if "date" not in budget:
        return {year: str(year) for year in years}
    start = date.fromisoformat(budget["date"].iloc[0])
    straddles = (start.month, start.day) != (1, 1)
    return {n: f"{start.year + n - 1}" + f"/{(start.year + n) % 100:02}" * straddles for n in years}


def spoken_digits(row: Any) -> int:
    """Return how many digits a sentence gives a `row`'s estimate: three, or two where the third is noise."""
    mean, width = row["mean"], row["high"] - row["low"]
    two_are_too_coarse = width < 2 * 10.0 ** (_magnitude(mean) - 1)
    return 3 if width < 0.05 * abs(mean) or two_are_too_coarse else 2


def magnitude_of(row: Any) -> dict[str, float]:
    """A difference without its sign."""
    sign = -1 if row["mean"] < 0 else 1
    low, high = sorted((sign * row["low"], sign * row["high"]))
    return {"mean": sign * row["mean"], "low": low, "high": high}


def _magnitude(value: float) -> int:
    return math.floor(math.log10(abs(value))) if 0 < abs(value) < math.inf else 0


def _decimals(mean: float, low: float, high: float) -> int:
    """Down to the first digit of the interval's half-width, or its second if the first is 1 or 2.

    One more if that leaves the mean no digit or, where it is clear of 0, fewer than the two that a sentence gives it.
    """
    reach = (high - low) / 2 if math.isfinite(high) else abs(mean) / 10
    places, least = -_magnitude(reach / 3), int(low * high > 0) - _magnitude(mean)
    return places + 1 if mean and places < least else places


def _fixed(value: float, places: int) -> str:
    if not math.isfinite(value):
        return UNDEFINED
    places = min(places, 12)
    return f"{round(value, places) + 0.0:,.{max(places, 0)}f}".replace("-", "−")
