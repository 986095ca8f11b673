"""A page as HTML: one file, with its charts inline and no scripts."""

import io
import re
import threading
import warnings
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from fleetrel.report.page import Chart, Page, split_interval

_DRAWING = threading.Lock()
"""matplotlib's settings belong to the whole process, so charts take turns at replacing and restoring them."""
_TEMPLATES = Environment(
    loader=PackageLoader("fleetrel.report"), autoescape=True, undefined=StrictUndefined, trim_blocks=True
)


def _breakable(text: str) -> Markup:
    """A dotted path may wrap after its dots."""
    return Markup("<wbr>").join(re.split(r"(?<=\.)(?=[^\W\d])", text))


_TEMPLATES.filters["breakable"] = _breakable
_TEMPLATES.filters["cell"] = split_interval


def whole_page(result: object, page: Page) -> str:
    return _TEMPLATES.get_template("report.html").render(page=page, draw=lambda chart: _svg(result, chart))


def fragment(page: Page) -> str:
    """The answer and its tables, for a notebook."""
    return _TEMPLATES.get_template("notebook.html").render(page=page)


def _svg(result: object, chart: Chart) -> Markup:
    import matplotlib.style
    from matplotlib.figure import Figure

    from fleetrel.report import charts
    from fleetrel.report.charts.style import SIZE

    # Text stays text, so the browser draws any script with its own fonts, whatever matplotlib's lack.
    settings: Any = {
        "svg.fonttype": "none",
        "svg.hashsalt": repr(chart),
        "font.family": "DejaVu Sans",
        "text.usetex": False,
    }
    with _DRAWING, matplotlib.style.context(["default", settings]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        figure, text = Figure(SIZE, layout="constrained"), io.StringIO()
        ax = getattr(charts, chart.name)(result, *chart.arguments, ax=figure.add_subplot())
        if ax.yaxis_inverted():  # a list of names, which needs room for each
            names = [label.get_text() for label in ax.get_yticklabels()]
            row = 0.09 + 0.15 * max((name.count("\n") + 1 for name in names), default=1)
            figure.set_figheight(max(0.9 + row * len(names), 1.7))
        figure.savefig(text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    svg = text.getvalue()
    return Markup(re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<svg") :]))
