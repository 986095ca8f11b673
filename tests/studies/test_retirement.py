"""When to retire, and whether to overhaul, whatever the horizon."""

import math

import pytest
from scipy import integrate, optimize

import fleetrel
from support import agrees, exponential, one_part

FAST = {"engine": "compiled", "jobs": 1}
RETIRE = "fleet.truck.retire_at"
# Repairs at age t cost 2,000 t a year.
WORN = {"life": {"weibull": {"shape": 2, "scale": "1 year"}}, "repair": {"price": 1000}, "on_failure": "repair"}
TRUCK = {"vehicles": 5, "price": 100_000, "resale": {"loses_per_year": "25%"}}


def yearly_cost(life, force=0.0, age=0.0):
    """Of a truck that has an age now, and of all its successors."""

    def until_replaced(start):
        end = max(life, start)
        upkeep = integrate.quad(lambda t: 2000 * t * math.exp(-force * (t - start)), start, end)[0]
        return upkeep + 100_000 * (1 - 0.75**end) * math.exp(-force * (end - start))

    if not force:
        return until_replaced(0) / life
    successors = until_replaced(0) / -math.expm1(-force * life)
    return force * (until_replaced(age) + successors * math.exp(-force * max(life - age, 0)))


@pytest.mark.parametrize("horizon", ["2 years", "20 years"])
@pytest.mark.parametrize("age", [0, 6])
@pytest.mark.parametrize("rate", [0, 0.08])
def test_a_search_finds_the_economic_life(horizon, age, rate):
    truck = TRUCK | {"starting_age": f"{age} years" if age else None}
    scenario = one_part(WORN, horizon, truck, costs={"discount_rate": rate})
    found = fleetrel.optimize(scenario, {RETIRE: ("3 years", "20 years")}, replications=20, **FAST)
    life, force = float(found.best[RETIRE].split()[0]), math.log1p(rate)
    least = optimize.minimize_scalar(yearly_cost, bounds=(3, 20), args=(force, age)).fun
    assert yearly_cost(life, force, age) < 1.01 * least
    assert agrees(found.summary.loc["long_run_cost"], 5 * yearly_cost(life, force, age))
    assert (found.ageless, found.depends_on_keeping) == ((), False)


@pytest.mark.parametrize("ageing", [{"elements.part": WORN}, {"fleet.truck.wear_per_year": "10%"}])
def test_never_retiring_does_not_win_by_putting_the_purchase_past_the_horizon(ageing):
    part = {"life": exponential("3 months"), "new": {"price": 1000}}
    scenario = one_part(part, "2 years", TRUCK | {"retire_at": "6 years"}, strategies={"never": {RETIRE: None}})
    found = fleetrel.compare(scenario.edit(ageing), 5, **FAST)
    assert (found.best, found.unsettled) == ("baseline", ())


def test_where_upkeep_does_not_rise_there_is_no_economic_life():
    scenario = one_part({"life": exponential("1 year"), "new": {"price": 1000}}, "2 years", TRUCK)
    found = fleetrel.optimize(scenario, {RETIRE: ("3 years", "20 years")}, replications=10, **FAST)
    assert (found.best, found.ageless) == ({RETIRE: None}, ("truck",))


def test_putting_off_an_overhaul_past_the_horizon_gains_nothing():
    # In 12 years, repairs cost 1,000 × (t² + (12 - t)²) with an overhaul at t, which is least at 6.
    overhaul = {"at": "6 years", "price": 20_000, "rejuvenates": {"part": 1}}
    later = {"later": {"services.overhaul.at": "9 years"}, "none": {"services.overhaul": None}}
    truck = TRUCK | {"retire_at": "12 years"}
    scenario = one_part(WORN, "7 years", truck, services={"overhaul": overhaul}, strategies=later)
    found = fleetrel.compare(scenario, 40, **FAST)
    gaps = found.differences.query("metric == 'long_run_cost'")["mean"]
    assert (found.best, found.best_over_horizon != "baseline") == ("baseline", True)
    assert list(gaps) == pytest.approx([5 * 18_000 / 12, 5 * 52_000 / 12], rel=0.05)


def test_a_write_off_renews_the_vehicle():
    # Failures come a year apart, so the first after 9 years comes at 10, after 9 repairs.
    rules = [{"do": "repair", "max_vehicle_age": "9 years"}, "retire"]
    part = {"life": exponential("1 year"), "repair": {"price": 1000}, "on_failure": rules}
    scenario = one_part(part, "1 year", {"vehicles": 20, "price": 50_000})
    found = fleetrel.compare({"a": scenario, "b": scenario}, 20, **FAST)
    assert found.ranking["mean"][0] == pytest.approx(20 * 59_000 / 10, rel=0.01)


@pytest.mark.parametrize(("discount", "real"), [(0.0815, 0.05), (0.01, 0)])
def test_the_long_run_is_in_todays_money_at_the_real_rate(discount, real):
    costs, truck = {"inflation": "3%", "discount_rate": discount}, {"price": 1000, "retire_at": "10 years"}
    scenario = one_part({"life": "900 years"}, "2 years", truck, costs=costs)
    exact = 1000 * math.log1p(real) / ((1 + real) ** 10 - 1) if real else 100
    assert fleetrel.compare({"a": scenario, "b": scenario}, 2, **FAST).ranking["mean"][0] == pytest.approx(exact, 0.002)


def test_seasons_dates_and_a_guarantee_count_though_the_horizon_ends_before_them():
    # Each December's 73 h of work leave that month 10 points short. Half the year wears three times as fast.
    scenario = one_part(
        {"life": exponential("876 h"), "new": {"price": 10}},
        "2 months",
        start="2027-04-01",
        seasons={"winter": {"months": "oct-mar", "wear": {"part": 3}}},
        services={"check": {"dates": ["10 Dec"], "time": "73 h"}},
        guarantee={"availability": "100%", "penalty_per_point": 10},
    )
    found = fleetrel.compare({"a": scenario, "b": scenario}, 40, **FAST)
    assert found.ranking["mean"][0] == pytest.approx(100 + 100 * (183 + 3 * 179) / 365, rel=0.01)
