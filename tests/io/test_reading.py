import zipfile
from datetime import datetime

import openpyxl
import pandas as pd
import pytest

from fleetrel.errors import InputError
from fleetrel.io.tables import limits, read_table

PLAIN = "bus,km\n07550,1200.5\n7550,30\n"


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "t.csv").write_bytes(text.encode(encoding))
        return tmp_path / "t.csv"

    return save


@pytest.fixture
def workbook(tmp_path):
    def save(**sheets):
        book = openpyxl.Workbook()
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "t.xlsx")
        return tmp_path / "t.xlsx"

    return save


@pytest.mark.parametrize("expected", [(), ("bus", "km")])
@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (PLAIN, [2, 3]),
        ("\ufeff" + PLAIN.replace("\n", "\r\n"), [2, 3]),
        (PLAIN.replace("\n", "\r"), [2, 3]),
        (PLAIN.replace(",", "\t"), [2, 3]),
        ("bus;km\n07550;1\xa0200,5\n7550;30", [2, 3]),
        ("sep=;\nbus;km\n07550;1.200,5\n7550;30\n", [3, 4]),
        ('Depot report\n\n Bus , KM \n"07550", "1,200.5"\n\n7550,30\n,\n', [4, 6]),
        (",bus,km,\n,07550,1200.5,\n,bus,km,\n,7550,30,\n", [2, 4]),
        ('bus,km,note\n07550,1200.5,"two\nlines"\n7550,30\n\nPrinted on Monday\n', [2, 4]),
        (PLAIN + "Total:,1230.5\n", [2, 3]),
    ],
)
def test_csv_as_people_save_it(saved, text, lines, expected):
    table = read_table(saved(text), columns=expected).without_totals()
    assert table.text("bus").tolist() == ["07550", "7550"]
    assert table.numbers("km").tolist() == [1200.5, 30]
    assert table.lines.tolist() == lines


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
def test_encodings(saved, encoding):
    table = read_table(saved("Автобус;Пробег, км;Отказ\nА12;1 234,5;да\nВ7;900;нет\n", encoding))
    assert table.columns == ("Автобус", "Пробег, км", "Отказ")
    assert table.numbers("пробег,км").tolist() == [1234.5, 900]
    assert table.flags("отказ").tolist() == [True, False]


def test_one_column_with_decimal_commas(saved):
    assert read_table(saved("hours\n1,5\n2,25\n")).numbers("hours").tolist() == [1.5, 2.25]


def test_rows_left_out_are_listed(saved):
    table = read_table(saved(PLAIN + "bus,km\nTotal,5\n\nSigned by the foreman\n")).without_totals()
    assert sorted(table.skipped) == [(4, "the header again"), (5, "a totals row"), (7, "a note below the table")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "t.csv is empty"),
        ("bus,km\n1,2\n3,4,5\n", "line 3: '5' lies past"),
        ('bus,km\n1,2\n3,"4\n5,6\n', "line 3: a quotation mark"),
        ("bus,kms\n1,2\n", "no column 'km'; did you mean 'kms'"),
        ("km,km\n1,2\n", "2 columns named 'km'"),
    ],
)
def test_broken_files_name_the_cause(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_table(saved(text), columns=["km"]).numbers("km")


def test_missing_file(tmp_path):
    with pytest.raises(InputError, match="can't read"):
        read_table(tmp_path / "absent.csv")


def test_workbook_with_notes_title_and_margin(workbook):
    rows = [[], ["Depot report"], [None, "bus", "km", "date"], [None, "07550", 1200.5, datetime(2024, 1, 2)]]
    table = read_table(workbook(notes=[["Read me"]], data=[*rows, [None, 7550, "30", "2024-01-03"]]))
    assert table.text("bus").tolist() == ["07550", "7550"]
    assert table.numbers("km").tolist() == [1200.5, 30]
    assert table.dates("date").tolist() == [datetime(2024, 1, 2), datetime(2024, 1, 3)]
    assert table.lines.tolist() == [4, 5]


def test_two_likely_sheets_need_a_choice(workbook):
    path = workbook(north=[["km"], [1]], south=[["km"], [2]])
    with pytest.raises(InputError, match="'north' or 'south'"):
        read_table(path, columns=["km"])
    assert read_table(path, sheet="South").numbers("km").tolist() == [2]


def test_damaged_workbook(workbook):
    path = workbook(data=[["km"], [1]])
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(InputError, match="not a readable workbook"):
        read_table(path)


def test_far_flung_cell_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1000000"] = "km", 1
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(InputError, match="last row and column"):
        read_table(tmp_path / "t.xlsx")


def test_workbook_that_unpacks_huge_is_refused(workbook):
    path = workbook(data=[["km"], [1]])
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", " " * 200_000)
    with pytest.raises(InputError, match="when unpacked"):
        read_table(path, most=limits.Sizes(unpacked_bytes=100_000))


@pytest.mark.parametrize("limit", ["file_bytes", "rows", "cells"])
def test_limits(saved, limit):
    with pytest.raises(InputError, match="the limit is 2"):
        read_table(saved(PLAIN), most=limits.Sizes(**{limit: 2}))


def test_data_frame():
    table = read_table(pd.DataFrame({"Exit_Miles": [1.5, None], "ok": [True, False]}))
    assert table.find("exit miles") == "Exit_Miles"
    assert table.numbers("exit miles") == pytest.approx([1.5, float("nan")], nan_ok=True)
    assert table.flags("ok").tolist() == [True, False]


@pytest.mark.parametrize("name", ["ÖL", "ТО-1", "№", "泵", "é"])
def test_valid_utf8_is_always_utf8(saved, name):
    assert read_table(saved(f"part,km\n{name},1\n")).text("part").tolist() == [name]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", ["Тормоза передние", "Коробка передач"]),
        ("cp1250", ["Sprzęgło", "Łożysko", "Wał napędowy"]),
        ("cp1252", ["Kühler", "Stoßdämpfer"]),
        ("cp1252", ["Boîte de vitesses", "Démarreur", "Pompe à eau"]),
    ],
)
def test_windows_code_pages_after_many_plain_rows(saved, encoding, names):
    text = "part,km\n" + "pump,1\n" * 3000 + "".join(f"{name},1\n" for name in names)
    assert read_table(saved(text, encoding)).text("part").tolist()[3000:] == names


