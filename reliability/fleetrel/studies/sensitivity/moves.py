"""The moves that a sensitivity study makes: each input, down and up."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from fleetrel.errors import InputError
from fleetrel.scenario import Scenario, ScenarioError, paths
from fleetrel.scenario.inputs import input_paths, named_inputs, owner_of, scaled
from fleetrel.studies.fitted import less_than_measured
from fleetrel.studies.grid import is_price


@dataclass(frozen=True, eq=False)
class Move:
    """One input of a scenario, moved to one side."""

    scenario: Scenario
    path: str
    side: str
    changes: Mapping[str, object]

    @cached_property
    def owner(self) -> str:
        """The strategy whose input it is."""
        return owner_of(self.scenario, self.path)

    @cached_property
    def subject(self) -> tuple[str, str]:
        return subject_of(self.scenario, self.path)

    @cached_property
    def is_price(self) -> bool:
        return is_price(self.path.removeprefix(f"strategies.{self.owner}."))

    @cached_property
    def edited(self) -> Scenario | None:
        """The scenario after the move, its past and its strategies included."""
        return edited_by([self])


def edited_by(moves: Sequence[Move]) -> Scenario | None:
    """Return the scenario after some `moves`, or None if that is invalid, as with a law that reaches below 0."""
    try:
        return moves[0].scenario.edit({path: value for move in moves for path, value in move.changes.items()})
    except ScenarioError:
        return None


def moves_of(scenario: Scenario, inputs: Sequence[str] | None, change: float) -> list[Move]:
    """Return a `scenario`'s `inputs`, by default all, each moved down and up by the share `change`."""
    chosen = input_paths(scenario) if inputs is None else named_inputs(scenario, inputs)
    if not chosen:
        raise InputError("there are no inputs to move")
    return [
        Move(scenario, path, side, scaled(scenario, path, factor))
        for path in chosen
        for side, factor in (("lower", 1 - change), ("higher", 1 + change))
    ]


def subject_of(scenario: Scenario, path: str) -> tuple[str, str]:
    """Return the section and name that a `path` of a `scenario` leads into, past any strategy's name."""
    keys = [str(key) for key in paths.split(scenario.document, path)]
    section, name, *_ = *(".".join(keys[2:]).split(".") if keys[0] == "strategies" else keys), "", ""
    return section, name


def unmeasured(move: Move) -> list[tuple[str, str]]:
    """Return a key and a reason where a `move` does less maintenance than a fitted scenario's records had."""
    scenario = move.scenario
    if not scenario.records or move.is_price or not move.edited:
        return []
    found = list(less_than_measured(move.edited.strategy(move.owner), scenario))
    already = dict(less_than_measured(scenario.strategy(move.owner), scenario)) if found else {}
    return [(key, reason) for key, reason in found if key not in already]
