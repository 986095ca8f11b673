"""Running replications on every core, or on a cluster, with the same numbers however many workers there are.

Replications are cut into batches by the work that they take alone, and the batches are merged in order.
"""

import logging
import math
import pickle
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from fleetrel.engines import EngineName, choose_engine, get_engine
from fleetrel.engines.on_simpy import run_depot
from fleetrel.errors import InputError, SimulationError
from fleetrel.model.setup import Model
from fleetrel.sensors.sources import Floats
from fleetrel.studies.sampling.batches import Batch, Recipe, Records
from fleetrel.studies.sampling.interrupts import Interruption, leave_ctrl_c_to_parent
from fleetrel.studies.sampling.samples import Sample

DEFAULT_SEED = 1
MOST_REPLICATIONS = 10_000_000
MOST_EVENTS = 2e10  # in one call, compiled: about an hour
SIMPY_SLOWDOWN = 100
_BATCH_EVENTS = 400_000
_BATCH_FIGURES = 750_000
_WORTH_THREADS = 100_000  # compiled events
_WORTH_PROCESSES = 150_000  # events on SimPy, to pay for starting them

Progress = Callable[[str, float, float], None]
"""Told the stage of a study, and how many of its replications are done, of how many."""


class _Halt(threading.Event):
    """Tells threads to stop. A worker in another process gets a blank one, and is stopped by joblib."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _Halt, ()


class Runner:
    def __init__(
        self,
        seed: int | None = None,
        engine: str = "auto",
        jobs: int | None = None,
        scheduler: str | None = None,
        confidence: float = 0.95,
        progress: Progress | None = None,
    ) -> None:
        self.seed = DEFAULT_SEED if seed is None else require_whole("seed", seed, 0, 2**64 - 1)
        self.jobs = -1 if jobs in (None, -1) else require_whole("jobs", jobs, 1, 1024)
        if not (isinstance(confidence, float) and 0.5 <= confidence < 1):
            raise InputError(f"confidence must be from 0.5 up to 1, such as 0.95, not {confidence!r}")
        self.engine, self.scheduler, self.confidence, self.progress = engine, scheduler, confidence, progress
        self.engines_used: set[str] = set()
        self.lost = ""
        """What became of the workers, if they were lost."""
        self._has_results = False
        self._interruption, self._held = Interruption(), ExitStack()

    def __enter__(self) -> "Runner":
        if self.scheduler:
            self._held.enter_context(_on_cluster(self.scheduler))
        self._held.enter_context(self._interruption.watched())
        return self

    def __exit__(self, *_: object) -> None:
        self._held.close()

    @property
    def interrupted(self) -> bool:
        """Whether Ctrl-C, or the loss of the workers, has ended the simulating."""
        return self._interruption.happened or bool(self.lost)

    def effort(self, sample: Sample) -> float:
        """A replication's work, counted in compiled events."""
        return sample.effort * (SIMPY_SLOWDOWN if self.engine == "simpy" or sample.recipe.processes else 1)

    def affordable(self, events: float, samples: Sequence[Sample]) -> int:
        """How many replications of each of these take as long as so many compiled events."""
        return int(events / sum(map(self.effort, samples)))

    def probe(self, samples: Sequence[Sample], planned: int) -> None:
        """Run the first of `planned` replications, so that limits rest on the work that one really takes."""
        self._extend(samples, 1, planned, None)

    def extend(self, samples: Sequence[Sample], count: int, stage: str | None = "Simulating") -> None:
        """Bring each sample up to `count` replications. Once interrupted, keep what is finished and do no more."""
        self._extend(samples, count, count, stage)

    def _extend(self, samples: Sequence[Sample], count: int, planned: int, stage: str | None) -> None:
        wanting = [sample for sample in dict.fromkeys(samples) if sample.count < count]
        if self.interrupted or not wanting:
            return
        self._require_affordable(wanting, count)
        events = sum(sample.effort * (count - sample.count) for sample in wanting)
        engines = {sample: choose_engine(self.engine, sample.model, events * planned / count) for sample in wanting}
        self.engines_used.update(engines.values())
        tasks = [(s, span) for s in wanting for span in _batches(s, count, engines[s])]
        tasks.sort(key=lambda task: task[1].start)
        done, total, halt = 0, sum(len(span) for _, span in tasks), _Halt()
        jobs = [
            _Job(engines[s], [s.model_at(i) for i in span[: s.sets.size]], s.sets.size, s.recipe, self.seed, span, halt)
            for s, span in tasks
        ]
        self.tell(stage, done, total)
        try:
            for batch, (sample, span) in zip(self._interruption.until(self._map(jobs, events)), tasks, strict=False):
                sample.add(batch, count)
                self.tell(stage, done := done + len(span), total)
        finally:
            halt.set()
        if self.lost and not all(sample.count for sample in wanting) and not self._has_results:
            raise SimulationError(f"{self.lost} before any replication was finished; try again, or with one job")
        self._has_results = True

    def _map(self, jobs: list["_Job"], events: float) -> Iterator[Batch]:
        on_simpy = any(job.engine == "simpy" for job in jobs)
        small = len(jobs) == 1 or events < (_WORTH_PROCESSES if on_simpy else _WORTH_THREADS)
        here = not self.scheduler and (self.jobs == 1 or small)
        if here or ((on_simpy or self.scheduler) and not self._can_send(jobs)):
            yield from (job.run() for job in jobs)
            return
        from joblib import Parallel, delayed

        kind = {"prefer": "processes", "initializer": leave_ctrl_c_to_parent} if on_simpy else {"prefer": "threads"}
        try:
            yield from Parallel(self.jobs, return_as="generator", **kind)(delayed(_Job.run)(job) for job in jobs)
        except Exception as error:
            if isinstance(error, BrokenExecutor):
                self.lost = "a worker process died, perhaps for want of memory"
            elif self.scheduler and _is_from_cluster(error):
                self.lost = f"the cluster at {self.scheduler} was lost"
            else:
                raise

    def _can_send(self, jobs: list["_Job"]) -> bool:
        """A function that holds a lock, a file or a connection can't be pickled, so its replications stay here."""
        from joblib import wrap_non_picklable_objects

        try:
            pickle.dumps(wrap_non_picklable_objects(({job.models[0] for job in jobs}, jobs[0].recipe.processes)))
        except Exception as error:  # pickling runs the user's own code
            logging.getLogger("fleetrel").warning(
                f"A policy or process can't be sent to workers ({error}), so one core runs it."
            )
            self.jobs, self.scheduler = 1, None
        return self.jobs != 1 or bool(self.scheduler)

    def tell(self, stage: str | None, done: int, total: int) -> None:
        if self.progress and stage:
            self.progress(stage, done, total)

    def _require_affordable(self, samples: Sequence[Sample], count: int) -> None:
        if count > (most := self.affordable(MOST_EVENTS, samples)):
            raise InputError(
                f"{count:,} replications of about {sum(s.effort for s in samples):,.0f} events would take "
                f"hours; the limit for this job is {most:,}. Ask for fewer, or check the scenario's units"
            )


