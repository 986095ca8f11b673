"""Running moments of every figure of a run, from which its frames are made."""

from dataclasses import dataclass, replace

import numpy as np

from fleetrel.kernel.memo import once_each
from fleetrel.model.plan.values import Timetable
from fleetrel.model.rules.clock import hours_between, snap
from fleetrel.model.setup import Model
from fleetrel.sensors.sources import Floats
from fleetrel.statistics.moments import Indices, Moments
from fleetrel.studies.sampling.metrics import HORIZON_METRICS, Metric
from fleetrel.studies.sampling.totals import constants_of, over_records, step_downtime, type_totals

_KEPT_BUDGETS, _KEPT_FIGURES = 20_000, 4_000_000  # replications, and figures in all of them
_OF_BUDGETS = ("years", "year_costs", "type_years", "renewals")
_KEPT_STOPS = 50_000  # vehicles
_KEPT_PERIODS = 100_000
RATIOS = {
    "fill_rate": ("shelves", "met", "claims"),
    "steps": ("steps", "failures", "running_hours"),
    "bands": ("bands", "failures", "use"),
    "on_time": ("services", "on_time", "judged"),
    "interval_km": ("services", "interval_km", "intervals"),
    "interval_hours": ("services", "interval_hours", "intervals"),
    "interval_days": ("services", "interval_days", "intervals"),
    "bay_wait_hours": ("workshops", "bay_wait", "bays_given"),
    "mechanic_utilisation": ("workshops", "paid_and_worked_hours", "paid_hours"),
}
"""Each ratio in a frame: its records, and the counters above and below the line."""


@dataclass(frozen=True)
class Details:
    figures: Moments
    """With the pairs of `ratio_pairs`."""
    down: Moments
    """For each step of the monitor, the fleet's hours down; then for each, its vehicles down."""
    by_type: Moments | None
    """Where there are several types: for each, a pair for each of `type_metrics`."""
    budgets: tuple[dict[str, Floats], ...]
    """The blocks on years and renewals, whole, from the first replications, as quantiles can't be merged."""
    first_stops: tuple[Floats, ...]
    """Likewise: the use until each vehicle's first stopping failure, and whether it had one."""
    periods: tuple[Floats, ...]
    """Likewise: the availability in each period."""

    @classmethod
    def of(cls, model: Model, rows: Floats, first: int) -> "Details":
        """`first` is the place of the first row."""
        layout, down = model.layout, step_downtime(model, rows)
        hours = np.array([step_hours(model, duties.runs) for duties in model.plan.duties]).T
        width = sum(layout[name].end - layout[name].start for name in _OF_BUDGETS)
        budgeted = rows[: max(min(_KEPT_BUDGETS, _KEPT_FIGURES // width + 10) - first, 0)]
        kept = rows[: max(_KEPT_STOPS // layout["vehicles"].count + 1 - first, 0)]
        stops = np.stack([kept[:, layout["vehicles"].column(name)][:, :-1] for name in ("first_stop", "stopped")])
        noted = sorted({mark.period for mark in model.plan.marks} - {-1, layout["periods"].count - 1})
        periods = rows[: max(_KEPT_PERIODS // max(len(noted), 1) - first, 0), layout["periods"].column()][:, noted]
        by_step = Moments.of(np.hstack([over_records(down), over_records(down / np.maximum(hours, 1e-9))]))
        by_type = _by_type(model, rows) if len(model.plan.types) > 1 else None
        return cls(
            Moments.of(rows, np.hstack(list(ratio_pairs(model).values()))),
            by_step,
            by_type,
            ({name: layout[name].of(budgeted).copy() for name in _OF_BUDGETS},) if len(budgeted) else (),
            *((figures,) if figures.size else () for figures in (stops, periods)),
        )

    def merge(self, other: "Details") -> "Details":
        return Details(
            self.figures.merge(other.figures),
            self.down.merge(other.down),
            self.by_type and other.by_type and self.by_type.merge(other.by_type),
            self.budgets + other.budgets,
            self.first_stops + other.first_stops,
            self.periods + other.periods,
        )


@once_each
def ratio_pairs(model: Model) -> dict[str, Indices]:
    """The numerator's and denominator's place for each of `RATIOS`."""
    return {
        name: np.stack([np.r_[model.layout[block].column(counter)] for counter in pair])
        for name, (block, *pair) in RATIOS.items()
    }


@once_each
def type_metrics(model: Model) -> list[Metric]:
    """Those that a vehicle type has, as against a shelf or a workshop."""
    known = {*type_totals(model, np.zeros((1, model.layout.size)), 0), *constants_of(model, 0), None}
    known -= {"missions", "guaranteed_years", *([] if model.plan.capped else ["overdue_hours"])}
    found = [metric for metric in HORIZON_METRICS.values() if {metric.numerator, metric.bottom} <= known]
    per_use = ("cost_per_km", "cost_per_hour")  # between types, these would otherwise turn on when each is bought
    return [replace(metric, top="operating_cost") if metric.name in per_use else metric for metric in found]


@once_each
def step_hours(model: Model, timetable: Timetable) -> Floats:
    """A timetable's hours in each step of the monitor."""
    edges = [snap(model.plan.warm_up + edge) for edge in model.step_edges]
    return np.diff([hours_between(timetable, edges[0], edge) for edge in edges])


def _by_type(model: Model, rows: Floats) -> Moments:
    columns, metrics = [], type_metrics(model)
    for index in range(len(model.plan.types)):
        totals: dict[str | None, Floats | float] = {None: 1.0}
        totals |= [*constants_of(model, index).items(), *type_totals(model, rows, index).items()]
        columns += [
            np.broadcast_to(totals[name], len(rows)) for metric in metrics for name in (metric.numerator, metric.bottom)
        ]
    return Moments.of(np.array(columns).T, np.arange(len(columns)).reshape(-1, 2).T)
