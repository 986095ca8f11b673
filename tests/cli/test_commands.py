"""Each command, as a user calls it."""

import json
import shlex

import pytest

import fleetrel
from fleetrel.cli import main
from support import SCENARIOS

PUMP = SCENARIOS / "one-pump.yaml"


@pytest.fixture
def call(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(line, status=0):
        found = main(
            [
                word.replace("PUMP", str(PUMP)).replace("RECORDS", str(SCENARIOS / "records"))
                for word in shlex.split(line)
            ]
        )
        out, err = capsys.readouterr()
        assert found == status, err
        return err if status else json.loads(out) if "--json" in line else out

    return call


def test_a_newcomer_goes_from_new_to_a_report(call, tmp_path):
    call("new my.yaml")
    assert "B10" in call("check my.yaml")
    assert "Availability" in call("run my.yaml --replications 20 --out out --report my.xlsx")
    assert call("report out --json --report my.html")["replications"] == 20
    assert {"my.html", "my.xlsx", "summary.csv", "result.json"} <= {file.name for file in tmp_path.rglob("*")}
    assert "already exists" in call("new my.yaml", 2)


def test_run_prints_the_apis_numbers_as_json(call):
    printed = call(
        "run PUMP --json --replications 30 --seed 4 --strategy 'replace at 500 h' --set elements.pump.new.price=2"
    )
    scenario = fleetrel.load(PUMP, set={"elements.pump.new.price": 2}).strategy("replace at 500 h")
    assert (printed["replications"], printed["seed"]) == (30, 4)
    assert printed["metrics"]["cost"] == dict(fleetrel.run(scenario, 30, seed=4).summary.loc["cost"])
    assert printed["metrics"]["fill_rate"] == dict.fromkeys(("mean", "se", "low", "high"))


def test_the_deciding_commands(call):
    assert call("compare PUMP --json")["best"] == "replace at 500 h"
    found = call("optimize PUMP --vary 'elements.pump.replace_at=200 h, 500 h, null' --write best.yaml --json")
    assert found["best"] == {"elements.pump.replace_at": "500 h"}
    assert call("compare PUMP best.yaml --json")["best"] == "best"
    swept = call("sweep PUMP --vary elements.pump.failure_cost=0..2 --points 3 --against 'replace at 500 h' --json")
    assert len(swept["break_evens"]) == 1
    assert "elements.pump.life" in call("sensitivity PUMP --replications 20")
    assert call("size --probability 50% --precision 0.01 --json")["replications"] == 9604


def test_trace_prints_one_replication(call):
    rows = call("trace PUMP --json --set 'elements.pump.life=25000 h'")
    assert [row["time"] for row in rows if row["event"] == "failure"] == [25000, 50000]
    assert "corrective job" in call("trace PUMP --vehicle 'truck 1'")


def test_fit_writes_a_scenario_that_runs(call):
    orders = "fit RECORDS/work_orders.csv --vehicle bus --meter odometer_km --date date --action code"
    orders += " --element element --position position"
    assert "--code" in call(f"{orders} --code NEW=new", 2)
    codes = "--code NEW=new --code EXCH=refurbished --code REP=repair --code 'PM=planned new'"
    assert "Rows set aside" in call(
        f"{orders} {codes} --roster RECORDS/roster.csv --write fitted.yaml --report fit.html"
    )
    assert call("run fitted.yaml --replications 10 --json")["uncertainty"]
    assert "water pump:" in call("fit RECORDS/lives.xlsx --life km --failed failed --by element --elements")


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("run missing.yaml", "missing.yaml: can't be read"),
        ("run .", "can't be read"),
        ("run PUMP --replications many", "replications"),
        ("run PUMP --precision 5", "--precision"),
        ("run PUMP --set bays", "NAME=VALUE"),
        ("run PUMP --set workshop.bay=2", "did you mean 'bays'"),
        ("run PUMP --strategy 'replace at 50'", "did you mean"),
        ("run PUMP --report report.pdf", ".html"),
        ("run PUMP --replications 9000000 --report nowhere/r.html", "can't write nowhere"),
        ("run PUMP --out PUMP", "it is a file"),
        ("rnu PUMP", "run"),
        ("sweep PUMP --vary elements.pump.new.price=1,500", "comma"),
        ("sweep PUMP --vary workshop.bays=1..90 --vary fleet.truck.vehicles=1..90 --points 90", "2,000 grid points"),
        ("optimize PUMP --vary 'elements.pump.replace_at=1 h..2 days'", "same clock"),
        ("optimize PUMP --vary elements.pump.colour=1..2", "unknown key"),
        ("optimize PUMP --vary workshop.bays=1..2 --subject-to 'availability = 1'", "not a constraint"),
        ("compare PUMP --strategy baseline", "nothing to compare"),
        ("fit PUMP", "--life"),
        ("report PUMP", "saved result"),
    ],
)
def test_bad_input_exits_with_2_and_names_the_cause(call, line, told):
    assert told in call(line, 2)


def test_compare_and_optimize_take_each_others_options(call):
    ages = "--vary 'elements.pump.replace_at=100 h, 900 h' --replications 5 --json"
    found = call(f"optimize PUMP --metric failures {ages}")
    assert (found["metric"], found["best"]) == ("failures", {"elements.pump.replace_at": "100 h"})
    least, most = (call(f"compare PUMP --{aim} failures --replications 5 --json") for aim in ("minimize", "maximize"))
    assert (least["best"] != "baseline", most["best"]) == (True, "baseline")
