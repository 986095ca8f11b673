"""The laws that a scenario file may name: ours, and those that installed packages add."""

from collections.abc import Callable
from importlib.metadata import entry_points

from fleetrel.errors import SensorError, suggest
from fleetrel.sensors import combined, laws, pointwise

ENTRY_POINT_GROUP = "fleetrel.laws"

Maker = Callable[..., object]
"""Takes a law's parameters by name, and returns anything that `as_sensor` accepts."""

BUILT_IN: dict[str, Maker] = {
    "exponential": laws.exponential,
    "weibull": laws.weibull,
    "lognormal": laws.lognormal,
    "normal": laws.normal,
    "gamma": laws.gamma,
    "uniform": pointwise.uniform,
    "triangular": pointwise.triangular,
    "discrete": pointwise.discrete,
    "empirical": pointwise.empirical,
    "density": pointwise.density,
    "mixture": combined.mixture,
    "first_of": combined.first_of,
}


def find_law(name: str) -> Maker:
    if name in BUILT_IN:
        return BUILT_IN[name]
    plugins = entry_points(group=ENTRY_POINT_GROUP)
    if name not in plugins.names:
        raise SensorError(f"there is no law '{name}'; {suggest(name, [*BUILT_IN, *plugins.names])}")
    maker: Maker = plugins[name].load()
    return maker
