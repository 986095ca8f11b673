"""A run's evidence on cost: what it is spent on, and when."""

import pandas as pd

from fleetrel.report import written
from fleetrel.report.digits import Scale, year_names
from fleetrel.report.page import Chart, Section, TextTable
from fleetrel.report.pages.common import records, shares_table
from fleetrel.studies.run import Result


def costs(result: Result) -> Section:
    if not result.costs["mean"].any():
        return Section("Cost")
    about, rows = result.about, result.elements.query("kind != 'fleet' and metric == 'cost' and mean > 0")
    refunds = " Refunds under warranty go to the left." * bool((result.costs["mean"] < 0).any())
    charts = [Chart("costs", "Cost by category", f"Over {about.horizon}.{refunds}")]
    if len(rows) > 1:
        caption = "Without the costs that belong to the fleet as a whole."
        charts.append(Chart("pareto", "Cost by element and service", caption, ("cost",)))
    return Section("Cost", charts, [shares_table(about, "Cost", "Category", result.costs, Scale(about.currency))])


def budget(result: Result) -> Section:
    frame, charts = result.budget, []
    if not result.costs["mean"].any() or frame["length_years"].max() > 1 + 1e-9:
        return Section("Budget")
    buys = "retirements" in frame and frame["retirements"].any()
    if frame["year"].max() > 1:
        prices = " At each year's prices." * ("inflation" in written.features(result.about))
        charts.append(
            Chart("budget", "Cost by year", f"One year in ten costs less than P10, and one more than P90.{prices}")
        )
        if buys:
            charts.append(
                Chart("purchases", "The purchase plan", "Vehicles bought to replace those sold or written off.")
            )
    money, names = Scale(result.about.currency), year_names(frame)
    rows = [
        (
            names[year] + _part_year(own),
            *(money.both(row | {"mean": row["cost"]}) for row in records(own)),
            *([Scale().both(_bought(own))] if buys else []),
        )
        for year, own in frame.groupby("year")
    ]
    heads = (
        "Year",
        "A cheap year (P10)",
        "A typical year (P50)",
        "A dear year (P90)",
        *["Vehicles bought"] * int(buys),
    )
    return Section("Budget", charts, [TextTable.of("By year", heads, rows, "l" + "r" * (len(heads) - 1), 25)])


def _part_year(rows: pd.DataFrame) -> str:
    length = rows["length_years"].iloc[0]
    return "" if length > 0.999 else f" (its first {365 * length:.3g} days)"


def _bought(rows: pd.DataFrame) -> dict[str, float]:
    row = rows.iloc[0]
    return {"mean": row["retirements"], "low": row["retirements_low"], "high": row["retirements_high"]}
