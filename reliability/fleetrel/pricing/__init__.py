"""Cost as quantities times prices. No rule but a cap reads a price, so a change of price seldom needs a new run.

Build a model with `build_model(scenario, usage=True)`, and run it on either engine. `quantities`
reads its rows, and `repriced` gives the prices at which another scenario would have paid for them.
"""

from fleetrel.model.setup import build_model, step_edges
from fleetrel.model.setup.prices import Item
from fleetrel.pricing.repricing import repriced
from fleetrel.pricing.usage import (
    Holdings,
    Quantities,
    VehicleValues,
    holdings,
    items_of,
    prices_of,
    quantities,
    vehicle_values,
)

__all__ = [
    "Holdings",
    "Item",
    "Quantities",
    "VehicleValues",
    "build_model",
    "holdings",
    "items_of",
    "prices_of",
    "quantities",
    "repriced",
    "step_edges",
    "vehicle_values",
]
