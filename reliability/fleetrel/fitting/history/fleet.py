"""Fit laws to a fleet's work orders."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import pandas as pd

from fleetrel.errors import InputError, suggest
from fleetrel.fitting.columns.rows import SetAside
from fleetrel.fitting.columns.units import DISTANCES, require_same_unit, unit_of
from fleetrel.fitting.history.element import ElementFitter
from fleetrel.fitting.inference.choice import TooFewFailuresError
from fleetrel.fitting.inference.families import Method
from fleetrel.fitting.orders.actions import FAILURES, Action
from fleetrel.fitting.orders.cleaning import clean, usable_rows
from fleetrel.fitting.orders.meters import use_per_day
from fleetrel.fitting.orders.orders import Columns, Orders
from fleetrel.fitting.orders.windows import Spells, Windows
from fleetrel.fitting.result import Fit
from fleetrel.tables import Source, loosely, read_table


def fit_history(
    data: Source,
    *,
    actions: Mapping[Any, str],
    vehicle: str = "vehicle",
    action: str = "action",
    meter: str | None = None,
    date: str | None = None,
    element: str | None = None,
    position: str | None = None,
    duration: str | None = None,
    counts: Mapping[str, int] | int | None = None,
    roster: Source | None = None,
    roster_vehicle: str | None = None,
    start: str | None = "start",
    end: str = "end",
    from_new: bool = False,
    law: str | None = None,
    kijima: int | None = None,
    unit: str | None = None,
    duration_unit: str | None = None,
    confidence: float = 0.95,
    sheet: str | int | None = None,
    roster_sheet: str | int | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
) -> Fit:
    """Derive each element's lives from work orders, and fit them.

    Args:
        data: The work orders: a CSV file, a workbook or a data frame.
        actions: Each code's meaning. After a failure: `new`, `refurbished` or `repair`. For a working
            part: `planned new` or `planned refurbished`. For a row that changes no part: `reading`.
        vehicle: The column of vehicle ids.
        action: The column of codes.
        meter: The column of odometer or hour-meter readings. Without it, lives are calendar days.
        date: The column of dates, against which the readings are checked.
        element: The column that names the element. Without it there is one, `part`.
        position: The column that tells an element's parts apart.
        duration: The column of the jobs' times.
        counts: Parts per vehicle, by element. The default is the positions that the orders name, or 1.
        roster: A table of every vehicle, and when it was observed.
        roster_vehicle: The roster's column of ids, if it isn't named as `vehicle` is.
        start: The roster's column of first readings; of dates, with no `meter`. At 0 every part is new.
        end: The roster's column of last readings; of dates, with no `meter`.
        from_new: Whether each vehicle still had its original parts when its records began.
        law: The life law to fit. Without it, all five are ranked.
        kijima: The model of repair, 1 or 2. Without it, both are tried.
        unit: The meter's unit, where its header doesn't name it.
        duration_unit: The durations' unit, where their header doesn't name it.
        confidence: The level of every interval and band.
        sheet: The orders' sheet in a workbook.
        roster_sheet: The roster's sheet in a workbook.
        decimal: The decimal mark, where the numbers leave it in doubt.
        day_first: Whether 01/02/2024 is in February, where the dates leave it in doubt.
    """
    method, set_aside = Method(law, confidence, kijima), SetAside()
    columns = Columns(vehicle, action, meter, date, element, position, duration)
    read = partial(read_table, decimal=decimal, day_first=day_first)
    table = usable_rows(read(data, columns=columns.named, sheet=sheet), columns, set_aside)
    unit = unit_of(table.require(meter), unit) if meter else "days"
    time_unit = _time_unit(table.require(duration), duration_unit) if duration else None
    if roster is None:
        fleet = Windows.implied(table.text(vehicle))
    else:
        ids = roster_vehicle or vehicle
        listed = read(roster, columns=[ids, start or end, end], sheet=roster_sheet).without_totals()
        start = None if from_new and start == "start" and not listed.find(start) else start
        require_same_unit(table.require(meter) if meter else "", listed.require(end))
        fleet = Windows.read(listed, ids, start, end, not meter, set_aside)

    orders = Orders(table, columns, actions, fleet.vehicles, set_aside)
    parts = _counts(counts, orders.elements)
    spells = clean(orders, fleet, parts, from_new, metered=bool(meter))
    findings = ElementFitter(table.name, spells, method, unit, time_unit, set_aside)
    jobs = orders.frame[orders.frame["action"] != Action.READING]
    _require_failures(table.name, jobs, set_aside)
    for _, its_jobs in jobs.groupby("element"):
        place = its_jobs["element"].iloc[0]
        findings.add(orders.elements[place], its_jobs, parts[place])
    return Fit(
        source=table.name,
        unit=unit,
        confidence=confidence,
        groups=findings.groups,
        refused=findings.refused,
        set_aside=set_aside.frame(),
        by_element=findings.elements,
        remarks=(*findings.remarks, *_remarks(spells, columns, roster is not None)),
        mean_cumulative=pd.concat(findings.mean_cumulative, ignore_index=True),
        vehicles=spells.vehicles,
        use_per_day=use_per_day(orders.frame) if meter else None,
    )


def _time_unit(header: str, given: str | None) -> str:
    unit = unit_of(header, given)
    if unit is None or unit in DISTANCES:
        raise InputError(f"column '{header}' needs a unit of time; set `duration_unit`, or name it in the header")
    return unit


def _counts(counts: Mapping[str, int] | int | None, elements: list[str]) -> list[int | None]:
    given = counts if isinstance(counts, Mapping) else {} if counts is None else dict.fromkeys(elements, counts)
    for name, count in given.items():
        if loosely(name) not in map(loosely, elements):
            raise InputError(f"`counts` names '{name}', which has no orders; {suggest(name, elements)}")
        if not isinstance(count, int) or not 1 <= count <= 10_000:
            raise InputError(f"`counts` must be whole numbers from 1 to 10,000, not {count!r}")
    by_name = {loosely(name): count for name, count in given.items()}
    return [by_name.get(loosely(name)) for name in elements]


def _require_failures(name: str, jobs: pd.DataFrame, set_aside: SetAside) -> None:
    if not jobs["action"].isin(FAILURES).any():
        reasons = set_aside.frame()["reason"].value_counts()
        why = f"; rows set aside: {reasons.sum()}, mostly as {reasons.index[0]}" if len(reasons) else ""
        raise TooFewFailuresError(f"{name}: there are no failures among the usable orders{why}")


def _remarks(spells: Spells, columns: Columns, rostered: bool) -> list[str]:
    unknown = int((~spells.from_new[: spells.vehicles]).sum())
    remarks = {
        "With no roster, each vehicle is observed only up to its last row, and one with no rows is missed. "
        "Unless the rows close every history, lives come out too short.": not rostered,
        f"The first parts are of unknown age on {unknown:,} of {spells.vehicles:,} vehicles, so left out. "
        "If they were the original parts, set `from_new`.": unknown,
        "With no dates, the readings can't be checked for slips and resets.": not columns.date,
    }
    return [remark for remark, applies in remarks.items() if applies]
