import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def public():
    """The path of a public data set, which is not ours to redistribute."""

    def path(name):
        file = ROOT.parent / "shared" / "data" / f"{name}.csv"
        if not file.exists():
            pytest.skip(f"the public data set {name}.csv is not in ../shared/data")
        return file

    return path


@pytest.fixture
def simulated():
    return simulate_orders


def simulate_orders(vehicles, shares, *, restoration=0.0, kijima=2, refurbished=(3, 0.7), start=0, seed=1):
    """Shuffled orders and a roster. New parts are Weibull(3, 50,000 km), replaced as planned at 70,000 km."""
    random, rows = np.random.default_rng(seed), []
    ends = random.uniform(200_000, 400_000, vehicles).round()
    for vehicle, end in enumerate(ends):
        meter, virtual, age, action = 0.0, 0.0, 0.0, "new"
        while True:
            if action != "repair":
                virtual, age = 0.0, 0.0
                shape, factor = refurbished if action == "refurbished" else (3, 1)
            scale = 50_000 * factor
            run = scale * ((virtual / scale) ** shape + random.exponential()) ** (1 / shape) - virtual
            action = random.choice(list(shares), p=list(shares.values()))
            if age + run > 70_000:
                run, action = 70_000 - age, "planned new"
            meter, age = meter + run, age + run
            if meter > end:
                break
            virtual = (1 - restoration) * (virtual + run) if kijima == 2 else virtual + (1 - restoration) * run
            if meter > start:
                rows.append((f"V{vehicle}", meter // 250, round(meter), action, math.exp(random.normal(2, 0.5))))
    orders = pd.DataFrame(rows, columns=["vehicle", "date", "km", "action", "hours"])
    orders["date"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(orders["date"], unit="D")
    roster = pd.DataFrame({"vehicle": [f"V{n}" for n in range(vehicles)], "start": start, "end": ends})
    return orders.sample(frac=1, random_state=seed), roster
