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

FAILURES = ("failure", "deferred failure", "hidden failure")
JOBS_ON_PARTS = ("corrective job", "planned replacement")
END = "end"
PART = ["vehicle", "element", "position"]
_ON_DUTY = {"duty": 1.0, "off duty": 0.0, "stop": 0.0}
_SHOWN = (*FAILURES, *JOBS_ON_PARTS, "service", "retirement", "overdue", *_ON_DUTY)
_FITS = 50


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
        samples = under_fits(scenario, seed, min(count, _FITS), later=True)
        model = samples[0].model
        types = _vehicle_types(model)
        engine = get_engine(choose_engine("auto", model, count * samples[0].effort))
        ends = np.zeros((len(types), len(LOG_FIELDS)))
        ends[:, :3] = [(scenario.horizon.value, len(EVENTS), vehicle) for vehicle in range(len(types))]
        logs, shown = [ends] * count, [EVENTS.index(name) for name in _SHOWN]
        for future in sorted(range(count), key=lambda future: future % len(samples)):  # so each model is set up once
            _, log = engine.trace(samples[future % len(samples)].model, seed, future)
            logs[future] = np.r_[log[np.isin(log[:, 1], shown)], ends]
        events = _named(model, list(types), np.concatenate(logs))
        events["future"] = np.arange(count).repeat([len(log) for log in logs])
        events["run"] = _hours_run(scenario, types, events)
        return cls(scenario, [sample.scenario for sample in samples], count, types, events)

    def of_kind(self, *events: str) -> pd.DataFrame:
        return self.events[self.events["event"].isin(events)]


def _named(model: Model, vehicles: list[str], log: Floats) -> pd.DataFrame:
    """Rows of a log, with names for their numbers. Positions count from 1."""
    raw = pd.DataFrame(log, columns=LOG_FIELDS)
    kinds = raw[["event", "subject", "detail"]].astype(int)
    kind = kinds.groupby(list(kinds), sort=False).ngroup().to_numpy()
    names = [
        (END, "", "")
        if event == len(EVENTS)
        else (EVENTS[event], model.subjects.get(subject, ("", ""))[1], model.detail(event, subject, detail))
        for event, subject, detail in kinds.drop_duplicates().to_numpy().tolist()
    ]
    frame = pd.DataFrame(names, columns=["event", "element", "detail"]).take(kind).reset_index(drop=True)
    return frame.assign(
        time=raw["time"],
        hours=raw["hours"],
        vehicle=np.array([*vehicles, ""], dtype=object)[raw["vehicle"].astype(int)],
        position=(raw["position"] + 1).astype("Int64").where(raw["position"] >= 0),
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


def _hours_run(scenario: Scenario, types: dict[str, str], events: pd.DataFrame) -> "pd.Series[float]":
    """How long each event's vehicle has run since the start: in its running hours, from each duty to the next stop."""
    vehicle = events.groupby(["future", "vehicle"], sort=False).ngroup()
    on_duty = events["event"].map(_ON_DUTY).groupby(vehicle).ffill().groupby(vehicle).shift().fillna(0.0)
    since = events["time"].groupby(vehicle).shift(fill_value=0.0)
    first_hour = DAY * scenario.start.weekday() if scenario.start else 0.0
    hours, type_of = np.zeros(len(events)), events["vehicle"].map(types)
    for name, vehicle_type in scenario.fleet.items():
        own = (type_of == name).to_numpy()
        hours[own] = running_hours(vehicle_type.schedule, first_hour + since[own], (events["time"] - since)[own])
    return (on_duty * hours).groupby(vehicle).cumsum()
