"""How a file of work orders is to be read. `fit_history` explains each setting."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import MISSING, dataclass, fields
from pathlib import Path
from types import UnionType
from typing import Any, get_args, get_origin

from fleetrel.errors import InputError, suggest
from fleetrel.fitting.columns import listed
from fleetrel.fitting.orders.actions import EVERY_OTHER
from fleetrel.io.tables import Source, as_text

MOST_VEHICLES = 100_000


@dataclass(frozen=True, eq=False, kw_only=True)
class ReadAs:
    """The arguments of `fit_history` that say how to read the orders, and not how to fit them."""

    actions: Mapping[Any, str]
    vehicle: str = "vehicle"
    action: str = "action"
    meter: str | None = None
    date: str | None = None
    element: str | None = None
    position: str | None = None
    count: str | None = None
    duration: str | None = None
    cost: str | Sequence[str] | Mapping[str, str] | None = None
    back_in_service: str | None = None
    order: str | None = None
    text: str | None = None
    keywords: Mapping[str, str | Sequence[str]] | None = None
    where: Mapping[str, object] | None = None
    by: str | None = None
    counts: Mapping[str, int] | int | None = None
    keep_duplicates: bool = False
    unused: Sequence[str] | None = None
    vehicles: int | None = None
    roster: Source | None = None
    roster_vehicle: str | None = None
    start: str | None = "start"
    end: str = "end"
    from_new: bool = False
    unit: str | None = None
    duration_unit: str | None = None
    sheet: str | int | None = None
    roster_sheet: str | int | None = None
    decimal: str | None = None
    day_first: bool | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        for name in ("actions", "keywords", "where"):
            if not isinstance(getattr(self, name) or {}, Mapping):
                raise InputError(f"`{name}` takes names with their values, not {getattr(self, name)!r}")
        if not (self.meter or self.date):
            raise InputError("name the `meter` column, the `date` column, or both")
        if self.back_in_service and not self.date:
            raise InputError("`back_in_service` needs the day on which each job began; name the `date` column")
        if self.vehicles is not None and (self.roster is not None or self.by or not self.date):
            raise InputError("`vehicles` is for dated orders of one type, in place of a `roster`; list them in one")
        if self.vehicles is not None and not (isinstance(self.vehicles, int) and 1 <= self.vehicles <= MOST_VEHICLES):
            raise InputError(f"`vehicles` must be a whole number from 1 to {MOST_VEHICLES:,}, not {self.vehicles!r}")
        if self.keywords and not self.text:
            raise InputError("`keywords` are looked for in a column of free text; name it as `text`")

    @classmethod
    def from_data(cls, settings: Mapping[str, Any]) -> "ReadAs":
        """From settings that someone may have typed."""
        kinds = {field.name: field.type for field in fields(cls)}
        for name, value in ({"actions": None} | dict(settings)).items():
            if name not in kinds:
                raise InputError(f"records.read_as has no setting '{name}'; {suggest(name, kinds)}")
            if not isinstance(value, tuple(get_origin(kind) or kind for kind in _choices(kinds[name]))):
                raise InputError(f"records.read_as.{name} can't be {value!r}; it is as for fit_history")
        return cls(**settings)

    @property
    def costs(self) -> list[str]:
        """The columns that add up to a job's cost."""
        return list(dict.fromkeys(listed(self.cost.values() if isinstance(self.cost, Mapping) else self.cost)))

    @property
    def columns(self) -> list[str]:
        """Those that the orders must have. `by` and `where` may be about the roster instead."""
        all_alike = [as_text(code).strip() for code in self.actions] == [EVERY_OTHER]
        action = None if all_alike and self.action == "action" else self.action
        named = [self.vehicle, action, self.meter, self.date, self.element, self.position, self.count]
        named += [self.duration, self.back_in_service, self.order, self.text, *self.costs]
        return [name for name in named if name]

    def as_data(self) -> dict[str, Any]:
        """The settings that aren't defaults, as JSON data. A roster stands as its whole path, if it has one."""
        values = {field.name: (getattr(self, field.name), field.default) for field in fields(self)}
        values["roster"] = whole_path(self.roster), None
        return {
            name: _as_data(value)
            for name, (value, default) in values.items()
            if default is MISSING or (value != default and value not in ({}, [], ()))
        }


def whole_path(source: Source | None) -> str | None:
    """A file's absolute path. None for a data frame."""
    return Path(source).absolute().as_posix() if isinstance(source, str | os.PathLike) else None


def _choices(kind: Any) -> tuple[Any, ...]:
    return get_args(kind) if isinstance(kind, UnionType) else (kind,)


def _as_data(value: object) -> object:
    if isinstance(value, Mapping):
        return {as_text(key): _as_data(item) for key, item in value.items()}
    if value is None or isinstance(value, str | int):
        return value
    return listed(value)
