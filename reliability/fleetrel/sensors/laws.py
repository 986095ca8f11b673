"""Parametric laws. The lower-case functions take the parameters that a scenario file may give."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from fleetrel.errors import SensorError
from fleetrel.sensors.base import Amount, Sensor, require_positive
from fleetrel.sensors.sources import Floats, Source, default_source


@dataclass(frozen=True)
class Constant(Sensor):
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


@dataclass(frozen=True)
class Weibull(Sensor):
    shape: float
    scale: float
    location: float = 0.0

    def __post_init__(self) -> None:
        require_positive(shape=self.shape, scale=self.scale)

    def hazard(self, x: Floats) -> Floats:
        return (np.maximum(x - self.location, 0.0) / self.scale) ** self.shape

    def at_hazard(self, h: Floats) -> Floats:
        return self.location + self.scale * h ** (1 / self.shape)


@dataclass(frozen=True)
class Lognormal(Sensor):
    median: float
    sigma: float

    def __post_init__(self) -> None:
        require_positive(median=self.median, sigma=self.sigma)

    def hazard(self, x: Floats) -> Floats:
        return np.asarray(-special.log_ndtr(-np.log(x / self.median) / self.sigma))

    def at_hazard(self, h: Floats) -> Floats:
        return np.asarray(self.median * np.exp(-self.sigma * special.ndtri_exp(-h)))


@dataclass(frozen=True)
class Normal(Sensor):
    """A normal law, truncated at zero. `centre` and `sd` are those before truncation."""

    centre: float
    sd: float

    def __post_init__(self) -> None:
        require_positive(mean=self.centre, sd=self.sd)

    @property
    def _log_kept(self) -> float:
        return float(special.log_ndtr(self.centre / self.sd))

    def hazard(self, x: Floats) -> Floats:
        return np.asarray(self._log_kept - special.log_ndtr((self.centre - x) / self.sd))

    def at_hazard(self, h: Floats) -> Floats:
        return np.asarray(np.maximum(self.centre - self.sd * special.ndtri_exp(self._log_kept - h), 0.0))


@dataclass(frozen=True)
class TwelveUniformNormal(Sensor):
    """The textbook's near-normal law: twelve uniforms less six, scaled. It never strays past 6 sd."""

    centre: float
    sd: float

    def __post_init__(self) -> None:
        require_positive(sd=self.sd)

    @property
    def upper(self) -> float:
        return self.centre + 6 * self.sd

    def sample(self, count: int, source: Source | None = None) -> Floats:
        uniforms = (source or default_source())(12 * count).reshape(count, 12)
        return np.asarray(self.centre + self.sd * (uniforms.sum(axis=1) - 6))

    def hazard(self, x: Floats) -> Floats:
        # Irwin and Hall's sum, taken from the nearer end. In a simulation, values below 0 become 0.
        z = (x - self.centre) / self.sd
        depth, k = np.maximum(6 - np.abs(z), 0.0)[..., None], np.arange(7)
        terms = (-1.0) ** k * special.comb(12, k) * np.maximum(depth - k, 0.0) ** 12
        tail = terms.sum(axis=-1) / math.factorial(12)
        return np.asarray(np.where(z > 0, -np.log(tail), -np.log1p(-tail)))


@dataclass(frozen=True)
class Gamma(Sensor):
    shape: float
    scale: float

    def __post_init__(self) -> None:
        require_positive(shape=self.shape, scale=self.scale)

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


def exponential(mean: Amount) -> Sensor:
    require_positive(mean=mean)
    return Weibull(1.0, mean)


def weibull(shape: float, scale: Amount | None = None, mean: Amount | None = None, location: Amount = 0.0) -> Sensor:
    require_positive(shape=shape)
    if mean is not None and location and mean <= location:
        raise SensorError("mean includes location, so it must be the larger")
    excess = None if mean is None else mean - location
    return Weibull(shape, _scale(scale, excess, float(special.gamma(1 + 1 / shape))), location)


def gamma(shape: float, scale: Amount | None = None, mean: Amount | None = None) -> Sensor:
    require_positive(shape=shape)
    return Gamma(shape, _scale(scale, mean, shape))


def lognormal(
    mean: Amount | None = None, sd: Amount | None = None, median: Amount | None = None, sigma: float | None = None
) -> Sensor:
    if median is not None and sigma is not None and mean is None and sd is None:
        return Lognormal(median, sigma)
    if mean is None or sd is None or median is not None or sigma is not None:
        raise SensorError("give mean and sd, or else median and sigma")
    require_positive(mean=mean, sd=sd)
    spread = math.log1p((sd / mean) * (sd / mean))
    return Lognormal(mean * math.exp(-spread / 2), math.sqrt(spread))


def normal(mean: Amount, sd: Amount) -> Sensor:
    law = Normal(mean, sd)
    z = mean / sd
    shift = math.exp(-z * z / 2) / math.sqrt(2 * math.pi) / special.ndtr(z) / z
    if shift > 0.01:
        raise SensorError(f"cutting this normal law off at zero moves its mean by {shift:.1%}; use lognormal or gamma")
    return law


def _scale(scale: float | None, mean: float | None, mean_per_scale: float) -> float:
    if scale is not None and mean is None:
        return scale
    if mean is None or scale is not None:
        raise SensorError("give one of scale and mean")
    require_positive(mean=mean)
    return mean / mean_per_scale
