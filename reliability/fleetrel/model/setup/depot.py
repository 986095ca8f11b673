"""A scenario's workshops and duties, in the rules' terms."""

from fleetrel.model.basics.clock import hours_between, step_value
from fleetrel.model.plan.depot import Duties, WorkshopPlan
from fleetrel.model.plan.values import NEVER, Calendar, Profile
from fleetrel.model.setup.values import carried, to_duration
from fleetrel.model.setup.week import UNTURNED, stretches_of, to_profile, to_timetable
from fleetrel.scenario import Scenario
from fleetrel.scenario.keys.workshops import Shop
from fleetrel.scenario.values.units import WEEK

UNLIMITED = 2**40


def workshop_plans(scenario: Scenario, calendar: Calendar) -> tuple[WorkshopPlan, ...]:
    shops = scenario.all_workshops
    return tuple(_workshop(shop, list(shops), calendar) for shop in shops.values())


def duties_plans(scenario: Scenario, workshops: tuple[WorkshopPlan, ...], calendar: Calendar) -> dict[str, Duties]:
    """By the type whose keys give them."""
    leaders = dict.fromkeys(vehicle.duties.leader for vehicle in scenario.fleet.values())
    return {name: _duties(scenario, name, index, workshops, calendar) for index, name in enumerate(leaders)}


def past_duties(scenario: Scenario, name: str, index: int, calendar: Calendar) -> Duties:
    """A used vehicle has had a duty of its own. Where its mean use is known, its days were as much shorter."""
    duties = scenario.fleet[name].duties
    leader = scenario.fleet[duties.leader]
    share = duties.use_share if leader.windows or leader.distance_per_year else 1.0
    windows = duties.schedule.windows
    if share < 1:
        days = [
            (max(a, day), min(b, day + 24)) for a, b in windows for day in range(0, 168, 24) if a < day + 24 and b > day
        ]
        windows = tuple((start, start + share * (end - start)) for start, end in days)
    runs, demand = to_timetable(windows, calendar), Profile((0.0,), (1.0,))
    return Duties(name, index, 1, runs, demand, 1, False, (), False, 0, 0.0, False, (), ())


def _workshop(shop: Shop, names: list[str], calendar: Calendar) -> WorkshopPlan:
    hours = to_timetable(shop.open.windows, calendar)
    staff = to_profile(
        ((s.start, s.end, NEVER if s.mechanics is None else s.mechanics) for s in shop.staffing), calendar
    )
    rates = to_profile(((s.start, s.end, s.rate) for s in shop.staffing), calendar)
    starts = sorted({*staff.starts, *rates.starts})  # so that a change of rate alone is a change of shift
    varied = len({each.rate for each in shop.staffing}) > 1
    paced = bool(shop.counted or varied or shop.jobs_at_once > 1 or shop.overtime_at_most or shop.productive < 1)
    return carried(
        WorkshopPlan,
        shop,
        index=names.index(shop.name),
        bays=shop.bays or 0,
        open=hours,
        working_day=shop.open.weekly_hours / shop.open.days,
        longest_opening=NEVER if hours.always else max(hours.lengths),
        labour_rate=shop.staffing[0].rate,
        paced=paced,
        mechanics=Profile(tuple(starts), tuple(step_value(staff, start) for start in starts)),
        rates=rates,
        most_mechanics=max(staff.values),
        has_queue=bool(shop.bays or paced or hours.has_gaps),
        long_bays=max(shop.bays // 3, 1) if shop.bays else UNLIMITED,
        transfer=to_duration(shop.transfer),
        overflows=shop.overflow_to is not None,
        overflow_to=names.index(shop.overflow_to) if shop.overflow_to else -1,
    )


def _duties(
    scenario: Scenario, name: str, index: int, workshops: tuple[WorkshopPlan, ...], calendar: Calendar
) -> Duties:
    leader = scenario.fleet[name]
    duties, demand = leader.duties, to_profile(leader.duties.demand, calendar)
    before = (demand.values[-1], *demand.values)
    opening = [duties.schedule.overlap(shop.open).windows for shop in scenario.all_workshops.values()]
    home = list(scenario.all_workshops).index(scenario.home_of(leader))
    return Duties(
        name=name,
        index=index,
        size=duties.size,
        runs=to_timetable(duties.schedule.windows, calendar),
        demand=demand,
        peak=duties.peak,
        varies=bool(leader.windows),
        rises=tuple(
            start for start, now, then in zip(demand.starts, demand.values, before, strict=False) if now > then
        ),
        spaced=duties.spaced,
        reserve=duties.reserve,
        postpone_at_most=duties.postpone_at_most,
        postpone_is_set=duties.postpone_is_set,
        served=tuple(to_timetable(windows, calendar) for windows in opening),
        longest_spared=tuple(_longest_spared(demand, duties.size, each, each.index != home) for each in workshops),
    )


def _longest_spared(demand: Profile, size: int, workshop: WorkshopPlan, away: bool) -> float:
    """The most open hours in any stretch of the week in which not every vehicle is needed."""
    pieces = zip(demand.starts, (*demand.starts[1:], WEEK), demand.values, strict=True)
    slack = to_timetable([(start, end) for start, end, needed in pieces if needed < size], UNTURNED)
    if slack.always:
        return NEVER
    trip = workshop.transfer.mean * away
    return max([0.0, *(hours_between(workshop.open, start + trip, end - trip) for start, end in stretches_of(slack))])
