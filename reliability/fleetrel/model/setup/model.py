"""A whole scenario in the rules' terms."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from uuid import uuid4

from fleetrel.model import plan
from fleetrel.model.accounts import events
from fleetrel.model.accounts.books import BANDS, Layout
from fleetrel.model.accounts.categories import COST_CATEGORIES, DOWNTIME_CAUSES
from fleetrel.model.basics.clock import SLACK, snap
from fleetrel.model.basics.draws import key_of
from fleetrel.model.setup.values import to_law, to_timetable
from fleetrel.model.setup.vehicle_types import TypeBuilder
from fleetrel.scenario import Scenario
from fleetrel.scenario.checks import workload
from fleetrel.scenario.keys.elements import OPTIONS, Refurbished
from fleetrel.scenario.values.measures import Measure
from fleetrel.scenario.values.schedule import ALWAYS
from fleetrel.scenario.values.units import DAY, MONTH, WEEK, YEAR, Clock

_ROUND_STEPS = (1 / 60, 1 / 6, 0.5, 1, 3, 6, 12, DAY, 2 * DAY, WEEK, MONTH / 2, MONTH, 3 * MONTH, 6 * MONTH)
_LEAST_STEPS = 24
_MOST_YEARS = 100  # a longer horizon has no yearly budgets


@dataclass(frozen=True, eq=False)
class Model:
    """A plan, with the names and the layout that make sense of a replication's figures."""

    plan: plan.Plan
    layout: Layout
    subjects: Mapping[int, tuple[str, str]]
    """The section and name of each element's and service's account."""
    modes: tuple[tuple[str, str], ...]
    """The element and name of each failure mode."""
    step_edges: tuple[float, ...]
    """Hours from the end of the warm-up."""
    year_edges: tuple[float, ...]
    band_width: float
    """In km where every type has a distance, and else in running hours."""
    events: float
    """Expected in one replication, roughly."""
    needs_python: bool
    identity: str = field(default_factory=lambda: uuid4().hex)
    """Lets a worker recognise a model that it has been sent before."""

    def detail(self, event: int, subject: int, detail: int) -> str:
        """What the number in a log's `detail` column stands for."""
        if event in (events.FAILURE, events.DEFERRED_FAILURE):
            return [mode for name, mode in self.modes if name == self.subjects[subject][1]][detail]
        return OPTIONS[detail] if detail >= 0 else ""


def build_model(scenario: Scenario) -> Model:
    subjects = _subjects(scenario)
    shelved = _shelved(scenario)
    horizon, sizes = scenario.horizon.value, scenario.sizes
    steps = _edges(horizon, scenario.timeline_step.value if scenario.timeline_step else _round_step(horizon))
    years = _edges(horizon, YEAR if horizon <= _MOST_YEARS * YEAR else horizon)
    modes = tuple((name, mode) for name, element in scenario.elements.items() for mode in element.failure_modes)
    layout = _layout(scenario, len(subjects), len(modes), len(shelved), len(steps) - 1, len(years) - 1)
    accounts = {subject: number for number, subject in enumerate(subjects, start=1)}
    by_mode = {(f"modes of {name}", mode): index for index, (name, mode) in enumerate(modes)}
    by_distance = all(vehicle.speed for vehicle in scenario.fleet.values())
    band_width = _band_width(scenario, by_distance)
    pasts = _past_kinds(scenario, accounts)
    shelves = {key: index for index, key in enumerate(shelved)}
    types = tuple(
        TypeBuilder(scenario, name, accounts | by_mode, shelves, pasts[index] if pasts else None).build(
            index, sizes[name], (vehicle.speed if by_distance else 1) / band_width
        )
        for index, (name, vehicle) in enumerate(scenario.fleet.items())
    )
    present = _plan(scenario, layout, types, _marks(scenario, steps, years), by_distance)
    supplies = tuple(_supply(scenario, key, index, accounts, types) for key, index in shelves.items())
    present = replace(present, has_policies=any(_has_policy(e) for kind in (*types, *pasts) for e in kind.elements))
    unread = Layout.of(
        dict.fromkeys(layout, len(types)) | {"subjects": 1 + len(subjects), "bands": BANDS, "costs": 0, "hours_down": 0}
    )
    past = (
        replace(present, types=pasts, warm_up=-math.inf, end=0.0, is_prehistory=True, layout=unread) if pasts else None
    )
    return Model(
        plan=replace(present, supplies=supplies, past=past),
        layout=layout,
        subjects={account: subject for subject, account in accounts.items()},
        modes=modes,
        step_edges=steps,
        year_edges=years,
        band_width=band_width,
        events=sum(workload.expected_events(scenario, scenario.rosters).values()),
        needs_python=False,
    )


def _plan(
    scenario: Scenario,
    layout: Layout,
    types: tuple[plan.VehicleType, ...],
    marks: tuple[plan.Mark, ...],
    by_distance: bool,
) -> plan.Plan:
    costs, bays = scenario.costs, scenario.workshop.bays or 0
    return plan.Plan(
        warm_up=marks[0].time,
        end=marks[-1].time,
        types=types,
        supplies=(),
        bays=bays,
        open=to_timetable(scenario.workshop.open),
        calendar=to_timetable(ALWAYS),
        labour_rate=costs.labour_per_hour,
        downtime_rate=costs.downtime_per_hour,
        shortfall_rate=costs.shortfall_per_hour,
        bay_rate=bays * costs.bay_per_year / YEAR,
        discount_rate=math.log1p(costs.discount_rate) / YEAR,
        marks=marks,
        layout=layout,
        is_prehistory=False,
        prices_downtime=bool(costs.downtime_per_hour or costs.shortfall_per_hour),
        has_policies=False,
        bands_by_distance=by_distance,
        past=None,
    )


