"""A run's evidence on whether vehicles are there when they are wanted."""

from dataclasses import replace

from fleetrel.report import written
from fleetrel.report.digits import SHARE, Scale
from fleetrel.report.metrics import JUDGED_ON, shown, telling
from fleetrel.report.page import Chart, Section, TextTable
from fleetrel.report.pages.common import breakdown, level, records, shares_table
from fleetrel.studies.run import Result

_MOST_CHARTED = 6  # types
_PERCENTILES = {"P10": "A bad {} (P10)", "P50": "A typical {} (P50)", "P90": "A good {} (P90)"}


def cover(result: Result) -> Section:
    metrics, charts, tables = telling(result.about, result.summary), [], []
    if "pull_out" in metrics and len(result.pull_outs) and result.pull_outs["mean"].min() < 1:
        caption = "Days on which a rise in demand finds too few vehicles."
        charts.append(Chart("pull_outs", "Missed pull-outs, by weekday", caption))
        rows = [(row["weekday"], SHARE.value(row), SHARE.interval(row)) for row in records(result.pull_outs)]
        tables.append(TextTable("Pull-out", ("Weekday", "Made in full", level(result.about)), rows, "lrr"))
    if "availability" in metrics and "required" in written.features(result.about):
        caption = "Left of the line, there are too few for the peak."
        for name in result.vehicles_up["type"].unique()[:_MOST_CHARTED]:
            charts.append(Chart("vehicles_up", f"Vehicles up: {name}", caption, (name,)))
    return Section("Covering the duties", charts, tables)


def availability(result: Result) -> Section:
    if not result.downtime["mean"].any():
        return Section("Availability")
    charts = [
        Chart("availability", "Availability over time", f"The mean in each step, with its {level(result.about)}."),
        Chart("downtime", "Downtime by cause", f"Vehicle-hours within running hours, over {result.about.horizon}."),
    ]
    tables = [shares_table(result.about, "Downtime", "Cause", result.downtime, Scale("h"))]
    if len(result.periods):
        period = result.periods["period"].iloc[0]
        caption = f"One {period} in ten is below the bar, and one above it. Promise by this, and not by the mean."
        charts.append(Chart("periods", f"Availability in a single {period}", caption))
        tables.append(_periods(result, period))
    if (result.timeline["metric"] == "point_availability").any():
        caption = "A(t): the share that are up as each step ends. It moves with the weekday and hour of that end."
        charts.append(Chart("point_availability", "Point availability", caption))
    if len(result.histories):
        charts.append(Chart("histories", "Some vehicles' histories", "Visits early in the first replication."))
    return Section("Availability", charts, tables)


def _periods(result: Result, period: str) -> TextTable:
    found = [row | {"mean": row["availability"]} for row in records(result.periods)]
    rows = [(_PERCENTILES[row["percentile"]].format(period), SHARE.value(row), SHARE.interval(row)) for row in found]
    if (promise := written.promised_availability(result.about)) is not None:
        rows.append(("The guarantee", f"{100 * promise:g}%", ""))
    return TextTable(f"Single {period}s", ("", "Availability", level(result.about)), rows, "lrr")


def types(result: Result) -> Section:
    if result.types["type"].nunique() < 2:
        return Section("Vehicle types")
    metrics = [name for name in telling(result.about, result.summary) if name in JUDGED_ON]
    compared = [name for name in ("availability", "cost_per_km", "cost_per_year") if name in metrics][:2]
    charts = [Chart("types", f"{shown(result.about, name).title}, by type", "", (name,)) for name in compared]
    table = breakdown(result.about, "By type", result.types, "type", metrics)
    note = "A type's costs leave out those that the fleet shares, such as bays and idle labour."
    if result.purchases["bought"].any():
        note += (
            " Its cost by distance leaves out buying and selling. Each is measured at the ages that it has in this run."
        )
    table = replace(table, note=note)
    return Section("Vehicle types", charts, [table.upright()])
