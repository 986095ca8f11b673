"""The page for a search."""

import math
import re
from collections.abc import Iterator
from typing import Any

from fleetrel.report.digits import Scale, listing, number
from fleetrel.report.metrics import shown, telling
from fleetrel.report.page import Chart, Page, Section, TextTable, Tile
from fleetrel.report.pages import advice
from fleetrel.report.pages.common import label, metrics_table, over_horizon, records, study_page, tile
from fleetrel.report.pages.trade_offs import trade_off_tables, trade_offs
from fleetrel.scenario.describe import setting_in_words
from fleetrel.studies.optimize import Optimum

_ADVICE = (
    (r"elements\.(.+)\.replace_at", "replace {} at {value}", "never replace {} before it fails"),
    (r"elements\.(.+)\.(new|refurbished)\.stock", "keep a stock of {value} for {} ({})", "stock no {} ({})"),
    (r"services\.(.+)\.every", "do service {} every {value}", "never do service {}"),
    (r"fleet\.(.+)\.vehicles", "have a {} fleet of {value}", "have one {}"),
    (r"fleet\.(.+)\.retire_at", "retire each {} at {value}", "never retire a {}"),
    (r"workshops\.(.+)\.bays", "set the number of bays at {} to {value}", "have unlimited bays at {}"),
    (r"workshop\.mechanics", "set the number of mechanics to {value}", "have unlimited mechanics"),
    (r"workshop\.bays", "set the number of bays to {value}", "have unlimited bays, which are priced at nothing"),
)


def page(found: Optimum) -> Page:
    about, candidates = found.about, found.candidates
    caption = "The others are at their best. Intervals are on the gap to the best. Orange is ruled out."
    charts = [Chart("curve", path, caption, (path,)) for path in found.closest]
    if candidates["frontier"].sum() > 1:
        charts.append(
            Chart(
                "frontier",
                f"Cost against {label(about, found.frontier_metric)}",
                "The line joins those that none beats on both.",
            )
        )
    metrics = advice.side_metrics(found, telling(about, found.summary))
    effects = advice.effects_table(
        about,
        f"The winner against the scenario as written, over {about.horizon}",
        found.summary,
        found.differences,
        metrics,
    )
    method = [
        f"The search tried {len(candidates)} candidates on the same luck, with {candidates['replications'].sum():,} "
        "replications in all, and dropped each once it was clearly behind. It may miss a best that lies far from "
        "all of them.",
        *["It used the fitted laws as written. Their doubt is in the winner's figures."] * bool(found.parameter_sets),
        "The winner's figures come from fresh replications, so its luck in the search doesn't flatter them.",
        *advice.method(found),
    ]
    return study_page(
        about,
        f"A search for the {'most' if found.maximize else 'least'} {label(found.about, found.metric)}",
        [*_verdict(found), *_saving(found), *advice.years_weighed(found), *trade_offs(found), *_constraints(found)],
        briefing=_side_effects(found, metrics),
        cautions=[*advice.falls_behind("these settings", found.summary), *_cautions(found), *advice.cautions(found)],
        tiles=[
            *(Tile(path, setting_in_words(path, value), "") for path, value in list(found.closest.items())[:3]),
            *_tiles(found),
        ],
        tables=[_settings(found), effects, *trade_off_tables(found)],
        evidence=[
            Section("Around the best", charts),
            Section("The winner", tables=[metrics_table("On fresh replications", about, found.summary)]),
        ],
        metrics=[*metrics, *telling(about, found.summary)],
        method=method,
    )


def _in_words(path: str, value: Any) -> str:
    for pattern, words, never in _ADVICE:
        if match := re.fullmatch(pattern, path):
            return (never if value is None else words).format(*match.groups(), value=setting_in_words(path, value))
    return f"set {path} to {setting_in_words(path, value)}"


