"""A whole scenario in the rules' terms."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from uuid import uuid4

from fleetrel.model.accounts import categories, events
from fleetrel.model.accounts.books import BANDS, Layout
from fleetrel.model.accounts.categories import COST_CATEGORIES, DOWNTIME_CAUSES
from fleetrel.model.plan.depot import Plan, VehicleType, WorkshopPlan
from fleetrel.model.plan.values import NEVER, Calendar
from fleetrel.model.plan.work import OPTION_NAMES, System
from fleetrel.model.rules.clock import SLACK
from fleetrel.model.rules.guests import CALL_IN
from fleetrel.model.setup.context import Numbers, TypeContext
from fleetrel.model.setup.marks import Divisions, Edges
from fleetrel.model.setup.prices import Item, PriceList
from fleetrel.model.setup.supplies import build_supplies, list_shelves
from fleetrel.model.setup.vehicle_types import build_type
from fleetrel.model.setup.week import calendar_of, to_timetable
from fleetrel.model.setup.workshops import (
    busy_days,
    duties_plans,
    past_duties,
    workshop_plans,
)
from fleetrel.scenario import Scenario
from fleetrel.scenario.checks.sizes import rough_jobs
from fleetrel.scenario.values.units import WEEK, YEAR, Clock

MOST_FAILURES = 2e8


@dataclass(frozen=True, eq=False)
class Model:
    """A plan, with the names and the layout that make sense of a replication's figures."""

    plan: Plan
    layout: Layout
    subjects: Mapping[int, tuple[str, str]]
    """The section and name of each element and service, by its number."""
    modes: tuple[tuple[str, str], ...]
    """The element and name of each failure mode."""
    items: tuple[Item, ...]
    """All that has a price."""
    divisions: Divisions
    band_width: float
    """In km where every type has a distance, and else in running hours."""
    events: float
    """Expected in one replication, roughly."""
    unused: frozenset[str]
    """Categories of cost and causes of downtime that belong to features which the scenario lacks."""
    needs_python: bool = False
    identity: str = field(default_factory=lambda: uuid4().hex)
    """Lets a worker recognise a model that it has been sent before."""

    @property
    def step_edges(self) -> Edges:
        return self.divisions.steps

    def detail(self, event: int, subject: int, detail: int) -> str:
        """What the number in a log's `detail` column stands for."""
        if event in events.FAILURES:
            return [mode for name, mode in self.modes if name == self.subjects[subject][1]][detail]
        if event == events.OVERDUE:
            return events.CLOCKS[detail]
        if event in events.AT_WORKSHOPS:
            return self.plan.workshops[detail].name if self.plan.several_workshops else ""
        return OPTION_NAMES[detail] if detail >= 0 else ""


@dataclass(frozen=True)
class _Extras:
    """What the caller asks for, beyond the scenario."""

    details: bool
    spending: bool
    usage: bool
    unpriced: bool
    step_weights: tuple[float, ...]
    most_failures: float
    charges_unfilled: bool
    outlay: float


def build_model(
    scenario: Scenario,
    details: bool = True,
    spending: bool = False,
    *,
    usage: bool = False,
    unpriced: bool = True,
    step_weights: Sequence[float] | None = None,
    most_failures: float = MOST_FAILURES,
    charges_unfilled: bool = False,
    outlay: float = 0.0,
) -> Model:
    """A scenario, ready for an engine to run.

    Args:
        scenario: What to simulate.
        details: Whether to count what only a run's own frames need.
        spending: Whether to note each element's and service's cost at every step.
        usage: Whether to keep the quantity of each priced item, for `fleetrel.pricing`.
        unpriced: Whether usage covers what only repricing needs: the items whose price is 0, and what is owned.
        step_weights: For the weighted quantities, one for each step of `step_edges`. They imply `usage`.
        most_failures: A replication with more, at the end of any step but the last, raises a RunawayError.
        charges_unfilled: Whether a duty that goes unfilled has its running cost too, so that breaking down saves none.
        outlay: What has been paid for vehicles at time 0, which is taken off the first year's cap on purchases.
    """
    numbers, calendar, divisions = _numbers(scenario), calendar_of(scenario), Divisions.of(scenario, details)
    weights = () if step_weights is None else tuple(map(float, step_weights))
    if step_weights is not None and len(weights) != len(divisions.steps) - 1:
        raise ValueError(f"there are {len(divisions.steps) - 1} steps, but {len(weights)} weights")
    workshops = workshop_plans(scenario, numbers.prices, calendar)
    duties, sizes = duties_plans(scenario, workshops, calendar), scenario.sizes
    by_distance = all(vehicle.speed for vehicle in scenario.fleet.values())
    band_width, pasts = _band_width(scenario, by_distance), _past_types(scenario, numbers, calendar)
    types = tuple(
        build_type(
            TypeContext(scenario, name, numbers, workshops, pasts[index] if pasts else None),
            index,
            sizes[name],
            duties[vehicle.duties.leader],
            (vehicle.speed if by_distance else 1) / band_width,
        )
        for index, (name, vehicle) in enumerate(scenario.fleet.items())
    )
    plan = _plan(
        scenario,
        numbers,
        divisions,
        workshops,
        types,
        pasts,
        _Extras(details, spending, usage or bool(weights), unpriced, weights, most_failures, charges_unfilled, outlay),
    )
    return Model(
        plan=replace(plan, past=_past(plan, pasts)) if pasts else plan,
        layout=plan.layout,
        subjects={number: subject for subject, number in numbers.subjects.items()},
        modes=tuple(numbers.modes),
        items=numbers.prices.items,
        divisions=divisions,
        band_width=band_width,
        unused=_unused(scenario, plan),
        events=sum(rough_jobs(scenario).values()),
    )


