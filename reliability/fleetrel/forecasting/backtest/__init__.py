"""The back-test: what work orders record, beside what a scenario gives for as many vehicles over as long."""

from fleetrel.forecasting.backtest.result import WHOLE_FLEET, Backtest
from fleetrel.forecasting.backtest.study import backtest, backtest_fit

__all__ = ["WHOLE_FLEET", "Backtest", "backtest", "backtest_fit"]
