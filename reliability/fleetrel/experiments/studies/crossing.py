"""Finding where a noisy gap between two alternatives crosses zero."""

from collections.abc import Callable

import numpy as np

from fleetrel.experiments.estimation.intervals import Estimate

_MOST_TRIALS = 14


def crossing(
    ends: dict[float, Estimate], gap_at: Callable[[float], Estimate | None], whole: bool
) -> tuple[float, float, float]:
    """The value at which the gap is 0, and the lowest and highest at which its interval holds 0.

    `ends` are two values whose gaps have opposite signs, beyond doubt. `gap_at` gives None to stop the search.
    """
    known = dict(ends)
    for _ in range(_MOST_TRIALS):
        value = _next_trial(known)
        if value is None or (value := round(value) if whole else value) in known or not (gap := gap_at(value)):
            break
        known[value] = gap
    low, value, high = sorted(_zero_of(known, end) for end in ("low", "mean", "high"))
    return value, low, high


def _next_trial(known: dict[float, Estimate]) -> float | None:
    """Halve the widest stretch over which the gap's interval meets 0, until each is short beside the whole."""
    values = sorted(known)
    zeros = [_zero_of(known, end) for end in ("low", "high")]
    enough = max(2 * abs(zeros[1] - zeros[0]), 1e-3 * max(map(abs, zeros)), 1e-6 * (values[-1] - values[0]))
    places = np.clip(np.searchsorted(values, zeros), 1, len(values) - 1)
    width, start = max((values[place] - values[place - 1], values[place - 1]) for place in places)
    return start + width / 2 if width > enough or len(known) < 5 else None


def _zero_of(known: dict[float, Estimate], end: str) -> float:
    """By straight lines between the values tried."""
    values = sorted(known)
    gaps = np.array([getattr(known[value], end) for value in values])
    return float(np.interp(0.0, np.maximum.accumulate(gaps * np.sign(gaps[-1])), values))
