"""Toy models, written as source."""

import sys
from types import ModuleType

import pytest

from fleetrel.kernel.processes import PROCESSES
from fleetrel.kernel.rules import RULES


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Makes the module `toy` from its source."""
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    before = [(registry, dict(registry)) for registry in (RULES, PROCESSES)]

    def load(source):
        file = tmp_path / "toy.py"
        file.write_text(source)
        module = ModuleType("toy")
        module.__file__ = str(file)
        monkeypatch.setitem(sys.modules, "toy", module)
        exec(compile(source, file, "exec"), vars(module))
        return module

    yield load
    for registry, entries in before:  # or the fleet's own build would look out of date
        registry.clear()
        registry.update(entries)
