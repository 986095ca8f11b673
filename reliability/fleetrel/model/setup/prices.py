"""A scenario's price list. Every cost that the ledger books is some quantity of one of its items."""

from collections.abc import Iterator
from typing import NamedTuple

from fleetrel.model.accounts import categories
from fleetrel.model.accounts.categories import COST_CATEGORIES
from fleetrel.model.plan.values import Price
from fleetrel.model.plan.work import REFURBISHED
from fleetrel.model.setup.laws import ZERO, to_quantity_law
from fleetrel.scenario import Scenario
from fleetrel.scenario.keys.elements import Element, Mode
from fleetrel.scenario.keys.options import OPTIONS
from fleetrel.scenario.keys.vehicles import Resale, VehicleType
from fleetrel.scenario.keys.workshops import Workshop
from fleetrel.sensors import Sensor

FREE = Price(0.0, -1, True, ZERO)
"""Of what is never paid for, such as the work in a used vehicle's past."""
LABOUR = "costs.labour_per_hour"
_OPTION_UNITS = ("parts", "parts", "repairs")


class Item(NamedTuple):
    """Something that has a price."""

    key: str
    """The path of its price in the scenario. One whose price is worked out has a name like a path."""
    unit: str
    price: float
    """Of one unit, in the money of the horizon's start. Where it is drawn, the mean."""
    category: str
    subject: tuple[str, str] | None
    """The section and name of the element or service that it belongs to."""
    paths: tuple[str, ...]
    """The keys of the scenario that its price comes from. For most that is `key` alone."""
    sensor: Sensor | None
    """The law from which its price is drawn, if it is."""


class PriceList:
    """A scenario's items, and their prices in the rules' terms."""

    def __init__(self, scenario: Scenario) -> None:
        self.items = list_items(scenario)
        self._prices = {item.key: _to_price(item, number) for number, item in enumerate(self.items)}

    def first_of(self, *keys: str) -> Price:
        """The price under the first of some keys that is listed, such as a mode's and its element's."""
        return next((self._prices[key] for key in keys if key in self._prices), FREE)

    def __getitem__(self, key: str) -> Price:
        return self._prices[key]


def list_items(scenario: Scenario) -> tuple[Item, ...]:
    """With those whose price is 0 or unwritten, but for prices that stand in place of another."""
    items: list[Item] = []
    for name, element in scenario.elements.items():
        items += _of_element(name, element)
        dropped = None if element.refurbished else scenario.history.elements.get(name, element).refurbished
        if dropped:  # such parts may still be on used vehicles, and worth something
            items.append(
                _item(f"elements.{name}.refurbished.price", "parts", dropped.price, REFURBISHED, ("elements", name))
            )
        items += _of_shelves(name, element, scenario.costs.holding_per_year)
    for name, service in scenario.services.items():
        key, subject = f"services.{name}.price", ("services", name)
        items.append(_item(key, "services", service.price, categories.SERVICE_COST, subject))
    for name, vehicle in scenario.fleet.items():
        items += _of_vehicles(f"fleet.{name}", vehicle)
    return (*items, *_of_labour(scenario), *_of_whole_fleet(scenario))


def workshops_by_path(scenario: Scenario) -> dict[str, Workshop]:
    named = {f"workshops.{name}": workshop for name, workshop in scenario.workshops.items()}
    return named or {"workshop": scenario.workshop}


def _of_element(name: str, element: Element) -> Iterator[Item]:
    subject = ("elements", name)
    sections: dict[str, Element | Mode] = {f"elements.{name}": element}
    sections |= {f"elements.{name}.modes.{key}": mode for key, mode in element.modes.items()}
    for path, given in sections.items():
        for kind, option in enumerate(OPTIONS):
            job = getattr(given, option)
            if job is not None and (given is element or "price" in job.model_fields_set):
                yield _item(f"{path}.{option}.price", _OPTION_UNITS[kind], job.price, kind, subject)
        if (cost := given.failure_cost) is not None:
            yield _item(f"{path}.failure_cost", "failures", cost, categories.FAILURE_COST, subject)
    key, price = f"elements.{name}.cost_per_hour_failed", element.cost_per_hour_failed
    yield _item(key, "h", price, categories.FAILED_HOURS_COST, subject)


