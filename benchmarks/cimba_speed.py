"""Time a hand-written model of a workload on Cimba's C engine, on one core, and print one JSON line.

Usage: cimba_speed.py WORKLOAD     (one-vehicle or shared-bays)
Needs `pip install cimba==0.9.6`, best in its own environment. The model is the least that will do: one process
for each vehicle, counting only failures and downtime. It is what a user who outgrew SimPy could write instead.
"""

import json
import math
import statistics
import sys
import time

import cimba as cb

HORIZON = 20_000.0
WORKLOADS = {"one-vehicle": (1, 1, 5000), "shared-bays": (50, 4, 100)}  # vehicles, bays, replications
VEHICLES, BAYS, COUNT = WORKLOADS[sys.argv[1]]


class Depot(cb.Model):
    bays: cb.Resource
    dues: cb.Array[float]
    started: int = 0
    failures: cb.Output[float]
    downtime: cb.Output[float]

    @cb.on_start
    def begin(self):
        self.failures = 0.0
        self.downtime = 0.0

    @cb.process(copies=VEHICLES)
    def vehicle(self):
        first = 10 * self.started
        self.started += 1
        for i in range(10):
            self.dues[first + i] = cb.random.weibull(1.2 + 0.2 * i, 500.0 + 150.0 * i)
        meter = 0.0
        while True:
            part = 0
            for i in range(1, 10):
                if self.dues[first + i] < self.dues[first + part]:
                    part = i
            cb.hold(self.dues[first + part] - meter)
            meter, stopped = self.dues[first + part], cb.now()
            self.failures += 1.0
            if VEHICLES > 1:
                self.bays.acquire()
            cb.hold(cb.random.lognormal(math.log(4.0 + part), 0.5))
            if VEHICLES > 1:
                self.bays.release()
            self.downtime += cb.now() - stopped
            self.dues[first + part] = meter + cb.random.weibull(1.2 + 0.2 * part, 500.0 + 150.0 * part)


def main() -> None:
    depot = Depot()
    depot.bays, depot.dues = cb.Resource(capacity=BAYS), cb.Array(10 * VEHICLES)

    def timed(count: int) -> tuple[float, float]:
        start = time.process_time()
        results = cb.Experiment(depot, replications=count, window=cb.Window(duration=HORIZON), seed=1).run(workers=1)
        return time.process_time() - start, float(results[depot].failures.values.sum())

    timed(2)
    runs = [timed(COUNT) for _ in range(3)]
    rate = statistics.median(failures / seconds for seconds, failures in runs)
    print(json.dumps({"workload": sys.argv[1], "restorations_per_second": round(rate), "each": runs[0][1] / COUNT}))


main()
