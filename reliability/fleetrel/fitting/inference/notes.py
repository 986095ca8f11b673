"""What a fit means, in plain sentences."""

from collections.abc import Iterator
from dataclasses import replace

from fleetrel.fitting.inference.estimates import GroupFit
from fleetrel.fitting.inference.lives import Lives

_FEW_FAILURES = 20
_NUMERALS = {1: "I", 2: "II"}


def annotated(group: GroupFit, lives: Lives, close: float) -> GroupFit:
    """A group with its notes. The first of a life's says whether it wears out."""
    sentences = [*_choice(group, close), *_cautions(group, lives), *_options(group, close)]
    if group.role == "life":
        sentences.insert(0, _wear_out(group))
    return replace(group, notes=tuple(sentences))


def _wear_out(group: GroupFit) -> str:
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


def _choice(group: GroupFit, close: float) -> Iterator[str]:
    rivals = [fit for fit in group.candidates if fit.law != group.law and not fit.problem]
    if alike := dict.fromkeys(fit.law for fit in rivals if abs(fit.aic - group.chosen.aic) <= close):
        yield f"The data can't tell the {group.law} law from: {', '.join(alike)}."
    if better := [fit.law for fit in rivals if fit.aic < group.chosen.aic - close]:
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


def _options(group: GroupFit, close: float) -> Iterator[str]:
    if group.life_factor or group.restoration:
        yield "Its curves show each life as a new part's: at its virtual age, and without its life factor."
    if group.life_factor:
        yield f"A refurbished part lasts {group.life_factor} times as long as a new one."
    for kijima, restoration in group.restorations.items():
        yield f"Under Kijima {_NUMERALS[kijima]} a repair's restoration is {restoration}."
    if len(group.restorations) == 2 and group.chosen.kijima:
        first, second = (fit.aic for fit in group.candidates if fit.law == group.law)
        why = "it fits clearly better" if second - first > close else "the data can't tell the two apart"
        yield f"Kijima {_NUMERALS[group.chosen.kijima]} is used; {why}."
