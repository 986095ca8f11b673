"""The compiler on a toy model, since it knows nothing of fleets. Each test writes the rule that the toy runs."""

import subprocess
import sys
import textwrap
from dataclasses import make_dataclass
from types import ModuleType

import numpy as np
import pytest
import simpy

from fleetrel.compiler import cache
from fleetrel.compiler.builds import Builds
from fleetrel.compiler.errors import CompileError
from fleetrel.compiler.program import Program
from fleetrel.compiler.resumable import translate
from fleetrel.compiler.shapes import fields_of
from fleetrel.kernel.processes import PROCESSES
from fleetrel.kernel.rules import RULES, Counters, OutOfRoom
from support import SCENARIOS

TOY = """
from dataclasses import dataclass
from fleetrel.kernel.processes import *
from fleetrel.kernel.rules import *

@dataclass(slots=True, eq=False)
class Tally(Counters):
    total: float = 0.0

@dataclass(slots=True, eq=False)
class Clock(TimedActor):
    ticks: int = 0

@dataclass(slots=True, eq=False)
class Bell(Actor):
    pass

@dataclass(slots=True, eq=False)
class Toy(Simulation):
    ORDER = (Clock,)
    clock: Clock
    bell: Bell
    tally: Tally
    fixed: tuple[float, ...]
    free: list[float]
    room: Buffer[float]
    doubles: Feature = False

    def counters(self):
        return [self.tally]

    def timed_actors(self):
        return [self.clock]

def make(doubles=False):
    return Toy(Clock(), Bell(), Tally(), (1.0, 2.0), [3.0, 4.0], Buffer(2), doubles)

@rule
def act(toy: Toy, news: int) -> None:
{rule}

@process
def bell_life(toy: Toy, bell: Bell) -> Process:
    while True:
        news = yield bell.wait()
        act(toy, news)

def _sleep(toy: Toy, clock: Clock) -> Process:
    yield clock.wait_until(toy.now + 10)

@process
def clock_life(toy: Toy, clock: Clock) -> Process:
{process}
    toy.over = True
"""
THREE_TICKS = """
yield toy.start(bell_life(toy, toy.bell))
while True:
    yield from _sleep(toy, clock)
    clock.ticks += 1
    if clock.ticks == 2:
        continue
    if clock.ticks > 4:
        break
    yield toy.tell(toy.bell, clock.ticks)
"""
WEIGHS = "toy.tally.total += news * toy.now * (2 if toy.doubles else 1)"
TOTAL = 1 * 10 + 3 * 30 + 4 * 40


