"""Fit laws to a table with one life a row.

Failure modes compete: a part that failed in one way had, until then, survived all the others.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from fleetrel.errors import InputError
from fleetrel.fitting.columns import (
    SetAside,
    labels,
    listed,
    only,
    phrase_of,
    refuse_unnamed_counts,
    require_rows,
    require_same_unit,
    unit_of,
)
from fleetrel.fitting.findings import ElementFit
from fleetrel.fitting.inference.choice import TooFewFailuresError, fit_group
from fleetrel.fitting.inference.families import Method
from fleetrel.fitting.inference.lives import Indices, Lives, Mask
from fleetrel.fitting.result import Fit
from fleetrel.io.tables import Source, Table, as_text, loosely, read_table
from fleetrel.io.tables.columns import says_yes
from fleetrel.sensors.sources import Floats

_FAILED = frozenset({"fail", "fails", "failed", "failure", "broken", "отказ"})
_SURVIVED = frozenset(
    {"censor", "censored", "rightcensored", "suspend", "suspended", "suspension"}
    | {"survivor", "survived", "working", "running", "inservice"}
)
_PLAIN_FLAGS = dict.fromkeys(_FAILED, True) | dict.fromkeys(_SURVIVED, False)
_NO_MODE = _SURVIVED | {"", "-", "0", "none", "n/a", "na", "ok", "нет"}
"""What a column of modes holds for a part that hasn't failed."""
_ABOUT_SURVIVORS = re.compile(
    r"(\b|right)(cens|susp|surviv|zensi|ценз|приост|исправ|работа|уцел)"
    r"|\b(working|works|running|alive|intact|ok|okay|good|healthy|passed|active|operating|operational|function\w+"
    r"|serviceable|ongoing|still|unfailed|planned|scheduled|preventat?ive|preventive|in ?(service|use))\b"
    r"|\b(not?|non|never|без|нет|не) (yet )?(fail|broke|отказ)|\bfailure free\b"
)
"""A header under which a yes may mean that the part didn't fail."""
_MOST_LIVES_IN_ROW = 1e9
_MODE_HEADER = re.compile(r"\b(modes?|causes?|reason|причина|ursache)\b")


@dataclass(frozen=True)
class LifeColumns:
    """The names of a life table's columns. `fit` explains each."""

    life: str
    failed: str | None
    entry: str | None
    count: str | None
    last_good: str | None
    mode: str | None
    by: str | None
    unit: str | None
    """Of the ages, if it was given apart from their headers."""

    @property
    def named(self) -> list[str]:
        columns = self.life, self.failed, self.entry, self.count, self.last_good, self.mode, self.by
        return [column for column in columns if column is not None]


