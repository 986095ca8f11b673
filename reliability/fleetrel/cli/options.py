"""Options that commands share, and the small syntaxes in them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from cyclopts import Group, Parameter, Token

from fleetrel.errors import InputError

if TYPE_CHECKING:
    from fleetrel.scenario import Scenario


def _whole(_: object, tokens: Sequence[Token]) -> int:
    from fleetrel.scenario.values.units import parse_number

    text = tokens[-1].value
    if re.fullmatch("-?[0-9]{1,100}", text):
        return int(text)
    if not (number := parse_number(text)).is_integer():
        raise InputError(f"expected a whole number, not '{text}'")
    return int(number)


Whole = Annotated[int | None, Parameter(converter=_whole)]
"""A whole number, read as a scenario's are. The parser's own reading would round `1.000` to 1."""
Engine = Literal["auto", "simpy", "compiled"]
Texts = Annotated[list[str] | None, Parameter(json_list=False)]


@Parameter(name="*", group=Group("Scenario", sort_key=1))
@dataclass(kw_only=True)
class Changes:
    set: Texts = None
    """PATH=VALUE, such as workshop.bays=3: as if the file said so. May be repeated."""
    strategy: Texts = None
    """Use this strategy of the file's. For compare, repeat it to pick several."""
    encoding: str | None = None
    """Of the file and its rosters, such as cp1250. Default: inferred."""

    def load(self, file: Path) -> "Scenario":
        """As written, with `set` applied."""
        from fleetrel.scenario import load

        changes = {path: read_value(path, text) for path, text in pairs("--set", self.set).items()}
        return load(file, changes, self.encoding)

    def chosen(self, file: Path) -> "Scenario":
        if self.strategy and len(self.strategy) > 1:
            raise InputError("this command takes one --strategy; compare takes several")
        scenario = self.load(file)
        if not self.strategy:
            return scenario
        return scenario.strategy(self.strategy[0]).edit({"name": f"{scenario.title}: {self.strategy[0]}"[:200]})


@Parameter(name="*", group=Group("Simulation", sort_key=2))
@dataclass(kw_only=True)
class Simulation:
    replications: Whole = None
    """A fixed count, in place of a precision."""
    precision: str | None = None
    """Run until estimates are this close, such as 0.01 or 1%."""
    seed: Whole = None
    """Default: 1."""
    confidence: str = "95%"
    """Of the intervals."""
    engine: Engine = "auto"
    """Both give the same events."""
    jobs: Whole = None
    """How many cores to use. Default: all."""
    scheduler: str | None = None
    """The address of a Dask scheduler to run on."""

    def arguments(self) -> dict[str, Any]:
        given = {key: value for key, value in vars(self).items() if value is not None}
        return given | {key: share(f"--{key}", given[key]) for key in ("precision", "confidence") if key in given}


@Parameter(name="*", group=Group("Output", sort_key=3))
@dataclass(kw_only=True)
class Output:
    report: Annotated[list[Path], Parameter(show_default=False)] = field(default_factory=list)
    """Write an .html page or an .xlsx workbook. May be repeated."""
    out: Path | None = None
    """Write CSV files to this folder, with a result.json that the report command reopens."""
    json: bool = False
    """Print JSON instead of tables."""


def share(option: str, text: str) -> float:
    from fleetrel.scenario.values.units import parse_share

    try:
        return parse_share(text)
    except InputError as error:
        raise InputError(f"{option}: {error}") from None


def pairs(option: str, texts: list[str] | None) -> dict[str, str]:
    found = {}
    for text in texts or ():
        key, equals, value = (part.strip() for part in text.partition("="))
        if not (key and equals and value) or key in found:
            raise InputError(f"{option} takes NAME=VALUE, with each name once, not '{text}'")
        found[key] = value
    return found


def read_value(path: str, text: str) -> Any:
    from fleetrel.scenario import yaml_text

    try:
        return yaml_text.read_value(text, path)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def varied(texts: list[str]) -> dict[str, tuple[Any, Any] | list[Any]]:
    """LOW..HIGH as a tuple, and values with commas between as a list."""
    return {path: _values(path, text) for path, text in pairs("--vary", texts).items()}


def _values(path: str, text: str) -> tuple[Any, Any] | list[Any]:
    from fleetrel.scenario.settings import is_whole

    if ".." in text:
        low, _, high = text.partition("..")
        return read_value(path, low), read_value(path, high)
    if re.fullmatch("[0-9]{1,2}(,[0-9]{1,2})+", text) and is_whole(path):  # any other such comma is refused
        text = text.replace(",", ", ")
    values: list[Any] = read_value(path, f"[{text}]")
    return values[0] if len(values) == 1 and isinstance(values[0], list) else values
