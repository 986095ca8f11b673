"""A run's renewal of the fleet: what is bought in each year, and when each listed vehicle goes."""

import math

import numpy as np
import pandas as pd

from fleetrel.scenario.values.dates import date_after
from fleetrel.scenario.values.units import YEAR
from fleetrel.studies.frames.columns import Estimates

PURCHASE_COLUMNS = (
    *("year", "type", "bought", "cost", "in_fleet", "mean_age"),
    *("fewest", "most", "mean", "se", "low", "high"),
)
RENEWAL_COLUMNS = ("vehicle", "type", "successor", "chance", "years", "date", "earliest", "latest")


def purchases(run: Estimates) -> pd.DataFrame:
    """By year and type, in whole vehicles.

    Medians of single years needn't add up, or keep to a cap. So the plan is one replication: that whose purchases
    to date stay closest to the mean.
    """
    if not run.layout["type_years"].count:
        return pd.DataFrame(columns=PURCHASE_COLUMNS)
    names, bought = [kind.name for kind in run.model.plan.types], run.kept("type_years", "bought")
    to_date = bought.reshape(len(bought), -1, len(names)).cumsum(axis=1)
    typical = ((to_date - to_date.mean(axis=0)) ** 2).sum(axis=(1, 2)).argmin()
    cost, in_fleet, ages = (
        run.kept("type_years", name)[typical] for name in ("purchase_cost", "vehicles", "age_years")
    )
    fewest, most = np.quantile(bought, [0.1, 0.9], axis=0, method="inverted_cdf").astype(int)
    years = np.arange(1, to_date.shape[1] + 1)
    columns = {
        "year": np.repeat(years, len(names)),
        "type": names * len(years),
        "bought": bought[typical].astype(int),
        "cost": cost,
        "in_fleet": in_fleet.astype(int),
        "mean_age": ages / np.where(in_fleet > 0, in_fleet, np.nan),
        "fewest": fewest,
        "most": most,
    }
    return pd.DataFrame(columns | run.counter("type_years", "bought"))


def renewals(run: Estimates) -> pd.DataFrame:
    """When each vehicle of a roster is replaced, soonest first. What falls after the horizon is left blank."""
    types, start, rows = run.model.plan.types, run.scenario.start, []
    listed = {(name, row.name) for name, roster in run.scenario.rosters.items() for row in roster.vehicles}
    if listed and run.layout["renewals"].count:
        replaced, successors = run.kept("renewals", "replaced") > 0, run.kept("renewals", "successor").astype(int)
        hours = np.where(replaced, run.kept("renewals", "hours"), np.inf)
        times = np.quantile(hours, [0.5, 0.1, 0.9], axis=0, method="inverted_cdf").T.tolist()
        for place, (name, vehicle) in enumerate((kind.name, entry.name) for kind in types for entry in kind.entries):
            if (name, vehicle) in listed:
                came = successors[replaced[:, place], place]
                successor = types[np.bincount(came).argmax()].name if len(came) else ""
                dates = [date_after(start, time) if start and time < math.inf else "" for time in times[place]]
                years = times[place][0] / YEAR if times[place][0] < math.inf else math.nan
                rows.append((vehicle, name, successor, len(came) / len(hours), years, *dates))
    return pd.DataFrame(rows, columns=RENEWAL_COLUMNS).sort_values("years", kind="stable", ignore_index=True)
