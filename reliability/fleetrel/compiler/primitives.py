"""The compiled forms of the few functions whose Python can't be translated."""

from bisect import bisect_right
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from fleetrel.compiler.bridge import ADDRESS, WORD, ObjectType
from fleetrel.compiler.errors import CallbackError
from fleetrel.compiler.machine import NO_ANSWER
from fleetrel.compiler.shapes import words_of
from fleetrel.kernel import processes
from fleetrel.kernel.min_tree import set_value, winner
from fleetrel.kernel.processes import Simulation, TimedActor
from fleetrel.kernel.rules import fetch, keep_branch, rule

_CACHE_LINE = 8  # words
_JUST_OVER_ONE, _JUST_OVER_ZERO = 1 + 2.0**-52, 1e-300  # which put an alarm after the urgent ones of its instant


def object_at(cls: type) -> Any:
    """A compiled function from a memory and an index to the object that lies there."""

    @intrinsic
    def locate(typing: Any, memory: Any, index: Any) -> Any:
        return ObjectType(cls)(memory, index), lambda context, builder, _, given: builder.gep(given[0], [given[1]])

    return locate


@intrinsic(prefer_literal=True)
def prefetch(typing: Any, thing: Any, words: Any) -> Any:
    """Ask the processor to fetch so many words from an object on, which will soon be needed."""
    return types.none(thing, words), lambda context, builder, _, given: _hint(builder, given[0], words.literal_value)


@intrinsic
def _prefetch_whole(typing: Any, record: Any) -> Any:
    words = len(words_of(record.cls)) + _CACHE_LINE - 1  # as it may start anywhere in a line
    return types.none(record), lambda context, builder, _, given: _hint(builder, given[0], words)


def _hint(builder: Any, address: Any, words: int) -> None:
    flag = ir.IntType(32)
    kind = ir.FunctionType(ir.VoidType(), [ADDRESS, flag, flag, flag])
    hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    for word in range(0, words, _CACHE_LINE):
        builder.call(hint, [builder.gep(address, [WORD(word)]), flag(1), flag(3), flag(1)])


@intrinsic
def _side_effect(typing: Any) -> Any:
    """It takes no instruction, but LLVM may not move it."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.call(
            cgutils.get_or_insert_function(builder.module, ir.FunctionType(ir.VoidType(), []), "llvm.sideeffect"), []
        )

    return types.none(), emit


@intrinsic
def _bits(typing: Any, number: Any) -> Any:
    """Those of a float, as a whole number with the same sign."""
    return types.int64(types.float64), lambda context, builder, _, given: builder.bitcast(given[0], WORD)


@intrinsic
def _call(typing: Any, hatch: Any, facts: Any) -> Any:
    """Call the function in a `machine.Hatch`, and read the answer that it leaves there."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        words = builder.inttoptr(arguments[0], ADDRESS)
        answer = builder.gep(words, [WORD(1)])
        builder.store(WORD(NO_ANSWER), answer)
        function = builder.inttoptr(builder.load(words), ir.FunctionType(ir.VoidType(), [ADDRESS]).as_pointer())
        builder.call(function, [arguments[1]])
        return builder.load(answer)

    return types.int64(types.int64, facts), emit


@intrinsic
def _zero(typing: Any, address: Any, words: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        cgutils.memset(
            builder, builder.inttoptr(arguments[0], cgutils.voidptr_t), builder.shl(arguments[1], WORD(3)), 0
        )

    return types.none(types.int64, types.int64), emit


@intrinsic
def _select(typing: Any, condition: Any, this: Any, that: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        chosen = builder.select(*arguments)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return types.int64(types.boolean, types.int64, types.int64), emit


@intrinsic
def copy_words(typing: Any, target: Any, target_start: Any, source: Any, count: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, given: Any) -> None:
        cgutils.raw_memcpy(builder, builder.gep(given[0], [given[1]]), given[2], given[3], WORD(8), align=8)

    return types.none(target, types.int64, source, types.int64), emit


@rule
def _winner(value: float, slot: int, rival: float, rival_slot: int, rival_is_earlier: int) -> int:
    chosen: int = _select(_bits(rival - value) < rival_is_earlier, rival_slot, slot)
    return chosen


@rule
def _fetch(record: object) -> None:
    _prefetch_whole(record)


@rule
def _keep_branch() -> None:
    _side_effect()


@rule
def _set_alarm(actor: TimedActor, time: float, urgent: bool) -> None:
    actor.wakes_at = time
    set_value(actor.alarms, actor.alarm_slot, time if urgent else time * _JUST_OVER_ONE + _JUST_OVER_ZERO)


@rule
def _call_back(simulation: Simulation, facts: list[float]) -> int:
    answer: int = _call(simulation.callback_address, facts) if simulation.callback_address else NO_ANSWER
    if answer == NO_ANSWER:
        raise CallbackError("a call to Python failed")
    return answer


@rule
def _clear_counters(simulation: Simulation) -> None:
    _zero(simulation.counters_address, simulation.counters_size)


@rule
def _bisect_right(values: tuple[float, ...], value: float) -> int:
    low, size = 0, len(values)
    while size > 1:
        half = size >> 1
        low += half & -int(not value < values[low + half])
        size -= half
    return low + int(not value < values[low]) if size else 0


STAND_INS: dict[Callable[..., Any], Callable[..., Any]] = {
    processes.set_alarm: _set_alarm,
    processes.call_back: _call_back,
    processes.clear_counters: _clear_counters,
    winner: _winner,
    fetch: _fetch,
    keep_branch: _keep_branch,
    bisect_right: _bisect_right,
}
