"""Mistakes in a scenario, gathered so that the user sees all of them at once."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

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

    @property
    def key(self) -> str:
        """Its dotted path."""
        return ".".join(map(str, self.path))

    def under(self, *path: str | int) -> "Problem":
        """The same problem, with these keys put before its own."""
        return replace(self, path=(*path, *self.path))

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        return ": ".join(part for part in (place, self.key, self.message) if part)


class ScenarioError(InputError):
    """A scenario has mistakes. `problems` lists each with its file, line, key and remedy."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(dict.fromkeys(problems))
        super().__init__(self.problems)

    def __str__(self) -> str:
        lines = [str(problem) for problem in self.problems[:_MOST_SHOWN]]
        if len(self.problems) > _MOST_SHOWN:
            lines.append(f"and {len(self.problems) - _MOST_SHOWN} more")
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

    @property
    def folder(self) -> Path:
        """The file's folder, or else the working one."""
        return self.file.parent if self.file else Path()

    def locate(self, problems: Iterable[Problem]) -> list[Problem]:
        """Give each problem the line of its key, or of the nearest key above it."""
        located = [
            replace(problem, file=str(self.file) if self.file else None, line=problem.line or self._line(problem.path))
            for problem in problems
        ]
        return sorted(located, key=lambda problem: problem.line or 0)

    def _line(self, path: KeyPath) -> int | None:
        if any(path[:n] in self.changed for n in range(len(path) + 1)):
            return 0
        return next((self.lines[path[:n]] for n in range(len(path), -1, -1) if path[:n] in self.lines), None)
