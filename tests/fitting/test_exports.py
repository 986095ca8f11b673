"""Work orders as they are really exported. The files' figures are invented."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import fleetrel
from fleetrel import InputError, fit_history
from support import SCENARIOS

RECORDS = Path(__file__).parent / "records"
REPAIRS = {"date": "date", "actions": {"REP": "repair"}}
YEAR = pd.DataFrame({"vehicle": ["a"], "start": "2023-01-01", "end": "2024-01-01"})


def recorded(fitted, metric):
    totals = fitted.fleet.recorded.totals
    return totals[totals["metric"] == metric].set_index("element")["recorded"].to_dict()


def simulated(fitted, metric, replications=100):
    """In the scenario as it is written, less the doubt that would only slow the run."""
    scenario = fleetrel.Scenario(**fitted.scenario())
    certain = scenario.edit({f"elements.{name}.uncertainty": None for name in scenario.elements})
    return fleetrel.run(certain, replications).summary["mean"][metric]


def orders(*rows, columns, **options):
    """Of one vehicle, in 2023. Each row begins with its month and day."""
    table = pd.DataFrame([("a", f"2023-{row[0]}", *row[1:]) for row in rows], columns=["vehicle", "date", *columns])
    table = table if "action" in table else table.assign(action="REP")
    return fit_history(table, **REPAIRS | {"roster": YEAR} | options)


@pytest.mark.parametrize("options", [{}, {"from_new": True}, {"order": "order"}, {"roster": None}])
def test_two_jobs_on_one_day_are_two_jobs(options):
    settings = REPAIRS | {"cost": "cost", "roster": RECORDS / "same-day-roster.csv"} | options
    fitted = fit_history(RECORDS / "same-day.csv", **settings)
    assert (recorded(fitted, "failures"), recorded(fitted, "cost")) == ({"part": 80}, {"part": 40_076})
    assert fitted.set_aside.empty
    assert simulated(fitted, "failures", 300) == pytest.approx(80, rel=0.03)
    assert simulated(fitted, "cost", 300) == pytest.approx(40_076, rel=0.03)
    price = {"mean": 40_076 / 80, "sd": pd.read_csv(RECORDS / "same-day.csv")["cost"].std(ddof=0)}
    assert fitted.elements()["part"]["repair"]["price"] == {"lognormal": pytest.approx(price, abs=0.01)}


@pytest.mark.parametrize("roster", [RECORDS / "turnover-roster.csv", None])
def test_the_fleet_is_as_large_as_the_mean_number_in_service(roster):
    fitted = fit_history(RECORDS / "turnover.csv", roster=roster, **REPAIRS)
    assert fitted.vehicles == 4
    assert fleetrel.Scenario(**fitted.scenario()).horizon.value / 8760 == pytest.approx(
        9, rel=0.05 if roster is None else 0.002
    )
    assert simulated(fitted, "failures", 300) == pytest.approx(144, rel=0.02)


@pytest.mark.parametrize("from_new", [False, True])
def test_todays_planned_replacements_go_into_the_scenario(from_new):
    codes = {"FAIL": "new", "PM": "planned new"}
    roster = RECORDS / "planned-roster.csv"
    fitted = fit_history(RECORDS / "planned.csv", date="date", actions=codes, roster=roster, from_new=from_new)
    assert fitted.elements()["part"]["replace_at"] == "120 days"
    assert simulated(fitted, "failures") == pytest.approx(32, rel=0.08)
    assert simulated(fitted, "planned_replacements") == pytest.approx(123, rel=0.05)


def test_thousands_are_settled_by_the_other_columns():
    columns = {"vehicle": "unit", "date": "opened", "meter": "meter", "action": "job", "duration": "labour_hours"}
    fitted = fit_history(RECORDS / "thousands.csv", actions={"REPAIR": "repair"}, unit="mi", **columns)
    assert 40 < fitted.use_per_day < 60  # U0 goes from 9,257 to 58,780 miles in 990 days


@pytest.mark.parametrize("options", [{}, {"cost": "cost"}, {"actions": {"*": "repair"}}])
def test_a_shifted_row_is_set_aside(options):
    fitted = fit_history(RECORDS / "shifted-row.csv", **REPAIRS | options)
    assert (fitted.set_aside["line"].tolist(), recorded(fitted, "failures")) == ([11], {"part": 79})


def test_no_bad_row_blocks_the_file_or_is_lost_in_silence(tmp_path):
    lines = (RECORDS / "same-day.csv").read_text().splitlines()
    bad = ["X,A,someday,REP,x,1", "X,A,2015-05-05,REP,x,TBC", "X,A,2015-05-05,REP,a,b,1", "X,,2015-05-05,REP,x,1"]
    bad += ["X,A,2051-05-05,REP,x,1", "X,A,,REP,x,1", "X,A,2015-05-06,,x,1", lines[1]]
    (file := tmp_path / "dirty.csv").write_text("\n".join([*lines[:40], *bad, *lines[40:]]))
    fitted = fit_history(file, cost="cost", **REPAIRS)
    assert fitted.set_aside["line"].tolist() == list(range(41, 49))
    assert (recorded(fitted, "failures"), recorded(fitted, "cost")) == ({"part": 80}, {"part": 40_076})


def test_a_column_that_is_mostly_unreadable_is_refused():
    with pytest.raises(InputError, match="line 2, column 'text'"):
        fit_history(RECORDS / "same-day.csv", cost="text", **REPAIRS)


@pytest.mark.parametrize("header", ["position", "whereabouts"])
def test_unnamed_positions_are_refused(header):
    table = pd.read_csv(SCENARIOS / "records" / "work_orders.csv", dtype=str).rename(columns={"position": header})
    codes = {"NEW": "new", "EXCH": "refurbished", "REP": "repair", "PM": "planned new"}
    with pytest.raises(InputError, match=f"'{header}' looks like the positions"):
        fit_history(table, vehicle="bus", meter="odometer_km", element="element", action="code", actions=codes)


def test_an_orders_lines_are_one_job():
    rows = [
        ("02-01", "W1", "hose burst", 100, 10),
        ("02-01", "W1", "clamp", 5, None),
        ("02-02", "W1", "fitting time", None, 60),
        ("02-02", "W1", "fitting time", 0, 60),
        ("02-01", "W2", "hose again", 120, 0),
        ("03-01", "W3", "those lamps", -20, 30),
    ]
    keywords = {"hydraulics": ["hyd", "hose"]}
    columns = ["order", "text", "parts", "labour"]
    fitted = orders(*rows, columns=columns, order="order", text="text", keywords=keywords, cost=["parts", "labour"])
    assert recorded(fitted, "failures") == {"other": 1, "hydraulics": 2}
    assert recorded(fitted, "cost") == {"other": 10, "hydraulics": 295}
    assert fitted.set_aside["line"].tolist() == [2, 3, 4]
    assert any("commonest words are those (100%), lamps" in note for note in fitted.notes)


def test_an_orders_total_on_each_of_its_lines_counts_once():
    rows = [(f"0{month}-01", month, text, 100 * month) for month in range(1, 7) for text in ("seal", "oil", "labour")]
    fitted = orders(*rows, columns=["order", "text", "cost"], order="order", text="text", cost="cost")
    assert (recorded(fitted, "failures"), recorded(fitted, "cost")) == ({"other": 6}, {"other": pytest.approx(2100)})


def test_jobs_that_overlap_share_their_time_out_of_service():
    rows = [("02-01", "2023-02-05", "x"), ("02-03", "2023-02-07", "y"), ("06-01", "2023-06-02", "x")]
    rows += [("07-01", "9999-12-31", "x")]
    fitted = orders(*rows, columns=["out", "element"], back_in_service="out", element="element")
    assert recorded(fitted, "downtime_hours") == {"x": 24 * (3 + 1 + 2), "y": 24 * 3}
    assert fitted.set_aside["line"].tolist() == [4]


def test_a_rate_is_kept_however_much_a_vehicle_is_down():
    days = pd.date_range("2023-01-02", periods=72, freq="5D")
    rows = [(f"{day:%m-%d}", day + pd.Timedelta(days=2), "xy"[place % 2]) for place, day in enumerate(days)]
    fitted = orders(*rows, columns=["out", "element"], back_in_service="out", element="element")
    assert simulated(fitted, "failures", 300) == pytest.approx(72, rel=0.02)
    assert simulated(fitted, "downtime_hours", 300) == pytest.approx(72 * 48, rel=0.02)


def test_road_calls_services_and_ignored_codes():
    rows = [(f"{month:02}-15", "PM-A", 80) for month in range(1, 13)]
    rows += [("02-01", "ROAD", 500), ("03-01", "REP", 100), ("04-01", "REP", 100), ("05-01", "REP", 100)]
    rows += [("06-01", "WASH", 9), ("06-02", "FUEL", 70)]
    codes = {"pm-a": "service", "ROAD": "road call", "REP": "repair", "*": "ignore"}
    fitted = orders(*rows, columns=["action", "cost"], actions=codes, cost="cost")
    assert simulated(fitted, "services") == pytest.approx(12, rel=0.02)
    assert simulated(fitted, "road_calls", 2000) == pytest.approx(1, rel=0.07)
    assert simulated(fitted, "cost", 2000) == pytest.approx(12 * 80 + 800, rel=0.02)
    assert any("ignored by their code: 2, costing 79" in note for note in fitted.notes)


def test_a_failures_extra_cost_is_kept_apart_from_the_parts_price():
    """With one price for both, dropping today's planned replacements would seem far cheaper than it is."""
    table = pd.read_csv(RECORDS / "planned.csv")
    table["cost"] = np.where(table["action"] == "FAIL", 2000, 200)
    codes = {"FAIL": "new", "PM": "planned new"}
    fitted = fit_history(table, date="date", actions=codes, cost="cost", roster=RECORDS / "planned-roster.csv")
    part = fitted.elements()["part"]
    assert (part["new"]["price"], part["failure_cost"]) == (200, 1800)
    today = fleetrel.Scenario(**fitted.scenario()).edit({"elements.part.uncertainty": None})
    strategies = {"today": today, "run to failure": today.vary({"elements.part.replace_at": None})}
    assert fleetrel.compare(strategies, replications=100).best == "today"


