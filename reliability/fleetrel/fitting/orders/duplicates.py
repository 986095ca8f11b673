"""From rows to jobs. Only a wholly identical row, or another line of the same order, repeats a job."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fleetrel.fitting.orders.actions import JOBS
from fleetrel.fitting.orders.options import ReadAs
from fleetrel.fitting.orders.orders import OTHER, Orders

_SAME_JOB = ["order", "element", "position", "action"]
_AMOUNTS = ["cost", "duration"]
_LEAST_ORDERS = 5  # of several lines, to tell by them that each line repeats its order's total


def drop_identical_rows(orders: Orders, counts: list[int | None]) -> None:
    """With no positions, an element of several parts may have that many like jobs at once."""
    frame = orders.frame
    alike = frame[frame.duplicated(["vehicle", "day", "meter", "element", "cost"], keep=False) & orders.doing(*JOBS)]
    cells = pd.DataFrame(
        {place: pd.factorize(each)[0] for place, each in enumerate(orders.table.cells[alike["row"]].T)}
    )
    copies = cells.groupby(list(cells)).cumcount().to_numpy()
    allowed = np.where(alike["position"] < 0, np.array([count or 1 for count in counts])[alike["element"]], 1)
    orders.drop(
        frame.index.isin(alike.index[copies >= allowed]), "a duplicate: the same in every column as another row"
    )


def merge_order_lines(orders: Orders, read_as: ReadAs, column: str) -> Iterator[str]:
    """Make one job of an order's lines about one part, and yield what was assumed on the way."""
    numbers = orders.text(column)
    keys = pd.DataFrame({"number": pd.factorize(numbers)[0], "vehicle": orders.frame["vehicle"]})
    numbered = (numbers != "") & orders.doing(*JOBS)
    if not keys[numbered].duplicated().any():
        return
    orders.frame["order"] = np.where(numbered, keys.groupby(list(keys)).ngroup(), -1 - orders.frame.index)
    orders.frame["text"] = pd.factorize(orders.text(read_as.text))[0] if read_as.text else 0
    orders.drop(orders.frame.duplicated([*_SAME_JOB, "text", *_AMOUNTS]), "a duplicate: the same order and line again")
    for amount in _AMOUNTS:
        if _share_out_totals(orders.frame, amount):
            yield f"Every line of an order has the same {amount}, so that is taken as the order's, and counted once."
    if OTHER in orders.elements:
        _join_nameless_lines(orders.frame, orders.elements.index(OTHER))

    frame = orders.frame
    jobs = frame[frame.duplicated(_SAME_JOB, keep=False)].groupby(_SAME_JOB)
    merged = jobs[_AMOUNTS].transform("sum", min_count=1)
    merged = merged.assign(back=jobs["back"].transform("max"))
    frame.loc[merged.index, list(merged)] = merged
    later = frame.sort_values("day", kind="stable").duplicated(_SAME_JOB).sort_index()
    orders.drop(later, "another line of the same order; it is added to the job of the first")


def _share_out_totals(frame: pd.DataFrame, amount: str) -> bool:
    """Some exports repeat an order's total on each of its lines. If this one does, give each line its share."""
    lines = frame[frame["order"].duplicated(keep=False) & (frame[amount] > 0)].groupby("order")[amount]
    several = lines.size() > 1
    if several.sum() < _LEAST_ORDERS or (lines.min() == lines.max())[several].mean() < 0.9:
        return False
    sharing = lines.transform("size").where(lines.transform("min") == lines.transform("max"), 1)
    frame.loc[sharing.index, amount] /= sharing
    return True


def _join_nameless_lines(frame: pd.DataFrame, other: int) -> None:
    """Labour and small parts belong to the first element that their order names."""
    nameless = frame["element"] == other
    named = frame[["element", "position"]].mask(nameless).groupby([frame["order"], frame["action"]]).transform("first")
    joining = nameless & named["element"].notna()
    frame.loc[joining, ["element", "position"]] = named[joining].astype(np.int64)
