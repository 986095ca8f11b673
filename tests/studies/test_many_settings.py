"""The search of many settings, against renewal theory, Sherbrooke's example and dynamic programming."""

import math

import numpy as np
from scipy import integrate, stats

import fleetrel
from support import exponential

YEAR = 8766


def wearing_parts(count, seed=1):
    """By name: a shape, a scale in hours, a price, and what a failure adds."""
    random = np.random.default_rng(seed)
    shapes, scales = random.uniform(1.2, 4, count).round(1), random.uniform(8000, 30000, count).round(-2)
    prices = random.uniform(100, 2000, count).round()
    rows = zip(shapes, scales, prices, (prices * random.uniform(0.5, 10, count)).round(), strict=True)
    return {f"part {number}": tuple(map(float, row)) for number, row in enumerate(rows)}


def fleet_of(parts, vehicles=10, time="0 h", **rest):
    elements = {
        name: {
            "life": {"weibull": {"shape": shape, "scale": f"{scale} h"}},
            "failure_cost": extra,
            "new": {"price": price, "time": time},
        }
        for name, (shape, scale, price, extra) in parts.items()
    }
    return fleetrel.Scenario(horizon="5 years", fleet={"truck": {"vehicles": vehicles}}, elements=elements, **rest)


def cost_rates(shape, scale, price, extra):
    """Barlow and Proschan's cost an hour, at each of a fine grid of ages. The last is as good as never."""
    ages = np.linspace(0, 12 * scale, 24001)
    surviving = np.exp(-((ages / scale) ** shape))
    return ages[1:], (price + extra * (1 - surviving[1:])) / integrate.cumulative_trapezoid(surviving, ages)


def excess_over_optimum(parts, best):
    found = least = 0.0
    for name, part in parts.items():
        ages, rates = cost_rates(*part)
        age = best[f"elements.{name}.replace_at"]
        found, least = found + np.interp(float(age[:-2]) if age else math.inf, ages, rates), least + rates.min()
    return found / least - 1


def by_own_formula(parts, more_a_job):
    """Each part's best age if it were alone, where each job costs so much more than its part."""
    curves = {name: cost_rates(*part[:2], part[2] + more_a_job, part[3]) for name, part in parts.items()}
    return {f"elements.{name}.replace_at": f"{ages[rates.argmin()]:.0f} h" for name, (ages, rates) in curves.items()}


def pools(pipelines, prices, **rest):
    """Standby vehicles keep the demand steady, so each pipeline is Poisson, and each backorder is a vehicle down."""
    duties = 10
    elements = {
        f"item {number}": {
            "life": exponential(f"{duties * 500 / pipeline} h"),
            "new": {"price": price},
            "refurbished": {"stock": 0, "turnaround": "500 h"},
            "on_failure": "refurbished",
        }
        for number, (pipeline, price) in enumerate(zip(pipelines, prices, strict=True))
    }
    fleet = {"jet": {"vehicles": duties + math.ceil(1.5 * sum(pipelines)) + 10, "required": duties}}
    return fleetrel.Scenario(horizon="20000 h", warm_up="500 h", fleet=fleet, elements=elements, **rest)


def backorders(pipeline, stock):
    counts = np.arange(200)
    return float(stats.poisson.pmf(counts, pipeline) @ np.maximum(counts - stock, 0))


def least_by_dynamic_programming(losses, prices, budget):
    """Each of `losses` is by level of stock. Prices are whole numbers."""
    best = np.zeros(budget + 1)
    for own, price in zip(losses, prices, strict=True):
        levels = range(min(len(own), budget // price + 1))
        rows = [np.r_[np.full(n * price, np.inf), best[: budget + 1 - n * price] + own[n]] for n in levels]
        best = np.min(rows, axis=0)
    return best[-1]


def generated_list(seed, count=25):
    """Pipelines, prices and a budget."""
    random = np.random.default_rng(seed)
    pipelines = np.exp(random.uniform(-2, 1.8, count)).round(2).tolist()
    prices = np.exp(random.uniform(0, 4.6, count)).round().astype(int).tolist()
    return pipelines, prices, int(random.uniform(0.7, 1.8) * np.dot(pipelines, prices))


def backorders_for_budget(pipelines, prices, budget):
    scenario, limit = pools(pipelines, prices), f"stock_investment <= {budget}"
    found = fleetrel.optimize(scenario, ["elements.*.refurbished.stock"], maximize="availability", subject_to=limit)
    assert found.stock["investment"].sum() == np.dot(list(found.best.values()), prices) <= budget
    return sum(map(backorders, pipelines, found.best.values())), found


SHERBROOKE = [1] * 11 + [10] * 11, [1000, *[100] * 10] * 2, 22000
