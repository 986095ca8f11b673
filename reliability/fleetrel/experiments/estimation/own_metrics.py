"""Metrics that a user names: a function of the built-in ones, or a figure of one element or service."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from fleetrel.errors import InputError, suggest
from fleetrel.experiments.estimation.batches import split_figure
from fleetrel.experiments.estimation.metrics import HORIZON_METRICS, METRICS, Metric, find_metric, metric_named
from fleetrel.experiments.estimation.totals import SUBJECT_FIGURES
from fleetrel.scenario import Scenario

Formulas = Mapping[str, Callable[[Any], float]]
"""By name, functions such as `lambda r: r.cost / r.road_calls`."""
Lookup = Callable[[Metric], float]
_NUDGE = 1e-6


class Catalogue:
    """The metrics of one study."""

    def __init__(self, scenarios: Sequence[Scenario], formulas: Formulas | None = None) -> None:
        self._scenarios = scenarios
        self.reported = dict(HORIZON_METRICS)
        """All that cover the horizon. An element's figure joins them once it has been asked for."""
        if not isinstance(formulas, Mapping | None):
            raise InputError('give metrics by name, such as {"cost_per_call": lambda r: r.cost / r.road_calls}')
        for name, formula in (formulas or {}).items():
            if not (isinstance(name, str) and name.isidentifier() and callable(formula)) or name in METRICS:
                raise InputError(f"metrics: {name!r} needs a function, and a new name of letters, digits and _")
            self.reported[name] = replace(metric_named(name), formula=formula)

    @property
    def figures(self) -> tuple[str, ...]:
        return tuple(name for name in self.reported if "." in name)

    def find(self, name: str) -> Metric:
        if str(name).startswith(("elements.", "services.")):
            section, subject, figure = split_figure(name)
            _require(subject, [key for each in self._scenarios for key in getattr(each, section)], f"in {section}")
            _require(figure, SUBJECT_FIGURES, f"among the figures of {subject}")
            return self.reported.setdefault(name, metric_named(name))
        return find_metric(name, METRICS | self.reported)


def _require(name: str, known: Iterable[str], where: str) -> None:
    if name not in known:
        raise InputError(f"there is no '{name}' {where}; {suggest(name, known)}")


class _Figures:
    """What a formula is given: each built-in metric, as an attribute."""

    def __init__(self, lookup: Lookup) -> None:
        self._lookup = lookup

    def __getattr__(self, name: str) -> float:
        _require(name, HORIZON_METRICS, "among the metrics that a function can use")
        return self._lookup(HORIZON_METRICS[name])


def evaluate(metric: Metric, lookup: Lookup) -> float:
    """A formula's value, where `lookup` gives each built-in metric's. Undefined where it divides by 0."""
    assert metric.formula is not None
    try:
        with suppress(ZeroDivisionError):
            return float(metric.formula(_Figures(lookup)))
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"the metric '{metric.name}' raised {error!r}") from error
    return math.nan


def linearise(metric: Metric, lookup: Lookup) -> tuple[float, dict[Metric, float]]:
    """A formula's value, and its slope along each metric that it uses."""
    used: dict[Metric, float] = {}
    value, slopes = evaluate(metric, lambda each: used.setdefault(each, lookup(each))), {}
    for each, mean in used.items():
        step = _NUDGE * (abs(mean) or 1.0)
        nudged = used | {each: mean + step}
        slopes[each] = (evaluate(metric, lambda other, at=nudged: at.get(other) or lookup(other)) - value) / step  # type: ignore[misc]
    return value, slopes