def _numbers(scenario: Scenario) -> Numbers:
    subjects = [(section, name) for section in ("elements", "services") for name in getattr(scenario, section)]
    modes = [(name, mode) for name, element in scenario.elements.items() for mode in element.failure_modes]
    return Numbers(
        subjects={subject: number for number, subject in enumerate(subjects, start=1)},
        modes={mode: number for number, mode in enumerate(modes)},
        services={name: number for number, name in enumerate(scenario.services)},
        systems={name: number for number, name in enumerate(scenario.systems)},
        shelves={shelf: number for number, shelf in enumerate(list_shelves(scenario))},
        prices=PriceList(scenario),
    )


def _plan(
    scenario: Scenario,
    numbers: Numbers,
    divisions: Divisions,
    workshops: tuple[WorkshopPlan, ...],
    types: tuple[VehicleType, ...],
    pasts: tuple[VehicleType, ...],
    extras: _Extras,
) -> Plan:
    costs, guarantee, calendar = scenario.costs, scenario.guarantee, calendar_of(scenario)
    duties = tuple(sorted({kind.duties for kind in types}, key=lambda group: group.index))
    marks = divisions.marks(scenario.warm_up.value, duties, len(scenario.elements))
    elements = [element for kind in (*types, *pasts) for element in kind.elements]
    vehicles, steps = sum(kind.size for kind in types), len(divisions.steps) - 1
    years, retires = len(divisions.years) - 1, any(kind.retires for kind in types)
    changes_types = any(kind.ownership.successor >= 0 for kind in types)
    capped, itemises_renewal = scenario.purchases is not None, extras.details and retires
    counts_unpriced = extras.usage and extras.unpriced
    change_outs = (len(divisions.change_outs) - 1) * len(scenario.elements)
    records = {
        "costs": len(COST_CATEGORIES),
        "causes": len(DOWNTIME_CAUSES),
        "subjects": 1 + len(numbers.subjects),
        "vehicles": vehicles + 1,
        "types": len(types) + 1,
        "services": len(numbers.services),
        "covers": len(duties) + 1,
        "workshops": len(workshops),
        "shelves": len(numbers.shelves),
        "modes": len(numbers.modes),
        "steps": steps,
        "step_downtime": steps * len(duties),
        "step_failures": change_outs,
        "step_replacements": change_outs * any(kind.has_diary for kind in types),
        "spent": steps * (1 + len(numbers.subjects)) * extras.spending,
        "years": years,
        "periods": divisions.kept_periods + 1,
        "missed_weekdays": 7,
        "bands": BANDS,
        "hours_down": vehicles + len(duties),
        "usage": len(numbers.prices.items) * extras.usage,
        "holdings": len(numbers.prices.items) * counts_unpriced,
        "systems": len(numbers.systems),
        "type_accounts": len(types) * changes_types,
        "overdue": steps * capped,
        "type_years": years * len(types) * itemises_renewal,
        "year_costs": years * len(COST_CATEGORIES) * itemises_renewal,
        "renewals": vehicles * itemises_renewal,
    }
    return Plan(
        warm_up=marks[0].time,
        warms_up=marks[0].time > 0,
        end=marks[-1].time,
        last_instant=marks[-1].time - SLACK,
        calendar=calendar,
        always=to_timetable([(0.0, WEEK)], calendar),
        types=types,
        changes_types=changes_types,
        capped=capped,
        caps=scenario.purchases.at_most if scenario.purchases else (),
        outlay=float(extras.outlay),
        itemises_renewal=itemises_renewal,
        systems=tuple(
            System(name, index, tuple(numbers.subjects["elements", member] for member in scenario.elements_in(name)))
            for name, index in numbers.systems.items()
        ),
        mission_needs=scenario.mission.needs if scenario.mission else 0,
        duties=duties,
        several_groups=len(duties) > 1,
        workshops=workshops,
        several_workshops=len(workshops) > 1,
        supplies=tuple(build_supplies(scenario, numbers, types)),
        busy_days=busy_days([group.demand for group in duties], calendar),
        downtime_price=numbers.prices["costs.downtime_per_hour"],
        shortfall_price=numbers.prices["costs.shortfall_per_hour"],
        prices_downtime=bool(costs.downtime_per_hour or costs.shortfall_per_hour),
        prices_failed_hours=any(element.failed_hour_price.mean for element in elements),
        prices_running=any(kind.ownership.running_costs for kind in types),
        charges_unfilled=extras.charges_unfilled,
        bay_price=numbers.prices["costs.bay_per_year"],
        charge_price=numbers.prices["charges"],
        counts_usage=extras.usage,
        counts_unpriced=counts_unpriced,
        step_weights=extras.step_weights,
        discount_rate=math.log1p(costs.discount_rate) / YEAR,
        inflation=math.log1p(costs.inflation) / YEAR,
        most_failures=float(extras.most_failures),
        promised=guarantee.availability if guarantee else 0.0,
        penalty=numbers.prices.first_of("guarantee.penalty_per_point"),
        marks=marks,
        bands_by_distance=all(kind.speed for kind in types),
        has_policies=any(element.asks_at_visit or any(mode.policy for mode in element.modes) for element in elements),
        has_stock=bool(numbers.shelves),
        has_prices=counts_unpriced or CALL_IN in scenario.services or _has_prices(workshops, types),
        has_past=bool(pasts),
        layout=Layout.of(records),
    )


