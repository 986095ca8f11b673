"""The laws that a scenario file may name: ours, and those that installed packages add."""

from collections.abc import Callable
from importlib.metadata import entry_points

from fleetrel.errors import SensorError, suggest
from fleetrel.sensors import combined, laws, pointwise

ENTRY_POINT_GROUP = "fleetrel.laws"

Maker = Callable[..., object]
"""Takes a law's parameters by name, and returns anything that `as_sensor` accepts."""

BUILT_IN: dict[str, Maker] = {
    "exponential": laws.Exponential,
    "weibull": laws.Weibull,
    "lognormal": laws.Lognormal,
    "normal": laws.normal,
    "gamma": laws.Gamma,
    "uniform": pointwise.Uniform,
    "triangular": pointwise.Triangular,
    "discrete": pointwise.Discrete,
    "empirical": pointwise.Empirical,
    "density": pointwise.Density,
    "mixture": combined.Mixture,
    "first_of": combined.FirstOf,
}


def find_law(name: str) -> Maker:
    if name in BUILT_IN:
        return BUILT_IN[name]
    plugins = entry_points(group=ENTRY_POINT_GROUP)
    if name not in plugins.names:
        raise SensorError(f"there is no law '{name}'; {suggest(name, [*BUILT_IN, *plugins.names])}")
    maker: Maker = plugins[name].load()
    return maker
