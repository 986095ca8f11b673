"""Laws, prices, limits, and the week and the year."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import Final

from fleetrel.kernel.rules import Feature

NEVER: Final = inf


@dataclass(frozen=True, slots=True, eq=False)
class Law:
    """A sensor's table (see `sensors.table`), and how its values turn into hours, or into units of a price."""

    fixed: bool
    """Whether it always gives `mean`."""
    mean: float
    scale: float = 1.0
    """Hours to one of the table's values."""
    on_use: bool = False
    """Whether it runs on the use clock, as against the calendar."""
    by_distance: bool = False
    cycle: float = 0.0
    """Where it counts cycles, the km or running hours that one takes."""
    memoryless: bool = False
    """Whether it is exponential, so that its hazard needs no table."""
    cells: Sequence[float] = ()
    guide: Sequence[int] = ()
    knots: Sequence[float] = ()
    cubics: Sequence[float] = ()
    starts: Sequence[float] = ()
    value_guide: Sequence[int] = ()
    cells_per_value: float = 0.0


@dataclass(frozen=True, slots=True, eq=False)
class Price:
    """Of one unit of an item on the scenario's price list."""

    mean: float
    item: int
    """The item's place on the list, or -1 for what is never paid for."""
    fixed: bool
    law: Law
    """Where it isn't fixed: each draw, as a multiple of the mean."""


@dataclass(frozen=True, slots=True, eq=False)
class Limit:
    """An age or interval that ends when any of these is reached."""

    distance: float = NEVER
    hours: float = NEVER
    time: float = NEVER
    use: float = NEVER
    """The less of `distance` and `hours`."""


@dataclass(frozen=True, slots=True, eq=False)
class Timetable:
    """Weekly windows, in hours from the start of the run. The first is an empty one at 0, so that lookups find one."""

    has_gaps: Feature
    weekly: float
    weeks_per_hour: float
    """Its hours in a week, and the reciprocal."""
    starts: tuple[float, ...]
    ends: tuple[float, ...]
    before: tuple[float, ...]
    """The hours in the week's earlier windows."""
    closings: tuple[float, ...]
    """Each window's true end, which may lie in the next week."""
    lengths: tuple[float, ...]
    """And its true length."""
    by_hour: tuple[int, ...]
    """The last window to start by each whole hour of the week."""
    by_share: tuple[int, ...]
    """The first window to end past each 168th of the week's hours."""

    @property
    def always(self) -> bool:
        return not self.has_gaps


@dataclass(frozen=True, slots=True, eq=False)
class Profile:
    """A number that changes through the week, such as the vehicles required. Its first piece starts at 0."""

    starts: tuple[float, ...]
    values: tuple[float, ...]
    by_hour: tuple[int, ...]
    """The last piece to start by each whole hour of the week."""


@dataclass(frozen=True, slots=True, eq=False)
class Calendar:
    new_year: float
    """The time of 1 January of `year`."""
    year: int
    has_leap_years: bool
    hour_of_week: float
    """Of time 0, from Monday 00:00."""
