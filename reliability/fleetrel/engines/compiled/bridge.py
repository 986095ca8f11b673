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
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr, infer_global
from numba.extending import intrinsic, models, register_model

from fleetrel.engines.compiled.shapes import CAPACITY, LENGTH, Items, Object, Shape, fields_of

_WORD = ir.IntType(64)
_ADDRESS = _WORD.as_pointer()
_LINE = 8  # words of cache


class ObjectType(types.Type):
    def __init__(self, cls: type) -> None:
        self.cls = cls
        super().__init__(cls.__name__)


class ItemsType(types.IterableType):
    def __init__(self, shape: Items) -> None:
        self.shape, self.item = shape, numba_type(shape.item)
        super().__init__(f"{'tuple' if shape.frozen else 'list'}_of_{self.item}")

    @property
    def iterator_type(self) -> "CursorType":
        return CursorType(self)


class CursorType(types.SimpleIteratorType):
    def __init__(self, items: ItemsType) -> None:
        self.items = items
        super().__init__(f"cursor_in_{items}", items.item)


@cache
def numba_type(shape: Shape) -> Any:
    if isinstance(shape, Object):
        return types.Optional(ObjectType(shape.cls)) if shape.optional else ObjectType(shape.cls)
    return ItemsType(shape) if isinstance(shape, Items) else getattr(types, "boolean" if shape == "bool" else shape)


@register_model(ObjectType)
@register_model(ItemsType)
class _AddressModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _ADDRESS)


@register_model(CursorType)
class _CursorModel(models.StructModel):
    def __init__(self, manager: Any, kind: CursorType) -> None:
        super().__init__(manager, kind, [("items", kind.items), ("index", types.EphemeralPointer(types.int64))])


class _Word:
    """One word of the image. Words with different tags are known not to overlap."""

    def __init__(self, builder: Any, base: Any, index: Any, kind: Any, tag: str, frozen: bool) -> None:
        self.builder, self.kind = builder, kind
        builder.function.attributes.add("optsize")  # the rules' loops are short, so unrolling only slows them
        self.address = builder.gep(base, [_WORD(index) if isinstance(index, int) else index], inbounds=True)
        metadata = builder.module.add_metadata
        node = metadata([tag, metadata(["fleetrel"]), _WORD(0)])
        self.tag = metadata([node, node, _WORD(0), _WORD(int(frozen))])

    def load(self, context: Any) -> Any:
        builder, kind = self.builder, self.kind
        optional = isinstance(kind, types.Optional)
        stored = _ADDRESS if optional else context.get_data_type(kind)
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
        value = context.get_value_as_data(builder, self.kind, context.cast(builder, value, given, self.kind))
        builder.store(value, builder.bitcast(self.address, value.type.as_pointer())).set_metadata("tbaa", self.tag)


def _field(builder: Any, owner: ObjectType, address: Any, name: str) -> _Word:
    fields = fields_of(owner.cls)
    kind, frozen = numba_type(fields[name]), Object(owner.cls).frozen
    return _Word(builder, address, list(fields).index(name), kind, f"{owner}.{name}", frozen)


def _item(builder: Any, items: ItemsType, address: Any, index: Any) -> _Word:
    return _Word(builder, address, index, items.item, str(items), items.shape.frozen)


def _header(builder: Any, items: ItemsType, address: Any, which: int) -> _Word:
    return _Word(builder, address, which, types.int64, f"{items}[{which}]", items.shape.frozen)


@infer_getattr
class _Fields(AttributeTemplate):
    key = ObjectType

    def generic_resolve(self, owner: ObjectType, name: str) -> Any:
        shape = fields_of(owner.cls).get(name)
        return shape and numba_type(shape)


@lower_getattr_generic(ObjectType)
def _get_field(context: Any, builder: Any, owner: ObjectType, address: Any, name: str) -> Any:
    return _field(builder, owner, address, name).load(context)


@lower_setattr_generic(ObjectType)
def _set_field(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    _field(builder, signature.args[0], arguments[0], name).store(context, arguments[1], signature.args[1])


@lower_builtin("getiter", ItemsType)
def _start(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    cursor = context.make_helper(builder, signature.return_type)
    cursor.items, cursor.index = arguments[0], cgutils.alloca_once_value(builder, _WORD(0))
    return cursor._getvalue()


@lower_builtin("iternext", CursorType)
@iternext_impl(RefType.UNTRACKED)
def _next(context: Any, builder: Any, signature: Any, arguments: Any, result: Any) -> None:
    items, cursor = signature.args[0].items, context.make_helper(builder, signature.args[0], arguments[0])
    index = builder.load(cursor.index)
    more = builder.icmp_signed("<", index, _header(builder, items, cursor.items, LENGTH).load(context))
    result.set_valid(more)
    with builder.if_then(more):
        result.yield_(_item(builder, items, cursor.items, index).load(context))
        builder.store(builder.add(index, _WORD(1)), cursor.index)


@infer_global(len)
class _Length(AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        return types.int64(*arguments) if isinstance(arguments[0], ItemsType) else None


@infer_global(operator.getitem)
class _GetItem(AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        items = arguments[0]
        return items.item(items, types.int64) if isinstance(items, ItemsType) else None


@infer_global(operator.setitem)
class _SetItem(AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        items = arguments[0]
        return types.none(items, types.int64, items.item) if isinstance(items, ItemsType) else None


@lower_builtin(len, ItemsType)
def _length(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return _header(builder, signature.args[0], arguments[0], LENGTH).load(context)


@lower_builtin(operator.getitem, ItemsType, types.Integer)
def _get_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return _item(builder, signature.args[0], *arguments).load(context)


@lower_builtin(operator.setitem, ItemsType, types.Integer, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    _item(builder, signature.args[0], *arguments[:2]).store(context, arguments[2], signature.args[2])
    return context.get_dummy_value()


@intrinsic
def resize(typing: Any, items: Any, length: Any) -> Any:
    """Set a list's length. Returns its capacity."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        _header(builder, items, arguments[0], LENGTH).store(context, arguments[1], types.int64)
        return _header(builder, items, arguments[0], CAPACITY).load(context)

    return types.int64(items, types.int64), emit


@intrinsic(prefer_literal=True)
def prefetch(typing: Any, thing: Any, words: Any) -> Any:
    """Ask the processor to fetch so many words of an object or list, which will soon be needed."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        flag = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [_ADDRESS, flag, flag, flag])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for word in range(LENGTH, words.literal_value + _LINE - 1, _LINE):
            builder.call(hint, [builder.gep(arguments[0], [_WORD(word)]), flag(1), flag(3), flag(1)])

    return types.none(thing, words), emit


def root_of(cls: type) -> Any:
    """A compiled function from an image's memory to its root object."""

    @intrinsic
    def root(typing: Any, memory: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return context.make_array(memory)(context, builder, arguments[0]).data

        return ObjectType(cls)(memory), emit

    return root
