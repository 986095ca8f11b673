"""The page for a comparison of strategies."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from fleetrel.experiments.estimation.metrics import metric_named
from fleetrel.experiments.execution import stopping
from fleetrel.experiments.studies.compare import Comparison
from fleetrel.report.digits import Scale, listing, percent
from fleetrel.report.page import Chart, Page, Section, Table, Tile
from fleetrel.report.pages import advice
from fleetrel.report.pages.advice import gain_in_words
from fleetrel.report.pages.common import applicable, label, level, records, study_page

_SIDE_METRICS = ("long_run_cost", "cost", "availability", "coverage", "road_calls", "failures")
_METHOD = (
    "All strategies meet the same luck, so each difference is measured replication by replication.",
    "A winner is named only where it beats every other strategy, allowing for how many there are and for how "
    "often the run looked. The intervals on single differences make no such allowance.",
)


def page(comparison: Comparison) -> Page:
    about, metric = comparison.about, comparison.metric
    summaries = comparison.summaries.groupby("metric", sort=False)[["mean", "high"]].max()
    shown = list(dict.fromkeys([metric, *(name for name in _SIDE_METRICS if name in applicable(summaries))]))
    moved = [name for name in shown if comparison.differences.query("metric == @name")["mean"].any()]
    caption = f"Against {comparison.baseline}, with {level(about)}s. Blue is better, orange worse."
    charts = [Chart("differences", f"Difference in {label(name)}", caption, (name,)) for name in moved[:4]]
    why = [
        Chart("contributions", f"{name}: cost over {about.horizon}, by {by}", caption, (name, by))
        for name in _rivals(comparison)[:2]
        for by in ("category", "element")
        if comparison.contributions.query("strategy == @name")["mean"].any()
    ]
    return study_page(
        about,
        "A comparison of strategies",
        [
            *_verdict(comparison),
            *_other_winner(comparison),
            *advice.trade_offs(comparison),
            *_constraints(comparison),
            *_reasons(comparison),
            *_from_records(comparison),
        ],
        cautions=[*_horizon_effect(comparison), *advice.cautions(comparison)],
        tiles=_tiles(comparison),
        tables=[_ranking(comparison), *advice.trade_off_tables(comparison)],
        evidence=[
            Section("Paired differences", charts, [_differences(comparison, shown)]),
            Section("What makes the difference", why),
        ],
        metrics=shown,
        method=[*_METHOD, *advice.method(comparison)],
    )


def _rivals(comparison: Comparison) -> list[str]:
    return [name for name in comparison.ranking["strategy"] if name != comparison.baseline]


def _gaps(comparison: Comparison, strategy: str) -> pd.DataFrame:
    return comparison.differences[comparison.differences["strategy"] == strategy].set_index("metric")


def _difference(comparison: Comparison, strategy: str, metric: str) -> Any:
    return _gaps(comparison, strategy).loc[metric]


def _verdict(comparison: Comparison) -> Iterator[str]:
    about, metric, allowed = comparison.about, comparison.metric, records(comparison.ranking.query("allowed"))
    if not allowed:
        yield "No strategy meets the constraints."
        return
    leader, rival = allowed[0]["strategy"], _rivals(comparison)[0]
    gain = gain_in_words(about, metric, _difference(comparison, rival, metric))
    if comparison.best == comparison.baseline:
        among = " of those that can be recommended" * (len(allowed) < len(comparison.ranking))
        nearest = f": it has the best {label(metric)}{among}. Its nearest rival, “{rival}”, {gain}"
        yield f"Keep “{leader}”{nearest * (len(allowed) > 1)}."
    elif comparison.best:
        yield f"Choose “{leader}”. Against “{comparison.baseline}” it {gain}."
    else:
        tied = [row for row in allowed if not row["gap_low"] > 0]
        yield from _no_winner(comparison, tied)
        if leader != comparison.baseline or comparison.parameter_sets:
            yield f"Against “{comparison.baseline}”, “{rival}” {gain}."
    if comparison.best and len(allowed) > 1:
        yield f"The chance that it is the best of these, as modelled, is {percent(allowed[0]['chance_best'])}."


def _no_winner(comparison: Comparison, tied: list[dict[str, Any]]) -> Iterator[str]:
    names, metric = listing(f"“{row['strategy']}”" for row in tied), label(comparison.metric)
    leader = tied[0]["mean"]
    small = comparison.tolerance * metric_named(comparison.metric).scale(leader)
    if len(tied) == 1:
        yield f"{names} leads, but the run can't tell whether it, or a rival, is within the limits."
    elif comparison.depends_on_keeping:
        yield f"Which of {names} is best depends on how long the vehicles are kept."
    elif not any(row["gap_high"] for row in tied):
        yield f"The run can't tell {names} apart on {metric}. They give exactly the same result."
    elif all(row["gap_high"] <= small for row in tied):
        yield f"The run can't tell {names} apart on {metric}."
        yield f"Any gap between them is under {comparison.tolerance:.2%}, so choose on other grounds."
    elif comparison.parameter_sets and comparison.about.stopped == stopping.REACHED:
        yield f"The records are too few to tell {names} apart on {metric}."
    else:
        yield f"The run can't tell {names} apart on {metric}. More replications may separate them."


def _other_winner(comparison: Comparison) -> Iterator[str]:
    early, late, horizon = comparison.best_over_horizon, comparison.best_long_run, comparison.about.horizon
    if early and late and early != late:
        both = f"For a contract that ends after {horizon}, “{early}” is cheaper; for a fleet that goes on, “{late}”."
        yield both + advice.payback(comparison.payback_years)


def _constraints(comparison: Comparison) -> Iterator[str]:
    for name, checks in comparison.constraints.groupby("strategy", sort=False):
        yield from advice.broken(comparison.about, f"“{name}”", checks)


def _reasons(comparison: Comparison) -> Iterator[str]:
    rival, about = _rivals(comparison)[0], comparison.about
    yield from advice.what_else_moves(comparison, f"“{rival}”", _gaps(comparison, rival))
    parts = comparison.contributions.query("strategy == @rival and by == 'category' and low * high > 0")
    if largest := records(parts.sort_values("mean", key=abs, ascending=False).head(3)):
        changes = (f"{row['name']} {Scale(about.currency).value(row, signed=True)}" for row in largest)
        yield f"Its largest changes in cost over {about.horizon} are {listing(changes)}."


def _from_records(comparison: Comparison) -> Iterator[str]:
    if len(comparison.uncertainty):
        leader = comparison.ranking["strategy"].iloc[0]
        row = records(comparison.uncertainty.query("strategy == @leader"))[0]
        yield (
            f"Some laws were fitted to records: “{leader}” wins in {percent(row['wins'])} of the fits that the "
            f"data allow (of {row['fits']} tried). More replications won't change that; more records would."
        )


def _horizon_effect(comparison: Comparison) -> Iterator[str]:
    for cheaper, dearer in comparison.reversals[:5]:
        yield (
            f"The horizon reverses a ranking: “{cheaper}” is cheaper than “{dearer}” only because it ends with "
            "more worn parts. Counting the value left in them, it is the dearer."
        )
    if comparison.reversals:
        best = f"“{comparison.best_net}” is best" if comparison.best_net else "no strategy is clearly best"
        yield f"With that value counted, {best}. For a fleet that goes on, go by long_run_cost."


def _tiles(comparison: Comparison) -> list[Tile]:
    rival, tiles = _rivals(comparison)[0], []
    for metric in dict.fromkeys([comparison.metric, "availability"]):
        gap, scale = (
            _difference(comparison, rival, metric),
            Scale.of(metric, comparison.about.currency, difference=True),
        )
        if gap["mean"] or metric == comparison.metric:
            tiles.append(
                Tile(f"{metric_named(metric).label}: {rival}", scale.value(gap, signed=True), scale.interval(gap))
            )
    leader = records(comparison.ranking)[0]
    if comparison.ranking["allowed"].sum() < 2:
        return tiles
    return [*tiles, Tile(f"Chance of being best: {leader['strategy']}", percent(leader["chance_best"]), "as modelled")]


def _ranking(comparison: Comparison) -> Table:
    metric, currency = comparison.metric, comparison.about.currency
    scale, gaps = Scale.of(metric, currency), Scale.of(metric, currency, difference=True)
    wins = dict(zip(comparison.uncertainty["strategy"], comparison.uncertainty["wins"], strict=True))
    rows = [
        (
            name := row["strategy"],
            scale.both(row),
            "" if name == comparison.baseline else gaps.both(_difference(comparison, name, metric), signed=True),
            percent(row["chance_best"]) if row["allowed"] else "ruled out",
            *([percent(wins[name])] if wins else []),
        )
        for row in records(comparison.ranking)
    ]
    heads = ["Strategy", metric_named(metric).label, f"Against {comparison.baseline}", "Chance best"]
    heads += ["Wins in fits"] if wins else []
    return Table("Ranking", heads, rows, "l" + "r" * (len(heads) - 1))


def _differences(comparison: Comparison, shown: list[str]) -> Table:
    scales = {m: Scale.of(m, comparison.about.currency, difference=True) for m in shown[:5]}
    rows = [
        (name, *(scale.both(_difference(comparison, name, m), signed=True) for m, scale in scales.items()))
        for name in _rivals(comparison)
    ]
    heads = ("Strategy", *(metric_named(metric).label for metric in scales))
    return Table(f"Against {comparison.baseline}", heads, rows, "l" + "r" * len(scales))
