"""A run's charts of how outcomes spread: over periods, with use, and as replications are added."""

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from fleetrel.errors import InputError
from fleetrel.report import written
from fleetrel.report.charts import style
from fleetrel.report.charts.style import BLACK, BLUE, ORANGE, RED, SKY, band, begin, finish
from fleetrel.report.digits import SHARE
from fleetrel.report.metrics import distance, shown
from fleetrel.studies.run import Result


def periods(result: Result, ax: Axes | None = None) -> Axes:
    """The spread of availability in a run's single periods, beside its mean and any guarantee."""
    if result.periods.empty:
        raise InputError("this run has no whole period whose availability was noted")
    ax, shares = begin(ax), result.periods["availability"].to_numpy()
    (low, median, high), mean = 100 * shares, result.summary.loc[["availability"]]
    places = style.rows_axis(ax, [f"A single {result.periods['period'].iloc[0]}", "The mean of all"])
    ax.use_sticky_edges = False
    legend: list[tuple[Artist, str]] = [
        (ax.barh(places[0], high - low, 0.4, low, color=SKY)[0], "P10 to P90"),
        (ax.plot(median, places[0], "|", color=BLACK, markersize=16, markeredgewidth=2)[0], "P50"),
    ]
    ax.errorbar(100 * mean["mean"], places[1:], xerr=style.whiskers(mean, 100), fmt="o", color=BLUE, ecolor=BLACK, lw=1)
    for share, shift, side in ((shares[0], -4, "right"), (shares[-1], 4, "left")):
        style.mark(ax, SHARE.rough(share), 100 * share, places[0], shift, side)
    if (promise := written.promised_availability(result.about)) is not None:
        legend.append((ax.axvline(100 * promise, color=RED, linestyle="--"), f"Guarantee: {100 * promise:g}%"))
    ax.margins(x=0.22)
    style.no_ticks_past_100(ax.xaxis)
    return finish(ax, "Availability (%)", legend=legend)


def vehicles_up(result: Result, type: str | None = None, ax: Axes | None = None) -> Axes:
    """How much of the time each number of a type's vehicles is up, against the number required."""
    ax, frame = begin(ax), result.vehicles_up
    rows = frame[frame["type"] == (type or frame["type"].iloc[0])]
    rows, required = rows[rows["mean"] > rows["mean"].max() / 2000], int(rows["required"].iloc[0])
    style.columns(ax, rows["up"], rows, 100, np.where(rows["up"] < required, ORANGE, BLUE))
    line = ax.axvline(required - 0.5, color=BLACK, linestyle="--", linewidth=1)
    style.plain_ticks(ax.xaxis, whole=True)
    return finish(ax, "Vehicles up", "Share of running hours (%)", [(line, f"{required:,} required")])


def failure_flow(result: Result, ax: Axes | None = None) -> Axes:
    """A run's failures for each 1,000 of distance or running hours, by the vehicle's use since new."""
    ax, rows = begin(ax), result.mileage
    use = distance(result.about, rows["unit"].iloc[0])
    edges = pd.concat([rows, rows.tail(1).assign(start=rows["end"].iloc[-1])])
    band(ax, use.factor * edges["start"], edges, 1 / use.factor, drawstyle="steps-post")
    ax.set_xlim(left=0)
    ax.set_ylim(0, 1.3 * rows["mean"].max() / use.factor or 1)
    return finish(ax, use.axis("Hour meter" if use.unit == "h" else "Odometer"), f"Failures per 1,000 {use.unit}")


def survival(result: Result, ax: Axes | None = None) -> Axes:
    """The chance of running so far with no stopping failure, and the B10 life."""
    ax, rows, b10 = begin(ax), result.survival, result.b10_life["mean"]
    use, legend = distance(result.about, rows["unit"].iloc[0]), []
    band(ax, use.factor * rows["use"], rows, 100, drawstyle="steps-post")
    if np.isfinite(b10):
        legend.append((ax.plot(use.factor * b10, 90, "o", color=RED)[0], f"B10: {use.rough(b10)}"))
    ax.set_xlim(left=0)
    ax.set_ylim(0, 103)
    return finish(ax, use.axis("Running time" if use.unit == "h" else "Distance"), "Chance of no stop (%)", legend)


def convergence(result: Result, ax: Axes | None = None) -> Axes:
    """A run's main estimates as replications were added."""
    ax, legend = begin(ax), []
    for (metric, rows), color in zip(result.convergence.groupby("metric"), style.PALETTE, strict=False):
        if final := rows["mean"].iloc[-1]:
            gaps = rows[["mean", "low", "high"]] / final - 1
            legend.append((band(ax, rows["replications"], gaps, 100, color), shown(result.about, str(metric)).title))
    ax.set_xscale("log")
    style.log_ticks(ax.xaxis)
    return finish(ax, "Replications", "From the final estimate (%)", legend)
