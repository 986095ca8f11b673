"""Remembering what functions return."""

from collections.abc import Callable
from functools import cache, wraps
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

_Function = TypeVar("_Function", bound=Callable[..., Any])


def once(function: _Function) -> _Function:
    """`functools.cache`, typed so that mypy lets it take classes as arguments."""
    return cast(_Function, cache(function))


def once_each(function: _Function) -> _Function:
    """As `once`, but an answer is kept only as long as the first argument lives. Callers mustn't change it."""
    known: WeakKeyDictionary[Any, dict[Any, Any]] = WeakKeyDictionary()

    @wraps(function)
    def remembering(owner: Any, *rest: Any) -> Any:
        answers = known.setdefault(owner, {})
        if rest not in answers:
            answers[rest] = function(owner, *rest)
        return answers[rest]

    return cast(_Function, remembering)
