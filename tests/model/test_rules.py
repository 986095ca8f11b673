"""Rules worked out by hand, on both engines."""

import math
import pickle

import pytest

import fleetrel
from fleetrel.engines import get_engine
from fleetrel.errors import RunawayError
from fleetrel.model.setup import build_model
from support import ENGINES, WEIBULL, agrees, exponential, means, one_part, times

pytestmark = pytest.mark.parametrize("engine", ENGINES)
WEEKDAYS = {"days": "mon-fri", "hours": "08:00-18:00"}
EVERLASTING = {"life": "1000 years"}


def fleet_of(elements, horizon, truck=None, **rest):
    return fleetrel.Scenario(horizon=horizon, fleet={"truck": truck or {}}, elements=elements, **rest)


def test_downtime_splits_into_its_six_causes(engine):
    # The second truck fails at 10, is recovered at 12 and has its part at 15. The first holds the bay until the
    # workshop shuts at 18. It reopens at 32, for 3 h of repair and 1 h of a service that joins early.
    part = {"life": "10 h", "effect": "road_call", "new": {"time": "3 h", "lead_time": "5 h"}}
    scenario = fleetrel.Scenario(
        horizon="36 h",
        fleet={"a": {"elements": ["x"], "services": []}, "b": {"elements": ["y"], "road_call": {"time": "2 h"}}},
        elements={"x": {"life": "14 h", "new": {"time": "4 h"}, "refurbished": {"life": "9 years"}}, "y": part},
        services={"check": {"every": "11 h", "early": "10%", "time": "1 h"}},
        workshop={"bays": 1, "open": WEEKDAYS},
    ).edit({"elements.x.on_failure": "refurbished", "elements.x.refurbished.time": "4 h"})
    causes = fleetrel.run(scenario, 2, engine=engine).downtime["mean"]
    assert dict(causes) == pytest.approx(
        {
            "recovery": 2,
            "waiting for parts": 3,
            "waiting for a bay": 3,
            "closed hours": 14,
            "corrective work": 4 + 3,
            "planned work": 1,
        }
    )


def test_an_order_restores_the_stock_from_the_reorder_point(engine):
    part = {"life": "10 h", "new": {"stock": 3, "reorder_at": 1, "lead_time": "5 h", "price": 876}}
    scenario = one_part(part, "50 h", costs={"holding_per_year": "100%"})
    assert times(scenario, "order", engine) == [20, 40]
    assert times(scenario, "arrival", engine) == [25, 25, 45, 45]
    part_hours = 3 * 10 + 2 * 10 + 1 * 5 + 3 * 5 + 2 * 10 + 1 * 5 + 3 * 5
    assert fleetrel.run(scenario, 2, engine=engine).costs["mean"]["holding"] == pytest.approx(0.1 * part_hours)


def test_worn_parts_queue_for_a_bench(engine):
    part = {"life": "10 h", "on_failure": "refurbished", "refurbished": {"turnaround": "4 h", "benches": 1}}
    assert times(one_part(part, "23 h", {"vehicles": 3}), "back up", engine) == [14, 18, 22]


def test_a_scrapped_part_is_replaced_after_the_lead_time_of_a_new_one(engine):
    part = {
        "life": "10 h",
        "on_failure": "refurbished",
        "new": {"price": 100, "lead_time": "7 h"},
        "refurbished": {"price": 30, "turnaround": "1 h", "scrap": "100%"},
    }
    assert times(one_part(part, "20 h"), "back up", engine) == [17]
    assert means(one_part(part, "20 h"), engine)["cost"] == 30 + 70


