"""An element: how its parts wear and fail, and the options for putting them right."""

import math
from collections.abc import Callable, Iterator, Mapping
from typing import Annotated, Any, NamedTuple

from pydantic import Field, ValidationError

from fleetrel.errors import InputError, suggest
from fleetrel.scenario import limits
from fleetrel.scenario.problems import Problem, Problems, ScenarioError
from fleetrel.scenario.values.fields import (
    Chance,
    Duration,
    Factor,
    Flag,
    Interval,
    Life,
    Limit,
    Money,
    Name,
    Number,
    Section,
    Share,
    Span,
    Split,
    choice,
    one_or_more,
    problems_in,
    read_by,
    shared,
    whole,
)
from fleetrel.scenario.values.measures import NOTHING, Measure
from fleetrel.scenario.values.natures import MAY_BE_NEVER, Nature
from fleetrel.scenario.values.units import Clock, parse_quantity, parse_share, shown
from fleetrel.sensors.base import require_shares

OPTIONS = ("new", "refurbished", "repair")
Policy = Callable[[Any, Any], str | None]
"""Given a read-only part and vehicle, returns an option's name."""
Effect = Annotated[str, *choice("stop", "road_call", "deferred")]


class Option(Section):
    price: Money = 0.0
    """Charged when the work starts."""
    time: Duration = NOTHING
    """The job's time in a bay."""

    @property
    def priced(self) -> bool:
        """Whether it has a price or a time."""
        return bool(self.price or self.time.mean)


class New(Option):
    stock: Annotated[int, *whole(0, limits.STOCK)] | None = None
    """Parts on the shelf at the start, and the level that an order restores."""
    lead_time: Duration | None = None
    """From an order to its delivery."""
    reorder_at: Annotated[int, *whole(-1, limits.STOCK)] | None = None
    """Order when on hand + on order - waiting claims falls to this. Default: stock - 1."""

    @property
    def shelved(self) -> bool:
        """Whether it has a shelf, and so can run out."""
        return self.stock is not None or self.lead_time is not None

    def mistakes(self) -> Iterator[Problem]:
        if self.reorder_at is not None and not (self.shelved and self.reorder_at < (self.stock or 0)):
            yield Problem(("reorder_at",), "this needs a stock, and must be below it")


class Refurbished(New):
    life_factor: Factor = 1.0
    """Its life, as a multiple of a new part's."""
    life: Life | None = None
    """A life of its own, in place of life_factor."""
    turnaround: Duration | None = None
    """Time on a bench. With this, the stock is a pool that circulates."""
    benches: Annotated[int, *whole(1, limits.STOCK)] | None = None
    """Worn parts that can be refurbished at once. Default: unlimited."""
    scrap: Chance = 0.0
    """The share of worn parts that can't be refurbished."""

    @property
    def shelved(self) -> bool:
        return super().shelved or self.turnaround is not None

    def mistakes(self) -> Iterator[Problem]:
        yield from super().mistakes()
        given = self.model_fields_set
        if {"life", "life_factor"} <= given:
            yield Problem(("life_factor",), "give life or life_factor, not both")
        if self.turnaround is None:
            for key in sorted(given & {"benches", "scrap"}):
                yield Problem((key,), "this is for a circulating pool; add turnaround, or remove it")
        else:
            for key in sorted(given & {"lead_time", "reorder_at"}):
                yield Problem((key,), "this is for bought parts, and with turnaround they circulate; keep one")


class Repair(Option):
    restoration: Share = 0.0
    """0 leaves the part as bad as old, and 1 as good as new."""
    kijima: Annotated[int, *whole(1, 2)] = 2
    """1 restores only the wear since the last repair, and 2 all of it."""


