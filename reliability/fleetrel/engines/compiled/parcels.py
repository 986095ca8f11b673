"""Parts on their way, for the compiled loop."""

from dataclasses import dataclass

from fleetrel.model.plan import NEVER
from fleetrel.model.rule import Buffer, rule


@dataclass(slots=True, eq=False)
class Parcels:
    """A binary heap, by time and then by load."""

    times: Buffer[float]
    loads: Buffer[int]


@rule
def next_arrival(heap: Parcels) -> float:
    return heap.times[0] if len(heap.times) > 0 else NEVER


@rule
def push_parcel(heap: Parcels, time: float, load: int) -> None:
    hole = len(heap.times)
    heap.times.append(time)
    heap.loads.append(load)
    while hole > 0 and not _precedes(heap, (hole - 1) >> 1, time, load):
        hole = _fill(heap, hole, (hole - 1) >> 1)
    heap.times[hole], heap.loads[hole] = time, load


@rule
def pop_parcel(heap: Parcels) -> int:
    first = heap.loads[0]
    time, load = heap.times.pop(), heap.loads.pop()
    hole, size = 0, len(heap.times)
    while 2 * hole + 1 < size:
        child = 2 * hole + 1
        child += child + 1 < size and _precedes(heap, child + 1, heap.times[child], heap.loads[child])
        if not _precedes(heap, child, time, load):
            break
        hole = _fill(heap, hole, child)
    if size > 0:
        heap.times[hole], heap.loads[hole] = time, load
    return first


@rule
def _precedes(heap: Parcels, index: int, time: float, load: int) -> bool:
    return heap.times[index] < time or (heap.times[index] == time and heap.loads[index] < load)


@rule
def _fill(heap: Parcels, hole: int, source: int) -> int:
    heap.times[hole], heap.loads[hole] = heap.times[source], heap.loads[source]
    return source
