"""Charts of a back-test and of a plan."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from fleetrel.errors import InputError, suggest
from fleetrel.fitting import Fit
from fleetrel.forecasting.backtest import WHOLE_FLEET, Backtest
from fleetrel.forecasting.backtest.result import METRIC_LABELS, MISSED
from fleetrel.forecasting.planning import WorkPlan
from fleetrel.forecasting.planning.futures import PART
from fleetrel.report.charts import style
from fleetrel.report.charts.style import BLACK, BLUE, MOST_BARS, ORANGE, RED, SKY, begin, finish


def recorded(result: Backtest | Fit, metric: str = "failures", ax: Axes | None = None) -> Axes:
    """One `metric` of a back-test's `result`, for the elements that were missed and then the largest, on `ax`."""
    summary = result.summary if isinstance(result, Backtest) else result.backtested
    if summary is None:
        raise InputError("this fit has no back-test; draw the result of fleetrel.backtest")
    if metric not in set(summary["metric"]):
        raise InputError(f"the back-test has no '{metric}'; {suggest(metric, summary['metric'])}")
    rows = summary[(summary["metric"] == metric) & (summary["element"] != WHOLE_FLEET)]
    rows = rows.assign(missed=rows["verdict"] == MISSED, size=rows[["recorded", "mean"]].max(axis=1)).query("size > 0")
    rows = rows.sort_values(["missed", "size"], ascending=False).head(MOST_BARS)
    ax = begin(ax)
    places, missed = style.rows_axis(ax, rows["element"].tolist()), rows["missed"].to_numpy()
    ranges = ax.barh(places, rows["high"] - rows["low"], 0.55, rows["low"], color=SKY, edgecolor=SKY, linewidth=1)
    legend: list[tuple[Artist, str]] = [(ranges[0] if len(rows) else ax.patch, "Simulated, 90%")]
    for own, marker, color, label in ((~missed, "o", BLACK, "Recorded"), (missed, "D", RED, "Recorded, and missed")):
        if own.any():
            legend.append((ax.plot(rows["recorded"][own], places[own], marker, color=color, markersize=4.5)[0], label))
    ax.set_xlim(0, 1.05 * np.max(rows[["recorded", "high"]].to_numpy(), initial=0.0) or 1)
    return finish(ax, METRIC_LABELS[metric], "", legend)


def due_by_week(plan: WorkPlan, ax: Axes | None = None) -> Axes:
    """The services and replacements of a `plan` in each of its weeks, on `ax`."""
    ax, weeks = begin(ax), np.arange(-(-plan.days // 7))
    legend, below = [], np.zeros(len(weeks))
    for kind, color in (("service", BLUE), ("replacement", ORANGE)):
        if len(days := plan.due["day"][plan.due["kind"] == kind]):
            jobs = np.bincount((days // 7).astype(int), minlength=len(weeks))
            legend.append((ax.bar(weeks + 1, jobs, 0.7, below, color=color), f"{kind.capitalize()}s"))
            below = below + jobs
    for axis in (ax.xaxis, ax.yaxis):
        style.plain_ticks(axis, whole=True)
    ax.set_xlim(0.4, len(weeks) + 0.6)
    return finish(ax, f"Week from {plan.start}", "Jobs", legend)


def riskiest(plan: WorkPlan, ax: Axes | None = None) -> Axes:
    """Each element's parts in a `plan` that are likeliest to fail, on `ax`."""
    ax, rows = begin(ax), plan.riskiest(MOST_BARS).rename(columns={"chance": "mean"})
    names = [f"{vehicle}: {plan.part_name(name, position)}" for vehicle, name, position in rows[PART].to_numpy()]
    style.bars(ax, names, rows, 100)
    return finish(ax, f"Chance of failing within {plan.days:,} days (%)")
