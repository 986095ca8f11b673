"""Starting and ending the work on a vehicle that has a bay."""

from fleetrel.kernel.rules import rule
from fleetrel.model.accounts import events
from fleetrel.model.accounts.categories import LABOUR_COST, SERVICE_COST, WARRANTY_REFUNDS
from fleetrel.model.accounts.counters import SubjectAccount
from fleetrel.model.plan.values import Price
from fleetrel.model.plan.work import NEW, REFURBISHED, REPAIR
from fleetrel.model.rules import draws, ledger, mechanics, services, tracing
from fleetrel.model.rules.clock import instant, time_after
from fleetrel.model.rules.downtime import accrue_waiting, accrue_work, site_of
from fleetrel.model.state.fleet import Fleet, Workshop
from fleetrel.model.state.parts import Part
from fleetrel.model.state.vehicles import IN_BAY, Vehicle


@rule
def start_work(fleet: Fleet, vehicle: Vehicle) -> None:
    """Its jobs are counted and paid for. Their end is set, unless it depends on the mechanics."""
    workshop = site_of(fleet, vehicle)
    accrue_waiting(fleet, vehicle)
    vehicle.stage = IN_BAY
    vehicle.work_hours = 0.0
    tracing.note_visit(fleet, events.BAY, vehicle, vehicle.site, 0.0)
    if vehicle.type.has_services and len(vehicle.services) > 0:
        _start_services(fleet, vehicle, workshop)
    for part in vehicle.jobs:
        _start_job(fleet, vehicle, workshop, part)
    if workshop.plan.paced:
        mechanics.take_on(fleet, workshop, vehicle)
    else:
        hours = vehicle.work_hours
        done_at = time_after(workshop.plan.open, fleet.now, hours) if hours > 0 else fleet.now
        vehicle.done_at = max(instant(fleet.plan, done_at), fleet.now)


@rule
def end_work(fleet: Fleet, vehicle: Vehicle) -> None:
    accrue_work(fleet, vehicle)
    for job in vehicle.work:
        fleet.idle_jobs.append(job)
    vehicle.work.clear()


@rule
def _start_job(fleet: Fleet, vehicle: Vehicle, workshop: Workshop, part: Part) -> None:
    kind, work, account, element = part.job.kind, part.job.work, part.account, part.element
    repairs_defects = element.ages_with_defects and kind == REPAIR
    hours = part.defects.labour / work.crew if repairs_defects else draws.draw(work.time, part.stream, draws.WORK)
    hours *= vehicle.condition.work_factor
    _count_job(fleet, vehicle, part, hours)
    by_chance = element.by_chance and part.failed
    labour = _take_on(fleet, vehicle, workshop, account, part.failed, by_chance, hours, work.crew)
    price = refund = 0.0
    if fleet.plan.has_prices and repairs_defects:
        price, refund = _pay_for_defects(fleet, vehicle, workshop, part)
    elif fleet.plan.has_prices:
        quantity = draws.draw_quantity(work.price, part.stream, draws.PRICE)
        price = _pay(fleet, vehicle, workshop, account, kind, work.price, quantity)
        if element.warranted and part.warranty.claimed:
            refund = _pay(fleet, vehicle, workshop, account, WARRANTY_REFUNDS, work.price, -quantity)
    if fleet.plan.has_prices and by_chance:
        ledger.put_down_to_chance(fleet, LABOUR_COST, labour)
        ledger.put_down_to_chance(fleet, kind, price)
    event = events.CORRECTIVE_JOB if part.failed else events.PLANNED_REPLACEMENT
    tracing.note_part(fleet, event, part, kind, hours, labour + price)
    if element.warranted and refund < 0:
        ledger.put_down_to_chance(fleet, WARRANTY_REFUNDS, refund if by_chance else 0.0)
        tracing.note_part(fleet, events.REFUND, part, kind, 0.0, refund)


@rule(inline=False)
def _pay_for_defects(fleet: Fleet, vehicle: Vehicle, workshop: Workshop, part: Part) -> tuple[float, float]:
    """Each is repaired at its own mode's price. Returns what was paid, and the refund, which is negative."""
    paid = refund = 0.0
    for mode in part.element.modes:
        bill, price = part.defects.bills[mode.index], mode.options[REPAIR].work.price
        paid += _pay(fleet, vehicle, workshop, part.account, REPAIR, price, bill.quantity)
        refund += _pay(fleet, vehicle, workshop, part.account, WARRANTY_REFUNDS, price, -bill.refunded)
    return paid, refund


@rule
def _count_job(fleet: Fleet, vehicle: Vehicle, part: Part, hours: float) -> None:
    account = part.account
    if part.job.kind == NEW:
        account.new_parts += 1
    elif part.job.kind == REFURBISHED:
        account.refurbished_parts += 1
    else:
        account.repairs += part.defects.repairs if part.element.ages_with_defects else 1
    if part.failed:
        vehicle.payer.counters.repair_hours += hours
    else:
        account.planned_replacements += 1
        vehicle.account.planned_replacements += 1
        fleet.books.step_replacements[fleet.change_outs + part.element.subject].total += 1


@rule(inline=False)
def _start_services(fleet: Fleet, vehicle: Vehicle, workshop: Workshop) -> None:
    for state in vehicle.service_states:
        if state.on_order or state.included:
            services.begin(fleet, vehicle, state)
    for state in vehicle.services:
        service, work = state.service, state.service.work
        state.stream = draws.advance(state.stream)
        hours = vehicle.condition.work_factor * draws.draw(work.time, state.stream, draws.WORK)
        state.account.services += 1
        vehicle.account.services += 1
        cost = _take_on(fleet, vehicle, workshop, state.account, False, False, hours, work.crew)
        quantity = draws.draw_quantity(work.price, state.stream, draws.PRICE)
        cost += _pay(fleet, vehicle, workshop, state.account, SERVICE_COST, work.price, quantity)
        tracing.note(fleet, events.SERVICE, vehicle.index, service.subject, -1, -1, hours, cost)


@rule
def _take_on(
    fleet: Fleet,
    vehicle: Vehicle,
    workshop: Workshop,
    account: SubjectAccount,
    corrective: bool,
    by_chance: bool,
    hours: float,
    crew: float,
) -> float:
    """Returns the labour that is paid now. In a paced workshop it is paid as it is worked."""
    if hours <= 0:
        return 0.0
    job = fleet.idle_jobs.take()
    job.account, job.corrective, job.hours, job.crew = account, corrective, hours, crew
    job.by_chance = by_chance
    vehicle.work.append(job)
    vehicle.work_hours += hours
    if workshop.plan.paced:
        job.payer, job.left, job.hands = vehicle.payer, hours, 0.0
        return 0.0
    return _pay(fleet, vehicle, workshop, account, LABOUR_COST, workshop.plan.labour, hours * crew)


@rule
def _pay(
    fleet: Fleet,
    vehicle: Vehicle,
    workshop: Workshop,
    account: SubjectAccount,
    category: int,
    price: Price,
    quantity: float,
) -> float:
    if not fleet.plan.has_prices or quantity == 0:
        return 0.0
    paid = ledger.spend(fleet, vehicle.payer, account, category, price, quantity)
    workshop.counters.cost += paid
    return paid
