"""A simulation's working memory, and running compiled replications on it."""

import ctypes
import pickle
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fleetrel.compiler.image import Image
from fleetrel.compiler.shapes import LENGTH, Items, fields_of, offset_of, records_in

ENTRY = "fleetrel_run"
NO_ANSWER = -(2**62)
_NO_MORE = 0  # in place of a question's address
_Callback = ctypes.CFUNCTYPE(None, ctypes.c_int64)


class Job(ctypes.Structure):
    """Which replications to run, and how far they have got."""

    _fields_ = tuple(
        (name, ctypes.c_int64)
        for name in ("done", "begun", "count", "first", "seed", "changing", "width", "address", "callback")
    )


class Hatch(ctypes.Structure):
    """Through which compiled code puts a question to Python.

    The answer is left here and not returned, since ctypes returns garbage from a function that has raised.
    """

    _fields_ = (("function", _Callback), ("answer", ctypes.c_int64))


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
        self._callback = callback
        self.job = Job()

    def run(
        self, entry: Callable[..., int], seed: int, first: int, rows: NDArray[np.float64], halt: Callable[[], bool]
    ) -> None:
        """Fill each row with a replication's counters, unless `halt` says to give up. `job.done` counts them."""
        hatch, errors = Hatch(), list[BaseException]()
        answers = _answers(self._memory, self._callback, hatch, errors)
        next(answers)
        hatch.function, callback = _Callback(answers.send), ctypes.addressof(hatch)
        assert rows.flags.c_contiguous and rows.shape[1] == self._width  # noqa: PT018
        job = self.job = Job(0, 0, len(rows), first, seed, len(self._fresh), self._width, self._address, callback)
        result, raised = ctypes.c_void_p(), ctypes.POINTER(_Raised)()
        arrays = [array.ctypes.data for array in (self._memory, self._fresh, rows)]
        try:
            while job.done < len(rows) and not halt():
                if entry(ctypes.byref(result), ctypes.byref(raised), *arrays, ctypes.byref(job)) > 0:
                    error, arguments, _ = pickle.loads(ctypes.string_at(raised[0].pickled, raised[0].size))
                    raise errors[0] if errors else error(*arguments or ())
        finally:
            with suppress(StopIteration):
                answers.send(_NO_MORE)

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


def _answers(
    memory: NDArray[np.int64], callback: Any, hatch: Hatch, errors: list[BaseException]
) -> Generator[None, int, None]:
    """Answer each question that is sent, as the address of its facts, until an exception comes.

    Ctrl-C in compiled code is raised at Python's next instruction. A function's first lies outside any `try`, where
    ctypes would swallow it. A generator goes on from within one.
    """
    try:
        words, address = memory.data.cast("B").cast("q"), memory.ctypes.data
        while (question := (yield)) != _NO_MORE:
            start = (question - address) >> 3
            facts = memoryview(bytes(words[start : start + words[start + LENGTH]])).cast("d")
            hatch.answer = callback(facts)
    except BaseException as error:  # it can't pass through compiled code, so it is raised again after that
        errors.append(error)
        yield  # or `send` would raise
