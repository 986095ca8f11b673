"""Has Numba translate a model's rules and processes into one LLVM module, which is not yet optimised.

Left to itself, Numba would optimise and assemble each rule again within every caller, and take several times as long.
"""

import dis
from collections.abc import Iterator
from itertools import pairwise
from types import ModuleType, NoneType
from typing import Any, get_args, get_origin, get_type_hints

import llvmlite.binding as llvm
from numba import types
from numba.core import compiler, errors
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.funcdesc import ExternalFunctionDescriptor
from numba.core.imputils import lower_builtin
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global

from fleetrel.compiler.arithmetic import CheckingCompiler
from fleetrel.compiler.bridge import ObjectType, numba_type
from fleetrel.compiler.errors import CompileError
from fleetrel.compiler.loop import ENTRY_SIGNATURE, entry_point
from fleetrel.compiler.machine import ENTRY
from fleetrel.compiler.primitives import STAND_INS
from fleetrel.compiler.resumable import TRANSLATED, ring, tell, translate
from fleetrel.compiler.shapes import shape_of
from fleetrel.compiler.subset import Function, Source
from fleetrel.kernel.processes import PROCESSES, Simulation
from fleetrel.kernel.rules import RULES

_CALLABLE: set[Function] = set()


def to_llvm(model: type[Simulation]) -> bytes:
    """Bitcode in which the function `ENTRY` runs the model."""
    with global_compiler_lock:
        _Library.current = library = _Library(cpu_target.target_context.codegen(), "model")
        library.to_translate.append((entry_point(model), ENTRY_SIGNATURE, ENTRY))
        while library.to_translate:
            library.translate(*library.to_translate.pop())
        return bytes(library.linked().as_bitcode())


class _Library(JITCodeLibrary):
    current: "_Library"

    def __init__(self, codegen: Any, name: str) -> None:
        super().__init__(codegen, name)
        self.to_translate: list[tuple[Function, Any, str]] = []
        self._names: dict[tuple[Function, Any], str] = {}

    def declare(self, function: Function, signature: Any) -> Any:
        """What Numba needs to emit a call. The function itself is translated later."""
        key = function, signature.args
        if key not in self._names:
            self._names[key] = f"{function.__name__}.{len(self._names)}"
            self.to_translate.append((function, signature, self._names[key]))
        return ExternalFunctionDescriptor(self._names[key], signature.return_type, signature.args)

    def translate(self, function: Function, signature: Any, name: str) -> None:
        is_ours = function.__module__.startswith(f"{__package__}.")
        if not is_ours and function not in TRANSLATED:
            Source(function, generator=False)  # which refuses what is outside the subset
        for callee in set(_rules_named_by(function)) - _CALLABLE:
            _CALLABLE.add(callee)
            _make_callable(callee)
        flags = compiler.Flags()
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.nrt, flags.error_model, flags.forceinline = False, "python", RULES.get(function, False)
        contexts = cpu_target.typing_context, cpu_target.target_context
        passes = compiler.Compiler if is_ours else CheckingCompiler
        try:
            done = compiler.compile_extra(
                *contexts, function, signature.args, signature.return_type, flags, {}, self, passes
            )
        except errors.NumbaError as error:
            raise CompileError(f"{function.__qualname__} can't be compiled: {error}") from None
        translated = self._latest.get_function(done.fndesc.mangled_name)
        translated.name = name
        if translated.name != name:  # it is taken, by a call
            raise CompileError(f"{function.__qualname__} calls itself")
        if not RULES.get(function, True):
            translated.add_function_attribute("noinline")
        self._final_module.link_in(self._latest)

    def add_llvm_module(self, module: llvm.ModuleRef) -> None:
        self._latest = module

    def linked(self) -> llvm.ModuleRef:
        """With Numba's own functions that the rules call."""
        for library in dict.fromkeys(self._linking_libraries):
            self._final_module.link_in(library._get_module_for_linking(), preserve=True)
        return self._final_module


def _make_callable(function: Function) -> None:
    """Tell Numba how to type and emit a call. The rule is translated for the classes that it is given."""

    class Call(AbstractTemplate):
        key = function

        def generic(self, arguments: Any, keywords: Any) -> Any:
            body = _body_of(function, arguments)
            signature = _signature(body, arguments, keywords)
            if all(map(self.context.can_convert, arguments, signature.args)):
                return signature
            raise CompileError(f"{body.__name__} takes {signature.args}, and is given {arguments}")

    infer_global(function, types.Function(Call))

    @lower_builtin(function, types.VarArg(types.Any))
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        callee = _Library.current.declare(_body_of(function, signature.args), signature)
        block = builder.block
        result = context.call_internal(builder, callee, signature, arguments)
        if function is ring:
            call = next(step for step in reversed(block.instructions) if step.opname == "call")
            call.attributes.add("alwaysinline")
        return result


def _body_of(function: Function, arguments: Any) -> Function:
    return translate(PROCESSES[arguments[1].cls])[1] if function in (tell, ring) else STAND_INS.get(function, function)


def _signature(function: Function, arguments: Any, keywords: Any) -> Any:
    """As annotated, but that a subclass takes the place of its base."""
    hints = get_type_hints(function, include_extras=True).values()
    *declared, result = map(_type_of, hints)
    if keywords or len(arguments) != len(declared):
        raise CompileError(f"{function.__name__} takes {len(declared)} positional arguments, each with an annotation")
    return result(*(given if _is_subclass(given, own) else own for given, own in zip(arguments, declared, strict=True)))


def _type_of(hint: Any) -> Any:
    if get_origin(hint) is tuple and ... not in get_args(hint):  # several results
        return types.BaseTuple.from_types([_type_of(item) for item in get_args(hint)])
    if hint is object:  # a record of any class
        return ObjectType(object)
    return types.none if hint is NoneType else numba_type(shape_of(hint))


def _is_subclass(given: Any, declared: Any) -> bool:
    return isinstance(given, ObjectType) and isinstance(declared, ObjectType) and issubclass(given.cls, declared.cls)


def _rules_named_by(function: Function) -> Iterator[Function]:
    named = [cell.cell_contents for cell in function.__closure__ or ()]
    steps = (step for step in dis.get_instructions(function) if step.opname != "EXTENDED_ARG")
    for first, second in pairwise(steps):
        found = function.__globals__.get(first.argval) if first.opname == "LOAD_GLOBAL" else None
        named.append(getattr(found, str(second.argval), None) if isinstance(found, ModuleType) else found)
    return (thing for thing in named if callable(thing) and thing in (tell, ring, *STAND_INS, *RULES))
