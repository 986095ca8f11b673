"""Sizing a study: precision, confidence and the number of replications, each from the other two."""

import math
from bisect import bisect_left
from typing import NamedTuple

from scipy import special

from fleetrel.errors import InputError
from fleetrel.statistics.intervals import t_value


class StudySize(NamedTuple):
    precision: float
    """The interval's half-width, in the quantity's own unit."""
    confidence: float
    replications: int


def size_study(
    *,
    sd: float | None = None,
    probability: float | None = None,
    precision: float | None = None,
    confidence: float | None = None,
    replications: int | None = None,
) -> StudySize:
    """Find the one that is left out, from ε = t·sd/√n for a mean, or ε = z·√(p(1-p)/n) for a probability.

    Args:
        sd: The standard deviation of one replication, for a mean.
        probability: Or else a guess at the probability to be estimated.
        precision: The interval's half-width, in the quantity's own unit.
        confidence: Of the interval. It is 95% if only one of the other two is given.
        replications: Their number.
    """
    spread = _spread(sd, probability)
    if confidence is None and None in (precision, replications):
        confidence = 0.95
    if [precision, confidence, replications].count(None) != 1:
        raise InputError("give two of precision, confidence and replications")
    if not (0 < (0.5 if confidence is None else confidence) < 1 and (precision is None or precision > 0)):
        raise InputError("confidence must lie between 0 and 1, and precision must be above 0")
    if replications is not None and replications < 2:
        raise InputError("a spread needs 2 replications or more")

    def half_width(count: int, level: float) -> float:
        factor = t_value(count, level) if probability is None else float(special.ndtri((1 + level) / 2))
        return factor * spread / math.sqrt(count)

    if precision is not None and replications is not None:
        reach = precision * math.sqrt(replications) / spread
        inside = special.stdtr(replications - 1, reach) if probability is None else special.ndtr(reach)
        return StudySize(precision, 2 * float(inside) - 1, replications)
    assert confidence is not None
    if precision is not None:
        replications = bisect_left(range(2**62), True, lo=2, key=lambda n: half_width(n, confidence) <= precision)
    assert replications is not None
    if replications >= 2**62:
        raise InputError("no number of replications that could be run gives that precision")
    return StudySize(precision or half_width(replications, confidence), confidence, replications)


def _spread(sd: float | None, probability: float | None) -> float:
    if sd is not None and probability is None and 0 < sd < math.inf:
        return sd
    if probability is not None and sd is None and 0 < probability < 1:
        return math.sqrt(probability * (1 - probability))
    raise InputError("give either sd, above 0, or probability, between 0 and 1")
