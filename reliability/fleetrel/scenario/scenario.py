"""A scenario: a validated description, with the document that it was written as."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
from pydantic import ConfigDict, PrivateAttr, ValidationError

from fleetrel.errors import InputError, suggest
from fleetrel.io.files import PathLike, path_from, write_files
from fleetrel.scenario import limits, marks, parts_list, paths
from fleetrel.scenario.checks.mistakes import (
    inconsistencies,
    mixed_currencies,
    sound_entries,
    unpriced_options,
    working_time_problems,
)
from fleetrel.scenario.checks.rosters import Files, read_rosters
from fleetrel.scenario.checks.sizes import Fitted, crowded_sections, fitted_to_each, size_problems
from fleetrel.scenario.checks.structure import cap_problems, pointless_keys
from fleetrel.scenario.files import as_file, read_file
from fleetrel.scenario.keys.sections import Description
from fleetrel.scenario.keys.vehicles import assign_duties
from fleetrel.scenario.problems import Problem, ScenarioError, Source, in_order
from fleetrel.scenario.reuse import to_check, with_known
from fleetrel.scenario.roster import Roster
from fleetrel.scenario.uncertainty import uncertainty_problems, with_values_set
from fleetrel.scenario.values.memory import remembered
from fleetrel.scenario.values.section import problems_in
from fleetrel.scenario.values.units import Clock, Cycles

if TYPE_CHECKING:
    from fleetrel.scenario.typed_keys import ScenarioKeys

BASELINE = "baseline"
"""The name of a scenario as written, among its strategies."""
_AGES = ("starting_age", "roster")
_NAMES_FILE = re.compile(r"(strategies\..+\.)?(fleet\..+\.roster(\.file)?|records\.(file|roster|latest\..+))")


@dataclass
class _Origin:
    """What a scenario was made from, and what was worked out in checking it."""

    document: dict[str, Any]
    source: Source
    parent: "Scenario | None" = None
    """The scenario that this one varies."""
    own_pasts: set[str] = field(default_factory=set)
    """Types to which a strategy has given another age, so that they don't share the parent's past."""
    rosters: dict[str, Roster] = field(default_factory=dict)
    """By type."""
    files: Files = field(default_factory=dict)
    fitted: dict[str, Fitted] = field(default_factory=dict)


class Scenario(Description):
    """A fleet, how it wears, and how it is maintained. It takes the keys of a scenario file as arguments."""

    model_config = ConfigDict(defer_build=False)  # which gives it the signature that notebooks complete
    _made_from: _Origin = PrivateAttr()

    def __init__(self, /, **document: "Unpack[ScenarioKeys]") -> None:
        self._fill(_as_written(paths.copied(document), Source(), {}))

    @classmethod
    def from_saved(cls, document: Mapping[str, Any]) -> "Scenario":
        """The scenario of a saved result, with the meaning that it had then.

        Args:
            document: The scenario as it was saved, whose numbers were all read with decimal points.
        """
        return cls(**_with_lead_times(marks.unmistakable(document)))

    @property
    def _origin(self) -> _Origin:
        origin: _Origin = self.__pydantic_private__["_made_from"]  # type: ignore[index]  # as an attribute it is slow
        return origin

    @property
    def document(self) -> Mapping[str, Any]:
        """The scenario as it was written."""
        return self._origin.document

    @property
    def title(self) -> str:
        """Its name, or else its file's."""
        file = self._origin.source.file
        return self.name or (file.stem if file else "Scenario")

    @property
    def assumptions(self) -> tuple[str, ...]:
        """What its file left unsaid, and how that was settled."""
        return self._origin.source.assumptions

    @property
    def folder(self) -> Path:
        """Where the files that it names are looked for."""
        return self._origin.source.folder

    @property
    def rosters(self) -> Mapping[str, Roster]:
        """By type, for those that have one."""
        return self._origin.rosters

    @property
    def fitted(self) -> Mapping[str, Fitted]:
        """By type, the positions of each element, and about how many jobs they make."""
        return self._origin.fitted

    @property
    def distance_unit(self) -> str:
        """`mi` where every type's daily or yearly distance is written in miles, and else `km`."""
        given = [vehicle.distance_per_day or vehicle.distance_per_year for vehicle in self.fleet.values()]
        return "mi" if {distance.unit.name for distance in given if distance} == {"mi"} else "km"

    @cached_property
    def sizes(self) -> dict[str, int]:
        """The number of vehicles of each type."""
        listed = {name: len(roster.vehicles) for name, roster in self.rosters.items()}
        return {
            name: listed.get(name, 1) if vehicle.vehicles is None else vehicle.vehicles
            for name, vehicle in self.fleet.items()
        }

    def hours_lived(self, name: str, share: float) -> float:
        """A quantile of the calendar hours that a type's vehicles have lived at the start.

        Args:
            name: The type.
            share: Of its vehicles, which have lived no longer.
        """
        vehicle, age = self.fleet[name], self.fleet[name].starting_age
        if roster := self.rosters.get(name):
            return _lived_by_listed(roster, tuple((clock, vehicle.past_pace(clock)) for clock in Clock), share)
        return age.quantile(share) / vehicle.past_pace(age.clock) if age else 0.0

    @property
    def history(self) -> "Scenario":
        """The scenario by whose rules used vehicles have lived so far."""
        parent = self._origin.parent
        return parent.history if parent else self

    def history_of(self, name: str) -> "Scenario":
        """The same for one type. A type that is new, or has been given another age, has a past of its own."""
        kept = name in self.history.fleet and name not in self._origin.own_pasts
        return self.history if kept and _ages(self, name) == _ages(self.history, name) else self

    def vary(self, changes: Mapping[str, object]) -> "Scenario":
        """A strategy: the same vehicles, with the same past, under changed settings from now on.

        Args:
            changes: Values by dotted path, such as `{"workshop.bays": 3}`. None removes a key, and `*`
                in a path is every entry. A fitted value that is set loses its entry in `uncertainty`.
        """
        changes = paths.expanded(self.document, changes)
        document = with_values_set({**self.document, "strategies": None}, changes)
        aged = {name for name in self.fleet for age in _AGES if f"fleet.{name}.{age}" in changes}
        return self._derive(document, changes, self, self._origin.own_pasts | aged)

    def edit(self, changes: Mapping[str, object], history: "Scenario | None" = None) -> "Scenario":
        """The scenario as if it had been written with these changes. It keeps any history that it has.

        Args:
            changes: As for `vary`.
            history: Another scenario, by whose rules used vehicles have lived.
        """
        changes = paths.expanded(self.document, changes)
        document = with_values_set(self.document, changes)
        return self._derive(document, changes, history or self._origin.parent, self._origin.own_pasts)

    def strategy(self, name: str) -> "Scenario":
        """One of its own strategies, as `vary` would give it.

        Args:
            name: A key of `strategies`, or "baseline".
        """
        if name == BASELINE:
            return self
        if name not in self.strategies:
            raise InputError(f"there is no strategy '{name}'; {suggest(name, [BASELINE, *self.strategies])}")
        return self.vary(self.strategies[name] or {})

    def write(self, file: PathLike) -> Path:
        """Write it as a scenario file, which names the same rosters and records. Comments aren't kept.

        Args:
            file: Where to write: a workbook if it ends in .xlsx, and else YAML.
                An existing file that differs is refused.
        """
        path, written = Path(file), paths.settings(self.document)
        files = {key: name for key, name in written.items() if name and _NAMES_FILE.fullmatch(key)}
        moved = {key: path_from(path.parent, self.folder / str(name)) for key, name in files.items()}
        document = paths.changed(self.document, moved)
        write_files({path: as_file(document, path)})
        return path

    def _derive(
        self, document: dict[str, Any], changes: Mapping[str, object], parent: "Scenario | None", own_pasts: set[str]
    ) -> "Scenario":
        if parts_list.KEY in document:
            remedy = "it has been read already; change its elements, as in elements.*.new.price"
            raise ScenarioError(Problem((path,), remedy) for path in changes if paths.covers(parts_list.KEY, path))
        source = _marked_changed(self._origin.source, document, changes)
        return _make(_Origin(document, source, parent, own_pasts), self)

    def _fill(self, origin: _Origin, known: "Scenario | None" = None) -> None:
        """Validate, or raise every problem that can be found. `known` is the scenario that this is made from."""
        origin.source.refuse(crowded_sections(origin.document))
        same_past = known is not None and (origin.parent or known).history is known.history
        given = with_known(origin.document, known, known.document, same_past) if known else origin.document
        try:
            self.__pydantic_validator__.validate_python(given, self_instance=self)
        except ValidationError as error:
            problems = [*problems_in(error), *inconsistencies(sound_entries(origin.document), origin.document)]
        else:
            self._made_from = origin
            problems = self._problems(known, same_past)
        origin.source.refuse(problems)

    def _problems(self, known: "Scenario | None", same_past: bool) -> list[Problem]:
        """Those between sections. Each stage counts on the ones before it."""
        document, history = self.document, self._origin.parent and self.history
        checked = to_check(self, known) if known and same_past else self
        problems = [*inconsistencies(checked, document, history), *self._read_rosters(known)]
        problems = problems or list(working_time_problems(checked))
        if not problems:
            if known is None or self.fleet is not known.fleet:
                assign_duties(self.fleet, self.sizes, history.fleet if history else {})
            self._origin.fitted = fitted_to_each(checked, known.fitted if known and checked is not self else {})
            problems = list(size_problems(self, checked))
        problems = problems or [*unpriced_options(checked), *cap_problems(self)]
        if known is None:  # as written, and not varied
            problems += [*mixed_currencies(document), *pointless_keys(self)]
            problems = problems or list(islice(self._strategy_problems(), limits.MISTAKES))
            problems += uncertainty_problems(self, document)
        return problems

    def _read_rosters(self, known: "Scenario | None") -> list[Problem]:
        origin = self._origin
        origin.rosters, origin.files, problems = read_rosters(self, origin.source, known._origin.files if known else {})
        return problems

    def _strategy_problems(self) -> Iterator[Problem]:
        for name, changes in self.strategies.items():
            if name == BASELINE:
                yield Problem(("strategies", name), "this name stands for the scenario as written; pick another")
            try:
                self.strategy(name)
            except ScenarioError as error:
                yield from (_in_strategy(problem, name, changes or {}) for problem in error.problems)

    def __repr__(self) -> str:
        return f"<Scenario '{self.title}': {sum(self.sizes.values())} vehicles, {self.horizon}>"

    __str__ = __repr__

    def _repr_html_(self) -> str:
        from fleetrel import report  # which lies above

        return report.as_html(self)


