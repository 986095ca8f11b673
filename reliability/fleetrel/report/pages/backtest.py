"""The page that says whether a scenario reproduces its records. A fit's page has its parts too."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from fleetrel.fitting.columns import by_reason
from fleetrel.forecasting.backtest import WHOLE_FLEET, Backtest
from fleetrel.forecasting.backtest.result import CLOSE, METRIC_LABELS, MISSED, TOLERANCE, WITHIN
from fleetrel.report.digits import counted, listing, mean_count, number
from fleetrel.report.page import MOST_ROWS, Chart, Page, Section, TextTable, Tile
from fleetrel.report.pages.common import records
from fleetrel.version import __version__

_MOST_NAMED, _MOST_ROWS = 5, 40
_VERDICTS = {WITHIN: "", CLOSE: "close", MISSED: "MISSED"}
METHOD = (
    "The scenario is simulated for as many vehicles as the records have, each for as long, and from the same age "
    "where that is known. A range holds 90% of those histories.",
    "So one figure in ten is outside its range by chance. A figure is missed only if it is also outside a range that "
    f"holds for all the figures at once, and off by over {TOLERANCE:.0%}. Otherwise it is close.",
    "A model that reproduces the records it was fitted to has passed the easier test. On a later year's file, the "
    "ranges also allow for the uncertainty of the fit, and for the scatter of real years.",
)


def page(result: Backtest) -> Page:
    summary = result.summary
    size = f", {number(result.vehicle_years)} vehicle-years" if result.vehicle_years > 0 else ""
    return Page(
        title=f"Back-test: {result.title}",
        subtitle=f"Against {result.source}: {counted(result.vehicles, 'vehicle')}{size}",
        answer=list(verdict(summary)),
        cautions=result.notes,
        tiles=list(tiles(summary)),
        tables=[comparison(summary), set_aside_by_reason(result.set_aside)],
        evidence=[evidence(summary)],
        trust=[Section("Method", points=METHOD), *set_aside_by_line(result.set_aside)],
        footer=f"Ranges hold 90% of {result.replications:,} simulated histories. "
        f"Seed {result.seed}, fleetrel {__version__}.",
    )


def verdict(summary: pd.DataFrame) -> Iterator[str]:
    """The first sentence says whether the model reproduces the records, and where not."""
    missed = summary[summary["verdict"] == MISSED]
    if missed.empty:
        totals = [_against_records(row) for row in _totals(summary)]
        yield f"The model reproduces the records: {listing(totals or ['neither has any job'])}."
    else:
        own = missed[missed["element"] != WHOLE_FLEET]
        rows = (own if len(own) else missed).drop_duplicates("element")
        # The noise of a count grows as its square root, so this puts the most surprising first.
        surprise = (rows["mean"] ** 0.5 - rows["recorded"].clip(lower=0) ** 0.5).abs()
        rows = rows.iloc[(-surprise).argsort()]
        named = [_miss(row) for row in records(rows.head(_MOST_NAMED))]
        more = f"; and {len(rows) - _MOST_NAMED:,} more" if len(rows) > _MOST_NAMED else ""
        yield f"The model doesn't reproduce the records: {'; '.join(named)}{more}."
    if close := int((summary["verdict"] == CLOSE).sum()):
        yield f"Outside their range, but by little or as chance allows: {close:,} of {counted(len(summary), 'figure')}."


def tiles(summary: pd.DataFrame) -> Iterator[Tile]:
    for row in _totals(summary):
        simulated = f"simulated: {_figure(row['low'])} to {_figure(row['high'])}"
        yield Tile(f"{METRIC_LABELS[row['metric']]}, as recorded", _figure(row["recorded"]), simulated)


def comparison(summary: pd.DataFrame) -> TextTable:
    """The totals, then what was missed, then the rest."""
    shown = _not_0(summary)
    has_miss = shown["element"].isin(shown["element"][shown["verdict"] == MISSED])
    order = np.select([shown["element"] == WHOLE_FLEET, has_miss], [0, 1], 2)
    rows = [
        (
            row["element"],
            METRIC_LABELS[row["metric"]],
            *(_figure(row[key]) for key in ("recorded", "mean")),
            f"{_figure(row['low'])} to {_figure(row['high'])}",
            _VERDICTS[row["verdict"]],
        )
        for row in records(shown.iloc[order.argsort(kind="stable")])
    ]
    heads = ("Element", "Figure", "Recorded", "Simulated", "90% range", "")
    return TextTable.of("Back-test", heads, rows, "llrrrl", _MOST_ROWS)


def evidence(summary: pd.DataFrame) -> Section:
    caption = "Bars hold 90% of simulated histories, and dots are the records."
    metrics = [row["metric"] for row in _totals(summary)]
    return Section("Recorded against simulated", [Chart("recorded", METRIC_LABELS[m], caption, (m,)) for m in metrics])


def _not_0(summary: pd.DataFrame) -> pd.DataFrame:
    return summary[(summary["recorded"] != 0) | (summary["mean"] != 0)]


def _totals(summary: pd.DataFrame) -> list[dict[Any, Any]]:
    return records(_not_0(summary[summary["element"] == WHOLE_FLEET]))


def _miss(row: dict[Any, Any]) -> str:
    name = "the whole fleet" if row["element"] == WHOLE_FLEET else row["element"]
    return f"for {name} it gives {_against_records(row)}"


def _against_records(row: dict[Any, Any]) -> str:
    what = {"cost": "in cost", "downtime_hours": "hours down"}.get(row["metric"], METRIC_LABELS[row["metric"]].lower())
    return f"{_figure(row['mean'])} against {_figure(row['recorded'])} {what}"


def _figure(value: float) -> str:
    return mean_count(value, 4 if abs(value) >= 1000 else 3)


def set_aside_by_reason(set_aside: pd.DataFrame) -> TextTable:
    rows = [(file, f"{count:,}", reason, lines) for file, count, reason, lines in by_reason(set_aside)]
    return TextTable(f"Rows set aside: {len(set_aside):,}", ("File", "Rows", "Reason", "Lines"), rows, "lrll")


def set_aside_by_line(set_aside: pd.DataFrame) -> Iterator[Section]:
    rows = [
        (str(file), str(reason), listing(map(str, lines), most=MOST_ROWS))
        for (file, reason), lines in set_aside.groupby(["file", "reason"], sort=False)["line"]
    ]
    if rows:
        yield Section("Each row set aside", tables=[TextTable.of("", ("File", "Reason", "Lines"), rows, "lll")])
