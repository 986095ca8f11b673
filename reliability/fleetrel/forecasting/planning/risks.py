"""The chance that each part now fitted fails within the plan.

For a part of known age a, whose vehicle would use it for U more, that is 1 − E[exp(H(a) − H(a + U))], with H the
law's cumulative hazard. U is seen only in the futures that the part survives, which favour a small U by just that
factor. So the chance of surviving is 1 ÷ the mean there of exp(H(a + U) − H(a)): exact, where U never varies.
Where the law is in doubt, each future brings its own H.
Any other part's chance is the share of futures in which it fails.
"""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import special

from fleetrel.forecasting.planning.futures import END, FAILURES, JOBS_ON_PARTS, PART, Futures
from fleetrel.scenario import Scenario
from fleetrel.scenario.roster import plain, subject_of
from fleetrel.scenario.values.measures import Measure
from fleetrel.scenario.values.units import Clock, Quantity
from fleetrel.sensors.sources import Floats

_Z = 1.96
_LEAST_SURVIVALS = 20
_OTHER_WEAR = {"conditions", "seasons", "wear_per_year", "damages", "defect_at", "at_visit"}
"""The keys by which a part's life depends on more than its law and its use."""


def risks(futures: Futures) -> pd.DataFrame:
    """A row for each part, likeliest first, with the 95% interval of the simulation's noise."""
    events = futures.events
    sold = (events["event"] == "retirement").groupby([events["future"], events["vehicle"]], observed=True).cummax()
    ever_sold = set(events["vehicle"][sold])  # Their successors' parts are not those now fitted.
    # A part's fate is its first failure or replacement in a future.
    fates = events[~sold & events["event"].isin([*FAILURES, *JOBS_ON_PARTS])].drop_duplicates(["future", *PART])
    fates_of, failed = fates.groupby(PART, observed=True).indices, fates["event"].isin(FAILURES).to_numpy()
    fate_futures, fate_use = fates["future"].to_numpy(), fates[["time", "run"]].to_numpy()
    ends = futures.of_kind(END)[["time", "run"]].to_numpy().reshape(futures.count, len(futures.types), 2)
    whole_use = dict(zip(futures.types, ends.swapaxes(0, 1), strict=True))
    rows: list[tuple[str, str, int, int]] = []
    of_known_age = defaultdict(list)
    for vehicle, name, position, age in _parts(futures):
        own = fates_of.get((vehicle, name, position), np.zeros(0, dtype=int))
        failures = int(failed[own].sum())
        if age is not None and vehicle not in ever_sold and futures.count - failures >= _LEAST_SURVIVALS:
            hours = whole_use[vehicle].copy()
            hours[fate_futures[own]] = np.where(failed[own, None], np.nan, fate_use[own])
            use = _on_its_clock(futures.scenario, futures.types[vehicle], name, hours)
            of_known_age[name].append((len(rows), age, use))
        rows.append((vehicle, name, position, failures))
    frame = pd.DataFrame(rows, columns=[*PART, "failures"])
    chances = _shares(frame.pop("failures").to_numpy(), futures.count)
    for name, parts in of_known_age.items():
        places, ages, use = map(np.array, zip(*parts, strict=True))
        by_law = _by_law([fit.elements[name].life for fit in futures.fits], ages, use)
        chances[places] = np.where(np.isfinite(by_law).all(axis=1, keepdims=True), by_law, chances[places])
    frame[["chance", "low", "high"]] = chances
    return frame.sort_values("chance", ascending=False, kind="stable", ignore_index=True)


def _shares(failures: Floats, count: int) -> Floats:
    """A row for each part: its share of the futures, and the ends of Jeffreys' interval."""
    low, high = (special.betaincinv(failures + 0.5, count - failures + 0.5, tail) for tail in (0.025, 0.975))
    return np.column_stack([failures / count, low * (failures > 0), np.where(failures < count, high, 1.0)])


def _on_its_clock(scenario: Scenario, vehicle_type: str, name: str, hours: Floats) -> Floats:
    """A part's use in each future, from its calendar hours and running hours."""
    clock = scenario.elements[name].life.clock
    return (
        hours[:, 0] if clock is Clock.CALENDAR else hours[:, 1] * scenario.fleet[vehicle_type].per_running_hour(clock)
    )


def _by_law(lives: list[Measure], ages: Floats, use: Floats) -> Floats:
    """Rows as of `_shares`, which aren't finite for a part that has outlived its law.

    `use` has a row for each part and a column for each future, and is NaN where the part failed. The futures take
    turns among the `lives`.
    """
    odds, survived = np.zeros(use.shape), ~np.isnan(use)
    with np.errstate(all="ignore"):
        for turn, life in enumerate(lives):
            reached = ages[:, None] + np.nan_to_num(use[:, turn :: len(lives)])
            hazards = life.sensor.hazard(reached.ravel() / life.scale).reshape(reached.shape)
            odds[:, turn :: len(lives)] = np.exp(hazards - life.sensor.hazard(ages / life.scale)[:, None])
        mean = odds.mean(axis=1, where=survived)
        reach = _Z * odds.std(axis=1, where=survived) / np.sqrt(survived.sum(axis=1))
        chances = 1 - 1 / np.column_stack([mean, np.maximum(mean - reach, 1.0), mean + reach])
    return np.asarray(chances)


def _parts(futures: Futures) -> Iterator[tuple[str, str, int, float | None]]:
    """Each part's vehicle, element and position, and its age in km or hours if its chance follows from that."""
    scenario = futures.scenario
    known = {listed.name: listed.since for roster in scenario.rosters.values() for listed in roster.vehicles}
    worn_by_use = _worn_only_by_use(scenario)
    for vehicle, key in futures.types.items():
        vehicle_type, since = scenario.fleet[key], known.get(vehicle, {})
        is_new = vehicle not in known and vehicle_type.starting_age is None
        for name in scenario.elements_of(vehicle_type):
            for place in range(scenario.positions(name)):
                listed = since.get(subject_of(name, place), since.get(plain(name)))
                age = 0.0 if is_new else _age(scenario, name, listed)
                yield vehicle, name, place + 1, age if name in worn_by_use else None


def _age(scenario: Scenario, name: str, listed: Quantity | None) -> float | None:
    element = scenario.elements[name]
    if listed is not None and listed.clock is element.life.clock:
        return listed.value
    modes = element.failure_modes.values()
    may_differ = element.refurbished or any(scenario.defers(name, mode) or mode.effect == "hidden" for mode in modes)
    return 0.0 if element.life.law == "exponential" and not may_differ else None  # Such a part's age is no matter.


def _worn_only_by_use(scenario: Scenario) -> set[str]:
    """The elements whose use alone decides when they fail, and that no service inspects."""
    if scenario.history is not scenario or _OTHER_WEAR & set(_keys(scenario.document)):
        return set()
    serviced = {name for service in scenario.services.values() for name in (*service.inspects, *service.rejuvenates)}
    return set(scenario.elements) - serviced


def _keys(node: object) -> Iterator[str]:
    if isinstance(node, dict):
        for key, value in node.items():
            yield from [key, *_keys(value)] if value else ()
