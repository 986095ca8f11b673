"""A run's figures through time, through the week, by mileage, and by the number of vehicles up."""

from typing import Any

import numpy as np
import pandas as pd

from fleetrel.model.accounts.books import BANDS
from fleetrel.model.plan.values import NEVER
from fleetrel.model.setup.week import union_of
from fleetrel.scenario import Scenario
from fleetrel.scenario.values.dates import date_after
from fleetrel.scenario.values.schedule import DAYS
from fleetrel.scenario.values.units import DAY, YEAR
from fleetrel.sensors.sources import Floats
from fleetrel.studies.frames.columns import Estimates, inverse, picked, remainder, scaled, tidy
from fleetrel.studies.sampling.details import step_hours
from fleetrel.studies.sampling.totals import rise_days, scheduled_hours


def timeline(run: Estimates) -> pd.DataFrame:
    """But for `point_availability`, each figure is a mean or a sum over its step, and not a snapshot."""
    model, plan, edges = run.model, run.model.plan, np.array(run.model.step_edges)
    scheduled = sum(duties.size * step_hours(model, duties.runs) for duties in plan.duties)
    fleet, lengths, down = run.layout["vehicles"].count - 1, np.diff(edges), run.details.down
    size, steps, outage = (
        np.where(scheduled > 0, fleet, np.nan),
        len(lengths),
        np.minimum(run.largest.downtime_hours, lengths),
    )
    hours = run.columns(down.mean[:steps], down.standard_error[:steps], scheduled, outage)
    vehicles = run.columns(down.mean[steps:], down.standard_error[steps:], size, outage / lengths)
    each_open_hour = inverse(step_hours(model, union_of([workshop.open for workshop in plan.workshops])))
    found = {
        "availability": remainder(1.0, scaled(hours, inverse(scheduled))),
        "point_availability": scaled(run.counter("steps", "up", most=fleet, unseen=outage > 0), 1 / fleet),
        "vehicles_up": remainder(size, vehicles),
        "queue": scaled(run.counter("steps", "queue_hours"), 1 / lengths),
        "backlog": scaled(run.counter("steps", "backlog_hours"), 1 / lengths),
        "bays_busy": scaled(run.counter("steps", "worked_hours"), each_open_hour),
        "mechanics_busy": scaled(run.counter("steps", "labour_hours"), each_open_hour),
        "failures": run.counter("steps", "failures", unseen=run.largest.failures),
        "failure_flow": scaled(run.ratio("steps"), 1000.0),
        "cost": run.counter("steps", "cost", unseen=run.largest.cost),
    }
    if any(workshop.most_mechanics < NEVER for workshop in plan.workshops):
        found["mechanics_paid"] = scaled(run.counter("steps", "paid_hours"), each_open_hour)
    if plan.capped:
        found["overdue_vehicles"] = scaled(run.counter("overdue"), 1 / lengths)
    return tidy(_steps(run.scenario, edges), found)


def change_outs(run: Estimates) -> pd.DataFrame:
    """Failures and planned replacements, by step and element."""
    names, steps = list(run.scenario.elements), _steps(run.scenario, np.array(run.model.divisions.change_outs))
    count, possible = len(steps["start_day"]), [run.sizes[number].failures for number in range(1, len(names) + 1)]
    failures = run.counter("step_failures", unseen=possible * count)
    planned = run.counter("step_replacements") if run.layout["step_replacements"].count else scaled(failures, 0.0)
    keys = {key: np.repeat(values, len(names)) for key, values in steps.items()} | {"element": names * count}
    return tidy(keys, {"failures": failures, "planned_replacements": planned})


def pull_outs(run: Estimates) -> pd.DataFrame:
    """By weekday on which demand rises, the share of those days on which every rise is met."""
    days = rise_days(run.model, run.model.plan.duties)
    missed = run.counter("missed_weekdays", most=days, unseen=float(run.largest.downtime_hours > 0))
    columns = remainder(1.0, scaled(missed, inverse(days)))
    return pd.DataFrame({"weekday": [day.title() for day in DAYS], "days": days} | columns)[days > 0].reset_index(
        drop=True
    )


def vehicles_up(run: Estimates) -> pd.DataFrame:
    """The share of running hours spent with each number of vehicles up. Types that share duties count as one."""
    plan, frames, start = run.model.plan, [], 0
    hours = [scheduled_hours(run.model, duties.runs) for duties in plan.duties]
    most = np.repeat(hours, [duties.size + 1 for duties in plan.duties])
    shares = scaled(run.counter("hours_down", most=most), inverse(most))
    for duties in plan.duties:
        own = picked(shares, slice(start, start := start + duties.size + 1))
        keys = {"type": duties.name, "required": duties.peak, "up": np.arange(duties.size, -1, -1)}
        frames.append(pd.DataFrame(keys | own)[own["mean"] > 0])
    return pd.concat(frames, ignore_index=True)


def mileage(run: Estimates) -> pd.DataFrame:
    """Failures to a thousand km, or running hours, by how far the vehicle had gone."""
    width, use = run.model.band_width, run.mean[run.layout["bands"].column("use")]
    flow = scaled(run.ratio("bands", unseen=run.largest.failures * inverse(use)), 1000 / width)
    edges = width * np.arange(BANDS + 1)
    keys = {"start": edges[:-1], "end": edges[1:], "unit": "km" if run.model.plan.bands_by_distance else "h"}
    return pd.DataFrame(keys | flow)[use > 0].reset_index(drop=True)


def dates_at(scenario: Scenario, hours: Floats) -> dict[str, Any]:
    """A `date` column for times from the horizon's start, or nothing where the scenario has no `start`."""
    if scenario.start is None:
        return {}
    days = np.floor(hours / DAY + 1e-9).astype("timedelta64[D]")
    return {"date": np.datetime_as_string(np.datetime64(scenario.start) + days)}


def budget_years(run: Estimates) -> dict[str, Any]:
    """The columns that say which year of the horizon a row is for."""
    edges, start = np.array(run.model.divisions.years), run.scenario.start
    years = {"year": np.arange(1, len(edges)), "length_years": np.diff(edges) / YEAR}
    return years | ({"date": [date_after(start, edge) for edge in edges[:-1]]} if start else {})


def _steps(scenario: Scenario, edges: Floats) -> dict[str, Any]:
    return {"start_day": edges[:-1] / DAY, "end_day": edges[1:] / DAY} | dates_at(scenario, edges[:-1])
