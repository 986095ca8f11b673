"""What a manager asks of a comparison: what the choice saves, what gets worse, and what would change the answer.

Where the baseline stands, the same is said of its nearest rival.
"""

from collections.abc import Iterator
from typing import Any

from fleetrel.report.digits import Scale, listing, magnitude_of, number, percent
from fleetrel.report.page import Section
from fleetrel.report.pages import advice
from fleetrel.report.pages.common import cost_in_words, records
from fleetrel.report.pages.comparison.verdict import gaps_of, rivals, summary_of
from fleetrel.report.pages.trade_offs import trade_offs
from fleetrel.studies.compare import Comparison
from fleetrel.studies.sampling.metrics import metric_named

_MOST_CATEGORIES = 3
_MOST_PRICES = 3


def briefing(comparison: Comparison, metrics: list[str]) -> list[Section]:
    rival = rivals(comparison)[0]
    own = summary_of(comparison, rival)
    better, worse = advice.effects(comparison.about, own, gaps_of(comparison, rival), metrics)
    better += _categories(comparison, rival, -1)
    later = comparison.later_differences.query("strategy == @rival").set_index("metric")
    worse += advice.later_harm(comparison, gaps_of(comparison, rival), later, metrics, own)
    worse += _categories(comparison, rival, +1)
    worse += _put_off(comparison, rival)
    titles = ("What it saves", "What gets worse")
    if comparison.best != rival:
        titles = (f"What “{rival}” would save", "What would get worse")
    threats = [
        *trade_offs(comparison),
        *_constraints(comparison),
        *_other_winner(comparison),
        *_prices(comparison),
        *_runner_up(comparison),
        *_from_records(comparison),
        f"{'Lives' if len(comparison.break_evens) else 'Prices, lives'} and job times are taken as given. A "
        "sensitivity study shows whether an error in one would matter.",
    ]
    return [
        Section(titles[0], points=better or ["Nothing that the run can tell from chance."]),
        Section(titles[1], points=worse or ["Nothing that the run can tell from chance."]),
        Section("What would change the answer", points=threats),
    ]


def _moved_costs(comparison: Comparison, strategy: str, sign: int) -> list[dict[str, Any]]:
    """The categories that clearly rise, or with a sign of -1 fall, by enough to mention. Largest first."""
    rows = comparison.contributions.query("strategy == @strategy and by == 'category'")
    rows = rows[(rows["low"] * rows["high"] > 0) & (sign * rows["mean"] > rows["mean"].abs().max() / 50)]
    return records(rows.sort_values("mean", key=abs, ascending=False).head(_MOST_CATEGORIES))


def _categories(comparison: Comparison, strategy: str, sign: int) -> Iterator[str]:
    money, more = Scale(comparison.about.currency), "more" if sign > 0 else "less"
    rows = _moved_costs(comparison, strategy, sign)
    if amounts := [f"{money.spoken(magnitude_of(row))} {more} on {cost_in_words(row['name'])}" for row in rows]:
        yield f"Over {comparison.about.horizon} it spends {listing(amounts)}."


def _buys_later(comparison: Comparison, strategy: str) -> bool:
    return any(row["name"] == "vehicles" for row in _moved_costs(comparison, strategy, -1))


def _put_off(comparison: Comparison, strategy: str) -> Iterator[str]:
    if _buys_later(comparison, strategy):
        yield (
            f"It buys fewer vehicles within {comparison.about.horizon}, but some of those purchases are only put off. "
            "The long-run cost allows for that, and the horizon's doesn't."
        )


def _prices(comparison: Comparison) -> Iterator[str]:
    money, rows = Scale(comparison.about.currency), records(comparison.break_evens)[:_MOST_PRICES]
    for rival in dict.fromkeys(row["against"] for row in rows):
        cases = [
            f"{row['key']} {'rose' if row['value'] > row['price'] else 'fell'} from {number(row['price'])} to "
            + money.both(row | {"mean": row["value"]})
            for row in rows
            if row["against"] == rival
        ]
        yield f"“{rival}” would be as cheap as “{rows[0]['strategy']}” if {', or if '.join(cases)}."


def _runner_up(comparison: Comparison) -> Iterator[str]:
    others = records(comparison.ranking.query("allowed"))[1:2]
    if comparison.best not in (None, comparison.baseline) and others and others[0]["strategy"] != comparison.baseline:
        behind = abs(others[0]["gap"]) * (-1 if metric_named(comparison.metric).more_is_better else 1)
        loss = advice.gain_in_words(
            comparison.about, comparison.metric, {"mean": behind, "low": 0, "high": abs(behind)}
        )
        yield f"If it can't be done, the next best is “{others[0]['strategy']}”, which {loss}."


def _other_winner(comparison: Comparison) -> Iterator[str]:
    early, late, horizon = comparison.best_over_horizon, comparison.best_long_run, comparison.about.horizon
    if early and late and early != late:
        both = f"For a contract that ends after {horizon}, “{early}” is cheaper; for a fleet that goes on, “{late}”."
        yield both + advice.payback(comparison.payback_years)


def _constraints(comparison: Comparison) -> Iterator[str]:
    for name, checks in comparison.constraints.groupby("strategy", sort=False):
        yield from advice.broken(comparison, f"“{name}”", checks, str(name))


def _from_records(comparison: Comparison) -> Iterator[str]:
    if len(comparison.uncertainty):
        leader = comparison.ranking["strategy"].iloc[0]
        row = records(comparison.uncertainty.query("strategy == @leader"))[0]
        yield (
            f"Some laws were fitted to records: “{leader}” wins in {percent(row['wins'])} of the fits that the "
            f"data allow (of {row['fits']} tried). More replications won't change that; more records would."
        )
