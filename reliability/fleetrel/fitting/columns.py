"""What life tables and work orders share: units, labels, lookalike columns and rows set aside."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from fleetrel.errors import InputError, suggest
from fleetrel.fitting.inference.lives import Indices, Mask
from fleetrel.io.tables import Reasons, Table, as_text, loosely
from fleetrel.io.tables.cells import Cells
from fleetrel.io.tables.header import words_of
from fleetrel.io.unit_names import UNIT_NAMES

DISTANCES = {"km": 1.0, "mi": 1.609344}
"""Each in km."""
HOUR_METER = ("min", "h")
HOURS_IN = {"min": 1 / 60, "h": 1.0, "days": 24.0, "weeks": 168.0, "months": 730.0, "years": 8760.0}

_SCALED = re.compile(r"000|['’]00|10\^?[3-6³]|\b(k|x|tsd|mln|per)\b|thousand|hundred|million|тыс|млн|/|×")
_MOST_GROUPS = 2000
_MOST_LOST = 0.2  # of a file's rows
_MANY_LOST = 10  # rows. Fewer are easily checked in the list of those set aside.
_MOST_REASONS = 20
_MOST_NAMED = 25
_LONGEST_NAME = 150
_SAMPLED_ROWS = 50_000
_COUNT = re.compile(
    r"\b(counts?|cnt|quantity|qty|freq|frequency|anzahl|menge|количество|кол во|число)\b"
    r"|^(n|num|number|units|weight|pieces|pcs|шт)$|^(n|no|num|number) (of|in|units|parts|items|failed)\b"
)
_POSITION = re.compile(r"\b(position|pos|side|axle|wheel|corner|позиция|сторона|ось|seite|achse)\b")
_PLACE = re.compile(
    r"((left|right|front|rear|inner|outer|nearside|offside|[lr][fhr]|[fr][lr]|[no]s[fr]|лев\w+|прав\w+|передн\w+|задн\w+)"
    r" ?)+"
)


def unit_of(header: str, given: str | None) -> str | None:
    """A header names a unit only if it holds just one, with no multiplier: `1000 km` is not `km`."""
    if given is not None:
        if given.casefold() not in UNIT_NAMES:
            raise InputError(f"there is no unit '{given}'; {suggest(given, dict.fromkeys(UNIT_NAMES.values()))}")
        return UNIT_NAMES[given.casefold()]
    text = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", header).casefold()
    words = re.findall(r"[^\W\d]+", text)
    if words[:1] == ["min"] and len(words) > 1:  # a minimum
        words = words[1:]
    units = {UNIT_NAMES[word] for word in words if word in UNIT_NAMES}
    return units.pop() if len(units) == 1 and not _SCALED.search(text) else None


def require_same_unit(header: str, other: str) -> None:
    """Refuse two columns that are compared, but whose headers name different units."""
    units = unit_of(header, None), unit_of(other, None)
    if None not in units and units[0] != units[1]:
        raise InputError(f"'{header}' is in {units[0]} but '{other}' is in {units[1]}; convert one of them")


class SetAside:
    """Every row of a table that was not used as it stands, with its reason."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._size = len(table) + len(table.set_aside)
        self._rows: list[tuple[str, int, str]] = []
        self._unusable: dict[int, str] = {}
        self.add_each(table.skipped)
        self.add_each(table.set_aside, unusable=True)

    def add(self, lines: "Indices | pd.Series[int]", reason: str, unusable: bool = False) -> None:
        """List some lines. An `unusable` one may hold a record, which a fault in the file has lost."""
        self.add_each([(line, reason) for line in lines.tolist()], unusable)

    def add_each(self, reasons: Sequence[tuple[int, str]], unusable: bool = False) -> None:
        """The same for lines that each have their own reason."""
        self._rows += [(*self._table.place(line), reason) for line, reason in reasons]
        if unusable:
            self._unusable.update(reasons)

    def add_from(self, other: Table, reasons: Iterable[tuple[int, str]]) -> None:
        """List some lines of another table, such as a roster."""
        self._rows += [(*other.place(line), reason) for line, reason in reasons]

    def drop(self, table: Table, rows: Mask, reason: str, unusable: bool = False) -> Table:
        """What is left of the table without some rows, which are listed."""
        self.add(table.lines[rows], reason, unusable)
        return table.without(rows, reason)

    def require_mostly_usable(self) -> None:
        """Refuse a file that has lost so many records that the rest would mislead."""
        lost = len(self._unusable)
        if lost >= _MANY_LOST and lost > _MOST_LOST * self._size:
            reasons = pd.Series(self._unusable).sort_index()
            kinds = _without_values(reasons)
            line = int(kinds.index[kinds == kinds.mode()[0]][0])
            raise InputError(
                f"{self._table.at(line)}: {reasons[line].partition(';')[0]}. In all, {lost:,} of {self._size:,} rows "
                "can't be used, and a fit of the rest would mislead; correct them, or delete those that hold no record"
            )

    def caution(self, used: int, wanted: int) -> list[str]:
        """A sentence, if many of the rows that were wanted aren't used."""
        if used >= (1 - _MOST_LOST) * wanted:
            return []
        return [
            f"Only {used:,} of the {wanted:,} rows of {self._table.name} are used, so the figures may be far off. "
            "Check that those set aside are meant to be."
        ]

    def frame(self) -> pd.DataFrame:
        """The `file`, `line` and `reason` of each."""
        return pd.DataFrame(sorted(self._rows), columns=["file", "line", "reason"])


