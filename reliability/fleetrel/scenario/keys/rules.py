"""What is done at a failure: an option, shares of several, a list of rules, or a policy from Python."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Annotated, Any

from fleetrel.errors import InputError, suggest
from fleetrel.scenario import limits
from fleetrel.scenario.keys.options import OPTIONS
from fleetrel.scenario.problems import Problem, Problems
from fleetrel.scenario.values.fields import Flag, Limit, one_or_more, read_by, shared, whole
from fleetrel.scenario.values.natures import Nature
from fleetrel.scenario.values.section import Section
from fleetrel.scenario.values.units import parse_share, shown
from fleetrel.sensors.base import require_shares

RETIRE = "retire"
RESPONSES = (*OPTIONS, RETIRE)
Policy = Callable[[Any, Any], str | None]
"""Given a read-only part and vehicle, returns an option's name."""


def _shares(value: object) -> dict[str, float]:
    given = value if isinstance(value, Mapping) else {value if isinstance(value, str) else shown(value): 1}
    problems, shares = Problems(), {}
    for name, share in given.items():
        with problems.at(*([str(name)] if given is value else [])):
            if str(name).casefold() not in RESPONSES:
                raise InputError(f"{shown(name)} is not an option; {suggest(name, RESPONSES)}")
            shares[name.casefold()] = parse_share(share)
    problems.raise_any()
    require_shares(list(shares.values()), len(shares))
    return {name: share for name, share in shares.items() if share}


class Rule(Section):
    """What is done at a failure, while its conditions hold."""

    do: Annotated[dict[str, float], *read_by(_shares, shared("Shares")), Nature.SPLIT]
    """An option's name, or options with shares."""
    max_repairs: Annotated[int, *whole(0, 10**9)] | None = None
    """Holds while the part has had fewer repairs than this."""
    max_age: Limit = ()
    """Holds while the part is younger than this."""
    max_vehicle_age: Limit = ()
    """Holds while the vehicle is younger than this."""
    if_in_stock: Flag = False
    """Holds while the shelf has one."""

    def mistakes(self) -> Iterator[Problem]:
        if self.if_in_stock and len(self.do) > 1:
            yield Problem(("if_in_stock",), "this asks about one option's shelf, so it can't go with shares")
        elif self.if_in_stock and RETIRE in self.do:
            yield Problem(("if_in_stock",), "this asks about an option's shelf, and retire has none; remove it")

    @cached_property
    def conditions(self) -> list[str]:
        """The keys that limit when it holds."""
        given = {key: getattr(self, key) for key in Rule.model_fields if key != "do"}
        return [key for key, value in given.items() if value is not False and value not in (None, ())]

    @property
    def conditional(self) -> bool:
        """Whether it may fail to hold."""
        return bool(self.conditions)


def parse_rule(value: object) -> Rule:
    """Read a rule, which may be just an option's name or shares."""
    if not (isinstance(value, Mapping) and value.keys() & Rule.model_fields.keys()):
        return Rule.model_construct(do=_shares(value))
    return Rule.read(value)


def _on_failure(value: object) -> tuple[Rule, ...] | Policy:
    if callable(value):
        return value
    if isinstance(value, list | tuple) and len(value) > limits.RULES:
        raise InputError(f"the limit is {limits.RULES} rules")
    rules: tuple[Rule, ...] = one_or_more(parse_rule, value)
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


AtVisit = Annotated[Policy, *read_by(_policy, {"not": {}})]
