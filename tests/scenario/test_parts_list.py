"""A parts list as it stands becomes a scenario's elements and systems."""

import datetime as dt
import random

import openpyxl
import pytest

import fleetrel
from fleetrel import InputError, Scenario
from fleetrel.cli import main
from fleetrel.scenario import paths
from fleetrel.scenario.yaml_text import to_yaml

HEADER = "LRU,Subsystem,Qty,MTBF,Unit,Unit price,MTTR (h)"
ROWS = ["motor,traction,4,900000,km,1250,2.5", "fan,air,2,40000,h,80,1"]
COLUMNS = {"count": "Qty", "life.exponential.mean": ["MTBF", "Unit"], "new.price": "Unit price", "new.time": "MTTR (h)"}
KEY = {"file": "parts.csv", "name": "LRU", "columns": COLUMNS}
FLEET = {"horizon": "1 year", "fleet": {"tram": {"distance_per_day": "200 km", "runs": "always"}}}
ELEMENTS = {
    "motor": {"count": 4, "life": {"exponential": {"mean": "900000 km"}}, "new": {"price": 1250, "time": "2.5 h"}},
    "fan": {"count": 2, "life": {"exponential": {"mean": "40000 h"}}, "new": {"price": 80, "time": "1 h"}},
}


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(lines=(HEADER, *ROWS), key=None, set=None, **keys):
        (tmp_path / "parts.csv").write_text("\n".join(lines), encoding="utf-8")
        text = to_yaml(FLEET | {"parts_list": KEY | (key or {})} | keys)
        (tmp_path / "tram.yaml").write_text(text, encoding="utf-8")
        return fleetrel.load("tram.yaml", set)

    return load


def test_the_scenario_holds_the_elements_themselves(load):
    assert load().document == Scenario(**FLEET, parts_list=KEY).document == FLEET | {"elements": ELEMENTS}


@pytest.mark.parametrize(
    ("lines", "columns"),
    [
        (["FMECA of the tram", "", HEADER.lower(), ROWS[0], "", ROWS[1], "Total,,6,,,1330,"], {}),
        ([HEADER.replace(",", ";"), "motor;traction;4;900.000;km;1.250,00;2,5", "fan;air;2;40.000;h;80,00;1"], {}),
        ([HEADER, 'motor,traction,4,"900 000 km",,1250,2:30', "fan,air,2,40000 h,km,80,1"], {}),
        ([HEADER.replace("MTTR (h)", "mttr_h"), *ROWS], {"new.time": "mttr_h"}),
        ([HEADER.replace("MTTR (h)", "mttr"), *ROWS], {"new.time": None, "new.time (h)": "mttr"}),
    ],
)
def test_as_people_save_it(load, lines, columns):
    key = {"columns": {path: header for path, header in (COLUMNS | columns).items() if header}}
    assert load(lines, key).document["elements"] == ELEMENTS


def test_a_failure_rate_takes_its_headers_unit(load):
    key = {"columns": {"life.exponential.rate": "Rate (per million h)"}}
    assert load(["LRU,Rate (per million h)", "fan,25"], key).elements["fan"].life.mean == pytest.approx(40_000)


def test_a_sheet_of_the_scenarios_own_workbook(tmp_path):
    book = openpyxl.Workbook()
    settings = [["key", "value"], ["horizon", "1 year"], ["parts_list.sheet", "FMECA"], ["parts_list.name", "LRU"]]
    settings += [[f"parts_list.columns.{path}", str(header).replace("'", "")] for path, header in COLUMNS.items()]
    parts = [HEADER.split(","), ["motor", "traction", 4, 9e5, "km", 1250, dt.time(2, 30)], ROWS[1].split(",")]
    sheets = {
        "settings": settings,
        "fleet": [["name", "distance_per_day", "runs"], ["tram", "200 km", "always"]],
        "FMECA": parts,
    }
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "tram.xlsx")
    assert fleetrel.load(tmp_path / "tram.xlsx").document["elements"] == ELEMENTS
    book["FMECA"].merge_cells("A2:A3")
    book.save(tmp_path / "tram.xlsx")
    with pytest.raises(InputError, match="'FMECA', line 3, column 'LRU': 'motor' is on line 2 too"):
        fleetrel.load(tmp_path / "tram.xlsx")


def test_each_fills_in_and_elements_change_key_by_key(load):
    weibull = {"weibull": {"mean": "5 h", "shape": 2}}
    key = {"each": {"effect": "road_call", "new.lead_time": "1 week", "new": {"lead_time": "2 weeks", "price": 7}}}
    own = {"motor": {"life": weibull, "new": {"stock": 1}}, "horn": {"life": weibull}}
    elements = load([HEADER, ROWS[0], "fan,air,2,40000,h,,1"], key, elements=own).document["elements"]
    assert list(elements) == ["motor", "fan", "horn"]
    new = {"price": 1250, "time": "2.5 h", "lead_time": "2 weeks", "stock": 1}
    assert elements["motor"] == {"effect": "road_call", "count": 4, "life": weibull, "new": new}
    assert elements["fan"]["new"]["price"] == 7
    assert elements["horn"] == own["horn"]


def test_each_may_give_part_of_a_law(load):
    key = {"columns": {"life.weibull.mean": ["MTBF", "Unit"]}, "each": {"life.weibull.shape": 2}}
    assert load(key=key).document["elements"]["fan"] == {"life": {"weibull": {"shape": 2, "mean": "40000 h"}}}


def test_changes_reach_the_key_and_its_elements(load):
    scenario = load(set={"elements.*.new.lead_time": "6 weeks", "parts_list.each.effect": "deferred"})
    assert {(part.effect, part.new.lead_time.mean) for part in scenario.elements.values()} == {("deferred", 6 * 168)}
    with pytest.raises(InputError, match="it has been read already"):
        scenario.vary({"parts_list.each.effect": "stop"})


