"""The sentences that every study which gives advice shares."""

import math
from collections.abc import Iterator
from typing import Any

import pandas as pd

from fleetrel.experiments.advice.findings import Advice
from fleetrel.experiments.advice.settling import KEPT_LONGER
from fleetrel.experiments.estimation.metrics import metric_named
from fleetrel.experiments.studies.about import About
from fleetrel.report.digits import Scale, counted, listing, negated, number
from fleetrel.report.page import Table
from fleetrel.report.pages.common import label, over_horizon, records

_SIDE_EFFECTS = ("availability", "coverage", "road_calls")
_MOST_NAMED = 3


def gain_in_words(about: About, metric: str, gap: Any) -> str:
    """Such as `saves 120 EUR (110 to 130) over 5 years`, for a difference from the baseline."""
    size = Scale.of(metric, about.currency, difference=True).both(gap if gap["mean"] > 0 else negated(gap))
    if metric in ("cost", "present_cost", "long_run_cost"):
        words = f"costs {size} more" if gap["mean"] > 0 else f"saves {size}"
        return words + (" a year in the long run" if metric == "long_run_cost" else over_horizon(about, metric))
    return f"{'raises' if gap['mean'] > 0 else 'lowers'} {label(metric)} by {size}{over_horizon(about, metric)}"


def is_clear(gap: Any) -> bool:
    return bool(gap["low"] * gap["high"] > 0)


def what_else_moves(study: Advice, subject: str, gaps: pd.DataFrame) -> Iterator[str]:
    """`gaps` are one alternative's differences from the scenario as written, by metric."""
    other_cost = {"long_run_cost": "cost"}.get(study.metric, "long_run_cost")
    if other_cost in gaps.index and is_clear(gaps.loc[other_cost]):
        yield f"{subject} {gain_in_words(study.about, other_cost, gaps.loc[other_cost])}."
    moved = [name for name in _SIDE_EFFECTS if name != study.metric and name in gaps.index and is_clear(gaps.loc[name])]
    if {"availability", "coverage"} <= {*moved} and math.isclose(*gaps["mean"][["availability", "coverage"]]):
        moved.remove("coverage")
    if moved:
        yield f"{subject} {listing(gain_in_words(study.about, name, gaps.loc[name]) for name in moved)}."


def payback(years: float) -> str:
    time = f"{number(years, 2)} years" if years >= 2 else counted(round(12 * years), "month") if years > 0 else ""
    return f" It makes up its extra cost after about {time}." if time else ""


def trade_offs(study: Advice) -> Iterator[str]:
    period = " a year" if study.metric == "long_run_cost" else f" over {study.about.horizon}"
    money = Scale(study.about.currency)
    for row in records(study.trade_offs)[:1]:
        yield (
            f"“{row['alternative']}” isn't recommended: it saves about {money.rough(row['saving'])}{period} only by "
            f"giving up {number(100 * row['share_lost'], 2)}% of the {row['gives_up']}, which have no price here. It "
            f"stops paying if each is worth more than {money.rough(row['price'])}. To weigh that, set {row['key']} or "
            "give a constraint."
        )


def trade_off_tables(study: Advice) -> list[Table]:
    money, period = Scale(study.about.currency), " a year" * (study.metric == "long_run_cost")
    rows = [
        (
            row["alternative"],
            money.rough(row["saving"]),
            f"{number(row['lost'])} {row['gives_up']} ({number(100 * row['share_lost'], 2)}%)",
            money.rough(row["price"]),
        )
        for row in records(study.trade_offs)
    ]
    heads = ("Alternative", f"Saves{period}", f"Gives up{period}", "Pays if each is worth under")
    return [Table.of("Trade-offs, which aren't recommended", heads, rows, "lrrr", 10)] if len(rows) > 1 else []


def against_limit(about: About, row: Any) -> str:
    """Such as `96.1% (96.0 to 96.2%), against at least 97%`, for a row of a frame of constraints."""
    scale = Scale.of(row["metric"], about.currency)
    limit = scale.with_unit(number(scale.factor * row["limit"], 8))
    return f"{scale.both(row)}, against at {'least' if row['at_least'] else 'most'} {limit}"


def broken(about: About, subject: str, checks: pd.DataFrame) -> Iterator[str]:
    for row in records(checks[checks["verdict"] == "broken"]):
        yield f"{subject} breaks a constraint: {label(row['metric'])} is {against_limit(about, row)}."


def cautions(study: Advice) -> Iterator[str]:
    if names := [f"“{name}”" for name in study.unsettled]:
        named = listing(names if len(names) <= _MOST_NAMED else [*names[:2], f"{len(names) - 2} more"])
        yield (
            f"The yearly cost of {named} never settles, as when a part wears out and is only ever repaired. So it is "
            f"weighed with the vehicles kept for {study.about.horizon} and for {KEPT_LONGER} times that. The figures "
            "are for the longer, and the intervals on gaps span both."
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
