"""The command that fits laws to records."""

import re
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from cyclopts import Group, Parameter

import fleetrel
from fleetrel.cli.options import Output, Texts, pairs, share
from fleetrel.cli.output import deliver, require_destinations
from fleetrel.errors import InputError

if TYPE_CHECKING:
    from fleetrel.fitting import Fit


@Parameter(name="*", group=Group("A table of lives", sort_key=1))
@dataclass(kw_only=True)
class LifeOptions:
    life: str | None = None
    """The column of ages at failure, or when last seen working."""
    failed: str | None = None
    """The column that says which lives ended in failure."""
    entry: str | None = None
    """The column of ages at which observation began."""
    last_good: str | None = None
    """The column of ages at which failed parts were last seen working."""
    mode: str | None = None
    """The column of failure modes."""
    shape: float | None = None
    """A known Weibull shape."""
    flags: Annotated[Texts, Parameter(alias="--flag")] = None
    """WORD=failed or WORD=censored, for a word in the column of failures. May be repeated."""


@Parameter(name="*", group=Group("Work orders", sort_key=2))
@dataclass(kw_only=True)
class OrderOptions:
    code: Annotated[Texts, Parameter(alias="--actions")] = None
    """CODE=ACTION, for every code, or "*=ACTION" for the rest: new, refurbished, repair, road call, planned new,
    planned refurbished, found, service, reading or ignore."""
    vehicle: str | None = None
    """The column of vehicles. Default: vehicle."""
    action: str | None = None
    """The column of codes. Default: action. None is needed with only "*=ACTION"."""
    meter: str | None = None
    """The column of meter readings."""
    date: str | None = None
    """The column of dates."""
    element: str | None = None
    """The column of elements."""
    position: str | None = None
    """The column that tells an element's parts apart."""
    counts: Texts = None
    """ELEMENT=N: how many parts an element has."""
    keep_duplicates: bool | None = None
    """Rows that are alike in every column are separate jobs."""
    duration: str | None = None
    """The column of job times."""
    duration_unit: str | None = None
    """Their unit, unless the header names it."""
    cost: Texts = None
    """The column of costs. Repeat it for several that add up, such as parts and labour."""
    back_in_service: str | None = None
    """The column of the dates on which vehicles came back."""
    order: str | None = None
    """The column of order numbers. An order's lines about one part are one job."""
    text: str | None = None
    """The column of free text."""
    keywords: Annotated[Texts, Parameter(alias="--keyword")] = None
    """ELEMENT=WORD,WORD: the words in the text that name an element. May be repeated."""
    where: Texts = None
    """COLUMN=VALUE: keep only such rows. Repeat it for more values or more columns."""
    prevents: Texts = None
    """SERVICE=ELEMENT,ELEMENT: all the elements whose wear a service is known to remove. May be repeated."""
    vehicles: int | None = None
    """With no roster: how many vehicles there are, including those that have no order."""
    roster: Path | None = None
    """A table of every vehicle, with the start and end of its observation."""
    roster_vehicle: str | None = None
    """The roster's column of vehicles, if it is named otherwise."""
    roster_sheet: str | None = None
    """The roster's sheet."""
    start: str | None = None
    """The roster's column. Default: start."""
    end: str | None = None
    """The roster's column. Default: end."""
    from_new: bool | None = None
    """The first parts are those that the vehicles came with."""
    kijima: int | None = None
    """1 or 2. Default: the likelier."""
    day_first: Annotated[bool | None, Parameter(negative="--month-first")] = None
    """How to read a date such as 01/02/2024."""


_LIVES, _ORDERS, _OUTPUT = LifeOptions(), OrderOptions(), Output()


