"""A generator's statements, cut into numbered blocks at each wait, with jumps between them."""

import ast
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from fleetrel.compiler.lifetimes import BLOCK, jumps_from

if TYPE_CHECKING:
    from fleetrel.compiler.resumable import Source

NEWS = "_news"
"""The variable that holds what a process was told."""
_SHORTENINGS = 6


@dataclass(frozen=True)
class Exits:
    """Where `break`, `continue` and `return` lead from some statements."""

    source: "Source"
    broken: int = -1
    continued: int = -1
    returned: int = -1
    result: list[ast.expr] = field(default_factory=list)


class Blocks:
    def __init__(self, source: "Source", timed: bool) -> None:
        self.blocks: list[list[ast.stmt]] = [[]]
        self.resumptions: list[int] = []
        self.actor, self.timed, self.names = source.parameters[1], timed, source.names
        self.local_names = _assigned(source.body)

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
        self.blocks[at] += self._suspension(-1, None)

    def add(self, statements: list[ast.stmt], at: int, exits: Exits) -> int:
        """Add statements to the block `at`. Returns the block in which they end."""
        for statement in statements:
            at = self._add(statement, at, exits)
        return at

    def _add(self, statement: ast.stmt, at: int, exits: Exits) -> int:
        match statement:
            case ast.Break() | ast.Continue() | ast.Return():
                self.blocks[at] += self._exit(statement, exits)
                return self._new()
            case ast.If() if waits(statement) or _has(statement, ast.Break, ast.Continue, ast.Return):
                return self._branch(statement, at, exits)
            case ast.While(orelse=[]) if waits(statement) or _has(statement, ast.Return):
                head, after = self._new(), self._new()
                self.blocks[at] += _jump(head)
                body: list[ast.stmt] = [ast.If(statement.test, statement.body, [ast.Break()])]
                self.blocks[self.add(body, head, replace(exits, broken=after, continued=head))] += _jump(head)
                return after
            case ast.Expr(ast.Yield() as wait) | ast.Assign(value=ast.Yield() as wait):
                return self._wait(wait, getattr(statement, "targets", []), at, exits)
            case ast.Expr(ast.YieldFrom() as call) | ast.Assign(value=ast.YieldFrom() as call):
                return self._copy_in(call, getattr(statement, "targets", []), at, exits)
        if waits(statement) or _has(statement, ast.Return):
            places = "as a statement, as an assignment's value, or first in a test, and within only `if` and `while`"
            raise exits.source.error(f"a process can wait or return only {places}", statement)
        self.blocks[at].append(statement)
        return at

    def _branch(self, statement: ast.If, at: int, exits: Exits) -> int:
        test = statement.test
        if isinstance(test, ast.Compare) and isinstance(test.left, ast.Yield):
            at = self._wait(test.left, [], at, exits)
            test.left = ast.Name(NEWS, ast.Load())
        if waits(test):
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

    def _wait(self, wait: ast.Yield, targets: list[ast.expr], at: int, exits: Exits) -> int:
        call: Any = wait.value
        if call.func.value.id != self.actor:
            raise exits.source.error(f"a process waits on its own actor, which is `{self.actor}`", wait)
        after = self._new()
        self.resumptions.append(after)
        self.blocks[at] += self._suspension(after, call if call.func.attr == "wait_until" else None)
        self.blocks[after] += [ast.Assign(targets, ast.Name(NEWS, ast.Load()))] if targets else []
        return after

    def _suspension(self, resume_at: int, until: ast.Call | None) -> list[ast.stmt]:
        given = [*until.args, *(keyword.value for keyword in until.keywords)] if until else []
        time, urgent = [*map(ast.unparse, given), "False"][:2] if given else ("_never", "False")
        alarm = f"_set_alarm({self.actor}, {time}, {urgent})\n" if self.timed else ""
        return _code(f"{alarm}{self.actor}.resume_at = {resume_at}\nreturn")

    def _copy_in(self, call: ast.YieldFrom, targets: list[ast.expr], at: int, exits: Exits) -> int:
        generator, arguments = exits.source.called_by(call.value)
        inner, after = type(exits.source)(generator), self._new()
        if not all(isinstance(argument, ast.Name) for argument in arguments):
            raise exits.source.error("a sub-generator that waits takes only plain names as arguments", call)
        own = {name: f"{name}__{after}" for name in _assigned(inner.body)}
        renamed = dict(zip(inner.parameters, map(ast.unparse, arguments), strict=True)) | own
        self.local_names |= {*own.values()}
        for node in _names(inner.body):
            if node.id not in renamed and node.id in inner.names:  # a global, which may be another module's
                renamed[node.id] = f"{node.id}__{after}"
                self.names[renamed[node.id]] = inner.names[renamed[node.id]] = inner.names[node.id]
            node.id = renamed.get(node.id, node.id)
        self.blocks[self.add(inner.body, at, Exits(inner, returned=after, result=targets))] += _jump(after)
        return after

    def _exit(self, statement: ast.Break | ast.Continue | ast.Return, exits: Exits) -> list[ast.stmt]:
        if not isinstance(statement, ast.Return):
            return _jump(exits.broken if isinstance(statement, ast.Break) else exits.continued)
        if exits.returned < 0:
            return self._suspension(-1, None)
        value = statement.value or ast.Constant(None)
        return [ast.Assign(exits.result, value) if exits.result else ast.Expr(value), *_jump(exits.returned)]

    def _new(self) -> int:
        self.blocks.append([])
        return len(self.blocks) - 1


def _jump(block: int) -> list[ast.stmt]:
    return _code(f"{BLOCK} = {block}")


def _names(statements: list[ast.stmt]) -> Iterator[ast.Name]:
    return (node for statement in statements for node in ast.walk(statement) if isinstance(node, ast.Name))


def _assigned(statements: list[ast.stmt]) -> set[str]:
    return {node.id for node in _names(statements) if isinstance(node.ctx, ast.Store)}


def _code(text: str) -> list[ast.stmt]:
    return ast.parse(text).body


def _has(node: ast.AST, *kinds: type) -> bool:
    return any(isinstance(each, kinds) for each in ast.walk(node))


def waits(node: ast.AST) -> bool:
    return _has(node, ast.Yield, ast.YieldFrom)
