"""A job: one batch of replications, as a worker runs it."""

import threading
from dataclasses import dataclass
from typing import Any

import numpy as np

from fleetrel.engines import Engine, EngineName, get_engine, on_best_engine
from fleetrel.engines.on_simpy import run_depot
from fleetrel.errors import RunawayError
from fleetrel.model.setup import Model
from fleetrel.sensors.sources import Floats
from fleetrel.studies.sampling.batches import Batch, Recipe, Records
from fleetrel.studies.sampling.runs import Runs

_SET_SPACING = 2**32  # between the replication numbers of one parameter set and the next


class Halt(threading.Event):
    """Tells threads to stop. A worker in another process gets a blank one, and is stopped by joblib."""

    def __reduce__(self) -> tuple[Any, ...]:
        return Halt, ()


@dataclass(frozen=True)
class Job:
    """All that a worker needs to run one batch."""

    engine: EngineName
    models: list[Model]
    """Those of the first places in the span, one for each parameter set."""
    as_written: Model
    sets: int
    recipe: Recipe
    seed: int
    span: range
    halt: Halt
    is_guess: bool
    """Whether `auto` chose the engine by a crude count alone."""

    @classmethod
    def of(cls, runs: Runs, span: range, engine: EngineName, seed: int, halt: Halt) -> "Job":
        models = [runs.model_at(place) for place in span[: runs.sets.size]]
        guessed = engine == "simpy" and runs.engine == "auto" and not runs.count
        return cls(engine, models, runs.model, runs.sets.size, runs.recipe, seed, span, halt, guessed)

    def run(self) -> Batch | RunawayError:
        """Work that runs away is an error over the horizon. Over a look-ahead, it is an answer."""
        try:
            blocks = [self._one_set(place, model) for place, model in zip(self.span, self.models, strict=False)]
        except RunawayError as error:
            if self.recipe.look_ahead:
                return error
            raise
        count, sets = len(self.span), self.sets
        rows = blocks[0][0] if sets == 1 else np.empty((count, self.as_written.layout.size))
        for offset, (block, _) in enumerate(blocks if sets > 1 else ()):
            rows[offset::sets] = block
        records = [blocks[i % sets][1][i // sets] for i in range(count)] if self.recipe.processes else []
        return self.recipe.boil_down(self.as_written, rows, records, self.span.start)

    def _one_set(self, place: int, model: Model) -> tuple[Floats, Records]:
        """A set of parameters whose work runs away gives way to those as written."""
        start = self.recipe.first + place % self.sets * _SET_SPACING + place // self.sets
        numbers = range(start, start + len(range(place, self.span.stop, self.sets)))
        try:
            return self._replicate(model, numbers)
        except RunawayError:
            if model.identity == self.as_written.identity:
                raise
            return self._replicate(self.as_written, numbers)

    def _replicate(self, model: Model, replications: range) -> tuple[Floats, Records]:
        if self.recipe.processes:
            rows, records = zip(*(self._beside_processes(model, number) for number in replications), strict=True)
            return np.array(rows), records

        def job(engine: Engine, chosen: Model) -> Floats:
            return engine.replicate(chosen, self.seed, replications, self.halt.is_set)

        figures = on_best_engine("auto", model, 0, job) if self.is_guess else job(get_engine(self.engine), model)
        if len(figures) < len(replications):
            raise InterruptedError
        return figures, ()

    def _beside_processes(self, model: Model, replication: int) -> tuple[list[float], dict[str, float]]:
        if self.halt.is_set():
            raise InterruptedError
        depot = run_depot(model, self.seed, replication, processes=self.recipe.processes)
        return depot.fleet.books.figures(), dict(depot.recorded)
