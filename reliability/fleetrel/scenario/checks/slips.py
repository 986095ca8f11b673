"""Values that are allowed, but more likely slips of a unit or a meaning than real."""

from collections.abc import Iterator, Mapping

from fleetrel.scenario.checks.job_rates import Paces
from fleetrel.scenario.checks.references import jobs_of
from fleetrel.scenario.checks.workload import hours_lived
from fleetrel.scenario.keys.sections import Description
from fleetrel.scenario.roster import Roster
from fleetrel.scenario.values.natures import ON_A_CLOCK, walk

_FASTEST = 130.0  # km to a running hour
_LONGEST_REFURBISHED = 2.0  # as a multiple of a new part's life


def slips(scenario: Description, rosters: Mapping[str, Roster]) -> Iterator[str]:
    yield from _of_vehicles(scenario, rosters)
    yield from _of_crews(scenario)
    for name, element in scenario.elements.items():
        if element.refurbished and (factor := max(element.refurbished.life_factors)) > _LONGEST_REFURBISHED:
            yield f"A refurbished {name} lasts {factor:g} times as long as a new one; a percentage needs its % sign."
    for path, nature, limit in walk(scenario):
        if nature in ON_A_CLOCK and isinstance(limit, tuple) and len({each.clock for each in limit}) < len(limit):
            yield f"{path} means whichever comes first, so of two on one clock only the shorter counts."


def _of_vehicles(scenario: Description, rosters: Mapping[str, Roster]) -> Iterator[str]:
    for name, vehicle in scenario.fleet.items():
        if vehicle.speed > _FASTEST and not vehicle.duties_of:
            yield f"{name} would average over {_FASTEST:g} km or 80 mi a running hour; check its distance and hours."
        if not vehicle.retire_at:
            continue
        paces = Paces.usual(vehicle)
        kept = paces.hours_to(vehicle.retire_at)
        if hours_lived(vehicle, rosters.get(name), 0.9) > kept:
            yield f"Over a tenth of the {name} vehicles are past retire_at, and are replaced at the very start."
        for key, service in scenario.services_of(vehicle).items():
            if service.at and paces.hours_to(service.at) > kept:
                yield f"At its usual rate of use, a {name} retires before its service {key} falls due."


def _of_crews(scenario: Description) -> Iterator[str]:
    shops, homes = scenario.all_workshops, {scenario.home_of(vehicle) for vehicle in scenario.fleet.values()}
    most = {name: max(each.mechanics or 0 for each in shop.staffing) for name, shop in shops.items() if shop.counted}
    for path, job in jobs_of(scenario):
        if all(job.crew > most.get(name, job.crew) for name in ([job.workshop] if job.workshop else homes)):
            key = ".".join(map(str, path))
            yield f"{key} has a crew of {job.crew}, which is more than any shift, so it takes longer than its time."
