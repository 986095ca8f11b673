"""Savings that aren't: an alternative may not win by something that the scenario doesn't price.

A guard weighs an alternative against the scenario as written. To add one, write its function and list it in `GUARDS`.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fleetrel.experiments.advice.candidates import Candidate
from fleetrel.experiments.advice.constraints import Constraint, Margins
from fleetrel.experiments.estimation.estimates import difference
from fleetrel.experiments.estimation.intervals import Estimate
from fleetrel.experiments.estimation.long_run import Span
from fleetrel.experiments.estimation.metrics import METRICS, Metric
from fleetrel.scenario import Scenario

_HOURS_ALLOWED = 0.001  # the share of running hours that may go unremarked
_WORTH_IT = 10  # a share of cost saved that is so many times the share of hours lost is a true saving


@dataclass(frozen=True)
class Case:
    """An alternative beside the scenario as written."""

    candidate: Candidate
    written: Candidate
    metric: Metric
    """The cost by which the study decides."""
    span: Span | None
    """Over which it decides. Past the horizon, only the totals of `step_totals` are at hand, as yearly figures."""
    confidence: float

    def change(self, metric: Metric, span: Span | None) -> Estimate:
        return difference(
            self.candidate.sample(span), self.written.sample(span), metric, self.confidence, noise_only=True
        )

    def as_written(self, metric: Metric, span: Span | None) -> float:
        return self.written.sample(span).mean(metric)


class TradeOff(NamedTuple):
    """What an alternative gives up for its saving. The amounts are yearly in the long run, and else the horizon's."""

    gives_up: str
    lost: float
    share_lost: float
    saving: float
    price: float
    """Of a unit of what is lost, at which it stops paying."""
    key: str
    """Where a scenario takes that price."""


class Verdict(NamedTuple):
    margins: Margins
    trade_off: TradeOff


@dataclass(frozen=True)
class Guard:
    weigh: Callable[[Case], Verdict | None]
    """None where it has nothing to say of this alternative."""
    replaced_by: tuple[str, ...]
    """The metrics on which a constraint of the user's takes its place."""


def _less_service(case: Case) -> Verdict | None:
    """Fewer running hours are no saving unless they have a price, which a duty that is dropped never has."""
    scenario, hours = case.candidate.scenario, METRICS["running_hours"]
    duties = _duty_hours(scenario) / _duty_hours(case.written.scenario)
    per_use = case.metric.bottom in ("distance_km", "running_hours")
    if (scenario.costs.downtime_per_hour or scenario.costs.shortfall_per_hour) and (duties >= 1 or per_use):
        return None
    run, cost = case.as_written(hours, case.span), case.as_written(case.metric, case.span)
    if not (run > 0 and cost > 0):
        return None
    dearer, more = case.change(case.metric, case.span), case.change(hours, case.span)
    scale = duties if per_use else 1.0  # by the km or the hour, a smaller job is as good as a larger
    gained = [(1 + end / run) / scale - 1 for end in (more.low, more.mean, more.high)]
    allowed = math.inf if dearer.low > 0 else max(_HOURS_ALLOWED, -dearer.mean / cost / _WORTH_IT)
    saving, lost = -case.change(METRICS["cost"], case.span).mean, -more.mean
    price = saving / lost if lost > 0 else math.nan
    trade_off = TradeOff("running hours", lost, -gained[1], saving, price, "costs.shortfall_per_hour")
    return Verdict(Margins(*(allowed + share for share in gained)), trade_off)


def _duty_hours(scenario: Scenario) -> float:
    return sum(vehicle.duties.hours_each * scenario.sizes[name] for name, vehicle in scenario.fleet.items())


_SERVICE = ("availability", "coverage", "running_hours", "distance_km", "downtime_hours", "shortfall_hours")
GUARDS = (Guard(_less_service, replaced_by=_SERVICE),)


def guards_for(metric: Metric, maximize: bool, constraints: Sequence[Constraint]) -> Iterator[Guard]:
    """Those that hold in a study with this aim."""
    constrained = {each.metric.name for each in constraints}
    if metric.is_cost and not maximize:
        yield from (guard for guard in GUARDS if constrained.isdisjoint(guard.replaced_by))
