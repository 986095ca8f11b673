"""A run's charts by budget year: what it costs, what is bought, the fleet's mix, and pull-out."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from fleetrel.errors import InputError
from fleetrel.report.charts import style
from fleetrel.report.charts.style import BLACK, BLUE, SKY, band, begin, finish
from fleetrel.report.digits import Scale, year_names
from fleetrel.studies.run import Result

_MOST_YEARS_NAMED = 6
_NO_PLAN = "this run has no purchase plan; set retire_at, and run it again"


def _years_axis(ax: Axes, budget: pd.DataFrame) -> str:
    """Returns its title."""
    names = year_names(budget)
    years = list(names)[:: -(-len(names) // _MOST_YEARS_NAMED)]
    ax.set_xticks(years, [names[year] for year in years])
    ax.set_xlim(0.4, len(names) + 0.6)
    return "" if "date" in budget else "Year"


def budget(result: Result, ax: Axes | None = None) -> Axes:
    """Each year's median cost in a run, and the spread from P10 to P90. A last, shorter year is paler."""
    ax, years = begin(ax), result.budget.pivot(index="year", columns="percentile", values="cost")
    whole = result.budget.groupby("year")["length_years"].first() > 0.999
    columns = ax.bar(years.index, years["P50"], 0.62, color=[BLUE if is_whole else SKY for is_whole in whole])
    spread = ax.vlines(years.index, years["P10"], years["P90"], color=BLACK, linewidth=1.5)
    legend = [(columns[0], "P50"), (spread, "P10 to P90"), *([] if whole.all() else [(columns[-1], "Part of a year")])]
    return finish(ax, _years_axis(ax, result.budget), Scale(result.about.currency).axis("Cost"), legend)


def purchases(result: Result, ax: Axes | None = None) -> Axes:
    """The vehicles bought in each year of a run, by type."""
    return _by_type(result, "bought", "Vehicles bought", ax)


def fleet_mix(result: Result, ax: Axes | None = None) -> Axes:
    """The vehicles of each type at the end of each year of a run."""
    return _by_type(result, "in_fleet", "Vehicles at the year's end", ax)


def _by_type(result: Result, column: str, title: str, ax: Axes | None) -> Axes:
    """Stacked, with each type in the same colour in every chart."""
    if result.purchases.empty:
        raise InputError(_NO_PLAN)
    ax, below, legend = begin(ax), np.zeros(result.purchases["year"].max()), list[tuple[Any, str]]()
    for place, (name, rows) in enumerate(result.purchases.groupby("type", sort=False)):
        if rows[column].any():
            color = style.PALETTE[place % len(style.PALETTE)]
            legend.append((ax.bar(rows["year"], rows[column], 0.7, below, color=color)[0], str(name)))
            below = below + rows[column].to_numpy()
    style.plain_ticks(ax.yaxis, whole=True)
    ax.set_ylim(0, 1.05 * max(below.max(), 1))
    return finish(ax, _years_axis(ax, result.budget), title, legend if result.purchases["type"].nunique() > 1 else ())


def pull_out_by_year(result: Result, ax: Axes | None = None) -> Axes:
    """The share of each year's peak days with a full pull-out, in a run in which vehicles are replaced."""
    if "pull_out" not in result.budget:
        raise InputError(_NO_PLAN)
    years = result.budget.drop_duplicates("year")
    rows = years.assign(mean=years["pull_out"], low=years["pull_out_low"], high=years["pull_out_high"])
    band(ax := begin(ax), rows["year"], rows, 100, marker="o", markersize=4, clip_on=False)
    ax.set_ylim(min(ax.get_ylim()[0], 99), 100)
    return finish(ax, _years_axis(ax, result.budget), "Days with a full pull-out (%)")
