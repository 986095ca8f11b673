"""Whether a vehicle can be spared: the others that are up or expected back fill every duty until it returns."""

from fleetrel.kernel.rules import rule
from fleetrel.model.plan.depot import WorkshopPlan
from fleetrel.model.plan.work import REPAIR, Work
from fleetrel.model.rules.clock import SLACK, next_step, step_value, time_after
from fleetrel.model.state.fleet import Fleet, WorkEstimate
from fleetrel.model.state.parts import Part
from fleetrel.model.state.vehicles import UP, Group, Vehicle
from fleetrel.scenario.values.units import WEEK


@rule(inline=False)
def can_spare(fleet: Fleet, vehicle: Vehicle, until: float) -> bool:
    group, time = vehicle.group, fleet.now
    up = group.duties.size - group.down - (vehicle.stage == UP)
    end = min(until, time + WEEK) - SLACK  # a later week is no harder than the first
    while time < end:
        needed = step_value(group.duties.demand, time)
        if needed > 0 and up < needed + group.duties.reserve and not _fill(fleet, vehicle, up, needed, time):
            return False
        time = next_step(group.duties.demand, time)
    return True


@rule
def can_spare_one_now(fleet: Fleet, group: Group) -> bool:
    needed = step_value(group.duties.demand, fleet.now)
    reserve = group.duties.reserve if group.in_on_booking > 0 else 0
    return needed == 0 or group.duties.size - group.down - 1 >= needed + reserve


@rule
def _fill(fleet: Fleet, vehicle: Vehicle, up: int, needed: float, time: float) -> bool:
    """While another is in on a booking, they must also leave the reserve over."""
    group = vehicle.group
    booked = group.in_on_booking - (vehicle.stage != UP and not vehicle.stopped)
    node = group.expected.behind
    while time > fleet.now and node.owner >= 0:
        other, node = fleet.vehicles[node.owner], node.behind
        if other.index != vehicle.index and other.back_at <= time + SLACK:
            up += 1
            booked -= not other.stopped
    return up >= needed + (group.duties.reserve if booked > 0 else 0)


@rule(inline=False)
def back_after(fleet: Fleet, vehicle: Vehicle, workshop: WorkshopPlan, hours: float, at_site: bool) -> float:
    """When a vehicle would be back, if it went in now for so much work."""
    trip = mean_trip(vehicle, workshop)
    starts = fleet.now if at_site else fleet.now + trip
    return trip + (time_after(workshop.open, starts, hours) if hours > 0 else starts)


@rule
def mean_trip(vehicle: Vehicle, workshop: WorkshopPlan) -> float:
    return workshop.transfer.mean if workshop.index != vehicle.type.home else 0.0


@rule
def times_done(part: Part) -> int:
    """How many jobs its job stands for, as each defect has a repair of its own."""
    return max(part.defects.repairs, 1) if part.job.kind == REPAIR else 1


@rule
def add_to_estimate(estimate: WorkEstimate, work: Work, times: int) -> None:
    hours = times * work.time.mean
    estimate.longest = max(estimate.longest, hours)
    estimate.total += hours
    estimate.labour += hours * work.crew


@rule
def visit_hours(estimate: WorkEstimate, vehicle: Vehicle, workshop: WorkshopPlan) -> float:
    """About how long a visit's jobs take."""
    hours = estimate.total
    if workshop.paced:
        least = max(estimate.longest, estimate.labour / workshop.most_mechanics)
        hours = max(hours / workshop.jobs_at_once, least) / workshop.productive
    return vehicle.condition.work_factor * hours
