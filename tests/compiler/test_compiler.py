"""The compiler on a toy model, since it knows nothing of fleets. Each test writes the rule that the toy runs."""

import ctypes
import operator
import signal
import subprocess
import sys
from dataclasses import make_dataclass
from functools import partial
from textwrap import indent

import numpy as np
import pytest
import simpy

from fleetrel.compiler import cache
from fleetrel.compiler.builds import Builds
from fleetrel.compiler.errors import CompileError
from fleetrel.compiler.program import Program
from fleetrel.compiler.resumable import translate
from fleetrel.compiler.shapes import fields_of
from fleetrel.kernel.rules import Counters, OutOfRoom
from support import SCENARIOS

TOY = """
from bisect import bisect_right
from dataclasses import dataclass
from math import *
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
    spare: Bell | None = None
    count: int = 7
    none: tuple[float, ...] = ()
    flags: tuple[bool, ...] = (False, True, True)

    def counters(self):
        return [self.tally]

    def timed_actors(self):
        return [self.clock]

def make(doubles=False):
    return Toy(Clock(), Bell(), Tally(), (1.0, 2.0), [3.0, 4.0], Buffer(2), doubles)

@rule
def whole(number: int) -> int:
    return number

{more}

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
def toy(load):
    def toy(rule=WEIGHS, process=THREE_TICKS, more=""):
        return load(TOY.format(rule=indent(rule, "    "), process=indent(process, "    "), more=more))

    return toy


def compiled(make, entry=None):
    program, rows = Program(make), np.empty((2, 1))
    with program.machine() as machine, program.entry() as usual:
        machine.run(entry or usual, 1, 0, rows, lambda: False)
    return rows.ravel().tolist()


def in_users_build(module):
    return compiled(module.make, Builds(module.Toy, check_bounds=False).load(None))


def test_a_process_does_the_same_compiled_as_on_simpy_and_each_replication_starts_afresh(toy):
    module, env = toy(), simpy.Environment()
    model = module.make()
    model.attach(env)
    model.clock.simulation = model
    env.run(env.process(module.clock_life(model, model.clock)))
    assert model.tally.total == TOTAL
    assert compiled(module.make) == [TOTAL, TOTAL]


def test_the_code_model_of_windows_and_the_mac_gives_the_same_figures(toy, monkeypatch):
    monkeypatch.setattr("fleetrel.compiler.builds._is_compact", lambda: False)
    assert in_users_build(toy(f"{WEIGHS} * exp(toy.count - 7.0)")) == [TOTAL, TOTAL]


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
        ("toy.tally.total += toy.fixed[news - 2]", IndexError),
        ("toy.free[news - 2] = 1.0", IndexError),
        ("toy.tally.total += toy.room.pop()", IndexError),
        ("toy.room.append(1.0)", OutOfRoom),
        ("toy.tally.total = 1 / (toy.now - 10)", ZeroDivisionError),
        ("toy.count = 5 // (news - 1)", ZeroDivisionError),
        ("toy.tally.total = log(toy.now - 10)", ValueError),
        ("toy.tally.total = (-toy.now) ** 0.5", ValueError),
        ("toy.count = floor(toy.now * inf)", OverflowError),
        ("toy.count = 5 >> (news - 2)", OverflowError),
        ("toy.seed = news - 2", OverflowError),
    ],
)
def test_a_slip_is_an_error_in_the_build_that_users_get(toy, rule, error):
    with pytest.raises(error):
        in_users_build(toy(rule))


@pytest.mark.parametrize(
    ("rule", "error"),
    [
        ("toy.free[news] = 1.0", IndexError),
        ("toy.count *= 2**62", OverflowError),
        ("toy.tally.total = toy.count + 2**53", OverflowError),
    ],
)
def test_the_checked_build_also_catches_what_is_too_large(toy, rule, error):
    with pytest.raises(error):
        compiled(toy(rule).make)


@pytest.mark.parametrize(
    ("rule", "total"),
    [
        ("toy.spare = toy.bell\ntoy.tally.total = toy.count + (toy.spare is None)", 7),
        ("toy.spare = toy.bell\ntoy.spare = None\ntoy.tally.total = toy.count + (toy.spare is None)", 8),
        ("toy.tally.total = bisect_right(toy.none, inf) + bisect_right(toy.fixed, nan)", 2),
        ("toy.tally.total = toy.flags[0] + 2 * toy.flags[1] + 4 * toy.flags[2]", 6),
        ("if news > 3:\n    x = 5\nelse:\n    return\ntoy.tally.total = x", 5),
    ],
)
def test_a_rule_at_the_edge_of_the_subset_gives_what_python_does(toy, rule, total):
    assert compiled(toy(rule).make) == [total, total]


@pytest.mark.parametrize(
    ("rule", "told"),
    [
        ("toy.count = 2.75", "float is used as int"),
        ("toy.tally.total = whole(2.75)", "float is used as int"),
        ("toy.count /= 2", "float is used as int"),
        ("toy.count, toy.now = 2.75, 1.0", "float is used as int"),
        ("toy.over = news", "int is used as bool"),
        ("toy.count = toy.seed", "Bits is used as int"),
        ("x = toy.seed if news else news\ntoy.tally.total = x", "Bits is used as float"),
        ("toy.tally.total = (toy.seed * news + 1) % 1000", "`mul` of Bits and int"),
        ("toy.seed = toy.seed * toy.seed", "unmasked Bits"),
        ("toy.seed = (toy.seed + toy.seed) >> 1", "unmasked Bits"),
        ("toy.seed = (toy.seed + toy.seed, 1)[0]", "unmasked Bits"),
        ("toy.tally.total = news ** -1", "`pow` of int and int"),
        ("toy.count = -toy.over", "`neg` of bool"),
        ("if news > 1:\n    x = 1.0\ntoy.tally.total = x", "`x` may be read before"),
        ("for x in toy.room:\n    pass\ntoy.tally.total = x", "`x` may be read before"),
        ("toy.tally.total = toy.free[-1]", "negative index"),
        ("toy.tally.total = (1.0, 2.0)[news]", "computed index"),
        ("toy.fixed[0] = 1.0", "can't be changed"),
        ("toy.fixed.clear()", "can't be changed"),
        ("toy.tally.total = toy.free[0.5]", "whole number"),
        ("toy.doubles = True", "can't be set"),
        ("toy.tally.totl = 1.0", "totl"),
        ("toy.over = toy.bell == toy.bell", "eq"),
        ("if toy.free:\n    toy.over = True", "bool"),
        ("act(toy, news)", "calls itself"),
        ("act(toy)", "2 positional arguments"),
        ("news__ = 1", "double underscore"),
        ("for x in toy.free:\n    pass\nelse:\n    pass", "loop's `else`"),
        ("toy.over = 'a' < 'b'", "isn't a bool, an int or a float"),
        ("toy.tally.total = (x := 2) * x", "outside the subset"),
        ("toy.over = toy.bell is toy.bell", "outside the subset"),
        ("toy.count = ~toy.over", "outside the subset"),
        ("toy.count = 1 << 70 - news", "outside the subset"),
        ("toy.tally.total = toy.free.pop(0)", "outside the subset"),
        ("toy.tally.total = round(toy.now, 1)", "outside the subset"),
        ("toy.tally.total = sum([1.0, 2.0])", "outside the subset"),
        ("try:\n    pass\nfinally:\n    pass", "outside the subset"),
    ],
)
def test_a_rule_that_would_compile_to_something_else_is_refused(toy, rule, told):
    with pytest.raises(CompileError, match=told):
        compiled(toy(rule).make)


@pytest.mark.parametrize(
    ("more", "told"),
    [
        ("def other(x: float) -> int:\n    return x", "float is used as int"),
        ("def other(x: float = 1.0) -> float:\n    return x", "no defaults"),
        ("def other(x: float) -> float:\n    if x > 0:\n        return x", "[Nn]one"),
    ],
)
def test_a_rule_is_held_to_its_annotations(toy, more, told):
    with pytest.raises(CompileError, match=told):
        compiled(toy("toy.tally.total = other(2.75)", more=f"@rule\n{more}").make)


@pytest.mark.parametrize(("field", "value"), [("count", 2.75), ("over", 2)])
def test_a_starting_value_that_its_field_would_change_is_refused(toy, field, value):
    model = toy().make()
    setattr(model, field, value)
    with pytest.raises(CompileError, match=f"holds {value}"):
        Program(lambda: model)


SUB_GENERATORS = """
def _shortens(clock: Clock, hours: float) -> Process:
    if hours > 5:
        hours = 5.0
    yield clock.wait_until(hours)