def _layout(scenario: Scenario, subjects: int, modes: int, shelves: int, steps: int, years: int) -> Layout:
    vehicles, types = sum(scenario.sizes.values()), len(scenario.fleet)
    return Layout.of(
        {
            "costs": len(COST_CATEGORIES),
            "causes": len(DOWNTIME_CAUSES),
            "subjects": 1 + subjects,
            "vehicles": vehicles + 1,
            "types": types + 1,
            "shelves": shelves,
            "modes": modes,
            "steps": steps,
            "step_downtime": steps * types,
            "years": years,
            "bands": BANDS,
            "hours_down": vehicles + types,
        }
    )


def _in_transit(name: str, trip: Measure | None, types: tuple[plan.VehicleType, ...]) -> int:
    hours = trip.mean if trip else 0.0
    elements = ((kind, each) for kind in types for each in kind.elements if each.name == name)
    mean = sum(kind.size * each.count * min(hours / each.options[0].life.mean, 1.0) for kind, each in elements)
    return math.ceil(2 * mean + 5 * math.sqrt(mean) + 3)


def _subjects(scenario: Scenario) -> list[tuple[str, str]]:
    return [(section, name) for section in ("elements", "services") for name in getattr(scenario, section)]


def _shelved(scenario: Scenario) -> list[tuple[str, int]]:
    return [
        (name, kind)
        for name, element in scenario.elements.items()
        for kind, option in enumerate((element.new, element.refurbished))
        if option and option.shelved
    ]


def _has_policy(element: plan.Element) -> bool:
    return element.asks_at_visit or any(mode.policy for mode in element.modes)


def _past_kinds(scenario: Scenario, accounts: Mapping[tuple[str, str], int]) -> tuple[plan.VehicleType, ...]:
    """Each type as its vehicles have known it, or nothing where all are new."""
    if not any(vehicle.starting_age or vehicle.roster for vehicle in scenario.fleet.values()):
        return ()
    types = []
    for index, (name, size) in enumerate(scenario.sizes.items()):
        lived = scenario.history_of(name)
        known = {subject: accounts.get(subject, 0) for subject in _subjects(lived)}
        types.append(TypeBuilder(lived, name, known, {}, is_prehistory=True).build(index, size, 0.0))
    return tuple(types)


def _supply(
    scenario: Scenario,
    key: tuple[str, int],
    index: int,
    accounts: Mapping[tuple[str, str], int],
    types: tuple[plan.VehicleType, ...],
) -> plan.Supply:
    name, option_kind = key
    new = scenario.elements[name].new
    option = getattr(scenario.elements[name], OPTIONS[option_kind])
    pool = option if isinstance(option, Refurbished) and option.turnaround else None
    stock = option.stock or 0
    return plan.Supply(
        index=index,
        subject=accounts["elements", name],
        option=option_kind,
        key=key_of("shelf", name, option_kind),
        stock=stock,
        reorder_at=stock - 1 if option.reorder_at is None else option.reorder_at,
        price=option.price,
        holding=(new if pool else option).price * scenario.costs.holding_per_year / YEAR,
        lead_time=to_law((new if pool else option).lead_time),
        circulates=pool is not None,
        turnaround=to_law(pool.turnaround if pool else None),
        benches=(pool.benches or 0) if pool else 0,
        scrap=pool.scrap if pool else 0.0,
        scrap_cost=max(new.price - option.price, 0.0),
        in_transit=_in_transit(name, (pool.turnaround if pool else option.lead_time), types),
    )


def _round_step(horizon: float) -> float:
    steps = [*_ROUND_STEPS, *(YEAR * n for n in (1, 2, 5, 10, 20, 50, 100))]
    return max((step for step in steps if step * _LEAST_STEPS <= horizon), default=horizon / _LEAST_STEPS)


def _edges(horizon: float, step: float) -> tuple[float, ...]:
    return (*(step * n for n in range(max(math.ceil((horizon - 10 * SLACK) / step), 1))), horizon)


def _marks(scenario: Scenario, steps: tuple[float, ...], years: tuple[float, ...]) -> tuple[plan.Mark, ...]:
    start = scenario.warm_up.value
    step_at, year_at = ({snap(start + edge): n for n, edge in enumerate(edges)} for edges in (steps, years))
    marks, step, year = [], 0, 0
    for time in sorted(step_at | year_at):
        step, year = step_at.get(time, step), year_at.get(time, year)
        marks.append(plan.Mark(time, step, year))
    return tuple(marks)


def _band_width(scenario: Scenario, by_distance: bool) -> float:
    """A round width at which the bands reach as far as nearly every vehicle goes."""
    clock = Clock.ODOMETER if by_distance else Clock.HOUR_METER
    run = scenario.warm_up.value + scenario.horizon.value
    reach = max(
        (workload.hours_lived(vehicle, scenario.rosters.get(name), 0.99) + run) * vehicle.pace(clock)
        for name, vehicle in scenario.fleet.items()
    )
    power = 10.0 ** math.floor(math.log10(reach / BANDS))
    return next(n * power for n in (1, 1.5, 2, 2.5, 4, 5, 7.5, 10) if n * power * BANDS >= reach)
