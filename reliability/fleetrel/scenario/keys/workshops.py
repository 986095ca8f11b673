"""A workshop: its bays, its hours, its mechanics and its store."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, NamedTuple

from fleetrel.scenario import limits
from fleetrel.scenario.problems import Problem
from fleetrel.scenario.values.fields import (
    Duration,
    Factor,
    Hours,
    Money,
    Name,
    Period,
    Share,
    WeeklyHours,
    listed,
    whole,
)
from fleetrel.scenario.values.measures import NOTHING, Measure
from fleetrel.scenario.values.memory import remembered
from fleetrel.scenario.values.schedule import ALWAYS, Schedule, pieces, union
from fleetrel.scenario.values.section import Section


class Shift(WeeklyHours):
    """Mechanics who work in some hours of the week."""

    mechanics: Annotated[int, *whole(0, limits.VEHICLES)]
    """Posts that are filled in these hours."""
    labour_per_hour: Money | None = None
    """In place of the workshop's."""


class Overtime(Section):
    """Staying on after closing to finish a visit."""

    at_most: Period
    """A visit is finished after closing if that takes no longer, and the vehicle can't be spared."""
    pay: Factor = 1.0
    """Multiplies the labour rate in those hours."""

    def mistakes(self) -> Iterator[Problem]:
        if self.pay < 1:
            yield Problem(("pay",), "this multiplies the whole rate, so time and a half is 1.5; it can't be below 1")
        if self.at_most.value >= 24:
            yield Problem(("at_most",), "this is the time after one closing, so it must be under 24 h")


class Overflow(Section):
    """Where a vehicle goes when it has waited too long."""

    to: Name
    """Another workshop."""
    after: Period
    """Working time for which a vehicle has found no bay or mechanic."""


class Store(Section):
    """A place where spare parts are kept."""

    supplied_by: Name | None = None
    """The store that refills it. One store has none, and suppliers and pools deliver to that."""
    transfer: Duration = NOTHING
    """From when a part leaves that store until it is here."""

    def mistakes(self) -> Iterator[Problem]:
        if self.transfer.mean and self.supplied_by is None:
            yield Problem(("transfer",), "this is the time from another store; add supplied_by, or use lead_time")


class Staffing(NamedTuple):
    """A stretch of the week with the same mechanics, in hours from Monday 00:00."""

    start: float
    end: float
    mechanics: int | None
    """None where they are unlimited."""
    rate: float
    """The mean cost of one mechanic's hour."""


@dataclass(frozen=True)
class Shop:
    """A workshop with every default and short form worked out. Times are in hours."""

    name: str
    bays: int | None
    open: Schedule
    staffing: tuple[Staffing, ...]
    jobs_at_once: int
    productive: float
    overtime_at_most: float
    overtime_pay: float
    transfer: Measure
    overflow_to: str | None
    overflow_after: float
    """In its own open hours."""

    @property
    def counted(self) -> bool:
        """Whether its mechanics are counted, and so paid for their whole shifts."""
        return self.staffing[0].mechanics is not None

    @property
    def paid_hours(self) -> float:
        """Of counted mechanics, in a week."""
        return sum((stretch.end - stretch.start) * (stretch.mechanics or 0) for stretch in self.staffing)


class Workshop(Section):
    """Where work is done: its bays, hours and mechanics."""

    bays: Annotated[int, *whole(1, limits.VEHICLES)] | None = None
    """Vehicles that can be worked on at once. Default: unlimited."""
    open: Hours = ALWAYS
    """When work is done. Default: always, or the hours of its shifts."""
    mechanics: Annotated[int, *whole(1, limits.VEHICLES)] | None = None
    """Posts that are filled in all open hours. Default: unlimited."""
    shifts: Annotated[tuple[Shift, ...], *listed(Shift)] = ()
    """In place of open and mechanics. Overlapping shifts add."""
    productive: Share = 1.0
    """The share of mechanics' time that goes into jobs."""
    jobs_at_once: Annotated[int, *whole(1, limits.CREW)] = 1
    """On one vehicle."""
    overtime: Overtime | None = None
    """Staying on after closing to finish a visit."""
    labour_per_hour: Money | None = None
    """In place of the one under costs."""
    transfer: Duration = NOTHING
    """Each way, for a vehicle whose home is another workshop."""
    overflow: Overflow | None = None
    """Where a vehicle goes when it has waited too long."""
    store: Name | None = None
    """Where its jobs get their parts. Default: the store that supplies the others."""

    def model_post_init(self, _: object, /) -> None:
        if self.shifts:
            vars(self)["open"] = union(shift.schedule for shift in self.shifts if shift.mechanics)

    @remembered
    def resolved(self, name: str, rate: float) -> Shop:
        """With every default worked out.

        Args:
            name: Its name in the scenario.
            rate: The scenario's cost of an hour's labour.
        """
        overtime, overflow = self.overtime, self.overflow
        return Shop(
            name=name,
            bays=self.bays,
            open=self.open,
            staffing=tuple(self._staffing(rate if self.labour_per_hour is None else self.labour_per_hour)),
            jobs_at_once=self.jobs_at_once,
            productive=self.productive,
            overtime_at_most=overtime.at_most.value if overtime else 0.0,
            overtime_pay=overtime.pay if overtime else 1.0,
            transfer=self.transfer,
            overflow_to=overflow.to if overflow else None,
            overflow_after=overflow.after.number * self.open.hours_in(overflow.after.unit) if overflow else math.inf,
        )

    def _staffing(self, rate: float) -> Iterator[Staffing]:
        if not self.shifts:
            yield from (Staffing(start, end, self.mechanics, rate) for start, end in self.open.windows)
        for start, end, shifts in pieces([(shift.schedule, shift) for shift in self.shifts if shift.mechanics]):
            mechanics = sum(shift.mechanics for shift in shifts)
            wages = sum(
                shift.mechanics * (rate if shift.labour_per_hour is None else shift.labour_per_hour) for shift in shifts
            )
            yield Staffing(start, end, mechanics, wages / mechanics)

    def mistakes(self) -> Iterator[Problem]:
        yield from self.either("shifts", "open", why="together the shifts are the open hours")
        yield from self.either("shifts", "mechanics", why="each shift has its own, as in shifts.0.mechanics")
        if not self.open.windows:
            yield Problem(("shifts",), "with no mechanic on any shift, no work would ever be done; add one")
        if self.productive < 0.01:
            yield Problem(("productive",), "this must be 1% or more, or no job would ever end")
