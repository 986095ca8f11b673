"""The compiled loop's two event lists."""

from dataclasses import dataclass

from fleetrel.model.plan import NEVER
from fleetrel.model.rule import Buffer, rule

_LAST = 2**62


@dataclass(slots=True, eq=False)
class Alarms:
    """A tournament tree with a leaf for each vehicle. Node 1 holds the winner; ties go to the first vehicle."""

    leaves: int
    times: list[float]
    keys: list[int]
    owners: list[int]


def new_alarms(count: int) -> Alarms:
    leaves = 1 << (count - 1).bit_length()
    return Alarms(leaves, [NEVER] * leaves, [_LAST] * (2 * leaves), [0] * leaves + list(range(leaves)))


@rule
def set_alarm(alarms: Alarms, owner: int, time: float, phase: int) -> None:
    alarms.times[owner] = time
    node = alarms.leaves + owner
    key = int(time * 2.0**31) + phase  # instants are multiples of 2⁻³⁰, so the last bit is free
    while node > 1:
        alarms.keys[node] = key
        rival_key, rival = alarms.keys[node ^ 1], alarms.owners[node ^ 1]
        beaten = -int(rival_key < key + (node & 1))  # all ones or none: a branch here can't be predicted
        key ^= (key ^ rival_key) & beaten
        owner ^= (owner ^ rival) & beaten
        node >>= 1
        alarms.owners[node] = owner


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
