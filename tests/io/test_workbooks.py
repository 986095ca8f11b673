"""Cells that only a workbook has: errors, formulas, durations and merged cells."""

import zipfile
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter

import fleetrel
from fleetrel import InputError
from fleetrel.io.tables import SMALL, read_table


def test_an_error_cell_is_not_a_blank():
    with pytest.raises(InputError, match="column 'entry_km': '#REF!'"):
        fleetrel.fit(Path(__file__).with_name("error-cells.xlsx"), life="km", failed="failed", entry="entry_km")


@pytest.mark.parametrize(("cell", "shown"), [("#N/A", "#N/A"), ("#DIV/0!", "#DIV/0!"), ("=A2*2", "#UNCALCULATED!")])
@pytest.mark.parametrize("kind", ["text", "numbers", "dates", "flags"])
def test_a_cell_with_no_value_is_refused_only_where_it_is_read(cell, shown, kind, tmp_path):
    book = openpyxl.Workbook()
    for row in (["km", "x"], [5, cell]):
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    table = read_table(tmp_path / "t.xlsx")
    assert table.numbers("km").tolist() == [5]
    with pytest.raises(InputError, match=f"line 2, column 'x': '{shown}'"):
        getattr(table, kind)("x")


def test_a_formula_is_refused_unless_it_was_calculated(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:  # as pandas writes it: 0, until it is opened
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["km", "bare", "given"])
        sheet.write_row("A2", [5, "=A2*2"])
        sheet.write_formula("C2", "=A2*3", value=15)
    table = read_table(tmp_path / "t.xlsx")
    assert table.numbers("given").tolist() == [15]
    with pytest.raises(InputError, match=r"line 2, column 'bare'.*never calculated"):
        table.numbers("bare", unreadable=[])


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ('<c r="B2"><f t="shared" si="0"/></c>', None),
        ('<c r="B2" t="n"><f t="shared" ref="B2:B3" si="0">A2*2</f><v></v></c>', None),
        ('<c s="0" r="B2" t="str"><f>A2*2</f></c>', None),
        ('<c r="B2"><f>A2*0</f><v>0</v></c>', "0"),
        ('<c r="B2" t="str"><f>""</f><v></v></c>', ""),
    ],
)
def test_formulas_as_other_programs_save_them(written, value, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "plain.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["km", "x"])
        sheet.write_row("A2", [5, 7])
    with zipfile.ZipFile(tmp_path / "plain.xlsx") as plain, zipfile.ZipFile(tmp_path / "t.xlsx", "w") as edited:
        for name in plain.namelist():
            text = plain.read(name).decode().replace(' fullCalcOnLoad="1"', "")
            edited.writestr(name, text.replace('<c r="B2"><v>7</v></c>', written))
    table = read_table(tmp_path / "t.xlsx")
    if value is None:
        with pytest.raises(InputError, match="never calculated"):
            table.text("x")
    else:
        assert table.text("x").tolist() == [value]


def test_a_hidden_sheet_is_read_only_if_named_and_hidden_rows_get_a_note(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        shown, hidden = book.add_worksheet("data"), book.add_worksheet("old")
        shown.write_column("A1", ["km", 1000, 2000, 3000])
        shown.set_row(2, options={"hidden": True})
        hidden.write_column("A1", ["km", 5])
        hidden.write_column("B1", ["failed", 1])
        hidden.hide()
    table = read_table(tmp_path / "t.xlsx", columns=["km", "failed"])
    assert table.numbers("km").tolist() == [1000, 2000, 3000]
    assert table.notes == ("Hidden rows of t.xlsx, sheet 'data' are read too: 1, from line 3.",)
    assert read_table(tmp_path / "t.xlsx", sheet="old").numbers("km").tolist() == [5]


def test_serial_dates_count_from_their_workbooks_epoch(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx", {"date_1904": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["date", 43860, "2024-01-31", 20240131])
        sheet.write("A5", 43860, book.add_format({"num_format": "yyyy-mm-dd"}))
    assert read_table(tmp_path / "t.xlsx").dates("date").tolist() == [datetime(2024, 1, 31)] * 4


@pytest.mark.parametrize("from_1904", [False, True])
@pytest.mark.parametrize("form", ["h:mm", "[h]:mm", "[h]:mm:ss"])
def test_duration_cells_are_hours(form, from_1904, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx", {"date_1904": from_1904}) as book:
        book.add_worksheet().write_column(0, 0, ["time", 2.5 / 24, 1, 26.5 / 24], book.add_format({"num_format": form}))
    assert read_table(tmp_path / "t.xlsx").numbers("time") == pytest.approx([2.5, 24, 26.5])


def test_merged_cells_stand_in_each_row_and_a_cost_is_counted_once(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.merge_range("A1:D1", "Depot report")
        sheet.write_row("A2", ["bus", "km", "cost", "part"])
        for cells, value in {"A3:A5": "A7", "B3:B4": 900, "C3:C4": 50}.items():
            sheet.merge_range(cells, value)
        sheet.write_column("D3", ["pad", "disc", "pump"])
    table = read_table(tmp_path / "t.xlsx")
    assert table.cells.tolist() == [["A7", 900, 25, "pad"], ["A7", 900, 25, "disc"], ["A7", "", "", "pump"]]


def ods(path, *rows):
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    spaces += ' xmlns:calcext="urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0"'
    table = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="a">{table}'
            "</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return path


def cell(text, more='office:value-type="string"'):
    return f"<table:table-cell {more}><text:p>{text}</text:p></table:table-cell>"


def test_text_that_an_ods_cell_repeats_counts_towards_the_limit(tmp_path):
    repeated = f'office:value-type="string" office:string-value="{"x" * 9000}" table:number-columns-repeated="9000"'
    with pytest.raises(InputError, match="bytes with each cell's text written out"):
        read_table(ods(tmp_path / "t.ods", cell("a"), f"<table:table-cell {repeated}/>"), most=SMALL)


def test_the_cells_of_all_sheets_count_together(tmp_path):
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet()):
        sheet["Z10"] = "last"
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(InputError, match="has 520 cells"):
        read_table(tmp_path / "t.xlsx", most=SMALL._replace(cells=519))


def test_a_cell_that_lies_outside_its_row_counts_where_it_is(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["km", "h"])
    book.save(tmp_path / "t.xlsx")
    with zipfile.ZipFile(tmp_path / "t.xlsx") as old, zipfile.ZipFile(tmp_path / "far.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b'r="B1"', b'r="B900"'))
    with pytest.raises(InputError, match="has 1,800 cells"):
        read_table(tmp_path / "far.xlsx", most=SMALL._replace(cells=1000))


def test_an_ods_file_is_read_as_an_xlsx_is(tmp_path):
    file = ods(
        tmp_path / "t.ods",
        cell("bus") + cell("hours") + cell("entry") + '<table:table-cell table:number-columns-repeated="16000"/>',
        cell("A7", 'office:value-type="string" table:number-rows-spanned="2"')
        + cell("2:30", 'office:value-type="time" office:time-value="PT02H30M00S"'),
        "<table:covered-table-cell/>"
        + cell("26:30", 'office:value-type="time" office:time-value="PT26H30M00S"')
        + cell("#REF!", 'office:value-type="string" office:string-value="" calcext:value-type="error"'),
    )
    table = read_table(file)
    assert (table.text("bus").tolist(), table.numbers("hours").tolist()) == (["A7", "A7"], [2.5, 26.5])
    with pytest.raises(InputError, match="line 3, column 'entry': '#REF!'"):
        table.numbers("entry")
