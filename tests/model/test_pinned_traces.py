"""Seeded traces stay as they are, so that a change shared by both engines shows.

The pins say that nothing has changed, and not that it is right. After a deliberate change to a rule, write them
again with `PYTHONPATH=tests python tests/model/test_pinned_traces.py`, and say in the changelog what changed.
"""

import hashlib
import json
from pathlib import Path

import pytest

import fleetrel
from generated import generated_scenario
from support import ENGINES, SCENARIOS

PINS = Path(__file__).with_name("pinned_traces.json")
NAMES = [*(file.stem for file in sorted(SCENARIOS.glob("*.yaml"))), *map(str, range(1000, 1060))]
COLUMNS = ["time", "event", "vehicle", "element", "position", "detail", "hours", "downtime", "cost"]


def pin(name, engine):
    scenario = generated_scenario(int(name)) if name.isdigit() else fleetrel.load(SCENARIOS / f"{name}.yaml")
    events = fleetrel.trace(scenario, 0, 7, engine)[COLUMNS]
    text = events.to_csv(float_format=lambda value: f"{value + 1e-7:.2f}", lineterminator="\n")  # off any halves
    return f"{len(events)} events, {hashlib.sha256(text.encode()).hexdigest()[:16]}"


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("name", NAMES)
def test_a_seeded_trace_is_unchanged(name, engine):
    assert pin(name, engine) == json.loads(PINS.read_text())[name]


if __name__ == "__main__":
    PINS.write_text(json.dumps({name: pin(name, "simpy") for name in NAMES}, indent=2) + "\n")
