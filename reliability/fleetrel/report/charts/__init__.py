"""Charts. Each takes a result and, if you like, matplotlib axes as `ax`. It draws, and returns the axes."""

from fleetrel.report.charts.decisions import contributions, curve, differences, frontier, swept, tornado
from fleetrel.report.charts.fits import kaplan_meier, mean_cumulative, probability_plot
from fleetrel.report.charts.forecasts import due_by_week, recorded, riskiest
from fleetrel.report.charts.over_time import availability, bays, budget, convergence, failure_flow, histories, survival
from fleetrel.report.charts.shares import costs, downtime, pareto, stock, vehicles_up

__all__ = [
    "availability",
    "bays",
    "budget",
    "contributions",
    "convergence",
    "costs",
    "curve",
    "differences",
    "downtime",
    "due_by_week",
    "failure_flow",
    "frontier",
    "histories",
    "kaplan_meier",
    "mean_cumulative",
    "pareto",
    "probability_plot",
    "recorded",
    "riskiest",
    "stock",
    "survival",
    "swept",
    "tornado",
    "vehicles_up",
]
