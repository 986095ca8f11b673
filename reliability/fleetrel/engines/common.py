"""What both engines share beyond the rules."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from fleetrel.errors import SimulationError
from fleetrel.model.setup import Model

Figures = NDArray[np.float64]
Halt = Callable[[], bool]
"""Asked now and then whether to give up."""


def loop_error(model: Model, subject: int) -> SimulationError:
    culprit = ".".join(model.subjects.get(subject, ("an element", "of the vehicles' past")))
    return SimulationError(
        f"{culprit} stops a vehicle thousands of times within an hour, so the run would never end; "
        "check the units of its life and intervals, and that its repairs aren't endless"
    )


@contextmanager
def located(seed: int, replication: Callable[[], int]) -> Iterator[None]:
    """Say in which replication an error came."""
    try:
        yield
    except SimulationError as error:
        first = error
        while isinstance(first.__cause__, SimulationError):  # SimPy raises a copy
            first = first.__cause__
        raise SimulationError(f"{error} (replication {replication()}, seed {seed})") from first.__cause__
