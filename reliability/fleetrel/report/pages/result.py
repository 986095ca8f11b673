"""The page for one scenario's run."""

import math
from collections.abc import Iterator

import pandas as pd

from fleetrel.experiments.estimation.metrics import metric_named
from fleetrel.experiments.studies.run import Result
from fleetrel.report.digits import Scale
from fleetrel.report.page import Chart, Page, Section, Table
from fleetrel.report.pages.common import applicable, label, level, metrics_table, records, study_page, tile

_HEADLINES = ("availability", "coverage", "cost_per_km", "cost_per_year", "cost_per_hour", "failures")


def page(result: Result) -> Page:
    about, shown = result.about, applicable(result.summary)
    headlines = [name for name in _HEADLINES if name in shown][:4]
    return study_page(
        about,
        "Reliability and cost",
        _answer(result, shown),
        cautions=_from_records(result, shown),
        tiles=[tile(about, name, result.summary.loc[name]) for name in headlines],
        tables=[metrics_table("For the whole fleet", about, result.summary), *_fits_table(result, shown)],
        evidence=(section(result) for section in (_availability, _costs, _reliability, _resources)),
        metrics=shown,
        convergence=[Chart("convergence", "Convergence", "How the intervals narrowed as replications were added.")]
        if result.convergence["se"].max() > 0
        else [],
    )


def _answer(result: Result, shown: list[str]) -> Iterator[str]:
    def said(metric: str) -> str:
        return Scale.of(metric, result.about.currency).both(result.summary.loc[metric])

    cover = f", and every duty is covered in {said('coverage')} of them" if "coverage" in shown else ""
    yield f"Vehicles are up for {said('availability')} of their running hours{cover}."
    if "cost" in shown:
        rate = f"{said('cost_per_km')} a km" if "cost_per_km" in shown else f"{said('cost_per_hour')} a running hour"
        yield f"The fleet costs {said('cost_per_year')} a year, or {rate}."
    between = next((n for n in ("km_between_failures", "hours_between_failures") if n in shown), None)
    if between:
        yield f"A vehicle has a failure every {said(between)}."
    elif "failures" in shown:
        yield f"No failure was seen, but the run can't rule out a mean of {said('failures')}."
    largest = {"cause of downtime": result.downtime, "cost": result.costs}
    if parts := [f"the largest {what} is {_largest(frame)}" for what, frame in largest.items() if frame["mean"].any()]:
        yield f"T{'; '.join(parts)[1:]}."


def _largest(frame: pd.DataFrame) -> str:
    return f"{frame['mean'].idxmax()}, at about {frame['mean'].max() / frame['mean'].sum():.0%}"


def _from_records(result: Result, shown: list[str]) -> Iterator[str]:
    moved = [name for name in shown if len(result.uncertainty) and result.uncertainty["sd"][name] > 0]
    if moved:
        name = next((name for name in ("cost_per_year", "availability", "failures") if name in moved), moved[0])
        span = Scale.of(name, result.about.currency).interval(result.uncertainty.loc[name])
        yield (
            f"Some laws were fitted to records. Across the fits that the data allow, {label(name)} "
            f"could be from {span}. More replications won't narrow that; more records will."
        )


def _fits_table(result: Result, shown: list[str]) -> Iterator[Table]:
    if len(result.uncertainty):
        scales = {name: Scale.of(name, result.about.currency) for name in shown}
        rows = [
            (metric_named(name).label, s.interval(result.summary.loc[name]), s.interval(result.uncertainty.loc[name]))
            for name, s in scales.items()
            if name in (*_HEADLINES, "road_calls", "cost")
        ]
        yield Table("Two kinds of doubt", ("Metric", "From simulation noise", "From the records"), rows, "lrr")


def _shares_table(title: str, head: str, result: Result, frame: pd.DataFrame, scale: Scale) -> Table:
    total, rows = frame["mean"].sum(), frame[frame["mean"] > 0].sort_values("mean", ascending=False)
    cells = [
        (str(k), scale.value(row), scale.interval(row), f"{row['mean'] / total:.1%}") for k, row in rows.iterrows()
    ]
    return Table(title, (head, "Estimate", level(result.about), "Share"), cells, "lrrr")


