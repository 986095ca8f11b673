"""Fit laws to a table with one life a row."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fleetrel.fitting.columns.rows import SetAside, labels, require_rows
from fleetrel.fitting.columns.units import require_same_unit, unit_of
from fleetrel.fitting.inference.choice import TooFewFailuresError, fit_group
from fleetrel.fitting.inference.estimates import ElementFit, GroupFit
from fleetrel.fitting.inference.families import Method
from fleetrel.fitting.inference.lives import Indices, Lives, Mask
from fleetrel.fitting.result import Fit
from fleetrel.sensors.sources import Floats
from fleetrel.tables import Source, Table, read_table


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
    element: str = "part",
    sheet: str | int | None = None,
    decimal: str | None = None,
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
        element: What to call the one group, where there is no `by`.
        sheet: A workbook's sheet.
        decimal: The decimal mark, where the numbers leave it in doubt.
    """
    method = Method(law, confidence)
    wanted = [column for column in (life, failed, entry, by) if column is not None]
    table = read_table(data, columns=wanted, sheet=sheet, decimal=decimal).without_totals()
    for column in wanted:
        table.require(column)
    unit = unit_of(table.require(life), unit)
    if by is not None:
        table = table.without(labels(table, by)[0] < 0, f"'{by}' is blank")
    table, lives = _read_lives(table, life, failed, entry)
    codes, names = labels(table, by) if by is not None else (np.zeros(len(table), dtype=np.int64), [element])
    groups, refused = _fit_each(lives, codes, names, method, unit)
    if not groups:
        name, reason = next(iter(refused.items()))
        raise TooFewFailuresError(f"{table.name}: {f'for {name}, ' if by else ''}{reason}")
    set_aside = SetAside()
    set_aside.add_skipped(table)
    return Fit(
        source=table.name,
        unit=unit,
        confidence=confidence,
        groups=groups,
        refused=refused,
        set_aside=set_aside.frame(),
        by_element={name: ElementFit(group) for name, group in groups.items()},
        remarks=tuple(_assumptions(table, failed, entry)),
    )


def _assumptions(table: Table, failed: str | None, entry: str | None) -> Iterator[str]:
    if failed is None:
        yield "No `failed` column was named, so every life is taken to end in failure."
    if entry is not None and len(blank := table.lines[np.isnan(table.numbers(entry))]):
        yield f"Lives with a blank '{entry}' count as seen from new: {len(blank):,}, from line {blank[0]}."


def _read_lives(table: Table, life: str, failed: str | None, entry: str | None) -> tuple[Table, Lives]:
    """The usable rows, and their lives."""
    lengths, entries = table.numbers(life), np.zeros(len(table))
    if entry is not None:
        require_same_unit(table.require(life), table.require(entry))
        entries = np.nan_to_num(table.numbers(entry))
    faults = {
        f"'{life}' is blank": np.isnan(lengths),
        f"'{life}' is not above 0": lengths <= 0,
        f"'{entry}' is below 0": entries < 0,
        f"'{life}' is not above '{entry}'": lengths <= entries,
        "a totals row: it is the sum of the rows above": _is_sum(lengths),
    }
    kept = np.ones(len(table), dtype=bool)
    for reason, rows in faults.items():
        table, kept = table.without(rows[kept], reason), kept & ~rows
    require_rows(table)
    return table, Lives.of(lengths[kept], entries[kept], None if failed is None else table.flags(failed))


def _is_sum(values: Floats) -> Mask:
    """Marks an unlabelled total in the last row. Among few rows, a match could be chance."""
    marks = np.zeros(len(values), dtype=bool)
    if len(values) > 6:
        with np.errstate(over="ignore"):
            marks[-1] = np.isclose(values[-1], np.nansum(values[:-1]), rtol=1e-9, atol=0)
    return marks


def _fit_each(
    lives: Lives, codes: Indices, names: list[str], method: Method, unit: str | None
) -> tuple[dict[str, GroupFit], dict[str, str]]:
    groups, refused = {}, {}
    rows = pd.Series(codes).groupby(codes).indices
    for code, name in enumerate(names):
        try:
            groups[name] = fit_group(name, lives[np.asarray(rows[code])], method, unit)
        except TooFewFailuresError as refusal:
            refused[name] = str(refusal)
    return groups, refused
