"""Teaches Numba to read and write an image as if it were the objects that were packed into it.

An object or a list is a bare address, so passing one costs nothing and none is reference-counted. Each field
is tagged as its own kind of memory, which lets LLVM keep values in registers across unrelated stores.
"""

import operator
from functools import cache
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl, lower_builtin, lower_getattr_generic, lower_setattr_generic
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, bound_function, infer_getattr, infer_global
from numba.extending import models, register_model

from fleetrel.compiler.errors import CompileError
from fleetrel.compiler.shapes import (
    CAPACITY,
    LENGTH,
    Items,
    Object,
    Shape,
    field_tag,
    fields_marked,
    fields_of,
    offset_of,
    records_in,
)
from fleetrel.compiler.switches import CHECK_BOUNDS, always, feature_switch
from fleetrel.kernel.rules import Feature, OutOfRoom

WORD = ir.IntType(64)
ADDRESS = WORD.as_pointer()
_SELDOM = 10**6  # the odds against a failed check; at LLVM's usual 99, code after many checks would seem seldom run


class ObjectType(types.Type):
    def __init__(self, cls: type) -> None:
        self.cls = cls
        super().__init__(cls.__name__)

    @property
    def key(self) -> type:
        return self.cls


class ItemsType(types.IterableType):
    def __init__(self, shape: Items) -> None:
        self.shape, self.item = shape, numba_type(shape.item)
        super().__init__(f"{'tuple' if shape.frozen else 'list'}_of_{self.item}")

    @property
    def key(self) -> Items:
        return self.shape

    @property
    def iterator_type(self) -> "CursorType":
        return CursorType(self)


class CursorType(types.SimpleIteratorType):
    def __init__(self, items: ItemsType) -> None:
        self.items = items
        super().__init__(f"cursor_in_{items}", items.item)

    @property
    def key(self) -> ItemsType:
        return self.items


@cache
def numba_type(shape: Shape) -> Any:
    if isinstance(shape, Object):
        return types.Optional(ObjectType(shape.cls)) if shape.optional else ObjectType(shape.cls)
    return ItemsType(shape) if isinstance(shape, Items) else getattr(types, "boolean" if shape == "bool" else shape)


@register_model(ObjectType)
@register_model(ItemsType)
class _AddressModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, ADDRESS)


@register_model(CursorType)
class _CursorModel(models.StructModel):
    def __init__(self, manager: Any, kind: CursorType) -> None:
        super().__init__(manager, kind, [("items", kind.items), ("index", types.EphemeralPointer(types.int64))])


class Word:
    """One word of the image. Words with different tags are known not to overlap."""

    def __init__(self, builder: Any, base: Any, index: Any, kind: Any, tag: str, frozen: bool) -> None:
        self.builder, self.kind = builder, kind
        builder.function.attributes.add("optsize")  # the rules' loops are short, so unrolling only slows them
        self.address = builder.gep(base, [WORD(index) if isinstance(index, int) else index], inbounds=True)
        metadata = builder.module.add_metadata
        node = metadata([tag, metadata(["fleetrel"]), WORD(0)])
        self.tag = metadata([node, node, WORD(0), WORD(int(frozen))])

    def load(self, context: Any) -> Any:
        builder, kind = self.builder, self.kind
        optional = isinstance(kind, types.Optional)
        stored = ADDRESS if optional else context.get_data_type(kind)
        value = builder.load(builder.bitcast(self.address, stored.as_pointer()))
        value.set_metadata("tbaa", self.tag)
        if optional:
            given = context.make_optional_value(builder, kind.type, value)
            return builder.select(
                cgutils.is_null(builder, value), context.make_optional_none(builder, kind.type), given
            )
        return context.data_model_manager[kind].from_data(builder, value)

    def store(self, context: Any, value: Any, given: Any) -> None:
        builder = self.builder
        value = context.cast(builder, value, given, self.kind)
        if isinstance(self.kind, types.Optional):
            optional = context.make_helper(builder, self.kind, value)
            value = builder.select(cgutils.as_bool_bit(builder, optional.valid), optional.data, ADDRESS(None))
        else:
            value = context.get_value_as_data(builder, self.kind, value)
        builder.store(value, builder.bitcast(self.address, value.type.as_pointer())).set_metadata("tbaa", self.tag)


def _field(builder: Any, owner: ObjectType, address: Any, name: str) -> Word:
    kind, frozen = numba_type(fields_of(owner.cls)[name]), Object(owner.cls).frozen
    return Word(builder, address, offset_of(owner.cls, name), kind, field_tag(owner.cls, name), frozen)


def item(builder: Any, items: ItemsType, address: Any, index: Any) -> Word:
    return Word(builder, address, index, items.item, str(items), items.shape.frozen)


def header(builder: Any, items: ItemsType, address: Any, which: int) -> Word:
    return Word(builder, address, which, types.int64, f"{items}[{which}]", items.shape.frozen)


@infer_getattr
class _Fields(AttributeTemplate):
    key = ObjectType

    def generic_resolve(self, owner: ObjectType, name: str) -> Any:
        shape = fields_of(owner.cls).get(name)
        return shape and numba_type(shape)


@lower_getattr_generic(ObjectType)
def _get_field(context: Any, builder: Any, owner: ObjectType, address: Any, name: str) -> Any:
    word = _field(builder, owner, address, name)
    if name in records_in(owner.cls):
        return word.address
    value = word.load(context)
    if name not in fields_marked(owner.cls, Feature):
        return value
    switch = feature_switch(field_tag(owner.cls, name))
    return builder.or_(_switch(builder, always(switch)), builder.and_(_switch(builder, switch), value))


