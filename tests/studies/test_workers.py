"""The cap on work holds, and trouble with workers loses nothing that was finished."""

import os
import threading

import pytest

import fleetrel
from fleetrel.studies import constants
from fleetrel.studies.sampling import allocator, runner
from fleetrel.studies.sampling.runs import Runs
from support import exponential, one_part


def with_policy(policy):
    return one_part({"life": exponential("10 h"), "failure_cost": 1, "on_failure": policy})


def test_the_cap_follows_the_work_that_replications_really_take(monkeypatch):
    # A replication has 6⁵ = 7,776 repairs. A crude count foresees only 7, but work for 200,000 allows about 25.
    part = {"life": {"weibull": {"shape": 5, "scale": "1 year"}}, "repair": {"price": 1}, "new": {"price": 9}}
    scenario = one_part(part | {"on_failure": [{"do": "repair", "max_age": "15 years"}, "new"]}, "6 years")
    monkeypatch.setattr(allocator, "BUDGET", 2e5)
    monkeypatch.setattr(constants, "FIRST_LOOK_EVENTS", 1e4)
    runs = [fleetrel.run(scenario, precision=1e-4, engine="compiled", jobs=jobs).about for jobs in (1, 2)]
    assert [(about.replications, about.stopped) for about in runs] == [(25, "cap reached")] * 2


def test_a_policy_that_cannot_be_pickled_runs_on_one_core(monkeypatch, caplog):
    monkeypatch.setattr(runner, "_WORTH_PROCESSES", 0)
    lock = threading.Lock()
    result = fleetrel.run(with_policy(lambda part, vehicle: lock and "new"), 80, engine="simpy", jobs=2)
    assert (result.about.replications, result.partial) == (80, False)
    assert "can't be sent to workers" in caplog.text


def test_a_killed_worker_leaves_a_plain_message_and_the_finished_replications(monkeypatch):
    monkeypatch.setattr(runner, "_WORTH_PROCESSES", 0)
    parent = os.getpid()
    dying = with_policy(lambda part, vehicle: "new" if os.getpid() == parent else os._exit(1))
    with pytest.warns(UserWarning, match="a worker process died"):
        result = fleetrel.run(dying, 80, engine="simpy", jobs=2)
    assert (result.partial, result.about.stopped) == (True, "workers lost")
    assert result.replications.equals(
        fleetrel.run(dying, result.about.replications, engine="simpy", jobs=1).replications
    )


def test_a_few_replications_are_held_to_the_limit_on_work_too(monkeypatch):
    monkeypatch.setattr(runner, "MOST_EVENTS", 1)
    with pytest.raises(fleetrel.InputError, match="would take hours"):
        runner.Runner(jobs=1).extend({Runs(one_part({"life": "100 h"})): 4})