def test_a_column_groups_the_elements_but_for_those_that_a_system_names(load):
    rows = [HEADER, *ROWS, "inverter,Traction ,2,50000,h,900,1", "horn,,1,50000,h,9,1"]
    systems = load(rows, {"system": "Subsystem"}, systems={"cooling": {"of": "fan"}}).document["systems"]
    assert systems == {"cooling": {"of": "fan"}, "traction": {"of": ["motor", "inverter"]}}


def test_a_count_is_for_the_whole_vehicle(load):
    systems = {"traction": {"count": 2, "needed": 1}, "drive": {"of": "traction", "count": 2}}
    key = {"system": "Subsystem"}
    scenario = load(key=key, systems=systems)
    assert (scenario.elements["motor"].count, scenario.positions("motor")) == (1, 4)
    assert load(key=key, set={"systems.traction.count": 2}).positions("motor") == 4
    assert load(key=key, systems=systems, elements={"motor": {"count": 3}}).positions("motor") == 12
    assert load(key=key, systems=systems, set={"elements.motor.count": 3}).positions("motor") == 12
    with pytest.raises(InputError, match=r"line 2, column 'Qty': .* 4 on a vehicle can't be divided among the 3"):
        load(key=key, systems={"traction": {"count": 3}})


@pytest.mark.parametrize("cells", ["90000,door cycles", "90000 door cycles,"])
def test_a_life_in_a_unit_of_the_fleets_own(load, cells):
    fleet = {"tram": FLEET["fleet"]["tram"] | {"usage": {"door cycles": "3 per km"}}}
    assert load([HEADER, f"door,doors,2,{cells},80,1"], fleet=fleet).elements["door"].life.mean == 90_000


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("motor,air,2,40000,h,80,1", "line 3, column 'LRU': 'motor' is on line 2 too"),
        (",air,2,40000,h,80,1", "line 3, column 'LRU': an empty cell is no name"),
        ("fan,air,2,,h,80,1", "line 3, column 'MTBF': elements.fan.life.exponential.mean: this cell is blank"),
        ("fan,air,2,40000,h,n/a,1", "line 3, column 'Unit price': .* this cell is blank"),
        ("fan,air,2,40000,h,80,", r"line 3, column 'MTTR \(h\)': .* this cell is blank"),
        ("fan,air,2,40000,,80,1", "line 3, column 'MTBF': .* needs a unit"),
        ("fan,air,2.5,40000,h,80,1", "line 3, column 'Qty': .* whole number"),
        ("fan,air,2,soon,h,80,1", "line 3, column 'MTBF': 'soon' is not a number"),
    ],
)
def test_an_error_names_its_row_and_column(load, row, message):
    with pytest.raises(InputError, match=message):
        load([HEADER, ROWS[0], row])


@pytest.mark.parametrize(
    ("key", "message"),
    [
        ({"name": "LRUs"}, "tram.yaml:.*parts_list.name: .* did you mean 'LRU'"),
        ({"columns": {"lief": "MTBF"}}, "parts_list.columns.lief: .* did you mean 'life'"),
        ({"columns": {"new.time (days)": "MTTR (h)"}}, "this is in days, but its column is"),
        ({"each": {"effect": "bang"}}, "tram.yaml:.*elements.motor.effect"),
        ({"file": "none.csv"}, "parts_list.file: can't read"),
    ],
)
def test_a_mistake_in_the_key(load, key, message):
    with pytest.raises(InputError, match=message):
        load(key=key)


@pytest.mark.parametrize("rows", [0, 1001])
def test_the_limit_on_rows(load, rows):
    with pytest.raises(InputError, match=f"{rows:,} rows of parts"):
        load([HEADER, *(f"part {number},air,2,40000,h,80,1" for number in range(rows))])


def test_check_has_one_table_and_names_the_parts_that_always_wait(load, capsys):
    rows = [f"part {number},air,2,40000,h,80,1" for number in range(30)]
    load([HEADER, *rows], {"each": {"new.lead_time": "3 weeks"}}, elements={"part 0": {"new": {"stock": 1}}})
    assert main(["check", "tram.yaml"]) == 0
    said = " ".join(capsys.readouterr().out.split())
    assert "part 29 2 40,000 h stop new 80 1 h 3 weeks" in said
    assert "no stock, so every job waits for an order: part 1, part 2," in said


def test_any_list_gives_a_scenario_or_an_input_error(load):
    odd = ["", "-", "0", "-1", "1e999", "never", "5%", "€3", '"', "1,2", "1.000", "*", "a.b", "Total", "#REF!", "km"]
    keys = [None, 1, "x", [], ["Qty"] * 3, {}, {"a": 1}, "Qty", "Unit", {"life": 1}, {"new": "Qty", "new.price": "Qty"}]
    places = ["parts_list", "elements", "elements.fan", "systems", "systems.air"]
    places += [f"parts_list.{key}" for key in ("file", "sheet", "name", "system", "columns", "each")]
    chance, outcomes = random.Random(1), set()
    for _ in range(100):
        rows = [line.split(",") for line in (HEADER, *ROWS)]
        chance.choice(rows)[chance.randrange(7)] = chance.choice(odd)
        changes = {chance.choice(places): chance.choice(keys)} if chance.random() < 0.5 else {}
        try:
            written = paths.changed({"parts_list": KEY}, changes)
            outcomes.add(type(load([",".join(row) for row in rows], **written)))
        except InputError:
            outcomes.add(InputError)
    assert outcomes == {Scenario, InputError}