def test_a_named_encoding_is_used_or_refused(saved):
    file = saved("part,km\nЯ,1\n", "cp866")
    assert read_table(file, encoding="cp866").text("part").tolist() == ["Я"]
    for encoding, told in (("utf-8", "isn't in utf-8"), ("klingon", "no encoding 'klingon'")):
        with pytest.raises(InputError, match=told):
            read_table(file, encoding=encoding)


def test_broken_rows_can_be_set_aside(saved):
    table = read_table(saved('job,km\na,1\nwon,t start,2\n"5 inch,3\nb,4\n"c\nd",5\n"e,6\nf,7\n'), set_aside=True)
    assert (table.numbers("km").tolist(), table.lines.tolist()) == ([1, 4, 5, 7], [2, 5, 6, 9])
    assert [(line, reason[:13]) for line, reason in table.set_aside] == [
        (3, "'2' lies past"),
        (4, "a quotation m"),
        (8, "a quotation m"),
    ]


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("cp1252", name) for name in ("Driver’s seat", "Brakes – front", "£120", "Driver’s door – £45", "Señal")]
    + [("cp1251", name) for name in ("КПП", "АКБ", "ТОРМОЗА", "ТО-1")]
    + [("cp1250", "5 Kč")],
)
def test_a_code_page_is_read_rightly_or_refused(saved, encoding, name):
    file = saved(f"part,km\npump,1\n{name},2\n", encoding)
    try:
        outcome = read_table(file).text("part")[1]
    except InputError as error:
        outcome = str(error)
    assert outcome == name or outcome.startswith("t.csv: line 3 has a character whose encoding is in doubt; set `enc")
    assert read_table(file, encoding=encoding).text("part")[1] == name


@pytest.mark.parametrize(
    "header",
    ["bus,km\nАвтобус,Пробег", "Автобус,Пробег\nbus,km", "bus / Автобус,km / км", '"Автобус\nbus","Пробег\nkm"'],
)
def test_a_header_in_two_languages(saved, header):
    table = read_table(saved(f"{header}\nA,5\nB,7\n"), columns=["bus", "km"])
    assert (table.text("bus").tolist(), table.numbers("km").tolist()) == (["A", "B"], [5, 7])


def test_a_rate_is_not_taken_for_two_languages(saved):
    assert read_table(saved("bus,cost/km\nA,5\n"), columns=["bus", "km"]).find("km") is None


@pytest.mark.parametrize("mark", ['""""', "ditto", "〃"])
def test_a_ditto_mark_is_the_value_above(saved, mark):
    table = read_table(saved(f"bus,km\nA,5\n{mark},{mark}\nB,7\n{mark},8\n"))
    assert (table.text("bus").tolist(), table.numbers("km").tolist()) == (list("AABB"), [5, 5, 7, 8])


def test_a_sheet_for_each_vehicle(workbook):
    path = workbook(
        notes=[["Read me"]], A=[["km", "cost"], [1, 5], ["Total", 5]], B=[["Bus B"], ["cost", "km"], [6, 2]]
    )
    table = read_table(path, columns=["bus", "km"], sheets_are="bus")
    assert (table.text("bus").tolist(), table.numbers("km").tolist()) == (["A", "B"], [1, 2])
    assert table.at(table.lines[1]) == "t.xlsx, sheet 'B', line 3"


@pytest.mark.parametrize("header", ["bus", "truck no"])
def test_sheets_that_may_be_copies_are_joined_only_if_asked(workbook, header):
    rows = [[header, "km"], ["A", 1], ["B", 2]]
    path = workbook(old=rows, new=rows)
    with pytest.raises(InputError, match="set `sheet`"):
        read_table(path, columns=["bus", "km"], sheets_are="bus")
    assert len(read_table(path, columns=["km"], sheet="*")) == 4
