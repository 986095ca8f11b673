"""Seeded scenarios that use many features together. Many numbers are round, so that events coincide."""

import random
from contextlib import suppress

import fleetrel

SCHEDULES = [
    "always",
    {"days": "mon-fri", "hours": "08:00-18:00"},
    {"days": "mon-sun", "hours": "22:00-06:00"},
    [{"days": "mon-sat", "hours": "06:20-12:00, 13:00-20:40"}, {"days": "sun", "hours": "20:00-07:00"}],
    {"days": "tue-thu"},
]
UNITS = {"km": 20, "h": 1, "days": 1 / 10}
OF_DUTIES = ("required", "reserve", "postpone_at_most", "runs", "distance_per_day")


class Generator(random.Random):
    """Of parts, stock, services and one plain workshop."""

    def maybe(self, chance, **keys):
        return keys if self.random() < chance else {}

    def amount(self, hours, unit):
        return f"{hours * UNITS[unit]:g} {unit}"

    def law(self, hours, unit="h", bounded=True):
        mean, choices = self.amount(hours, unit), self.randrange(0 if bounded else 4, 8)
        if choices < 2:
            return mean
        return [
            {"discrete": {"values": [self.amount(hours / 2, unit), mean], "shares": [0.5, 0.5]}},
            {"uniform": {"min": f"0 {unit}", "max": mean}},
            {"exponential": {"mean": mean}},
            {"weibull": {"shape": self.choice([0.7, 2, 3]), "mean": mean}},
            {"lognormal": {"median": mean, "sigma": 0.6}},
            {"gamma": {"shape": 2, "mean": mean}},
        ][choices - 2]

    def limit(self, *hours):
        return [self.amount(self.choice(hours), unit) for unit in self.sample(list(UNITS), self.randint(1, 2))]

    def option(self):
        return {"price": self.choice([0, 50, 300]), "time": self.choice(["0 h", "10 min", self.law(4), self.law(20)])}

    def bought(self):
        stock = self.randint(0, 3)
        return self.maybe(
            0.4, stock=stock, lead_time=self.choice(["0 h", self.law(60)]), reorder_at=self.randint(-1, stock - 1)
        )

    def pool(self):
        return {
            "stock": self.randint(1, 2),
            "turnaround": self.choice(["0 h", "48 h", self.law(80)]),
            **self.maybe(0.6, benches=self.randint(1, 2)),
            **self.maybe(0.5, scrap=0.3),
        }

    def response(self):
        rules = [
            {"do": "repair", "max_repairs": 2, "max_age": self.limit(200, 400)},
            {"do": "refurbished", "if_in_stock": True},
        ]
        return self.choice(
            ["new", "refurbished", "repair", {"new": 0.3, "repair": 0.4, "refurbished": 0.3}, [*rules, "new"]]
        )

    def element(self):
        unit, count, effects = self.choice(list(UNITS)), self.randint(1, 3), ["stop", "road_call", "deferred"]
        bounded = self.random() < 0.5
        modes = {
            "a": {"share": 0.4, "effect": self.choice(effects), "on_failure": self.response()},
            "b": {"share": 0.6},
        }
        other_life = self.law(150, self.choice(list(UNITS)), bounded)
        return {
            "life": self.law(self.choice([100, 200, 400]), unit, bounded),
            "count": count,
            "effect": self.choice(effects),
            "failure_cost": self.choice([0, 100]),
            "new": self.option() | self.bought(),
            "refurbished": self.option() | self.choice([self.bought, self.pool])(),
            "repair": self.option()
            | {"restoration": 1 if bounded else self.choice([0.3, 0.6]), "kijima": self.randint(1, 2)},
            "on_failure": self.response(),
            "replace_with": self.choice(["new", "refurbished"]),
            **self.maybe(0.3, needed=self.randint(1, count)),
            **self.maybe(0.5, defer_at_most=self.limit(20, 100)),
            **self.maybe(0.3, modes=modes),
            **self.maybe(0.4, replace_at=self.limit(100, 300)),
            **self.maybe(0.4, opportunity_at=self.limit(50, 150)),
        } | self.choice([{"warning": self.law(60, unit)}, {"refurbished": self.option() | {"life": other_life}}, {}])

    def service(self, elements, earlier):
        return {
            "every": self.limit(50, 100, 300),
            **self.option(),
            **self.maybe(0.5, early=0.2),
            **self.maybe(0.6, includes=earlier),
            **self.maybe(0.4, replaces=self.choice(elements)),
            **self.maybe(0.6, inspects={self.choice(elements): self.choice([0.6, 1])}),
            **self.maybe(0.6, rejuvenates={self.choice(elements): self.choice([0.3, 1])}),
        }

    def finish(self, document):
        return document

    def vehicle(self, elements):
        size = self.randint(1, 5)
        return {
            "vehicles": size,
            "runs": self.choice(SCHEDULES),
            "distance_per_day": self.choice(["200 km", "230 km"]),
            "road_call": {"time": self.law(3), "cost": 70},
            "cost_per_year": self.choice([0, 900]),
            **self.maybe(0.6, required=self.randint(1, size), reserve=self.randint(0, 1), postpone_at_most="2 days"),
            **self.maybe(0.4, starting_age=self.law(500, self.choice(list(UNITS)))),
            **self.maybe(0.3, elements=self.sample(elements, self.randint(1, len(elements)))),
        }


