"""What several test files share."""

from pathlib import Path

import pytest

import fleetrel
from fleetrel.engines import get_engine
from fleetrel.model.setup import build_model

ROOT = Path(__file__).parent.parent
SCENARIOS = ROOT / "scenarios"
ENGINES = ("simpy", "compiled")
WEIBULL = {"weibull": {"shape": 2.5, "scale": "1000 h"}}


def exponential(mean):
    return {"exponential": {"mean": mean}}


def one_part(part, horizon="1000 h", truck=None, **rest):
    """A scenario with one type, `truck`, and one element, `part`."""
    return fleetrel.Scenario(horizon=horizon, fleet={"truck": truck or {}}, elements={"part": part}, **rest)


def means(scenario, engine="auto", replications=2):
    return fleetrel.run(scenario, replications, engine=engine).summary["mean"]


def counters(scenario, block, engine, **options):
    """The first replication's, of one block: by name, a list with each record's."""
    model = build_model(scenario, **options)
    row = get_engine(engine).replicate(model, 1, range(1), lambda: False)[0]
    return {name: row[model.layout[block].column(name)].tolist() for name in model.layout[block].names}


def refusal(make, *arguments, **keys):
    """The message with which a scenario is refused."""
    with pytest.raises(fleetrel.ScenarioError) as raised:
        make(*arguments, **keys)
    return str(raised.value)


def times(scenario, event, engine="auto", **where):
    """When an event happens in the first replication."""
    events = fleetrel.trace(scenario, engine=engine)
    for column, value in {"event": event, **where}.items():
        events = events[events[column] == value]
    return [round(time, 4) for time in events["time"]]


def agrees(row, exact):
    """Whether an estimate is within 4.5 standard errors of a value, and tight enough for that to mean something."""
    return abs(row["mean"] - exact) <= 4.5 * row["se"] + 1e-6 * abs(exact) and row["se"] <= 0.03 * abs(exact)