def _shares(value: object) -> dict[str, float]:
    given = value if isinstance(value, Mapping) else {value if isinstance(value, str) else shown(value): 1}
    problems, shares = Problems(), {}
    for name, share in given.items():
        with problems.at(*([str(name)] if given is value else [])):
            if str(name).casefold() not in OPTIONS:
                raise InputError(f"{shown(name)} is not an option; {suggest(name, OPTIONS)}")
            shares[name.casefold()] = parse_share(share)
    problems.raise_any()
    require_shares(list(shares.values()), len(shares))
    return {name: share for name, share in shares.items() if share}


class Rule(Section):
    do: Annotated[dict[str, float], *read_by(_shares, shared("Shares")), Nature.SPLIT]
    """An option's name, or options with shares."""
    max_repairs: Annotated[int, *whole(0, 10**9)] | None = None
    """Holds while the part has had fewer repairs than this."""
    max_age: Limit = ()
    """Holds while the part is younger than this."""
    if_in_stock: Flag = False
    """Holds while the shelf has one."""

    def mistakes(self) -> Iterator[Problem]:
        if self.if_in_stock and len(self.do) > 1:
            yield Problem(("if_in_stock",), "this asks about one option's shelf, so it can't go with shares")

    @property
    def conditions(self) -> list[str]:
        """The keys that limit when it holds."""
        return [key for key, value in self if key != "do" and value is not False and value not in (None, ())]

    @property
    def conditional(self) -> bool:
        return bool(self.conditions)


def _rule(value: object) -> Rule:
    if not (isinstance(value, Mapping) and value.keys() & Rule.model_fields.keys()):
        return Rule.model_construct(do=_shares(value))
    try:
        return Rule.model_validate(value)
    except ValidationError as error:
        raise ScenarioError(problems_in(error)) from None


def _on_failure(value: object) -> tuple[Rule, ...] | Policy:
    if callable(value):
        return value
    rules: tuple[Rule, ...] = one_or_more(_rule, value)
    if not rules or rules[-1].conditional:
        raise InputError("the last rule must have no condition, so that one always applies; end with '- new'")
    if not all(rule.conditional for rule in rules[:-1]):
        raise InputError("a rule with no condition always applies, so it must be the last")
    return rules


def _policy(value: object) -> Policy:
    if not callable(value):
        raise InputError("this takes a Python function, so it can't be given in a file")
    return value


OnFailure = Annotated[tuple[Rule, ...] | Policy, *read_by(_on_failure, shared("OnFailure"))]


class Mode(Section):
    share: Split
    """Of the element's failures."""
    effect: Effect | None = None
    """In place of the element's."""
    failure_cost: Money | None = None
    """In place of the element's."""
    on_failure: OnFailure | None = None
    """In place of the element's."""


class FailureMode(NamedTuple):
    """A mode, with the element's own settings filled in."""

    share: float
    effect: str
    cost: float
    rules: tuple[Rule, ...]
    policy: Policy | None


