"""One replication, event by event."""

from typing import Any

import numpy as np
import pandas as pd

from fleetrel.engines import choose_engine, get_engine
from fleetrel.errors import InputError
from fleetrel.experiments.execution.runner import Runner, require_whole
from fleetrel.model.accounts import categories, events
from fleetrel.model.setup import Model, build_model
from fleetrel.scenario import Scenario
from fleetrel.scenario.checks import workload
from fleetrel.scenario.values.units import DAY
from fleetrel.sensors.sources import Floats

MOST_EVENTS = 2_000_000
_ACCRUING = (
    categories.HOLDING_COST,
    categories.DOWNTIME_COST,
    categories.SHORTFALL_COST,
    categories.BAY_COST,
    categories.OWNERSHIP_COST,
)
_SHOWN_VEHICLES, _SHOWN_VISITS, _SHOWN_EVENTS = 12, 60, 100_000


def trace(scenario: Scenario, replication: int = 0, seed: int | None = None, engine: str = "auto") -> pd.DataFrame:
    """A frame with one row for each event. `time` is in hours, and `counted` is False in the warm-up.

    Over the counted rows, `cost` and `downtime` add up to the replication's totals. Costs that accrue with
    time come last, as one row each.
    """
    model = build_model(scenario)
    if _jobs(scenario) > MOST_EVENTS:
        raise InputError(f"a trace holds up to {MOST_EVENTS:,} jobs; shorten the horizon or take fewer vehicles")
    number = require_whole("replication", replication, 0, 2**62)
    figures, log = get_engine(choose_engine(engine, model, model.events)).trace(model, Runner(seed).seed, number)
    accrued = [
        {"time": model.plan.end, "event": "accrued cost", "detail": categories.COST_CATEGORIES[c], "cost": figures[c]}
        for c in _ACCRUING
        if figures[c]
    ]
    frame = _frame(model, log)
    blank = {"vehicle": "", "element": "", "hours": 0.0, "downtime": 0.0, "counted": True}
    return pd.concat([frame, pd.DataFrame([row | blank for row in accrued])], ignore_index=True) if accrued else frame


def _jobs(scenario: Scenario) -> float:
    return sum(workload.expected_events(scenario, scenario.rosters, with_past=False).values())


def _frame(model: Model, log: Floats) -> pd.DataFrame:
    raw = dict(zip(events.LOG_FIELDS, log.T, strict=True))
    event, vehicle, account, position = (raw[k].astype(int) for k in ("event", "vehicle", "subject", "position"))
    vehicles = np.array([*(each.name for kind in model.plan.types for each in kind.entries), ""], dtype=object)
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
            "detail": [model.detail(*each) for each in details],
            "hours": np.where(ends_visit, 0.0, raw["hours"]),
            "downtime": np.where(ends_visit, raw["hours"], 0.0),
            "cost": raw["cost"],
            "counted": raw["time"] >= model.plan.warm_up,
        }
    )


def sample_histories(scenario: Scenario, seed: int, engine: str) -> pd.DataFrame:
    """The first vehicles' visits early in replication 0: when each began and ended, in days, and why."""
    model, size = build_model(scenario), sum(scenario.sizes.values())
    start, whole = scenario.warm_up.value, scenario.warm_up.value + scenario.horizon.value
    rate = max(_jobs(scenario), 1.0) / whole
    hours = max(min(scenario.horizon.value, _SHOWN_VISITS * size / rate, _SHOWN_EVENTS / rate), 1 / 60)
    columns = ["vehicle", "cause", "start_day", "end_day"]
    if (start + hours) * rate > MOST_EVENTS / 4:
        return pd.DataFrame(columns=columns)
    shorter = scenario.edit({"horizon": f"{hours:.9g} h", "timeline_step": None, "strategies": None})
    log = trace(shorter, 0, seed, engine)
    rows: list[tuple[Any, ...]] = []
    for name in [each.name for kind in model.plan.types for each in kind.entries][:: -(-size // _SHOWN_VEHICLES)]:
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
        elif event == "stop":
            began = time
        elif event in ("back up", "still down"):
            visits.append((cause, began, time))
            cause = "planned work"
    return visits
