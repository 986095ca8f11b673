"""Parametric laws. Each takes the parameters that a scenario file may give.

Any with a spread can be given by its `mean` with its `sd`, or with its `cv`, which is sd ÷ mean.
"""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy import special

from fleetrel.errors import SensorError
from fleetrel.sensors.base import CutAtZero, Sensor, slightly_cut
from fleetrel.sensors.parameters import Amount, Rate, given_as, require_positive
from fleetrel.sensors.sources import Floats, Seed, Source, source_of

_BY_SHAPE = ("shape and scale", "shape and mean")
BY_MOMENTS = ("mean and cv", "mean and sd")


@dataclass(frozen=True)
class Constant(Sensor):
    """Always the same `value`."""

    value: float

    @property
    def upper(self) -> float:
        return self.value

    @property
    def corners(self) -> tuple[float]:
        return (self.value,)

    @property
    def mean(self) -> float:
        return self.value

    @property
    def fixed(self) -> bool:
        return True

    def hazard(self, x: Floats) -> Floats:
        return np.where(x < self.value, 0.0, np.inf)

    def at_hazard(self, h: Floats) -> Floats:
        return np.full(h.shape, self.value, dtype=float)


@dataclass(frozen=True, init=False)
class Exponential(Sensor):
    """A constant failure rate. Give its `mean`, or its `rate`, which is 1 ÷ mean."""

    scale: float

    def __init__(self, mean: Amount | None = None, *, rate: Rate | None = None) -> None:
        given = given_as(("mean", "rate"), mean=mean, rate=rate)
        self._keep(scale=given.get("mean") or 1 / given["rate"])

    @property
    def mean(self) -> float:
        return self.scale

    @property
    def rate(self) -> float:
        return 1 / self.scale

    def hazard(self, x: Floats) -> Floats:
        return np.maximum(x, 0.0) / self.scale

    def at_hazard(self, h: Floats) -> Floats:
        return self.scale * h


@dataclass(frozen=True, init=False)
class Weibull(Sensor):
    """Give `shape` with `scale` or `mean`; or `mean` with `cv` or `sd`.

    Args:
        shape: Above 1 for wear-out, and below 1 for early failures.
        scale: The age past `location` by which 63% have failed.
        location: The age before which none fails.
        mean: Of the value itself, so with `location` included.
        cv: The value's sd ÷ its mean.
        sd: The value's standard deviation.
    """

    shape: float
    scale: float
    location: float

    def __init__(
        self,
        shape: float | None = None,
        scale: Amount | None = None,
        location: Amount = 0.0,
        *,
        mean: Amount | None = None,
        cv: float | None = None,
        sd: Amount | None = None,
    ) -> None:
        given = given_as((*_BY_SHAPE, *BY_MOMENTS), shape=shape, scale=scale, mean=mean, cv=cv, sd=sd)
        if mean is not None:
            if mean <= location:
                raise SensorError("mean includes location, so it must be the larger")
            shape = shape or _weibull_shape(given["sd"] / (mean - location))
            scale = (mean - location) / float(special.gamma(1 + 1 / shape))
            require_positive(scale=scale)
        self._keep(shape=shape, scale=scale, location=location)

    def hazard(self, x: Floats) -> Floats:
        return (np.maximum(x - self.location, 0.0) / self.scale) ** self.shape

    def at_hazard(self, h: Floats) -> Floats:
        return self.location + self.scale * h ** (1 / self.shape)


@dataclass(frozen=True, init=False)
class Lognormal(Sensor):
    """Give `median` and `sigma`, the sd of the logarithm; or the value's own `mean` with its `cv` or `sd`."""

    median: float
    sigma: float

    def __init__(
        self,
        median: Amount | None = None,
        sigma: float | None = None,
        *,
        mean: Amount | None = None,
        cv: float | None = None,
        sd: Amount | None = None,
    ) -> None:
        given = given_as((*BY_MOMENTS, "median and sigma"), median=median, sigma=sigma, mean=mean, cv=cv, sd=sd)
        if mean is not None:
            spread = math.log1p((given["sd"] / mean) * (given["sd"] / mean))
            median, sigma = mean * math.exp(-spread / 2), math.sqrt(spread)
            require_positive(median=median, sigma=sigma)
        self._keep(median=median, sigma=sigma)

    def hazard(self, x: Floats) -> Floats:
        return np.asarray(-special.log_ndtr(-np.log(x / self.median) / self.sigma))

    def at_hazard(self, h: Floats) -> Floats:
        return np.asarray(self.median * np.exp(-self.sigma * special.ndtri_exp(-h)))


@dataclass(frozen=True, init=False)
class _Bell(Sensor):
    """A law that is symmetric about its mean."""

    centre: float
    sd: float

    @property
    def mean(self) -> float:
        return self.centre

    @cached_property
    def in_scenario(self) -> Sensor:
        return slightly_cut(self, "this normal law")


