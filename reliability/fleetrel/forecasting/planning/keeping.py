"""Keep or replace: each listed vehicle's next year, against a year of its successor's whole life.

Both are measured by simulation, in today's money. Each is given as the steady yearly cost with the same present value,
so that they can be set side by side: the defender's marginal cost, and the challenger's equivalent annual cost.

One year can mislead, as a young vehicle loses value fast and a worn engine is replaced only once. So a few longer stays
are measured too, and a vehicle is worth replacing only if its cheapest stay costs more than its successor.

Where laws were fitted, the replications of every run take turns among the same sets of parameters. So the doubt that
a vehicle shares with its successor cancels in the saving.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from fleetrel.engines import on_best_engine
from fleetrel.forecasting.doubt import under_fits
from fleetrel.model.setup import Model
from fleetrel.scenario import Scenario, paths
from fleetrel.scenario.keys.vehicles import VehicleType
from fleetrel.scenario.roster import Listed
from fleetrel.scenario.values.units import YEAR, Clock
from fleetrel.sensors.sources import Floats
from fleetrel.statistics.intervals import Estimate, t_value
from fleetrel.statistics.strata import Strata
from fleetrel.studies.sampling.runs import Runs

COLUMNS = (
    *("vehicle", "type", "age_years", "successor", "life_years", "upkeep", "capital", "stay_years"),
    *(name + end for name in ("keep", "stay", "replace", "saving") for end in ("", "_low", "_high")),
)
_EVENTS = 1_200_000  # to measure the fleet's next year
_LONG_RUN_EFFORT = 0.1  # the share of that for each run of many years, whose yearly mean is much steadier
_LEAST_REPLICATIONS, _MOST_REPLICATIONS = 8, 1000
_LEAST_OF_SUCCESSORS = 3  # replications, each of which is already a mean over a whole fleet
_FITS = 10  # sets of fitted parameters
_STAYS = (0.25, 0.5, 0.75, 1)  # as shares of the longest life of a successor
_LATE_RETIREMENT = 1.25  # times `retire_at`, so that some stay spans the rest of each vehicle's life
_MOST_RETIRED = 0.2  # A stay isn't open to a vehicle that is retired within it more often than this.
_LIVES = (3, 5, 8, 12, 18, 27)  # years, of which the cheapest is taken where no `retire_at` is written
_LEFT_OUT = ("warm_up", "look_ahead", "timeline_step", "strategies", "purchases", "mission")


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


@dataclass(frozen=True)
class _Stay:
    """What a vehicle costs a year, if it is kept for so many years."""

    years: float
    upkeep: Floats
    """In each replication."""
    capital: float
    """The value that it loses, and interest."""

    @property
    def cost(self) -> Floats:
        return self.upkeep + self.capital


@dataclass(frozen=True)
class _Run:
    """Today's fleet over some years. In a run of many, the oldest are retired, or they would crowd the workshop."""

    years: float
    places: dict[tuple[str, str], int]
    """By type and name."""
    costs: Floats
    retirements: Floats
    """Both by replication and place."""
    running_hours: Floats

    @classmethod
    def of(cls, fits: Sequence[Scenario], years: float, seed: int) -> "_Run":
        changes = {"costs.inflation": None} | _retiring(fits[0], None if years == 1 else _LATE_RETIREMENT)
        effort = 1 if years == 1 else _LONG_RUN_EFFORT
        model, figures = _simulate(fits, years, changes, seed, effort, _LEAST_REPLICATIONS)
        names = [(kind.name, entry.name) for kind in model.plan.types for entry in kind.entries]
        costs, retirements, hours = (
            figures[:, model.layout["vehicles"].column(name)] for name in ("cost", "retirements", "running_hours")
        )
        return cls(years, {name: place for place, name in enumerate(names)}, costs, retirements, hours.mean(axis=0))


def keeping(scenario: Scenario, seed: int) -> pd.DataFrame:
    """Rank the listed vehicles whose types have a price, by what replacing each would save a year.

    Args:
        scenario: One whose roster gives the vehicles as they are at its `start`.
        seed: Of the random numbers.
    """
    rows = list(_rows(scenario, seed)) if any(scenario.fleet[name].price for name in scenario.rosters) else []
    return pd.DataFrame(rows, columns=COLUMNS).sort_values("saving", ascending=False, kind="stable", ignore_index=True)


