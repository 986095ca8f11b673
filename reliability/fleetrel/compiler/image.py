"""A model's objects as one block of memory, for the compiled loop, and how they are packed into it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count, groupby
from operator import attrgetter
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fleetrel.compiler.errors import CompileError
from fleetrel.compiler.shapes import (
    CAPACITY,
    LENGTH,
    Items,
    Object,
    Shape,
    offset_of,
    records_in,
    words_marked,
    words_of,
)
from fleetrel.compiler.switches import always, feature_switch
from fleetrel.kernel.memo import once
from fleetrel.kernel.rules import Feature, Serial

Words = NDArray[np.int64]
Getter: TypeAlias = "attrgetter[Any]"
_CHANGING, _FROZEN = range(2)
_REGION = 40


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


def pack(root: object, counters: Sequence[object] = ()) -> Image:
    """Copy all that `root` leads to. The `counters` come first, in their order."""
    packer = _Packer()
    packer.place_counters(counters)
    packer.place([(root, Object(type(root)))])
    packer.place_originals()
    return packer.write(packer.places[id(root)])


class _Packer:
    def __init__(self) -> None:
        self.places: dict[int, int] = {id(None): -1}
        """By an object's identity: its region in the high bits, and its index within that in the low."""
        self.members: dict[Object | Items, list[Any]] = defaultdict(list)
        self.ends = [0, 0]
        self.originals: dict[int, tuple[Any, Object]] = {}
        self.runs: dict[int, Run] = {}

    def place_counters(self, counters: Sequence[object]) -> None:
        """They are many, and lead nowhere."""
        for cls, alike in groupby(counters, type):
            records, size = list(alike), len(words_of(cls))
            self.places.update(zip(map(id, records), count(self._set_aside(size * len(records), False), size)))
            self.members[Object(cls)] += records

    def place(self, roots: Sequence[tuple[Any, Object | Items]], original: object = None) -> None:
        """Depth first, so that a record lies next to those that it owns. Actors with copies wait their turn."""
        places, pending = self.places, [*reversed(roots)]
        while pending:
            value, shape = pending.pop()
            if id(value) in places:
                continue
            if isinstance(shape, Items):
                self._place_list(value, shape, original is not None)
                if not isinstance(item_shape := shape.item, str):
                    pending += [(item, item_shape) for item in reversed(value) if id(item) not in places]
            elif _copies(value) > 1 and value is not original:
                self.originals[id(value)] = value, shape
            else:
                size, within, linked = _layout(shape.cls)
                place = places[id(value)] = self._set_aside(size, shape.frozen)
                self.members[shape].append(value)
                places.update((id(get(value)), place + offset) for get, offset in within)
                pending += [(child, kind) for get, kind in linked if id(child := get(value)) not in places]

    def place_originals(self) -> None:
        """Last of all, so that what they share with others has its place, and isn't copied."""
        for identity, (value, shape) in self.originals.items():
            start = self.ends[_CHANGING]
            self.place([(value, shape)], value)
            run = self.runs[identity] = Run(start, self.ends[_CHANGING] - start, value.copies)
            self.ends[_CHANGING] = start + run.size * run.copies

    def _place_list(self, items: Sequence[Any], shape: Items, copied: bool) -> None:
        leads_to_records = isinstance(shape.item, Object) and not shape.item.frozen
        size = _capacity(items, shape) - CAPACITY
        self.places[id(items)] = self._set_aside(size, shape.frozen and not (copied and leads_to_records)) - CAPACITY
        self.members[shape].append(items)

    def _set_aside(self, size: int, frozen: bool) -> int:
        region = _FROZEN if frozen else _CHANGING
        self.ends[region] += size
        return region << _REGION | self.ends[region] - size

    def write(self, root: int) -> Image:
        size = sum(self.ends)
        image = Image(np.zeros(size, np.int64), self.ends[_CHANGING], np.zeros(size, bool), root, self._features(), [])
        is_serial = np.zeros(self.ends[_CHANGING], bool)
        for shape, members in self.members.items():
            starts = self._indices(members)
            if isinstance(shape, Items):
                self._store_lists(image, starts, members, shape)
                continue
            for path in words_marked(shape.cls, Serial):
                is_serial[starts + offset_of(shape.cls, path)] = True
            for kind, offsets, values_of in _columns(shape.cls):
                values = map(values_of, members)
                spots = np.add.outer(starts, offsets).ravel()
                self._store(image, spots, chain.from_iterable(values) if len(offsets) > 1 else values, kind)
        image.runs.extend((run, _steps(image, run, is_serial)) for run in self.runs.values())
        return image

    def _features(self) -> frozenset[str]:
        flags: dict[str, set[bool]] = defaultdict(set)
        for shape, members in self.members.items():
            for path, field in words_marked(shape.cls, Feature).items() if isinstance(shape, Object) else ():
                flags[feature_switch(field)].update(map(attrgetter(path), members))
        return frozenset(always(name) if all(seen) else name for name, seen in flags.items() if any(seen))

    def _store_lists(self, image: Image, starts: Words, lists: Sequence[Any], shape: Items) -> None:
        lengths = np.array([_length(items, shape) for items in lists])
        image.words[starts + LENGTH] = lengths
        image.words[starts + CAPACITY] = [_capacity(items, shape) for items in lists]
        if isinstance(shape.item, str):
            numbers = image.words.view(shape.item if shape.item == "float64" else np.int64)
            for start, values in zip(starts.tolist(), lists, strict=True):
                fits = shape.item == "float64" or getattr(values, "typecode", "") == "q"  # or else each is checked
                numbers[start : start + len(values)] = values if fits else _words(values, shape.item)
            return
        items = list(chain.from_iterable(lists))
        targets = self._indices(items)
        if not self.runs.keys().isdisjoint(map(id, items)):
            runs = (self.runs.get(id(item), Run(at, 0, 1)) for item, at in zip(items, targets, strict=True))
            targets = np.concatenate([run.start + run.size * np.arange(run.copies) for run in runs])
        _link(image, np.repeat(starts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum()), targets)

    def _store(self, image: Image, spots: Words, values: Iterable[Any], shape: Shape) -> None:
        if isinstance(shape, str):
            image.words[spots] = _words(values, shape)
        else:
            _link(image, spots, self._indices(values))

    def _indices(self, values: Iterable[Any]) -> Words:
        places = np.fromiter(map(self.places.__getitem__, map(id, values)), dtype=np.int64)
        return np.where(places < 1 << _REGION, places, places - (1 << _REGION) + self.ends[_CHANGING])


