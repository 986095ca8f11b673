"""Sensors turn uniform numbers on (0, 1] into values or events. They know nothing of vehicles or units."""

from fleetrel.sensors.base import CutAtZero, Sensor
from fleetrel.sensors.combined import FirstOf, Mixture, Scaled
from fleetrel.sensors.custom import FromCdf, FromQuantile
from fleetrel.sensors.events import Chance, OneOf
from fleetrel.sensors.foreign import FromDistribution, InUnit, as_sensor, sensor
from fleetrel.sensors.laws import (
    Constant,
    Exponential,
    Gamma,
    Lognormal,
    Normal,
    TwelveUniformNormal,
    Weibull,
    normal,
    truncated_normal,
)
from fleetrel.sensors.parameters import Amount, Rate, Share
from fleetrel.sensors.pointwise import Density, Discrete, Empirical, Triangular, Uniform
from fleetrel.sensors.rejection import Rejection
from fleetrel.sensors.sources import Congruential, Source, default_source

__all__ = [
    "Amount",
    "Chance",
    "Congruential",
    "Constant",
    "CutAtZero",
    "Density",
    "Discrete",
    "Empirical",
    "Exponential",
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
    "Rate",
    "Rejection",
    "Scaled",
    "Sensor",
    "Share",
    "Source",
    "Triangular",
    "TwelveUniformNormal",
    "Uniform",
    "Weibull",
    "as_sensor",
    "default_source",
    "normal",
    "sensor",
    "truncated_normal",
]
