"""Turns a process into two plain functions: one runs it to its first wait, and one goes on from its last.

The generator is cut into numbered blocks at each wait. A wait stores the next block's number on the actor, and
returns. Telling and starting another process are plain calls. A sub-generator that waits is copied in, and one that
doesn't becomes a plain function.
"""

import ast
import inspect
import textwrap
from collections.abc import Callable
from functools import cache
from math import inf
from typing import Any, get_type_hints

from fleetrel.compiler.blocks import NEWS, Blocks, Exits, waits
from fleetrel.compiler.errors import CompileError
from fleetrel.compiler.lifetimes import read_before_set
from fleetrel.kernel.processes import PROCESSES, TimedActor, set_alarm
from fleetrel.kernel.rules import RULES

Function = Callable[..., Any]
_WAITS = ("wait", "wait_until")


def tell(simulation: Any, actor: Any, news: int) -> None:
    """Stands for the function that resumes the process of whatever class the actor has."""
    raise NotImplementedError


def ring(simulation: Any, actor: Any, news: int) -> None:
    """As `tell`, from the main loop. The process is copied in there, even if it isn't `inline`."""
    raise NotImplementedError


@cache
def translate(process: Function) -> tuple[Function, Function]:
    """`start(simulation, actor)` and `resume(simulation, actor, news)`."""
    source, hints = Source(process), dict(list(get_type_hints(process).items())[:2])
    blocks = Blocks(source, timed=issubclass(list(hints.values())[1], TimedActor))
    if source.hands_over and not blocks.timed:
        raise source.error("only the process of a TimedActor can tell or start another")
    blocks.finish(blocks.add(source.body, 0, Exits(source)))
    for block in blocks.resumptions:
        if lost := read_before_set(blocks.blocks, block) & blocks.local_names:
            name = min(lost).partition("__")[0]
            raise source.error(f"`{name}` is read after a wait, which a local can't outlast; keep it on the actor")
    blocks.shorten_jumps()
    start = source.define("start", hints, blocks.machine([0], "0"), blocks.names)
    resumed = blocks.machine(blocks.resumptions, f"{blocks.actor}.resume_at")
    return start, source.define("resume", hints | {NEWS: int}, resumed, blocks.names)


@cache
def _as_function(generator: Function) -> Function:
    source, hints = Source(generator), get_type_hints(generator)
    del hints["return"]
    return source.define("run", hints, source.body, source.names)


class Source(ast.NodeTransformer):
    """A generator's statements, with each yield that isn't a wait turned into a call."""

    def __init__(self, generator: Function) -> None:
        lines, first = inspect.getsourcelines(generator)
        tree = ast.increment_lineno(ast.parse(textwrap.dedent("".join(lines))), first - 1).body[0]
        assert isinstance(tree, ast.FunctionDef)
        self.generator, self.parameters = generator, [each.arg for each in tree.args.args]
        self.names = generator.__globals__ | {"_tell": tell, "_set_alarm": set_alarm, "_never": inf}
        self.hands_over = False
        self.body: list[ast.stmt] = self.visit(tree).body

    def error(self, message: str, node: ast.AST | None = None) -> CompileError:
        code = self.generator.__code__
        return CompileError(f"{code.co_filename}:{getattr(node, 'lineno', code.co_firstlineno)}: {message}")

    def called_by(self, node: ast.AST) -> tuple[Function, list[ast.expr]]:
        """The generator that a call names, and its arguments."""
        if isinstance(node, ast.Call) and not node.keywords:
            name, *attributes = ast.unparse(node.func).split(".")
            found: Any = self.names.get(name)
            for attribute in attributes:
                found = getattr(found, attribute, None)
            if inspect.isgeneratorfunction(found):
                return found, node.args
        raise self.error("expected a generator, called by name with positional arguments", node)

    def visit_Yield(self, node: ast.Yield) -> ast.AST:
        match node.value:
            case ast.Call(ast.Attribute(simulation, "tell"), [actor, news], []):
                return self._call(tell, [simulation, actor, news], node)
            case ast.Call(ast.Attribute(_, "start"), [life], []):
                process, arguments = self.called_by(life)
                if process in PROCESSES.values():
                    return self._call(translate(process)[0], arguments, node)
            case ast.Call(ast.Attribute(ast.Name(), name)) if name in _WAITS:
                return node
        raise self.error("a process can yield only wait, wait_until, tell, or the start of a @process", node)

    def visit_YieldFrom(self, node: ast.YieldFrom) -> ast.AST:
        generator, arguments = self.called_by(node.value)
        return node if any(map(waits, Source(generator).body)) else self._call(_as_function(generator), arguments, node)

    def _call(self, function: Function, arguments: list[ast.expr], node: ast.AST) -> ast.AST:
        self.hands_over = True
        self.names[name := f"_{function.__name__}_{id(function)}"] = function
        return ast.copy_location(ast.Call(ast.Name(name, ast.Load()), arguments, []), node)

    def define(self, prefix: str, hints: dict[str, Any], body: list[ast.stmt], names: dict[str, Any]) -> Function:
        name = f"{prefix}_{self.generator.__name__.lstrip('_')}"
        tree: Any = ast.parse(f"def {name}({', '.join(hints)}): pass")
        tree.body[0].body = body
        exec(compile(ast.fix_missing_locations(tree), self.generator.__code__.co_filename, "exec"), names)
        function: Function = names[name]
        function.__annotations__ = hints | {"return": None}
        RULES[function] = RULES.get(self.generator, True)
        return function
