"""Numbers as people type them: read as they were meant, or refused."""

import re

import pytest

import fleetrel
from fleetrel.cli import main, options
from fleetrel.errors import InputError
from fleetrel.scenario import Scenario, inputs
from fleetrel.scenario.values.units import parse_money, parse_quantity
from support import one_part

MILE = 1.609344


def load(folder, life="9000 km", price="5", more="", truck=""):
    text = f"horizon: 1 year\nfleet:\n  truck: {{distance_per_day: 200 km, {truck}}}\nelements:\n  part:\n"
    text += f"    life: {life}\n    new:\n      price: {price}\n      {more}\n"
    (folder / "s.yaml").write_text(text, encoding="utf-8")
    return fleetrel.load(folder / "s.yaml")


def life_and_price(scenario):
    return pytest.approx((scenario.elements["part"].life.mean, scenario.elements["part"].new.price), rel=1e-5)


@pytest.mark.parametrize(
    ("life", "price", "more", "meant"),
    [
        ("12.750 km", "1.250", "time: 2,5 h", (12750, 1250)),
        ("12.755 km", "1.299", "time: 2,5 h", (12755, 1299)),
        ("12,750 km", "1,250", "time: 2.5 h", (12750, 1250)),
        ("12.755 km", "0.125", "", (12.755, 0.125)),
        ("12.750 km", "12.50", "", (12.75, 12.5)),
        ("12.750 km", "1.250.000", "", (12750, 1_250_000)),
        ("140,000 mi", "$1,250", "", (140_000 * MILE, 1250)),
        ("{exponential: {mean: 140,000 mi}}", "650 €", "", (140_000 * MILE, 650)),
        ("{empirical: [9,000 mi, 1,000,000 mi]}", "1.5k", "", (504_500 * MILE, 1500)),
        ("{weibull: {shape: 1.000, scale: 100k km}}", "15 000 руб.", "", (100_000, 15_000)),
        ("{weibull: {shape: 1.923, mean: 1,5 тыс. км}}", "USD 7", "", (1500, 7)),
    ],
)
def test_a_files_other_numbers_settle_a_mark(tmp_path, life, price, more, meant):
    assert life_and_price(load(tmp_path, life, price, more)) == meant


@pytest.mark.parametrize(
    ("life", "price", "more"),
    [
        ("9000 km", "1.250", ""),
        ("9000 km", "1,250", ""),
        ("9000 km", "1,255", ""),
        ("9000 km", "1.299", "time: 1.5 h"),  # the time may be a template's, and the price typed by a German
        ("12.750 km", "5", "time: 1.5 h"),
        ("12.755 km", "5", ""),
        ("140,000 km", "5", "time: 1,5 h"),
        ("{weibull: {shape: 2.5, mean: 12.755 km}}", "5", "time: 1,5 h"),
        ("9000 km", "5", "crew: 1.000"),
        ("9000 km", "5", "crew: 1\nstrategies: {s: {elements.part.new.price: 1.255}}"),
    ],
)
def test_an_unsettled_mark_is_refused_and_both_remedies_are_read(tmp_path, life, price, more):
    with pytest.raises(fleetrel.ScenarioError) as caught:
        load(tmp_path, life, price, more)
    [problem] = caught.value.problems
    typed, whole, fraction = re.match(r"'(.+)' could mean (\S+) or (\S+);", problem.message).groups()
    assert problem.line
    assert float(whole) == pytest.approx(1000 * float(fraction))
    for remedy in (whole, fraction):
        assert load(tmp_path, *(text.replace(typed, remedy) for text in (life, price, more)))


def test_numbers_from_python_are_read_and_written_back_unchanged(tmp_path):
    scenario = one_part({"life": "493.047 h", "new": {"price": 1.255}, "failure_cost": "$1,250"})
    again = fleetrel.load(scenario.write(tmp_path / "s.yaml"))
    assert life_and_price(scenario) == life_and_price(again).expected == (493.047, 1.255)
    assert again.elements["part"].failure_cost == 1250


def test_a_saved_results_document_means_what_it_did():
    document = {
        **one_part({"life": "1 h"}).document,
        "elements": {"part": {"life": "12.750 h", "new": {"price": "1.250"}}},
    }
    assert life_and_price(Scenario.from_saved(document)) == (12.75, 1.25)


def test_a_rosters_cells_are_settled_by_their_file(tmp_path):
    (tmp_path / "r.csv").write_text("vehicle;odometer\nA;85.340 km\nB;900,5km\n")
    assert [each.age.value for each in load(tmp_path, truck="roster: r.csv").rosters["truck"].vehicles] == [
        85340,
        900.5,
    ]
    (tmp_path / "r.csv").write_text("vehicle;odometer\nA;900 km\nB;85.341 km\n")
    with pytest.raises(fleetrel.ScenarioError, match=r"line 3.*85341"):
        load(tmp_path, truck="roster: r.csv")


def test_the_command_line_refuses_a_doubtful_number(tmp_path, capsys):
    load(tmp_path)
    for option in ("--replications=1.000", "--replications=2.5", "--set=elements.part.new.price=1.255"):
        assert main(["run", str(tmp_path / "s.yaml"), option]) == 2
    assert "1000 or 1;" in capsys.readouterr().err
    with pytest.raises(InputError, match=r"12755 or 12\.7550"):
        options.varied(["elements.part.replace_at=12.755 km..20000 km"])
    assert options.varied(["elements.part.life.weibull.shape=1.923, 2"]).popitem()[1] == [1.923, 2]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2 hrs", 2),
        ("6 mo", 4380),
        ("100k km", 1e5),
        ("100km", 100),
        ("300 тыс. км", 3e5),
        ("22 дн.", 528),
        ("8 лет", 70080),
    ],
)
def test_usual_spellings_of_units(text, value):
    assert parse_quantity(text).value == value


def test_money_has_one_currency_and_can_be_scaled():
    with pytest.raises(InputError, match="not a number"):
        parse_money("6$50")
    with pytest.raises(fleetrel.ScenarioError, match=r"price: this is in \$, and the scenario is in EUR"):
        one_part({"life": "9 h", "failure_cost": "5 €", "new": {"price": "$650"}})
    scenario = one_part({"life": "9 h", "new": {"price": "$650"}}, currency="USD")
    assert inputs.scaled(scenario, "elements.part.new.price", 2) == {"elements.part.new.price": 1300}


def test_labor_is_labour():
    scenario = one_part({"life": "9 h"}, costs={"labor_per_hour": 50})
    assert scenario.costs.labour_per_hour == 50
    assert scenario.vary({"costs.labour_per_hour": 60}).costs.labour_per_hour == 60
    assert "costs.labor_per_hour" in inputs.input_paths(scenario)
    with pytest.raises(fleetrel.ScenarioError, match="keep one"):
        one_part({"life": "9 h"}, costs={"labor_per_hour": 50, "labour_per_hour": 60})


def test_a_tab_after_a_colon_is_a_space(tmp_path):
    assert life_and_price(load(tmp_path, "\t9000\tkm\t# measured", "\t5", "time:\t2 h\n\t\n\t# note")) == (9000, 5)


def test_an_exponential_laws_lone_value_is_its_mean():
    assert one_part({"life": {"exponential": "500 h"}}).elements["part"].life.mean == pytest.approx(500)
