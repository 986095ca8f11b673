"""Sharing mechanics among jobs, in a workshop where a visit's length depends on who works on it.

They go to stopped vehicles first, then to planned visits, then to long ones. A job with fewer than its crew is
slower in proportion.
"""

from fleetrel.kernel.processes import set_alarm
from fleetrel.kernel.rules import rule
from fleetrel.model.accounts import events
from fleetrel.model.accounts.categories import IDLE_LABOUR, LABOUR_COST
from fleetrel.model.plan.depot import WorkshopPlan
from fleetrel.model.plan.values import NEVER
from fleetrel.model.rules import ledger, queues, tracing
from fleetrel.model.rules.clock import SLACK, instant, next_step, step_value
from fleetrel.model.rules.downtime import accrue_work, count_labour
from fleetrel.model.rules.duties import call_foreman
from fleetrel.model.rules.sparing import back_after, can_spare
from fleetrel.model.state.fleet import Fleet, Workshop
from fleetrel.model.state.vehicles import Vehicle

_STOPPED, _PLANNED, _LONG = range(3)


@rule(inline=False)
def take_on(fleet: Fleet, workshop: Workshop, vehicle: Vehicle) -> None:
    """A visit begins. Its jobs start longest first."""
    work = vehicle.work
    for place in range(1, len(work)):
        while place > 0 and work[place].hours > work[place - 1].hours:
            work[place], work[place - 1] = work[place - 1], work[place]
            place -= 1
    workshop.inbound -= 1
    vehicle.hands = vehicle.overtime_hands = 0.0
    vehicle.done_at = NEVER if len(work) > 0 else fleet.now
    if len(work) > 0:
        long = vehicle.long_visit or vehicle.work_hours > workshop.plan.open.weekly * workshop.plan.jobs_at_once
        rank = _STOPPED if vehicle.stopped and not vehicle.long_visit else _LONG if long else _PLANNED
        queues.join(fleet, workshop.at_work[rank], vehicle.for_bay)
    share_out_again(fleet, workshop)


@rule(inline=False)
def share_out_again(fleet: Fleet, workshop: Workshop) -> None:
    """From outside the workshop's own process."""
    if workshop.plan.paced:
        set_alarm(workshop, share_out(fleet, workshop), True)


@rule(inline=False)
def share_out(fleet: Fleet, workshop: Workshop) -> float:
    """Returns when a job next ends, or a shift changes."""
    plan = workshop.plan
    pay_until_now(fleet, workshop)
    workshop.staffed, workshop.first_ends_in = None, NEVER
    closing = fleet.now + SLACK >= workshop.shift_ends and _change_shift(fleet, workshop)
    on_shift = workshop.on_shift
    free = max(on_shift - workshop.mechanic_guests.holding, 0.0)
    for rank in range(len(workshop.at_work)):
        if rank == _LONG:
            workshop.spare = free
        node = workshop.at_work[rank].behind
        while node.owner >= 0:
            vehicle, node = fleet.vehicles[node.owner], node.behind
            if closing:
                _consider_overtime(fleet, plan, vehicle)
            if on_shift > 0:
                vehicle.overtime_hands = 0.0
            staying = vehicle.overtime_hands if fleet.now + SLACK < workshop.overtime_until else 0.0
            hands = _staff(fleet, workshop, vehicle, free if on_shift > 0 else staying)
            free -= hands if on_shift > 0 else 0.0
    workshop.idle = free
    if workshop.wanting > 0:
        call_foreman(fleet)
    hours = workshop.first_ends_in
    if hours < NEVER and on_shift == 0:
        hours = min(hours, workshop.overtime_until - fleet.now)
    return instant(fleet.plan, min(fleet.now + hours, workshop.shift_ends))


