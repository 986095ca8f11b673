import json
import math

import pytest
from scipy import stats

import fleetrel
from fleetrel import InputError
from fleetrel.cli import main
from support import ROOT

PUMP = {"life": {"weibull": {"shape": 3, "scale": "30000 km"}}, "new": {"price": 100}}


def fails(age, use):
    """The conditional law of the pump."""
    return 1 - math.exp((age / 30_000) ** 3 - ((age + use) / 30_000) ** 3)


@pytest.fixture
def fleet(tmp_path):
    """Three vans that do 100 km a day, with pumps and services of known ages."""
    rows = ["vehicle,odometer (km),pump age,since oil", "young,50000,2000,500", "mid,50000,15000,4000"]
    (roster := tmp_path / "vans.csv").write_text("\n".join([*rows, "old,50000,28000,9500"]))

    def scenario(pump=None, oil=None, **van):
        return fleetrel.Scenario(
            horizon="5 years",
            warm_up="1 year",
            fleet={"van": {"roster": str(roster), "distance_per_day": "100 km", **van}},
            elements={"pump": PUMP | (pump or {})},
            services={"oil": {"every": "10000 km", "price": 50, **(oil or {})}},
        )

    return scenario


def chances(plan):
    return plan.risks.set_index("vehicle")["chance"].to_dict()


def test_chances_are_the_conditional_laws(fleet):
    expected = {"young": fails(2000, 9000), "mid": fails(15_000, 9000), "old": fails(28_000, 9000)}
    assert chances(fleetrel.plan(fleet(), replications=100)) == pytest.approx(expected, rel=1e-6)


def test_only_running_days_wear_a_part(fleet):
    plan = fleetrel.plan(
        fleet(runs={"days": "mon-fri", "hours": "08:00-18:00"}), 12, start="2027-01-09", replications=40
    )
    assert chances(plan)["mid"] == pytest.approx(fails(15_000, 800), rel=1e-6)


def test_a_planned_replacement_cuts_the_chance_short(fleet):
    plan = fleetrel.plan(fleet({"replace_at": "20000 km"}), start="2027-01-04", replications=60)
    assert chances(plan) == pytest.approx({"young": fails(2000, 9000), "mid": fails(15_000, 5000), "old": 0}, abs=1e-6)
    replacements = plan.due[plan.due["kind"] == "replacement"]
    assert replacements["vehicle"].tolist() == ["old", "mid"]
    assert replacements["day"].tolist() == pytest.approx([0, 50], abs=0.01)


def test_a_vehicle_that_stands_by_is_at_risk_only_once_it_is_needed(fleet):
    plan = fleetrel.plan(fleet(oil={"time": "1 h"}, required=2, reserve=0), 30, replications=100)
    # The third van goes out only when another stops, and then for less than the whole time.
    assert 0 < chances(plan)["old"] < 0.5 * fails(28_000, 3000)


def test_simulated_chances_agree_where_the_law_alone_does_not_decide(fleet):
    plan = fleetrel.plan(fleet(oil={"rejuvenates": {"pump": 1e-9}}), replications=200)
    for row, age in zip(plan.risks.itertuples(), (28_000, 15_000, 2000), strict=True):
        assert row.chance == pytest.approx(fails(age, 9000), abs=0.09)
        assert row.low < row.chance < row.high


def test_a_successors_parts_are_not_those_now_fitted(fleet):
    plan = fleetrel.plan(fleet(price=1, retire_at="50001 km"), replications=100)
    assert plan.risks["chance"].max() <= 0.01


def test_services_fall_due_on_their_dates(fleet):
    due = fleetrel.plan(fleet(oil={"every": "9950 km"}), 110, start="2027-01-04", replications=20).due
    assert due[["vehicle", "job", "date"]].to_numpy().tolist() == [
        ["old", "oil", "2027-01-08"],
        ["mid", "oil", "2027-03-04"],
        ["young", "oil", "2027-04-08"],
        ["old", "oil", "2027-04-18"],
    ]


