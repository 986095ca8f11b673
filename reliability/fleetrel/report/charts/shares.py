"""A run's bar charts: by cause, category, element, system, type, service, workshop, shelf and weekday."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from fleetrel.errors import InputError
from fleetrel.report import written
from fleetrel.report.charts import style
from fleetrel.report.charts.style import BLUE, GREEN, GREY, MOST_BARS, ORANGE, SKY, bars, begin, finish
from fleetrel.report.digits import Scale
from fleetrel.report.metrics import figure_named, in_words, shown
from fleetrel.studies.constants import KEEPS_UP
from fleetrel.studies.run import Result
from fleetrel.studies.sampling.metrics import find_metric


def _largest_first(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows["mean"].abs() > 0].sort_values("mean", ascending=False)


def _of(frame: pd.DataFrame, metric: str) -> pd.DataFrame:
    return frame[(frame["metric"] == metric) & frame["mean"].notna()]


def downtime(result: Result, ax: Axes | None = None) -> Axes:
    """A run's downtime by cause."""
    ax, rows = begin(ax), _largest_first(result.downtime)
    bars(ax, [in_words(name) for name in rows.index], rows)
    return finish(ax, "Downtime (h)")


def costs(result: Result, ax: Axes | None = None) -> Axes:
    """A run's cost by category. Refunds are negative."""
    ax, rows = begin(ax), _largest_first(result.costs)
    bars(ax, [in_words(name) for name in rows.index], rows, color=np.where(rows["mean"] < 0, GREEN, BLUE))
    return finish(ax, Scale(result.about.currency).axis("Cost"))


def pareto(result: Result, metric: str = "cost", ax: Axes | None = None) -> Axes:
    """Elements and services by failures, road_calls, downtime_hours or cost, with the cumulative share of the total."""
    ax, rows = begin(ax), _largest_first(_of(result.elements, find_metric(metric).name).query("kind != 'fleet'"))
    shares, rows = rows["mean"].cumsum() / rows["mean"].sum(), rows.head(MOST_BARS)
    service = rows["kind"] == "service"
    names = list(rows["element"].mask(service, rows["element"] + " (service)"))
    bars(ax, names, rows, color=np.where(service, SKY, BLUE))
    ax.text(1, 1, "Cumulative share", transform=ax.transAxes, ha="right", va="bottom", color=GREY, size=8.5)
    for place, share in enumerate(shares[:MOST_BARS]):
        ax.text(
            1, place, f"{share:.0%}", transform=ax.get_yaxis_transform(), ha="right", va="center", color=GREY, size=8.5
        )
    ax.margins(x=0.14)
    return finish(ax, shown(result.about, metric).axis_title)


def systems(result: Result, metric: str = "cost", ax: Axes | None = None) -> Axes:
    """A run's systems by stops, road_calls, downtime_hours or cost. Those within another are paler."""
    ax, rows = begin(ax), _largest_first(_of(result.systems, metric)).head(MOST_BARS)
    if rows.empty:
        raise InputError(f"no system has any '{metric}' in this run; group elements under `systems`")
    names = [f"{name} (in {outer})" if outer else name for name, outer in rows[["system", "within"]].to_numpy()]
    bars(ax, names, rows, color=np.where(rows["within"] == "", BLUE, SKY))
    return finish(ax, shown(result.about, figure_named(metric)).axis_title)


def unavailability(result: Result, ax: Axes | None = None) -> Axes:
    """The share of time for which a part is failed, for a run's elements whose failures needn't stop a vehicle."""
    ax, rows = begin(ax), _largest_first(_of(result.elements, "unavailability"))
    rows = rows[rows["element"].isin(written.elements_that_may_run_failed(result.about))][:MOST_BARS]
    hidden = rows["element"].isin(written.elements_with(result.about, "hidden"))
    names = list(rows["element"].mask(hidden, rows["element"] + " (hidden)"))
    bars(ax, names, rows, 100, np.where(hidden, ORANGE, BLUE))
    return finish(ax, "Time spent failed (%)")


def types(result: Result, metric: str = "availability", ax: Axes | None = None) -> Axes:
    """One metric for each of a run's vehicle types."""
    ax, rows, scale = begin(ax), _of(result.types, find_metric(metric).name)[:MOST_BARS], shown(result.about, metric)
    style.labelled_bars(ax, list(rows["type"]), rows, scale)
    return finish(ax, scale.axis_title)


def services(result: Result, ax: Axes | None = None) -> Axes:
    """The share of each of a run's services that start on time."""
    ax, rows = begin(ax), _of(result.elements, "on_time").sort_values("mean")[:MOST_BARS]
    bars(ax, list(rows["element"]), rows, 100, np.where(rows["mean"] < KEEPS_UP, ORANGE, BLUE))
    line = ax.axvline(100 * KEEPS_UP, color=style.BLACK, linestyle="--", linewidth=1)
    ax.set_xlim(0, 100)
    return finish(ax, "Started on time (%)", legend=[(line, f"{KEEPS_UP:.0%}")])


def workshops(result: Result, ax: Axes | None = None) -> Axes:
    """The utilisation of bays and of mechanics in each of a run's workshops."""
    kinds = {
        "Bays": _of(result.workshops, "bay_utilisation"),
        "Mechanics": _of(result.workshops, "mechanic_utilisation"),
    }
    names = list(dict.fromkeys(name for rows in kinds.values() for name in rows["workshop"]))[:MOST_BARS]
    pairs = {kind: rows.set_index("workshop").reindex(names) for kind, rows in kinds.items() if len(rows)}
    legend = style.paired_bars(ax := begin(ax), names, pairs, 100)
    ax.set_xlim(0, max(100, ax.get_xlim()[1]))
    return finish(ax, "Utilisation (%)", legend=legend)


def stock(result: Result, ax: Axes | None = None) -> Axes:
    """The fill rate of each of a run's shelves."""
    ax, rows = begin(ax), _of(result.stock, "fill_rate").sort_values("mean").head(MOST_BARS)
    shelves = rows.filter(["element", "option", "store"]).to_numpy()
    bars(ax, [f"{name} ({' at '.join(where)})" for name, *where in shelves], rows, 100)
    ax.set_xlim(0, 100)
    return finish(ax, "In stock when asked for (%)")


def pull_outs(result: Result, ax: Axes | None = None) -> Axes:
    """By weekday, the share of a run's days on which the pull-out is missed."""
    ax, made = begin(ax), result.pull_outs
    missed = pd.DataFrame({"mean": 1 - made["mean"], "low": 1 - made["high"], "high": 1 - made["low"]})
    style.columns(ax, np.arange(len(made)), missed, 100, ORANGE)
    ax.set_xticks(np.arange(len(made)), [day[:3] for day in made["weekday"]])
    return finish(ax, "", "Days missed (%)")
