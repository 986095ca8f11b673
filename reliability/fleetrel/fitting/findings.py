"""What a fit knows of elements, services and vehicles: all that a scenario is written from."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from fleetrel.fitting.inference.estimates import GroupFit
from fleetrel.sensors.sources import Floats

EASY, HARD = "easy", "hard"
"""The conditions that stand for unlike vehicles."""


@dataclass(frozen=True)
class JobAmounts:
    """The costs or the times of some jobs."""

    mean: float
    sd: float
    jobs: int

    @classmethod
    def of(cls, values: "Floats | pd.Series[float]") -> "JobAmounts | None":
        """None where no value is known."""
        known = np.asarray(values)[~np.isnan(values)]
        return cls(float(known.mean()), float(known.std()), len(known)) if len(known) else None


@dataclass(frozen=True)
class Inspected:
    """The `services` that find an element's defects, with their assumed `chance`. The rest is in the fit's unit."""

    services: tuple[str, ...]
    chance: float
    warning: float
    interval: float


@dataclass(frozen=True)
class HardUse:
    """The `share` of vehicles whose lives are multiplied by a `life_factor`."""

    share: float
    life_factor: float

    def mean_hazard(self, shape: float) -> float:
        """The fleet's hazard as a multiple of that in easy use, under a Weibull law of some `shape`."""
        return float(1 - self.share + self.share * self.life_factor**-shape)


@dataclass(frozen=True)
class Years:
    """What the last `count` years of the records show."""

    count: int
    scatter: float
    level: float
    """The factor on constant rates by which to forecast."""

    @property
    def level_error(self) -> float:
        """The error of these years' mean, with half a year's variance more, since the level also drifts."""
        return min(self.scatter * math.sqrt(1 / self.count + 1 / 2), 1.0)


@dataclass(frozen=True, eq=False)
class ElementFit:
    """One element: its life, its jobs, and how it is maintained today."""

    life: GroupFit
    count: int = 1
    own_lives: tuple[GroupFit, GroupFit] | None = None
    """New and refurbished parts' laws, where no single life factor fits."""
    times: dict[str, GroupFit | float] = field(default_factory=dict)
    """By option. A float is a time that never varied."""
    time_unit: str | None = None
    on_failure: dict[str, int] = field(default_factory=dict)
    """How many failures each option dealt with."""
    other_modes: tuple[GroupFit, ...] = ()
    """The laws of the failure modes that compete with `life`."""
    calibration: float = 1.0
    """What a scenario multiplies the lives by, to reproduce the recorded count of failures."""
    replace_at: float | None = None
    """The age at which parts are replaced today, in the unit of `life`."""
    replace_with: str = "new"
    road_calls: float = 0.0
    """The share of failures that were road calls."""
    prices: dict[str, JobAmounts] = field(default_factory=dict)
    """By option, less `failure_cost`."""
    failure_cost: float = 0.0
    """What a replacement costs after a failure, beyond a planned one."""
    hours_down: dict[str, JobAmounts] = field(default_factory=dict)
    """By option, where `times` has no law with the records' mean."""
    rejuvenated_by: tuple[str, ...] = field(default=(), metadata={"older": ()})
    """The services that take the `rejuvenation` of `life` off its wear."""
    inspected: Inspected | None = field(default=None, metadata={"older": None})
    """Where this is given, `life` is the age at which a defect shows."""

    @property
    def tended_by(self) -> tuple[str, ...]:
        """The services that do anything for it."""
        return self.inspected.services if self.inspected else self.rejuvenated_by

    @property
    def ages(self) -> bool:
        """Whether its parts' ages matter to what happens."""
        return self.life.law != "exponential" or self.replace_at is not None


@dataclass(frozen=True)
class ServiceFit:
    """One service: its interval, how many were `done`, and what they took."""

    every: float
    unit: str | None
    done: int
    price: JobAmounts | None
    hours_down: JobAmounts | None
    unmeasured: tuple[str, ...] = field(default=(), metadata={"older": ()})
    """The elements on which its effect is neither measured nor stated."""


@dataclass(frozen=True)
class VehicleTypeFit:
    """One type of vehicle, as a scenario needs it."""

    vehicles: int
    """The mean number in service at once."""
    elements: tuple[str, ...]
    services: tuple[str, ...]
    use_per_day: float | None
    """The meter's advance in a day on which a vehicle isn't down. None without both a meter and dates."""
    availability: float
    starting_ages: tuple[float, ...]
    """Equally likely ages at the start of the records, in the fit's unit. Empty where they aren't known."""
    settling_days: float
    """Where ages aren't known: how long a new vehicle's parts and services take to fall out of step."""
    latest: pd.DataFrame | None = field(default=None, compare=False, metadata={"older": None})
    """Its roster as of the records' last day."""


@dataclass(frozen=True, eq=False)
class Recorded:
    """What a file of work orders adds up to, and on how many vehicles for how long. No law is assumed."""

    source: str
    unit: str | None
    """Of `use` and `age`."""
    totals: pd.DataFrame
    """A row for each `element` and `metric`, with what was `recorded`."""
    vehicles: pd.DataFrame
    """Each one's `type`, `days` in service, `use`, and `age` at the start. What isn't known is NaN."""
    stops: pd.DataFrame
    """The spread of times out of service: for each `element`, so many `jobs`, `planned` or not, of so many `hours`."""
    first_day: str | None
    days: float
    """From the first day of the records to the last. NaN with no dates."""
    rostered: bool

    @property
    def jobs(self) -> int:
        """How many there were, of every kind."""
        return int(self.totals.query("metric not in ('cost', 'downtime_hours')")["recorded"].sum())

    @property
    def figures(self) -> dict[tuple[str, str], float]:
        """The `totals`, by element and metric."""
        return {(name, metric): value for name, metric, value in self.totals.itertuples(index=False)}

    @property
    def lengths(self) -> "pd.Series[float]":
        """How long each vehicle was watched: in days or, with no dates, in use."""
        return self.vehicles["days" if self.first_day else "use"]

    def in_service(self, vehicle_type: str) -> int:
        """The mean number of a type's vehicles that were in service at once."""
        lengths = self.lengths[self.vehicles["type"] == vehicle_type]
        return int(np.clip(round(lengths.sum() / self.days), 1, len(lengths))) if self.first_day else len(lengths)


@dataclass(frozen=True, eq=False)
class FleetFit:
    """What work orders tell beyond the elements."""

    types: dict[str, VehicleTypeFit]
    services: dict[str, ServiceFit]
    recorded: Recorded
    file: str | None
    """The orders' whole path. None for a data frame."""
    read_as: dict[str, Any]
    """The arguments with which they were read."""
    hard_use: HardUse | None = field(default=None, metadata={"older": None})
    years: Years | None = field(default=None, metadata={"older": None})
    last_day: str | None = field(default=None, metadata={"older": None})
    size_guessed: bool = field(default=False, metadata={"older": False})
    """Whether many vehicles may have no order, and nothing says how many."""
