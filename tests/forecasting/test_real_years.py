"""Forecasts of years that a fit hasn't seen, and the way from an export to a plan."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import fleetrel
from fleetrel.cli import main
from fleetrel.statistics import scatter
from support import ROOT, exponential, one_part

RECORDS = ROOT / "tests" / "fitting" / "records"
CITY = Path(os.environ.get("FLEETREL_DATA", ROOT.parent / "shared" / "data")) / "cincinnati.csv.gz"


def test_scatter_is_what_chance_leaves_unexplained():
    """The variance is 160,000 ÷ 3, of which chance explains 1,000."""
    by_hand = np.sqrt((0.01 + 3 * (160_000 / 3 - 1000) / 1e6) / 4)
    assert scatter.measure(np.array([800, 1200, 800, 1200])) == pytest.approx(by_hand, rel=1e-3)
    assert scatter.measure(np.array([0, 0, 0, 3])) == pytest.approx(0.1, abs=0.025)


def test_an_order_covers_the_doubt_in_a_rate():
    """Poisson demand, whose mean of 20 has a lognormal error of 0.447, is under 44 in 95% of years."""
    [order] = fleetrel.plan(fleetrel.load(RECORDS / "doubtful-plan.yaml"), 365).orders.itertuples()
    assert order.quantity == pytest.approx(43.5, abs=3)
    assert order.cost == 100 * order.quantity


def test_an_order_covers_the_scatter_of_failures_that_come_by_chance():
    def quantity(life):
        scenario = one_part({"life": life, "new": {"price": 1}}, truck={"vehicles": 10}, scatter="30%")
        return fleetrel.plan(scenario, 100, replications=100).orders["quantity"][0]

    size = 1 / 0.3**2
    assert quantity(exponential("10 days")) == pytest.approx(stats.nbinom(size, size / (size + 100)).ppf(0.95), abs=8)
    assert quantity("9.5 days") == 100


def repairs(years, rates, seed=1):
    random = np.random.default_rng(seed)
    days = np.concatenate(
        [365 * year + random.uniform(0, 365, random.poisson(n)) for year, n in zip(years, rates, strict=True)]
    )
    dates = pd.Timestamp("2020-01-01") + pd.to_timedelta(days, unit="D")
    return pd.DataFrame({"vehicle": random.integers(100, size=len(days)), "date": dates})


def test_a_later_year_is_forecast_for_the_whole_fleet_with_its_scatter():
    fit = fleetrel.fit_history(repairs(range(4), [800, 1200, 800, 1200]), actions={"*": "repair"}, date="date")
    later = repairs([4], [1000]).query("vehicle < 60")
    forecast = fleetrel.backtest(fleetrel.Scenario(**fit.scenario()), later, replications=400).summary.iloc[0]
    assert forecast["mean"] == pytest.approx(1000 + 200 / 3, rel=0.05)
    spread = np.sqrt(0.204**2 * (1 + 1 / 4 + 1 / 2) + 1 / 1000)
    assert (forecast["high"] - forecast["low"]) / 2 / forecast["mean"] == pytest.approx(1.645 * spread, rel=0.2)


def test_from_an_export_to_next_months_list(tmp_path, capsys):
    """With no roster. Each van was last serviced at 630,000 km, and the last order is at about 644,000."""
    file = tmp_path / "vans.yaml"
    columns = ["--date=date", "--meter=odometer_km", "--element=element", "--cost=cost", "--from-new"]
    codes = ["--code=FAIL=new", "--code=SVC=service"]
    assert main(["fit", str(RECORDS / "belt.csv"), *columns, *codes, f"--write={file}"]) == 0
    orders = pd.read_csv(RECORDS / "belt.csv", parse_dates=["date"])
    plan = fleetrel.plan(fleetrel.load(file), 60, replications=40)
    assert plan.start == str(orders["date"].max().date())
    assert sorted(plan.due["vehicle"]) == sorted(set(orders["vehicle"]))
    due = orders.query("action == 'SVC'")["date"].max() + pd.Timedelta(days=100)
    assert (pd.to_datetime(plan.due["date"]) - due).abs().max() <= pd.Timedelta(days=1)
    assert main(["plan", str(file), "--days=30", "--replications=40"]) == 0
    assert "Total" in capsys.readouterr().out


def held_out_years():
    orders = pd.read_csv(CITY, dtype=str).assign(date=lambda frame: pd.to_datetime(frame["date_id"]))
    actions = {"REPAIR": "repair", "PM": "service"}
    for department, own in orders.groupby("department"):
        years = own["date"].dt.year
        for year in range(2012, 2023):
            before, later = own[years.between(year - 4, year - 1)], own[years == year]
            fit = fleetrel.fit_history(before, actions=actions, vehicle="asset_id", action="job_type", date="date")
            tested = fleetrel.backtest(fleetrel.Scenario(**fit.scenario()), later, replications=200)
            last_year = ((years == year - 1) & (own["job_type"] == "REPAIR")).sum()
            yield {"department": department, "last_year": last_year, **tested.summary.iloc[0]}


@pytest.mark.slow
@pytest.mark.skipif(not CITY.exists(), reason="the public data set cincinnati.csv.gz is not in ../shared/data")
def test_a_citys_next_years():
    years = pd.DataFrame(held_out_years()).set_index("department")
    figures = pd.DataFrame(
        {
            "holds": years["recorded"].between(years["low"], years["high"]),
            "width": (years["high"] - years["low"]) / 2 / years["mean"],
            "error": (years["mean"] / years["recorded"] - 1).abs(),
            "last_year": (years["last_year"] / years["recorded"] - 1).abs(),
        }
    )
    print(figures.groupby("department").mean(), figures.mean(), figures["width"].nlargest(10), sep="\n")
    assert figures["holds"].mean() >= 0.8
    assert figures["width"].mean() <= 0.25
    assert figures["error"].mean() <= figures["last_year"].mean()
