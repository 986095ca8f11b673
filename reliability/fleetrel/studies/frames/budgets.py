"""What single years cost, in all and line by line. Beyond chance, each year's failures vary by `scatter`."""

from itertools import pairwise

import numpy as np
import pandas as pd

from fleetrel.model.accounts.categories import COST_CATEGORIES
from fleetrel.model.setup import Model
from fleetrel.scenario.values.units import YEAR
from fleetrel.sensors.sources import Floats
from fleetrel.statistics.scatter import year_factors
from fleetrel.studies.frames.columns import Estimates, inverse, remainder, scaled
from fleetrel.studies.frames.distributions import percentiles
from fleetrel.studies.frames.over_time import budget_years
from fleetrel.studies.sampling.totals import rise_days

OPERATING_LINES = {
    "parts and repairs": ("new parts", "refurbished parts", "repairs", "scrap", "holding", "orders", "warranty"),
    "services": ("services",),
    "labour": ("labour", "idle labour"),
    "running": ("running",),
    "breakdowns": ("failures", "road calls", "open failures"),
    "lost service": ("downtime", "shortfall", "penalties"),
    "overheads": ("bays", "ownership", "charges"),
}
"""The categories of cost on each line of a budget."""
LINE_COLUMNS = ("year", "line", "mean", "low", "high", "P10", "P50", "P90")
_LEAST_DRAWS = 4000  # of each year's factor, so that few replications don't leave it to luck


def budget(run: Estimates) -> pd.DataFrame:
    """P10, P50 and P90 of each year's cost. Also its mean operating and capital cost, and the vehicles bought."""
    capital = run.counter("years", "capital_cost")["mean"]
    means = {"operating_cost": run.counter("years", "cost")["mean"] - capital, "capital_cost": capital}
    if any(kind.retires for kind in run.model.plan.types):
        days = _peak_days(run.model)
        missed = run.counter("years", "missed_days", most=days, unseen=float(run.largest.downtime_hours > 0))
        beside = {
            "retirements": run.counter("years", "retirements"),
            "pull_out": remainder(1.0, scaled(missed, inverse(days))),
        }
        for name, found in beside.items():
            means |= {name: found["mean"], f"{name}_low": found["low"], f"{name}_high": found["high"]}
    costs = run.kept("years", "cost")
    scattered = _scattered(run, costs, run.kept("years", "chance_cost"))
    rows = [
        pd.DataFrame(budget_years(run) | {"percentile": name, "cost": value, "low": low, "high": high} | means)
        for name, (value, low, high) in percentiles(scattered, len(costs), run.confidence).items()
    ]
    return pd.concat(rows).sort_values("year", kind="stable", ignore_index=True)


def budget_lines(run: Estimates) -> pd.DataFrame:
    """Where vehicles are replaced, each year's budget by line. The means add up, and the percentiles don't."""
    if not run.layout["year_costs"].count:
        return pd.DataFrame(columns=LINE_COLUMNS)
    frames = []
    for line, (costs, by_chance) in _lines(run).items():
        if costs.any():
            se = costs.std(axis=0, ddof=1) / np.sqrt(len(costs)) if len(costs) > 1 else costs[0] * np.nan
            mean = run.columns(costs.mean(axis=0), se, np.inf, 0.0)
            spread = percentiles(_scattered(run, costs, by_chance), len(costs), run.confidence)
            years = {"year": budget_years(run)["year"], "line": line}
            frames.append(pd.DataFrame(years | mean | {name: values[0] for name, values in spread.items()}))
    frame = pd.concat(frames) if frames else pd.DataFrame(columns=LINE_COLUMNS)
    return frame[list(LINE_COLUMNS)].sort_values("year", kind="stable", ignore_index=True)


def _lines(run: Estimates) -> dict[str, tuple[Floats, Floats]]:
    """Each line's cost by replication and year, and the part of it that comes of chance failures."""
    total, capital = run.kept("years", "cost"), run.kept("years", "capital_cost")
    costs, by_chance = (run.kept("year_costs", name).reshape(*total.shape, -1) for name in ("total", "chance_cost"))
    bought, none = run.kept("type_years", "purchase_cost").reshape(*total.shape, -1).sum(axis=2), np.zeros_like(total)
    sold = np.where(np.isclose(capital, bought), 0.0, capital - bought)
    lines = {"vehicles bought": (bought, none), "vehicles sold": (sold, none), "capital": (capital, none)}
    for line, categories in OPERATING_LINES.items():
        places = [COST_CATEGORIES.index(category) for category in categories]
        lines[line] = costs[..., places].sum(axis=2), by_chance[..., places].sum(axis=2)
    of_failures = run.kept("years", "chance_cost")
    return lines | {"operating": (total - capital, of_failures), "total": (total, of_failures)}


def _scattered(run: Estimates, costs: Floats, by_chance: Floats) -> Floats:
    """Costs by replication and year, with the part `by_chance` scattered. Every line gets the same factors."""
    if not (run.scenario.scatter and by_chance.any()):
        return costs
    years_together = max(run.model.divisions.years[1] / YEAR, 1.0)  # a very long horizon has one budget
    shape = (-(-_LEAST_DRAWS // len(costs)), *costs.shape)
    factors = year_factors(run.scenario.scatter / np.sqrt(years_together), shape, np.random.default_rng(0))
    return (costs + (factors - 1) * by_chance).reshape(-1, costs.shape[1])


def _peak_days(model: Model) -> Floats:
    plan, edges = model.plan, model.plan.warm_up + np.array(model.divisions.years)
    days = [rise_days(model, plan.duties, span) for span in pairwise(edges)]
    return np.asarray(np.array(days)[:, list(plan.busy_days)].sum(axis=1))
