"""The steps from a table of orders to a history that can be trusted."""

import numpy as np

from fleetrel.errors import InputError
from fleetrel.fitting.columns.rows import SetAside, require_rows
from fleetrel.fitting.orders.meters import check_meters
from fleetrel.fitting.orders.orders import Columns, Orders
from fleetrel.fitting.orders.windows import Spells, Windows, split_into_spells
from fleetrel.tables import Table


def usable_rows(table: Table, columns: Columns, set_aside: SetAside) -> Table:
    if not (columns.meter or columns.date):
        raise InputError("name the `meter` column, the `date` column, or both")
    for column in columns.named:
        table.require(column)
    table = table.without_totals()
    table = table.without(table.text(columns.vehicle) == "", "the vehicle is blank")
    require_rows(table)
    set_aside.add_skipped(table)
    return table


def clean(orders: Orders, roster: Windows, counts: list[int | None], from_new: bool, metered: bool) -> Spells:
    new_at_start = from_new | ((roster.start == 0) & metered)
    if metered:
        orders.distrust(~orders.frame["meter"].between(0, 1e15), "the reading is blank or impossible")
    else:
        roster = roster.on_calendar(orders)
        orders.distrust(orders.frame["day"].isna(), "the date is blank")
    orders.sort()
    orders.drop_duplicates(counts)
    if metered:
        check_meters(orders)
    else:
        orders.frame["reset"] = False
    return split_into_spells(orders, roster, np.asarray(new_at_start))
