"""What a model's replications used and owned of each priced item."""

from typing import NamedTuple

import numpy as np

from fleetrel.model.setup import Model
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


def _columns(model: Model, rows: Floats, block: str, names: tuple[str, ...]) -> list[Floats]:
    if not model.layout[block].count:
        raise ValueError("this model doesn't count usage; build it with usage=True")
    return [rows[:, model.layout[block].column(name)] for name in names]
