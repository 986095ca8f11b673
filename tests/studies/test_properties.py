"""What holds of every comparison, tried on generated scenarios."""

import random

import pytest

import fleetrel
from fleetrel.studies import constants

FAST = {"engine": "compiled", "jobs": 1, "max_replications": 24}
SEEDS = [pytest.param(seed, marks=[pytest.mark.slow] * (seed >= 6)) for seed in range(30)]


@pytest.fixture(autouse=True)
def several_looks(monkeypatch):
    monkeypatch.setattr(constants, "FIRST_LOOK_MOST", 3)


def generated(seed):
    """A small depot, and three of the strategies that a user might try on it."""
    pick = random.Random(seed).choice
    van = {"vehicles": pick([3, 6]), "distance_per_day": "100 km", "price": 20_000, "resale": {"loses_per_year": "20%"}}
    van |= pick([{}, {"retire_at": "9 years"}, {"retire_at": "12 years", "wear_per_year": "5%"}])
    van |= pick([{}, {"required": van["vehicles"] - 1}]) | pick([{}, {"starting_age": "3 years"}])
    part = {
        "life": {"weibull": {"shape": pick([1, 1.5, 2.5]), "mean": f"{pick([40, 90, 200])}000 km"}},
        "failure_cost": pick([0, 900]),
        "new": {"price": pick([400, 3000]), "time": pick(["2 h", "30 h"])},
        "refurbished": {"price": pick([250, 1500]), "life_factor": 0.6, "time": "4 h"},
        "repair": {"price": pick([100, 600]), "restoration": pick([0, 0.5]), "time": "3 h"},
        "on_failure": "new",
    }
    strategies = {
        "repair": {"elements.p.on_failure": "repair"},
        "refurbished": {"elements.p.on_failure": "refurbished"},
        "early": {"elements.p.replace_at": f"{pick([30, 70])}000 km"},
        "sell yearly": {"fleet.van.retire_at": "1 year"},
        "keep 20": {"fleet.van.retire_at": "20 years"},
        "less service": {"services.A.every": "2 years"},
        "short hours": {"workshop.open": {"days": "mon", "hours": "08:00-09:00"}},
    }
    return fleetrel.Scenario(
        horizon=pick(["2 years", "8 years"]),
        fleet={"van": van},
        elements={"p": part},
        services={"A": {"every": "6 months", "price": 80, "time": "2 h", "rejuvenates": {"p": 0.1}}},
        workshop={"bays": 1},
        costs={"discount_rate": pick([0, 0.05]), "downtime_per_hour": pick([0, 20]), "labour_per_hour": 40},
        strategies={name: strategies[name] for name in random.Random(seed).sample(sorted(strategies), 3)},
    )


def verdicts(found):
    return found.best, found.tied, found.unsettled, found.ranking[["strategy", "allowed"]].to_numpy().tolist()


@pytest.mark.parametrize("seed", SEEDS)
def test_a_rival_never_changes_the_order_of_two_others(seed):
    scenario = generated(seed)
    among = fleetrel.compare(scenario, **FAST)
    for rival in scenario.strategies:
        without = fleetrel.compare(scenario, strategies=[name for name in scenario.strategies if name != rival], **FAST)
        assert list(without.ranking["strategy"]) == [name for name in among.ranking["strategy"] if name != rival]
        assert among.best in (None, rival, without.best)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_cost_added_to_all_changes_no_verdict(seed):
    scenario = generated(seed)
    dearer = scenario.edit({"fleet.van.cost_per_year": 1_000_000})
    assert verdicts(fleetrel.compare(dearer, **FAST)) == verdicts(fleetrel.compare(scenario, **FAST))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_part_that_is_free_and_never_matters_changes_nothing(seed):
    scenario, badge = generated(seed), {"life": {"weibull": {"shape": 3, "mean": "50 years"}}, "effect": "hidden"}
    plain, more = (fleetrel.compare(each, **FAST) for each in (scenario, scenario.edit({"elements.badge": badge})))
    assert (verdicts(more), more.long_run_years) == (verdicts(plain), plain.long_run_years)
    assert list(more.ranking["gap"]) == pytest.approx(list(plain.ranking["gap"]), rel=1e-6, abs=1e-6)