def _availability(result: Result) -> Section:
    if not result.downtime["mean"].any():
        return Section("Availability")
    charts = [
        Chart("availability", "Availability over time", f"The mean in each step, with its {level(result.about)}."),
        Chart("downtime", "Downtime by cause", "Vehicle-hours within running hours, over the horizon."),
    ]
    for name in result.vehicles_up["type"].unique()[:6] if result.about.vehicles > 1 else ():
        charts.append(Chart("vehicles_up", f"Vehicles up: {name}", "Orange is fewer than required.", (name,)))
    if len(result.histories):
        charts.append(Chart("histories", "Some vehicles' histories", "Visits early in the first replication."))
    return Section("Availability", charts, [_shares_table("Downtime", "Cause", result, result.downtime, Scale("h"))])


def _costs(result: Result) -> Section:
    if not result.costs["mean"].any():
        return Section("Cost")
    money, charts = Scale(result.about.currency), [Chart("costs", "Cost by category", "Over the horizon.")]
    tables = [_shares_table("Cost", "Category", result, result.costs, money)]
    if result.budget["year"].max() > 1:
        charts.append(Chart("budget", "Cost by year", "One year in ten costs less than P10, and one more than P90."))
    if result.budget["length_years"].max() <= 1 + 1e-9:
        years = [
            (_year(rows), *(money.both(row | {"mean": row["cost"]}) for row in records(rows)))
            for _, rows in result.budget.groupby("year")
        ]
        tables.append(Table.of("Budget", ("Year", "P10", "P50", "P90"), years, "lrrr", 25))
    return Section("Cost", charts, tables)


def _year(rows: pd.DataFrame) -> str:
    year, length = rows["year"].iloc[0], rows["length_years"].iloc[0]
    return str(year) if length > 0.999 else f"{year} (its first {365 * length:.3g} days)"


def _reliability(result: Result) -> Section:
    rows = result.elements[result.elements["kind"] != "fleet"]
    means = rows.pivot(index=["kind", "element"], columns="metric", values="mean")
    names = [name for name in ("failures", "downtime_hours", "cost") if means[name].any()]
    charts = [
        Chart("pareto", f"Elements by {label(name)}", "With each one's running share of the total.", (name,))
        for name in names
        if (means[name] > 0).sum() > 1
    ]
    if "failures" in names:
        charts.append(Chart("failure_flow", "Failure flow", "By how far the vehicle had gone since new."))
    if result.survival["mean"].min() < 1:
        b10, unit = result.b10_life, result.survival["unit"].iloc[0]
        known = math.isfinite(b10["mean"])
        life = f" B10 life is {Scale(unit).both(b10 | {'high': _or_inf(b10['high'])})}." if known else ""
        charts.append(Chart("survival", "Running with no stopping failure", f"From the start of the horizon.{life}"))
    names = [name for name in ("failures", "planned_replacements", "downtime_hours", "cost") if means[name].any()]
    order = list(means.sort_values(names[-1], ascending=False).index) if names else []
    found = {(row["kind"], row["element"], row["metric"]): row for row in records(rows)}
    cells = [
        (name + " (service)" * (kind == "service"), *(_cell(result, m, found[kind, name, m]) for m in names))
        for kind, name in order
    ]
    heads = ("Element", *(metric_named(name).label for name in names))
    return Section(
        "Reliability", charts, [Table.of("By element", heads, cells, "l" + "r" * len(names), 60)] if cells else []
    )


def _or_inf(value: float) -> float:
    return math.inf if math.isnan(value) else value


def _cell(result: Result, metric: str, row: dict[str, float]) -> str:
    return Scale.of(metric, result.about.currency).both(row) if row["high"] or row["mean"] else "–"


def _resources(result: Result) -> Section:
    charts, tables = [], []
    if result.about.bays:
        charts.append(Chart("bays", "Bays and their queue", "Means in each step."))
    if len(result.stock):
        scales = {"claims": Scale(), "fill_rate": Scale("%", 100), "on_hand": Scale()}
        found = {(row["element"], row["option"], row["stock"], row["metric"]): row for row in records(result.stock)}
        rows = [
            (f"{name} ({option})", str(stock), *(s.both(found[name, option, stock, m]) for m, s in scales.items()))
            for name, option, stock in dict.fromkeys(key[:3] for key in found)
        ]
        tables.append(Table.of("Shelves", ("Shelf", "Stock", "Claims", "Met at once", "On hand"), rows, "lrrrr", 60))
        if result.summary["mean"]["fill_rate"] > 0:
            charts.append(Chart("stock", "Claims met at once", "The fill rate of each shelf."))
    return Section("Stock and bays", charts, tables)
