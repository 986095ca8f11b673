"""The parts that the pages of all studies share: above all, how far to trust them."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pandas as pd

from fleetrel.report.digits import Scale, counted
from fleetrel.report.metrics import figure_named, in_words, shown, worth_showing
from fleetrel.report.page import Chart, Page, Section, TextTable, Tile, input_tables
from fleetrel.report.pages.assumptions import assumptions
from fleetrel.studies.about import About
from fleetrel.studies.sampling import allocator
from fleetrel.studies.sampling.metrics import metric_named

_MOST_OF_A_KIND = 30  # rows for elements, say
_STOPS = {
    allocator.FIXED: "a set number",
    allocator.REACHED: "as many as the precision needed",
    allocator.CAPPED: "the cap, reached before the precision was",
    allocator.INTERRUPTED: "those finished when it was interrupted",
    allocator.LOST: "those finished when its workers were lost",
}


def records(frame: pd.DataFrame) -> list[dict[Any, Any]]:
    return frame.to_dict("records")


def level(about: About) -> str:
    """Return the heading for intervals, such as "95% interval"."""
    return f"{100 * about.confidence:g}% interval"


def label(about: About, metric: str) -> str:
    return shown(about, metric).label


def over_horizon(about: About, metric: str) -> str:
    """Return words such as " over 5 years" for a `metric` that is a sum over the horizon, and none for another."""
    found = metric_named(metric)
    no_sum = found.bottom or found.long_run or found.held or (found.signed and not found.unit)
    return "" if no_sum else f" over {about.horizon}"


def metrics_table(title: str, about: About, summary: pd.DataFrame) -> TextTable:
    scales = {name: shown(about, name) for name in worth_showing(about, summary)}
    rows = [
        (scale.title, scale.value(summary.loc[name]), scale.interval(summary.loc[name]))
        for name, scale in scales.items()
    ]
    return TextTable(title, ("Metric", "Estimate", level(about)), rows, "lrr")


def breakdown(
    about: About, title: str, frame: pd.DataFrame, key: str, metrics: Iterable[str], note: str = ""
) -> TextTable:
    """From a tidy frame: a row for each value of `key`, and a column for each of the metrics that any has."""
    present = set(frame["metric"][frame["mean"].fillna(0) != 0])
    scales = {
        name: shown(about, name if key == "strategy" else figure_named(name)) for name in metrics if name in present
    }
    found = {(row[key], row["metric"]): row for row in records(frame)}
    rows = [
        (str(name), *(_cell(scale, found.get((name, metric))) for metric, scale in scales.items()))
        for name in (frame[key].unique() if scales else ())
    ]
    heads = (key.capitalize(), *(scale.title for scale in scales.values()))
    return TextTable.of(title, heads, rows, most=_MOST_OF_A_KIND, note=note)


def shares_table(about: About, title: str, head: str, frame: pd.DataFrame, scale: Scale) -> TextTable:
    """The parts of a total, largest first. Shares are of the total before any refund."""
    total, rows = frame["mean"].clip(lower=0).sum(), frame[frame["mean"] != 0].sort_values("mean", ascending=False)
    cells = [
        (in_words(name), scale.value(row), scale.interval(row), _share(row["mean"] / total if total else math.nan))
        for name, row in rows.iterrows()
    ]
    return TextTable(f"{title}, over {about.horizon}", (head, "Estimate", level(about), "Share"), cells, "lrrr")


def _share(share: float) -> str:
    return f"{share:.1%}".replace("-", "−") if abs(share) >= 0.0005 else "–"


def _cell(scale: Scale, row: dict[str, float] | None) -> str:
    return scale.both(row) if row and (row["high"] > 0 or abs(row["mean"]) > 0) else "–"


def tile(about: About, metric: str, row: Any) -> Tile:
    scale = shown(about, metric)
    return Tile(scale.title, scale.spoken(row), scale.interval(row))


def study_page(
    about: About,
    what: str,
    answer: Iterable[str],
    *,
    since: str = "",
    briefing: Sequence[Section] = (),
    cautions: Iterable[str] = (),
    tiles: Sequence[Tile] = (),
    tables: Sequence[TextTable],
    evidence: Iterable[Section],
    metrics: Iterable[str],
    method: Sequence[str] = (),
    convergence: Sequence[Chart] = (),
) -> Page:
    """Return a study's page, with its inputs, assumptions and method. The other arguments are as in `Page`.

    `what` and `since` go in the subtitle, `metrics` are defined, and `method` and `convergence` say how it was run.
    """
    count = counted(about.replications, "replication")
    run = f"{count} ({_STOPS[about.stopped]}), seed {about.seed}, {about.engine} engine, fleetrel {about.version}."
    definitions = [(scale.title, scale.meaning) for scale in (shown(about, name) for name in dict.fromkeys(metrics))]
    trust = [
        Section("Inputs, as understood", tables=_inputs(about)),
        Section("What the model assumes", points=list(assumptions(about))),
        Section("What the metrics mean", tables=[TextTable("", ("Metric", "Definition"), definitions, "ll")]),
        Section("How it was run", charts=convergence, points=[*method, run]),
    ]
    return Page(
        title=about.title,
        subtitle=f"{what}: {counted(about.vehicles, 'vehicle')} over {about.horizon}{since}",
        answer=list(answer),
        cautions=[*_cautions(about), *cautions, *about.doubts],
        tiles=tiles,
        tables=tables,
        evidence=evidence,
        trust=trust,
        footer=f"Sentences are rounded; ranges are {level(about)}s. {run}",
        briefing=briefing,
    )


def _inputs(about: About) -> list[TextTable]:
    """Each section is cut short by itself, so that a long list of elements doesn't crowd out the costs."""
    is_surplus = about.inputs.groupby("section").cumcount() >= _MOST_OF_A_KIND
    inputs = about.inputs.iloc[is_surplus.argsort(kind="stable")]
    return input_tables(inputs.to_numpy(), about.laws.to_numpy(), max(int((~is_surplus).sum()), _MOST_OF_A_KIND))


def _cautions(about: About) -> Iterator[str]:
    count = counted(about.replications, "replication")
    if about.stopped == allocator.INTERRUPTED:
        yield f"This result is partial: the run was interrupted after {count}."
    if about.stopped == allocator.LOST:
        yield f"This result is partial: a worker process died, or the cluster was lost, after {count}."
    if about.stopped == allocator.CAPPED:
        yield f"The run reached its cap of {count} before it reached its precision. The intervals are as stated."
    if about.replications == 1:
        yield "One replication says nothing of its own uncertainty."
