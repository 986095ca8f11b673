"""Profile-likelihood intervals, widened for few failures."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np
from scipy import special

from fleetrel.fitting.inference.estimates import ParameterEstimate, correlations_of
from fleetrel.fitting.inference.likelihood import Likelihood, angle_of
from fleetrel.fitting.inference.newton import Peak
from fleetrel.sensors.sources import Floats

_MANY_FAILURES = 500  # From here on the peak is a parabola, and its curvature gives the same interval.
_FARTHEST = 50.0


class Profile:
    """What a likelihood says about each of its parameters."""

    def __init__(self, likelihood: Likelihood, peak: Peak, confidence: float) -> None:
        assert peak.covariance is not None
        self.likelihood, self.peak, self.covariance = likelihood, peak, peak.covariance
        self.failures = likelihood.evidence.lives.failures
        self.limit = deviance_limit(self.failures, len(likelihood.names), confidence)

    def estimate(self, name: str) -> ParameterEstimate:
        """One parameter's value and interval."""
        if known := self.likelihood.law.known.get(name):
            return ParameterEstimate(known, known, known, 0.0)
        index = self.likelihood.names.index(name)
        if name == "restoration":
            return self._restoration()
        place, error = float(self.peak.point[index]), math.sqrt(self.covariance[index, index])
        low, high = (place + side * self._reach(index, side, error) for side in (-1, 1))
        return ParameterEstimate(math.exp(place), float(np.exp(low)), float(np.exp(high)), error)

    def correlations(self) -> tuple[tuple[str, str, float], ...]:
        """Each pair of parameters, with the correlation of their errors."""
        signs = np.ones(len(self.covariance))
        if self.likelihood.kijima:  # Restoration falls as its angle rises, in every other quadrant.
            signs[-1] = math.copysign(1.0, math.sin(2 * self.peak.point[-1]))
        return correlations_of(self.likelihood.names, self.covariance * np.outer(signs, signs))

    def _reach(self, index: int, side: int, error: float) -> float:
        """How far a coordinate can move to one side and stay in the interval."""
        near, far = 0.0, math.sqrt(self.limit) * error
        if self.failures >= _MANY_FAILURES:
            return far
        excess = self._excess(index)
        while excess(self.peak.point[index] + side * far) < 0:
            if far > _FARTHEST:
                return math.inf
            near, far = far, 1.5 * far
        return _root(lambda reach: excess(self.peak.point[index] + side * reach), near, far, 1e-4 * error)

    def _restoration(self) -> ParameterEstimate:
        """Its error is read from its interval, since curvature says nothing at 0 or 1."""
        value, excess = self.likelihood.values(self.peak.point)["restoration"], self._excess(-1)
        best = angle_of(value)
        near = 2 * math.sqrt(self.limit * self.covariance[-1, -1])

        def bound(end: float) -> float:
            inner = best
            for outer in (float(np.clip(end, best - near, best + near)), end):
                if excess(outer) > 0:
                    return math.sin(_root(excess, inner, outer, min(near / 200, 1e-3))) ** 2
                inner = outer
            return math.sin(end) ** 2

        low, high = bound(0.0), bound(math.pi / 2)
        reach = (high - low) / 2 if low > 0 and high < 1 else max(high - value, value - low)
        return ParameterEstimate(value, low, high, reach / math.sqrt(self.limit))

    def _excess(self, index: int) -> Callable[[float], float]:
        """A function of one coordinate: nearly straight on each side, and zero at the interval's ends."""
        peak = self.peak
        ridge: list[Floats] = [peak.point]
        trend = self.covariance[index] / self.covariance[index, index]

        @cache
        def excess(place: float) -> float:
            nearest = min(ridge, key=lambda point: abs(point[index] - place))
            starts = [nearest.copy(), nearest + trend * (place - nearest[index])]
            starts[0][index] = starts[1][index] = place
            top = self.likelihood.held(index, place, max(starts, key=self.likelihood))
            ridge.append(np.insert(top.point, index % len(nearest), place))
            return math.sqrt(np.clip(2 * (peak.log_likelihood - top.log_likelihood), 0, 1e6)) - math.sqrt(self.limit)

        return excess


def deviance_limit(failures: int, parameters: int, confidence: float) -> float:
    """The fall in twice the log-likelihood that bounds an interval.

    The usual chi-squared limit is too tight for few failures. One parameter takes Bartlett's correction for
    an exponential mean. More take the limit that gives Student's interval for a normal mean.
    """
    if parameters == 1:
        return float(special.chdtri(1, 1 - confidence)) * (1 + 1 / (6 * failures))
    freedom = max(failures - parameters + 1, 1)
    return failures * math.log1p(float(special.stdtrit(freedom, (1 + confidence) / 2)) ** 2 / freedom)


def _root(function: Callable[[float], float], inside: float, outside: float, tolerance: float) -> float:
    from scipy.optimize import brentq

    if function(inside) >= 0:
        return inside
    return float(brentq(function, inside, outside, xtol=tolerance))
