"""What both engines share beyond the rules."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from fleetrel.errors import RunawayError, SimulationError
from fleetrel.model.setup import Model
from fleetrel.scenario.values.units import YEAR

Figures = NDArray[np.float64]
Halt = Callable[[], bool]
"""Asked now and then whether to give up."""


def loop_error(model: Model, subject: int, now: float) -> RunawayError:
    """For a run that stopped at the time `now`. `subject` is the one that loops, or -1 for too many failures."""
    hours = max(now - model.plan.warm_up, 0.0)
    if subject < 0:
        return RunawayError(
            f"there are over {model.plan.most_failures:,.0f} failures in {hours / YEAR:.3g} years; "
            "check the units of lives, and that repairs don't leave parts failing ever faster",
            hours,
        )
    culprit = ".".join(model.subjects.get(subject, ("an element", "of the vehicles' past")))
    return RunawayError(
        f"{culprit} stops a vehicle thousands of times within an hour, so the run would never end; "
        "check the units of its life and intervals, and that its repairs aren't endless",
        hours,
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
        message = f"{error} (replication {replication()}, seed {seed})"
        if isinstance(error, RunawayError):
            raise RunawayError(message, error.hours) from None
        raise SimulationError(message) from first.__cause__
