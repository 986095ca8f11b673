"""Charts for comparisons, sweeps, searches and sensitivity."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from fleetrel.report.charts import style
from fleetrel.report.charts.style import BLUE, GREEN, GREY, MOST_BARS, ORANGE, band, begin, finish
from fleetrel.report.digits import Scale, number
from fleetrel.report.metrics import Shown, in_words, shown
from fleetrel.scenario.settings import is_whole
from fleetrel.studies.compare import Comparison
from fleetrel.studies.optimize import Optimum
from fleetrel.studies.sampling.metrics import Metric, find_metric, metric_named
from fleetrel.studies.sensitivity import Sensitivity
from fleetrel.studies.sweep import Sweep


def _metric_in(frame: pd.DataFrame, name: str) -> Metric:
    return find_metric(name, {known: metric_named(known) for known in frame["metric"].unique()})


def _dots(ax: Axes, names: list[str], rows: pd.DataFrame, factor: float, colors: list[str]) -> None:
    places = style.rows_axis(ax, names)
    ax.errorbar(
        factor * rows["mean"], places, xerr=style.whiskers(rows, factor), fmt="none", ecolor=style.BLACK, lw=1.2
    )
    ax.scatter(factor * rows["mean"], places, s=42, c=colors, zorder=3)


def _verdict_colors(gaps: pd.DataFrame, more_is_better: bool) -> list[str]:
    """Blue is better, orange is worse, and grey can't be told."""
    sure = np.where((gaps["mean"] > 0) == more_is_better, BLUE, ORANGE)
    return list(np.where(gaps["low"] * gaps["high"] > 0, sure, GREY))


def differences(comparison: Comparison, metric: str | None = None, ax: Axes | None = None) -> Axes:
    """Each strategy less the baseline."""
    ax, chosen = begin(ax), _metric_in(comparison.differences, metric or comparison.metric)
    scale = shown(comparison.about, chosen, difference=True)
    rows = comparison.differences[comparison.differences["metric"] == chosen.name].set_index("strategy")
    rows = rows.loc[[name for name in comparison.ranking["strategy"] if name in rows.index][:MOST_BARS]]
    _dots(ax, list(rows.index), rows, scale.factor, _verdict_colors(rows, chosen.more_is_better))
    ax.axvline(0, color=GREY, linewidth=1)
    return finish(ax, f"{scale.axis_title}: {'right' if chosen.more_is_better else 'left'} is better")


def contributions(comparison: Comparison, strategy: str, by: str = "category", ax: Axes | None = None) -> Axes:
    """A strategy's difference in cost, by category or by element."""
    ax, frame = begin(ax), comparison.contributions
    rows = frame[(frame["strategy"] == strategy) & (frame["by"] == by) & (frame["mean"].abs() > 1e-6)]
    rows = rows.sort_values("mean", key=abs, ascending=False).head(8).sort_values("mean")
    rows = rows[rows["mean"].abs() > rows["mean"].abs().max() / 100]
    names = [in_words(name) if by == "category" else name for name in rows["name"]]
    style.bars(ax, names, rows, color=_verdict_colors(rows, more_is_better=False))
    ax.axvline(0, color=GREY, linewidth=1)
    return finish(ax, Scale(comparison.about.currency).axis("Difference in cost"))


def curve(found: Optimum, setting: str | None = None, ax: Axes | None = None) -> Axes:
    """The metric along one setting, with the range that is nearly as good as the best."""
    ax, path = begin(ax), setting or next(iter(found.closest))
    scale, rows = shown(found.about, found.metric), found.curves[found.curves["setting"] == path]
    title, line = scale.axis_title, rows[rows["number"].notna()]
    if line.empty:
        colors = list(np.select([rows["best"], rows["feasible"]], [GREEN, BLUE], ORANGE))
        _dots(ax, list(rows["value"]), rows, scale.factor, colors)
        return finish(ax, title)
    band(ax, line["number"], line, scale.factor, marker="o", markersize=3.5)
    legend: list[tuple[Artist, str]] = []
    for low, high in found.near_best[found.near_best["setting"] == path][["low", "high"]].dropna().to_numpy():
        legend.append((ax.axvspan(low, high, color=GREEN, alpha=0.12, linewidth=0), f"Within {100 * found.near:g}%"))
    for mean, best in rows[rows["number"].isna()][["mean", "best"]].to_numpy():
        never = ax.axhline(scale.factor * mean, color=GREEN if best else GREY, linestyle="--", linewidth=1.3)
        legend.append((never, "Never (best)" if best else "Never"))
    marks = (("Ruled out", ~line["feasible"], "X", ORANGE), ("Best", line["best"], "D", GREEN))
    for name, chosen, marker, color in (mark for mark in marks if mark[1].any()):
        points = line["number"][chosen], scale.factor * line["mean"][chosen]
        legend.append((ax.plot(*points, marker, color=color, markersize=7)[0], name))
    style.plain_ticks(ax.xaxis, whole=is_whole(path))
    return finish(ax, Scale(line["unit"].iloc[0]).axis(path), title, legend)


def savings(found: Optimum, ax: Axes | None = None) -> Axes:
    """What undoing each of a search's largest changes alone would lose."""
    ax, scale = begin(ax), shown(found.about, found.metric, difference=True)
    rows = found.changes.dropna(subset="saving").head(MOST_BARS).rename(columns={"saving": "mean"})
    names = [path.partition(".")[2] for path in rows["setting"]]
    _dots(ax, names, rows, scale.factor, _verdict_colors(rows, more_is_better=True))
    ax.axvline(0, color=GREY, linewidth=1)
    return finish(ax, scale.axis(f"{'Gain' if found.maximize else 'Saving'} in {scale.label}"))


