"""Time RePyability on its nearest form of a workload, on one core, and print one JSON line.

Usage: repyability_speed.py WORKLOAD     (one of the five below)
Needs `pip install "repyability[fast]==0.21"`, best in its own environment. Its first compiled run takes
about six minutes and 3 GB. Its parts keep ageing while the vehicle is down, so availability differs from
ours: compare restorations (failures and planned replacements) per CPU second.
"""

import json
import math
import statistics
import sys
import time
from itertools import pairwise

import surpyval
from repyability import PerfectReliability, RepairableRBD

HORIZON = 20_000.0
# workload: vehicles, replications, engine (its compiled engine refuses the last two)
WORKLOADS = {
    "one-vehicle": (1, 5000, "numba"),
    "age-replacement": (1, 1000, "numba"),
    "shared-bays": (50, 50, "numba"),
    "imperfect-repair": (1, 200, "python"),
    "spares": (1, 200, "python"),
}


def element(workload: str, i: int) -> dict:
    scale = 500 + 150 * i
    extras = {
        "age-replacement": {"preventive": {"interval": 0.6 * scale, "policy": "age", "duration": 1.0}},
        "imperfect-repair": {"repair": {"model": "kijima1", "q": 0.5}, "replace_after": 3},
        "spares": {"spares": {"stock": 1, "lead_time": 100.0}},
    }
    return {
        "reliability": surpyval.Weibull.from_params([scale, 1.2 + 0.2 * i]),
        "repairability": surpyval.LogNormal.from_params([math.log(4 + i), 0.5]),
        **extras.get(workload, {}),
    }


def chain(first: str, vehicle: int, last: str) -> list[tuple[str, str]]:
    nodes = [first, *(f"v{vehicle}e{i}" for i in range(10)), last]
    return list(pairwise(nodes))


def main(workload: str) -> None:
    vehicles, count, engine = WORKLOADS[workload]
    parts = {f"v{v}e{i}": element(workload, i) for v in range(vehicles) for i in range(10)}
    if vehicles == 1:
        diagram = RepairableRBD(chain("s", 0, "t"), parts)
    else:  # crews are shared only within one diagram, so the other vehicles hang off a bypass
        edges = [*chain("s", 0, "j"), ("j", "bypass"), ("bypass", "t")]
        edges += [edge for v in range(1, vehicles) for edge in chain("j", v, "t")]
        diagram = RepairableRBD(edges, {**parts, "j": PerfectReliability, "bypass": PerfectReliability}, repair_crews=4)

    def seconds(samples: int) -> float:
        start = time.process_time()
        diagram.availability(  # with these two left on, it reports a numerical value, not a simulated one
            HORIZON,
            mc_samples=samples,
            seed=1,
            engine=engine,
            curve_points=100,
            control_variate=False,
            conditional=False,
        )
        return time.process_time() - start

    seconds(4)
    taken = statistics.median(seconds(count) for _ in range(3))
    sample = max(4, count // 10)
    lines = diagram.simulate_timelines(HORIZON, mc_samples=sample, seed=1, engine=engine).components
    each = sum(int(lines[n].failures.sum() + lines[n].planned_outages.sum()) for n in parts) / sample
    print(json.dumps({"workload": workload, "restorations_per_second": round(each * count / taken)}))


if __name__ == "__main__":
    main(sys.argv[1])
