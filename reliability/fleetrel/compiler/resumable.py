"""Turns a process into two plain functions: one runs it to its first wait, and one goes on from its last.

The generator is cut into numbered blocks at each wait. A wait stores the next block's number on the actor, and
returns. Telling and starting another process are plain calls. A sub-generator that waits is copied in, and one that
doesn't becomes a plain function.
"""

import ast
import inspect
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cache
from math import inf
from typing import Any, ClassVar, get_type_hints

from fleetrel.compiler.lifetimes import BLOCK, assigned, jumps_from, read_before_set
from fleetrel.compiler.subset import RESERVED, Function, Source
from fleetrel.kernel.processes import PROCESSES, TimedActor, set_alarm
from fleetrel.kernel.rules import RULES

TRANSLATED: set[Function] = set()
"""The functions that have been made from generators."""

_NEWS = "news__"  # the variable that holds what a process was told
_NO_ALARM = ("never__", "False")
_FINISHED = -1  # in place of a block's number
_SHORTENINGS = 6


def tell(simulation: Any, actor: Any, news: int) -> None:
    """Stands for the function that resumes the process of whatever class the actor has."""
    raise NotImplementedError


def ring(simulation: Any, actor: Any, news: int) -> None:
    """As `tell`, from the main loop. The process is copied in there, even if it isn't `inline`."""
    raise NotImplementedError


@cache
def translate(process: Function) -> tuple[Function, Function]:
    """`start(simulation, actor)` and `resume(simulation, actor, news)`."""
    source, hints = _Generator(process), dict(list(get_type_hints(process).items())[:2])
    blocks = _Blocks(source, timed=issubclass(list(hints.values())[1], TimedActor))
    if source.hands_over and not blocks.timed:
        raise source.error("only the process of a TimedActor can tell or start another")
    blocks.finish(blocks.add(source.body, 0, _Exits(source)))
    for block in blocks.resumptions:
        if lost := read_before_set(blocks.blocks, block) & blocks.local_names:
            name = min(lost).partition(RESERVED)[0]
            raise source.error(f"`{name}` is read after a wait, which a local can't outlast; keep it on the actor")
    blocks.shorten_jumps()
    start = source.define("start", hints, blocks.machine([0], "0"))
    resumed = blocks.machine(blocks.resumptions, f"{blocks.actor}.resume_at")
    return start, source.define("resume", hints | {_NEWS: int}, resumed)


@cache
def _as_function(generator: Function) -> Function:
    source, hints = _Generator(generator), get_type_hints(generator)
    del hints["return"]
    return source.define("run", hints, source.body)


class _Generator(Source, ast.NodeTransformer):
    """A generator's statements, with each yield that isn't a wait turned into a call."""

    _being_read: ClassVar[set[Function]] = set()

    def __init__(self, generator: Function) -> None:
        super().__init__(generator, generator=True)
        if generator in self._being_read:
            raise self.error(f"{generator.__name__} calls itself")
        self.names |= {"set_alarm__": set_alarm, "never__": inf}
        self.hands_over = False
        self._being_read.add(generator)
        try:
            self.body = [self.visit(statement) for statement in self.body]
        finally:
            self._being_read.remove(generator)

    def called_by(self, node: ast.AST) -> tuple[Function, list[ast.expr]]:
        """The generator that a call names, and its arguments."""
        if isinstance(node, ast.Call) and not node.keywords:
            found = self.named_by(node.func)
            if inspect.isgeneratorfunction(found) and found.__code__.co_argcount == len(node.args):
                return found, node.args
        raise self.error("expected a generator, called by name with all its positional arguments", node)

    def visit_Expr(self, statement: ast.Expr) -> ast.AST:
        match statement.value:
            case ast.Yield(ast.Call(ast.Attribute(simulation, "tell"), [actor, news], [])):
                return self._call(tell, [simulation, actor, news], statement)
            case ast.Yield(ast.Call(ast.Attribute(ast.Name(), "start"), [life], [])):
                process, arguments = self.called_by(life)
                if process in PROCESSES.values():
                    return self._call(translate(process)[0], arguments, statement)
            case ast.YieldFrom(call):
                generator, arguments = self.called_by(call)
                waits = any(map(_waits, _Generator(generator).body))
                return statement if waits else self._call(_as_function(generator), arguments, statement)
        return self.generic_visit(statement)

    def visit_Yield(self, node: ast.Yield) -> ast.AST:
        match node.value:
            case ast.Call(ast.Attribute(ast.Name(), "wait" | "wait_until")):
                return self.generic_visit(node)
        allowed = "wait, wait_until and, as statements, tell and the start of a @process"
        raise self.error(f"a process can yield only {allowed}", node)

    def visit_YieldFrom(self, node: ast.YieldFrom) -> ast.AST:
        raise self.error("`yield from` has no value, and must be a statement", node)

    def visit_Return(self, node: ast.Return) -> ast.AST:
        if node.value:
            raise self.error("a generator can't return a value; keep it on the actor", node)
        return node

    def _call(self, function: Function, arguments: list[ast.expr], statement: ast.Expr) -> ast.AST:
        if any(map(_waits, arguments)):
            raise self.error("an argument can't yield", statement)
        self.hands_over = True
        self.names[name := f"{function.__name__}{RESERVED}{id(function)}"] = function
        return ast.copy_location(ast.Expr(ast.Call(ast.Name(name, ast.Load()), arguments, [])), statement)

    def define(self, prefix: str, hints: dict[str, Any], body: list[ast.stmt]) -> Function:
        """A rule with this generator's globals."""
        name = f"{prefix}_{self.function.__name__.lstrip('_')}"
        tree: Any = ast.parse(f"def {name}({', '.join(hints)}): pass")
        tree.body[0].body = body
        made: dict[str, Function] = {}
        exec(compile(ast.fix_missing_locations(tree), self.function.__code__.co_filename, "exec"), self.names, made)
        function = made[name]
        function.__annotations__ = hints | {"return": None}
        RULES[function] = RULES.get(self.function, True)
        TRANSLATED.add(function)
        return function


