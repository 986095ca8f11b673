"""A run's charts along time. Where the scenario has a `start`, they show dates."""

from collections.abc import Iterable
from datetime import UTC
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import dates
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from fleetrel.errors import InputError, suggest
from fleetrel.report.charts import style
from fleetrel.report.charts.style import BLUE, GREY, ORANGE, band, begin, finish
from fleetrel.report.digits import span_in_words
from fleetrel.studies.run import Result

_MOST_DATED_DAYS = 36_600
_DATE_FORMATS = {  # for ticks that are years, months, days, hours, minutes and seconds apart
    "formats": ["%Y", "%b", "%d %b", "%H:%M", "%H:%M", "%H:%M:%S"],
    "zero_formats": ["", "%b %Y", "%d %b", "%d %b", "%H:%M", "%H:%M"],
}


class _TimeAxis:
    """Puts days from the horizon's start on the x axis: as dates, or else in a unit that suits their span."""

    def __init__(self, ax: Axes, result: Result, days: float) -> None:
        self.title, self._days = ("Years", 365.0) if days > 800 else ("Days", 1.0) if days > 4 else ("Hours", 1 / 24)
        self._start = 0.0
        if "date" in result.timeline and days <= _MOST_DATED_DAYS:
            self.title, self._days = "", 1.0
            self._start = dates.date2num(np.datetime64(result.timeline["date"].iloc[0]))  # type: ignore[no-untyped-call]
            locator = dates.AutoDateLocator(UTC, minticks=3, maxticks=7)  # type: ignore[no-untyped-call]
            ax.xaxis.set_major_locator(locator)
            labels = dates.ConciseDateFormatter(locator, UTC, show_offset=False, **_DATE_FORMATS)  # type: ignore[no-untyped-call]
            ax.xaxis.set_major_formatter(labels)
        ax.set_xlim(self.at(0.0), self.at(days))

    def at(self, days: Any) -> Any:
        return self._start + days / self._days


def _lines(
    ax: Axes, result: Result, frame: pd.DataFrame, lines: Iterable[tuple[str, str, str]], factor: float = 1.0
) -> tuple[str, list[tuple[Any, str]]]:
    """Draw each line, given as its metric, name and colour. Returns the x axis's title and the legend."""
    axis, legend = _TimeAxis(ax, result, result.timeline["end_day"].max()), []
    for metric, name, color in lines:
        if len(rows := frame[(frame["metric"] == metric) & frame["mean"].notna()]):
            days = rows["end_day"] if metric == "point_availability" else (rows["start_day"] + rows["end_day"]) / 2
            legend.append((band(ax, axis.at(days), rows, factor, color), name))
    return axis.title, legend


def availability(result: Result, ax: Axes | None = None) -> Axes:
    """A run's availability in each step."""
    title, _ = _lines(ax := begin(ax), result, result.timeline, [("availability", "", BLUE)], 100)
    style.no_ticks_past_100(ax.yaxis)
    return finish(ax, title, "Availability (%)")


def point_availability(result: Result, ax: Axes | None = None) -> Axes:
    """A(t): the share of a run's vehicles that are up at each step's end."""
    title, _ = _lines(ax := begin(ax), result, result.timeline, [("point_availability", "", BLUE)], 100)
    style.no_ticks_past_100(ax.yaxis)
    return finish(ax, title, "Vehicles up (%)")


def bays(result: Result, ax: Axes | None = None) -> Axes:
    """A run's busy bays, and the stopped vehicles that wait for one."""
    lines = ("bays_busy", "Bays busy when open", BLUE), ("queue", "Stopped, in the queue", ORANGE)
    title, legend = _lines(ax := begin(ax), result, result.timeline, lines)
    if result.about.bays:
        legend.append((ax.axhline(result.about.bays, color=GREY, linestyle="--", linewidth=1), "Bays"))
    return finish(style.from_zero(ax), title, "Vehicles", legend)


def mechanics(result: Result, ax: Axes | None = None) -> Axes:
    """A run's mechanics at work and, where they are counted, those on shift."""
    lines = ("mechanics_busy", "At work on a job", BLUE), ("mechanics_paid", "On shift", GREY)
    title, legend = _lines(ax := begin(ax), result, result.timeline, lines)
    return finish(style.from_zero(ax), title, "Mechanics", legend)


def backlog(result: Result, ax: Axes | None = None) -> Axes:
    """A run's services that are due and not begun."""
    title, _ = _lines(ax := begin(ax), result, result.timeline, [("backlog", "", BLUE)])
    return finish(style.from_zero(ax), title, "Services due")


def change_outs(result: Result, element: str, ax: Axes | None = None) -> Axes:
    """One element's failures and planned replacements in each step of a run."""
    rows = result.change_outs[result.change_outs["element"] == element]
    if rows.empty:
        raise InputError(f"there are no change-outs of '{element}'; {suggest(element, result.change_outs['element'])}")
    lines = ("failures", "Failures", ORANGE), ("planned_replacements", "Planned replacements", BLUE)
    seen = set(rows["metric"][rows["mean"] > 0])
    days = rows["end_day"] - rows["start_day"]
    to_whole_step = days.iloc[0] / days  # the last step may be shorter
    rows = rows.assign(**{end: rows[end] * to_whole_step for end in ("mean", "low", "high")})
    title, legend = _lines(ax := begin(ax), result, rows, [line for line in lines if line[0] in seen])
    return finish(style.from_zero(ax), title, f"Parts in {span_in_words(days.iloc[0])}", legend)


def histories(result: Result, ax: Axes | None = None) -> Axes:
    """Some vehicles' visits early in a run's first replication."""
    ax, rows = begin(ax), result.histories
    names, end = list(rows["vehicle"].unique()), rows["end_day"].max()
    axis, legend = _TimeAxis(ax, result, end), []
    place = rows["vehicle"].map(dict(zip(names, style.rows_axis(ax, names), strict=True)))
    looks = {
        "up": (style.FAINT, 0.5),
        "planned work": (style.SKY, 0.5),
        "failure": (ORANGE, 0.7),
        "road call": (style.BLACK, 0.7),
    }
    for cause, (color, height) in looks.items():
        if len(spells := rows[rows["cause"] == cause]):
            left, right = spells["start_day"], np.maximum(spells["end_day"], spells["start_day"] + end / 250)
            y, sides = place[spells.index], ((left, -1), (left, 1), (right, 1), (right, -1))
            corners = np.stack([np.c_[axis.at(x), y + side * height / 2] for x, side in sides], 1)
            drawn = ax.add_collection(PolyCollection(list(corners), color=color, linewidth=0))
            legend.append((drawn, cause.capitalize()))
    ax.grid(False)
    return finish(ax, axis.title, legend=legend)
