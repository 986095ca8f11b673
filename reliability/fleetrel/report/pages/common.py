"""The parts that the pages of all studies share: above all, how far to trust them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pandas as pd

from fleetrel.experiments.estimation.metrics import metric_named
from fleetrel.experiments.execution import stopping
from fleetrel.experiments.studies.about import About
from fleetrel.report.digits import Scale, counted
from fleetrel.report.page import Chart, Page, Section, Table, Tile, input_tables

_ASSUMPTIONS = (
    "Intervals allow for the noise of simulation and for rare failures. They take the inputs as right, but for the "
    "uncertainty of fitted laws where that is stated.",
    "Parts fail independently of each other. A failed part does not age, and use stops while a vehicle is down.",
    "Every vehicle on duty covers its type's mean distance, evenly through its running hours.",
    "The jobs of a visit are done one after another, in one bay. Labour is limited only by bays and open hours.",
    "Planned work never takes a vehicle off the road to queue, and stopped vehicles get bays first.",
    "Parts are paid for when they are fitted. Prices do not change over time.",
)
_STOPS = {
    stopping.FIXED: "a set number",
    stopping.REACHED: "as many as the precision needed",
    stopping.CAPPED: "the cap, reached before the precision was",
    stopping.INTERRUPTED: "those finished when it was interrupted",
    stopping.LOST: "those finished when its workers were lost",
}


def records(frame: pd.DataFrame) -> list[dict[Any, Any]]:
    return frame.to_dict("records")


def level(about: About) -> str:
    return f"{100 * about.confidence:g}% interval"


def label(metric: str) -> str:
    """For the middle of a sentence."""
    return metric_named(metric).label[0].lower() + metric_named(metric).label[1:]


def over_horizon(about: About, metric: str) -> str:
    found = metric_named(metric)
    return "" if found.bottom or found.long_run or (found.signed and not found.unit) else f" over {about.horizon}"


def applicable(summary: pd.DataFrame) -> list[str]:
    """The metrics worth a line: those that are defined, could be other than 0, and don't repeat another."""
    mean = summary["mean"]
    names = [name for name in summary.index if mean[name] or summary["high"][name] > 0]
    repeats = {
        "present_cost": "cost",
        "net_cost": "cost",
        "coverage": "availability",
        "shortfall_hours": "downtime_hours",
    }
    repeated = {name for name, other in repeats.items() if name in names and abs(mean[name] - mean[other]) < 1e-9}
    return [name for name in names if pd.notna(mean[name]) and name not in repeated]


def metrics_table(title: str, about: About, summary: pd.DataFrame) -> Table:
    scales = {name: Scale.of(name, about.currency) for name in applicable(summary)}
    rows = [(metric_named(n).label, s.value(summary.loc[n]), s.interval(summary.loc[n])) for n, s in scales.items()]
    return Table(title, ("Metric", "Estimate", level(about)), rows, "lrr")


def tile(about: About, metric: str, row: Any) -> Tile:
    scale = Scale.of(metric, about.currency)
    return Tile(metric_named(metric).label, scale.value(row), scale.interval(row))


def study_page(
    about: About,
    what: str,
    answer: Iterable[str],
    *,
    cautions: Iterable[str] = (),
    tiles: Sequence[Tile] = (),
    tables: Sequence[Table],
    evidence: Iterable[Section],
    metrics: Iterable[str],
    method: Sequence[str] = (),
    convergence: Sequence[Chart] = (),
) -> Page:
    count = counted(about.replications, "replication")
    run = f"{count} ({_STOPS[about.stopped]}), seed {about.seed}, {about.engine} engine, fleetrel {about.version}."
    definitions = [(metric_named(name).label, metric_named(name).meaning) for name in dict.fromkeys(metrics)]
    trust = [
        Section("Inputs, as understood", tables=input_tables(about.inputs.to_numpy(), about.laws.to_numpy())),
        Section("What the model assumes", points=_ASSUMPTIONS),
        Section("What the metrics mean", tables=[Table("", ("Metric", "Definition"), definitions, "ll")]),
        Section("How it was run", charts=convergence, points=[*method, run]),
    ]
    return Page(
        title=about.title,
        subtitle=f"{what}: {counted(about.vehicles, 'vehicle')} over {about.horizon}",
        answer=list(answer),
        cautions=[*_cautions(about), *cautions, *about.doubts],
        tiles=tiles,
        tables=tables,
        evidence=(section for section in evidence if section.charts or section.tables),
        trust=trust,
        footer=f"Brackets hold {level(about)}s. {run}",
    )


def _cautions(about: About) -> Iterator[str]:
    count = counted(about.replications, "replication")
    if about.stopped == stopping.INTERRUPTED:
        yield f"This result is partial: the run was interrupted after {count}."
    if about.stopped == stopping.LOST:
        yield f"This result is partial: a worker process died, or the cluster was lost, after {count}."
    if about.stopped == stopping.CAPPED:
        yield f"The run reached its cap of {count} before it reached its precision. The intervals are as stated."
    if about.replications == 1:
        yield "One replication says nothing of its own uncertainty."
