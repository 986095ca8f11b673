"""The page for a sensitivity study."""

from collections.abc import Iterator

from fleetrel.report.digits import Scale, listing
from fleetrel.report.metrics import shown
from fleetrel.report.page import Chart, Page, Section, TextTable
from fleetrel.report.pages import advice
from fleetrel.report.pages.common import label, over_horizon, records, study_page, tile
from fleetrel.report.pages.trade_offs import trade_offs
from fleetrel.studies.constants import LARGEST_INPUTS
from fleetrel.studies.sensitivity import Sensitivity


def page(study: Sensitivity) -> Page:
    scale, change = shown(study.about, study.metric, difference=True), f"{100 * study.change:g}%"
    found = {(row["input"], row["side"]): scale.both(row, signed=True) for row in records(study.swings)}
    rows = [
        (name, found.get((name, "lower"), "n/a"), found.get((name, "higher"), "n/a"))
        for name in study.swings["input"].unique()
    ]
    title = f"Change in {label(study.about, study.metric)}"
    swings = TextTable.of(title, ("Input", f"{change} lower", f"{change} higher"), rows, most=LARGEST_INPUTS)
    return study_page(
        study.about,
        "What the answer rests on",
        [
            *_largest(study),
            *_choice(study),
            *trade_offs(study),
            *advice.years_weighed(study),
            *advice.broken(study, "The scenario as written", study.constraints_as_written),
        ],
        cautions=advice.cautions(study),
        tiles=[tile(study.about, study.metric, study.base)],
        tables=[swings, _threats(study, scale)],
        evidence=[Section("The inputs that matter most", [Chart("tornado", title, f"Each input moved by {change}.")])],
        metrics=[study.metric],
        method=[
            "Inputs are moved one at a time, on the same luck, and for the vehicles' past as well as their future.",
            "Where there are many, all but the ten largest are only screened: in groups, and over fewer years if the "
            "fleet's cost is steady. Their intervals are wider, and their order is rough.",
            *advice.method(study),
        ],
    )


def _largest(study: Sensitivity) -> Iterator[str]:
    shared = study.swings[~study.swings["input"].str.startswith("strategies.")]
    swings = shared if len(shared) else study.swings
    names = swings["input"][swings["swing"] > 0].unique()[:3]
    if not len(names):
        yield f"No input moves {label(study.about, study.metric)}."
        return
    swing = shown(study.about, study.metric, difference=True).rough(swings["swing"].iloc[0], 2)
    yield f"The largest swings in {label(study.about, study.metric)} come from {listing(names)}."
    period = " a year" if study.metric == "long_run_cost" else over_horizon(study.about, study.metric)
    change = f"{100 * study.change:g}%"
    yield f"Moving the first from {change} lower to {change} higher makes a difference of about {swing}{period}."


def _choice(study: Sensitivity) -> Iterator[str]:
    if study.choice is None or study.overturns.empty:
        return
    lead = f"“{study.choice}” {'is the best strategy' if study.choice_is_clear else 'leads, though not clearly'}"
    threats = study.overturns[study.overturns["verdict"] == "overturns"].head(3)
    if len(threats):
        cases = [
            listing(rows["input"] + " is " + rows["side"], "or") + f" (“{rival}” wins)"
            for rival, rows in threats.groupby("rival", sort=False)
        ]
        yield f"{lead}, but not if {', or if '.join(cases)}."
    else:
        firmly = "" if (study.overturns["verdict"] == "holds").all() else " clearly"
        yield f"{lead}, and no input tested ({study.overturns['input'].nunique()} in all){firmly} overturns that."


def _threats(study: Sensitivity, scale: Scale) -> TextTable:
    rows = [
        (f"{row['input']} {row['side']}", row["rival"], scale.both(row, signed=True), row["verdict"])
        for row in records(study.overturns)
    ]
    heads = ("Input", "Strongest rival", "Its lead", "Verdict")
    return TextTable.of(f"Threats to {study.choice}", heads, rows, "llrl", 8)
