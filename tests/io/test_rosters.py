"""Rosters as people keep them."""

import pytest

from fleetrel.scenario.roster import read_roster


@pytest.fixture
def roster(tmp_path):
    def read(text):
        (tmp_path / "roster.csv").write_text(text, encoding="utf-8")
        return read_roster(tmp_path / "roster.csv")

    return read


def test_each_clock_is_kept(roster):
    text = "vehicle,age (years),odometer (km),hour meter (h),year,pump fitted at (h)\n"
    listed = roster(header + "A,13.5,250,90,2013,60\nB,9,,,2018,\n")
    first, second = listed.vehicles
    assert [age.value for age in first.ages.values()] == [250, 90, 13.5 * 8760]
    assert (first.age.value, first.since["pump"].value, second.age.value) == (250, 30, 9 * 8760)
    assert listed.unused == ("year",)
