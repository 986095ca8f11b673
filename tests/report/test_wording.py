"""What reports say, for fleets whose figures can be worked out by hand."""

import dataclasses
import json
import re

import pandas as pd
import pytest
from matplotlib.figure import Figure

import fleetrel
from fleetrel.report.brief import brief
from fleetrel.report.digits import SHARE, Scale, mean_count
from fleetrel.report.pages import page_of
from fleetrel.report.pages.assumptions import assumptions
from support import ROOT, one_part

CASES = ROOT / "tests" / "model" / "cases"
# 10,500 miles in all, with a road call at each 1,000
IN_MILES = one_part(
    {"life": "1000 mi", "effect": "road_call", "new": {"price": 525}}, "105 days", {"distance_per_day": "100 mi"}
)


def run(scenario, **changes):
    scenario = fleetrel.load(CASES / f"{scenario}.yaml") if isinstance(scenario, str) else scenario
    return fleetrel.run(scenario.edit(changes), 2, engine="simpy")


def plain(text):
    return " ".join(text.split())


def opening(result):
    return [plain(sentence) for sentence in page_of(result).answer]


def words_of(result, folder):
    """All that the page shows, its charts' labels included."""
    html = result.report(folder / "r.html").read_text(encoding="utf-8")
    return plain(re.sub(r"<style.*?</style>|<[^>]*>", " ", html, flags=re.DOTALL))


def axes():
    return Figure().add_subplot()


def test_the_first_sentence_says_when_a_workshop_does_not_keep_up():
    late = opening(run("depot/late-services"))  # of three that fall due together, one gets the bay
    assert late[0] == "The workshop doesn't keep up: only 33% of “a” services start on time."
    assert "keep up" not in repr(run("depot/late-services", **{"workshop.bays": 3}))


def test_one_types_workshop_can_fall_behind_while_the_fleet_does_well():
    fleet = {"truck": {"vehicles": 3}, "van": {"vehicles": 17, "workshop": "large"}}  # 18 of 20 are on time
    result = run("depot/late-services", fleet=fleet, workshop=None, workshops={"small": {"bays": 1}, "large": {}})
    assert "only 33% of the services of “truck” vehicles start on time" in opening(result)[0]


def test_a_run_leads_with_its_pull_out_and_charts_the_day_that_is_missed():
    result = run("depot/missed-pull-out")  # down at 06:00 only on Wednesday
    assert opening(result)[0].startswith("The fleet makes its full pull-out on 86% of peak days")
    assert page_of(result).tiles[0].label == "Pull-out"
    assert [bar.get_height() for bar in fleetrel.charts.pull_outs(result, axes()).patches] == [0, 0, 100, 0, 0, 0, 0]


def test_a_fleet_given_in_miles_is_shown_in_miles_even_when_reopened(tmp_path):
    result = fleetrel.open_result(run(IN_MILES).save(tmp_path / "r.json"))
    assert {"A vehicle has a road call every 1,050 miles."} <= {*opening(result)}
    assert "or 0.5 a mile" in plain(repr(result))
    assert not re.search(r"\bkm\b", words_of(result, tmp_path))
    assert fleetrel.charts.survival(result, axes()).lines[-1].get_xdata() == pytest.approx([1000])
    book = pd.read_excel(
        result.report(tmp_path / "r.xlsx"), ["figures", "summary"], index_col="metric", engine="openpyxl"
    )
    assert list(book["figures"].loc["Distance", ["estimate", "unit"]]) == [pytest.approx(10_500), "miles"]
    assert list(book["summary"].loc["distance_mi", ["mean", "unit"]]) == [pytest.approx(10_500), "mi"]


def test_what_says_nothing_is_left_out():
    labels = [row[0] for row in page_of(run(IN_MILES)).tables[0].rows]
    assert labels[:2] == ["Distance between road calls", "Cost per mile"]
    assert not {"Reliability", "Availability", "Coverage", "Present cost", "Distance between failures"} & {*labels}


def test_a_guarantee_is_set_against_single_periods(tmp_path):
    result = run("lifetime/guarantee")  # the weeks lose 20, 20 and 40 of 168 h
    assert "The guarantee of 85% is met in 67% of weeks." in opening(result)
    assert all(words in words_of(result, tmp_path) for words in ("Guarantee: 85%", "A bad week (P10) 76%"))


def test_the_purchase_plan_is_by_financial_year():
    result = run("lifetime/retirement", start="2027-07-01", **{"fleet.truck.retire_at": "30 months"})
    ax = fleetrel.charts.purchases(result, axes())
    plan = {year.get_text(): bar.get_height() for year, bar in zip(ax.get_xticklabels(), ax.patches, strict=True)}
    assert plan == {"2027/28": 0, "2028/29": 0, "2029/30": 1, "2030/31": 0, "2031/32": 0}


def test_a_refund_is_shown_and_the_costs_add_up():
    part = {"life": "100 h", "new": {"price": 100, "warranty": "150 h"}}  # refunded at 100 h, and not at 200 h
    bars = fleetrel.charts.costs(run(one_part(part, "250 h")), axes()).patches
    assert [bar.get_width() for bar in bars] == [200, -100]


def test_a_hidden_failure_is_in_the_opening():
    scenario = one_part({"life": "75 days", "effect": "hidden"}, "200 days")
    result = run(scenario, services={"test": {"every": "100 days", "inspects": {"part": 1}}})
    assert "Some failures are hidden: “part” is out of action 25% of the time." in opening(result)


