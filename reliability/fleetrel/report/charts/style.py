"""The look that all charts share. It is set on each axes, so matplotlib's own settings are left alone."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import to_rgba
from matplotlib.ticker import Formatter, LogLocator, MaxNLocator, NullLocator

from fleetrel.report.digits import Scale, number

# Okabe and Ito's colours, which people with any common colour blindness can tell apart
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
SKY, PURPLE, BLACK = "#56B4E9", "#CC79A7", "#222222"
PALETTE = (BLUE, ORANGE, GREEN, PURPLE, RED, SKY, BLACK)
GREY, FAINT = "#5f6b76", "#e3e7eb"
SIZE = (5.2, 3.1)
MOST_BARS = 14
_LINE_LENGTH = 24
_WHISKERS = {"ecolor": BLACK, "elinewidth": 1}
_LEGEND: dict[str, Any] = {"loc": "lower right", "bbox_to_anchor": (1, 1), "frameon": False, "fontsize": 9}
_LEGEND |= {"borderaxespad": 0.2, "columnspacing": 1.2, "handlelength": 1.4}


class Compact(Formatter):
    """Ticks such as 1.5M and 20k."""

    _largest = 0.0

    def __call__(self, x: float, pos: int | None = None) -> str:
        for size, suffix in ((1e9, "bn"), (1e6, "M"), (1e4, "k")):
            if self._largest >= size:
                return number(x / (1e3 if suffix == "k" else size), 7) + suffix if x else "0"
        return number(x if abs(x) > 1e-12 * self._largest else 0, 7)

    def set_locs(self, locs: Any) -> None:
        self._largest = float(np.max(np.abs(locs), initial=0))


def begin(ax: Axes | None) -> Axes:
    """Return `ax`, or new axes, in the shared look."""
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.subplots(figsize=SIZE, layout="constrained", facecolor="white")[1]
    ax.set_facecolor("white")
    ax.spines[["top", "right", "left"]].set_visible(False)
    ax.spines["bottom"].set_color(GREY)
    ax.tick_params(length=0, labelsize=9.5, colors=_ink(ax, BLACK))
    ax.tick_params("x", pad=6)  # clear of the y axis's lowest label
    ax.set_axisbelow(True)
    ax.grid(axis="y", color=FAINT)
    for axis in (ax.xaxis, ax.yaxis):
        plain_ticks(axis)
    return ax


def _ink(ax: Axes, color: str) -> str:
    """The colour of text around the axes, which may stand in a user's dark figure."""
    *paper, opacity = to_rgba(ax.figure.get_facecolor())
    return "white" if opacity and sum(paper) < 1.5 else color


def plain_ticks(axis: Axis, *, whole: bool = False) -> None:
    axis.set_major_locator(
        MaxNLocator(8 if whole else 6, steps=[1, 2, 2.5, 5, 10], integer=whole, min_n_ticks=1 if whole else 2)
    )
    axis.set_major_formatter(Compact())


