"""What a service does for an element: it takes a share off a Weibull virtual age (Doyen and Gaudoin's ARA∞ model)."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from fleetrel.fitting.history.renewals import Runs
from fleetrel.fitting.inference.choice import wear_out_note
from fleetrel.fitting.inference.estimates import GroupFit, ParameterEstimate, correlations_of
from fleetrel.fitting.inference.frailty import Exposure, WeibullFit, least_gain
from fleetrel.fitting.inference.intervals import deviance_limit
from fleetrel.fitting.inference.lives import Indices, Lives, Mask, carried_ages
from fleetrel.sensors.sources import Floats

_LEAST_SHARE = 0.5
_LEAST_FAILURES = 5
_MOST_PIECES = 200_000  # Past this, a share of the vehicles stands for all.
_STEP = 0.02  # of a share, over which the law's change with it is measured


class Share(NamedTuple):
    """A share of its age that a part loses, and how the law's log shape and log scale move with it."""

    estimate: ParameterEstimate
    slopes: tuple[float, float]


@dataclass(frozen=True, eq=False)
class ServiceEffect:
    """A measured effect, and the element's runs at the virtual ages that it leaves."""

    services: tuple[str, ...]
    shares: dict[str, Share]
    """`rejuvenation` and, where parts are repaired, `restoration`."""
    runs: Runs
    gain: float

    def added_to(self, life: GroupFit) -> GroupFit:
        """A Weibull law that was fitted to `runs`, with the shares, and with the doubt that they add to it."""
        names = [*life.estimates, *self.shares]
        covariance = np.pad(life.covariance(list(life.estimates)), (0, len(self.shares)))
        for name, share in self.shares.items():
            along = np.zeros(len(names))
            along[[0, 1, names.index(name)]] = *share.slopes, 1.0
            covariance += np.outer(along, along) * share.estimate.error**2
        errors = np.sqrt(np.diag(covariance))
        estimates = {
            name: _stretched(estimate, float(error))
            for (name, estimate), error in zip(life.estimates.items(), errors, strict=False)
        } | {name: share.estimate for name, share in self.shares.items()}
        chosen = replace(life.chosen, kijima=2 if "restoration" in self.shares else None)
        candidates = tuple(chosen if fit is life.chosen else fit for fit in life.candidates)
        life = replace(life, chosen=chosen, candidates=candidates, weibull_shape=estimates["shape"])
        notes = (wear_out_note(life), *life.notes[1:])
        return replace(life, estimates=estimates, correlations=correlations_of(names, covariance), notes=notes)


def _stretched(estimate: ParameterEstimate, error: float) -> ParameterEstimate:
    """With a larger error, and its interval widened in step on the log scale."""
    value, wider = estimate.value, error / estimate.error
    low, high = (value * (end / value) ** wider for end in (estimate.low, estimate.high))
    return ParameterEstimate(value, low, high, error)


def on_service_day(runs: Runs, visits: pd.DataFrame) -> Mask:
    """Which runs end on the day of one of some `visits` by their vehicle, or at its reading."""
    ends = pd.DataFrame({"spell": runs.spell, "meter": runs.end, "day": np.floor(runs.ended_on)})
    seen = visits.assign(day=np.floor(visits["day"]))
    same = (
        pd.MultiIndex.from_frame(ends[["spell", key]]).isin(pd.MultiIndex.from_frame(seen[["spell", key]].dropna()))
        for key in ("meter", "day")
    )
    return np.asarray(np.logical_or(*same))


