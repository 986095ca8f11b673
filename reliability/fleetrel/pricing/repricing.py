"""Whether one scenario's run can stand for another's, at other prices."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from fleetrel.model.rules.draws import LOTS
from fleetrel.model.setup.prices import Item, list_items
from fleetrel.scenario import Scenario
from fleetrel.scenario.keys.elements import Element
from fleetrel.scenario.keys.vehicles import VehicleType
from fleetrel.scenario.values.measures import Measure
from fleetrel.scenario.values.natures import Nature, keys_of
from fleetrel.scenario.values.section import Section
from fleetrel.sensors.sources import Floats

_NO_RULE_READS = {"name", "currency", "strategies", "records", "holding_per_year", "scatter", "keep"}
_ROUNDING = 1e-7


def repriced(base: Scenario, other: Scenario, unpriced: bool = True) -> Floats | None:
    """The other's price for each of the base's items, or None where the other needs a run of its own.

    The base's quantities times these prices are the costs that a run of the other would give, with
    the same seed. So are all figures but those in money.

    Args:
        base: The scenario that has been run, with `usage`.
        other: One that may differ only in its prices.
        unpriced: Whether the run also counted the items whose price is 0.
    """
    if any(map(_has_policy, (*base.elements.values(), *other.elements.values()))):
        return None
    if _read_by_cap(base) != _read_by_cap(other):
        return None
    if base.rosters != other.rosters or not _same_but_for_prices(base, other):
        return None
    pasts = [(base.history, other.history), *((base.history_of(name), other.history_of(name)) for name in base.fleet)]
    distinct = {(id(one), id(two)): (one, two) for one, two in pasts if one is not base or two is not other}
    if not all(_same_but_for_prices(one, two) for one, two in distinct.values()):
        return None
    before, after = list_items(base), list_items(other)
    if len(before) != len(after) or not all(map(_same_quantity, before, after)):
        return None
    if not unpriced and any(new.price and not old.price for old, new in zip(before, after, strict=True)):
        return None
    return np.array([item.price for item in after])


def _read_by_cap(scenario: Scenario) -> object:
    """A cap on purchases is the one rule that reads prices."""
    return scenario.purchases and (scenario.purchases.at_most, [vehicle.price for vehicle in scenario.fleet.values()])


def _has_policy(element: Element) -> bool:
    """A function of the user's may read anything."""
    return element.at_visit is not None or any(mode.policy for mode in element.failure_modes.values())


def _same_but_for_prices(one: Any, two: Any) -> bool:
    if one is two:
        return True
    if type(one) is not type(two):
        return False
    if isinstance(one, Section):
        return _same_keys(one, two) and _implied(one) == _implied(two)
    if isinstance(one, Mapping):
        return list(one) == list(two) and all(map(_same_but_for_prices, one.values(), two.values()))
    if isinstance(one, tuple):
        return len(one) == len(two) and all(map(_same_but_for_prices, one, two))
    return bool(one == two) and (not isinstance(one, Measure) or one.in_days == two.in_days)


def _same_keys(one: Section, two: Section) -> bool:
    """To write a default can differ from leaving it out, as with `postpone_at_most`."""
    written_in_one = one.model_fields_set ^ two.model_fields_set
    for name, key in keys_of(type(one)).items():
        if key.nature is Nature.PRICE or name in _NO_RULE_READS:
            continue
        value = getattr(one, name)
        if name in written_in_one and not isinstance(value, Section):
            return False
        if not _same_but_for_prices(value, getattr(two, name)):
            return False
    return True


def _implied(section: Section) -> object:
    """What the rules follow, though it is read off the prices: which options there are, and how value falls."""
    if isinstance(section, Element):
        return list(section.options), [(list(mode.options), mode.rules) for mode in section.failure_modes.values()]
    return section.resale_kept_per_year if isinstance(section, VehicleType) else None


def _same_quantity(before: Item, after: Item) -> bool:
    """A drawn price keeps its quantities only if its whole law is scaled."""
    if (before.key, before.unit) != (after.key, after.unit):
        return False
    if before.sensor is after.sensor or after.price == 0:
        return True
    if before.sensor is None or after.sensor is None:
        return False
    knots = np.array(before.sensor.table.knots)
    hazards = ((knots[1:] + knots[:-1]) / 2) ** 2  # one in each piece of its table, clear of any jump
    hazards = hazards[hazards < np.log(LOTS)]  # no draw goes further
    one, two = (sensor.at_any_hazard(hazards) / sensor.mean for sensor in (before.sensor, after.sensor))
    return np.allclose(one, two, rtol=_ROUNDING, atol=_ROUNDING)
