"""Fit a model to a fleet's work orders."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields
from typing import Any

import pandas as pd

from fleetrel.errors import InputError, suggest
from fleetrel.fitting.columns import listed
from fleetrel.fitting.findings import FleetFit, Recorded
from fleetrel.fitting.history.vehicle_type import TypeFitter
from fleetrel.fitting.history.years import LastYears
from fleetrel.fitting.inference.choice import TooFewFailuresError
from fleetrel.fitting.inference.estimates import GroupFit
from fleetrel.fitting.inference.families import Method
from fleetrel.fitting.orders.actions import FAILURES, PLANNED
from fleetrel.fitting.orders.options import ReadAs, whole_path
from fleetrel.fitting.orders.orders import date_of
from fleetrel.fitting.orders.reading import JobHistory, read_history
from fleetrel.fitting.orders.totals import add_up
from fleetrel.fitting.result import Fit
from fleetrel.io.tables import Source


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
    count: str | None = None,
    duration: str | None = None,
    cost: str | Sequence[str] | Mapping[str, str] | None = None,
    back_in_service: str | None = None,
    order: str | None = None,
    text: str | None = None,
    keywords: Mapping[str, str | Sequence[str]] | None = None,
    where: Mapping[str, object] | None = None,
    by: str | None = None,
    counts: Mapping[str, int] | int | None = None,
    keep_duplicates: bool = False,
    unused: Sequence[str] | None = None,
    prevents: Mapping[str, str | Sequence[str]] | None = None,
    vehicles: int | None = None,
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
    encoding: str | None = None,
) -> Fit:
    """Fit a model of a fleet to its work orders: lives or rates, prices, times, and today's planned work.

    Args:
        data: The work orders: a CSV file, a workbook or a data frame.
        actions: Each code's meaning, with "*" for all that aren't named. After a failure: `new`, `refurbished`,
            `repair` or `road call`. For a working part: `planned new`, `planned refurbished`, or `found` if an
            inspection found a defect. Otherwise `service`, `reading` or `ignore`.
        vehicle: The column of vehicle ids.
        action: The column of codes. None is needed if `actions` has only "*".
        meter: The column of odometer or hour-meter readings. Without it, lives are calendar days.
        date: The column of dates, against which the readings are checked.
        element: The column that names the element. Without it there is one, `part`.
        position: The column that tells an element's parts apart.
        count: The column that says how many jobs a row stands for. They share its cost and duration.
        duration: The column of the jobs' times.
        cost: The column of the jobs' costs, or several that add up to them.
        back_in_service: The column of the dates on which vehicles came back, which gives the time out of service.
        order: The column of order numbers. An order's lines about one part are one job.
        text: The column of free text, in which `keywords` are looked for.
        keywords: Each element's words, such as {"hydraulics": ["hyd", "hose"]}. The first element that matches wins.
        where: The rows to keep: by column, a value or a list of them.
        by: The column of vehicle types. Each is fitted apart, into one scenario.
        counts: Parts per vehicle, by element. The default is the positions that the orders name, or 1.
        keep_duplicates: Whether rows that are alike in every column are separate jobs.
        unused: Columns that look like positions or counts, and are not.
        prevents: By service, all the elements whose wear it is known to remove, such as {"SVC": ["belt"]}.
        vehicles: With no roster: how many there are, including those that have no order.
        roster: A table of every vehicle, and when it was observed.
        roster_vehicle: The roster's column of ids, if it isn't named as `vehicle` is.
        start: The roster's column of first dates or readings. At a reading of 0, every part is new.
        end: The roster's column of last dates or readings.
        from_new: Whether each vehicle still had its original parts when its records began.
        law: The life law to fit. Without it, all five are ranked.
        kijima: The model of repair, 1 or 2. Without it, both are tried.
        unit: The meter's unit, where its header doesn't name it.
        duration_unit: The durations' unit, where their header doesn't name it.
        confidence: The level of every interval and band.
        sheet: The orders' sheet in a workbook, or "*" for all that hold orders.
        roster_sheet: The roster's sheet in a workbook.
        decimal: The decimal mark, where the numbers leave it in doubt.
        day_first: Whether 01/02/2024 is in February, where the dates leave it in doubt.
        encoding: The files' encoding, where it is in doubt.
    """
    given, method = locals(), Method(law, confidence, kijima)
    history = read_history(data, ReadAs(**{field.name: given[field.name] for field in fields(ReadAs)}))
    _require_jobs(history)
    recorded = add_up(history)
    types = {name: TypeFitter(history, recorded, name, method) for name in sorted(recorded.vehicles["type"].unique())}
    fitters = [fitter for of_type in types.values() for fitter in of_type.fitters]
    stated = _stated(prevents or {}, list(types.values()))
    servicing = {name: of_type.servicing(stated) for name, of_type in types.items()}
    pairs = sum(len(servicing[name].candidates) * len(of_type.fitters) for name, of_type in types.items())
    for name, of_type in types.items():
        of_type.fit(servicing[name], pairs, len(fitters), alone=len(types) == 1)
    elements = {name: element for of_type in types.values() for name, element in of_type.elements.items()}
    groups: dict[str, GroupFit] = {}
    for fitter in fitters:
        groups |= {fitter.name: elements[fitter.name].life, **fitter.laws.groups}
    fleet = _fit_fleet(history, recorded, types, whole_path(data))
    remarks = [f"{fitter.name}: {remark}" for fitter in fitters for remark in dict.fromkeys(fitter.laws.remarks)]
    remarks += [remark for of_type in types.values() for remark in of_type.remarks]
    use, days = recorded.vehicles[["use", "days"]].sum()
    return Fit(
        source=history.source,
        unit=history.unit,
        confidence=confidence,
        groups=groups,
        refused={name: why for fitter in fitters for name, why in fitter.laws.refused.items()},
        set_aside=history.set_aside.frame(),
        by_element=elements,
        remarks=(*history.remarks, *history.remarks_on_fleet, *_first_parts(history), *remarks),
        mean_cumulative=pd.concat([fitter.mean_cumulative() for fitter in fitters], ignore_index=True),
        vehicles=sum(vehicle_type.vehicles for vehicle_type in fleet.types.values()),
        use_per_day=float(use / days) if meter and days else None,
        fleet=fleet,
    )


def _stated(prevents: Mapping[str, str | Sequence[str]], types: Sequence[TypeFitter]) -> dict[str, list[str]]:
    """`prevents`, by the fit's own names. With several types, a name may leave the type out, and is then of each."""
    if not isinstance(prevents, Mapping):
        raise InputError(f"`prevents` takes services with their elements, not {prevents!r}")
    stated: dict[str, list[str]] = {}
    for service, elements in prevents.items():
        having = [(of_type, name) for of_type in types if (name := of_type.find(service, of_type.services))]
        if not having:
            known = [name for of_type in types for name in of_type.services]
            raise InputError(f"`prevents` names '{service}', which is no service here; {suggest(service, known)}")
        for of_type, name in having:
            stated[name] = [found for element in listed(elements) if (found := of_type.find(element, of_type.names))]
        for element in listed(elements):
            if not any(of_type.find(element, of_type.names) for of_type, _ in having):
                known = [name for of_type, _ in having for name in of_type.names]
                raise InputError(f"`prevents` names '{element}', which has no orders; {suggest(element, known)}")
    return stated


