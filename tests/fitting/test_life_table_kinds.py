"""Counts, flags, modes, inspections and known shapes. The files' figures are invented; their fits are scipy's."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import fleetrel
from fleetrel import InputError, fit
from fleetrel.cli import main

RECORDS = Path(__file__).parent / "records"


def weibull(shape, scale):
    return pytest.approx({"shape": shape, "scale": scale}, rel=3e-4)


def test_a_row_stands_for_its_count_of_lives():
    table = pd.read_csv(RECORDS / "count-column.csv")
    counted = fit(table, "months", "failed", count="quantity", law="weibull")
    assert counted.parameters == weibull(1.9234, 197.1)
    one_by_one = fit(table.loc[table.index.repeat(table.pop("quantity"))], "months", "failed", law="weibull")
    pd.testing.assert_frame_equal(counted.summary, one_by_one.summary, rtol=1e-4)
    pd.testing.assert_frame_equal(counted.kaplan_meier, one_by_one.kaplan_meier)


@pytest.mark.parametrize("header", ["quantity", "Qty.", "Number In State", "n", "Кол-во", "unit_count"])
def test_a_column_that_looks_like_counts_is_refused_by_name(header):
    table = pd.read_csv(RECORDS / "count-column.csv").rename(columns={"quantity": header})
    with pytest.raises(InputError, match=f"'{header}' looks like how many"):
        fit(table, "months", "failed")
    assert fit(table, "months", "failed", unused=[header]).only.failures == 6


@pytest.mark.parametrize("column", [{"serial number": [7, 3, 9, 4]}, {"n": [1, 2, 3, 4]}, {"qty": 1}, {"county": 5}])
def test_other_columns_of_numbers_are_let_be(column):
    assert fit(pd.DataFrame({"km": [1, 2, 4, 8], **column}), "km").only.failures == 4


def test_flags_are_the_users_own_or_plain_words():
    options = {"life": "months", "failed": "failed", "count": "quantity", "law": "weibull"}
    with pytest.raises(InputError, match="`flags`"):
        fit(RECORDS / "flags.csv", **options)
    assert fit(RECORDS / "flags.csv", flags={"F": "failed", "c": "censored"}, **options).parameters == weibull(
        1.9234, 197.1
    )
    plain = pd.read_csv(RECORDS / "flags.csv").replace({"F": "Fail", "C": "Suspended"})
    assert fit(plain, **options).parameters == weibull(1.9234, 197.1)


@pytest.mark.parametrize("failed", ["failed", None])
def test_each_mode_has_all_other_rows_as_survivors(failed):
    fitted = fit(RECORDS / "modes.csv", "km", failed, mode="mode", law="weibull")
    assert (fitted["seal"].parameters, fitted["bearing"].parameters) == (
        weibull(2.896, 134_883),
        weibull(4.160, 133_439),
    )
    life = fleetrel.Scenario(**fitted.scenario()).elements["part"].life.sensor
    hazard = (100_000 / 134_883) ** 2.896 + (100_000 / 133_439) ** 4.160
    assert life.cdf(100_000) == pytest.approx(1 - np.exp(-hazard), rel=1e-3)


@pytest.mark.parametrize(("header", "survivor"), [("mode", "none"), ("what", ""), ("kind", "still going")])
def test_modes_are_not_fitted_apart(header, survivor):
    table = pd.read_csv(RECORDS / "modes.csv").replace("none", survivor).rename(columns={"mode": header})
    with pytest.raises(InputError, match="name it as `mode`"):
        fit(table, "km", "failed", by=header)


@pytest.mark.parametrize(
    ("life", "failed"), [("km", "failed"), ("found_failed_km", "failed"), ("found_failed_km", None)]
)
def test_failures_between_inspections(life, failed):
    fitted = fit(RECORDS / "inspections.csv", life, failed, last_good="last_good_km", law="weibull")
    assert fitted.parameters == weibull(1.780, 83_003)


def test_inspected_lives_agree_with_scipy():
    found = np.ceil(np.random.default_rng(1).lognormal(3, 0.5, 80) / 8) * 8
    fitted = fit(pd.DataFrame({"h": found, "good": found - 8}).replace(0, None), "h", last_good="good", law="lognormal")
    sigma, _, median = stats.lognorm.fit(stats.CensoredData(interval=np.c_[found - 8, found]), floc=0)
    assert fitted.parameters == pytest.approx({"median": median, "sigma": sigma}, rel=1e-3)


def test_a_known_shape_bounds_the_scale_with_no_failures():
    fitted = fit(RECORDS / "no-failures.csv", "km", "failed", shape=2)
    scale = fitted.only.estimates["scale"]
    assert (scale.low, scale.high) == (pytest.approx(161_282, abs=1), np.inf)
    assert "at least 161,282" in fitted.notes[0]
    assert fleetrel.Scenario(**fitted.scenario()).elements["part"].life.law == "weibull"


def test_a_known_shape_gives_the_scale_in_closed_form():
    fitted = fit(pd.DataFrame({"km": [3, 4, 12], "failed": [1, 0, 0]}), "km", "failed", shape=2)
    assert fitted.parameters == weibull(2, 13)
    assert list(fitted.elements()["part"]["uncertainty"]["errors"]) == ["life.weibull.scale"]


def test_every_caveat_reaches_the_terminal(capsys):
    assert main(["fit", str(RECORDS / "caveats.csv"), "--life", "days", "--failed", "failed"]) == 0
    shown = " ".join(capsys.readouterr().out.split())
    for words in ("can't tell the exponential", "the data allow it", "Few lives", "extrapolated"):
        assert words in shown


def test_identical_lives_are_not_said_to_show_no_wear_out(capsys, tmp_path):
    (file := tmp_path / "alike.csv").write_text("km\n" + "5000\n" * 6)
    assert main(["fit", str(file), "--life", "km"]) == 0
    shown = " ".join(capsys.readouterr().out.split())
    assert "sharp wear-out" in shown
    assert "don't show wear-out" not in shown


def test_a_law_that_no_scenario_could_run_is_not_written(tmp_path, capsys):
    line = ["fit", str(RECORDS / "early-failures.csv"), "--life", "hours", "--failed", "failed"]
    assert main([*line, "--write", str(tmp_path / "early.yaml")]) == 2
    assert "fail very early" in capsys.readouterr().err
    assert not (tmp_path / "early.yaml").exists()


def test_five_failures_leave_room_for_no_wear_out():
    """The lives were exponential. Draws from the written errors must reach as low as the shape's interval does."""
    fitted = fit(RECORDS / "few-failures.csv", "km", "failed", law="weibull")
    shape, error = fitted.only.weibull_shape, fitted.elements()["part"]["uncertainty"]["errors"]["life.weibull.shape"]
    assert shape.value * np.exp(-1.96 * error) == pytest.approx(shape.low, rel=0.01)
    assert shape.low < 1


def test_written_errors_hold_the_true_shape_with_five_failures():
    ages = np.sort(np.random.default_rng(3).exponential(1000, (100, 20)))
    table = pd.DataFrame({"km": np.minimum(ages, ages[:, [4]]).ravel(), "failed": (ages <= ages[:, [4]]).ravel()})
    elements = fit(table.assign(run=np.arange(2000) // 20), "km", "failed", law="weibull", by="run").elements().values()
    sure_of_wear = [
        np.log(each["life"]["weibull"]["shape"]) > 1.96 * each["uncertainty"]["errors"]["life.weibull.shape"]
        for each in elements
    ]
    assert np.mean(sure_of_wear) <= 0.06


def test_writing_replaces_no_file(tmp_path):
    (file := tmp_path / "mine.yaml").write_text("mine")
    with pytest.raises(InputError, match="already exists"):
        fit(pd.DataFrame({"km": [1, 2, 4]}), "km").write(file)
    assert file.read_text() == "mine"
