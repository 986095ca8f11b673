"""A simulation's working memory, and running compiled replications on it."""

import ctypes
import pickle
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fleetrel.compiler.errors import CallbackError
from fleetrel.compiler.image import Image
from fleetrel.compiler.shapes import LENGTH, Items, fields_of, offset_of, records_in

ENTRY = "fleetrel_run"
ANSWER_OFFSET = 2  # added to a callback's answer, so that 0 can mean that it failed
_Callback = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64)


class Job(ctypes.Structure):
    """Which replications to run, and how far they have got."""

    _fields_ = tuple(
        (name, ctypes.c_int64)
        for name in ("done", "begun", "count", "first", "seed", "changing", "width", "address", "callback")
    )


class _Raised(ctypes.Structure):
    """How Numba's code describes an exception."""

    _fields_ = (("pickled", ctypes.c_void_p), ("size", ctypes.c_int32))


class Machine:
    """One thread uses it at a time."""

    def __init__(self, image: Image, root: type, callback: Callable[[Sequence[float]], int] | None) -> None:
        self._width, self._root = image.root, root
        self._memory = image.working_copy()
        self._address = self._memory.ctypes.data
        self._fresh = self._memory[: image.changing].copy()
        self._errors: list[BaseException] = []
        self._callback = _Callback(_answering(self._memory, callback, self._errors))
        self.job = Job()

    def run(
        self, entry: Callable[..., int], seed: int, first: int, rows: NDArray[np.float64], halt: Callable[[], bool]
    ) -> None:
        """Fill each row with a replication's counters, unless `halt` says to give up. `job.done` counts them."""
        callback = ctypes.cast(self._callback, ctypes.c_void_p).value
        assert rows.flags.c_contiguous and rows.shape[1] == self._width  # noqa: PT018
        job = self.job = Job(0, 0, len(rows), first, seed, len(self._fresh), self._width, self._address, callback)
        result, raised = ctypes.c_void_p(), ctypes.POINTER(_Raised)()
        arrays = [array.ctypes.data for array in (self._memory, self._fresh, rows)]
        while job.done < len(rows) and not halt():
            if entry(ctypes.byref(result), ctypes.byref(raised), *arrays, ctypes.byref(job)) > 0:
                error, arguments, _ = pickle.loads(ctypes.string_at(raised[0].pickled, raised[0].size))
                raise self._errors.pop() if error is CallbackError and self._errors else error(*arguments or ())

    def read(self, *names: str) -> Any:
        """The number, or the list of numbers, that a chain of fields leads to from the root."""
        index, cls = self._width, self._root
        for name in names:
            shape = fields_of(cls)[name]
            index += offset_of(cls, name)
            if not (isinstance(shape, str) or name in records_in(cls)):
                index = (int(self._memory[index]) - self._address) // 8
            cls = getattr(shape, "cls", cls)
        if isinstance(shape, Items):
            return self._memory[index : index + self._memory[index + LENGTH]].view(str(shape.item)).copy()
        return self._memory[index : index + 1].view(str(shape))[0].item()


def _answering(memory: NDArray[np.int64], callback: Any, errors: list[BaseException]) -> Callable[[int], int]:
    words, address = memory.data.cast("B").cast("q"), memory.ctypes.data

    def answer(facts: int) -> int:
        try:
            start = (facts - address) >> 3
            copy = memoryview(bytes(words[start : start + words[start + LENGTH]])).cast("d")
            return int(callback(copy) + ANSWER_OFFSET)
        except BaseException as error:  # it can't pass through compiled code, so it is raised again after that
            errors.append(error)
            return 0

    return answer