def _rows(scenario: Scenario, seed: int) -> Iterator[tuple[object, ...]]:
    vehicles = [
        (name, listed)
        for name, roster in scenario.rosters.items()
        for listed in roster.vehicles
        if scenario.fleet[name].price
    ]
    fits = under_fits(scenario, seed, _FITS, later=True)
    sets = Strata(len(fits))
    life_of = cache(lambda successor, condition: _best_life(fits, successor, condition, seed))
    lives = [life_of(_successor(scenario, name), listed.condition) for name, listed in vehicles]
    longest = max(life.years for life in lives)
    longer_stays = [share * longest for share in _STAYS if share * longest > 1]
    runs = [_Run.of(fits, years, seed) for years in (1, *longer_stays)]
    for (name, listed), life in zip(vehicles, lives, strict=True):
        if (place := runs[0].places.get((name, listed.name))) is None:  # a strategy has sold it
            continue
        age = _years_old(scenario, name, listed)
        stays = list(_stays(scenario, scenario.fleet[name], age, runs, place))
        next_year, best = stays[0], min(stays, key=lambda stay: stay.cost.mean())
        replace = life.yearly_cost(runs[0].running_hours[place])
        estimates = [_estimate(sets, costs) for costs in (next_year.cost, best.cost, replace)]
        estimates.append(_estimate(sets, best.cost, -replace))
        yield (
            *(listed.name, name, age, _successor(scenario, name), life.years),
            *(next_year.upkeep.mean(), next_year.capital, best.years),
            *(end for estimate in estimates for end in (estimate.mean, estimate.low, estimate.high)),
        )


def _stays(scenario: Scenario, kind: VehicleType, age: float, runs: list[_Run], place: int) -> Iterator[_Stay]:
    """One vehicle's next year, and each longer stay within which it isn't retired.

    A run counts costs undiscounted, so they are discounted as if spread evenly between one stay's end and the next's.
    """
    interest, value = _real_interest(scenario), kind.resale_at_new * kind.resale_kept_per_year**age
    since = spent = present = 0.0
    for run in runs:
        replaced = run.retirements[:, place]
        if run is not runs[0] and replaced.mean() > _MOST_RETIRED:
            return
        costs = run.costs[:, place] - replaced * (kind.price - value)  # a write-off's successor is no upkeep
        rate = (costs.mean() - spent) / (run.years - since)
        present += rate * math.exp(-interest * since) / _annuity(scenario, run.years - since)
        since, spent, annuity = run.years, costs.mean(), _annuity(scenario, run.years)
        capital = annuity * value * (1 - (kind.resale_kept_per_year * math.exp(-interest)) ** run.years)
        yield _Stay(run.years, costs * (annuity * present / spent if spent else 0.0), capital)


def _estimate(sets: Strata, *terms: Floats) -> Estimate:
    """The sum of some terms' means. Each has its own replications, and all share the `sets` of fitted parameters."""
    mean, noises = sum(term.mean() for term in terms), [sets.noise(term) for term in terms]
    reach = math.hypot(*(t_value(len(term), 0.95) * noise for term, noise in zip(terms, noises, strict=True)))
    estimate = Estimate(mean, math.hypot(*noises), mean - reach, mean + reach)
    if sets.size == 1:
        return estimate
    offsets = np.sum([sets.offsets(term - term.mean()) for term in terms], axis=0)
    doubt = t_value(sets.size, 0.95) * float(offsets.std(ddof=1))
    return estimate.widened(doubt, doubt)


def _best_life(fits: Sequence[Scenario], name: str, condition: str | None, seed: int) -> _Life:
    kind = fits[0].fleet[name]
    lengths = [kind.hours_to(kind.retire_at) / YEAR] if kind.retire_at else _LIVES
    lives = [_life(fits, name, condition, years, seed, _LONG_RUN_EFFORT / len(lengths)) for years in lengths]
    return min(lives, key=lambda life: life.yearly_cost(kind.mean_pace(Clock.HOUR_METER) * YEAR).mean())


