"""Under an exponential law the fitted mean is use ÷ failures, which shows by hand what was counted."""

import numpy as np
import pandas as pd
import pytest

from fleetrel.errors import InputError
from fleetrel.fitting import ACTIONS, fit_history

CODES = {name: name for name in ACTIONS}


def history(rows, roster=None, extra=(), **options):
    orders = pd.DataFrame(rows, columns=["vehicle", "km", "action", *extra])
    roster = roster and pd.DataFrame(roster, columns=["vehicle", "start", "end"])
    settings = {"actions": CODES, "law": "exponential", "meter": "km", **{name: name for name in extra}}
    return fit_history(orders, roster=roster, **settings | options)


def counted(fitted):
    return fitted.only.failures, round(fitted.parameters["mean"] * fitted.only.failures)


def monthly(readings):
    """A failure each month at these readings, beside a vehicle that does 1,000 km a month."""
    rows = [("a", km, "new", f"2024-{month:02}-01") for month, km in enumerate(readings, 1)]
    rows += [("b", 1000 * month, "reading", f"2024-{month:02}-01") for month in range(1, len(readings) + 1)]
    return history(rows, extra=["date"])


@pytest.mark.parametrize(("kijima", "start"), [(1, 0), (2, 60_000)])
def test_known_laws_come_back(simulated, kijima, start):
    shares = {"repair": 0.5, "new": 0.25, "refurbished": 0.25}
    orders, roster = simulated(400, shares, restoration=0.6, kijima=kijima, start=start)
    fitted = fit_history(
        orders, actions=CODES, meter="km", date="date", duration="hours", roster=roster, confidence=0.999
    )
    life, times = fitted["part"], fitted["part (repair time)"]
    assert (life.law, life.chosen.kijima, times.law) == ("weibull", kijima, "lognormal")
    truth = {"shape": 3, "scale": 50_000, "life_factor": 0.7, "restoration": 0.6, "median": np.e**2, "sigma": 0.5}
    for name, estimate in (life.estimates | times.estimates).items():
        assert estimate.low < truth[name] < estimate.high
        assert estimate.high / estimate.low < 1.35
    assert fitted["part (refurbished parts)"].parameters["scale"] == pytest.approx(35_000, rel=0.05)
    assert fitted.use_per_day == pytest.approx(250, rel=0.01)


@pytest.mark.parametrize("restoration", [0, 1])
def test_restoration_at_either_end(simulated, restoration):
    orders, roster = simulated(40, {"repair": 0.7, "new": 0.3}, restoration=restoration)
    fitted = fit_history(orders, actions=CODES, meter="km", roster=roster, law="weibull", confidence=0.99)
    for estimate in fitted.only.restorations.values():
        assert estimate.low <= restoration <= estimate.high < estimate.low + 0.3
        assert 0 < estimate.error < 0.1


def test_planned_replacements_and_parts_still_fitted_are_censored():
    fitted = history([("a", 30, "planned new"), ("a", 10, "new")], [("a", 0, 100)])
    assert (counted(fitted), fitted.only.censored) == ((1, 100), 2)


def test_a_vehicle_with_no_records_survives_and_leading_zeros_count():
    fitted = history([("07550", 10, "new")], [("07550", 0, 100), ("7550", 0, 400)])
    assert (counted(fitted), fitted.vehicles) == ((1, 500), 2)


def test_a_first_part_of_unknown_age_is_not_taken_as_new():
    rows = [("a", 60, "repair"), ("a", 70, "new"), ("a", 90, "new")]
    fitted = history(rows, [("a", 50, 100)])
    assert (counted(fitted), fitted.set_aside["line"].tolist()) == ((1, 30), [1, 2])
    assert counted(history(rows, [("a", 50, 100)], from_new=True)) == (3, 50)
    assert counted(history([*rows, ("a", 95, "reading")])) == (1, 25)


def test_codes_are_mapped_and_never_guessed():
    rows = [("a", 10, "PM01"), ("a", 30, "new")]
    with pytest.raises(InputError, match=r"line 2.*'new' is not in `actions`"):
        history(rows, actions={"PM01": "repair"})
    fitted = history(rows, actions={"PM01": "repair", "new": "planned new"}, from_new=True)
    assert (counted(fitted), fitted.elements()["part"]["on_failure"]) == ((1, 30), "repair")


def test_each_position_has_its_own_lives():
    rows = [("a", 10, "new", "left"), ("a", 10, "new", "right"), ("a", 40, "new", "Left")]
    assert counted(history(rows, [("a", 0, 100)], ["position"])) == (3, 200)
    assert counted(history(rows, [("a", 0, 100)], ["position"], counts={"part": 4})) == (3, 400)
    assert counted(history([*rows, ("a", 70, "new", "")], [("a", 0, 100)], ["position"])) == (3, 50)


