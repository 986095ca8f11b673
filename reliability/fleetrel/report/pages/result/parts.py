"""A run's evidence on what fails, and on the parts that it takes."""

import math
from collections.abc import Iterator

import pandas as pd

from fleetrel.report import written
from fleetrel.report.metrics import distance, shown
from fleetrel.report.page import Chart, Section
from fleetrel.report.pages.common import breakdown
from fleetrel.studies.run import Result

_PARETOS = ("road_calls", "failures", "downtime_hours")
_MOST_FORECAST = 2  # elements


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
    latent = written.elements_with(about, "hidden", "deferred", "needed")
    if len(failed := rows[rows["element"].isin(latent)].query("metric == 'unavailability' and mean > 0")):
        title, caption = "Running with a failed part", "Where a failure is hidden, is deferred, or has a back-up."
        charts += [Chart("unavailability", title, caption)] * (len(failed) > 1)
        tables.append(
            breakdown(about, title, failed.sort_values("mean", ascending=False), "element", ["unavailability"])
        )
    return Section("Failures", charts, [table for table in tables if table.rows])


def _dearest_first(rows: pd.DataFrame) -> pd.DataFrame:
    cost = rows[rows["metric"] == "cost"].set_index("element")["mean"]
    return rows.sort_values("element", key=lambda names: -names.map(cost), kind="stable")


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
    stock = result.stock
    claims = (
        stock["mean"].where(stock["metric"] == "claims").groupby([stock["element"], stock["option"]]).transform("max")
    )
    if len(stock := stock[(stock["stock"] > 0) | (claims > 0)]):
        names = [f"{name} ({option}, stock of {size})" for name, option, size in stock.iloc[:, :3].to_numpy()]
        tables.append(
            breakdown(about, "Shelves", stock.assign(shelf=names), "shelf", ("claims", "fill_rate", "on_hand"))
        )
        if result.summary["mean"]["fill_rate"] > 0:
            charts.append(Chart("stock", "Claims met at once", "The fill rate of each shelf."))
    return Section("Parts and stock", charts, [table for table in tables if table.rows])
