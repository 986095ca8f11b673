"""One replication, event by event."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from fleetrel.engines import choose_engine, on_best_engine, on_simpy
from fleetrel.engines.depot import open_to_call_ins
from fleetrel.engines.on_simpy import UserProcess
from fleetrel.errors import InputError
from fleetrel.model.accounts import categories, events
from fleetrel.model.setup import Model, build_model
from fleetrel.scenario import Scenario
from fleetrel.scenario.checks.sizes import rough_jobs
from fleetrel.scenario.values.schedule import DAYS
from fleetrel.scenario.values.units import DAY, WEEK
from fleetrel.sensors.sources import Floats
from fleetrel.studies.frames.over_time import dates_at
from fleetrel.studies.sampling.catalogue import Catalogue
from fleetrel.studies.sampling.runner import Runner, require_whole

MOST_EVENTS = 2_000_000
_SHOWN_VEHICLES, _SHOWN_VISITS, _SHOWN_EVENTS = 12, 60, 100_000


def trace(
    scenario: Scenario,
    replication: int = 0,
    seed: int | None = None,
    engine: str = "auto",
    processes: Sequence[UserProcess] = (),
) -> pd.DataFrame:
    """A frame with one row for each event. `time` is in hours, and `counted` is False in the warm-up.

    Over the counted rows, `cost` and `downtime` add up to the replication's totals. Costs that accrue with
    time come last, as one row each.

    Args:
        scenario: What to simulate.
        replication: Which, from 0.
        seed: Default: 1.
        engine: auto, simpy or compiled. All give the same events.
        processes: SimPy processes of your own, each a function of `(env, depot)`.
    """
    processes = Catalogue([scenario], None, processes).processes
    model = build_model(open_to_call_ins(scenario) if processes else scenario, most_failures=MOST_EVENTS)
    if _jobs(scenario) > MOST_EVENTS:
        raise InputError(f"a trace holds up to {MOST_EVENTS:,} jobs; shorten the horizon or take fewer vehicles")
    number, seed = require_whole("replication", replication, 0, 2**62), Runner(seed).seed
    if processes:
        choose_engine(engine, replace(model, needs_python=True), model.events)  # which refuses "compiled"
        figures, log = on_simpy.trace(model, seed, number, processes)
    else:
        figures, log = on_best_engine(engine, model, model.events, lambda on, chosen: on.trace(chosen, seed, number))
    costs = zip(categories.COST_CATEGORIES, figures[model.layout["costs"].column("accrued")], strict=True)
    blank = {
        "time": model.plan.end,
        "event": "accrued cost",
        "vehicle": "",
        "element": "",
        "hours": 0.0,
        "downtime": 0.0,
    }
    accrued = [blank | {"detail": name, "cost": cost, "counted": True} for name, cost in costs if cost]
    frame = pd.concat([_frame(model, log), pd.DataFrame(accrued)], ignore_index=True) if accrued else _frame(model, log)
    hours = frame["time"].to_numpy()
    when = dates_at(scenario, hours - model.plan.warm_up) | _weekday_and_clock(hours + model.plan.calendar.hour_of_week)
    return pd.concat([frame[["time"]], pd.DataFrame(when), frame.drop(columns="time")], axis=1)


def _weekday_and_clock(hours_from_monday: Floats) -> dict[str, Any]:
    days, minutes = np.divmod(np.floor(hours_from_monday * 60 + 1e-4).astype(int), 24 * 60)
    clocks = np.array([f"{minute // 60:02}:{minute % 60:02}" for minute in range(24 * 60)], dtype=object)
    return {"weekday": np.array([day[:3].title() for day in DAYS], dtype=object)[days % 7], "clock": clocks[minutes]}


def _jobs(scenario: Scenario) -> float:
    """A job makes about five rows, and a change of duty one."""
    weeks, jobs = (scenario.warm_up.value + scenario.horizon.value) / WEEK, rough_jobs(scenario, with_past=False)
    peaked = (kind for kind in scenario.fleet.values() if kind.windows)
    demands = [[0, *(step.vehicles for step in kind.duties.demand)] for kind in peaked]
    return sum(jobs.values()) + weeks * sum(np.abs(np.diff(demand)).sum() / 5 for demand in demands)


def _frame(model: Model, log: Floats) -> pd.DataFrame:
    raw = dict(zip(events.LOG_FIELDS, log.T, strict=True))
    event, vehicle, account, position = (raw[k].astype(int) for k in ("event", "vehicle", "subject", "position"))
    vehicles = np.array([*(entry.name for kind in model.plan.types for entry in kind.entries), ""], dtype=object)
    names = {place: name for place, (_, name) in model.subjects.items()}
    ends_visit = np.isin(event, (events.BACK_UP, events.STILL_DOWN))
    elements = [names.get(place, "") for place in account.tolist()]
    details = zip(event.tolist(), account.tolist(), raw["detail"].astype(int).tolist(), strict=True)
    return pd.DataFrame(
        {
            "time": raw["time"],
            "event": np.array(events.EVENTS, dtype=object)[event],
            "vehicle": vehicles[vehicle],
            "element": elements,
            "position": pd.Series(position + 1, dtype="Int64").where(position >= 0),
            "detail": [model.detail(*codes) for codes in details],
            "hours": np.where(ends_visit, 0.0, raw["hours"]),
            "downtime": np.where(ends_visit, raw["hours"], 0.0),
            "cost": raw["cost"],
            "counted": raw["time"] >= model.plan.warm_up,
        }
    )


def sample_histories(scenario: Scenario, seed: int, engine: str, processes: Sequence[UserProcess]) -> pd.DataFrame:
    """The first vehicles' visits early in replication 0: when each began and ended, in days, and why."""
    model, size = build_model(scenario), sum(scenario.sizes.values())
    start, whole = scenario.warm_up.value, scenario.warm_up.value + scenario.horizon.value
    rate = max(_jobs(scenario), 1.0) / whole
    hours = max(min(scenario.horizon.value, _SHOWN_VISITS * size / rate, _SHOWN_EVENTS / rate), 1 / 60)
    columns = ["vehicle", "cause", "start_day", "end_day"]
    if (start + hours) * rate > MOST_EVENTS / 4:
        return pd.DataFrame(columns=columns)
    shorter = scenario.edit({"horizon": f"{hours:.9g} h", "timeline_step": None, "strategies": None})
    log = trace(shorter, 0, seed, engine, processes)
    rows: list[tuple[Any, ...]] = []
    for name in [entry.name for kind in model.plan.types for entry in kind.entries][:: -(-size // _SHOWN_VEHICLES)]:
        rows.append((name, "up", 0.0, hours / DAY))
        for cause, began, ended in _visits(log[log["vehicle"] == name]):
            if ended >= start:
                rows.append((name, cause, max(began - start, 0.0) / DAY, (ended - start) / DAY))
    return pd.DataFrame(rows, columns=columns)


def _visits(log: pd.DataFrame) -> list[tuple[str, float, float]]:
    visits, cause, began = [], "planned work", 0.0
    for time, event in zip(log["time"], log["event"], strict=True):
        if event in ("failure", "road call"):
            cause = event if cause != "road call" else cause
        elif event in ("stop", "write-off"):
            began = time
        elif event in ("back up", "still down"):
            visits.append((cause, began, time))
            cause = "planned work"
    return visits
