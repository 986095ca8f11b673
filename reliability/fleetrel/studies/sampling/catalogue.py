"""The metrics of one study: those built in, a user's formulas, single elements' figures and processes' records."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from fleetrel.engines.on_simpy import UserProcess
from fleetrel.errors import InputError, suggest
from fleetrel.scenario import Scenario
from fleetrel.studies.sampling.formulas import formula_metric, linearise
from fleetrel.studies.sampling.metrics import (
    DEPRECIATED,
    HORIZON_METRICS,
    METRICS,
    ONLY_WITH,
    RECORDED,
    WEEKDAYS,
    Metric,
    find_metric,
    metric_named,
    recorded,
    split_figure,
)
from fleetrel.studies.sampling.totals import SUBJECT_FIGURES, SYSTEM_FIGURES

Formulas = Mapping[str, Callable[[Any], float]]
"""By name, functions such as `lambda r: r.cost / r.road_calls`."""
_FIGURES = {
    "elements": (*SUBJECT_FIGURES, "failed_hours"),
    "services": (*SUBJECT_FIGURES, "on_time"),
    "systems": SYSTEM_FIGURES,
    "fleet": ("on_time",),
}


class Catalogue:
    def __init__(
        self, scenarios: Sequence[Scenario], formulas: Formulas | None = None, processes: Sequence[UserProcess] = ()
    ) -> None:
        if not (isinstance(processes, Sequence) and all(map(callable, processes))):
            raise InputError("give processes as a list of functions of (env, depot), such as [recall]")
        self.scenarios, self.processes = scenarios, tuple(processes)
        unused = {name for name, key in ONLY_WITH.items() if not any(getattr(known, key) for known in scenarios)}
        self.reported = {name: metric for name, metric in HORIZON_METRICS.items() if name not in unused}
        """All that cover the horizon. An element's figure joins them once it has been asked for."""
        if not isinstance(formulas, Mapping | None):
            raise InputError('give metrics by name, such as {"cost_per_call": lambda r: r.cost / r.road_calls}')
        for name, formula in (formulas or {}).items():
            if not (isinstance(name, str) and name.isidentifier() and callable(formula)) or name in METRICS:
                raise InputError(f"metrics: {name!r} needs a function, and a new name of letters, digits and _")
            self.reported[name] = formula_metric(name, formula, bool(processes))

    @property
    def figures(self) -> tuple[str, ...]:
        """The totals of single elements, services and weekdays that have been asked for."""
        totals = (name for metric in self.reported.values() for name in metric.totals)
        return tuple(name for name in totals if "." in name and not name.startswith(RECORDED))

    @property
    def can_be_repriced(self) -> bool:
        """Whether one run gives every metric at other prices. The cost of a single element needs its own."""
        return not any(metric_named(name).unit == "¤" for name in self.figures)

    def find(self, name: str) -> Metric:
        """Return the metric that a user names, and report it from now on."""
        section, subject, figure = split_figure(name := str(name))
        if section:
            _require(subject, [key for known in self.scenarios for key in getattr(known, section)], f"in {section}")
            _require(figure, _FIGURES[section], f"among the figures of {subject}")
        elif name.startswith("pull_out."):
            _require(name.removeprefix("pull_out."), WEEKDAYS, "among the weekdays")
        elif name not in ONLY_WITH and not (name.endswith(DEPRECIATED) and metric_named(name).is_cost):
            if self.processes and name not in METRICS:  # only a run can tell what they record
                return self.reported.setdefault(name, recorded(name))
            return find_metric(name, METRICS | self.reported)
        return self.reported.setdefault(name, metric_named(name))

    def learn(self, records: Iterable[str]) -> None:
        """Add the names that processes have recorded, and refuse any that was asked for and isn't among them."""
        found = {name: recorded(name) for name in sorted(records)}
        for name, metric in found.items():
            if self.reported.setdefault(name, metric) != metric or name in METRICS or split_figure(name)[0]:
                raise InputError(f"a process records '{name}', which is already a metric; give it another name")
        known = [*(name for name, metric in self.reported.items() if not metric.top.startswith(RECORDED)), *found]
        known += ONLY_WITH
        for used in (used for metric in list(self.reported.values()) for used in made_of(metric)):
            if used.name not in known:
                raise InputError(
                    f"there is no metric '{used.name}', and no process has recorded it (record 0 at the start, if it "
                    f"is rare); {suggest(used.name, known)}"
                )


def made_of(metric: Metric) -> list[Metric]:
    """Return a `metric` itself or, for a formula, those that it uses."""
    return list(linearise(metric, lambda _: 1.0)[1]) if metric.formula else [metric]


def _require(name: str, known: Iterable[str], where: str) -> None:
    if name not in known:
        raise InputError(f"there is no '{name}' {where}; {suggest(name, known)}")