def _fit_fleet(history: JobHistory, recorded: Recorded, types: Mapping[str, TypeFitter], file: str | None) -> FleetFit:
    years, rostered = None, history.read_as.roster is not None
    if recorded.first_day and (last := LastYears.of(history)):
        tallies = [fitter.tally(kind.elements[fitter.name], last) for kind in types.values() for fitter in kind.fitters]
        years = last.measure(tallies, rostered)
    return FleetFit(
        types={name: of_type.vehicle_type() for name, of_type in types.items()},
        services={name: service for of_type in types.values() for name, service in of_type.services.items()},
        recorded=recorded,
        file=file,
        read_as=history.read_as.as_data(),
        hard_use=next(iter(types.values())).hard_use,
        years=years,
        last_day=date_of(history.period[1]) if recorded.first_day else None,
        size_guessed=history.size_guessed,
    )


def _require_jobs(history: JobHistory) -> None:
    if not history.frame["action"].isin([*FAILURES, *PLANNED]).any():
        reasons = history.set_aside.frame()["reason"].value_counts()
        why = f"; rows set aside: {reasons.sum()}, mostly as {reasons.index[0]}" if len(reasons) else ""
        raise TooFewFailuresError(f"{history.source}: no usable order is a repair or a replacement{why}")


def _first_parts(history: JobHistory) -> Iterator[str]:
    spells = history.spells
    if unknown := int((~spells.from_new[: spells.vehicles]).sum()):
        yield (
            f"The first parts are of unknown age on {unknown:,} of {spells.vehicles:,} vehicles, so their failures "
            "count but give no life. If they were the original parts, set `from_new`."
        )
