"""A run's charts along time or use."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from fleetrel.experiments.estimation.metrics import metric_named
from fleetrel.experiments.studies.run import Result
from fleetrel.report.charts import style
from fleetrel.report.charts.style import BLUE, GREY, ORANGE, RED, band, begin, finish
from fleetrel.report.digits import Scale


def _steps(result: Result, metric: str) -> tuple[pd.Series, pd.DataFrame, str]:
    rows = result.timeline[result.timeline["metric"] == metric]
    unit, days = style.time_unit(rows["end_day"].max())
    return (rows["start_day"] + rows["end_day"]) / 2 / days, rows, unit


def availability(result: Result, ax: Axes | None = None) -> Axes:
    ax, (x, rows, unit) = begin(ax), _steps(result, "availability")
    known = rows["mean"].notna()
    band(ax, x[known], rows[known], 100)
    ax.set_xlim(left=0)
    return finish(ax, unit, "Availability (%)")


def bays(result: Result, ax: Axes | None = None) -> Axes:
    ax, legend = begin(ax), []
    for metric, name, color in (("bays_busy", "Bays busy when open", BLUE), ("queue", "Stopped, in the queue", ORANGE)):
        x, rows, unit = _steps(result, metric)
        known = rows["mean"].notna()
        legend.append((band(ax, x[known], rows[known], color=color), name))
    if result.about.bays:
        legend.append((ax.axhline(result.about.bays, color=GREY, linestyle="--", linewidth=1), "Bays"))
    ax.set_xlim(left=0)
    ax.set_ylim(bottom=0)
    return finish(ax, unit, "Vehicles", legend)


def budget(result: Result, ax: Axes | None = None) -> Axes:
    """Each year's median cost, and the spread from P10 to P90. A last, shorter year is paler."""
    ax, years = begin(ax), result.budget.pivot(index="year", columns="percentile", values="cost")
    whole = result.budget.groupby("year")["length_years"].first() > 0.999
    columns = ax.bar(years.index, years["P50"], 0.62, color=[BLUE if each else style.SKY for each in whole])
    spread = ax.vlines(years.index, years["P10"], years["P90"], color=style.BLACK, linewidth=1.5)
    style.plain_ticks(ax.xaxis, whole=True)
    ax.set_xlim(0.4, len(years) + 0.6)
    legend = [(columns[0], "P50"), (spread, "P10 to P90"), *([] if whole.all() else [(columns[-1], "Part of a year")])]
    return finish(ax, "Year", Scale(result.about.currency).axis("Cost"), legend)


def failure_flow(result: Result, ax: Axes | None = None) -> Axes:
    ax, rows = begin(ax), result.mileage
    unit = rows["unit"].iloc[0]
    edges = pd.concat([rows, rows.tail(1).assign(start=rows["end"].iloc[-1])])
    band(ax, edges["start"], edges, drawstyle="steps-post")
    ax.set_xlim(left=0)
    ax.set_ylim(0, 1.3 * rows["mean"].max() or 1)
    return finish(ax, "Odometer (km)" if unit == "km" else "Hour meter (h)", f"Failures per 1,000 {unit}")


def survival(result: Result, ax: Axes | None = None) -> Axes:
    """The chance of running so far with no stopping failure, and the B10 life."""
    ax, rows, b10 = begin(ax), result.survival, result.b10_life["mean"]
    unit = rows["unit"].iloc[0]
    band(ax, rows["use"], rows, 100, drawstyle="steps-post")
    legend = [(ax.plot(b10, 90, "o", color=RED)[0], f"B10: {Scale(unit).rough(b10)}")] if np.isfinite(b10) else []
    ax.set_xlim(left=0)
    ax.set_ylim(0, 103)
    return finish(ax, "Distance (km)" if unit == "km" else "Running time (h)", "Chance of no stop (%)", legend)


def histories(result: Result, ax: Axes | None = None) -> Axes:
    ax, rows = begin(ax), result.histories
    names, end = list(rows["vehicle"].unique()), rows["end_day"].max()
    (unit, days), legend = style.time_unit(end), []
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
            y = place[spells.index]
            corners = np.stack(
                [np.c_[x / days, y + s * height / 2] for x, s in ((left, -1), (left, 1), (right, 1), (right, -1))], 1
            )
            legend.append(
                (ax.add_collection(PolyCollection(list(corners), color=color, linewidth=0)), cause.capitalize())
            )
    ax.set_xlim(0, end / days)
    ax.grid(False)
    return finish(ax, unit, legend=legend)


def convergence(result: Result, ax: Axes | None = None) -> Axes:
    ax, legend = begin(ax), []
    for (metric, rows), color in zip(result.convergence.groupby("metric"), style.PALETTE, strict=False):
        if final := rows["mean"].iloc[-1]:
            gaps = rows[["mean", "low", "high"]] / final - 1
            legend.append((band(ax, rows["replications"], gaps, 100, color), metric_named(str(metric)).label))
    ax.set_xscale("log")
    style.log_ticks(ax.xaxis)
    return finish(ax, "Replications", "From the final estimate (%)", legend)
