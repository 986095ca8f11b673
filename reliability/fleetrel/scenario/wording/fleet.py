"""Vehicle types, their conditions and their services, in words."""

from collections.abc import Iterator

from fleetrel.scenario.keys.sections import Condition, Service, VehicleType
from fleetrel.scenario.scenario import Scenario
from fleetrel.scenario.values import schedule
from fleetrel.scenario.wording.values import about, figure, limit_in_words, money, other_keys, percent


def vehicle_phrases(scenario: Scenario, name: str, vehicle: VehicleType) -> Iterator[str]:
    size = scenario.sizes[name]
    yield f"{size} in all, {vehicle.required or size} on duty"
    yield f"runs {schedule.describe(vehicle.schedule)}"
    if vehicle.distance_per_day:
        yield f"{vehicle.distance_per_day} a day, or {figure(vehicle.speed)} km a running hour"
    if roster := scenario.rosters.get(name):
        yield f"{len(roster.vehicles)} listed in {roster.file}"
    if vehicle.starting_age:
        yield f"aged {about(vehicle.starting_age)} at the start"
    if vehicle.road_call.cost or vehicle.road_call.time.mean:
        yield f"a road call takes {about(vehicle.road_call.time)} and costs {money(vehicle.road_call.cost)}"
    if vehicle.cost_per_year:
        yield f"each costs {money(vehicle.cost_per_year)} a year"
    for key in ("elements", "services"):
        if (names := getattr(vehicle, key)) is not None:
            yield f"{key}: {', '.join(names) or 'none'}"
    yield from other_keys(
        vehicle, "vehicles required runs distance_per_day roster starting_age road_call cost_per_year elements services"
    )


def condition_phrases(condition: Condition) -> Iterator[str]:
    yield f"{percent(condition.share)} of vehicles"
    factors = condition.life_factor, condition.work_factor, condition.interval_factor
    yield "lives × {:g}, work × {:g}, service intervals × {:g}".format(*factors)
    yield from other_keys(condition, "share life_factor work_factor interval_factor")


def service_phrases(service: Service) -> Iterator[str]:
    early = f", up to {percent(service.early)} early" if service.early else ""
    yield f"every {limit_in_words(service.every)}{early}" if service.every else "never due by itself"
    yield f"costs {money(service.price)} and takes {about(service.time)}"
    for verb in ("includes", "replaces"):
        if names := getattr(service, verb):
            yield f"{verb} {', '.join(names)}"
    for verb in ("inspects", "rejuvenates"):
        if shares := getattr(service, verb):
            yield f"{verb} " + ", ".join(f"{name} ({percent(share)})" for name, share in shares.items())
    yield from other_keys(service, "every early price time includes replaces inspects rejuvenates")
