"""The page for one scenario's run. Its opening sentences are rounded, and the tables have the intervals."""

from collections.abc import Iterator
from datetime import date

import pandas as pd

from fleetrel.report import written
from fleetrel.report.digits import SHARE, listing, share_rounded_down
from fleetrel.report.metrics import JUDGED_ON, in_words, shown, worth_showing
from fleetrel.report.page import Chart, Page, TextTable
from fleetrel.report.pages.common import metrics_table, records, study_page, tile
from fleetrel.report.pages.result.evidence import evidence
from fleetrel.report.pages.result.renewal import renewal_sentences
from fleetrel.studies.constants import KEEPS_UP
from fleetrel.studies.run import Result

_STAND_INS = ("coverage", "km_between_failures", "hours_between_failures", "cost_per_hour", "failures")
_TILES_IN_A_ROW = 4
_MOST_NAMED = 3


def page(result: Result) -> Page:
    about, metrics = result.about, worth_showing(result.about, result.summary)
    headlines = _headlines(metrics)
    start = date.fromisoformat(result.timeline["date"].iloc[0]) if "date" in result.timeline else None
    narrowing = Chart("convergence", "Convergence", "How the intervals narrowed as replications were added.")
    return study_page(
        about,
        "Reliability and cost",
        _answer(result, metrics),
        since=f" from {start.day} {start:%B %Y}" if start else "",
        cautions=_from_records(result, metrics),
        tiles=[tile(about, name, result.summary.loc[name]) for name in headlines],
        tables=[
            metrics_table(f"For the whole fleet, over {about.horizon}", about, result.summary),
            *_fits_table(result, headlines),
        ],
        evidence=evidence(result),
        metrics=metrics,
        convergence=[narrowing] if result.convergence["se"].max() > 0 else [],
    )


def _headlines(metrics: list[str]) -> list[str]:
    """Return the metrics for one or two rows of tiles. Stand-ins fill up a row."""
    names = [name for name in (*JUDGED_ON, *_STAND_INS) if name in metrics]
    rows = 2 if len({*JUDGED_ON} & {*names}) > _TILES_IN_A_ROW else 1
    return names[: rows * _TILES_IN_A_ROW]


def _from_records(result: Result, metrics: list[str]) -> Iterator[str]:
    moved = [name for name in metrics if len(result.uncertainty) and result.uncertainty["sd"][name] > 0]
    if moved:
        name = next((name for name in ("cost_per_year", "availability", "failures") if name in moved), moved[0])
        scale = shown(result.about, name)
        low, high = (scale.rough(result.uncertainty[end][name]) for end in ("low", "high"))
        yield (
            f"Some laws were fitted to records. Across the fits that the data allow, {scale.label} "
            f"could be from {low} to {high}. More replications won't narrow that; more records will."
        )


def _fits_table(result: Result, metrics: list[str]) -> Iterator[TextTable]:
    if len(result.uncertainty):
        scales = {name: shown(result.about, name) for name in metrics}
        rows = [
            (scale.title, scale.interval(result.summary.loc[name]), scale.interval(result.uncertainty.loc[name]))
            for name, scale in scales.items()
        ]
        yield TextTable("Two kinds of doubt", ("Metric", "From simulation noise", "From the records"), rows, "lrr")


def _answer(result: Result, metrics: list[str]) -> Iterator[str]:
    said = {name: shown(result.about, name).spoken(result.summary.loc[name]) for name in metrics}
    yield from _late_services(result)
    yield from _mission(result, said)
    yield from _service(said)
    yield from _guarantee(result, said)
    yield from _cost(result, said)
    yield from renewal_sentences(result)
    yield from _failures(result, said)
    yield from _hidden(result)
    yield from _systems(result)
    for what, rows in {"cause of downtime": result.downtime, "cost": result.costs}.items():
        if (rows["mean"] > 0).sum() > 1:
            yield f"The largest {what} is {_largest(rows)}."


def _late_services(result: Result) -> Iterator[str]:
    """Where types have workshops of their own, one may fall behind while each service does well enough overall."""
    named = [f"{share} of “{name}” services" for name, share in _late(result.elements, "element")]
    if result.types["type"].nunique() > 1:
        named += [f"{share} of the services of “{name}” vehicles" for name, share in _late(result.types, "type")]
    if named:
        yield f"The workshop doesn't keep up: only {listing(named)} start on time."
        yield "Work that is left undone is missing from the figures below, so don't plan by them."


