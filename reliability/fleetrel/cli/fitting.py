"""The command that fits laws to records."""

import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import Group, Parameter

import fleetrel
from fleetrel.cli.options import Output, Texts, pairs, share
from fleetrel.cli.output import deliver, require_destinations
from fleetrel.errors import InputError
from fleetrel.files import require_new, write_files


@Parameter(name="*", group=Group("A table of lives", sort_key=1))
@dataclass(kw_only=True)
class Lives:
    life: str | None = None
    """The column of ages at failure, or when last seen working."""
    failed: str | None = None
    """The column that says which lives ended in failure."""
    entry: str | None = None
    """The column of ages at which observation began."""
    by: str | None = None
    """A column whose values are fitted apart."""


@Parameter(name="*", group=Group("Work orders", sort_key=2))
@dataclass(kw_only=True)
class Orders:
    code: Texts = None
    """CODE=ACTION, for every code: new, refurbished, repair, planned new, planned refurbished or reading."""
    vehicle: str | None = None
    """The column of vehicles. Default: vehicle."""
    action: str | None = None
    """The column of codes. Default: action."""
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
    duration: str | None = None
    """The column of job times."""
    duration_unit: str | None = None
    """Their unit, unless the header names it."""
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


_LIVES, _ORDERS, _OUTPUT = Lives(), Orders(), Output()


def fit(
    data: Path,
    /,
    *,
    law: Literal["exponential", "weibull", "lognormal", "gamma", "normal"] | None = None,
    unit: str | None = None,
    sheet: str | None = None,
    decimal: Literal[".", ","] | None = None,
    confidence: str = "95%",
    write: Path | None = None,
    elements: bool = False,
    distance_per_day: str | None = None,
    lives: Lives = _LIVES,
    orders: Orders = _ORDERS,
    output: Output = _OUTPUT,
) -> None:
    """Fit life laws to a table of lives (give --life) or to work orders (give --code).

    Args:
        data: A CSV file or a workbook.
        law: Default: all are ranked, and the simplest that fits is chosen.
        unit: Of the lives or the meter, unless the header names it.
        sheet: A workbook's sheet.
        decimal: The decimal mark, where the file leaves it in doubt.
        confidence: Of the intervals.
        write: Write a scenario with the fitted laws to this new file.
        elements: Print the elements as YAML, to paste into a scenario, instead of tables.
        distance_per_day: For the written scenario, such as "220 km".
    """
    require_destinations(output)
    if write:
        require_new(write)
    shared = {
        "law": law,
        "unit": unit,
        "sheet": sheet,
        "decimal": decimal,
        "confidence": share("--confidence", confidence),
    }
    try:
        fitted = _fitted(data, lives, orders, shared)
        scenario = fitted.scenario_yaml(distance_per_day=distance_per_day) if write else ""
        pasted = fitted.elements_yaml() if elements else None
    except InputError as error:  # the library names its arguments, and here they are options
        raise InputError(re.sub(r"`(\w+)`", _as_option, str(error))) from None
    deliver(fitted, output, pasted, partial(_write_scenario, write, scenario) if write else None)


def _write_scenario(path: Path, text: str) -> str:
    write_files({path: text.encode()})
    return f"Wrote {path}. Prices, and whatever else is marked 'fill in', are placeholders for you to set."


def _fitted(data: Path, lives: Lives, orders: Orders, shared: dict[str, Any]) -> Any:
    of_lives, of_orders = ({k: v for k, v in vars(each).items() if v is not None} for each in (lives, orders))
    if bool(of_lives) == bool(of_orders) or not (lives.life or orders.code):
        raise InputError("give --life COLUMN for a table of lives, or --code CODE=ACTION for work orders, not both")
    if of_lives:
        return fleetrel.fit(data, **of_lives, **shared)
    counts = {
        name: int(n) if n.isdecimal() else 0 for name, n in pairs("--counts", of_orders.pop("counts", None)).items()
    }
    return fleetrel.fit_history(
        data, actions=pairs("--code", of_orders.pop("code")), counts=counts, **of_orders, **shared
    )


def _as_option(match: re.Match[str]) -> str:
    return "--" + match[1].replace("actions", "code").replace("_", "-")
