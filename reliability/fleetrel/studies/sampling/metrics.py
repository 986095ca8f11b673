"""The metrics. Each is a total of a replication, or a ratio of two totals over all replications.

A counter that is declared with a meaning is one by itself. For a ratio, add its line to `METRICS`.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from fleetrel.errors import InputError, suggest
from fleetrel.model.accounts.counters import SubjectAccount, TypeCounters, VehicleAccount, declared_in

RECORDED = "recorded "
"""Comes before the name of a total that a user's process records."""
DEPRECIATED = "_with_depreciation"
"""Comes after the name of a cost that also counts the fall in the vehicles' resale value."""
WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_COSTS = ("cost", "present_cost", "operating_cost", "net_cost", "net_present_cost", "long_run_cost")


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    unit: str
    """`%` is a share, and `¤` stands for the currency."""
    meaning: str
    top: str = ""
    """The total that it is, or its numerator. Default: the total of the same name."""
    bottom: str | None = None
    more_is_better: bool = False
    between_events: bool = False
    """Whether its denominator counts events, so that its interval is that of its reciprocal, turned over."""
    signed: bool = False
    """Whether it can be negative."""
    long_run: bool = False
    """Whether it is a yearly figure, measured over the look-ahead."""
    held: bool = False
    """Whether it is an amount held at one moment, and no sum over the horizon."""
    formula: Callable[[Any], float] | None = None
    """For a user's own metric: a function of the others."""
    may_use_records: bool = False
    """Whether those include what the user's processes record."""
    per_replication: bool = False
    """Whether that function has a threshold, and so is applied to each replication."""

    @property
    def is_cost(self) -> bool:
        """Whether it is what the whole fleet costs, in some form."""
        return self.numerator.removesuffix(DEPRECIATED) in _COSTS

    @property
    def numerator(self) -> str:
        return self.top or self.name

    @property
    def totals(self) -> tuple[str, ...]:
        """Those that it is made of."""
        return (self.numerator, self.bottom) if self.bottom else (self.numerator,)

    @property
    def most(self) -> float:
        return 1.0 if self.unit == "%" else math.inf

    def scale(self, value: float) -> float:
        """What a relative gap is relative to. For a share, that is its distance from the nearer of 0 and 1."""
        return min(abs(value), self.most - value)


