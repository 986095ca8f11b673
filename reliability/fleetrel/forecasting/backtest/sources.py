"""The work orders of a back-test, read as the scenario remembers."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any

import pandas as pd

from fleetrel.errors import InputError
from fleetrel.fitting.findings import Recorded
from fleetrel.fitting.orders.options import ReadAs
from fleetrel.fitting.orders.reading import read_history
from fleetrel.fitting.orders.totals import add_up
from fleetrel.io.tables import Source
from fleetrel.scenario import Scenario
from fleetrel.scenario.keys.records import Records

_FEW_JOBS = 5  # With fewer to a vehicle, many vehicles have none.


@dataclass(frozen=True, eq=False)
class Reading:
    """A file of work orders, added up."""

    recorded: Recorded
    set_aside: pd.DataFrame
    unseen: bool = False
    """Whether the scenario was fitted to other records than these."""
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
    settings = remembered.read_as | ({"from_new": False} if unseen else {"roster": own_roster}) | dict(read_as)
    history = read_history(source, ReadAs.from_data(settings | ({} if roster is None else {"roster": roster})))
    recorded, notes = add_up(history), history.remarks
    if unseen and not recorded.rostered and (missing := _vehicles_without_rows(scenario, recorded)) is not None:
        recorded = replace(recorded, vehicles=pd.concat([recorded.vehicles, missing], ignore_index=True))
        notes = [*notes, f"So few orders can't show every vehicle, so the scenario's other {len(missing):,} count too."]
    began = remembered.began
    days_later = (date.fromisoformat(recorded.first_day) - began).days if began and recorded.first_day else 0
    return Reading(recorded, history.set_aside.frame(), unseen, max(days_later, 0), tuple(notes))


def _vehicles_without_rows(scenario: Scenario, recorded: Recorded) -> pd.DataFrame | None:
    """Stand-ins, like the others, for the scenario's vehicles that sparse records may well have missed."""
    if recorded.jobs >= _FEW_JOBS * len(recorded.vehicles):
        return None
    sizes = scenario.sizes
    missing = [
        own.sample(sizes[str(name)] - len(own), replace=True, random_state=0)
        for name, own in recorded.vehicles.groupby("type")
        if sizes.get(str(name), 0) > len(own)
    ]
    return pd.concat(missing) if missing else None
