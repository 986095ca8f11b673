"""A run's bar charts: where downtime, cost and failures come from."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from fleetrel.experiments.estimation.metrics import find_metric
from fleetrel.experiments.studies.run import Result
from fleetrel.report.charts import style
from fleetrel.report.charts.style import BLUE, GREY, MOST_BARS, ORANGE, bars, begin, finish
from fleetrel.report.digits import Scale


def _largest_first(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows["mean"] > 0].sort_values("mean", ascending=False)


def downtime(result: Result, ax: Axes | None = None) -> Axes:
    ax, rows = begin(ax), _largest_first(result.downtime)
    bars(ax, list(rows.index), rows)
    return finish(ax, "Downtime (h)")


def costs(result: Result, ax: Axes | None = None) -> Axes:
    ax, rows = begin(ax), _largest_first(result.costs)
    bars(ax, list(rows.index), rows)
    return finish(ax, Scale(result.about.currency).axis("Cost"))


def pareto(result: Result, metric: str = "cost", ax: Axes | None = None) -> Axes:
    """Elements and services by failures, downtime_hours or cost, each with the running share of their total."""
    ax, frame = begin(ax), result.elements
    rows = _largest_first(frame[(frame["metric"] == find_metric(metric).name) & (frame["kind"] != "fleet")])
    shares, rows = rows["mean"].cumsum() / rows["mean"].sum(), rows.head(MOST_BARS)
    service = rows["kind"] == "service"
    names = [name + " (service)" * each for name, each in zip(rows["element"], service, strict=True)]
    bars(ax, names, rows, color=np.where(service, style.SKY, BLUE))
    for place, (end, share) in enumerate(zip(rows[["mean", "high"]].max(axis=1), shares, strict=False)):
        ax.annotate(f"{share:.0%}", (end, place), (4, 0), textcoords="offset points", va="center", color=GREY, size=8.5)
    ax.margins(x=0.14)
    return finish(ax, Scale.of(metric, result.about.currency).axis(find_metric(metric).label))


def stock(result: Result, ax: Axes | None = None) -> Axes:
    ax, frame = begin(ax), result.stock
    rows = frame[(frame["metric"] == "fill_rate") & frame["mean"].notna()].sort_values("mean").head(MOST_BARS)
    bars(ax, [f"{name} ({option})" for name, option in zip(rows["element"], rows["option"], strict=True)], rows, 100)
    ax.set_xlim(0, 100)
    return finish(ax, "Claims met at once (%)")


def vehicles_up(result: Result, type: str | None = None, ax: Axes | None = None) -> Axes:
    """How much of the time each number of a type's vehicles is up, against the number required."""
    ax, frame = begin(ax), result.vehicles_up
    rows = frame[frame["type"] == (type or frame["type"].iloc[0])]
    rows, required = rows[rows["mean"] > rows["mean"].max() / 2000], int(rows["required"].iloc[0])
    colors, whiskers = (
        np.where(rows["up"] < required, ORANGE, BLUE),
        style.reaches(rows, 100) if len(rows) < 40 else None,
    )
    ax.bar(rows["up"], 100 * rows["mean"], 0.8 if len(rows) < 40 else 1, color=colors, yerr=whiskers)
    line = ax.axvline(required - 0.5, color=style.BLACK, linestyle="--", linewidth=1)
    style.plain_ticks(ax.xaxis, whole=True)
    return finish(ax, "Vehicles up", "Share of running hours (%)", [(line, f"{required:,} required")])
