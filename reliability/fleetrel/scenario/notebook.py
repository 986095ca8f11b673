"""What `fleetrel check` says of a scenario, as a notebook shows it."""

from collections.abc import Iterable, Sequence
from html import escape

from fleetrel.scenario import describe
from fleetrel.scenario.scenario import Scenario

_NO_FORMULAS = "tex2jax_ignore mathjax_ignore"  # or the text between two dollar signs would be typeset


def as_html(scenario: Scenario) -> str:
    inputs = [(f"{section}: {name}" if name else section, text) for section, name, text in describe.inputs(scenario)]
    parts = [
        f"<p><strong>{escape(scenario.title)}</strong></p>",
        _table(("Input", "Understood as"), inputs),
        _table(("Key", "Law", "Mean", "B10 (10% are less)", "B90"), describe.laws(scenario)),
        *(f"<p>Note: {escape(doubt)}</p>" for doubt in describe.doubts(scenario)),
    ]
    return f'<div class="{_NO_FORMULAS}">{"".join(parts)}</div>'


def _table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return f"<table><thead>{_row('th', headers)}</thead><tbody>{''.join(_row('td', r) for r in rows)}</tbody></table>"


def _row(tag: str, cells: Sequence[str]) -> str:
    style = "text-align: left; vertical-align: top"
    return "<tr>" + "".join(f'<{tag} style="{style}">{escape(cell)}</{tag}>' for cell in cells) + "</tr>"
