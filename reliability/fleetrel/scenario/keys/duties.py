"""The duties that one or more vehicle types fill together."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from fleetrel.scenario.values.schedule import Schedule


class Demand(NamedTuple):
    """A stretch of the week with the same number of duties, in hours from Monday 00:00."""

    start: float
    end: float
    vehicles: int


@dataclass(frozen=True)
class Duties:
    leader: str
    """The type whose keys give them."""
    members: tuple[str, ...]
    size: int
    """Vehicles of all those types."""
    schedule: Schedule
    demand: tuple[Demand, ...]
    spaced: bool
    """Whether `required` is given, so that bookings are spaced."""
    reserve: int
    postpone_at_most: float
    postpone_is_set: bool
    mean_is_known: bool
    """Whether windows of demand or a yearly distance say how much a mean vehicle is used."""
    speed: float = 0.0
    """Km to a running hour, or 0 where no distance is given."""

    @cached_property
    def peak(self) -> int:
        return max(each.vehicles for each in self.demand)

    @cached_property
    def hours_each(self) -> float:
        """One vehicle's mean running hours in a week in which every duty is filled."""
        return sum((each.end - each.start) * each.vehicles for each in self.demand) / self.size

    @property
    def use_share(self) -> float:
        """The share of the schedule's hours in which a mean vehicle is on duty."""
        return self.hours_each / self.schedule.weekly_hours
