"""The compiled engine: the model's own rules, translated by Numba and driven by a plain loop."""

import gc
import threading
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from fleetrel.engines.common import Figures, Halt, in_replication, loop_error
from fleetrel.engines.compiled.image import Image, follow, pack
from fleetrel.engines.compiled.kernel import get_kernel
from fleetrel.engines.compiled.loop import Loop, new_loop
from fleetrel.engines.compiled.shapes import LENGTH
from fleetrel.model.ledger import LOG_FIELDS
from fleetrel.model.orders import LoopError
from fleetrel.model.setup import Model, new_fleet

_KEPT_WORDS = 25_000_000  # of images that aren't in use


def _pack(model: Model, log_capacity: int = 0) -> Image:
    """The collector waits while the objects are in use, and then takes them all at once."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        return pack(new_loop(new_fleet(model.plan, log_capacity)))
    finally:
        gc.collect(0)
        if collecting:
            gc.enable()


class _Machine:
    """A model's working memory. One thread uses it at a time."""

    def __init__(self, model: Model, image: Image) -> None:
        self.model = model
        self.memory = image.words.copy()
        np.add(self.memory, self.memory.ctypes.data, out=self.memory, where=image.links)
        self.fresh = image.words[: image.changing], image.links[: image.changing]

    def run(self, seed: int, replications: range, halt: Halt) -> Figures:
        kernel = get_kernel()
        rows = np.empty((len(replications), self.model.layout.size))
        progress = np.zeros(2, dtype=np.int64)
        try:
            while progress[0] < len(rows) and not halt():
                kernel(self.memory, *self.fresh, rows, np.uint64(seed), replications.start, progress)
        except LoopError:
            paths = [("fleet", "stuck"), *([("fleet", "past", "stuck")] if self.model.plan.past else [])]
            account = max(int(self.memory[follow(self.memory, Loop, *path)]) for path in paths)
            raise in_replication(loop_error(self.model, account), seed, replications[progress[0]]) from None
        return rows[: progress[0]]


class _Pool:
    """Recently used models' images and idle machines, since a study comes back to them batch after batch."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._kept: OrderedDict[str, tuple[Image, list[_Machine]]] = OrderedDict()

    @contextmanager
    def machine(self, model: Model) -> Iterator[_Machine]:
        with self._lock:
            image, idle = self._kept.pop(model.identity) if model.identity in self._kept else (_pack(model), [])
            while self._kept and sum(i.words.size * (1 + len(m)) for i, m in self._kept.values()) > _KEPT_WORDS:
                self._kept.popitem(last=False)
            self._kept[model.identity] = image, idle
            machine = idle.pop() if idle else _Machine(model, image)
        yield machine
        idle.append(machine)


_POOL = _Pool()


def replicate(model: Model, seed: int, replications: range, halt: Halt) -> Figures:
    with _POOL.machine(model) as machine:
        return machine.run(seed, replications, halt)


def trace(model: Model, seed: int, replication: int) -> tuple[Figures, Figures]:
    needed, room = len(LOG_FIELDS) * 1000, 0
    while needed > room:
        room = needed
        machine = _Machine(model, _pack(model, room))
        figures = machine.run(seed, range(replication, replication + 1), lambda: False)
        start = follow(machine.memory, Loop, "fleet", "log")
        needed = int(machine.memory[start + LENGTH])
    return figures[0], machine.memory[start : start + needed].view(np.float64).reshape(-1, len(LOG_FIELDS))
