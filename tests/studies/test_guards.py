"""For each rule of a depot, the strategy that would exploit it isn't recommended."""

import math

import pytest
from scipy import optimize

import fleetrel
from support import ROOT, exponential, one_part

FAST = {"engine": "compiled", "jobs": 1}
SHIFTS = [
    {"days": "mon-fri", "hours": hours, "mechanics": n} for n, hours in enumerate(("6:00-14:00", "14:00-22:00"), 1)
]
# Each week's 20 services take 100 h, and a mechanic has 40. With two, they slip by less than the 3 days allowed.
DEPOT = one_part(
    {"life": exponential("1 year"), "new": {"price": 10, "time": "1 h"}},
    "6 months",
    {"vehicles": 20},
    services={"A": {"every": "1 week", "time": "5 h", "price": 100}},
    workshop={"shifts": SHIFTS},
    costs={"labour_per_hour": 50, "downtime_per_hour": 1},
    strategies={"one shift": {"workshop.shifts.1.mechanics": 0}},
)
ALARM = one_part(
    {"life": exponential("4 years"), "effect": "hidden", "new": {"price": 0}},
    "2 years",
    {"vehicles": 20},
    services={"test": {"every": "6 months", "price": 50, "inspects": {"part": 1}}},
    strategies={"yearly": {"services.test.every": "1 year"}, "never": {"services.test": None}},
)


def share_dead(years):
    """Of a part with a mean life of 4 years, tested so often."""
    return 1 + math.expm1(-years / 4) / (years / 4)


def traded(study):
    return list(study.trade_offs[["alternative", "kind", "subject"]].itertuples(index=False, name=None))


def test_a_starved_workshop_is_not_chosen():
    starved = fleetrel.load(ROOT / "tests/model/faults/starved.yaml")
    found = fleetrel.compare(starved, 4, **FAST)
    assert (found.best, traded(found)) == ("baseline", [("one bay", "late services", "PM")])


def test_dropping_a_shift_is_no_saving_unless_the_user_says_how_late_is_too_late():
    found = fleetrel.compare(DEPOT, 5, **FAST)
    assert (found.best, traded(found)) == ("baseline", [("one shift", "late services", "A")])
    for limit in ("on_time >= 0%", "services.A.on_time >= 0%"):
        assert fleetrel.compare(DEPOT, 5, subject_to=limit, **FAST).best == "one shift"
    found = fleetrel.optimize(DEPOT, {"workshop.shifts.1.mechanics": (0, 3)}, replications=5, **FAST)
    assert found.best == {"workshop.shifts.1.mechanics": 1}


def test_services_left_undone_do_not_raise_availability_either():
    assert fleetrel.compare(DEPOT, 5, metric="availability", **FAST).best != "one shift"
    assert fleetrel.compare(DEPOT, 5, metric="labour_hours", **FAST).best == "baseline"


def test_a_scenario_that_falls_behind_as_written_loses_to_a_dearer_one_that_keeps_up():
    found = fleetrel.compare({"now": DEPOT.strategy("one shift"), "two shifts": DEPOT}, 5, **FAST)
    assert (found.best, traded(found)) == ("two shifts", [("now", "late services", "A")])


def test_where_all_fall_behind_alike_the_cheaper_wins():
    behind = DEPOT.strategy("one shift")
    assert fleetrel.compare({"now": behind, "b": behind.vary({"services.A.price": 90})}, 5, **FAST).best == "b"


def test_a_workshop_that_falls_behind_only_after_the_horizon_is_found_out():
    ageing = DEPOT.edit({"horizon": "1 month", "services.A.every": "2 months", "services.A.time": "30 h"})
    found = fleetrel.compare(ageing, 5, **FAST)
    assert found.summaries.query("metric == 'services'")["mean"].max() == 0
    assert (found.best, traded(found)) == ("baseline", [("one shift", "late services", "A")])