class DepotGenerator(Generator):
    """Also of demand, mechanics, several workshops, retirement, money and the rarer ways to fail."""

    def __init__(self, seed):
        super().__init__(seed)
        self.workshops = ["w0", "w1", "w2"][: self.randint(1, 3)]

    def price(self):
        return self.choice([0, 50, {"lognormal": {"mean": 300, "sd": 200}}])

    def option(self):
        option = super().option() | {"price": self.price()} | self.maybe(0.4, crew=self.randint(2, 3))
        if self.random() < 0.2:
            option["labour"] = option.pop("time")
        return option | self.maybe(0.25, workshop=self.choice(self.workshops))

    def pool(self):
        return super().pool() | self.maybe(0.5, max_rebuilds=2, life_factor=[0.9, 0.6])

    def response(self):
        retiring = [{"do": "new", "max_vehicle_age": self.limit(300, 600)}, "retire"]
        return retiring if self.random() < 0.12 else super().response()

    def element(self):
        element = super().element() | self.maybe(0.3, cost_per_hour_failed=2, effect="hidden")
        element |= self.maybe(0.3, ground_after=self.limit(10, 50)) if element["effect"] == "deferred" else {}
        element["new"] |= self.maybe(0.3, warranty=self.limit(50, 200))
        if "modes" in element:
            element["modes"]["a"] |= self.maybe(0.5, repair=self.option()) | self.maybe(0.2, effect="hidden")
        if "warning" in element and self.random() < 0.4:
            element["defect_at"] = element.pop("life")
        return element

    def service(self, elements, earlier):
        service = super().service(elements, earlier) | self.maybe(0.15, time="200 h", labour=None)
        timing = [
            {},
            {},
            {"fixed": True},
            {"every": None, "dates": ["10 Jan", "1 Feb"]},
            {"every": None, "at": "300 h"},
        ]
        measuring = {self.choice(elements): {"above": 0.6, "error": self.choice([0, 0.1])}}
        grounding = self.maybe(0.3, ground_after=self.choice(["20%", self.limit(20, 50)]))
        return (
            service
            | self.choice(timing)
            | grounding
            | self.maybe(0.15, inspects=measuring)
            | self.maybe(0.2, not_within="50 h")
        )

    def vehicle(self, elements):
        vehicle = super().vehicle(elements) | {"price": 5000, "workshop": self.choice(self.workshops)}
        if self.random() < 0.5:
            size, hours = vehicle["vehicles"], self.choice(["05:00-23:00", "00:00-24:00"])
            peak = {"days": "mon-fri", "hours": ["06:00-09:00", "15:00-19:00"], "vehicles": self.randint(1, size)}
            vehicle |= {"runs": None, "required": [{"hours": hours, "vehicles": (size + 1) // 2}, peak]}
        retiring = self.maybe(0.4, retire_at=self.limit(400, 700), resale={"loses_per_year": 0.5})
        return (
            vehicle
            | retiring
            | self.maybe(0.5, delivery=self.law(40))
            | self.maybe(0.3, warranty="300 h", wear_per_year=0.5)
        )

    def workshop(self, name):
        shifts = [
            {"days": "mon-sat", "hours": "06:00-14:00", "mechanics": self.randint(1, 3)},
            {"hours": self.choice(["12:00-20:00", "22:00-06:00"]), "mechanics": 1, "labour_per_hour": 40},
        ]
        hours = self.choice(
            [{"shifts": shifts}, {"open": self.choice(SCHEDULES), "mechanics": 2}, {"open": SCHEDULES[1]}, {}]
        )
        others = [other for other in self.workshops if other != name]
        return {
            **hours,
            **self.maybe(0.7, bays=self.randint(1, 3)),
            **self.maybe(0.4, jobs_at_once=2),
            **self.maybe(0.6, transfer=self.law(2)),
            **(self.maybe(0.5, overtime={"at_most": "2 h", "pay": 1.5}, productive=0.8) if "shifts" in hours else {}),
            **(
                self.maybe(0.5, overflow={"to": self.choice(others), "after": self.choice(["0 h", "6 h"])})
                if others
                else {}
            ),
        }

    def finish(self, document):
        elements, fleet = list(document["elements"]), document["fleet"]
        if len(elements) > 1 and self.random() < 0.5:
            document["elements"]["e1"]["damages"] = {"e0": self.choice([0.4, 1])}
        if "t1" in fleet and self.random() < 0.5:
            fleet["t1"] = {key: value for key, value in fleet["t1"].items() if key not in OF_DUTIES} | {
                "duties_of": "t0"
            }
        document["costs"] |= self.maybe(0.3, inflation=0.3)
        return document | {
            "workshop": None,
            "workshops": {name: self.workshop(name) for name in self.workshops},
            **self.maybe(0.4, start=self.choice(["2028-01-05", "2027-01-20"])),
            **self.maybe(0.4, seasons={"cold": {"months": "jan", "wear": {"e0": 2}}}),
            **self.maybe(0.3, guarantee={"availability": 0.8, "per": "week", "penalty_per_point": 10}),
        }


class FleetGenerator(DepotGenerator):
    """Also of systems, cycles, running costs, a mission, successors, a cap on purchases and stores."""

    def __init__(self, seed):
        super().__init__(seed)
        self.stores = ["centre", "north", "outpost"][: self.choice([0, 2, 3])]

    def limit(self, *hours):
        return [f"{2 * self.choice(hours)} door cycles"] if self.random() < 0.15 else super().limit(*hours)

    def by_store(self, supply):
        if not (supply and self.stores) or self.random() < 0.2:
            return supply
        return supply | {"stock": {store: self.randint(0, 2) for store in self.stores} | {"centre": supply["stock"]}}

    def bought(self):
        supply = self.by_store(super().bought() or super().bought())
        return supply and supply | self.maybe(0.5, order_cost=25)

    def pool(self):
        return self.by_store(super().pool())

    def element(self):
        element = super().element()
        return element if "warning" in element else element | self.maybe(0.2, life="500 door cycles")

    def vehicle(self, elements):
        costs = self.choice(["3 per h", {"fuel": "0.5 per km", "doors": "0.1 per door cycle"}])
        usage = {"door cycles": self.choice(["2 per h", "0.1 per km"])}
        return super().vehicle(elements) | {"usage": usage} | self.maybe(0.6, running_cost=costs)

    def workshop(self, name):
        return super().workshop(name) | ({"store": self.choice(self.stores)} if self.stores else {})

    def systems(self, elements):
        systems, members = {}, self.sample(elements, len(elements))
        for name in ["inner", "outer"][: self.randint(0, 2)]:
            count, size = self.randint(1, 2), self.randint(1, len(members))
            redundancy = self.maybe(0.6, needed=1) | self.maybe(0.4, at_least=self.randint(1, size))
            systems[name] = {"of": members[:size], "count": count, **redundancy}
            members = [name, *members[size:]]
        return systems

    def add_successors(self, document):
        fleet, elements = document["fleet"], list(document["elements"])
        for old, new in [("t0", "t2"), ("t2", "t3")][: self.randint(0, 2)]:
            own = {key: value for key, value in self.vehicle(elements).items() if key not in OF_DUTIES}
            fleet[new] = own | {"duties_of": "t0", "vehicles": self.randint(0, 1), "price": self.choice([3000, 8000])}
            dated = {"type": new, "from": f"{document.get('start', '')[:4]}-01-27"}
            fleet[old]["successor"] = dated if "start" in document else new
            fleet[old]["retire_at"] = self.limit(150, 300)
            if old == "t0" and fleet.get("t1", {}).get("duties_of"):
                fleet["t1"]["successor"] = new

    def finish(self, document):
        document = super().finish(document)
        self.add_successors(document)
        stores = {name: {} for name in self.stores[:1]}
        for number, name in enumerate(self.stores[1:], start=1):
            transfer = self.choice(["0 h", self.law(20)])
            stores[name] = {"supplied_by": self.choice(self.stores[:number]), "transfer": transfer}
        return document | {
            "systems": self.systems(list(document["elements"])),
            "stores": stores,
            **self.maybe(0.4, purchases={"at_most": self.choice([8000, 16000, [0, 9000]])}),
            **self.maybe(0.3, mission={"needs": 1}),
        }


def generated_scenario(seed):
    """Of every five, two use all the keys. Every third is a strategy, whose used vehicles have lived by other rules."""
    g = FleetGenerator(seed) if seed % 5 >= 3 else DepotGenerator(seed) if seed % 2 else Generator(seed)
    for _ in range(500):
        with suppress(fleetrel.ScenarioError):  # keys that were drawn apart may make no sense together
            return _scenario(g, as_strategy=seed % 3 == 0)
    return _scenario(g, as_strategy=False)


def _scenario(g, as_strategy):
    elements, services = [f"e{i}" for i in range(g.randint(1, 4))], [f"s{i}" for i in range(g.randint(0, 3))]
    conditions = {
        "easy": {"share": 0.5},
        "hard": {"share": 0.5, "life_factor": 0.5, "work_factor": 1.5, "interval_factor": 0.8},
    }
    rates = ("labour_per_hour", "downtime_per_hour", "shortfall_per_hour", "bay_per_year")
    document = dict(
        horizon=g.choice(["700 h", "6 weeks", "1000 h"]),
        fleet={f"t{i}": g.vehicle(elements) for i in range(g.randint(1, 2))},
        elements={name: g.element() for name in elements},
        services={name: g.service(elements, services[:i]) for i, name in enumerate(services)},
        workshop={"open": g.choice(SCHEDULES[:1] + SCHEDULES), **g.maybe(0.7, bays=g.randint(1, 2))},
        costs={rate: g.choice([0, 30]) for rate in rates} | g.maybe(0.5, discount_rate=0.2),
        **g.maybe(0.3, warm_up="200 h"),
        **g.maybe(0.3, conditions=conditions),
    )
    scenario = fleetrel.Scenario(**g.finish(document))
    changes = {
        "elements.e0": g.element(),
        "services.extra": g.service(elements, []),
        "fleet.t0.distance_per_day": "300 km",
    }
    return scenario.vary(changes) if as_strategy else scenario