def _words(values: Iterable[Any], kind: str) -> Words:
    """Numbers of one NumPy type, each as a word."""
    if kind == "float64":
        return np.fromiter(values, kind).view(np.int64)
    given = list(values)
    numbers = np.array(given, kind)
    if (held := numbers.tolist()) != given:
        changed = next(value for value, kept in zip(given, held, strict=True) if value != kept)
        raise CompileError(f"a field or list of {kind} holds {changed!r}, which compiled code would change")
    return numbers.astype(np.int64)


def _link(image: Image, spots: Words, targets: Words) -> None:
    image.words[spots] = 8 * np.maximum(targets, 0)
    image.links[spots] = targets >= 0


def _steps(image: Image, run: Run, is_serial: NDArray[np.bool_]) -> Words:
    """In each further copy, a link within it moves along, and a serial number goes up by one."""
    spots = run.start + np.arange(run.size)
    inward = image.links[spots] & (image.words[spots] >= 8 * run.start) & (image.words[spots] <= 8 * (spots[-1] + 1))
    return np.asarray(8 * run.size * inward + is_serial[spots])


@once
def _layout(cls: type) -> tuple[int, list[tuple[Getter, int]], list[tuple[Getter, Object | Items]]]:
    """A class's size; the changing records within it, with their offsets; and its links, last first."""
    within = [(attrgetter(at), offset_of(cls, at)) for at, part in records_in(cls).items() if not Object(part).frozen]
    linked = [(attrgetter(at), kind) for at, kind in reversed(words_of(cls).items()) if not isinstance(kind, str)]
    return len(words_of(cls)), within, linked


@once
def _columns(cls: type) -> list[tuple[Shape, list[int], Getter]]:
    """A class's words in groups that are stored alike, each with their offsets and a function that reads them."""
    groups: dict[Shape, dict[str, int]] = defaultdict(dict)
    for offset, (path, shape) in enumerate(words_of(cls).items()):
        groups[shape if isinstance(shape, str) else Object(object)][path] = offset
    return [(shape, list(offsets.values()), attrgetter(*offsets)) for shape, offsets in groups.items()]


def _copies(record: object) -> int:
    return getattr(record, "copies", 1)


def _length(items: Sequence[Any], shape: Items) -> int:
    return sum(map(_copies, items)) if hasattr(getattr(shape.item, "cls", None), "copies") else len(items)


def _capacity(items: Sequence[Any], shape: Items) -> int:
    return getattr(items, "capacity", None) or _length(items, shape)
