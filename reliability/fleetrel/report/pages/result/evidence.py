"""The sections under a run's answer. Each is left empty where it doesn't apply."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from fleetrel.report import written
from fleetrel.report.digits import SHARE, Scale, listing, span_in_words, year_names
from fleetrel.report.metrics import JUDGED_ON, distance, shown, worth_showing
from fleetrel.report.page import Chart, Section, TextTable
from fleetrel.report.pages.assumptions import STORES_DONT_LEND
from fleetrel.report.pages.common import breakdown, level, records, shares_table
from fleetrel.report.pages.result.renewal import renewal, replacement_order
from fleetrel.studies.run import Result

_MOST_CHARTED = 6  # types
_PERCENTILES = {"P10": "A bad {} (P10)", "P50": "A typical {} (P50)", "P90": "A good {} (P90)"}
_PARETOS = ("road_calls", "failures", "downtime_hours")
_OF_SYSTEMS = ("failures", "stops", "road_calls", "planned_replacements", "downtime_hours", "cost")
_MOST_FORECAST = 2  # elements
_OF_WORKSHOPS = (
    *("visits", "bay_wait_hours", "bay_utilisation", "mechanic_utilisation"),
    *("labour_hours", "overtime_hours", "cost"),
)


def evidence(result: Result) -> Iterator[Section]:
    """Return the sections of a run's `result`, each made only when it is asked for."""
    of_vehicles = renewal, replacement_order, _cover, _availability, _types
    of_work = _systems, _failures, _services, _workshops, _spares
    return (section(result) for section in (*of_vehicles, _costs, _budget, *of_work))


def _in_steps(result: Result) -> str:
    """Return words such as "a month at a time", for the steps of the timeline."""
    return f"{span_in_words(result.timeline['end_day'].min())} at a time"


def _cover(result: Result) -> Section:
    metrics, charts, tables = worth_showing(result.about, result.summary), [], []
    if "pull_out" in metrics and len(result.pull_outs) and result.pull_outs["mean"].min() < 1:
        caption = "Days on which a rise in demand finds too few vehicles."
        charts.append(Chart("pull_outs", "Missed pull-outs, by weekday", caption))
        rows = [(row["weekday"], SHARE.value(row), SHARE.interval(row)) for row in records(result.pull_outs)]
        tables.append(TextTable("Pull-out", ("Weekday", "Made in full", level(result.about)), rows, "lrr"))
    if "availability" in metrics and "required" in written.features(result.about):
        caption = "Left of the line, there are too few for the peak."
        for name in result.vehicles_up["type"].unique()[:_MOST_CHARTED]:
            names = listing([name, *written.types_on_duties_of(result.about, name)], most=4)
            charts.append(Chart("vehicles_up", f"Vehicles up: {names}", caption, (name,)))
    return Section("Covering the duties", charts, tables)


def _availability(result: Result) -> Section:
    if not result.downtime["mean"].any():
        return Section("Availability")
    charts = [
        Chart("availability", "Availability over time", f"The mean, {_in_steps(result)}."),
        Chart("downtime", "Downtime by cause", f"Vehicle-hours within running hours, over {result.about.horizon}."),
    ]
    tables = [shares_table(result.about, "Downtime", "Cause", result.downtime, Scale("h"))]
    if len(result.periods):
        period = result.periods["period"].iloc[0]
        caption = f"One {period} in ten is below the bar, and one above it. Promise by this, and not by the mean."
        charts.append(Chart("periods", f"Availability in a single {period}", caption))
        tables.append(_periods(result, period))
    if (result.timeline["metric"] == "point_availability").any():
        caption = "The share of vehicles that are up at single moments, so it varies with their weekday and hour."
        charts.append(Chart("point_availability", "Point availability", caption))
    if len(result.histories):
        charts.append(Chart("histories", "Some vehicles' histories", "Their first visits, in one replication."))
    return Section("Availability", charts, tables)


def _periods(result: Result, period: str) -> TextTable:
    found = [row | {"mean": row["availability"]} for row in records(result.periods)]
    rows = [(_PERCENTILES[row["percentile"]].format(period), SHARE.value(row), SHARE.interval(row)) for row in found]
    if (promise := written.promised_availability(result.about)) is not None:
        rows.append(("The guarantee", f"{100 * promise:g}%", ""))
    return TextTable(f"Single {period}s", ("", "Availability", level(result.about)), rows, "lrr")


