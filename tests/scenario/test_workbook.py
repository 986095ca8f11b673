"""A workbook is a scenario: the same document in another shape."""

import datetime as dt
import random
import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter

import fleetrel
from fleetrel import InputError, Scenario
from fleetrel.cli import main
from fleetrel.scenario import describe, paths
from fleetrel.scenario.files import read_file
from generated import generated_scenario
from support import SCENARIOS

HERE = Path(__file__).parent
SHIPPED = sorted([*SCENARIOS.rglob("*.yaml"), *SCENARIOS.glob("how-to/*.xlsx")])
CASES = sorted((HERE.parent / "model/cases").rglob("*.yaml"))
PUMP = {"life": {"weibull": {"mean": "9000 km", "shape": 2.5}}, "new": {"price": 1250, "time": "1.5 h"}}
WRITTEN = {
    "horizon": "2 years",
    "costs": {"discount_rate": "5%"},
    "fleet": {"van": {"vehicles": 3, "distance_per_day": "100 km"}},
    "elements": {"pump": PUMP},
    "strategies": {"early": {"elements.pump.replace_at": "5000 km", "costs.discount_rate": None}},
}
HEADER = ["name", "life.weibull.mean (km)", "life.weibull.shape", "new.price", "new.time"]
ROW = ["pump", 9000, 2.5, 1250, "1.5 h"]
CHANGES = [["early", "elements.pump.replace_at", "5000 km"], ["early", "costs.discount_rate", "null"]]
SHEETS = {
    "settings": [["key", "value"], ["horizon", "2 years"], ["costs.discount_rate", "5%"]],
    "fleet": [["name", "vehicles", "distance_per_day"], ["van", 3, "100 km"]],
    "elements": [HEADER, ROW],
    "strategies": [["strategy", "path", "value"], *CHANGES],
}


@pytest.fixture
def saved(tmp_path):
    """Writes SHEETS with some replaced, or removed by None. A pair is a value and its number format."""

    def save(**changes):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in (SHEETS | changes).items():
            sheet = book.create_sheet(title) if rows is not None else None
            for row, cells in enumerate(rows or (), start=1):
                for column, cell in enumerate(cells, start=1):
                    value, shown = cell if isinstance(cell, tuple) else (cell, None)
                    written = sheet.cell(row, column, value)
                    written.number_format = shown or written.number_format
        book.save(tmp_path / "depot.xlsx")
        return tmp_path / "depot.xlsx"

    return save


def understood(scenario):
    """All that `check` says, but for paths that depend on where the file is."""
    scenario = scenario.edit({"records.file": None, "records.roster": None}) if scenario.records else scenario
    strategies = [describe.inputs(scenario.strategy(name)) for name in scenario.strategies]
    return sorted(describe.inputs(scenario)), sorted(describe.laws(scenario)), strategies


def events(scenario):
    return fleetrel.trace(scenario.edit({"horizon": "30 days", "timeline_step": None}), engine="simpy")


@pytest.mark.slow
@pytest.mark.parametrize("file", SHIPPED + CASES, ids=lambda file: f"{file.parent.name}/{file.stem}")
def test_every_scenario_goes_to_a_workbook_and_back(file, tmp_path):
    scenario = fleetrel.load(file)
    as_workbook = fleetrel.load(scenario.write(tmp_path / f"{file.stem}.xlsx"))
    back = fleetrel.load(as_workbook.write(tmp_path / f"{file.stem}.yaml"))
    assert understood(as_workbook) == understood(back) == understood(scenario)
    if file in SHIPPED:
        assert events(back).equals(events(scenario))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(1000, 1015))
