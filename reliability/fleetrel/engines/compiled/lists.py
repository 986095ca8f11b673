"""The list methods and library functions that rules use, for the image's lists."""

from bisect import bisect_right
from math import inf
from typing import Any

from numba.extending import overload, overload_method

from fleetrel.engines.compiled.bridge import ItemsType, resize

OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_INLINED = OPTIONS | {"forceinline": True}


@overload_method(ItemsType, "append", jit_options=_INLINED, strict=False)
def _append(items: Any, item: Any) -> Any:
    def append(items: Any, item: Any) -> None:
        length = len(items)
        if length < resize(items, length + 1):  # a full log only counts, and is run again with more room
            items[length] = item

    return append


@overload_method(ItemsType, "pop", jit_options=_INLINED, strict=False)
def _pop(items: Any) -> Any:
    def pop(items: Any) -> Any:
        resize(items, len(items) - 1)
        return items[len(items)]

    return pop


@overload_method(ItemsType, "clear", jit_options=_INLINED, strict=False)
def _clear(items: Any) -> Any:
    def clear(items: Any) -> None:
        resize(items, 0)

    return clear


@overload_method(ItemsType, "index", jit_options=_INLINED, strict=False)
def _index(items: Any, item: Any) -> Any:
    def index(items: Any, item: Any) -> int:
        found = len(items)
        for each in range(len(items)):  # no early exit, as where it would come can't be predicted
            found = min(found, each if items[each] == item else len(items))
        return found

    return index


@overload(min, jit_options=_INLINED, strict=False)
def _min(items: Any) -> Any:
    def least(items: Any) -> float:
        found = inf
        for item in items:
            found = item if item < found else found
        return found

    return least if isinstance(items, ItemsType) else None


@overload(bisect_right, jit_options=_INLINED, strict=False)
def _bisect_right(a: Any, x: Any) -> Any:
    def search(a: Any, x: Any) -> int:
        low, size = 0, len(a)
        while size > 1:
            half = size >> 1
            low += half & -int(a[low + half] <= x)
            size -= half
        return low + int(a[low] <= x)

    return search if isinstance(a, ItemsType) else None
