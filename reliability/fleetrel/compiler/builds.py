"""Machine code for a model: optimised for this processor, kept on disk, and loaded without Numba."""

import ctypes
import logging
import threading
from collections.abc import Callable
from typing import Any

import llvmlite.binding as llvm

from fleetrel.compiler.cache import cached, fingerprint
from fleetrel.compiler.machine import ENTRY
from fleetrel.compiler.switches import CHECK_BOUNDS, FEATURES
from fleetrel.kernel.memo import once
from fleetrel.kernel.processes import Simulation

_LOCK = threading.Lock()
_LOADED: list[object] = []  # the code lives only as long as its engine


def entry_for(model: type[Simulation], *, features: bool, check_bounds: bool) -> Callable[..., int]:
    with _LOCK:
        return _load(model, ((FEATURES, features), (CHECK_BOUNDS, check_bounds)))


@once
def _load(model: type[Simulation], switches: tuple[tuple[str, bool], ...]) -> Callable[..., int]:
    name = f"{model.__name__.casefold()}-{fingerprint(model, _processor())}"
    variant = "".join(str(int(on)) for _, on in switches)
    code = cached(
        f"{name}-{variant}.nbc", lambda: _assemble(cached(f"{name}.nbc", lambda: _translate(model)), switches)
    )
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target(), use_lmm=True)  # code and data lie together
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    _LOADED.append(engine)
    return ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_void_p] * 7)(engine.get_function_address(ENTRY))


def _translate(model: type[Simulation]) -> bytes:
    logging.getLogger("fleetrel").warning("Compiling the fast engine. This happens once, and takes 10 to 30 s.")
    from fleetrel.compiler.frontend import to_llvm

    return to_llvm(model)


def _assemble(bitcode: bytes, switches: tuple[tuple[str, bool], ...]) -> bytes:
    module, target = llvm.parse_bitcode(bitcode, llvm.create_context()), _target()
    values = "\n".join(f"@{name} = constant i1 {int(on)}" for name, on in switches)
    module.link_in(llvm.parse_assembly(values, module._context))
    module.triple, module.data_layout = target.triple, str(target.target_data)
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name != ENTRY:
            value.linkage = "internal"  # so that what is inlined or switched off is dropped
    passes = llvm.create_pass_builder(target, llvm.create_pipeline_tuning_options(speed_level=3))
    passes.getModulePassManager().run(module, passes)
    return bytes(target.emit_object(module))


def _processor() -> tuple[str, str]:
    return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


def _target() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    cpu, features = _processor()
    return llvm.Target.from_default_triple().create_target_machine(
        cpu, features, opt=3, reloc="pic", codemodel="small", jit=True
    )
