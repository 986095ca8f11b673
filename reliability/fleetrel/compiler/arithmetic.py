"""Holds compiled numbers to Python's meaning, as Numba emits each typed instruction.

An operation or a conversion that could give another value is refused. One on which Python would raise, or would need
more than 64 bits, gets a check that raises.
"""

import math
import operator
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from llvmlite.ir import DoubleType
from numba import types
from numba.core import compiler, ir, lowering
from numba.core.compiler_machinery import register_pass
from numba.core.typed_passes import NativeLowering

from fleetrel.compiler.bridge import WORD, ItemsType, require, require_if_checked
from fleetrel.compiler.errors import CompileError
from fleetrel.compiler.subset import NUMERIC_FUNCTIONS, REAL_FUNCTIONS, ROUNDINGS

BOOL, INT, FLOAT, BITS = "bool", "int", "float", "Bits"
SHIFTED = "shifted Bits"  # `bits >> 11`, which also fits an int
UNMASKED = "unmasked Bits"  # a sum, difference or product, of which Python keeps more than 64 bits until it is masked

_KINDS = {types.boolean: BOOL, types.int64: INT, types.float64: FLOAT, types.uint64: BITS}
_HELD_BY = {
    BOOL: (BOOL,),
    INT: (BOOL, INT, SHIFTED),
    FLOAT: (BOOL, INT, SHIFTED, FLOAT),
    BITS: (BOOL, INT, SHIFTED, BITS),
}
_OVERFLOWING = {operator.add: "sadd", operator.sub: "ssub", operator.mul: "smul"}
_COMPARISONS = (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge)
_EXACT_IN_FLOAT, _INT_LIMIT = 2**53, 2**63
_DOUBLE = DoubleType()
_OVERFLOWS_EXP = (math.nextafter(math.log(sys.float_info.max), math.inf), sys.float_info.max)
_RAISES_WITHIN = {
    math.sqrt: (-math.inf, -math.ulp(0.0)),
    math.log: (-math.inf, 0.0),
    math.log1p: (-math.inf, -1.0),
    math.exp: _OVERFLOWS_EXP,
    math.expm1: _OVERFLOWS_EXP,
}
"""A check of the argument, unlike one of the result, lets LLVM drop a call whose result isn't used."""


def _suits_bits(function: Any, kinds: list[str]) -> bool:
    kinds = [BITS if kind == SHIFTED else kind for kind in kinds]
    if function is operator.rshift:
        return kinds == [BITS, INT]
    if function in _OVERFLOWING:
        return {*kinds} <= {BITS, UNMASKED}
    if function is operator.and_:
        return {*kinds} in ({BITS}, {BITS, UNMASKED})
    return function in (operator.or_, operator.xor, *_COMPARISONS) and {*kinds} == {BITS}


def _suits_numbers(function: Any, kinds: list[str]) -> bool:
    if function is operator.pow:  # Numba multiplies out a whole power, which rounds otherwise
        return kinds == [FLOAT, FLOAT]
    if function is range:
        return {*kinds} == {INT}
    if function in (operator.neg, abs):
        return kinds in ([INT], [FLOAT])
    return {*kinds} <= {*_HELD_BY[FLOAT]} and (function not in REAL_FUNCTIONS or len(kinds) == 1)


