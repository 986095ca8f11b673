"""Generated rules and processes give what Python gives. Many programs share one compilation.

FLEETREL_PROGRAMS sets the number of compilations.
"""

import math
import os
from collections import Counter
from itertools import product
from random import Random
from textwrap import indent

import numpy as np
import pytest
import simpy
from numba.core.registry import cpu_target

from fleetrel.compiler import frontend
from fleetrel.compiler.builds import Builds
from fleetrel.compiler.errors import CompileError
from fleetrel.compiler.program import Program

SEEDS = [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, int(os.environ.get("FLEETREL_PROGRAMS", "4"))))]
VALUES = {
    "bool": [False, True],
    "int": [0, 1, -1, 2, -7, 63, 1000],
    "float": [0.0, 1.0, -1.0, 2.75, -0.3, 709.7, 709.8, 1e300, math.inf, -math.inf, math.nan],
    "Bits": [0, 5, 2**63, 2**64 - 1, 0x9E3779B97F4A7C15],
}
FIELDS = {"bool": "p", "int": "i", "float": "x", "Bits": "b"}

BENCH = """
from dataclasses import dataclass
from math import *
from fleetrel.kernel.processes import *
from fleetrel.kernel.rules import *

MASK = 2**64 - 1

@dataclass(slots=True, eq=False)
class Tally(Counters):
    first: float = 0.0
    second: float = 0.0

@dataclass(slots=True, eq=False)
class Case:
    program: int
    p0: bool; p1: bool; i0: int; i1: int; x0: float; x1: float; b0: Bits; b1: Bits
    items: list[int]

@dataclass(slots=True, eq=False)
class Clock(TimedActor):
    pass

@dataclass(slots=True, eq=False)
class Worker(TimedActor):
    steps: int = 0

@dataclass(slots=True, eq=False)
class Bell(Actor):
    pass

@dataclass(slots=True, eq=False)
class Bench(Simulation):
    ORDER = (Clock, Worker)
    clock: Clock
    worker: Worker
    bell: Bell
    tally: Tally
    cases: list[Case]

    def counters(self):
        return [self.tally]

    def timed_actors(self):
        return [self.clock, self.worker]

@rule
def note(bench: Bench, value: float) -> None:
    bench.tally.first = (bench.tally.first * 31 + value + 7 * bench.now) % 1000003
    bench.tally.second += 1

@process
def bell_life(bench: Bench, bell: Bell) -> Process:
    while True:
        news = yield bell.wait()
        note(bench, 100 * news)

@process
def clock_life(bench: Bench, clock: Clock) -> Process:
    yield bench.start(bell_life(bench, bench.bell))
    yield bench.start(worker_life(bench, bench.worker))
    while bench.now < 40:
        yield clock.wait_until(bench.now + 4)
        if bench.now % 3 == 0:
            set_alarm(bench.worker, bench.now + 1, False)
        else:
            yield bench.tell(bench.worker, 1 + floor(bench.now) % 3)
    bench.over = True

@process
def worker_life(bench: Bench, worker: Worker) -> Process:
    case = bench.cases[bench.replication >> 1]
{dispatch}
    while True:
        yield worker.wait()

{programs}
"""


def block(head, lines):
    return [head, *(f"    {line}" for line in lines)]


def bench_of(load, programs, call):
    """`programs` define `program_0` and so on. `call` is the statement that runs one."""
    branches = (f"{'el' * (n > 0)}if case.program == {n}:\n    {call.format(n)}" for n in range(len(programs)))
    return load(BENCH.format(dispatch=indent("\n".join(branches), "    "), programs="\n\n".join(programs)))


def random_case(random, program):
    fields = {f"{FIELDS[kind]}{n}": random.choice(values) for kind, values in VALUES.items() for n in range(2)}
    return fields | {"program": program}


def new_bench(module, cases):
    records = [module.Case(**case, items=[3, -4, 5]) for case in cases]
    return module.Bench(module.Clock(), module.Worker(), module.Bell(), module.Tally(), records)


def on_simpy(module, case):
    bench, env = new_bench(module, [case]), simpy.Environment()
    bench.attach(env)
    bench.clock.simulation = bench
    try:
        env.run(env.process(module.clock_life(bench, bench.clock)))
        return repr([float(bench.tally.first) + 0.0, bench.tally.second + 0.0])
    except (ArithmeticError, ValueError, TypeError):  # the last is from a complex power
        return "raises"


