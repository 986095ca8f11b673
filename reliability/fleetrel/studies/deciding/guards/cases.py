"""What a guard is given, and what it answers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from fleetrel.statistics.intervals import Estimate
from fleetrel.studies.deciding.candidates import Candidate
from fleetrel.studies.deciding.constraints import Margins
from fleetrel.studies.sampling.estimates import difference
from fleetrel.studies.sampling.long_run import Span
from fleetrel.studies.sampling.metrics import METRICS, Metric


@dataclass(frozen=True)
class Case:
    """An alternative beside the scenario as written, over the span by which the study decides."""

    candidate: Candidate
    written: Candidate
    metric: Metric
    """By which the study decides."""
    sign: int
    """What turns that into a loss."""
    span: Span | None
    """Past the horizon, totals are yearly figures."""
    confidence: float

    def change(self, metric: Metric) -> Estimate:
        samples = self.candidate.sample(self.span), self.written.sample(self.span)
        return difference(*samples, metric, self.confidence, noise_only=True)

    def as_written(self, metric: Metric) -> float:
        return self.written.sample(self.span).mean(metric)

    @property
    def is_worse(self) -> bool:
        """Whether it surely gains nothing by the study's metric, and so has no saving to be doubted."""
        change = self.change(self.metric)
        return change.low > 0 if self.sign > 0 else change.high < 0

    @property
    def saving(self) -> float:
        return -self.change(METRICS["cost"]).mean


class TradeOff(NamedTuple):
    """What an alternative gives up for its saving. The amounts are yearly in the long run, and else the horizon's."""

    kind: str
    """One of: less service, pull-out, late services, open failures."""
    subject: str
    """The service or element, if it concerns one."""
    gives_up: str
    lost: float
    share_lost: float
    saving: float
    price: float
    """At which it stops paying."""
    key: str
    """Where a scenario takes that price."""


class Verdict(NamedTuple):
    margins: Margins
    trade_off: TradeOff
    case: Case


@dataclass(frozen=True)
class Guard:
    weigh: Callable[[Case], Verdict | None]
    """None where it has nothing to say of this alternative."""
    replaced_by: tuple[str, ...]
    """The metrics on which a constraint of the user's takes its place."""
