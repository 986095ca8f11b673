"""Compiling the rules, once for each version of their source."""

import dis
import hashlib
import inspect
import logging
import pickle
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from itertools import pairwise
from pathlib import Path
from types import ModuleType
from typing import Any, get_type_hints

import numba
from numba import types
from numba.core.typing.templates import infer_global
from numba.extending import overload

import fleetrel
from fleetrel.engines.compiled.bridge import numba_type, root_of
from fleetrel.engines.compiled.lists import OPTIONS
from fleetrel.engines.compiled.loop import Loop, advance
from fleetrel.engines.compiled.shapes import shape_of
from fleetrel.model.rule import RULES

_SOURCES = ("model/*.py", "engines/compiled/*.py", "sensors/table.py")
_STEPS_A_CALL = 500_000  # Python gets a turn after this many, to notice Ctrl-C
_KEPT: list[object] = []  # Numba holds compiled functions only weakly
_LOCK = threading.Lock()
_root = root_of(Loop)


def _run(memory: Any, words: Any, links: Any, rows: Any, seed: Any, first: Any, progress: Any) -> None:
    """Go on filling `rows` with replications. `progress` holds the next row, and whether it has begun.

    Each starts by resetting `memory` from the words of an image that can change.
    """
    budget = _STEPS_A_CALL
    while progress[0] < len(rows):
        if not progress[1]:
            address = numba.int64(memory.ctypes.data)
            for word in range(len(words)):
                memory[word] = words[word] + (address if links[word] else 0)
            progress[1] = True
        budget = _advance(memory, rows[progress[0]], seed, first + progress[0], budget)
        if budget < 0:
            return
        progress[0] += 1
        progress[1] = False


def _advance(memory: Any, row: Any, seed: Any, replication: Any, budget: int) -> int:
    raise NotImplementedError  # only its compiled form, below, is ever called


@overload(_advance, jit_options=OPTIONS, strict=False)
def _compile_advance(memory: Any, row: Any, seed: Any, replication: Any, budget: Any) -> Any:
    """Numba comes here only when it has nothing cached."""
    _compile_rules()

    def step(memory: Any, row: Any, seed: Any, replication: Any, budget: Any) -> Any:
        loop = _root(memory)
        budget = advance(loop, seed, replication, budget)
        for figure in range(len(row)):
            row[figure] = loop.fleet.tally[figure]
        return budget

    return step


@cache
def _compile_rules() -> None:
    logging.getLogger("fleetrel").warning("Compiling the fast engine. This happens once, and takes 10 to 30 s.")
    _compile(advance)


@cache
def _compile(function: Callable[..., Any]) -> None:
    """Compile a rule for the types in its annotations, after those that it calls."""
    hints = get_type_hints(function, include_extras=True)
    *parameters, result = (numba_type(shape) if (shape := shape_of(h)) else types.none for h in hints.values())
    body = function
    if RULES[function] == "absent":
        body, parameters = _never_called, [types.StarArgTuple(parameters)]
    for callee in _rules_called_by(body):
        _compile(callee)
    compiled = numba.njit(result(*parameters), forceinline=RULES[function] == "inline", **OPTIONS)(body)
    infer_global(function, types.Dispatcher(compiled))
    _KEPT.append(compiled)


def _never_called(*arguments: Any) -> int:
    return -1


def _rules_called_by(function: Callable[..., Any]) -> Iterator[Callable[..., Any]]:
    for first, second in pairwise(dis.get_instructions(function)):
        named = function.__globals__.get(first.argval) if first.opname == "LOAD_GLOBAL" else None
        if isinstance(named, ModuleType):
            named = getattr(named, str(second.argval), None)
        if inspect.isfunction(named) and named in RULES:
            yield named


def source_digest() -> str:
    """Numba notices a change only in a function's own file, so the cache's name stands for all of them."""
    package = Path(fleetrel.__file__).parent
    files = sorted(file for pattern in _SOURCES for file in package.glob(pattern))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]


def get_kernel() -> Callable[..., None]:
    with _LOCK:
        return _load_kernel()


@cache
def _load_kernel() -> Callable[..., None]:
    _run.__qualname__ = f"run_{source_digest()}"
    words, figures = types.int64[::1], types.float64[:, ::1]
    signature = types.none(words, words, types.boolean[::1], figures, types.uint64, types.int64, words)
    kernel = numba.njit(nogil=True, _nrt=False)(_run)
    with suppress(RuntimeError):  # there is nowhere to keep it
        kernel.enable_caching()
    try:
        kernel.compile(signature)
    except (pickle.UnpicklingError, EOFError):  # a crash cut the cached file short
        kernel.recompile()
        kernel.compile(signature)
    except OSError as error:  # it is compiled, and only saving it failed
        logging.getLogger("fleetrel").warning("The compiled engine couldn't be kept for next time: %s", error)
    kernel.disable_compile()
    return kernel  # type: ignore[no-any-return]
