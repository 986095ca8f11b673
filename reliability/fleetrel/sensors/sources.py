"""Sources of uniform numbers on (0, 1], for sampling a sensor by hand."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fleetrel.errors import SensorError

Floats = NDArray[np.float64]
Source = Callable[[int], Floats]
"""Given a count, returns that many uniform numbers on (0, 1]."""


def default_source(seed: int = 1) -> Source:
    """NumPy's default generator."""
    generator = np.random.default_rng(seed)
    return lambda count: 1.0 - generator.random(count)


@dataclass
class Congruential:
    """The textbook generator x' = (multiplier·x + increment) mod modulus. The defaults are Park and Miller's.

    It yields x / modulus, and 1 in place of 0. It is for reproducing worked examples: its period is short.
    """

    state: int = 1
    multiplier: int = 16807
    increment: int = 0
    modulus: int = 2**31 - 1

    def __post_init__(self) -> None:
        if self.modulus < 2 or (self.increment == 0 and self.state % self.modulus == 0):
            raise SensorError("this generator would never leave 0; change its state, increment or modulus")

    def __call__(self, count: int) -> Floats:
        numbers = np.empty(count)
        for i in range(count):
            self.state = (self.multiplier * self.state + self.increment) % self.modulus
            numbers[i] = self.state / self.modulus or 1.0
        return numbers
