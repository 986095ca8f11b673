"""The page for a sweep."""

from collections.abc import Iterator
from typing import Any

from fleetrel.report.digits import Scale, counted, listing, number
from fleetrel.report.metrics import shown, worth_showing
from fleetrel.report.page import Chart, Page, Section, TextTable
from fleetrel.report.pages import advice
from fleetrel.report.pages.common import label, level, records, study_page
from fleetrel.report.pages.trade_offs import trade_off_tables, trade_offs
from fleetrel.studies.sampling.metrics import metric_named
from fleetrel.studies.sweep import Sweep

_MOST_SHOWN = 3  # metrics


def page(sweep: Sweep) -> Page:
    about, metrics = sweep.about, _metrics(sweep)
    charts = [Chart("swept", shown(about, name).title, f"With {level(about)}s.", (name,)) for name in metrics]
    if len(sweep.differences):
        caption = "Where the band is clear of 0, a point really differs from the first."
        charts.insert(1, Chart("swept_differences", "Against the first grid point", caption))
    return study_page(
        about,
        f"A sweep of {listing(sweep.units)}",
        [
            *_break_evens(sweep),
            _best(sweep),
            *_no_break_even(sweep),
            *trade_offs(sweep),
            *advice.years_weighed(sweep),
            *advice.broken(sweep, "The scenario as written", sweep.constraints_as_written),
        ],
        cautions=advice.cautions(sweep),
        tables=[_grid(sweep, metrics), *_break_even_tables(sweep), *trade_off_tables(sweep)],
        evidence=[Section("Across the grid", charts, is_page=True)],
        metrics=metrics,
        method=[
            "All grid points meet the same luck, so their differences are surer than their own intervals suggest.",
            *advice.method(sweep),
        ],
    )


def _metrics(sweep: Sweep) -> list[str]:
    """The sweep's own, any that are constrained, and then those that clearly differ across the grid."""
    gaps, largest = sweep.differences, sweep.frame.groupby("metric", sort=False)[["mean", "high"]].max()
    moved = set(gaps["metric"][gaps["low"] * gaps["high"] > 0] if len(gaps) else largest.index)
    others = advice.side_metrics(sweep, [name for name in worth_showing(sweep.about, largest) if name in moved])
    constrained = [
        row["metric"] for row in advice.own_constraints(sweep.constraints_as_written) if row["metric"] in largest.index
    ]
    others = [name for name in others if not metric_named(name).is_cost]
    return list(dict.fromkeys([sweep.metric, *constrained, *others]))[:_MOST_SHOWN]


def _keys(sweep: Sweep, row: dict[str, Any]) -> dict[str, str]:
    """Return what tells the grid point of a `row` from the others: its strategy and its settings."""
    settings = {
        path: row[path] if unit is None else Scale(unit).with_unit(number(row[path], 6))
        for path, unit in sweep.units.items()
    }
    settings |= {path: "its own" for strategy, path in sweep.held if strategy == row["strategy"]}
    return ({"strategy": row["strategy"]} if sweep.frame["strategy"].nunique() > 1 else {}) | settings


def _best(sweep: Sweep) -> str:
    metric = metric_named(sweep.metric)
    rows = sweep.frame[sweep.frame["metric"] == metric.name].sort_values("mean", ascending=not metric.more_is_better)
    if not rows["allowed"].any():
        return "No grid point can be recommended: each breaks a constraint, or rests on something unpriced."
    best, among = records(rows[rows["allowed"]])[0], counted(int(rows["allowed"].sum()), "grid point")
    among += "" if rows["allowed"].all() else " that can be recommended"
    tied = f" The run can't tell it from {counted(sweep.tied, 'other')}." if sweep.tied else ""
    where = listing(f"{key} = {value}" for key, value in _keys(sweep, best).items())
    value = shown(sweep.about, metric).spoken(best)
    return f"Of {among}, the best estimate of {label(sweep.about, metric.name)} is {value}, at {where}.{tied}"


def _break_evens(sweep: Sweep) -> Iterator[str]:
    for row in records(sweep.break_evens)[:10]:
        value = Scale(row["unit"]).spoken(row | {"mean": row["value"]})
        given = row["given"] and f", with {row['given']}"
        yield (
            f"{row['setting']} breaks even at about {value}{given}. Below that, “{row['better_below']}” has the better "
            f"{label(sweep.about, sweep.metric)}; above it, “{row['better_above']}”."
        )
        if row["trade_off"]:
            yield f"But “{row['trade_off']}” is cheaper only by giving up something that has no price here."


def _no_break_even(sweep: Sweep) -> Iterator[str]:
    units = list(sweep.units.values())
    rivals = sweep.frame["strategy"].nunique() > 1 or None in units
    if sweep.break_evens.empty and rivals and any(unit is not None for unit in units):
        yield "Nowhere on this grid does one alternative clearly overtake another."


def _break_even_tables(sweep: Sweep) -> Iterator[TextTable]:
    rows = [
        (
            row["setting"] + (row["given"] and f", with {row['given']}"),
            row["better_below"],
            row["better_above"],
            Scale(row["unit"]).both(row | {"mean": row["value"]}),
        )
        for row in records(sweep.break_evens)
    ]
    if rows:
        yield TextTable.of("Break-even values", ("Setting", "Better below", "Better above", "Even at"), rows, "lllr")


def _paired(sweep: Sweep, metric: str) -> list[str]:
    scale, gaps = shown(sweep.about, metric, difference=True), sweep.differences
    return ["", *(scale.both(row, signed=True) for row in records(gaps[gaps["metric"] == metric])[1:])]


def _grid(sweep: Sweep, metrics: list[str]) -> TextTable:
    points = records(sweep.frame[sweep.frame["metric"] == sweep.metric])
    keys = [_keys(sweep, point) for point in points]
    columns = {key: [point[key] for point in keys] for key in keys[0]}
    for name in metrics:
        scale = shown(sweep.about, name)
        columns[scale.title] = [scale.both(row) for row in records(sweep.frame[sweep.frame["metric"] == name])]
        if name == sweep.metric and len(sweep.differences):
            columns["Against the first row"] = _paired(sweep, name)
    return TextTable.of("The grid", list(columns), zip(*columns.values(), strict=True), "l" * len(keys[0]))
