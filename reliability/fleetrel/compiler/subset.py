"""The syntax and the names that rules and processes may use. All else is refused. `arithmetic` checks their types."""

import ast
import builtins
import inspect
import math
import textwrap
from collections.abc import Callable
from types import ModuleType
from typing import Any

from fleetrel.compiler.errors import CompileError
from fleetrel.compiler.lifetimes import assigned, read_before_set
from fleetrel.compiler.primitives import STAND_INS
from fleetrel.kernel.rules import RULES

Function = Callable[..., Any]

REAL_FUNCTIONS = (math.sqrt, math.exp, math.expm1, math.log, math.log1p, math.cos, math.sin)
ROUNDINGS = (int, math.floor, math.ceil)
NUMERIC_FUNCTIONS = (
    *REAL_FUNCTIONS,
    *ROUNDINGS,
    *(abs, bool, float, max, min, range, math.isfinite, math.isinf, math.isnan),
)
RESERVED = "__"
"""In the names that the compiler makes up, and in no others."""

_METHODS = {"append": 1, "pop": 0, "clear": 0, "take": 0}  # and how many arguments each takes
_NUMBERS = (bool, int, float)
_SYNTAX = (
    *(ast.Assign, ast.AugAssign, ast.Expr, ast.Pass, ast.Return, ast.If, ast.While, ast.For, ast.Break, ast.Continue),
    *(ast.Name, ast.Attribute, ast.Subscript, ast.Tuple, ast.Load, ast.Store),
    *(ast.BoolOp, ast.And, ast.Or, ast.IfExp, ast.UnaryOp, ast.Not, ast.USub),
    *(ast.BinOp, ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow),
    *(ast.BitAnd, ast.BitOr, ast.BitXor, ast.RShift),
    *(ast.Compare, ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE),
)


class Source:
    """A rule's or a generator's statements, which are known to lie in the subset."""

    def __init__(self, function: Function, *, generator: bool) -> None:
        self.function, self._generator = function, generator
        self.names = vars(builtins) | function.__globals__
        definition = self._definition()
        self.parameters, self.body = [parameter.arg for parameter in definition.args.args], definition.body
        self._locals = assigned(self.body) | {*self.parameters}
        self._check_variables()
        self._check(*self.body)
        if unset := (read_before_set([self.body], 0) & self._locals) - {*self.parameters}:
            raise self.error(f"`{min(unset)}` may be read before it is set")

    def error(self, message: str, node: ast.AST | None = None) -> CompileError:
        code = self.function.__code__
        return CompileError(f"{code.co_filename}:{getattr(node, 'lineno', code.co_firstlineno)}: {message}")

    def named_by(self, node: ast.AST) -> Any:
        """What a global, or a module's attribute, holds. None for any other expression."""
        match node:
            case ast.Name(name) if name not in self._locals:
                return self.names.get(name)
            case ast.Attribute(owner, name) if isinstance(module := self.named_by(owner), ModuleType):
                return getattr(module, name, None)
        return None

    def _definition(self) -> ast.FunctionDef:
        code = self.function.__code__
        try:
            lines, first = inspect.getsourcelines(code)
            tree = ast.increment_lineno(ast.parse(textwrap.dedent("".join(lines))), first - 1).body[0]
        except (OSError, SyntaxError):
            raise self.error(f"the source of {code.co_name} can't be read") from None
        match tree:
            case ast.FunctionDef(args=ast.arguments([], parameters, None, [], [], None, [])) if not code.co_freevars:
                if tree.returns and all(parameter.annotation for parameter in parameters):
                    return tree
        raise self.error(f"{code.co_name} must be an annotated `def` with no defaults, `*`, `/` or closure")

    def _check_variables(self) -> None:
        if reserved := [name for name in self._locals if RESERVED in name]:
            raise self.error(f"`{min(reserved)}` has a double underscore, which is kept for the compiler")
        if self._generator and (changed := assigned(self.body) & {*self.parameters}):
            raise self.error(f"a generator can't assign to its parameter `{min(changed)}`; copy it to a local")

    def _check(self, *nodes: ast.AST) -> None:
        for node in nodes:
            self._check(*self._parts_of(node))

    def _parts_of(self, node: ast.AST) -> list[Any]:
        """Those that are left to check, if the node itself is allowed."""
        if (value := self.named_by(node)) is not None or isinstance(node, ast.Constant):
            if type(node.value if isinstance(node, ast.Constant) else value) in (*_NUMBERS, type(None)):
                return []
            raise self.error(f"`{ast.unparse(node)}` isn't a bool, an int or a float", node)
        match node:
            case ast.Expr(ast.Constant(str())) | ast.Raise(ast.Call(_, [ast.Constant(str())], []), None):
                return []
            case ast.Assert(part, None | ast.Constant(str())):
                return [part]
            case ast.Compare(part, [ast.Is() | ast.IsNot()], [ast.Constant(None)]):
                return [part]
            case ast.AnnAssign(target, _, ast.expr() as part):
                return [target, part]
            case ast.Call(_, arguments, []) if self._is_callable(node):
                return arguments if self.named_by(node.func) else [node.func, *arguments]
            case ast.Yield() | ast.YieldFrom() if self._generator:
                return self._parts_yielded(node.value)
        return self._plain_parts_of(node)

    def _plain_parts_of(self, node: ast.AST) -> list[Any]:
        match node:
            case ast.Subscript(slice=ast.UnaryOp(ast.USub())):
                raise self.error("a negative index can't be compiled; count from the start", node)
            case ast.For(orelse=[_, *_]) | ast.While(orelse=[_, *_]):
                raise self.error("a loop's `else` can't be compiled", node)
        parts = list(ast.iter_child_nodes(node))
        operators = [part for part in parts if not hasattr(part, "lineno")]
        if not all(isinstance(part, _SYNTAX) for part in (node, *operators)):
            text = ast.unparse(node).splitlines()[0]
            raise self.error(f"`{text}` is outside the subset of Python that can be compiled", node)
        return parts

    def _is_callable(self, call: ast.Call) -> bool:
        if (function := self.named_by(call.func)) is not None:
            return function in (len, *NUMERIC_FUNCTIONS, *RULES, *STAND_INS)
        return isinstance(call.func, ast.Attribute) and _METHODS.get(call.func.attr) == len(call.args)

    def _parts_yielded(self, call: ast.expr | None) -> list[Any]:
        """Its arguments. `resumable` checks what is called."""
        match call:
            case ast.Call(ast.Attribute(_, "start"), [life]):
                return self._parts_yielded(life)
            case ast.Call(_, arguments, keywords):
                return [*arguments, *(keyword.value for keyword in keywords)]
        return []
