"""When the monitor stops: at the edges of steps, years and periods."""

from bisect import bisect_right
from dataclasses import dataclass
from math import ceil

from fleetrel.model.plan.depot import Duties, Mark
from fleetrel.model.rules.clock import SLACK, hours_between, snap
from fleetrel.scenario import Scenario
from fleetrel.scenario.values.units import DAY, MONTH, WEEK, YEAR

_ROUND_STEPS = (1 / 60, 1 / 6, 0.5, 1, 3, 6, 12, DAY, 2 * DAY, WEEK, MONTH / 2, MONTH, 3 * MONTH, 6 * MONTH)
_LEAST_STEPS = 24
_MOST_YEARS = 100  # a longer horizon has no yearly budgets
_MOST_PERIODS = 240  # whose availability is kept
_MOST_CHANGE_OUTS = 5_000  # records; past that, several steps share one

Edges = tuple[float, ...]
"""Hours from the end of the warm-up."""


@dataclass(frozen=True)
class Divisions:
    steps: Edges
    years: Edges
    change_outs: Edges
    period: float
    """The length of the periods whose availability is noted, or 0."""
    periods: int

    @classmethod
    def of(cls, scenario: Scenario, details: bool) -> "Divisions":
        """Without `details`, only what totals need."""
        horizon, guarantee = scenario.horizon.value, scenario.guarantee
        steps = step_edges(scenario)
        together = ceil((len(steps) - 1) * len(scenario.elements) / _MOST_CHANGE_OUTS) if details else len(steps)
        usual = next((length for length in (MONTH, YEAR) if details and horizon <= _MOST_PERIODS * length), 0.0)
        period = guarantee.period if guarantee else usual
        years = _edges(horizon, YEAR if details and horizon <= _MOST_YEARS * YEAR else horizon)
        return cls(
            steps, years, (*steps[:-1:together], horizon), period, int((horizon + SLACK) / period) if period else 0
        )

    @property
    def kept_periods(self) -> int:
        return min(self.periods, _MOST_PERIODS)

    def marks(self, start: float, duties: tuple[Duties, ...], elements: int) -> tuple[Mark, ...]:
        ends = {snap(start + n * self.period): n for n in range(1, self.periods + 1)}
        edges = [[snap(start + edge) for edge in division] for division in (self.steps, self.years, self.change_outs)]
        marks = []
        for time in sorted({*edges[0], *edges[1], *ends}):
            step, year, block = (bisect_right(times, time) - 1 for times in edges)
            hours = (
                sum(group.size * hours_between(group.runs, time - self.period, time) for group in duties)
                if time in ends
                else 0
            )
            period = min(ends[time] - 1, _MOST_PERIODS) if hours > SLACK else -1
            marks.append(Mark(time, step, year, block * elements - 1, period, hours))  # elements are numbered from 1
        return tuple(marks)


def step_edges(scenario: Scenario) -> Edges:
    """The edges of the timeline's steps, in hours from the end of the warm-up."""
    horizon, step = scenario.horizon.value, scenario.timeline_step
    return _edges(horizon, step.value if step else _round_step(horizon))


def _round_step(horizon: float) -> float:
    steps = [*_ROUND_STEPS, *(YEAR * n for n in (1, 2, 5, 10, 20, 50, 100))]
    return max((step for step in steps if step * _LEAST_STEPS <= horizon), default=horizon / _LEAST_STEPS)


def _edges(horizon: float, step: float) -> Edges:
    return (*(step * n for n in range(max(ceil((horizon - 10 * SLACK) / step), 1))), horizon)