@rule(inline=False)
def pay_until_now(fleet: Fleet, workshop: Workshop) -> None:
    """Bring the jobs on, and pay for the hours. Mechanics who are counted are paid whether they work or not."""
    plan, counters, hours = workshop.plan, workshop.counters, fleet.now - workshop.since
    if hours <= 0:
        return
    paid, present = ledger.priced_hours(fleet, fleet.plan.always, workshop.since)
    payroll, premium = plan.payrolls[workshop.payroll], plan.overtime_pay if workshop.on_shift == 0 else 1.0
    rate = payroll.rate * premium
    workshop.since, hands, job = fleet.now, 0.0, workshop.staffed
    while job is not None:
        at_work = job.hands * plan.productive
        hands += job.hands
        job.left -= hours * at_work / job.crew
        count_labour(fleet, job.payer, workshop, hours * at_work)
        ledger.accrue(fleet, job.payer, job.account, LABOUR_COST, rate * at_work * paid, rate * at_work * present)
        if plan.most_mechanics == NEVER and job.by_chance:  # counted mechanics would have been paid anyway
            ledger.put_down_to_chance(fleet, LABOUR_COST, rate * at_work * paid)
        job = job.next_staffed
    on_pay = workshop.on_shift if 0 < workshop.on_shift < NEVER else hands
    idle = rate * (on_pay - hands * plan.productive)
    ledger.accrue(fleet, fleet.nobody, fleet.books.subjects[0], IDLE_LABOUR, idle * paid, idle * present)
    if fleet.plan.counts_usage:
        for wage in payroll.wages:
            ledger.count(fleet, wage.price, wage.share * premium * on_pay, hours, paid, present)
    counters.cost += rate * on_pay * paid
    counters.overtime_hours += hours * hands * (workshop.on_shift == 0)
    if plan.most_mechanics < NEVER:
        counters.paid_hours += hours * on_pay
        counters.paid_and_worked_hours += hours * hands * plan.productive
        fleet.step.paid_hours += hours * on_pay


@rule
def _change_shift(fleet: Fleet, workshop: Workshop) -> bool:
    """Returns whether the workshop closes."""
    plan, before = workshop.plan, workshop.on_shift
    workshop.on_shift = step_value(plan.mechanics, fleet.now)
    workshop.shift_ends = next_step(plan.mechanics, fleet.now)
    if workshop.on_shift > 0:
        workshop.payroll = int(step_value(plan.payroll_numbers, fleet.now))
    elif before > 0:
        workshop.overtime_until = fleet.now + plan.overtime_at_most
    return workshop.on_shift == 0 < before


@rule
def _staff(fleet: Fleet, workshop: Workshop, vehicle: Vehicle, free: float) -> float:
    """Put mechanics on a vehicle's jobs, and return how many. With no job left, its visit ends."""
    plan, hands, running, unfinished = workshop.plan, 0.0, 0, False
    for job in vehicle.work:
        job.hands = 0.0
        if job.left > SLACK:
            unfinished = True
            if running < plan.jobs_at_once and hands < free:
                job.hands = min(job.crew, free - hands)
                hands += job.hands
                running += 1
                job.next_staffed, workshop.staffed = workshop.staffed, job
                workshop.first_ends_in = min(
                    workshop.first_ends_in, job.left * job.crew / (job.hands * plan.productive)
                )
    if (hands > 0) != (vehicle.hands > 0):
        _accrue_out_of_line(fleet, vehicle)
    vehicle.hands = hands
    if not unfinished:
        queues.leave(vehicle.for_bay)
        vehicle.done_at = fleet.now
        set_alarm(vehicle, fleet.now, True)
    return hands


@rule(inline=False)
def _accrue_out_of_line(fleet: Fleet, vehicle: Vehicle) -> None:
    accrue_work(fleet, vehicle)


@rule(inline=False)
def _consider_overtime(fleet: Fleet, plan: WorkshopPlan, vehicle: Vehicle) -> None:
    """Its crew stays if it can finish in the time allowed, and the vehicle can't be spared until the next opening."""
    if vehicle.hands == 0 or plan.overtime_at_most == 0:
        return
    longest = in_turn = labour = 0.0
    for job in vehicle.work:
        alone = max(job.left, 0.0) * max(job.crew / vehicle.hands, 1.0)
        longest, in_turn, labour = max(longest, alone), in_turn + alone, labour + max(job.left, 0.0) * job.crew
    hours = max(longest, in_turn / plan.jobs_at_once, labour / vehicle.hands) / plan.productive
    can_finish = SLACK < hours <= plan.overtime_at_most + SLACK
    if can_finish and not can_spare(fleet, vehicle, back_after(fleet, vehicle, plan, hours, True)):
        vehicle.overtime_hands = vehicle.hands
        tracing.note_visit(fleet, events.OVERTIME, vehicle, plan.index, hours)
