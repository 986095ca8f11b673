"""Whole studies on one core: how `sensitivity` grows with the elements, and both studies against another checkout."""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import WORKLOADS, table, timed
from scale import THREE_SETTINGS

import fleetrel


def element(chance):
    life = {"shape": round(chance.uniform(1.2, 3.5), 1), "mean": f"{10 ** chance.uniform(4.3, 5.6):.0f} km"}
    time = {"lognormal": {"mean": f"{chance.uniform(1, 8):.1f} h", "sd": "1 h"}}
    new = {"price": round(10 ** chance.uniform(1.8, 3.8)), "time": time}
    return {"life": {"weibull": life}, "new": new, "failure_cost": chance.randrange(50, 500)}


def buses(elements):
    """Sixty used ones, of invented elements with five inputs each."""
    chance, ages = random.Random(1), {"uniform": {"min": "0 km", "max": "500000 km"}}
    return fleetrel.Scenario(
        horizon="5 years",
        fleet={"bus": {"vehicles": 60, "required": 54, "distance_per_day": "165 km", "starting_age": ages}},
        elements={f"e{n}": element(chance) for n in range(elements)},
        workshop={"bays": 2 + elements // 30},
        costs={"labour_per_hour": 60, "shortfall_per_hour": 100, "downtime_per_hour": 10},
        strategies={"early": {"elements.e0.replace_at": "100000 km"}},
    )


def seconds(source, *arguments):
    """Of a command, with the package under `source`, or else the installed one. It is run once before, to compile."""
    environment = os.environ | ({"PYTHONPATH": source} if source else {})

    def run(*words):
        command = [sys.executable, "-m", "fleetrel", *map(str, words), "--jobs", "1"]
        subprocess.run(command, env=environment, capture_output=True, check=True)

    run("run", arguments[1])
    return timed(lambda: run(*arguments), repeats=1)[0]


def growth(files):
    for count, file in files.items():
        taken = seconds(None, "sensitivity", file)
        yield count, f"{taken:.0f} s", f"{taken / count:.2f} s"


def gains(source, files):
    depot = WORKLOADS / "depot.yaml"
    studies = {
        "`sensitivity`, depot": ("sensitivity", depot),
        "`sensitivity`, 50 elements": ("sensitivity", files[50]),
        "`optimize`, depot": ("optimize", depot, *THREE_SETTINGS),
    }
    for name, arguments in studies.items():
        yield name, f"{seconds(source, *arguments) / seconds(None, *arguments):.1f}×"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", help="the source root of another checkout, such as ../old/reliability")
    against = parser.parse_args().against
    with tempfile.TemporaryDirectory() as folder:
        written = {count: buses(count).write(Path(folder, f"{count}.yaml")) for count in (25, 50, 100, 200)}
        table(["Elements", "`sensitivity`", "For each"], growth(written))
        if against:
            table(["Study", "Times as fast"], gains(against, written))
