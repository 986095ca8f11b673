"""Systems: groups of elements and of other systems, some of which may stand in for each other."""

from collections.abc import Iterator
from typing import Annotated

from fleetrel.scenario import limits
from fleetrel.scenario.problems import Problem
from fleetrel.scenario.values.fields import Names, whole
from fleetrel.scenario.values.section import Section


class System(Section):
    """Elements and systems that work together."""

    of: Names
    """Its members: elements and other systems. Each belongs to one system at most."""
    count: Annotated[int, *whole(1, limits.POSITIONS)] = 1
    """Like copies. A member's own count is for each copy."""
    needed: Annotated[int, *whole(1, limits.POSITIONS)] | None = None
    """The copies that must work. Default: all."""
    at_least: Annotated[int, *whole(1, limits.POSITIONS)] | None = None
    """The members that must work in a copy. Default: all."""

    @property
    def spare_copies(self) -> int:
        """How many copies it can do without."""
        return self.count - (self.needed or self.count)

    @property
    def spare_members(self) -> int:
        """How many members a copy can do without."""
        return len(self.of) - (self.at_least or len(self.of))

    @property
    def is_redundant(self) -> bool:
        """Whether it says how many must work. Every failure then counts against it, even with none to spare."""
        return bool(self.needed or self.at_least)

    def mistakes(self) -> Iterator[Problem]:
        if not self.of:
            yield Problem(("of",), "name at least one element or system")
        if self.spare_copies < 0:
            yield Problem(("needed",), f"this counts copies, so it can't be more than count, which is {self.count}")
        if self.spare_members < 0:
            yield Problem(("at_least",), f"this counts members, and of names only {len(self.of)}")
