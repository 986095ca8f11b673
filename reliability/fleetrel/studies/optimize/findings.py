"""What a search learnt on its way: each setting's curve, the nearly best range, and the frontier."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from fleetrel.scenario.describe import setting_in_words
from fleetrel.statistics.intervals import Estimate
from fleetrel.studies.constants import BEYOND_DOUBT
from fleetrel.studies.deciding.aim import net_of_value_left
from fleetrel.studies.deciding.ranking import Ranking
from fleetrel.studies.deciding.standing import Standing
from fleetrel.studies.optimize.contest import Contest
from fleetrel.studies.optimize.search import Search
from fleetrel.studies.optimize.space import Point, Range
from fleetrel.studies.sampling.estimates import difference, estimate
from fleetrel.studies.sampling.metrics import METRICS, Metric

CURVE_COLUMNS = ["setting", "value", "number", "unit", *Estimate._fields, "feasible", "best"]
NEAR_COLUMNS = ["setting", "low", "high", "never", "unit"]


class Findings:
    """Each candidate's value is the winner's plus its paired gap, so candidates with few replications fit in."""

    def __init__(self, search: Contest[Any], winner: Point, points: Iterable[Point], spending: str = "cost") -> None:
        """`points` are those to report on, and `spending` is what their frontier weighs: cost or stock_investment."""
        self.search, self.winner, self.aim, self.spending = search, winner, search.experiment.aim, spending
        samples = {point: search.experiment.sample(search.tried[point]) for point in points}
        stopped = [point for point, sample in samples.items() if sample.runs.stopped_at is not None]
        self.points = [point for point in samples if search.pair(point, winner).count]
        self.ranking = Ranking(search.experiment, [search.tried[point] for point in (*self.points, *stopped)])
        allowed = set(self.ranking.allowed)
        self.allowed = [point for point in self.points if search.tried[point] in allowed]
        limits = (limit for limit in self.aim.constraints if not limit.metric.is_cost)
        self._limit = next((limit for limit in limits if limit.metric.name != spending), None)

    @property
    def frontier_metric(self) -> Metric:
        if self._limit:
            return self._limit.metric
        return self.aim.metric if self.spending != "cost" and self.aim.metric.unit != "¤" else METRICS["availability"]

    def depends_on_keeping(self) -> bool:
        """Tell whether another is better if the vehicles are kept only for the horizon, where a gap never settles."""
        return any(self.search.pair(point, self.winner).verdict.depends_on_keeping for point in self.allowed)

    def candidates(self) -> pd.DataFrame:
        """Return every point. `frontier` marks those that no other beats on both `spending` and `frontier_metric`."""
        cost = self.aim.metric if self.aim.metric.unit == "¤" else METRICS["cost"]
        shown = {metric.name: metric for metric in (METRICS["availability"], self.frontier_metric)}
        shown |= {self.spending: METRICS[self.spending]} if self.spending != "cost" else {}
        values = {point: self.search.space.values(point) for point in self.points}
        paths = list({path: None for settings in values.values() for path in settings})
        rows = [
            (
                *(setting_in_words(path, values[point][path]) if path in values[point] else "" for path in paths),
                self.search.pair(point, point).count,
                *self.estimate(point, self.aim.metric),
                *self.estimate(point, cost)[:2],
                *(value for metric in shown.values() for value in self.estimate(point, metric)[:2]),
                point in self.allowed,
                point == self.winner,
            )
            for point in self.points
        ]
        measures = [*(name + end for name in ("cost", *shown) for end in ("", "_se")), "feasible", "best"]
        frame = pd.DataFrame(rows, columns=[*paths, "replications", *Estimate._fields, *measures])
        more_is_better = self._limit.at_least if self._limit else self.frontier_metric.more_is_better
        merit = frame[self.frontier_metric.name] * (1 if more_is_better else -1)
        rising = frame.assign(merit=merit).sort_values([self.spending, "merit"], ascending=[True, False])["merit"]
        if self.spending != "cost":  # the list as written is set beside the curve, and is no part of it
            frame["written"] = [self.search.tried[point] is self.search.experiment.written for point in self.points]
            rising = rising.mask(frame["written"] & ~frame["best"], -np.inf)
        frame["frontier"] = rising > rising.cummax().shift(fill_value=-np.inf)
        return frame.sort_values("mean", ascending=self.aim.sign > 0, ignore_index=True)

    def settled(self) -> bool:
        """Tell whether no candidate could, for all that the run knows, be better by more than counts as near."""
        pairs = [self.search.pair(point, self.winner) for point in self.allowed]
        near = max(self.search.near, 10 * self.search.experiment.precision)
        allowed = near * max((pair.stake(beyond_doubt=False) for pair in pairs), default=0.0)
        gaps = (
            difference(*pair.samples, self.aim.metric, 0.9, noise_only=True).scaled(self.aim.sign) for pair in pairs
        )
        return all(gap.low >= -allowed for gap in gaps)

    def best_net(self) -> dict[str, Any] | None:
        """Return other settings, if they clearly do better once the value left in parts is counted."""
        if (net := net_of_value_left(self.aim.metric)) is None or self.aim.maximize:
            return None
        pairs = {point: self.search.pair(point, self.winner) for point in self.allowed}
        gains = {point: difference(*pair.samples, net, BEYOND_DOUBT).high for point, pair in pairs.items()}
        rival = min(gains, key=gains.__getitem__, default=None)
        matters = rival is not None and gains[rival] < -self.search.experiment.precision * pairs[rival].stake()
        return self.search.space.changes(rival) if matters and rival else None

    def estimate(self, point: Point, metric: Metric) -> Estimate:
        """Return a `point`'s `metric` over the years that decide, or the horizon if it is limited only there."""
        pair, limit = self.search.pair(point, self.winner), self._limit
        is_limited = limit is not None and metric == limit.metric
        own, best = pair.over(Standing(pair).periods(limit)[-1] if limit and is_limited else pair.hours)
        confidence = self.search.runner.confidence
        found = difference(own, best, metric, confidence).shifted(best.mean(metric))
        if self.spending == "cost":
            return found
        doubt = estimate(best, metric, confidence)  # a curve of stock is read for its levels, and not only its gaps
        return found.widened(doubt.mean - doubt.low, doubt.high - doubt.mean)._replace(
            se=math.hypot(found.se, doubt.se)
        )


