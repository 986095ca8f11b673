"""What is owned is paid for: at time 0, an alternative buys and sells until it has its own fleet."""

import numpy as np

from fleetrel.scenario import Scenario, paths
from fleetrel.scenario.values.units import YEAR, Clock
from fleetrel.sensors.sources import Floats
from fleetrel.studies.sampling.samples import Purchase

_SHARES = (np.arange(200) + 0.5) / 200  # at which a law of starting ages is read


def purchase_of(scenario: Scenario, written: Scenario) -> Purchase:
    """Return what a `scenario` pays at time 0, starting from the fleet of the scenario as `written`."""
    opening = sum(float(_values(written, name).sum()) for name in written.fleet)
    trades = list(trades_of(scenario, written).values())
    bought, sold = (sum(trade[side] for trade in trades) for side in (0, 1))
    return Purchase(bought - sold, opening, bought)


def trades_of(scenario: Scenario, written: Scenario) -> dict[str, tuple[float, float]]:
    """Return by type what a `scenario` pays for vehicles, and is paid, against the scenario as `written`."""
    trades = {}
    for name in written.fleet | scenario.fleet if scenario is not written else ():
        had = _values(written, name)
        if has_same_used_fleet(scenario, written, name):  # a used vehicle counts for nothing if both have it
            size = scenario.sizes[name]
            trades[name] = max(size - len(had), 0) * scenario.fleet[name].price, float(had[size:].sum())
        else:
            more = float(_values(scenario, name).sum() - had.sum())
            trades[name] = max(more, 0.0), max(-more, 0.0)
    return {name: trade for name, trade in trades.items() if any(trade)}


def has_same_used_fleet(scenario: Scenario, written: Scenario, name: str) -> bool:
    """Tell whether the type `name` starts from the same used vehicles in a `scenario` as in that as `written`."""
    if name not in scenario.fleet or name not in written.fleet:
        return False
    own, original = (
        [paths.lookup(side.document, f"fleet.{name}.{key}") for key in ("starting_age", "roster")]
        for side in (scenario, written)
    )
    return own == original and any(own)


def _values(scenario: Scenario, name: str) -> Floats:
    """What each of a type's vehicles is worth at time 0, with those that would be sold first at the end."""
    kind, size = scenario.fleet.get(name), scenario.sizes.get(name, 0)
    if kind is None or not kind.price:
        return np.zeros(size)

    def worth(years: Floats) -> Floats:
        return np.where(years > 0, kind.resale_at_new * kind.resale_kept_per_year**years, kind.price)

    if roster := scenario.rosters.get(name):
        ages = (listed.ages.get(Clock.CALENDAR, listed.age) for listed in roster.vehicles)
        used = worth(np.sort([age.value / kind.past_pace(age.clock) / YEAR for age in ages]))
    elif law := kind.starting_age:
        years = law.scale * law.sensor.quantile(_SHARES) / kind.past_pace(law.clock) / YEAR
        used = np.full(scenario.history_of(name).sizes[name], worth(years).mean())
    else:
        used = np.zeros(0)
    return np.concatenate([used, np.full(size, kind.price)])[:size]
