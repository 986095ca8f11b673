"""Cost as quantities times prices. No rule but a cap reads a price, so a change of price seldom needs a new run.

Build a model with `build_model(scenario, usage=True)`, and run it on either engine. `quantities`
reads its rows, and `repriced` gives the prices at which another scenario would have paid for them.
"""

from fleetrel.model.setup.prices import Item
from fleetrel.pricing.repricing import repriced
from fleetrel.pricing.usage import holdings, prices_of, quantities

__all__ = ["Item", "holdings", "prices_of", "quantities", "repriced"]