def test_an_option_that_the_records_never_priced_is_not_free():
    scenario = fleetrel.Scenario(**fit_history(RECORDS / "same-day.csv", cost="cost", **REPAIRS).scenario())
    with pytest.raises(fleetrel.ScenarioError, match="new"):
        scenario.vary({"elements.part.replace_at": "5 days"})


def mixed_fleet():
    table = pd.read_csv(RECORDS / "turnover.csv")
    return table.assign(model=np.where(table["vehicle"].str.endswith("V0"), "van", "Bus"))


def test_types_are_fitted_apart_into_one_scenario():
    table = mixed_fleet()
    fitted = fit_history(table, by="model", roster=RECORDS / "turnover-roster.csv", **REPAIRS)
    scenario = fleetrel.Scenario(**fitted.scenario())
    assert scenario.sizes == {"Bus": 3, "van": 1}
    assert list(scenario.elements_of(scenario.fleet["van"])) == ["van part"]
    assert fitted["van part"].parameters["mean"] == pytest.approx(3 * 1095 / (table["model"] == "van").sum())
    assert (fitted.backtest(replications=200)["verdict"] == "within").all()


def test_where_drops_the_other_vehicles_from_the_roster_too():
    table = mixed_fleet()
    fitted = fit_history(table, where={"model": "bus"}, roster=RECORDS / "turnover-roster.csv", **REPAIRS)
    assert (fitted.vehicles, recorded(fitted, "failures")) == (3, {"part": (table["model"] == "Bus").sum()})
    with pytest.raises(InputError, match="did you mean 'van'"):
        fit_history(table, where={"model": "vann"}, **REPAIRS)