def test_a_claim_that_keeps_a_vehicle_waiting_is_served_before_an_older_one(engine):
    # Both gearboxes are due at 5, and claim. The hard-worked one fails at 8, and takes the first to arrive.
    scenario = fleetrel.Scenario(
        horizon="16 h",
        fleet={
            "slow": {"distance_per_day": "24 km", "runs": "always"},
            "fast": {"distance_per_day": "240 km", "runs": "always"},
        },
        elements={"gearbox": {"life": "80 km", "replace_at": "5 h", "new": {"lead_time": "10 h"}}},
    )
    assert list(fleetrel.trace(scenario, engine=engine).query("event == 'arrival'")["vehicle"]) == ["fast 1", "slow 1"]
    assert len(times(scenario, "claim waits", engine)) == 2  # the failure made no claim of its own


def test_a_rule_falls_through_when_the_shelf_is_empty_or_the_part_is_old(engine):
    rules = [{"do": "repair", "max_age": "15 h"}, {"do": "refurbished", "if_in_stock": True}, "new"]
    part = {
        "life": "10 h",
        "repair": {"restoration": 1},
        "refurbished": {"stock": 1, "lead_time": "1 year"},
        "on_failure": rules,
    }
    jobs = fleetrel.trace(one_part(part, "45 h"), engine=engine).query("event == 'corrective job'")
    assert list(jobs["detail"]) == ["repair", "refurbished", "repair", "new"]


def test_a_part_about_to_be_replaced_is_not_repaired_first_and_that_is_no_planned_replacement(engine):
    part = {"life": "10 h", "repair": {"restoration": 1, "price": 1}, "on_failure": "repair", "new": {"price": 100}}
    found = means(one_part(part | {"opportunity_at": "20 h"}, "25 h"), engine)
    assert (found["cost"], found["planned_replacements"]) == (101, 0)


def test_an_opportunity_is_dropped_when_the_shelf_is_empty(engine):
    belt = {"life": "1000 h", "opportunity_at": "5 h", "new": {"stock": 1, "lead_time": "15 h"}}
    assert times(fleet_of({"pump": {"life": "10 h"}, "belt": belt}, "35 h"), "planned replacement", engine) == [10, 30]


def test_a_booking_is_passed_over_no_longer_than_allowed(engine):
    truck = {"vehicles": 2, "required": 2, "postpone_at_most": "4 h"}
    scenario = one_part(EVERLASTING, "150 h", truck, services={"a": {"every": "100 h", "time": "10 h"}})
    assert times(scenario, "bay", engine) == [100, 104]


def test_a_calendar_failure_during_a_visit_happens_when_it_ends_and_needs_no_recovery(engine):
    elements = {"pump": {"life": "10 h", "new": {"time": "30 h"}}, "seal": {"life": "1 day", "effect": "road_call"}}
    scenario = fleet_of(elements, "45 h", {"road_call": {"cost": 9}})
    assert times(scenario, "failure", engine) == [10, 40]
    assert means(scenario, engine)["road_calls"] == 0


def test_two_failures_at_once_share_one_recovery(engine):
    part = {"life": "10 h", "count": 2, "effect": "road_call"}
    found = means(one_part(part, "15 h", {"road_call": {"cost": 9, "time": "1 h"}}), engine)
    assert (found["failures"], found["road_calls"], found["cost"], found["downtime_hours"]) == (2, 1, 9, 1)


def test_a_night_shift_runs_on_from_before_time_zero(engine):
    truck = {"runs": {"days": "sun", "hours": "22:00-06:00"}}
    scenario = one_part(EVERLASTING, "1 week", truck, services={"a": {"every": "7 h"}})
    assert means(scenario, engine)["running_hours"] == pytest.approx(8)
    assert times(scenario.edit({"horizon": "8 days"}), "booking", engine) == [174]  # due on Sunday at 23:00


def test_a_failure_at_the_end_of_a_shift_happens_then_and_not_next_morning(engine):
    scenario = one_part({"life": "230 km"}, "3 days", {"runs": WEEKDAYS, "distance_per_day": "230 km"})
    assert times(scenario, "failure", engine) == [18, 42, 66]


