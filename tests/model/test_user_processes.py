"""A user's SimPy processes acting on a fleet. Every figure is worked out by hand."""

import pytest
import simpy

import fleetrel
from support import one_part

LASTING = {"life": "9000 h", "new": {"time": "4 h", "price": 100}}


def beside(scenario, *processes):
    env = simpy.Environment()
    depot = fleetrel.start(env, scenario)
    for process in processes:
        env.process(process(env, depot))
    env.run(until=depot.finished)
    return depot


def test_a_part_fails_when_told_to_or_else_when_its_vehicle_is_back():
    def vandal(env, depot):
        for wait in (10, 1):
            yield env.timeout(wait)
            depot.vehicles[0].fail("part")  # the first that is working

    def watch(env, depot):
        depot.on("failure", lambda event: seen.append((event.time, event.vehicle.name, event.element, event.position)))
        yield env.timeout(0)

    seen = []
    totals = beside(one_part(LASTING | {"count": 2}, "100 h"), vandal, watch).totals()
    assert seen == [(10, "truck 1", "part", 1), (14, "truck 1", "part", 2)]
    assert (totals["failures"], totals["downtime_hours"], totals["cost"]) == (2, 8, 200)


def test_a_recall_queues_for_the_bay_and_pays_for_labour():
    def recall(env, depot):
        yield env.timeout(24)
        for vehicle in depot.vehicles:
            vehicle.call_in(time="8 h", price=500)
        depot.on("back up", lambda event: back.append(event.time))

    back = []
    scenario = one_part(LASTING, "100 h", {"vehicles": 3}, workshop={"bays": 1}, costs={"labour_per_hour": 10})
    totals = beside(scenario, recall).totals()
    assert back == [32, 40, 48]
    assert (totals["visits"], totals["downtime_hours"], totals["cost"]) == (3, 24, 3 * 580)


def test_calls_that_have_not_begun_add_up_to_one_visit():
    def twice(env, depot):
        yield env.timeout(5)
        depot.vehicles[0].call_in("2 h", 10)
        depot.vehicles[0].call_in("3 h", 20)

    totals = beside(one_part(LASTING, "100 h"), twice).totals()
    assert (totals["visits"], totals["downtime_hours"], totals["cost"]) == (1, 5, 30)


def test_charges_and_records_count_only_within_the_horizon():
    def fines(env, depot):
        while True:
            depot.charge(7, "fines")
            depot.record("days")
            yield env.timeout(24)

    depot = beside(one_part(LASTING, "10 days", warm_up="2 days"), fines)
    assert depot.recorded == {"fines": 70, "days": 10}
    assert depot.totals()["cost"] == 70


def test_bays_behave_as_a_simpy_resource():
    def holder(env, depot):
        request = depot.bays.request()
        yield request
        yield env.timeout(20)
        looks.append((depot.bays.count, depot.bays.capacity, list(depot.bays.queue)))
        depot.bays.release(request)

    def impatient(env, depot):
        yield env.timeout(1)
        with depot.bays.request() as request:
            looks.append(request in (yield request | env.timeout(2)))

    def patient(env, depot):
        yield env.timeout(21)
        with depot.bays.request() as request:
            yield request
            looks.append(env.now)

    looks = []
    scenario = one_part({"life": "10 h", "new": {"time": "4 h"}}, "30 h", workshop={"bays": 1})
    depot = beside(scenario, holder, impatient, patient)
    assert looks == [False, (1, 1, [depot.vehicles[0]]), 24]
    assert depot.totals()["downtime_hours"] == 10 + 4


def test_a_borrowed_mechanic_cannot_work_on_the_fleet():
    def borrower(env, depot):
        with depot.mechanics.request() as request:
            yield request
            yield env.timeout(13)

    scenario = one_part({"life": "10 h", "new": {"time": "4 h"}}, "20 h", workshop={"mechanics": 1})
    assert beside(scenario, borrower).totals()["downtime_hours"] == 3 + 4


@pytest.mark.parametrize(
    ("act", "told"),
    [
        (lambda depot: depot.vehicles[0].fail("prat"), "no element 'prat'.*part"),
        (lambda depot: depot.vehicles[0].fail("part", 2), "positions 1 to 1"),
        (lambda depot: depot.vehicles[0].call_in(price=-1), "0 or more"),
        (lambda depot: depot.on("failures", print), "no event 'failures'.*failure"),
        (lambda depot: depot.charge(float("nan")), "finite"),
        (lambda depot: depot.record("x", "3"), "finite"),
    ],
)
def test_a_mistake_is_named_where_it_is_made(act, told):
    with pytest.raises(fleetrel.InputError, match=told):
        act(fleetrel.start(simpy.Environment(), one_part(LASTING)))
