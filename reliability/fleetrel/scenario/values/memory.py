"""A variant shares its unchanged sections with its parent, so what is worked out from one is kept on it."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])
_MOST_KEPT = 256


def remembered(function: F) -> F:
    """Keep a function's results on its first argument, which must be frozen. The others must be hashable."""
    slot = f"_{function.__qualname__}"

    @wraps(function)
    def recall(owner: object, *arguments: object) -> object:
        try:
            return owner.__dict__[slot][arguments]
        except KeyError:
            kept = owner.__dict__.setdefault(slot, {})
        if len(kept) >= _MOST_KEPT:
            kept.clear()
        result = kept[arguments] = function(owner, *arguments)
        return result

    return cast(F, recall)