def _verdict(found: Optimum) -> Iterator[str]:
    steps = listing(_in_words(path, value) for path, value in found.closest.items())
    if found.best is None and (len(found.unsupported) or not advice.own_constraints(found.constraints)):
        yield "Keep the scenario as written: nothing in these ranges can be recommended on these inputs."
    elif found.best is None:
        yield f"Nothing in these ranges meets the constraints. The nearest is to {steps}."
    elif found.candidates["mean"].nunique(dropna=False) == 1 < len(found.candidates):
        yield f"These settings make no difference to {label(found.about, found.metric)}, so one may as well {steps}."
    elif any(found.closest[path] is None for path in found.on_bounds):
        yield f"Within these ranges it is best to {steps}, but they are too narrow."
    elif found.depends_on_keeping:
        years = number(found.long_run_years, 2)
        yield f"The best depends on how long the vehicles are kept. For {years} years, it is to {steps}."
    elif _too_few_records(found):
        yield f"The records are too few to show that a change pays. On average over their laws, it is best to {steps}."
    elif not found.settled:
        yield f"The search can't tell which is best, and needs more replications. The leader so far is to {steps}."
    else:
        yield f"{steps[0].upper()}{steps[1:]}."


def _too_few_records(found: Optimum) -> bool:
    if not found.parameter_sets or found.metric not in found.differences.index:
        return False
    return bool(found.differences["low"][found.metric] < 0 < found.differences["high"][found.metric])


def _saving(found: Optimum) -> Iterator[str]:
    about, metric, gaps = found.about, found.metric, found.differences
    scale = shown(about, metric)
    yield f"{scale.title} would be {scale.spoken(found.summary.loc[metric])}{over_horizon(about, metric)}."
    if gaps.empty:
        return
    if advice.is_clear(gap := gaps.loc[metric]):
        yield f"Against the scenario as written, that {advice.gain_in_words(about, metric, gap)}."
    elif not gap[["mean", "se"]].any():
        yield "That is the same as in the scenario as written."
    else:
        yield "That can't be told from the scenario as written."
    if "cost" in gaps.index and gaps["low"]["cost"] > 0 and found.payback_years > 0:
        yield advice.payback(found.payback_years).strip()


def _side_effects(found: Optimum, metrics: list[str]) -> list[Section]:
    effects = advice.effects(found.about, found.summary, found.differences.drop(found.metric, errors="ignore"), metrics)
    effects[1].extend(advice.later_harm(found, found.differences, found.later_differences, metrics))
    titles = ("What else gets better", "What gets worse")
    return [Section(title, points=points) for title, points in zip(titles, effects, strict=True) if points]


def _constraints(found: Optimum) -> Iterator[str]:
    for row in advice.own_constraints(found.constraints):
        standing = advice.against_limit(found.about, row) + advice.period_in_words(found, row)
        yield f"{shown(found.about, row['metric']).title} would be {standing}: {row['verdict']}."
    yield from advice.broken(found, "The scenario as written", found.constraints_as_written)


def _cautions(found: Optimum) -> Iterator[str]:
    for path in found.on_bounds:
        if found.closest[path] is None:
            yield f"A value of {path} outside its range does better than never. Search again, over a wider range."
        else:
            yield f"The best {path} lies on a bound of its range. A wider range may do better."
    net = found.net_difference
    if net and found.differences["mean"][found.metric] < 0 < net["low"]:
        yield "The saving comes from ending the horizon with more worn parts. Counting the value left, it is a loss."
    if found.best_net:
        steps = listing(_in_words(path, value) for path, value in found.best_net.items())
        yield f"The horizon sways this answer. Counting the value left in parts, it is better to {steps}."
    if found.partial:
        yield "The search didn't finish, so this is only the leader so far."


def _tiles(found: Optimum) -> list[Tile]:
    return [tile(found.about, found.metric, found.summary.loc[found.metric])]


def _settings(found: Optimum) -> TextTable:
    ranges = {row["setting"]: _range(row) for row in records(found.near_best)}
    rows = [(path, setting_in_words(path, value), ranges.get(path, "")) for path, value in found.closest.items()]
    heads = ["Setting", "Best", *[f"Within {100 * found.near:g}% of the best"] * bool(ranges)]
    return TextTable("Settings", heads, [row[: len(heads)] for row in rows], "lrr"[: len(heads)])


def _range(row: dict[str, Any]) -> str:
    ends = dict.fromkeys(number(row[end]) for end in ("low", "high"))
    span = [] if math.isnan(row["low"]) else [Scale(row["unit"]).with_unit(" to ".join(ends))]
    return ", or ".join([*span, *["never"] * row["never"]])
