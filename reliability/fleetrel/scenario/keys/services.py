"""A service: when it falls due, and what it does to the parts."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Annotated

from pydantic import Field

from fleetrel.errors import InputError
from fleetrel.scenario import limits
from fleetrel.scenario.keys.options import Job
from fleetrel.scenario.problems import Problem
from fleetrel.scenario.values.dates import parse_day_of_year
from fleetrel.scenario.values.fields import (
    Chance,
    Flag,
    Interval,
    Limit,
    Name,
    Names,
    Share,
    is_never,
    one_or_more,
    parse_limit,
    read_by,
    shared,
)
from fleetrel.scenario.values.natures import MAY_BE_NEVER, Nature
from fleetrel.scenario.values.section import Section
from fleetrel.scenario.values.units import UNITS, Quantity, parse_share, percentage


class Inspection(Section):
    """How a service looks at one element."""

    chance: Chance = 1.0
    """Of finding a defect that shows or a hidden failure, or of taking the reading."""
    above: Share | None = None
    """Wear is measured, and the part is replaced if the reading is above this."""
    error: Annotated[Share, Nature.CHANCE] = 0.0
    """The standard deviation of the reading, as a share of full wear."""

    def mistakes(self) -> Iterator[Problem]:
        if self.error and self.above is None:
            yield Problem(("error",), "this is the error of a reading of wear, so add the limit, as in above: 80%")


def _inspection(value: object) -> float | Inspection:
    return Inspection.read(value) if isinstance(value, Mapping) else parse_share(value)


def _dates(value: object) -> tuple[tuple[int, int], ...]:
    days = value.split(",") if isinstance(value, str) and "," in value else value
    if isinstance(days, list | tuple) and len(days) > limits.DATES:
        raise InputError(f"the limit is {limits.DATES} dates")
    return () if is_never(value) else tuple(sorted(set(one_or_more(parse_day_of_year, days))))


def _grace(value: object) -> float | tuple[Quantity, ...]:
    if (percent := percentage(value)) is not None:
        if percent < 0:
            raise InputError("this must be 0% or more")
        return percent / 100
    return float(value) if isinstance(value, int | float) and 0 <= value < 1 else parse_limit(value)


class Service(Job):
    """Periodic maintenance: when it falls due, and its tasks."""

    every: Annotated[Interval, MAY_BE_NEVER] = ()
    """The interval, from the end of the last visit that did it: whichever comes first, or never."""
    fixed: Flag = False
    """Count the interval from the due point that it last met, and not from when it was done."""
    dates: Annotated[tuple[tuple[int, int], ...], *read_by(_dates, shared("Texts"))] = ()
    """In place of every: days of each year, such as [1 Apr, 1 Oct]."""
    at: Annotated[Limit, MAY_BE_NEVER] = ()
    """In place of every: the vehicle's age at which it is done, once in its life."""
    not_within: Interval = ()
    """It is skipped if it falls due this near the vehicle's planned retirement."""
    early: Share = 0.0
    """It joins a visit made anyway within this last share of its interval."""
    ground_after: Annotated[float | tuple[Quantity, ...], *read_by(_grace, shared("Grace")), Nature.INTERVAL] = ()
    """A share of its interval, or a limit, past due. The vehicle then stops until it is done."""
    includes: Names = ()
    """Services whose tasks it does too, and whose counters it restarts."""
    replaces: Names = ()
    """Elements whose parts it replaces."""
    inspects: dict[Name, Annotated[float | Inspection, *read_by(_inspection, shared("Inspects")), Nature.CHANCE]] = (
        Field(default_factory=dict)
    )
    """By element, the chance of finding a defect or a hidden failure; or a limit on its measured wear."""
    rejuvenates: dict[Name, Share] = Field(default_factory=dict)
    """By element, the share of wear that it removes."""

    @property
    def interval(self) -> tuple[Quantity, ...]:
        """What a share of its interval is a share of. It is empty for a service that never falls due."""
        return (Quantity(12 / len(self.dates), UNITS["months"]),) if self.dates else self.every or self.at

    @property
    def ground_share(self) -> float | None:
        """Its `ground_after`, where that is a share of its interval."""
        return None if isinstance(self.ground_after, tuple) else self.ground_after

    @property
    def ground_limit(self) -> tuple[Quantity, ...]:
        """Its `ground_after`, where that is a limit."""
        return self.ground_after if isinstance(self.ground_after, tuple) else ()

    @property
    def tended(self) -> set[str]:
        """The elements that it replaces, inspects or rejuvenates, apart from any services that it includes."""
        return {*self.replaces, *self.inspections, *self.rejuvenates}

    @cached_property
    def inspections(self) -> dict[str, Inspection]:
        """By element, but for those with no chance of finding anything."""
        whole = {
            name: given if isinstance(given, Inspection) else Inspection.model_construct(chance=given)
            for name, given in self.inspects.items()
        }
        return {name: inspection for name, inspection in whole.items() if inspection.chance}

    def mistakes(self) -> Iterator[Problem]:
        yield from super().mistakes()
        timings = [key for key in ("every", "dates", "at") if getattr(self, key)]
        if not self.model_fields_set & {"every", "dates", "at"}:
            yield Problem(("every",), "say when it falls due: give every, or dates, or at for once in a vehicle's life")
        if len(timings) > 1:
            yield Problem((timings[1],), f"give {timings[0]} or {timings[1]}, not both; make them two services")
        if self.fixed and self.at:
            yield Problem(("fixed",), "this is for a service that recurs, and at is done once; remove it")
