"""How long each job kept its vehicle out of service."""

import numpy as np
import pandas as pd

from fleetrel.fitting.orders.actions import JOBS
from fleetrel.fitting.orders.orders import Orders

_LATEST_RETURN = 365  # days after the last order. A later date stands for "still open".


def hours_out_of_service(orders: Orders) -> "pd.Series[float]":
    """From the dates in and out of sorted orders. Jobs that overlap share their visit, so no hour counts twice."""
    frame = orders.frame
    usable = frame["back"].between(np.floor(frame["day"]), frame["day"].max() + _LATEST_RETURN)
    unusable = "its return to service is blank or impossible; the job counts, with the mean time out of service"
    orders.note(orders.doing(*JOBS) & ~usable, unusable)
    jobs = frame[orders.doing(*JOBS) & usable]
    start, end = jobs["day"], jobs["back"].clip(lower=jobs["day"])
    out_until = end.groupby(jobs["vehicle"]).cummax().groupby(jobs["vehicle"]).shift()
    visit = (~(start < out_until)).cumsum()
    length = end.groupby(visit).transform("max") - start.groupby(visit).transform("min")
    share = (end - start) / (end - start).groupby(visit).transform("sum")
    hours: pd.Series[float] = (24 * length * share.fillna(0)).reindex(frame.index)
    return hours
