"""Files that could be misread in silence. Each gives its right value, or is refused with the remedy."""

from pathlib import Path

import pandas as pd
import pytest

import fleetrel
from fleetrel import InputError, fit, fit_history
from fleetrel.cli import main

RECORDS = Path(__file__).parent / "records"
LIVES = {"life": "km", "entry": "entry_km", "by": "element"}
BUSES = {"vehicle": "bus", "date": "date", "meter": "odometer_km", "element": "element", "position": "position"}
BUSES |= {"action": "code", "actions": {"NEW": "new", "EXCH": "refurbished", "REP": "repair", "PM": "planned new"}}
BUSES |= {"law": "exponential"}
ENGINES = {"vehicle": "engine", "meter": "days", "action": "event", "actions": {"R": "new", "End": "reading"}}


def total(fitted, metric):
    totals = fitted.fleet.recorded.totals
    return totals.loc[totals["metric"] == metric, "recorded"].sum()


def repairs(**columns):
    """Of one vehicle, a week apart."""
    table = pd.DataFrame(columns)
    return table.assign(vehicle="a", date=pd.date_range("2024-01-01", periods=len(table), freq="7D"))


@pytest.mark.parametrize(
    "header", ["censored", "suspended", "survived", "working", "IsCensored", "cens", "not failed", "still in service"]
)
def test_a_column_of_survivors_is_not_read_as_failures(header):
    table = pd.read_csv(RECORDS / "censored.csv").rename(columns={"censored": header})
    with pytest.raises(InputError, match="`flags`, as in 0=failed and 1=censored"):
        fit(table, failed=header, **LIVES)
    assert fit(table, failed=header, flags={0: "failed", 1: "censored"}, **LIVES)["alternator"].failures == 9


def test_words_need_no_flags_whatever_their_header():
    table = pd.DataFrame({"km": [1, 2, 3], "censored": ["failed", "survived", "failed"]})
    assert fit(table, "km", "censored").only.failures == 2


def test_one_reversed_flag_does_not_leave_the_other_as_it_was():
    with pytest.raises(InputError, match="say which in `flags`"):
        fit(pd.DataFrame({"km": [1, 2, 3], "status": [0, 1, 0]}), "km", "status", flags={0: "failed"})


def test_a_vehicle_that_is_written_only_on_its_first_row():
    whole = pd.read_csv(RECORDS / "ditto.csv", dtype=str)
    fitted = fit_history(RECORDS / "ditto.csv", **BUSES)
    assert fitted.summary.equals(fit_history(whole.assign(bus=whole["bus"].ffill()), **BUSES).summary)
    assert "247 blanks take the one above" in fitted.remarks[0]


def test_a_group_that_is_written_only_in_a_heading():
    table = pd.DataFrame({"part": ["pump", "", "", "fan", "", ""], "km": [None, 1, 3, None, 10, 30]})
    assert fit(table, "km", by="part", law="exponential").summary["value"].tolist() == pytest.approx([20, 2])


@pytest.mark.parametrize(("column", "cell"), [("vehicle", ""), ("date", None), ("action", ""), ("cost", "TBC")])
def test_orders_of_which_many_are_unusable_are_refused(column, cell):
    table = repairs(action=["REP"] * 40, cost=[str(cost) for cost in range(40)])
    table.loc[::3, column] = cell
    with pytest.raises(InputError, match=r"line 1: .*14 of 40 rows can't be used"):
        fit_history(table, date="date", cost="cost", actions={"REP": "repair"})


def test_lives_of_which_many_are_blank_are_refused():
    with pytest.raises(InputError, match="10 of 20 rows can't be used"):
        fit(pd.DataFrame({"km": [5, None] * 10, "failed": 1}), "km", "failed")


def test_a_roster_that_leaves_out_most_orders_is_the_first_caution():
    roster = pd.DataFrame({"vehicle": ["a"], "start": "2024-01-01", "end": "2024-01-31"})
    fitted = fit_history(repairs(cost=[1] * 40), date="date", actions={"*": "repair"}, roster=roster)
    assert fitted.remarks[0].startswith("Only 5 of the 40 rows")


def test_a_duration_of_0_is_no_blank():
    fitted = fit_history(RECORDS / "zero-downtime.csv", date="date", duration="downtime_hours", actions={"*": "repair"})
    assert (total(fitted, "downtime_hours"), len(fitted.set_aside)) == (384, 0)
    assert fitted.elements()["part"]["repair"]["time"]["lognormal"]["mean"] == "9.6 h"


@pytest.mark.parametrize(("hours", "expected"), [([0, 0, 0], 0), ([0, 6, None], 9)])
def test_only_a_blank_duration_takes_the_mean(hours, expected):
    fitted = fit_history(repairs(hours=hours), date="date", duration="hours", actions={"*": "repair"})
    assert total(fitted, "downtime_hours") == expected
    assert fleetrel.Scenario(**fitted.scenario()).elements["part"].repair.time.mean == pytest.approx(expected / 3)


