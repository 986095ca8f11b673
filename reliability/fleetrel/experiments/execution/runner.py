"""Running replications on every core, or on a cluster, with the same numbers however many workers there are.

Replications are cut into batches by the scenario's size alone, and the batches are merged in order.
"""

import math
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from numbers import Integral
from typing import Any, TypedDict

from fleetrel.engines import EngineName, choose_engine, get_engine
from fleetrel.errors import InputError
from fleetrel.experiments.estimation.samples import Batch, Keep, Sample
from fleetrel.experiments.execution.interrupts import Interruption, leave_ctrl_c_to_parent
from fleetrel.model.setup import Model

DEFAULT_SEED = 1
MOST_REPLICATIONS = 10_000_000
MOST_EVENTS = 2e10  # in one call, compiled: about an hour
_SIMPY_SLOWDOWN = 100
_BATCH_EVENTS = 400_000
_BATCH_FIGURES = 300_000
_WORTH_PROCESSES = 150_000  # events on SimPy, to pay for starting them

Progress = Callable[[str, float, float], None]
"""Told the stage of a study, and how many of its replications are done, of how many."""


class Options(TypedDict, total=False):
    """What every study accepts."""

    seed: int | None
    engine: str
    """auto, simpy or compiled."""
    jobs: int | None
    """How many cores to use. Default: all."""
    scheduler: str | None
    """The address of a Dask cluster's scheduler."""
    confidence: float
    progress: Progress | None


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
        return self._interruption.happened

    def effort(self, sample: Sample) -> float:
        """A replication's work, counted in compiled events."""
        return sample.effort * (_SIMPY_SLOWDOWN if self.engine == "simpy" or sample.model.needs_python else 1)

    def affordable(self, events: float, samples: Sequence[Sample]) -> int:
        """How many replications of each of these take as long as so many compiled events."""
        return int(events / sum(map(self.effort, samples)))

    def extend(self, samples: Sequence[Sample], count: int, stage: str = "Simulating") -> None:
        """Bring each sample up to `count` replications. After Ctrl-C, keep what is finished and do no more."""
        wanting = [sample for sample in samples if sample.count < count]
        if self.interrupted or not wanting:
            return
        self._require_affordable(wanting, count)
        events = sum(sample.effort * (count - sample.count) for sample in wanting)
        engines = {sample: choose_engine(self.engine, sample.model, events) for sample in wanting}
        self.engines_used.update(engines.values())
        tasks = [(s, span) for s in wanting for span in _batches(s, count, engines[s])]
        tasks.sort(key=lambda task: task[1].start - task[0].first)
        done, total, halt = 0, sum(len(span) for _, span in tasks), _Halt()
        calls = [(engines[s], s.model, self.seed, span, s.first, s.keep, halt) for s, span in tasks]
        self._tell(stage, done, total)
        try:
            for batch, (sample, span) in zip(self._interruption.until(self._map(calls, events)), tasks, strict=False):
                sample.add(batch, count)
                self._tell(stage, done := done + len(span), total)
        finally:
            halt.set()

    def _map(self, calls: list[tuple[Any, ...]], events: float) -> Iterator[Batch]:
        on_simpy = any(call[0] == "simpy" for call in calls)
        small = len(calls) == 1 or (on_simpy and events < _WORTH_PROCESSES)
        if not self.scheduler and (self.jobs == 1 or small):
            return (_run_batch(*call) for call in calls)
        from joblib import Parallel, delayed

        kind = {"prefer": "processes", "initializer": leave_ctrl_c_to_parent} if on_simpy else {"prefer": "threads"}
        workers = Parallel(self.jobs, return_as="generator", **kind)
        batches: Iterator[Batch] = workers(delayed(_run_batch)(*call) for call in calls)
        return batches

    def _tell(self, stage: str, done: int, total: int) -> None:
        if self.progress:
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
    events = _BATCH_EVENTS / (_SIMPY_SLOWDOWN if engine == "simpy" else 1)
    size = math.ceil(min(events / sample.effort, _BATCH_FIGURES / sample.model.layout.size))
    for start in range(sample.count, count, size):
        yield range(sample.first + start, sample.first + min(start + size, count))


def _run_batch(engine: EngineName, model: Model, seed: int, span: range, first: int, keep: Keep, halt: _Halt) -> Batch:
    rows = get_engine(engine).replicate(model, seed, span, halt.is_set)
    if len(rows) < len(span):
        raise InterruptedError
    return Batch.of(model, rows, span.start - first, keep)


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
