"""What a file leaves unsaid is settled where it reads one way, and refused where it doesn't."""

import pytest

import fleetrel
from fleetrel.scenario import describe
from support import one_part

FLEET = "horizon: 1 year\nfleet: {truck: {distance_per_day: 200 km, runs: always}}\nelements:\n"


def with_a_bare_rate(folder, lives):
    others = "".join(f"  other {index}: {{life: {life}}}\n" for index, life in enumerate(lives))
    (folder / "s.yaml").write_text(f"{FLEET}{others}  pump: {{life: {{exponential: {{rate: 0.00002}}}}}}\n", "utf-8")
    return fleetrel.load(folder / "s.yaml")


@pytest.mark.parametrize(
    ("lives", "unit", "mean"),
    [
        (["300 тыс. км", "{weibull: {mean: 40000 km, cv: 0.45}}"], "km", 50_000),
        (["9 mi", "{exponential: {rate: 2 per 1000 mi}}"], "mi", 50_000 * 1.609344),
        (["9 days"], "day", 50_000 * 24),
    ],
)
def test_a_bare_rate_takes_the_unit_of_all_other_lives_and_says_so(tmp_path, lives, unit, mean):
    scenario = with_a_bare_rate(tmp_path, lives)
    assert scenario.vary({"elements.other 0.life": "1 h"}).elements["pump"].life.mean == pytest.approx(mean)
    assert f"pump.life.exponential.rate is taken as 2e-05 per {unit}," in next(describe.doubts(scenario))


@pytest.mark.parametrize("lives", [[], ["9 km", "9 h"], ["9 km", "9 mi"], ["9 months", "9 years"]])
def test_a_bare_rate_is_refused_among_several_units_or_none(tmp_path, lives):
    with pytest.raises(fleetrel.ScenarioError, match=r"s.yaml:\d+: .*a rate needs a unit"):
        with_a_bare_rate(tmp_path, lives)


def with_a_column(folder, header, *cells):
    rows = "".join(f"bus {index},1,{cell}\n" for index, cell in enumerate(cells))
    (folder / "r.csv").write_text(f"vehicle,age (years),{header}\n{rows}", encoding="utf-8")
    conditions = {"town": {"share": 0.5}, "hills": {"share": 0.5}}
    return one_part({"life": "1 year"}, truck={"roster": str(folder / "r.csv")}, conditions=conditions)


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("condition", ["good", "fair", "repaired", "needs repair"]),
        ("status", ["active", "in service", "spare", "maintenance due", "not assigned", "accident free"]),
        ("warranty status", ["out of warranty", "not covered"]),
        ("state", ["Ohio", "NSW"]),
        ("состояние", ["исправен", "после ремонта", "не требует ремонта"]),
    ],
)
def test_a_harmless_column_is_only_noted(tmp_path, header, cells):
    scenario = with_a_column(tmp_path, header, *cells)
    assert {(each.condition, each.back_in) for each in scenario.rosters["truck"].vehicles} == {(None, 0)}
    assert f"These columns of r.csv are not used: {header}." in describe.doubts(scenario)


@pytest.mark.parametrize("cell", ["In shop", "repair", "Awaiting parts", "not in service", "off-road", "неисправен"])
def test_a_status_that_says_down_is_refused(tmp_path, cell):
    with pytest.raises(fleetrel.ScenarioError, match="says that the vehicle is down"):
        with_a_column(tmp_path, "Current status", "active", cell)


@pytest.mark.parametrize("cells", [["hilly"], ["town", "quarry"]])
def test_a_misspelt_condition_is_refused(tmp_path, cells):
    with pytest.raises(fleetrel.ScenarioError, match=f"the condition '{cells[-1]}'"):
        with_a_column(tmp_path, "condition", *cells)


def test_any_space_in_a_vehicles_name_is_a_plain_one(tmp_path):
    (tmp_path / "r.csv").write_text('vehicle,age (years)\nBus\u00a0101,1\n"Bus\n102",2\n', encoding="utf-8")
    roster = one_part({"life": "1 year"}, truck={"roster": str(tmp_path / "r.csv")}).rosters["truck"]
    assert [each.name for each in roster.vehicles] == ["Bus 101", "Bus 102"]


def test_a_longer_horizon_cannot_reach_an_unwritten_new_part():
    rules = [{"do": "repair", "max_age": "15 years"}, "new"]
    scenario = one_part({"life": {"exponential": "1 year"}, "repair": {"price": 1}, "on_failure": rules}, "10 years")
    for changes in ({"horizon": "16 years"}, {"warm_up": "6 years"}):
        with pytest.raises(fleetrel.ScenarioError, match="no price or time"):
            scenario.edit(changes)
    assert "looks past the horizon" in next(describe.doubts(scenario))
    both = scenario.edit({"strategies": {"dearer": {"elements.part.repair.price": 2}}})
    with pytest.raises(fleetrel.ScenarioError, match="study looks past the horizon"):
        fleetrel.compare(both, replications=20, engine="simpy", jobs=1)
