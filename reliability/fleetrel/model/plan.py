"""A scenario reduced to what the rules need. Nothing here changes during a run.

Time is in hours. A vehicle has two clocks: `use`, its running hours, and `time`, the calendar. Distances
are turned into use at the speed of the vehicle's type.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from typing import Any, Final

from fleetrel.kernel.rules import Bits, PythonOnly
from fleetrel.model.accounts.books import Layout

NEVER: Final = inf

NEW, REFURBISHED, REPAIR = range(3)
STOP, ROAD_CALL, DEFERRED = range(3)
REPLACES, INSPECTS, REJUVENATES = range(3)


@dataclass(frozen=True, slots=True, eq=False)
class Law:
    """A sensor's table (see `sensors.table`), and how its values turn into hours."""

    fixed: bool
    """Whether it always gives `mean`."""
    mean: float
    scale: float
    """Hours to one of the table's values."""
    on_use: bool
    """Whether it runs on the use clock, as against the calendar."""
    by_distance: bool
    cells: tuple[float, ...]
    guide: tuple[int, ...]
    knots: tuple[float, ...]
    cubics: tuple[float, ...]
    starts: tuple[float, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Limit:
    """An age or interval that ends when any of these is reached."""

    distance: float = NEVER
    hours: float = NEVER
    time: float = NEVER


@dataclass(frozen=True, slots=True, eq=False)
class Timetable:
    """Weekly windows, in hours from Monday 00:00. The first is an empty one at 0, so that lookups find one."""

    always: bool
    weekly: float
    starts: tuple[float, ...]
    ends: tuple[float, ...]
    before: tuple[float, ...]
    """The hours in the week's earlier windows."""
    shift_ends: tuple[float, ...]
    """The true end, which may lie in the next week, of a window shorter than 24 h. Else 0."""


@dataclass(frozen=True, slots=True, eq=False)
class Supply:
    """How a shelf is stocked."""

    index: int
    subject: int
    option: int
    key: Bits
    stock: int
    reorder_at: int
    price: float
    holding: float
    """An hour: of each bought part on the shelf, or of each part in a pool."""
    lead_time: Law
    circulates: bool
    turnaround: Law
    benches: int
    """0 means unlimited."""
    scrap: float
    scrap_cost: float
    in_transit: int
    """How many shipments are seldom exceeded at once."""


@dataclass(frozen=True, slots=True, eq=False)
class Option:
    kind: int
    given: bool
    price: float
    time: Law
    life: Law
    shelf: int
    """-1 where it is always at hand."""


@dataclass(frozen=True, slots=True, eq=False)
class Choice:
    """One line of a response to failure. The first that holds applies."""

    option: Option
    conditional: bool
    up_to: float
    """Holds if the failure's uniform number is no greater."""
    max_repairs: float
    max_age: Limit
    if_in_stock: bool


@dataclass(frozen=True, slots=True, eq=False)
class Mode:
    index: int
    counter: int
    up_to: float
    effect: int
    cost: float
    choices: tuple[Choice, ...]
    """Empty where a policy decides."""
    policy: PythonOnly[Callable[[Any, Any], str | None] | None]
    name: str


@dataclass(frozen=True, slots=True, eq=False)
class Element:
    name: str
    index: int
    subject: int
    key: Bits
    first: int
    """The slot of its first position among a vehicle's parts."""
    count: int
    needed: int
    """0 where the mode alone decides whether a failure stops the vehicle."""
    options: tuple[Option, ...]
    modes: tuple[Mode, ...]
    warning: Law
    restoration: float
    kijima: int
    plannable: bool
    """Whether a job on it can ever be put on the agenda."""
    replace_at: Limit
    opportunity_at: Limit
    defer_at_most: Limit
    replace_with: Option
    preventive_at_any_visit: bool
    """Whether it has an opportunity age, or a policy for visits."""
    asks_at_visit: bool
    at_visit: PythonOnly[Callable[[Any, Any], str | None] | None]
    past_index: int
    """Its place among the elements that used vehicles have had, or -1."""


@dataclass(frozen=True, slots=True, eq=False)
class Service:
    name: str
    index: int
    subject: int
    key: Bits
    every: Limit
    early: float
    price: float
    time: Law
    includes: tuple[int, ...]
    tasks: tuple[tuple[float, ...], ...]
    """By kind of task, then by element: 1 to replace, the chance to find, or the share to remove."""
    past_index: int


@dataclass(frozen=True, slots=True, eq=False)
class KnownAge:
    """A roster's word that a part was fitted, or a service done, so long ago."""

    is_service: bool
    slot: int
    ago: Law


@dataclass(frozen=True, slots=True, eq=False)
class RosterEntry:
    """One vehicle as it enters the run."""

    name: str
    key: Bits
    age: Law
    known: tuple[KnownAge, ...]


@dataclass(frozen=True, slots=True, eq=False)
class VehicleType:
    """A type of vehicle."""

    name: str
    index: int
    size: int
    required: int
    spaced: bool
    """Whether bookings are passed over to keep `reserve` vehicles up beyond those required."""
    reserve: int
    postpone_at_most: float
    runs: Timetable
    served: Timetable
    """Running hours in which the workshop is open too."""
    speed: float
    bands_per_hour: float
    recovery: Law
    recovery_cost: float
    cost_per_hour: float
    elements: tuple[Element, ...]
    preventive: tuple[Element, ...]
    """Elements whose working parts a visit may act on."""
    services: tuple[Service, ...]
    conditions: tuple["Condition", ...]
    entries: tuple[RosterEntry, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Condition:
    index: int
    up_to: float
    life_factor: float
    work_factor: float
    interval_factor: float
    name: str


@dataclass(frozen=True, slots=True, eq=False)
class Mark:
    """A stop of the monitor, and the numbers of the step and the year that begin there."""

    time: float
    step: int
    year: int


@dataclass(frozen=True, slots=True, eq=False)
class Plan:
    warm_up: float
    end: float
    types: tuple[VehicleType, ...]
    supplies: tuple[Supply, ...]
    bays: int
    """0 means unlimited."""
    open: Timetable
    calendar: Timetable
    labour_rate: float
    downtime_rate: float
    shortfall_rate: float
    bay_rate: float
    discount_rate: float
    """Continuous, an hour."""
    marks: tuple[Mark, ...]
    layout: PythonOnly[Layout]
    is_prehistory: bool
    prices_downtime: bool
    has_policies: bool
    bands_by_distance: bool
    past: "Plan | None"
    """The rules by which used vehicles have lived: no prices, no times and no waiting."""