def _without_values(reasons: "pd.Series[str]") -> "pd.Series[str]":
    """Reasons that differ only in the cell that they quote become the same."""
    return reasons.astype(str).str.replace(r"(^|(?<=': ))'.*?' (?=\w)", "a value ", n=1, regex=True)


def require_rows(table: Table) -> None:
    """Refuse a table with no rows left."""
    if not len(table):
        why = f"; line {table.skipped[-1][0]} was set aside: {table.skipped[-1][1]}" if table.skipped else ""
        raise InputError(f"{table.name} has no rows of data to fit{why}")


def labels(table: Table, column: str, unreadable: Reasons | None = None) -> tuple[Indices, list[str]]:
    """Each row's place among the sorted names, or -1 for a blank. Case and spacing don't count."""
    codes, spellings = pd.factorize(table.text(column, unreadable), sort=True)
    if len(spellings) > _MOST_GROUPS:
        raise InputError(
            f"{table.name}: column '{column}' has {len(spellings):,} different values, and the limit is "
            f"{_MOST_GROUPS:,}; check that it is the right column"
        )
    keys = {spelling: loosely(spelling).rstrip(".") for spelling in spellings}
    commonest: dict[str, str] = {}
    for spelling in spellings[np.argsort(-np.bincount(codes), kind="stable")]:
        commonest.setdefault(keys[spelling], spelling)
    names = sorted(name for key, name in commonest.items() if key)
    places = {keys[name]: place for place, name in enumerate(names)}
    return np.array([places.get(keys[spelling], -1) for spelling in spellings], dtype=np.int64)[codes], names


def listed(names: object) -> list[str]:
    """One name or several, as a list."""
    if names is None:
        return []
    if isinstance(names, Iterable) and not isinstance(names, str):
        return [as_text(name) for name in names]
    return [as_text(names)]


def first_few(names: "pd.Series[str]") -> str:
    """The first few of some vehicles' names."""
    more = f" and {len(names) - _MOST_NAMED:,} others" if len(names) > _MOST_NAMED else ""
    return ", ".join(name[:40] for name in names.head(_MOST_NAMED)) + more


def scenario_name(name: str) -> str:
    """A name that a scenario accepts: short, printable, and with no dot, since dots part its paths."""
    printable = "".join(char if char.isprintable() else " " for char in name.replace(".", "_"))
    return " ".join(printable.split())[:_LONGEST_NAME].strip() or "_"


def by_reason(set_aside: pd.DataFrame) -> Iterator[tuple[str, int, str, str]]:
    """The rows set aside, in groups from the largest: each group's file, size, reason and first lines."""
    reasons = _without_values(set_aside["reason"])
    groups = set_aside["line"].groupby([set_aside["file"], reasons], sort=False)
    for file, reason in groups.size().sort_values(ascending=False, kind="stable").index[:_MOST_REASONS]:
        lines = groups.get_group((file, reason))
        yield file, len(lines), reason, ", ".join(map(str, lines.iloc[:4])) + "…" * (len(lines) > 4)


def only(table: Table, rows: Mask) -> Table:
    """Some of a table's rows. Nothing is wrong with the rest, so they aren't set aside."""
    return replace(table, lines=table.lines[rows], cells=table.cells[rows])


def phrase_of(name: str) -> str:
    """A name's words, in lower case and with single spaces."""
    return " ".join(words_of(name))


def refuse_unnamed_counts(
    table: Table, rows: Mask, named: Sequence[str], counted: str, usual_limit: float = np.inf
) -> None:
    """Refuse a column that seems to say how many lives or jobs each row stands for.

    Args:
        table: The whole table.
        rows: Those that it would count.
        named: The columns that the user has accounted for.
        counted: What a row is, in the plural.
        usual_limit: A column whose median is above this is no such count.
    """
    for column, cells in _other_columns(table, named):
        if _COUNT.search(phrase_of(column)) and _holds_counts(cells[rows], usual_limit):
            raise InputError(
                f"{table.name}: column '{column}' looks like how many {counted} each row stands for; "
                "name it as `count`, or as `unused` if it isn't"
            )


def refuse_unnamed_positions(table: Table, named: Sequence[str]) -> None:
    """Refuse a column that seems to tell an element's parts apart, and isn't among those `named`."""
    for column, cells in _other_columns(table, named):
        values = [as_text(value) for value in pd.unique(cells[:: len(table) // _SAMPLED_ROWS + 1]) if value != ""]
        if not 1 < len(values) <= 100:
            continue
        if _POSITION.search(phrase_of(column)) or all(_PLACE.fullmatch(phrase_of(value)) for value in values):
            raise InputError(
                f"{table.name}: column '{column}' looks like the positions of parts, whose lives would be mixed up "
                "without it; name it as `position`, or as `unused` if it isn't"
            )


def _other_columns(table: Table, named: Sequence[str]) -> Iterator[tuple[str, Cells]]:
    taken = {table.require(column) for column in named}
    for column, cells in zip(table.columns, table.cells.T, strict=True):
        if column not in taken and table.columns.count(column) == 1:
            yield column, cells


def _holds_counts(cells: Cells, usual_limit: float) -> bool:
    """Whether most are numbers, other than all ones or the rows' own numbers."""
    texts = pd.Series(cells, dtype=str).str.replace(r"\s", "", regex=True).str.replace(r",(?=\d{3}$)", "", regex=True)
    numbers = pd.to_numeric(texts.str.replace(",", "."), errors="coerce").dropna().to_numpy()
    numbered = len(numbers) > 3 and (np.diff(numbers) == 1).all()
    plausible = len(numbers) > len(cells) / 2 and np.median(numbers) <= usual_limit
    return bool(plausible and (numbers != 1).any() and not numbered)
