"""A scenario's replications so far: its models, and what has been kept of each."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from fleetrel.engines.depot import open_to_call_ins
from fleetrel.model.setup import Model, build_model
from fleetrel.pricing import Item
from fleetrel.scenario import Scenario, ScenarioError
from fleetrel.scenario.uncertainty import plausible_changes
from fleetrel.sensors.sources import Floats
from fleetrel.statistics.intervals import FEW_EVENTS
from fleetrel.statistics.strata import Strata
from fleetrel.studies.sampling import totals
from fleetrel.studies.sampling.batches import Batch, Keep, Mode, Recipe
from fleetrel.studies.sampling.details import Details
from fleetrel.studies.sampling.metrics import RECORDED

_JOBS = ("failures", "planned_replacements", "services")
_PLAIN = Recipe()


def is_fitted(scenario: Scenario) -> bool:
    """Tell whether any of a `scenario`'s laws is in doubt."""
    return any(element.uncertainty for element in scenario.elements.values())


def under_fit(scenario: Scenario, seed: int, draw: int) -> Scenario:
    """Return a `scenario`, past included, under one `draw` of its uncertain parameters from a `seed`."""
    history = None if scenario.history is scenario else under_fit(scenario.history, seed, draw)
    changes = plausible_changes(scenario, scenario.document, seed, draw)
    return scenario.edit(changes | {"strategies": None}, history)


@dataclass(frozen=True)
class ParameterSets(Strata):
    """The draws of fitted parameters among which replications take turns. One set is the parameters as written."""

    seed: int = 0


AS_WRITTEN = ParameterSets()


@dataclass(frozen=True)
class Outline:
    """What is still wanted of a model once its memory has been given up."""

    items: tuple[Item, ...]
    accounts: tuple[tuple[str, str], ...]
    unused: frozenset[str]
    constants: dict[str, float]
    at_end: totals.EndFactors
    figures: int
    overhead: float
    """The work of a replication in which nothing happens."""
    rough_events: float

    @classmethod
    def of(cls, model: Model) -> "Outline":
        constants, plan = totals.constants_of(model), model.plan
        parts = sum(kind.size * element.count for kind in plan.types for element in kind.elements)
        overhead = parts + (model.layout.size + constants["vehicles"] * len(plan.marks)) / 10
        accounts = (("fleet", ""), *model.subjects.values())
        ends = totals.end_factors(model)
        return cls(model.items, accounts, model.unused, constants, ends, model.layout.size, overhead, model.events)


class Runs:
    def __init__(self, scenario: Scenario, recipe: Recipe = _PLAIN, sets: ParameterSets = AS_WRITTEN) -> None:
        self.scenario, self.recipe, self.sets = scenario, recipe, sets
        self.count = 0
        self.engine = "auto"
        """As the user asked for it."""
        self.stopped_at: float | None = None
        """The year of the look-ahead in which its work ran away, after which it is run no more."""
        self.totals: dict[str, Floats] = {}
        self.tables: dict[str, Floats] = {}
        """Both have room for replications that are yet to come."""
        self.first_failures: dict[Mode, NDArray[np.intp]] = {}
        self.failures: dict[Mode, float] = {}
        self.step_costs: Floats | float = 0.0
        self.details: Details | None = None
        self.models: dict[int | None, Model] = {}
        """By parameter set, with None for that as written. They are built again if they have been cleared."""
        self._jobs = 0.0

    @property
    def model(self) -> Model:
        if None not in self.models:
            self.models[None] = self._build(self.scenario)
        return self.models[None]

    def model_at(self, place: int) -> Model:
        """Return the model for the replication at a `place`. An invalid draw gives way to what was written."""
        if self.sets.size == 1 or not is_fitted(self.scenario):
            return self.model
        if (index := place % self.sets.size) not in self.models:
            self.models[index] = self.model
            with suppress(ScenarioError):  # such as a normal law that now reaches below zero
                self.models[index] = self._build(under_fit(self.scenario, self.sets.seed, index))
        return self.models[index]

    @cached_property
    def outline(self) -> Outline:
        return Outline.of(self.model)

    @property
    def effort(self) -> float:
        """A replication's work in events. Its jobs are measured, but those of a used fleet's past only guessed."""
        return self.outline.overhead + max(self._jobs / max(self.count, 1), self.outline.rough_events)

    @property
    def pilot_effort(self) -> float:
        """That of the first replication, which doesn't depend on how many follow."""
        jobs = sum(self.totals[name][0] for name in _JOBS) if self.count else 0.0
        return self.outline.overhead + max(jobs, self.outline.rough_events)

    @property
    def records(self) -> list[str]:
        """The names that the user's processes have recorded."""
        return [name.removeprefix(RECORDED) for name in self.totals if name.startswith(RECORDED)]

    def add(self, batch: Batch, room: int) -> None:
        """Take in the next `batch`. `room` is how many replications there are to be."""
        end = self.count + len(batch.totals["cost"])
        for kept, new in ((self.totals, batch.totals), (self.tables, batch.tables)):
            for name, like in (kept | new).items():  # a process needn't record in every batch
                if len(kept.get(name, ())) < end:
                    grown = np.zeros((room, *like.shape[1:]))
                    grown[: self.count] = kept[name][: self.count] if name in kept else 0.0
                    kept[name] = grown
                kept[name][self.count : end] = new.get(name, 0.0)
        for mode, places in batch.first_failures.items():
            if len(before := self.first_failures.get(mode, places[:0])) < FEW_EVENTS:
                self.first_failures[mode] = np.append(before, places)[:FEW_EVENTS]
            self.failures[mode] = self.failures.get(mode, 0.0) + batch.failures[mode]
        if batch.details:
            self.details = self.details.merge(batch.details) if self.details else batch.details
        self._jobs += sum(float(batch.totals[name].sum()) for name in _JOBS)
        self.count, self.step_costs = end, self.step_costs + batch.step_costs

    def _build(self, scenario: Scenario) -> Model:
        recipe, ahead = self.recipe, self.recipe.look_ahead
        scenario = ahead.lengthen(scenario) if ahead else scenario
        usage = Keep.USAGE in recipe.keep
        model = build_model(
            open_to_call_ins(scenario) if recipe.processes else scenario,
            details=Keep.DETAILS in recipe.keep,
            spending=recipe.weighs_accounts,
            usage=usage,
            unpriced=Keep.UNPRICED in recipe.keep or (Keep.HOLDINGS in recipe.keep and not ahead),
            step_weights=ahead.step_weights.tolist() if ahead and usage else None,
            most_failures=recipe.most_failures,
            charges_unfilled=recipe.charges_unfilled,
            outlay=recipe.bought,
        )
        return replace(model, needs_python=True) if recipe.processes else model
