"""Some consecutive replications, boiled down by the worker that ran them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Flag, auto

import numpy as np
from numpy.typing import NDArray

from fleetrel import pricing
from fleetrel.engines.on_simpy import UserProcess
from fleetrel.model.setup import Model
from fleetrel.model.setup.model import MOST_FAILURES
from fleetrel.sensors.sources import Floats
from fleetrel.statistics.intervals import FEW_EVENTS
from fleetrel.studies.sampling import totals
from fleetrel.studies.sampling.details import Details
from fleetrel.studies.sampling.look_ahead import LookAhead
from fleetrel.studies.sampling.metrics import LONG_RUN_COST, RECORDED

Records = Sequence[Mapping[str, float]]
"""For each replication, what the user's processes recorded. Empty where there are none."""
Mode = tuple[str, str]
"""An element, and one of its failure modes."""
DRIFT = "drift"
"""The total that tells how far the long-run cost still moves, late in the look-ahead."""
BACKLOG = "backlog"
"""The total that gives the mean number of vehicles that a cap keeps overdue, over the last quarter of a run."""


class Keep(Flag):
    """What is kept beside each replication's totals."""

    TOTALS = 0
    USAGE = auto()
    """The quantity of each priced item."""
    HOLDINGS = auto()
    """All other quantities that are needed to give every total at other prices."""
    UNPRICED = auto()
    """The quantities of items whose price is 0 too, so that they can be given one."""
    ACCOUNTS = auto()
    """The cost of each element and service."""
    DETAILS = auto()
    """Running moments of every figure."""


@dataclass(frozen=True)
class Batch:
    totals: dict[str, Floats]
    tables: dict[str, Floats]
    """With a row for each replication: `accounts`, or by the total that they make, each item's quantities."""
    first_failures: dict[Mode, NDArray[np.intp]]
    """The replication in which each of a mode's first few failures fell."""
    failures: dict[Mode, float]
    step_costs: Floats
    """The cost in each step of the look-ahead, summed over the batch's replications."""
    details: Details | None


@dataclass(frozen=True)
class Recipe:
    """How to run a scenario's replications, and what to keep of them."""

    keep: Keep = Keep.TOTALS
    first: int = 0
    """The number of the first replication. Runs with the same one share their luck."""
    figures: tuple[str, ...] = ()
    """Further totals, named like `elements.engine.failures`."""
    processes: tuple[UserProcess, ...] = ()
    look_ahead: LookAhead | None = None
    """In place of the horizon."""
    most_failures: float = MOST_FAILURES
    """In one replication."""
    charges_unfilled: bool = False
    """Whether a duty that goes unfilled has its running cost too, so that breaking down saves none."""
    bought: float = 0.0
    """What is paid for vehicles at time 0, which counts against the first year's cap."""

    def boil_down(self, model: Model, rows: Floats, records: Records, start: int) -> Batch:
        """Keep what is wanted of a `model`'s `rows` and `records`, of which the first is at place `start`."""
        modes, recorded = totals.failures_by_mode(model, rows), {name for made in records for name in made}
        found = totals.totals_of(model, rows) | totals.figure_totals(model, rows, self.figures)
        found |= {RECORDED + name: np.array([made.get(name, 0.0) for made in records]) for name in recorded}
        step_costs = rows[:, model.layout["steps"].column("cost")]
        if model.plan.capped:
            late = len(model.step_edges) * 3 // 4 - 1
            hours = model.step_edges[-1] - model.step_edges[late]
            found[BACKLOG] = rows[:, model.layout["overdue"].column()][:, late:].sum(axis=1) / hours
        if self.look_ahead:
            found |= self._long_run_totals(self.look_ahead, model, rows, found["present_cost"])
        return Batch(
            totals=found,
            tables=self._tables(model, rows),
            first_failures={mode: start + _places(counts) for mode, counts in modes.items()},
            failures={mode: float(counts.sum()) for mode, counts in modes.items()},
            step_costs=step_costs.sum(axis=0) if self.look_ahead else np.zeros(0),
            details=Details.of(model, rows, start) if Keep.DETAILS in self.keep else None,
        )

    @property
    def weighs_accounts(self) -> bool:
        """Whether the long-run cost of an element or a service is among its figures."""
        return any(name.endswith(LONG_RUN_COST.name) for name in self.figures) and bool(self.look_ahead)

    def _long_run_totals(self, ahead: LookAhead, model: Model, rows: Floats, present: Floats) -> dict[str, Floats]:
        costs = rows[:, model.layout["steps"].column("cost")]
        found = {
            LONG_RUN_COST.name: _weighted(costs, ahead.step_weights) + ahead.force * present,
            DRIFT: _weighted(costs, ahead.drift),
        }
        for (section, name), own in totals.step_costs_by_subject(model, rows).items() if self.weighs_accounts else ():
            found[f"{section}.{name}.{LONG_RUN_COST.name}"] = _weighted(own, ahead.weights)
        return found

    def _tables(self, model: Model, rows: Floats) -> dict[str, Floats]:
        if Keep.USAGE not in self.keep or Keep.DETAILS in self.keep:
            return {}
        used = pricing.quantities(model, rows)
        if self.look_ahead:
            return {LONG_RUN_COST.name: used.weighted + self.look_ahead.force * used.present}
        tables = {"cost": used.paid}
        if Keep.ACCOUNTS in self.keep:
            tables["categories"] = rows[:, model.layout["costs"].column()]
            tables["accounts"] = rows[:, model.layout["subjects"].column("cost")]
        if Keep.HOLDINGS in self.keep:
            names = ("value_at_start", "parts_value", "stock_value", "resale_value")
            tables |= {"present_cost": used.present, **dict(zip(names, pricing.holdings(model, rows), strict=True))}
        return tables


def _weighted(steps: Floats, weights: Floats) -> Floats:
    """Not a matrix product, whose last digits would depend on the other rows."""
    return np.asarray((steps * weights).sum(axis=1))


def _places(counts: Floats) -> NDArray[np.intp]:
    """For each of the first few events, the place of the count that holds it."""
    running = counts.cumsum()
    return running.searchsorted(np.arange(min(int(running[-1]), FEW_EVENTS)), side="right")
