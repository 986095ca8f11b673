"""A run's evidence on what fails, and on the parts that it takes."""

import math
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from fleetrel.report import written
from fleetrel.report.metrics import distance, shown
from fleetrel.report.page import Chart, Section
from fleetrel.report.pages.assumptions import STORES_DONT_LEND
from fleetrel.report.pages.common import breakdown
from fleetrel.studies.run import Result

_PARETOS = ("road_calls", "failures", "downtime_hours")
_OF_SYSTEMS = ("failures", "stops", "road_calls", "planned_replacements", "downtime_hours", "cost")
_MOST_FORECAST = 2  # elements


def systems(result: Result) -> Section:
    about, rows = result.about, result.systems
    counts = rows[rows["mean"] > 0]["metric"].value_counts()
    charts = [
        Chart("systems", f"{shown(about, name).title} by system", f"Over {about.horizon}, largest first.", (name,))
        for name in ("cost", "downtime_hours")
        if counts.get(name, 0) > 1
    ]
    rows = _dearest_first(rows, "system")
    names = [f"{name} (in {outer})" if outer else name for name, outer in rows[["system", "within"]].to_numpy()]
    table = breakdown(about, f"By system, over {about.horizon}", rows.assign(system=names), "system", _OF_SYSTEMS)
    if rows["within"].any():
        table = replace(table, note=f"{table.note} A system's figures include those of the systems in it.".strip())
    return Section("Systems", charts, [table] if table.rows else [])


def failures(result: Result) -> Section:
    about, rows = result.about, _dearest_first(result.elements.query("kind == 'element'"))
    counts = result.elements.query("kind != 'fleet' and mean > 0")["metric"].value_counts()
    charts = [
        Chart("pareto", f"{shown(about, name).title} by element", f"Over {about.horizon}, largest first.", (name,))
        for name in _PARETOS
        if counts.get(name, 0) > 1
    ]
    if "failures" in counts:
        charts.append(Chart("failure_flow", "Failure flow", "By how far the vehicle had gone since new."))
    charts += _survival(result)
    columns = ("road_calls", "failures", "planned_replacements", "downtime_hours", "cost")
    tables = [breakdown(about, f"By element, over {about.horizon}", rows, "element", columns)]
    latent = written.elements_that_may_run_failed(about)
    if len(failed := rows[rows["element"].isin(latent)].query("metric == 'unavailability' and mean > 0")):
        title, caption = "Running with a failed part", "Where a failure is hidden, is deferred, or has a back-up."
        charts += [Chart("unavailability", title, caption)] * (len(failed) > 1)
        tables.append(
            breakdown(about, title, failed.sort_values("mean", ascending=False), "element", ["unavailability"])
        )
    return Section("Failures", charts, [table for table in tables if table.rows])


def _dearest_first(rows: pd.DataFrame, key: str = "element") -> pd.DataFrame:
    cost = rows[rows["metric"] == "cost"].set_index(key)["mean"]
    return rows.sort_values(key, key=lambda names: -names.map(cost), kind="stable")


def _survival(result: Result) -> Iterator[Chart]:
    if result.survival["mean"].min() < 1:
        b10, scale = result.b10_life, distance(result.about, result.survival["unit"].iloc[0])
        b10["high"] = math.inf if math.isnan(b10["high"]) else b10["high"]
        life = f" B10 life is {scale.both(b10)}." if math.isfinite(b10["mean"]) else ""
        yield Chart("survival", "Running with no stopping failure", f"From the start of the horizon.{life}")


def spares(result: Result) -> Section:
    about, rows = result.about, _dearest_first(result.elements.query("kind == 'element'"))
    fitted = rows[rows["metric"].isin(("new_parts", "refurbished_parts")) & (rows["mean"] > 0)]
    charts = [
        Chart("change_outs", f"Change-outs: {name}", "The mean for the whole fleet.", (name,))
        for name in (fitted["element"].unique()[:_MOST_FORECAST] if len(result.change_outs) else ())
    ]
    jobs = ("new_parts", "refurbished_parts", "repairs")
    tables = [breakdown(about, f"Parts fitted and repaired, over {about.horizon}", rows, "element", jobs)]
    if len(shelves := _shelves(result.stock)):
        table = breakdown(about, "Shelves", shelves, "shelf", ("claims", "fill_rate", "on_hand", "backorders"))
        tables.append(replace(table, note=f"{table.note} {STORES_DONT_LEND}".strip()) if "store" in shelves else table)
        if result.summary["mean"]["fill_rate"] > 0:
            charts.append(Chart("stock", "Claims met at once", "The fill rate of each shelf."))
    return Section("Parts and stock", charts, [table for table in tables if table.rows])


def _shelves(stock: pd.DataFrame) -> pd.DataFrame:
    """The rows of those that hold stock or have had claims, each with its name as a `shelf`."""
    keys = stock.filter(["element", "option", "store", "stock"]).to_numpy()
    stock = stock.assign(shelf=[f"{name} ({' at '.join(where)}, stock of {size})" for name, *where, size in keys])
    claimed = stock["shelf"][(stock["metric"] == "claims") & (stock["mean"] > 0)]
    return stock[(stock["stock"] > 0) | stock["shelf"].isin(claimed)]
