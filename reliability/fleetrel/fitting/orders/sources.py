"""The tables of orders and of vehicles, less the rows that hold no order or aren't wanted."""

from functools import partial
from typing import NamedTuple

import pandas as pd

from fleetrel.fitting.columns.rows import SetAside, only, require_rows
from fleetrel.fitting.columns.units import require_same_unit
from fleetrel.fitting.orders.actions import Codes
from fleetrel.fitting.orders.options import ReadAs
from fleetrel.fitting.orders.selection import roster_column, select
from fleetrel.fitting.orders.windows import Windows
from fleetrel.io.tables import Source, Table, read_table


class Sources(NamedTuple):
    orders: Table
    roster: Table | None
    windows: Windows
    remarks: list[str]


def read_sources(data: Source, read_as: ReadAs, set_aside: SetAside) -> Sources:
    read = partial(read_table, decimal=read_as.decimal, day_first=read_as.day_first, encoding=read_as.encoding)
    orders = read(data, columns=read_as.columns, sheet=read_as.sheet, set_aside=True).without_totals()
    for column in read_as.columns:
        orders.require(column)
    orders = orders.without(orders.text(read_as.vehicle, []) == "", "the vehicle is blank")
    require_rows(orders)
    shifted = Codes(read_as.actions).shifted(orders, read_as.action)
    orders = orders.without(shifted, "its values are shifted into other columns; one may hold the separator")
    set_aside.add_skipped(orders)

    roster, remarks = None, []
    if read_as.roster is not None:
        wanted = [roster_column(read_as), read_as.start or read_as.end, read_as.end]
        roster = read(read_as.roster, columns=wanted, sheet=read_as.roster_sheet).without_totals()
    if read_as.where:
        kept, listed = select(orders, roster, read_as)
        remarks.append(f"Rows kept by `where`: {kept.sum():,} of {len(kept):,}.")
        orders, roster = only(orders, kept), roster and only(roster, listed)
    require_rows(orders)
    if roster is None:
        windows = Windows.open(pd.Index(pd.unique(orders.text(read_as.vehicle)), dtype=object))
    else:
        windows = _windows(roster, orders, read_as, set_aside)
    return Sources(orders, roster, windows, remarks)


def _windows(roster: Table, orders: Table, read_as: ReadAs, set_aside: SetAside) -> Windows:
    start = None if read_as.from_new and read_as.start == "start" and not roster.find("start") else read_as.start
    dated = not read_as.meter or bool(read_as.date and _holds_dates(roster, start or read_as.end))
    if read_as.meter and not dated:
        require_same_unit(orders.require(read_as.meter), roster.require(read_as.end))
    return Windows.read(roster, roster_column(read_as), start, read_as.end, dated, set_aside)


def _holds_dates(roster: Table, column: str) -> bool:
    not_numbers: list[tuple[int, str]] = []
    roster.numbers(column, not_numbers)
    return len(not_numbers) > len(roster) / 2
