"""Scenarios at the stated limits: how long each takes to load and run, in 8 GB of address space."""

import resource
import subprocess
import sys
import time

from measure import table

import fleetrel

MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
MOST_BYTES, MOST_SECONDS = 8 * 2**30, 120


def part(**more):
    return {"life": {"weibull": {"shape": 2, "scale": "2000 h"}}, "new": {"price": 100, "time": "3 h"}} | more


def windows(count, **keys):
    """So many in a week, each of 40 minutes. Each key is a function of the window's number."""

    def clock(minutes):
        return f"{minutes // 60:02}:{minutes % 60:02}"

    return [
        {"days": DAYS[n % 7], "hours": f"{clock(n // 7 * 48)}-{clock(n // 7 * 48 + 40)}"}
        | {key: value(n) for key, value in keys.items()}
        for n in range(count)
    ]


def shifts():
    return windows(200, mechanics=lambda n: 1 + n % 3)


def demand():
    return windows(200, vehicles=lambda n: 5 + n % 4)


def depot(types=1, workshops=1, demand=None, shifts=None, **keys):
    kind = {"vehicles": 10} | ({"required": demand} if demand else {})
    shop = {"bays": 2} | ({"shifts": shifts} if shifts else {})
    return {
        "horizon": "1 year",
        "fleet": {f"t{n}": kind | {"workshop": f"w{n % workshops}"} for n in range(types)},
        "workshops": {f"w{n}": shop for n in range(workshops)},
        "elements": {"part": part()},
    } | keys


def seasons():
    elements = {f"e{n}": part() for n in range(1000)}
    wears = (dict.fromkeys(list(elements)[n // 12 :: 9], 1.01) for n in range(100))  # no two overlap
    named = {f"s{n}": {"months": MONTHS[n % 12], "wear": wear} for n, wear in enumerate(wears)}
    return depot(elements=elements, seasons=named)


def dates():
    every_day = [f"{day} {month}" for month in MONTHS for day in range(1, 29)]
    return depot(services={f"s{n}": {"dates": every_day, "time": "1 min"} for n in range(100)})


def fleet(vehicles, elements):
    parts = {f"e{n}": part(replace_at="1500 h") for n in range(elements)}
    return {"horizon": "30 days", "fleet": {"t": {"vehicles": vehicles}}, "elements": parts}


CASES = {
    "200 shifts, and 200 windows of demand": lambda: depot(demand=demand(), shifts=shifts()),
    "100 types, each at its own workshop": lambda: depot(100, 100),
    "100 workshops of 200 shifts": lambda: depot(100, 100, shifts=shifts()),
    "100 types with 200 windows": lambda: depot(100, demand=demand()),
    "100 of each, with both": lambda: depot(100, 100, demand(), shifts()),
    "100 seasons that wear 1,000 elements": seasons,
    "100 services on 336 dates": dates,
    "100,000 vehicles of 20 parts": lambda: fleet(100_000, 20),
    "2,000 vehicles of 1,000 elements": lambda: fleet(2000, 1000),
}


def attempt(name):
    """In a process of its own, so that the caps and the peak are this case's."""
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    start = time.perf_counter()
    scenario = fleetrel.Scenario(**CASES[name]())
    loaded = time.perf_counter()
    fleetrel.run(scenario, 2, engine="compiled", jobs=1)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{loaded - start:.1f} s,{time.perf_counter() - loaded:.1f} s,{peak:.0f} MB")


def row(name):
    try:
        done = subprocess.run([sys.executable, __file__, name], capture_output=True, text=True, timeout=MOST_SECONDS)
    except subprocess.TimeoutExpired:
        return name, "too slow"
    return name, *(done.stderr.splitlines()[-1:] if done.returncode else done.stdout.strip().split(","))


if __name__ == "__main__":
    if sys.argv[1:]:
        attempt(sys.argv[1])
    else:
        table(["Scenario", "Load", "Two replications", "Peak memory"], map(row, CASES))