def _has_prices(workshops: tuple[WorkshopPlan, ...], types: tuple[VehicleType, ...]) -> bool:
    """Whether any failure or any work costs anything."""
    elements = [element for kind in types for element in kind.elements]
    modes = [mode for element in elements for mode in element.modes]
    options = [option for owner in elements for option in owner.options]
    options += [option for mode in modes for option in mode.options]
    works = [option.work for option in options] + [service.work for kind in types for service in kind.services]
    prices = [mode.cost for mode in modes] + [work.price for work in works]
    return any(price.mean for price in prices) or any(workshop.labour.mean for workshop in workshops)


def _past_types(scenario: Scenario, numbers: Numbers, calendar: Calendar) -> tuple[VehicleType, ...]:
    """Each type as its vehicles have known it, or nothing where all are new."""
    if not any(vehicle.starting_age or vehicle.roster for vehicle in scenario.fleet.values()):
        return ()
    types = []
    for index, (name, size) in enumerate(scenario.sizes.items()):
        lived = scenario.history_of(name)
        duties = past_duties(lived, name, index, calendar)
        types.append(build_type(TypeContext(lived, name, numbers, ()), index, size, duties, 0.0))
    return tuple(types)


def _past(plan: Plan, types: tuple[VehicleType, ...]) -> Plan:
    """Its books are never read, so they are as small as can be."""
    records = dict.fromkeys(plan.layout, 1) | dict.fromkeys(
        ("vehicles", "types", "covers", "step_downtime"), len(types)
    )
    records |= {name: max(plan.layout[name].count, 1) for name in ("subjects", "services")}
    return replace(
        plan,
        warm_up=-NEVER,
        end=0.0,
        last_instant=-SLACK,
        types=types,
        duties=tuple(kind.duties for kind in types),
        changes_types=False,
        capped=False,
        itemises_renewal=False,
        prices_running=False,
        workshops=(),
        supplies=(),
        marks=(),
        counts_usage=False,
        counts_unpriced=False,
        step_weights=(),
        layout=Layout.of(records),
        is_prehistory=True,
    )


def _unused(scenario: Scenario, plan: Plan) -> frozenset[str]:
    paced, retires = any(workshop.paced for workshop in plan.workshops), any(kind.retires for kind in plan.types)
    costs = {
        categories.IDLE_LABOUR: paced,
        categories.VEHICLE_COST: retires,
        categories.WARRANTY_REFUNDS: any(element.warranted for kind in plan.types for element in kind.elements),
        categories.FAILED_HOURS_COST: plan.prices_failed_hours,
        categories.PENALTIES: plan.penalty.mean > 0,
        categories.CHARGES: CALL_IN in scenario.services,
        categories.RUNNING_COST: plan.prices_running,
        categories.ORDER_COST: any(supply.order_price.mean for supply in plan.supplies),
    }
    causes = {
        categories.FOR_MECHANIC: paced,
        categories.IN_TRANSIT: plan.several_workshops,
        categories.FOR_VEHICLE: any(element.can_write_off for kind in plan.types for element in kind.elements),
        categories.DOWN_AT_START: any(kind.starts_down for kind in plan.types),
    }
    groups = ((COST_CATEGORIES, costs), (DOWNTIME_CAUSES, causes))
    return frozenset(names[number] for names, uses in groups for number, used in uses.items() if not used)


def _band_width(scenario: Scenario, by_distance: bool) -> float:
    """A round width at which the bands reach as far as nearly every vehicle goes."""
    clock, run = Clock.ODOMETER if by_distance else Clock.HOUR_METER, scenario.warm_up.value + scenario.horizon.value
    reach = 0.0
    for name, vehicle in scenario.fleet.items():
        lived = scenario.hours_lived(name, 0.99)
        pace = (
            vehicle.mean_pace(clock)
            if vehicle.duties.demand[0].vehicles != vehicle.duties.peak
            else vehicle.pace(clock)
        )
        reach = max(reach, lived * vehicle.past_pace(clock) + run * pace)
    power = 10.0 ** math.floor(math.log10(reach / BANDS))
    return next(n * power for n in (1, 1.5, 2, 2.5, 4, 5, 7.5, 10) if n * power * BANDS >= reach)