class Curves:
    """Of a search of a few settings."""

    def __init__(self, search: Search, found: Findings) -> None:
        self.search, self.found, self.winner, self.axes = search, found, found.winner, search.space.axes

    def curves(self) -> pd.DataFrame:
        """Return the metric along each setting, with the others at their best. Never and choices have no `number`."""
        rows = [
            (
                axis.path,
                setting_in_words(axis.path, axis.value(point[index])),
                point[index] if isinstance(axis, Range) and point[index] is not None else np.nan,
                axis.low.suffix if isinstance(axis, Range) else "",
                *self.found.estimate(point, self.found.aim.metric),
                point in self.found.allowed,
                point == self.winner,
            )
            for index, axis in enumerate(self.axes)
            for point in self.search.line(self.winner, index)
        ]
        return pd.DataFrame(rows, columns=CURVE_COLUMNS)

    def near_best(self) -> pd.DataFrame:
        """Return for each range the stretch around the best that is nearly as good."""
        ranges = ((index, axis) for index, axis in enumerate(self.axes) if isinstance(axis, Range))
        rows = [(axis.path, *self._stretch(index, axis), axis.low.suffix) for index, axis in ranges]
        return pd.DataFrame(rows, columns=NEAR_COLUMNS)

    def _stretch(self, index: int, axis: Range) -> tuple[float, float, bool]:
        allowed, line = self.search.near * self.search.stake(self.winner, index), self.search.line(self.winner, index)
        gaps = (
            self.search.pair(point, self.winner).mean_gap if point in self.found.allowed else np.inf for point in line
        )
        slack = [(point[index], allowed - gap) for point, gap in zip(line, gaps, strict=True)]
        place = line.index(self.winner)
        ends = [_walk(side, axis.whole) for side in (slack[place::-1], slack[place:])]
        never = bool(slack[-1][0] is None and slack[-1][1] >= 0)
        return ends[0], axis.high if np.isnan(ends[1]) and not np.isnan(ends[0]) else ends[1], never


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
