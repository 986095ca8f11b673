import json
import shlex

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import fleetrel
from fleetrel import InputError
from fleetrel.cli import main
from fleetrel.forecasting.running_hours import hours_lost
from fleetrel.scenario.values.schedule import parse_schedule


def save_messily(orders, file):
    """Shuffled, with a title, German numbers and dates, repeated rows, washes, a broken row and a total."""
    washes = orders.sample(50, random_state=1).assign(Reason="WASH", WO="", Notes="wash", Parts=5.0)
    rows = pd.concat([orders, orders.sample(20, random_state=2), washes]).sample(frac=1, random_state=3)
    text = rows.to_csv(sep=";", decimal=",", float_format="%.2f", date_format="%d.%m.%Y %H:%M", index=False)
    lines = ["Werkstattaufträge", "", *text.splitlines(), "Total;;;;;;;;1;1"]
    lines.insert(100, "WO-X;bus 1;05.05.2024 10:00;05.05.2024 11:00;;BD;;won;t start;10,00;0,00")
    file.write_bytes("\r\n".join(lines).encode("cp1252"))
    return file


@pytest.fixture(scope="module")
def written(depot, export, read_as, tmp_path_factory):
    """The scenario fitted to a messy export of the depot's first three years."""
    folder = tmp_path_factory.mktemp("depot")
    return fleetrel.fit_history(save_messily(export(depot), folder / "orders.csv"), **read_as).write(
        folder / "fitted.yaml"
    )


def test_a_messy_export_makes_the_round_trip(depot, export, written):
    scenario = fleetrel.load(written)
    tested = fleetrel.backtest(scenario, replications=300)
    assert tested.passed
    assert repr(tested).split("\n")[3].startswith("The model reproduces the records")
    orders, totals = export(depot), tested.summary.query("element == '(whole fleet)'").set_index("metric")
    assert totals["recorded"]["failures"] == orders["Reason"].isin(["BD", "RPR"]).sum() / 2
    assert totals["recorded"]["cost"] == pytest.approx(orders[["Parts", "Labour"]].sum(axis=None), rel=1e-5)
    assert totals["mean"].tolist() == pytest.approx(totals["recorded"].tolist(), rel=0.05)
    assert scenario.sizes == {"vehicle": 30}
    assert scenario.elements["brakes"].replace_at[0].value == pytest.approx(45_000, rel=0.01)
    assert scenario.services["A"].every[0].value == pytest.approx(10_000, rel=0.01)
    assert scenario.elements["gearbox"].life.mean == pytest.approx(depot.elements["gearbox"].life.mean, rel=0.15)


@pytest.mark.parametrize("meter", [None, "Engine hours"])
def test_the_round_trip_holds_on_other_clocks(depot, export, read_as, meter):
    orders = export(depot, 2)
    orders["Engine hours"] = orders.pop("Odometer (km)") / 20
    frame = fleetrel.fit_history(orders, **read_as | {"meter": meter}).backtest(replications=200)
    assert "missed" not in set(frame["verdict"])


def test_a_doubled_failure_rate_is_named(written):
    scenario = fleetrel.load(written)
    [(law, values)] = scenario.document["elements"]["doors"]["life"].items()
    assert law == "exponential"
    doubled = scenario.edit({"elements.doors.life.exponential.mean": f"{float(values['mean'].split()[0]) / 2} km"})
    tested = fleetrel.backtest(doubled, replications=300)
    assert set(tested.summary.query("verdict == 'missed'")["element"]) == {"doors", "(whole fleet)"}
    assert "doesn't reproduce the records: for doors it gives" in repr(tested)


def test_a_later_years_file(depot, export, written, tmp_path, capsys):
    later = export(depot.edit({"horizon": "4 years"}), 1).query("Opened >= '2027-01-01'")
    worse = export(depot.edit({"horizon": "4 years", "elements.doors.life.exponential.mean": "7000 km"}), 1)
    for orders, passed in ((later, True), (worse.query("Opened >= '2027-01-01'"), False)):
        file = save_messily(orders, tmp_path / f"{passed}.csv")
        assert main(["backtest", str(written), str(file), "--json", "--replications", "200"]) == 0
        assert json.loads(capsys.readouterr().out)["passed"] == passed


