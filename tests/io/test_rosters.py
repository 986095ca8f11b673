"""Rosters as people keep them."""

import pytest

from fleetrel.scenario.roster_table import read_roster


@pytest.fixture
def roster(tmp_path):
    def read(text):
        (tmp_path / "roster.csv").write_text(text, encoding="utf-8")
        return read_roster(tmp_path / "roster.csv")

    return read


def test_each_clock_is_kept(roster):
    header = "vehicle,age (years),odometer (km),hour meter (h),year,pump fitted at (h)\n"
    listed = roster(header + "A,13.5,250,90,2013,60\nB,9,,,2018,\n")
    first, second = listed.vehicles
    assert [age.value for age in first.ages.values()] == [250, 90, 13.5 * 8760]
    assert (first.age.value, first.since["pump"].value, second.age.value) == (250, 30, 9 * 8760)
    assert listed.unused == ("year",)


@pytest.mark.parametrize(
    "label",
    ["3 vehicles", "3 loaders", "Total: 3", "Total (3 buses)", "Vehicles: 3", "All vehicles", "Всего 3 автобуса"],
)
def test_a_closing_count_is_no_vehicle(roster, label):
    listed = roster(f"vehicle,odometer (km)\nA,100\nB,200\nC,138\n{label},438\n")
    assert [vehicle.name for vehicle in listed.vehicles] == ["A", "B", "C"]


@pytest.mark.parametrize("names", [["Bus 1", "Bus 4", "Bus 2"], ["7 tonner", "5 tonner", "2 tonner"]])
def test_a_name_with_a_number_is_a_vehicle(roster, names):
    listed = roster("vehicle,odometer (km)\n" + "".join(f"{name},100\n" for name in names))
    assert [vehicle.name for vehicle in listed.vehicles] == names


@pytest.mark.parametrize(
    "header", ["Автобус / vehicle,Пробег (км) / odometer (km)", "vehicle,odometer (km)\nАвтобус,Пробег (км)"]
)
def test_a_header_in_two_languages(roster, header):
    [listed] = roster(f"{header}\nA,100\n").vehicles
    assert (listed.name, listed.age.value) == ("A", 100)


def test_a_column_with_no_unit_takes_the_odometers_though_the_first_is_blank(roster):
    listed = roster("vehicle,odometer (km),age (years),pump age\nA,,9,5\nB,100,1,\n")
    assert listed.vehicles[0].since["pump"].unit.name == "km"


def test_a_row_of_units_is_no_vehicle(roster):
    assert len(roster("vehicle,odometer (km)\n,km\nA,100\n").vehicles) == 1