def test_a_generated_scenario_has_the_same_events_from_a_workbook(seed, tmp_path):
    scenario = generated_scenario(seed).history
    read = fleetrel.load(scenario.write(tmp_path / "generated.xlsx"))
    assert fleetrel.trace(read, engine="simpy").equals(fleetrel.trace(scenario, engine="simpy"))


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"elements": [["Parts of the van"], ["As of", dt.date(2026, 1, 1)], [], HEADER, [], ROW]},
        {"elements": [[None, *HEADER], [None, *ROW]]},
        {"elements": [[None, *HEADER[1:]], ROW]},
        {"elements": [HEADER[::-1], ROW[::-1]]},
        {"elements": None, "Elements ": [["Part", "Life.Weibull.Mean [KM]", *map(str.upper, HEADER[2:])], ROW]},
        {"elements": [HEADER, ["pump ", "9 000", "2,5", "1.250,00", "1,5\u00a0h"]]},
        {"elements": [HEADER, ["pump", "9,000 km", "2.5", "$1,250.00", "1.5 h"]]},
        {"elements": [HEADER, ["pump", 9000.000000000002, 2.5, 1250, dt.time(1, 30)]]},
        {"elements": [HEADER, [*ROW[:4], "PT01H30M00S"]]},  # as a long time comes from an ods file
        {"elements": [[*HEADER, "Notes", "count"], [*ROW, "#REF!"], [*[None] * 5, "ask the stores"]]},
        {
            "elements": [
                ["name", "life", "new"],
                ["pump", "{weibull: {mean: 9000 km, shape: 2.5}}", "{price: 1250, time: 1.5 h}"],
            ]
        },
        {
            "settings": [
                ["Setting", "Value"],
                ["Horizon (years)", 2],
                ["costs.discount rate", (0.05, "0.0%")],
                ["start"],
            ]
        },
        {"settings": [["key", "value"], ["horizon", "2 years"], ["costs.discount_rate (%)", (0.05, "0%")]]},
        {"settings": [["key", "value"], ["horizon", "2 years"], ["costs.discount_rate (%)", (5, '0"%"')]]},
        {
            "strategies": [
                ["Strategy", "Path", "Value"],
                ["early", "Elements.pump.Replace at (km)", 5000],
                [None, *CHANGES[1][1:]],
            ]
        },
        {"Notes": [["anything", 1]], "Sheet1": [["=1/0"]]},
    ],
)
def test_as_people_type_it(saved, changes):
    typed, clean = fleetrel.load(saved(**changes)), Scenario(**WRITTEN)
    assert understood(typed) == understood(clean)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"elements": [HEADER, [*ROW[:4], 1.5]]}, "'elements', cell E2: elements.pump.new.time: '1.5' needs a unit"),
        ({"elements": [HEADER, [*ROW[:3], "#N/A"]]}, "cell D2: .* had no value"),
        ({"elements": [HEADER, [*ROW[:3], "=1+1"]]}, "cell D2: .* never calculated"),
        ({"elements": [HEADER, [*ROW[:3], (0.1, "0%")]]}, "cell D2: elements.pump.new.price: '10%'"),
        ({"elements": [HEADER, ["pump", "9.000", 2.5, 12.5]]}, "cell B2: .* could mean 9000 or 9"),
        ({"elements": [HEADER, ["pump", None, None, 5]]}, "cell B2: elements.pump.life: this key is required"),
        ({"elements": [[*HEADER, "new.prise"], ROW]}, "cell F1: .* did you mean 'price'"),
        ({"elements": [[*HEADER, "new.price"], [*ROW, 3]]}, "cell F2: .* given in cell D2"),
        ({"elements": [[*HEADER, "life"], [*ROW, "5 h"]]}, "cell F2: .* given in cell B2"),
        ({"elements": [HEADER, [*ROW, 7]]}, "cell F2: .* no header"),
        ({"elements": [HEADER, ROW, ROW]}, "cell A3: 'pump' is on row 2 too"),
        ({"elements": [HEADER, ROW, [None, 1]]}, "cell A3: .* needs a name"),
        ({"elements": [["fan", *ROW[1:]], HEADER, ROW]}, "cell A1: move this row below the headers"),
        ({"elements": [HEADER[1:], ROW[1:]]}, "cell A1: the first column must hold the names"),
        ({"elements": [HEADER, ["pump", "[9000"]]}, "cell B2: .* isn't valid YAML"),
        ({"fleet": [*SHEETS["fleet"], ["Total", 3]]}, "'fleet', cell A3: .* row of totals"),
        ({"fleet": [*SHEETS["fleet"], ["Checked in May"]]}, "'fleet', cell A3: .* has no values"),
        ({"settings": [["horizon", "2 years"]]}, "'settings', cell A1: this sheet needs the headers key, value"),
        ({"settings": [["key", "value", "unit"], ["horizon", 2, "years"]]}, "'settings', cell C1"),
        ({"settings": [["key", "value"], ["horizon"]]}, "'settings', cell B2: horizon: this key is required"),
        ({"strategies": [SHEETS["strategies"][0], CHANGES[0][:2]]}, "cell C2: give the new value, or null"),
        ({"strategies": [SHEETS["strategies"][0], ["x", "elements.pomp.count", 2]]}, "cell C2: .* did you mean 'pump'"),
        ({"strategies": None, "Strategy": SHEETS["strategies"]}, "sheet 'Strategy': .* name it strategies"),
        ({"Workshop": [["bays", 2]]}, "sheet 'Workshop': .* workshop"),
    ],
)
def test_an_error_names_its_cell(saved, changes, message):
    with pytest.raises(InputError, match=message):
        fleetrel.load(saved(**changes))


