"""What was assumed in reading a file of work orders, in plain sentences."""

from collections.abc import Iterator

import pandas as pd

from fleetrel.fitting.orders.actions import JOBS, ON_PARTS, Action
from fleetrel.fitting.orders.keywords import commonest_words
from fleetrel.fitting.orders.options import ReadAs
from fleetrel.fitting.orders.orders import OTHER, Orders


def remarks_on(orders: Orders, read_as: ReadAs) -> Iterator[str]:
    if read_as.roster is None:
        yield _no_roster(read_as)
    if not read_as.date:
        yield "With no dates, the readings can't be checked for slips and resets."
    yield from _ignored(orders, read_as)
    yield from _nameless(orders, read_as)
    jobs = orders.frame[orders.doing(*JOBS)]
    if read_as.costs:
        yield from _odd_costs(jobs["cost"])
    if read_as.back_in_service and (jobs["day"] % 1 == 0).all() and (at_once := (jobs["back"] == jobs["day"]).sum()):
        yield f"The dates have no times of day, so jobs that end on the day they began take no time: {at_once:,}."


def _no_roster(read_as: ReadAs) -> str:
    missed = "With no roster, a vehicle with no rows is missed, and "
    if read_as.meter:
        return missed + "lives end at each vehicle's last row. Unless that is a closing reading, they come out short."
    return missed + "each vehicle's time in service is judged from its first and last rows."


def _ignored(orders: Orders, read_as: ReadAs) -> Iterator[str]:
    ignored = orders.doing(Action.IGNORE).to_numpy()
    if ignored.any():
        codes = pd.Series(orders.text(read_as.action)[ignored]).value_counts()
        names = ", ".join(f"{str(code)[:40] or 'blank'} ({count:,})" for code, count in codes.head(8).items())
        cost = f", costing {orders.frame['cost'][ignored].sum():,.0f}" if read_as.costs else ""
        yield f"Rows ignored by their code: {ignored.sum():,}{cost}. They are {names}{'…' if len(codes) > 8 else '.'}"


def _nameless(orders: Orders, read_as: ReadAs) -> Iterator[str]:
    if OTHER in orders.elements:
        jobs = orders.doing(*ON_PARTS)
        nameless = (jobs & (orders.frame["element"] == orders.elements.index(OTHER))).to_numpy()
        if nameless.any():
            words = commonest_words(orders.text(read_as.text)[nameless]) if read_as.text else ""
            advice = f" For `keywords`, their commonest words are {words}." if words else ""
            yield f"Jobs that name no element are '{OTHER}': {nameless.sum():,} of {jobs.sum():,}.{advice}"


def _odd_costs(costs: "pd.Series[float]") -> Iterator[str]:
    kinds = {"blank": costs.isna(), "0": costs == 0, "a credit": costs < 0}
    if odd := [f"{kind} in {rows.sum():,}" for kind, rows in kinds.items() if rows.any()]:
        yield f"The cost is {', '.join(odd)} of {len(costs):,} jobs. Prices average them all, with a blank as 0."