@pytest.fixture
def toy(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    before = [(registry, dict(registry)) for registry in (RULES, PROCESSES)]

    def load(rule=WEIGHS, process=THREE_TICKS):
        file = tmp_path / "toy.py"
        file.write_text(TOY.format(rule=textwrap.indent(rule, "    "), process=textwrap.indent(process, "    ")))
        module = ModuleType("toy")
        module.__file__ = str(file)
        monkeypatch.setitem(sys.modules, "toy", module)
        exec(compile(file.read_text(), file, "exec"), vars(module))
        return module

    yield load
    for registry, entries in before:  # or the fleet's own build would look out of date
        registry.clear()
        registry.update(entries)


def compiled(make, entry=None):
    program, rows = Program(make), np.empty((2, 1))
    with program.machine() as machine, program.entry() as usual:
        machine.run(entry or usual, 1, 0, rows, lambda: False)
    return rows.ravel().tolist()


def test_a_process_does_the_same_compiled_as_on_simpy_and_each_replication_starts_afresh(toy):
    module, env = toy(), simpy.Environment()
    model = module.make()
    model.attach(env)
    model.clock.simulation = model
    env.run(env.process(module.clock_life(model, model.clock)))
    assert model.tally.total == TOTAL
    assert compiled(module.make) == [TOTAL, TOTAL]


def test_a_build_with_fewer_features_gives_the_same_figures(toy):
    module = toy()
    builds = Builds(module.Toy, check_bounds=False)
    for doubles in (False, True):

        def make(doubles=doubles):
            return module.make(doubles)

        for features in (None, Program(make)._image.features):
            assert compiled(make, builds.load(features)) == [TOTAL * (1 + doubles)] * 2


@pytest.mark.parametrize(
    ("rule", "error"),
    [
        ("toy.free[news] = 1.0", IndexError),
        ("toy.tally.total += toy.fixed[news - 2]", IndexError),
        ("toy.tally.total += toy.room.pop()", IndexError),
        ("toy.room.append(1.0)", OutOfRoom),
    ],
)
def test_a_slip_in_an_index_is_an_error_and_not_a_write_elsewhere(toy, rule, error):
    with pytest.raises(error):
        compiled(toy(rule).make)


@pytest.mark.parametrize(
    ("rule", "told"),
    [
        ("toy.tally.total = toy.free[-1]", "negative index"),
        ("toy.fixed[0] = 1.0", "can't be changed"),
        ("toy.tally.total = toy.free[0.5]", "whole number"),
        ("toy.doubles = True", "can't be set"),
        ("toy.tally.total = (x := 2) * x", ":="),
        ("toy.tally.totl = 1.0", "totl"),
        ("act(toy, news)", "calls itself"),
        ("act(toy)", "2 positional arguments"),
    ],
)
def test_a_rule_that_would_compile_to_something_else_is_refused(toy, rule, told):
    with pytest.raises(CompileError, match=told):
        compiled(toy(rule).make)


@pytest.mark.parametrize(
    ("process", "told"),
    [
        ("x = toy.now\nyield clock.wait()\ntoy.tally.total = x", "`x` is read after a wait"),
        ("for _ in range(3):\n    yield clock.wait()", "within only `if` and `while`"),
        ("yield toy.env.timeout(1)", "can yield only"),
        ("bell = toy.bell\nyield bell.wait()", "its own actor"),
        ("yield from _sleep(toy, toy.clock)", "only plain names"),
        ("yield from range(3)", "expected a generator"),
    ],
)
def test_a_process_that_cannot_be_translated_is_refused_with_its_line(toy, process, told):
    with pytest.raises(CompileError, match=rf"toy\.py:\d+: .*{told}"):
        translate(toy(process=process).clock_life)


@pytest.mark.parametrize("hint", [tuple[int, float], dict[int, int], float | None, list, object, set[int]])
def test_an_annotation_that_cannot_be_held_is_refused(hint):
    with pytest.raises(CompileError, match=r"Odd\.field"):
        fields_of(make_dataclass("Odd", [("field", hint)]))


def test_a_counter_must_be_a_float():
    with pytest.raises(CompileError, match="must be a float"):
        fields_of(make_dataclass("Odd", [("visits", int)], bases=(Counters,)))


def test_a_changed_rule_is_compiled_again(toy):
    assert cache.fingerprint(toy().Toy) != cache.fingerprint(toy("toy.tally.total += 1").Toy)


@pytest.mark.parametrize(("fact", "other"), [("get_process_triple", "riscv64-haiku"), ("get_host_cpu_name", "i486")])
def test_another_system_or_processor_that_shares_the_folder_has_files_of_its_own(toy, monkeypatch, fact, other):
    model = toy().Toy
    here = Builds(model, check_bounds=False)._file(None)
    monkeypatch.setattr(f"llvmlite.binding.{fact}", lambda: other)
    assert Builds(model, check_bounds=False)._file(None) != here


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-1], lambda data: b"", lambda data: data[:40] + b"x" + data[41:]]
)
def test_a_damaged_file_is_made_again_and_a_whole_one_is_not(tmp_path, monkeypatch, damage):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    assert cache.cached("code", lambda: b"first" * 9) == cache.cached("code", lambda: b"second") == b"first" * 9
    (tmp_path / "code").write_bytes(damage((tmp_path / "code").read_bytes()))
    assert cache.cached("code", lambda: b"third") == b"third"


def test_with_numba_disabled_a_run_falls_back_to_simpy(monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    file = next(SCENARIOS.glob("*.yaml"))
    code = f"import fleetrel as f; print(f.run(f.load({str(file)!r}).edit({{'horizon': '9 h'}}), 2).about.engine)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "simpy"