class Normal(_Bell):
    """Give its `mean`, with its `sd` or `cv`. A scenario cuts it off at zero, if that moves its mean by 1% or less."""

    def __init__(self, mean: Amount, sd: Amount | None = None, *, cv: float | None = None) -> None:
        self._keep(centre=mean, sd=given_as(BY_MOMENTS, ("mean",), mean=mean, cv=cv, sd=sd)["sd"])

    def hazard(self, x: Floats) -> Floats:
        return np.asarray(-special.log_ndtr((self.centre - x) / self.sd))

    def at_hazard(self, h: Floats) -> Floats:
        return np.asarray(self.centre - self.sd * special.ndtri_exp(-h))


class TwelveUniformNormal(_Bell):
    """The textbook's near-normal law: twelve uniforms less six, scaled to a `mean` and `sd`. It stays within 6 sd."""

    def __init__(self, mean: float, sd: float) -> None:
        require_positive(sd=sd)
        self._keep(centre=mean, sd=sd)

    @property
    def lower(self) -> float:
        return min(self.centre - 6 * self.sd, 0.0)

    @property
    def upper(self) -> float:
        return self.centre + 6 * self.sd

    def sample(self, count: int, source: Source | Seed = None, *, seed: Seed = None) -> Floats:
        uniforms = source_of(source, seed)(12 * count).reshape(count, 12)
        return np.asarray(self.centre + self.sd * (uniforms.sum(axis=1) - 6))

    def hazard(self, x: Floats) -> Floats:
        # Irwin and Hall's sum, taken from the nearer end.
        z = (x - self.centre) / self.sd
        depth, k = np.maximum(6 - np.abs(z), 0.0)[..., None], np.arange(7)
        terms = (-1.0) ** k * special.comb(12, k) * np.maximum(depth - k, 0.0) ** 12
        tail = terms.sum(axis=-1) / math.factorial(12)
        return np.asarray(np.where(z > 0, -np.log(tail), -np.log1p(-tail)))


@dataclass(frozen=True, init=False)
class Gamma(Sensor):
    """Give `shape` with `scale` or `mean`, which is shape × scale; or `mean` with `cv` or `sd`."""

    shape: float
    scale: float
    lower = 0.0

    def __init__(
        self,
        shape: float | None = None,
        scale: Amount | None = None,
        *,
        mean: Amount | None = None,
        cv: float | None = None,
        sd: Amount | None = None,
    ) -> None:
        given = given_as((*_BY_SHAPE, *BY_MOMENTS), shape=shape, scale=scale, mean=mean, cv=cv, sd=sd)
        if mean is not None:
            shape = shape or (mean / given["sd"]) * (mean / given["sd"])
            require_positive(shape=shape)
            scale = mean / shape
        self._keep(shape=shape, scale=scale)

    def hazard(self, x: Floats) -> Floats:
        a, z = self.shape, x / self.scale
        below, above = special.gammainc(a, z), special.gammaincc(a, z)
        fraction = z + 1 - a + (a - 1) / (z + 3 - a + 2 * (a - 2) / (z + 5 - a))  # where survival underflows
        far = z - a * np.log(z) + special.gammaln(a) + np.log(fraction)
        return np.asarray(np.where(below < 0.5, -np.log1p(-below), np.where(above > 1e-300, -np.log(above), far)))

    def at_hazard(self, h: Floats) -> Floats:
        lower = special.gammaincinv(self.shape, -np.expm1(-h))
        values = self.scale * np.where(h < 0.5, lower, special.gammainccinv(self.shape, np.exp(-h)))
        values[h > 600] = super().at_hazard(h[h > 600])
        return np.asarray(values)


@lru_cache(maxsize=1024)  # the cut is judged from a table, which a scenario's variants then share
def normal(mean: Amount, sd: Amount | None = None, cv: float | None = None) -> Sensor:
    """`Normal` as a scenario file has it: cut off at zero, and refused where that makes it another law."""
    return Normal(mean, sd, cv=cv).in_scenario


def truncated_normal(mean: float, sd: float) -> Sensor:
    """The positive part of a normal law that has this `mean` and `sd` before it is cut."""
    return CutAtZero(Normal(mean, sd))


def _weibull_shape(cv: float) -> float:
    """The root of 1 + cv² = Γ(1 + 2/shape) ÷ Γ(1 + 1/shape)², by bisection."""
    if not 1e-4 <= cv <= 1e4:
        raise SensorError(f"a Weibull law's cv must be from 0.0001 to 10,000, not {cv:g}")
    low, high = 0.01, 1e5
    for _ in range(60):
        shape = math.sqrt(low * high)
        too_wide = math.lgamma(1 + 2 / shape) - 2 * math.lgamma(1 + 1 / shape) > math.log1p(cv * cv)
        low, high = (shape, high) if too_wide else (low, shape)
    return shape
