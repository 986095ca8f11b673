"""Vehicle types, their conditions and seasons, and workshops in words."""

from collections import Counter
from collections.abc import Iterator

from fleetrel.scenario.keys.sections import Condition, Description, Season
from fleetrel.scenario.keys.vehicles import VehicleType
from fleetrel.scenario.keys.workshops import Shop, Store
from fleetrel.scenario.scenario import Scenario
from fleetrel.scenario.values.dates import month_name
from fleetrel.scenario.values.units import YEAR, Clock
from fleetrel.scenario.wording.values import (
    about,
    counted,
    figure,
    limit_in_words,
    money,
    other_keys,
    percent,
    quantity,
    ranges,
    rate,
    schedule_in_words,
    span_of,
    weekly_hours,
)

_OF_VEHICLES = (
    "vehicles required reserve postpone_at_most duties_of runs distance_per_day distance_per_year roster starting_age "
    "condition workshop road_call cost_per_year price resale retire_at delivery warranty wear_per_year elements "
    "services usage running_cost successor"
)
FULL_TIME = 40.0
"""Hours a week, for saying posts as people."""
_OF_WORKSHOPS = "bays open mechanics shifts productive jobs_at_once overtime labour_per_hour transfer overflow store"


def vehicle_phrases(scenario: Scenario, name: str, vehicle: VehicleType) -> Iterator[str]:
    """A type's duties, age and costs."""
    yield from _duties(scenario.sizes[name], vehicle)
    if roster := scenario.rosters.get(name):
        down = sum(listed.back_in > 0 for listed in roster.vehicles)
        yield f"{len(roster.vehicles)} listed in {roster.file}" + (f", {down} down at the start" if down else "")
        named = Counter(listed.condition for listed in roster.vehicles if listed.condition)
        yield from (f"{count} listed in the condition {condition}" for condition, count in named.items())
    if vehicle.starting_age:
        yield f"aged {about(vehicle.starting_age)} at the start"
    if vehicle.condition:
        yield f"works in the condition {vehicle.condition}"
    if scenario.workshops:
        yield f"at home in {scenario.home_of(vehicle)}"
    if vehicle.road_call.cost or vehicle.road_call.time.mean:
        yield f"a road call takes {about(vehicle.road_call.time)} and costs {money(vehicle.road_call.cost)}"
    yield from (f"{unit}: {rate(given)}" for unit, given in vehicle.usage.items())
    for key, given in vehicle.running_costs.items():
        yield f"{key.partition('.')[2] or 'running'} costs {rate(given)}"
    yield from _ownership(vehicle)
    for key in ("elements", "services"):
        if (names := getattr(vehicle, key)) is not None:
            yield f"{key}: {', '.join(names) or 'none'}"
    yield from other_keys(vehicle, _OF_VEHICLES)


def _duties(size: int, vehicle: VehicleType) -> Iterator[str]:
    duties = vehicle.duties
    if vehicle.duties_of:
        yield f"{size} in all, sharing the duties of {duties.leader}"
        return
    others = ", ".join(name for name in duties.members if name != duties.leader)
    pool = f" ({duties.size} with {others})" if others else ""
    counts, spare = [stretch.vehicles for stretch in duties.demand], duties.size - duties.peak
    standing_by = f", {spare} spare" + " at the peak" * (min(counts) < duties.peak) if duties.spaced else ""
    yield f"{size} in all{pool}, {span_of(counts)} on duty{standing_by}"
    if "reserve" in vehicle.model_fields_set:
        yield f"a second vehicle is called in for planned work only if that leaves {duties.reserve} spare"
    if duties.postpone_is_set:
        yield f"planned work waits up to {quantity(vehicle.postpone_at_most)} for a vehicle to be spared"
    yield from (f"needs {window.vehicles} on {weekly_hours(window)}" for window in vehicle.windows)
    yield f"runs {schedule_in_words(vehicle.schedule)}"
    if distance := vehicle.distance_per_day or vehicle.distance_per_year:
        unit = distance.unit
        yearly = f"{figure(vehicle.mean_pace(Clock.ODOMETER) * YEAR / unit.size)} {unit.name} a year for a mean vehicle"
        daily = f"{quantity(distance)} a day on duty, " if vehicle.distance_per_day else ""
        yield f"{daily}{yearly}, or {figure(vehicle.speed / unit.size)} {unit.name} a running hour"