def fit(
    data: Source,
    life: str = "life",
    failed: str | None = None,
    entry: str | None = None,
    law: str | None = None,
    by: str | None = None,
    unit: str | None = None,
    confidence: float = 0.95,
    *,
    count: str | None = None,
    last_good: str | None = None,
    mode: str | None = None,
    shape: float | None = None,
    flags: Mapping[Any, str] | None = None,
    unused: Sequence[str] = (),
    element: str = "part",
    sheet: str | int | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Fit:
    """Fit life laws by maximum likelihood.

    Args:
        data: A CSV file, a workbook or a data frame.
        life: The column of ages at failure, or when last seen working.
        failed: The column that says which lives ended in failure. Without it, all did.
        entry: The column of ages at which observation began. A blank is 0.
        law: The law to fit. Without it, all five are ranked.
        by: A column whose values are fitted apart, such as the element.
        unit: The lives' unit, where their header doesn't name it.
        confidence: The level of every interval and band.
        count: The column that says how many lives a row stands for.
        last_good: The column of ages at which failed parts were last seen working. A blank is 0.
        mode: The column of failure modes. Each is fitted with all other rows as survivors.
        shape: A known Weibull shape. With no failures, it gives a lower bound on the scale.
        flags: What the words in `failed` mean, such as {"F": "failed", "C": "censored"}.
        unused: Columns that look like counts, and are not.
        element: What to call the one group, where there is no `by`.
        sheet: A workbook's sheet, or "*" for all that hold the table.
        decimal: The decimal mark, where the numbers leave it in doubt.
        encoding: The file's encoding, where it is in doubt.
    """
    method = Method(law, confidence, shape=shape)
    columns = LifeColumns(life, failed, entry, count, last_good, mode, by, unit)
    table = read_table(data, columns=columns.named, sheet=sheet, decimal=decimal, encoding=encoding, sheets_are=by)
    table = table.without_totals()
    for column in columns.named:
        table.require(column)
    if count is None:
        refuse_unnamed_counts(table, np.ones(len(table), dtype=bool), [*columns.named, *listed(unused)], "lives")
    lives_unit = unit_of(table.require(life), unit)
    table, lives, set_aside, remarks = _read_lives(table, columns, flags or {})

    groups, refused, by_element = {}, {}, {}
    for part, its_groups in _grouped(table, lives, columns, element):
        for name, its_lives in its_groups.items():
            try:
                groups[name] = fit_group(name, its_lives, method, lives_unit)
            except TooFewFailuresError as refusal:
                refused[name] = str(refusal)
        if fitted := tuple(groups[name] for name in its_groups if name in groups):
            by_element[part] = ElementFit(fitted[0], other_modes=fitted[1:])
    if not groups:
        name, reason = next(iter(refused.items()))
        raise TooFewFailuresError(f"{table.name}: {f'for {name}, ' if by or mode else ''}{reason}")
    return Fit(
        source=table.name,
        unit=lives_unit,
        confidence=confidence,
        groups=groups,
        refused=refused,
        set_aside=set_aside.frame(),
        by_element=by_element,
        remarks=(*remarks, *_assumptions(table, columns, lives)),
    )


def _grouped(table: Table, lives: Lives, columns: LifeColumns, element: str) -> Iterator[tuple[str, dict[str, Lives]]]:
    """Each element, with the lives of each group that is fitted for it: itself, or each of its modes."""
    by, mode = columns.by, columns.mode
    places, names = labels(table, by) if by else (np.zeros(len(table), dtype=np.int64), [element])
    modes, mode_names = _read_modes(table, mode) if mode else (places, [])
    rows_of = pd.Series(places).groupby(places).indices
    for place, name in enumerate(names):
        rows = np.asarray(rows_of[place])
        by_mode = _lives_by_mode(lives[rows], modes[rows], mode_names) if mode else {}
        yield name, {f"{name}, {key}" if by else key: own for key, own in by_mode.items()} or {name: lives[rows]}


def _assumptions(table: Table, columns: LifeColumns, lives: Lives) -> Iterator[str]:
    if columns.failed is None and not lives.censored:
        yield "No `failed` column was named, so every life is taken to end in failure."
    if columns.entry is not None and len(
        blank := table.lines[np.isnan(table.numbers(columns.entry, unit=columns.unit))]
    ):
        yield f"Lives with a blank '{columns.entry}' count as seen from new: {len(blank):,}, from line {blank[0]}."


def _read_lives(
    table: Table, columns: LifeColumns, flags: Mapping[Any, str]
) -> tuple[Table, Lives, SetAside, list[str]]:
    """The usable rows, their lives, the other rows, and what to say of the reading."""
    by = columns.by
    whole = table.filled_down(by) if by and not _may_be_modes(table, columns, by, flags) else table
    set_aside = SetAside(whole)
    table, lives = _usable_lives(whole, columns, flags, set_aside)
    if by is not None:
        _refuse_modes_as_groups(table, by, lives)
        nameless = labels(table, by)[0] < 0
        table, lives = set_aside.drop(table, nameless, f"'{by}' is blank", unusable=True), lives[~nameless]
    set_aside.require_mostly_usable()
    require_rows(table)
    return table, lives, set_aside, [*set_aside.caution(len(table), len(whole)), *table.notes]


def _may_be_modes(table: Table, columns: LifeColumns, by: str, flags: Mapping[Any, str]) -> bool:
    """Whether a column is blank only for survivors, as one of failure modes is."""
    blanks = only(table, (table.text(by) == "") & (table.text(columns.life) != ""))
    return not _failed(blanks, columns, flags, np.ones(len(blanks), dtype=bool)).any()


def _usable_lives(
    table: Table, columns: LifeColumns, flags: Mapping[Any, str], set_aside: SetAside
) -> tuple[Table, Lives]:
    life, entry, count, last_good = columns.life, columns.entry, columns.count, columns.last_good
    written = table.numbers(life, unit=columns.unit)
    entries, good = (_ages(table, columns, column) for column in (entry, last_good))
    # A part that was never found failed may have only the age at which it was last seen working.
    never_found = np.isnan(written) & (good > 0)
    lengths = np.where(never_found, good, written)
    counts = np.ones(len(table)) if count is None else table.numbers(count)
    faults = {
        f"'{life}' is blank": np.isnan(lengths),
        f"'{entry}' is below 0": entries < 0,
        f"'{last_good}' is below 0 or above '{life}'": (good < 0) | (good > np.maximum(lengths, 0)),
    }
    empty = {
        f"'{life}' is not above 0": lengths <= 0,
        f"'{life}' is not above '{entry}'": lengths <= entries,
        f"'{count}' is not a whole number above 0": (counts < 1) | (counts > _MOST_LIVES_IN_ROW) | (counts % 1 != 0),
        "a totals row: it is the sum of the rows above": _is_sum(lengths),
    }
    kept = np.ones(len(table), dtype=bool)
    for reason, rows in (faults | empty).items():
        table, kept = set_aside.drop(table, rows[kept], reason, unusable=reason in faults), kept & ~rows
    require_rows(table)
    failed = _failed(table, columns, flags, ~never_found[kept])
    if (unfound := failed & never_found[kept]).any():
        raise table.error(int(unfound.argmax()), life, "belongs to a failure; give the age at which it was found")
    unseen = (lengths - np.maximum(good, entries))[kept] * failed * (last_good is not None)
    return table, replace(Lives.of(lengths[kept], entries[kept], failed), count=counts[kept], unseen=unseen)


def _ages(table: Table, columns: LifeColumns, column: str | None) -> Floats:
    """Ages that are compared with the lives. A blank is 0."""
    if column is None:
        return np.zeros(len(table))
    require_same_unit(table.require(columns.life), table.require(column))
    return np.nan_to_num(table.numbers(column, unit=columns.unit))


def _is_sum(values: Floats) -> Mask:
    """Marks an unlabelled total in the last row. Among few rows, a match could be chance."""
    marks = np.zeros(len(values), dtype=bool)
    if len(values) > 6:
        with np.errstate(over="ignore"):
            marks[-1] = np.isclose(values[-1], np.nansum(values[:-1]), rtol=1e-9, atol=0)
    return marks


def _failed(table: Table, columns: LifeColumns, flags: Mapping[Any, str], found: Mask) -> Mask:
    if columns.failed is not None:
        return _flags(table, columns.failed, flags)
    if flags:
        raise InputError("`flags` explains the words in a column; name that column as `failed`")
    if columns.mode is None:
        return found
    rows, modes = pd.factorize(table.text(columns.mode))
    return np.asarray(found & np.array([loosely(mode) not in _NO_MODE for mode in modes])[rows])


def _flags(table: Table, column: str, flags: Mapping[Any, str]) -> Mask:
    """By the user's own words, then by plain ones, and then as yes or no."""
    own = {loosely(word): _meaning(word, meaning) for word, meaning in flags.items()}
    meanings = _PLAIN_FLAGS | own
    rows, words = pd.factorize(table.text(column))
    explained = np.array([loosely(word) in meanings for word in words], dtype=bool)[rows]
    failed = np.array([meanings.get(loosely(word), False) for word in words], dtype=bool)[rows]
    try:
        failed[~explained] = only(table, ~explained).flags(column)
    except InputError as error:
        raise InputError(f"{error}; or say in `flags` whether it means failed or censored") from None
    upside_down = any(says_yes(word) is (not meaning) for word, meaning in own.items())
    if not explained.all() and (upside_down or _ABOUT_SURVIVORS.search(phrase_of(table.require(column)))):
        senses = {word: "censored" if says_yes(word) else "failed" for word in words[:4] if says_yes(word) is not None}
        example = " and ".join(f"{word}={sense}" for word, sense in senses.items())
        problem = f"may mean that the part failed, or that it didn't; say which in `flags`, as in {example}"
        raise table.error(int(explained.argmin()), column, problem)
    return np.asarray(failed)


def _meaning(word: object, meaning: object) -> bool:
    if isinstance(meaning, bool):
        return meaning
    if loosely(meaning) not in _PLAIN_FLAGS:
        raise InputError(f"`flags` maps '{as_text(word)}' to '{meaning}'; map it to failed or censored")
    return _PLAIN_FLAGS[loosely(meaning)]


def _read_modes(table: Table, column: str) -> tuple[Indices, list[str]]:
    """Each row's place among the modes' names. A failure with no mode is `unknown`."""
    places, names = labels(table, column)
    return np.where(places < 0, len(names), places), [*names, "unknown"]


def _lives_by_mode(lives: Lives, modes: Indices, names: list[str]) -> dict[str, Lives]:
    """For each mode that was seen, all the lives, of which only its own end in failure."""
    last_working = lives.length - lives.unseen
    found = {}
    for mode in np.unique(modes[lives.failed]):
        own = lives.failed & (modes == mode)
        lengths = np.where(own, lives.length, last_working)
        found[names[mode]] = replace(lives, length=lengths, failed=own, unseen=lives.unseen * own)
    return found


def _refuse_modes_as_groups(table: Table, by: str, lives: Lives) -> None:
    """Fitted apart, a mode would lose its survivors. The sign is that no group has both failures and survivors."""
    places, names = labels(table, by)
    failing, surviving = set(places[lives.failed].tolist()), set(places[~lives.failed].tolist())
    nameless = bool(surviving) and all(place < 0 or loosely(names[place]) in _NO_MODE for place in surviving)
    named_so = len(failing | surviving) > 1 and _MODE_HEADER.search(phrase_of(by))
    one_name_for_survivors = len(surviving) == 1 and len(failing) > 1
    kept_apart = bool(failing) and not failing & surviving
    if kept_apart and (nameless or named_so or one_name_for_survivors):
        raise InputError(
            f"{table.name}: column '{by}' holds failure modes, and fitting them apart would leave out the parts "
            "that survived each; name it as `mode`, not as `by`"
        )
