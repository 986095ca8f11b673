"""Mistakes and doubts about duties, seasons and workshops."""

from collections.abc import Iterator

from fleetrel.errors import InputError
from fleetrel.scenario.checks.references import jobs_of
from fleetrel.scenario.keys.sections import Description
from fleetrel.scenario.problems import Problem


def depot_problems(scenario: Description, history: Description | None) -> Iterator[Problem]:
    for name, vehicle in scenario.fleet.items():
        leader = scenario.fleet.get(vehicle.duties_of or "")
        if leader and leader.duties_of:
            remedy = "name another type" if leader is vehicle else "name the type that gives the duties"
            yield Problem(("fleet", name, "duties_of"), f"{vehicle.duties_of} has no duties of its own; {remedy}")
        written = history.fleet.get(name) if history else None
        if written and written.windows and not (vehicle.windows or vehicle.runs or vehicle.duties_of):
            remedy = f"set runs too, or change one window, as in fleet.{name}.required.0.vehicles"
            yield Problem(("fleet", name, "required"), f"this drops the hours, so it would run all day; {remedy}")
    for name, workshop in scenario.workshops.items():
        if workshop.overflow and workshop.overflow.to == name:
            yield Problem(("workshops", name, "overflow", "to"), "this is the workshop itself; name another")
    if scenario.workshop.overflow:
        yield Problem(("workshop", "overflow"), "this needs another workshop; list both by name under workshops")
    yield from _overlapping_seasons(scenario)


def _overlapping_seasons(scenario: Description) -> Iterator[Problem]:
    earlier: dict[str, list[str]] = {}
    for name, season in scenario.seasons.items():
        for element in season.wear:
            others = earlier.setdefault(element, [])
            if first := next((other for other in others if scenario.seasons[other].months & season.months), None):
                message = f"{first} sets this too, in some of the same months; keep one factor for each month"
                yield Problem(("seasons", name, "wear", element), message)
            else:
                others.append(name)


def working_time_problems(scenario: Description) -> Iterator[Problem]:
    """A law that mixes hours and days may be sound with days of 24 h, and not with working days."""
    for path, job in jobs_of(scenario):
        try:
            scenario.time_of(job)
        except InputError as error:
            where = (*path, "labour" if job.labour else "time")
            yield Problem(where, f"a working day is {scenario.working_day:.4g} h here, and then: {error}")


def depot_doubts(scenario: Description) -> Iterator[str]:
    shops = scenario.all_workshops
    homes = {scenario.home_of(vehicle) for vehicle in scenario.fleet.values()}
    away = {job.workshop for _, job in jobs_of(scenario)} | {shop.overflow_to for shop in shops.values()}
    if scenario.working_hours.always and any(job.work.in_days is not None for _, job in jobs_of(scenario)):
        yield "The workshop never closes, so a day of a job's time is 24 h of work; give its open hours if it does."
    for name, shop in shops.items():
        which = f"The workshop {name}" if scenario.workshops else "The workshop"
        if name not in homes | away:
            yield f"{which} is nobody's home, and no job or overflow names it."
        elif shop.transfer.mean and name not in away:
            yield f"{which} has a transfer, but only vehicles whose home it is go there."
        if shop.overflow_to and not (shop.bays or shop.counted):
            yield f"{which} has unlimited bays and mechanics, so it never overflows."
        if shop.overtime_at_most and shop.open.always:
            yield f"{which} never closes, so it has no overtime."
        if shop.counted and not any(each.rate for each in shop.staffing):
            yield f"{which} has mechanics who cost nothing; labour_per_hour would price them."
