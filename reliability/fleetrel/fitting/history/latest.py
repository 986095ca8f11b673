"""The roster as of the records' last day: each vehicle's reading, its parts' ages and its last services."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from fleetrel.fitting.columns import DISTANCES, HOUR_METER, scenario_name
from fleetrel.fitting.findings import EASY, HARD, VehicleTypeFit
from fleetrel.fitting.orders.reading import JobHistory
from fleetrel.sensors.sources import Floats


def latest_roster(
    history: JobHistory,
    name: str,
    fitted: VehicleTypeFit,
    ages: Mapping[str, pd.DataFrame],
    visits: pd.DataFrame,
    on_calendar: Mapping[str, bool],
    chances: Floats | None,
) -> pd.DataFrame:
    """A row for each vehicle of a type that is still in service. What the records don't show is blank.

    Args:
        history: The records.
        name: The type's.
        fitted: The type.
        ages: By element, the age of the part at each position, by vehicle.
        visits: The type's services, each with its `name`.
        on_calendar: By service, whether its interval is in days.
        chances: That each vehicle is in hard use, where there are conditions.
    """
    vehicles, unit = history.vehicles_of(name), history.unit
    vehicles = vehicles[vehicles["in_service"]]
    spell = pd.Series(history.spells.last[vehicles.index], vehicles.index)
    reading = pd.Series(history.spells.end[spell], vehicles.index)
    unknown_past = 0.0 if history.read_as.meter else fitted.settling_days
    clock = "odometer" if unit in DISTANCES else "hour meter" if unit in HOUR_METER else "age"
    columns = {"vehicle": vehicles["name"], f"{clock} ({unit})": reading + unknown_past}
    for element, by_position in ages.items():
        for place, age in by_position.items():
            position = f" {place}" if by_position.shape[1] > 1 else ""
            columns[f"{scenario_name(element)}{position} age ({unit})"] = age
    for service, jobs in visits.groupby("name"):
        if on_calendar[str(service)]:
            since, own_unit = history.period[1] - jobs.groupby("vehicle")["day"].max(), "days"
            since = since.clip(upper=reading + unknown_past) if unit == "days" else since
        else:
            last = jobs.drop_duplicates("vehicle", keep="last").set_index("vehicle").reindex(vehicles.index)
            since, own_unit = (reading - last["meter"]).where(last["spell"] == spell), unit or ""
        columns[f"since {scenario_name(str(service))} ({own_unit})"] = since.clip(lower=0)
    if chances is not None:
        columns["condition"] = pd.Series(np.where(chances > 0.5, HARD, EASY))
    return pd.DataFrame(columns, vehicles.index).dropna(axis=1, how="all").round(1).reset_index(drop=True)
