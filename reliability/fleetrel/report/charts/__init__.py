"""Charts. Each takes a result and, if you like, matplotlib axes as `ax`. It draws, and returns the axes."""

from fleetrel.report.charts.decisions import (
    contributions,
    curve,
    differences,
    frontier,
    swept,
    swept_differences,
    tornado,
)
from fleetrel.report.charts.fits import kaplan_meier, mean_cumulative, probability_plot
from fleetrel.report.charts.forecasts import due_by_week, recorded, riskiest
from fleetrel.report.charts.over_time import (
    availability,
    backlog,
    bays,
    change_outs,
    histories,
    mechanics,
    point_availability,
)
from fleetrel.report.charts.shares import (
    costs,
    downtime,
    pareto,
    pull_outs,
    services,
    stock,
    systems,
    types,
    unavailability,
    workshops,
)
from fleetrel.report.charts.spreads import convergence, failure_flow, periods, survival, vehicles_up
from fleetrel.report.charts.years import budget, fleet_mix, pull_out_by_year, purchases

__all__ = [
    "availability",
    "backlog",
    "bays",
    "budget",
    "change_outs",
    "contributions",
    "convergence",
    "costs",
    "curve",
    "differences",
    "downtime",
    "due_by_week",
    "failure_flow",
    "fleet_mix",
    "frontier",
    "histories",
    "kaplan_meier",
    "mean_cumulative",
    "mechanics",
    "pareto",
    "periods",
    "point_availability",
    "probability_plot",
    "pull_out_by_year",
    "pull_outs",
    "purchases",
    "recorded",
    "riskiest",
    "services",
    "stock",
    "survival",
    "swept",
    "swept_differences",
    "systems",
    "tornado",
    "types",
    "unavailability",
    "vehicles_up",
    "workshops",
]
