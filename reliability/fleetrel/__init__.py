"""Simulate a vehicle fleet's failures, maintenance, availability and cost.

Names are imported when first used, so that the command starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from fleetrel.version import __version__

if TYPE_CHECKING:
    from fleetrel import sensors
    from fleetrel.engines.depot import start
    from fleetrel.errors import FleetrelError, InputError, SensorError, SimulationError
    from fleetrel.experiments.estimation.sizing import size_study
    from fleetrel.experiments.studies.compare import compare
    from fleetrel.experiments.studies.run import run
    from fleetrel.experiments.studies.search import optimize
    from fleetrel.experiments.studies.sensitivity import sensitivity
    from fleetrel.experiments.studies.sweep import sweep
    from fleetrel.experiments.studies.trace import trace
    from fleetrel.fitting import fit, fit_history
    from fleetrel.forecasting.backtest import backtest
    from fleetrel.forecasting.planning import plan
    from fleetrel.model.parts.views import PartView, VehicleView
    from fleetrel.report import charts
    from fleetrel.report.saved import open_result
    from fleetrel.scenario import Scenario, ScenarioError, load
    from fleetrel.sensors import sensor

_HOMES = {
    "engines.depot": "start",
    "errors": "FleetrelError InputError SensorError SimulationError",
    "experiments.studies.compare": "compare",
    "experiments.studies.run": "run",
    "experiments.studies.search": "optimize",
    "experiments.studies.sensitivity": "sensitivity",
    "experiments.estimation.sizing": "size_study",
    "experiments.studies.sweep": "sweep",
    "experiments.studies.trace": "trace",
    "fitting": "fit fit_history",
    "forecasting.backtest": "backtest",
    "forecasting.planning": "plan",
    "model.parts.views": "PartView VehicleView",
    "report.saved": "open_result",
    "scenario": "Scenario ScenarioError load",
    "sensors": "sensor",
}
_MODULES = {"charts": "report.charts", "sensors": "sensors"}

__all__ = [
    "FleetrelError",
    "InputError",
    "PartView",
    "Scenario",
    "ScenarioError",
    "SensorError",
    "SimulationError",
    "VehicleView",
    "__version__",
    "backtest",
    "charts",
    "compare",
    "fit",
    "fit_history",
    "load",
    "open_result",
    "optimize",
    "plan",
    "run",
    "sensitivity",
    "sensor",
    "sensors",
    "size_study",
    "start",
    "sweep",
    "trace",
]


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return import_module(f"fleetrel.{_MODULES[name]}")
    for module, names in _HOMES.items():
        if name in names.split():
            return getattr(import_module(f"fleetrel.{module}"), name)
    raise AttributeError(f"module 'fleetrel' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__
