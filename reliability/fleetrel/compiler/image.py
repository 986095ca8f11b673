"""A model's objects as one block of memory, for the compiled loop."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Words = NDArray[np.int64]


class Run(NamedTuple):
    """An actor that has copies, with all that it alone leads to. The copies follow it."""

    start: int
    size: int
    copies: int


@dataclass(frozen=True)
class Image:
    """The counters come first, then the root object and all else that can change, then what is frozen."""

    words: Words
    changing: int
    """How many words a run can change."""
    links: NDArray[np.bool_]
    """Which words hold an offset in bytes, to which a working copy adds its own address."""
    root: int
    """The root object's index, which is also the number of counters."""
    features: frozenset[str]
    """The switches of those that it sets."""
    runs: list[tuple[Run, Words]]
    """Each with what its words gain from one copy to the next. In `words` the copies are blank, and take no memory."""

    def working_copy(self) -> Words:
        memory = self.words.copy()
        np.add(memory, memory.ctypes.data, out=memory, where=self.links)
        for (start, size, copies), steps in self.runs:
            rows = memory[start : start + size * copies].reshape(copies, size)
            np.multiply.outer(np.arange(1, copies), steps, out=rows[1:])
            rows[1:] += rows[0]
        return memory
