"""Rosters, systems and the insides of workbooks, changed at random: each gives a scenario or an input error."""

import csv
import random
import re
import zipfile
from pathlib import Path

import pytest

import fleetrel
from fleetrel import InputError, Scenario
from fleetrel.scenario import ScenarioError, describe, limits, paths

ROSTER = [
    ["vehicle", "type", "odometer (km)", "in service", "retire on", "back in (days)", "fan 1 age", "last A at"],
    ["a", "bus", "120000", "2020-01-05", "2031-01-01", "", "500 km", "119000"],
    ["b", "bus", "90000", "2021", "", "2", "", ""],
]
BUSES = {
    "horizon": "1 year",
    "start": "2027-01-01",
    "fleet": {"bus": {"distance_per_day": "200 km", "price": 9}},
    "elements": {
        "fan": {"life": "40000 km", "new": {"price": 8, "lead_time": "1 day", "stock": {"main": 2, "side": 1}}},
        "motor": {"life": "9 years"},
    },
    "systems": {"air": {"of": ["fan"], "count": 2, "needed": 1}, "all": {"of": ["air", "motor"], "at_least": 1}},
    "stores": {"main": {}, "side": {"supplied_by": "main", "transfer": "2 h"}},
    "services": {"A": {"every": "9000 km"}},
}
CELLS = ["", "-1", "0", "1e999", "9" * 400, "5%", "€3", "1,2", "2:30", "#REF!", "Total", "3 days", "2 landings", "²"]
CELLS += ["0001-01-01", "9999-12-31", "31/02/2020", "45000", "fan 9 age", "since A", "status", "down", "(km)", '"']
VALUES = [None, True, 0, 2, 1001, 1.5, "", "air", "all", "side", [], [None], ["air", "air"], {}, {"of": "all"}, {1: 2}]
IN_XML = [b"", b"0", b"-1", b"x", b"1e999", b"NaN", b"99999", b"9" * 20, b"A0", b"XFD1048576", b"B3:A1"]


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def outcomes(make, tries):
    """The kinds of thing that come of so many tries. A scenario must also go into words."""
    found = set()
    for seed in range(tries):
        try:
            scenario = make(random.Random(seed))
        except InputError:
            found.add(InputError)
        else:
            assert describe.inputs(scenario)
            assert all(describe.doubts(scenario))
            found.add(Scenario)
    return found


def with_roster(rows):
    with Path("r.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return Scenario(**paths.changed(BUSES, {"fleet.bus.roster": "r.csv"}))


def test_any_roster():
    def make(chance):
        rows = [list(row) for row in ROSTER]
        for _ in range(chance.randint(1, 2)):
            chance.choice(rows)[chance.randrange(len(rows[0]))] = chance.choice(CELLS)
        return with_roster(rows)

    assert outcomes(make, 100) == {Scenario, InputError}


def test_any_systems_and_stores():
    places = [keys for keys, _ in paths.leaves(BUSES) if {"systems", "stores", "stock"} & {*keys}]

    def make(chance):
        keys = chance.choice(places)[: chance.randint(2, 5)]
        return Scenario(**paths.changed(BUSES, {paths.dotted(keys): chance.choice(VALUES)}))

    assert outcomes(make, 200) == {Scenario, InputError}


def test_any_values_inside_a_workbook():
    with zipfile.ZipFile(Scenario(**BUSES).write("s.xlsx")) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}

    def make(chance):
        name = chance.choice([name for name in members if re.search(r"(sheet\d|workbook|styles)\.xml$", name)])
        value = chance.choice(list(re.finditer(rb'(?<=[">])[A-Z]?[\d.]+(?=["<])', members[name])))
        changed = members[name][: value.start()] + chance.choice(IN_XML) + members[name][value.end() :]
        with zipfile.ZipFile("changed.xlsx", "w") as archive:
            for member, data in (members | {name: changed}).items():
                archive.writestr(member, data)
        return fleetrel.load("changed.xlsx")

    assert outcomes(make, 50) == {Scenario, InputError}


@pytest.mark.parametrize("name", ["a\0.csv", ["r.csv"]])
@pytest.mark.parametrize("key", ["fleet.bus.roster.file", "records.file", "parts_list.file"])
def test_what_can_not_name_a_file_is_refused_at_its_key(key, name):
    with pytest.raises(ScenarioError, match=f"{key}: expected the name of a file"):
        Scenario(**paths.changed(BUSES, {key: name}))


def test_a_roster_names_only_the_positions_that_there_are():
    assert with_roster([["vehicle", "km", "fan 2 age"], ["a", 900, 5]]).rosters["bus"].subjects == ("fan 2",)
    with pytest.raises(ScenarioError, match="'fan 3', which isn't here; fan has 2 in all"):
        with_roster([["vehicle", "km", "fan 3 age"], ["a", 900, 5]])


def test_a_roster_past_the_limit_is_refused_before_its_cells_are_read(monkeypatch):
    monkeypatch.setattr(limits, "VEHICLES", 2)
    with pytest.raises(ScenarioError, match="lists 3 vehicles, and the limit is 2"):
        with_roster([["vehicle", "km"], ["a", 1], ["b", 2], ["c", "#REF!"]])


def test_the_search_for_misspelt_names_stops():
    with pytest.raises(ScenarioError, match=r"and at least 10 more$"):
        Scenario(**BUSES | {"systems": {"air": {"of": [f"fan{n}" for n in range(5000)]}}})
