"""From rows to jobs: a row may repeat another, continue its order, or stand for several jobs."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fleetrel.errors import InputError
from fleetrel.fitting.orders.actions import FAILURES, JOBS, PLANNED, Action
from fleetrel.fitting.orders.options import ReadAs
from fleetrel.fitting.orders.orders import OTHER, Orders
from fleetrel.io.tables import limits

_SAME_JOB = ["order", "element", "position", "action"]
_AMOUNTS = ["cost", "duration"]
MOST_PARTS = 10_000
"""Of one element, on one vehicle."""
_LEAST_ORDERS = 5  # of several lines, to tell by them that each line repeats its order's total


def check_counts(orders: Orders) -> None:
    """Make each row's `count` a whole number of jobs. It is 1 for a blank, and for all but jobs on parts."""
    frame = orders.frame
    counts = frame["count"].where(orders.doing(*FAILURES, *PLANNED)).fillna(1)
    measured = (counts > 0) & ((counts % 1 != 0) | (counts > MOST_PARTS))  # such as litres of oil
    orders.note(measured, "the count is no number of parts; the row counts as one job")
    frame["count"] = counts.where((counts > 0) & ~measured, 1).astype(np.int64)
    orders.note((counts == 0) & (frame["cost"].fillna(0) != 0), "the count is 0, so its cost belongs to no job")
    frame.loc[counts == 0, "action"] = Action.READING.value
    orders.drop(counts < 0, "the count is below 0, as for parts that were returned")


def settle_identical_rows(orders: Orders, parts: list[int | None], keep: bool) -> Iterator[str]:
    """Drop the copies of a row or, if asked to `keep` them, mark them as jobs that were done `at_once`.

    With no positions, an element that is known to have several `parts` may have that many like jobs.
    """
    frame = orders.frame
    alike = frame[frame.duplicated(["vehicle", "day", "meter", "element", "cost"], keep=False) & orders.doing(*JOBS)]
    columns = orders.table.cells[alike["row"]].T
    cells = pd.DataFrame({place: pd.factorize(column)[0] for place, column in enumerate(columns)})
    copies = cells.groupby(list(cells)).cumcount().to_numpy()
    frame["at_once"] = 1
    if keep:
        frame.loc[alike.index, "at_once"] = copies + 1
        return
    allowed = np.where(alike["position"] < 0, np.array([count or 1 for count in parts])[alike["element"]], 1)
    repeated = frame.index.isin(alike.index[copies >= allowed])
    orders.drop(repeated, "a duplicate: the same in every column as another row")
    if repeated.any():
        yield "Rows that are alike in every column count once. If each is a job of its own, set `keep_duplicates`."


def repeat_by_count(orders: Orders) -> None:
    """Make a row that stands for several jobs into that many, which share its cost and duration."""
    frame, counts = orders.frame, orders.frame["count"]
    if (total := int(counts.sum())) > limits.ROWS:
        raise InputError(f"{orders.table.name} counts {total:,} jobs, and the limit is {limits.ROWS:,}; check `count`")
    if total > len(frame):
        frame["at_once"] *= counts
        frame[_AMOUNTS] = frame[_AMOUNTS].div(counts, axis=0)
        orders.frame = frame.loc[frame.index.repeat(counts)].reset_index(drop=True)


def merge_order_lines(orders: Orders, read_as: ReadAs, column: str) -> Iterator[str]:
    """Make one job of an order's lines about one part, and yield what was assumed on the way."""
    numbers = orders.text(column)
    keys = pd.DataFrame({"number": pd.factorize(numbers)[0], "vehicle": orders.frame["vehicle"]})
    numbered = (numbers != "") & orders.doing(*JOBS)
    if not keys[numbered].duplicated().any():
        return
    orders.frame["order"] = np.where(numbered, keys.groupby(list(keys)).ngroup(), -1 - orders.frame.index)
    orders.frame["text"] = pd.factorize(orders.text(read_as.text))[0] if read_as.text else 0
    if not read_as.keep_duplicates:
        repeated = orders.frame.duplicated([*_SAME_JOB, "text", "count", *_AMOUNTS])
        orders.drop(repeated, "a duplicate: the same order and line again")
    for amount in _AMOUNTS:
        if _share_out_totals(orders.frame, amount):
            yield f"Every line of an order has the same {amount}, so that is taken as the order's, and counted once."
    if OTHER in orders.elements:
        _join_nameless_lines(orders.frame, orders.elements.index(OTHER))

    frame = orders.frame
    jobs = frame[frame.duplicated(_SAME_JOB, keep=False)].groupby(_SAME_JOB)
    merged = jobs[_AMOUNTS].transform("sum", min_count=1)
    merged = merged.assign(back=jobs["back"].transform("max"), count=jobs["count"].transform("max"))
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
    frame.loc[joining, "count"] = 1