@dataclass(frozen=True)
class _Exits:
    """Where `break`, `continue` and `return` lead from some statements."""

    source: _Generator
    broken: int = -1
    continued: int = -1
    returned: int = -1


class _Blocks:
    """A generator's statements, cut into numbered blocks at each wait, with jumps between them."""

    def __init__(self, source: _Generator, timed: bool) -> None:
        self.blocks: list[list[ast.stmt]] = [[]]
        self.resumptions: list[int] = []
        self.actor, self.timed, self.names = source.parameters[1], timed, source.names
        self.local_names = assigned(source.body)

    def machine(self, entries: list[int], first: str) -> list[ast.stmt]:
        """The blocks that can be reached from some, each after those that lead to it.

        A jump forward then falls through to its block, and only a jump back goes round the loop.
        """
        order: list[int] = []
        seen: set[int] = set()

        def visit(block: int) -> None:
            if block not in seen:
                seen.add(block)
                for following in jumps_from(self.blocks[block]):
                    visit(following)
                order.insert(0, block)

        for entry in entries:
            visit(entry)
        cases: list[ast.stmt] = [
            ast.If(ast.parse(f"{BLOCK} == {n}", mode="eval").body, self.blocks[n], []) for n in order
        ]
        loops = any(order.index(to) <= place for place, n in enumerate(order) for to in jumps_from(self.blocks[n]))
        running = ast.parse(f"{BLOCK} >= 0", mode="eval").body
        return [*_code(f"{BLOCK} = {first}"), *([ast.While(running, cases, [])] if loops else cases)]

    def shorten_jumps(self) -> None:
        """Replace each jump to a block that goes straight on to a wait by a copy of that block."""
        for _ in range(_SHORTENINGS):
            for block in self.blocks:
                branch = block[-1] if block and isinstance(block[-1], ast.If) else None
                for tail in (branch.body, branch.orelse) if branch else (block,):
                    target = next(jumps_from(tail[-1:]), None) if isinstance(tail[-1], ast.Assign) else None
                    if target is not None and self._is_short(self.blocks[target]) and self.blocks[target] is not block:
                        tail[-1:] = deepcopy(self.blocks[target])

    @staticmethod
    def _is_short(block: list[ast.stmt]) -> bool:
        only_jumps = len(block) == 1 and isinstance(block[0], ast.Assign)
        return only_jumps or (len(block) <= 3 and isinstance(block[-1], ast.Return))

    def finish(self, at: int) -> None:
        self.blocks[at] += self._suspension(_FINISHED)

    def add(self, statements: list[ast.stmt], at: int, exits: _Exits) -> int:
        """Add statements to the block `at`. Returns the block in which they end."""
        for statement in statements:
            at = self._add(statement, at, exits)
        return at

    def _add(self, statement: ast.stmt, at: int, exits: _Exits) -> int:
        match statement:
            case ast.Break() | ast.Continue() | ast.Return():
                self.blocks[at] += self._exit(statement, exits)
                return self._new()
            case ast.If() if _waits(statement) or _has(statement, ast.Break, ast.Continue, ast.Return):
                return self._branch(statement, at, exits)
            case ast.While(orelse=[]) if _waits(statement) or _has(statement, ast.Return):
                head, after = self._new(), self._new()
                self.blocks[at] += _jump(head)
                body: list[ast.stmt] = [ast.If(statement.test, statement.body, [ast.Break()])]
                self.blocks[self.add(body, head, replace(exits, broken=after, continued=head))] += _jump(head)
                return after
            case ast.Expr(ast.Yield() as wait) | ast.Assign(value=ast.Yield() as wait):
                return self._wait(wait, getattr(statement, "targets", []), at, exits)
            case ast.Expr(ast.YieldFrom() as call):
                return self._copy_in(call, at, exits)
        if _waits(statement) or _has(statement, ast.Return):
            places = "as a statement, as an assignment's value, or first in a test, and within only `if` and `while`"
            raise exits.source.error(f"a process can wait or return only {places}", statement)
        self.blocks[at].append(statement)
        return at

    def _branch(self, statement: ast.If, at: int, exits: _Exits) -> int:
        test = statement.test
        if isinstance(test, ast.Compare) and isinstance(test.left, ast.Yield):
            at = self._wait(test.left, [], at, exits)
            test.left = ast.Name(_NEWS, ast.Load())
        if _waits(test):
            raise exits.source.error("a test can wait only as in `(yield actor.wait()) == NEWS`", test)
        yes = self._new()
        ends = [self.add(statement.body, yes, exits)]
        no = self._new()
        ends.append(self.add(statement.orelse, no, exits))
        after = self._new()
        constant = isinstance(test, ast.Constant) and test.value
        self.blocks[at] += _jump(yes) if constant else [ast.If(test, _jump(yes), _jump(no))]
        for end in ends:
            self.blocks[end] += _jump(after)
        return after

    def _wait(self, wait: ast.Yield, targets: list[ast.expr], at: int, exits: _Exits) -> int:
        call: Any = wait.value
        if call.func.value.id != self.actor:
            raise exits.source.error(f"a process waits on its own actor, which is `{self.actor}`", wait)
        if _waits(call) or any(map(_waits, targets)):
            raise exits.source.error("a statement can wait only once", wait)
        after = self._new()
        self.resumptions.append(after)
        self.blocks[at] += self._suspension(after, self._alarm_of(call, exits.source))
        self.blocks[after] += [ast.Assign(targets, ast.Name(_NEWS, ast.Load()))] if targets else []
        return after

    def _alarm_of(self, wait: Any, source: _Generator) -> tuple[str, str]:
        """The time at which it rings, and whether it is urgent."""
        given = [ast.unparse(argument) for argument in (*wait.args, *(keyword.value for keyword in wait.keywords))]
        if wait.func.attr == "wait" and not given:
            return _NO_ALARM
        in_order = [keyword.arg for keyword in wait.keywords] == ["time", "urgent"][len(wait.args) : len(given)]
        if wait.func.attr == "wait_until" and self.timed and len(given) in (1, 2) and in_order:
            return given[0], [*given, "False"][1]
        raise source.error("expected `wait()`, or a TimedActor's `wait_until(time, urgent)` in that order", wait)

    def _suspension(self, resume_at: int, alarm: tuple[str, str] = _NO_ALARM) -> list[ast.stmt]:
        setting = f"set_alarm__({self.actor}, {', '.join(alarm)})\n" if self.timed else ""
        return _code(f"{setting}{self.actor}.resume_at = {resume_at}\nreturn")

    def _copy_in(self, call: ast.YieldFrom, at: int, exits: _Exits) -> int:
        generator, arguments = exits.source.called_by(call.value)
        inner, after = _Generator(generator), self._new()
        if not all(isinstance(argument, ast.Name) for argument in arguments):
            raise exits.source.error("a sub-generator that waits takes only plain names as arguments", call)
        own = {name: f"{name}{RESERVED}{after}" for name in assigned(inner.body)}
        renamed = dict(zip(inner.parameters, map(ast.unparse, arguments), strict=True)) | own
        self.local_names |= {*own.values()}
        for node in _names(inner.body):
            if node.id not in renamed and node.id in inner.names:  # a global, which may be another module's
                renamed[node.id] = f"{node.id}{RESERVED}{after}"
                self.names[renamed[node.id]] = inner.names[renamed[node.id]] = inner.names[node.id]
            node.id = renamed.get(node.id, node.id)
        self.blocks[self.add(inner.body, at, _Exits(inner, returned=after))] += _jump(after)
        return after

    def _exit(self, statement: ast.Break | ast.Continue | ast.Return, exits: _Exits) -> list[ast.stmt]:
        if not isinstance(statement, ast.Return):
            return _jump(exits.broken if isinstance(statement, ast.Break) else exits.continued)
        return self._suspension(_FINISHED) if exits.returned < 0 else _jump(exits.returned)

    def _new(self) -> int:
        self.blocks.append([])
        return len(self.blocks) - 1


def _jump(block: int) -> list[ast.stmt]:
    return _code(f"{BLOCK} = {block}")


def _names(statements: list[ast.stmt]) -> Iterator[ast.Name]:
    return (node for statement in statements for node in ast.walk(statement) if isinstance(node, ast.Name))


def _code(text: str) -> list[ast.stmt]:
    return ast.parse(text).body


def _has(node: ast.AST, *kinds: type) -> bool:
    return any(isinstance(part, kinds) for part in ast.walk(node))


def _waits(node: ast.AST) -> bool:
    return _has(node, ast.Yield, ast.YieldFrom)
