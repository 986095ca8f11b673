"""Fit every law to one group of lives, choose among them, and say what the choice means."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from fleetrel import sensors
from fleetrel.errors import InputError, SensorError
from fleetrel.fitting.inference import curves
from fleetrel.fitting.inference.estimates import GroupFit, LawFit, ParameterEstimate
from fleetrel.fitting.inference.families import LAWS, LawFamily, Method
from fleetrel.fitting.inference.intervals import Profile
from fleetrel.fitting.inference.likelihood import Evidence, Likelihood
from fleetrel.fitting.inference.lives import Lives

_CLOSE = 2.0  # Laws within this much AIC of the best fit the data about as well.
_VERY_MANY = 2000  # failures
_FEW_FAILURES = 20
_NUMERALS = {1: "I", 2: "II"}


class TooFewFailuresError(InputError):
    """A group's lives can't support a fit. Other groups' still may."""


@dataclass(frozen=True, eq=False)
class _Trial:
    fit: LawFit
    profile: Profile | None = None
    """None where the law couldn't be fitted."""


def fit_group(name: str, lives: Lives, method: Method, unit: str | None, role: str = "life") -> GroupFit:
    """Fit every law that `method` allows, and choose one."""
    if method.shape and not lives.failures:
        return _lower_bound(name, lives, method.shape, method.confidence, unit)
    _require_failures(lives, method)
    with np.errstate(all="ignore"):
        trials = _trials(Evidence(lives), method)
        weibull = next(trial for trial in trials if trial.fit.law == "weibull")
        shape = weibull.profile.estimate("shape") if weibull.profile else None
        chosen = _choose(trials, method.law, shape)
        fit, profile = chosen.fit, chosen.profile
        assert profile is not None
        estimates = {parameter: profile.estimate(parameter) for parameter in fit.values}
        restorations = {
            trial.fit.kijima: estimates["restoration"] if trial is chosen else trial.profile.estimate("restoration")
            for trial in trials
            if trial.fit.law == fit.law and trial.fit.kijima and trial.profile
        }
    aged = lives.as_new(fit.values.get("restoration", 0.0), fit.kijima or 1, fit.values.get("life_factor", 1.0))
    survival, points = curves.survival_curve(aged, method.confidence)
    group = GroupFit(
        name=name,
        role=role,
        unit=unit,
        failures=lives.failures,
        censored=lives.censored,
        chosen=fit,
        candidates=tuple(trial.fit for trial in trials),
        estimates=estimates,
        correlations=profile.correlations(),
        weibull_shape=shape,
        restorations=restorations,
        kaplan_meier=survival,
        probability_plot=points,
    )
    return _annotated(group, aged)


def _lower_bound(name: str, lives: Lives, shape: float, confidence: float, unit: str | None) -> GroupFit:
    """Weibayes: the scale at which so many survivors, and no failure, have the chance 1 − confidence."""
    oldest = lives.length.max()
    wear = lives.count @ ((lives.length / oldest) ** shape - (lives.entry / oldest) ** shape)
    scale = float(oldest * (wear / -np.log1p(-confidence)) ** (1 / shape))
    estimates = {
        "shape": ParameterEstimate(shape, shape, shape, 0.0),
        "scale": ParameterEstimate(scale, scale, np.inf, 0.0),
    }
    note = (
        f"No part has failed. If the shape is {shape:g}, the scale is at least {scale:,.6g}, with "
        f"{100 * confidence:g}% confidence. That bound stands in for the scale, so lives are likely to be longer."
    )
    group = GroupFit.without_curves(name, unit, "weibull", estimates, float(np.log1p(-confidence)))
    return replace(group, censored=lives.censored, weibull_shape=estimates["shape"], notes=(note,))


def _require_failures(lives: Lives, method: Method) -> None:
    if not lives.failures:
        raise TooFewFailuresError(
            "there are no failures, and survivors alone set no upper bound on a life; a known `shape` gives a lower one"
        )
    if lives.failures + lives.censored == 1 and not method.shape:
        raise TooFewFailuresError("there is one failure and nothing else, which says nothing of how lives vary")


def _trials(evidence: Evidence, method: Method) -> list[_Trial]:
    """Best first. With very many failures, the Weibull law finds the model of repair for the others."""
    asked = (method.kijima,) if method.kijima else (1, 2)
    models: tuple[int | None, ...] = asked if evidence.has_repairs else (None,)
    weibull = next(law for law in method.families if law.name == "weibull")
    trials = sorted((_trial(evidence, weibull, kijima, method.confidence) for kijima in models), key=_rank)
    restoration = trials[0].fit.values.get("restoration") if evidence.lives.failures > _VERY_MANY else None
    models = models if restoration is None else (trials[0].fit.kijima,)
    trials += [
        _trial(evidence, law, kijima, method.confidence, restoration)
        for law in method.families
        if law.name != "weibull"
        for kijima in ((None,) if law.name == "exponential" else models)  # With no ageing, nothing is restored.
    ]
    return sorted(trials, key=lambda trial: (_rank(trial), list(LAWS).index(trial.fit.law)))


def _rank(trial: _Trial) -> float:
    return round(trial.fit.aic, 4) if trial.profile else np.inf


