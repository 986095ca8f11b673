"""The page for a search."""

import math
import re
from collections.abc import Iterator
from statistics import NormalDist
from typing import Any

from fleetrel.report.digits import Scale, counted, listing, number
from fleetrel.report.metrics import shown, worth_showing
from fleetrel.report.page import MOST_ROWS, Chart, Page, Section, TextTable, Tile
from fleetrel.report.pages import advice
from fleetrel.report.pages.common import label, metrics_table, over_horizon, records, study_page, tile
from fleetrel.report.pages.trade_offs import trade_off_tables, trade_offs
from fleetrel.scenario.describe import setting_in_words
from fleetrel.studies.optimize import Optimum
from fleetrel.studies.optimize.constants import LEADING_CHANGES
from fleetrel.studies.sampling.metrics import metric_named

_MOST_NAMED = 10
_LEADING_SPARES = 2 * LEADING_CHANGES
_INSTRUCTIONS = (  # a setting's path; what to do with a value; what to do with none
    (r"elements\.(.+)\.on_failure", "when {} fails, use {value}", "when {} fails, use the default"),
    (r"elements\.(.+)\.replace_with", "for planned replacements of {}, use {value}", "replace {} by default"),
    (r"elements\.(.+)\.replace_at", "replace {} at {value}", "never replace {} before it fails"),
    (r"elements\.(.+)\.(new|refurbished)\.stock", "keep a stock of {value} for {} ({})", "stock no {} ({})"),
    (r"services\.(.*[Ss]ervice)\.every", "do the {} every {value}", "never do the {}"),
    (r"services\.(.+)\.every", "do service {} every {value}", "never do service {}"),
    (r"fleet\.(.+)\.vehicles", "have a {} fleet of {value}", "have one {}"),
    (r"fleet\.(.+)\.retire_at", "retire each {} at {value}", "never retire a {}"),
    (r"workshops\.(.+)\.bays", "set the number of bays at {} to {value}", "have unlimited bays at {}"),
    (r"workshop\.mechanics", "set the number of mechanics to {value}", "have unlimited mechanics"),
    (r"workshop\.bays", "set the number of bays to {value}", "have unlimited bays, which are priced at nothing"),
)


def page(found: Optimum) -> Page:
    about = found.about
    metrics = advice.side_metrics(found, worth_showing(about, found.summary))
    metrics += [name for name in ("mission_success", "stock_investment") if name in {*_of_stock(found)} - {*metrics}]
    title = f"The winner against the scenario as written, over {about.horizon}"
    effects = advice.effects_table(about, title, found.summary, found.differences, metrics)
    verdict = _verdict_on_many(found) if _has_many_settings(found) else _verdict(found)
    settings = [] if _has_many_settings(found) else list(found.closest.items())[:3]
    return study_page(
        about,
        f"A search for the {'most' if found.maximize else 'least'} {label(found.about, found.metric)}",
        [*verdict, *_saving(found), *advice.years_weighed(found), *trade_offs(found), *_constraints(found)],
        briefing=[*_leading_changes(found), *_side_effects(found, metrics)],
        cautions=[*advice.falls_behind("these settings", found.summary), *_cautions(found), *advice.cautions(found)],
        tiles=[*(Tile(path, _value_in_words(path, value), "") for path, value in settings), *_tiles(found)],
        tables=[*_answer_tables(found), effects, *trade_off_tables(found)],
        evidence=_evidence(found),
        metrics=[*metrics, *worth_showing(about, found.summary)],
        method=[*_method(found), *advice.method(found)],
    )


def _has_many_settings(found: Optimum) -> bool:
    """Such a search lists its changes, and maps no curves."""
    return found.curves.empty


def _is_of_stock(found: Optimum) -> bool:
    return found.frontier_spending == "stock_investment"


def _of_stock(found: Optimum) -> list[str]:
    """The metrics by which a list of spares is judged."""
    return [found.frontier_spending, found.frontier_metric] if _is_of_stock(found) else []


def _evidence(found: Optimum) -> Iterator[Section]:
    about = found.about
    title = f"{shown(about, found.frontier_spending).title} against {label(about, found.frontier_metric)}"
    frontier = [Chart("frontier", title, "The line joins the candidates that no other beats on both.")]
    if not _has_many_settings(found):
        caption = "Intervals are on the gap to the best."
        caption += " The other settings are at their best." if len(found.closest) > 1 else ""
        caption += "" if found.curves["feasible"].all() else " Orange is ruled out."
        curves = [Chart("curve", path, caption, (path,)) for path in found.closest]
        yield Section("Around the best", curves + frontier if len(found.frontier) > 1 else curves)
    if _is_of_stock(found):
        yield Section("What more stock buys", frontier, [_frontier_table(found)], is_page=True)
    if found.changes["saving"].count() > 1:
        chart = Chart(
            "savings", "What undoing each change alone would lose", "Where a dot is grey, it may lose nothing."
        )
        yield Section("Every change", [chart], [_changes_table(found, "")], is_page=not _is_of_stock(found))
    spares = _stock_table(found, "")
    if not _is_of_stock(found) or len(spares.rows) > _LEADING_SPARES:  # or else the answer has them all
        yield Section("The whole list of spares", tables=[spares])
    yield Section("The winner", tables=[metrics_table("On fresh replications", about, found.summary)])