def test_orders_with_a_count(tmp_path):
    with pytest.raises(InputError, match="'count' looks like how many jobs"):
        fit_history(RECORDS / "quantity.csv", **ENGINES)
    for law in (None, "exponential"):
        assert (
            fit_history(RECORDS / "quantity.csv", count="count", from_new=True, law=law, **ENGINES).only.failures == 12
        )
    options = "--vehicle engine --meter days --action event --code R=new --code End=reading --count count --write"
    assert main(["fit", str(RECORDS / "quantity.csv"), *options.split(), str(tmp_path / "fitted.yaml")]) == 0
    summary = fleetrel.backtest(fleetrel.load(tmp_path / "fitted.yaml"), replications=20).summary
    assert summary["recorded"].iloc[0] == 12


def test_a_rows_jobs_share_its_cost_and_time():
    table = repairs(qty=[4, None, 0, 2.5, -1], cost=[100, 10, 0, 5, -25], hours=[2, 1, 0, 1, 0])
    fitted = fit_history(table, date="date", count="qty", cost="cost", duration="hours", actions={"*": "new"})
    assert [total(fitted, metric) for metric in ("failures", "cost", "downtime_hours")] == [6, 115, 4]
    assert fitted.set_aside["line"].tolist() == [4, 5]


@pytest.mark.parametrize(("keep", "failures"), [(False, 2), (True, 3)])
def test_like_rows_can_be_kept_as_separate_jobs(keep, failures):
    table = pd.DataFrame({"vehicle": "a", "km": [10, 10, 30]})
    fitted = fit_history(table, meter="km", actions={"*": "new"}, from_new=True, keep_duplicates=keep)
    assert fitted.only.failures == failures


def test_orders_with_no_action_column_need_one_action_for_all():
    with pytest.raises(InputError, match=r"no column 'action'.*\*=repair"):
        fit_history(repairs(code=["REP", "WASH"]), date="date", actions={"REP": "repair"})


def test_a_workbook_with_a_sheet_for_each_vehicle(tmp_path):
    whole = pd.read_csv(RECORDS / "ditto.csv", dtype={"bus": str})
    whole["bus"] = whole["bus"].ffill()
    with pd.ExcelWriter(tmp_path / "buses.xlsx") as book:
        for bus, rows in whole.groupby("bus"):
            rows.drop(columns="bus").to_excel(book, sheet_name=bus, index=False)
    fitted = fit_history(tmp_path / "buses.xlsx", **BUSES)
    assert fitted.summary.equals(fit_history(whole, **BUSES).summary)
    assert fitted.set_aside.iloc[0].tolist()[:2] == ["buses.xlsx, sheet '0101'", 2]


@pytest.mark.parametrize(("header", "unit"), [("age (yr)", "years"), ("age_wk", "weeks")])
def test_a_header_names_units_as_a_scenario_does(header, unit):
    assert fit(pd.DataFrame({header: [1, 2, 4]}), header).unit == unit


def test_a_code_with_a_full_stop_is_not_ignored():
    table = repairs(action=["REP", "Rep.", "WASH"])
    assert total(fit_history(table, date="date", actions={"REP": "repair", "*": "ignore"}), "failures") == 2


def test_a_lifes_cell_may_repeat_the_unit_that_is_given():
    table = pd.DataFrame({"life": ["100 km", "200 km", "600 km"], "entry": ["", "", "300 km"]})
    assert fit(table, entry="entry", unit="km", law="exponential").parameters["mean"] == pytest.approx(200)


def test_a_count_of_parts_that_is_no_number_is_quoted(capsys):
    arguments = ["--vehicle=bus", "--meter=odometer_km", "--element=element", "--code=*=repair", "--counts=brakes=two"]
    assert main(["fit", str(RECORDS / "ditto.csv"), *arguments]) != 0
    assert "not 'two'" in " ".join(capsys.readouterr().err.split())


def test_the_notes_name_vehicles_that_may_have_been_sold_and_a_size_that_is_too_small():
    """Each is repaired every 20 days. One has been silent for four such gaps, and one for ten."""
    dates = pd.date_range("2024-01-01", periods=30, freq="20D")
    last = {"busy": 30, "silent": 26, "gone": 20}
    orders = pd.concat(pd.DataFrame({"vehicle": name, "date": dates[:count]}) for name, count in last.items())
    fitted = fit_history(orders, actions={"*": "repair"}, date="date", vehicles=2, law="exponential")
    assert fitted.fleet.types["vehicle"].latest["vehicle"].tolist() == ["busy", "silent"]
    assert any("taken to be in service: silent." in note for note in fitted.notes)
    assert any("`vehicles` is 2, but the orders name 3" in note for note in fitted.notes)
