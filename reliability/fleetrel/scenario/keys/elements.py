"""An element: how its parts wear, the ways in which they fail, and the options for putting them right."""

import math
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Annotated, NamedTuple

from pydantic import Field

from fleetrel.errors import InputError
from fleetrel.scenario import limits
from fleetrel.scenario.keys.options import OPTIONS, Job, New, Option, Refurbished, Repair
from fleetrel.scenario.keys.rules import AtVisit, OnFailure, Policy, Rule, parse_rule
from fleetrel.scenario.problems import Problem
from fleetrel.scenario.values.fields import (
    YES_OR_NO,
    Chance,
    Factor,
    Interval,
    Life,
    Limit,
    Money,
    Name,
    Number,
    PriceOrLaw,
    Span,
    Split,
    choice,
    parse_flag,
    read_by,
    whole,
)
from fleetrel.scenario.values.measures import NOTHING, Measure, Price
from fleetrel.scenario.values.natures import MAY_BE_NEVER
from fleetrel.scenario.values.section import Section
from fleetrel.scenario.values.units import Clock, Quantity, parse_quantity

Effect = Annotated[str, *choice("stop", "road_call", "deferred", "hidden")]


class Mode(Section):
    """One way in which an element fails."""

    share: Split
    """Of the element's failures."""
    effect: Effect | None = None
    """In place of the element's."""
    failure_cost: PriceOrLaw | None = None
    """In place of the element's."""
    on_failure: OnFailure | None = None
    """In place of the element's."""
    damages: dict[Name, Chance] | None = None
    """In place of the element's."""
    ground_after: Interval | None = None
    """In place of the element's."""
    new: Job | None = None
    """What differs from the element's."""
    refurbished: Job | None = None
    """What differs from the element's."""
    repair: Job | None = None
    """What differs from the element's."""


class FailureMode(NamedTuple):
    """A mode, with the element's own settings filled in."""

    share: float
    effect: str
    cost: Price
    rules: tuple[Rule, ...]
    policy: Policy | None
    options: Mapping[str, Option]
    """Those that its job may use, with the mode's own price and work."""
    damages: Mapping[str, float]
    ground_after: tuple[Quantity, ...]

    def uses(self, option: str) -> bool:
        """Whether any of its rules names an option."""
        return any(option in rule.do for rule in self.rules)


_ONLY_MODE = Mode.model_construct(share=1.0)


def _covered(value: object) -> bool:
    try:
        return parse_flag(value)
    except InputError as error:
        raise InputError(f"{error}; a part's own term goes under new or refurbished") from None


class Uncertainty(Section):
    """How well records pin down an element's parameters."""

    errors: dict[Name, Number]
    """By dotted path in the element: the standard error of a parameter's logarithm, or of restoration."""
    correlations: tuple[tuple[Name, Name, Number], ...] = ()
    """Two paths, and the correlation of their errors."""

    def mistakes(self) -> Iterator[Problem]:
        for path in (path for path, error in self.errors.items() if error < 0):
            yield Problem(("errors", path), "a standard error can't be negative")
        for index, (first, second, value) in enumerate(self.correlations):
            if first == second or not {first, second} <= self.errors.keys() or abs(value) > 1:
                yield Problem(("correlations", index), "give two paths from errors, and a number from -1 to 1")


