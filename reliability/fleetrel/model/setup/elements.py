"""A vehicle type's elements, in the rules' terms."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from fleetrel.model.plan.depot import JOB_DUE, PART_GROUNDS
from fleetrel.model.plan.values import NEVER, Law, Price
from fleetrel.model.plan.work import (
    DEFERRED,
    HIDDEN,
    OPTION_NAMES,
    RETIRE,
    ROAD_CALL,
    STOP,
    Choice,
    Damage,
    Element,
    Mode,
    Option,
)
from fleetrel.model.rules.draws import key_of
from fleetrel.model.setup.context import TypeContext
from fleetrel.model.setup.laws import NO_LIMIT, carried, to_law
from fleetrel.scenario.keys import elements, options, rules
from fleetrel.sensors import OneOf

_EFFECTS = {"stop": STOP, "road_call": ROAD_CALL, "deferred": DEFERRED, "hidden": HIDDEN}
_NO_JOB = options.Option()
_AT_REST = 2.0**-60
"""Stands for a pace of 0. A part's life is stretched by it, and shrunk again, with no loss."""


def build_elements(context: TypeContext) -> tuple[Element, ...]:
    names, given = context.element_names, context.scenario.elements
    firsts = accumulate(map(context.scenario.positions, names), initial=0)
    damaged = {other for name in names for mode in given[name].failure_modes.values() for other in mode.damages}
    done = [
        context.scenario.services[n]
        for s in context.scenario.services_of(context.vehicle)
        for n in context.scenario.done_by(s)
    ]
    inspected, replaced = {name for s in done for name in s.inspects}, {name for s in done for name in s.replaces}
    return tuple(
        _Builder(context, name, given[name]).build(index, first, name in damaged, name in inspected, name in replaced)
        for index, (name, first) in enumerate(zip(names, firsts, strict=False))
    )


def _lives(own: tuple[Option, ...], failure_modes: tuple[Mode, ...]) -> Iterator[Law]:
    options = {*own, *(option for mode in failure_modes for option in mode.options)}
    return (life for option in options for life in (option.life, *option.lives))


def _puts_off(redundant: bool, failure_modes: tuple[Mode, ...]) -> bool:
    return redundant or any(mode.effect >= DEFERRED for mode in failure_modes)


