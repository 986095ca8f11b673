"""A graph of the model's objects, copied into one block of memory for the compiled loop."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fleetrel.engines.compiled.shapes import CAPACITY, LENGTH, Items, Object, Shape, fields_of

Words = NDArray[np.int64]
_CONSTANTS = 1 << 40  # marks the places of constants, until it is known where the changing words end


@dataclass(frozen=True)
class Image:
    """The root object comes first, then all else that can change, then what is frozen."""

    words: Words
    changing: int
    """How many words a run can change."""
    links: Words
    """Which words hold another word's index, to be turned into an address."""

    def load(self) -> Words:
        """A working copy, linked to where it lies. It must not be moved."""
        memory = self.words.copy()
        memory[self.links] = memory.ctypes.data + 8 * memory[self.links]
        return memory


def pack(root: object) -> Image:
    packer = _Packer()
    packer.place(root)
    return packer.write()


def follow(memory: Words, cls: type, *names: str) -> int:
    """The index of the word that a chain of fields leads to, from the root."""
    index = 0
    for name in names:
        shape = fields_of(cls)[name]
        index += list(fields_of(cls)).index(name)
        if not isinstance(shape, str):
            index = (int(memory[index]) - memory.ctypes.data) // 8
            cls = getattr(shape, "cls", cls)
    return index


class _Packer:
    def __init__(self) -> None:
        self.places: dict[int, int] = {id(None): -1}
        self.members: dict[Shape, list[Any]] = defaultdict(list)
        self.ends = {False: 0, True: _CONSTANTS}
        self.links: list[Words] = []

    def place(self, root: object) -> None:
        """Depth first, so that a vehicle lies next to its parts."""
        known: dict[type, tuple[bool, int, list[Any], list[tuple[str, Object | Items]]]] = {}
        pending: list[tuple[Any, Object | Items]] = [(root, Object(type(root)))]
        while pending:
            value, shape = pending.pop()
            if id(value) in self.places:
                continue
            if isinstance(shape, Items):
                self._reserve(value, shape.frozen, 2, getattr(value, "capacity", len(value)), self.members[shape])
                if not isinstance(shape.item, str):
                    pending += [(item, shape.item) for item in reversed(value)]
                continue
            cls = shape.cls
            if cls not in known:
                linked: list[tuple[str, Object | Items]] = [
                    (name, each) for name, each in fields_of(cls).items() if not isinstance(each, str)
                ]
                known[cls] = Object(cls).frozen, len(fields_of(cls)), self.members[Object(cls)], linked[::-1]
            frozen, size, members, linked = known[cls]
            self._reserve(value, frozen, 0, size, members)
            pending += [(child, each) for name, each in linked if id(child := getattr(value, name)) not in self.places]

    def _reserve(self, value: object, frozen: bool, header: int, size: int, members: list[Any]) -> None:
        self.places[id(value)] = self.ends[frozen] + header
        self.ends[frozen] += header + size
        members.append(value)

    def write(self) -> Image:
        words = np.zeros(self.ends[False] + self.ends[True] - _CONSTANTS, dtype=np.int64)
        for shape, members in self.members.items():
            starts = self._indices(members)
            if isinstance(shape, Object):
                for offset, (name, each) in enumerate(fields_of(shape.cls).items()):
                    self._store(words, starts + offset, map(attrgetter(name), members), each)
            elif isinstance(shape, Items):
                self._store_lists(words, starts, members, shape.item)
        return Image(words, self.ends[False], np.concatenate(self.links))

    def _store_lists(self, words: Words, starts: Words, lists: Sequence[Any], item: Shape) -> None:
        lengths = np.array([len(each) for each in lists])
        words[starts + LENGTH] = lengths
        words[starts + CAPACITY] = [getattr(each, "capacity", len(each)) for each in lists]
        spots = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())
        self._store(words, spots, chain.from_iterable(lists), item)

    def _store(self, words: Words, spots: Words, values: Iterable[Any], shape: Shape) -> None:
        if isinstance(shape, str):
            numbers = np.fromiter(values, dtype=shape, count=len(spots))
            words[spots] = numbers if shape == "bool" else numbers.view(np.int64)
        else:
            targets = self._indices(values)
            words[spots] = np.maximum(targets, 0)
            self.links.append(spots[targets >= 0])

    def _indices(self, values: Iterable[Any]) -> Words:
        places = np.fromiter(map(self.places.__getitem__, map(id, values)), dtype=np.int64)
        return np.where(places >= _CONSTANTS, places - _CONSTANTS + self.ends[False], places)
