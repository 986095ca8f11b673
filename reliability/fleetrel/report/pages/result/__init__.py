"""The page for one scenario's run."""

from collections.abc import Iterator
from datetime import date

from fleetrel.report.metrics import JUDGED_ON, shown, telling
from fleetrel.report.page import Chart, Page, TextTable
from fleetrel.report.pages.common import metrics_table, study_page, tile
from fleetrel.report.pages.result.answer import answer
from fleetrel.report.pages.result.money import budget, costs
from fleetrel.report.pages.result.parts import failures, spares, systems
from fleetrel.report.pages.result.renewal import renewal, replacement_order
from fleetrel.report.pages.result.vehicles import availability, cover, types
from fleetrel.report.pages.result.workshops import services, workshops
from fleetrel.studies.run import Result

_SECTIONS = (
    *(renewal, replacement_order, cover, availability, types, costs, budget),
    *(systems, failures, services, workshops, spares),
)
_STAND_INS = ("coverage", "km_between_failures", "hours_between_failures", "cost_per_hour", "failures")
_TILES_IN_A_ROW = 4


def page(result: Result) -> Page:
    about, metrics = result.about, telling(result.about, result.summary)
    headlines = _headlines(metrics)
    start = date.fromisoformat(result.timeline["date"].iloc[0]) if "date" in result.timeline else None
    return study_page(
        about,
        "Reliability and cost",
        answer(result, metrics),
        since=f" from {start.day} {start:%B %Y}" if start else "",
        cautions=_from_records(result, metrics),
        tiles=[tile(about, name, result.summary.loc[name]) for name in headlines],
        tables=[
            metrics_table(f"For the whole fleet, over {about.horizon}", about, result.summary),
            *_fits_table(result, headlines),
        ],
        evidence=(section(result) for section in _SECTIONS),
        metrics=metrics,
        convergence=[Chart("convergence", "Convergence", "How the intervals narrowed as replications were added.")]
        if result.convergence["se"].max() > 0
        else [],
    )


def _headlines(metrics: list[str]) -> list[str]:
    """One or two full rows, where there are enough."""
    names = [name for name in (*JUDGED_ON, *_STAND_INS) if name in metrics]
    return names[: _TILES_IN_A_ROW * (1 + (len({*JUDGED_ON} & {*names}) > _TILES_IN_A_ROW))]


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
