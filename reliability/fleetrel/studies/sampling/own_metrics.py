"""Metrics that a user names: a function of the others, a figure of one element or service, or a process's record."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from fleetrel.engines.on_simpy import UserProcess
from fleetrel.errors import InputError, suggest
from fleetrel.scenario import Scenario
from fleetrel.studies.sampling.metrics import (
    HORIZON_METRICS,
    METRICS,
    SECTIONS,
    Metric,
    find_metric,
    metric_named,
    split_figure,
)
from fleetrel.studies.sampling.totals import SUBJECT_FIGURES

Formulas = Mapping[str, Callable[[Any], float]]
"""By name, functions such as `lambda r: r.cost / r.road_calls`."""
Lookup = Callable[[Metric], float]
RECORDED = "recorded "
"""Comes before the name of a total that a user's process records."""
_FIGURES = {
    "elements": (*SUBJECT_FIGURES, "failed_hours"),
    "services": (*SUBJECT_FIGURES, "on_time"),
    "fleet": ("on_time",),
}
_NUDGE = 1e-6


class Catalogue:
    """The metrics of one study."""

    def __init__(
        self, scenarios: Sequence[Scenario], formulas: Formulas | None = None, processes: Sequence[UserProcess] = ()
    ) -> None:
        if not (isinstance(processes, Sequence) and all(map(callable, processes))):
            raise InputError("give processes as a list of functions of (env, depot), such as [recall]")
        self.scenarios, self.processes = scenarios, tuple(processes)
        self.reported = dict(HORIZON_METRICS)
        """All that cover the horizon. An element's figure joins them once it has been asked for."""
        if not isinstance(formulas, Mapping | None):
            raise InputError('give metrics by name, such as {"cost_per_call": lambda r: r.cost / r.road_calls}')
        for name, formula in (formulas or {}).items():
            if not (isinstance(name, str) and name.isidentifier() and callable(formula)) or name in METRICS:
                raise InputError(f"metrics: {name!r} needs a function, and a new name of letters, digits and _")
            self.reported[name] = replace(metric_named(name), formula=formula, may_use_records=bool(processes))

    @property
    def figures(self) -> tuple[str, ...]:
        """The totals of single elements and services that have been asked for."""
        return tuple(name for each in self.reported.values() for name in each.totals if is_figure(name))

    def find(self, name: str) -> Metric:
        if is_figure(str(name)):
            section, subject, figure = split_figure(name)
            _require(subject, [key for each in self.scenarios for key in getattr(each, section)], f"in {section}")
            _require(figure, _FIGURES[section], f"among the figures of {subject}")
            return self.reported.setdefault(name, metric_named(name))
        if self.processes and name not in METRICS:  # only a run can tell what they record
            return self.reported.setdefault(name, _recorded(name))
        return find_metric(name, METRICS | self.reported)

    def learn(self, records: Iterable[str]) -> None:
        """Add the names that processes have recorded, and refuse any that was asked for and isn't among them."""
        found = {name: _recorded(name) for name in sorted(records)}
        for name in found:
            if self.reported.setdefault(name, found[name]) != found[name] or name in METRICS or is_figure(name):
                raise InputError(f"a process records '{name}', which is already a metric; give it another name")
        known = [*(name for name, each in self.reported.items() if not each.top.startswith(RECORDED)), *found]
        for name in (name for each in list(self.reported.values()) for name in _names_in(each) if name not in known):
            raise InputError(
                f"there is no metric '{name}', and no process has recorded it (record 0 at the start, if it is "
                f"rare); {suggest(name, known)}"
            )


def is_figure(name: str) -> bool:
    """Whether a name is like `elements.engine.failures`."""
    return name.startswith(tuple(f"{section}." for section in SECTIONS))


def _recorded(name: str) -> Metric:
    return replace(metric_named(name), top=f"{RECORDED}{name}")


def _names_in(metric: Metric) -> list[str]:
    """Its own name or, for a formula, those that it uses."""
    return [each.name for each in linearise(metric, lambda _: 1.0)[1]] if metric.may_use_records else [metric.name]


def _require(name: str, known: Iterable[str], where: str) -> None:
    if name not in known:
        raise InputError(f"there is no '{name}' {where}; {suggest(name, known)}")


class _Figures:
    """What a formula is given: each built-in or recorded metric, as an attribute."""

    def __init__(self, lookup: Lookup, with_records: bool) -> None:
        self._lookup, self._with_records = lookup, with_records

    def __getattr__(self, name: str) -> float:
        if self._with_records and name not in METRICS:
            return self._lookup(_recorded(name))
        _require(name, HORIZON_METRICS, "among the metrics that a function can use")
        return self._lookup(HORIZON_METRICS[name])


def evaluate(metric: Metric, lookup: Lookup) -> float:
    """A formula's value, where `lookup` gives each built-in metric's. Undefined where it divides by 0."""
    assert metric.formula is not None
    try:
        with suppress(ZeroDivisionError):
            return float(metric.formula(_Figures(lookup, metric.may_use_records)))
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