def test_a_condition_scales_lives_work_and_intervals(engine):
    scenario = one_part(
        {"life": "100 h", "new": {"time": "10 h"}},
        "95 h",
        services={"a": {"every": "50 h"}},
        conditions={"III": {"share": 1, "life_factor": 0.8, "interval_factor": 0.6, "work_factor": 1.2}},
        costs={"labour_per_hour": 1},
    )
    assert times(scenario, "service", engine) == [30, 60]
    assert times(scenario, "back up", engine)[-1] == 92
    assert means(scenario, engine)["cost"] == pytest.approx(12)


def test_costs_that_accrue_are_discounted_as_they_do(engine):
    # It fails at once, and its part never comes. Each year then costs 8760 + 500 + 300, evenly.
    part = {"life": "1 min", "new": {"lead_time": "9 years"}}
    rates = {"downtime_per_hour": 0.4, "shortfall_per_hour": 0.6, "bay_per_year": 500, "discount_rate": "10%"}
    scenario = one_part(part, "2 years", {"cost_per_year": 300}, workshop={"bays": 1}, costs=rates, warm_up="1 week")
    found = means(scenario, engine)
    assert found["cost"] == pytest.approx(2 * 9560)
    assert found["present_cost"] == pytest.approx(9560 * (1 - 1.1**-2) / math.log(1.1))


def test_discounting_follows_the_running_hours(engine):
    part = {"life": "1 min", "new": {"lead_time": "9 years"}}
    scenario = one_part(part, "2 weeks", {"runs": {"days": "mon"}}, costs={"downtime_per_hour": 1, "discount_rate": 1})
    rate = math.log(2) / 8760
    exact = sum(math.exp(-rate * a) - math.exp(-rate * b) for a, b in ((1 / 60, 24), (168, 192))) / rate
    assert means(scenario, engine)["present_cost"] == pytest.approx(exact)


def test_the_value_left_is_the_price_of_the_life_left(engine):
    found = means(
        one_part(
            {"life": "100 h", "new": {"price": 40, "stock": 2, "lead_time": "0 h"}},
            "130 h",
            costs={"holding_per_year": 0},
        ),
        engine,
    )
    assert list(found[["cost", "parts_value", "stock_value", "net_cost"]]) == pytest.approx([40, 28, 80, 52])


def test_the_monitor_changes_no_result(engine):
    scenario = one_part({"life": WEIBULL, "new": {"time": exponential("90 h"), "price": 3}}, "9000 h", {"vehicles": 3})
    coarse, fine = (means(scenario.edit({"timeline_step": step}), engine) for step in ("1 year", "7 h"))
    assert dict(coarse) == pytest.approx(dict(fine), rel=1e-12, nan_ok=True)


def test_an_inspection_finds_a_defect_with_its_chance(engine):
    # The defect shows at 50, and is looked for at 60 and 90: it is missed with chance 0.4².
    scenario = one_part(
        {"life": "100 h", "warning": "50 h"}, "101 h", services={"a": {"every": "30 h", "inspects": {"part": 0.6}}}
    )
    assert agrees(fleetrel.run(scenario, 8000, engine=engine).summary.loc["failures"], 0.16)


def test_a_loop_at_one_instant_is_stopped_with_the_elements_name(engine):
    rules = [{"do": "repair", "max_repairs": 10**9}, "new"]
    scenario = one_part({"life": "10 h", "repair": {}, "on_failure": rules})
    with pytest.raises(fleetrel.SimulationError, match=r"elements\.part .*replication 0, seed 7"):
        fleetrel.run(scenario, 2, seed=7, engine=engine)
    with pytest.raises(fleetrel.SimulationError, match=r"elements\.part"):
        fleetrel.run(scenario.edit({"fleet.truck.starting_age": "20 h"}), 2, engine=engine)