@pytest.mark.parametrize(
    ("changes", "said", "unsaid"),
    [
        ({}, "Prices don't change", "inflation"),
        ({"costs.inflation": "3%"}, "rate of inflation", "Prices don't change"),
        ({"workshop": {"mechanics": 2, "jobs_at_once": 2}}, "side by side", "never short"),
        ({"elements.mechanics": {"life": "9 years"}}, "never short", "paid even when idle"),
    ],
)
def test_the_assumptions_are_the_scenarios_own(changes, said, unsaid):
    text = " ".join(assumptions(run(IN_MILES, **changes).about))
    assert said in text
    assert unsaid not in text


def test_files_and_json_carry_a_depots_frames_with_units(tmp_path):
    result = run("depot/missed-pull-out", horizon="2 months", services={"a": {"every": "9 days", "time": "1 h"}})
    out = result.save(tmp_path / "out")
    units = pd.concat(pd.read_csv(out / f"{name}.csv") for name in ("elements", "timeline", "workshops"))
    units = dict(zip(units["metric"], units["unit"], strict=True))
    expected = {"unavailability": "share", "interval_days": "days", "backlog": "services", "overtime_hours": "h"}
    assert expected.items() <= units.items()
    assert {pd.read_csv(out / f"{name}.csv")["unit"][0] for name in ("periods", "pull_outs")} == {"share"}
    data = json.loads(json.dumps(brief(result), allow_nan=False))
    assert all(data[name] for name in ("types", "workshops", "pull_outs", "periods", "elements"))


@pytest.mark.parametrize(
    ("scale", "value", "said"),
    [
        (Scale("USD"), 16_149_000, "16.1 million USD"),
        (Scale("USD"), 999_960, "1 million USD"),
        (Scale("km"), 24_631, "24,600 km"),
        (SHARE, 0.8571, "86%"),
        (SHARE, 0.96623, "96.6%"),
        (SHARE, 0.99984, "99.98%"),
        (SHARE, 0.00021, "0.02%"),
        (SHARE, 1.0, "100%"),
    ],
)
def test_sentences_round_as_a_person_would(scale, value, said):
    assert plain(scale.rough(value)) == said


def test_a_night_shop_that_loses_no_running_time_still_shows_its_services():
    labels = [tile.label for tile in page_of(run("depot/night-shop")).tiles]
    assert {"Services on time", "Availability"} <= {*labels}


def section(result, title):
    page = page_of(result)
    return next(found for found in (*page.evidence, *page.trust) if found.title == title)


def test_the_capital_budget_adds_up_where_the_plan_is_not_the_median():
    result = run("lifetime/retirement", **{"fleet.truck.retire_at": "30 months"})
    amounts = {"vehicles bought": 7000, "vehicles sold": -200, "capital": 6800, "operating": 500, "total": 7300}
    lines = pd.DataFrame(
        {"year": 3, "line": line, "P10": amount, "P50": amount, "P90": amount} for line, amount in amounts.items()
    )
    plan = result.purchases.assign(cost=3000 * result.purchases["bought"])
    result = dataclasses.replace(result, budget_lines=lines, purchases=plan, budget=result.budget.assign(cost=1.0))
    capital, operating = section(result, "Renewing the fleet").tables
    assert capital.rows[2][-3:] == ("3,000", "−200", "2,800")
    assert operating.rows[2][-2:] == ("500", "3,300")


def test_a_long_list_of_elements_does_not_crowd_out_the_other_inputs():
    elements = {f"part {place}": {"life": "9 years"} for place in range(220)}
    inputs = section(run(IN_MILES, elements=elements, costs={"labour_per_hour": 77}), "Inputs, as understood").tables[0]
    assert any("labour 77" in plain(text) for _, text in inputs.rows)
    assert inputs.note.startswith("And 190 more rows")


def test_the_shelf_that_runs_out_is_listed_first():
    shelf = {"price": 1, "lead_time": "30 days"}
    elements = {name: {"life": "10 days", "new": shelf | {"stock": size}} for name, size in (("full", 9), ("bare", 1))}
    shelves = section(run(IN_MILES, elements=elements), "Parts and stock").tables[-1]
    assert [row[0] for row in shelves.rows] == ["bare (new, stock of 1)", "full (new, stock of 9)"]


def test_types_that_share_duties_are_named_in_their_chart():
    fleet = {"diesel": {"vehicles": 2, "required": 2}, "electric": {"vehicles": 1, "duties_of": "diesel"}}
    result = run(one_part({"life": "10 days", "new": {"time": "1 h"}}, "30 days"), fleet=fleet)
    assert section(result, "Covering the duties").charts[-1].title == "Vehicles up: diesel and electric"


def test_sentences_count_whole_events():
    assert [mean_count(count) for count in (61.8, 6.8, 0.347, 1234.5)] == ["62", "7", "0.35", "1,230"]


def test_no_axis_shows_more_than_100_percent_of_the_vehicles():
    assert max(fleetrel.charts.point_availability(run(IN_MILES), axes()).get_yticks()) == 100


def test_rounding_does_not_push_an_estimate_to_the_end_of_its_interval():
    assert Scale().spoken({"mean": 106_000, "low": 102_000, "high": 110_000}) == "106,000"
    assert Scale().spoken({"mean": 106_000, "low": 80_000, "high": 132_000}) == "110,000"
