"""The chance that each part now fitted fails within the plan.

For a part of known age a, whose vehicle would use it for U more, that is 1 − E[exp(H(a) − H(a + U))], with H the
law's cumulative hazard. U is seen only in the futures that the part survives, which favour a small U by just that
factor. So the chance of surviving is 1 ÷ the mean there of exp(H(a + U) − H(a)): exact, where U never varies.
Any other part's chance is the share of futures in which it fails.
"""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import special

from fleetrel.forecasting.planning.futures import END, FAILURES, JOBS_ON_PARTS, PART, Futures
from fleetrel.scenario import Scenario
from fleetrel.scenario.keys.elements import Element
from fleetrel.scenario.roster import plain, subject_of
from fleetrel.scenario.values.units import Clock, Quantity
from fleetrel.sensors.sources import Floats

_Z = 1.96
_LEAST_SURVIVALS = 20
_OTHER_WEAR = {"conditions", "seasons", "wear_per_year", "damages", "defect_at", "at_visit"}
"""The keys by which a part's life depends on more than its law and its use."""


def risks(futures: Futures) -> pd.DataFrame:
    """A row for each part, likeliest first, with the 95% interval of the simulation's noise."""
    events = futures.events
    sold = (events["event"] == "retirement").groupby([events["future"], events["vehicle"]]).cummax()
    ever_sold = set(events["vehicle"][sold])  # Their successors' parts are not those now fitted.
    fates = events[~sold & events["event"].isin([*FAILURES, *JOBS_ON_PARTS])].drop_duplicates(["future", *PART])
    fates_of, failed = fates.groupby(PART).indices, fates["event"].isin(FAILURES).to_numpy()
    fate_futures, fate_use = fates["future"].to_numpy(), fates[["time", "run"]].to_numpy()
    whole_use = {name: ends[["time", "run"]].to_numpy() for name, ends in futures.of_kind(END).groupby("vehicle")}
    rows = []
    for vehicle, name, position, age in _parts(futures):
        own = fates_of.get((vehicle, name, position), np.zeros(0, dtype=int))
        failures = int(failed[own].sum())
        chance = _share(failures, futures.count)
        if age is not None and vehicle not in ever_sold and futures.count - failures >= _LEAST_SURVIVALS:
            use = whole_use[vehicle].copy()
            use[fate_futures[own]] = fate_use[own]
            survived = np.delete(use, fate_futures[own][failed[own]], axis=0)
            chance = _by_law(futures.scenario, futures.types[vehicle], name, age, survived) or chance
        rows.append((vehicle, name, position, *chance))
    frame = pd.DataFrame(rows, columns=[*PART, "chance", "low", "high"])
    return frame.sort_values("chance", ascending=False, kind="stable", ignore_index=True)


def _share(failures: int, count: int) -> tuple[float, float, float]:
    """With Jeffreys' interval."""
    low, high = special.betaincinv(failures + 0.5, count - failures + 0.5, [0.025, 0.975])
    return failures / count, float(low) * (failures > 0), float(high) if failures < count else 1.0


def _by_law(
    scenario: Scenario, vehicle_type: str, name: str, age: float, survived: Floats
) -> tuple[float, float, float] | None:
    """`survived` has the calendar hours and running hours of the part's use, in each future that it lived through."""
    life = scenario.elements[name].life
    hours = survived[:, 0 if life.clock is Clock.CALENDAR else 1]
    use = hours * (scenario.fleet[vehicle_type].speed if life.clock is Clock.ODOMETER else 1.0)
    with np.errstate(all="ignore"):
        hazards = life.sensor.hazard(np.r_[age, age + use] / life.scale)
        odds = np.exp(hazards[1:] - hazards[0])
    if not np.isfinite(odds).all():  # The part has outlived its law.
        return None
    mean, reach = float(odds.mean()), _Z * float(odds.std()) / math.sqrt(len(odds))
    return 1 - 1 / mean, 1 - 1 / max(mean - reach, 1.0), 1 - 1 / (mean + reach)


def _parts(futures: Futures) -> Iterator[tuple[str, str, int, float | None]]:
    """Each part's vehicle, element and position, and its age in km or hours if its chance follows from that."""
    scenario = futures.scenario
    known = {listed.name: listed.since for roster in scenario.rosters.values() for listed in roster.vehicles}
    lawful = {name for name in scenario.elements if _follows_its_law(scenario, name)}
    for vehicle, key in futures.types.items():
        vehicle_type, since = scenario.fleet[key], known.get(vehicle, {})
        is_new = vehicle not in known and vehicle_type.starting_age is None
        for name, element in scenario.elements_of(vehicle_type).items():
            for place in range(element.count):
                listed = since.get(subject_of(name, place), since.get(plain(name)))
                age = 0.0 if is_new else _age(element, listed)
                yield vehicle, name, place + 1, age if name in lawful else None


def _age(element: Element, listed: Quantity | None) -> float | None:
    if listed is not None and listed.clock is element.life.clock:
        return listed.value
    modes = element.failure_modes.values()
    may_differ = element.refurbished or any(element.defers(mode) or mode.effect == "hidden" for mode in modes)
    return 0.0 if element.life.law == "exponential" and not may_differ else None  # Such a part's age is no matter.


def _follows_its_law(scenario: Scenario, name: str) -> bool:
    """Whether nothing but its use decides when a part fails, and nothing foresees that."""
    tended = any(name in service.inspects or name in service.rejuvenates for service in scenario.services.values())
    return not tended and scenario.history is scenario and not _OTHER_WEAR & set(_keys(scenario.document))


def _keys(node: object) -> Iterator[str]:
    if isinstance(node, dict):
        for key, value in node.items():
            yield from [key, *_keys(value)] if value else ()
