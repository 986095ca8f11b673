"""Weekly hours, turned so that the week begins when the run does."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from functools import lru_cache
from itertools import accumulate, pairwise

import numpy as np

from fleetrel.model.plan.values import Calendar, Profile, Timetable
from fleetrel.model.rules.clock import hours_between, snap
from fleetrel.scenario import Scenario
from fleetrel.scenario.values.units import WEEK

Piece = tuple[float, float, float]
"""A start and an end, in hours from Monday 00:00, and a value."""
_HOURS = np.arange(WEEK + 1)
UNTURNED = Calendar(0.0, 1, False, 0.0)
"""A run that begins on a Monday, 1 January."""


def calendar_of(scenario: Scenario) -> Calendar:
    start, warm_up = scenario.start, scenario.warm_up.value
    if start is None:
        return UNTURNED
    into_year = 24.0 * (start - date(start.year, 1, 1)).days
    return Calendar(warm_up - into_year, start.year, True, snap((24 * start.weekday() - warm_up) % WEEK))


def to_timetable(windows: Iterable[tuple[float, float]], calendar: Calendar) -> Timetable:
    return _timetable(tuple(windows), calendar.hour_of_week)


@lru_cache(maxsize=256)
def _timetable(windows: tuple[tuple[float, float], ...], shift: float) -> Timetable:
    turned = [(start, end) for start, end, _ in _turned(((*window, 1.0) for window in windows), shift)]
    spans = list(turned)
    if len(turned) > 1 and turned[0][0] == 0 and turned[-1][1] == WEEK:  # one window, cut by the week's end
        spans[0], spans[-1] = (turned[-1][0] - WEEK, turned[0][1]), (turned[-1][0], WEEK + turned[0][1])
    hours = [0.0, 0.0, *accumulate(end - start for start, end in turned)]
    starts = (0.0, *(start for start, _ in turned))
    return Timetable(
        has_gaps=turned != [(0.0, WEEK)],
        weekly=hours[-1],
        weeks_per_hour=1 / hours[-1] if turned else 0.0,
        starts=starts,
        ends=(0.0, *(end for _, end in turned)),
        before=tuple(hours[:-1]),
        closings=(0.0, *(end for _, end in spans)),
        lengths=(0.0, *(end - start for start, end in spans)),
        by_hour=_by_hour(starts),
        by_share=tuple((1 + np.searchsorted(hours[2:-1], _HOURS * (hours[-1] / WEEK), side="right")).tolist()),
    )


def to_profile(pieces: Iterable[Piece], calendar: Calendar) -> Profile:
    """Between the pieces it is 0."""
    steps = {0.0: 0.0}
    for start, end, value in _turned(pieces, calendar.hour_of_week):
        steps |= {start: value, end: 0.0}
    steps.pop(WEEK, None)
    return profile_of(steps)


def profile_of(steps: Mapping[float, float]) -> Profile:
    """Return the profile with some `steps`: in order from 0, each hour of the week and the value from then on."""
    return Profile(tuple(steps), tuple(steps.values()), _by_hour(list(steps)))


def _by_hour(starts: Sequence[float]) -> tuple[int, ...]:
    return tuple((np.searchsorted(starts, _HOURS, side="right") - 1).tolist())


def union_of(timetables: Sequence[Timetable]) -> Timetable:
    if len(timetables) == 1:
        return timetables[0]
    edges = sorted({*(edge for timetable in timetables for edge in (*timetable.starts, *timetable.ends))})
    inside = [(a, b) for a, b in pairwise(edges) if any(hours_between(timetable, a, b) > 0 for timetable in timetables)]
    return to_timetable(inside, UNTURNED)


def stretches_of(timetable: Timetable) -> Sequence[tuple[float, float]]:
    """Each window's true start and end."""
    return [(end - length, end) for end, length in zip(timetable.closings[1:], timetable.lengths[1:], strict=True)]


def _turned(pieces: Iterable[Piece], shift: float) -> list[Piece]:
    """In order, with neighbours of the same value joined."""
    moved = (
        (snap(start - shift + week), snap(end - shift + week), value)
        for start, end, value in pieces
        for week in (0, WEEK)
    )
    joined: list[Piece] = []
    for start, end, value in sorted((max(a, 0.0), min(b, WEEK), float(value)) for a, b, value in moved):
        if joined and joined[-1][1:] == (start, value) and start < end:
            joined[-1] = (joined[-1][0], end, value)
        elif start < end:
            joined.append((start, end, value))
    return joined