@remembered
def _lived_by_listed(roster: Roster, paces: tuple[tuple[Clock | Cycles, float], ...], share: float) -> float:
    pace_on = dict(paces)
    return float(np.quantile([listed.age.value / pace_on[listed.age.clock] for listed in roster.vehicles], share))


def _with_lead_times(document: Mapping[str, Any]) -> dict[str, Any]:
    """Releases up to 0.2.1 refilled a stock at once, where neither it nor a strategy gave it a lead time."""
    document = paths.changed(document, _missing_lead_times(document))
    for name, changes in (document.get("strategies") or {}).items():
        if missing := _missing_lead_times(paths.changed(document, paths.expanded(document, changes or {}))):
            document["strategies"] = {**document["strategies"], name: {**changes, **missing}}
    return document


def _missing_lead_times(document: Mapping[str, Any]) -> dict[str, str]:
    missing = {}
    for name, element in document["elements"].items():
        for option in ("new", "refurbished"):
            written = {key for key, value in (element.get(option) or {}).items() if value is not None}
            if "stock" in written and not written & {"lead_time", "turnaround"}:
                missing[f"elements.{name}.{option}.lead_time"] = "0 h"
    return missing


def _ages(scenario: Scenario, name: str) -> list[object]:
    return [paths.lookup(scenario.document, f"fleet.{name}.{age}") for age in _AGES]


