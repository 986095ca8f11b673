"""Keep or replace, against hand calculations."""

import math

import pytest
from scipy import integrate, stats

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


def yearly_cost(age, factor, years, rate=0.0):
    """Of having a truck for so many years from an age."""
    repairs = integrate.quad(lambda t: 2000 * (age + t) / factor**2 * (1 + rate) ** -t, 0, years)[0]
    lost = 60_000 * 0.8**age * (1 - (0.8 / (1 + rate)) ** years)
    return 700 + (lost + repairs) / integrate.quad(lambda t: (1 + rate) ** -t, 0, years)[0]


def close(row, name, exact):
    reach = row[f"{name}_high"] - row[name]
    return abs(row[name] - exact) <= 2.2 * reach and reach < 800


@pytest.mark.parametrize(("costs", "real_rate"), [({}, 0), ({"discount_rate": "10.25%", "inflation": "5%"}, 0.05)])
def test_unlike_vehicles_rank_as_by_hand(trucks, costs, real_rate):
    found = keeping(trucks.edit({"costs": costs}), seed=1).set_index("vehicle")
    savings = {}
    for name, (age, factor) in VEHICLES.items():
        stays = [
            yearly_cost(age, factor, years, real_rate) for years in (1, 2, 4, 6, 8) if years == 1 or age + years < 10
        ]
        replace = yearly_cost(0, factor, 8, real_rate)
        savings[name] = min(stays) - replace
        exact = {"keep": stays[0], "stay": min(stays), "replace": replace, "saving": savings[name]}
        assert all(close(found.loc[name], column, value) for column, value in exact.items())
    assert list(found.index) == sorted(savings, key=savings.get, reverse=True)


def test_a_young_vehicle_is_not_sold_for_losing_value_fast(trucks):
    young = keeping(trucks.edit({"fleet.truck.price": 400_000}), seed=1).set_index("vehicle").loc["young"]
    assert young["keep_low"] > young["replace_high"]
    assert young["saving_high"] < 0


def test_the_successor_is_the_type_that_would_be_bought_today(trucks):
    electric = {"vehicles": 0, "duties_of": "truck", "price": 90_000, "retire_at": "10 years", "elements": ["cell"]}
    changes = {"fleet.electric": electric, "fleet.truck.elements": ["wear"], "elements.cell": {"life": "99 years"}}
    changes |= {"fleet.truck.successor": {"type": "electric", "from": "2027-01-01"}}
    assert keeping(trucks.edit(changes), seed=1)["replace"].tolist() == pytest.approx([9000] * 4)
    assert set(keeping(trucks.edit(changes | {"start": "2026-12-01"}), seed=1)["successor"]) == {"truck"}


def test_with_no_age_limit_a_successor_has_about_its_cheapest_life(trucks):
    found = keeping(trucks.edit({"fleet.truck.retire_at": None}), seed=1).set_index("vehicle")
    least = min(yearly_cost(0, 1, years) for years in range(1, 30))
    assert math.isclose(found["replace"]["old"], least, rel_tol=0.02)


def test_a_fleet_with_no_prices_has_no_rows(tmp_path):
    (tmp_path / "vans.csv").write_text("vehicle,age (years)\nA,3\n", encoding="utf-8")
    fleet = {"van": {"roster": str(tmp_path / "vans.csv")}}
    assert keeping(fleetrel.Scenario(horizon="1 year", fleet=fleet, elements={"part": {"life": "1 year"}}), 1).empty


def test_the_doubt_in_a_fit_widens_each_cost_and_partly_cancels_in_the_saving(trucks):
    """Repairs cost 19,000 next year at the age of 9, and 8,000 a year over a new truck's life, each ± 20%."""
    fitted = trucks.edit({"elements.wear.uncertainty": {"errors": {"repair.price": 0.2}}})
    old = keeping(fitted, seed=1).set_index("vehicle").loc["old"]
    for name, repairs in {"keep": 19_000, "replace": 8000, "saving": 11_000}.items():
        assert old[f"{name}_high"] - old[name] == pytest.approx(stats.t(9).ppf(0.975) * 0.2 * repairs, rel=0.15)