@pytest.mark.slow
def test_on_a_true_model_the_ranges_hold_nine_times_in_ten(depot, export, read_as):
    small = depot.edit({"fleet.bus.vehicles": 10, "horizon": "2 years"})
    settings = read_as | {"meter": None, "roster": pd.DataFrame({"Fleet No": [f"bus {n + 1}" for n in range(10)]})}
    settings["roster"][["start", "end"]] = "2024-01-01", "2025-12-31"
    tests = [
        fleetrel.backtest(small, export(small, history), read_as=settings, replications=200, seed=history)
        for history in range(30)
    ]
    rows = pd.concat(each.summary for each in tests).query("metric in ('cost', 'downtime_hours') and element != 'A'")
    assert 0.84 <= rows["recorded"].between(rows["low"], rows["high"]).mean() <= 0.96
    assert np.mean([each.passed for each in tests]) >= 0.85


@pytest.mark.parametrize("vehicles", [3, 3000])
def test_a_rates_range_is_poissons_whatever_the_fleets_size(vehicles):
    days = pd.date_range("2023-01-05", periods=20, freq="18D")
    orders = pd.DataFrame({"vehicle": np.repeat(range(vehicles), 20), "date": np.tile(days, vehicles), "action": "X"})
    frame = fleetrel.fit_history(orders, date="date", actions={"X": "repair"}).backtest()
    assert list(frame.columns[:6]) == ["element", "metric", "recorded", "mean", "low", "high"]
    law = stats.poisson(20 * vehicles)
    assert frame.iloc[0][["low", "high"]].tolist() == pytest.approx(law.interval(0.9), abs=0.35 * law.std())


def test_a_stop_takes_only_running_hours():
    day_shift = parse_schedule({"hours": "08:00-18:00"})
    # A stop of 2 hours runs past the shift's end one time in five, and then by an hour on average.
    assert hours_lost(day_shift, np.array([2.0, 48.0]), planned=False) == pytest.approx([1.8, 20], abs=0.01)
    assert hours_lost(day_shift, np.array([2.0, 15.0]), planned=True) == pytest.approx([0, 1])


def test_one_command_writes_tests_and_reports(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    days = pd.date_range("2023-01-05", periods=40, freq="9D")
    texts = ["=hose <b>", "lamp"] * 20
    pd.DataFrame({"vehicle": "a", "date": days, "action": "R", "text": texts, "cost": 70}).to_csv("o.csv", index=False)
    (tmp_path / "models").mkdir()
    line = "fit o.csv --date date --code R=repair --cost cost --text text --keywords hydraulics=hyd,hose"
    assert main(shlex.split(f"{line} --write models/m.yaml --report fit.html --out fit")) == 0
    assert "The model reproduces the records" in capsys.readouterr().out
    assert "Recorded against simulated" in (tmp_path / "fit.html").read_text(encoding="utf-8")
    assert fleetrel.load("models/m.yaml").records.file == "../o.csv"
    assert main(shlex.split("backtest models/m.yaml --report b.html --report b.xlsx --out b")) == 0
    pd.testing.assert_frame_equal(fleetrel.open_result("b").summary, fleetrel.open_result("fit").backtest())


@pytest.mark.parametrize(
    ("records", "message"),
    [
        (None, "has no `records`"),
        ({"read_as": {"date": "d", "actions": {}}}, "give the work orders"),
        ({"file": "o.csv", "read_as": {"dat": "d", "actions": {}}}, "did you mean 'date'"),
        ({"file": "o.csv", "read_as": {"date": ["d"], "actions": {}}}, "date can't be"),
        ({"file": "o.csv", "read_as": {"date": "d"}}, "actions can't be"),
        ({"file": "gone.csv", "read_as": {"date": "d", "actions": {}}}, "can't read gone.csv"),
    ],
)
def test_what_is_missing_is_named(depot, records, message):
    with pytest.raises(InputError, match=message):
        fleetrel.backtest(depot.edit({"records": records} if records else {}))