@dataclass
class _Builder:
    context: TypeContext
    name: str
    given: elements.Element

    @cached_property
    def past(self) -> Element | None:
        past = self.context.past
        return next((old for old in past.elements if old.name == self.name), None) if past else None

    @cached_property
    def own_options(self) -> tuple[Option, ...]:
        usable, refurbished = self.given.options, self.given.refurbished
        if refurbished is None and self.past:  # such parts may still be on used vehicles
            refurbished = self.context.scenario.history.elements.get(self.name, self.given).refurbished
        jobs = (self.given.new, refurbished, self.given.repair)
        kinds = (self._option(kind, job or _NO_JOB, OPTION_NAMES[kind] in usable) for kind, job in enumerate(jobs))
        return *kinds, self._option(RETIRE, _NO_JOB, self.context.vehicle.priced)

    def build(self, index: int, first: int, damaged: bool, inspected: bool, replaced: bool) -> Element:
        context, given = self.context, self.given
        failure_modes, monthly = self._modes(), context.scenario.monthly_wear(self.name)
        at_any_visit = bool(given.opportunity_at or given.at_visit)
        may_wait = any(option.shelved or option.work.placed for option in self.own_options)
        count, redundant = context.scenario.positions(self.name), context.scenario.is_redundant(self.name)
        puts_off = _puts_off(redundant, failure_modes) or bool(  # a failure may be carried over from the past
            self.past and _puts_off(self.past.redundant, self.past.modes)
        )
        systems = () if context.is_prehistory else context.scenario.systems_above(self.name)
        lives = [*given.lives, *([given.warning] if given.warning and given.defect_at else [])]
        plannable = bool(given.replace_at or puts_off or (may_wait and (at_any_visit or inspected or replaced)))
        grounds = plannable and any(mode.ground_after for mode in given.failure_modes.values())
        repair, covered = given.repair or options.Repair(), bool(given.warranty and context.vehicle.warranty)
        return carried(
            Element,
            given,
            context.rates,
            name=self.name,
            index=index,
            subject=context.numbers.subjects.get(("elements", self.name), 0),
            key=key_of("element", self.name),
            first=first,
            count=count,
            redundant=redundant,
            in_system=bool(systems),
            systems=tuple(context.numbers.systems[name] for name in systems),
            by_chance=damaged or not all(life.sensor.fixed for life in lives),
            options=self.own_options,
            modes=failure_modes,
            warning=to_law(given.warning, context.rates),
            restoration=repair.restoration,
            kijima=repair.kijima,
            job_line=context.add_lines(JOB_DUE, first, count) if plannable else -1,
            ground_line=context.add_lines(PART_GROUNDS, first, count) if grounds else -1,
            replace_with=self.own_options[OPTION_NAMES.index(given.replace_with)],
            preventive_at_any_visit=at_any_visit,
            inspected=inspected,
            asks_at_visit=given.at_visit is not None,
            repairable=any("repair" in mode.options for mode in given.failure_modes.values()),
            plannable=plannable,
            changes_clock=len({life.on_use for life in _lives(self.own_options, failure_modes)}) > 1,
            has_modes=len(failure_modes) > 1,
            puts_off=puts_off,
            calls_recovery=any(mode.effect == ROAD_CALL for mode in failure_modes),
            warns=inspected or given.warning is not None,
            ages_with_defects=not redundant and self._ages_with_defects(),
            damages=damaged or any(mode.damages for mode in failure_modes),
            can_write_off=given.uses("retire")
            or (context.vehicle.priced and any(mode.policy for mode in failure_modes)),
            delay_time=given.defect_at is not None,
            warranted=covered or any(option.warranty is not NO_LIMIT for option in self.own_options),
            in_vehicle_warranty=covered,
            paced=bool(context.vehicle.wear_per_year or set(monthly) != {1.0}),
            monthly_pace=tuple(max(pace, _AT_REST) for pace in monthly),
            failed_hour_price=self._price("cost_per_hour_failed"),
            past_index=self.past.index if self.past else -1,
        )

    def _ages_with_defects(self) -> bool:
        """A lamp is dead, and so is a part whose life has an upper bound."""
        given = self.given
        known = given.failure_modes.values()
        lamp = all(mode.effect == "deferred" and not mode.policy for mode in known) and not given.uses("repair")
        bounded = any(life.upper < NEVER for life in given.lives)
        return any(mode.effect == "deferred" for mode in known) and not (lamp or bounded)

    def _price(self, key: str, mode: str = "") -> Price:
        """A mode's own, or else the element's."""
        path = f"elements.{self.name}"
        return self.context.price(f"{path}.modes.{mode}.{key}", f"{path}.{key}")

    def _option(self, kind: int, job: options.Option, given: bool, mode: str = "") -> Option:
        context = self.context
        rates = context.rates_of_lives
        life, lives, pool = to_law(self.given.life, rates), (), None
        if isinstance(job, options.Refurbished):
            pool = job if job.turnaround else None
            rebuilt = [to_law(job.life or self.given.life, rates, factor) for factor in job.life_factors]
            counted = len(rebuilt) > 1 or (pool and (pool.max_rebuilds is not None or pool.scrap))
            life, lives = rebuilt[0], (life, *rebuilt) if counted else ()  # type: ignore[assignment]
        shelf = context.shelf(self.name, kind, job)
        price = self._price(f"{OPTION_NAMES[kind]}.price", mode)
        return Option(
            kind=kind,
            given=given,
            work=context.work(job, price),
            life=life,
            lives=lives,
            max_rebuilds=NEVER if pool is None or pool.max_rebuilds is None else float(pool.max_rebuilds),
            circulates=pool is not None,
            warranty=context.limit(getattr(job, "warranty", ())),
            shelved=shelf >= 0,
            counts_rebuilds=bool(lives),
            shelf=shelf,
        )

    def _modes(self) -> tuple[Mode, ...]:
        known = self.given.failure_modes
        thresholds = OneOf({name: mode.share for name, mode in known.items()}).thresholds if len(known) > 1 else [1.0]
        return tuple(
            self._mode(name, index, thresholds[index], mode) for index, (name, mode) in enumerate(known.items())
        )

    def _mode(self, name: str, index: int, up_to: float, mode: elements.FailureMode) -> Mode:
        context, own = self.context, list(self.own_options)
        for kind, option in enumerate(OPTION_NAMES[:RETIRE]):
            if option in mode.options and mode.options[option] is not self.given.options.get(option):
                own[kind] = self._option(kind, mode.options[option], True, name)
        names = context.element_names
        damages = [(other, chance) for other, chance in mode.damages.items() if other in names]
        return carried(
            Mode,
            mode,
            context.rates,
            name=name,
            index=index,
            counter=context.numbers.modes.get((self.name, name), 0),
            up_to=up_to,
            effect=_EFFECTS[mode.effect],
            cost=self._price("failure_cost", name),
            options=tuple(own),
            choices=tuple(choice for rule in mode.rules for choice in self._choices(rule, own)),
            asks_policy=mode.policy is not None,
            damages=tuple(Damage(names.index(other), chance, key_of("damage", other)) for other, chance in damages),
        )

    def _choices(self, given: rules.Rule, own: list[Option]) -> Iterator[Choice]:
        for name, up_to in zip(given.do, OneOf(given.do).thresholds if len(given.do) > 1 else [1.0], strict=True):
            option, conditional = own[OPTION_NAMES.index(name)], given.conditional or up_to < 1
            yield carried(Choice, given, self.context.rates, option=option, conditional=conditional, up_to=up_to)
