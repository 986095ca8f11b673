"""What a search learnt on its way: each setting's curve, the nearly best range, and the frontier."""

from typing import Any

import numpy as np
import pandas as pd

from fleetrel.scenario.describe import setting_in_words
from fleetrel.statistics.intervals import Estimate
from fleetrel.studies.deciding.aims import net_of_value_left
from fleetrel.studies.optimize.racing import Racetrack
from fleetrel.studies.optimize.space import Point, Range, moved
from fleetrel.studies.sampling.estimates import difference
from fleetrel.studies.sampling.metrics import METRICS, Metric

_SURE = 0.999  # since many candidates are looked through


class Findings:
    """Each candidate's value is the winner's plus its paired gap, so candidates with few replications fit in."""

    def __init__(self, track: Racetrack, winner: Point) -> None:
        self.track, self.winner = track, winner
        self.judge, self.best = track.judge, track.candidates[winner]
        self.points = [point for point in track.candidates if track.count(point) > 1 or point == winner]
        self._allowed = {point: track.allows(point) for point in self.points}

    @property
    def frontier_metric(self) -> Metric:
        constrained = (each.metric for each in self.judge.aim.constraints if not each.metric.is_cost)
        return next(constrained, METRICS["availability"])

    def name(self, point: Point) -> str:
        changes = self.track.space.changes(point).items()
        return ", ".join(f"{path} = {setting_in_words(path, value)}" for path, value in changes)

    def depends_on_keeping(self) -> bool:
        """Whether another is better if the vehicles are kept only for the horizon, where some cost never settles."""
        rivals = self.track.members(point for point in self.points if self._allowed[point])
        return any(
            self.judge.depends_on_keeping(each, self.best)
            for each in rivals
            if not (each.settles and self.best.settles)
        )

    def candidates(self) -> pd.DataFrame:
        """`frontier` marks those that no other beats on both cost and `frontier_metric`."""
        paths = [axis.path for axis in self.track.space.axes]
        cost = self.track.metric if self.track.metric.unit == "¤" else METRICS["cost"]
        shown = {each.name: each for each in (METRICS["availability"], self.frontier_metric)}
        rows = [
            (
                *(setting_in_words(*change) for change in self.track.space.changes(point).items()),
                self.track.count(point),
                *self._estimate(point, self.track.metric),
                *self._estimate(point, cost)[:2],
                *(value for each in shown.values() for value in self._estimate(point, each)[:2]),
                self._allowed[point],
                point == self.winner,
            )
            for point in self.points
        ]
        measures = [*(name + end for name in ("cost", *shown) for end in ("", "_se")), "feasible", "best"]
        frame = pd.DataFrame(rows, columns=[*paths, "replications", *Estimate._fields, *measures])
        merit = frame[self.frontier_metric.name] * (1 if self._more_is_better else -1)
        rising = frame.assign(merit=merit).sort_values(["cost", "merit"], ascending=[True, False])["merit"]
        frame["frontier"] = rising > rising.cummax().shift(fill_value=-np.inf)
        return frame.sort_values("mean", ascending=self.judge.aim.sign > 0, ignore_index=True)

    def curves(self) -> pd.DataFrame:
        """The metric along each setting, with the others at their best. `number` is NaN for never or a choice."""
        rows = [
            (
                axis.path,
                setting_in_words(axis.path, axis.value(point[index])),
                point[index] if isinstance(axis, Range) and point[index] is not None else np.nan,
                axis.low.suffix if isinstance(axis, Range) else "",
                *self._estimate(point, self.track.metric),
                self._allowed[point],
                point == self.winner,
            )
            for index, axis in enumerate(self.track.space.axes)
            for point in self._line(index)
        ]
        return pd.DataFrame(rows, columns=["setting", "value", "number", "unit", *Estimate._fields, "feasible", "best"])

    def near_best(self, share: float) -> pd.DataFrame:
        """For each range, the stretch around the best within which the metric is at most `share` worse."""
        rows = [
            (axis.path, *self._stretch(index, axis, share), axis.low.suffix)
            for index, axis in enumerate(self.track.space.axes)
            if isinstance(axis, Range)
        ]
        return pd.DataFrame(rows, columns=["setting", "low", "high", "never", "unit"])

    def settled(self, share: float) -> bool:
        """Whether no candidate could, for all that the run knows, be better by more than a share."""
        allowed = share * self.track.scale(self.winner)
        rivals = self.track.members(point for point in self.points if self._allowed[point])
        gaps = (self.judge.gaps(each, self.best, 0.9, noise_only=True)[-1] for each in rivals)
        return all(gap.low >= -allowed for gap in gaps)

    def best_net(self) -> dict[str, Any] | None:
        net, candidates = net_of_value_left(self.track.metric), self.track.candidates
        if net is None or self.judge.aim.maximize:
            return None
        best = self.best.horizon
        gains = {p: difference(candidates[p].horizon, best, net, _SURE).high for p in self.points if self._allowed[p]}
        rival = min(gains, key=gains.__getitem__, default=self.winner)
        matters = gains.get(rival, 0.0) < -self.track.tolerance * abs(best.mean(net))
        return self.track.space.changes(rival) if matters else None

    @property
    def _more_is_better(self) -> bool:
        """Of `frontier_metric`, as its constraint has it."""
        return next((c.at_least for c in self.judge.aim.constraints if c.metric == self.frontier_metric), True)

    def _line(self, index: int) -> list[Point]:
        line = [point for point in self.points if moved(point, index, self.winner[index]) == self.winner]
        return sorted(line, key=lambda point: np.inf if (level := point[index]) is None else level)

    def _stretch(self, index: int, axis: Range, share: float) -> tuple[float, float, bool]:
        allowed = share * self.track.scale(self.winner)
        line = self._line(index)
        slack = [
            (point[index], allowed - self.track.gap(point, self.winner, 0.5).mean if self._allowed[point] else -np.inf)
            for point in line
        ]
        place = line.index(self.winner)
        ends = [_walk(side, axis.whole) for side in (slack[place::-1], slack[place:])]
        never = bool(slack[-1][0] is None and slack[-1][1] >= 0)
        return ends[0], axis.high if np.isnan(ends[1]) and not np.isnan(ends[0]) else ends[1], never

    def _estimate(self, point: Point, metric: Metric) -> Estimate:
        """Availability that no constraint had simulated over the horizon is that of the span which decides."""
        candidate, own = self.track.candidates[point], metric if metric in self.judge.aim.metrics else None
        span = self.judge.spans(candidate, self.best, own)[-1]
        gap = difference(candidate.sample(span), self.best.sample(span), metric, self.track.runner.confidence)
        base = self.judge.sample(self.best, own).mean(metric)
        return Estimate(base + gap.mean, gap.se, base + gap.low, base + gap.high)


def _walk(side: list[tuple[float | None, float]], whole: bool) -> float:
    """Go out from the best until the slack runs out, and interpolate where."""
    level, slack = side[0]
    for further, left in side[1:]:
        if further is None:
            break
        if not left >= 0:
            if level is not None and not whole and slack >= 0 and np.isfinite(left):
                level += (further - level) * slack / (slack - left)
            break
        level, slack = further, left
    return np.nan if level is None else level
