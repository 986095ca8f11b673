"""A user's own metric: a function of the others, such as `lambda r: r.cost / r.road_calls`.

A smooth one is applied to the estimates, so a ratio is a ratio of totals. One with a threshold in it,
such as `lambda r: r.availability >= 0.9`, is applied to each replication, and averaged.
"""

import math
import operator
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from fleetrel.errors import InputError, suggest
from fleetrel.sensors.sources import Floats
from fleetrel.studies.sampling.metrics import HORIZON_METRICS, METRICS, Metric, metric_named, recorded

Lookup = Callable[[Metric], float]
_NUDGE = 1e-6


class _Figures:
    """What a formula is given: each built-in or recorded metric, as an attribute."""

    def __init__(self, lookup: Lookup, with_records: bool) -> None:
        self._lookup, self._with_records = lookup, with_records

    def __getattr__(self, name: str) -> float:
        if self._with_records and name not in METRICS:
            return self._lookup(recorded(name))
        if name not in HORIZON_METRICS:
            hint = suggest(name, HORIZON_METRICS)
            raise InputError(f"there is no '{name}' among the metrics that a function can use; {hint}")
        return self._lookup(HORIZON_METRICS[name])


def formula_metric(name: str, formula: Callable[[Any], float], with_records: bool) -> Metric:
    """Make a metric of a function, by trying it once to see whether it has a threshold.

    Args:
        name: The metric's.
        formula: The function.
        with_records: Whether it may use what processes record.
    """
    metric, tests = replace(metric_named(name), formula=formula, may_use_records=with_records), list[object]()
    answer = _called(metric, lambda _: _Probe(0.5, tests, is_figure=True))
    if isinstance(answer, bool | np.bool_):
        return replace(metric, per_replication=True, unit="%", signed=False)
    return replace(metric, per_replication=bool(tests))


def linearise(metric: Metric, lookup: Lookup) -> tuple[float, dict[Metric, float]]:
    """Return a `metric`'s formula at the values that `lookup` gives, and its slope along each that it uses."""
    used: dict[Metric, float] = {}
    value, slopes = float(_called(metric, lambda other: used.setdefault(other, lookup(other)))), {}
    for moved, mean in used.items():
        step = _NUDGE * (abs(mean) or 1.0)
        nudged = used | {moved: mean + step}
        moved_value = _called(metric, lambda other, at=nudged: at.get(other) or lookup(other))  # type: ignore[misc]
        slopes[moved] = (float(moved_value) - value) / step
    return value, slopes


def in_each_replication(metric: Metric, values_of: Callable[[Metric], Floats], count: int) -> Floats:
    """Apply a `metric`'s formula to each of `count` replications, where `values_of` gives another metric's values."""
    column = cache(lambda used: values_of(used).tolist())
    return np.array([float(_called(metric, lambda used, i=i: column(used)[i])) for i in range(count)])  # type: ignore[misc]


def _called(metric: Metric, lookup: Lookup) -> Any:
    """A formula's answer. It is undefined where it divides by 0."""
    assert metric.formula is not None
    try:
        with suppress(ZeroDivisionError):
            answer = metric.formula(_Figures(lookup, metric.may_use_records))
            return answer if isinstance(answer, bool | np.bool_) else float(answer)
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"the metric '{metric.name}' raised {error!r}") from error
    return math.nan


class _Probe(float):
    """A number that notes each time it is compared, as by `>=`, `max` or `if`. So does all that is made from it."""

    _tests: list[object]
    _is_figure: bool

    def __new__(cls, value: float, tests: list[object], is_figure: bool = False) -> "_Probe":
        probe = super().__new__(cls, value)
        probe._tests, probe._is_figure = tests, is_figure
        return probe


def _compares(name: str) -> Callable[[_Probe, Any], bool]:
    def method(probe: _Probe, other: Any) -> bool:
        if other or not probe._is_figure:  # a figure tested against 0 only guards a division
            probe._tests.append(other)
        return bool(getattr(operator, name)(float(probe), float(other)))

    return method


def _computes(name: str) -> Callable[..., Any]:
    def method(probe: _Probe, *others: Any) -> Any:
        answer = getattr(float, name)(probe, *others)
        return _Probe(answer, probe._tests) if isinstance(answer, float) else answer

    return method


for _name in ("lt", "le", "gt", "ge"):
    setattr(_Probe, f"__{_name}__", _compares(_name))
for _name in ("add", "radd", "sub", "rsub", "mul", "rmul", "truediv", "rtruediv", "pow", "neg"):
    setattr(_Probe, f"__{_name}__", _computes(f"__{_name}__"))
