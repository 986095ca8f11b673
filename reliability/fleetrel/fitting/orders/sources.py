"""The tables of orders and of vehicles, less the rows that hold no order or aren't wanted."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from fleetrel.errors import InputError, suggest
from fleetrel.fitting.columns import SetAside, labels, listed, only, require_rows, require_same_unit
from fleetrel.fitting.inference.lives import Mask
from fleetrel.fitting.orders.actions import Codes
from fleetrel.fitting.orders.options import ReadAs
from fleetrel.fitting.orders.windows import Windows
from fleetrel.io.tables import Source, Table, loosely, read_table

ONE_TYPE = "vehicle"
"""The type of every vehicle, where no column tells types apart."""
_MOST_TYPES = 100


class Sources(NamedTuple):
    """The two tables, and what was learnt in reading them."""

    orders: Table
    roster: Table | None
    windows: Windows
    set_aside: SetAside
    remarks: list[str]


def read_sources(data: Source, read_as: ReadAs) -> Sources:
    """Read the orders and the roster, and keep the rows that `where` asks for."""
    read = partial(read_table, decimal=read_as.decimal, day_first=read_as.day_first, encoding=read_as.encoding)
    orders = read(data, columns=read_as.columns, sheet=read_as.sheet, set_aside=True, sheets_are=read_as.vehicle)
    _require_columns(orders, read_as)
    orders = orders.without_totals().filled_down(read_as.vehicle)
    set_aside = SetAside(orders)
    orders = set_aside.drop(orders, orders.text(read_as.vehicle, []) == "", "the vehicle is blank", unusable=True)
    require_rows(orders)
    if orders.find(read_as.action):
        shifted = Codes(read_as.actions).shifted(orders, read_as.action)
        reason = "its values are shifted into other columns; one may hold the separator"
        orders = set_aside.drop(orders, shifted, reason, unusable=True)

    roster, remarks = None, list(orders.notes)
    if read_as.roster is not None:
        wanted = [_roster_column(read_as), read_as.start or read_as.end, read_as.end]
        roster = read(read_as.roster, columns=wanted, sheet=read_as.roster_sheet).without_totals()
        remarks += roster.notes
    if read_as.where:
        kept, kept_vehicles = _select(orders, roster, read_as)
        remarks.append(f"Rows kept by `where`: {kept.sum():,} of {len(kept):,}.")
        orders, roster = only(orders, kept), roster and only(roster, kept_vehicles)
    require_rows(orders)
    if roster is None:
        windows = Windows.open(pd.Index(pd.unique(orders.text(read_as.vehicle)), dtype=object))
    else:
        windows = _windows(roster, orders, read_as, set_aside)
    return Sources(orders, roster, windows, set_aside, remarks)


def _require_columns(orders: Table, read_as: ReadAs) -> None:
    for column in read_as.columns:
        try:
            orders.require(column)
        except InputError as error:
            if column != read_as.action or orders.find(column):
                raise
            remedy = "If every row is the same kind of job, give `actions` only the code *, as in *=repair"
            raise InputError(f"{str(error).rstrip('.')}. {remedy}".replace("?.", "?")) from None


def _windows(roster: Table, orders: Table, read_as: ReadAs, set_aside: SetAside) -> Windows:
    start = None if read_as.from_new and read_as.start == "start" and not roster.find("start") else read_as.start
    dated = not read_as.meter or bool(read_as.date and _holds_dates(roster, start or read_as.end))
    if read_as.meter and not dated:
        require_same_unit(orders.require(read_as.meter), roster.require(read_as.end))
    return Windows.read(roster, _roster_column(read_as), start, read_as.end, dated, set_aside)


def _holds_dates(roster: Table, column: str) -> bool:
    not_numbers: list[tuple[int, str]] = []
    roster.numbers(column, not_numbers)
    return len(not_numbers) > len(roster) / 2


def _select(orders: Table, roster: Table | None, read_as: ReadAs) -> tuple[Mask, Mask]:
    """The orders and the roster's rows that `where` keeps. A column may be in either table, or in both."""
    where = read_as.where or {}
    if roster is None:
        return _matching(orders, where), np.zeros(0, dtype=bool)
    of_roster = {column: values for column, values in where.items() if roster.find(column)}
    of_orders = {column: values for column, values in where.items() if orders.find(column) or column not in of_roster}
    kept, kept_vehicles = _matching(orders, of_orders), _matching(roster, of_roster)
    ids = pd.Series(orders.text(read_as.vehicle), dtype=str)
    roster_ids = pd.Series(roster.text(_roster_column(read_as)))
    for column in of_orders.keys() - of_roster.keys():
        if _describes_vehicles(orders, column, ids):
            kept_vehicles &= ~roster_ids.isin(ids[~_matching(orders, {column: where[column]})]).to_numpy()
    return kept & ~ids.isin(roster_ids[~kept_vehicles]).to_numpy(), kept_vehicles


def _roster_column(read_as: ReadAs) -> str:
    return read_as.roster_vehicle or read_as.vehicle


def _matching(table: Table, where: Mapping[str, object]) -> Mask:
    kept = np.ones(len(table), dtype=bool)
    for column, values in where.items():
        rows, found = pd.factorize(table.text(column, []))
        wanted = listed(values)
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
    table, ids = (roster, _roster_column(read_as)) if roster and roster.find(read_as.by) else (orders, read_as.vehicle)
    places, names = labels(table, read_as.by, [])
    if not 0 < len(names) <= _MOST_TYPES:
        raise InputError(
            f"{table.name}: column '{read_as.by}' names {len(names):,} types of vehicle, and a scenario takes from 1 "
            f"to {_MOST_TYPES}; give `by` a broader column, or keep fewer with `where`"
        )
    pairs = pd.DataFrame({"vehicle": table.text(ids), "type": places})[places >= 0].value_counts().reset_index()
    commonest = pairs.drop_duplicates("vehicle").set_index("vehicle")["type"].map(names.__getitem__)
    return commonest.reindex(vehicles).reset_index(drop=True)
