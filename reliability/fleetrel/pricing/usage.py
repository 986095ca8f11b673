"""What a model's replications used of each priced item, and what their vehicles are worth."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fleetrel.model.setup import Model
from fleetrel.model.setup.prices import Item
from fleetrel.sensors.sources import Floats


class Quantities(NamedTuple):
    """Each has a row for each replication, and a column for each item.

    A drawn price counts as its draw over its mean, and an hour of overtime as its multiple of pay.
    What is sold, or refunded under a warranty, counts as negative.
    """

    plain: Floats
    paid: Floats
    """Weighted for inflation. Times the prices, it adds up to `cost`."""
    present: Floats
    """The same, discounted. Times the prices, it adds up to `present_cost`."""
    weighted: Floats
    """The sum over steps of the step's weight times the paid quantity, or 0 with no weights."""


class Holdings(NamedTuple):
    """What is owned, by replication and item. Times the prices, each is money of the horizon's start."""

    fitted_at_start: Floats
    fitted_at_end: Floats
    """Parts on vehicles, each counted as the share of a life that it has left."""
    in_stock: Floats
    """At the end. A pool's parts count as new ones."""
    resale_at_end: Floats
    """Vehicles, each counted as the share of a new one's resale value that it has kept."""


class VehicleValues(NamedTuple):
    """What each vehicle is worth at the start, in units of its type's two items. The last axis is by vehicle."""

    names: tuple[str, ...]
    types: tuple[str, ...]
    price_items: NDArray[np.intp]
    resale_items: NDArray[np.intp]
    """The places among the items of its type's `price` and `resale`."""
    used: NDArray[np.bool_]
    """By replication, whether it came with a past."""
    resale_at_start: Floats
    """By replication. Times the price of its resale item, it is money."""


def items_of(model: Model) -> tuple[Item, ...]:
    """All that has a price, in the order of the columns of `quantities`.

    Args:
        model: Any model.
    """
    return model.items


def prices_of(model: Model) -> Floats:
    """Each item's price.

    Args:
        model: Any model.
    """
    return np.array([item.price for item in model.items])


def quantities(model: Model, rows: Floats) -> Quantities:
    """How much of each item some replications used over the horizon.

    Args:
        model: One that was built with `usage`.
        rows: Its figures, as an engine gives them.
    """
    return Quantities(*_columns(model, rows, "usage", Quantities._fields))


def holdings(model: Model, rows: Floats) -> Holdings:
    """The parts and vehicles behind `parts_value`, `stock_value` and `resale_value`.

    Args:
        model: One that was built with `usage`.
        rows: Its figures, as an engine gives them.
    """
    return Holdings(*_columns(model, rows, "holdings", Holdings._fields))


def vehicle_values(model: Model, rows: Floats) -> VehicleValues:
    """What each vehicle would fetch as the horizon starts, in the order of the fleet.

    Args:
        model: One that was built with `usage`.
        rows: Its figures, as an engine gives them.
    """
    types = model.plan.types
    sizes = [kind.size for kind in types]
    used, at_start = _columns(model, rows, "assets", ("used", "resale_at_start"))
    return VehicleValues(
        names=tuple(entry.name for kind in types for entry in kind.entries),
        types=tuple(kind.name for kind in types for _ in kind.entries),
        price_items=np.repeat([kind.ownership.purchase.item for kind in types], sizes),
        resale_items=np.repeat([kind.ownership.resale_at_new.item for kind in types], sizes),
        used=used > 0,
        resale_at_start=at_start,
    )


def _columns(model: Model, rows: Floats, block: str, names: tuple[str, ...]) -> list[Floats]:
    if not model.layout[block].count:
        raise ValueError("this model doesn't count usage; build it with usage=True")
    return [rows[:, model.layout[block].column(name)] for name in names]