def _life(fits: Sequence[Scenario], name: str, condition: str | None, years: float, seed: int, effort: float) -> _Life:
    """Measured with new vehicles of one type, in one condition, on all the duties that it shares."""
    scenario = fits[0]
    kind, changes = scenario.fleet[name], _retiring(scenario, None)
    for member in kind.duties.members:
        changes |= {f"fleet.{member}.{key}": None for key in ("roster", "starting_age")}
        changes[f"fleet.{member}.vehicles"] = kind.duties.size if member == name else 0
    changes |= {f"fleet.{name}.condition": condition} if condition else {}
    model, figures = _simulate(fits, years, changes, seed ^ 1, effort, _LEAST_OF_SUCCESSORS)
    index, size = list(scenario.fleet).index(name), kind.duties.size
    first = sum(before.size for before in model.plan.types[:index])
    hours = figures[:, model.layout["vehicles"].column("running_hours")][:, first : first + size].mean() / years
    spent, resale = (
        figures[:, model.layout["types"].column(counter)][:, index] / size
        for counter in ("present_cost", "resale_value")
    )
    annuity = _annuity(scenario, years)
    capital = annuity * (kind.price - resale * math.exp(-_real_interest(scenario) * years))
    return _Life(years, capital + kind.cost_per_year, (annuity * spent - kind.cost_per_year) / (hours or 1.0))


def _retiring(scenario: Scenario, later: float | None) -> dict[str, object]:
    """The changes by which vehicles retire so many times `later`, or never, whatever dates their roster gives."""
    changes: dict[str, object] = {}
    for name, kind in scenario.fleet.items():
        ages = [f"{later * age.value / age.unit.size:f} {age.unit.name}" for age in kind.retire_at] if later else []
        changes[f"fleet.{name}.retire_at"] = ages or None
    for name, roster in scenario.rosters.items():
        if roster.has_retirements and (key := scenario.fleet[name].roster):
            written = paths.lookup(scenario.document, path := f"fleet.{name}.roster")
            keys = written if isinstance(written, dict) else {"file": key.file}
            changes[path] = keys | {"ignore": [*key.ignore, "retire on"]}
    return changes


def _simulate(
    fits: Sequence[Scenario], years: float, changes: Mapping[str, object], seed: int, effort: float, least: int
) -> tuple[Model, Floats]:
    """Run the replications that a share of `_EVENTS` pays for, or the `least`. Rows take turns among the `fits`."""
    scenario = fits[0]
    removed = dict.fromkeys([*_LEFT_OUT, *(f"fleet.{name}.successor" for name in scenario.fleet)])
    edits = {**removed, "horizon": f"{years * YEAR:.0f} h", **changes}
    edits = {path: value for path, value in edits.items() if value is not None or paths.lookup(scenario.document, path)}
    least, most = max(least // len(fits), 2), _MOST_REPLICATIONS // len(fits)  # for each fit
    count, rows = 0, []
    for turn, fit in enumerate(fits):
        runs, own = Runs(fit.edit(edits)), range(turn * most, (turn + 1) * most)
        pilot = _replicate(runs, seed, own[:least])
        if turn == 0:  # Repairs of worn parts can be far more work than `effort` foresees.
            failures = pilot[:, runs.model.layout["subjects"].column("failures")].sum() / least
            count = int(effort * _EVENTS / max(runs.effort, failures) / len(fits))
        rows.append(np.vstack([pilot, _replicate(runs, seed, rest)]) if (rest := own[least:count]) else pilot)
    return runs.model, np.stack(rows, axis=1).reshape(-1, runs.model.layout.size)


def _replicate(runs: Runs, seed: int, replications: range) -> Floats:
    events = min(_EVENTS, _MOST_REPLICATIONS * runs.effort)
    return on_best_engine(
        "auto", runs.model, events, lambda engine, model: engine.replicate(model, seed, replications, lambda: False)
    )


def _successor(scenario: Scenario, name: str) -> str:
    """The type that would be bought today."""
    successor = scenario.fleet[name].successor
    if successor is None or (successor.first_day and scenario.start and successor.first_day > scenario.start):
        return name
    return successor.type


def _years_old(scenario: Scenario, name: str, listed: Listed) -> float:
    age = listed.ages.get(Clock.CALENDAR, listed.age)
    return age.value / scenario.fleet[name].past_pace(age.clock) / YEAR


def _real_interest(scenario: Scenario) -> float:
    """The real rate of interest, compounded continuously."""
    return math.log1p(scenario.costs.discount_rate) - math.log1p(scenario.costs.inflation)


def _annuity(scenario: Scenario, years: float) -> float:
    """The yearly cost, over so many years, whose present value is 1."""
    interest = _real_interest(scenario)
    return interest / -math.expm1(-interest * years) if interest else 1 / years
