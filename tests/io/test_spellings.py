from datetime import date, datetime, time, timedelta

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fleetrel.errors import InputError
from fleetrel.io.tables import read_table
from fleetrel.io.unit_names import UNIT_NAMES
from fleetrel.scenario.values.dates import parse_date
from fleetrel.scenario.values.units import UNITS, Quantity, parse_money, parse_quantity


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


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (
            ["$1,234.50", "(12.00)", "($3)", "$(4)", "-$5", "$-6", "$ -", "7.00 CR", "8-"],
            [1234.5, -12, -3, -4, -5, -6, 0, -7, -8],
        ),
        (["1\xa0234,50 €", "-3,00 €", "(2,5 €)", "12,- €", "EUR 1.000", "€5"], [1234.5, -3, -2.5, 12, 1000, 5]),
        (["1 200 руб.", "5,5 р.", "7 ₽"], [1200, 5.5, 7]),
        (["$1,234", "$900"], [1234, 900]),
        (["₹1,23,456.50", ".5", "3."], [123456.5, 0.5, 3]),
        (["2:30", "100:15:00", timedelta(minutes=90), time(0, 45), 4], [2.5, 100.25, 1.5, 0.75, 4]),
    ],
)
def test_money_and_durations_as_exports_spell_them(cells, values):
    assert column(*cells).numbers("x").tolist() == values


def test_minus_zero_is_zero():
    assert not np.signbit(column("-0", "(0.00)", -0.0).numbers("x")).any()


@pytest.mark.parametrize("cell", ["(12", "--3", "-(3)", "12k", "WO12", "5%", "1-2", "$5 €", "2:75", "#N/A", "#ССЫЛКА!"])
def test_what_only_looks_like_a_number_is_refused(cell):
    with pytest.raises(InputError, match="line 1, column 'x'"):
        column(cell).numbers("x")


def test_two_currencies_are_not_added_up_and_hours_are_not_taken_for_days():
    with pytest.raises(InputError, match="'5 €' is in another currency"):
        column("$4", "5 €").numbers("x")
    with pytest.raises(InputError, match="hours and minutes, in a column of days"):
        column("2:30").numbers("x", unit="days")


@pytest.mark.parametrize(
    ("beside", "value"),
    [
        ({"hours": ["3,85", "2"]}, 85340),
        ({"cost": ["1.200,50 €", ""]}, 85340),
        ({"hours": ["3.85", "2"]}, 85.34),
        ({"hours": ["3,85", "2"], "note": ["rev 1.2", "see 4.1"], "job code": ["1.1", "2.4"]}, 85340),
        ({"hours": ["3", "2"]}, None),
        ({"job code": ["1.1", "2.4"]}, None),
        ({"hours": ["3,85", "2"], "cost": ["9.5", "1"]}, None),
    ],
)
@pytest.mark.parametrize("unit", ["", " km"])
def test_other_columns_settle_a_doubtful_mark_or_it_is_refused(beside, value, unit, tmp_path):
    pd.DataFrame({"meter_km": ["85.340" + unit, "900"]} | beside).to_csv(tmp_path / "t.csv", index=False)
    table = read_table(tmp_path / "t.csv")
    if value is None:
        with pytest.raises(InputError, match="ambiguous: it may be 85340, or 85 and a fraction"):
            table.numbers("meter_km", unreadable=[])
    else:
        assert table.numbers("meter_km").tolist() == [value, 900]


def test_a_dropped_zero_does_not_turn_thousands_into_fractions():
    table = read_table(pd.DataFrame({"km": ["12.423", "18.446", "29.83"], "hours": ["3,85", "2", "1"]}))
    with pytest.raises(InputError, match="ambiguous"):
        table.numbers("km")


def test_cells_with_units_of_their_own():
    numbers, units = column("85.340 km", "1,5 Years", "7", "2:30").quantities("x")
    assert (numbers.tolist(), units) == ([85340, 1.5, 7, 2.5], ["km", "years", "", "h"])
    assert column("140,000 mi").quantities("x")[0].tolist() == [140_000]


