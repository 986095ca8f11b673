"""Mistakes in a scenario, gathered so that the user sees all of them at once."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from fleetrel.errors import InputError

KeyPath = tuple[str | int, ...]
_MOST_SHOWN = 40


@dataclass(frozen=True)
class Problem:
    """One mistake: the keys that lead to it, what to do about it, and where it is written."""

    path: KeyPath
    message: str
    file: str | None = None
    line: int | None = None
    """Or a sheet's row."""
    sheet: str = ""
    cell: str = ""
    """In a table, such as `cell B7`."""

    @property
    def key(self) -> str:
        """Its dotted path."""
        return ".".join(map(str, self.path))

    def under(self, *path: str | int) -> "Problem":
        """The same problem, with these keys put before its own."""
        return replace(self, path=(*path, *self.path))

    def __str__(self) -> str:
        if self.sheet or self.cell:
            place = ", ".join(filter(None, (self.file, self.sheet and f"sheet '{self.sheet}'", self.cell)))
        else:
            place = f"{self.file}:{self.line}" if self.line else self.file or ""
        return ": ".join(part for part in (place, self.key, self.message) if part)


class Place(NamedTuple):
    """Where a key is written. Its fields are a `Problem`'s."""

    file: str | None
    line: int | None = None
    sheet: str = ""
    cell: str = ""

    def problem(self, message: str, path: KeyPath = ()) -> Problem:
        """A mistake that is here."""
        return Problem(path, message, *self)


def in_order(problems: Iterable[Problem]) -> list[Problem]:
    """Sheet by sheet, from the top."""
    return sorted(problems, key=lambda problem: (problem.file or "", problem.sheet, problem.line or 0))


class ScenarioError(InputError):
    """A scenario has mistakes. `problems` lists each with its file, line, key and remedy."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(dict.fromkeys(problems))
        super().__init__(self.problems)

    def __str__(self) -> str:
        lines = [str(problem) for problem in self.problems[:_MOST_SHOWN]]
        if len(self.problems) > _MOST_SHOWN:
            lines.append(f"and at least {len(self.problems) - _MOST_SHOWN} more")
        return "\n".join(lines)


class Problems(list[Problem]):
    """A list that collects problems, for checks that go on after the first."""

    @contextmanager
    def at(self, *path: str | int) -> Iterator[None]:
        """Note an input error from the block as a problem at this path."""
        try:
            yield
        except ScenarioError as error:
            self.extend(problem.under(*path) for problem in error.problems)
        except InputError as error:
            self.append(Problem(path, str(error)))

    def raise_any(self) -> None:
        """Raise a ScenarioError with them all, if there are any."""
        if self:
            raise ScenarioError(self)


@dataclass(frozen=True)
class Source:
    """Where a scenario was written."""

    file: Path | None = None
    lines: Mapping[KeyPath, int] = field(default_factory=dict)
    encoding: str | None = None
    """Where the user named one. It holds for rosters too."""
    assumptions: tuple[str, ...] = ()
    """What was taken for granted in reading it."""
    changed: frozenset[KeyPath] = frozenset()
    """Keys whose values are no longer those on the file's lines."""
    places: Mapping[KeyPath, Place] = field(default_factory=dict)
    """Of keys that are written in a workbook or a parts list."""

    @property
    def folder(self) -> Path:
        """The file's folder, or else the working one."""
        return self.file.parent if self.file else Path()

    def locate(self, problems: Iterable[Problem]) -> list[Problem]:
        """Give each problem the place of its key, unless it has one of its own."""
        return in_order(map(self._located, problems))

    def refuse(self, problems: Iterable[Problem]) -> None:
        """Raise a ScenarioError with the place of each problem, if there are any."""
        if located := self.locate(problems):
            raise ScenarioError(located)

    def _located(self, problem: Problem) -> Problem:
        if problem.cell:
            return problem
        place = Place(self._name, problem.line) if problem.line else self.place_of(problem.path)
        return place.problem(problem.message, problem.path)

    def place_of(self, path: KeyPath) -> Place:
        """Where a key is written, or else the nearest key above it."""
        if self.is_changed(path):
            return Place(self._name, 0)
        for above in (path[:length] for length in range(len(path), -1, -1)):
            if above in self.places or above in self.lines:
                return self.places.get(above) or Place(self._name, self.lines[above])
        return Place(self._name)

    def is_changed(self, path: KeyPath) -> bool:
        """Whether a key's value is no longer the one in the file."""
        return any(path[:length] in self.changed for length in range(len(path) + 1))

    @property
    def _name(self) -> str | None:
        return str(self.file) if self.file else None
