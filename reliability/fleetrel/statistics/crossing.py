"""Finding where a noisy gap between two alternatives crosses zero."""

from collections.abc import Callable

import numpy as np

from fleetrel.statistics.intervals import Estimate

_LEAST_TRIALS, _MOST_TRIALS = 3, 14


def crossing(
    ends: dict[float, Estimate], gap_at: Callable[[float], Estimate | None], whole: bool
) -> tuple[float, float, float]:
    """Return the value at which a gap is 0, and the lowest and highest at which its interval holds 0.

    Args:
        ends: The gap at some values, between which it changes sign once.
        gap_at: It gives the gap at another value, or None to stop the search.
        whole: Whether only whole numbers may be tried.
    """
    known = dict(ends)
    for trial in range(_MOST_TRIALS):
        value = _next_trial(known, insist=trial < _LEAST_TRIALS)
        if value is None or (value := round(value) if whole else value) in known or not (gap := gap_at(value)):
            break
        known[value] = gap
    low, value, high = sorted(_zero_of(known, end) for end in ("low", "mean", "high"))
    return value, low, high


def _next_trial(known: dict[float, Estimate], insist: bool) -> float | None:
    """Halve the widest stretch over which the gap's interval meets 0, until each is short beside the whole.

    With `insist`, halve the stretch in which its estimate meets 0, however short.
    """
    values = sorted(known)
    zeros = [_zero_of(known, end) for end in ("low", "high")]
    enough = max(2 * abs(zeros[1] - zeros[0]), 1e-3 * max(map(abs, zeros)), 1e-6 * (values[-1] - values[0]))
    places = np.clip(np.searchsorted(values, [*zeros, _zero_of(known, "mean")]), 1, len(values) - 1)
    width, start = max(
        (values[place] - values[place - 1], values[place - 1]) for place in places[-1 if insist else 0 :]
    )
    return start + width / 2 if width > enough or insist else None


def _zero_of(known: dict[float, Estimate], end: str) -> float:
    """By straight lines between the values tried."""
    values = sorted(known)
    gaps = np.array([getattr(known[value], end) for value in values])
    return float(np.interp(0.0, np.maximum.accumulate(gaps * np.sign(gaps[-1])), values))
