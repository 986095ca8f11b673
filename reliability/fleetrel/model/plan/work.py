"""Elements and services, and the work that they cause."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Final

from fleetrel.kernel.rules import Bits, Feature, PythonOnly
from fleetrel.model.plan.values import NEVER, Law, Limit, Price

NEW, REFURBISHED, REPAIR, RETIRE = range(4)
OPTION_NAMES: Final = ("new", "refurbished", "repair", "retire")
STOP, ROAD_CALL, DEFERRED, HIDDEN = range(4)
EVERY, FIXED, ON_DATES, ONCE = range(4)
"""How a service falls due."""


@dataclass(frozen=True, slots=True, eq=False)
class Work:
    """What a job or a service takes."""

    price: Price
    time: Law
    """With the whole crew."""
    crew: float
    workshop: int
    """-1 where any will do."""
    long: Feature
    """Whether it takes over a week, in a workshop where that holds other work up."""
    placed: Feature
    """Whether it names a workshop or is long, so that not every visit does it."""
    booking: int
    """Which of a vehicle's bookings it needs, as planned work."""


@dataclass(frozen=True, slots=True, eq=False)
class Supply:
    """How one option's shelf at one store is stocked."""

    index: int
    store: str
    top: int
    """The shelf to which suppliers and benches deliver."""
    is_supplied: Feature
    supplier: int
    """Whether another store refills it, and that one's shelf, or -1."""
    transfer: Law
    takes_time: bool
    """Whether a part that it lacks does, to come."""
    subject: int
    option: int
    key: Bits
    stock: int
    reorder_at: int
    value: Price
    holding: Price
    """Both of each bought part on the shelf, or of each part in a pool. Holding is by the year."""
    lead_time: Law
    order_price: Price
    circulates: bool
    counts_rebuilds: bool
    turnaround: Law
    benches: int
    """0 means unlimited."""
    scrap: float
    scrap_price: Price
    in_transit: int
    """How many shipments are seldom exceeded at once."""


@dataclass(frozen=True, slots=True, eq=False)
class Option:
    kind: int
    given: bool
    work: Work
    life: Law
    lives: tuple[Law, ...]
    """Where parts keep their count of rebuilds: the life for each count from 0. The last applies from there on."""
    max_rebuilds: float
    circulates: bool
    warranty: Limit
    shelved: Feature
    counts_rebuilds: Feature
    shelf: int
    """-1 where it is always at hand."""


@dataclass(frozen=True, slots=True, eq=False)
class Choice:
    """One line of a response to failure. The first that holds applies."""

    option: Option
    conditional: Feature
    up_to: float
    """Holds if the failure's uniform number is no greater."""
    max_repairs: float
    max_age: Limit
    max_vehicle_age: Limit
    if_in_stock: bool


@dataclass(frozen=True, slots=True, eq=False)
class Damage:
    element: int
    chance: float
    key: Bits


@dataclass(frozen=True, slots=True, eq=False)
class Mode:
    name: str
    index: int
    counter: int
    up_to: float
    effect: int
    cost: Price
    options: tuple[Option, ...]
    choices: tuple[Choice, ...]
    asks_policy: Feature
    policy: PythonOnly[Callable[[Any, Any], str | None] | None]
    damages: tuple[Damage, ...]
    ground_after: Limit


@dataclass(frozen=True, slots=True, eq=False)
class Element:
    name: str
    index: int
    subject: int
    """Its number among the scenario's elements and services, from 1."""
    key: Bits
    first: int
    """The slot of its first position among a vehicle's parts."""
    count: int
    """In all copies of its systems."""
    redundant: Feature
    """Whether the parts that still work decide if a failure stops the vehicle, and not its mode."""
    in_system: Feature
    systems: tuple[int, ...]
    """All that it belongs to."""
    by_chance: Feature
    """Whether there is chance in when it fails."""
    options: tuple[Option, ...]
    modes: tuple[Mode, ...]
    warning: Law
    restoration: float
    kijima: int
    job_line: int
    """The line of a vehicle's diary for its first position's job, or -1 if none can ever be planned."""
    ground_line: int
    """Likewise for when a deferred failure grounds the vehicle."""
    replace_at: Limit
    opportunity_at: Limit
    defer_at_most: Limit
    replace_with: Option
    preventive_at_any_visit: Feature
    """Whether it has an opportunity age, or a policy for visits."""
    inspected: Feature
    asks_at_visit: Feature
    at_visit: PythonOnly[Callable[[Any, Any], str | None] | None]
    repairable: Feature
    plannable: Feature
    changes_clock: Feature
    """Whether some of its lives run on use, and others on the calendar."""
    has_modes: Feature
    puts_off: Feature
    """Whether a failure may leave the vehicle running."""
    calls_recovery: Feature
    warns: Feature
    """Whether it has a warning, or is inspected."""
    ages_with_defects: Feature
    """Whether a part with a deferred failure stays in use."""
    hides: Feature
    """Whether it has a hidden mode."""
    damages: Feature
    """Whether it can damage or be damaged."""
    can_write_off: Feature
    delay_time: Feature
    """Whether its life is the time to a defect, and it fails `warning` later."""
    warranted: Feature
    in_vehicle_warranty: bool
    paced: Feature
    """Whether it ages faster in some seasons, or in an older vehicle."""
    monthly_pace: tuple[float, ...]
    wear_exponent: float
    failed_hour_price: Price
    past_index: int
    """Its place among the elements that used vehicles have had, or -1."""


@dataclass(frozen=True, slots=True, eq=False)
class Gate:
    """A k-out-of-n group of parts, or of other gates. It comes after all the gates below it."""

    spare: int
    """How many of its members it can do without."""
    first_slot: int
    end_slot: int
    """Its own parts."""
    first_gate: int
    """The first of those below it, or else itself."""
    parent: int


@dataclass(frozen=True, slots=True, eq=False)
class System:
    name: str
    index: int
    subjects: tuple[int, ...]
    """Of its elements, at any depth."""


@dataclass(frozen=True, slots=True, eq=False)
class Task:
    """What a service does to one element."""

    replaces: bool = False
    chance: float = 0.0
    """Of finding a defect or a hidden failure."""
    wear_limit: float = NEVER
    error: float = 0.0
    """Of a reading of wear."""
    rejuvenation: float = 0.0


@dataclass(frozen=True, slots=True, eq=False)
class Service:
    name: str
    index: int
    subject: int
    counter: int
    key: Bits
    work: Work
    timing: int
    every: Limit
    """Or the age at which it is done once."""
    dates: tuple[float, ...]
    """As the month from 0, plus the day from 0 in 32nds."""
    early: float
    not_within: Limit
    line: int
    """In a vehicle's diary."""
    ground_line: int
    ground_share: float
    ground_after: Limit
    includes: tuple[int, ...]
    tasks: tuple[Task, ...]
    """By element."""
    replacing_hours: float
    """The mean time of the replacements that it always makes."""
    past_index: int
