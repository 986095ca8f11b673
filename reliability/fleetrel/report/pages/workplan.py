"""The page that a workshop pins up: what falls due, what may fail, and what to order."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from fleetrel.forecasting.planning import WorkPlan
from fleetrel.report.digits import Scale, counted, listing, number, percent
from fleetrel.report.page import MOST_ROWS, Chart, Page, Section, TextTable, Tile
from fleetrel.report.pages.common import records
from fleetrel.report.pages.keeping import keeping_section, keeping_sentences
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
    failures = number(plan.risks["chance"].sum(), 2)
    return Page(
        title=f"Plan: {plan.title}",
        subtitle=f"{counted(plan.vehicles, 'vehicle')}, for {counted(plan.days, 'day')} from {plan.start}",
        answer=[
            *_what_is_overdue(plan),
            f"In the next {counted(plan.days, 'day')}, {counted(services, 'service')} and "
            f"{counted(replacements, 'planned replacement')} are likely to fall due, and about {failures} of the parts "
            "now fitted to fail.",
            _what_to_order(plan),
            *keeping_sentences(plan.keeping),
        ],
        cautions=plan.notes,
        tiles=[
            *[Tile("Overdue", f"{len(plan.overdue):,}", "jobs, at the start")] * bool(len(plan.overdue)),
            Tile("Services", f"{services:,}", "more likely than not"),
            Tile("Planned replacements", f"{replacements:,}", "more likely than not"),
            Tile("Parts likely to fail", failures, "the mean, of those now fitted"),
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
        which = f"{_job(plan, first)} on {first['vehicle']}, by {_amount(first)}"
        many = f"{len(plan.overdue):,} jobs are already overdue. The longest is"
        yield f"{many if len(plan.overdue) > 1 else 'One job is already overdue:'} {which}."


def _overdue(plan: WorkPlan, title: str, most: int) -> Iterator[TextTable]:
    rows = [(row["vehicle"], _job(plan, row), _amount(row)) for row in records(plan.overdue)]
    if rows:
        yield TextTable.of(title, ("Vehicle", "Job", "Overdue by"), rows, "llr", most)


def _job(plan: WorkPlan, row: dict[Any, Any]) -> str:
    return str(row["job"]) if row["kind"] == "service" else f"replace {plan.part_name(row['job'], row['position'])}"


def _amount(row: dict[Any, Any]) -> str:
    return f"{number(row['by'])} {row['unit']}"


def _what_to_order(plan: WorkPlan) -> str:
    wanted = records(plan.orders[plan.orders["to_order"] > 0].sort_values("to_order", ascending=False))
    names = [f"{row['to_order']:,} × {row['element']} ({row['option']})" for row in wanted[:_MOST_NAMED]]
    names += [counted(len(wanted) - _MOST_NAMED, "other kind")] * (len(wanted) > _MOST_NAMED)
    total = f", for {_money(plan, _total(plan))}" if _total(plan) else ""
    return f"To cover each demand with a chance of {100 * plan.cover:g}%, order {listing(names or ['nothing'])}{total}."


def _total(plan: WorkPlan) -> float:
    """Of the orders. A plan that an older release saved has no prices."""
    return float(plan.orders["cost"].sum()) if "cost" in plan.orders else 0.0


def _money(plan: WorkPlan, amount: float) -> str:
    return Scale(plan.currency).with_unit(_amount_of_money(amount))


def _amount_of_money(amount: float) -> str:
    return f"{amount:,.0f}" if amount >= 100 or amount == round(amount) else f"{amount:.2f}"


def _briefing(plan: WorkPlan) -> Iterator[Section]:
    """The money on the first page: the dearest orders, and the parts whose price times chance is greatest."""
    if total := _total(plan):
        named = plan.orders[plan.orders["cost"] > 0].nlargest(_MOST_NAMED, "cost")
        lines = [
            f"{row['to_order']:,} × {row['element']} ({row['option']}) at {_amount_of_money(row['price'])}: "
            f"{_amount_of_money(row['cost'])}"
            for row in records(named)
        ]
        if (plan.orders["cost"] > 0).sum() > len(named):
            lines.append(f"The rest: {_amount_of_money(total - named['cost'].sum())}")
        yield Section("Order", points=[*lines, f"Total: {_money(plan, total)}"])
    parts = [
        f"{plan.part_name(row['element'], row['position'])} on {row['vehicle']}, at {_amount_of_money(row['price'])}: "
        f"{percent(row['chance'])}"
        for row in records(plan.dearest(_MOST_NAMED))
    ]
    if parts:
        yield Section("Dear parts, and their chances of failing", points=parts)


def _orders(plan: WorkPlan) -> TextTable:
    heads, total = ["Element", "Option", "On hand", "Mean demand", "Covered by", "Order"], _total(plan)
    rows = [
        [
            row["element"],
            row["option"],
            f"{row['on_hand']:,}",
            f"{number(row['mean_demand'])} ± {number(2 * row['se'], 1)}",
            f"{row['quantity']:,}",
            "a pool" if row["pooled"] else f"{row['to_order']:,}",
            *(_amount_of_money(row[key]) for key in ("price", "cost") if total),
        ]
        for row in records(plan.orders.sort_values("cost", ascending=False, kind="stable") if total else plan.orders)
    ]
    table = TextTable.of("Parts to order", heads + ["Price", "Cost"] * bool(total), rows, "llrrrr" + "rr" * bool(total))
    last = ["Total", "", "", "", "", f"{plan.orders['to_order'].sum():,}", "", _amount_of_money(total)]
    return replace(table, rows=[*table.rows, last]) if total else table


def _risks(plan: WorkPlan) -> TextTable:
    """By expected cost or, where nothing has a price, the likeliest of each element."""
    priced = len(dearest := plan.dearest(_FIRST_RISKS)) > 0
    rows = [
        (row["vehicle"], plan.part_name(row["element"], row["position"]), percent(row["chance"]), _interval(row))
        + ((_amount_of_money(row["price"]),) if priced else ())
        for row in records(dearest if priced else plan.riskiest(_FIRST_RISKS))
    ]
    title = "Dear parts at risk" if priced else "Likeliest to fail, of each element"
    heads = ["Vehicle", "Part", "Chance", "95% interval"] + ["Price"] * priced
    return TextTable.of(title, heads, rows, "llrr" + "r" * priced)


def _interval(row: dict[Any, Any]) -> str:
    return "" if row["high"] - row["low"] < 0.01 else f"{100 * row['low']:.0f} to {row['high']:.0%}"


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
    if len(plan.keeping):
        yield keeping_section(plan.keeping, plan.currency)
    if len(plan.due) > _FIRST_JOBS:
        yield Section("All that falls due", tables=[_due(plan, "", 5 * MOST_ROWS)])
