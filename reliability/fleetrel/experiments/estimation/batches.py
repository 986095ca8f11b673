"""Some consecutive replications, boiled down by the worker that ran them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum

import numpy as np
from numpy.typing import NDArray

from fleetrel.experiments.estimation.details import Details
from fleetrel.experiments.estimation.intervals import FEW_EVENTS
from fleetrel.experiments.estimation.long_run import Weights
from fleetrel.experiments.estimation.totals import (
    constants_of,
    costs_by_name,
    failures_by_mode,
    step_totals,
    subject_totals,
    totals_of,
)
from fleetrel.model.setup import Model
from fleetrel.sensors.sources import Floats

Key = str | tuple[str, ...]
"""A total's name, or a key of `costs_by_name`."""
_SET_SPACING = 2**32  # between the replication numbers of one parameter set and the next


class Keep(Enum):
    TOTALS = "each replication's totals"
    COSTS = "those, and its cost by category and by element"
    DETAILS = "its totals, and running moments of every figure"


@dataclass(frozen=True)
class Batch:
    totals: dict[Key, Floats]
    first_failures: dict[tuple[str, str], NDArray[np.intp]]
    """By element and mode, the replication in which each of the first few failures fell."""
    events: float
    """The failures, replacements and services in all of them."""
    step_costs: Floats | float
    """Past the horizon, the cost in each step of all of them."""
    details: Details | None


@dataclass(frozen=True)
class Recipe:
    """What to keep of a sample's replications."""

    keep: Keep = Keep.TOTALS
    first: int = 0
    """The number of the first replication. Samples with the same one share their luck."""
    figures: tuple[str, ...] = ()
    """Further totals, named like `elements.engine.failures`."""
    weights: Weights | None = None
    """With these, the totals are yearly figures."""

    def run(
        self, replicate: Callable[[Model, range], Floats], models: Sequence[Model], sets: int, span: range
    ) -> Batch:
        """Run the replications at the places in `span`. `models` are those of the first places, one for each set."""
        blocks = []
        for place, model in zip(span, models, strict=False):
            start = self.first + place % sets * _SET_SPACING + place // sets
            blocks.append(replicate(model, range(start, start + len(range(place, span.stop, sets)))))
        rows = blocks[0] if sets == 1 else np.empty((len(span), models[0].layout.size))
        for offset, block in enumerate(blocks if sets > 1 else ()):
            rows[offset::sets] = block
        return self._boil_down(models[0], rows, span.start)

    def _boil_down(self, model: Model, rows: Floats, start: int) -> Batch:
        totals = totals_of(model, rows)
        events = sum(float(totals[name].sum()) for name in ("failures", "planned_replacements", "services"))
        failures = {mode: start + _places(counts) for mode, counts in failures_by_mode(model, rows).items()}
        kept: dict[Key, Floats] = {}
        if self.weights:
            kept |= self.weights.yearly_totals(model, rows, totals["present_cost"]).items()
            kept["up_hours"] = self.constants(model)["vehicle_hours"] - kept["downtime_hours"]
            return Batch(kept, failures, events, step_totals(model, rows)["cost"].sum(axis=0), None)
        kept |= totals.items()
        if self.keep is Keep.COSTS:
            kept |= costs_by_name(model, rows).items()
        for name in self.figures:
            section, subject, figure = split_figure(name)
            kept[name] = subject_totals(model, rows, figure).get((section, subject), np.zeros(len(rows)))
        return Batch(kept, failures, events, 0.0, Details.of(model, rows, start) if self.keep is Keep.DETAILS else None)

    def constants(self, model: Model) -> dict[str, float]:
        """The totals that are the same in every replication."""
        constants = constants_of(model)
        return {"vehicle_hours": constants["vehicle_hours"] / constants["years"]} if self.weights else constants


def split_figure(name: str) -> tuple[str, str, str]:
    """The section, name and metric in `elements.engine.failures`. The name may itself hold dots."""
    section, _, rest = name.partition(".")
    subject, _, figure = rest.rpartition(".")
    return section, subject, figure


def _places(counts: Floats) -> NDArray[np.intp]:
    """For each of the first few events, the place of the count that holds it."""
    running = np.cumsum(counts)
    return np.searchsorted(running, np.arange(min(int(running[-1]), FEW_EVENTS)), side="right")
