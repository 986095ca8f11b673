"""Figures and comments, as a scenario file spells them."""

import io
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq

from fleetrel.fitting.findings import JobAmounts

Tree = dict[str, Any]
_LEAST = 0.01  # A law of smaller amounts would round to nothing.
_STEADY = 1e-3  # The share of their mean within which amounts are taken not to vary.


@dataclass(frozen=True)
class Noted:
    """A value that is written on one line, with a comment."""

    value: object
    comment: str = ""


def plain(tree: Tree) -> Tree:
    """A tree without its comments."""
    return dict(json.loads(json.dumps(tree, default=lambda noted: noted.value)))


def yaml_text(tree: Tree) -> str:
    """A tree as a file's text, with its comments."""
    writer, text = YAML(), io.StringIO()
    writer.width = 4096
    writer.indent(sequence=4, offset=2)
    writer.dump(_block(tree), text)
    return text.getvalue()


def _block(tree: Tree) -> Any:
    block = CommentedMap()
    for key, value in tree.items():
        if isinstance(value, Noted):
            block[key] = _one_line(value.value)
            if value.comment:
                block.yaml_add_eol_comment(value.comment, key, column=0)
        elif isinstance(value, list):
            block[key] = [_one_line(item) for item in value]
        else:
            block[key] = _block(value) if isinstance(value, dict) else value
    return block


def _one_line(value: object) -> object:
    if not isinstance(value, dict | list):
        return value
    node = CommentedMap(value) if isinstance(value, dict) else CommentedSeq(value)
    node.fa.set_flow_style()
    return node


def number(value: float, digits: int = 5) -> float:
    """A value to so many significant digits."""
    rounded = float(_figures(value, digits))
    return int(rounded) if rounded.is_integer() else rounded


def quantity(value: float, unit: str, digits: int = 5) -> str:
    """A value with its unit."""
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
    """Whether some amounts differ enough to be written as a law."""
    return amounts.mean >= _LEAST and amounts.sd > max(_STEADY * amounts.mean, _LEAST)


def price(amounts: JobAmounts | None) -> Noted:
    """The law of some jobs' costs, or a placeholder."""
    return Noted(0, "fill in") if amounts is None else _law_of(amounts, money)


def money(value: float) -> float:
    """An amount to the cent."""
    return number(round(value, 2), 6)


def hours(amounts: JobAmounts | None) -> Noted:
    """The law of some jobs' times, or a placeholder."""
    return Noted("0 h", "fill in") if amounts is None else _law_of(amounts, lambda value: quantity(value, "h"))


def _law_of(amounts: JobAmounts, spell: Callable[[float], object]) -> Noted:
    """A law with the records' own mean and spread."""
    mean = spell(max(amounts.mean, 0.0))
    law = {"lognormal": {"mean": mean, "sd": spell(amounts.sd)}} if varies(amounts) else mean
    return Noted(law, f"measured: {amounts.jobs} jobs")
