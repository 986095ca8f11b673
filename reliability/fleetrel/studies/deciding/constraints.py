"""Limits on metrics: a user's own, and the guards, which are constraints that hold by default."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from fleetrel.errors import InputError
from fleetrel.scenario.values.units import parse_number, parse_share, shown
from fleetrel.statistics.intervals import Estimate
from fleetrel.studies.sampling.catalogue import Catalogue, made_of
from fleetrel.studies.sampling.metrics import Metric

Constraints = str | Sequence[str] | Mapping[str, str]
MET, BROKEN, TOO_CLOSE = "met", "broken", "too close to tell"
_ROUNDING = 1e-12


@dataclass(frozen=True)
class Constraint:
    metric: Metric
    at_least: bool
    limit: float
    times_written: float = 0.0
    """The limit also holds so many times the metric's value in the scenario as written."""
    slack: float = 1e-4
    """As a share of the limit, how far an interval may reach across it while its estimate still decides."""
    guard: str = ""
    """For a guard, what it guards against."""
    key: str = ""
    """And where a scenario takes the price that would lift it."""

    @classmethod
    def parse(cls, text: str, catalogue: Catalogue) -> "Constraint":
        """Read a `text` such as "availability >= 97%", on a metric in the `catalogue`."""
        match = re.fullmatch(r"(.*\w) ?([<>]=?|[≤≥])(.+)", " ".join(str(text)[:400].split()))
        if not match:
            raise InputError(f"{shown(text)} is not a constraint; write it like 'availability >= 97%'")
        metric = catalogue.find(match[1])
        as_share = metric.unit == "%" or (metric.formula and match[3].endswith("%"))
        return cls(metric, match[2][0] in ">≥", parse_share(match[3]) if as_share else parse_number(match[3]))

    @property
    def holds_later(self) -> bool:
        """Whether it also holds as a mean over the look-ahead. One on money or `reliability` doesn't."""
        used = made_of(self.metric)
        return not (self.metric.per_replication or any(m.unit == "¤" or m.name == "reliability" for m in used))


@dataclass(frozen=True)
class Check:
    """How an alternative stands with one constraint, over one period."""

    constraint: Constraint
    hours: float | None
    """The look-ahead, or None for the horizon."""
    found: Estimate
    limit: float
    as_written: float
    """The metric in the scenario as written, where the limit rests on that."""
    is_tried: bool
    """Whether that period has been simulated. Until then it is taken as met, but in doubt."""

    def excess(self, value: float) -> float:
        """Return how far a `value` is on the wrong side of the limit, as a share of it."""
        constraint = self.constraint
        if math.isnan(self.found.mean):  # an event that never came is far apart
            passes = constraint.guard or not self.is_tried or constraint.metric.between_events == constraint.at_least
            return -math.inf if passes else math.inf
        return (self.limit - value if constraint.at_least else value - self.limit) / (abs(self.limit) or 1) - _ROUNDING

    @property
    def violation(self) -> float:
        return max(self.excess(self.found.mean), 0.0)

    @property
    def excesses(self) -> list[float]:
        """At the better end of the interval, and at the worse."""
        return sorted(self.excess(end) for end in (self.found.low, self.found.high))

    @property
    def verdict(self) -> str:
        (least, most), slack = self.excesses, self.constraint.slack
        if self.violation:
            return BROKEN if least > -slack else TOO_CLOSE
        return MET if self.is_tried and most <= slack else TOO_CLOSE


def parse_constraints(given: Constraints, catalogue: Catalogue) -> list[Constraint]:
    """Read the constraints that a user has `given`, on metrics in the `catalogue`."""
    if isinstance(given, Mapping):
        given = [f"{metric} {limit}" for metric, limit in given.items()]
    return [Constraint.parse(text, catalogue) for text in ([given] if isinstance(given, str) else given)]
