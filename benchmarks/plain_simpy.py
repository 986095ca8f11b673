"""The workloads one-vehicle and shared-bays as a SimPy user would write them, in two ways.

Both keep only failures and downtime, and draw from one shared generator.
"""

import math
import random

import simpy

HORIZON = 20_000
ELEMENTS = [(500 + 150 * i, 1.2 + 0.2 * i, math.log(4 + i)) for i in range(10)]  # scale, shape, log repair time


class Vehicle:
    def __init__(self, env, bays):
        self.env, self.bays = env, bays
        self.failures = self.downtime = 0

    def repair(self, log_time):
        stopped = self.env.now
        self.failures += 1
        with self.bays.request() as bay:
            yield bay
            yield self.env.timeout(random.lognormvariate(log_time, 0.5))
        self.downtime += self.env.now - stopped


class WithElementProcesses(Vehicle):
    """Each element is a process, as in fleetrel. One that fails interrupts the rest, which wait for it."""

    def __init__(self, env, bays):
        super().__init__(env, bays)
        self.elements = [env.process(self.element(*each)) for each in ELEMENTS]

    def element(self, scale, shape, log_time):
        left = random.weibullvariate(scale, shape)
        while True:
            started = self.env.now
            try:
                yield self.env.timeout(left)
            except simpy.Interrupt as stop:
                left -= self.env.now - started
                yield stop.cause
                continue
            repair = self.env.process(self.repair(log_time))
            for other in self.elements:
                if other is not self.env.active_process:
                    other.interrupt(repair)
            yield repair
            left = random.weibullvariate(scale, shape)


class WithOneProcess(Vehicle):
    """The least that will do: one process, and a list of the readings at which parts fail."""

    def __init__(self, env, bays):
        super().__init__(env, bays)
        env.process(self.live())

    def live(self):
        meter, dues = 0, [random.weibullvariate(scale, shape) for scale, shape, _ in ELEMENTS]
        while True:
            index = dues.index(min(dues))
            yield self.env.timeout(dues[index] - meter)
            meter, (scale, shape, log_time) = dues[index], ELEMENTS[index]
            yield from self.repair(log_time)
            dues[index] = meter + random.weibullvariate(scale, shape)


def failures(style, vehicles, bays, replications):
    random.seed(1)
    total = 0
    for _ in range(replications):
        env = simpy.Environment()
        workshop = simpy.Resource(env, bays)
        fleet = [style(env, workshop) for _ in range(vehicles)]
        env.run(until=HORIZON)
        total += sum(vehicle.failures for vehicle in fleet)
    return total