def _late(frame: pd.DataFrame, key: str) -> list[tuple[str, str]]:
    rows = frame[(frame["metric"] == "on_time") & (frame["mean"] < KEEPS_UP)].sort_values("mean")
    return [(row[key], share_rounded_down(row["mean"])) for row in records(rows[:2])]


def _mission(result: Result, said: dict[str, str]) -> Iterator[str]:
    if "mission_success" in said:
        needs, about = result.about.document["mission"]["needs"], result.about
        enough = (
            f"at least {needs} of the {about.vehicles:,} vehicles are up" if about.vehicles > 1 else "the vehicle is up"
        )
        yield f"The chance that {enough} after {about.horizon} is {_chance(result, 'mission_success')}."


def _chance(result: Result, metric: str) -> str:
    """What happened in all replications, or in none, is given by its interval."""
    [row] = records(result.summary.loc[[metric]])
    if row["mean"] in (0, 1) and row["low"] < row["high"]:
        return f"over {SHARE.rough(row['low'])}" if row["mean"] else f"under {SHARE.rough(row['high'])}"
    return SHARE.spoken(row)


def _service(said: dict[str, str]) -> Iterator[str]:
    if "availability" in said:
        up = f"available for {said['availability']} of their running hours."
        if "pull_out" in said:
            yield f"The fleet makes its full pull-out on {said['pull_out']} of peak days, and vehicles are {up}"
        elif "coverage" in said:
            yield f"Every duty is covered {said['coverage']} of the time, and vehicles are {up}"
        else:
            yield f"Vehicles are {up}"


def _guarantee(result: Result, said: dict[str, str]) -> Iterator[str]:
    promise = written.promised_availability(result.about)
    if promise is not None and "guarantee_met" in said:
        period = result.about.document["guarantee"].get("per", "month")
        yield f"The guarantee of {100 * promise:g}% is met in {said['guarantee_met']} of {period}s."
        if "guarantee_years_met" in said and period != "year":
            yield f"The chance that every {period} of a year meets it is {_chance(result, 'guarantee_years_met')}."


def _cost(result: Result, said: dict[str, str]) -> Iterator[str]:
    if "cost_per_year" in said:
        rates = {
            "cost_per_km": "a mile" if result.about.distance_unit == "mi" else "a km",
            "cost_per_hour": "a running hour",
        }
        rate = next((f", or {said[name]} {per}" for name, per in rates.items() if name in said), "")
        yield f"The fleet costs {said['cost_per_year']} a year{rate}."


def _failures(result: Result, said: dict[str, str]) -> Iterator[str]:
    every = {"a road call": said.get("km_between_road_calls"), "a failure": said.get("km_between_failures")}
    if not any(every.values()):
        every = {"a failure": said.get("hours_between_failures")}
    if rates := [f"{event} every {use}" for event, use in every.items() if use]:
        yield f"A vehicle has {', and '.join(rates)}."
    elif "failures" in said:
        most = shown(result.about, "failures").rough(result.summary["high"]["failures"], 2)
        yield f"No failure was seen, but the run can't rule out a mean of {most} over {result.about.horizon}."
    else:
        yield f"No part fails within {result.about.horizon}."


def _hidden(result: Result) -> Iterator[str]:
    rows = result.elements.query("metric == 'unavailability' and mean > 0")
    rows = rows[rows["element"].isin(written.elements_with(result.about, "hidden"))].nlargest(_MOST_NAMED, "mean")
    if named := [f"“{row['element']}” is out of action {SHARE.spoken(row)} of the time" for row in records(rows)]:
        yield f"Some failures are hidden: {listing(named)}."


def _systems(result: Result) -> Iterator[str]:
    outermost, shares = result.systems[result.systems["within"] == ""].set_index("system"), dict[object, list[str]]()
    for metric, what in {"downtime_hours": "downtime", "cost": "operating cost"}.items():
        means = outermost["mean"][outermost["metric"] == metric]
        if (means > 0).sum() > 1:
            whole = result.summary["mean"]["operating_cost" if metric == "cost" else metric]
            shares.setdefault(means.idxmax(), []).append(f"{what} ({SHARE.rough(means.max() / whole)})")
    if found := [f"“{name}” causes the most {listing(own)}" for name, own in shares.items()]:
        yield f"Of the systems, {', and '.join(found)}."


def _largest(frame: pd.DataFrame) -> str:
    means = frame["mean"].clip(lower=0)  # refunds aside
    return f"{in_words(means.idxmax())}, at {SHARE.rough(means.max() / means.sum())}"
