"""Some consecutive replications, boiled down by the worker that ran them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum

import numpy as np
from numpy.typing import NDArray

from fleetrel.engines.on_simpy import UserProcess
from fleetrel.model.setup import Model
from fleetrel.sensors.sources import Floats
from fleetrel.statistics.intervals import FEW_EVENTS
from fleetrel.studies.sampling.details import Details
from fleetrel.studies.sampling.long_run import Weights
from fleetrel.studies.sampling.metrics import split_figure
from fleetrel.studies.sampling.own_metrics import RECORDED
from fleetrel.studies.sampling.totals import (
    constants_of,
    costs_by_name,
    failures_by_mode,
    step_totals,
    subject_totals,
    totals_of,
)

Key = str | tuple[str, ...]
"""A total's name, or a key of `costs_by_name`."""
Records = Sequence[Mapping[str, float]]
"""For each replication, what the user's processes recorded. Empty where there are none."""
RETIRED = "retired"
"""A replication's retirements, counted and not yearly."""
_PLAIN_MEANS = ("met_days", "shortfall_hours")  # which steps don't have, so the long run gives their mean a year
_YEARLY_CONSTANTS = ("vehicle_hours", "rise_days")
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
    failures: dict[tuple[str, str], float]
    """Likewise, their number."""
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
    processes: tuple[UserProcess, ...] = ()

    @property
    def weighs_subjects(self) -> bool:
        """Whether the long-run cost of an element or a service is among its figures."""
        return self.weights is not None and any(split_figure(name)[2] == "cost" for name in self.figures)

    def run(
        self,
        replicate: Callable[[Model, range], tuple[Floats, Records]],
        models: Sequence[Model],
        sets: int,
        span: range,
    ) -> Batch:
        """Run the replications at the places in `span`. `models` are those of the first places, one for each set."""
        blocks = []
        for place, model in zip(span, models, strict=False):
            start = self.first + place % sets * _SET_SPACING + place // sets
            blocks.append(replicate(model, range(start, start + len(range(place, span.stop, sets)))))
        rows = blocks[0][0] if sets == 1 else np.empty((len(span), models[0].layout.size))
        for offset, (block, _) in enumerate(blocks if sets > 1 else ()):
            rows[offset::sets] = block
        records = [blocks[i % sets][1][i // sets] for i in range(len(span))] if self.processes else []
        return self._boil_down(models[0], rows, records, span.start)

    def _boil_down(self, model: Model, rows: Floats, records: Records, start: int) -> Batch:
        totals, modes = totals_of(model, rows), failures_by_mode(model, rows)
        own = self._own_totals(model, rows, records)
        kept: dict[Key, Floats] = {RETIRED: totals["retirements"]}
        if weights := self.weights:
            means = own | {name: totals[name] for name in _PLAIN_MEANS}
            kept |= ((name, values / weights.years) for name, values in means.items())
            kept |= weights.yearly_totals(model, rows, totals["present_cost"]).items()
            kept |= weights.yearly_costs(model, rows).items() if self.weighs_subjects else ()
            kept["up_hours"] = self.constants(model)["vehicle_hours"] - kept["downtime_hours"]
        else:
            kept |= (totals | own).items()
            kept |= costs_by_name(model, rows).items() if self.keep is Keep.COSTS else ()
        return Batch(
            totals=kept,
            first_failures={mode: start + _places(counts) for mode, counts in modes.items()},
            failures={mode: float(counts.sum()) for mode, counts in modes.items()},
            events=sum(float(totals[name].sum()) for name in ("failures", "planned_replacements", "services")),
            step_costs=step_totals(model, rows)["cost"].sum(axis=0) if weights else 0.0,
            details=Details.of(model, rows, start) if self.keep is Keep.DETAILS else None,
        )

    def _own_totals(self, model: Model, rows: Floats, records: Records) -> dict[str, Floats]:
        """Those of `figures`, and those that processes recorded."""
        wanted = {name: split_figure(name) for name in self.figures}
        by_figure = {figure: subject_totals(model, rows, figure) for figure in {each[2] for each in wanted.values()}}
        found = {name: by_figure[each[2]].get(each[:2], np.zeros(len(rows))) for name, each in wanted.items()}
        names = {name for each in records for name in each}
        return found | {RECORDED + name: np.array([each.get(name, 0.0) for each in records]) for name in names}

    def constants(self, model: Model) -> dict[str, float]:
        """The totals that are the same in every replication."""
        totals = constants_of(model)
        return {name: totals[name] / totals["years"] for name in _YEARLY_CONSTANTS} if self.weights else totals


def _places(counts: Floats) -> NDArray[np.intp]:
    """For each of the first few events, the place of the count that holds it."""
    running = np.cumsum(counts)
    return np.searchsorted(running, np.arange(min(int(running[-1]), FEW_EVENTS)), side="right")
