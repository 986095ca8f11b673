"""The list methods that rules may use: `append`, `pop`, `clear` and a pool's `take`."""

from typing import Any

from numba import types
from numba.core.imputils import lower_builtin
from numba.core.typing.templates import AttributeTemplate, bound_function, infer_getattr

from fleetrel.compiler.bridge import WORD, ItemsType, header, item, require, require_index
from fleetrel.compiler.shapes import CAPACITY, LENGTH
from fleetrel.kernel.rules import OutOfRoom


@infer_getattr
class _Methods(AttributeTemplate):
    key = ItemsType

    @bound_function("items.append")
    def resolve_append(self, items: ItemsType, arguments: Any, keywords: Any) -> Any:
        return types.none(items.item)

    @bound_function("items.pop")
    def resolve_pop(self, items: ItemsType, arguments: Any, keywords: Any) -> Any:
        return items.item()

    @bound_function("items.take")
    def resolve_take(self, items: ItemsType, arguments: Any, keywords: Any) -> Any:
        return items.item()

    @bound_function("items.clear")
    def resolve_clear(self, items: ItemsType, arguments: Any, keywords: Any) -> Any:
        return types.none()


@lower_builtin("items.append", ItemsType, types.Any)
def _append(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    items, address = signature.args[0], arguments[0]
    length, capacity = (header(builder, items, address, which).load(context) for which in (LENGTH, CAPACITY))
    require(context, builder, builder.icmp_signed("<", length, capacity), OutOfRoom, f"a {items} is full")
    item(builder, items, address, length).store(context, arguments[1], signature.args[1])
    header(builder, items, address, LENGTH).store(context, builder.add(length, WORD(1)), types.int64)
    return context.get_dummy_value()


@lower_builtin("items.pop", ItemsType)
def _pop(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    items, address = signature.args[0], arguments[0]
    last = builder.sub(header(builder, items, address, LENGTH).load(context), WORD(1))
    require_index(context, builder, items, address, last)
    header(builder, items, address, LENGTH).store(context, last, types.int64)
    return item(builder, items, address, last).load(context)


@lower_builtin("items.take", ItemsType)
def _take(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    length = header(builder, signature.args[0], arguments[0], LENGTH).load(context)
    require(context, builder, builder.icmp_signed(">", length, WORD(0)), OutOfRoom, f"a {signature.args[0]} is empty")
    return _pop(context, builder, signature, arguments)


@lower_builtin("items.clear", ItemsType)
def _clear(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    header(builder, signature.args[0], arguments[0], LENGTH).store(context, WORD(0), types.int64)
    return context.get_dummy_value()
