"""Whether a search's ranges were too narrow."""

from collections.abc import Iterator

from fleetrel.studies.optimize.racing import Racetrack, race_events
from fleetrel.studies.optimize.space import Point, Range, moved

_EDGE = 0.02  # of a range
_BEYOND = (2, 4, 8, 16)
_STAGE = "Looking further"


def on_bounds(track: Racetrack, winner: Point) -> Iterator[str]:
    """Settings whose best is at an end that could be moved, or is never only because the range is too short."""
    for index, (axis, level) in enumerate(zip(track.space.axes, winner, strict=True)):
        if not isinstance(axis, Range):
            continue
        if level is None:
            outside = [axis.high * n for n in _BEYOND] + [axis.low.number / n for n in _BEYOND[:2]]
            if _any_better(track, [moved(winner, index, each) for each in outside], winner):
                yield axis.path
        elif any(track.variants.at(moved(winner, index, each)) for each in _just_outside(axis, level)):
            yield axis.path


def _just_outside(axis: Range, level: float) -> list[float]:
    share, low = axis.share(level), axis.low.number
    edge, step = (0, 1) if axis.whole else (_EDGE, _EDGE * (axis.high - low))
    return [
        *([low - min(step, max(low / 2, axis.whole))] if share <= edge and low > 0 else []),
        *([axis.high + step] if share >= 1 - edge else []),
    ]


def _any_better(track: Racetrack, points: list[Point], winner: Point) -> bool:
    """These are tried at most half as often as the winner was, and then forgotten, as they lie outside the ranges."""
    tried = track.admit(points)
    hopeful = tried
    if track.is_dear and track.judge.extend(track.members(tried), 1, _STAGE):
        hopeful = [point for point in tried if track.excess(point, winner) < -track.tolerance]
    members = track.members(hopeful)
    affordable = track.runner.affordable(race_events(track.judge) / 4, track.judge.samples(members)) if hopeful else 0
    track.judge.extend(members, min(track.count(winner) // 2 + 1, max(affordable, track.least)), _STAGE)
    better = not track.runner.interrupted and any(
        track.allows(point) and track.gap(point, winner, 0.99).high < 0 for point in hopeful
    )
    for point in tried:
        track.judge.field.remove(track.candidates.pop(point))
    return better
