"""Running replications on every core, or on a cluster, with the same numbers however many workers there are.

Of many, the first is a pilot. The rest are cut into batches by the work that it took, and merged in order.
"""

import logging
import math
import pickle
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import ExitStack, contextmanager
from numbers import Integral

from fleetrel.engines import EngineName, choose_engine
from fleetrel.errors import InputError, RunawayError, SimulationError
from fleetrel.scenario.values.units import YEAR
from fleetrel.studies.constants import VARIANT_EVENTS
from fleetrel.studies.sampling.batches import Batch
from fleetrel.studies.sampling.interrupts import Interruption, leave_ctrl_c_to_parent
from fleetrel.studies.sampling.jobs import Halt, Job
from fleetrel.studies.sampling.runs import Runs

DEFAULT_SEED = 1
MOST_REPLICATIONS = 10_000_000
MOST_EVENTS = 2e10  # in one call, compiled: about an hour
SIMPY_SLOWDOWN = 100
_BATCH_EVENTS = 400_000
_BATCH_FIGURES = 1_500_000
_AT_ONCE = 16  # runs
_WITHOUT_PILOT = 8  # so few replications are run at once, as a second round would set the model up again
_KEPT_FIGURES = 1_000_000  # of the models that stay in memory between rounds
_WORTH_THREADS = 100_000  # compiled events
_WORTH_PROCESSES = 150_000  # events on SimPy, to pay for starting them

