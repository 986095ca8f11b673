"""How time and memory grow with cores and fleet size, and how long whole commands take."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measure import WORKLOADS, restorations_per_second, table, timed, workload

import fleetrel

EXAMPLES = Path(__file__).parents[1] / "scenarios"
THREE_SETTINGS = [
    *("--vary", "elements.alternator.replace_at=80000 km..300000 km"),
    *("--vary", "workshop.bays=1..4"),
    *("--vary", "elements.engine.refurbished.stock=1..6"),
]
AGENCY_SETTINGS = [
    *("--vary", "workshops.north.bays=3..9"),
    *("--vary", "workshops.north.shifts.1.mechanics=2..9"),
    *("--vary", "services.A.every=4000 mi..9000 mi"),
]


def times_depot(factor):
    """Changes that make the depot so many times larger."""
    counts = {"fleet.bus.vehicles": 60, "fleet.bus.required": 57, "workshop.bays": 2}
    stocks = {"engine.refurbished.stock": 2, "gearbox.new.stock": 1, "gearbox.refurbished.stock": 2}
    stocks |= {"gearbox.refurbished.benches": 2, "turbocharger.new.stock": 2, "alternator.new.stock": 4}
    stocks |= {"alternator.new.reorder_at": 1, "tyre.new.stock": 24, "tyre.new.reorder_at": 12}
    counts |= {f"elements.{path}": count for path, count in stocks.items()}
    return {path: round(count * factor) for path, count in counts.items()} | {"strategies": None}


def as_options(changes):
    return [word for path, value in changes.items() for word in ("--set", f"{path}={value or 'null'}")]


def command(*arguments, repeats=3, **environment):
    """Wall time and peak memory of the whole process."""

    def run():
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "env": os.environ | environment}
        process = subprocess.Popen([sys.executable, "-m", "fleetrel", *map(str, arguments)], **quiet)
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0, arguments
        return usage.ru_maxrss

    seconds, kilobytes = timed(run, repeats=repeats)
    return f"{seconds:.1f} s", f"{kilobytes / 1024:.0f} MB"


def commands(scratch):
    depot, agency, one = (WORKLOADS / f"{name}.yaml" for name in ("depot", "agency", "one-vehicle"))
    yield "`--help`", *command("--help")
    yield "`check` the depot", *command("check", depot)
    for name in ("one-pump", "delivery-vans", "haul-trucks"):
        yield f"`run` `scenarios/{name}.yaml` to 1%", *command("run", EXAMPLES / f"{name}.yaml")
    yield "`run` the depot, the first time ever", *command("run", depot, repeats=1, NUMBA_CACHE_DIR=scratch)
    yield "`run` the depot to 1%", *command("run", depot)
    yield "the same, with `--report`", *command("run", depot, "--report", f"{scratch}/report.html")
    yield "`run` ten times the depot to 1%", *command("run", depot, *as_options(times_depot(10)))
    yield "`trace` the depot", *command("trace", depot)
    yield "`compare` its five strategies", *command("compare", depot)
    yield "`sweep` it over 4 points", *command("sweep", depot, "--vary", "workshop.bays=1..4")
    yield "`optimize` three of its settings", *command("optimize", depot, *THREE_SETTINGS, repeats=1)
    yield "`sensitivity` to all its inputs", *command("sensitivity", depot, repeats=1)
    buses = EXAMPLES / "city-bus-depot.yaml"
    yield "`run` `scenarios/city-bus-depot.yaml` to 1%", *command("run", buses)
    yield "`compare` its strategies", *command("compare", buses)
    yield "`sensitivity` to all its inputs", *command("sensitivity", buses, repeats=1)
    yield "`optimize` it, with no `--vary`", *command("optimize", buses, repeats=1)
    yield "`run` the agency to 1%", *command("run", agency)
    yield "`compare` its strategies", *command("compare", agency, repeats=1)
    yield "`optimize` three of its settings", *command("optimize", agency, *AGENCY_SETTINGS, repeats=1)
    yield "`sensitivity` to all its inputs", *command("sensitivity", agency, repeats=1)
    large = as_options(times_depot(10_000 / 60) | {"horizon": "10 years"})
    yield "`run` 10,000 buses over 10 years, 4 times", *command("run", depot, *large, "--replications", 4, repeats=1)
    yield "`run` one vehicle a million times", *command("run", one, "--replications", 1_000_000, repeats=1)


def time_per_event(scenario, count):
    seconds, result = timed(lambda: fleetrel.run(scenario, count, jobs=1), time.process_time, repeats=1)
    return seconds / count / result.summary["mean"][["failures", "planned_replacements"]].sum()


def ratios():
    for name in ("depot", "one-vehicle"):
        scenario = workload(name)
        one, two = (restorations_per_second(scenario, "compiled", jobs, 4, time.perf_counter) for jobs in (1, 2))
        yield f"Two cores against one, {name}", f"{two / one:.2f}×"
    fleets = {"depot": times_depot(100), "shared-bays": {"fleet.truck.vehicles": 6000, "workshop.bays": 480}}
    for name, changes in fleets.items():
        small = workload(name)
        large = small.edit(changes)
        restorations_per_second(small, "compiled", 1, 4, time.process_time)  # long enough to compile its own build
        rounds = [time_per_event(small, 200), *(time_per_event(*each) for each in [(large, 10), (small, 200)] * 3)]
        slower = [2 * rounds[n] / (rounds[n - 1] + rounds[n + 1]) for n in (1, 3, 5)]  # as a machine's speed drifts
        yield (
            f"Time per event at 6,000 vehicles against {sum(small.sizes.values())}, {name}",
            f"{statistics.median(slower):.2f}×",
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        table(["Command", "Time", "Peak memory"], commands(temporary))
    table(["Measure", "Ratio"], ratios())
