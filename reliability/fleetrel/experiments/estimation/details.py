"""Running moments of every figure of a run, from which its breakdowns are made."""

from dataclasses import dataclass

import numpy as np

from fleetrel.experiments.estimation.moments import Indices, Moments
from fleetrel.experiments.estimation.totals import step_downtime
from fleetrel.model.basics.clock import hours_between, snap
from fleetrel.model.plan import Timetable
from fleetrel.model.setup import Model
from fleetrel.sensors.sources import Floats

_KEPT_BUDGETS = 20_000  # replications
_KEPT_STOPS = 50_000  # vehicles


@dataclass(frozen=True)
class Details:
    figures: Moments
    """With the pairs of `ratio_pairs`."""
    down: Moments
    """For each step of the monitor, the fleet's hours down; then for each, its vehicles down."""
    yearly_costs: tuple[Floats, ...]
    """Whole rows from the first replications, as quantiles can't be merged."""
    first_stops: tuple[Floats, ...]
    """Likewise: the use until each vehicle's first stopping failure, and whether it had one."""

    @classmethod
    def of(cls, model: Model, rows: Floats, first: int) -> "Details":
        layout, kinds = model.layout, model.plan.types
        down = list(step_downtime(model, rows).transpose(2, 0, 1))
        shares = [hours / np.maximum(step_hours(model, k.runs), 1e-9) for hours, k in zip(down, kinds, strict=True)]
        budgets = rows[: max(_KEPT_BUDGETS - first, 0), layout["years"].column()].copy()
        kept = rows[: max(_KEPT_STOPS // layout["vehicles"].count + 1 - first, 0)]
        stops = np.stack([kept[:, layout["vehicles"].column(f)][:, :-1] for f in ("first_stop", "stopped")])
        return cls(
            Moments.of(rows, np.hstack(list(ratio_pairs(model).values()))),
            Moments.of(np.hstack([np.sum(down, axis=0), np.sum(shares, axis=0)])),
            (budgets,) if budgets.size else (),
            (stops,) if stops.size else (),
        )

    def merge(self, other: "Details") -> "Details":
        return Details(
            self.figures.merge(other.figures),
            self.down.merge(other.down),
            self.yearly_costs + other.yearly_costs,
            self.first_stops + other.first_stops,
        )


def ratio_pairs(model: Model) -> dict[str, Indices]:
    """The numerator's and denominator's place for each ratio in a breakdown."""
    layout, places = model.layout, np.arange(model.layout.size)
    pairs = {"shelves": ("met", "claims"), "steps": ("failures", "running_hours"), "bands": ("failures", "use")}
    return {block: np.stack([places[layout[block].column(name)] for name in pair]) for block, pair in pairs.items()}


def step_hours(model: Model, timetable: Timetable) -> Floats:
    """A timetable's hours in each step of the monitor."""
    edges = [snap(model.plan.warm_up + edge) for edge in model.step_edges]
    return np.diff([hours_between(timetable, edges[0], edge) for edge in edges])