@lower_setattr_generic(ObjectType)
def _set_field(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    cls = signature.args[0].cls
    if Object(cls).frozen or name in (*fields_marked(cls, Feature), *records_in(cls)):
        raise CompileError(f"{field_tag(cls, name)} is frozen, a Feature or Own, so it can't be set")
    _field(builder, signature.args[0], arguments[0], name).store(context, arguments[1], signature.args[1])


@lower_builtin("getiter", ItemsType)
def _start(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    cursor = context.make_helper(builder, signature.return_type)
    cursor.items, cursor.index = arguments[0], cgutils.alloca_once_value(builder, WORD(0))
    return cursor._getvalue()


@lower_builtin("iternext", CursorType)
@iternext_impl(RefType.UNTRACKED)
def _next(context: Any, builder: Any, signature: Any, arguments: Any, result: Any) -> None:
    items, cursor = signature.args[0].items, context.make_helper(builder, signature.args[0], arguments[0])
    index = builder.load(cursor.index)
    more = builder.icmp_signed("<", index, header(builder, items, cursor.items, LENGTH).load(context))
    result.set_valid(more)
    with builder.if_then(more):
        result.yield_(item(builder, items, cursor.items, index).load(context))
        builder.store(builder.add(index, WORD(1)), cursor.index)


@infer_global(len)
class _Length(AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        return types.int64(*arguments) if isinstance(arguments[0], ItemsType) else None


def _index(given: Any) -> Any:
    if not isinstance(given, types.Integer | types.Boolean):
        raise CompileError(f"an index must be a whole number, not {given}")
    return types.int64


def _changeable(items: ItemsType) -> ItemsType:
    if items.shape.frozen:
        raise CompileError(f"a {items} can't be changed")
    return items


@infer_global(operator.getitem)
class _GetItem(AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        items = arguments[0]
        return items.item(items, _index(arguments[1])) if isinstance(items, ItemsType) else None


@infer_global(operator.setitem)
class _SetItem(AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        items = arguments[0]
        if not isinstance(items, ItemsType):
            return None
        return types.none(_changeable(items), _index(arguments[1]), items.item)


@lower_builtin(len, ItemsType)
def _length(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return header(builder, signature.args[0], arguments[0], LENGTH).load(context)


def _switch(builder: Any, name: str) -> Any:
    """A flag whose value each build fixes, so that the code behind it can be dropped."""
    module = builder.module
    flag = module.globals.get(name) or ir.GlobalVariable(module, ir.IntType(1), name)
    return builder.load(flag)


def require(context: Any, builder: Any, holds: Any, error: type[Exception], message: str) -> None:
    """Emit a check that every build keeps."""
    block = builder.block
    with builder.if_then(builder.not_(holds)):
        context.call_conv.return_user_exc(builder, error, (message,))
    block.terminator.set_weights([1, _SELDOM])


def require_if_checked(context: Any, builder: Any, holds: Any, error: type[Exception], message: str) -> None:
    """Emit a check that only the checked build keeps."""
    require(context, builder, builder.or_(builder.not_(_switch(builder, CHECK_BOUNDS)), holds), error, message)


def _checked_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Word:
    items, (address, index) = signature.args[0], arguments[:2]
    require(context, builder, builder.icmp_signed(">=", index, WORD(0)), IndexError, "an index is negative")
    inside = builder.icmp_unsigned("<", index, header(builder, items, address, LENGTH).load(context))
    require_if_checked(context, builder, inside, IndexError, f"an index lies outside a {items}")
    return item(builder, items, address, index)


@lower_builtin(operator.getitem, ItemsType, types.Integer)
def _get_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return _checked_item(context, builder, signature, arguments).load(context)


@lower_builtin(operator.setitem, ItemsType, types.Integer, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    _checked_item(context, builder, signature, arguments).store(context, arguments[2], signature.args[2])
    return context.get_dummy_value()


@infer_getattr
class _Methods(AttributeTemplate):
    key = ItemsType

    @bound_function("items.append")
    def resolve_append(self, items: ItemsType, arguments: Any, keywords: Any) -> Any:
        return types.none(_changeable(items).item)

    @bound_function("items.pop")
    def resolve_pop(self, items: ItemsType, arguments: Any, keywords: Any) -> Any:
        return _changeable(items).item()

    @bound_function("items.take")
    def resolve_take(self, items: ItemsType, arguments: Any, keywords: Any) -> Any:
        return _changeable(items).item()

    @bound_function("items.clear")
    def resolve_clear(self, items: ItemsType, arguments: Any, keywords: Any) -> Any:
        _changeable(items)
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
def _pop(context: Any, builder: Any, signature: Any, arguments: Any, error: type[Exception] = IndexError) -> Any:
    items, address = signature.args[0], arguments[0]
    last = builder.sub(header(builder, items, address, LENGTH).load(context), WORD(1))
    require(context, builder, builder.icmp_signed(">=", last, WORD(0)), error, f"a {items} is empty")
    header(builder, items, address, LENGTH).store(context, last, types.int64)
    return item(builder, items, address, last).load(context)


@lower_builtin("items.take", ItemsType)
def _take(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return _pop(context, builder, signature, arguments, OutOfRoom)


@lower_builtin("items.clear", ItemsType)
def _clear(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    header(builder, signature.args[0], arguments[0], LENGTH).store(context, WORD(0), types.int64)
    return context.get_dummy_value()
