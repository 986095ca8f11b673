"""The page for a sweep."""

from collections.abc import Iterator
from typing import Any

from fleetrel.experiments.estimation.metrics import metric_named
from fleetrel.experiments.studies.sweep import Sweep
from fleetrel.report.digits import Scale, counted, listing, number
from fleetrel.report.page import Chart, Page, Section, Table
from fleetrel.report.pages import advice
from fleetrel.report.pages.common import label, level, records, study_page

_SIDE_METRICS = ("availability", "coverage", "road_calls", "cost")


def page(sweep: Sweep) -> Page:
    about, frame = sweep.about, sweep.frame
    means = {name: frame["mean"][frame["metric"] == name].round(9).tolist() for name in _SIDE_METRICS}
    varying = [name for name, values in means.items() if len(set(values)) > 1]
    varying = [name for name in varying if name != "coverage" or means[name] != means["availability"]]
    shown = list(dict.fromkeys([sweep.metric, *varying]))[:4]
    charts = [Chart("swept", metric_named(name).label, f"With {level(about)}s.", (name,)) for name in shown]
    return study_page(
        about,
        f"A sweep of {listing(sweep.units)}",
        [
            *_break_evens(sweep),
            _best(sweep),
            *advice.trade_offs(sweep),
            *advice.broken(about, "The scenario as written", sweep.constraints_as_written),
        ],
        cautions=advice.cautions(sweep),
        tables=[_grid(sweep, shown), *advice.trade_off_tables(sweep)],
        evidence=[Section("Across the grid", charts)],
        metrics=shown,
        method=[
            "All grid points meet the same luck, so their differences are surer than their intervals suggest.",
            *advice.method(sweep),
        ],
    )


def _keys(sweep: Sweep, row: dict[str, Any]) -> dict[str, str]:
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
        return "No grid point can be recommended: each breaks a constraint, or saves only by something unpriced."
    best, among = records(rows[rows["allowed"]])[0], counted(int(rows["allowed"].sum()), "grid point")
    among += "" if rows["allowed"].all() else " that can be recommended"
    tied = f" The run can't tell it from {counted(sweep.tied, 'other')}." if sweep.tied else ""
    where = listing(f"{key} = {value}" for key, value in _keys(sweep, best).items())
    value = Scale.of(metric.name, sweep.about.currency).both(best)
    return f"Of {among}, the best estimate of {label(metric.name)} is {value}, at {where}.{tied}"


def _break_evens(sweep: Sweep) -> Iterator[str]:
    for row in records(sweep.break_evens)[:10]:
        value, given = (
            Scale(row["unit"]).both(row | {"mean": row["value"]}),
            row["given"] and f", with {row['given']}",
        )
        yield (
            f"{row['setting']} breaks even at {value}{given}. Below that, “{row['better_below']}” has the better "
            f"{label(sweep.metric)}; above it, “{row['better_above']}”."
        )
        if row["trade_off"]:
            yield f"But “{row['trade_off']}” is cheaper only by giving up something that has no price here."
    units = list(sweep.units.values())
    rivals = sweep.frame["strategy"].nunique() > 1 or None in units
    if sweep.break_evens.empty and rivals and any(unit is not None for unit in units):
        yield "Nowhere on this grid does one alternative clearly overtake another."


def _grid(sweep: Sweep, shown: list[str]) -> Table:
    columns = [records(sweep.frame[sweep.frame["metric"] == name]) for name in shown]
    scales = [Scale.of(name, sweep.about.currency) for name in shown]
    rows = [
        (*_keys(sweep, cells[0]).values(), *(scale.both(cell) for scale, cell in zip(scales, cells, strict=True)))
        for cells in zip(*columns, strict=True)
    ]
    keys = list(_keys(sweep, columns[0][0]))
    return Table.of(
        "The grid", [*keys, *(metric_named(n).label for n in shown)], rows, "l" * len(keys) + "r" * len(shown)
    )
