"""Whole studies on one core: how `sensitivity` grows with the elements, and each study against another checkout."""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import WORKLOADS, table
from scale import AGENCY_SETTINGS, EXAMPLES, THREE_SETTINGS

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
    """A command's processor time, with the package under `source`, or else the installed one."""
    environment = os.environ | ({"PYTHONPATH": source} if source else {})

    def run(*words):
        command, before = [sys.executable, "-m", "fleetrel", *map(str, words), "--jobs", "1"], os.times()
        subprocess.run(command, env=environment, capture_output=True, check=True)
        return sum(os.times()[2:4]) - sum(before[2:4])

    run("run", arguments[1], "--replications", "2")  # to compile
    taken = run(*arguments)
    return run(*arguments) if taken < 60 else taken  # a long job compiles a build of its own, once


def growth(files):
    for count, file in files.items():
        taken = seconds(None, "sensitivity", file)
        yield count, f"{taken:.0f} s", f"{taken / count:.2f} s"


def studies(files):
    buses, depot, agency = EXAMPLES / "city-bus-depot.yaml", WORKLOADS / "depot.yaml", WORKLOADS / "agency.yaml"
    vans, trucks = EXAMPLES / "delivery-vans.yaml", EXAMPLES / "haul-trucks.yaml"
    prices = ("--vary", "elements.engine.new.price=20000..60000", "--points", "24")
    return {
        "`compare`, the shipped bus depot": ("compare", buses),
        "`compare`, the shipped vans": ("compare", vans),
        "`compare`, the shipped haul trucks": ("compare", trucks),
        "`compare`, depot": ("compare", depot),
        "`compare`, agency": ("compare", agency),
        "`sweep` of 24 prices, depot": ("sweep", depot, *prices),
        "`sweep` of 4 counts of bays, depot": ("sweep", depot, "--vary", "workshop.bays=1..4"),
        "`optimize` of three settings, depot": ("optimize", depot, *THREE_SETTINGS),
        "`sensitivity`, the shipped bus depot": ("sensitivity", buses),
        "`sensitivity`, the shipped vans": ("sensitivity", vans),
        "`sensitivity`, the shipped haul trucks": ("sensitivity", trucks),
        "`sensitivity`, depot": ("sensitivity", depot),
        "`sensitivity`, 50 elements": ("sensitivity", files[50]),
        "`optimize` of three settings, agency": ("optimize", agency, *AGENCY_SETTINGS),
        "`sensitivity`, agency": ("sensitivity", agency),
    }


def gains(source, files):
    for name, arguments in studies(files).items():
        before, now = seconds(source, *arguments), seconds(None, *arguments)
        yield name, f"{now:.1f} s", f"{before / now:.1f}×"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", help="the source root of another checkout, such as ../old/reliability")
    against = parser.parse_args().against
    with tempfile.TemporaryDirectory() as folder:
        written = {count: buses(count).write(Path(folder, f"{count}.yaml")) for count in (25, 50, 100, 200)}
        table(["Elements", "`sensitivity`", "For each"], growth(written))
        if against:
            table(["Study", "Time", "Times as fast"], gains(against, written))
