"""The yearly cost of keeping to a strategy for good, from a run that goes on past the horizon.

The run's steps are weighted. With no discounting, the weights are a smooth bump (Hann's window) over the last three
quarters, which cancels the start and the waves of a same-age fleet far sooner than a plain mean does. With
discounting, they follow the discount factor, and hand over to that bump, which stands for all the years after.
"""

import math
from dataclasses import dataclass

import numpy as np

from fleetrel.model.setup import Model
from fleetrel.scenario import Scenario
from fleetrel.scenario.values.units import YEAR
from fleetrel.sensors.sources import Floats
from fleetrel.studies.sampling.cycles import fixed_cycle
from fleetrel.studies.sampling.totals import step_costs_by_subject, step_totals

HALFWAY_COST = "halfway_cost"
"""The total that `cost` would have been, had the run been half as long. Once it has settled, the two agree."""
_BURN_IN = 0.25  # of the run
_MANY_CYCLES = 40  # with more than this in a run, it doesn't matter where they fall

Window = tuple[float, float]
"""From and to, in hours."""


def real_rate(scenario: Scenario) -> float:
    """The effective yearly rate at which costs in today's money are discounted. 0 where prices rise faster."""
    return max((1 + scenario.costs.discount_rate) / (1 + scenario.costs.inflation) - 1, 0.0)


def lengthened(scenario: Scenario, hours: float, step: float) -> Scenario:
    """The scenario over another horizon, with its costs in today's money and discounted at `real_rate`."""
    money = {"costs.inflation": 0, "costs.discount_rate": real_rate(scenario)} if scenario.costs.inflation else {}
    return scenario.edit({"horizon": f"{hours:.8f} h", "timeline_step": f"{step:.8f} h", **money})


@dataclass(frozen=True)
class Span:
    """How far to simulate, to find a yearly cost."""

    hours: float
    steps: int
    for_good: bool = True
    """False where the vehicles are kept only this long."""
    aligned: bool = True
    """Whether each scenario's run is rounded to whole cycles of its own."""
    rising: bool = False
    """Whether the cost is known to go on rising, so that its drift tells nothing."""

    def lengthen(self, scenario: Scenario) -> tuple[Scenario, "Weights"]:
        """The scenario to simulate, and the weights for its steps."""
        cycle = fixed_cycle(scenario) if self.aligned else 0.0
        step, windows = self._windows(cycle) if self.for_good else (self.hours / self.steps, [])
        count = round(windows[0][1] / step) if windows else self.steps
        edges, force = step * np.arange(count + 1) / YEAR, math.log1p(real_rate(scenario))
        discounts = -np.diff(np.exp(-force * edges)) / (force * np.diff(edges)) if force else np.ones(count)
        if windows:
            whole, halfway = (_for_good(edges, discounts, force, window) for window in windows)
            weights = Weights(step / YEAR, whole, halfway, discounts, force)
        else:
            annuity = float(discounts @ np.diff(edges))
            weights = Weights(step / YEAR, discounts / annuity, discounts / annuity, discounts, 1 / annuity)
        return lengthened(scenario, count * step, step), weights

    def _windows(self, cycle: float) -> tuple[float, list[Window]]:
        """The step, and the bump's place in the whole run and in its first half.

        Work that comes round like clockwork is counted exactly where a bump is two or more whole cycles wide.
        """
        clockwork = cycle * _MANY_CYCLES > self.hours
        step = max(self.hours, 3 * cycle) / self.steps
        step = cycle / math.ceil(cycle / step) if clockwork else step
        unit, windows = cycle if clockwork else step, []
        for hours in (self.hours, self.hours if self.rising else self.hours / 2):
            start = step * round(_BURN_IN * hours / step)
            windows.append((start, start + unit * max(round((hours - start) / unit), 2)))
        return step, windows


@dataclass(frozen=True, eq=False)
class Weights:
    """What turns each step's total into a yearly figure."""

    step_years: float
    whole: Floats
    halfway: Floats
    discounts: Floats
    """The mean discount factor in each step."""
    annuity: float
    """The yearly cost that is equivalent to a present cost of 1."""

    @property
    def years(self) -> float:
        return self.step_years * len(self.whole)

    @property
    def typical(self) -> float:
        """The weight of one event, among those that make up a yearly figure."""
        return float(np.square(self.whole).sum() / self.whole.sum())

    def yearly_totals(self, model: Model, rows: Floats, present_cost: Floats) -> dict[str, Floats]:
        """Each replication's yearly figures. `present_cost` knows when, within its step, each cost fell."""
        steps = step_totals(model, rows)
        timing = self.annuity * (present_cost - _weighted(steps["cost"], self.discounts))
        yearly = {name: _weighted(values, self.whole) for name, values in steps.items()}
        return yearly | {"cost": yearly["cost"] + timing, HALFWAY_COST: _weighted(steps["cost"], self.halfway) + timing}

    def yearly_costs(self, model: Model, rows: Floats) -> dict[str, Floats]:
        """Those of each element and service, named like `elements.engine.cost`."""
        costs = step_costs_by_subject(model, rows).items()
        return {f"{section}.{name}.cost": _weighted(steps, self.whole) for (section, name), steps in costs}


def _weighted(steps: Floats, weights: Floats) -> Floats:
    """Not a matrix product, whose last digits would depend on the other rows."""
    return np.asarray((steps * weights).sum(axis=1))


def _for_good(edges: Floats, discounts: Floats, force: float, window: Window) -> Floats:
    """Weights under which a steady cost of 1 a year comes to 1. `force` is the continuous rate of discount."""
    widths, (start, end) = np.diff(edges), np.divide(window, YEAR)
    bump = np.sin(np.pi * np.clip((edges[:-1] + widths / 2 - start) / (end - start), 0, 1)) ** 2
    bump /= bump @ widths
    head = force * discounts * (1 - np.cumsum(bump * widths) + bump * widths / 2)
    return np.asarray(head + (1 - head @ widths) * bump)