class ServicedRuns:
    """An element's runs, cut into pieces at each visit for some services."""

    def __init__(self, runs: Runs, visits: pd.DataFrame, at_visit: Mask, life_factor: float, stated: bool) -> None:
        """Cut the runs.

        Args:
            runs: The element's.
            visits: The services whose effect is sought, each with its vehicle's `daily_use`.
            at_visit: Marks the runs that end at any service.
            life_factor: Of refurbished parts.
            stated: Whether the user has stated the effect. A part of unknown age then counts from its first service.
        """
        self._life_factor = life_factor
        visits = visits.dropna(subset="meter").drop_duplicates(["spell", "meter"]).sort_values(["spell", "meter"])
        first, last = _visits_within(runs, visits)
        step = math.ceil((len(runs) + (last - first).sum()) / _MOST_PIECES)
        watched_whole = ~np.isin(runs.part, runs.part[runs.lives.entry > 0])  # or earlier services are unknown
        kept = np.flatnonzero(watched_whole & (runs.known | stated) & (runs.vehicle % max(step, 1) == 0))
        cuts = (last - first)[kept]
        # For each piece: its run, and its place in that run.
        run = kept.repeat(cuts + 1)
        place = np.arange(len(run)) - (np.cumsum(cuts + 1) - cuts - 1).repeat(cuts + 1)
        self._serviced, closing = place > 0, place == cuts.repeat(cuts + 1)
        meters, whole = np.r_[visits["meter"], 0.0], runs[run]
        start = np.where(self._serviced, meters[first[run] + place - 1], whole.start)
        end = np.where(closing, whole.end, meters[first[run] + place])
        self._repaired = whole.lives.repaired & ~self._serviced
        failed = whole.lives.failed & closing & (end > start)
        unseen = np.where(failed & at_visit[run], end - start, 0.0)
        lives = replace(whole.lives, length=end - start, failed=failed, unseen=unseen)
        since_service = pd.Series(self._serviced).groupby(whole.part).cummax().to_numpy()
        self._pieces = replace(whole, lives=lives, start=start, end=end, known=whole.known | since_service)
        self._service_day = np.r_[visits["daily_use"], 0.0][first[run] + place - 1] * self._serviced
        self._fit = cache(self._weibull)

    def effect(self, services: tuple[str, ...], pairs: int | None, confidence: float) -> ServiceEffect | None:
        """The effect of the `services`, if it is shown among so many `pairs` tried. With None, it was stated."""
        if self._evidence.failed.sum() < _LEAST_FAILURES or not self._serviced.any():
            return None
        repaired = bool(self._repaired.any())
        restorations = (0.0, 0.5, 1.0) if repaired else (0.0,)
        starts = [(share, restoration) for share in (0.6, 1.0) for restoration in restorations]
        share, restoration = max(starts, key=lambda start: self._fit(*start).log_likelihood)
        if pairs:  # A rough look spares most elements the search.
            rough, without = self._fit(share, restoration), max(self._fit(0.0, r).log_likelihood for r in restorations)
            if rough.shape <= 1 or rough.log_likelihood - without < least_gain(pairs) / 2:
                return None
        for _ in range(3 if repaired else 1):
            share = _best(self._by_share(restoration), 0.0 if pairs else _LEAST_SHARE)
            restoration = _best(partial(self._fit, share)) if repaired else 0.0
        if self._fit(share, restoration).shape <= 1 or share < _LEAST_SHARE:
            return None
        gain = self._fit(share, restoration).log_likelihood - self._best_with_no_effect() if pairs else math.inf
        if gain < least_gain(pairs or 1):
            return None
        limit = deviance_limit(int(self._evidence.failed.sum()), 3, confidence)
        shares = {"rejuvenation": _profile(self._by_share(restoration), share, limit)}
        if repaired:
            shares["restoration"] = _profile(partial(self._fit, share), restoration, limit)
        return ServiceEffect(services, shares, self._aged(share, restoration), gain)

    def _by_share(self, restoration: float) -> Callable[[float], WeibullFit]:
        return lambda share: self._fit(share, restoration)

    def _best_with_no_effect(self) -> float:
        """The log-likelihood of the best of the five laws."""
        restoration = _best(partial(self._fit, 0.0)) if self._repaired.any() else 0.0
        return self._exposure(0.0, restoration).best_of_any_law(frail=True)

    @cached_property
    def _evidence(self) -> Lives:
        """The pieces that show when parts fail, which leaves out the day of each service.

        A failure on that day may only have been noticed then. The day's use must go with it, or parts would seem
        to be safe just after a service.
        """
        lives = self._pieces.lives
        failed = lives.failed & (lives.unseen == 0) & (lives.length > self._service_day)
        return replace(lives, entry=self._service_day, failed=failed)[self._pieces.known]

    def _weibull(self, share: float, restoration: float) -> WeibullFit:
        return self._exposure(share, restoration).weibull()

    def _exposure(self, share: float, restoration: float) -> Exposure:
        known = self._pieces.known
        ages = self._ages(share, restoration)[known]
        return Exposure.of(self._evidence, ages, self._pieces.vehicle[known], self._life_factor)

    def _ages(self, share: float, restoration: float) -> Floats:
        kept = (1 - share) * self._serviced + (1 - restoration) * self._repaired
        return carried_ages(self._pieces.lives.length, kept)

    def _aged(self, share: float, restoration: float) -> Runs:
        """Each piece as a life of its own, which enters late at its virtual age."""
        ages, lives = self._ages(share, restoration), self._pieces.lives
        aged = replace(lives, length=ages + lives.length, entry=ages, repaired=np.zeros(len(lives), dtype=bool))
        return replace(self._pieces, lives=aged)[self._pieces.known]


def _visits_within(runs: Runs, visits: pd.DataFrame) -> tuple[Indices, Indices]:
    """For each run, the range of sorted `visits` that came in it. One on its last day came too late to help."""
    keys = visits["spell"].to_numpy() + 1j * visits["meter"].to_numpy()  # Complex numbers sort as pairs.
    first, last = (np.searchsorted(keys, runs.spell + 1j * meter) for meter in (runs.start, runs.end))
    too_late = np.floor(np.r_[visits["day"], np.nan])[last - 1] == np.floor(runs.ended_on)
    return first, np.maximum(last - too_late, first)


def _best(fit_at: Callable[[float], WeibullFit], least: float = 0.0) -> float:
    """The likeliest share from `least` to 1."""
    from scipy.optimize import minimize_scalar

    def loss(share: float) -> float:
        return -fit_at(share).log_likelihood

    rough = min(np.linspace(least, 1, 6).tolist(), key=loss)
    bounds = max(rough - 0.2, least), min(rough + 0.2, 1.0)
    return min(rough, float(minimize_scalar(loss, bounds=bounds, options={"xatol": 2e-3}).x), key=loss)


def _profile(fit_at: Callable[[float], WeibullFit], best: float, limit: float) -> Share:
    """A share's interval, within which twice the log-likelihood falls by no more than `limit`."""
    from scipy.optimize import brentq

    def excess(share: float) -> float:
        return 2 * (fit_at(best).log_likelihood - fit_at(share).log_likelihood) - limit

    low, high = (float(brentq(excess, best, end, xtol=1e-3)) if excess(end) > 0 else end for end in (0.0, 1.0))
    low, high = max(min(low, best - 1e-3), 0.0), min(max(high, best + 1e-3), 1.0)
    error = max(high - best, best - low) / math.sqrt(limit)
    near = max(best - max(error, _STEP), 0.0), min(best + max(error, _STEP), 1.0)
    below, above = (np.log([fit.shape, fit.scale]) for fit in map(fit_at, near))
    shape_slope, scale_slope = ((above - below) / (near[1] - near[0])).tolist()
    return Share(ParameterEstimate(best, low, high, error), (shape_slope, scale_slope))
