"""A scenario's workshops and duties, in the rules' terms."""

from collections.abc import Callable, Iterable, Iterator
from operator import gt, lt

from fleetrel.model.plan.depot import Duties, Payroll, Wage, WorkshopPlan
from fleetrel.model.plan.values import NEVER, Calendar, Price, Profile
from fleetrel.model.rules.clock import SLACK, hours_between, step_value
from fleetrel.model.setup.laws import carried, to_duration
from fleetrel.model.setup.prices import LABOUR, PriceList, workshops_by_path
from fleetrel.model.setup.week import UNTURNED, profile_of, stretches_of, to_profile, to_timetable
from fleetrel.scenario import Scenario
from fleetrel.scenario.keys.workshops import Shop, Workshop
from fleetrel.scenario.values.schedule import pieces
from fleetrel.scenario.values.units import WEEK

UNLIMITED = 2**40
BUSY_SHARE = 0.9
"""A day counts towards `pull_out` if its peak is at least this share of the week's highest."""

_Shares = tuple[tuple[Price, float], ...]
"""Each wage, and the share of the mechanics who are paid it."""
_Paid = tuple[float, float, _Shares]
"""A stretch of the week, and its wages."""


def workshop_plans(scenario: Scenario, prices: PriceList, calendar: Calendar) -> tuple[WorkshopPlan, ...]:
    shops, plans = scenario.all_workshops, []
    for shop, (path, given) in zip(shops.values(), workshops_by_path(scenario).items(), strict=True):
        labour = prices.first_of(f"{path}.labour_per_hour", LABOUR)
        plans.append(_workshop(shop, list(shops), labour, list(_wages(path, given, prices)), calendar))
    return tuple(plans)


def duties_plans(scenario: Scenario, workshops: tuple[WorkshopPlan, ...], calendar: Calendar) -> dict[str, Duties]:
    """By the type whose keys give them."""
    leaders = dict.fromkeys(vehicle.duties.leader for vehicle in scenario.fleet.values())
    return {name: _duties(scenario, name, index, workshops, calendar) for index, name in enumerate(leaders)}


def busy_days(demands: Iterable[Profile], calendar: Calendar) -> tuple[bool, ...]:
    """From Monday, whether a weekday counts towards the `pull_out` of some groups together.

    A group's peak on a day is the most that its demand rises to then, and groups' peaks add.
    """
    totals = [0.0] * 7
    for demand in demands:
        peaks = [0.0] * 7
        for hour, vehicles in _changes(demand, gt).items():
            day = int((hour + calendar.hour_of_week + SLACK) // 24) % 7
            peaks[day] = max(peaks[day], vehicles)
        totals = [total + peak for total, peak in zip(totals, peaks, strict=True)]
    return tuple(total > 0 and total / max(totals) >= BUSY_SHARE for total in totals)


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
    runs, demand = to_timetable(windows, calendar), profile_of({0.0: 1.0})
    return Duties(name, index, 1, runs, demand, 1, False, (), (), (), False, 0, 0.0, False, (), ())


def _changes(demand: Profile, direction: Callable[[float, float], bool]) -> dict[float, float]:
    """By hour of the week, what demand rises to, given `gt`; or falls to, given `lt`."""
    steps = zip(demand.starts, demand.values, (demand.values[-1], *demand.values), strict=False)
    return {start: now for start, now, before in steps if direction(now, before)}


def _wages(path: str, workshop: Workshop, prices: PriceList) -> Iterator[_Paid]:
    usual = (f"{path}.labour_per_hour", LABOUR)
    if not workshop.shifts:
        yield 0.0, WEEK, ((prices.first_of(*usual), 1.0),)
    shifts = [
        (shift.schedule, (prices.first_of(f"{path}.shifts.{number}.labour_per_hour", *usual), shift.mechanics))
        for number, shift in enumerate(workshop.shifts)
        if shift.mechanics
    ]
    for start, end, posts in pieces(shifts):
        counts = {price: sum(count for paid, count in posts if paid is price) for price, _ in posts}
        yield start, end, tuple((price, count / sum(counts.values())) for price, count in counts.items())


def _payroll(shares: _Shares) -> Payroll:
    return Payroll(sum(price.mean * share for price, share in shares), tuple(Wage(*wage) for wage in shares))


def _workshop(shop: Shop, names: list[str], labour: Price, wages: list[_Paid], calendar: Calendar) -> WorkshopPlan:
    hours = to_timetable(shop.open.windows, calendar)
    staff = to_profile(
        ((s.start, s.end, NEVER if s.mechanics is None else s.mechanics) for s in shop.staffing), calendar
    )
    mixes = list(dict.fromkeys(shares for _, _, shares in wages))
    numbers = to_profile(((start, end, mixes.index(shares)) for start, end, shares in wages), calendar)
    starts = sorted({*staff.starts, *numbers.starts})  # so that a change of wage alone is a change of shift
    paced = bool(shop.counted or shop.jobs_at_once > 1 or shop.overtime_at_most or shop.productive < 1)
    return carried(
        WorkshopPlan,
        shop,
        index=names.index(shop.name),
        bays=shop.bays or 0,
        open=hours,
        working_day=shop.open.weekly_hours / shop.open.days,
        longest_opening=NEVER if hours.always else max(hours.lengths),
        labour=labour,
        paced=paced,
        mechanics=profile_of({start: step_value(staff, start) for start in starts}),
        payrolls=tuple(map(_payroll, mixes)),
        payroll_numbers=numbers,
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
        rises=tuple(_changes(demand, gt)),
        falls=tuple(_changes(demand, lt)),
        busy_days=busy_days([demand], calendar),
        spaced=duties.spaced,
        reserve=duties.reserve,
        postpone_at_most=duties.postpone_at_most,
        postpone_is_set=duties.postpone_is_set,
        served=tuple(to_timetable(windows, calendar) for windows in opening),
        longest_spared=tuple(_longest_spared(demand, duties.size, site, site.index != home) for site in workshops),
    )


def _longest_spared(demand: Profile, size: int, workshop: WorkshopPlan, away: bool) -> float:
    """The most open hours in any stretch of the week in which not every vehicle is needed."""
    steps = zip(demand.starts, (*demand.starts[1:], WEEK), demand.values, strict=True)
    slack = to_timetable([(start, end) for start, end, needed in steps if needed < size], UNTURNED)
    if slack.always:
        return NEVER
    trip = workshop.transfer.mean * away
    return max([0.0, *(hours_between(workshop.open, start + trip, end - trip) for start, end in stretches_of(slack))])
