"""The page for a comparison of strategies. It opens with what a manager needs to act."""

from collections.abc import Iterator

from fleetrel.report.digits import percent
from fleetrel.report.metrics import shown, telling
from fleetrel.report.page import Chart, Page, Section, TextTable
from fleetrel.report.pages import advice
from fleetrel.report.pages.common import breakdown, label, level, records, study_page
from fleetrel.report.pages.comparison.briefing import briefing
from fleetrel.report.pages.comparison.verdict import gaps_of, rivals, summary_of, verdict
from fleetrel.report.pages.trade_offs import trade_off_tables
from fleetrel.studies.compare import Comparison

_MOST_CHARTED = 4  # metrics
_METHOD = (
    "All strategies meet the same luck, so each difference is measured replication by replication.",
    "A winner is named only where it beats every other strategy, allowing for how often the run looked, and "
    "by more than a tie. The intervals on single differences make no such allowance.",
)


def page(comparison: Comparison) -> Page:
    about, gaps = comparison.about, comparison.differences
    largest = comparison.summaries.groupby("metric", sort=False)[["mean", "high"]].max()
    metrics = advice.side_metrics(comparison, telling(about, largest))
    moved = [name for name in metrics if (gaps["mean"][gaps["metric"] == name].abs() > 0).any()]
    caption = f"Against {comparison.baseline}, with {level(about)}s. Blue is better, orange worse."
    charts = [Chart("differences", f"Difference in {label(about, m)}", caption, (m,)) for m in moved[:_MOST_CHARTED]]
    why = [
        Chart("contributions", f"{name}: cost over {about.horizon}, by {by}", caption, (name, by))
        for name in rivals(comparison)[:2]
        for by in ("category", "element")
        if comparison.contributions.query("strategy == @name")["mean"].any()
    ]
    levels = breakdown(
        about, f"Each strategy's own figures, over {about.horizon}", comparison.summaries, "strategy", metrics
    )
    return study_page(
        about,
        "A comparison of strategies",
        verdict(comparison),
        briefing=briefing(comparison, metrics),
        cautions=[*_horizon_effect(comparison), *advice.cautions(comparison)],
        tables=[_ranking(comparison), _effects(comparison, metrics), *trade_off_tables(comparison)],
        evidence=[
            Section("Paired differences", charts, [_differences(comparison, moved).upright()]),
            Section("What makes the difference", why),
            Section("The strategies side by side", tables=[levels.upright()]),
        ],
        metrics=metrics,
        method=[*_METHOD, *advice.method(comparison)],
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


def _ranking(comparison: Comparison) -> TextTable:
    about, metric = comparison.about, comparison.metric
    scale, gaps = shown(about, metric), shown(about, metric, difference=True)
    wins = dict(zip(comparison.uncertainty["strategy"], comparison.uncertainty["wins"], strict=True))
    rows = [
        (
            name := row["strategy"],
            scale.both(row),
            "" if name == comparison.baseline else gaps.both(gaps_of(comparison, name).loc[metric], signed=True),
            percent(row["chance_best"]) if row["allowed"] else "ruled out",
            *([percent(wins[name])] if wins else []),
        )
        for row in records(comparison.ranking)
    ]
    heads = ["Strategy", scale.title, f"Against {comparison.baseline}", "Chance best"]
    heads += ["Wins in fits"] if wins else []
    return TextTable("Ranking", heads, rows, "l" + "r" * (len(heads) - 1))


def _effects(comparison: Comparison, metrics: list[str]) -> TextTable:
    rival = rivals(comparison)[0]
    own = summary_of(comparison, rival)
    title = f"“{rival}” against “{comparison.baseline}”, over {comparison.about.horizon}"
    return advice.effects_table(comparison.about, title, own, gaps_of(comparison, rival), metrics)


def _differences(comparison: Comparison, metrics: list[str]) -> TextTable:
    scales = {name: shown(comparison.about, name, difference=True) for name in metrics}
    gaps = {name: gaps_of(comparison, name).reindex(metrics) for name in rivals(comparison) if metrics}
    rows = [(name, *(s.both(own.loc[m], signed=True) for m, s in scales.items())) for name, own in gaps.items()]
    heads = ("Strategy", *(scale.title for scale in scales.values()))
    return TextTable(
        f"Against {comparison.baseline}, over {comparison.about.horizon}", heads, rows, "l" + "r" * len(scales)
    )
