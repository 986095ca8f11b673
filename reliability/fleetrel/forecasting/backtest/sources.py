"""The work orders of a back-test, read as the scenario remembers."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fleetrel.errors import InputError
from fleetrel.fitting.findings import Recorded
from fleetrel.fitting.orders.options import ReadAs
from fleetrel.fitting.orders.reading import read_history
from fleetrel.fitting.orders.totals import add_up
from fleetrel.io.tables import Source
from fleetrel.scenario import Scenario
from fleetrel.scenario.keys.records import Records

_WHOLE_FLEET_ASSUMED = (
    "With no roster, the scenario's {:,} vehicles are taken to have served throughout, with orders or without. "
    "If the fleet has changed, give a roster, or set `vehicles`."
)


@dataclass(frozen=True, eq=False)
class Reading:
    """A file of work orders, added up."""

    recorded: Recorded
    set_aside: pd.DataFrame
    unseen: bool = False
    """Whether the scenario was fitted to other records than these."""
    later: bool = False
    """Whether they lie mostly after those."""
    days_later: float = 0.0
    """How long after the scenario's start they begin."""
    notes: tuple[str, ...] = ()


def read_records(
    scenario: Scenario, records: Source | None, roster: Source | None, read_as: Mapping[str, Any]
) -> Reading:
    """`records`, or else the scenario's own. The roster and `from_new` that it remembers are true only of its own."""
    remembered = scenario.records or Records()
    own_file, own_roster = (scenario.folder / name if name else None for name in (remembered.file, remembered.roster))
    source = own_file if records is None else records
    if not (remembered.read_as or read_as):
        raise InputError(
            "this scenario has no `records`, which `fleetrel fit --write` adds to one fitted to work orders"
        )
    if source is None:
        raise InputError("this scenario doesn't name the file of its records; give the work orders to test it on")
    unseen = isinstance(source, pd.DataFrame) or not own_file or Path(source).resolve() != own_file.resolve()
    on_fleet = {"from_new": False, "vehicles": None} if unseen else {"roster": own_roster}
    settings = remembered.read_as | on_fleet | dict(read_as)
    history = read_history(source, ReadAs.from_data(settings | ({} if roster is None else {"roster": roster})))
    recorded, notes = add_up(history), [*history.remarks_on_fleet, *history.remarks]
    if unseen and not recorded.rostered and recorded.first_day:
        recorded = replace(recorded, vehicles=_whole_fleet(scenario, recorded))
        notes = [_WHOLE_FLEET_ASSUMED.format(len(recorded.vehicles)), *history.remarks]
    first_day = date.fromisoformat(recorded.first_day) if recorded.first_day else None
    days_later = (first_day - remembered.began).days if remembered.began and first_day else 0
    later = bool(first_day and remembered.ended and (remembered.ended - first_day).days < recorded.days / 2)
    return Reading(recorded, history.set_aside.frame(), unseen, later, max(days_later, 0), tuple(notes))


def _whole_fleet(scenario: Scenario, recorded: Recorded) -> pd.DataFrame:
    """The scenario's vehicles, in service throughout, at the paces and ages of those that have orders.

    A quiet vehicle is still in service, and one that left has a successor, so the orders can't tell the fleet's size.
    """
    sizes, types = scenario.sizes, recorded.vehicles.groupby("type")
    if not any(name in sizes for name, _ in types):
        sizes = {
            str(name): max(round(sum(sizes.values()) * len(own) / len(recorded.vehicles)), 1) for name, own in types
        }
    fleet = []
    for name, own in types:
        size, pace = sizes.get(str(name), len(own)), own["use"].sum() / own["days"].sum()
        alike = own.sort_values("age").iloc[((np.arange(size) + 0.5) * len(own) / max(size, 1)).astype(int)]
        fleet.append(alike.assign(days=recorded.days, use=pace * recorded.days))
    return pd.concat(fleet, ignore_index=True)
