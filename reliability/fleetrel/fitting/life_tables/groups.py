"""Fit laws to a table with one life a row."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from fleetrel.fitting.columns.lookalikes import refuse_unnamed_counts
from fleetrel.fitting.columns.rows import SetAside, labels, listed, require_rows
from fleetrel.fitting.columns.units import unit_of
from fleetrel.fitting.inference.choice import TooFewFailuresError, fit_group
from fleetrel.fitting.inference.families import Method
from fleetrel.fitting.inference.lives import Lives
from fleetrel.fitting.life_tables.modes import lives_by_mode, read_modes, refuse_modes_as_groups
from fleetrel.fitting.life_tables.reading import LifeColumns, read_lives
from fleetrel.fitting.results.fit import Fit
from fleetrel.fitting.results.parts import ElementFit
from fleetrel.io.tables import Source, Table, read_table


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
        sheet: A workbook's sheet.
        decimal: The decimal mark, where the numbers leave it in doubt.
        encoding: The file's encoding, where its text is guessed wrongly.
    """
    method = Method(law, confidence, shape=shape)
    columns = LifeColumns(life, failed, entry, count, last_good, mode, by)
    table = read_table(data, columns=columns.named, sheet=sheet, decimal=decimal, encoding=encoding).without_totals()
    for column in columns.named:
        table.require(column)
    if count is None:
        refuse_unnamed_counts(table, [*columns.named, *listed(unused)])
    unit = unit_of(table.require(life), unit)
    table, lives = read_lives(table, columns, flags or {})
    if by is not None:
        refuse_modes_as_groups(table, by, lives)
        nameless = labels(table, by)[0] < 0
        table, lives = table.without(nameless, f"'{by}' is blank"), lives[~nameless]
        require_rows(table)

    groups, refused, by_element = {}, {}, {}
    for part, its_groups in _grouped(table, lives, columns, element):
        for name, its_lives in its_groups.items():
            try:
                groups[name] = fit_group(name, its_lives, method, unit)
            except TooFewFailuresError as refusal:
                refused[name] = str(refusal)
        if fitted := tuple(groups[name] for name in its_groups if name in groups):
            by_element[part] = ElementFit(fitted[0], other_modes=fitted[1:])
    if not groups:
        name, reason = next(iter(refused.items()))
        raise TooFewFailuresError(f"{table.name}: {f'for {name}, ' if by or mode else ''}{reason}")
    set_aside = SetAside()
    set_aside.add_skipped(table)
    return Fit(
        source=table.name,
        unit=unit,
        confidence=confidence,
        groups=groups,
        refused=refused,
        set_aside=set_aside.frame(),
        by_element=by_element,
        remarks=tuple(_assumptions(table, columns, lives)),
    )


def _grouped(table: Table, lives: Lives, columns: LifeColumns, element: str) -> Iterator[tuple[str, dict[str, Lives]]]:
    """Each element, with the lives of each group that is fitted for it: itself, or each of its modes."""
    by, mode = columns.by, columns.mode
    places, names = labels(table, by) if by else (np.zeros(len(table), dtype=np.int64), [element])
    modes, mode_names = read_modes(table, mode) if mode else (places, [])
    rows_of = pd.Series(places).groupby(places).indices
    for place, name in enumerate(names):
        rows = np.asarray(rows_of[place])
        by_mode = lives_by_mode(lives[rows], modes[rows], mode_names) if mode else {}
        yield name, {f"{name}, {key}" if by else key: each for key, each in by_mode.items()} or {name: lives[rows]}


def _assumptions(table: Table, columns: LifeColumns, lives: Lives) -> Iterator[str]:
    if columns.failed is None and not lives.censored:
        yield "No `failed` column was named, so every life is taken to end in failure."
    if columns.entry is not None and len(blank := table.lines[np.isnan(table.numbers(columns.entry))]):
        yield f"Lives with a blank '{columns.entry}' count as seen from new: {len(blank):,}, from line {blank[0]}."
