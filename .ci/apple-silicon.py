"""The two halves of `apple-silicon`: `make` the Mach-O objects on this machine, and `run` them in ARM Python."""

import ctypes
import pickle
import sys
from functools import partial
from pathlib import Path
from types import ModuleType
from unittest.mock import patch

import llvmlite.binding as llvm
import numpy as np

MAC = ("arm64-apple-darwin23.0.0", "apple-m1", "")
SEED, REPLICATIONS, ROOM = 1, 3, 16


def figures(image, entry):
    from fleetrel.compiler.machine import Machine

    rows = np.empty((REPLICATIONS, image.root))
    Machine(image, object, None).run(entry, SEED, 0, rows, lambda: False)
    return rows


def make(file, *scenarios):
    import fleetrel
    import fleetrel.engines.compiled
    from fleetrel.compiler import builds
    from fleetrel.compiler.program import Program
    from fleetrel.model.setup import build_model, new_fleet

    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    runs, objects = [], {}
    for scenario in scenarios:
        program = Program(partial(new_fleet, build_model(fleetrel.load(scenario)).plan, room=ROOM))
        image, native = program._image, builds.Builds(program._model, check_bounds=False)
        expected = figures(image, native.load(None))
        for build, features in (("general", None), ("specialised", image.features)):
            with patch.object(builds, "_host", lambda: MAC):
                objects[features] = objects.get(features) or native._make(features)
            runs.append((f"{Path(scenario).stem}, {build}", objects[features], image, expected))
    Path(file).write_bytes(pickle.dumps(runs))


def run(file):
    package = sys.modules["fleetrel"] = ModuleType("fleetrel")  # so that only the compiler is imported
    package.__path__ = [str(Path(__file__).parent.parent / "reliability" / "fleetrel")]
    from fleetrel.compiler import builds

    library = ctypes.CDLL("libm.so.6")  # Mach-O puts an underscore before each name
    for name in "ceil cos exp exp2 expm1 floor fmod log log1p pow sin bzero memcpy memmove memset".split():  # noqa: SIM905
        llvm.add_symbol(f"_{name}", ctypes.cast(getattr(library, name), ctypes.c_void_p).value)
    linker = object.__new__(builds.Builds)
    linker._engines = []
    for name, code, image, expected in pickle.loads(Path(file).read_bytes()):
        assert code[:8] == bytes.fromhex("cffaedfe0c000001"), "this isn't Mach-O for arm64"
        with patch.object(builds, "_host", lambda: MAC):
            found = figures(image, linker._link(code))
        np.testing.assert_allclose(found, expected, rtol=1e-9, atol=1e-9)
        print(f"{name}: {found.size} figures agree, {np.sum(found == expected)} of them exactly")


if __name__ == "__main__":
    {"make": make, "run": run}[sys.argv[1]](*sys.argv[2:])
