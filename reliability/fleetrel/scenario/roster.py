"""A roster: a table of real vehicles, with their meter readings and what is known of their parts."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property, lru_cache
from itertools import islice
from unicodedata import normalize

from fleetrel.errors import InputError, suggest
from fleetrel.scenario.values.memory import remembered
from fleetrel.scenario.values.units import UNITS, Clock, Cycles, Quantity, Unit

_MOST_COMPARED = 200
_OF_A_VEHICLE = r"(vehicle|bus|truck|van|unit|asset|fleet|current|operati\w+|service|тех\w*\.?|текущ\w+|тс|автомобиля)"
_STATUS = re.compile(rf"({_OF_A_VEHICLE} )*(status|state|condition|статус|состояние)( {_OF_A_VEHICLE}| code| today)?")
_ASKS_IF_UP = re.compile(r"(is )?(in service|active|available|operational|roadworthy|исправен|на линии|в работе)\??")
_ASKS_IF_DOWN = re.compile(r"(is )?(down|out of service|oos|vor|off road|in (the )?(work)?shop|in repair|в ремонте)\??")
_DOWN = re.compile(
    r"\b(down|oos|vor|broken|inactive|unavailable|grounded|retired|sold|scrapped|disposed|withdrawn)\b"
    r"|\b(out of|not|non|off)[ -](in |the )?(service|use|order|road|running|working|available|active|oper|roadworthy)"
    r"|(^|\b(in|at|under|on|for) (the )?)((work|body ?)?shop|repairs?|maintenance|hold|accident|scrap)\b(?! due| free)"
    r"|^a?waiting|^ремонт\b|\b(в|на) (\w+ )?ремонте|\bне ?исправ|\bне (на|в|работ)|\b(списан|простой|ожида|дтп)"
)
_NO = ("no", "n", "false", "0", "нет")


@dataclass(frozen=True)
class Listed:
    """One vehicle of a roster."""

    name: str
    ages: Mapping[Clock, Quantity]
    """Its odometer, hour meter and age, in that order, as far as the roster gives them. There is at least one."""
    since: Mapping[str, Quantity]
    """Use since a part was fitted or a service done, by the column's subject, such as `brakes 2`."""
    condition: str | None = None
    back_in: float = 0.0
    """Hours for which it is down at the start."""
    retire_in: float | None = None
    """Hours from the horizon's start until it retires, in place of its type's `retire_at`. Negative if overdue."""
    type: str = ""

    @property
    def age(self) -> Quantity:
        """The first of `ages`, from which a clock that the roster doesn't give is worked out."""
        return next(iter(self.ages.values()))


