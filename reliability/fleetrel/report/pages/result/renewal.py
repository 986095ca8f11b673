"""Where vehicles are replaced: the page for a finance director, and the order in which listed vehicles go."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from fleetrel.report import written
from fleetrel.report.digits import SHARE, Scale, counted, listing, number, percent, year_names
from fleetrel.report.metrics import telling
from fleetrel.report.page import Chart, Section, TextTable
from fleetrel.report.pages.common import records
from fleetrel.studies.frames.budgets import OPERATING_LINES
from fleetrel.studies.run import Result

_MOST_YEARS = 25
_STEADY = 0.05  # of a figure, within which its range isn't shown
_IN_THOUSANDS = 200_000  # where a year costs more


def replaces_vehicles(result: Result) -> bool:
    """Whether a run has a plan to show, year by year."""
    return bool(result.purchases["bought"].any()) and result.budget["length_years"].max() <= 1 + 1e-9


def renewal_sentences(result: Result) -> Iterator[str]:
    if replaces_vehicles(result):
        plan, money = result.purchases, Scale(result.about.currency)
        bought = plan.groupby("type", sort=False)["bought"].sum()
        which = f": {listing(_named(bought))}" * (len(bought) > 1)
        count, cost = counted(int(bought.sum()), "vehicle"), money.rough(plan["cost"].sum())
        yield f"Over {result.about.horizon}, it buys {count} for {cost}{which}."
    overdue = result.timeline.query("metric == 'overdue_vehicles'")["mean"]
    if overdue.max() >= 0.5:
        at_end = f"{overdue.iloc[-1]:,.0f} still" if overdue.iloc[-1] >= 0.5 else "none"
        most = counted(round(overdue.max()), "vehicle")
        yield f"The cap on purchases leaves up to {most} overdue for replacement, and {at_end} at the end."


def renewal(result: Result) -> Section:
    if not replaces_vehicles(result):
        return Section("Renewing the fleet")
    has_peaks = "pull_out" in telling(result.about, result.summary)
    size = 1000 if result.budget["cost"].max() > _IN_THOUSANDS else 1
    unit = " of ".join(filter(None, ("thousands" * (size > 1), result.about.currency)))
    tables = [_capital(result, size, unit, has_peaks), _operating(result, size, unit)]
    return Section("Renewing the fleet", list(_charts(result, has_peaks)), tables, is_page=True)


def _charts(result: Result, has_peaks: bool) -> Iterator[Chart]:
    if result.budget["year"].max() > 1:
        in_fleet = result.purchases.groupby("type")["in_fleet"].nunique()
        yield Chart("fleet_mix", "The fleet's mix") if in_fleet.max() > 1 else Chart("purchases", "The purchase plan")
        yield Chart("pull_out_by_year", "Pull-out, year by year") if has_peaks else Chart("budget", "Cost by year")


def _capital(result: Result, size: int, unit: str, has_peaks: bool) -> TextTable:
    lines, rows, several = _lines(result), [], result.purchases["type"].nunique() > 1
    plans = dict(list(result.purchases.set_index("type").groupby("year")))
    for year, name in _years(result):
        plan, paid = plans[year["year"]], lines.get((year["year"], "vehicles bought"))
        age = (plan["mean_age"] * plan["in_fleet"]).sum() / plan["in_fleet"].sum()
        rows.append(
            (
                name,
                (", ".join(_named(plan["bought"])) if several else f"{plan['bought'].sum():,}") or "none",
                *[", ".join(_named(plan["in_fleet"]))] * several,
                f"{age:.1f}",
                *[_pull_out(year["pull_out"])] * has_peaks,
                _spread(paid and paid | {"P50": plan["cost"].sum()}, size),
                _spread(lines.get((year["year"], "vehicles sold")), size),
                _spread(lines.get((year["year"], "capital")), size),
            )
        )
    heads = ["Year", "Vehicles to buy", *["Fleet at the year's end"] * several, "Mean age", *["Pull-out"] * has_peaks]
    heads += ["Purchases", "Resale", "Net capital"]
    align = ("lll" if several else "l").ljust(len(heads), "r")
    return TextTable.of(_titled("Purchases and the capital budget", unit), heads, rows, align, _MOST_YEARS)


def _operating(result: Result, size: int, unit: str) -> TextTable:
    lines = _lines(result)
    heads = {line: line.capitalize() for line in OPERATING_LINES if line in set(result.budget_lines["line"])}
    heads |= {"operating": "All operating", "total": "With capital"}
    rows = [
        (name, *(_spread(lines.get((year["year"], line)), size) for line in heads)) for year, name in _years(result)
    ]
    table = TextTable.of(
        _titled("The operating budget", unit), ("Year", *heads.values()), rows, "l" + "r" * len(heads), _MOST_YEARS
    )
    prices = "each year's" if "inflation" in written.features(result.about) else "today's"
    note = (
        f"At {prices} prices. Each figure is a typical year's (P50), so lines don't add up. Eight years in ten "
        f"fall within the brackets (P10 to P90); a range of under {_STEADY:.0%} is left out. Vehicles are those of the "
        "most typical replication."
    )
    return replace(table, note=f"{table.note} {note}".strip())


def replacement_order(result: Result) -> Section:
    found = records(result.renewals[result.renewals["years"].notna()])
    columns = {
        "Vehicle": [row["vehicle"] for row in found],
        "Type": [row["type"] for row in found],
        "Successor": [row["successor"] for row in found],
        "Replaced": [row["date"] or f"after {number(row['years'], 2)} years" for row in found],
        "P10 to P90": [
            f"{row['earliest']} to {row['latest'] or 'later'}" * (row["earliest"] != row["latest"]) for row in found
        ],
        f"Chance within {result.about.horizon}": [percent(row["chance"]) * (row["chance"] < 1) for row in found],
    }
    columns = {head: cells for head, cells in columns.items() if any(cells)}
    table = TextTable.of("", list(columns), zip(*columns.values(), strict=True), "l" * len(columns))
    return Section("Which vehicles go when", tables=[table] * bool(found))


def _years(result: Result) -> Iterator[tuple[dict[Any, Any], str]]:
    names = year_names(result.budget)
    for year in records(result.budget.drop_duplicates("year")):
        yield year, names[year["year"]] + " (part)" * (year["length_years"] < 0.999)


def _lines(result: Result) -> dict[tuple[int, str], dict[Any, Any]]:
    return {(row["year"], row["line"]): row for row in records(result.budget_lines)}


def _named(counts: "pd.Series[int]") -> list[str]:
    return [f"{count:,} {name}" for name, count in counts.items() if count]


def _pull_out(share: float) -> str:
    return "–" if math.isnan(share) else SHARE.rough(share)


def _titled(title: str, unit: str) -> str:
    return f"{title}, in {unit}" if unit else title


def _spread(row: dict[Any, Any] | None, size: int) -> str:
    """P50, with P10 to P90 where that is wide enough to matter."""
    if row is None or not (row["P10"] or row["P50"] or row["P90"]):
        return "–"
    low, median, high = (row[name] / size for name in ("P10", "P50", "P90"))
    if high - low < max(_STEADY * abs(median), 0.5):
        return _rounded(median, 0)
    places = min(1 - math.floor(math.log10(high - low)), 0)  # two digits of the range
    return f"{_rounded(median, places)} ({_rounded(low, places)} to {_rounded(high, places)})"


def _rounded(amount: float, places: int) -> str:
    return f"{int(round(amount, places)):,}".replace("-", "−")
