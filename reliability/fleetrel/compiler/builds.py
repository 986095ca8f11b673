"""Machine code for a model: optimised for this processor, kept on disk, and loaded without Numba."""

import ctypes
import hashlib
import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf
from typing import Any

import llvmlite.binding as llvm

from fleetrel.compiler.cache import cached, fingerprint, is_cached
from fleetrel.compiler.machine import ENTRY
from fleetrel.compiler.switches import ALWAYS, CHECK_BOUNDS, PREFIX
from fleetrel.kernel.processes import Simulation

Entry = Callable[..., int]
_SECONDS_TO_SPECIALISE = 0.02  # times the square of the number of features
# With `nonlazybind`, this has the C library called through a table of addresses. The loader reserves memory for that
# table, but not for the stubs that it would otherwise make, and aborts if there is no room for those.
_CALLS_BY_TABLE = '\n!llvm.module.flags = !{!0}\n!0 = !{i32 7, !"RtLibUseGOT", i32 1}'


class Builds:
    """A model's general build, which has every feature, and builds with only the features that some runs use.

    One of those takes a second or more to make, and is then kept. The fewer its features, the sooner it is made and
    the more it gains, so it is made once the general build has run for a time that grows with their number.
    """

    def __init__(self, model: type[Simulation], check_bounds: bool) -> None:
        self._model, self._check_bounds = model, check_bounds
        self._name = f"{model.__name__.casefold()}-{fingerprint(model, _host())}"
        self._loaded: dict[frozenset[str] | None, Entry] = {}
        self._spent: dict[frozenset[str], float] = {}
        self._engines: list[object] = []  # code lives only as long as its engine
        self._lock = threading.Lock()

    @contextmanager
    def entry(self, features: frozenset[str]) -> Iterator[Entry]:
        """The function to call for a run that uses some features."""
        if features not in self._spent:
            self._spent[features] = inf if is_cached(self._file(features)) else 0.0
        worth_it = self._spent[features] > _SECONDS_TO_SPECIALISE * len(features) ** 2 and not self._check_bounds
        busy = self._lock.locked() and None in self._loaded  # another thread is making one
        entry = self._loaded.get(features) or self.load(features if worth_it and not busy else None)
        start = time.thread_time()
        yield entry
        self._spent[features] += time.thread_time() - start

    def load(self, features: frozenset[str] | None) -> Entry:
        """With None, the general build."""
        if features not in self._loaded:
            with self._lock:
                self._loaded[features] = self._loaded.get(features) or self._link(
                    cached(self._file(features), lambda: self._make(features))
                )
        return self._loaded[features]

    def _file(self, features: frozenset[str] | None) -> str:
        variant = "all" if features is None else hashlib.sha256(" ".join(sorted(features)).encode()).hexdigest()[:12]
        return f"{self._name}-{variant}{'-checked' * self._check_bounds}.nbc"

    def _make(self, features: frozenset[str] | None) -> bytes:
        return assemble(cached(f"{self._name}.nbc", lambda: _translate(self._model)), features, self._check_bounds)

    def _link(self, code: bytes) -> Entry:
        beside_its_data = _is_compact() or None  # None leaves it to llvmlite, as Numba does
        engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target(), use_lmm=beside_its_data)
        engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        engine.finalize_object()
        self._engines.append(engine)
        return ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_void_p] * 6)(engine.get_function_address(ENTRY))


def _translate(model: type[Simulation]) -> bytes:
    logging.getLogger("fleetrel").warning("Compiling the fast engine. This happens once, and takes 10 to 30 s.")
    from fleetrel.compiler.frontend import to_llvm

    return to_llvm(model)


def assemble(bitcode: bytes, features: frozenset[str] | None, check_bounds: bool) -> bytes:
    module, target = llvm.parse_bitcode(bitcode, llvm.create_context()), _target()
    names = (flag.name for flag in module.global_variables if flag.name.startswith(PREFIX))
    switches = {name: not name.endswith(ALWAYS) if features is None else name in features for name in names}
    switches[CHECK_BOUNDS] = check_bounds
    values = "\n".join(f'@"{name}" = constant i1 {int(on)}' for name, on in switches.items())
    module.link_in(llvm.parse_assembly(values + _CALLS_BY_TABLE * _is_compact(), module._context))
    module.triple, module.data_layout = target.triple, str(target.target_data)
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name != ENTRY:
            value.linkage = "internal"  # so that what is inlined or switched off is dropped
    for function in module.functions if _is_compact() else ():
        if function.is_declaration and not function.name.startswith("llvm."):
            function.add_function_attribute("nonlazybind")
    passes = llvm.create_pass_builder(target, llvm.create_pipeline_tuning_options(speed_level=3))
    passes.getModulePassManager().run(module, passes)
    return bytes(target.emit_object(module))


def _host() -> tuple[str, str, str]:
    """The triple, which names the operating system; the processor; and its features."""
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM can't list them on every system
        features = ""
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def _is_compact() -> bool:
    """Whether to use the small code model, which is a few percent faster.

    The C library may lie out of its reach. Only on x86-64 Linux is every call known to go by way of a table instead.
    On Windows and Apple Silicon the loader aborts.
    """
    triple = _host()[0]
    return triple.startswith("x86_64") and "linux" in triple


def _target() -> Any:
    """Unless it is compact, with Numba's own settings."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    triple, cpu, features = _host()
    target = llvm.Target.from_triple(triple)
    reloc = {"x86": "static", "ppc": "pic"}.get(target.name[:3], "default")
    reloc, codemodel = ("pic", "small") if _is_compact() else (reloc, "jitdefault")
    return target.create_target_machine(cpu, features, opt=3, reloc=reloc, codemodel=codemodel, jit=True)