def _method(found: Optimum) -> Iterator[str]:
    if _has_many_settings(found):
        yield (
            f"The search weighed {counted(len(found.closest), 'setting')}. Each part's own account, and marginal "
            "analysis of the demand for spares, proposed changes. Runs of the whole fleet chose among them."
        )
    else:
        yield (
            f"The search tried {len(found.candidates)} candidates on the same luck, with "
            f"{found.candidates['replications'].sum():,} replications in all, and dropped each once it was clearly "
            "behind. It may miss a best that lies far from all of them."
        )
    if found.parameter_sets:
        yield "It used the fitted laws as written. Their doubt is in the winner's figures."
    yield "The winner's figures come from fresh replications, so its luck in the search doesn't flatter them."
    if len(found.changes) > 1:
        yield "Each change's saving is what undoing it alone would lose, so the savings needn't add up to the whole."


def _verdict_on_many(found: Optimum) -> Iterator[str]:
    count, stock, money = len(found.changes), found.stock, Scale(found.about.currency)
    if not found.closest:
        yield (
            "There is nothing to search: no part that wears can be replaced by age, none has a shelf or a second "
            "option, and no service has a task, but for any under keep. Name the settings to vary."
        )
    elif found.best is None and advice.own_constraints(found.constraints):
        yield "Nothing that the search found meets the constraints. What follows comes nearest."
    elif found.best is None:
        yield "Keep the scenario as written: nothing that the search found can be recommended on these inputs."
    elif not count:
        yield f"Keep the scenario as written: no change to {counted(len(found.closest), 'setting')} is seen to pay."
    elif _too_few_records(found):
        yield "The records are too few to show that a change pays. What follows is best on average over their laws."
    if count and _is_of_stock(found):
        before = money.rough((stock["written"] * stock["price"]).sum())
        held = f"{counted(int(stock['best'].sum()), 'spare')}, worth {money.rough(stock['investment'].sum())}"
        yield f"Hold {held}. The scenario as written has {stock['written'].sum():,}, worth {before}."
    elif count == 1:
        yield f"{_change_in_words(found, records(found.changes)[0])}."
    elif count:
        yield f"Make {count:,} changes, out of {len(found.closest):,} settings searched."


def _change_in_words(found: Optimum, row: dict[str, Any]) -> str:
    words = _in_words(row["setting"], found.closest[row["setting"]])
    was = _value_in_words(row["setting"], row["written"])
    before = "" if was in ("never", "not set") else f", in place of {was}"
    return f"{words[0].upper()}{words[1:]}{before}"


def _saved(found: Optimum, row: dict[str, Any]) -> str:
    figures = {"mean": row["saving"], "low": row["low"], "high": row["high"]}
    return "" if math.isnan(row["saving"]) else shown(found.about, found.metric, difference=True).both(figures)


def _saving_head(found: Optimum) -> str:
    if metric_named(found.metric).unit != "¤":
        return f"Gain in {label(found.about, found.metric)}"
    return "Saves a year" if found.metric == "long_run_cost" else "Saves"


def _leading_changes(found: Optimum) -> list[Section]:
    """A list of spares is one decision, and has a table of its own."""
    changes = found.changes.dropna(subset="saving")
    if not _has_many_settings(found) or _is_of_stock(found) or len(changes) < 2:
        return []
    rows = records(changes.sort_values("saving", key=abs, ascending=False).head(LEADING_CHANGES))
    points = [f"{_change_in_words(found, row)}. {_saving_head(found)}: {_saved(found, row)}." for row in rows]
    if rest := len(found.changes) - len(rows):
        points.append(f"And {counted(rest, 'lesser change')}, which a report or a workbook lists.")
    return [Section("The changes that matter most", points=points)]


def _answer_tables(found: Optimum) -> list[TextTable]:
    if _is_of_stock(found):
        return [_stock_table(found, "Spares, by investment", _LEADING_SPARES)]
    return [] if _has_many_settings(found) else [_settings(found)]


def _changes_table(found: Optimum, title: str) -> TextTable:
    rows = (
        (row["setting"], _grouped(str(row["written"])), _grouped(str(row["best"])), _saved(found, row))
        for row in records(found.changes)
    )
    return TextTable.of(title, ("Setting", "As written", "Best", _saving_head(found)), rows)


