"""The page for laws fitted to records."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from fleetrel.fitting import Fit, GroupFit
from fleetrel.fitting.findings import ElementFit
from fleetrel.report.digits import Scale, counted, listing, number
from fleetrel.report.page import Chart, Page, Section, TextTable
from fleetrel.report.pages import backtest
from fleetrel.report.pages.common import records
from fleetrel.version import __version__

_MOST_CHARTED = 12  # elements
_MOST_CAUTIONS, _MOST_NAMED = 40, 5
_METHOD = (
    "Laws are fitted by maximum likelihood, allowing for parts still working and for late entry.",
    "Where the data can't tell laws apart, the simpler is chosen. Intervals take the chosen law as right.",
    "Where parts' ages aren't known, or no law of their lives gives the count of failures, a rate is fitted instead.",
    "Wear-out is shown when the whole interval of the Weibull shape lies above 1. Without it, no planned "
    "replacement pays.",
)


def page(fit: Fit) -> Page:
    level, tested = f"{100 * fit.confidence:g}% interval", fit.backtested
    lives = [group for group in fit.groups.values() if group.role in ("life", "rate")]
    commonest = sorted(lives, key=lambda group: -group.failures)[:_MOST_CHARTED]
    fitted = Page(
        title=f"Laws fitted to {fit.source}",
        subtitle=_subtitle(fit, lives),
        answer=[_wear_out(lives), *(_finding(group, fit.by_element.get(group.name)) for group in commonest)],
        cautions=_cautions(fit, lives),
        tables=[_parameters(fit, level), backtest.set_aside_by_reason(fit.set_aside)],
        evidence=_evidence(fit),
        trust=[
            Section("How the laws rank", tables=[_ranking(fit)]),
            Section("Method", points=[*_METHOD, *(() if tested is None else backtest.METHOD)]),
            *backtest.set_aside_by_line(fit.set_aside),
        ],
        footer=f"Brackets hold {level}s. fleetrel {__version__}.",
    )
    if tested is None:
        return fitted
    return replace(
        fitted,
        answer=[*backtest.verdict(tested), *fitted.answer],
        tiles=list(backtest.tiles(tested)),
        tables=[*fitted.tables, backtest.comparison(tested)],
        evidence=chain([backtest.evidence(tested)], fitted.evidence),
    )


def _subtitle(fit: Fit, lives: list[GroupFit]) -> str:
    if fit.fleet is None:
        failures = sum(group.failures for group in lives)
        seen = sum(element.life.failures + element.life.censored for element in fit.by_element.values())
        return f"{counted(failures, 'failure')}, and {seen - failures:,} lives that didn't end in one"
    recorded = fit.fleet.recorded
    at_once = f", {fit.vehicles:,} at a time" if fit.vehicles != len(recorded.vehicles) else ""
    return f"{counted(recorded.jobs, 'job')} on {counted(len(recorded.vehicles), 'vehicle')}{at_once}"


def _cautions(fit: Fit, lives: list[GroupFit]) -> list[str]:
    """Each caveat once, with all the elements that it is true of."""
    elements: dict[str, list[str]] = {}
    for group in lives:
        first_is_on_wear_out = group.role == "life" and group.failures > 0 and not group.failed_at_one_age
        for note in group.notes[1:] if first_is_on_wear_out else group.notes:  # the answer has told of that
            elements.setdefault(note, []).append(group.name)
    cautions = [*fit.remarks, *(f"{name}: Not fitted: {reason}." for name, reason in fit.refused.items())]
    cautions += [f"{listing(names, most=_MOST_NAMED)}: {note}" for note, names in elements.items()]
    if (more := len(cautions) - _MOST_CAUTIONS) > 0:
        cautions[_MOST_CAUTIONS:] = [f"And {counted(more, 'more note')}, which --json lists."]
    return cautions


def _wear_out(lives: list[GroupFit]) -> str:
    if worn := [group.name for group in lives if group.wears_out and group.weibull_shape and group.weibull_shape.error]:
        return f"Wear-out is shown for {listing(worn, most=_MOST_NAMED)}, so planned replacement may pay."
    if alike := [group.name for group in lives if group.failed_at_one_age]:
        names = listing(alike, most=_MOST_NAMED)
        return f"Every failure of {names} came at one age: either sharp wear-out, or not failures at all."
    if any(group.weibull_shape and group.weibull_shape.error for group in lives):
        return "The records don't show wear-out, so they make no case for planned replacement."
    if any(group.weibull_shape for group in lives):
        return "The Weibull shape was given, so wear-out is assumed and not tested."
    return "These records can't say whether parts wear out." if lives else "No life could be fitted."


def _finding(group: GroupFit, element: ElementFit | None) -> str:
    sensor, scale, failures = group.chosen.sensor, Scale(group.unit or ""), counted(group.failures, "failure")
    assert sensor is not None
    if group.role == "rate" and group.law == "weibull":
        shape = group.estimates["shape"]
        way = "more" if shape.value > 1 else "less"
        return f"{group.name}: {failures}, {way} often as vehicles age. The trend's Weibull shape is {shape}."
    if group.role == "rate":
        parts = f" for each of its {element.count:,} parts" if element and element.count > 1 else ""
        rate = f", one in every {scale.rough(sensor.mean)}{parts}" if group.failures else ""
        return f"{group.name}: {failures}{rate}."
    if not group.failures:
        return f"{group.name}: no failures, so a Weibull scale of at least {scale.rough(group.parameters['scale'])}."
    life = f"a mean life of about {scale.rough(sensor.mean)} and a B10 of {scale.rough(float(sensor.quantile(0.1)))}"
    shape_note = f" Its Weibull shape is {group.weibull_shape}." if group.weibull_shape else ""
    return f"{group.name}: {group.law}, from {failures}, with {life}.{shape_note}"


def _parameters(fit: Fit, level: str) -> TextTable:
    rows = [
        (row["group"], row["law"], row["parameter"], *_estimate(Scale(row["unit"]), row | {"mean": row["value"]}))
        for row in records(fit.summary)
    ]
    return TextTable.of("Parameters", ("Group", "Law", "Parameter", "Estimate", level), rows, "lllrr")


def _estimate(scale: Scale, row: dict[str, float]) -> tuple[str, str]:
    ends = f"{number(row['low'])} to {number(row['high'])}" if row["high"] < float("inf") else scale.interval(row)
    return scale.rough(row["mean"]), ends


def _ranking(fit: Fit) -> TextTable:
    rows = [
        (str(group), *("; ".join(map(_ranked, records(laws[laws["chosen"] == chosen]))) for chosen in (True, False)))
        for group, laws in fit.ranking.groupby("group", sort=False)
    ]
    note = "Brackets hold each law's AIC above the best. Under about 2, the records can't tell them apart."
    return TextTable.of("", ("Group", "Chosen", "The others"), rows, "lll", note=note)


def _ranked(row: dict[Any, Any]) -> str:
    kijima = "" if row["kijima"] is None else f", Kijima {'I' * row['kijima']}"
    return f"{row['law']}{kijima} ({row['problem'] or number(round(row['delta_aic'], 1))})"


def _evidence(fit: Fit) -> Iterator[Section]:
    cumulative = list(fit.mean_cumulative["group"].unique())
    names = [name for name, group in fit.groups.items() if group.role in ("life", "rate")]
    for name in list(dict.fromkeys([*names, *cumulative]))[:_MOST_CHARTED]:
        by_origin = [f"{name} (new parts)", f"{name} (refurbished parts)"]
        groups = by_origin if {*by_origin} <= fit.groups.keys() else [name]
        charts = [
            chart
            for group in groups
            for chart in (
                Chart("probability_plot", f"{group}: probability plot", "A Weibull law is a straight line.", (group,)),
                Chart("kaplan_meier", f"{group}: survival", "The records' own curve and band, and the law.", (group,)),
            )
            if group in fit.groups and len(fit.groups[group].probability_plot)
        ]
        if name in cumulative:
            charts.append(Chart("mean_cumulative", f"{name}: failures so far", "The mean for one vehicle.", (name,)))
        yield Section(name, charts, points=fit.groups[name].notes if name in fit.groups else ())
