"""The page that a workshop pins up: what falls due, what may fail, and what to order."""

from collections.abc import Iterator
from typing import Any

from fleetrel.forecasting.planning import WorkPlan
from fleetrel.report.digits import counted, listing, number, percent
from fleetrel.report.page import MOST_ROWS, Chart, Page, Section, TextTable, Tile
from fleetrel.report.pages.common import records
from fleetrel.version import __version__

_FIRST_JOBS, _FIRST_RISKS, _MOST_NAMED = 15, 10, 5
_METHOD = (
    "The fleet is simulated from its roster many times over, by the scenario's rules.",
    "A job is listed if it is done in at least half of those futures. Its date is the median, and its range holds 80%.",
    "Demand includes the less likely jobs too, such as parts that an inspection may find worn.",
    "A chance is that of the part now fitted, and so is lowered by any planned replacement that comes first.",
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
        ],
        cautions=plan.notes,
        tiles=[
            Tile("Services", f"{services:,}", "more likely than not"),
            Tile("Planned replacements", f"{replacements:,}", "more likely than not"),
            Tile("Parts likely to fail", failures, "the mean, of those now fitted"),
            Tile("Parts to order", f"{plan.orders['to_order'].sum():,}", f"for {plan.cover:.0%} cover"),
        ],
        tables=[*_overdue(plan), _orders(plan), _risks(plan, _FIRST_RISKS), _due(plan, "Due first", _FIRST_JOBS)],
        evidence=_evidence(plan),
        trust=[Section("Method", points=_METHOD)],
        footer=f"From {plan.replications:,} simulated futures. Seed {plan.seed}, fleetrel {__version__}.",
    )


def _what_is_overdue(plan: WorkPlan) -> Iterator[str]:
    if len(plan.overdue):
        first = records(plan.overdue)[0]
        which = f"{_job(plan, first)} on {first['vehicle']}, by {_amount(first)}"
        many = f"{len(plan.overdue):,} jobs are already overdue. The longest is"
        yield f"{many if len(plan.overdue) > 1 else 'One job is already overdue:'} {which}."


def _overdue(plan: WorkPlan) -> Iterator[TextTable]:
    rows = [(row["vehicle"], _job(plan, row), _amount(row)) for row in records(plan.overdue)]
    if rows:
        yield TextTable.of("Overdue", ("Vehicle", "Job", "Overdue by"), rows, "llr", MOST_ROWS)


def _job(plan: WorkPlan, row: dict[Any, Any]) -> str:
    return str(row["job"]) if row["kind"] == "service" else f"replace {plan.part_name(row['job'], row['position'])}"


def _amount(row: dict[Any, Any]) -> str:
    return f"{number(row['by'])} {row['unit']}"


def _what_to_order(plan: WorkPlan) -> str:
    wanted = records(plan.orders[plan.orders["to_order"] > 0].sort_values("to_order", ascending=False))
    names = [f"{row['to_order']:,} × {row['element']} ({row['option']})" for row in wanted[:_MOST_NAMED]]
    names += [counted(len(wanted) - _MOST_NAMED, "other kind")] * (len(wanted) > _MOST_NAMED)
    return f"To cover each demand with a chance of {100 * plan.cover:g}%, order {listing(names or ['nothing'])}."


def _orders(plan: WorkPlan) -> TextTable:
    rows = [
        (
            row["element"],
            row["option"],
            f"{row['on_hand']:,}",
            f"{number(row['mean_demand'])} ± {number(2 * row['se'], 1)}",
            f"{row['quantity']:,}",
            "a pool" if row["pooled"] else f"{row['to_order']:,}",
        )
        for row in records(plan.orders)
    ]
    return TextTable.of("Parts", ("Element", "Option", "On hand", "Mean demand", "Covered by", "Order"), rows, "llrrrr")


def _risks(plan: WorkPlan, most: int) -> TextTable:
    rows = [
        (row["vehicle"], plan.part_name(row["element"], row["position"]), percent(row["chance"]), _interval(row))
        for row in records(plan.riskiest(most))
    ]
    return TextTable.of(
        "Likeliest to fail, of each element", ("Vehicle", "Part", "Chance", "95% interval"), rows, "llrr", most
    )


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
    if len(plan.due) > _FIRST_JOBS:
        yield Section("All that falls due", tables=[_due(plan, "", 5 * MOST_ROWS)])
