"""Random numbers, and the values that laws make of them.

There is no generator to share. Each part, vehicle, service and shelf has a stream, keyed by the seed, the
replication and its own name, and a draw is a hash of that stream and a purpose. So results don't depend on
workers or on order, and a change to one element leaves the others' luck alone.
"""

from bisect import bisect_right
from collections.abc import Sequence
from hashlib import blake2b
from math import cos, log, pi, sqrt
from typing import Final

from fleetrel.kernel.rules import Bits, rule
from fleetrel.model.plan.values import Law, Price
from fleetrel.sensors.table import CELLS, GUIDE_CELLS, GUIDE_CELLS_PER_UNIT, LAST_KNOT, VALUE_CELLS

_MASK: Final = 2**64 - 1
LOTS: Final = 2**53
_LOTS_IN_CELL: Final = LOTS // CELLS
_CELL_BITS: Final = _LOTS_IN_CELL.bit_length() - 1
_GOLDEN: Final = 0x9E3779B97F4A7C15


def key_of(*names: object) -> Bits:
    """A key that is the same in every process. Its top bit is set, so that Numba takes it as unsigned."""
    return int.from_bytes(blake2b(repr(names).encode(), digest_size=8).digest()) | 2**63


LIFE: Final = key_of("life")
WARNING: Final = key_of("warning")
MODE: Final = key_of("mode")
RESPONSE: Final = key_of("response")
WORK: Final = key_of("work")
INSPECTION: Final = key_of("inspection")
SCRAP: Final = key_of("scrap")
TURNAROUND: Final = key_of("turnaround")
LEAD_TIME: Final = key_of("lead time")
RECOVERY: Final = key_of("recovery")
CONDITION: Final = key_of("condition")
AGE: Final = key_of("age")
PRICE: Final = key_of("price")
COST: Final = key_of("cost")
RECOVERY_COST: Final = key_of("recovery cost")
TRANSFER: Final = key_of("transfer")
ERROR: Final = key_of("error")


@rule
def scramble(bits: Bits) -> Bits:
    """SplitMix64's output function."""
    bits = ((bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9) & _MASK
    bits = ((bits ^ (bits >> 27)) * 0x94D049BB133111EB) & _MASK
    return bits ^ (bits >> 31)


@rule
def branch(stream: Bits, key: Bits) -> Bits:
    """A stream of its own for something within another."""
    return scramble((scramble(stream) + key) & _MASK)


@rule
def advance(stream: Bits) -> Bits:
    return (stream + _GOLDEN) & _MASK


@rule
def lot(stream: Bits, purpose: Bits) -> int:
    """A whole number from 1 to `LOTS`."""
    return (scramble(stream ^ purpose) >> 11) + 1


@rule
def uniform(stream: Bits, purpose: Bits) -> float:
    """On (0, 1]."""
    return lot(stream, purpose) / LOTS


@rule
def normal(stream: Bits) -> float:
    """Standard, by Box and Muller's method."""
    return sqrt(-2 * log(uniform(stream, ERROR))) * cos(2 * pi * uniform(stream, INSPECTION))


@rule
def draw(law: Law, stream: Bits, purpose: Bits) -> float:
    """In hours."""
    return law.mean if law.fixed else exceeded_by(law, lot(stream, purpose))


@rule
def draw_quantity(price: Price, stream: Bits, purpose: Bits) -> float:
    """How many units one purchase counts as: 1, or where its price is drawn, the draw over the mean."""
    return 1.0 if price.fixed else _draw_out_of_line(price.law, stream, purpose)


@rule(inline=False)
def _draw_out_of_line(law: Law, stream: Bits, purpose: Bits) -> float:
    return draw(law, stream, purpose)


@rule
def exceeded_by(law: Law, lots: int) -> float:
    """The hours that so many in `LOTS` of a law's values exceed."""
    cell = lots >> _CELL_BITS
    if law.cells[4 * cell] < 0:
        return value_at(law, hazard_of(lots))
    return law.scale * _cubic(law.cells, cell, (lots & (_LOTS_IN_CELL - 1)) / _LOTS_IN_CELL)


@rule
def hazard_of(lots: int) -> float:
    """The cumulative hazard that so many in `LOTS` survive."""
    return -log(lots / LOTS)


@rule(inline=False)
def value_at(law: Law, hazard: float) -> float:
    """The hours at which a law's cumulative hazard reaches `hazard`."""
    if law.memoryless:
        return hazard * law.mean
    s = sqrt(hazard)
    piece = law.guide[int(min(s * GUIDE_CELLS_PER_UNIT, GUIDE_CELLS))]
    if s >= law.knots[piece + 1]:
        s = min(s, LAST_KNOT - 1)
        piece = bisect_right(law.knots, s) - 1
    return law.scale * _cubic(law.cubics, piece, s - law.knots[piece])


@rule(inline=False)
def hazard_at(law: Law, hours: float) -> float:
    """The cumulative hazard at an age: `value_at`, inverted."""
    if law.memoryless:
        return hours / law.mean
    value = hours / law.scale
    piece = _piece_of(law, value * (1 + 1e-12))  # rounding must not leave an age just short of a jump
    if piece < 0:
        return 0.0
    s = law.knots[piece] + _solve(law.cubics, piece, law.knots[piece + 1] - law.knots[piece], value)
    return s * s


@rule
def _piece_of(law: Law, value: float) -> int:
    """The last to start by a value, or -1. It is mostly the guide's, or the next."""
    piece = law.value_guide[int(min(max(value, 0.0) * law.cells_per_value, VALUE_CELLS))]
    piece += law.starts[piece + 1] <= value
    return piece if law.starts[piece] <= value < law.starts[piece + 1] else bisect_right(law.starts, value) - 1


@rule
def _solve(c: Sequence[float], piece: int, width: float, value: float) -> float:
    """Where in a piece its cubic has a value, by Newton's method. Past the piece's last value, its end."""
    i = 4 * piece
    end = _cubic(c, piece, width)
    if value >= end or c[i] >= end:
        return width
    t = width * (value - c[i]) / (end - c[i])
    for _ in range(3):
        slope = c[i + 1] + t * (2 * c[i + 2] + 3 * t * c[i + 3])
        step = (_cubic(c, piece, t) - value) / slope if slope > 0 else 0.0
        t = min(max(t - step, 0.0), width)
        if abs(step) < 0.01 * width:  # what is left is below the table's own error
            break
    return t


@rule
def _cubic(c: Sequence[float], piece: int, t: float) -> float:
    i = 4 * piece
    return (c[i] + t * c[i + 1]) + t * t * (c[i + 2] + t * c[i + 3])
