"""The price of a job, a failure or a road call: a number, or a law from which each is drawn."""

from collections.abc import Mapping
from typing import Self

from fleetrel.errors import InputError
from fleetrel.scenario.values.measures import parse_money_law
from fleetrel.scenario.values.units import parse_money, shown
from fleetrel.sensors import Sensor


class Price(float):
    """As a number, it is the mean."""

    sensor: Sensor | None
    """The law that draws it, or None where it is always the same."""

    def __new__(cls, mean: float = 0.0, sensor: Sensor | None = None) -> Self:
        price = super().__new__(cls, mean)
        price.sensor = sensor
        return price


def parse_amount(value: object) -> float:
    """Read an amount of money, of 0 or more."""
    if (amount := parse_money(value)) < 0:
        raise InputError(f"{shown(value)} is negative; it must be 0 or more")
    return amount


def parse_price(value: object) -> Price:
    """Read an amount, or a law of amounts."""
    if not isinstance(value, Mapping | Sensor):
        return Price(parse_amount(value))
    sensor = parse_money_law(value)
    return Price(sensor.mean, None if sensor.fixed else sensor)
