"""`functools.cache`, typed so that mypy lets it take classes as arguments."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

_Function = TypeVar("_Function", bound=Callable[..., Any])


def once(function: _Function) -> _Function:
    return cast(_Function, cache(function))
