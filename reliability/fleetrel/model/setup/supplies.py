"""A scenario's shelves, in the rules' terms."""

from math import ceil, sqrt

from fleetrel.model.basics.draws import key_of
from fleetrel.model.plan.depot import VehicleType
from fleetrel.model.plan.work import OPTION_NAMES, Supply
from fleetrel.model.setup.context import Numbers
from fleetrel.model.setup.values import to_duration
from fleetrel.scenario import Scenario
from fleetrel.scenario.keys.options import Refurbished


def shelved_options(scenario: Scenario) -> list[tuple[str, int]]:
    """Each element's name, and the kind of its option, that has a shelf."""
    return [
        (name, kind)
        for name, element in scenario.elements.items()
        for kind, option in enumerate((element.new, element.refurbished))
        if option and option.shelved
    ]


def build_supply(scenario: Scenario, name: str, kind: int, numbers: Numbers, types: tuple[VehicleType, ...]) -> Supply:
    new, option = scenario.elements[name].new, getattr(scenario.elements[name], OPTION_NAMES[kind])
    pool = option if isinstance(option, Refurbished) and option.turnaround else None
    stock, lead_time = option.stock or 0, to_duration((new if pool else option).lead_time)
    turnaround = to_duration(pool.turnaround if pool else None)
    fitted = [(each.size * e.count, e.options[kind]) for each in types for e in each.elements if e.name == name]
    in_transit = sum(count * min(max(lead_time.mean, turnaround.mean) / used.life.mean, 1.0) for count, used in fitted)
    path = f"elements.{name}.{OPTION_NAMES[kind]}"
    return Supply(
        index=numbers.shelves[name, kind],
        subject=numbers.subjects["elements", name],
        option=kind,
        key=key_of("shelf", name, kind),
        stock=stock,
        reorder_at=stock - 1 if option.reorder_at is None else option.reorder_at,
        value=numbers.prices[f"elements.{name}.new.price" if pool else f"{path}.price"],
        holding=numbers.prices[f"{path}.held"],
        lead_time=lead_time,
        circulates=pool is not None,
        counts_rebuilds=pool is not None and any(used.lives for _, used in fitted),
        turnaround=turnaround,
        benches=(pool.benches or 0) if pool else 0,
        scrap=pool.scrap if pool else 0.0,
        scrap_price=numbers.prices.first_of(f"{path}.scrapped"),
        in_transit=ceil(2 * in_transit + 5 * sqrt(in_transit) + 5),
    )
