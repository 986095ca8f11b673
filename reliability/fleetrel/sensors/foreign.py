"""Sensors from other libraries' distributions: scipy.stats, lifelines, `reliability` and surpyval."""

import re
import warnings
from copy import copy
from dataclasses import dataclass
from functools import cached_property, partial
from inspect import ismethod
from typing import Any

import numpy as np

from fleetrel.errors import SensorError
from fleetrel.sensors.base import Sensor, first_where, slightly_cut
from fleetrel.sensors.combined import FirstOf, Mixture
from fleetrel.sensors.custom import REACH_FROM_ABOVE, REACH_FROM_BELOW, FromCdf, FromQuantile, Function, evaluate
from fleetrel.sensors.laws import Constant
from fleetrel.sensors.pointwise import Discrete
from fleetrel.sensors.sources import Floats
from fleetrel.sensors.table import HUGE

_QUANTILE_NAMES = ("ppf", "icdf", "quantile", "qf")
_HAZARD_NAMES = re.compile(r"c?hf|(at_|cumulative_)?hazard(_at_times)?", re.IGNORECASE)
_TAIL = 5.0
"""The hazard from which a law is read from above, where it can be."""
_TRIED_HAZARDS = np.geomspace(REACH_FROM_BELOW, REACH_FROM_ABOVE, 12)


@dataclass(frozen=True, eq=False)
class FromDistribution(Sensor):
    """A `distribution` with a quantile function. A scenario cuts it off at zero, as it does a normal law."""

    distribution: Any

    def __str__(self) -> str:
        family = getattr(self.distribution, "dist", self.distribution)
        return f"the sensor '{getattr(family, 'name', type(family).__name__)}'"

    @cached_property
    def reach(self) -> float:  # type: ignore[override]
        return self._tail[0]

    @property
    def lower(self) -> float:
        return self._quantile.lower

    @cached_property
    def in_scenario(self) -> Sensor:
        return slightly_cut(self, str(self))

    @property
    def upper(self) -> float:
        return self._quantile.upper

    def hazard(self, x: Floats) -> Floats:
        return np.maximum(self._own_hazard(x), 0.0) if self._knows_hazard else super().hazard(x)

    def at_hazard(self, h: Floats) -> Floats:
        from_above = self._tail[1]
        far = (h > _TAIL) & (from_above is not None)
        values = np.empty(h.shape)
        values[~far] = self._from_below.at_hazard(h[~far])
        if from_above and far.any():
            values[far] = from_above(h[far])
        return values

    def _method(self, *names: str) -> Function | None:
        return next((getattr(self.distribution, n) for n in names if hasattr(self.distribution, n)), None)

    @cached_property
    def _quantile(self) -> FromQuantile:
        quantile = self._method(*_QUANTILE_NAMES)
        assert quantile is not None
        return FromQuantile(quantile)

    @cached_property
    def _from_below(self) -> Sensor:
        return FromCdf(self.distribution.cdf, self.lower) if self._searches else self._quantile

    @property
    def _searches(self) -> bool:
        """Whether SciPy has no formula for the quantiles. It seeks them one by one, which is slow."""
        quantile = getattr(getattr(self.distribution, "dist", None), "_ppf", None)
        return getattr(quantile, "__qualname__", "") in ("rv_generic._ppf", "rv_continuous._ppf")

    @property
    def _knows_hazard(self) -> bool:
        return self._method("logsf", "logccdf", "Hf", "CHF") is not None

    def _own_hazard(self, x: Floats) -> Floats:
        if self._searches:  # its logsf would seek the median for each value
            return -np.log(evaluate(self.distribution.sf, x))
        if log_survival := self._method("logsf", "logccdf"):
            return -evaluate(log_survival, x)
        return evaluate(self._method("Hf") or partial(self.distribution.CHF, show_plot=False), x)

    @cached_property
    def _tail(self) -> tuple[float, Function | None]:
        """The way of finding values in the upper tail that stays right the farthest, and the hazard that it reaches.

        A library's inverse survival function often loses its digits there, without saying so.
        """
        best: tuple[float, Function | None] = (REACH_FROM_BELOW, None)
        if not self._knows_hazard or self.upper < HUGE:
            return best
        inverse = None if self._searches else self._method("isf", "iccdf")
        for way in [*([lambda h: evaluate(inverse, np.exp(-h))] if inverse else []), self._by_bisection]:
            if best[0] < REACH_FROM_ABOVE and (reach := self._reach_of(way)) > best[0]:
                best = reach, way
        return best

    def _by_bisection(self, h: Floats) -> Floats:
        start = self._quantile.at_hazard(np.array([_TAIL / 2]))
        return first_where(lambda x: (x > start) & ~np.less(self._own_hazard(np.maximum(x, start)), h), h.shape)

    def _reach_of(self, way: Function) -> float:
        try:
            with warnings.catch_warnings(action="ignore"):  # of the very faults that are looked for
                values = way(_TRIED_HAZARDS)
            before, after = (self._own_hazard(values * (1 + side * 1e-8)) for side in (-1, 1))
        except SensorError:
            return 0.0
        right = np.logical_and.accumulate(
            (before < _TRIED_HAZARDS) & (after > _TRIED_HAZARDS) & (after < 2 * _TRIED_HAZARDS)
        )
        return float(np.max(_TRIED_HAZARDS[right], initial=0.0))