def _types(result: Result) -> Section:
    if result.types["type"].nunique() < 2:
        return Section("Vehicle types")
    metrics = [name for name in worth_showing(result.about, result.summary) if name in JUDGED_ON]
    compared = [name for name in ("availability", "cost_per_km", "cost_per_year") if name in metrics][:2]
    charts = [Chart("types", f"{shown(result.about, name).title}, by type", "", (name,)) for name in compared]
    note = "A type's costs leave out those that the fleet shares, such as bays and idle labour."
    if result.purchases["bought"].any():
        note += " Its cost by distance leaves out buying and selling, and depends on its vehicles' ages in this run."
    table = breakdown(result.about, "By type", result.types, "type", metrics, note)
    return Section("Vehicle types", charts, [table.upright()])


def _costs(result: Result) -> Section:
    if not result.costs["mean"].any():
        return Section("Cost")
    about, rows = result.about, result.elements.query("kind != 'fleet' and metric == 'cost' and mean > 0")
    refunds = " Refunds under warranty go to the left." if (result.costs["mean"] < 0).any() else ""
    charts = [Chart("costs", "Cost by category", f"Over {about.horizon}.{refunds}")]
    if len(rows) > 1:
        caption = "Without the costs that belong to the fleet as a whole."
        charts.append(Chart("pareto", "Cost by element and service", caption, ("cost",)))
    return Section("Cost", charts, [shares_table(about, "Cost", "Category", result.costs, Scale(about.currency))])


def _budget(result: Result) -> Section:
    frame, charts = result.budget, []
    if not result.costs["mean"].any() or frame["length_years"].max() > 1 + 1e-9:
        return Section("Budget")
    prices = " At each year's prices." if "inflation" in written.features(result.about) else ""
    if frame["year"].max() > 1:
        caption = f"One year in ten costs less than P10, and one more than P90.{prices}"
        charts.append(Chart("budget", "Cost by year", caption))
    money, names = Scale(result.about.currency), year_names(frame)
    rows = [
        (names[year] + _part_year(own), *(money.both(row | {"mean": row["cost"]}) for row in records(own)))
        for year, own in frame.groupby("year")
    ]
    heads = ["Year", "A cheap year (P10)", "A typical year (P50)", "A costly year (P90)"]
    note = f"Real years differ by more than chance, so failures' costs are given a scatter of {result.scatter:.0%}."
    if result.purchases.empty and "retirements" in frame:  # a result from an earlier release has only these means
        bought = frame.drop_duplicates("year")["retirements"].cumsum().round()
        rows = [(*row, f"{count:,.0f}") for row, count in zip(rows, np.diff(bought, prepend=0), strict=True)]
        heads.append("Vehicles bought")
    table = TextTable.of("By year", heads, rows, most=25, note=note if result.scatter else "")
    return Section("Budget", charts, [table])


def _part_year(rows: pd.DataFrame) -> str:
    length = rows["length_years"].iloc[0]
    return "" if length > 0.999 else f" (its first {365 * length:.3g} days)"


def _systems(result: Result) -> Section:
    about, rows = result.about, result.systems
    counts = rows[rows["mean"] > 0]["metric"].value_counts()
    charts = [
        Chart("systems", f"{shown(about, name).title} by system", f"Over {about.horizon}, largest first.", (name,))
        for name in ("cost", "downtime_hours")
        if counts.get(name, 0) > 1
    ]
    rows = _ordered(rows, "system", "cost", -1)
    names = [f"{name} (in {outer})" if outer else name for name, outer in rows[["system", "within"]].to_numpy()]
    note = "A system's figures include those of the systems in it." if rows["within"].any() else ""
    table = breakdown(about, f"By system, over {about.horizon}", rows.assign(system=names), "system", _OF_SYSTEMS, note)
    return Section("Systems", charts, [table])


def _failures(result: Result) -> Section:
    about, rows = result.about, _ordered(result.elements.query("kind == 'element'"), "element", "cost", -1)
    counts = result.elements.query("kind != 'fleet' and mean > 0")["metric"].value_counts()
    charts = [
        Chart("pareto", f"{shown(about, name).title} by element", f"Over {about.horizon}, largest first.", (name,))
        for name in _PARETOS
        if counts.get(name, 0) > 1
    ]
    if "failures" in counts:
        charts.append(Chart("failure_flow", "Failure flow", "How often a vehicle fails, by its use since new."))
    charts += _survival(result)
    columns = ("road_calls", "failures", "planned_replacements", "downtime_hours", "cost")
    tables = [breakdown(about, f"By element, over {about.horizon}", rows, "element", columns)]
    latent = written.elements_that_may_run_failed(about)
    if len(failed := rows[rows["element"].isin(latent)].query("metric == 'unavailability' and mean > 0")):
        title, caption = "Running with a failed part", "Where a failure is hidden, is deferred, or has a back-up."
        if len(failed) > 1:
            charts.append(Chart("unavailability", title, caption))
        failed = failed.sort_values("mean", ascending=False)
        tables.append(breakdown(about, title, failed, "element", ["unavailability"]))
    return Section("Failures", charts, tables)


