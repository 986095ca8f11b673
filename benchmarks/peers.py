"""Restorations a second on one core: both engines, beside RePyability, Cimba and plain SimPy models."""

import argparse
import json
import statistics
import subprocess
import time
from pathlib import Path

import plain_simpy
from measure import restorations_per_second, table, timed, workload

ROUNDS = 3
SIMPLE = ("one-vehicle", "age-replacement", "shared-bays", "imperfect-repair", "spares")
HAND_WRITTEN = {"one-vehicle": (1, 1, 200), "shared-bays": (50, 4, 4)}  # vehicles, bays, replications


def peer_rate(python, peer, name):
    done = subprocess.run([python, Path(__file__).with_name(f"{peer}_speed.py"), name], capture_output=True, check=True)
    return json.loads(done.stdout.splitlines()[-1])["restorations_per_second"]


def plain_rate(style, name):
    seconds, count = timed(lambda: plain_simpy.failures(style, *HAND_WRITTEN[name]), time.process_time)
    return count / seconds


def lead(python, peer, name):
    """Each of the peer's rates is set beside ours from just before and after, as a shared machine's speed drifts."""
    ours, ratios = restorations_per_second(workload(name), "compiled"), []
    for _ in range(ROUNDS):
        theirs, before = peer_rate(python, peer, name), ours
        ours = restorations_per_second(workload(name), "compiled")
        ratios.append((before + ours) / 2 / theirs)
    return statistics.median(ratios)


def row(options, name):
    compiled, on_simpy = (restorations_per_second(workload(name), engine) for engine in ("compiled", "simpy"))
    peers = ((options.repyability, "repyability", SIMPLE), (options.cimba, "cimba", HAND_WRITTEN))
    styles = (plain_simpy.WithElementProcesses, plain_simpy.WithOneProcess)
    return (
        name,
        f"{compiled / 1e6:.2f} M",
        *(f"{lead(python, peer, name):.1f}×" if python and name in has else "" for python, peer, has in peers),
        f"{on_simpy / 1e3:.0f} k",
        *(f"{on_simpy / plain_rate(style, name):.2f}×" if name in HAND_WRITTEN else "" for style in styles),
    )


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--repyability", help="a Python that has repyability[fast]==0.21")
    arguments.add_argument("--cimba", help="a Python that has cimba==0.9.6")
    options = arguments.parse_args()
    heads = ["Workload", "Compiled", "÷ RePyability", "÷ Cimba", "SimPy engine"]
    heads += ["÷ plain SimPy, with element processes", "÷ plain SimPy, one process"]
    table(heads, (row(options, name) for name in (*SIMPLE, "depot")))
