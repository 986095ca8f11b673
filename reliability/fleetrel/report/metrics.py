"""Metrics as a reader meets them: in the scenario's own units, and only where they say something."""

import math
from dataclasses import dataclass

import pandas as pd

from fleetrel.report import written
from fleetrel.report.digits import Scale
from fleetrel.scenario.values.units import UNITS
from fleetrel.studies.about import About
from fleetrel.studies.sampling.metrics import METRICS, Metric, metric_named

JUDGED_ON = (
    "mission_success",
    *("pull_out", "km_between_road_calls", "on_time", "labour_per_1000_km", "mean_time_to_repair", "cost_per_km"),
    *("availability", "guarantee_met", "cost_per_year"),
)
"""What a fleet is judged on, which comes first wherever it applies."""
_FRAME_FIGURES = {
    name: Metric(name, label, unit, "")
    for name, label, unit in (
        ("new_parts", "New parts", ""),
        ("refurbished_parts", "Refurbished parts", ""),
        ("repairs", "Repairs", ""),
        ("unavailability", "Time spent failed", "%"),
        ("interval_km", "Interval achieved", "km"),
        ("interval_hours", "Interval achieved", "h"),
        ("interval_days", "On the calendar", "days"),
        ("overtime_hours", "Overtime", "h"),
        ("claims", "Parts asked for", ""),
        ("stops", "Stops", ""),
        ("backorders", "Jobs waiting", ""),
        ("bought", "Bought", ""),
        ("time_empty", "Time empty", "%"),
        ("on_hand", "On hand", "parts"),
        ("point_availability", "Point availability", "%"),
        ("vehicles_up", "Vehicles up", "vehicles"),
        ("queue", "Queue", "vehicles"),
        ("backlog", "Backlog", "services"),
        ("bays_busy", "Bays busy", "bays"),
        ("mechanics_busy", "Mechanics at work", "mechanics"),
        ("mechanics_paid", "Mechanics paid", "mechanics"),
        ("failure_flow", "Failure flow", "per 1000 running hours"),
    )
}
MILE = UNITS["mi"].size
_PLAINER = {
    "vehicles": "buying vehicles",
    "shortfall": "unfilled duties",
    "holding": "holding stock",
    "ownership": "owning vehicles",
    "orders": "placing orders",
    "failures": "failures' consequences",
    "open failures": "failures left unrepaired",
    "running": "running the vehicles",
    "warranty": "warranty refunds",
    "closed hours": "waiting for the workshop to open",
    "down at the start": "vehicles that are down at the start",
}
_REPEATS = {
    "present_cost": "cost",
    "operating_cost": "cost",
    "cost": "cost_per_year",
    "coverage": "availability",
    "shortfall_hours": "downtime_hours",
    "km_between_failures": "km_between_road_calls",
}
"""Metrics that are left out where they equal another."""
_BOOK_VALUES = ("parts_value", "stock_value", "stock_investment", "resale_value", "net_cost")
_NEWS_EVEN_AT_0 = ("guarantee_met", "guarantee_years_met", "mission_success")
_OF_DEMAND = ("pull_out", "coverage", "shortfall_hours")


@dataclass(frozen=True)
class Shown(Scale):
    """A metric's scale, with its words."""

    title: str = ""
    meaning: str = ""

    @property
    def label(self) -> str:
        """For the middle of a sentence."""
        return self.title[0].lower() + self.title[1:] if self.title[1:2].islower() else self.title

    @property
    def axis_title(self) -> str:
        return self.axis(self.title)


def in_words(name: object) -> str:
    """Return the `name` of a category of cost, or of a cause of downtime, as a reader would say it."""
    return _PLAINER.get(str(name), str(name))


def figure_named(name: str) -> Metric:
    """A metric, or another figure that a run's frames hold."""
    return _FRAME_FIGURES.get(name) or metric_named(name)


def shown(about: About, metric: str | Metric, *, difference: bool = False) -> Shown:
    """How to show a metric or, with `difference`, a change in it."""
    found = metric_named(metric) if isinstance(metric, str) else metric
    words = found.label, found.meaning
    if found.unit == "%":
        return Shown("points" if difference else "%", 100.0, *words)
    if found.unit == "km":
        scale = distance(about)
        return Shown(scale.unit, scale.factor, *words)
    unit = about.currency if found.unit == "¤" else found.unit
    if (found.bottom or "").endswith(("distance_km", "thousand_km")) and about.distance_unit == "mi":
        title, meaning = (text.replace("per km", "per mile").replace(" km", " miles") for text in words)
        return Shown(unit, MILE, title, meaning)
    return Shown(unit, 1.0, *words)


def distance(about: About, unit: str = "km") -> Scale:
    """For a use that frames give in `unit`, which is km or h."""
    return Scale("miles", 1 / MILE) if unit == "km" and about.distance_unit == "mi" else Scale(unit)


def worth_showing(about: About, summary: pd.DataFrame) -> list[str]:
    """The metrics worth a line, with those that a fleet is judged on first. Frames keep them all."""
    mean = {str(name): value for name, value in summary["mean"].dropna().items()}
    always_0 = {name for name in mean if name in METRICS and not (mean[name] or summary["high"][name] > 0)}
    left_out = {*_BOOK_VALUES, *always_0.difference(_NEWS_EVEN_AT_0)}
    left_out |= {name for name, other in _REPEATS.items() if math.isclose(mean.get(name, 0), mean.get(other, math.nan))}
    if "required" not in written.features(about):  # every vehicle is wanted, so these only restate availability
        left_out |= {*_OF_DEMAND}
    if left_out >= {"downtime_hours", "labour_hours"}:  # jobs take no time
        left_out |= {"availability", "on_time", "visits", *_OF_DEMAND}
    if not mean.get("fill_rate"):  # nothing is stocked
        left_out.add("fill_rate")
    if mean.get("reliability", 0) < 0.005:  # over a long horizon, every vehicle stops
        left_out.add("reliability")
    return [name for name in dict.fromkeys([*JUDGED_ON, *mean]) if name in mean and name not in left_out]
