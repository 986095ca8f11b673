"""Two ways to run the model's processes: on SimPy, and compiled. One seed gives both the same events."""

import os
import sys
from collections.abc import Callable
from dataclasses import replace
from typing import Literal, Protocol, TypeVar, get_args

from fleetrel.engines.common import Figures, Halt
from fleetrel.errors import InputError, RunawayError, suggest
from fleetrel.model.setup import Model

EngineName = Literal["auto", "simpy", "compiled"]
_WORTH_COMPILING = 15_000  # events; SimPy gets through this many while Numba is still loading
_Answer = TypeVar("_Answer")


class Engine(Protocol):
    def replicate(self, model: Model, seed: int, replications: range, halt: Halt) -> Figures:
        """One row of figures for each replication, or for as many as finish before `halt`."""

    def trace(self, model: Model, seed: int, replication: int) -> tuple[Figures, Figures]:
        """One replication's figures, and its log."""


def choose_engine(name: str, model: Model, events: float) -> EngineName:
    """Settle `auto` for a job of about so many events."""
    if name not in get_args(EngineName):
        raise InputError(f"there is no engine '{name}'; {suggest(name, get_args(EngineName))}")
    if name == "compiled" and model.needs_python:
        raise InputError("your own processes run on SimPy; use the engine auto or simpy")
    small = events < _WORTH_COMPILING and "fleetrel.engines.compiled" not in sys.modules
    no_compiler = os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0")
    return (
        "simpy" if name == "simpy" or no_compiler or (name == "auto" and (small or model.needs_python)) else "compiled"
    )


def on_best_engine(name: str, model: Model, events: float, job: Callable[[Engine, Model], _Answer]) -> _Answer:
    """Do a job whose size is only guessed. If `auto` takes SimPy, and it proves long, it is compiled after all.

    Args:
        name: The engine that the user asked for.
        model: What to simulate.
        events: A crude count of the job's events.
        job: It is given an engine and the model.
    """
    chosen = choose_engine(name, model, events)
    if chosen == choose_engine(name, model, float("inf")):
        return job(get_engine(chosen), model)
    try:
        return job(get_engine(chosen), replace(model, plan=replace(model.plan, most_failures=_WORTH_COMPILING)))
    except RunawayError:
        return job(get_engine("compiled"), model)


def get_engine(name: EngineName) -> Engine:
    if name == "simpy":
        from fleetrel.engines import on_simpy

        return on_simpy
    from fleetrel.engines import compiled

    return compiled
