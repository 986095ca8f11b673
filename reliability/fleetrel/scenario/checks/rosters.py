"""Giving each type of a scenario its vehicles from the roster that it names, and checking them against it."""

from collections.abc import Iterator, Mapping
from datetime import date
from itertools import islice
from typing import TYPE_CHECKING

from fleetrel.errors import suggest
from fleetrel.scenario import limits
from fleetrel.scenario.checks.mistakes import missing_clocks
from fleetrel.scenario.keys.records import RosterFile
from fleetrel.scenario.problems import Problem, Problems, Source
from fleetrel.scenario.roster import Roster, plain

if TYPE_CHECKING:
    from fleetrel.scenario.scenario import Scenario

Files = dict[tuple[RosterFile, date | None], Roster]
"""Whole rosters as they were read, by their key and the date on which ages are taken."""


def read_rosters(
    scenario: "Scenario", source: Source, read_before: Files
) -> tuple[dict[str, Roster], Files, list[Problem]]:
    """Return the rosters by type, the files that they come from, and what is wrong with them.

    Args:
        scenario: One whose sections have been validated.
        source: Where its files are.
        read_before: The files of the scenario that it is made from, which needn't be read or checked again.
    """
    rosters, files, problems = dict[str, Roster](), Files(), Problems()
    checked = {key.file for key, _ in read_before}
    for name, vehicle in scenario.fleet.items():
        if (key := vehicle.roster) is None:
            continue
        from fleetrel.scenario.roster_table import read_roster  # pandas is slow to import

        with problems.at(*(path := ("fleet", name, "roster"))):
            whole = files.get(read_as := (key, scenario.start)) or read_before.get(read_as)
            whole = whole or read_roster(source.folder / key.file, source.encoding, key, scenario.start)
            mistakes = [] if key.file in checked or read_as in files else list(_type_mistakes(scenario, key, whole))
            files[read_as] = whole
            roster = whole.of_type(name, tuple(scenario.fleet))
            if key.file not in checked:
                positions = {element: scenario.positions(element) for element in scenario.elements_of(vehicle)}
                mistakes += islice(roster.column_mistakes(positions, scenario.services_of(vehicle)), limits.MISTAKES)
            if roster.vehicles:
                rosters[name] = roster.with_conditions(tuple(scenario.conditions))
            mistakes += _mistakes(scenario, name, roster)
            problems += [Problem(path, text) for text in mistakes]
    return rosters, files, problems


def _mistakes(scenario: "Scenario", name: str, roster: Roster) -> Iterator[str]:
    vehicle = scenario.fleet[name]
    yield from missing_clocks(scenario, vehicle, dict.fromkeys(roster.clocks, "this"))
    if vehicle.vehicles is None and not roster.vehicles:
        yield f"{roster.file} lists no vehicle of the type {name}; say how many there are in vehicles"
    may_sell = scenario.history is not scenario  # as a strategy may
    if vehicle.vehicles is not None and vehicle.vehicles < len(roster.vehicles) and not may_sell:
        yield f"{roster.file} lists {len(roster.vehicles)} vehicles, and vehicles is {vehicle.vehicles}"
    if roster.is_dated and scenario.warm_up.value:
        yield "'in service' gives the ages at the start, which a warm-up would add to; remove warm_up"
    if roster.has_retirements and not vehicle.priced:
        yield "'retire on' needs the price of a new vehicle, or retiring would be free; add price"


def _type_mistakes(scenario: "Scenario", key: RosterFile, roster: Roster) -> Iterator[str]:
    """Every row of a roster with types must go to one type. Only the first row that doesn't is named."""
    users = [name for name, vehicle in scenario.fleet.items() if vehicle.roster and vehicle.roster.file == key.file]
    names: Mapping[str, str] = {plain(name): name for name in scenario.fleet}
    is_shared = sum(vehicle.roster == key for vehicle in scenario.fleet.values()) > 1
    is_mapped = "type" in (plain(name) for name, _ in key.columns)
    is_meant = roster.names_types(tuple(scenario.fleet)) or is_shared or is_mapped
    for listed in roster.vehicles if is_meant and any(listed.type for listed in roster.vehicles) else ():
        if (name := names.get(plain(listed.type))) is None:
            yield f"{roster.file} gives {listed.name} the type '{listed.type}'; {suggest(listed.type, scenario.fleet)}"
            return
        if name not in users:
            yield f"{roster.file} lists {listed.name} as {name}; give fleet.{name} this roster too, or remove its rows"
            return
