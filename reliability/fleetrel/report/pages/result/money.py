"""A run's evidence on cost: what it is spent on, and when."""

import numpy as np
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
    prices = " At each year's prices." * ("inflation" in written.features(result.about))
    if frame["year"].max() > 1:
        caption = f"One year in ten costs less than P10, and one more than P90.{prices}"
        charts.append(Chart("budget", "Cost by year", caption))
    money, names = Scale(result.about.currency), year_names(frame)
    rows = [
        (names[year] + _part_year(own), *(money.both(row | {"mean": row["cost"]}) for row in records(own)))
        for year, own in frame.groupby("year")
    ]
    heads = ["Year", "A cheap year (P10)", "A typical year (P50)", "A dear year (P90)"]
    points = [
        f"Beyond chance, each year's failures and their costs are taken to vary by {result.scatter:.0%} (scatter)."
    ]
    if result.purchases.empty and "retirements" in frame:  # a result from an earlier release has only these means
        bought = frame.drop_duplicates("year")["retirements"].cumsum().round()
        rows = [(*row, f"{count:,.0f}") for row, count in zip(rows, np.diff(bought, prepend=0), strict=True)]
        heads.append("Vehicles bought")
    table = TextTable.of("By year", heads, rows, "l".ljust(len(heads), "r"), 25)
    return Section("Budget", charts, [table], points * bool(result.scatter))


def _part_year(rows: pd.DataFrame) -> str:
    length = rows["length_years"].iloc[0]
    return "" if length > 0.999 else f" (its first {365 * length:.3g} days)"
