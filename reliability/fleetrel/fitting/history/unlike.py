"""Vehicles that wear their parts at unlike rates: which they are, and the two conditions that stand for them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fleetrel.fitting.columns import first_few
from fleetrel.fitting.findings import HardUse
from fleetrel.fitting.history.renewals import Runs
from fleetrel.fitting.inference.frailty import CLEAR_FACTOR, Exposure, WeibullFit, least_gain
from fleetrel.fitting.inference.lives import Lives
from fleetrel.sensors.sources import Floats

_SURE = 1e-3  # A chance this near 0 or 1 counts as that.
_WORSE = 2.0  # The log-likelihood that an element may lose under another's conditions.


@dataclass(frozen=True, eq=False)
class Classes:
    """Two classes of vehicle, as one element shows them."""

    element: str
    life_factor: float
    chances: Floats
    """That each vehicle is of the class whose lives are multiplied by `life_factor`."""
    gain: float

    def hard_use(self, vehicles: pd.DataFrame) -> HardUse:
        """As a scenario's condition for some `vehicles`."""
        return HardUse(float(np.average(self.chances[vehicles.index], weights=vehicles["use"])), self.life_factor)

    def in_easy_use(self, runs: Runs) -> Lives:
        """The lives that parts would have had in easy use. A vehicle in doubt counts in both classes, by its chance."""
        lives, chances = runs.lives, self.chances[runs.vehicle]
        easy, hard = np.flatnonzero(chances < 1), np.flatnonzero(chances > 0)
        both = lives[np.r_[easy, hard]]
        stretch = np.r_[np.ones(len(easy)), np.full(len(hard), 1 / self.life_factor)]
        stretched = {key: getattr(both, key) * stretch for key in ("length", "entry", "unseen")}
        return replace(both, count=both.count * np.r_[1 - chances[easy], chances[hard]], **stretched)

    def suit(self, exposure: Exposure) -> bool:
        """Whether an element's lives fit about as well in these classes as pooled, or better."""
        return exposure.in_classes(self.chances, self.life_factor) > exposure.weibull(False).log_likelihood - _WORSE

    def remark(self, vehicles: pd.DataFrame) -> str:
        """Which of some `vehicles` wear faster, and by how much."""
        hard = vehicles["name"][self.chances[vehicles.index] > 0.5]
        pace = f"{1 / self.life_factor:.1f} times as fast as the rest"
        return f"{self.element}: Vehicles differ. {len(hard):,} of {len(vehicles):,} wear it {pace}: {first_few(hard)}."


def find_classes(exposures: Mapping[str, tuple[Exposure, WeibullFit]], vehicles: int) -> list[Classes]:
    """The classes that each element clearly shows, the clearest first.

    Args:
        exposures: Each element's runs, and their law with a gamma frailty.
        vehicles: How many are numbered.
    """
    found, needed = [], least_gain(len(exposures))
    for name, (exposure, frail) in exposures.items():
        if frail.log_likelihood - exposure.weibull(frail=False).log_likelihood < needed:
            continue
        gain = frail.log_likelihood - exposure.best_of_any_law(frail=False)
        fit, chances = exposure.two_classes(frail)
        if gain > needed and 0 < fit.life_factor < 1 / CLEAR_FACTOR and (chances > 0.5).any():
            chances = np.r_[chances, np.full(vehicles - len(chances), chances.mean())]
            sure = np.minimum(chances, 1 - chances) < _SURE
            found.append(Classes(name, fit.life_factor, np.where(sure, chances.round(), chances), gain))
    return sorted(found, key=lambda classes: -classes.gain)