@dataclass(frozen=True)
class _FromHazard(Sensor):
    """By a cumulative hazard function. Where that levels off, the rest never fail."""

    function: Function

    def hazard(self, x: Floats) -> Floats:
        hazards = evaluate(self.function, np.maximum(x, 1e-30))
        return np.where(np.isnan(hazards), np.where(x > 1, np.inf, 0.0), hazards)  # it overflowed, or underflowed


def as_sensor(law: object) -> Sensor:
    """A sensor from `law`: a sensor, another library's distribution or fitted model, or a quantile function."""
    if isinstance(law, Sensor):
        return law
    library = {base.__module__.partition(".")[0] for base in type(law).__mro__}
    if "lifelines" in library:
        return _from_lifelines(law)
    if "reliability" in library:
        return _from_reliability(law)
    if any(hasattr(law, name) for name in _QUANTILE_NAMES):
        return FromDistribution(law)
    if ismethod(law) and _HAZARD_NAMES.fullmatch(law.__name__):
        raise SensorError(f"{law.__name__} is no quantile function; give the distribution that it belongs to")
    if callable(law):
        return FromQuantile(law)
    raise SensorError(f"{law!r} is not a sensor, a distribution or a function of u")


def _from_lifelines(model: Any) -> Sensor:
    name = type(model).__name__
    if any(base.__name__ == "RegressionFitter" for base in type(model).__mro__):
        raise SensorError(f"{name} has a law for each set of covariates; fit one group with a model like WeibullFitter")
    if hasattr(model, "params_"):
        return _FromHazard(copy(model).cumulative_hazard_at_times)  # a copy, as the model may be fitted again
    if not hasattr(model, "survival_function_"):
        raise SensorError(f"{name} has no survival function; fit it first, or use a model like WeibullFitter")
    survival = model.survival_function_.iloc[:, 0]
    if survival.iloc[-1] > 1e-9:
        raise SensorError(
            f"{name} doesn't say when the last {survival.iloc[-1]:.1%} fail; fit a law, with a model like WeibullFitter"
        )
    return Discrete(survival.index.tolist(), (-np.diff(survival, prepend=1.0)).tolist())


def _from_reliability(law: Any) -> Sensor:
    """Its combined models find quantiles on a coarse grid, or leave out the parts that never fail."""
    match type(law).__name__:
        case "Mixture_Model":
            return Mixture(list(map(as_sensor, law.distributions)), list(law.proportions))
        case "Competing_Risks_Model":
            return FirstOf(list(map(as_sensor, law.distributions)))
        case "DSZI_Model":
            failing = as_sensor(law._DSZI_Model__base_distribution)
            return Mixture([Constant(0.0), failing, Constant(HUGE)], [law.ZI, law.DS - law.ZI, 1 - law.DS])
    if not hasattr(law, "quantile"):
        raise SensorError(f"{type(law).__name__} is not a distribution; give a fit's `.distribution`")
    return FromDistribution(law)


@dataclass(frozen=True)
class InUnit:
    """A sensor, with the unit of its values, ready to stand in a scenario."""

    sensor: Sensor
    unit: str


def sensor(law: object, unit: str) -> InUnit:
    """Plug a law into a scenario.

    Args:
        law: A `Sensor`, a function of u, or a distribution from scipy.stats, lifelines, `reliability` or surpyval.
        unit: Of its values, such as "km" or "h".
    """
    return InUnit(as_sensor(law), unit)
