"""The sentences that every study which gives advice shares."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pandas as pd

from fleetrel.report.digits import counted, listing, magnitude_of, mean_count, number, share_rounded_down, spoken_digits
from fleetrel.report.metrics import shown
from fleetrel.report.page import TextTable
from fleetrel.report.pages.common import label, over_horizon, records
from fleetrel.scenario import BASELINE
from fleetrel.studies.about import About
from fleetrel.studies.constants import KEEPS_UP
from fleetrel.studies.deciding.advice import LOOK_AHEAD, Advice
from fleetrel.studies.sampling.metrics import DEPRECIATED, METRICS, Metric, metric_named

_SIDE_METRICS = (
    *("long_run_cost", "cost", "pull_out", "availability", "road_calls", "on_time"),
    *("guarantee_met", "coverage", "labour_hours", "failures"),
)
_COUNTS = ("failures", "road_calls", "planned_replacements", "services", "visits", "retirements")
_IN_SENTENCES = {
    "labour_hours": "labour hours",
    "on_time": "the share of services on time",
    "guarantee_met": "the share of periods that meet the guarantee",
}
_SLIGHT = 0.01  # a change of less than this share isn't worth a sentence
_SLIGHTEST_SHARE = 0.0005


def side_metrics(study: Advice, known: Sequence[str]) -> list[str]:
    """The study's own metric, and then those `known` that a manager would ask about."""
    at_hand = {*known, *(["cost"] if "cost_per_year" in known else [])}
    own = [name for name in known if name not in METRICS]
    return list(dict.fromkeys([study.metric, *(name for name in _SIDE_METRICS if name in at_hand), *own]))


def gain_in_words(about: About, metric: str, gap: Any) -> str:
    """Such as `saves 120 EUR over 5 years`, for a difference from the baseline."""
    scale = shown(about, metric, difference=True)
    size = scale.spoken(magnitude_of(gap))
    if (cost := metric.removesuffix(DEPRECIATED)) in ("cost", "present_cost", "long_run_cost"):
        words = f"costs {size} more" if gap["mean"] > 0 else f"saves {size}"
        period = " a year in the long run" if metric == "long_run_cost" else over_horizon(about, metric)
        discounted = ", discounted" if cost == "present_cost" else ""
        return words + period + discounted + (", with depreciation counted" if cost != metric else "")
    if metric in _COUNTS:
        size = mean_count(abs(gap["mean"]), spoken_digits(gap))
        return f"has {size} {'more' if gap['mean'] > 0 else 'fewer'} {scale.label}{over_horizon(about, metric)}"
    name = _IN_SENTENCES.get(metric, scale.label)
    return f"{'raises' if gap['mean'] > 0 else 'lowers'} {name} by {size}{over_horizon(about, metric)}"


def is_clear(gap: Any) -> bool:
    """Return whether the interval of a `gap` lies wholly on one side of 0."""
    return bool(gap["low"] * gap["high"] > 0)


def effects(about: About, own: pd.DataFrame, gaps: pd.DataFrame, metrics: Sequence[str]) -> tuple[list[str], list[str]]:
    """Sentences on what an alternative clearly makes better, and worse.

    Args:
        about: Of the study.
        own: The alternative's figures, by metric.
        gaps: Those less the scenario's as written.
        metrics: To look at. The first is the study's own, and is mentioned however slight.
    """
    better: list[str] = []
    worse: list[str] = []
    for name in (name for name in metrics if name in gaps.index and is_clear(gaps.loc[name])):
        metric, gap, after = metric_named(name), gaps["mean"][name], own["mean"][name]
        if name != metrics[0] and not metric.is_cost and (name not in METRICS or _is_slight(metric, gap, after)):
            continue
        if name == "failures" and "road_calls" in metrics and gap == gaps["mean"].get("road_calls"):
            continue  # they are the same events
        share = f" ({number(100 * abs(gap / (after - gap)), 2)}%)" if after > gap and after > 0 else ""
        level = f", to {shown(about, name).rough(after)}" if metric.unit == "%" else share
        sentence = f"It {gain_in_words(about, name, gaps.loc[name])}{level}."
        (better if (gap > 0) == metric.more_is_better else worse).append(sentence)
    return better, worse


def later_harm(
    study: Advice, own: pd.DataFrame, gaps: pd.DataFrame, later: pd.DataFrame, metrics: Sequence[str]
) -> Iterator[str]:
    """A sentence on what gets clearly worse over the look-ahead, by much more than within the horizon.

    Args:
        study: The result.
        own: An alternative's figures over the horizon.
        gaps: Those less the scenario's as written.
        later: The same as means over the look-ahead.
        metrics: To look at.
    """
    changes, levels = [], own["mean"]
    for name in (name for name in metrics if name in METRICS and name in later.index and is_clear(later.loc[name])):
        sign = -1 if metric_named(name).more_is_better else 1
        harm, early = sign * later["mean"][name], sign * gaps["mean"].get(name, 0.0)
        if harm > max(2 * early, 0.0) and not _is_slight(metric_named(name), harm, levels.get(name, 0.0)):
            changes.append(gain_in_words(study.about, name, later.loc[name]).replace(" over ", " in every "))
    if changes:
        yield f"On average over the next {number(study.long_run_years, 2)} years, it {listing(changes)}."


