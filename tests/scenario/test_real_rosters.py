"""An export with dates, types and its own headers, read as it stands."""

import pytest

import fleetrel
from fleetrel.scenario.values.units import YEAR, Clock

EXPORT = """Asset register
EquipID,Class,InServiceDate,LTD Meter (mi),Disposal,Type,engine age (mi)
101,Diesel,2015-01-01,400000,2030-12-31,40 ft,1000
102,diesel,2020,200000,,40 ft,
201,Hybrid,2027,0,2029,60 ft,
"""
COLUMNS = {"vehicle": "EquipID", "type": "Class", "in service": "InServiceDate", "odometer": "LTD Meter (mi)"}


@pytest.fixture
def depot(tmp_path):
    def build(text=EXPORT, columns=COLUMNS | {"retire on": "Disposal"}, **changes):
        (tmp_path / "buses.csv").write_text(text, encoding="utf-8")
        roster = {"file": str(tmp_path / "buses.csv"), "columns": columns}
        fleet = {
            "diesel": {"roster": roster, "distance_per_day": "100 mi", "price": 10},
            "hybrid": {"roster": roster, "duties_of": "diesel", "price": 20, "elements": ["door"]},
        }
        elements = {"engine": {"life": "90000 mi"}, "door": {"life": "2 years"}}
        document = {"horizon": "5 years", "start": "2027-01-01", "fleet": fleet, "elements": elements}
        return fleetrel.Scenario(**fleetrel.scenario.paths.changed(document, changes))

    return build


def test_one_export_serves_every_type(depot):
    scenario = depot()
    assert scenario.sizes == {"diesel": 2, "hybrid": 1}
    listed = [vehicle for roster in scenario.rosters.values() for vehicle in roster.vehicles]
    assert [vehicle.ages[Clock.CALENDAR].value / YEAR for vehicle in listed] == pytest.approx([12, 6 + 184 / 365, 0])
    assert [vehicle.retire_in for vehicle in listed] == [4 * YEAR - 24, None, 2 * YEAR + 181 * 24]
    assert listed[0].age.value == pytest.approx(400000 * 1.609344)


def test_ages_follow_the_start(depot):
    later = depot().edit({"start": "2028-01-01"})
    assert later.rosters["diesel"].vehicles[0].ages[Clock.CALENDAR].value == 13 * YEAR


def test_a_column_can_be_ignored(depot):
    assert not depot().edit({"fleet.diesel.roster.ignore": "retire on"}).rosters["diesel"].has_retirements


def test_a_written_scenario_finds_its_export(depot, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    assert fleetrel.load(depot().write(tmp_path / "elsewhere/depot.yaml")).sizes == {"diesel": 2, "hybrid": 1}


@pytest.mark.parametrize(
    ("changes", "told"),
    [
        ({"start": None}, "needs its own, as start"),
        ({"start": "2019-01-01"}, "line 4.*after the start"),
        ({"warm_up": "1 year"}, "remove warm_up"),
        ({"fleet.hybrid.roster": None}, "give fleet.hybrid this roster too"),
        ({"fleet.diesel.price": None}, "retiring would be free"),
        ({"text": EXPORT.replace("102,diesel", "102,deisel")}, "102 the type 'deisel'"),
        ({"text": EXPORT.replace("Hybrid", "diesel")}, "no vehicle of the type hybrid"),
        ({"columns": COLUMNS | {"type": "Type"}}, "101 the type '40 ft'"),
        ({"columns": COLUMNS | {"retired": "Disposal"}}, "no use for a column 'retired'.*retire on"),
        ({"columns": COLUMNS | {"retire on": "Disposed"}}, "no column 'Disposed'.*Disposal"),
    ],
)
def test_mistakes_are_named(depot, changes, told):
    with pytest.raises(fleetrel.ScenarioError, match=told):
        depot(**changes)


def test_an_elements_name_may_hold_brackets_and_commas(depot):
    text = EXPORT.replace("engine age (mi)", '"Pump (front), left age (mi)"')
    scenario = depot(text, **{"elements.pump (front), left": {"life": "9000 mi"}})
    assert scenario.rosters["diesel"].subjects == ("pump front left",)


def test_columns_that_mean_something_else_are_left_alone(depot):
    text = "vehicle,type,in service,odometer (km)\nA,Gillig,yes,5\nB,Volvo,yes,6\n"
    roster = depot(text, {}, **{"fleet.hybrid": None}).rosters["diesel"]
    assert (len(roster.vehicles), set(roster.unused)) == (2, {"type", "in service"})
