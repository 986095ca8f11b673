"""The plan: what falls due on which vehicle, which parts are likely to fail, and what to order."""

from fleetrel.forecasting.planning.study import WorkPlan, plan

__all__ = ["WorkPlan", "plan"]