def _in_strategy(problem: Problem, name: str, changes: Mapping[str, object]) -> Problem:
    """Move a variant's problem to the strategy's line that is most likely its cause."""
    cause = next((path for path in changes if paths.covers(path, problem.key)), None)
    if cause == problem.key:
        return Problem(("strategies", name, cause), problem.message)
    return Problem(("strategies", name, *([cause] if cause else [])), f"{problem.key}: {problem.message}")


def _marked_changed(source: Source, document: Mapping[str, Any], changes: Mapping[str, object]) -> Source:
    """The source, knowing which values are no longer those on its lines, so that no message points there."""
    changed = {paths.split(document, path) for path, value in changes.items() if value is not None}
    return replace(source, changed=source.changed | changed)


def _as_written(document: dict[str, Any], source: Source, changes: Mapping[str, object]) -> _Origin:
    """With the entries of its parts list. Changes to the list's key come before those, and all others after."""
    of_list = {path: value for path, value in changes.items() if paths.covers(parts_list.KEY, str(path))}
    document = paths.changed(document, of_list)
    listed = parts_list.with_parts(document, _marked_changed(source, document, of_list))
    others = paths.expanded(listed.document, {path: value for path, value in changes.items() if path not in of_list})
    document = with_values_set(listed.document, others)
    source = _marked_changed(listed.source, document, others)
    return _Origin(parts_list.per_copy(document, listed.counts, source), source)


def _make(origin: _Origin, known: Scenario | None = None) -> Scenario:
    scenario = Scenario.__new__(Scenario)
    scenario._fill(origin, known)
    return scenario


def load(file: PathLike, set: Mapping[str, object] | None = None, encoding: str | None = None) -> Scenario:
    """Read a scenario file, or raise a ScenarioError that lists every mistake.

    Args:
        file: A YAML file, or an .xlsx or .ods workbook.
        set: Changes by dotted path, as if the file had been written with them.
        encoding: Of the file and its rosters, such as "cp1250". Default: inferred.
    """
    document, source, problems = read_file(Path(file), encoding)
    if not isinstance(document, dict):
        problem = Problem((), "expected the keys horizon, fleet and elements; `fleetrel new` writes a start")
        raise ScenarioError(source.locate([problem]))
    try:
        origin = _as_written(document, source, set or {})
        rates = marks.units_for_rates(origin.document)
        notes = (f"{path} is taken as {rate}, the unit of every other life." for path, rate in rates.items())
        noted = replace(origin.source, assumptions=(*origin.source.assumptions, *notes))
        scenario = _make(_Origin(paths.changed(origin.document, rates), noted))
    except ScenarioError as error:
        raise ScenarioError(in_order([*source.locate(problems), *error.problems])) from None
    source.refuse(problems)
    return scenario
