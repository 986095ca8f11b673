"""The page for a comparison of strategies."""

from collections.abc import Iterator
from typing import Any

from fleetrel.experiments.estimation.metrics import METRICS
from fleetrel.experiments.execution import stopping
from fleetrel.experiments.studies.compare import Comparison
from fleetrel.report.digits import Scale, listing, negated, percent
from fleetrel.report.page import Chart, Page, Section, Table, Tile
from fleetrel.report.pages.common import applicable, label, level, over_horizon, records, study_page

_SIDE_METRICS = ("cost", "net_cost", "availability", "coverage", "failures", "road_calls")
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
        Chart("contributions", f"{name}: cost by {by}", caption, (name, by))
        for name in _rivals(comparison)[:2]
        for by in ("category", "element")
        if comparison.contributions.query("strategy == @name")["mean"].any()
    ]
    return study_page(
        about,
        "A comparison of strategies",
        [*_verdict(comparison), *_reasons(comparison), *_from_records(comparison)],
        cautions=_horizon_effect(comparison),
        tiles=_tiles(comparison),
        tables=[_ranking(comparison)],
        evidence=[
            Section("Paired differences", charts, [_differences(comparison, shown)]),
            Section("What makes the difference", why),
        ],
        metrics=shown,
        method=_METHOD,
    )


def _rivals(comparison: Comparison) -> list[str]:
    return [name for name in comparison.ranking["strategy"] if name != comparison.baseline]


def _difference(comparison: Comparison, strategy: str, metric: str) -> dict[str, Any]:
    frame = comparison.differences
    return records(frame[(frame["strategy"] == strategy) & (frame["metric"] == metric)])[0]


def gain_in_words(currency: str, metric: str, gap: Any) -> str:
    """Such as `saves 120 EUR (110 to 130)`, for a difference from the baseline."""
    size = Scale.of(metric, currency, difference=True).both(gap if gap["mean"] > 0 else negated(gap))
    if metric in ("cost", "present_cost"):
        return f"costs {size} more" if gap["mean"] > 0 else f"saves {size}"
    return f"{'raises' if gap['mean'] > 0 else 'lowers'} {label(metric)} by {size}"


def _verdict(comparison: Comparison) -> Iterator[str]:
    about, metric, ranking = comparison.about, comparison.metric, records(comparison.ranking)
    leader, rival = ranking[0]["strategy"], _rivals(comparison)[0]
    gain = gain_in_words(about.currency, metric, _difference(comparison, rival, metric)) + over_horizon(about, metric)
    if comparison.best == comparison.baseline:
        yield f"Keep “{leader}”: it has the best {label(metric)}. Its nearest rival, “{rival}”, {gain}."
    elif comparison.best:
        yield f"Choose “{leader}”. Against “{comparison.baseline}” it {gain}."
    else:
        tied = [f"“{row['strategy']}”" for row in ranking if not row["gap_low"] > 0]
        yield f"The run can't tell {listing(tied)} apart on {label(metric)}."
        if about.stopped == stopping.REACHED:
            yield f"Any gap between them is under {comparison.tolerance:.2%}, so choose on other grounds."
        elif not any(row["gap_high"] for row in ranking if not row["gap_low"] > 0):
            yield "They give exactly the same result."
        else:
            yield "More replications may separate them."
        if f"“{comparison.baseline}”" not in tied:
            yield f"Against “{comparison.baseline}”, “{leader}” {gain}."
    if comparison.best:
        yield f"The chance that it is the best of these, as modelled, is {percent(ranking[0]['chance_best'])}."


def _reasons(comparison: Comparison) -> Iterator[str]:
    rival, currency = _rivals(comparison)[0], comparison.about.currency
    parts = comparison.contributions.query("strategy == @rival and by == 'category' and low * high > 0")
    largest = records(parts.sort_values("mean", key=abs, ascending=False).head(3))
    if largest:
        changes = (f"{row['name']} {Scale(currency).value(row, signed=True)}" for row in largest)
        yield f"The largest changes in cost under “{rival}” are {listing(changes)}."
    uptime = _difference(comparison, rival, "availability")
    if comparison.metric != "availability" and uptime["low"] * uptime["high"] > 0:
        yield f"“{rival}” {gain_in_words(currency, 'availability', uptime)}."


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
        yield f"With that value counted, {best}. A longer horizon, or a warm-up, lessens the effect."


def _tiles(comparison: Comparison) -> list[Tile]:
    rival, tiles = _rivals(comparison)[0], []
    for metric in dict.fromkeys([comparison.metric, "availability"]):
        gap, scale = (
            _difference(comparison, rival, metric),
            Scale.of(metric, comparison.about.currency, difference=True),
        )
        if gap["mean"] or metric == comparison.metric:
            tiles.append(Tile(f"{METRICS[metric].label}: {rival}", scale.value(gap, signed=True), scale.interval(gap)))
    leader = records(comparison.ranking)[0]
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
            percent(row["chance_best"]),
            *([percent(wins[name])] if wins else []),
        )
        for row in records(comparison.ranking)
    ]
    heads = ["Strategy", METRICS[metric].label, f"Against {comparison.baseline}", "Chance best"]
    heads += ["Wins in fits"] if wins else []
    return Table("Ranking", heads, rows, "l" + "r" * (len(heads) - 1))


def _differences(comparison: Comparison, shown: list[str]) -> Table:
    scales = {m: Scale.of(m, comparison.about.currency, difference=True) for m in [*shown[:4], "parts_value"]}
    rows = [
        (name, *(scale.both(_difference(comparison, name, m), signed=True) for m, scale in scales.items()))
        for name in _rivals(comparison)
    ]
    heads = ("Strategy", *(METRICS[metric].label for metric in scales))
    return Table(f"Against {comparison.baseline}", heads, rows, "l" + "r" * len(scales))
