"""Many simulated futures of today's fleet, event by event."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fleetrel.engines import choose_engine, get_engine
from fleetrel.errors import InputError
from fleetrel.forecasting.doubt import under_fits
from fleetrel.forecasting.running_hours import running_hours
from fleetrel.model.accounts.events import EVENTS, LOG_FIELDS
from fleetrel.model.setup import Model
from fleetrel.scenario import Scenario
from fleetrel.scenario.values.units import DAY
from fleetrel.sensors.sources import Floats
from fleetrel.studies.sampling.runs import Runs

FAILURES = ("failure", "deferred failure", "hidden failure")
JOBS_ON_PARTS = ("corrective job", "planned replacement")
END = "end"
PART = ["vehicle", "element", "position"]
_EVENT_NAMES = (*EVENTS, END)
_KEPT = np.isin(_EVENT_NAMES, (*FAILURES, *JOBS_ON_PARTS, "service", "retirement", "overdue", END))
_STARTS_DUTY, _ENDS_DUTY = np.isin(_EVENT_NAMES, ("duty",)), np.isin(_EVENT_NAMES, ("off duty", "stop"))
_TIME, _EVENT, _VEHICLE = (LOG_FIELDS.index(name) for name in ("time", "event", "vehicle"))
_LEAST_FITS, _MOST_FITS = 20, 50
_FUTURES_PER_FIT = 4  # Setting up a fit takes longer than simulating a few months.


@dataclass(frozen=True, eq=False)
class Futures:
    scenario: Scenario
    fits: list[Scenario]
    """The scenario under each set of fitted parameters. The futures take turns among them."""
    count: int
    types: dict[str, str]
    """Each vehicle's type, by its name."""
    events: pd.DataFrame
    """The traces' failures and jobs, and an `END` for each vehicle, with their `future` and the hours `run` so far."""

    @classmethod
    def of(cls, scenario: Scenario, count: int, seed: int) -> "Futures":
        sets = min(max(count // _FUTURES_PER_FIT, _LEAST_FITS), _MOST_FITS)
        fits = under_fits(scenario, seed, sets, later=True, lives_only=True)
        logs = [np.empty(0)] * count
        for turn, runs in enumerate(map(Runs, fits)):
            engine = get_engine(choose_engine("auto", runs.model, count * runs.effort))
            for future in range(turn, count, len(fits)):
                _, log = engine.trace(runs.model, seed, future)
                logs[future] = _with_hours_run(scenario, runs.model, log)
        types = _vehicle_types(runs.model)
        events = _named(runs.model, list(types), np.concatenate(logs))
        events["future"] = np.arange(count).repeat([len(log) for log in logs])
        return cls(scenario, fits, count, types, events)

    def of_kind(self, *events: str) -> pd.DataFrame:
        return self.events[self.events["event"].isin(events)]


def _with_hours_run(scenario: Scenario, model: Model, log: Floats) -> Floats:
    """The rows of a log that a plan needs, by vehicle. A last column says how long it has been on duty so far."""
    sizes = [kind.size for kind in model.plan.types]
    ends = np.zeros((sum(sizes), len(LOG_FIELDS)))
    ends[:, _TIME], ends[:, _EVENT], ends[:, _VEHICLE] = scenario.horizon.value, len(EVENTS), np.arange(len(ends))
    log = np.concatenate([log[(_KEPT | _STARTS_DUTY | _ENDS_DUTY)[log[:, _EVENT].astype(int)]], ends])
    log = log[np.argsort(log[:, _VEHICLE], kind="stable")]
    event, vehicle = log[:, _EVENT].astype(int), log[:, _VEHICLE].astype(int)

    first_hour = DAY * scenario.start.weekday() if scenario.start else 0.0
    times_by_type = np.split(log[:, _TIME], np.searchsorted(vehicle, np.cumsum(sizes)[:-1]))
    scheduled = np.concatenate(
        [
            running_hours(kind.schedule, first_hour, times)
            for kind, times in zip(scenario.fleet.values(), times_by_type, strict=True)
        ]
    )
    changes_duty = (_STARTS_DUTY | _ENDS_DUTY)[event] | (event == len(EVENTS))
    last_change = np.maximum.accumulate(np.arange(len(log)) * changes_duty)
    on_duty = _STARTS_DUTY[event[last_change]]
    fleet_hours = np.r_[0.0, np.cumsum(on_duty[:-1] * np.diff(scheduled))]
    kept = np.flatnonzero(_KEPT[event])
    first_row = np.searchsorted(vehicle, vehicle[kept])
    return np.column_stack([log[kept], fleet_hours[kept] - fleet_hours[first_row]])


def _named(model: Model, vehicles: list[str], log: Floats) -> pd.DataFrame:
    """Rows of a log, with categories of names for their numbers. Positions count from 1, and a service has 0."""
    raw = pd.DataFrame(log, columns=[*LOG_FIELDS, "run"], copy=False)
    kinds = raw[["event", "subject", "detail"]].astype(int)
    kind = kinds.groupby(list(kinds), sort=False).ngroup()
    names = [
        (END, "", "")
        if event == len(EVENTS)
        else (EVENTS[event], model.subjects.get(subject, ("", ""))[1], model.detail(event, subject, detail))
        for event, subject, detail in kinds[~kind.duplicated()].to_numpy().tolist()
    ]
    frame = pd.DataFrame(names, columns=["event", "element", "detail"], dtype="category").take(kind.to_numpy())
    return frame.reset_index(drop=True).assign(
        time=raw["time"],
        hours=raw["hours"],
        run=raw["run"],
        vehicle=pd.Categorical(vehicles).take(raw["vehicle"].to_numpy(dtype=int)),
        position=raw["position"].astype(int) + 1,
    )


def _vehicle_types(model: Model) -> dict[str, str]:
    """By the names that a trace gives: a roster's, and then the type's with a number."""
    types: dict[str, str] = {}
    for kind in model.plan.types:
        for name in (entry.name for entry in kind.entries):
            if types.setdefault(name, kind.name) != kind.name:
                both = f"both a {types[name]} and a {kind.name}"
                raise InputError(f"'{name}' is {both}; a plan needs a name for each vehicle")
    return types
