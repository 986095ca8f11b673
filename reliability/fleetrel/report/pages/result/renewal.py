"""Where vehicles are replaced: the page for a finance director, and the order in which listed vehicles go."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pandas as pd

from fleetrel.report import written
from fleetrel.report.digits import SHARE, Scale, counted, listing, number, percent, year_names
from fleetrel.report.metrics import worth_showing
from fleetrel.report.page import Chart, Section, TextTable
from fleetrel.report.pages.common import records
from fleetrel.studies.frames.budgets import OPERATING_LINES
from fleetrel.studies.run import Result

_Lines = dict[tuple[int, str], dict[Any, Any]]
"""The rows of a budget, by year and line."""
_MOST_YEARS = 25
_STEADY = 0.05  # a range of under this share of its figure isn't shown
_IN_THOUSANDS = 200_000  # where a year costs more


def _replaces_vehicles(result: Result) -> bool:
    """Whether a run has a plan to show, year by year."""
    return bool(result.purchases["bought"].any()) and result.budget["length_years"].max() <= 1 + 1e-9


def renewal_sentences(result: Result) -> Iterator[str]:
    if _replaces_vehicles(result):
        plan, money = result.purchases, Scale(result.about.currency)
        bought = plan.groupby("type", sort=False)["bought"].sum()
        which = f": {listing(_named(bought))}" if len(bought) > 1 else ""
        count, cost = counted(int(bought.sum()), "vehicle"), money.rough(plan["cost"].sum())
        yield f"Over {result.about.horizon}, it buys {count} for {cost}{which}."
    overdue = result.timeline.query("metric == 'overdue_vehicles'")["mean"]
    if overdue.max() >= 0.5:
        at_end = f"{overdue.iloc[-1]:,.0f} still" if overdue.iloc[-1] >= 0.5 else "none"
        most = counted(round(overdue.max()), "vehicle")
        yield f"The cap on purchases leaves up to {most} overdue for replacement, and {at_end} at the end."


def renewal(result: Result) -> Section:
    if not _replaces_vehicles(result):
        return Section("Renewing the fleet")
    has_peaks = "pull_out" in worth_showing(result.about, result.summary)
    size = 1000 if result.budget["cost"].max() > _IN_THOUSANDS else 1
    unit = " of ".join(filter(None, ("thousands" if size > 1 else "", result.about.currency)))
    lines = _budget_lines(result)
    tables = [_capital(result, lines, size, unit, has_peaks), _operating(result, lines, size, unit)]
    return Section("Renewing the fleet", list(_charts(result, has_peaks)), tables, is_page=True)


def _charts(result: Result, has_peaks: bool) -> Iterator[Chart]:
    if result.budget["year"].max() > 1:
        yield Chart("fleet_mix", "The fleet's mix") if _mix_changes(result) else Chart("purchases", "The purchase plan")
        if has_peaks:
            yield Chart("pull_out_by_year", "Pull-out, year by year")


def _budget_lines(result: Result) -> _Lines:
    """Capital is that of the plan's own purchases, and totals follow it. Their own medians wouldn't add up."""
    nothing = dict.fromkeys(("P10", "P50", "P90"), 0.0)
    lines: _Lines = defaultdict(nothing.copy, {(row["year"], row["line"]): row for row in records(result.budget_lines)})
    for plan in records(result.purchases.groupby("year", as_index=False)[["bought", "cost"]].sum()):
        year, paid = plan["year"], plan["cost"]
        lines[year, "vehicles bought"]["P50"] = paid
        if not plan["bought"]:
            lines[year, "vehicles sold"]["P50"] = 0.0
        lines[year, "capital"]["P50"] = capital = paid + lines[year, "vehicles sold"]["P50"]
        lines[year, "total"]["P50"] = capital + lines[year, "operating"]["P50"]
    return lines


def _capital(result: Result, lines: _Lines, size: int, unit: str, has_peaks: bool) -> TextTable:
    plans, rows = dict(list(result.purchases.set_index("type").groupby("year"))), []
    for year, name in _years(result):
        plan = plans[year["year"]]
        age = (plan["mean_age"] * plan["in_fleet"]).sum() / plan["in_fleet"].sum()
        bought = ", ".join(_named(plan["bought"])) if len(plan) > 1 else f"{plan['bought'].sum():,}"
        fleet = ", ".join(_named(plan["in_fleet"])) if _mix_changes(result) else ""
        pull_out = "–" if math.isnan(year["pull_out"]) else SHARE.rough(year["pull_out"])
        money = (_spread(lines[year["year"], line], size) for line in ("vehicles bought", "vehicles sold", "capital"))
        rows.append((name, bought or "none", fleet, f"{age:.1f}", pull_out if has_peaks else "", *money))
    heads = ["Year", "Vehicles to buy", "Fleet at the year's end", "Mean age", "Pull-out"]
    heads += ["Purchases", "Resale", "Net capital"]
    return TextTable.of(_titled("Purchases and the capital budget", unit), heads, rows, "lll", _MOST_YEARS)


def _mix_changes(result: Result) -> bool:
    return bool(result.purchases.groupby("type")["in_fleet"].nunique().max() > 1)


def _operating(result: Result, lines: _Lines, size: int, unit: str) -> TextTable:
    heads = {line: line.capitalize() for line in OPERATING_LINES if line in set(result.budget_lines["line"])}
    heads |= {"operating": "All operating", "total": "With capital"}
    rows = [(name, *(_spread(lines[year["year"], line], size) for line in heads)) for year, name in _years(result)]
    prices = "each year's" if "inflation" in written.features(result.about) else "today's"
    note = (
        f"At {prices} prices. Purchases are those of the most typical replication. Other figures are a typical year's "
        "(P50), so operating lines add up only roughly. Eight years in ten fall within the brackets (P10 to P90); "
        f"a range of under {_STEADY:.0%} is left out."
    )
    title = _titled("The operating budget", unit)
    return TextTable.of(title, ("Year", *heads.values()), rows, most=_MOST_YEARS, note=note)


def replacement_order(result: Result) -> Section:
    rows = [
        (
            *(row[key] for key in ("vehicle", "type", "successor")),
            row["date"] or f"after {number(row['years'], 2)} years",
            f"{row['earliest']} to {row['latest'] or 'later'}" if row["earliest"] != row["latest"] else "",
            percent(row["chance"]) if row["chance"] < 1 else "",
        )
        for row in records(result.renewals[result.renewals["years"].notna()])
    ]
    heads = ("Vehicle", "Type", "Successor", "Replaced", "P10 to P90", f"Chance within {result.about.horizon}")
    return Section("Which vehicles go when", tables=[TextTable.of("", heads, rows, "lllll")])


def _years(result: Result) -> Iterator[tuple[dict[Any, Any], str]]:
    names = year_names(result.budget)
    for year in records(result.budget.drop_duplicates("year")):
        yield year, names[year["year"]] + " (part)" * (year["length_years"] < 0.999)


def _named(counts: "pd.Series[int]") -> list[str]:
    return [f"{count:,} {name}" for name, count in counts.items() if count]


def _titled(title: str, unit: str) -> str:
    return f"{title}, in {unit}" if unit else title


def _spread(row: dict[Any, Any], size: int) -> str:
    """P50, with P10 to P90 where that is wide enough to matter."""
    if not (row["P10"] or row["P50"] or row["P90"]):
        return "–"
    low, median, high = (row[name] / size for name in ("P10", "P50", "P90"))
    if high - low < max(_STEADY * abs(median), 0.5):
        return _rounded(median, 0)
    places = min(1 - math.floor(math.log10(high - low)), 0)  # two digits of the range
    middle = _rounded(median, max(places, -2))  # or one price would read differently from year to year
    return f"{middle} ({_rounded(low, places)} to {_rounded(high, places)})"


def _rounded(amount: float, places: int) -> str:
    return f"{int(round(amount, places)):,}".replace("-", "−")
