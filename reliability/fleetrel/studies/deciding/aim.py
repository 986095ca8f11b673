"""What a study is after: a metric to make least or most, within limits."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from fleetrel.errors import InputError
from fleetrel.scenario import Scenario
from fleetrel.scenario.values.measures import Measure
from fleetrel.scenario.values.natures import Nature, walk
from fleetrel.studies.deciding.constraints import Constraint, Constraints, parse_constraints
from fleetrel.studies.sampling.catalogue import Catalogue
from fleetrel.studies.sampling.metrics import DEPRECIATED, LONG_RUN_COST, Metric, metric_named
from fleetrel.studies.sampling.samples import Sample


@dataclass(frozen=True)
class Aim:
    metric: Metric
    maximize: bool
    constraints: Sequence[Constraint]
    catalogue: Catalogue
    horizon_reason: str = ""
    """Why it is a cost over the horizon, where the user didn't ask for that."""

    @classmethod
    def of(
        cls, catalogue: Catalogue, metric: str | None, subject_to: Constraints, maximize: bool | None = None
    ) -> "Aim":
        """Settle a study's arguments.

        Args:
            catalogue: Its metrics.
            metric: The one that the user named, if any.
            subject_to: The user's constraints.
            maximize: Default: the metric itself says which way is better.
        """
        name, reason = (metric, "") if metric else _default_metric(catalogue)
        chosen = catalogue.find(over_fixed_period(catalogue.scenarios, catalogue.find(name)).name)
        most = chosen.more_is_better if maximize is None else maximize
        return cls(chosen, most, parse_constraints(subject_to, catalogue), catalogue, reason)

    @property
    def sign(self) -> int:
        """What turns the metric into a loss."""
        return -1 if self.maximize else 1

    @property
    def metrics(self) -> list[Metric]:
        return [self.metric, *(constraint.metric for constraint in self.constraints)]


def over_fixed_period(scenarios: Sequence[Scenario], metric: Metric) -> Metric:
    """Return a `metric` with depreciation in it, where in some `scenarios` selling could be taken for saving."""
    resold = any(kind.resale_at_new for scenario in scenarios for kind in scenario.fleet.values())
    is_cash = metric.numerator in ("cost", "present_cost", "net_cost")
    return metric_named(metric.name + DEPRECIATED) if resold and is_cash else metric


def net_of_value_left(metric: Metric) -> Metric | None:
    """Return a cost over the horizon with the change in the parts' value counted, or None for another `metric`."""
    if not metric.numerator.startswith(("cost", "present_cost")):
        return None
    top = f"net_{metric.numerator}"
    return Metric(top, metric.label, metric.unit, metric.meaning, bottom=metric.bottom, signed=True)


def require_defined(metric: Metric, samples: Sequence[Sample], where: str = "here") -> None:
    """Refuse a `metric` that is undefined in all the `samples`, saying `where`. One that awaits a failure may pass."""
    tried = [sample for sample in samples if sample.count]
    waiting = metric.between_events and any(sample.total(metric.top).any() for sample in tried)
    if tried and not waiting and all(math.isnan(sample.mean(metric)) for sample in tried):
        raise InputError(f"{metric.name} is undefined {where}, as it would divide by 0: it is {metric.meaning}")


def _default_metric(catalogue: Catalogue) -> tuple[str, str]:
    """Long-run cost. Where nothing has a price, availability, and where nothing takes time either, failures."""
    scenarios = catalogue.scenarios
    if catalogue.processes or any(_has(scenario, Nature.PRICE) for scenario in scenarios):
        reasons = ["your processes may act only once"] if catalogue.processes else []
        reasons += filter(None, map(_why_it_ends, scenarios))
        if reasons and not scenarios[0].look_ahead:
            return "present_cost" if scenarios[0].costs.discount_rate else "cost", reasons[0]
        return LONG_RUN_COST.name, ""
    return "availability" if any(_has(scenario, Nature.DURATION) for scenario in scenarios) else "failures", ""


def _has(scenario: Scenario, wanted: Nature) -> bool:
    values = (value for _, nature, value in walk(scenario) if nature is wanted)
    if wanted is Nature.PRICE:
        return any(values)
    return any(isinstance(law, Measure) and law.mean for law in values)


def _why_it_ends(scenario: Scenario) -> str:
    """What makes a scenario's long run meaningless, if anything."""
    if scenario.mission:
        return "it is a mission"
    options = (option for element in scenario.elements.values() for option in (element.new, element.refurbished))
    return "some parts are never resupplied" if any(option and option.never_resupplied for option in options) else ""
