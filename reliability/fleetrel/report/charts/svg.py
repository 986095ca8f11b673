"""A chart as SVG, for a page.

Its margins are worked out from the lengths of its labels. matplotlib's own layout would draw it three times over.
"""

import io
import re
import threading
from collections.abc import Callable, Iterable
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font

from fleetrel.report.charts.style import SIZE, letters

_DRAWING = threading.Lock()
"""matplotlib's settings belong to the whole process, so charts take turns at replacing and restoring them."""
_SETTINGS: Any = {
    "svg.fonttype": "none",  # text stays text, so the browser draws any script with its own fonts
    "font.family": "DejaVu Sans",
    "text.usetex": False,
    "axes.titley": 1.0,  # or else every label is measured, to place a title that there never is
}
_LETTER, _LINE, _GAP = 0.078, 0.16, 0.07  # inches


class _Renderer(RendererSVG):
    """Measures a letter that matplotlib's font lacks, as in Chinese, with no warning. The browser will have it."""

    def __init__(self, figure: Figure, text: io.StringIO) -> None:
        blank = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        super().__init__(*figure.bbox.size, text, metadata=blank)  # type: ignore[no-untyped-call]

    def get_text_width_height_descent(self, s: str, prop: FontProperties, ismath: Any) -> Any:
        font = get_font(findfont(prop))
        known = "".join(char if font.get_char_index(ord(char)) else "@" for char in s)  # the widest sign
        return super().get_text_width_height_descent(known, prop, ismath)  # type: ignore[no-untyped-call]


def as_svg(draw: Callable[[Axes], Axes], name: str) -> str:
    """What `draw` puts on some axes. `name` keeps its identifiers apart from those of other charts on the page."""
    with _DRAWING, matplotlib.style.context(["default", _SETTINGS | {"svg.hashsalt": name}]):
        figure, text = Figure(SIZE, dpi=72), io.StringIO()  # SVG is drawn in points
        _lay_out(figure, draw(figure.add_axes((0, 0, 1, 1))))
        figure.draw(renderer := _Renderer(figure, text))
        renderer.finalize()  # type: ignore[no-untyped-call]
    svg = text.getvalue()
    return re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<svg") :])


def _lay_out(figure: Figure, ax: Axes) -> None:
    names = ax.yaxis.get_major_formatter().format_ticks(list(ax.yaxis.get_majorticklocs()))
    beside = _GAP + _LETTER * max((letters(line) for name in names for line in name.split("\n")), default=0)
    below = 1.5 * _GAP + _LINE
    left, bottom = beside + _GAP + _LINE * _lines([ax.get_ylabel()]), below + _GAP + _LINE * _lines([ax.get_xlabel()])
    legend, ruler = ax.get_legend(), _Renderer(figure, io.StringIO())
    top = 0.2 if legend is None else legend.get_window_extent(ruler).height / figure.dpi + _GAP
    width, height = SIZE[0] - left - 0.2, SIZE[1] - bottom - top
    if ax.yaxis_inverted():  # a list of names, which needs room for each
        height = max((0.1 + 0.14 * _lines(names)) * (len(names) + 0.2), 0.9)
    figure.set_figheight(whole := bottom + height + top)
    ax.set_position((left / SIZE[0], bottom / whole, width / SIZE[0], height / whole))
    ax.xaxis.set_label_coords(0.5, -(below + _GAP / 2) / height)
    ax.yaxis.set_label_coords(-(beside + _GAP / 2) / width, 0.5)


def _lines(texts: Iterable[str]) -> int:
    return max((text.count("\n") + 1 for text in texts if text), default=0)
