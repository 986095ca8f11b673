"""Workbooks, CSV files, and results that are saved and reopened."""

import dataclasses
import errno
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import matplotlib.style
import openpyxl
import pandas as pd
import pytest
from matplotlib.figure import Figure

import fleetrel
from support import one_part

SAVED = Path(__file__).parent / "saved"


def test_a_saved_result_reopens_whole_and_gives_the_same_report(result, tmp_path):
    reopened = fleetrel.open_result(result.save(tmp_path / "out"))
    for field in dataclasses.fields(result):
        if isinstance(frame := getattr(result, field.name), pd.DataFrame) and len(frame):
            pd.testing.assert_frame_equal(getattr(reopened, field.name), frame, check_exact=True, check_dtype=False)
    assert reopened.report(tmp_path / "b.html").read_bytes() == result.report(tmp_path / "a.html").read_bytes()


@pytest.mark.parametrize("file", sorted(SAVED.glob("*.json")), ids=lambda file: file.stem)
def test_what_each_format_version_saved_still_opens_whole(file, tmp_path):
    saved, reopened = json.loads(file.read_bytes()), fleetrel.open_result(file)
    again = json.loads(reopened.save(tmp_path / "again.json").read_bytes())
    assert saved["format"] < again["format"] or again["result"] == saved["result"]
    assert "How far to trust it" in reopened.report(tmp_path / "r.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("text", "told"),
    [('{"format": 99, "version": "9.0"}', "upgrade"), ("[1]", "isn't a whole"), ("{", "isn't a whole")],
)
def test_a_file_that_cannot_be_reopened_says_why(text, told, tmp_path):
    (tmp_path / "result.json").write_text(text)
    with pytest.raises(fleetrel.InputError, match=told):
        fleetrel.open_result(tmp_path)


def test_a_users_text_is_never_a_formula_in_a_workbook(result, tmp_path):
    book = openpyxl.load_workbook(result.report(tmp_path / "r.xlsx"))
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert any("=1+1" in str(cell.value) for cell in cells)
    formulas = [cell for cell in cells if cell.data_type == "f"]
    assert all(cell.parent.title == "prices" and "1+1" not in cell.value for cell in formulas)


def test_a_workbook_ranks_strategies_by_live_formulas_with_their_values_stored(tmp_path):
    # As written, 10 failures at 900 and 10 parts at 100. Replaced at 500 h, it takes 20 parts.
    part, early = {"life": "1000 h", "failure_cost": 900, "new": {"price": 100}}, {"elements.part.replace_at": "500 h"}
    found = fleetrel.compare(one_part(part, "10200 h", strategies={"early": early}), 2, metric="cost")
    file = found.report(tmp_path / "r.xlsx")
    formulas, values = (openpyxl.load_workbook(file, data_only=stored)["prices"] for stored in (False, True))
    assert [values[cell].value for cell in ("E3", "E4", "E5", "H3", "H4", "H5")] == [
        "early",
        2000,
        1,
        "baseline",
        1e4,
        2,
    ]
    assert [formulas[cell].value for cell in ("D8", "G8", "H8", "H5")] == [100, "=D8", "=F8*G8", "=1+(E4<H4)"]


def test_a_workbook_is_in_miles_where_the_fleet_is(tmp_path):
    part = {"life": "300 mi", "new": {"price": 50}}
    result = fleetrel.run(one_part(part, "10 days", {"distance_per_day": "100 mi"}), 2)
    sheets = pd.read_excel(result.report(tmp_path / "r.xlsx"), None, engine="openpyxl")
    summary = sheets["summary"].set_index("metric")["mean"]
    assert list(summary[["distance_mi", "cost_per_mi", "mi_between_failures"]]) == pytest.approx([1000, 0.15, 1000 / 3])
    assert list(sheets["replications"]["distance_mi"]) == pytest.approx([1000, 1000])
    assert sheets["survival"]["use"].max() == pytest.approx(300)
    assert {name for name, sheet in sheets.items() if "km" in sheet.to_csv()} <= {"covariance", "correlation"}


def test_tables_hold_real_numbers_with_units_and_defuse_formulas(results, tmp_path):
    result = results["run"]
    summary = pd.read_excel(result.report(tmp_path / "r.xlsx"), "summary", index_col="metric", engine="openpyxl")
    assert summary["mean"]["cost"] == pytest.approx(result.summary["mean"]["cost"], rel=1e-14)
    assert list(summary["unit"][["cost", "availability", "downtime_hours"]]) == ["$", "share", "h"]
    assert "'=1+1" in set(pd.read_csv(result.save(tmp_path / "out") / "elements.csv")["element"])


def test_a_full_disk_leaves_the_old_output_as_it_was(results, tmp_path, monkeypatch):
    out, write, calls = results["run"].save(tmp_path / "out"), Path.write_bytes, []
    before = {file: file.read_bytes() for file in out.iterdir()}

    def nearly_full(path, data):
        calls.append(write(path, data[:10]))
        if len(calls) == 3:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", nearly_full)
    with pytest.raises(fleetrel.InputError, match="No space left"):
        results["compare"].save(out)
    assert {file: file.read_bytes() for file in out.iterdir()} == before


@pytest.mark.parametrize("file", sorted(SAVED.glob("*.yaml")), ids=lambda file: file.stem)
def test_a_scenario_of_each_format_version_still_opens_whole(file):
    saved_with_it = fleetrel.open_result(file.with_name(file.name.replace("scenario.yaml", "run.json")))
    upgrade = {"elements.pump.new.lead_time": "0 h"}  # which a stock now needs
    assert fleetrel.load(file, set=upgrade).document == saved_with_it.scenario.document


@pytest.mark.filterwarnings("error")
def test_a_report_is_the_same_under_any_style_and_from_threads(results, tmp_path):
    result = results["compare"]
    plain = result.report(tmp_path / "plain.html").read_bytes()
    with matplotlib.style.context(["dark_background", {"font.size": 30, "savefig.bbox": "tight"}]):
        before = dict.copy(matplotlib.rcParams)
        with ThreadPoolExecutor(3) as pool:
            written = list(pool.map(result.report, [tmp_path / f"{n}.html" for n in range(3)]))
        assert dict.copy(matplotlib.rcParams) == before
    assert {file.read_bytes() for file in written} == {plain}


def test_a_chart_can_be_read_in_a_users_dark_figure(results):
    with matplotlib.style.context("dark_background"):
        ax = fleetrel.charts.costs(results["run"], ax=Figure().add_subplot())
    assert {label.get_color() for label in ax.get_yticklabels()} == {"white"}
