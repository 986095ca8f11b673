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
    """So that one under a limit never reads as the limit."""
    return f"{math.floor(100 * share + 1e-9)}%"


def listing(words: Iterable[str], last: str = "and") -> str:
    *rest, final = words
    return f"{', '.join(rest)} {last} {final}" if rest else final


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


_NO_SPREAD, _STEADY = 1e-6, "no spread"  # not "exact", as replications that agree prove no such thing


@dataclass(frozen=True)
class Scale:
    """How to show one kind of quantity. A row is anything with a mean, a low and a high."""

    unit: str = ""
    factor: float = 1.0

    def value(self, row: Any, *, signed: bool = False) -> str:
        mean, low, high = self._numbers(row)
        steady = not high - low > _NO_SPREAD * abs(mean)
        text = number(mean, 6 if low <= high else 3) if steady else _fixed(mean, _decimals(mean, low, high))
        return self.with_unit(f"+{text}" if signed and mean > 0 else text)

    def interval(self, row: Any) -> str:
        mean, low, high = self._numbers(row)
        if math.isnan(high):
            return "" if math.isnan(mean) else "unknown"
        if not high - low > _NO_SPREAD * abs(mean):
            return _STEADY
        places = _decimals(mean, low, high)
        if math.isinf(high):
            return f"{self.with_unit(_fixed(low, places))} or more"
        return f"{_fixed(low, places)} to {_fixed(high, places)}{'%' * (self.unit == '%')}"

    def both(self, row: Any, *, signed: bool = False) -> str:
        interval = self.interval(row)
        return self.value(row, signed=signed) + (f" ({interval})" if interval not in ("", _STEADY) else "")

    def rough(self, value: float, digits: int = 3) -> str:
        """As a person would say it: 16.1 million, 24,600, 96.6%. A share is never rounded to all or none."""
        value *= self.factor
        if self.unit == "%" and 0 < value < 100:
            places = next((n for n in range(0 if 10 <= value <= 90 else 1, 9) if 0 < round(value, n) < 100), 9)
            return self.with_unit(_fixed(value, places))
        size, word = next((each for each in _LARGE if 1000 * each[0] > abs(value) >= 0.9995 * each[0]), (1, ""))
        return self.with_unit(number(value / size, digits) + word)

    def spoken(self, row: Any) -> str:
        """An estimate for a sentence: to three digits, or two where the third is noise."""
        return self.rough(row["mean"], 3 if row["high"] - row["low"] < 0.05 * abs(row["mean"]) else 2)

    def with_unit(self, text: str) -> str:
        if text == UNDEFINED or not self.unit:
            return text
        unit = self.unit[:-1] if text == "1" and self.unit in _PLURALS else self.unit
        return f"{text}%" if unit == "%" else f"{text}\u00a0{unit}"

    def axis(self, label: str) -> str:
        return f"{label} ({self.unit})" if self.unit else label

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


def magnitude_of(row: Any) -> dict[str, float]:
    """A difference without its sign."""
    sign = -1 if row["mean"] < 0 else 1
    low, high = sorted((sign * row["low"], sign * row["high"]))
    return {"mean": sign * row["mean"], "low": low, "high": high}


def _magnitude(value: float) -> int:
    return math.floor(math.log10(abs(value))) if value else 0


def _decimals(mean: float, low: float, high: float) -> int:
    """Down to the first digit of the interval's half-width, or its second if the first is 1 or 2."""
    reach = (high - low) / 2 if math.isfinite(high) else abs(mean) / 10
    places = -_magnitude(reach / 3)
    return max(places, min(-_magnitude(mean), places + 1)) if mean else places


def _fixed(value: float, places: int) -> str:
    if not math.isfinite(value):
        return UNDEFINED
    places = min(places, 12)
    return f"{round(value, places) + 0.0:,.{max(places, 0)}f}".replace("-", "−")
