"""What a study is after: a metric to make least or most, within limits."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from fleetrel.errors import InputError
from fleetrel.scenario.values.measures import Measure
from fleetrel.scenario.values.natures import Nature, walk
from fleetrel.studies.deciding.constraints import Constraint, Constraints, parse_constraints
from fleetrel.studies.sampling.metrics import LONG_RUN_COST, METRICS, Metric
from fleetrel.studies.sampling.own_metrics import Catalogue
from fleetrel.studies.sampling.samples import Sample


@dataclass(frozen=True)
class Aim:
    metric: Metric
    maximize: bool
    constraints: Sequence[Constraint]
    catalogue: Catalogue

    @classmethod
    def of(
        cls,
        catalogue: Catalogue,
        metric: str | None,
        subject_to: Constraints,
        maximize: bool | None = None,
    ) -> "Aim":
        """From a study's arguments. With no `maximize`, the metric itself says which way is better."""
        chosen = catalogue.find(metric) if metric else _default_metric(catalogue)
        most = chosen.more_is_better if maximize is None else maximize
        return cls(chosen, most, parse_constraints(subject_to, catalogue), catalogue)

    @property
    def sign(self) -> int:
        """What turns the metric into a loss."""
        return -1 if self.maximize else 1

    @property
    def metrics(self) -> list[Metric]:
        return [self.metric, *(each.metric for each in self.constraints)]


def _default_metric(catalogue: Catalogue) -> Metric:
    """Long-run cost. Where nothing has a price, availability, and where nothing takes time either, failures."""
    scenarios = catalogue.scenarios
    if catalogue.processes or any(n is Nature.PRICE and value for each in scenarios for _, n, value in walk(each)):
        return LONG_RUN_COST
    durations = (value for each in scenarios for _, nature, value in walk(each) if nature is Nature.DURATION)
    return METRICS["availability" if any(isinstance(law, Measure) and law.mean for law in durations) else "failures"]


def require_defined(metric: Metric, samples: Sequence[Sample], where: str = "here") -> None:
    """A metric that is undefined in all of these can't rank them. One that waits for a failure may yet."""
    waiting = metric.between_events and any(sample.total(metric.top).any() for sample in samples)
    if not waiting and all(math.isnan(sample.mean(metric)) for sample in samples):
        raise InputError(f"{metric.name} is undefined {where}, as it would divide by 0: it is {metric.meaning}")


def net_of_value_left(metric: Metric) -> Metric | None:
    """A cost over the horizon, with the change in the parts' value counted. None for other metrics."""
    if metric.long_run or metric.numerator not in ("cost", "present_cost"):
        return None
    top = "net_cost" if metric.numerator == "cost" else "net_present_cost"
    return Metric(top, metric.label, metric.unit, metric.meaning, bottom=metric.bottom, signed=True)