def test_elements_share_their_vehicles_window():
    rows = [("a", 10, "new", "pump"), ("a", 50, "new", "fan"), ("a", 80, "reading", "")]
    fitted = history(rows, extra=["element"], from_new=True)
    assert fitted.summary["value"].tolist() == pytest.approx([80, 80])


def test_lives_on_the_calendar():
    rows = [("a", None, "new", "2024-01-11"), ("a", None, "new", "2024-01-21")]
    roster = [("a", "2024-01-01", "2024-01-31")]
    assert counted(history(rows, roster, ["date"], meter=None)) == (1, 20)
    assert counted(history(rows, roster, ["date"], meter=None, from_new=True)) == (2, 30)


def test_every_row_set_aside_has_its_line_and_reason():
    rows = [("a", 10, "new"), ("a", 10, "new"), ("z", 5, "new"), ("", 5, "new"), ("a", 900, "new"), ("Total", 930, "")]
    fitted = history(rows, [("a", 0, 100)])
    assert counted(fitted) == (1, 100)
    assert fitted.set_aside["line"].tolist() == [2, 3, 4, 5, 6]
    for reason, word in zip(fitted.set_aside["reason"], ["duplicate", "roster", "blank", "past", "total"], strict=True):
        assert word in reason


@pytest.mark.parametrize("wrong", [140_000, 1400, 11_500, None])
def test_a_bad_reading_costs_the_lives_on_both_sides(wrong):
    fitted = monthly([11_000, 12_000, 13_000, wrong, 15_000, 16_000, 17_000])
    assert (counted(fitted), fitted.set_aside["line"].tolist()) == ((4, 4000), [1, 4, 5])


@pytest.mark.parametrize("readings", [[1100, 12_000, 13_000, 14_000], [11_000, 12_000, 13_000, 140_000]])
def test_a_slipped_digit_at_either_end(readings):
    assert counted(monthly(readings)) == (2, 2000)


@pytest.mark.parametrize("slipped", [(140_000, 150_000), (1400, 1500), (140_000, 1500)])
def test_two_slips_in_a_row_are_not_taken_for_a_new_meter(slipped):
    assert counted(monthly([11_000, 12_000, 13_000, *slipped, 16_000, 17_000])) == (3, 3000)


def test_an_id_that_lost_its_zero_does_not_become_a_survivor():
    with pytest.raises(InputError, match="'0101' is not in the roster, whose '101' has no orders"):
        history([("0101", 5, "new"), ("a", 5, "new")], [("101", 0, 9), ("a", 0, 9)])


def test_a_reset_meter_cuts_the_life_in_progress():
    fitted = monthly([11_000, 12_000, 13_000, 500, 1500, 2500])
    assert counted(fitted) == (4, 4000)
    assert fitted.set_aside.query("reason.str.contains('reset')")["line"].tolist() == [4]


def test_mean_cumulative_function():
    rows = [("a", 10, "new"), ("a", 20, "repair"), ("b", 20, "new"), ("c", 60, "new")]
    curve = history(rows, [("a", 0, 100), ("b", 0, 30), ("c", 0, 100), ("d", 15, 50)]).mean_cumulative
    assert curve["mean"].tolist() == pytest.approx([1 / 3, 1 / 3 + 2 / 4, 1 / 3 + 2 / 4 + 1 / 2])
    first, second = np.array([2, -1, -1, 0]) / 9, np.array([1, 1, -1, -1]) / 8
    assert curve["se"][:2].tolist() == pytest.approx([np.linalg.norm(first), np.linalg.norm(first + second)])


@pytest.mark.parametrize(
    ("roster", "message"), [([("a", 0, 9), ("a", 0, 8)], "listed twice"), ([("a", 9, 8)], "before the start")]
)
def test_a_faulty_roster_is_refused(roster, message):
    with pytest.raises(InputError, match=message):
        history([("a", 5, "new")], roster)


def test_irregular_planned_work_is_calibrated_to_both_counts():
    """Parts come off at any age up to 80,000 km, which no one age of replacement copies."""
    random = np.random.default_rng(1)
    lives, limits = 50_000 * random.weibull(3, (100, 40)), random.uniform(5000, 80_000, (100, 40))
    readings = np.minimum(lives, limits).cumsum(axis=1)
    vehicles, jobs = np.nonzero(readings < 400_000)
    actions = np.where(lives < limits, "new", "planned new")[vehicles, jobs]
    rows = list(zip(vehicles, readings[vehicles, jobs], actions, strict=True))
    fitted = history(rows, [(vehicle, 0, 400_000) for vehicle in range(100)], law=None)
    simulated = fitted.backtest(replications=100, seed=2).query("element == 'part'")["mean"]
    assert fitted.only.wears_out
    assert simulated.tolist() == pytest.approx([sum(actions == "new"), sum(actions != "new")], rel=0.05)
