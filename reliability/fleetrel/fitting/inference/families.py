"""The laws that can be fitted. Each is the sensor that a simulation draws from, plus its density."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
from scipy import special

from fleetrel import sensors
from fleetrel.errors import InputError, suggest
from fleetrel.sensors.sources import Floats

RATIOS = frozenset({"shape", "sigma", "life_factor", "restoration", "rejuvenation"})
"""The parameters that have no unit."""


@dataclass(frozen=True)
class LawFamily:
    """A kind of law, whose parameters are to be found."""

    name: str
    parameters: tuple[str, ...]
    """Named as in a scenario file. All are positive."""
    sensor: Callable[..., sensors.Sensor]
    log_density: Callable[..., Floats]
    like_weibull: Callable[[float, float], tuple[float, ...]]
    """Parameters that roughly match a Weibull law's shape and scale, from which a search starts."""
    known: dict[str, float] = field(default_factory=dict)
    """The parameters that are given, and so not fitted."""

    @property
    def free(self) -> tuple[str, ...]:
        """The parameters that are fitted."""
        return tuple(name for name in self.parameters if name not in self.known)


def _exponential(x: Floats, mean: float) -> Floats:
    return -x / mean - math.log(mean)


def _weibull(x: Floats, shape: float, scale: float) -> Floats:
    power = shape * np.log(x / scale)
    return np.asarray(np.log(shape / x) + power - np.exp(power))


def _gaussian(x: Floats, centre: float, sd: float) -> Floats:
    return -0.5 * ((x - centre) / sd) ** 2 - math.log(sd * math.sqrt(2 * math.pi))


def _lognormal(x: Floats, median: float, sigma: float) -> Floats:
    return np.asarray(_gaussian(np.log(x), math.log(median), sigma) - np.log(x))


def _gamma(x: Floats, shape: float, scale: float) -> Floats:
    return np.asarray(shape * np.log(x / scale) - x / scale - np.log(x) - special.gammaln(shape))


def _normal(x: Floats, mean: float, sd: float) -> Floats:
    return np.asarray(_gaussian(x, mean, sd) - special.log_ndtr(mean / sd))


def _gamma_like(shape: float, scale: float) -> tuple[float, float]:
    matched = max(shape, shape**1.8)
    return matched, scale / matched


LAWS = {
    law.name: law
    for law in (
        LawFamily("exponential", ("mean",), sensors.Exponential, _exponential, lambda _, scale: (scale,)),
        LawFamily("weibull", ("shape", "scale"), sensors.Weibull, _weibull, lambda shape, scale: (shape, scale)),
        LawFamily("lognormal", ("median", "sigma"), sensors.Lognormal, _lognormal, lambda k, scale: (scale, 1.3 / k)),
        LawFamily("gamma", ("shape", "scale"), sensors.Gamma, _gamma, _gamma_like),
        LawFamily(
            "normal", ("mean", "sd"), sensors.truncated_normal, _normal, lambda shape, scale: (scale, scale / shape)
        ),
    )
}
"""In order of preference, where the data can't tell them apart."""


@dataclass(frozen=True)
class Method:
    """What the user asked of a fit. None leaves the choice to the data."""

    law: str | None = None
    confidence: float = 0.95
    kijima: int | None = None
    shape: float | None = None
    """A known Weibull shape."""

    @property
    def families(self) -> list[LawFamily]:
        """The laws to try. Weibull's is always one, since it judges wear-out."""
        if self.shape is not None:
            return [replace(LAWS["weibull"], known={"shape": float(self.shape)})]
        return [law for law in LAWS.values() if self.law in (None, law.name) or law.name == "weibull"]

    def __post_init__(self) -> None:
        if self.law is not None and self.law not in LAWS:
            raise InputError(f"there is no law '{self.law}' to fit; {suggest(self.law, LAWS)}")
        if not (isinstance(self.confidence, float) and 0.5 <= self.confidence < 1):
            raise InputError(f"`confidence` must be from 0.5 to below 1, such as 0.95, not {self.confidence!r}")
        if self.shape is not None and not (isinstance(self.shape, int | float) and 0.1 <= self.shape <= 50):
            raise InputError(f"`shape` must be a Weibull shape from 0.1 to 50, not {self.shape!r}")
        if self.shape is not None and self.law not in (None, "weibull"):
            raise InputError(f"`shape` is the Weibull law's, and `law` is {self.law}; leave out one of them")
        if self.kijima not in (None, 1, 2):
            raise InputError(f"`kijima` must be 1 or 2, not {self.kijima!r}")
