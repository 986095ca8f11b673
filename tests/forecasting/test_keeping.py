"""Keep or replace, against hand calculations."""

import math

import pytest
from scipy import integrate

import fleetrel
from fleetrel.forecasting.planning.keeping import keeping

ROSTER = (
    "vehicle,age (years),condition,retire on\nyoung,1,flat,\nold,9,flat,2027-02-01\nhilly,6,hills,\nmiddle,6,flat,\n"
)
VEHICLES = {"young": (1, 1), "old": (9, 1), "hilly": (6, 0.5), "middle": (6, 1)}  # age, and factor on lives


@pytest.fixture
def trucks(tmp_path):
    """Repairs are minimal, so that by an age of t years a truck on the flat has had t² of them, at 1,000 each."""
    (tmp_path / "trucks.csv").write_text(ROSTER, encoding="utf-8")
    truck = {"roster": str(tmp_path / "trucks.csv"), "price": 60_000, "resale": {"loses_per_year": "20%"}}
    wear = {"life": {"weibull": {"shape": 2, "scale": "1 year"}}, "repair": {"price": 1000}, "on_failure": "repair"}
    return fleetrel.Scenario(
        horizon="5 years",
        start="2027-01-01",
        fleet={"truck": truck | {"retire_at": "8 years", "cost_per_year": 700}},
        conditions={"flat": {"share": "50%"}, "hills": {"share": "50%", "life_factor": 0.5}},
        elements={"wear": wear},
    )


def by_hand(age, factor, rate=0.0, life=8):
    def steady(years):
        return 1 / integrate.quad(lambda t: (1 + rate) ** -t, 0, years)[0]

    value = 60_000 * 0.8**age
    keep = 1000 * (2 * age + 1) / factor**2 + 700 + (value - 0.8 * value / (1 + rate)) * steady(1)
    repairs = integrate.quad(lambda t: 2000 * t / factor**2 * (1 + rate) ** -t, 0, life)[0]
    return keep, 700 + (60_000 * (1 - (0.8 / (1 + rate)) ** life) + repairs) * steady(life)


def close(row, name, exact):
    reach = row[f"{name}_high"] - row[name]
    return abs(row[name] - exact) <= 2.2 * reach and reach < 600


@pytest.mark.parametrize(("costs", "real_rate"), [({}, 0), ({"discount_rate": "10.25%", "inflation": "5%"}, 0.05)])
def test_unlike_vehicles_rank_as_by_hand(trucks, costs, real_rate):
    found = keeping(trucks.edit({"costs": costs}), seed=1).set_index("vehicle")
    exact = {name: by_hand(*vehicle, real_rate) for name, vehicle in VEHICLES.items()}
    assert list(found.index) == sorted(exact, key=lambda name: exact[name][1] - exact[name][0])
    for name, (keep, replace) in exact.items():
        assert close(found.loc[name], "keep", keep)
        assert close(found.loc[name], "replace", replace)
        assert close(found.loc[name], "saving", keep - replace)


def test_with_no_age_limit_a_successor_has_about_its_cheapest_life(trucks):
    found = keeping(trucks.edit({"fleet.truck.retire_at": None}), seed=1).set_index("vehicle")
    least = min(by_hand(0, 1, life=years)[1] for years in range(1, 30))
    assert math.isclose(found["replace"]["old"], least, rel_tol=0.02)


def test_a_fleet_with_no_prices_has_no_rows(tmp_path):
    (tmp_path / "vans.csv").write_text("vehicle,age (years)\nA,3\n", encoding="utf-8")
    fleet = {"van": {"roster": str(tmp_path / "vans.csv")}}
    assert keeping(fleetrel.Scenario(horizon="1 year", fleet=fleet, elements={"part": {"life": "1 year"}}), 1).empty
