"""What a search is after: a metric to make least or most, and limits on others."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from fleetrel.errors import InputError
from fleetrel.experiments.estimation.metrics import Metric, find_metric
from fleetrel.experiments.estimation.samples import Sample
from fleetrel.scenario.values.units import parse_number, parse_share, shown


@dataclass(frozen=True)
class Constraint:
    metric: Metric
    at_least: bool
    limit: float

    @classmethod
    def parse(cls, text: str) -> "Constraint":
        match = re.fullmatch(r"(\w+) ?([<>]=?|[≤≥])(.+)", " ".join(str(text)[:200].split()))
        if not match:
            raise InputError(f"{shown(text)} is not a constraint; write it like 'availability >= 97%'")
        metric = find_metric(match[1])
        limit = parse_share(match[3]) if metric.unit == "%" else parse_number(match[3])
        return cls(metric, match[2][0] in ">≥", limit)

    def margins(self, sample: Sample, confidence: float, count: int | None = None) -> tuple[float, float, float]:
        """The least, likeliest and most by which it is met, as shares of the limit."""
        mean, _, low, high = sample.estimate(self.metric, confidence, count)
        if math.isnan(mean):
            return (math.inf if self.metric.between_events == self.at_least else -math.inf,) * 3
        sign, size = 1 if self.at_least else -1, abs(self.limit) or 1.0
        least, most = sorted(sign * (end - self.limit) / size + 1e-12 for end in (low, high))
        return least, sign * (mean - self.limit) / size + 1e-12, most


def parse_constraints(given: str | Sequence[str] | Mapping[str, str]) -> list[Constraint]:
    if isinstance(given, Mapping):
        given = [f"{metric} {limit}" for metric, limit in given.items()]
    return [Constraint.parse(text) for text in ([given] if isinstance(given, str) else given)]
