import numpy as np
import pandas as pd
import pytest

import fleetrel

START = pd.Timestamp("2024-01-01")
WORDS = {"gearbox": "GEARBOX whine", "brakes": "Brake pads, worn", "doors": "door won't shut", "A": "oil and filters"}
READ_AS = {
    "vehicle": "Fleet No",
    "date": "Opened",
    "back_in_service": "Closed",
    "meter": "Odometer (km)",
    "action": "Reason",
    "actions": {"BD": "new", "RPR": "repair", "PM": "planned new", "A": "service", "*": "ignore"},
    "order": "WO",
    "text": "Notes",
    "keywords": {"gearbox": ["gear"], "brakes": ["brake"], "doors": ["door"]},
    "position": "Axle",
    "cost": ["Parts", "Labour"],
}


@pytest.fixture(scope="session")
def depot():
    def lognormal(mean, sd):
        return {"lognormal": {"mean": f"{mean} h", "sd": f"{sd} h"}}

    ages = {"uniform": {"min": "0 km", "max": "400000 km"}}
    return fleetrel.Scenario(
        horizon="3 years",
        fleet={"bus": {"vehicles": 30, "distance_per_day": "200 km", "starting_age": ages}},
        elements={
            "gearbox": {
                "life": {"weibull": {"shape": 2.5, "scale": "110000 km"}},
                "new": {"price": 4000, "time": lognormal(20, 8)},
            },
            "brakes": {
                "count": 2,
                "life": {"weibull": {"shape": 3, "scale": "60000 km"}},
                "new": {"price": 300, "time": lognormal(3, 1)},
                "replace_at": "45000 km",
            },
            "doors": {
                "life": {"exponential": {"mean": "15000 km"}},
                "repair": {"price": 120, "time": lognormal(2, 2)},
                "on_failure": "repair",
            },
        },
        services={"A": {"every": "10000 km", "price": 150, "time": lognormal(4, 1)}},
        costs={"labour_per_hour": 50},
    )


@pytest.fixture(scope="session")
def read_as():
    return READ_AS


@pytest.fixture(scope="session")
def export():
    return work_orders


def work_orders(scenario, replication=0):
    """One simulated history, as a workshop's system would list it: a line for the parts, and one for the labour."""
    events = fleetrel.trace(scenario, replication, seed=77)
    events["down"] = events.groupby("vehicle")["downtime"].cumsum()
    jobs = events[events["event"].isin(["corrective job", "planned replacement", "service"])]
    began = jobs["time"] + jobs.groupby(["vehicle", "time"])["hours"].cumsum() - jobs["hours"]
    codes = jobs["event"].map({"planned replacement": "PM", "service": "A"})
    lines = pd.DataFrame(
        {
            "WO": [f"WO-{number}" for number in range(len(jobs))],
            "Fleet No": jobs["vehicle"],
            "Opened": START + pd.to_timedelta(began, unit="h"),
            "Closed": START + pd.to_timedelta(began + jobs["hours"], unit="h"),
            "Odometer (km)": ((jobs["time"] - jobs["down"]) * 200 / 24).round() + 250_000,
            "Reason": codes.fillna(jobs["detail"].map({"new": "BD", "repair": "RPR"})),
            "Axle": jobs["position"].map({1: "front", 2: "rear"}).where(jobs["element"] == "brakes"),
        }
    )
    parts = lines.assign(Notes=jobs["element"].map(WORDS), Parts=jobs["cost"] - 50 * jobs["hours"], Labour=np.nan)
    labour = lines.assign(Notes="fitter's time", Parts=0.0, Labour=50 * jobs["hours"])
    return pd.concat([parts, labour], ignore_index=True)
