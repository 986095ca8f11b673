"""What the pages of studies say, for fleets whose figures can be worked out by hand."""

import pytest
from matplotlib.figure import Figure

import fleetrel
from fleetrel.report.pages import page_of
from support import ROOT, one_part

AGE, QUICK = "elements.part.replace_at", {"replications": 2, "engine": "simpy"}
# As written, 10 failures at 900 and 10 parts at 100. Replaced at 500 h, it takes 20 parts; at 250 h, 40.
PUMP = one_part({"life": "1000 h", "failure_cost": 900, "new": {"price": 100}}, "10200 h")


def plain(text):
    return " ".join(text.split())


def test_a_comparison_says_what_it_saves_what_gets_worse_and_what_would_change_it():
    page = page_of(fleetrel.compare(PUMP.edit({"strategies": {"early": {AGE: "500 h"}}}), metric="cost", **QUICK))
    saves, worse, threats = (plain(" ".join(section.points)) for section in page.briefing)
    assert plain(page.answer[0]).startswith("Choose “early”. Against “baseline” it saves 8,000 over")
    assert "(80%)" in saves
    assert "10 fewer failures" in saves
    assert worse.endswith("it spends 1,000 more on new parts.")
    assert (
        "if elements.part.failure_cost fell from 900 to 100, or if elements.part.new.price rose from 100 to 900"
        in threats
    )


def test_a_sweeps_grid_has_each_points_difference_from_the_first():
    grid = page_of(fleetrel.sweep(PUMP, {AGE: ["250 h", "500 h", "2000 h"]}, metric="cost", **QUICK)).tables[0]
    assert [row[grid.columns.index("Against the first row")] for row in grid.rows] == ["", "−2,000", "+6,000"]


def test_a_frontier_plots_the_metric_that_was_constrained():
    limit = "planned_replacements <= 15"
    found = fleetrel.optimize(PUMP, {AGE: ["500 h", "2000 h"]}, "cost", subject_to=limit, **QUICK)
    ax = fleetrel.charts.frontier(found, Figure().add_subplot())
    assert ax.get_xlabel() == "Planned replacements"
    assert ax.lines[0].get_xydata().ravel() == pytest.approx([20, 2000, 0, 10_000])


def test_testing_less_for_a_hidden_failure_is_given_its_price():
    # Dead from day 75. A test on day 100 and a part that lasts to day 175 leave 50 days dead; with no test, 125.
    services = {"test": {"every": "100 days", "price": 900, "inspects": {"part": 1}}}
    scenario = one_part({"life": "75 days", "effect": "hidden"}, "200 days", services=services)
    strategies = {"seldom": {"services.test.every": "300 days"}}
    said = plain(repr(fleetrel.compare(scenario.edit({"strategies": strategies}), metric="cost", **QUICK)))
    assert "Keep “baseline”: no other strategy can be recommended." in said
    assert "with “part” failed for 1,800 more hours" in said
    assert "if each of those hours costs more than 0.5." in said


def test_the_best_of_bad_workshops_is_not_passed_off_as_good():
    late = fleetrel.load(ROOT / "tests/model/cases/depot/late-services.yaml").edit({"costs.bay_per_year": 1})
    found = fleetrel.compare(late.edit({"strategies": {"two bays": {"workshop.bays": 2}}}), metric="cost", **QUICK)
    assert "Even with “two bays”, the workshop doesn't keep up: only 66% of services" in plain(repr(found))


def test_what_a_process_records_is_shown_even_where_strategies_agree():
    def audit(env, depot):
        yield env.timeout(1)
        depot.record("audits", 3)

    scenario = PUMP.edit({"strategies": {"early": {AGE: "500 h"}}})
    said = plain(repr(fleetrel.compare(scenario, processes=[audit], **QUICK)))
    assert "audits 3 0" in said
    assert "over the horizon alone, as your processes may act only once" in said


def test_a_sweeps_chart_says_when_it_leaves_lines_out():
    grid = {"elements.part.new.price": [1, 2], "elements.part.failure_cost": list(range(1, 10))}
    ax = fleetrel.charts.swept(fleetrel.sweep(PUMP, grid, metric="cost", **QUICK), ax=Figure().add_subplot())
    assert plain(ax.get_xlabel()).endswith("the first 7 of 9 alternatives")
