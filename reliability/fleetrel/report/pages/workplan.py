"""The page that a workshop pins up: what falls due, what may fail, what to order, and which vehicles should go."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from fleetrel.forecasting.planning import WorkPlan
from fleetrel.report.digits import Scale, counted, listing, mean_count, number, percent
from fleetrel.report.page import MOST_ROWS, Chart, Page, Section, TextTable, Tile
from fleetrel.report.pages.common import records
from fleetrel.version import __version__

_FIRST_JOBS, _FIRST_RISKS, _MOST_NAMED = 12, 10, 5
_METHOD = (
    "The fleet is simulated from its roster many times over, by the scenario's rules.",
    "A job is listed if it is done in at least half of those futures. Its date is the median, and its range holds 80%.",
    "Demand includes the less likely jobs too, such as parts that an inspection may find worn.",
    "A chance is that of the part now fitted, and so is lowered by any planned replacement that comes first.",
    "Quantities allow for the scatter of real years, and for any doubt in fitted laws. Prices are means.",
    "Demand is that of a workshop that never waits for a bought part. Each quantity covers its own element's demand; "
    "the chance that all are covered at once is lower. Parts already on order aren't known.",
)


def page(plan: WorkPlan) -> Page:
    services, replacements = (int((plan.due["kind"] == kind).sum()) for kind in ("service", "replacement"))
    failures = mean_count(plan.risks["chance"].sum(), 2)
    jobs = {"service": services, "planned replacement": replacements}
    due = [counted(count, job) for job, count in jobs.items() if count]
    overdue = [Tile("Overdue", f"{len(plan.overdue):,}", "jobs, at the start")] if len(plan.overdue) else []
    return Page(
        title=f"Plan: {plan.title}",
        subtitle=f"{counted(plan.vehicles, 'vehicle')}, for {counted(plan.days, 'day')} from {plan.start}",
        answer=[
            *_what_is_overdue(plan),
            f"In the next {counted(plan.days, 'day')}, expect {listing(due or ['no planned work'])}, and about "
            f"{failures} of the parts now fitted to fail.",
            _what_to_order(plan),
            *_keeping_sentences(plan.keeping),
        ],
        cautions=plan.notes,
        tiles=[
            *overdue,
            Tile("Services", f"{services:,}", "more likely than not"),
            Tile("Planned replacements", f"{replacements:,}", "more likely than not"),
            Tile("Parts likely to fail", failures, "of those now fitted"),
            Tile("Parts to order", f"{plan.orders['to_order'].sum():,}", f"for {plan.cover:.0%} cover"),
        ],
        tables=[
            *_overdue(plan, "Overdue", _FIRST_JOBS),
            _due(plan, "Due first", _FIRST_JOBS),
            _orders(plan),
            _risks(plan),
        ],
        evidence=_evidence(plan),
        trust=[Section("Method", points=_METHOD)],
        footer=f"From {plan.replications:,} simulated futures. Seed {plan.seed}, fleetrel {__version__}.",
        briefing=list(_briefing(plan)),
    )


def _what_is_overdue(plan: WorkPlan) -> Iterator[str]:
    if len(plan.overdue):
        first = records(plan.overdue)[0]
        which = f"{_job(plan, first)} on {first['vehicle']}, by {_overdue_by(first)}"
        many = f"{len(plan.overdue):,} jobs are already overdue. The longest is"
        yield f"{many if len(plan.overdue) > 1 else 'One job is already overdue:'} {which}."


def _overdue(plan: WorkPlan, title: str, most: int) -> Iterator[TextTable]:
    rows = [(row["vehicle"], _job(plan, row), _overdue_by(row)) for row in records(plan.overdue)]
    if rows:
        yield TextTable.of(title, ("Vehicle", "Job", "Overdue by"), rows, "llr", most)


def _job(plan: WorkPlan, row: dict[Any, Any]) -> str:
    return str(row["job"]) if row["kind"] == "service" else f"replace {plan.part_name(row['job'], row['position'])}"


def _overdue_by(row: dict[Any, Any]) -> str:
    return f"{number(row['by'])} {row['unit']}"


def _what_to_order(plan: WorkPlan) -> str:
    wanted = records(plan.orders[plan.orders["to_order"] > 0].sort_values("to_order", ascending=False))
    names = [_order_line(row) for row in wanted[:_MOST_NAMED]]
    if len(wanted) > _MOST_NAMED:
        names.append(counted(len(wanted) - _MOST_NAMED, "other kind"))
    total = f", for {_money(plan, _total(plan))}" if _total(plan) else ""
    return f"To cover each demand with a chance of {100 * plan.cover:g}%, order {listing(names or ['nothing'])}{total}."


def _order_line(row: dict[Any, Any]) -> str:
    return f"{row['to_order']:,} × {row['element']} ({row['option']})"


def _total(plan: WorkPlan) -> float:
    """Of the orders. A plan that an older release saved has no prices."""
    return float(plan.orders["cost"].sum()) if "cost" in plan.orders else 0.0


def _money(plan: WorkPlan, amount: float) -> str:
    return Scale(plan.currency).with_unit(_price(amount))


def _price(amount: float) -> str:
    return f"{amount:,.0f}" if amount >= 100 or amount == round(amount) else f"{amount:.2f}"


def _briefing(plan: WorkPlan) -> Iterator[Section]:
    """The money on the first page: the largest orders, and the parts whose price times chance is greatest."""
    if total := _total(plan):
        named = plan.orders[plan.orders["cost"] > 0].nlargest(_MOST_NAMED, "cost")
        lines = [f"{_order_line(row)} at {_price(row['price'])}: {_price(row['cost'])}" for row in records(named)]
        if (plan.orders["cost"] > 0).sum() > len(named):
            lines.append(f"The rest: {_price(total - named['cost'].sum())}")
        yield Section("Order", points=[*lines, f"Total: {_money(plan, total)}"])
    parts = [
        f"{plan.part_name(row['element'], row['position'])} on {row['vehicle']}, at {_price(row['price'])}: "
        f"{percent(row['chance'])}"
        for row in records(plan.dearest(_MOST_NAMED))
    ]
    if parts:
        yield Section("Costly parts, and their chances of failing", points=parts)


def _orders(plan: WorkPlan) -> TextTable:
    orders, total = plan.orders[plan.orders["mean_demand"] > 0], _total(plan)
    rows = [
        (
            row["element"],
            row["option"],
            f"{number(row['mean_demand'], 2 if row['mean_demand'] < 10 else 3)} ± {number(2 * row['se'], 1)}",
            f"{row['quantity']:,}",
            f"{row['on_hand']:,}",
            "a pool" if row["pooled"] else f"{row['to_order']:,}",
            *(_price(row[key]) if total else "" for key in ("price", "cost")),
        )
        for row in records(orders.sort_values("cost", ascending=False, kind="stable") if total else orders)
    ]
    heads = ("Element", "Option", "Mean use", f"Needed for {100 * plan.cover:g}%", "On hand", "Order", "Price", "Cost")
    table = TextTable.of("Parts to order", heads, rows, "ll")
    last = ("Total", "", "", "", "", f"{plan.orders['to_order'].sum():,}", "", _price(total))
    return replace(table, rows=[*table.rows, last]) if total else table


def _risks(plan: WorkPlan) -> TextTable:
    """By expected cost or, where nothing has a price, the likeliest of each element."""
    priced = len(dearest := plan.dearest(_FIRST_RISKS)) > 0
    rows = [
        (
            row["vehicle"],
            plan.part_name(row["element"], row["position"]),
            percent(row["chance"]),
            "" if row["high"] - row["low"] < 0.01 else f"{100 * row['low']:.0f} to {row['high']:.0%}",
            _price(row["price"]) if priced else "",
        )
        for row in records(dearest if priced else plan.riskiest(_FIRST_RISKS))
    ]
    title = "Costly parts at risk" if priced else "Likeliest to fail, of each element"
    return TextTable.of(title, ("Vehicle", "Part", "Chance", "95% interval", "Price"), rows, "ll")


def _due(plan: WorkPlan, title: str, most: int) -> TextTable:
    rows = [
        (
            row["date"],
            row["vehicle"],
            _job(plan, row) + (" (overdue)" if row["overdue"] else ""),
            "" if row["earliest"] == row["latest"] else f"{row['earliest']} to {row['latest']}",
            percent(row["chance"]),
        )
        for row in records(plan.due)
    ]
    return TextTable.of(title, ("Date", "Vehicle", "Job", "Range", "Chance"), rows, "llllr", most)


def _evidence(plan: WorkPlan) -> Iterator[Section]:
    charts = [Chart("riskiest", "Likeliest to fail, of each element", "Whiskers show the noise of simulation.")]
    if len(plan.due):
        charts.insert(0, Chart("due_by_week", "Planned work, by week", "Each job at its likely date."))
    yield Section("At a glance", charts)
    if len(plan.overdue) > _FIRST_JOBS:
        yield Section("All that is overdue", tables=list(_overdue(plan, "", 5 * MOST_ROWS)))
    yield _keeping_section(plan.keeping, plan.currency)
    if len(plan.due) > _FIRST_JOBS:
        yield Section("All that falls due", tables=[_due(plan, "", 5 * MOST_ROWS)])


def _keeping_sentences(keeping: pd.DataFrame) -> Iterator[str]:
    """Say which vehicles of a plan's `keeping` cost more to keep than to replace, beyond doubt."""
    if len(keeping) and len(costly := keeping["vehicle"][keeping["saving_low"] > 0]):
        which = listing(costly[:_MOST_NAMED]) + (" most of all" if len(costly) > _MOST_NAMED else "")
        yield f"{counted(len(costly), 'vehicle')} would cost more to keep than to replace: {which}."
    elif len(keeping):
        yield "No vehicle is sure to cost more to keep than to replace."