def test_an_order_covers_poisson_demand_though_the_shelf_would_run_out(fleet):
    """Vans that waited a year for parts would use no more, and so hide the need for them."""
    pump = {"life": {"exponential": {"mean": "3000 km"}}, "new": {"price": 100, "stock": 2, "lead_time": "1 year"}}
    [order] = fleetrel.plan(fleet(pump), replications=200).orders.itertuples()
    assert order.mean_demand == pytest.approx(9, abs=0.6)
    assert order.quantity == pytest.approx(stats.poisson(9).ppf(0.95), abs=1)
    assert (order.on_hand, order.to_order) == (2, order.quantity - 2)


def test_the_command_prints_reports_and_saves(fleet, tmp_path, capsys):
    file = str(fleet({"replace_at": "20000 km"}).write(tmp_path / "vans.yaml"))
    files = [f"--report={tmp_path / 'plan.html'}", f"--report={tmp_path / 'plan.xlsx'}", f"--out={tmp_path / 'plan'}"]
    assert main(["plan", file, "--replications", "30", *files]) == 0
    assert "replace pump" in capsys.readouterr().out
    assert main(["plan", file, "--replications", "30", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == fleetrel.open_result(tmp_path / "plan").to_dict()


@pytest.mark.parametrize("options", [{"days": 0}, {"cover": 95}, {"start": "soon"}, {"replications": 1}])
def test_bad_arguments_are_named(fleet, options):
    with pytest.raises(InputError, match=next(iter(options))):
        fleetrel.plan(fleet(), **options)


FAULTS = ROOT / "tests" / "model" / "faults"


def test_a_service_that_was_done_early_is_not_due_again_on_its_date():
    due = fleetrel.plan(fleetrel.load(FAULTS / "early-dates.yaml"), 400, replications=20).due
    assert sorted(zip(due["vehicle"], due["date"], strict=True)) == [
        ("A", "2028-10-01"),
        ("B", "2027-10-01"),
        ("B", "2028-10-01"),
    ]


def test_an_overdue_service_is_shown_with_its_distance(capsys):
    plan = fleetrel.plan(fleetrel.load(FAULTS / "due.yaml"), replications=20)
    assert plan.overdue[["vehicle", "job", "by", "unit"]].to_numpy().tolist() == [
        ["OVERDUE", "PM-A", pytest.approx(1500), "mi"]
    ]
    assert plan.due.query("overdue")[["vehicle", "date"]].to_numpy().tolist() == [["OVERDUE", "2027-07-01"]]
    main(["plan", str(FAULTS / "due.yaml"), "--replications", "20"])
    assert "PM-A on OVERDUE, by 1,500 mi" in " ".join(capsys.readouterr().out.split())


def test_replacements_and_calendar_limits_can_be_overdue_too(fleet):
    """The oldest van's pump has run 28,000 km, and its oil 95 days."""
    plan = fleetrel.plan(fleet({"replace_at": "20000 km"}, {"every": "60 days"}), replications=20)
    assert plan.overdue[["vehicle", "kind", "by", "unit"]].to_numpy().tolist() == [
        ["old", "replacement", pytest.approx(8000), "km"],
        ["old", "service", pytest.approx(35), "days"],
    ]


def test_a_saved_plan_keeps_what_is_overdue(tmp_path):
    plan = fleetrel.plan(fleetrel.load(FAULTS / "due.yaml"), 30, replications=20)
    assert str(fleetrel.open_result(plan.save(tmp_path / "plan.json"))) == str(plan)


def test_a_plan_saved_at_format_2_still_opens():
    plan = fleetrel.open_result(ROOT / "tests" / "forecasting" / "format-2-plan.json")
    assert plan.due["vehicle"].tolist() == ["OVERDUE", "NEARLY"]
    assert plan.overdue.empty
    assert "PM-A" in str(plan)