@pytest.mark.parametrize("roster", ["readings", "dates", None])
def test_a_trend_with_the_vehicles_age(roster):
    """Failures come as (km ÷ 20,000)², on vehicles that are met at all ages and do 100 km a day."""
    random, rows = np.random.default_rng(1), []
    starts = random.uniform(10_000, 150_000, 60)
    for vehicle, start in enumerate(starts):
        low, high = (start / 20_000) ** 2, ((start + 100_000) / 20_000) ** 2
        rows += [
            (vehicle, km, km - start) for km in 20_000 * random.uniform(low, high, random.poisson(high - low)) ** 0.5
        ]
    table = pd.DataFrame(rows, columns=["vehicle", "km", "since"]).assign(action="REP")
    table["date"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(table.pop("since") // 100, unit="D")
    windows = {"readings": (starts, starts + 100_000), "dates": ("2020-01-01", "2022-09-27")}.get(roster)
    listed = windows and pd.DataFrame({"vehicle": range(60), "start": windows[0], "end": windows[1]})
    fitted = fit_history(table, meter="km", roster=listed, confidence=0.99, **REPAIRS)
    shape, scale = fitted.only.estimates.values()
    assert shape.low < 2 < shape.high
    assert scale.low < 20_000 < scale.high
    assert fitted.vehicles == 60
    assert simulated(fitted, "failures", 50) == pytest.approx(len(table), rel=0.02)


def test_a_law_that_misses_the_count_gives_way_to_one_that_does_not():
    """Gaps that are lognormal but for a cap: the best law's long tail would lose a good share of the failures."""
    gaps = np.minimum(np.random.default_rng(2).lognormal(1, 1.8, (20, 400)), 60)
    rows = [(vehicle, km) for vehicle, own in enumerate(gaps.cumsum(axis=1)) for km in own[own < 2000]]
    roster = pd.DataFrame({"vehicle": range(20), "start": 0, "end": 2000})
    table = pd.DataFrame(rows, columns=["vehicle", "km"]).assign(action="X")
    fitted = fit_history(table, meter="km", actions={"X": "new"}, roster=roster)
    assert fitted.ranking["law"].iloc[0] == "lognormal" != fitted.law
    assert (fitted.backtest(replications=200)["verdict"] == "within").all()
