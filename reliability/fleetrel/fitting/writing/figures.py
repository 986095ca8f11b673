"""Numbers as a scenario spells them."""

from collections.abc import Callable, Sequence

import numpy as np

from fleetrel.fitting.results.parts import JobAmounts
from fleetrel.fitting.writing.commented import Noted

_LEAST = 0.01  # A law of smaller amounts would round to nothing.
_STEADY = 1e-3  # The share of their mean within which amounts are taken not to vary.


def number(value: float, digits: int = 5) -> float:
    rounded = float(_figures(value, digits))
    return int(rounded) if rounded.is_integer() else rounded


def quantity(value: float, unit: str, digits: int = 5) -> str:
    return f"{_figures(value, digits)} {unit}"


def _figures(value: float, digits: int) -> str:
    """Never with just three decimals after a few digits, as in 12.345, which some would read as thousands."""
    text = np.format_float_positional(value, precision=digits, fractional=False, trim="-")
    return f"{text}0" if 1 <= abs(value) < 1000 and len(text.partition(".")[2]) == 3 else text


def percentages(counts: Sequence[float]) -> list[str]:
    """Shares that add to 100%."""
    edges = np.round(10_000 * np.cumsum([0, *counts]) / sum(counts))
    return [f"{share / 100:g}%" for share in np.diff(edges)]


def varies(amounts: JobAmounts) -> bool:
    return amounts.mean >= _LEAST and amounts.sd > max(_STEADY * amounts.mean, _LEAST)


def price(amounts: JobAmounts | None) -> Noted:
    return Noted(0, "fill in") if amounts is None else _law_of(amounts, money)


def money(value: float) -> float:
    return number(round(value, 2), 6)


def hours(amounts: JobAmounts | None) -> Noted:
    return Noted("0 h", "fill in") if amounts is None else _law_of(amounts, lambda value: quantity(value, "h"))


def _law_of(amounts: JobAmounts, spell: Callable[[float], object]) -> Noted:
    """A law with the records' own mean and spread."""
    mean = spell(max(amounts.mean, 0.0))
    law = {"lognormal": {"mean": mean, "sd": spell(amounts.sd)}} if varies(amounts) else mean
    return Noted(law, f"measured: {amounts.jobs} jobs")
