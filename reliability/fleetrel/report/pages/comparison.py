"""The page for a comparison of strategies.

It opens with the choice, what that saves, what gets worse, and what would change the answer. Where the baseline
is best, the same is said of its nearest rival.
"""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from fleetrel.report.digits import Scale, listing, magnitude_of, number, percent
from fleetrel.report.metrics import in_words, shown, worth_showing
from fleetrel.report.page import Chart, Page, Section, TextTable
from fleetrel.report.pages import advice
from fleetrel.report.pages.common import breakdown, label, level, records, study_page
from fleetrel.report.pages.trade_offs import trade_off_tables, trade_offs
from fleetrel.studies.compare import Comparison
from fleetrel.studies.sampling import allocator
from fleetrel.studies.sampling.metrics import metric_named

_MOST_CHARTED = 4  # metrics
_METHOD = (
    "All strategies meet the same luck, so each difference is measured replication by replication.",
    "A winner is named only where it beats every other strategy, allowing for how often the run looked, and "
    "by more than a tie. The intervals on single differences make no such allowance.",
)
_MOST_CATEGORIES = 3
_MOST_PRICES = 3


def page(comparison: Comparison) -> Page:
    about, gaps = comparison.about, comparison.differences
    largest = comparison.summaries.groupby("metric", sort=False)[["mean", "high"]].max()
    metrics = advice.side_metrics(comparison, worth_showing(about, largest))
    moved = [name for name in metrics if (gaps["mean"][gaps["metric"] == name].abs() > 0).any()]
    caption = f"With {level(about)}s. Blue beats {comparison.baseline}, orange is worse, and grey can't be told."
    charted = moved[:_MOST_CHARTED]
    charts = [Chart("differences", f"Difference in {label(about, name)}", caption, (name,)) for name in charted]
    why = [
        Chart("contributions", f"{name}: cost over {about.horizon}, by {by}", caption, (name, by))
        for name in _rivals(comparison)[:2]
        for by in ("category", "element")
        if comparison.contributions.query("strategy == @name")["mean"].any()
    ]
    levels = breakdown(
        about, f"Each strategy's own figures, over {about.horizon}", comparison.summaries, "strategy", metrics
    )
    return study_page(
        about,
        "A comparison of strategies",
        _verdict(comparison),
        briefing=_briefing(comparison, metrics),
        cautions=[*_horizon_effect(comparison), *advice.cautions(comparison)],
        tables=[_ranking(comparison), _effects(comparison, metrics), *trade_off_tables(comparison)],
        evidence=[
            Section(f"Each strategy against {comparison.baseline}", charts, [_differences(comparison, moved)]),
            Section("What makes the difference", why),
            Section("The strategies side by side", tables=[levels.upright()]),
        ],
        metrics=metrics,
        method=[*_METHOD, *advice.method(comparison)],
    )


def _horizon_effect(comparison: Comparison) -> Iterator[str]:
    for cheaper, other in comparison.reversals[:5]:
        yield (
            f"The horizon reverses a ranking: “{cheaper}” is cheaper than “{other}” only because it ends with "
            "more worn parts. Counting the value left in them, it costs more."
        )
    if comparison.reversals:
        best = f"“{comparison.best_net}” is best" if comparison.best_net else "no strategy is clearly best"
        yield f"With that value counted, {best}. For a fleet that goes on, go by long_run_cost."


def _ranking(comparison: Comparison) -> TextTable:
    about, metric = comparison.about, comparison.metric
    scale, gaps = shown(about, metric), shown(about, metric, difference=True)
    wins = dict(zip(comparison.uncertainty["strategy"], comparison.uncertainty["wins"], strict=True))
    rows = [
        (
            name := row["strategy"],
            scale.both(row),
            "" if name == comparison.baseline else gaps.both(_gaps_of(comparison, name).loc[metric], signed=True),
            percent(row["chance_best"]) if row["allowed"] else "ruled out",
            percent(wins[name]) if wins else "",
        )
        for row in records(comparison.ranking)
    ]
    heads = ["Strategy", scale.title, f"Against {comparison.baseline}", "Chance best", "Wins in fits"]
    return TextTable.of("Ranking", heads, rows)


def _effects(comparison: Comparison, metrics: list[str]) -> TextTable:
    rival = _rivals(comparison)[0]
    own = _summary_of(comparison, rival)
    title = f"“{rival}” against “{comparison.baseline}”, over {comparison.about.horizon}"
    return advice.effects_table(comparison.about, title, own, _gaps_of(comparison, rival), metrics)


