"""A comparison's opening sentences: the choice, and how sure it is."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from fleetrel.report.digits import listing, number, percent
from fleetrel.report.pages.advice import falls_behind, gain_in_words, is_clear, years_weighed
from fleetrel.report.pages.common import label, records
from fleetrel.studies.compare import Comparison
from fleetrel.studies.sampling import allocator


def rivals(comparison: Comparison) -> list[str]:
    """All but the baseline, best first."""
    return [name for name in comparison.ranking["strategy"] if name != comparison.baseline]


def gaps_of(comparison: Comparison, strategy: str) -> pd.DataFrame:
    """A strategy less the baseline, by metric."""
    return comparison.differences[comparison.differences["strategy"] == strategy].set_index("metric")


def summary_of(comparison: Comparison, strategy: str) -> pd.DataFrame:
    return comparison.summaries[comparison.summaries["strategy"] == strategy].set_index("metric")


def verdict(comparison: Comparison) -> Iterator[str]:
    about, metric, allowed = comparison.about, comparison.metric, records(comparison.ranking.query("allowed"))
    if not allowed:
        yield "No strategy can be recommended." if len(comparison.unsupported) else "No strategy meets the constraints."
        return
    leader, rival = allowed[0]["strategy"], rivals(comparison)[0]
    gap = gaps_of(comparison, rival).loc[metric]
    gain = gain_in_words(about, metric, gap)
    if comparison.best == comparison.baseline:
        among = " of those that can be recommended" * (len(allowed) < len(comparison.ranking))
        nearest = f": it has the best {label(about, metric)}{among}. Its nearest rival, “{rival}”, {gain}"
        yield f"Keep “{leader}”{nearest if len(allowed) > 1 else ': no other strategy can be recommended'}."
    elif comparison.best:
        yield f"Choose “{leader}”. Against “{comparison.baseline}” it {gain}."
    else:
        yield from _no_winner(comparison, allowed)
        if leader != comparison.baseline and is_clear(gap):
            yield f"Against “{comparison.baseline}”, “{rival}” {gain}."
    yield from falls_behind(f"“{leader}”", summary_of(comparison, leader))
    if comparison.best and len(allowed) > 1:
        yield f"The chance that “{leader}” is the best of these, as modelled, is {percent(allowed[0]['chance_best'])}."
    yield from years_weighed(comparison)


def _no_winner(comparison: Comparison, allowed: list[dict[str, Any]]) -> Iterator[str]:
    tied = [row for row in allowed if row["strategy"] in comparison.tied]
    names, metric = listing(f"“{row['strategy']}”" for row in tied), label(comparison.about, comparison.metric)
    if len(tied) == 1:
        yield f"{names} leads, but the run can't tell whether it, or a rival, is within the limits."
    elif comparison.depends_on_keeping:
        yield f"Which of {names} is best depends on how long the vehicles are kept."
        if comparison.payback_years > 0:
            yield f"“{tied[0]['strategy']}” is the cheaper from about year {number(comparison.payback_years, 2)} on."
    elif not any(row["gap_high"] for row in tied):
        yield f"The run can't tell {names} apart on {metric}. They give exactly the same result."
    elif comparison.about.stopped != allocator.REACHED and not all(row["gap_low"] > 0 for row in tied[1:]):
        yield f"The run can't tell {names} apart on {metric}. More replications may separate them."
    elif comparison.parameter_sets:
        yield f"The records are too few to tell {names} apart on {metric}."
    else:
        yield f"The run can't tell {names} apart on {metric}."
        yield f"Any gap is under {comparison.tolerance:.2%} of what is at stake, so choose on other grounds."