def _ordered(rows: pd.DataFrame, key: str, metric: str, sign: int) -> pd.DataFrame:
    """Return tidy `rows` by the `metric` of each one's `key`: rising or, with a `sign` of -1, falling."""
    means = rows[rows["metric"] == metric].set_index(key)["mean"]
    return rows.sort_values(key, key=lambda names: sign * names.map(means), kind="stable")


def _survival(result: Result) -> Iterator[Chart]:
    if result.survival["mean"].min() < 1:
        b10, scale = result.b10_life, distance(result.about, result.survival["unit"].iloc[0])
        b10["high"] = math.inf if math.isnan(b10["high"]) else b10["high"]
        life = f" One vehicle in ten stops within {scale.both(b10)}." if math.isfinite(b10["mean"]) else ""
        yield Chart("survival", "Running with no stopping failure", f"From the start of the horizon.{life}")


def _spares(result: Result) -> Section:
    about, rows = result.about, _ordered(result.elements.query("kind == 'element'"), "element", "cost", -1)
    fitted = rows[rows["metric"].isin(("new_parts", "refurbished_parts")) & (rows["mean"] > 0)]
    charts = [
        Chart("change_outs", f"Change-outs: {name}", "The mean for the whole fleet.", (name,))
        for name in (fitted["element"].unique()[:_MOST_FORECAST] if len(result.change_outs) else ())
    ]
    jobs = ("new_parts", "refurbished_parts", "repairs")
    tables = [breakdown(about, f"Parts fitted and repaired, over {about.horizon}", rows, "element", jobs)]
    if len(shelves := _shelves(result.stock)):
        columns, note = ("claims", "fill_rate", "on_hand", "backorders"), STORES_DONT_LEND if "store" in shelves else ""
        tables.append(breakdown(about, "Shelves", shelves, "shelf", columns, note))
        if result.summary["mean"]["fill_rate"] > 0:
            charts.append(Chart("stock", "Parts in stock when asked for", "The fill rate of each shelf."))
    return Section("Parts and stock", charts, tables)


def _shelves(stock: pd.DataFrame) -> pd.DataFrame:
    """Return the rows of those that hold stock or were asked for parts, named in `shelf`. The emptiest are first."""
    keys = stock.filter(["element", "option", "store", "stock"]).to_numpy()
    stock = stock.assign(shelf=[f"{name} ({' at '.join(where)}, stock of {size})" for name, *where, size in keys])
    claimed = stock["shelf"][(stock["metric"] == "claims") & (stock["mean"] > 0)]
    return _ordered(stock[(stock["stock"] > 0) | stock["shelf"].isin(claimed)], "shelf", "fill_rate", +1)


def _services(result: Result) -> Section:
    about, rows, charts = result.about, result.elements.query("kind == 'service'"), []
    means = rows[rows["mean"].notna()].groupby("metric")["mean"]
    if means.min().get("on_time", 1.0) < 1:
        charts.append(Chart("services", "Services on time", "Short of the line, the workshop doesn't keep up."))
    if _ever(result, "backlog"):
        charts.append(Chart("backlog", "The backlog", f"Services due and not begun: the mean, {_in_steps(result)}."))
    use = "interval_km" if means.max().get("interval_km", 0.0) > 0 else "interval_hours"
    columns = ("services", "on_time", use, "interval_days", "cost")
    table = breakdown(
        about, f"By service, over {about.horizon}", rows.assign(service=rows["element"]), "service", columns
    )
    return Section("Services", charts, [table])


def _workshops(result: Result) -> Section:
    about, frame, charts, tables = result.about, result.workshops, [], []
    several = frame["workshop"].nunique() > 1
    hours = f"Means over the hours in which {'any' if several else 'the'} workshop is open."
    if result.summary["mean"]["bay_utilisation"] > 0:
        charts.append(Chart("bays", "Bays and their queue", f"Means, {_in_steps(result)}."))
    if _ever(result, "mechanics_paid") or (charts and _ever(result, "mechanics_busy")):
        charts.append(Chart("mechanics", "Mechanics", hours))
    if several and charts:
        charts.append(Chart("workshops", "How busy each workshop is", "Where bays or mechanics are counted."))
    if several or (len(frame) and charts):
        table = breakdown(about, f"By workshop, over {about.horizon}", frame, "workshop", _OF_WORKSHOPS)
        tables.append(table.upright())
    return Section("Workshops" if several else "The workshop", charts, tables)


def _ever(result: Result, metric: str) -> bool:
    return bool((result.timeline["mean"][result.timeline["metric"] == metric] > 0).any())
