"""A user's SimPy processes acting on a fleet. Every figure is worked out by hand."""

import pytest
import simpy

import fleetrel
from fleetrel import sensors
from fleetrel.engines import on_simpy
from fleetrel.engines.depot import open_to_call_ins
from fleetrel.model.accounts import events
from fleetrel.model.setup import build_model
from support import agrees, one_part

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
        yield env.timeout(12)
        while True:
            depot.charge(7, "fines")
            depot.record("days")
            yield env.timeout(24)

    depot = beside(one_part(LASTING, "10 days", warm_up="2 days"), fines)
    assert depot.recorded == {"fines": 70, "days": 10}
    assert depot.totals()["cost"] == 70


@pytest.mark.parametrize(
    "waits",
    [
        lambda env, depot: [env.timeout(9000)],
        lambda env, depot: (env.timeout(9000 / 52) for _ in range(52)),  # these sums are out in their last digits
        lambda env, depot: (env.timeout(9000 / 13) for _ in range(13)),
        lambda env, depot: (env.timeout(0.9) for _ in range(10_000)),
        lambda env, depot: [depot.finished],
    ],
)
def test_what_is_recorded_or_charged_at_the_horizon_counts(waits):
    def closing(env, depot):
        yield from waits(env, depot)
        depot.record("left", depot.up)
        depot.charge(40, "disposal")
        yield env.timeout(0.001)
        depot.charge(1, "disposal")

    scenario = one_part(LASTING, "9000 h", {"vehicles": 3})  # the parts' failures belong to the time after
    means = fleetrel.run(scenario, 2, processes=[closing], jobs=1).summary["mean"]
    assert list(means[["left", "disposal", "cost", "failures"]]) == [3, 40, 40, 0]


def test_a_process_draws_from_its_replications_generator():
    def storms(env, depot):
        depot.record("storms", depot.random.poisson(100))
        yield env.timeout(1)
        depot.record("wind", sensors.Uniform(min=-1, max=7).sample(1)[0])

    def drawn(scenario, seed):
        return fleetrel.run(scenario, 60, seed=seed, processes=[storms], jobs=1).replications[["storms", "wind"]]

    first = drawn(one_part(LASTING), 1)
    assert agrees({"mean": first["storms"].mean(), "se": first["storms"].sem()}, 100)
    assert list(first.std()) == pytest.approx([10, 8 / 12**0.5], rel=0.3)
    assert first.equals(drawn(one_part({"life": {"exponential": "300 h"}}), 1))
    assert not first.equals(drawn(one_part(LASTING), 2))
    assert sensors.Exponential(1).sample(1) != sensors.Exponential(1).sample(1)


def test_a_trace_shows_what_processes_do_and_charge():
    def recall(env, depot):
        yield env.timeout(24)
        depot.vehicles[0].call_in(time="8 h", price=500)
        depot.charge(30)

    model = build_model(open_to_call_ins(one_part(LASTING)))
    figures, log = on_simpy.trace(model, 1, 0, [recall])
    rows = dict(zip(events.LOG_FIELDS, log.T, strict=True))
    assert list(rows["time"][rows["event"] == events.BACK_UP]) == [32]
    assert (rows["cost"].sum(), figures[model.layout["costs"].column("accrued")].sum()) == (500, 30)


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


def test_a_position_may_be_a_whole_float():
    def fail_second(env, depot):
        depot.on("failure", lambda event: depot.record("position", event.position))
        depot.vehicles[0].fail("part", 2.0)

    scenario = one_part({"life": "9 years", "count": 3})
    assert fleetrel.run(scenario, 2, processes=[fail_second]).summary["mean"]["position"] == 2
