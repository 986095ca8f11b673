"""A law's inverse cumulative hazard as a piecewise cubic, so that every law is equally fast to draw from.

The pieces lie along s = √H. They are halved until each is right to about one part in ten million. Most
draws don't even need H: where the law is smooth, even cells of the uniform number have cubics of their own.
"""

from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from fleetrel.sensors.sources import Floats

HUGE = 1e30
"""Values are cut off here, far past any horizon."""
CELLS = 256
GUIDE_CELLS, GUIDE_CELLS_PER_UNIT = 256, 32.0
"""The guide's even cells from s = 0 lead most hazards straight to their piece."""
VALUE_CELLS = 1024
LAST_KNOT = 4096.0

_TOLERANCE = 1e-7
_NARROWEST = 1e-11
_BODY, _NARROWEST_IN_TAILS = (1e-4, 4.5), 5e-4
"""Outside this range of s, with chances under 10⁻⁸, other libraries' laws may be noisy, and halving wouldn't help."""
_GUIDED_TO = 2.5  # the s at which the guide of values ends; one in 500 lives longer
_MOST_PIECES = 400_000
_NODES = np.array([1e-7, 0.25, 0.75, 1 - 1e-7])  # just inside the ends, where a law may jump
_PROBES = np.array([0.1, 0.5, 0.9])
_POINTS = np.concatenate([_NODES, _PROBES])
_FIT = np.linalg.inv(np.vander(_NODES, increasing=True)).T
_AT_PROBES = np.vander(_PROBES, 4, increasing=True).T
_USUAL_KNOTS = np.r_[
    np.arange(GUIDE_CELLS + 1) / GUIDE_CELLS_PER_UNIT,
    2.0 ** np.arange(-27, -5, 0.25),
    2.0 ** np.arange(3.25, 12.1, 0.25),
]
_CELL_HAZARDS = -np.log((np.arange(CELLS)[:, None] + _POINTS) / CELLS).ravel()
_GAUSS_NODES, _GAUSS_WEIGHTS = np.polynomial.legendre.leggauss(6)


@dataclass(frozen=True, slots=True, eq=False)
class Table:
    knots: Sequence[float]
    """Where each piece starts along s, and where the last one ends."""
    starts: Sequence[float]
    """The value at the start of each piece."""
    cubics: Sequence[float]
    """Four coefficients a piece, for rising powers of s less the piece's knot."""
    guide: Sequence[int]
    """The piece at the start of each cell."""
    value_guide: Sequence[int]
    """The same for even cells of the values, each `1 / cells_per_value` wide."""
    cells_per_value: float
    cells: Sequence[float]
    """Four coefficients for each cell of the chance of survival. The first is -1 where no cubic will do."""
    mean: float
    memoryless: bool
    """Whether it is exponential, however it was written."""


def tabulate(at_hazard: Callable[[Floats], Floats], breaks: Floats) -> Table:
    """Fit a table to an inverse cumulative hazard. `breaks` are hazards at which it may jump or bend."""
    knots = _first_knots(breaks)
    left, width = knots[:-1], np.diff(knots)
    floor = 1e-3 * float(at_hazard(np.array([0.7]))[0])
    lefts, cubics = [], []
    while left.size:
        values = at_hazard(((left[:, None] + width[:, None] * _POINTS) ** 2).ravel())
        fitted, good = _fit(values.reshape(left.size, -1), floor, _TOLERANCE)
        narrowest = _NARROWEST * (1 + left) + _NARROWEST_IN_TAILS * left * ((left < _BODY[0]) | (left > _BODY[1]))
        done = good | (width < narrowest) | (left.size > _MOST_PIECES)
        lefts.append(left[done])
        cubics.append(fitted[done] / width[done, None] ** np.arange(4))
        half = width[~done] / 2
        left, width = np.concatenate([left[~done], left[~done] + half]), np.concatenate([half, half])
    order = np.argsort(np.concatenate(lefts))
    knots = np.r_[np.concatenate(lefts)[order], LAST_KNOT]
    return _assemble(knots, np.concatenate(cubics)[order], _cells(at_hazard, breaks, floor))


def _cells(at_hazard: Callable[[Floats], Floats], breaks: Floats, floor: float) -> Floats:
    cubics, good = _fit(at_hazard(_CELL_HAZARDS).reshape(CELLS, -1), floor, 10 * _TOLERANCE)
    good[np.r_[0, CELLS - 1, np.minimum(np.exp(-breaks) * CELLS, CELLS - 1)].astype(int)] = False
    cubics[~good, 0] = -1.0
    return np.vstack([cubics, [-1.0, 0, 0, 0]])  # the last is for a survival of exactly 1


def _first_knots(breaks: Floats) -> Floats:
    knots = np.concatenate([_USUAL_KNOTS, np.sqrt(breaks[breaks > 0])])
    knots = np.unique(knots[knots <= LAST_KNOT])
    return np.asarray(knots[np.r_[np.diff(knots) > 1e-12, True]])


def _fit(values: Floats, floor: float, tolerance: float) -> tuple[Floats, np.ndarray]:
    """Each row's cubic on [0, 1], and whether it is close enough. One that isn't is left flat."""
    first = values[:, :1]
    cubics = (values[:, :4] - first) @ _FIT
    errors = np.abs(cubics @ _AT_PROBES + first - values[:, 4:])
    good = np.all(errors <= tolerance * (values[:, 4:] + floor), axis=1)
    cubics[~good] = 0.0
    cubics[:, 0] = np.maximum(cubics[:, 0] + first[:, 0], 0.0)
    return cubics, good


def _assemble(knots: Floats, cubics: Floats, cells: Floats) -> Table:
    guide = np.searchsorted(knots, np.arange(GUIDE_CELLS + 1) / GUIDE_CELLS_PER_UNIT, side="right") - 1
    mean, body = _mean(knots, cubics), (knots[:-1] > _BODY[0]) & (knots[:-1] < _BODY[1])
    starts = np.maximum.accumulate(cubics[:, 0])
    cells_per_value = VALUE_CELLS / max(float(np.interp(_GUIDED_TO, knots[:-1], starts)), 1 / HUGE)
    value_guide = np.searchsorted(starts, np.arange(VALUE_CELLS + 1) / cells_per_value, side="right") - 1
    return Table(
        knots=array("d", knots.tobytes()),
        starts=array("d", starts.tobytes()),
        cubics=array("d", cubics.tobytes()),
        guide=array("q", guide.astype(np.int64).tobytes()),
        value_guide=array("q", np.clip(value_guide, 0, len(starts) - 3).astype(np.int64).tobytes()),
        cells_per_value=cells_per_value,
        cells=array("d", cells.tobytes()),
        mean=mean,
        memoryless=mean > 0 and np.allclose(cubics[body, 0], mean * knots[:-1][body] ** 2, 10 * _TOLERANCE, 0),
    )


def _mean(knots: Floats, cubics: Floats) -> float:
    """The integral of x(s) · 2s · exp(-s²), by Gauss's rule on each piece."""
    width = np.diff(knots)[:, None]
    offsets = width * (_GAUSS_NODES + 1) / 2
    s = knots[:-1, None] + offsets
    values = np.polynomial.polynomial.polyval(offsets, cubics.T[:, :, None], tensor=False)
    mass = _GAUSS_WEIGHTS * width * s * np.exp(-s * s)
    least = cubics[0, 0]
    return float(least + np.sum((values - least) * mass) / np.sum(mass))
