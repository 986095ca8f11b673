"""The vehicles of a scenario that stands for a fleet whose own vehicles came and went."""

from collections.abc import Mapping

import numpy as np

from fleetrel.fitting.columns.rows import scenario_name
from fleetrel.fitting.history.counts import settling_days
from fleetrel.fitting.orders.reading import JobHistory
from fleetrel.fitting.orders.totals import typical_values
from fleetrel.fitting.results.parts import ElementFit, Recorded, ServiceFit, VehicleTypeFit

_LEAST_AVAILABILITY = 0.05


def fit_vehicle_type(
    name: str,
    history: JobHistory,
    recorded: Recorded,
    elements: Mapping[str, ElementFit],
    services: Mapping[str, ServiceFit],
) -> VehicleTypeFit:
    vehicles = history.vehicles_of(name)
    days, use = vehicles["days"].sum(), vehicles["use"].sum()
    down = recorded.totals.query("metric == 'downtime_hours'")
    hours_down = down["recorded"][down["element"].isin(map(scenario_name, [*elements, *services]))].sum()
    availability = max(1 - hours_down / 24 / days, _LEAST_AVAILABILITY) if days else 1.0
    cycles = [service.every for service in services.values()]
    cycles += [element.replace_at or _mean_life(element) for element in elements.values() if element.ages]
    known = vehicles["age"].notna().all()
    return VehicleTypeFit(
        vehicles=recorded.in_service(name),
        elements=tuple(elements),
        services=tuple(services),
        use_per_day=float(use / days / availability) if history.read_as.meter and days else None,
        availability=float(availability),
        starting_ages=typical_values(vehicles["age"], vehicles["use"]) if known else (),
        settling_days=settling_days(max(cycles)) if cycles and not known else 0.0,
    )


def _mean_life(element: ElementFit) -> float:
    sensor = element.life.chosen.sensor
    return float(sensor.mean) if sensor else np.inf
