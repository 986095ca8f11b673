"""The same calls on a real local Dask cluster."""

import os
import signal

import pandas as pd
import pytest

import fleetrel
from support import SCENARIOS

distributed = pytest.importorskip("distributed")
VANS = fleetrel.load(SCENARIOS / "delivery-vans.yaml")


@pytest.fixture
def cluster():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as started:
        yield started


@pytest.mark.slow
def test_a_cluster_gives_the_same_numbers_even_when_a_worker_is_lost(cluster):
    address, killed = cluster.scheduler_address, []

    def kill_a_worker(stage, done, total):
        if total / 4 < done < total and not killed:
            killed.append(cluster.workers[0].pid)
            os.kill(killed[0], signal.SIGTERM)

    here = fleetrel.run(VANS, 6000, engine="compiled")
    there = fleetrel.run(VANS, 6000, engine="compiled", scheduler=address, progress=kill_a_worker)
    assert killed
    for name in ("summary", "replications", "timeline"):
        pd.testing.assert_frame_equal(getattr(here, name), getattr(there, name), check_exact=True)
    rankings = [fleetrel.compare(VANS, 50, scheduler=each).ranking for each in (None, address)]
    pd.testing.assert_frame_equal(*rankings, check_exact=True)


@pytest.mark.slow
def test_a_lost_scheduler_leaves_a_plain_message_and_the_finished_replications():
    def lose_the_scheduler(stage, done, total):
        if done and cluster.scheduler.status.name == "running":
            cluster.sync(cluster.scheduler.close)

    options = {"n_workers": 1, "processes": False, "protocol": "tcp", "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster, pytest.warns(UserWarning, match="cluster at .* was lost"):
        result = fleetrel.run(VANS, 60_000, scheduler=cluster.scheduler_address, progress=lose_the_scheduler)
    assert result.partial
    assert 1 < len(result.replications) < 60_000
