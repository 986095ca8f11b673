"""What life tables and work orders share: units, labels, lookalike columns and rows set aside."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from fleetrel.errors import InputError, suggest
from fleetrel.fitting.inference.lives import Indices, Mask
from fleetrel.io.tables import Reasons, Table, as_text, loosely
from fleetrel.io.tables.header import words_of

DISTANCES = {"km": 1.0, "mi": 1.609344}
"""Each in km."""
HOUR_METER = ("min", "h")
HOURS_IN = {"min": 1 / 60, "h": 1.0, "days": 24.0, "weeks": 168.0, "months": 730.0, "years": 8760.0}

_SPELLINGS = {
    "km": "km kms kilometre kilometres kilometer kilometers км",
    "mi": "mi mile miles",
    "min": "min mins minute minutes мин",
    "h": "h hr hrs hour hours ч час часы часов моточасы",
    "days": "day days дни дней сут сутки",
    "weeks": "week weeks",
    "months": "month months мес",
    "years": "year years лет",
}
_UNITS = {spelling: unit for unit, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_SCALED = re.compile(r"000|['’]00|10\^?[3-6³]|\b(k|x|tsd|mln|per)\b|thousand|hundred|million|тыс|млн|/|×")
MOST_GROUPS = 2000
_MOST_REASONS = 20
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
        if given.casefold() not in _UNITS:
            raise InputError(f"there is no unit '{given}'; {suggest(given, _SPELLINGS)}")
        return _UNITS[given.casefold()]
    text = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", header).casefold()
    words = re.findall(r"[^\W\d]+", text)
    if words[:1] == ["min"] and len(words) > 1:  # a minimum
        words = words[1:]
    units = {_UNITS[word] for word in words if word in _UNITS}
    return units.pop() if len(units) == 1 and not _SCALED.search(text) else None


def require_same_unit(header: str, other: str) -> None:
    """Refuse two columns that are compared, but whose headers name different units."""
    units = unit_of(header, None), unit_of(other, None)
    if None not in units and units[0] != units[1]:
        raise InputError(f"'{header}' is in {units[0]} but '{other}' is in {units[1]}; convert one of them")


class SetAside:
    """Every row that was not used as it stands, with its reason."""

    def __init__(self) -> None:
        self._rows: list[tuple[str, int, str]] = []

    def add(self, file: str, lines: "Indices | pd.Series[int]", reason: str) -> None:
        self._rows += [(file, line, reason) for line in lines.tolist()]

    def add_skipped(self, table: Table) -> None:
        self.add_each(table.name, [*table.skipped, *table.set_aside])

    def add_each(self, file: str, reasons: Iterable[tuple[int, str]]) -> None:
        self._rows += [(file, line, reason) for line, reason in reasons]

    def frame(self) -> pd.DataFrame:
        return pd.DataFrame(sorted(self._rows), columns=["file", "line", "reason"])


def require_rows(table: Table) -> None:
    if not len(table):
        why = f"; line {table.skipped[-1][0]} was set aside: {table.skipped[-1][1]}" if table.skipped else ""
        raise InputError(f"{table.name} has no rows of data to fit{why}")


def labels(table: Table, column: str, unreadable: Reasons | None = None) -> tuple[Indices, list[str]]:
    """Each row's place among the sorted names, or -1 for a blank. Case and spacing don't count."""
    codes, spellings = pd.factorize(table.text(column, unreadable), sort=True)
    if len(spellings) > MOST_GROUPS:
        raise InputError(
            f"{table.name}: column '{column}' has {len(spellings):,} different values, and the limit is "
            f"{MOST_GROUPS:,}; check that it is the right column"
        )
    keys = {spelling: loosely(spelling).rstrip(".") for spelling in spellings}
    commonest: dict[str, str] = {}
    for spelling in spellings[np.argsort(-np.bincount(codes), kind="stable")]:
        commonest.setdefault(keys[spelling], spelling)
    names = sorted(name for key, name in commonest.items() if key)
    places = {keys[name]: place for place, name in enumerate(names)}
    return np.array([places.get(keys[spelling], -1) for spelling in spellings], dtype=np.int64)[codes], names


def listed(names: str | Iterable[object] | None) -> list[str]:
    """One name or several, as a list."""
    if names is None:
        return []
    return (
        [as_text(name) for name in names]
        if isinstance(names, Iterable) and not isinstance(names, str)
        else [as_text(names)]
    )


def scenario_name(name: str) -> str:
    """A name that a scenario accepts: short, printable, and with no dot, since dots part its paths."""
    printable = "".join(char if char.isprintable() else " " for char in name.replace(".", "_"))
    return " ".join(printable.split())[:_LONGEST_NAME].strip() or "_"


def by_reason(set_aside: pd.DataFrame) -> Iterator[tuple[str, int, str, str]]:
    """The rows set aside, in groups from the largest: each group's file, size, reason and first lines."""
    reasons = set_aside["reason"].astype(str).str.replace(r"(^|(?<=': ))'.*?' (?=\w)", "a value ", n=1, regex=True)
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


def refuse_unnamed_counts(table: Table, named: Sequence[str]) -> None:
    for column in _others(table, named):
        if _COUNT.search(phrase_of(column)) and _holds_counts(table, column):
            raise InputError(
                f"{table.name}: column '{column}' looks like how many lives each row stands for; "
                "name it as `count`, or as `unused` if it isn't"
            )


def refuse_unnamed_positions(table: Table, named: Sequence[str]) -> None:
    sample = only(table, np.arange(len(table)) % (len(table) // _SAMPLED_ROWS + 1) == 0)
    for column in _others(table, named):
        values = [value for value in pd.unique(sample.text(column, [])) if value]
        if 1 < len(values) <= 100 and (
            _POSITION.search(phrase_of(column)) or all(_PLACE.fullmatch(phrase_of(value)) for value in values)
        ):
            raise InputError(
                f"{table.name}: column '{column}' looks like the positions of parts, whose lives would be mixed up "
                "without it; name it as `position`, or as `unused` if it isn't"
            )


def _others(table: Table, named: Sequence[str]) -> Iterator[str]:
    taken = {table.require(column) for column in named}
    return (column for column in table.columns if column not in taken and table.columns.count(column) == 1)


def _holds_counts(table: Table, column: str) -> bool:
    """Whole numbers, other than all ones, or the rows' own numbers."""
    values = pd.to_numeric(
        pd.Series(table.text(column, []), dtype=str).str.replace(r"[\s,]", "", regex=True), errors="coerce"
    )
    numbers = values.dropna().to_numpy()
    numbered = len(numbers) > 3 and (np.diff(numbers) == 1).all()
    return bool(len(numbers) > len(table) / 2 and (numbers != 1).any() and not numbered)
