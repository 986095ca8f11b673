"""How single outcomes spread, as against how well their mean is known: periods, and runs without a stop."""

import numpy as np
import pandas as pd
from scipy import special

from fleetrel.model.setup import Model
from fleetrel.scenario.values.units import YEAR
from fleetrel.sensors.sources import Floats
from fleetrel.statistics.survival import kaplan_meier
from fleetrel.studies.frames.columns import Estimates
from fleetrel.studies.sampling.details import Details
from fleetrel.studies.sampling.totals import per_vehicle

_CURVE_POINTS = 120


def periods(run: Estimates) -> pd.DataFrame:
    """P10, P50 and P90 of the availability in single periods. For the interval, a replication counts as one."""
    rows = []
    if run.details.periods:
        values, guarantee = np.concatenate(run.details.periods), run.scenario.guarantee
        name = guarantee.per if guarantee else "year" if run.model.divisions.period == YEAR else "month"
        rows = [(name, key, *ends) for key, ends in percentiles(values.ravel(), len(values), run.confidence).items()]
    return pd.DataFrame(rows, columns=["period", "percentile", "availability", "low", "high"])


def percentiles(values: Floats, count: int, confidence: float) -> dict[str, Floats]:
    """P10, P50 and P90, each with the interval that order statistics give it, from so many independent values."""
    z, found = special.ndtri((1 + confidence) / 2), {}
    for name, share in (("P10", 0.1), ("P50", 0.5), ("P90", 0.9)):
        reach = z * np.sqrt(share * (1 - share) / count)
        found[name] = np.quantile(values, np.clip([share, share - reach, share + reach], 0, 1), axis=0)
    return found


def survival(model: Model, details: Details, confidence: float) -> pd.DataFrame:
    """The chance that a vehicle runs so far from the start with no stopping failure, by Kaplan and Meier."""
    use, stopped = np.concatenate(details.first_stops, axis=1)
    if model.plan.bands_by_distance:
        use = use * per_vehicle(model, [kind.speed for kind in model.plan.types])
    steps = kaplan_meier(use.ravel(), stopped.ravel() > 0)
    reach, chance = np.r_[0.0, steps.ages], np.r_[1.0, steps.survival]
    at_risk = np.r_[use.size, steps.at_risk / np.maximum(chance[:-1], 1e-300)]  # Peto's effective number
    last = min(int(np.searchsorted(-chance, -0.01)), len(chance) - 1)
    marks = np.searchsorted(-chance, -np.linspace(1, chance[last], _CURVE_POINTS))
    low, high = _wilson(chance, at_risk, confidence)
    b10 = [np.argmax(curve <= 0.9) for curve in (low, chance, high)]
    picked = np.unique(np.r_[0, marks, marks - 1, b10, last].clip(0, last))
    unit = "km" if model.plan.bands_by_distance else "h"
    return pd.DataFrame(
        {"use": reach[picked], "unit": unit, "mean": chance[picked], "low": low[picked], "high": high[picked]}
    )


def _wilson(share: Floats, count: Floats, confidence: float) -> tuple[Floats, Floats]:
    k = special.ndtri((1 + confidence) / 2) ** 2 / count
    reach = np.sqrt(k * (share * (1 - share) + k / 4))
    return np.maximum(share + k / 2 - reach, 0.0) / (1 + k), np.minimum((share + k / 2 + reach) / (1 + k), 1.0)


def b10_life(curve: pd.DataFrame) -> dict[str, float]:
    """The use that 90% of vehicles get through, with its interval. NaN where the horizon ends first."""
    below = {name: curve["use"][curve[name] <= 0.9] for name in ("mean", "low", "high")}
    return {name: float(uses.iloc[0]) if len(uses) else np.nan for name, uses in below.items()}