def _stock_table(found: Optimum, title: str, most: int = MOST_ROWS) -> TextTable:
    money, rows = Scale(found.about.currency), []
    parts = [part for _, part in found.stock.groupby(["element", "option"], sort=False)]
    for part in sorted(parts, key=lambda part: -part["investment"].sum()):
        first, places = part.iloc[0], [f"{row['store']} {row['best']}" for row in records(part) if row["best"]]
        name = first["element"] + f" ({first['option']})" * (found.stock["option"].nunique() > 1)
        counts = (f"{part[column].sum():,}" for column in ("written", "best"))
        amounts = (money.rough(amount, 6) for amount in (first["price"], part["investment"].sum()))
        rows.append((name, *counts, *amounts, ", ".join(places) if found.stock["store"].nunique() > 1 else ""))
    return TextTable.of(title, ("Part", "As written", "Best", "Price", "Investment", "Where"), rows, "lrrrrl", most)


def _frontier_table(found: Optimum) -> TextTable:
    errors = NormalDist().inv_cdf((1 + found.about.confidence) / 2)
    spent, bought = (shown(found.about, name) for name in _of_stock(found))
    rows = []
    for row in records(found.frontier):
        mean, reach = row[found.frontier_metric], errors * row[f"{found.frontier_metric}_se"]
        ends = {"low": max(mean - reach, 0.0), "high": min(mean + reach, metric_named(found.frontier_metric).most)}
        rows.append(
            (spent.rough(row["stock_investment"]) + " (best)" * row["best"], bought.both({"mean": mean} | ends))
        )
    note = "In a workbook, the sheet “candidates” lists the spares that each of these holds."
    return TextTable.of("", (spent.title, bought.title), rows, note=note)


def _grouped(words: str) -> str:
    """Return a setting's `words` with commas between thousands: 122,000 km for 122000 km."""
    return re.sub(r"(?<![\w.,])\d{5,}(?= \w)", lambda digits: f"{int(digits[0]):,}", words)


def _value_in_words(path: str, value: Any) -> str:
    """A limit on several clocks is whichever comes first."""
    words = _grouped(setting_in_words(path, value))
    return words[1:-1].replace(", ", " or ") if re.search(r"\.(every|replace_at)$", path) and words[0] == "[" else words


def _in_words(path: str, value: Any) -> str:
    for pattern, words, never in _INSTRUCTIONS:
        if match := re.fullmatch(pattern, path):
            return (never if value is None else words).format(*match.groups(), value=_value_in_words(path, value))
    return f"set {path} to {_value_in_words(path, value)}"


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
    if gaps.empty or (_has_many_settings(found) and found.changes.empty):
        return
    if advice.is_clear(gap := gaps.loc[metric]):
        yield f"Against the scenario as written, that {advice.gain_in_words(about, metric, gap)}."
    elif not gap[["mean", "se"]].any():
        yield "That is the same as in the scenario as written."
    else:
        yield "That can't be told from the scenario as written."
    if "cost" in gaps.index and gaps["low"]["cost"] > 0:
        yield from advice.payback(found.payback_years)


def _side_effects(found: Optimum, metrics: list[str]) -> list[Section]:
    gaps = found.differences.drop([found.metric, "stock_investment"], errors="ignore")
    effects = advice.effects(found.about, found.summary, gaps, metrics)
    effects[1].extend(advice.later_harm(found, found.summary, found.differences, found.later_differences, metrics))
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
    if found.lengthened and _has_many_settings(found):
        names = listing(found.lengthened, most=_MOST_NAMED)
        yield f"This lengthens {names}. Check that law and warranty allow it. To hold a setting, list it under keep."
    if found.always_at_hand:
        names = listing(
            (path.removeprefix("elements.").removesuffix(".new") for path in found.always_at_hand), most=_MOST_NAMED
        )
        yield f"Stock isn't searched for {names}: a part with no lead_time is taken as always at hand."
    if found.stock["store"].nunique() > 1:
        yield "Stores don't lend to each other here. If yours do, they may need less."
    net = found.net_difference
    if net and found.differences["mean"][found.metric] < 0 < net["low"]:
        yield "The saving comes from ending the horizon with more worn parts. Counting the value left, it is a loss."
    if found.best_net:
        steps = listing(_in_words(path, value) for path, value in found.best_net.items())
        yield f"The horizon sways this answer. Counting the value left in parts, it is better to {steps}."
    if found.partial:
        yield "The search didn't finish, so this is only the leader so far."


def _tiles(found: Optimum) -> list[Tile]:
    names = (name for name in dict.fromkeys([found.metric, *_of_stock(found)]) if name in found.summary.index)
    return [tile(found.about, name, found.summary.loc[name]) for name in names]


def _settings(found: Optimum) -> TextTable:
    ranges = {row["setting"]: _range(row) for row in records(found.near_best)}
    rows = [(path, _value_in_words(path, value), ranges.get(path, "")) for path, value in found.closest.items()]
    return TextTable.of("Settings", ("Setting", "Best", f"Within {100 * found.near:g}% of the best"), rows)


def _range(row: dict[str, Any]) -> str:
    ends = dict.fromkeys(number(row[end]) for end in ("low", "high"))
    span = [] if math.isnan(row["low"]) else [Scale(row["unit"]).with_unit(" to ".join(ends))]
    return ", or ".join([*span, *["never"] * row["never"]])
