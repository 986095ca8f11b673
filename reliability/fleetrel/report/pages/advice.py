"""The sentences that every study which gives advice shares."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from fleetrel.report.digits import counted, listing, magnitude_of, number, share_rounded_down
from fleetrel.report.metrics import shown
from fleetrel.report.page import TextTable
from fleetrel.report.pages.common import label, over_horizon, records
from fleetrel.studies.about import About
from fleetrel.studies.deciding.findings import Advice
from fleetrel.studies.deciding.guards import KEEPS_UP
from fleetrel.studies.deciding.settling import KEPT_LONGER
from fleetrel.studies.sampling.metrics import METRICS, Metric, metric_named

_SIDE_METRICS = (
    *("long_run_cost", "cost", "pull_out", "availability", "road_calls", "on_time"),
    *("guarantee_met", "coverage", "labour_hours", "failures"),
)
_COUNTS = ("failures", "road_calls", "planned_replacements", "services", "visits", "retirements")
_SLIGHT = 0.01  # a change of less than this share isn't worth a sentence
_MOST_NAMED = 3


def side_metrics(study: Advice, telling: Sequence[str]) -> list[str]:
    """The study's own metric, and then those of `telling` that a manager would ask about."""
    at_hand = {*telling, *(["cost"] if "cost_per_year" in telling else [])}
    own = [name for name in telling if name not in METRICS]
    return list(dict.fromkeys([study.metric, *(name for name in _SIDE_METRICS if name in at_hand), *own]))


def gain_in_words(about: About, metric: str, gap: Any) -> str:
    """Such as `saves 120 EUR over 5 years`, for a difference from the baseline."""
    scale = shown(about, metric, difference=True)
    size = scale.spoken(magnitude_of(gap))
    if metric in ("cost", "present_cost", "long_run_cost"):
        words = f"costs {size} more" if gap["mean"] > 0 else f"saves {size}"
        period = " a year in the long run" if metric == "long_run_cost" else over_horizon(about, metric)
        return words + period + ", discounted" * (metric == "present_cost")
    if metric in _COUNTS:
        return f"has {size} {'more' if gap['mean'] > 0 else 'fewer'} {scale.label}{over_horizon(about, metric)}"
    name = {"labour_hours": "labour hours", "on_time": "the share of services on time"}.get(metric, scale.label)
    return f"{'raises' if gap['mean'] > 0 else 'lowers'} {name} by {size}{over_horizon(about, metric)}"


def is_clear(gap: Any) -> bool:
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
        share = f" ({number(100 * abs(gap / (after - gap)), 2)}%)" if after > gap and after > 0 else ""
        level = f", to {shown(about, name).rough(after)}" if metric.unit == "%" else share
        sentence = f"It {gain_in_words(about, name, gaps.loc[name])}{level}."
        (better if (gap > 0) == metric.more_is_better else worse).append(sentence)
    return better, worse


def _is_slight(metric: Metric, gap: float, value: float) -> bool:
    return abs(gap) < max(_SLIGHT * metric.scale(value), 0.0005 if metric.unit == "%" else 0.0)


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
    changes = gaps["mean"].abs().max() > 0
    return (
        TextTable(title, ("Metric", "Estimate", "Change"), rows, "lrr")
        if changes
        else TextTable("", ("Metric", "Estimate"), [row[:2] for row in rows], "lr")
    )


def payback(years: float) -> str:
    time = f"{number(years, 2)} years" if years >= 2 else counted(round(12 * years), "month") if years > 0 else ""
    return f" It makes up its extra cost after about {time}." if time else ""


def limit_in_words(about: About, row: Any) -> str:
    """Such as `at least 97%`, for a row of a frame of constraints."""
    scale = shown(about, row["metric"])
    return f"at {'least' if row['at_least'] else 'most'} {scale.with_unit(number(scale.factor * row['limit'], 6))}"


def against_limit(about: About, row: Any) -> str:
    """With the estimate's digits and interval, since a rounded one could seem to be on the other side."""
    return f"{shown(about, row['metric']).both(row)}, against {limit_in_words(about, row)}"


def broken(about: About, subject: str, checks: pd.DataFrame) -> Iterator[str]:
    for row in records(checks[checks["verdict"] == "broken"]):
        yield f"{subject} breaks a constraint: {label(about, row['metric'])} is {against_limit(about, row)}."


def falls_behind(subject: str, own: pd.DataFrame) -> Iterator[str]:
    """The best of some alternatives may still be one whose workshop doesn't keep up. `own` is its summary."""
    if (share := own["mean"].get("on_time", 1.0)) < KEEPS_UP:
        yield (
            f"Even with {subject}, the workshop doesn't keep up: only {share_rounded_down(share)} of services start "
            "on time. Try more bays, mechanics or open hours."
        )


def _named(alternatives: Sequence[str]) -> str:
    names = [f"“{name}”" for name in alternatives]
    return listing(names if len(names) <= _MOST_NAMED else [*names[:2], f"{len(names) - 2} more"])


def cautions(study: Advice) -> Iterator[str]:
    if study.unsettled:
        why = (
            "Your processes may act only once, which a cost for good would leave out. So the alternatives are"
            if study.about.processes
            else f"The yearly cost of {_named(study.unsettled)} never settles, as when a part wears out and is only "
            "ever repaired. So it is"
        )
        yield (
            f"{why} weighed with the vehicles kept for {study.about.horizon} and for {KEPT_LONGER} times that. The "
            "figures are for the longer, and the intervals on gaps span both."
        )
    for name in study.ageless:
        yield (
            f"As described, “{name}” has no economic life: every part that wears is renewed, so an old one costs no "
            "more to keep than a middle-aged one, and retiring later will always seem to pay. Give it wear_per_year, "
            "or parts that are only ever repaired."
        )
    if study.never_retired:
        yield (
            f"Under {_named(study.never_retired)}, vehicles are kept for good and go on ageing, so the long-run cost "
            "is at least what is shown."
        )
    if study.ageing and not study.unsettled:
        yield (
            f"Nothing ever renews {listing(study.ageing)}, so every alternative's cost keeps changing with age. The "
            f"gaps between them settle, but the long-run cost itself is for {number(study.long_run_years, 2)} years."
        )


def method(study: Advice) -> Iterator[str]:
    if study.long_run_years > 0:
        yield (
            f"{metric_named('long_run_cost').label} comes from simulating about {number(study.long_run_years, 2)} "
            "years, whatever the horizon. The other metrics cover the horizon."
        )
    if study.parameter_sets:
        yield (
            f"Estimates are means over {study.parameter_sets} sets of parameters that the records allow, and their "
            "intervals include the spread between those."
        )
