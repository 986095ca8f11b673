"""A vehicle that is up: it runs on a duty or stands by for one, until something falls due."""

from fleetrel.kernel.processes import set_alarm
from fleetrel.kernel.rules import keep_branch, rule
from fleetrel.model.accounts import events
from fleetrel.model.rules import queues, running, tracing
from fleetrel.model.rules.clock import SLACK, instant, time_at
from fleetrel.model.rules.downtime import hours_run
from fleetrel.model.state.fleet import Fleet
from fleetrel.model.state.parts import QueueNode
from fleetrel.model.state.vehicles import UP, Group, Vehicle


@rule
def call_foreman(fleet: Fleet) -> None:
    """Have bays and duties given out, once all else at this instant has happened."""
    if fleet.foreman.wakes_at != fleet.now:
        set_alarm(fleet.foreman, fleet.now, False)


@rule
def wake(fleet: Fleet, vehicle: Vehicle) -> None:
    """Have a vehicle look at what is due now. One that is down does so when it is back up."""
    if vehicle.stage == UP:
        set_alarm(vehicle, fleet.now, False)


@rule
def read_meter(fleet: Fleet, vehicle: Vehicle) -> None:
    if vehicle.on_duty:
        read_meter_at(vehicle, hours_run(fleet, vehicle.group))
        if fleet.plan.is_prehistory:  # one that has run little for its age stood still at first
            vehicle.use = max(vehicle.use, vehicle.born_use)


@rule
def read_meter_at(vehicle: Vehicle, scheduled_hours: float) -> None:
    vehicle.read_at = scheduled_hours
    vehicle.use = scheduled_hours - vehicle.idle
    if abs(vehicle.use - vehicle.next_use) <= SLACK:  # so that the rounding of instants doesn't build up in lives
        keep_branch()
        vehicle.use = vehicle.next_use


@rule
def next_due(fleet: Fleet, vehicle: Vehicle) -> float:
    """When a part next fails, or something in the diary falls due."""
    use, time = vehicle.failures.use.first, vehicle.failures.time.first
    if vehicle.type.has_diary:
        use, time = min(use, vehicle.diary.use.first), min(time, vehicle.diary.time.first)
    vehicle.next_use = use
    if use <= vehicle.use + SLACK:
        return fleet.now
    if vehicle.on_duty and _is_due_on_this_duty(vehicle):
        time = min(time, time_at(vehicle.type.runs, use + vehicle.idle))
    return instant(fleet.plan, max(time, fleet.now))


@rule
def _is_due_on_this_duty(vehicle: Vehicle) -> bool:
    """Whether use makes something due before demand next falls, when the vehicle may come off duty."""
    group = vehicle.group
    return not group.duties.varies or vehicle.next_use + vehicle.idle <= group.hours_at_fall + SLACK


@rule
def watch_use(fleet: Fleet, vehicle: Vehicle) -> None:
    """Bring forward the alarm of a vehicle that has been sent out, or kept on duty as demand fell."""
    if _is_due_on_this_duty(vehicle):
        _reset_alarm(fleet, vehicle)


@rule(inline=False)
def _reset_alarm(fleet: Fleet, vehicle: Vehicle) -> None:
    set_alarm(vehicle, next_due(fleet, vehicle), False)


@rule
def has_free_duty(group: Group) -> bool:
    return group.on_duty < group.required


@rule
def first_standing_by(group: Group) -> int:
    """The vehicle that has stood by longest, or -1. Where demand varies, those with a booking come last."""
    first = queues.first(group.standby)
    return queues.first(group.standby_booked) if group.duties.varies and first < 0 else first


@rule
def take_duty(fleet: Fleet, vehicle: Vehicle, scheduled_hours: float) -> None:
    running.pay(fleet, vehicle)
    vehicle.on_duty = True
    vehicle.group.on_duty += 1
    vehicle.idle += scheduled_hours - vehicle.read_at
    if vehicle.group.duties.varies:
        queues.join(fleet, vehicle.group.running, vehicle.for_duty)
    tracing.note_vehicle(fleet, events.DUTY, vehicle, 0.0)


@rule
def stand_by(fleet: Fleet, vehicle: Vehicle) -> None:
    group = vehicle.group
    queue = group.standby_booked if group.duties.varies and vehicle.wanted > 0 else group.standby
    queues.join(fleet, queue, vehicle.for_duty)
    if has_free_duty(group):
        call_foreman(fleet)


@rule
def give_up_duty(fleet: Fleet, vehicle: Vehicle) -> None:
    group = vehicle.group
    running.pay(fleet, vehicle)
    if group.duties.varies or not vehicle.on_duty:
        queues.leave(vehicle.for_duty)
    if vehicle.on_duty:
        vehicle.on_duty = False
        group.on_duty -= 1
        if group.duties.spaced and first_standing_by(group) >= 0:
            call_foreman(fleet)


@rule
def give_duties(fleet: Fleet) -> None:
    for group in fleet.groups:
        if has_free_duty(group):
            _send_out(fleet, group, group.standby)
            if group.duties.varies:
                _send_out(fleet, group, group.standby_booked)


@rule
def _send_out(fleet: Fleet, group: Group, queue: QueueNode) -> None:
    node = queue.behind
    while has_free_duty(group) and node.owner >= 0:
        vehicle, node = fleet.vehicles[node.owner], node.behind
        queues.leave(vehicle.for_duty)
        take_duty(fleet, vehicle, hours_run(fleet, group))
        watch_use(fleet, vehicle)
