"""The look-ahead: the years over which `long_run_cost` is measured, and the weight of each step in them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from fleetrel.scenario import Scenario
from fleetrel.scenario.keys.vehicles import VehicleType
from fleetrel.scenario.values.natures import has_chance
from fleetrel.scenario.values.units import YEAR, Quantity
from fleetrel.sensors.sources import Floats
from fleetrel.statistics.windows import discount_factors, window, yearly_weights
from fleetrel.studies.constants import LOOK_AHEAD_YEARS, STEPS, VEHICLE_LIVES

_FINER_WITHOUT_CHANCE = 16  # times the steps: nothing else smooths such a run, and one replication tells all
_LONGEST_LIFE = 250 * YEAR  # a planned life beyond this is as good as never


def calendar_hours(limit: Iterable[Quantity], vehicle: VehicleType) -> float:
    """Return the hours in which a type's mean `vehicle` reaches a `limit`, which are infinite for none."""
    paces = ((quantity.value, vehicle.mean_pace(quantity.clock)) for quantity in limit)
    return min((value / pace for value, pace in paces if pace), default=math.inf)


def planned_lives(scenario: Scenario) -> dict[str, float]:
    """Return the hours for which a `scenario` keeps each type that it plans to retire."""
    lives = {name: calendar_hours(vehicle.retire_at, vehicle) for name, vehicle in scenario.fleet.items()}
    return {name: life for name, life in lives.items() if life < _LONGEST_LIFE}


def look_ahead_of(scenario: Scenario) -> float:
    """Return a `scenario`'s own look-ahead, in hours."""
    if scenario.look_ahead:
        return scenario.look_ahead.value
    lives = (VEHICLE_LIVES * life for life in planned_lives(scenario).values())
    return max(LOOK_AHEAD_YEARS * YEAR, scenario.horizon.value, *lives)


def real_force(scenario: Scenario) -> float:
    """Return a `scenario`'s continuous rate of discount for today's money. It is 0 where prices rise faster."""
    return max(math.log1p(scenario.costs.discount_rate) - math.log1p(scenario.costs.inflation), 0.0)


@dataclass(frozen=True, eq=False)
class LookAhead:
    """The steps of one scenario's look-ahead, and what each one's cost counts for."""

    edges: Floats
    """In years."""
    force: float
    discounts: Floats
    weights: Floats
    """Times each step's cost, they add up to the long-run cost."""
    drift: Floats
    """Likewise: that cost by a late window, less that by an earlier one."""

    @classmethod
    def of(cls, scenario: Scenario, hours: float) -> "LookAhead":
        """Lay out so many `hours` of a `scenario`."""
        years, force, cycles = hours / YEAR, real_force(scenario), _cycles(scenario, hours)
        steps = math.ceil(STEPS * min(hours / look_ahead_of(scenario), 1.0))  # one that is cut short needs fewer
        step = years / (steps if has_chance(scenario) else _FINER_WITHOUT_CHANCE * steps)
        if (longest := max(cycles, default=0.0)) > 2 * step:  # so that each round falls alike within its step
            step = longest / math.ceil(longest / step - 1e-9)
        edges: Floats = np.arange(math.ceil(years / step - 1e-9) + 1, dtype=np.float64) * step

        def weights(start: float, end: float) -> Floats:
            start = max(min(start, end - longest), 0.0)
            return yearly_weights(edges, force, window(edges, start, end, cycles))

        start = years / VEHICLE_LIVES
        drift = weights(2 * start, years) - weights(start, years - start)
        return cls(edges, force, discount_factors(edges, force), weights(start, years), drift)

    @property
    def years(self) -> float:
        return float(self.edges[-1])

    @property
    def step_weights(self) -> Floats:
        """What is left of `weights` beside `force` × the present cost, which knows when in its step a cost fell."""
        return self.weights - self.force * self.discounts

    @property
    def typical_weight(self) -> float:
        """Of one event."""
        return float(np.square(self.weights).sum() / self.weights.sum())

    def lengthen(self, scenario: Scenario) -> Scenario:
        """Return the `scenario` over these steps, in today's money."""
        step = float(self.edges[1]) * YEAR
        changes: dict[str, object] = {"horizon": f"{self.years * YEAR:.8f} h", "timeline_step": f"{step:.8f} h"}
        if scenario.costs.inflation:
            changes |= {"costs.inflation": 0, "costs.discount_rate": math.expm1(self.force)}
        return scenario.edit(changes | {"look_ahead": None})


def _cycles(scenario: Scenario, hours: float) -> list[float]:
    """The years after which a plan repeats: each type's life or, if it is kept for good, its longest interval."""
    lives, cycles = planned_lives(scenario), []
    for name, vehicle in scenario.fleet.items():
        intervals = (calendar_hours(service.every, vehicle) for service in scenario.services_of(vehicle).values())
        fitting = [cycle for cycle in ([lives[name]] if name in lives else intervals) if cycle <= hours]
        cycles += [max(fitting) / YEAR] if fitting and not vehicle.successor else []
    return cycles