def _for_ever(clock: Clock) -> Process:
    yield from _for_ever(clock)
"""


@pytest.mark.parametrize(
    ("process", "told"),
    [
        ("yield clock.wait_until(urgent=True, time=10.0)", "in that order"),
        ("x = 3.0\nyield from _shortens(clock, x)", "its parameter `hours`"),
        ("x = toy.now\nyield clock.wait()\ntoy.tally.total = x", "`x` is read after a wait"),
        ("if toy.over:\n    x = 1.0\nyield clock.wait_until(x)", "`x` may be read before"),
        ("for _ in range(3):\n    yield clock.wait()", "within only `if` and `while`"),
        ("yield toy.env.timeout(1)", "can yield only"),
        ("news = yield toy.tell(toy.bell, 1)", "can yield only"),
        ("yield clock.wait_until((yield clock.wait()))", "only once"),
        ("yield clock.wait(5.0)", "expected `wait"),
        ("bell = toy.bell\nyield bell.wait()", "its own actor"),
        ("yield from _sleep(toy, toy.clock)", "only plain names"),
        ("yield from _sleep(toy)", "all its positional arguments"),
        ("x = yield from _sleep(toy, clock)", "has no value"),
        ("yield clock.wait()\nreturn 1", "can't return a value"),
        ("yield from _for_ever(clock)", "calls itself"),
        ("yield from range(3)", "expected a generator"),
    ],
)
def test_a_process_that_cannot_be_translated_is_refused_with_its_line(toy, process, told):
    with pytest.raises(CompileError, match=rf"toy\.py:\d+: .*{told}"):
        translate(toy(process=process, more=SUB_GENERATORS).clock_life)


def test_a_wait_takes_its_arguments_by_name(toy):
    process = "yield clock.wait_until(time=10.0, urgent=True)\ntoy.tally.total = toy.now"
    assert compiled(toy(process=process).make) == [10, 10]


ASKS = "toy.tally.total += call_back(toy, toy.free)"


def asking(module, callback):
    def make():
        model = module.make()
        model.callback = callback
        return model

    return make


@pytest.mark.parametrize("error", [ValueError, KeyboardInterrupt, SystemExit, StopIteration, GeneratorExit])
def test_whatever_a_callback_raises_comes_out_of_the_run(toy, error):
    def callback(facts):
        raise error("from the callback")

    module = toy(ASKS)
    assert compiled(asking(module, lambda facts: int(sum(facts)))) == [3 * 7, 3 * 7]
    with pytest.raises(error, match="from the callback"):
        compiled(asking(module, callback))


def test_ctrl_c_within_compiled_code_is_raised_before_the_next_question_is_answered(toy):
    asked = []
    program = Program(asking(toy(ASKS), lambda facts: asked.append(facts) or 0))
    press = ctypes.pythonapi.PyErr_SetInterruptEx
    with program.machine() as machine, program.entry() as entry:

        def pressed_on_entry(*arguments):  # no Python instruction runs between these two calls
            return list(map(operator.call, (partial(press, signal.SIGINT), partial(entry, *arguments))))[1]

        with pytest.raises(KeyboardInterrupt):
            machine.run(pressed_on_entry, 1, 0, np.empty((1, 1)), lambda: False)
    assert machine.job.begun
    assert not asked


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
