"""The limits that a user sets on metrics."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from fleetrel.errors import InputError
from fleetrel.scenario.values.units import parse_number, parse_share, shown
from fleetrel.statistics.intervals import Estimate
from fleetrel.studies.sampling.metrics import Metric
from fleetrel.studies.sampling.own_metrics import Catalogue

Constraints = str | Sequence[str] | Mapping[str, str]
CHECK_COLUMNS = ["metric", "at_least", "limit", *Estimate._fields, "verdict"]


class Margins(NamedTuple):
    """By how much a limit is met, as a share. Negative where it is broken."""

    least: float = math.inf
    likeliest: float = math.inf
    most: float = math.inf


def tightest(margins: Iterable[Margins]) -> Margins:
    return Margins(*(min(ends) for ends in zip(Margins(), *margins, strict=True)))


@dataclass(frozen=True)
class Constraint:
    metric: Metric
    at_least: bool
    limit: float

    @classmethod
    def parse(cls, text: str, catalogue: Catalogue) -> "Constraint":
        match = re.fullmatch(r"(.*\w) ?([<>]=?|[≤≥])(.+)", " ".join(str(text)[:400].split()))
        if not match:
            raise InputError(f"{shown(text)} is not a constraint; write it like 'availability >= 97%'")
        metric = catalogue.find(match[1])
        as_share = metric.unit == "%" or (metric.formula and match[3].endswith("%"))
        return cls(metric, match[2][0] in ">≥", parse_share(match[3]) if as_share else parse_number(match[3]))

    def margins(self, found: Estimate) -> Margins:
        if math.isnan(found.mean):
            return Margins(*(math.inf if self.metric.between_events == self.at_least else -math.inf,) * 3)
        sign, size = 1 if self.at_least else -1, abs(self.limit) or 1.0
        least, most = sorted(sign * (end - self.limit) / size + 1e-12 for end in (found.low, found.high))
        return Margins(least, sign * (found.mean - self.limit) / size + 1e-12, most)

    def check(self, found: Estimate) -> tuple[Any, ...]:
        """A row with `CHECK_COLUMNS`."""
        least, _, most = self.margins(found)
        verdict = "met" if least >= 0 else "broken" if most < 0 else "too close to tell"
        return self.metric.name, self.at_least, self.limit, *found, verdict


def parse_constraints(given: Constraints, catalogue: Catalogue) -> list[Constraint]:
    if isinstance(given, Mapping):
        given = [f"{metric} {limit}" for metric, limit in given.items()]
    return [Constraint.parse(text, catalogue) for text in ([given] if isinstance(given, str) else given)]
