"""A vehicle type, with its elements and services, in the rules' terms."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from fleetrel.model import plan
from fleetrel.model.basics.draws import key_of
from fleetrel.model.setup.values import ZERO, to_fixed_law, to_law, to_limit, to_timetable
from fleetrel.scenario import Scenario
from fleetrel.scenario.keys import sections
from fleetrel.scenario.keys.elements import OPTIONS, Element, Option, Refurbished, Repair, Rule
from fleetrel.scenario.roster import Listed, plain, subject_of
from fleetrel.scenario.values.units import YEAR, Clock
from fleetrel.sensors import OneOf

_EFFECTS = {"stop": plan.STOP, "road_call": plan.ROAD_CALL, "deferred": plan.DEFERRED}


@dataclass(frozen=True)
class TypeBuilder:
    scenario: Scenario
    name: str
    accounts: Mapping[tuple[str, str], int]
    """By section and name."""
    shelves: Mapping[tuple[str, int], int]
    """By element and kind of option."""
    past: plan.VehicleType | None = None
    """The type as used vehicles have known it."""
    is_prehistory: bool = False
    """Whether this is itself a past, in which nothing is paid for."""

    @cached_property
    def vehicle(self) -> sections.VehicleType:
        return self.scenario.fleet[self.name]

    @cached_property
    def elements(self) -> tuple[plan.Element, ...]:
        given = self.scenario.elements_of(self.vehicle)
        firsts = accumulate((element.count for element in given.values()), initial=0)
        return tuple(self._element(i, name, first) for i, (name, first) in enumerate(zip(given, firsts, strict=False)))

    @cached_property
    def services(self) -> tuple[plan.Service, ...]:
        names = list(self.scenario.services_of(self.vehicle))
        return tuple(self._service(name, names) for name in names)

    def build(self, index: int, size: int, bands_per_hour: float) -> plan.VehicleType:
        vehicle = self.vehicle
        return plan.VehicleType(
            name=self.name,
            index=index,
            size=size,
            required=vehicle.required or size,
            spaced=vehicle.required is not None,
            reserve=vehicle.reserve,
            postpone_at_most=vehicle.postpone_at_most.value,
            runs=to_timetable(vehicle.schedule),
            served=to_timetable(vehicle.schedule.overlap(self.scenario.workshop.open)),
            speed=vehicle.speed,
            bands_per_hour=bands_per_hour,
            recovery=to_law(vehicle.road_call.time),
            recovery_cost=self._price(vehicle.road_call.cost),
            cost_per_hour=vehicle.cost_per_year / YEAR,
            elements=self.elements,
            preventive=tuple(element for element in self.elements if self._is_preventive(element)),
            services=self.services,
            conditions=self._conditions(),
            entries=tuple(self._entries(size)),
        )

    def _price(self, price: float) -> float:
        return 0.0 if self.is_prehistory else price

    def _account(self, section: str, name: str) -> int:
        return self.accounts[section, name]

    def _element(self, index: int, name: str, first: int) -> plan.Element:
        element, speed = self.scenario.elements[name], self.vehicle.speed
        past = next((old for old in self.past.elements if old.name == name), None) if self.past else None
        options = tuple(self._option(name, kind, past) for kind in range(len(OPTIONS)))
        modes = self._modes(name, element, options)
        deferrable = element.needed or any(mode.effect == plan.DEFERRED for mode in modes)
        carried = past and (past.needed or any(mode.effect == plan.DEFERRED for mode in past.modes))
        repair = element.repair or Repair()
        return plan.Element(
            name=name,
            index=index,
            subject=self._account("elements", name),
            key=key_of("element", name),
            first=first,
            count=element.count,
            needed=element.needed or 0,
            options=options,
            modes=modes,
            warning=to_law(element.warning, speed),
            restoration=repair.restoration,
            kijima=repair.kijima,
            plannable=bool(element.replace_at or deferrable or carried or any(o.shelf >= 0 for o in options)),
            replace_at=to_limit(element.replace_at, speed),
            opportunity_at=to_limit(element.opportunity_at, speed),
            defer_at_most=to_limit(element.defer_at_most, speed),
            replace_with=options[OPTIONS.index(element.replace_with)],
            preventive_at_any_visit=bool(element.opportunity_at or element.at_visit),
            asks_at_visit=element.at_visit is not None,
            at_visit=element.at_visit,
            past_index=past.index if past else -1,
        )

    def _option(self, name: str, kind: int, past: plan.Element | None) -> plan.Option:
        element = self.scenario.elements[name]
        given = getattr(element, OPTIONS[kind])
        option = given or Option()
        if kind == plan.REFURBISHED and given is None and past:  # such parts may still be on used vehicles
            option = self.scenario.history.elements.get(name, element).refurbished or option
        life, factor = element.life, 1.0
        if isinstance(option, Refurbished):
            life, factor = option.life or life, option.life_factor
        speed = self.vehicle.speed or (self.past.speed if self.past else 0.0)
        return plan.Option(
            kind=kind,
            given=given is not None,
            price=self._price(option.price),
            time=to_law(option.time),
            life=to_law(life, speed, factor),
            shelf=self.shelves.get((name, kind), -1),
        )

    def _modes(self, owner: str, element: Element, options: tuple[plan.Option, ...]) -> tuple[plan.Mode, ...]:
        modes = element.failure_modes
        thresholds = OneOf({name: mode.share for name, mode in modes.items()}).thresholds
        return tuple(
            plan.Mode(
                index=index,
                counter=self.accounts.get((f"modes of {owner}", name), 0),
                up_to=thresholds[index],
                effect=_EFFECTS[mode.effect],
                cost=self._price(mode.cost),
                choices=tuple(choice for rule in mode.rules for choice in self._choices(rule, options)),
                policy=mode.policy,
                name=name,
            )
            for index, (name, mode) in enumerate(modes.items())
        )

    def _choices(self, rule: Rule, options: tuple[plan.Option, ...]) -> Iterator[plan.Choice]:
        for name, up_to in zip(rule.do, OneOf(rule.do).thresholds, strict=True):
            yield plan.Choice(
                option=options[OPTIONS.index(name)],
                conditional=rule.conditional or up_to < 1,
                up_to=up_to,
                max_repairs=plan.NEVER if rule.max_repairs is None else float(rule.max_repairs),
                max_age=to_limit(rule.max_age, self.vehicle.speed),
                if_in_stock=rule.if_in_stock,
            )

    def _service(self, name: str, names: list[str]) -> plan.Service:
        service, done = self.scenario.services[name], self.scenario.done_by(name)
        sources = [self.scenario.services[each] for each in done]
        tasks = [(dict.fromkeys(s.replaces, 1.0), s.inspects, s.rejuvenates) for s in sources]
        past_names = [old.name for old in self.past.services] if self.past else []
        return plan.Service(
            name=name,
            index=names.index(name),
            subject=self._account("services", name),
            key=key_of("service", name),
            every=to_limit(service.every, self.vehicle.speed),
            early=service.early,
            price=service.price,
            time=to_law(service.time),
            includes=tuple(names.index(other) for other in done[1:] if other in names),
            tasks=tuple(
                tuple(max(task.get(element.name, 0.0) for task in of_one_kind) for element in self.elements)
                for of_one_kind in zip(*tasks, strict=True)
            ),
            past_index=past_names.index(name) if name in past_names else -1,
        )

    def _is_preventive(self, element: plan.Element) -> bool:
        named = any(task[element.index] for service in self.services for task in service.tasks)
        return named or element.preventive_at_any_visit

    def _conditions(self) -> tuple[plan.Condition, ...]:
        given = self.scenario.conditions or {"": sections.Condition.model_construct(share=1.0)}
        thresholds = OneOf({name: each.share for name, each in given.items()}).thresholds
        return tuple(
            plan.Condition(index, up_to, each.life_factor, each.work_factor, each.interval_factor, name)
            for index, (up_to, (name, each)) in enumerate(zip(thresholds, given.items(), strict=True))
        )

    def _entries(self, size: int) -> Iterator[plan.RosterEntry]:
        """The roster's vehicles, then numbered ones."""
        roster, speed = self.scenario.rosters.get(self.name), self.vehicle.speed
        listed = roster.vehicles[:size] if roster else ()
        for each in listed:
            known = tuple(self._known(each)) if self.is_prehistory else ()
            yield plan.RosterEntry(each.name, key_of(self.name, each.name), to_fixed_law(each.age, speed), known)
        age = to_law(self.vehicle.starting_age, speed) if self.is_prehistory else ZERO
        for number in range(len(listed) + 1, size + 1):
            yield plan.RosterEntry(f"{self.name} {number}", key_of(self.name, number), age, ())

    def _known(self, listed: Listed) -> Iterator[plan.KnownAge]:
        since = {subject: to_fixed_law(use, self.vehicle.speed) for subject, use in listed.since.items()}
        for element in self.elements:
            for position in range(element.count):
                if ago := since.get(subject_of(element.name, position)) or since.get(plain(element.name)):
                    yield plan.KnownAge(False, element.first + position, ago)
        pace = {True: self.vehicle.pace(Clock.HOUR_METER), False: 1.0}
        done = {service: ago for service in self.services if (ago := since.get(plain(service.name)))}
        oldest_first = sorted(done, key=lambda service: -done[service].mean / pace[done[service].on_use])
        for place, service in enumerate(oldest_first):
            if not any(service.index in later.includes for later in oldest_first[place + 1 :]):
                yield plan.KnownAge(True, service.index, done[service])
