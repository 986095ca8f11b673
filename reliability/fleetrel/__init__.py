"""Simulate a vehicle fleet's failures, maintenance, availability and cost.

Names are imported when first used, so that the command starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from fleetrel.version import __version__

if TYPE_CHECKING:
    from fleetrel import sensors
    from fleetrel.engines.depot import Depot, FleetEvent, start
    from fleetrel.engines.vehicles import DepotVehicle
    from fleetrel.errors import FleetrelError, InputError, SensorError, SimulationError
    from fleetrel.fitting import fit, fit_history
    from fleetrel.fitting.result import Fit
    from fleetrel.forecasting.backtest import backtest
    from fleetrel.forecasting.planning import plan
    from fleetrel.model.rules.policy import PartView, VehicleView
    from fleetrel.report import charts
    from fleetrel.report.saved import open_result
    from fleetrel.scenario import Scenario, ScenarioError, load
    from fleetrel.sensors import sensor
    from fleetrel.statistics.sizing import size_study
    from fleetrel.studies.about import About
    from fleetrel.studies.compare import Comparison, compare
    from fleetrel.studies.optimize import Optimum, optimize
    from fleetrel.studies.run import Result, run
    from fleetrel.studies.sensitivity import Sensitivity, sensitivity
    from fleetrel.studies.sweep import Sweep, sweep
    from fleetrel.studies.trace import trace

_HOMES = {
    "engines.depot": "Depot FleetEvent start",
    "engines.vehicles": "DepotVehicle",
    "errors": "FleetrelError InputError SensorError SimulationError",
    "statistics.sizing": "size_study",
    "studies.about": "About",
    "studies.compare": "Comparison compare",
    "studies.run": "Result run",
    "studies.optimize": "Optimum optimize",
    "studies.sensitivity": "Sensitivity sensitivity",
    "studies.sweep": "Sweep sweep",
    "studies.trace": "trace",
    "fitting": "fit fit_history",
    "forecasting.backtest": "backtest",
    "forecasting.planning": "plan",
    "fitting.result": "Fit",
    "model.rules.policy": "PartView VehicleView",
    "report.saved": "open_result",
    "scenario": "Scenario ScenarioError load",
    "sensors": "sensor",
}
_MODULES = {"charts": "report.charts", "sensors": "sensors"}

__all__ = [
    "About",
    "Comparison",
    "Depot",
    "DepotVehicle",
    "Fit",
    "FleetEvent",
    "FleetrelError",
    "InputError",
    "Optimum",
    "PartView",
    "Result",
    "Scenario",
    "ScenarioError",
    "Sensitivity",
    "SensorError",
    "SimulationError",
    "Sweep",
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
