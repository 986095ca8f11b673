"""A graph of the model's objects, copied into one block of memory for the compiled loop."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fleetrel.compiler.shapes import CAPACITY, LENGTH, Items, Object, Shape, features_of, fields_of
from fleetrel.compiler.switches import always, feature_switch
from fleetrel.kernel.memo import once

Words = NDArray[np.int64]
_CHANGING, _FROZEN = range(2)
_REGION = 40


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


def pack(root: object, counters: Sequence[object] = ()) -> Image:
    packer = _Packer()
    packer.place([*counters, root])
    return packer.write(packer.places[id(root)])


class _Packer:
    def __init__(self) -> None:
        self.places: dict[int, int] = {id(None): -1}
        """By an object's identity: its region in the high bits, and its index within that in the low."""
        self.members: dict[Object | Items, list[Any]] = defaultdict(list)
        self.ends = [0, 0]

    def place(self, roots: Sequence[object]) -> None:
        """Depth first, so that a record lies next to those that it owns."""
        places, ends = self.places, self.ends
        shapes = {cls: Object(cls) for cls in set(map(type, roots))}
        pending: list[tuple[Any, Object | Items]] = [(root, shapes[type(root)]) for root in reversed(roots)]
        plans: dict[int, tuple[int, int, list[Any], list[tuple[str, Object | Items]]]] = {}
        while pending:
            value, shape = pending.pop()
            if id(value) in places:
                continue
            region, size, members, linked = plans.get(id(shape)) or plans.setdefault(id(shape), self._plan(shape))
            members.append(value)
            if isinstance(shape, Object):
                places[id(value)] = region << _REGION | ends[region]
                pending += [(child, each) for name, each in linked if id(child := getattr(value, name)) not in places]
            else:
                places[id(value)] = region << _REGION | ends[region] + size
                size += _capacity(value)
                pending += [] if isinstance(shape.item, str) else [(item, shape.item) for item in reversed(value)]
            ends[region] += size

    def write(self, root: int) -> Image:
        size = sum(self.ends)
        image = Image(np.zeros(size, np.int64), self.ends[_CHANGING], np.zeros(size, bool), root, self._features())
        for shape, members in self.members.items():
            starts = self._indices(members)
            if isinstance(shape, Items):
                self._store_lists(image, starts, members, shape.item)
                continue
            for kind, offsets, values_of in _columns(shape.cls):
                values = map(values_of, members)
                spots = np.add.outer(starts, offsets).ravel()
                self._store(image, spots, chain.from_iterable(values) if len(offsets) > 1 else values, kind)
        return image

    def _features(self) -> frozenset[str]:
        flags: dict[str, set[bool]] = defaultdict(set)
        for shape, members in self.members.items():
            for name in features_of(shape.cls) if isinstance(shape, Object) else ():
                flags[feature_switch(shape.cls, name)].update(map(attrgetter(name), members))  # type: ignore[union-attr]
        return frozenset(always(name) if all(seen) else name for name, seen in flags.items() if any(seen))

    def _plan(self, shape: Object | Items) -> tuple[int, int, list[Any], list[tuple[str, Object | Items]]]:
        """A shape's region, its size but for any items, its members, and its links, last first."""
        if isinstance(shape, Items):
            return _FROZEN if shape.frozen else _CHANGING, -CAPACITY, self.members[shape], []
        fields = fields_of(shape.cls)
        linked = [(name, each) for name, each in reversed(fields.items()) if not isinstance(each, str)]
        return _FROZEN if shape.frozen else _CHANGING, len(fields), self.members[shape], linked

    def _store_lists(self, image: Image, starts: Words, lists: Sequence[Any], item: Shape) -> None:
        lengths = np.array([len(each) for each in lists])
        image.words[starts + LENGTH] = lengths
        image.words[starts + CAPACITY] = list(map(_capacity, lists))
        if isinstance(item, str):
            numbers = image.words.view(item)
            for start, values in zip(starts.tolist(), lists, strict=True):
                numbers[start : start + len(values)] = values
        else:
            spots = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())
            self._store(image, spots, chain.from_iterable(lists), item)

    def _store(self, image: Image, spots: Words, values: Iterable[Any], shape: Shape) -> None:
        if isinstance(shape, str):
            numbers = np.fromiter(values, dtype=shape, count=len(spots))
            image.words[spots] = numbers if shape == "bool" else numbers.view(np.int64)
        else:
            targets = self._indices(values)
            image.words[spots] = 8 * np.maximum(targets, 0)
            image.links[spots] = targets >= 0

    def _indices(self, values: Iterable[Any]) -> Words:
        places = np.fromiter(map(self.places.__getitem__, map(id, values)), dtype=np.int64)
        return np.where(places < 1 << _REGION, places, places - (1 << _REGION) + self.ends[_CHANGING])


@once
def _columns(cls: type) -> list[tuple[Shape, list[int], Callable[[Any], Any]]]:
    """A class's fields in groups that are stored alike, each with their offsets and a function that reads them."""
    groups: dict[Shape, dict[str, int]] = defaultdict(dict)
    for offset, (name, shape) in enumerate(fields_of(cls).items()):
        groups[shape if isinstance(shape, str) else Object(object)][name] = offset
    return [(shape, list(offsets.values()), attrgetter(*offsets)) for shape, offsets in groups.items()]


def _capacity(items: Sequence[Any]) -> int:
    return getattr(items, "capacity", len(items))
