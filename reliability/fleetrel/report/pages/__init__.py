"""What each kind of result has to say."""

from importlib import import_module

from fleetrel.errors import InputError
from fleetrel.report.page import Page

_KINDS = ("result", "comparison", "optimum", "sweep", "sensitivity", "fit", "backtest", "workplan", "scenario")


def page_of(result: object) -> Page:
    """A kind's page is made by the module of its name, which is imported only when needed."""
    kind = next((name for base in type(result).__mro__ if (name := base.__name__.casefold()) in _KINDS), None)
    if kind is None:
        raise InputError(f"there is no report for a {type(result).__name__}")
    page: Page = import_module(f"{__name__}.{kind}").page(result)
    return page