def compiled(module, cases, check_bounds):
    """A function that runs the case with a given number."""
    program, builds = Program(lambda: new_bench(module, cases)), Builds(module.Bench, check_bounds)

    def run(number):
        rows = np.empty((1, 2))
        with program.machine() as machine:
            try:
                machine.run(builds.load(None), 0, 2 * number, rows, lambda: False)
            except (ArithmeticError, ValueError) as error:
                return "too large" if isinstance(error, OverflowError) else "raises"
        return repr((rows[0] + 0.0).tolist())

    return run


def compare(module, cases):
    """Counts the outcomes. Only a number too large for compiled code may raise where Python doesn't."""
    checked, unchecked, outcomes = compiled(module, cases, True), compiled(module, cases, False), Counter()
    for number, case in enumerate(cases):
        expected, found = on_simpy(module, case), checked(number)
        if found == "too large":
            outcomes["raises" if expected == "raises" else found] += 1
        else:
            assert found == unchecked(number) == expected, case
            outcomes["raises" if found == "raises" else "same"] += 1
    return outcomes


class Rules(Random):
    """Each letter in braces stands for an expression of the kind that it names in `FIELDS`."""

    FORMS = {  # noqa: RUF012
        "p": "{i} < {x}; {x} >= {x}; {x} != {x}; {i} <= {i} < {i}; {b} > {b}; not {x}; {p} and {p}; {p} or {p}; "
        "{p} ^ {p}; isinf({x}); bool({i})",
        "i": "{i} + {p}; {i} - {i}; {i} * {i}; {i} // {i}; {i} % {i}; -{i}; abs({i}); {i} & {i}; {i} | {i}; {i} >> 2; "
        "min({i}, {i}); {i} or {i}; {i} if {p} else {i}; ({b} >> 56) + {i}; floor({x} % 9); case.items[{i} % 3]",
        "x": "{x} + {i}; {x} - {x}; {x} * {x}; {x} / {x}; {i} / 7; {x} // 0.7; {x} % 2.5; -{x}; max({x}, {x}, 0.5); "
        "min({x}, {x}); sqrt(abs({x})); exp(min(3.0, {x})); {x} if {p} else {x}; {x} and {x}; float({i}); {p} * {x}",
        "b": "{b} ^ {b}; {b} | {b}; {b} >> 7; ({b} * {b} + {b}) & MASK; ({b} - {b}) & MASK; {b} if {p} else {b}",
    }

    def expression(self, kind, depth=2):
        if depth == 0 or self.random() < 0.15:
            constants = {"p": ["True"], "i": ["3", "-2"], "x": ["0.5", "-1.25"], "b": []}[kind]
            return self.choice([kind, kind, f"case.{kind}0", f"case.{kind}1", *constants])
        first, *rest = self.choice(self.FORMS[kind].split("; ")).split("{")
        return f"({first}{''.join(self.expression(part[0], depth - 1) + part[2:] for part in rest)})"

    def statements(self, depth, in_loop=False):
        return [line for _ in range(self.randint(1, 3)) for line in self.statement(depth, in_loop)]

    def statement(self, depth, in_loop):
        kind, test, whole = self.choice("piixxb"), self.expression("p"), self.expression("i")
        match self.randrange(9 if depth else 5):
            case 0:
                return [f"{self.choice(['i', 'case.i0', 'case.items[i % 3]'])} {self.choice('+-^')}= {whole}"]
            case 1:
                return [f"{kind}, case.{kind}1 = case.{kind}1, {self.expression(kind)}"]
            case 2 if in_loop:
                return block(f"if {test}:", [self.choice(["break", "continue", "return i, x"])])
            case 5 | 6:
                yes, no = self.statements(depth - 1, in_loop), self.statements(depth - 1, in_loop)
                return block(f"if {test}:", yes) + block("else:", no)
            case 7:
                items = self.choice([f"range({whole} % 4)", "range(5, 0, -2)", "case.items", "(i, case.i1)"])
                return block(f"for i in {items}:", self.statements(depth - 1, True))
            case 8:
                body = [f"n{depth} += 1", *self.statements(depth - 1, True)]
                return [f"n{depth} = 0", *block(f"while n{depth} < 3 and {test}:", body)]
        return [f"{kind} = {self.expression(kind)}"]

    def program(self, number):
        body = ["p, i, x, b = case.p0, case.i0, case.x0, case.b0", *self.statements(2), *self.statements(1)]
        body += ["return i + p + (b >> 50) + case.i0 + case.i1 + case.items[1], x"]
        return "\n".join(["@rule", *block(f"def program_{number}(case: Case) -> tuple[int, float]:", body)])