def require_whole(name: str, value: object, least: int, most: int) -> int:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= most:
        raise InputError(f"{name} must be a whole number from {least} to {most:,}, not {value!r}")
    return int(value)


def _batches(sample: Sample, count: int, engine: EngineName) -> Iterator[range]:
    events = _BATCH_EVENTS / (SIMPY_SLOWDOWN if engine == "simpy" else 1)
    size = math.ceil(min(events / sample.effort, _BATCH_FIGURES / sample.model.layout.size))
    return (range(start, min(start + size, count)) for start in range(sample.count, count, size))


@dataclass(frozen=True)
class _Job:
    """All that a worker needs to run one batch."""

    engine: EngineName
    models: list[Model]
    sets: int
    recipe: Recipe
    seed: int
    span: range
    halt: _Halt

    def run(self) -> Batch:
        return self.recipe.run(self._replicate, self.models, self.sets, self.span)

    def _replicate(self, model: Model, replications: range) -> tuple[Floats, Records]:
        if self.recipe.processes:
            rows, records = zip(*(self._beside_processes(model, each) for each in replications), strict=True)
            return np.array(rows), records
        figures = get_engine(self.engine).replicate(model, self.seed, replications, self.halt.is_set)
        if len(figures) < len(replications):
            raise InterruptedError
        return figures, ()

    def _beside_processes(self, model: Model, replication: int) -> tuple[list[float], dict[str, float]]:
        if self.halt.is_set():
            raise InterruptedError
        depot = run_depot(model, self.seed, replication, processes=self.recipe.processes)
        return depot.fleet.books.figures(), dict(depot.recorded)


def _is_from_cluster(error: Exception) -> bool:
    return isinstance(error, CancelledError | OSError) or type(error).__module__.startswith("distributed")


@contextmanager
def _on_cluster(address: str) -> Iterator[None]:
    from joblib import parallel_config

    try:
        from distributed import Client
    except ImportError:
        raise InputError("a scheduler needs Dask; install fleetrel with its [dask] extra") from None
    try:
        client = Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise InputError(f"can't reach a Dask scheduler at {address}: {error}") from None
    with client, parallel_config(backend="dask"):
        yield