def _differences(comparison: Comparison, metrics: list[str]) -> TextTable:
    scales = {name: shown(comparison.about, name, difference=True) for name in metrics}
    gaps = {name: _gaps_of(comparison, name).reindex(metrics) for name in _rivals(comparison) if metrics}
    rows = [(name, *(s.both(own.loc[m], signed=True) for m, s in scales.items())) for name, own in gaps.items()]
    heads = ("Strategy", *(scale.title for scale in scales.values()))
    return TextTable.of(f"Against {comparison.baseline}, over {comparison.about.horizon}", heads, rows).upright()


def _rivals(comparison: Comparison) -> list[str]:
    """All but the baseline, best first."""
    return [name for name in comparison.ranking["strategy"] if name != comparison.baseline]


def _gaps_of(comparison: Comparison, strategy: str) -> pd.DataFrame:
    """A strategy less the baseline, by metric."""
    return comparison.differences[comparison.differences["strategy"] == strategy].set_index("metric")


def _summary_of(comparison: Comparison, strategy: str) -> pd.DataFrame:
    return comparison.summaries[comparison.summaries["strategy"] == strategy].set_index("metric")


def _verdict(comparison: Comparison) -> Iterator[str]:
    about, metric, allowed = comparison.about, comparison.metric, records(comparison.ranking.query("allowed"))
    if not allowed:
        yield "No strategy can be recommended." if len(comparison.unsupported) else "No strategy meets the constraints."
        return
    leader, rival = allowed[0]["strategy"], _rivals(comparison)[0]
    gap = _gaps_of(comparison, rival).loc[metric]
    gain = advice.gain_in_words(about, metric, gap)
    if comparison.best == comparison.baseline:
        among = " of those that can be recommended" * (len(allowed) < len(comparison.ranking))
        nearest = f": it has the best {label(about, metric)}{among}. Its nearest rival, “{rival}”, {gain}"
        yield f"Keep “{leader}”{nearest if len(allowed) > 1 else ': no other strategy can be recommended'}."
    elif comparison.best:
        yield f"Choose “{leader}”. Against “{comparison.baseline}” it {gain}."
    else:
        yield from _no_winner(comparison, allowed)
        if leader != comparison.baseline and advice.is_clear(gap):
            yield f"Against “{comparison.baseline}”, “{rival}” {gain}."
    yield from advice.falls_behind(f"“{leader}”", _summary_of(comparison, leader))
    if comparison.best and len(allowed) > 1:
        yield f"The chance that “{leader}” is the best of these, as modelled, is {percent(allowed[0]['chance_best'])}."
    yield from advice.years_weighed(comparison)


def _no_winner(comparison: Comparison, allowed: list[dict[str, Any]]) -> Iterator[str]:
    tied = [row for row in allowed if row["strategy"] in comparison.tied]
    names, metric = listing(f"“{row['strategy']}”" for row in tied), label(comparison.about, comparison.metric)
    if len(tied) == 1:
        yield f"{names} leads, but the run can't tell whether it, or a rival, is within the limits."
    elif comparison.depends_on_keeping:
        yield f"Which of {names} is best depends on how long the vehicles are kept."
        if comparison.payback_years > 0:
            yield f"“{tied[0]['strategy']}” is the cheaper from about year {number(comparison.payback_years, 2)} on."
    elif not any(row["gap_high"] for row in tied):
        yield f"The run can't tell {names} apart on {metric}. They give exactly the same result."
    elif comparison.about.stopped != allocator.REACHED and not all(row["gap_low"] > 0 for row in tied[1:]):
        yield f"The run can't tell {names} apart on {metric}. More replications may separate them."
    elif comparison.parameter_sets:
        yield f"The records are too few to tell {names} apart on {metric}."
    else:
        yield f"The run can't tell {names} apart on {metric}."
        yield f"Any gap is under {comparison.tolerance:.2%} of what is at stake, so choose on other grounds."


