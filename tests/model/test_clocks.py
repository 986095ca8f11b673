"""Ages, dates, seasons and working hours each run on their own clock."""

from pathlib import Path

import pytest

import fleetrel
from support import ENGINES, means, one_part, times

pytestmark = pytest.mark.parametrize("engine", ENGINES)
FAULTS = Path(__file__).with_name("faults")
YEAR = 8760


def listed(tmp_path, rows, part=None, truck=None, horizon="6 years", **rest):
    """Trucks that run round the clock at 10 km/h."""
    (roster := tmp_path / "trucks.csv").write_text("\n".join(rows))
    truck = {"roster": str(roster), "distance_per_day": "240 km", "runs": "always", **(truck or {})}
    return one_part(part or {"life": "900 years"}, horizon, truck, **rest)


def test_a_bus_is_sold_by_its_age_whatever_its_odometer(engine):
    scenario = fleetrel.load(FAULTS / "age.yaml")
    assert times(scenario, "retirement", engine, vehicle="OLD-LOWMILES") == pytest.approx([0.5 * YEAR], abs=4)
    assert times(scenario, "retirement", engine, vehicle="YOUNG-HIGHMILES") == pytest.approx([5 * YEAR], abs=4)


@pytest.mark.parametrize(("limit", "hours"), [("300000 km", 10_000), ("9000 h", 4000), ("7 years", 3 * YEAR)])
def test_each_of_a_rosters_clocks_meets_its_own_limits(engine, tmp_path, limit, hours):
    rows = ["vehicle,odometer (km),hour meter (h),age (years)", "A,200000,5000,4"]
    retiring = listed(tmp_path, rows, truck={"price": 1, "retire_at": limit})
    assert times(retiring, "retirement", engine)[0] == pytest.approx(hours)
    assert times(listed(tmp_path, rows, services={"overhaul": {"at": limit}}), "service", engine) == [hours]


@pytest.mark.parametrize("km", [0, 20_000, 900_000])
def test_a_past_ages_each_part_on_its_own_clock(engine, tmp_path, km):
    rows = ["vehicle,odometer (km),age (years)", f"A,{km},4"]
    assert times(listed(tmp_path, rows, {"life": "3 years"}), "failure", engine) == [2 * YEAR, 5 * YEAR]
    assert times(listed(tmp_path, rows, {"life": "70000 km"}), "failure", engine)[0] == (70_000 - km % 70_000) / 10
    assert times(listed(tmp_path, rows, services={"once": {"at": "3 years"}}), "service", engine) == []


def test_a_vendors_weeks_are_its_own_working_weeks(engine):
    """270 h at 145, and the price. It goes in on a Wednesday at 10:00, and is back six weeks later."""
    found = means(fleetrel.load(FAULTS / "vendor.yaml"), engine)
    assert (found["downtime_hours"], found["cost"]) == pytest.approx((42 * 24, 99_150))


def test_a_date_that_was_met_early_stays_met_and_one_that_was_missed_stays_due(engine, tmp_path):
    rows = ["vehicle,age (years),since annual (days)", "early,3,1", "due,3,364", "missed,3,500"]
    services = {"annual": {"dates": ["1 Oct"], "early": "10%"}}
    scenario = listed(tmp_path, rows, horizon="400 days", start="2027-09-30", services=services)
    assert times(scenario, "service", engine, vehicle="early") == [367 * 24]
    assert times(scenario, "service", engine, vehicle="due") == [24, 367 * 24]
    assert times(scenario, "service", engine, vehicle="missed") == [0, 367 * 24]


def test_tyres_wear_only_in_their_own_season(engine):
    """A set lasts 300 of its days. Summer has 183 a year, and starts on day 90."""
    scenario = fleetrel.load(FAULTS / "tyres.yaml")
    assert means(scenario, engine)["failures"] == 12
    assert times(scenario, "failure", engine, element="summer tyres")[0] == 24 * (365 + 90 + 117)


def test_a_part_that_never_wears_never_fails_even_on_a_used_vehicle(engine):
    seasons = {"always": {"months": "jan-dec", "wear": {"part": 0}}}
    part = {"life": {"weibull": {"shape": 2, "scale": "10 h"}}, "new": {"price": 5}}
    found = means(one_part(part, "3 years", {"starting_age": "2 years"}, seasons=seasons), engine)
    assert (found["failures"], found["net_cost"]) == pytest.approx((0, 0))


def test_a_smaller_fleet_keeps_the_youngest_of_its_roster(engine, tmp_path):
    rows = ["vehicle,odometer (km),age (years)", "middle,5000,4", "oldest,1000,9", "youngest,9000,1"]
    smaller = listed(tmp_path, rows, horizon="1 day").vary({"fleet.truck.vehicles": 2})
    assert list(fleetrel.trace(smaller, engine=engine)["vehicle"]) == ["middle", "youngest"]
