"""Work orders of simulated fleets whose truth is known, made without fleetrel."""

import numpy as np
import pandas as pd
from scipy import stats

import fleetrel

END, PACE = 657_000, 300
ACTIONS = {"FAIL": "new", "FIX": "repair", "SVC": "service", "PLAN": "planned new"}


def orders(seed, life=(4, 60_000), share=0.0, *, spread=0.0, noticed=0.0, repaired=False, every=30_000, vehicles=40):
    """Each service takes a `share` off the part's age. Vehicles' lives differ by a lognormal `spread`, and a share of
    the failures is `noticed` only at the next service. `life` is a Weibull shape and scale, or a SciPy law."""
    random, rows = np.random.default_rng(seed), []
    law = stats.weibull_min(life[0], scale=life[1]) if isinstance(life, tuple) else life
    ages = np.geomspace(1, 1e9, 4000)
    hazards = np.minimum(-law.logsf(ages), 1e300)
    for vehicle in range(vehicles):
        factor, meter, age = np.exp(spread * random.normal()), 0.0, 0.0
        services = np.cumsum(every * random.uniform(0.95, 1.05, END // every + 2)).round()
        for service in [*services[services < END], END]:
            while meter < service:
                spent = np.interp(age / factor, ages, hazards) + random.exponential()
                run = max(factor * np.interp(spent, hazards, ages) - age, 1.0)
                if meter + run >= service:
                    meter, age = service, age + service - meter
                    break
                meter, age = service if random.random() < noticed else meter + run, (age + run) * repaired
                rows.append((f"T{vehicle}", round(meter), "belt", "FIX" if repaired else "FAIL"))
            age *= 1 - share
            rows.append((f"T{vehicle}", service, None, "SVC"))
    frame = pd.DataFrame(rows, columns=["vehicle", "km", "element", "action"]).query("km < @END")
    return frame.assign(date=pd.Timestamp("2020-01-01") + pd.to_timedelta(frame["km"] // PACE, unit="D"))


def fit(frame, **options):
    roster = pd.DataFrame({"vehicle": frame["vehicle"].unique(), "start": 0, "end": END})
    columns = {"meter": "km", "date": "date", "element": "element"}
    return fleetrel.fit_history(frame, actions=ACTIONS, roster=roster, **columns | options)
