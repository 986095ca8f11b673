"""A bad spell: months in which the parts that were fitted proved short-lived, as those of a faulty batch do."""

import math
from typing import NamedTuple

import numpy as np
from scipy import special

from fleetrel.fitting.inference.frailty import CLEAR_FACTOR, Exposure, WeibullFit, least_gain
from fleetrel.fitting.inference.lives import Mask
from fleetrel.sensors.sources import Floats

_MONTH = 365 / 12
_LEAST_FAILURES = 10  # within the spell, and outside it
_RECOVERED = 3.0  # The log-likelihood by which later parts must look sound.


class BadSpell(NamedTuple):
    first_day: float
    last_day: float
    life_factor: float
    runs: Mask
    """Those of the parts that were fitted in it."""
    over: bool
    """Whether parts that were fitted later show that it has ended."""


def find_bad_spell(exposure: Exposure, usual: WeibullFit, fitted_on: Floats, elements: int) -> BadSpell | None:
    """Compare the parts fitted in each twelve months with the rest, allowing for each vehicle's level.

    Args:
        exposure: An element's runs.
        usual: The law of them all, with its frailty.
        fitted_on: The day on which each run's part was fitted, or NaN.
        elements: How many are being tested.
    """
    dated = np.isfinite(fitted_on)
    if not dated.any() or np.ptp(fitted_on[dated]) < 18 * _MONTH:
        return None
    months = np.floor((fitted_on - fitted_on[dated].min()) / _MONTH)
    hazards = exposure.hazards(usual.shape, usual.scale)
    expected = exposure.levels(hazards, usual.variance)[exposure.vehicle] * hazards
    seen, due = (
        np.convolve(np.bincount(months[dated].astype(int), values[dated]), np.ones(12), "valid")
        for values in (exposure.failed, expected)
    )
    total = exposure.failed.sum()
    gains = special.rel_entr(seen, due) + special.rel_entr(total - seen, np.maximum(expected.sum() - due, 1e-9))
    gains = np.where((seen > due) & (np.minimum(seen, total - seen) >= _LEAST_FAILURES), gains, 0.0)
    needed, worst = least_gain(len(gains) * elements), int(gains.argmax())
    if gains[worst] < needed / 4:  # This rough figure spares most elements the fits below.
        return None
    marked = (months >= worst) & (months < worst + 12)
    fit = exposure.weibull(marked=marked)
    if fit.life_factor > 1 / CLEAR_FACTOR or fit.log_likelihood - usual.log_likelihood < needed:
        return None
    if fit.log_likelihood - exposure.best_of_any_law(frail=True) < needed:
        return None
    for _ in range(3):  # Its true edges sharpen the law, and the law its edges.
        first, last, afterwards = _edges(exposure, fit, marked, fitted_on)
        marked = (fitted_on >= first) & (fitted_on <= last)
        if exposure.failed[~marked].sum() < _LEAST_FAILURES:
            return None
        fit = exposure.weibull(marked=marked)
    return BadSpell(first, last, fit.life_factor, marked, afterwards < -_RECOVERED)


def _edges(exposure: Exposure, fit: WeibullFit, marked: Mask, fitted_on: Floats) -> tuple[float, float, float]:
    """The days between which the short lives are likeliest, and the log-likelihood ratio of the parts after them."""
    ratio, hazards = fit.life_factor**-fit.shape, exposure.hazards(fit.shape, fit.scale)
    levels = exposure.levels(hazards * np.where(marked, ratio, 1.0), fit.variance)
    evidence = exposure.failed * math.log(ratio) - (ratio - 1) * levels[exposure.vehicle] * hazards
    dated = np.isfinite(fitted_on)
    days, day = np.unique(fitted_on[dated], return_inverse=True)
    so_far = np.r_[0.0, np.cumsum(np.bincount(day, evidence[dated]))]
    end = 1 + int((so_far[1:] - np.minimum.accumulate(so_far[:-1])).argmax())
    return float(days[so_far[:end].argmin()]), float(days[end - 1]), float(so_far[-1] - so_far[end])