def _keeping_section(keeping: pd.DataFrame, currency: str) -> Section:
    """Return the table of a plan's `keeping`, whose money is in a `currency`."""
    money = Scale()
    rows = [
        (
            row["vehicle"],
            row["type"],
            row["successor"] if row["successor"] != row["type"] else "",
            f"{row['age_years']:.1f}",
            money.value(_estimate(row, "keep")),
            f"{money.value(_estimate(row, 'stay'))} for {Scale('years').rough(row['stay_years'])}",
            money.value(_estimate(row, "replace")),
            money.both(_estimate(row, "saving"), signed=True),
        )
        for row in records(keeping)
    ]
    heads = ["Vehicle", "Type", "Successor", "Age (years)"]
    heads += ["Kept for a year", "Kept for its cheapest time", "A new one", "Saved by replacing"]
    points = (
        "A vehicle's year costs its upkeep, downtime and running, the value that it loses, and interest on its value.",
        "One costly year is no reason to sell. The saving is against keeping it for the time that costs least a year.",
        "A new one's cost is the mean over its whole life, for the same use. All are in today's money.",
    )
    table = TextTable.of(Scale(currency).axis("Cost a year"), heads, rows, "lll")
    return Section("Keep or replace", tables=[table], points=points)


def _estimate(row: dict[Any, Any], name: str) -> dict[str, float]:
    return {"mean": row[name], "low": row[f"{name}_low"], "high": row[f"{name}_high"]}
