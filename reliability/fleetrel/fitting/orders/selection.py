"""Which rows and vehicles are wanted, and each vehicle's type."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from fleetrel.errors import InputError, suggest
from fleetrel.fitting.columns.rows import labels, listed
from fleetrel.fitting.inference.lives import Mask
from fleetrel.fitting.orders.options import ReadAs
from fleetrel.io.tables import Table, loosely

ONE_TYPE = "vehicle"
"""The type of every vehicle, where no column tells types apart."""
_MOST_TYPES = 100


def select(orders: Table, roster: Table | None, read_as: ReadAs) -> tuple[Mask, Mask]:
    """The orders and the roster's rows that `where` keeps. A column may be in either table, or in both."""
    where = read_as.where or {}
    if roster is None:
        return _matching(orders, where), np.zeros(0, dtype=bool)
    of_roster = {column: values for column, values in where.items() if roster.find(column)}
    of_orders = {column: values for column, values in where.items() if orders.find(column) or column not in of_roster}
    kept, listed_kept = _matching(orders, of_orders), _matching(roster, of_roster)
    ids, roster_ids = pd.Series(orders.text(read_as.vehicle), dtype=str), pd.Series(roster.text(roster_column(read_as)))
    for column in of_orders.keys() - of_roster.keys():
        if _describes_vehicles(orders, column, ids):
            listed_kept &= ~roster_ids.isin(ids[~_matching(orders, {column: where[column]})]).to_numpy()
    return kept & ~ids.isin(roster_ids[~listed_kept]).to_numpy(), listed_kept


def roster_column(read_as: ReadAs) -> str:
    return read_as.roster_vehicle or read_as.vehicle


def _matching(table: Table, where: Mapping[str, object]) -> Mask:
    kept = np.ones(len(table), dtype=bool)
    for column, values in where.items():
        rows, found = pd.factorize(table.text(column, []))
        wanted = listed(values)  # type: ignore[arg-type]
        keys = set(map(loosely, wanted))
        matches = np.array([loosely(value) in keys for value in found])
        if not matches.any():
            value = wanted[0] if wanted else ""
            raise InputError(f"{table.name}: no row has '{value}' in column '{column}'; {suggest(value, found[:500])}")
        kept &= matches[rows]
    return kept


def _describes_vehicles(orders: Table, column: str, ids: "pd.Series[str]") -> bool:
    """Whether a column has one value for each vehicle, as a depot or a model does."""
    return bool((pd.Series(orders.text(column, [])).groupby(ids).nunique() == 1).all())


def vehicle_types(orders: Table, roster: Table | None, read_as: ReadAs, vehicles: pd.Index) -> "pd.Series[str]":
    """Each vehicle's type: the roster's, or else the commonest in its orders. NaN where neither has one."""
    if read_as.by is None:
        return pd.Series(ONE_TYPE, index=range(len(vehicles)))
    table, ids = (roster, roster_column(read_as)) if roster and roster.find(read_as.by) else (orders, read_as.vehicle)
    places, names = labels(table, read_as.by, [])
    if not 0 < len(names) <= _MOST_TYPES:
        raise InputError(
            f"{table.name}: column '{read_as.by}' names {len(names):,} types of vehicle, and a scenario takes from 1 "
            f"to {_MOST_TYPES}; give `by` a broader column, or keep fewer with `where`"
        )
    pairs = pd.DataFrame({"vehicle": table.text(ids), "type": places})[places >= 0].value_counts().reset_index()
    commonest = pairs.drop_duplicates("vehicle").set_index("vehicle")["type"].map(names.__getitem__)
    return commonest.reindex(vehicles).reset_index(drop=True)
