"""Weights that turn a cost stream into its steady yearly equivalent.

A fleet of one age spends in waves, so a plain mean depends on where the period happens to end. A
smooth window (Hann's) cancels short waves, and averaging over one whole cycle cancels a known long one.
"""

from collections.abc import Iterable

import numpy as np

from fleetrel.sensors.sources import Floats

_GRID = 8193  # points at which a window's shape is worked out


def window(edges: Floats, start: float, end: float, cycles: Iterable[float] = ()) -> Floats:
    """Return each step's share of a window that cancels some cycles exactly.

    Args:
        edges: Of the steps.
        start: Where the window begins.
        end: Where it ends.
        cycles: Lengths of cycles. The longest are cancelled first, as far as they fit.
    """
    width, cancelled = end - start, []
    for cycle in sorted(set(cycles), reverse=True):
        if cycle <= width * (1 + 1e-9):
            cancelled.append(cycle)
            width -= cycle
    times = np.linspace(start, end, _GRID)
    spacing = times[1] - times[0]
    phase = np.clip((times - start) / max(width, 1e-9 * spacing), 0, 1)
    cumulative = phase - np.sin(2 * np.pi * phase) / (2 * np.pi)
    for cycle in cancelled:  # a moving average over one cycle
        area = spacing * (np.cumsum(cumulative) - cumulative / 2)
        cumulative = (area - np.interp(times - cycle, times, area, left=0.0)) / cycle
    return np.asarray(np.diff(np.interp(edges, times, cumulative / cumulative[-1], left=0.0, right=1.0)))


def discount_factors(edges: Floats, force: float) -> Floats:
    """Return the mean discount factor in each step.

    Args:
        edges: Of the steps, in years.
        force: The continuous rate of discount.
    """
    widths = np.diff(edges)
    return -np.diff(np.exp(-force * edges)) / (force * widths) if force else np.ones(len(widths))


def yearly_weights(edges: Floats, force: float, shares: Floats) -> Floats:
    """Return weights for each step's cost, under which a steady cost of 1 a year comes to 1.

    Early steps count at their present value, and hand over to a window that stands for all later years.

    Args:
        edges: Of the steps, in years.
        force: The continuous rate of discount.
        shares: The window, as `window` gives it.
    """
    widths, last = np.diff(edges), np.flatnonzero(shares)[-1]
    handover = shares * np.exp(force * np.minimum(edges[:-1] - edges[last], 0.0))  # so cycles still cancel
    handover /= handover.sum()
    early = force * discount_factors(edges, force) * (1 - np.cumsum(handover) + handover / 2)
    return np.asarray(early + (1 - early @ widths) * shares / widths)
