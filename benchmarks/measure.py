"""What the benchmarks share."""

import statistics
import time
from pathlib import Path

import fleetrel

WORKLOADS = Path(__file__).parent / "workloads"


def workload(name):
    return fleetrel.load(WORKLOADS / f"{name}.yaml")


def timed(work, clock=time.perf_counter, repeats=3):
    """The median time of some work, and what it returned."""
    seconds = []
    for _ in range(repeats):
        start = clock()
        result = work()
        seconds.append(clock() - start)
    return statistics.median(seconds), result


def restorations_per_second(scenario, engine, jobs=1, seconds=1.5, clock=time.process_time):
    """Failures and planned replacements, through the whole of `fleetrel.run`, frames and all."""
    count = 2
    fleetrel.run(scenario, count, engine=engine, jobs=jobs)
    while (
        taken := timed(lambda n=count: fleetrel.run(scenario, n, engine=engine, jobs=jobs), repeats=1)[0]
    ) < seconds / 3:
        count *= 3
    count = max(round(count * seconds / taken), 10)  # the fewest that a run does by itself
    taken, result = timed(lambda: fleetrel.run(scenario, count, engine=engine, jobs=jobs), clock)
    return count * result.summary["mean"][["failures", "planned_replacements"]].sum() / taken


def table(heads, rows):
    print("| " + " | ".join(heads) + " |\n" + "|---" * len(heads) + "|")
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()
