"""Restorations a second on one core: both engines, beside RePyability and plain SimPy models."""

import json
import subprocess
import time

import plain_simpy
from measure import parser, restorations_per_second, table, timed

import fleetrel

WORKLOADS = ("one-vehicle", "age-replacement", "shared-bays", "imperfect-repair", "spares", "depot")
PLAIN = {"one-vehicle": (1, 1, 200), "shared-bays": (50, 4, 4)}  # vehicles, bays, replications


def peer_rate(python, folder, name):
    done = subprocess.run([python, folder / "repyability_speed.py", name], capture_output=True, check=True)
    return json.loads(done.stdout.splitlines()[-1])["restorations_per_second"]


def plain_rate(style, name):
    seconds, count = timed(lambda: plain_simpy.failures(style, *PLAIN[name]), time.process_time)
    return count / seconds


def row(options, name):
    scenario = fleetrel.load(options.workloads / f"{name}.yaml")
    compiled, on_simpy = (restorations_per_second(scenario, engine) for engine in ("compiled", "simpy"))
    peer = peer_rate(options.peer, options.workloads, name) if options.peer and name != "depot" else None
    styles = (plain_simpy.WithElementProcesses, plain_simpy.WithOneProcess)
    return (
        name,
        f"{compiled / 1e6:.2f} M",
        *((f"{peer / 1e6:.2f} M", f"{compiled / peer:.1f}×") if peer else ("", "")),
        f"{on_simpy / 1e3:.0f} k",
        f"{compiled / on_simpy:.0f}×",
        *(f"{on_simpy / plain_rate(style, name):.2f}×" if name in PLAIN else "" for style in styles),
    )


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--peer", help="a Python that has repyability[fast]==0.21")
    options = arguments.parse_args()
    heads = ["Workload", "Compiled", "RePyability", "Ratio", "SimPy engine", "Compiled ÷ SimPy"]
    heads += ["SimPy ÷ plain, with element processes", "SimPy ÷ plain, one process"]
    table(heads, (row(options, name) for name in WORKLOADS))
