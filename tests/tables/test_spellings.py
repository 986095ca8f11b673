from datetime import datetime

import pandas as pd
import pytest

from fleetrel.errors import InputError
from fleetrel.tables import read_table


def column(*cells, **options):
    return read_table(pd.DataFrame({"x": cells}), **options)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234", "2,5"], [1.234, 2.5]),
        (["1,234", "2.5"], [1234, 2.5]),
        (["1.234", "1.234.567"], [1234, 1234567]),
        (["0,234", "1\u202f234"], [0.234, 1234]),
        (["1'234.5", "−2", "1.5E+03", "１２"], [1234.5, -2, 1500, 12]),
        (["n/a", "7"], [float("nan"), 7]),
    ],
)
def test_the_whole_column_decides_the_decimal_mark(cells, values):
    assert column(*cells).numbers("x") == pytest.approx(values, nan_ok=True)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["900", "1,234"], "line 2, column 'x': '1,234' is ambiguous.*`decimal`"),
        (["1.5", "2,5"], "line 2.*'2,5' does not fit"),
        (["12 km"], "'12 km' is not a number"),
        (["1e999"], "not a finite number"),
        (["12 34"], "not a number"),
    ],
)
def test_unreadable_numbers(cells, message):
    with pytest.raises(InputError, match=message):
        column(*cells).numbers("x")


def test_options_settle_ambiguity():
    assert column("1,234", decimal=",").numbers("x")[0] == 1.234
    assert column("1,234", decimal=".").numbers("x")[0] == 1234
    assert column("01/02/2024", day_first=False).dates("x").tolist() == [datetime(2024, 1, 2)]


@pytest.mark.parametrize(
    "cell",
    [
        "2024-01-31",
        "2024/1/31",
        "31.01.24",
        "1/31/2024",
        "31 Jan 2024",
        "January 31, 2024",
        "31 января 2024 г.",
        "20240131",
        "45322",
        45322,
        "2024-01-31T00:00:00Z",
        "1/31/2024 12:00 AM",
    ],
)
def test_dates(cell):
    assert column(cell).dates("x").tolist() == [datetime(2024, 1, 31)]


def test_the_whole_column_decides_the_date_order():
    assert column("01/02/2024", "13/02/2024").dates("x").tolist()[0] == datetime(2024, 2, 1)
    with pytest.raises(InputError, match=r"'01/02/2024' is ambiguous.*`day_first`"):
        column("01/02/2024", "03/04/2024").dates("x")
    with pytest.raises(InputError, match=r"line 2.*'02/13/2024' is not a date"):
        column("13/02/2024", "02/13/2024").dates("x")


def test_flags():
    assert column("Yes", "ДА", 1.0, "TRUE", "no", "нет", "0").flags("x").tolist() == [True] * 4 + [False] * 3
    with pytest.raises(InputError, match="'F' is neither yes nor no"):
        column("F").flags("x")
