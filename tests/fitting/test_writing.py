from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from ruamel.yaml import YAML

from fleetrel.errors import InputError
from fleetrel.fitting import ACTIONS, fit, fit_history
from fleetrel.scenario import load

RECORDS = Path(__file__).parents[2] / "scenarios" / "records"


def loads(fitted, folder):
    (folder / "fitted.yaml").write_text(fitted.scenario_yaml(), encoding="utf-8")
    return load(folder / "fitted.yaml")


def test_an_element_with_its_uncertainty():
    fitted = fit(pd.DataFrame({"km": [10_000, 20_000, 40_000, 130_000]}), "km", law="exponential", element="fan")
    fan = fitted.elements()["fan"]
    assert fan["life"] == {"exponential": {"mean": "50000 km"}}
    # From four failures the curvature gives 1/√4, and the interval is a little wider than that implies.
    assert 0.5 < fan["uncertainty"]["errors"]["life.exponential.mean"] < 0.6
    assert "placeholder" in fitted.scenario_yaml()
    assert fitted.scenario(distance_per_day="90 km")["fleet"]["vehicle"]["distance_per_day"] == "90 km"


def test_weibull_errors_match_the_information_matrix():
    ages = (-np.log((np.arange(10_000) + 0.5) / 10_000)) ** (1 / 2)
    uncertainty = fit(pd.DataFrame({"km": ages}), "km", law="weibull").elements()["part"]["uncertainty"]
    # For n complete lives: var(ln shape) = 0.608/n, var(ln scale) = 1.109/(n·shape²), correlation 0.313.
    assert list(uncertainty["errors"].values()) == pytest.approx([0.608**0.5 / 100, 1.109**0.5 / 200], rel=0.01)
    assert uncertainty["correlations"] == [
        ["life.weibull.shape", "life.weibull.scale", pytest.approx(0.313, abs=0.005)]
    ]


def test_the_sample_history_makes_a_scenario(tmp_path):
    fitted = fit_history(
        RECORDS / "work_orders.csv",
        roster=RECORDS / "roster.csv",
        actions={"NEW": "new", "EXCH": "refurbished", "REP": "repair", "PM": "planned new"},
        vehicle="bus",
        date="date",
        meter="odometer_km",
        element="element",
        position="position",
        action="code",
        duration="hours",
    )
    assert YAML(typ="safe").load(fitted.scenario_yaml()) == fitted.scenario()
    assert YAML(typ="safe").load(fitted.elements_yaml()) == {"elements": fitted.elements()}
    assert loads(fitted, tmp_path).elements["brakes"].count == 2
    assert {"refurbished.life_factor", "repair.restoration"} < set(
        fitted.elements()["gearbox"]["uncertainty"]["errors"]
    )


def test_the_sample_workbook_and_csv_agree():
    one, other = (fit(RECORDS / name, "km", "failed", "entry_km", by="element") for name in ("lives.csv", "lives.xlsx"))
    assert one.elements() == other.elements()


@pytest.mark.parametrize("unit", ["km", "mi", "h", "days"])
def test_every_clock_makes_a_scenario(tmp_path, unit):
    fitted = fit(pd.DataFrame({"life": [700, 900, 1000, 1300]}), unit=unit, element="pump no. 2")
    assert list(loads(fitted, tmp_path).elements) == ["pump no_ 2"]


def test_refurbished_parts_with_their_own_pattern_keep_their_own_law(simulated, tmp_path):
    orders, roster = simulated(60, {"new": 0.5, "refurbished": 0.5}, refurbished=(1.3, 0.5))
    fitted = fit_history(orders, actions={name: name for name in ACTIONS}, meter="km", roster=roster, law="weibull")
    part = fitted.elements()["part"]
    assert part["life"]["weibull"]["shape"] == pytest.approx(3, rel=0.15)
    assert part["refurbished"]["life"]["weibull"]["shape"] == pytest.approx(1.3, rel=0.15)
    assert loads(fitted, tmp_path).elements["part"].refurbished.life is not None


def test_what_a_scenario_would_refuse_is_not_written():
    table = pd.DataFrame({"life": [1, 4, 7, 9, 12, 15, 22]})
    with pytest.raises(InputError, match="set `unit`"):
        fit(table).elements()
    with pytest.raises(InputError, match="below zero"):
        fit(table, unit="km", law="normal").elements()