def test_selling_the_spare_buses_is_no_saving_while_missed_peaks_have_no_price():
    required = [{"hours": "05:00-23:00", "vehicles": 10}, {"hours": "07:00-08:00", "vehicles": 20}]
    part = {"life": exponential("2000 h"), "new": {"price": 100, "time": "24 h"}}
    buses = {"vehicles": 23, "required": required, "cost_per_year": 30_000}
    scenario = one_part(part, "1 year", buses, strategies={"sell": {"fleet.truck.vehicles": 20}})
    found = fleetrel.compare(scenario, 10, **FAST)
    assert (found.best, traded(found)) == ("baseline", [("sell", "pull-out", "")])
    price = found.trade_offs["price"][0]
    for factor, best in ((0.8, "sell"), (1.25, "baseline")):
        assert fleetrel.compare(scenario.edit({"costs.shortfall_per_hour": factor * price}), 10, **FAST).best == best
    assert fleetrel.compare(scenario.edit({"costs.downtime_per_hour": 50}), 10, **FAST).best == "baseline"
    assert fleetrel.compare(scenario, 10, subject_to="pull_out >= 50%", **FAST).best == "sell"
    searched = fleetrel.optimize(
        scenario, {"fleet.truck.vehicles": (20, 24)}, subject_to="pull_out >= 95%", replications=10, **FAST
    )
    assert (searched.best, searched.frontier_metric) == ({"fleet.truck.vehicles": 21}, "pull_out")
    assert searched.frontier["pull_out"].is_monotonic_increasing


def test_testing_less_for_an_unpriced_hidden_failure_is_a_trade_off_with_its_price():
    found = fleetrel.compare(ALARM, **FAST)
    assert (found.best, set(found.trade_offs["kind"])) == ("baseline", {"open failures"})
    yearly = found.trade_offs.set_index("alternative").loc["yearly"]
    assert yearly["key"] == "elements.part.cost_per_hour_failed"
    assert yearly["price"] == pytest.approx(50 / (8760 * (share_dead(1) - share_dead(0.5))), rel=0.05)


def test_a_hidden_failures_test_interval_is_the_textbook_optimum():
    def yearly_cost(years):
        return 50 / years + 0.2 * 8760 * share_dead(years)

    priced = ALARM.edit({"elements.part.cost_per_hour_failed": 0.2})
    found = fleetrel.optimize(priced, {"services.test.every": ("1 month", "24 months")}, replications=40, **FAST)
    years = float(found.best["services.test.every"].split()[0]) / 12
    assert yearly_cost(years) < 1.01 * optimize.minimize_scalar(yearly_cost, bounds=(0.1, 2)).fun


def test_ignoring_defects_is_no_saving():
    lamp = {"life": exponential("3 months"), "effect": "deferred", "defer_at_most": "2 days", "new": {"price": 20}}
    ignoring = {"ignore": {"elements.part.defer_at_most": "1 year"}}
    found = fleetrel.compare(one_part(lamp, "1 year", {"vehicles": 10}, strategies=ignoring), 10, **FAST)
    assert (found.best, traded(found)) == ("baseline", [("ignore", "open failures", "part")])


def test_the_keys_of_a_depot_can_be_swept_searched_and_moved():
    required = [{"hours": "05:00-23:00", "vehicles": 4}, {"hours": "07:00-09:00", "vehicles": 6}]
    scenario = one_part(
        {"life": {"weibull": {"shape": 5, "mean": "2000 h"}}, "failure_cost": 900, "new": {"price": 100}},
        "3 months",
        {"vehicles": 8, "required": required},
        services={"A": {"every": "300 h", "time": "2 h", "inspects": {"part": {"above": "80%"}}}},
        workshops={"north": {"shifts": SHIFTS}},
        costs={"labour_per_hour": 5, "shortfall_per_hour": 10},
    )
    above, peak = "services.A.inspects.part.above", "fleet.truck.required.1.vehicles"
    swept = fleetrel.sweep(scenario, {"workshops.north.shifts.1.mechanics": [1, 2], peak: [6, 7]}, 3, **FAST)
    hours = swept.differences.query("metric == 'running_hours'")
    assert list(hours["mean"]) == pytest.approx([0, 182.5, 0, 182.5], rel=0.05, abs=8)
    wages = swept.differences.query("metric == 'long_run_cost'")["mean"].iloc[2]
    assert wages == pytest.approx(5 * 40 * 365 / 7, rel=0.05)
    # A limit above 85% lets a part of mean life fail between two readings, and a low one throws good parts away.
    best = fleetrel.optimize(scenario, {above: ("30%", "99%")}, replications=4, **FAST).best[above]
    assert 65 < float(best.rstrip("%")) < 87
    swing = fleetrel.sensitivity(scenario, 3, inputs=[above], **FAST).swings.set_index("side")["mean"]
    assert swing["higher"] > abs(swing["lower"])
