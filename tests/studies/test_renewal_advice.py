"""Advice on successors, caps and running cost: when to change over, and the strategies that would exploit them."""

import math

import pytest
from scipy import integrate, optimize

import fleetrel
from support import exponential, one_part

FAST = {"engine": "compiled", "jobs": 1}
FORCE = math.log(1.08)
CAP, RETIRE = "purchases.at_most", "fleet.old.retire_at"


def worn(price):
    """Its repairs cost 2 × price × t a year at age t."""
    return {"life": {"weibull": {"shape": 2, "scale": "1 year"}}, "repair": {"price": price}, "on_failure": "repair"}


def changeover(age):
    resale = {"loses_per_year": "25%"}
    old = {"vehicles": 5, "price": 60_000, "resale": resale, "retire_at": "15 years", "successor": "new"}
    new = {"vehicles": 0, "duties_of": "old", "price": 90_000, "resale": resale, "retire_at": "12 years"}
    return fleetrel.Scenario(
        horizon="5 years",
        fleet={
            "old": old | {"elements": ["engine"], "starting_age": f"{age} years" if age else None},
            "new": new | {"elements": ["motor"]},
        },
        elements={"engine": worn(1000), "motor": worn(500)},
        costs={"discount_rate": "8%"},
    )


def present_cost(life, age):
    """Of one defender that is kept to an age, and of challengers for good after it."""

    def upkeep(rate, start, end):
        return integrate.quad(lambda t: rate * t * math.exp(-FORCE * (t - start)), start, end)[0]

    one = 90_000 + upkeep(1000, 0, 12) - 90_000 * 0.75**12 * math.exp(-12 * FORCE)
    end, challengers = max(life, age), one / -math.expm1(-12 * FORCE)
    return upkeep(2000, age, end) + (challengers - 60_000 * 0.75**end) * math.exp(-FORCE * (end - age))


@pytest.mark.parametrize("age", [0, 5])
def test_a_search_finds_the_age_for_changing_over(age):
    found = fleetrel.optimize(changeover(age), {RETIRE: ("2 years", "20 years")}, replications=12, **FAST)
    life = float(found.best[RETIRE].split()[0])
    assert present_cost(life, age) < 1.01 * optimize.minimize_scalar(present_cost, bounds=(2, 20), args=(age,)).fun
    assert found.summary["mean"]["long_run_cost"] == pytest.approx(5 * FORCE * present_cost(life, age), rel=0.01)


@pytest.mark.parametrize("change", [{RETIRE: "9 years"}, {"fleet.old.successor": None}, {CAP: 200_000}])
def test_with_no_rate_of_discount_a_change_of_plan_cannot_be_weighed(change):
    scenario = changeover(0).edit({"costs": None, "strategies": {"other": change}})
    assert set(fleetrel.compare(scenario, 3, **FAST).unsupported["key"]) == {"costs.discount_rate"}


def capped(**strategies):
    """Twenty trucks of one age last ten years, so 2,000 a year is just enough."""
    truck = {"vehicles": 20, "price": 1000, "retire_at": "10 years", "starting_age": "8 years"}
    caps = {name: {CAP: cap} for name, cap in strategies.items()}
    return one_part({"life": "900 years"}, "12 years", truck, costs={"discount_rate": "5%"}, strategies=caps)


@pytest.mark.parametrize("metric", [None, "present_cost"])
def test_a_tighter_cap_never_wins_by_leaving_vehicles_unreplaced(metric):
    found = fleetrel.compare(capped(enough=4000, tight=1000), 2, metric=metric, **FAST)
    assert (found.best, list(found.unsupported["alternative"])) == ("enough", ["tight"])


def test_a_cap_that_is_too_tight_as_written_loses_to_one_that_catches_up_and_not_to_a_tighter():
    scenario = capped(enough=4000, tighter=[0, 0, 0, 1000]).edit({CAP: 1000, "fleet.truck.vehicles": 25})
    assert fleetrel.compare(scenario.edit({"strategies.enough": {CAP: 5000}}), 2, **FAST).best == "enough"
    tighter = scenario.edit({CAP: 2000, "strategies": {"tighter": {CAP: 1000}}})
    assert fleetrel.compare(tighter, 2, **FAST).best == "baseline"


def test_what_is_bought_at_time_0_counts_against_the_first_years_cap():
    truck = {"vehicles": 2, "price": 1000, "retire_at": "10 years", "starting_age": "9.5 years"}
    more = {"one": {"fleet.truck.vehicles": 3}, "three": {"fleet.truck.vehicles": 5}}
    scenario = one_part({"life": "900 years"}, "11 months", truck, purchases={"at_most": 2000}, strategies=more)
    found = fleetrel.compare(scenario, 2, metric="availability", **FAST)
    assert list(found.summaries.query("metric == 'capital_cost'")["mean"][:2]) == [2000, 2000]
    assert "past the first year's cap" in found.unsupported.set_index("alternative")["reason"][["three"]].iloc[0]


def test_breaking_down_saves_no_fuel():
    part = {"life": exponential("100 h"), "new": {"price": 10, "time": "1 h"}}
    slow = {"slow": {"elements.part.new.time": "9 h"}}
    scenario = one_part(part, truck={"running_cost": "12 per h"}, costs={"downtime_per_hour": 1}, strategies=slow)
    assert fleetrel.compare(scenario, 20, **FAST).best == "baseline"