def fit(
    data: Path,
    /,
    *,
    law: Literal["exponential", "weibull", "lognormal", "gamma", "normal"] | None = None,
    by: str | None = None,
    count: str | None = None,
    unused: Texts = None,
    unit: str | None = None,
    sheet: str | None = None,
    decimal: Literal[".", ","] | None = None,
    encoding: str | None = None,
    confidence: str = "95%",
    write: Path | None = None,
    elements: bool = False,
    distance_per_day: str | None = None,
    lives: LifeOptions = _LIVES,
    orders: OrderOptions = _ORDERS,
    output: Output = _OUTPUT,
) -> None:
    """Fit life laws to a table of lives (give --life) or to work orders (give --code).

    Args:
        data: A CSV file or a workbook.
        law: Default: all are ranked, and the simplest that fits is chosen.
        by: A column whose values are fitted apart: elements in a table of lives, or vehicle types in work orders.
        count: The column that says how many lives or jobs a row stands for.
        unused: A column that looks like counts or positions, and is not.
        unit: Of the lives or the meter, unless the header names it.
        sheet: A workbook's sheet, or "*" for all that hold the table.
        decimal: The decimal mark, where the file leaves it in doubt.
        encoding: The file's, such as cp1250, where it is in doubt.
        confidence: Of the intervals.
        write: Write a scenario to this new file. One from work orders is back-tested against them.
        elements: Print the elements as YAML, to paste into a scenario, instead of tables.
        distance_per_day: For the written scenario, such as "220 km".
    """
    require_destinations(output)
    if write:
        from fleetrel.fitting.result import require_new_scenario  # which is slow to import

        require_new_scenario(write)
    shared: dict[str, Any] = {
        "law": law,
        "by": by,
        "count": count,
        "unused": unused or (),
        "unit": unit,
        "sheet": sheet,
    }
    shared |= {"decimal": decimal, "encoding": encoding, "confidence": share("--confidence", confidence)}
    try:
        fitted = _fitted(data, lives, orders, shared)
        if write:
            fitted = _with_backtest(fitted, distance_per_day)
        pasted = fitted.elements_yaml() if elements else None
    except InputError as error:  # the library names its arguments, and here they are options
        raise InputError(re.sub(r"`(\w+)`", _as_option, str(error))) from None
    deliver(fitted, output, pasted, partial(_write_scenario, fitted, write, distance_per_day) if write else None)


def _with_backtest(fitted: "Fit", distance_per_day: str | None) -> "Fit":
    """With its scenario's back-test, where there are work orders. A scenario that wouldn't run is refused."""
    try:
        scenario = fleetrel.Scenario(**fitted.scenario(distance_per_day=distance_per_day))
    except fleetrel.ScenarioError as error:
        raise InputError(f"no scenario was written, since this one would not run:\n{error}") from None
    has_totals = fitted.fleet and not fitted.fleet.size_guessed
    return replace(fitted, backtested=fitted.backtest(scenario)) if has_totals else fitted


def _write_scenario(fitted: "Fit", path: Path, distance_per_day: str | None) -> str:
    fitted.write(path, distance_per_day=distance_per_day)
    wrote = f"Wrote {path}. Whatever is marked 'fill in' there is a placeholder for you to set."
    beside = f" The vehicles as of the last order are in a roster beside it, from which `fleetrel plan {path}` starts."
    return wrote + beside if fitted.fleet else wrote


def _fitted(data: Path, lives: LifeOptions, orders: OrderOptions, shared: dict[str, Any]) -> "Fit":
    of_lives, of_orders = (
        {name: value for name, value in vars(options).items() if value is not None} for options in (lives, orders)
    )
    if bool(of_lives) == bool(of_orders) or not (lives.life or orders.code):
        raise InputError("give --life COLUMN for a table of lives, or --code CODE=ACTION for work orders, not both")
    if of_lives:
        of_lives["flags"] = pairs("--flags", lives.flags)
        return fleetrel.fit(data, **of_lives, **shared)
    of_orders |= {
        "actions": pairs("--code", of_orders.pop("code")),
        "counts": {name: int(n) if n.isdecimal() else n for name, n in pairs("--counts", orders.counts).items()},
        "keywords": _lists("--keywords", orders.keywords),
        "prevents": _lists("--prevents", orders.prevents),
        "where": _gathered("--where", orders.where),
    }
    return fleetrel.fit_history(data, **of_orders, **shared)


def _lists(option: str, texts: list[str] | None) -> dict[str, list[str]]:
    """NAME=VALUE,VALUE pairs in which a name may come again."""
    return {name: ",".join(values).split(",") for name, values in _gathered(option, texts).items()}


def _gathered(option: str, texts: list[str] | None) -> dict[str, list[str]]:
    """NAME=VALUE pairs in which a name may come again."""
    found: dict[str, list[str]] = {}
    for text in texts or ():
        [(name, value)] = pairs(option, [text]).items()
        found.setdefault(name, []).append(value)
    return found


def _as_option(match: re.Match[str]) -> str:
    return "--" + match[1].replace("actions", "code").replace("_", "-")