class Uncertainty(Section):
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
    life: Life
    """Use until a new part fails. Its unit picks the clock."""
    count: Annotated[int, *whole(1, limits.POSITIONS)] = 1
    """Positions on one vehicle, each with a part of its own."""
    needed: Annotated[int, *whole(1, limits.POSITIONS)] | None = None
    """A failure that leaves this many working is deferred; one that leaves fewer stops the vehicle."""
    effect: Effect = "stop"
    """What a failure does to the vehicle."""
    failure_cost: Money = 0.0
    """Charged at each failure, on top of the job."""
    defer_at_most: Interval = (parse_quantity("30 days"),)
    """A deferred failure becomes planned work after this."""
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
    on_failure: OnFailure = (_rule("new"),)
    """An option's name, shares, or rules of which the first that holds applies. Default: new, or the only option."""
    replace_at: Annotated[Limit, MAY_BE_NEVER] = ()
    """The age at which a replacement is planned."""
    opportunity_at: Annotated[Limit, MAY_BE_NEVER] = ()
    """The age from which the part is replaced whenever the vehicle is in anyway."""
    replace_with: Annotated[str, *choice("new", "refurbished")] = "new"
    """The option that planned replacements use. Default: new, or refurbished if only that is priced."""
    at_visit: Annotated[Policy, *read_by(_policy, {"not": {}})] | None = None
    """From Python only: a function that may have a working part replaced at any visit."""
    uncertainty: Uncertainty | None = None
    """How well records pin down the parameters, as `fleetrel fit` writes it."""

    def model_post_init(self, _: object, /) -> None:
        """Turn the defaults away from a new part that nobody priced."""
        given, resolved = self.model_fields_set, vars(self)
        if "on_failure" not in given and "new" not in self.options and len(self.options) == 1:
            resolved["on_failure"] = (_rule(*self.options),)
        if "replace_with" not in given and self.refurbished:
            free = self.refurbished.price and "price" not in self.new.model_fields_set and not self.uses("new")
            resolved["replace_with"] = "refurbished" if free or "new" not in self.options else "new"

    @property
    def options(self) -> dict[str, Option]:
        """Those that a job may use. An unwritten `new` is one only where no other has a price or a time."""
        written = {name: getattr(self, name) for name in OPTIONS if name in self.model_fields_set}
        return written if any(option.priced for option in written.values()) else {"new": self.new} | written

    def uses(self, option: str) -> bool:
        """Whether a rule at a failure names an option."""
        return any(option in rule.do for rule in self.rules)

    @property
    def failure_modes(self) -> dict[str, FailureMode]:
        """With no modes given, there is one with no name."""
        modes = self.modes or {"": Mode.model_construct(share=1.0)}
        return {name: self._filled_in(mode) for name, mode in modes.items()}

    def _filled_in(self, mode: Mode) -> FailureMode:
        cost = self.failure_cost if mode.failure_cost is None else mode.failure_cost
        response = mode.on_failure or self.on_failure
        rules, policy = (response, None) if isinstance(response, tuple) else ((), response)
        return FailureMode(mode.share, mode.effect or self.effect, cost, rules, policy)

    @property
    def lives(self) -> list[Measure]:
        return [self.life, *([self.refurbished.life] if self.refurbished and self.refurbished.life else [])]

    def defers(self, mode: FailureMode) -> bool:
        return self.needed < self.count if self.needed else mode.effect == "deferred"

    @property
    def rules(self) -> list[Rule]:
        return [rule for mode in self.failure_modes.values() for rule in mode.rules]

    def mistakes(self) -> Iterator[Problem]:
        problems = Problems()
        if self.modes:
            with problems.at("modes"):
                require_shares([mode.share for mode in self.modes.values()], len(self.modes))
        yield from problems
        if self.needed and self.needed > self.count:
            yield Problem(("needed",), f"this can't be more than count, which is {self.count}")
        if self.warning and any(_on_calendar(life) != _on_calendar(self.warning) for life in self.lives):
            yield Problem(("warning",), f"a warning is on its life's clock; give it in {self.life.unit.name}")
        yield from self._option_mistakes()

    def _option_mistakes(self) -> Iterator[Problem]:
        for name in {name for rule in self.rules for name in rule.do if getattr(self, name) is None}:
            yield Problem(("on_failure",), f"this uses {name}, so add a '{name}:' section to the element")
        if getattr(self, self.replace_with) is None:
            yield Problem(("replace_with",), "this uses refurbished, so add a 'refurbished:' section")
        endless = any("repair" in rule.do and rule.max_repairs is None for rule in self.rules)
        bounded = any(life.upper < math.inf for life in self.lives)
        if endless and bounded and self.repair and self.repair.restoration < 1:
            remedy = "use restoration: 1, a max_repairs rule, or a law with no upper bound"
            yield Problem(("repair",), f"a life with an upper bound can't be repaired for ever; {remedy}")


def _on_calendar(measure: Measure) -> bool:
    return measure.clock is Clock.CALENDAR