def test_unreadable_cells_can_be_listed_instead():
    table, found = column("2024-01-31", "REP", "#REF!", "REP"), []
    assert np.isnat(table.dates("x", found)).tolist() == [False, True, True, True]
    assert [line for line, _ in found] == [2, 3, 4]
    assert found[0][1].startswith("column 'x': 'REP' is not a date")
    assert column("1,5", "9.25", "2,5").numbers("x", found) == pytest.approx([1.5, np.nan, 2.5], nan_ok=True)
    assert found[-1][0] == 2


def test_a_column_of_two_date_orders_is_never_half_read():
    with pytest.raises(InputError, match="another order"):
        column("13/02/2024", "14/02/2024", "02/15/2024", "02/16/2024", "02/03/2024").dates("x", [])


@given(
    st.integers(-(10**11), 10**11), st.sampled_from(["${}", "{} €", "{}"]), st.sampled_from([",.", ".,", " ,", "'."])
)
@settings(derandomize=True, deadline=None, max_examples=60)
def test_any_amount_reads_back(cents, form, marks):
    text = form.format(f"{abs(cents) / 100:,.2f}".translate(str.maketrans(",.", marks)))
    assert column(f"({text})" if cents < 0 else text).numbers("x")[0] == cents / 100


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[(text, 5) for text in ("5 Kč", "5 zł", "5 HUF", "huf 5", "5,00 €", "5.- CHF", "R$ 5", "5 тг", "５円")],
        *[(text, 1250) for text in ("$1,250", "1 250 руб.", "1'250", "1_250", "1.25e3", "1,25 тыс.", "£1.25k")],
        *[(text, 123456.5) for text in ("1,23,456.5", "123.456,5", "123,456.5", "123\u202f456,5")],
        ("−2", -2),
        ("(2.50)", -2.5),
        *[(text, None) for text in ("12 34", "10²", "1-2", "6$50", "$5 €", "BUS 12", "5 HRS", "1,234", "1.234,567.8")],
    ],
)
def test_scenarios_and_tables_read_numbers_and_money_alike(text, value):
    for read in (parse_money, lambda text: column(text).numbers("x")[0]):
        if value is None:
            with pytest.raises(InputError):
                read(text)
        else:
            assert read(text) == value


@pytest.mark.parametrize(("spelling", "name"), UNIT_NAMES.items())
def test_scenarios_and_tables_read_units_alike(spelling, name):
    text = f"2,5k {spelling.title()}."
    assert parse_quantity(text) == Quantity(2500, UNITS[name])
    assert column(text).numbers("x", unit=name)[0] == column(f"2500 {name}").numbers("x", unit=spelling)[0] == 2500
    assert column(text).quantities("x")[1] == [name]


@pytest.mark.parametrize(
    "text",
    ["2024/1/31", "31.01.2024", "1/31/2024", "31JAN2024", "January 31st, 2024", "31 января 2024 г.", "20240131"],
)
def test_scenarios_and_tables_read_dates_alike(text):
    assert parse_date(text) == column(text).dates("x").tolist()[0].date() == date(2024, 1, 31)


@pytest.mark.parametrize("text", ["01/02/2024", "27-07-01", "2024-01-31 09:30", "45322", "31 Foo 2024"])
def test_a_scenarios_date_is_a_whole_day_that_reads_one_way(text):
    with pytest.raises(InputError, match="not a date"):
        parse_date(text)


def test_a_sign_may_stand_for_one_currency_but_not_two():
    assert column("$4", "5 CAD", "C$6").numbers("x").tolist() == [4, 5, 6]
    with pytest.raises(InputError, match="'6 USD' is in another currency than the CAD"):
        column("$4", "5 CAD", "6 USD").numbers("x")


def test_any_three_capitals_after_an_amount_name_a_currency():
    assert (parse_money("650 RUR"), parse_quantity("5 HRS").value) == (650, 5)