@dataclass(frozen=True)
class Roster:
    """A file's vehicles, and the `subjects` of its columns: the parts and services that they are about."""

    file: str
    vehicles: tuple[Listed, ...]
    subjects: tuple[str, ...]
    unused: tuple[str, ...]
    """Columns that mean nothing here, such as a make or a plate."""
    notes: tuple[str, ...] = ()
    """On how the file was read."""
    is_dated: bool = False
    """Whether its ages come from dates, and so hold on the day of the `start`."""

    def column_mistakes(self, elements: Mapping[str, int], services: Iterable[str]) -> Iterator[str]:
        """What is wrong with its columns, given the positions of a vehicle's `elements`, and its `services`."""
        known = {plain(name): 0 for name in services} | {plain(name): count for name, count in elements.items()}

        def is_known(subject: str) -> bool:
            name, _, position = subject.rpartition(" ")
            return subject in known or position in map(str, range(1, known.get(name, 0) + 1))

        for subject in (subject for subject in self.subjects if not is_known(subject)):
            name = subject.rpartition(" ")[0]
            remedy = f"{name} has {known[name]} in all" if known.get(name) else suggest(subject, known)
            yield f"{self.file} has a column about '{subject}', which isn't here; {remedy}"
        for header in (header for header in self.unused if is_known(words_and_unit(header)[0])):
            name = words_and_unit(header)[0]
            forms = f"'{name} age', '{name} fitted at', 'since {name}' or 'last {name} at'"
            yield f"{self.file} has a column '{header}' that could be an age or a reading; name it {forms}"

    @remembered
    def with_conditions(self, known: tuple[str, ...]) -> "Roster":
        """With each condition as the scenario spells it. A column that is like none of them is about something else."""
        given = {plain(listed.condition): listed for listed in self.vehicles if listed.condition}
        if not given:
            return self
        names = {plain(name): name for name in known}
        meant = any(get_close_matches(text[:100], names, cutoff=0.75) for text in islice(given, _MOST_COMPARED))
        for listed in (listed for text, listed in given.items() if meant and text not in names):
            remedy = suggest(listed.condition, known)
            raise InputError(f"{self.file} gives {listed.name} the condition '{listed.condition}'; {remedy}")
        vehicles = tuple(
            replace(listed, condition=names.get(plain(listed.condition or ""))) for listed in self.vehicles
        )
        return replace(self, vehicles=vehicles, unused=self.unused if meant else (*self.unused, "condition"))

    @remembered
    def names_types(self, known: tuple[str, ...]) -> bool:
        """Whether its `type` column names any of the `known` types. Otherwise it is about something else."""
        return not {plain(listed.type) for listed in self.vehicles}.isdisjoint(map(plain, known))

    @remembered
    def of_type(self, name: str, known: tuple[str, ...]) -> "Roster":
        """The rows of the type with this `name`, and the columns that they fill. With no `known` types, all."""
        if not self.names_types(known):
            has_column = any(listed.type for listed in self.vehicles)
            return replace(self, unused=(*self.unused, "type")) if has_column else self
        vehicles = tuple(listed for listed in self.vehicles if plain(listed.type) == plain(name))
        filled = {subject for listed in vehicles for subject in listed.since}
        return replace(self, vehicles=vehicles, subjects=tuple(key for key in self.subjects if key in filled))

    @cached_property
    def has_retirements(self) -> bool:
        """Whether any vehicle has a date under `retire on`."""
        return any(listed.retire_in is not None for listed in self.vehicles)

    @cached_property
    def clocks(self) -> set[Clock | Cycles]:
        return {span.clock for listed in self.vehicles for span in (*listed.ages.values(), *listed.since.values())}


@lru_cache(maxsize=4096)  # it is asked the same for every row
def plain(name: str) -> str:
    """A name in lower case, with single spaces between its words, and no brackets or commas."""
    return " ".join(re.sub(r"[_()\[\],]", " ", normalize("NFKC", name).casefold()).split())


def subject_of(element: str, position: int) -> str:
    """How a column names one position of an element, which counts from 0 here and from 1 there."""
    return f"{plain(element)} {position + 1}"


def words_and_unit(header: str) -> tuple[str, Unit | None]:
    """A header such as `Odometer (km)` in its two parts. The unit is None where it has none."""
    words = plain(header).split()
    return (" ".join(words[:-1]), UNITS[words[-1]]) if words and words[-1] in UNITS else (plain(header), None)


def is_status(header: str) -> bool:
    """Whether a plain header suggests that its column says if a vehicle is fit to run."""
    return any(form.fullmatch(header) for form in (_STATUS, _ASKS_IF_UP, _ASKS_IF_DOWN))


def rows_down(header: str, cells: Sequence[str]) -> Iterator[int]:
    """The rows in which a status column says that the vehicle isn't running."""
    for row, cell in enumerate(cell.casefold() for cell in cells):
        if _ASKS_IF_DOWN.fullmatch(header):
            down = bool(cell) and cell not in _NO
        else:
            down = bool(_DOWN.search(cell)) or (bool(_ASKS_IF_UP.fullmatch(header)) and cell in _NO)
        if down:
            yield row
