"""A user's own SimPy processes, in every study."""

import random

import pytest

import fleetrel
from support import agrees, exponential, one_part

FLEET = one_part(
    {"life": exponential("2000 h"), "new": {"price": 10, "time": "1 h"}},
    "1 year",
    {"vehicles": 5},
    costs={"labour_per_hour": 50},
    # A year's failures take 22 h of labour, and the recall 40 h. So the contract pays only with the recall.
    strategies={"contract": {"costs.labour_per_hour": 0, "fleet.truck.cost_per_year": 300}},
)


def recall(env, depot):
    yield env.timeout(200 * 24)
    for vehicle in depot.vehicles:
        vehicle.call_in(time="8 h", price=500)
    depot.record("recalled", len(depot.vehicles))


def claims(env, depot):
    depot.on("failure", lambda event: depot.charge(3, "claims"))


def test_what_is_recorded_is_a_metric_with_an_interval():
    own = {"each": lambda r: r.claims / r.failures}
    result = fleetrel.run(FLEET, 100, processes=[recall, claims], metrics=own)
    assert list(result.summary["mean"][["recalled", "each"]]) == pytest.approx([5, 3])
    assert agrees(result.summary.loc["claims"], 3 * 21.8)
    assert agrees(result.summary.loc["cost"], 63 * 21.8 + 5 * 900)
    assert result.about.processes == ("recall", "claims")


def test_a_recall_that_comes_once_counts_in_the_decision(tmp_path):
    assert fleetrel.compare(FLEET, 20).best == "baseline"
    found = fleetrel.compare(FLEET, 40, processes=[recall])
    assert (found.best, found.metric) == ("contract", "cost")
    assert agrees(found.differences.set_index("metric").loc["cost"], 1500 - 50 * (21.8 + 40))
    assert list(found.summaries.query("metric == 'recalled'")["mean"]) == [5, 5]
    assert "contract" in found.report(tmp_path / "report.html").read_text(encoding="utf-8")
    assert fleetrel.open_result(found.save(tmp_path / "saved.json")).about.processes == ("recall",)


def test_a_trace_runs_the_processes_too():
    events = fleetrel.trace(FLEET, processes=[recall])
    assert (events["cost"] == 500 + 8 * 50).sum() == 5


def test_a_record_can_be_swept_constrained_and_moved():
    life, own = "elements.part.life", {"processes": [claims], "jobs": 1}
    lives = [exponential("4000 h"), exponential("500 h")]
    swept = fleetrel.sweep(FLEET, {life: lives}, 10, metric="claims", **own).frame.query("metric == 'claims'")
    assert list(swept["mean"]) == pytest.approx([3 * 10.95, 3 * 87.4], rel=0.2)
    found = fleetrel.optimize(FLEET, {life: lives}, maximize="cost", subject_to="claims <= 99", replications=8, **own)
    assert found.best == {life: lives[0]}
    swings = fleetrel.sensitivity(FLEET, 8, metric="claims", inputs=[life], **own).swings
    assert list(swings["mean"] > 0) == [True, False]


def test_a_record_that_only_some_replications_make_is_zero_in_the_rest():
    def seldom(env, depot):
        if random.Random(depot.fleet.replication).random() < 0.1:
            depot.record("audits")

    expected = [float(random.Random(number).random() < 0.1) for number in range(60)]
    assert list(fleetrel.run(FLEET, 60, processes=[seldom], jobs=1).replications["audits"]) == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"processes": [recall], "subject_to": "recaled <= 1"}, "did you mean 'recalled'"),
        ({"processes": [recall], "metrics": {"x": lambda r: r.recaled}}, "did you mean 'recalled'"),
        ({"processes": [lambda env, depot: depot.record("cost")]}, "already a metric"),
        ({"processes": recall}, "a list of functions"),
        ({"processes": [recall], "engine": "compiled"}, "run on SimPy"),
    ],
)
def test_mistakes_are_named(arguments, message):
    with pytest.raises(fleetrel.InputError, match=message):
        fleetrel.compare(FLEET, 2, **arguments)
