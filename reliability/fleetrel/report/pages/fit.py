"""The page for laws fitted to records."""

from collections.abc import Iterator

from fleetrel.fitting import Fit, GroupFit
from fleetrel.report.digits import Scale, counted, listing, number
from fleetrel.report.page import Chart, Page, Section, Table
from fleetrel.report.pages.common import records
from fleetrel.version import __version__

_MOST_CHARTED = 12  # elements
_METHOD = (
    "Laws are fitted by maximum likelihood, allowing for parts still working and for late entry.",
    "Where the data can't tell laws apart, the simpler is chosen. Intervals take the chosen law as right.",
    "Wear-out is shown when the whole interval of the Weibull shape lies above 1. Without it, no planned "
    "replacement pays.",
)


def page(fit: Fit) -> Page:
    level = f"{100 * fit.confidence:g}% interval"
    lives = [group for group in fit.groups.values() if group.role == "life"]
    return Page(
        title=f"Laws fitted to {fit.source}",
        subtitle=f"{counted(sum(g.failures for g in lives), 'failure')}, and "
        f"{sum(g.censored for g in lives):,} lives that didn't end in one",
        answer=[_wear_out(lives), *map(_finding, lives[:_MOST_CHARTED])],
        cautions=[note for note in fit.notes if not _is_finding(fit, note)][:30],
        tiles=[],
        tables=[_parameters(fit, level), *_set_aside(fit)],
        evidence=_evidence(fit),
        trust=[Section("How the laws rank", tables=[_ranking(fit)]), Section("Method", points=_METHOD)],
        footer=f"Brackets hold {level}s. fleetrel {__version__}.",
    )


def _is_finding(fit: Fit, note: str) -> bool:
    return any(note == f"{name}: {each}" for name, group in fit.groups.items() for each in group.notes)


def _wear_out(lives: list[GroupFit]) -> str:
    worn = [group.name for group in lives if group.wears_out]
    if worn:
        names = listing(worn) if len(worn) < 6 else f"{len(worn)} of {len(lives)} elements"
        return f"Wear-out is shown for {names}, so planned replacement may pay."
    return (
        "The records don't show wear-out, so they make no case for planned replacement."
        if lives
        else "No life could be fitted."
    )


def _finding(group: GroupFit) -> str:
    sensor, scale = group.chosen.sensor, Scale(group.unit or "")
    assert sensor is not None
    life = f"a mean life of about {scale.rough(sensor.mean)} and a B10 of {scale.rough(float(sensor.quantile(0.1)))}"
    shape = f" Its Weibull shape is {group.weibull_shape}." if group.weibull_shape else ""
    return f"{group.name}: {group.law}, from {counted(group.failures, 'failure')}, with {life}.{shape}"


def _parameters(fit: Fit, level: str) -> Table:
    rows = [
        (row["group"], row["law"], row["parameter"], *_estimate(Scale(row["unit"]), row | {"mean": row["value"]}))
        for row in records(fit.summary)
    ]
    return Table.of("Parameters", ("Group", "Law", "Parameter", "Estimate", level), rows, "lllrr")


def _estimate(scale: Scale, row: dict[str, float]) -> tuple[str, str]:
    ends = f"{number(row['low'])} to {number(row['high'])}" if row["high"] < float("inf") else scale.interval(row)
    return scale.rough(row["mean"]), ends


def _set_aside(fit: Fit) -> Iterator[Table]:
    if rows := [(row["file"], str(row["line"]), row["reason"]) for row in records(fit.set_aside)]:
        yield Table.of("Rows set aside", ("File", "Line", "Reason"), rows, "lrl")


def _ranking(fit: Fit) -> Table:
    rows = [
        (
            row["group"],
            row["law"] + ("" if row["kijima"] is None else f", Kijima {'I' * row['kijima']}"),
            number(round(row["delta_aic"], 1)),
            "chosen" if row["chosen"] else row["problem"],
        )
        for row in records(fit.ranking)
    ]
    return Table.of("", ("Group", "Law", "AIC above the best", ""), rows, "llrl")


def _evidence(fit: Fit) -> Iterator[Section]:
    cumulative = list(fit.mean_cumulative["group"].unique())
    for name in list(dict.fromkeys([*fit.by_element, *cumulative]))[:_MOST_CHARTED]:
        groups = [g for g in fit.groups if g == name or g in (f"{name} (new parts)", f"{name} (refurbished parts)")]
        groups = groups[1:] if len(groups) > 2 else groups[:1]
        charts = [
            chart
            for group in groups
            for chart in (
                Chart("probability_plot", f"{group}: probability plot", "A Weibull law is a straight line.", (group,)),
                Chart("kaplan_meier", f"{group}: survival", "The records' own curve and band, and the law.", (group,)),
            )
            if len(fit.groups[group].probability_plot)
        ]
        if name in cumulative:
            charts.append(Chart("mean_cumulative", f"{name}: failures so far", "The mean for one vehicle.", (name,)))
        yield Section(name, charts, points=fit.groups[name].notes if name in fit.groups else ())
