"""A scenario's shelves, in the rules' terms: one for each stocked option at each store."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from math import ceil, sqrt

from fleetrel.model.plan.depot import VehicleType
from fleetrel.model.plan.work import OPTION_NAMES, Option, Supply
from fleetrel.model.rules.draws import key_of
from fleetrel.model.setup.context import Numbers
from fleetrel.model.setup.laws import ZERO, to_duration
from fleetrel.model.setup.prices import FREE
from fleetrel.scenario import Scenario
from fleetrel.scenario.checks.sizes import places_of
from fleetrel.scenario.keys.options import Refurbished

_Fitted = list[tuple[int, Option]]
"""For each type, its positions that may take an option, and that option."""


def list_shelves(scenario: Scenario) -> list[tuple[str, int, str]]:
    """Each one's element, kind of option and store. The top store's comes first."""
    return [
        (name, kind, store)
        for name, element in scenario.elements.items()
        for kind, option in enumerate((element.new, element.refurbished))
        if option and option.shelved
        for store in scenario.stock_by_store(option)
    ]


def build_supplies(scenario: Scenario, numbers: Numbers, types: tuple[VehicleType, ...]) -> Iterator[Supply]:
    """In the order of `list_shelves`."""
    places, fitted = places_of(scenario), defaultdict[tuple[str, int], _Fitted](list)
    for vehicles in types:
        for element in vehicles.elements:
            for option in element.options:
                fitted[element.name, option.kind].append((places[vehicles.name] * element.count, option))
    routes = {store: [store, *scenario.suppliers_of(store)] for store in scenario.stores}
    trips = {store: sum(scenario.stores[leg].transfer.mean for leg in route) for store, route in routes.items()}
    for name, kind in dict.fromkeys(shelf[:2] for shelf in numbers.shelves):
        levels = scenario.stock_by_store(getattr(scenario.elements[name], OPTION_NAMES[kind]))
        top = _top_supply(scenario, name, kind, numbers, fitted[name, kind])
        yield top
        for store in list(levels)[1:]:
            given = scenario.stores[store]
            yield replace(
                top,
                index=numbers.shelves[name, kind, store],
                store=store,
                is_supplied=True,
                supplier=numbers.shelves[name, kind, given.supplied_by or ""],
                transfer=to_duration(given.transfer),
                takes_time=top.takes_time or trips[store] > 0,
                key=key_of("shelf", name, kind, store),
                stock=levels[store],
                reorder_at=levels[store] - 1,
                in_transit=_most_in_transit(fitted[name, kind], given.transfer.mean),
            )


def _top_supply(scenario: Scenario, name: str, kind: int, numbers: Numbers, fitted: _Fitted) -> Supply:
    """A pool's scrapped parts are replaced by new ones, on the terms of those."""
    option = getattr(scenario.elements[name], OPTION_NAMES[kind])
    pool = option if isinstance(option, Refurbished) and option.turnaround else None
    bought, store = scenario.elements[name].new if pool else option, scenario.top_store
    stock, lead_time = scenario.stock_by_store(option)[store], to_duration(bought.lead_time)
    turnaround = to_duration(pool.turnaround if pool else None)
    path = f"elements.{name}.{OPTION_NAMES[kind]}"
    bought_path = f"elements.{name}.new" if pool else path
    return Supply(
        index=numbers.shelves[name, kind, store],
        store=store,
        top=numbers.shelves[name, kind, store],
        is_supplied=False,
        supplier=-1,
        transfer=ZERO,
        takes_time=lead_time.mean + turnaround.mean > 0,
        subject=numbers.subjects["elements", name],
        option=kind,
        key=key_of("shelf", name, kind),
        stock=stock,
        reorder_at=stock - 1 if option.reorder_at is None else option.reorder_at,
        value=numbers.prices[f"{bought_path}.price"],
        holding=numbers.prices[f"{path}.held"],
        lead_time=lead_time,
        order_price=FREE if bought.never_resupplied else numbers.prices.first_of(f"{bought_path}.order_cost"),
        circulates=pool is not None,
        counts_rebuilds=pool is not None and any(used.lives for _, used in fitted),
        turnaround=turnaround,
        benches=(pool.benches or 0) if pool else 0,
        scrap=pool.scrap if pool else 0.0,
        scrap_price=numbers.prices.first_of(f"{path}.scrapped"),
        in_transit=_most_in_transit(fitted, max(lead_time.mean, turnaround.mean)),
    )


def _most_in_transit(fitted: _Fitted, hours: float) -> int:
    mean = sum(count * min(hours / used.life.mean, 1.0) for count, used in fitted)
    return ceil(2 * mean + 5 * sqrt(mean) + 5)
