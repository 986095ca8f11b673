"""What a fit finds for one law, and for one group of lives."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np
import pandas as pd

from fleetrel.fitting.inference.families import LAWS
from fleetrel.sensors import InUnit, Sensor
from fleetrel.sensors.sources import Floats


@dataclass(frozen=True)
class ParameterEstimate:
    """A parameter's best value, and its interval."""

    value: float
    low: float
    high: float
    error: float
    """The standard error of the value's natural log or, for restoration, of the value itself."""

    def __str__(self) -> str:
        return f"{self.value:.3g} ({self.low:.3g} to {self.high:.3g})"


@dataclass(frozen=True)
class LawFit:
    """One candidate law."""

    law: str
    values: dict[str, float] = field(default_factory=dict)
    """The law's parameters, and any `life_factor` and `restoration`. Empty if it could not be fitted."""
    log_likelihood: float = float("nan")
    kijima: int | None = None
    problem: str | None = None
    """Why it could not be fitted, or can't stand in a scenario."""

    @property
    def parameters(self) -> dict[str, float]:
        return {name: value for name, value in self.values.items() if name in LAWS[self.law].parameters}

    @property
    def aic(self) -> float:
        """Akaike's information criterion. Lower is better."""
        return 2 * len(self.values) - 2 * self.log_likelihood

    @property
    def sensor(self) -> Sensor | None:
        """With no unit. None if the law could not be fitted."""
        return LAWS[self.law].sensor(*self.parameters.values()) if self.values else None


@dataclass(frozen=True, eq=False)
class GroupFit:
    """The law chosen for one group, with its uncertainty, its rivals and the data's own curves."""

    name: str
    unit: str | None
    failures: int
    censored: int
    chosen: LawFit
    candidates: tuple[LawFit, ...]
    """Best AIC first; those that could not be fitted last."""
    estimates: dict[str, ParameterEstimate]
    correlations: tuple[tuple[str, str, float], ...]
    weibull_shape: ParameterEstimate | None
    restorations: dict[int, ParameterEstimate]
    """By Kijima model. Empty where restoration was not estimated."""
    kaplan_meier: pd.DataFrame = field(repr=False)
    probability_plot: pd.DataFrame = field(repr=False)
    notes: tuple[str, ...] = ()
    role: str = "life"
    """`life`, `rate`, `new parts`, `refurbished parts`, or an option's time, such as `repair time`.

    A `rate` is of failures per vehicle, whatever its parts' ages: constant, or a power of the vehicle's age.
    """

    @classmethod
    def without_curves(
        cls, name: str, unit: str | None, law: str, estimates: dict[str, ParameterEstimate], log_likelihood: float
    ) -> "GroupFit":
        """A law that has no rivals, and no observed lives to draw."""
        fit = LawFit(law, {key: estimate.value for key, estimate in estimates.items()}, log_likelihood)
        survival = pd.DataFrame(columns=["age", "at_risk", "failures", "survival", "low", "high"], dtype=float)
        points = pd.DataFrame(columns=["age", "probability"], dtype=float)
        return cls(name, unit, 0, 0, fit, (fit,), estimates, (), None, {}, survival, points)

    def covariance(self, names: Sequence[str]) -> Floats:
        """Of the errors of the parameters with some `names`, which must include all that are correlated."""
        errors, matrix = np.array([self.estimates[name].error for name in names]), np.eye(len(names))
        for one, other, value in self.correlations:
            matrix[names.index(one), names.index(other)] = matrix[names.index(other), names.index(one)] = value
        return np.asarray(matrix * np.outer(errors, errors))

    @property
    def law(self) -> str:
        return self.chosen.law

    @property
    def parameters(self) -> dict[str, float]:
        return self.chosen.parameters

    @property
    def log_likelihood(self) -> float:
        return self.chosen.log_likelihood

    @property
    def life_factor(self) -> ParameterEstimate | None:
        """How long a refurbished part lasts, as a share of a new one's life."""
        return self.estimates.get("life_factor")

    @property
    def restoration(self) -> ParameterEstimate | None:
        """The share of its age that a repair takes off a part."""
        return self.estimates.get("restoration")

    @property
    def wears_out(self) -> bool:
        """Whether the data show wear-out: the Weibull shape's whole interval lies above 1."""
        return self.weibull_shape is not None and self.weibull_shape.low > 1

    @property
    def failed_at_one_age(self) -> bool:
        """Whether several parts failed, all at the age of the oldest, so that no law of wear has a best fit."""
        return self.failures > 1 and len(self.kaplan_meier) == 1 and self.weibull_shape is None

    @property
    def sensor(self) -> Sensor | InUnit:
        """The chosen law, in its unit."""
        sensor = LAWS[self.law].sensor(*self.parameters.values())
        return InUnit(sensor, self.unit) if self.unit else sensor


def correlations_of(names: Sequence[str], covariance: Floats) -> tuple[tuple[str, str, float], ...]:
    """Each pair of some parameters' `names`, with the correlation that their `covariance` gives."""
    errors = np.sqrt(np.diag(covariance))
    matrix = covariance / np.outer(errors, errors)
    return tuple((names[i], names[j], float(matrix[i, j])) for i, j in combinations(range(len(names)), 2))
