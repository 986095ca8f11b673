"""The builds that users get give SimPy's figures exactly. The other tests run the checked build."""

import json
import os
import subprocess
import sys
from contextlib import nullcontext

import numpy as np
import pytest

import fleetrel
from fleetrel.compiler.program import Program, builds_of
from fleetrel.engines import compiled, on_simpy
from fleetrel.model.setup import build_model
from generated import generated_scenario
from support import ROOT

pytestmark = pytest.mark.slow

CASES = ROOT / "tests" / "model" / "cases"
EXACT = [
    (file.parent / name).relative_to(CASES).as_posix()
    for file in sorted(CASES.rglob("expected.json"))
    for name in json.loads(file.read_text())
]
SCENARIOS = [*EXACT, *range(120)]
EVERY = int(os.environ.get("FLEETREL_SPECIALISE_EVERY", "7"))  # each build takes some seconds to make


def assert_as_on_simpy(monkeypatch, scenario, specialised):
    def entry(program):
        builds = builds_of(program._model, False)
        used.append(program._image.features if specialised else None)
        return nullcontext(builds.load(used[-1]))

    used = []
    monkeypatch.setattr(Program, "entry", entry)
    is_exact = isinstance(scenario, str)
    model = build_model(fleetrel.load(CASES / f"{scenario}.yaml") if is_exact else generated_scenario(scenario))
    found, expected = (engine.replicate(model, 11, range(2), lambda: False) for engine in (compiled, on_simpy))
    assert used
    np.testing.assert_array_equal(found, expected)


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_the_general_build_gives_simpys_figures(monkeypatch, scenario):
    assert_as_on_simpy(monkeypatch, scenario, specialised=False)


@pytest.mark.parametrize("scenario", SCENARIOS[::EVERY])
def test_a_specialised_build_gives_simpys_figures(monkeypatch, scenario):
    assert_as_on_simpy(monkeypatch, scenario, specialised=True)


INTERRUPTED = """
import itertools, signal, threading
import fleetrel

def policy(part, vehicle):
    if next(questions) == 60_000:  # some 300 replications are done
        threading.Timer(0.01, signal.raise_signal, [signal.SIGINT]).start()
    return "new"

life = {"exponential": {"mean": "10 h"}}
elements = {"asks": {"life": {"exponential": {"mean": "500 h"}}, "on_failure": policy}, "busy": {"life": life}}
scenario = fleetrel.Scenario(horizon="100000 h", fleet={"truck": {}}, elements=elements)
signal.signal(signal.SIGINT, signal.default_int_handler)
for _ in range(6):
    questions = itertools.count()
    print(len(fleetrel.run(scenario, 100_000, engine="compiled", jobs=1).replications))
"""


def test_ctrl_c_in_a_run_with_a_policy_gives_a_partial_result():
    """Most of the time goes in compiled code, so that is where Ctrl-C mostly comes."""
    done = subprocess.run([sys.executable, "-c", INTERRUPTED], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert [0 < int(count) < 100_000 for count in done.stdout.split()] == [True] * 6
    assert "Exception ignored" not in done.stderr
