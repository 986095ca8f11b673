"""Keeping compiled code on disk. A file is used only if it is whole, and was made from the present source."""

import hashlib
import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from types import ModuleType
from uuid import uuid4

from platformdirs import user_cache_path

from fleetrel.compiler.shapes import Items, Object, Shape, fields_of
from fleetrel.kernel.processes import PROCESSES
from fleetrel.kernel.rules import RULES

_HERE = Path(__file__).parent
_CHECK_BYTES = 32


def cached(name: str, make: Callable[[], bytes]) -> bytes:
    for folder in _folders():
        with suppress(OSError):
            kept = (folder / name).read_bytes()
            if kept[:_CHECK_BYTES] == hashlib.sha256(kept[_CHECK_BYTES:]).digest():
                return kept[_CHECK_BYTES:]
    data = make()
    if not any(_keep(folder / name, hashlib.sha256(data).digest() + data) for folder in _folders()):
        logging.getLogger("fleetrel").warning("The compiled engine couldn't be kept for next time.")
    return data


def is_cached(name: str) -> bool:
    return any(os.access(folder / name, os.R_OK) for folder in _folders())


def fingerprint(model: type, *more: object) -> str:
    """Of all that the code depends on: every file with a rule, process or record, and the constants in their reach."""
    modules = _modules(model)
    files = {*_HERE.glob("*.py"), *(Path(str(module.__file__)) for module in modules)}
    imported = {thing for module in modules for thing in vars(module).values() if isinstance(thing, ModuleType)}
    constants = sorted(constant for module in modules | imported for constant in _constants(module))
    facts = (constants, more, sys.version_info[:2], version("numba"), version("llvmlite"))
    return hashlib.sha256(b"".join(sorted(file.read_bytes() for file in files)) + repr(facts).encode()).hexdigest()[:20]


def _constants(module: ModuleType) -> Iterator[str]:
    numbers = ((name, value) for name, value in vars(module).items() if isinstance(value, int | float))
    return (f"{module.__name__}.{name}={value!r}" for name, value in numbers if "__" not in name)


def _modules(model: type) -> set[ModuleType]:
    """The compiler's own count whether or not they have been imported, so they are left to the caller."""
    things = (*RULES, *PROCESSES.values(), *_classes(Object(model), set()))
    modules = {sys.modules[thing.__module__] for thing in things}
    return {module for module in modules if Path(str(module.__file__)).parent != _HERE}


def _classes(shape: Shape, seen: set[type]) -> Iterator[type]:
    if isinstance(shape, Items):
        yield from _classes(shape.item, seen)
    elif isinstance(shape, Object) and shape.cls not in seen:
        seen.add(shape.cls)
        yield from shape.cls.__mro__[:-1]
        for field in fields_of(shape.cls).values():
            yield from _classes(field, seen)


def _folders() -> list[Path]:
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    return [Path(chosen)] if chosen else [_HERE / "__pycache__", user_cache_path("fleetrel")]


def _keep(path: Path, data: bytes) -> bool:
    draft = path.with_name(f"{uuid4().hex}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(data)
        draft.replace(path)
    except OSError:
        with suppress(OSError):
            draft.unlink()
        return False
    return True