def _trial(
    evidence: Evidence, law: LawFamily, kijima: int | None, confidence: float, restoration: float | None = None
) -> _Trial:
    likelihood = Likelihood(evidence, law, kijima)
    if evidence.lives.failures < (needed := len(likelihood.names)):
        return _Trial(LawFit(law.name, kijima=kijima, problem=f"it needs at least {needed} failures"))
    peak = likelihood.maximum(restoration)
    if peak.covariance is None:
        return _Trial(LawFit(law.name, kijima=kijima, problem="its likelihood has no peak for these data"))
    values = likelihood.values(peak.point)
    fit = LawFit(law.name, values, peak.log_likelihood, kijima, _objection(law, values))
    return _Trial(fit, Profile(likelihood, peak, confidence))


def _objection(law: LawFamily, values: dict[str, float]) -> str | None:
    """Why a scenario would refuse this law. The margin allows for rounding when it is written."""
    if law.name == "normal":
        try:
            sensors.normal(values["mean"], 1.001 * values["sd"])
        except SensorError:
            return "too much of it lies below zero for a scenario"
    return None


def _choose(trials: list[_Trial], wanted: str | None, shape: ParameterEstimate | None) -> _Trial:
    """The law asked for, or else the simplest of those that are close to the best."""
    asked = [trial for trial in trials if wanted in (None, trial.fit.law)]
    usable = [trial for trial in asked if trial.profile and (wanted or not trial.fit.problem)]
    if not usable:
        fit = asked[0].fit
        remedy = "; leave out `law` to try the others" if wanted else ""
        raise TooFewFailuresError(f"the {fit.law} law can't be fitted: {fit.problem}{remedy}")
    if shape and not wanted and not shape.low <= 1 <= shape.high:  # The data rule out a constant hazard.
        usable = [trial for trial in usable if trial.fit.law != "exponential"]
    close = [trial for trial in usable if trial.fit.aic <= usable[0].fit.aic + _CLOSE]
    return min(close, key=lambda trial: list(LAWS).index(trial.fit.law))


def _annotated(group: GroupFit, lives: Lives) -> GroupFit:
    """A group with its notes. The first of a life's says whether it wears out."""
    sentences = [*_choice(group), *_cautions(group, lives), *_options(group)]
    if group.role == "life":
        sentences.insert(0, wear_out_note(group))
    return replace(group, notes=tuple(sentences))


def wear_out_note(group: GroupFit) -> str:
    """What a `group` shows of wear-out, in a sentence."""
    shape = group.weibull_shape
    if group.failed_at_one_age:
        return (
            "Every failure came at the same age. That is the sharpest wear-out, or else these are planned "
            f"replacements or inspections. The {group.law} law shows neither, so don't plan by it."
        )
    if shape is None:
        return "These data can't say whether parts wear out."
    if not shape.error:
        return f"The Weibull shape is taken as {shape.value:g}, as given; the intervals leave out any doubt of it."
    if group.wears_out:
        return f"Wear-out is shown: the Weibull shape is {shape}, so planned replacement may pay."
    if shape.high < 1:
        return f"Failures come early: the Weibull shape is {shape}, so planned replacement would add failures."
    return f"Wear-out is not shown: the Weibull shape is {shape}. Without it no planned replacement pays."


def _choice(group: GroupFit) -> Iterator[str]:
    rivals = [fit for fit in group.candidates if fit.law != group.law and not fit.problem]
    if alike := dict.fromkeys(fit.law for fit in rivals if abs(fit.aic - group.chosen.aic) <= _CLOSE):
        yield f"The data can't tell the {group.law} law from: {', '.join(alike)}."
    if better := [fit.law for fit in rivals if fit.aic < group.chosen.aic - _CLOSE]:
        yield f"The {better[0]} law fits clearly better than the {group.law}."
    if group.chosen.problem:
        yield f"The {group.law} law is fitted as asked, but {group.chosen.problem}."
    if group.law == "exponential" and group.weibull_shape and group.weibull_shape.high > 1.5:
        yield "The exponential law excludes wear-out, but the data allow it; fit weibull to keep the doubt."


def _cautions(group: GroupFit, lives: Lives) -> Iterator[str]:
    if group.failures < _FEW_FAILURES:
        yield f"Few lives ran to their end ({group.failures}), so go by the intervals, not the best values."
    if lives.unseen.any():
        yield "The records' own curves show each failure where it was found, which is later than it happened."
    elif group.failures > 1 and len(group.kaplan_meier) == 1 and not group.failed_at_one_age:
        yield "Every failure came at the same age; check that these are not planned replacements."
    if (group.kaplan_meier["survival"].iloc[:-1] == 0).any():
        yield "So few parts were watched at early ages that the Kaplan-Meier curve falls to 0 too soon."
    sensor = group.chosen.sensor
    if sensor and (unseen := 1 - float(sensor.cdf(lives.length.max()))) > 0.5:
        yield f"By this law {unseen:.0%} of parts outlive the oldest one seen, so its mean is extrapolated."


def _options(group: GroupFit) -> Iterator[str]:
    if group.life_factor or group.restoration:
        yield "Its curves show each life as a new part's: at its virtual age, and without its life factor."
    if group.life_factor:
        yield f"A refurbished part lasts {group.life_factor} times as long as a new one."
    for kijima, restoration in group.restorations.items():
        yield f"Under Kijima {_NUMERALS[kijima]} a repair's restoration is {restoration}."
    if len(group.restorations) == 2 and group.chosen.kijima:
        first, second = (fit.aic for fit in group.candidates if fit.law == group.law)
        why = "it fits clearly better" if second - first > _CLOSE else "the data can't tell the two apart"
        yield f"Kijima {_NUMERALS[group.chosen.kijima]} is used; {why}."