_COUNTED = {
    name: Metric(name, each.label, each.unit, each.meaning, more_is_better=each.more_is_better)
    for record in (SubjectAccount, VehicleAccount, TypeCounters)
    for name, each in declared_in(record).items()
    if each.meaning
}
# fmt: off
METRICS = {metric.name: metric for metric in (
    Metric("availability", "Availability", "%", "vehicle-hours up ÷ vehicle-hours, both within running hours",
           "up_hours", "vehicle_hours", more_is_better=True),
    Metric("coverage", "Coverage", "%", "hours in which no duty of any type is unfilled ÷ hours with demand",
           "covered_hours", "duty_hours", more_is_better=True),
    Metric("pull_out", "Pull-out", "%",
           "peak days on which every rise in demand is met in full ÷ peak days",
           "met_days", "rise_days", more_is_better=True),
    Metric("on_time", "Services on time", "%",
           "services started within a tenth of their interval, or 3 working days, of falling due ÷ services",
           "services_on_time", "services_judged", more_is_better=True),
    Metric("reliability", "Reliability", "%", "vehicles with no stopping failure in the horizon ÷ vehicles",
           "unstopped", "vehicles", more_is_better=True),
    _COUNTED["failures"],
    _COUNTED["road_calls"],
    _COUNTED["planned_replacements"],
    _COUNTED["services"],
    _COUNTED["visits"],
    Metric("distance_km", "Distance", "km", "distance run", more_is_better=True),
    _COUNTED["running_hours"],
    _COUNTED["downtime_hours"],
    Metric("shortfall_hours", "Shortfall", "h", "vehicle-hours missing from those required, within running hours"),
    Metric("km_between_failures", "Distance between failures", "km", "distance ÷ failures",
           "distance_km", "failures", more_is_better=True, between_events=True),
    Metric("hours_between_failures", "Time between failures", "h", "running time ÷ failures",
           "running_hours", "failures", more_is_better=True, between_events=True),
    Metric("km_between_road_calls", "Distance between road calls", "km", "distance ÷ road calls",
           "distance_km", "road_calls", more_is_better=True, between_events=True),
    Metric("mean_time_to_repair", "Mean time to repair", "h", "the time of corrective jobs, with no waits ÷ failures",
           "repair_hours", "failures"),
    _COUNTED["labour_hours"],
    Metric("labour_per_1000_km", "Labour per 1,000 km", "h", "hours worked by mechanics ÷ thousands of km",
           "labour_hours", "thousand_km"),
    _COUNTED["cost"],
    Metric("operating_cost", "Operating cost", "¤", "all costs over the horizon, but for vehicles bought and sold"),
    Metric("capital_cost", "Capital cost", "¤", "vehicles bought less vehicles sold", signed=True),
    Metric("present_cost", "Present cost", "¤", "all costs, discounted to the start of the horizon"),
    Metric("cost_per_year", "Cost per year", "¤", "cost ÷ the horizon's years", "cost", "years"),
    Metric("cost_per_km", "Cost per km", "¤", "cost ÷ distance", "cost", "distance_km"),
    Metric("cost_per_hour", "Cost per running hour", "¤", "cost ÷ running time", "cost", "running_hours"),
    Metric("bay_utilisation", "Bay utilisation", "%", "hours worked ÷ (bays × open hours)",
           "worked_hours", "bay_hours"),
    Metric("mechanic_utilisation", "Mechanic utilisation", "%",
           "hours worked ÷ hours paid, where mechanics are counted",
           "paid_and_worked_hours", "paid_hours"),
    Metric("bay_wait_hours", "Wait for a bay", "h",
           "stopped vehicles' waits for a bay, closed hours included ÷ those that got one", "bay_wait", "bays_given"),
    Metric("fill_rate", "Fill rate", "%", "claims on shelves met at once ÷ claims", "met", "claims",
           more_is_better=True),
    Metric("guarantee_met", "Guarantee met", "%", "whole periods at or above the promised availability ÷ whole periods",
           "periods_met", "periods", more_is_better=True),
    Metric("guarantee_years_met", "Guarantee met all year", "%",
           "whole years in which every period meets the guarantee ÷ whole years",
           "years_met", "guaranteed_years", more_is_better=True),
    Metric("mission_success", "Mission success", "%", "the chance that enough vehicles are up as the horizon ends",
           "missions_met", "missions", more_is_better=True),
    Metric("overdue_vehicles", "Overdue vehicles", "", "the mean number that the cap keeps past their limit",
           "overdue_hours", "calendar_hours"),
    Metric("parts_value", "Value left in parts", "¤",
           "at the end, each working part's price × its remaining life ÷ the mean life",
           more_is_better=True, held=True),
    Metric("stock_value", "Value left in stock", "¤", "at the end, the price of parts on shelves and in pools",
           held=True),
    Metric("stock_investment", "Stock investment", "¤", "the stock levels, with a pool's parts at the price of new",
           held=True),
    Metric("resale_value", "Resale value", "¤", "what the vehicles would fetch at the end",
           more_is_better=True, held=True),
    Metric("net_cost", "Cost net of value left", "¤",
           "cost + value in parts at the start − value in parts at the end; stock is paid for when it is fitted",
           signed=True),
    Metric("long_run_cost", "Long-run yearly cost", "¤",
           "the yearly cost of keeping to a strategy for good, from today's fleet; where there is a discount rate, "
           "the steady yearly cost with the same present value", long_run=True),
)} | _COUNTED
# fmt: on
LONG_RUN_COST = METRICS["long_run_cost"]
ONLY_WITH = {"guarantee_years_met": "guarantee", "mission_success": "mission", "overdue_vehicles": "purchases"}
"""Metrics that are reported unasked only where a scenario has this key."""
SECTIONS = ("elements", "services", "systems", "fleet")
_OF_SUBJECTS = {
    "failed_hours": Metric("failed_hours", "Time failed", "h", "calendar hours dead, or with a deferred failure open"),
    "stops": Metric("stops", "Stops", "", "times that its failure stopped a vehicle"),
    **{name: Metric(name, each.label, each.unit, each.meaning) for name, each in declared_in(SubjectAccount).items()},
}
HORIZON_METRICS = {name: metric for name, metric in METRICS.items() if not metric.long_run}


def find_metric(name: str, known: Mapping[str, Metric] = METRICS) -> Metric:
    """Return the metric of a `name` among those `known`, or refuse it with a hint."""
    if name not in known:
        raise InputError(f"there is no metric '{name}'; {suggest(name, known)}")
    return known[name]


def metric_named(name: str) -> Metric:
    """Return a built-in metric, or what a `name` tells of another: `elements.engine.failures`, or a user's own."""
    section, subject, figure = split_figure(name)
    if section and (whole := METRICS.get(figure) or _OF_SUBJECTS.get(figure)):
        return _part_of(whole, name, f"{section}.{subject}.{{}}", f"of {subject}")
    if (day := name.removeprefix("pull_out.")) != name and day in WEEKDAYS:
        return _part_of(METRICS["pull_out"], name, f"{{}}.{day}", f"on {day.title()}")
    if name.endswith(DEPRECIATED) and (cost := HORIZON_METRICS.get(name.removesuffix(DEPRECIATED))):
        label = f"{cost.label} with depreciation"
        meaning = f"{cost.meaning}, plus the fleet's value at the start, less its resale value at the end"
        return replace(cost, name=name, label=label, meaning=meaning, top=cost.numerator + DEPRECIATED)
    return METRICS.get(name) or Metric(name, name, "", "one of your own", signed=True)


def _part_of(whole: Metric, name: str, pattern: str, words: str) -> Metric:
    top, *bottom = (pattern.replace("{}", total) for total in whole.totals)
    label, meaning = f"{whole.label} {words}", f"that {words} alone"
    return replace(whole, name=name, label=label, meaning=meaning, top=top, bottom=next(iter(bottom), None))


def recorded(name: str) -> Metric:
    """Return the metric that a user's process records under a `name`."""
    return replace(metric_named(name), top=f"{RECORDED}{name}")


def split_figure(name: str) -> tuple[str, str, str]:
    """Return the section, subject and figure in a `name` such as `elements.engine.failures`.

    The subject may itself hold dots. For a figure of the whole fleet, the first two are empty.
    """
    section, dot, rest = name.partition(".")
    if not (dot and section in SECTIONS):
        return "", "", section
    subject, _, figure = rest.rpartition(".")
    return section, subject, figure
