"""Sources of uniform numbers on (0, 1], for sampling a sensor by hand."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fleetrel.errors import SensorError

Floats = NDArray[np.float64]
Source = Callable[[int], Floats]
"""Given a count, returns that many uniform numbers on (0, 1]."""
Seed = int | np.random.Generator | None

_IN_PLACE_OF_A_SEED: ContextVar[np.random.Generator | None] = ContextVar("generator", default=None)


@contextmanager
def drawing_from(generator: np.random.Generator | None) -> Iterator[None]:
    """Within this, whatever is sampled with no source or seed comes from the `generator`."""
    token = _IN_PLACE_OF_A_SEED.set(generator)
    try:
        yield
    finally:
        _IN_PLACE_OF_A_SEED.reset(token)


def default_source(seed: Seed = None) -> Source:
    """NumPy's generator. Without a `seed`, its numbers differ every time, or in a process are `depot.random`'s."""
    generator = np.random.default_rng(_IN_PLACE_OF_A_SEED.get() if seed is None else seed)
    return lambda count: 1.0 - generator.random(count)


def source_of(source: Source | Seed, seed: Seed) -> Source:
    if source is not None and seed is not None:
        raise SensorError("give a source or a seed, not both")
    return source if callable(source) else default_source(seed if source is None else source)


@dataclass(init=False)
class Congruential:
    """The textbook generator x' = (multiplier·x + increment) mod modulus. The defaults are Park and Miller's.

    It yields x / modulus, and 1 in place of 0. It is for reproducing worked examples: its period is short.

    Args:
        seed: The first x.
        multiplier: As in the formula.
        increment: As in the formula.
        modulus: As in the formula.
        state: Another generator's latest x, to go on from there in place of a seed.
    """

    state: int
    multiplier: int
    increment: int
    modulus: int

    def __init__(
        self,
        seed: int = 1,
        multiplier: int = 16807,
        increment: int = 0,
        modulus: int = 2**31 - 1,
        *,
        state: int | None = None,
    ) -> None:
        self.state = seed if state is None else state
        self.multiplier, self.increment, self.modulus = multiplier, increment, modulus
        if self.modulus < 2 or (self.increment == 0 and self.state % self.modulus == 0):
            raise SensorError("this generator would never leave 0; change its seed, increment or modulus")

    def __call__(self, count: int) -> Floats:
        numbers = np.empty(count)
        for i in range(count):
            self.state = (self.multiplier * self.state + self.increment) % self.modulus
            numbers[i] = self.state / self.modulus or 1.0
        return numbers
