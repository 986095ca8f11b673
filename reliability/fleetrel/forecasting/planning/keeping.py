"""Keep or replace: each listed vehicle's next year, against a year of its successor's whole life.

Both are measured by simulation, in today's money. Each is given as the steady yearly cost with the same present value,
so that they can be set side by side: the defender's marginal cost, and the challenger's equivalent annual cost.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from fleetrel.engines import Engine, on_best_engine
from fleetrel.model.setup import Model
from fleetrel.scenario import Scenario, paths
from fleetrel.scenario.roster import Listed
from fleetrel.scenario.values.units import YEAR, Clock
from fleetrel.sensors.sources import Floats
from fleetrel.statistics.intervals import t_value
from fleetrel.studies.sampling.runs import Runs

_ENDS = ("", "_low", "_high")
COLUMNS = (
    *("vehicle", "type", "age_years", "successor", "life_years", "upkeep", "capital"),
    *(name + end for name in ("keep", "replace", "saving") for end in _ENDS),
)
_EVENTS = 3e6  # to measure the fleet's next year, and again for each successor: a fraction of a second
_LEAST_REPLICATIONS, _MOST_REPLICATIONS = 10, 1000
_LIVES = (3, 5, 8, 12, 18, 27)  # years, of which the cheapest is taken where no `retire_at` is written
_NOT_OF_THIS_YEAR = ("warm_up", "look_ahead", "timeline_step", "strategies", "purchases", "mission")


@dataclass(frozen=True)
class _Life:
    """A successor's yearly cost over its whole life."""

    years: float
    fixed: Floats
    """In each replication: buying, selling and owning it."""
    per_hour: Floats
    """In each replication: all the rest, for each running hour in a year."""

    def yearly_cost(self, running_hours: float) -> Floats:
        return self.fixed + self.per_hour * running_hours


def keeping(scenario: Scenario, seed: int) -> pd.DataFrame:
    """Rank the listed vehicles whose types have a price, by what replacing each would save in the next year.

    Args:
        scenario: One whose roster gives the vehicles as they are at its `start`.
        seed: Of the random numbers.
    """
    rows = list(_rows(scenario, seed)) if any(scenario.fleet[name].price for name in scenario.rosters) else []
    return pd.DataFrame(rows, columns=COLUMNS).sort_values("saving", ascending=False, kind="stable", ignore_index=True)


def _rows(scenario: Scenario, seed: int) -> Iterator[tuple[object, ...]]:
    model, figures = _simulate(_kept(scenario, 1, {"costs.inflation": None}), seed)
    names = [(kind.name, entry.name) for kind in model.plan.types for entry in kind.entries]
    places = {name: place for place, name in enumerate(names)}
    costs, hours, write_offs = (
        figures[:, model.layout["vehicles"].column(name)] for name in ("cost", "running_hours", "retirements")
    )
    life_of = cache(lambda successor, condition: _best_life(scenario, successor, condition, seed))
    for name, roster in scenario.rosters.items():
        kind, successor = scenario.fleet[name], _successor(scenario, name)
        for listed in roster.vehicles if kind.price else ():
            if (place := places.get((name, listed.name))) is None:  # a strategy has sold it
                continue
            age = _years_old(scenario, name, listed)
            value = kind.resale_at_new * kind.resale_kept_per_year**age
            capital = _steady(scenario, 1) * value * (1 - kind.resale_kept_per_year * math.exp(-_force(scenario)))
            upkeep = costs[:, place] - write_offs[:, place] * (kind.price - value)  # a new vehicle is no running cost
            life = life_of(successor, listed.condition)
            estimates = _estimates(upkeep + capital, life.yearly_cost(hours[:, place].mean()))
            yield listed.name, name, age, successor, life.years, upkeep.mean(), capital, *estimates


def _estimates(keep: Floats, replace: Floats) -> Iterator[float]:
    """The mean and 95% interval of each, and of their difference. The two samples are independent."""
    means = [float(values.mean()) for values in (keep, replace)]
    reaches = [t_value(len(values), 0.95) * values.std(ddof=1) / math.sqrt(len(values)) for values in (keep, replace)]
    for mean, reach in zip([*means, means[0] - means[1]], [*reaches, math.hypot(*reaches)], strict=True):
        yield from (mean, mean - reach, mean + reach)


