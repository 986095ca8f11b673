"""A law's inverse cumulative hazard as a piecewise cubic, so that every law is equally fast to draw from.

The pieces lie along s = √H. They are halved until each is right to about one part in ten million.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from fleetrel.sensors.sources import Floats

HUGE = 1e30
"""Values are cut off here, far past any horizon."""
CELLS = 128
CELLS_PER_UNIT = 32.0
"""The guide has `CELLS` even cells from s = 0, which lead most draws straight to their piece."""
LAST_KNOT = 4096.0

_TOLERANCE = 1e-7
_NARROWEST = 1e-11
_MOST_PIECES = 400_000
_NODES = np.array([1e-7, 0.25, 0.75, 1 - 1e-7])  # just inside the ends, where a law may jump
_PROBES = np.array([0.1, 0.5, 0.9])
_FIT = np.linalg.inv(np.vander(_NODES, increasing=True)).T


@dataclass(frozen=True, slots=True, eq=False)
class Table:
    knots: tuple[float, ...]
    """Where each piece starts along s, and where the last one ends."""
    starts: tuple[float, ...]
    """The value at the start of each piece."""
    cubics: tuple[float, ...]
    """Four coefficients a piece, for rising powers of s less the piece's knot."""
    guide: tuple[int, ...]
    """The piece at the start of each cell."""
    mean: float


def tabulate(at_hazard: Callable[[Floats], Floats], breaks: Floats) -> Table:
    """Fit a table to an inverse cumulative hazard. `breaks` are hazards at which it may jump or bend."""
    knots = _first_knots(breaks)
    left, width = knots[:-1], np.diff(knots)
    floor = 1e-3 * float(at_hazard(np.array([0.7]))[0])
    lefts, cubics = [], []
    while left.size:
        values = at_hazard(((left[:, None] + width[:, None] * np.r_[_NODES, _PROBES]) ** 2).ravel())
        fitted, good = _fit(values.reshape(left.size, -1), floor)
        done = good | (width < _NARROWEST * (1 + left)) | (left.size > _MOST_PIECES)
        lefts.append(left[done])
        cubics.append(fitted[done] / width[done, None] ** np.arange(4))
        half = width[~done] / 2
        left, width = np.r_[left[~done], left[~done] + half], np.r_[half, half]
    order = np.argsort(np.concatenate(lefts))
    return _assemble(np.r_[np.concatenate(lefts)[order], LAST_KNOT], np.concatenate(cubics)[order])


def _first_knots(breaks: Floats) -> Floats:
    near, far = 2.0 ** np.arange(-27, -5, 0.25), 2.0 ** np.arange(2.25, 12.1, 0.25)
    knots = np.r_[np.arange(CELLS + 1) / CELLS_PER_UNIT, near, far, np.sqrt(breaks[breaks > 0])]
    knots = np.unique(knots[knots <= LAST_KNOT])
    return knots[np.r_[np.diff(knots) > 1e-12, True]]


def _fit(values: Floats, floor: float) -> tuple[Floats, np.ndarray]:
    """Each row's cubic on [0, 1], and whether it is close enough. One that isn't is left flat."""
    first = values[:, :1]
    cubics = (values[:, :4] - first) @ _FIT
    errors = np.abs(cubics @ np.vander(_PROBES, 4, increasing=True).T + first - values[:, 4:])
    good = np.all(errors <= _TOLERANCE * (values[:, 4:] + floor), axis=1)
    cubics[~good] = 0.0
    cubics[:, 0] = np.maximum(cubics[:, 0] + first[:, 0], 0.0)
    return cubics, good


def _assemble(knots: Floats, cubics: Floats) -> Table:
    guide = np.searchsorted(knots, np.arange(CELLS + 1) / CELLS_PER_UNIT, side="right") - 1
    return Table(
        knots=tuple(knots.tolist()),
        starts=tuple(np.maximum.accumulate(cubics[:, 0]).tolist()),
        cubics=tuple(cubics.ravel().tolist()),
        guide=tuple(guide.tolist()),
        mean=_mean(knots, cubics),
    )


def _mean(knots: Floats, cubics: Floats) -> float:
    """The integral of x(s) · 2s · exp(-s²), by Gauss's rule on each piece."""
    nodes, weights = np.polynomial.legendre.leggauss(6)
    width = np.diff(knots)[:, None]
    offsets = width * (nodes + 1) / 2
    s = knots[:-1, None] + offsets
    values = np.polynomial.polynomial.polyval(offsets, cubics.T[:, :, None], tensor=False)
    mass = weights * width * s * np.exp(-s * s)
    least = cubics[0, 0]
    return float(least + np.sum((values - least) * mass) / np.sum(mass))