def test_stored_numbers_and_dates_have_one_reading(saved):
    file = saved(
        settings=[*SHEETS["settings"], ["start", dt.date(2027, 3, 4)], ["name", "[draft] Depot: #2"]],
        elements=[HEADER, ["pump", 9.125, 2.5, 1.125], [7550, 100, 1]],
        services=[["name", "dates"], ["tyres", dt.date(2026, 4, 1)]],
    )
    scenario = fleetrel.load(file)
    assert (scenario.start, scenario.name) == (dt.date(2027, 3, 4), "[draft] Depot: #2")
    assert list(scenario.elements) == ["pump", "7550"]
    assert scenario.elements["pump"].life.mean == pytest.approx(9.125)
    assert scenario.elements["pump"].new.price == 1.125
    assert scenario.document["services"]["tyres"]["dates"] == "1 Apr"


def test_other_sheets_are_named_unless_they_are_a_roster_or_notes(saved, tmp_path):
    fleet = [["name", "distance_per_day", "roster"], ["van", "100 km", "Vans"]]
    file = saved(fleet=fleet, vans=[["vehicle", "odometer (km)"], ["a", 10], ["b", 20]], notes=[[1]], old=[[1]])
    scenario = fleetrel.load(file)
    assert scenario.assumptions == ("These sheets of depot.xlsx are not read: old.",)
    for copy in ("elsewhere/copy.yaml", "elsewhere/copy.xlsx"):
        assert fleetrel.load(scenario.write(tmp_path / copy)).sizes == scenario.sizes == {"van": 2}


def test_a_strategys_roster_is_found_from_another_folder(saved, tmp_path):
    (tmp_path / "new.csv").write_text("vehicle,odometer (km)\na,10\n", encoding="utf-8")
    file = saved(strategies=[SHEETS["strategies"][0], ["newer", "fleet.van.roster", "new.csv"]])
    copy = fleetrel.load(fleetrel.load(file).write(tmp_path / "elsewhere/copy.xlsx"))
    assert copy.strategies["newer"] == {"fleet.van.roster": "../new.csv"}


@pytest.mark.parametrize(
    "name", ["=1+1", "@SUM(A1)", "007", "null", "[a]", '"q"', "No. 2", "a, b: c", "1,250", "_x000A_"]
)
def test_text_stays_text(name, tmp_path):
    service = {"every": "1 year", "replaces": name, "inspects": {name: 1}}
    changes = {f"elements.{name}.count": 2}
    written = {"name": name, "elements": {name: PUMP}, "services": {name: service}, "strategies": {name: changes}}
    scenario = Scenario(**WRITTEN | written)
    file = scenario.write(tmp_path / "depot.xlsx")
    assert understood(read := fleetrel.load(file)) == understood(scenario)
    assert read.name == name
    assert not any(cell.data_type == "f" for sheet in openpyxl.load_workbook(file) for row in sheet for cell in row)


def test_what_a_workbook_cannot_hold_is_refused(tmp_path):
    with pytest.raises(InputError, match="can't hold"):
        Scenario(**WRITTEN | {"fleet": {" van": WRITTEN["fleet"]["van"]}}).write(tmp_path / "depot.xlsx")
    with pytest.raises(InputError, match="workbooks are written as"):
        Scenario(**WRITTEN).write(tmp_path / "depot.ods")
    assert not list(tmp_path.iterdir())