class Processes(Random):
    def statements(self, depth, callable_, in_loop=False):
        return [line for _ in range(self.randint(1, 3)) for line in self.statement(depth, callable_, in_loop)]

    def statement(self, depth, callable_, in_loop):
        time, test = f"bench.now + {self.randint(0, 5)}", f"bench.tally.first % {self.randint(2, 3)} == 0"
        arguments = self.choice([time, f"{time}, True", f"{time}, urgent={test}", f"time={time}"])
        wait = self.choice(["yield worker.wait()", *[f"yield worker.wait_until({arguments})"] * 3])
        test = self.choice([test, f"({wait}) != ALARM"])
        match self.randrange(10 if depth else 6):
            case 0:
                return [f"news = {wait}", "note(bench, news)"]
            case 1:
                return block(f"for k in range({self.randint(0, 2)}):", ["yield bench.tell(bench.bell, k)"])
            case 2 if callable_:
                return [f"yield from program_{self.randrange(callable_)}(bench, worker)"]
            case 3:
                return block(f"if {test}:", [self.choice(["break", "continue"] * in_loop + ["return"])])
            case 6 | 7:
                yes, no = (self.statements(depth - 1, callable_, in_loop) for _ in range(2))
                return block(f"if {test}:", yes) + block("else:", no)
            case 8 | 9:
                limit = ["worker.steps += 1", *block("if worker.steps % 5 == 0 or worker.steps > 50:", ["break"])]
                head = f"while {self.choice([test, 'True'])}:"
                return block(head, limit + self.statements(depth - 1, callable_, True))
        return [wait, f"note(bench, {self.randint(1, 99)})"]

    def program(self, number):
        """The first three are short, and the rest may call them."""
        body = self.statements(0, number) if number < 3 else self.statements(2, 3)
        body.append("yield bench.tell(bench.bell, 9)")
        return "\n".join(block(f"def program_{number}(bench: Bench, worker: Worker) -> Process:", body))


TALLIES = "bench.tally.first, bench.tally.second = program_{}(case)"


@pytest.mark.parametrize("seed", SEEDS)
def test_generated_rules_give_what_python_gives(load, seed):
    random, count = Rules(seed), 40 if seed else 12
    module = bench_of(load, [random.program(n) for n in range(count)], TALLIES)
    cases = [random_case(random, n) for n in range(count) for _ in range(15)]
    assert compare(module, cases)["same"] > len(cases) / 2


@pytest.mark.parametrize("seed", SEEDS)
def test_generated_processes_give_what_simpy_gives(load, seed):
    random, count = Processes(seed), 12 if seed else 7
    module = bench_of(load, [random.program(n) for n in range(count)], "yield from program_{}(bench, worker)")
    assert compare(module, [random_case(random, n) for n in range(count)]) == {"same": count}


def compiles(function):
    frontend._Library.current = library = frontend._Library(cpu_target.target_context.codegen(), "trial")
    try:
        library.translate(function, frontend._signature(function, [None], None), "trial")
    except CompileError:
        return False
    return True


@pytest.mark.slow
@pytest.mark.parametrize(
    "forms",
    [
        "X + Y; X - Y; X * Y; ((X * Y) & MASK) >> 11; X / Y",
        "X // Y; X % Y; X ** Y; X < Y; X == Y",
        "X & Y; X | Y; X ^ Y; X >> Y; X or Y; min(X, Y); max(X, Y)",
        "-X; not X; abs(X); int(X); float(X); bool(X); floor(X); ceil(X); isinf(X); isnan(X); isfinite(X)",
        "sqrt(X); exp(X); expm1(X); log(X); log1p(X); cos(X); sin(X)",
    ],
)
def test_each_operation_on_each_kind_of_number_is_right_or_refused(load, forms):
    operands = [(kind, f"case.{letter}N") for kind, letter in FIELDS.items()] + [("Bits", "(case.bN >> 58)")]
    trials = {}
    for form, (kind_a, a), (kind_b, b) in product(forms.split("; "), operands, operands):
        trials[form.replace("X", a.replace("N", "0")).replace("Y", b.replace("N", "1"))] = kind_a, kind_b

    def programs(values):
        head = "@rule\ndef program_{}(case: Case) -> tuple[float, float]:\n    return {}, 0.0"
        return [head.format(n, f"1.0 * ({value})") for n, value in enumerate(values)]

    module = bench_of(load, programs(trials), TALLIES)
    accepted = [value for n, value in enumerate(trials) if compiles(getattr(module, f"program_{n}"))]
    cases = [
        random_case(Random(0), n) | {f"{FIELDS[trials[value][0]]}0": a, f"{FIELDS[trials[value][1]]}1": b}
        for n, value in enumerate(accepted)
        for a, b in product(*(VALUES[kind] for kind in trials[value]))
    ]
    outcomes = compare(bench_of(load, programs(accepted), TALLIES), cases)
    assert len(accepted) > len(trials) / 3
    assert outcomes["same"] > 10 * outcomes["too large"]