def frontier(found: Optimum, ax: Axes | None = None) -> Axes:
    """Each candidate's cost or investment in stock, against the metric that was constrained or else availability.

    Those far costlier than the frontier are left out of view.
    """
    ax, rows, edge, name = begin(ax), found.candidates, found.frontier, found.frontier_metric
    across = shown(found.about, name)
    spending, aims_at_money = found.frontier_spending, metric_named(found.metric).unit == "¤"
    cost = shown(found.about, found.metric if aims_at_money and spending == "cost" else spending)
    turned = 1 if spending == "cost" else -1  # spares are what is chosen, so they run along the bottom
    rows = rows[rows[spending] <= max(edge[spending].max(), rows[spending].quantile(0.7 if spending == "cost" else 1))]
    looks: tuple[tuple[str, pd.DataFrame, str, dict[str, Any]], ...] = (
        ("Tried", rows[~rows["frontier"] & (spending == "cost")], "o", {"color": GREY, "alpha": 0.35, "markersize": 4}),
        ("Frontier", edge, "o-", {"color": BLUE, "markersize": 4}),
        ("Best", found.candidates[found.candidates["best"]], "D", {"color": GREEN, "markersize": 7}),
        ("As written", rows[rows.get("written", rows["best"] & False)], "s", {"color": style.BLACK, "markersize": 6}),
        ("Ruled out", rows[~rows["feasible"]], "x", {"color": ORANGE, "markersize": 6}),
    )
    legend = [
        (ax.plot(*(across.factor * own[name], cost.factor * own[spending])[::turned], marker, **look)[0], title)
        for title, own, marker, look in looks
        if len(own)
    ]
    rules = dict(zip((name, spending), (ax.axvline, ax.axhline)[::turned], strict=True))
    limits = found.constraints[found.constraints["metric"].isin(rules) & (found.constraints["guard"] == "")]
    for place, (metric, limit) in enumerate(zip(limits["metric"], limits["limit"], strict=True)):
        line = rules[metric](shown(found.about, metric).factor * limit, color=style.BLACK, linestyle="--", linewidth=1)
        legend += [(line, "Limit")] * (place == 0)
    x, y = (across.axis_title, cost.axis_title)[::turned]
    return finish(ax, x, y, legend)


def swept(sweep: Sweep, metric: str | None = None, ax: Axes | None = None) -> Axes:
    """A metric along the first numeric setting, with a line for each combination of the rest."""
    chosen = _metric_in(sweep.frame, metric or sweep.metric)
    return _along_grid(begin(ax), sweep, sweep.frame, chosen, shown(sweep.about, chosen))


def swept_differences(sweep: Sweep, metric: str | None = None, ax: Axes | None = None) -> Axes:
    """The same for each grid point's paired difference from the first."""
    chosen = _metric_in(sweep.differences, metric or sweep.metric)
    scale = shown(sweep.about, chosen, difference=True)
    return _along_grid(
        begin(ax), sweep, sweep.differences, chosen, replace(scale, title=f"Difference in {scale.label}")
    )


def _along_grid(ax: Axes, sweep: Sweep, frame: pd.DataFrame, chosen: Metric, scale: Shown) -> Axes:
    rows = frame[frame["metric"] == chosen.name]
    across = next((path for path, unit in sweep.units.items() if unit is not None), None)
    others = [key for key in ("strategy", *sweep.units) if key != across and rows[key].nunique() > 1]
    names = pd.Series([", ".join(_named(key, row[key]) for key in others) for _, row in rows.iterrows()], rows.index)
    count, most = names.nunique(), MOST_BARS if across is None else len(style.PALETTE)
    cut = f": the first {most} of {count:,} alternatives" if count > most else ""
    if across is None:
        _dots(ax, list(names[:MOST_BARS]), rows.head(MOST_BARS), scale.factor, [BLUE] * min(len(rows), MOST_BARS))
        return finish(ax, scale.axis_title + cut)
    lines = zip(rows.sort_values(across).groupby(names, sort=False), style.PALETTE, strict=False)
    legend = [
        (band(ax, line[across], line, scale.factor, color, marker="o", ms=3.5), str(name))
        for (name, line), color in lines
    ]
    break_evens = sweep.break_evens["value"][sweep.break_evens["setting"] == across]
    for value in break_evens[:3] if chosen.name == sweep.metric else ():
        legend.append((ax.axvline(value, color=GREY, linestyle="--", linewidth=1), f"Even at {number(value)}"))
    style.plain_ticks(ax.xaxis, whole=is_whole(across))
    return finish(ax, Scale(sweep.units[across] or "").axis(across) + cut, scale.axis_title, legend if others else ())


def _named(key: str, value: object) -> str:
    return str(value) if isinstance(value, str) else f"{key.rpartition('.')[2]} {value:g}"


def tornado(study: Sensitivity, ax: Axes | None = None) -> Axes:
    """How far the inputs that matter most move the metric, each way."""
    ax, scale = begin(ax), shown(study.about, study.metric, difference=True)
    names = list(study.swings["input"].unique()[:12])
    sides = {
        f"{100 * study.change:g}% {side}": study.swings[study.swings["side"] == side].set_index("input").reindex(names)
        for side in ("lower", "higher")
    }
    legend = style.paired_bars(ax, [name.removeprefix("elements.") for name in names], sides, scale.factor)
    ax.axvline(0, color=GREY, linewidth=1)
    return finish(ax, scale.axis(f"Change in {scale.label}"), legend=legend)