def test_new_and_convert_replace_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line in ("new a.xlsx", "new a.yaml", "convert a.xlsx b.yaml", "convert a.yaml b.xlsx"):
        assert main(line.split()) == 0
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    assert all(understood(fleetrel.load(file)) == understood(fleetrel.load("a.yaml")) for file in before)
    for line in ("new a.xlsx", "convert a.yaml a.xlsx", "convert a.xlsx a.yaml", "run a.xlsx --report b.xlsx"):
        assert main(line.split()) == 2
    with pytest.raises(InputError, match=r"already exists|read as an input"):
        Scenario(**WRITTEN).write("b.xlsx")
    assert before == {file: file.read_bytes() for file in tmp_path.iterdir()}
    sheet = openpyxl.load_workbook("a.xlsx")["elements"]
    assert all(cell.comment for cell in sheet[1])
    assert any("road_call" in choices.formula1 for choices in sheet.data_validations.dataValidation)


@pytest.mark.parametrize("name", ["libreoffice.xlsx", "libreoffice.ods"])
def test_saved_again_by_libreoffice(name):
    """The workbook of SHEETS, with a percentage, a time, a formula and a merged cell."""
    assert understood(fleetrel.load(HERE / "files" / name)) == understood(Scenario(**WRITTEN))


def test_yaml_needs_no_pandas():
    code = f"import sys, fleetrel; fleetrel.load({str(SCENARIOS / 'one-pump.yaml')!r}); print('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.strip() == "False"


def test_limits(saved):
    with pytest.raises(InputError, match="cell A1002: the limit is 1,000 entries"):
        fleetrel.load(saved(elements=[HEADER[:2], *([f"p{number}", 1] for number in range(1001))]))
    with pytest.raises(InputError, match="past the limits"):
        fleetrel.load(saved(elements=[HEADER[:2], *([f"p{number}", "x" * 30_000] for number in range(40))]))
    with xlsxwriter.Workbook(file := saved()) as book:
        book.add_worksheet("notes").write_column(0, 0, ["x" * 30_000] * 2000)
    with pytest.raises(InputError, match="text written out"):
        fleetrel.load(file)
    with pytest.raises(InputError, match="last row and column"):
        fleetrel.load(saved(notes=[*[[]] * 200_000, [1]]))


def test_rows_that_are_only_formatted_do_not_count(saved):
    book = openpyxl.load_workbook(file := saved())
    book["elements"]["A1048576"].number_format = "0.00"
    book.save(file)
    assert paths.lookup(read_file(file)[0], "elements.pump") == PUMP


ODD = [
    None,
    "",
    " ",
    0,
    -1,
    1e300,
    0.5,
    True,
    "null",
    "{}",
    "[]",
    "{a: [1, {b}]}",
    "[[",
    '""',
    "&a [*a]",
    "*",
    ".",
    "1,250",
]
ODD += [
    "name",
    "key",
    "notes",
    "life",
    "fleet",
    "fleet.van",
    "elements.*",
    "strategies.x",
    "parts_list",
    "(km)",
    "a (b)",
]
ODD += ["fleet.van.roster", "parts_list.sheet", "roster", dt.date(2020, 1, 1), dt.time(1), (1, "0%"), "#REF!", "=A1"]


def test_any_cells_give_a_scenario_or_an_input_error(saved):
    chance, outcomes = random.Random(1), set()
    for _ in range(100):
        sheets = {title: [[*row, None] for row in [*rows, [None] * len(rows[0])]] for title, rows in SHEETS.items()}
        for _ in range(chance.randint(1, 3)):
            row = chance.choice(sheets[chance.choice(list(sheets))])
            row[chance.randrange(len(row) - (chance.random() < 0.9))] = chance.choice(ODD)
        try:
            outcomes.add(type(fleetrel.load(saved(**sheets))))
        except InputError:
            outcomes.add(InputError)
    assert outcomes == {Scenario, InputError}


def test_a_damaged_workbook_is_refused(saved, tmp_path):
    chance = random.Random(1)
    with zipfile.ZipFile(saved()) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    for cut in [name for name in members if "workbook.xml" in name or "worksheets" in name or "styles" in name]:
        with zipfile.ZipFile(tmp_path / "cut.xlsx", "w") as archive:
            for name, data in members.items():
                archive.writestr(name, data[: chance.randrange(len(data) // 2)] if name == cut else data)
        with pytest.raises(InputError):
            fleetrel.load(tmp_path / "cut.xlsx")