def _ownership(vehicle: VehicleType) -> Iterator[str]:
    if vehicle.cost_per_year:
        yield f"each costs {money(vehicle.cost_per_year)} a year"
    if vehicle.priced:
        lost = 1 - vehicle.resale_kept_per_year
        resale = f"loses {percent(lost)} of its value a year" if lost else f"sells for {money(vehicle.resale_at_new)}"
        yield f"a new one costs {money(vehicle.price)}, and {resale if vehicle.resale else 'has no resale value'}"
    if vehicle.retire_at:
        yield f"retires at {limit_in_words(vehicle.retire_at)}"
    if heir := vehicle.successor:
        yield f"is succeeded by {heir.type}" + (f" from {heir.first_day}" if heir.first_day else "")
    if vehicle.delivery.mean:
        yield f"one that is written off is replaced in {about(vehicle.delivery)}"
    if vehicle.warranty:
        yield f"under warranty for {limit_in_words(vehicle.warranty)}"
    if vehicle.wear_per_year:
        yield f"its elements age {percent(vehicle.wear_per_year)} faster with each birthday"


def condition_phrases(condition: Condition) -> Iterator[str]:
    """A condition's share and factors."""
    yield f"{percent(condition.share)} of vehicles"
    factors = condition.life_factor, condition.work_factor, condition.interval_factor
    yield "lives × {:g}, work × {:g}, service intervals × {:g}".format(*factors)
    yield from other_keys(condition, "share life_factor work_factor interval_factor")


def season_phrases(season: Season) -> Iterator[str]:
    """A season's months and wear."""
    yield ranges({month - 1 for month in season.months}, [month_name(month) for month in range(1, 13)])
    for element, factor in season.wear.items():
        yield f"{element} ages {factor:g} times as fast" if factor else f"{element} doesn't age"
    yield from other_keys(season, "months wear")


def workshop_phrases(scenario: Description, shop: Shop) -> Iterator[str]:
    """A workshop's bays, hours and mechanics."""
    written = scenario.workshops.get(shop.name, scenario.workshop)
    bays = "unlimited bays" if shop.bays is None else counted(shop.bays, "bay")
    yield f"{bays}, open {schedule_in_words(shop.open)}"
    for shift in written.shifts:
        wage = f" at {money(shift.labour_per_hour)} an hour" if shift.labour_per_hour is not None else ""
        yield f"a shift of {counted(shift.mechanics, 'mechanic')} on {weekly_hours(shift)}{wage}"
    if shop.counted:
        people = f"{figure(round(shop.paid_hours / FULL_TIME, 1))} people at {FULL_TIME:g} h"
        posts = span_of([stretch.mechanics or 0 for stretch in shop.staffing])
        yield f"mechanics at work: {posts}, paid for {figure(shop.paid_hours)} h a week, which is {people}"
    else:
        yield "unlimited mechanics, paid only for their work"
    if written.labour_per_hour is not None:
        yield f"labour costs {money(written.labour_per_hour)} an hour"
    if shop.productive < 1:
        yield f"{percent(shop.productive)} of mechanics' time goes into jobs"
    if shop.jobs_at_once > 1:
        yield f"{shop.jobs_at_once} jobs at once on a vehicle"
    if shop.overtime_at_most:
        yield f"overtime up to {figure(shop.overtime_at_most)} h past closing, at {shop.overtime_pay:g} times the rate"
    if shop.transfer.mean:
        yield f"a transfer takes {about(shop.transfer)} each way"
    if written.overflow:
        wait, after = f"{figure(shop.overflow_after)} open hours", written.overflow.after
        wait = f"{quantity(after)} ({wait})" if after.clock is Clock.CALENDAR else wait
        yield f"a vehicle that has waited {wait} goes to {shop.overflow_to}"
    if scenario.stores:
        yield f"gets its parts from {scenario.store_of(shop.name)}"
    yield from other_keys(written, _OF_WORKSHOPS)


def store_phrases(store: Store) -> Iterator[str]:
    """Where a store's parts come from."""
    if store.supplied_by is None:
        yield "suppliers and pools deliver here"
    else:
        yield f"refilled from {store.supplied_by}, one for one, in {about(store.transfer)}"
    yield from other_keys(store, "supplied_by transfer")