class _Lower(lowering.Lower):
    def pre_lower(self) -> None:
        super().pre_lower()
        self._assigned: dict[str, list[Any]] = defaultdict(list)
        for block in self.blocks.values():
            for assignment in block.find_insts(ir.Assign):
                self._assigned[assignment.target.name].append(assignment.value)

    def lower_inst(self, instruction: Any) -> None:
        match instruction:
            case ir.SetAttr():
                self._convert(instruction.value, self.fndesc.calltypes[instruction].args[1])
            case ir.SetItem() | ir.StaticSetItem():
                self._convert(instruction.value, self.fndesc.calltypes[instruction].args[2])
            case ir.Branch():
                self._check_operands(bool, [instruction.cond], types.boolean)
        super().lower_inst(instruction)

    def lower_assign(self, target: Any, assignment: Any) -> Any:
        value = assignment.value
        is_returned = getattr(value, "op", None) == "cast"
        if is_returned or isinstance(value, ir.Var):
            self._convert(value.value if is_returned else value, target, local=not is_returned)
            return super().lower_assign(target, assignment)
        own = self._own_type(value, target)
        result = super().lower_assign(own, assignment)
        self._check_conversion(result, own, self._kind(own, [value]), target, local=True)
        return self.context.cast(self.builder, result, own, target)

    def _own_type(self, value: Any, target: Any) -> Any:
        """That of an assignment's right side. Its variable's is wider if that is given other types too."""
        if isinstance(value, ir.Arg):
            return self.typeof(f"arg.{value.name}")
        if isinstance(value, ir.Expr):
            signature = self.fndesc.calltypes.get(value)
            if value.op == "getattr":
                return self.context.typing_context.resolve_getattr(self.typeof(value.value.name), value.attr)
            return signature.return_type if signature else target
        is_number = isinstance(value.value, int | float)
        return self.context.typing_context.resolve_value_type(value.value) if is_number else target

    def lower_expr(self, result_type: Any, expression: Any) -> Any:
        function, operands = self._operation(expression)
        if function is None:
            self._check_other(expression)
            return super().lower_expr(result_type, expression)
        self._check_operands(function, operands, result_type)
        self._guard_operands(function, operands, result_type)
        result = super().lower_expr(result_type, expression)
        if function in (*REAL_FUNCTIONS, operator.pow) and function not in _RAISES_WITHIN:
            self._guard_real_result(result, self._values(operands, types.float64))
        return result

    def _operation(self, expression: Any) -> tuple[Any, list[Any]]:
        """The operator or numeric function that an expression applies, if any, and to what."""
        match getattr(expression, "op", None):
            case "binop" if expression.fn not in (operator.is_, operator.is_not):
                return expression.fn, [expression.lhs, expression.rhs]
            case "inplace_binop":
                return expression.immutable_fn, [expression.lhs, expression.rhs]
            case "unary":
                return expression.fn, [expression.value]
            case "call" if (key := getattr(self.typeof(expression.func.name), "typing_key", None)) in NUMERIC_FUNCTIONS:
                return key, expression.args
        return None, []

    def _kind(self, numba_type: Any, values: Sequence[Any]) -> str:
        """Of a variable that is given these values."""
        kind = _KINDS.get(types.unliteral(numba_type), str(numba_type))
        if kind != BITS or not values:
            return kind
        operations = [self._operation(value) for value in values]
        if any(function in _OVERFLOWING for function, _ in operations):
            return UNMASKED
        shifted = all(function is operator.rshift and self._constant(pair[1]) > 0 for function, pair in operations)
        return SHIFTED if shifted else BITS

    def _kind_of(self, variable: Any) -> str:
        return self._kind(self.typeof(variable.name), list(self._origins(variable.name, set())))

    def _origins(self, name: str, seen: set[str]) -> Iterator[Any]:
        """The values that a variable is given, by way of any others."""
        seen.add(name)
        for value in self._assigned[name]:
            if not isinstance(value, ir.Var):
                yield value
            elif value.name not in seen:
                yield from self._origins(value.name, seen)

    def _constant(self, variable: Any) -> int:
        """0 unless it is one."""
        return getattr(self.typeof(variable.name), "literal_value", 0)

    def _values(self, variables: Sequence[Any], numba_type: Any) -> list[Any]:
        return [self._cast_var(variable, numba_type) for variable in variables]

    def _error(self, message: str) -> CompileError:
        return CompileError(f"{self.loc.filename}:{self.loc.line}: {message}")

    def _check_operands(self, function: Any, operands: Sequence[Any], result_type: Any) -> None:
        kinds = [self._kind_of(operand) for operand in operands]
        result = self._kind(result_type, [])
        on_bits = result in (BITS, BOOL) and _suits_bits(function, kinds)
        on_numbers = (result in (BOOL, INT, FLOAT) or function is range) and _suits_numbers(function, kinds)
        if not (on_bits or on_numbers):
            raise self._error(f"`{function.__name__}` of {' and '.join(kinds)} can't be compiled to mean the same")

    def _check_other(self, expression: Any) -> None:
        match expression.op:
            case "call":
                parameters = self.fndesc.calltypes[expression].args  # an exception's class has none
                for argument, declared in zip(expression.args, parameters, strict=False):
                    self._convert(argument, declared)
            case "getitem" if not isinstance(self.typeof(expression.value.name), ItemsType):
                raise self._error("only a list, or a field's tuple, takes a computed index")
            case _ if UNMASKED in map(self._kind_of, expression.list_vars()):
                raise self._error(f"{UNMASKED} can only be masked, with `& (2**64 - 1)`")

    def _convert(self, variable: Any, target: Any, local: bool = False) -> None:
        value, given = self.loadvar(variable.name), self.typeof(variable.name)
        self._check_conversion(value, given, self._kind_of(variable), target, local)

    def _check_conversion(self, value: Any, given: Any, kind: str, target: Any, local: bool = False) -> None:
        """A value that goes to a `local` variable may yet be masked."""
        if isinstance(given, types.BaseTuple) and isinstance(target, types.BaseTuple):
            for index, (item, held_as) in enumerate(zip(given, target, strict=True)):
                self._check_conversion(self.builder.extract_value(value, index), item, self._kind(item, []), held_as)
            return
        if isinstance(target, types.Optional) and target.type in _KINDS:
            raise self._error("only a record can be None")
        wanted = self._kind(target, [])
        if wanted in _HELD_BY and kind not in _HELD_BY[wanted] and not (local and wanted == BITS):
            raise self._error(f"{kind} is used as {wanted}, which would change its value")
        if (kind, wanted) == (INT, BITS):
            self._require(self.builder.icmp_signed(">=", value, WORD(0)), OverflowError, "Bits can't be negative")
        elif kind in (INT, SHIFTED) and wanted == FLOAT:
            self._guard_exactness(value)

    def _guard_operands(self, function: Any, operands: Sequence[Any], result_type: Any) -> None:
        builder, kinds = self.builder, [self._kind_of(operand) for operand in operands]
        if FLOAT in kinds or function is operator.truediv:
            for operand in operands:
                self._convert(operand, types.float64)
        if function in ROUNDINGS and kinds == [FLOAT]:
            fits = self._is_under(self._cast_var(operands[0], types.float64), _INT_LIMIT)
            self._require(fits, OverflowError, "an infinite, undefined or vast float is made an int")
        elif function in _RAISES_WITHIN:
            argument, (low, high) = self._cast_var(operands[0], types.float64), map(_DOUBLE, _RAISES_WITHIN[function])
            fits = builder.or_(builder.fcmp_unordered("<", argument, low), builder.fcmp_unordered(">", argument, high))
            self._require(fits, ValueError, "math domain or range error")
        elif function is operator.rshift:
            fits = builder.icmp_unsigned("<", self._cast_var(operands[1], types.int64), WORD(64))
            self._require(fits, OverflowError, "a shift must be by 0 to 63 bits")
        elif function in _OVERFLOWING and result_type == types.int64:
            outcome = getattr(builder, f"{_OVERFLOWING[function]}_with_overflow")(*self._values(operands, types.int64))
            negatable = builder.icmp_signed("!=", builder.extract_value(outcome, 0), WORD(-_INT_LIMIT))
            fits = builder.and_(negatable, builder.not_(builder.extract_value(outcome, 1)))
            require_if_checked(self.context, builder, fits, OverflowError, "an int needs more than 64 bits")

    def _guard_exactness(self, whole: Any) -> None:
        moved = self.builder.add(whole, WORD(_EXACT_IN_FLOAT))
        exact = self.builder.icmp_unsigned("<=", moved, WORD(2 * _EXACT_IN_FLOAT))
        require_if_checked(self.context, self.builder, exact, OverflowError, "an int over 2**53 is used as a float")

    def _guard_real_result(self, result: Any, arguments: Sequence[Any]) -> None:
        """As in `math`: only an argument that isn't finite may give an infinity, and only a NaN may give a NaN."""
        builder = self.builder
        with builder.if_then(builder.not_(self._is_under(result, math.inf)), likely=False):
            excused = builder.fcmp_unordered("uno", arguments[0], arguments[-1])
            finite = builder.and_(self._is_under(arguments[0], math.inf), self._is_under(arguments[-1], math.inf))
            infinite = builder.and_(builder.not_(finite), builder.fcmp_ordered("ord", result, result))
            self._require(builder.or_(excused, infinite), ValueError, "math domain or range error")

    def _is_under(self, number: Any, limit: float) -> Any:
        """In size. A NaN isn't."""
        size = self.builder.call(self.module.declare_intrinsic("llvm.fabs", [_DOUBLE]), [number])
        return self.builder.fcmp_ordered("<", size, _DOUBLE(float(limit)))

    def _require(self, holds: Any, error: type[Exception], message: str) -> None:
        require(self.context, self.builder, holds, error, message)


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(NativeLowering):
    _name = "fleetrel_lowering"
    lowering_class = _Lower


class CheckingCompiler(compiler.CompilerBase):
    """Numba's usual passes, with these checks in the last."""

    def define_pipelines(self) -> list[Any]:
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [(_Lowering if step is NativeLowering else step, about) for step, about in pipeline.passes]
        pipeline.finalize()
        return [pipeline]