class Element(Section):
    """A kind of part: how it wears and fails, and how it is put right."""

    life: Life = NOTHING
    """Use until a new part fails. Its unit picks the clock."""
    defect_at: Life | None = None
    """In place of life: use until a defect shows. The part fails its warning later."""
    count: Annotated[int, *whole(1, limits.POSITIONS)] = 1
    """Positions on one vehicle, or in one copy of its system, each with a part of its own."""
    needed: Annotated[int, *whole(1, limits.POSITIONS)] | None = None
    """A failure that leaves this many working is deferred; one that leaves fewer stops the vehicle."""
    effect: Effect = "stop"
    """What a failure does to the vehicle."""
    failure_cost: PriceOrLaw = Price()
    """Charged at each failure, on top of the job."""
    cost_per_hour_failed: Money = 0.0
    """For each calendar hour that a part is dead, or has a deferred failure open."""
    damages: dict[Name, Chance] = Field(default_factory=dict)
    """By element, the chance that a failure makes one of its parts fail too."""
    defer_at_most: Interval = (parse_quantity("30 days"),)
    """A deferred failure becomes planned work after this."""
    ground_after: Interval = ()
    """This long after a deferred failure, the vehicle stops until it is put right."""
    wear_exponent: Factor = 1.0
    """Measured wear is the share of its life that a part has used, to this power."""
    warranty: Annotated[bool, *read_by(_covered, YES_OR_NO)] = True
    """Whether the vehicle's warranty covers it."""
    warning: Span | None = None
    """How long before its failure a part shows a defect that an inspection can find."""
    modes: dict[Name, Mode] = Field(default_factory=dict)
    """Ways to fail, by name."""
    new: New = New()
    """Fitting a new part."""
    refurbished: Refurbished | None = None
    """Fitting a refurbished part."""
    repair: Repair | None = None
    """Repairing the failed part."""
    on_failure: OnFailure = (parse_rule("new"),)
    """An option's name, shares, or rules of which the first that holds applies. Default: new, or the only option."""
    replace_at: Annotated[Limit, MAY_BE_NEVER] = ()
    """The age at which a replacement is planned."""
    opportunity_at: Annotated[Limit, MAY_BE_NEVER] = ()
    """The age from which the part is replaced whenever the vehicle is in anyway."""
    replace_with: Annotated[str, *choice("new", "refurbished")] = "new"
    """The option that planned replacements use. Default: new, or refurbished if only that is priced."""
    at_visit: AtVisit | None = None
    """From Python only: a function that may have a working part replaced at any visit."""
    uncertainty: Uncertainty | None = None
    """How well records pin down the parameters, as `fleetrel fit` writes it."""

    def model_post_init(self, _: object, /) -> None:
        """Fill in what other keys imply, and turn the defaults away from a new part that nobody priced."""
        given, resolved = self.model_fields_set, vars(self)
        resolved["life"] = self.defect_at or self.life
        for name, blank in (("refurbished", Refurbished), ("repair", Repair)):
            if name not in given and any(getattr(mode, name) for mode in self.modes.values()):
                resolved[name] = blank()
        options = self.options
        resolved["on_failure"] = self._response(options)
        if "replace_with" not in given and self.refurbished and "refurbished" in given:
            free = self.refurbished.price and "price" not in self.new.model_fields_set and not self.uses("new")
            resolved["replace_with"] = "refurbished" if free or "new" not in options else "new"

    def _response(self, options: dict[str, Option]) -> tuple[Rule, ...] | Policy:
        if "on_failure" in self.model_fields_set:
            return self.on_failure
        return (parse_rule(next(iter(options)) if len(options) == 1 else "new"),)

    @cached_property
    def options(self) -> dict[str, Option]:
        """Those that any job may use. An unwritten `new` is one only where no other has a price or a time."""
        written = {name: getattr(self, name) for name in OPTIONS if name in self.model_fields_set}
        own = [job for mode in self.modes.values() for name in OPTIONS if (job := getattr(mode, name))]
        return written if any(job.priced for job in (*written.values(), *own)) else {"new": self.new} | written

    @cached_property
    def failure_modes(self) -> dict[str, FailureMode]:
        """With no modes given, there is one with no name."""
        return {name: self._filled_in(mode) for name, mode in (self.modes or {"": _ONLY_MODE}).items()}

    def _filled_in(self, mode: Mode) -> FailureMode:
        usable = [name for name in OPTIONS if name in self.options or getattr(mode, name)]
        options = {name: getattr(self, name).with_changes(getattr(mode, name)) for name in usable}
        response = mode.on_failure or self._response(options)
        return FailureMode(
            share=mode.share,
            effect=mode.effect or self.effect,
            cost=self.failure_cost if mode.failure_cost is None else mode.failure_cost,
            rules=response if isinstance(response, tuple) else (),
            policy=None if isinstance(response, tuple) else response,
            options=options,
            damages=self.damages if mode.damages is None else mode.damages,
            ground_after=self.ground_after if mode.ground_after is None else mode.ground_after,
        )

    @property
    def lives(self) -> list[Measure]:
        """A new part's life, and a refurbished one's if it has its own."""
        return [self.life, *([self.refurbished.life] if self.refurbished and self.refurbished.life else [])]

    @cached_property
    def rules(self) -> list[Rule]:
        """Those of all its failure modes."""
        return [rule for mode in self.failure_modes.values() for rule in mode.rules]

    @property
    def hides(self) -> bool:
        """Whether any of its failures is hidden."""
        return any(mode.effect == "hidden" for mode in self.failure_modes.values())

    def uses(self, option: str) -> bool:
        """Whether a rule at a failure names an option."""
        return any(option in rule.do for rule in self.rules)

    def defers(self, mode: FailureMode) -> bool:
        """Whether a failure in this mode can leave the vehicle running, whatever system it is in."""
        return mode.effect != "hidden" and (self.needed < self.count if self.needed else mode.effect == "deferred")

    def mistakes(self) -> Iterator[Problem]:
        if self.life is NOTHING:
            yield Problem(("life",), "this key is required")
            return
        if len(self.modes) > limits.MODES:
            yield Problem(("modes",), f"the limit is {limits.MODES} modes; gather the rarest into one")
            return
        yield from self.either("life", "defect_at", why="the life is defect_at and the warning together")
        yield from self.shares_add_up("modes")
        if self.needed and self.needed > self.count:
            yield Problem(("needed",), f"this can't be more than count, which is {self.count}")
        if self.warning and any(_on_calendar(life) != _on_calendar(self.warning) for life in self.lives):
            yield Problem(("warning",), f"a warning is on its life's clock; give it in {self.life.unit.name}")
        if self.defect_at and not self.warning:
            yield Problem(("defect_at",), "add warning: how long after its defect shows the part fails")
        yield from self._option_mistakes()

    def _option_mistakes(self) -> Iterator[Problem]:
        for name in OPTIONS[1:]:
            if any(mode.uses(name) and name not in mode.options for mode in self.failure_modes.values()):
                yield Problem(("on_failure",), f"this uses {name}, so add a '{name}:' section to the element")
        if self.replace_with == "refurbished" and "refurbished" not in self.options:
            yield Problem(("replace_with",), "this uses refurbished, so add a 'refurbished:' section")
        endless = any("repair" in rule.do and rule.max_repairs is None for rule in self.rules)
        bounded = any(life.upper < math.inf for life in self.lives)
        if endless and bounded and self.repair and self.repair.restoration < 1:
            remedy = "use restoration: 1, a max_repairs rule, or a law with no upper bound"
            yield Problem(("repair",), f"a life with an upper bound can't be repaired for ever; {remedy}")


def _on_calendar(measure: Measure) -> bool:
    return measure.clock is Clock.CALENDAR