def _is_slight(metric: Metric, gap: float, value: float) -> bool:
    return abs(gap) < max(_SLIGHT * metric.scale(value), _SLIGHTEST_SHARE if metric.unit == "%" else 0.0)


def effects_table(about: About, title: str, own: pd.DataFrame, gaps: pd.DataFrame, metrics: Sequence[str]) -> TextTable:
    """An alternative's figures, with their differences from the scenario's as written where those are known."""
    rows = [
        (
            shown(about, name).title,
            shown(about, name).both(own.loc[name]),
            shown(about, name, difference=True).both(gaps.loc[name], signed=True) if name in gaps.index else "",
        )
        for name in metrics
        if name in own.index
    ]
    if gaps["mean"].abs().max() > 0:
        return TextTable(title, ("Metric", "Estimate", "Change"), rows, "lrr")
    return TextTable("", ("Metric", "Estimate"), [row[:2] for row in rows], "lr")


def payback(years: float) -> Iterator[str]:
    """A sentence on the `years` after which an alternative has paid for itself, where they are known."""
    if years > 0:
        time = f"{number(years, 2)} years" if years >= 2 else counted(max(round(12 * years), 1), "month")
        yield f"It makes up its extra cost after about {time}."


def against_limit(about: About, row: Any) -> str:
    """Return a constraint's `row` in words. It has its interval, since a rounded estimate could seem to pass."""
    scale = shown(about, row["metric"])
    limit = scale.with_unit(number(scale.factor * row["limit"], 6))
    return f"{scale.both(row)}, against at {'least' if row['at_least'] else 'most'} {limit}"


def own_constraints(checks: pd.DataFrame) -> list[dict[str, Any]]:
    """The rows of a frame of `checks` that the user asked for, without the guards."""
    return records(checks[checks["guard"] == ""])


def period_in_words(study: Advice, row: Any) -> str:
    """Return words for the look-ahead, if that is the period of a `row` of a `study`'s constraints."""
    return f", on average over the next {number(study.long_run_years, 2)} years" if row["period"] == LOOK_AHEAD else ""


def broken(study: Advice, subject: str, checks: pd.DataFrame, name: str = BASELINE) -> Iterator[str]:
    """A sentence on each of the user's constraints that is broken.

    Args:
        study: The result.
        subject: What to call the alternative.
        checks: Its constraints.
        name: Its name in the study.
    """
    for row in (row for row in own_constraints(checks) if row["verdict"] == "broken"):
        period = over_horizon(study.about, row["metric"]).replace(" over ", " in every ")
        standing = f"{label(study.about, row['metric'])}{period} would be {against_limit(study.about, row)}"
        remedy = " Its vehicles go on ageing: give them a retire_at, or give a shorter look_ahead."
        ages = row["period"] == LOOK_AHEAD and name in study.ageing
        yield f"{subject} breaks a constraint{period_in_words(study, row)}: {standing}.{remedy * ages}"


def falls_behind(subject: str, own: pd.DataFrame) -> Iterator[str]:
    """The best of some alternatives may still be one whose workshop doesn't keep up. `own` is its summary."""
    if (share := own["mean"].get("on_time", 1.0)) < KEEPS_UP:
        yield (
            f"Even with {subject}, the workshop doesn't keep up: only {share_rounded_down(share)} of services start "
            "on time. Try more bays, mechanics or open hours."
        )


def years_weighed(study: Advice) -> Iterator[str]:
    """The years that a `study`'s answer is for."""
    if study.metric == "long_run_cost":
        yield f"The long run is measured over the next {number(study.long_run_years, 2)} years."


def named(alternatives: Iterable[str]) -> str:
    """Return the names of some `alternatives` in quotes, cut short if there are many."""
    return listing((f"“{name}”" for name in alternatives), most=3)


def cautions(study: Advice) -> Iterator[str]:
    """Sentences on where a `study`'s long run may mislead."""
    years = number(study.long_run_years, 2)
    if study.horizon_reason:
        yield (
            f"This is decided over the horizon alone, as {study.horizon_reason}. To decide over more years, give a "
            "look_ahead."
        )
    if study.unsettled:
        yield (
            f"The gap to {named(study.unsettled)} is still changing after {years} years, as when a part wears out and "
            f"is only ever repaired. So a winner must also be the cheaper over {study.about.horizon}."
        )
    for name in study.ageless:
        yield (
            f"As described, “{name}” has no economic life: every part that wears is renewed, so an old one costs no "
            "more to keep than a middle-aged one, and retiring later will always seem to pay. Give it wear_per_year, "
            "or parts that are only ever repaired."
        )
    if study.ageing:
        yield (
            f"The yearly cost of {named(study.ageing)} is still rising after {years} years, so its long-run cost "
            "holds only for that long. If the vehicles aren't kept for good, give them a retire_at."
        )


def method(study: Advice) -> Iterator[str]:
    if study.long_run_years > 0:
        yield (
            f"{metric_named('long_run_cost').label} is measured over a look-ahead of {number(study.long_run_years, 2)} "
            "years, and constraints hold over those years too. The other metrics cover the horizon."
        )
    if study.parameter_sets:
        yield (
            f"Estimates are means over {study.parameter_sets} sets of parameters that the records allow, and their "
            "intervals include the spread between those."
        )