def _of_shelves(name: str, element: Element, holding_rate: float) -> Iterator[Item]:
    """A pool's parts are held at the price of new ones, and one that is scrapped costs the difference."""
    path, subject = f"elements.{name}", ("elements", name)
    for option in OPTIONS[:2]:
        job = getattr(element, option)
        if job is None or not job.shelved:
            continue
        is_pool = getattr(job, "turnaround", None) is not None
        valued_as = "new" if is_pool else option
        holding = holding_rate * getattr(element, valued_as).price
        paths = (f"{path}.{valued_as}.price", "costs.holding_per_year")
        yield _item(f"{path}.{option}.held", "part-years", holding, categories.HOLDING_COST, subject, paths)
        if not is_pool:
            yield _item(f"{path}.{option}.order_cost", "orders", job.order_cost, categories.ORDER_COST, subject)
        else:
            extra = max(element.new.price - job.price, 0.0)
            paths = (f"{path}.new.price", f"{path}.{option}.price")
            yield _item(f"{path}.{option}.scrapped", "parts", extra, categories.SCRAP_COST, subject, paths)


def _of_vehicles(path: str, vehicle: VehicleType) -> Iterator[Item]:
    """One that loses value with age is sold as a share of a new one."""
    sold_at = f"{path}.price" if isinstance(vehicle.resale, Resale) else f"{path}.resale"
    yield _item(f"{path}.price", "vehicles", vehicle.price, categories.VEHICLE_COST)
    yield _item(f"{path}.resale", "vehicles", vehicle.resale_at_new, categories.VEHICLE_COST, paths=(sold_at,))
    yield _item(f"{path}.cost_per_year", "vehicle-years", vehicle.cost_per_year, categories.OWNERSHIP_COST)
    yield _item(f"{path}.road_call.cost", "road calls", vehicle.road_call.cost, categories.ROAD_CALL_COST)
    for key, rate in vehicle.running_costs.items():
        yield _item(f"{path}.{key}", rate.unit.name, rate.number, categories.RUNNING_COST)


def _of_labour(scenario: Scenario) -> Iterator[Item]:
    rates: dict[str, float | None] = {LABOUR: scenario.costs.labour_per_hour}
    for path, workshop in workshops_by_path(scenario).items():
        rates[f"{path}.labour_per_hour"] = workshop.labour_per_hour
        for number, shift in enumerate(workshop.shifts):
            rates[f"{path}.shifts.{number}.labour_per_hour"] = shift.labour_per_hour
    return (_item(key, "h", rate, categories.LABOUR_COST) for key, rate in rates.items() if rate is not None)


def _of_whole_fleet(scenario: Scenario) -> Iterator[Item]:
    costs, guarantee = scenario.costs, scenario.guarantee
    yield _item("costs.downtime_per_hour", "h", costs.downtime_per_hour, categories.DOWNTIME_COST)
    yield _item("costs.shortfall_per_hour", "h", costs.shortfall_per_hour, categories.SHORTFALL_COST)
    yield _item("costs.bay_per_year", "bay-years", costs.bay_per_year, categories.BAY_COST)
    if guarantee:
        yield _item("guarantee.penalty_per_point", "points", guarantee.penalty_per_point, categories.PENALTIES)
    yield _item("charges", "¤", 1.0, categories.CHARGES, paths=())


def _item(
    key: str,
    unit: str,
    price: float,
    category: int,
    subject: tuple[str, str] | None = None,
    paths: tuple[str, ...] | None = None,
) -> Item:
    sources, sensor = (key,) if paths is None else paths, getattr(price, "sensor", None)
    return Item(key, unit, float(price), COST_CATEGORIES[category], subject, sources, sensor)


def _to_price(item: Item, number: int) -> Price:
    law = to_quantity_law(item.sensor) if item.sensor else ZERO
    return Price(item.price, number, item.sensor is None, law)
