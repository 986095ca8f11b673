"""A vehicle type's redundancy, as k-out-of-n gates.

What has no redundancy at or above it needs none: there the effect of a failure decides whether the vehicle stops.
"""

from dataclasses import replace

from fleetrel.model.plan.work import Element, Gate
from fleetrel.scenario import Scenario


def build_gates(scenario: Scenario, elements: tuple[Element, ...]) -> tuple[tuple[Gate, ...], tuple[int, ...]]:
    """Return the gates of a type with these `elements`, and by slot the top gate above each part, or -1."""
    if not any(element.redundant for element in elements):
        return (), ()
    builder = _Builder(scenario, elements)
    for root in dict.fromkeys([element.name, *scenario.systems_above(element.name)][-1] for element in elements):
        builder.add_redundant(root)
    return tuple(builder.gates), tuple(builder.top_gates)


class _Builder:
    """Slots are given out copy by copy."""

    def __init__(self, scenario: Scenario, elements: tuple[Element, ...]) -> None:
        self.scenario = scenario
        self.gates: list[Gate] = []
        self.top_gates = [-1] * sum(element.count for element in elements)
        self._next_slots = {element.name: element.first for element in elements}
        self._had = {name for element in elements for name in (element.name, *scenario.systems_above(element.name))}

    def add_redundant(self, name: str) -> None:
        """Add each outermost system or element that has redundancy, at or below this one."""
        system = self.scenario.systems.get(name)
        if system and not system.is_redundant:
            for member in self._members(name) * system.count:
                self.add_redundant(member)
        elif system or self.scenario.elements[name].needed:
            top = self._add(name)
            for gate in self.gates[self.gates[top].first_gate :]:
                self.top_gates[gate.first_slot : gate.end_slot] = [top] * (gate.end_slot - gate.first_slot)

    def _members(self, system: str) -> list[str]:
        return [member for member in self.scenario.systems[system].of if member in self._had]

    def _add(self, name: str) -> int:
        if system := self.scenario.systems.get(name):
            members = self._members(name)
            copies = [self._join(list(map(self._add, members)), system.spare_members) for _ in range(system.count)]
            return self._join(copies, system.spare_copies)
        element, first = self.scenario.elements[name], self._next_slots[name]
        end = self._next_slots[name] = first + element.count
        self.gates.append(Gate(element.count - (element.needed or element.count), first, end, len(self.gates), -1))
        return len(self.gates) - 1

    def _join(self, members: list[int], spare: int) -> int:
        if len(members) == 1:
            return members[0]
        number = len(self.gates)
        self.gates.append(Gate(spare, 0, 0, self.gates[members[0]].first_gate, -1))
        for member in members:
            self.gates[member] = replace(self.gates[member], parent=number)
        return number