Progress = Callable[[str, float, float], None]
"""Told the stage of a study, and how many of its replications are done, of how many."""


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
        self.spent = 0.0
        """The work done so far, in events."""
        self.lost = ""
        """What became of the workers, if they were lost."""
        self._has_results = False
        self._built: dict[Runs, int] = {}
        """The figures in each one's models, with the least recently used first."""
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

    def effort(self, runs: Runs) -> float:
        """Return the work of one replication of some `runs`, counted in compiled events."""
        return runs.effort * self.slowdown(runs)

    def slowdown(self, runs: Runs) -> int:
        return SIMPY_SLOWDOWN if self.engine == "simpy" or runs.recipe.processes else 1

    def affordable(self, events: float, runs: Iterable[Runs]) -> int:
        """Return how many replications of each of some `runs` take as long as so many `events`."""
        return int(events / sum(map(self.effort, runs)))

    def pilot(self, runs: Iterable[Runs], planned: int) -> None:
        """Run the first of about `planned` replications of some `runs`, which measures their work."""
        self.extend(dict.fromkeys(runs, 1), None, planned)

    def extend(self, wanted: Mapping[Runs, int], stage: str | None = "Simulating", planned: int = 0) -> None:
        """Bring some runs up to their counts. Once interrupted, keep what is finished and do no more.

        Args:
            wanted: The replications that each is to have.
            stage: What to call this in the progress bar.
            planned: About how many each will have in the end, if that is more. It bears only on the engine.
        """
        wanting = [runs for runs, count in wanted.items() if runs.count < count]
        done, total = 0, sum(wanted[runs] - runs.count for runs in wanting)
        self.tell(stage if wanting else None, done, total)
        for start in range(0, len(wanting), _AT_ONCE):
            some = wanting[start : start + _AT_ONCE]
            pilots = {runs: 1 for runs in some if wanted[runs] > _WITHOUT_PILOT}
            for counts in (pilots, {runs: wanted[runs] for runs in some}):
                to_come = max(planned * len(wanting), total - done)
                for finished in self._run(counts, to_come):
                    self.tell(stage, done := done + finished, total)
            self._free_memory(some)

    def _run(self, counts: Mapping[Runs, int], to_come: int) -> Iterator[int]:
        """Yield the size of each batch as it is taken in. `to_come` is about how many replications are still wanted."""
        wanting = [runs for runs in counts if runs.count < counts[runs] and runs.stopped_at is None]
        if self.interrupted or not wanting:
            return
        self._require_affordable({runs: counts[runs] for runs in wanting if counts[runs] > 1})  # not a pilot
        events = sum(runs.effort * (counts[runs] - runs.count) for runs in wanting)
        halt, jobs = Halt(), []
        for runs in wanting:
            engine, runs.engine = choose_engine(self.engine, runs.model, runs.effort * to_come), self.engine
            self.engines_used.add(engine)
            jobs += [(runs, Job.of(runs, span, engine, self.seed, halt)) for span in _spans(runs, counts[runs], engine)]
        jobs.sort(key=lambda task: task[1].span.start)
        try:
            batches = self._interruption.until(self._map([job for _, job in jobs], events))
            for batch, (runs, job) in zip(batches, jobs, strict=False):
                if runs.stopped_at is None and isinstance(batch, RunawayError):
                    runs.stopped_at = batch.hours / YEAR
                elif runs.stopped_at is None and isinstance(batch, Batch):
                    runs.add(batch, counts[runs])
                    self.spent += len(job.span) * self.effort(runs)
                yield len(job.span)
        finally:
            halt.set()
        if self.lost and not all(runs.count for runs in wanting) and not self._has_results:
            raise SimulationError(f"{self.lost} before any replication was finished; try again, or with one job")
        self._has_results = True

    def _free_memory(self, used: Sequence[Runs]) -> None:
        """Give up the models that have been idle longest, so that memory doesn't grow with a grid."""
        for runs in used:
            self._built.pop(runs, 0)
            self._built[runs] = sum(model.layout.size for model in runs.models.values())
        while len(self._built) > len(used) and sum(self._built.values()) > _KEPT_FIGURES:
            del self._built[oldest := next(iter(self._built))]
            oldest.models.clear()

    def _map(self, jobs: list[Job], events: float) -> Iterator[Batch | RunawayError]:
        on_simpy = any(job.engine == "simpy" for job in jobs)
        small = len(jobs) == 1 or events < (_WORTH_PROCESSES if on_simpy else _WORTH_THREADS)
        here = not self.scheduler and (self.jobs == 1 or small)
        if here or ((on_simpy or self.scheduler) and not self._can_send(jobs)):
            yield from (job.run() for job in jobs)
            return
        from joblib import Parallel, delayed

        kind = {"prefer": "processes", "initializer": leave_ctrl_c_to_parent} if on_simpy else {"prefer": "threads"}
        try:
            yield from Parallel(self.jobs, return_as="generator", **kind)(delayed(Job.run)(job) for job in jobs)
        except Exception as error:
            if isinstance(error, BrokenExecutor):
                self.lost = "a worker process died, perhaps for want of memory"
            elif self.scheduler and _is_from_cluster(error):
                self.lost = f"the cluster at {self.scheduler} was lost"
            else:
                raise

    def _can_send(self, jobs: list[Job]) -> bool:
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

    def _require_affordable(self, counts: Mapping[Runs, int]) -> None:
        if sum(count * self.effort(runs) for runs, count in counts.items()) > MOST_EVENTS:
            raise InputError(
                f"{max(counts.values()):,} replications of about {sum(runs.effort for runs in counts):,.0f} events "
                f"would take hours; the limit for this job is {self.affordable(MOST_EVENTS, counts):,}. Ask for "
                "fewer, or check the scenario's units"
            )


def require_whole(name: str, value: object, least: int, most: int) -> int:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= most:
        raise InputError(f"{name} must be a whole number from {least} to {most:,}, not {value!r}")
    return int(value)


def _spans(runs: Runs, count: int, engine: EngineName) -> Iterator[range]:
    """The places of each batch. Where parameter sets take turns, each gets enough to be worth setting it up."""
    effort = runs.effort * (SIMPY_SLOWDOWN if engine == "simpy" else 1)
    turns = VARIANT_EVENTS // effort if runs.sets.size > 1 else 0
    wanted = max(_BATCH_EVENTS / effort, runs.sets.size * turns if turns > 1 else 0)
    size = math.ceil(min(wanted, _BATCH_FIGURES / runs.outline.figures))
    return (range(start, min(start + size, count)) for start in range(runs.count, count, size))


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
