"""What both engines share beyond the rules."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from fleetrel.errors import SimulationError
from fleetrel.model.setup import Model

Figures = NDArray[np.float64]
Halt = Callable[[], bool]
"""Asked now and then whether to give up."""


def loop_error(model: Model, account: int) -> SimulationError:
    culprit = ".".join(model.subjects.get(account, ("an element", "of the vehicles' past")))
    return SimulationError(
        f"{culprit} stops a vehicle thousands of times within an hour, so the run would never end; "
        "check the units of its life and intervals, and that its repairs aren't endless"
    )


def in_replication(error: SimulationError, seed: int, replication: int) -> SimulationError:
    located = SimulationError(f"{error} (replication {replication}, seed {seed})")
    located.__cause__ = error.__cause__
    return located