def _best_life(scenario: Scenario, name: str, condition: str | None, seed: int) -> _Life:
    kind = scenario.fleet[name]
    lengths = [kind.hours_to(kind.retire_at) / YEAR] if kind.retire_at else _LIVES
    lives = [_life(scenario, name, condition, years, seed, 1 / len(lengths)) for years in lengths]
    return min(lives, key=lambda life: life.yearly_cost(kind.mean_pace(Clock.HOUR_METER) * YEAR).mean())


def _life(scenario: Scenario, name: str, condition: str | None, years: float, seed: int, effort: float) -> _Life:
    """Measured with new vehicles of one type, in one condition, on all the duties that it shares."""
    kind, changes = scenario.fleet[name], dict[str, object]()
    for member in kind.duties.members:
        changes |= {f"fleet.{member}.{key}": None for key in ("roster", "starting_age")}
        changes[f"fleet.{member}.vehicles"] = kind.duties.size if member == name else 0
    changes |= {f"fleet.{name}.condition": condition} if condition else {}
    model, figures = _simulate(_kept(scenario, years, changes), seed ^ 1, effort)
    index, size = list(scenario.fleet).index(name), kind.duties.size
    first = sum(before.size for before in model.plan.types[:index])
    hours = figures[:, model.layout["vehicles"].column("running_hours")][:, first : first + size].mean() / years
    spent, resale = (
        figures[:, model.layout["types"].column(counter)][:, index] / size
        for counter in ("present_cost", "resale_value")
    )
    steady = _steady(scenario, years)
    capital = steady * (kind.price - resale * math.exp(-_force(scenario) * years))
    return _Life(years, capital + kind.cost_per_year, (steady * spent - kind.cost_per_year) / (hours or 1.0))


def _kept(scenario: Scenario, years: float, changes: dict[str, object]) -> Scenario:
    """The scenario over so many years, in which no vehicle is retired for its age."""
    removed = [
        *_NOT_OF_THIS_YEAR,
        *(f"fleet.{name}.{key}" for name in scenario.fleet for key in ("retire_at", "successor")),
    ]
    edits: dict[str, object] = {**dict.fromkeys(removed), "horizon": f"{years * YEAR:.0f} h"}
    for name, roster in scenario.rosters.items():
        if roster.has_retirements and (key := scenario.fleet[name].roster):
            written = paths.lookup(scenario.document, path := f"fleet.{name}.roster")
            edits[path] = (written if isinstance(written, dict) else {"file": key.file}) | {
                "ignore": [*key.ignore, "retire on"]
            }
    edits |= changes
    return scenario.edit(
        {path: value for path, value in edits.items() if value is not None or paths.lookup(scenario.document, path)}
    )


def _simulate(scenario: Scenario, seed: int, effort: float = 1.0) -> tuple[Model, Floats]:
    """Run the replications that a share of `_EVENTS` pays for, going by the work that the first few take."""
    runs = Runs(scenario)

    def replicate(engine: Engine, model: Model) -> Floats:
        first = engine.replicate(model, seed, range(_LEAST_REPLICATIONS), lambda: False)
        failures = first[:, model.layout["subjects"].column("failures")].sum() / len(first)
        count = int(min(effort * _EVENTS / max(runs.effort, failures), _MOST_REPLICATIONS))
        rest = range(len(first), count)
        return np.vstack([first, engine.replicate(model, seed, rest, lambda: False)]) if rest else first

    return runs.model, on_best_engine("auto", runs.model, min(_EVENTS, _MOST_REPLICATIONS * runs.effort), replicate)


def _successor(scenario: Scenario, name: str) -> str:
    """The type that would be bought today."""
    successor = scenario.fleet[name].successor
    if successor is None or (successor.first_day and scenario.start and successor.first_day > scenario.start):
        return name
    return successor.type


def _years_old(scenario: Scenario, name: str, listed: Listed) -> float:
    age = listed.ages.get(Clock.CALENDAR, listed.age)
    return age.value / scenario.fleet[name].past_pace(age.clock) / YEAR


def _force(scenario: Scenario) -> float:
    """The real rate of interest, compounded continuously."""
    return math.log1p(scenario.costs.discount_rate) - math.log1p(scenario.costs.inflation)


def _steady(scenario: Scenario, years: float) -> float:
    """The yearly cost, over so many years, whose present value is 1."""
    force = _force(scenario)
    return force / -math.expm1(-force * years) if force else 1 / years