def finish(ax: Axes, x: str = "", y: str = "", legend: Sequence[tuple[Any, str]] = ()) -> Axes:
    """Label the axes. Users' names are never read as mathematics."""
    ax.set_xlabel(wrapped(x, 60), color=_ink(ax, GREY), fontsize=9.5, parse_math=False)
    ax.set_ylabel(wrapped(y, 36), color=_ink(ax, GREY), fontsize=9.5, parse_math=False)
    if legend:
        handles, labels = zip(*legend, strict=True)
        widths = [letters(label) + 5 for label in labels]
        columns = len(labels) if sum(widths) <= 62 else max(62 // max(widths), 1)
        names = [wrapped(label, 56) for label in labels]
        for text in ax.legend(handles, names, ncols=columns, labelcolor=_ink(ax, "black"), **_LEGEND).get_texts():
            text.set_parse_math(False)
    return ax


def letters(text: str) -> int:
    """A wide letter, as in Chinese, counts as two."""
    return sum(1 + (char > "\u2e7f") for char in text)


def wrapped(text: str, length: int = _LINE_LENGTH) -> str:
    """Broken after spaces and dots."""
    lines = [""]
    for word in re.findall(rf"[^ .]{{1,{length}}}[ .]*|[ .]+", text):
        if lines[-1] and letters((lines[-1] + word).rstrip()) > length:
            lines.append("")
        lines[-1] += word
    return "\n".join(line.rstrip() for line in lines[:3]) + "…" * (len(lines) > 3)


def rows_axis(ax: Axes, names: Sequence[str]) -> Any:
    """Make the y axis a list of names, from the top. Returns their places."""
    places = np.arange(len(names))
    ax.set_yticks(places, [wrapped(str(name)) for name in names], parse_math=False)
    ax.set_ylim(len(names) - 0.4, -0.6)
    ax.grid(axis="y", visible=False)
    ax.grid(axis="x", color=FAINT)
    return places


def whiskers(rows: pd.DataFrame, factor: float = 1.0) -> Any:
    """How far each interval goes below and above its mean, as matplotlib wants it."""
    spans = factor * np.array([rows["mean"] - rows["low"], rows["high"] - rows["mean"]], dtype=float)
    return np.nan_to_num(spans, posinf=0.0).clip(min=0)


def bars(ax: Axes, names: Sequence[str], rows: pd.DataFrame, factor: float = 1.0, color: Any = BLUE) -> None:
    """A bar with whiskers for each name."""
    places = rows_axis(ax, names)
    ax.barh(places, factor * rows["mean"], 0.62, xerr=whiskers(rows, factor), color=color, error_kw={**_WHISKERS})


def labelled_bars(ax: Axes, names: Sequence[str], rows: pd.DataFrame, scale: Scale) -> None:
    """With each one's value, for bars that differ by little."""
    bars(ax, names, rows, scale.factor)
    ends = scale.factor * rows["mean"].to_numpy() + whiskers(rows, scale.factor)[1]
    for place, row in enumerate(rows.to_dict("records")):
        mark(ax, scale.value(row), ends[place], place, 4, "left")
    ax.margins(x=0.3)
    if scale.unit == "%":
        ax.set_xticks(range(0, 101, 20))


def paired_bars(
    ax: Axes, names: Sequence[str], sides: Mapping[str, pd.DataFrame], factor: float
) -> list[tuple[Any, str]]:
    """For each name, a bar from each of two frames. Returns the legend."""
    places, legend = rows_axis(ax, names), []
    for (side, rows), color, shift in zip(sides.items(), (BLUE, ORANGE), (-0.19, 0.19), strict=False):
        look: dict[str, Any] = {"xerr": whiskers(rows, factor), "error_kw": {"elinewidth": 0.8}}
        legend.append((ax.barh(places + shift, factor * rows["mean"].fillna(0), 0.38, color=color, **look), side))
    return legend


def columns(ax: Axes, x: Any, rows: pd.DataFrame, factor: float = 1.0, color: Any = BLUE) -> None:
    """Upright bars, with whiskers where there is room."""
    width, spans = (0.7, whiskers(rows, factor)) if len(rows) < 40 else (1, None)
    ax.bar(x, factor * rows["mean"], width, yerr=spans, color=color, error_kw={**_WHISKERS})


def mark(ax: Axes, text: str, x: float, y: float, shift: float, side: str) -> None:
    """Write a value so many points beside its place."""
    look = {"ha": side, "va": "center", "color": GREY, "size": 8.5, "parse_math": False}
    ax.annotate(text, (x, y), (shift, 0), textcoords="offset points", **look)  # type: ignore[arg-type]


def band(ax: Axes, x: Any, rows: pd.DataFrame, factor: float = 1.0, color: str = BLUE, **line: Any) -> Any:
    """A line with its interval. Returns the line."""
    step = "post" if line.get("drawstyle") == "steps-post" else None
    low, high = (factor * rows[end].to_numpy(dtype=float) for end in ("low", "high"))
    ax.fill_between(np.asarray(x, dtype=float), low, high, color=color, alpha=0.18, linewidth=0, step=step)  # type: ignore[arg-type]
    return ax.plot(x, factor * rows["mean"], color=color, linewidth=1.8, **line)[0]


def no_ticks_past_100(axis: Axis) -> None:
    """For an `axis` of percentages, whose margin may reach further."""
    low, high = axis.get_view_interval()
    axis.set_ticks([tick for tick in axis.get_majorticklocs() if low <= tick <= min(high, 100 + 1e-9)])


def from_zero(ax: Axes) -> Axes:
    ax.set_ylim(0, 1.08 * ax.get_ylim()[1])
    return ax


def log_ticks(axis: Axis) -> None:
    """Plain numbers on a logarithmic axis."""
    low, high = axis.get_view_interval()
    steps = (1.0,) if high > 300 * low else (1.0, 2.0, 5.0) if high > 6 * low else (1.0, 1.5, 2.0, 3.0, 5.0, 7.0)
    axis.set_major_locator(LogLocator(subs=steps))
    axis.set_major_formatter(lambda x, _: f"{number(x / 1000)}k" if x >= 1e4 else number(x))
    axis.set_minor_locator(NullLocator())
