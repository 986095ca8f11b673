"""The page for a sweep."""

from collections.abc import Iterator
from typing import Any

from fleetrel.experiments.estimation.metrics import METRICS
from fleetrel.experiments.studies.sweep import Sweep
from fleetrel.report.digits import Scale, counted, listing, number
from fleetrel.report.page import Chart, Page, Section, Table
from fleetrel.report.pages.common import label, level, records, study_page


def page(sweep: Sweep) -> Page:
    about, frame = sweep.about, sweep.frame
    varying = [m for m in ("cost", "availability", "coverage") if frame["mean"][frame["metric"] == m].nunique() > 1]
    if (
        frame["mean"][frame["metric"] == "coverage"].tolist()
        == frame["mean"][frame["metric"] == "availability"].tolist()
    ):
        varying = [name for name in varying if name != "coverage"]
    shown = list(dict.fromkeys([sweep.metric, *varying]))[:3]
    charts = [Chart("swept", METRICS[name].label, f"With {level(about)}s.", (name,)) for name in shown]
    return study_page(
        about,
        f"A sweep of {listing(sweep.units)}",
        [*_break_evens(sweep), _best(sweep)],
        tables=[_grid(sweep, shown)],
        evidence=[Section("Across the grid", charts)],
        metrics=shown,
        method=["All grid points meet the same luck, so their differences are surer than their intervals suggest."],
    )


def _keys(sweep: Sweep, row: dict[str, Any]) -> dict[str, str]:
    settings = {
        path: row[path] if unit is None else Scale(unit).with_unit(number(row[path], 6))
        for path, unit in sweep.units.items()
    }
    settings |= {path: "its own" for strategy, path in sweep.held if strategy == row["strategy"]}
    return ({"strategy": row["strategy"]} if sweep.frame["strategy"].nunique() > 1 else {}) | settings


def _best(sweep: Sweep) -> str:
    metric = METRICS[sweep.metric]
    rows = sweep.frame[sweep.frame["metric"] == metric.name].sort_values("mean", ascending=not metric.more_is_better)
    best = records(rows)[0]
    where = listing(f"{key} = {value}" for key, value in _keys(sweep, best).items())
    value = Scale.of(metric.name, sweep.about.currency).both(best)
    return f"Of {counted(len(rows), 'grid point')}, the best estimate of {label(metric.name)} is {value}, at {where}."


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
    return Table.of("The grid", [*keys, *(METRICS[n].label for n in shown)], rows, "l" * len(keys) + "r" * len(shown))