def test_rounding_does_not_build_up(engine):
    assert means(one_part({"life": "100 km"}, "1000 days", {"distance_per_day": "210 km"}), engine)["failures"] == 2099
    road = {"distance_per_day": "230 km"}
    scenario = fleetrel.Scenario(
        horizon="131 days",
        fleet={"a": road | {"elements": ["slow"]}, "b": road},
        elements={"slow": {"life": "30000 km", "new": {"time": "5 h"}}, "quick": {"life": "10000 km"}},
        workshop={"bays": 1},
    )
    assert list(fleetrel.trace(scenario, engine=engine).query("event == 'bay'")["vehicle"])[-2:] == ["a 1", "b 1"]


def test_unlimited_bays_are_the_same_as_ample_ones(engine):
    scenario = one_part({"life": "48 h"}, "300 h", {"vehicles": 3, "required": 2}, services={"A": {"every": "24 h"}})
    assert fleetrel.trace(scenario, engine=engine).equals(
        fleetrel.trace(scenario.edit({"workshop.bays": 50}), engine=engine)
    )


def test_an_overdue_part_that_fails_is_fitted_as_soon_as_its_successor_comes(engine):
    part = {"life": "12 h", "effect": "deferred", "replace_at": "10 h", "new": {"lead_time": "5 h"}}
    assert times(one_part(part, "20 h"), "corrective job", engine) == [15]


def test_a_quiet_day_counts_for_its_weekday_but_not_towards_pull_out(engine):
    """The fleet is down for good within the first hour, so each pull-out is missed."""
    days = {"mon": 10, "tue": 9, "wed": 8}
    required = [{"days": day, "hours": "08:00-09:00", "vehicles": count} for day, count in days.items()]
    part = {"life": "0.02 days", "new": {"lead_time": "9 years"}}
    model = build_model(one_part(part, "2 weeks", {"vehicles": 10, "required": required}))
    rows = get_engine(engine).replicate(model, 0, range(1), lambda: False)
    assert model.plan.busy_days == (True, True, False, False, False, False, False)
    assert rows[0, model.layout["covers"].column("missed_days")][0] == 4
    assert list(rows[0, model.layout["missed_weekdays"].column()]) == [2, 2, 2, 0, 0, 0, 0]


def test_a_run_with_too_many_failures_is_stopped_at_the_end_of_that_step(engine):
    scenario = one_part({"life": "1 h"}, "1000 h", warm_up="50 h", timeline_step="100 h")
    with pytest.raises(RunawayError, match="over 250 failures") as caught:
        get_engine(engine).replicate(build_model(scenario, most_failures=250), 0, range(1), lambda: False)
    assert pickle.loads(pickle.dumps(caught.value)).hours == 300


def test_a_vehicle_that_a_strategy_adds_is_new(engine):
    written = one_part({"life": "100 h"}, "90 h", {"starting_age": "60 h"})
    grown = written.vary({"fleet.truck.vehicles": 2})
    assert times(grown, "failure", engine) == [40]
    assert times(written.edit({"fleet.truck.vehicles": 2}), "failure", engine) == [40, 40]


def test_a_booking_that_falls_overdue_while_the_workshop_is_full_gets_the_next_bay(engine):
    """The service is due at 120 h, and may be put off until 144 h. A breakdown has the bay from 132 h to 156 h."""
    scenario = fleetrel.Scenario(
        horizon="200 h",
        fleet={
            "grounded": {"required": 2, "postpone_at_most": "24 h", "elements": ["engine"], "services": []},
            "booked": {"duties_of": "grounded", "elements": ["frame"]},
            "broken": {"duties_of": "grounded", "elements": ["pump"], "services": []},
        },
        elements={
            "engine": {"life": "2 days", "new": {"stock": 0, "lead_time": "100 days"}},
            "frame": {"life": "9 years"},
            "pump": {"life": "5.5 days", "new": {"time": "24 h"}},
        },
        services={"check": {"every": "5 days", "time": "1 h"}},
        workshops={"own": {"bays": 1, "overflow": {"to": "dealer", "after": "500 h"}}, "dealer": {}},
    )
    assert times(scenario, "service", engine) == [156]
