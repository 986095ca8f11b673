"""Many simulated futures of today's fleet, event by event."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fleetrel.engines import choose_engine
from fleetrel.errors import InputError
from fleetrel.forecasting.running_hours import running_hours
from fleetrel.model.setup import Model
from fleetrel.scenario import Scenario
from fleetrel.scenario.values.units import DAY
from fleetrel.studies.sampling.runs import Runs
from fleetrel.studies.trace import trace

FAILURES = ("failure", "deferred failure", "hidden failure")
JOBS_ON_PARTS = ("corrective job", "planned replacement")
END = "end"
PART = ["vehicle", "element", "position"]
_ON_DUTY = {"duty": 1.0, "off duty": 0.0, "stop": 0.0}


@dataclass(frozen=True, eq=False)
class Futures:
    scenario: Scenario
    count: int
    types: dict[str, str]
    """Each vehicle's type, by its name."""
    events: pd.DataFrame
    """The traces' failures and jobs, and an `END` for each vehicle, with their `future` and the hours `run` so far."""

    @classmethod
    def of(cls, scenario: Scenario, count: int, seed: int) -> "Futures":
        sample = Runs(scenario)
        types = _vehicle_types(sample.model)
        ends = pd.DataFrame({"time": scenario.horizon.value, "event": END, "vehicle": list(types)})
        frames = []
        engine = choose_engine("auto", sample.model, count * sample.effort)
        for future in range(count):
            events = trace(scenario, future, seed, engine)
            shown = events["event"].isin([*FAILURES, *JOBS_ON_PARTS, "service", "retirement", "overdue", *_ON_DUTY])
            frames += [
                frame.assign(future=future)
                for frame in (events.loc[shown, ["time", "event", "detail", "hours", *PART]], ends)
            ]
        events = pd.concat(frames, ignore_index=True)
        return cls(scenario, count, types, events.assign(run=_hours_run(scenario, types, events)))

    def of_kind(self, *events: str) -> pd.DataFrame:
        return self.events[self.events["event"].isin(events)]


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