def _briefing(comparison: Comparison, metrics: list[str]) -> list[Section]:
    rival = _rivals(comparison)[0]
    own, gaps = _summary_of(comparison, rival), _gaps_of(comparison, rival)
    better, worse = advice.effects(comparison.about, own, gaps, metrics)
    better += _categories(comparison, rival, -1)
    later = comparison.later_differences.query("strategy == @rival").set_index("metric")
    worse += advice.later_harm(comparison, own, gaps, later, metrics)
    worse += _categories(comparison, rival, +1)
    worse += _put_off(comparison, rival)
    titles = ("What it saves", "What gets worse")
    if comparison.best != rival:
        titles = (f"What “{rival}” would save", "What would get worse")
    threats = [
        *trade_offs(comparison),
        *_constraints(comparison),
        *_other_winner(comparison),
        *_prices(comparison),
        *_runner_up(comparison),
        *_from_records(comparison),
        f"{'Lives' if len(comparison.break_evens) else 'Prices, lives'} and job times are taken as given. A "
        "sensitivity study shows whether an error in one would matter.",
    ]
    return [
        Section(titles[0], points=better or ["Nothing that the run can tell from chance."]),
        Section(titles[1], points=worse or ["Nothing that the run can tell from chance."]),
        Section("What would change the answer", points=threats),
    ]


def _moved_costs(comparison: Comparison, strategy: str, sign: int) -> list[dict[str, Any]]:
    """The categories that clearly rise, or with a sign of -1 fall, by enough to mention. Largest first."""
    rows = comparison.contributions.query("strategy == @strategy and by == 'category'")
    rows = rows[(rows["low"] * rows["high"] > 0) & (sign * rows["mean"] > rows["mean"].abs().max() / 50)]
    return records(rows.sort_values("mean", key=abs, ascending=False).head(_MOST_CATEGORIES))


def _categories(comparison: Comparison, strategy: str, sign: int) -> Iterator[str]:
    money, more, amounts = Scale(comparison.about.currency), "more" if sign > 0 else "less", []
    for row in _moved_costs(comparison, strategy, sign):
        name = "work that warranties don't refund" if row["name"] == "warranty" else in_words(row["name"])
        amounts.append(f"{money.spoken(magnitude_of(row))} {more} on {name}")
    if amounts:
        yield f"Over {comparison.about.horizon} it spends {listing(amounts)}."


def _put_off(comparison: Comparison, strategy: str) -> Iterator[str]:
    if any(row["name"] == "vehicles" for row in _moved_costs(comparison, strategy, -1)):
        yield (
            f"It buys fewer vehicles within {comparison.about.horizon}, but some of those purchases are only put off. "
            "The long-run cost allows for that, and the horizon's doesn't."
        )


def _prices(comparison: Comparison) -> Iterator[str]:
    money, rows = Scale(comparison.about.currency), records(comparison.break_evens)[:_MOST_PRICES]
    for rival in dict.fromkeys(row["against"] for row in rows):
        cases = [
            f"{row['key']} {'rose' if row['value'] > row['price'] else 'fell'} from {number(row['price'])} to "
            + money.both(row | {"mean": row["value"]})
            for row in rows
            if row["against"] == rival
        ]
        yield f"“{rival}” would be as cheap as “{rows[0]['strategy']}” if {', or if '.join(cases)}."


def _runner_up(comparison: Comparison) -> Iterator[str]:
    others = records(comparison.ranking.query("allowed"))[1:2]
    if comparison.best not in (None, comparison.baseline) and others and others[0]["strategy"] != comparison.baseline:
        behind = abs(others[0]["gap"]) * (-1 if metric_named(comparison.metric).more_is_better else 1)
        loss = advice.gain_in_words(
            comparison.about, comparison.metric, {"mean": behind, "low": 0, "high": abs(behind)}
        )
        yield f"If it can't be done, the next best is “{others[0]['strategy']}”, which {loss}."


def _other_winner(comparison: Comparison) -> Iterator[str]:
    early, late, horizon = comparison.best_over_horizon, comparison.best_long_run, comparison.about.horizon
    if early and late and early != late:
        both = f"For a contract that ends after {horizon}, “{early}” is cheaper; for a fleet that goes on, “{late}”."
        yield " ".join([both, *advice.payback(comparison.payback_years)])


def _constraints(comparison: Comparison) -> Iterator[str]:
    for name, checks in comparison.constraints.groupby("strategy", sort=False):
        yield from advice.broken(comparison, f"“{name}”", checks, str(name))


def _from_records(comparison: Comparison) -> Iterator[str]:
    if len(comparison.uncertainty):
        leader = comparison.ranking["strategy"].iloc[0]
        row = records(comparison.uncertainty.query("strategy == @leader"))[0]
        yield (
            f"Some laws were fitted to records: “{leader}” wins in {percent(row['wins'])} of the fits that the "
            f"data allow (of {row['fits']} tried). More replications won't change that; more records would."
        )
