"""Sensors turn uniform numbers on (0, 1] into values or events. They know nothing of vehicles or units."""

from fleetrel.sensors.base import Amount, Sensor, Share
from fleetrel.sensors.combined import FirstOf, Mixture, Scaled
from fleetrel.sensors.custom import FromCdf, FromDistribution, FromQuantile, InUnit, as_sensor, sensor
from fleetrel.sensors.events import Chance, OneOf
from fleetrel.sensors.laws import (
    Constant,
    Gamma,
    Lognormal,
    Normal,
    TwelveUniformNormal,
    Weibull,
    exponential,
    gamma,
    lognormal,
    normal,
    weibull,
)
from fleetrel.sensors.pointwise import Density, Discrete, density, discrete, empirical, triangular, uniform
from fleetrel.sensors.rejection import Rejection
from fleetrel.sensors.sources import Congruential, Source, default_source

__all__ = [
    "Amount",
    "Chance",
    "Congruential",
    "Constant",
    "Density",
    "Discrete",
    "FirstOf",
    "FromCdf",
    "FromDistribution",
    "FromQuantile",
    "Gamma",
    "InUnit",
    "Lognormal",
    "Mixture",
    "Normal",
    "OneOf",
    "Rejection",
    "Scaled",
    "Sensor",
    "Share",
    "Source",
    "TwelveUniformNormal",
    "Weibull",
    "as_sensor",
    "default_source",
    "density",
    "discrete",
    "empirical",
    "exponential",
    "gamma",
    "lognormal",
    "normal",
    "sensor",
    "triangular",
    "uniform",
    "weibull",
]
