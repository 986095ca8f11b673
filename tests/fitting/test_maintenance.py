"""What maintenance, bad spells and unlike vehicles did to the records. The files' figures are invented."""

import os
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import fleetrel
import known_fleets as fleets
from fleetrel import InputError
from fleetrel.studies.fitted import less_than_measured

RECORDS = Path(__file__).parent / "records"
FLEETS = int(os.environ.get("FLEETREL_FLEETS", "8"))
NEVER_SERVICE = {"services.SVC.every": "never"}


@cache
def fitted(name, plan="planned new"):
    return fleetrel.fit_history(
        RECORDS / f"{name}.csv",
        roster=RECORDS / "roster.csv",
        actions={"FAIL": "new", "SVC": "service", "PLAN": plan},
        date="date",
        meter="odometer_km",
        element="element",
        duration="hours",
        cost="cost",
    )


def scenario(fit):
    return fleetrel.Scenario(**fit.scenario(horizon="60 years"))


def yearly_cost(scenario):
    as_fitted = scenario.edit({f"elements.{name}.uncertainty": None for name in scenario.elements})
    return fleetrel.run(as_fitted, 10).summary.loc["cost", "mean"] / 60


def objections(written, changes):
    return [key for key, _ in less_than_measured(written.vary(changes), written)]


def test_a_belt_that_each_service_renews():
    """Never serviced, a belt lasts 60,000 × Γ(1.25) km and costs 4,000: 322,000 a year."""
    belts = scenario(fitted("belt"))
    assert belts.services["SVC"].rejuvenates["belt"] > 0.9
    assert yearly_cost(belts) == pytest.approx(79_000, rel=0.06)
    assert yearly_cost(belts.vary(NEVER_SERVICE)) == pytest.approx(322_000, rel=0.1)
    assert objections(belts, NEVER_SERVICE) == []


def test_finds_are_not_survivors():
    bearings = scenario(fitted("bearing", "found"))
    assert bearings.elements["bearing"].warning.mean == pytest.approx(20_000, rel=0.1)
    assert yearly_cost(bearings) == pytest.approx(63_000, rel=0.05)
    assert yearly_cost(bearings.vary(NEVER_SERVICE)) == pytest.approx(245_000, rel=0.06)
    assert objections(bearings, {"services.SVC.every": "15000 km"}) == ["records.services.SVC"]


def test_finds_need_a_service():
    frame = fleets.orders(1, vehicles=3).query("action == 'FAIL'")
    with pytest.raises(InputError, match="no service to find them"):
        fleetrel.fit_history(frame, actions={"FAIL": "found"}, meter="km")


@pytest.mark.slow
def test_no_study_advises_less_than_the_records_had():
    fit = fitted("bearing")
    assert any("map their code to found" in note for note in fit.notes)
    less = {"elements.bearing.replace_at": "never"}
    written = fleetrel.Scenario(**fit.scenario(), strategies={"leave": less, "skip": NEVER_SERVICE})
    assert fleetrel.compare(written, replications=20).best == "baseline"


def test_sensitivity_shows_no_saving_from_less_than_the_records_had():
    written = fleetrel.Scenario(**fitted("bearing").scenario())
    study = fleetrel.sensitivity(written, 4, inputs=["services.SVC.every", "elements.bearing.replace_at"])
    assert list(study.swings["side"]) == ["lower", "lower"]
    assert set(study.unsupported["key"]) == {"records.services.SVC", "records.replaced_at.bearing"}
    assert "less often than" in " ".join(str(study).split())


def test_the_guard_holds_against_what_was_measured():
    written = scenario(fitted("bearing"))
    stretched = written.edit({"services.SVC.every": "40000 km", "elements.bearing.replace_at": "never"})
    assert objections(stretched, {"services.SVC.every": "20000 km"}) == [
        "records.services.SVC",
        "records.replaced_at.bearing",
    ]
    assert objections(written, {"services.SVC.every": "5000 km", "elements.bearing.replace_at": "50000 km"}) == []
    assert objections(written, {"fleet.vehicle.services": []}) == ["records.services.SVC"]


def test_a_task_counts_as_stated_only_with_a_life_written_afresh():
    tended = scenario(fitted("bearing")).edit({"services.SVC.replaces": ["bearing"]})
    assert "records.services.SVC" in objections(tended, NEVER_SERVICE)
    afresh = tended.edit({"elements.bearing.life": {"weibull": {"shape": 3, "scale": "120000 km"}}})
    assert objections(afresh, NEVER_SERVICE) == []


def test_a_bad_year_is_left_out():
    fit = fitted("bad-year")
    shape, scale = fit["pump"].estimates.values()
    assert shape.low < 3.5 < shape.high
    assert scale.low < 120_000 < scale.high
    assert any("fitted from 2022-01" in note and "to 2022-12" in note for note in fit.notes)
    priced = {"new.price": 600, "failure_cost": 2400, "replace_at": "62000 km"}
    replaced = scenario(fit).edit({f"elements.pump.{key}": value for key, value in priced.items()})
    assert yearly_cost(replaced) == pytest.approx(60_000, rel=0.05)


def test_a_bad_spell_that_reaches_the_end_is_only_named():
    frame = pd.read_csv(RECORDS / "bad-year.csv").query("odometer_km < 320000").rename(columns={"odometer_km": "km"})
    roster = pd.read_csv(RECORDS / "roster.csv").assign(end=320_000)
    fit = fleetrel.fit_history(frame, actions=fleets.ACTIONS, roster=roster, meter="km", date="date", law="weibull")
    assert fit.only.failures == len(frame)
    assert any("don't show that this has ended" in note for note in fit.notes)


def test_unlike_vehicles_are_named_and_get_conditions():
    fit = fitted("unlike-vehicles")
    assert any("Vehicles differ. 20 of 40" in note and "T1, T3, T5" in note for note in fit.notes)
    assert fit["pump"].weibull_shape.low > 3
    assert scenario(fit).conditions["hard"].life_factor == pytest.approx(0.25, rel=0.1)


def test_conditions_are_not_forced_on_an_element_that_they_do_not_suit():
    pumps = pd.read_csv(RECORDS / "unlike-vehicles.csv", parse_dates=["date"]).rename(columns={"odometer_km": "km"})
    belts = fleets.orders(1).query("action == 'FAIL'")
    fit = fleets.fit(pd.concat([pumps, belts]), law="weibull")
    assert "conditions" not in fit.scenario()
    assert any(note.startswith("pump: Vehicles differ") for note in fit.notes)


@pytest.mark.parametrize("vehicles", [None, 200])
def test_quiet_vehicles_are_still_in_service(vehicles):
    columns = {"date": "date", "meter": "odometer_km", "element": "element"}
    fit = fleetrel.fit_history(RECORDS / "quiet-vehicles.csv", actions={"BD": "new"}, vehicles=vehicles, **columns)
    assert fit["pump"].estimates["mean"].low < 100_000 < fit["pump"].estimates["mean"].high
    assert any("`vehicles`" in note for note in fit.notes) == (vehicles is None)


def test_a_stated_effect_needs_no_test_and_no_first_ages():
    frame = fleets.orders(3, share=1.0)
    options = {"actions": fleets.ACTIONS, "meter": "km", "date": "date", "element": "element"}
    fit = fleetrel.fit_history(frame, prevents={"SVC": ["belt"]}, **options)
    assert fit["belt"].estimates["scale"].low < 60_000 < fit["belt"].estimates["scale"].high
    assert "services" not in fit.scenario()["records"]
    with pytest.raises(InputError, match="did you mean 'belt'"):
        fleetrel.fit_history(frame, prevents={"SVC": ["belts"]}, **options)


def test_a_stated_effect_that_cannot_be_sized_stays_guarded():
    fit = fleets.fit(fleets.orders(1, (0.7, 60_000)), prevents={"SVC": "belt"}, law="weibull")
    assert list(fit.scenario()["records"]["services"]) == ["SVC"]


def test_a_partial_effect_beside_minimal_repairs():
    belt = fleets.fit(fleets.orders(2, (3, 50_000), 0.7, repaired=True), law="weibull")["belt"]
    assert belt.estimates["rejuvenation"].value == pytest.approx(0.7, abs=0.15)
    assert belt.estimates["restoration"].value < 0.15
    assert belt.parameters["shape"] == pytest.approx(3, rel=0.2)


def test_a_saved_fit_writes_the_same_scenario(tmp_path):
    for number, fit in enumerate([fitted("belt"), fitted("bearing", "found"), fitted("unlike-vehicles")]):
        assert fleetrel.open_result(fit.save(tmp_path / f"{number}.json")).scenario() == fit.scenario()


NO_EFFECT = {
    "constant rate": {"life": (1, 300_000)},
    "wear-out": {"life": (3, 120_000)},
    "early failures": {"life": (0.7, 200_000)},
    "lognormal": {"life": stats.lognorm(0.9, scale=50_000)},
    "unlike vehicles": {"life": (3, 60_000), "spread": 0.7},
    "noticed at services": {"life": (1, 100_000), "noticed": 0.6},
    "unlike and noticed": {"life": (2, 80_000), "noticed": 0.5, "spread": 0.5},
    "repaired": {"life": (1.5, 150_000), "repaired": True, "spread": 0.3},
}


def findings(**truth):
    fits = [fleets.fit(fleets.orders(seed, **truth), law="weibull") for seed in range(FLEETS)]
    rows = [
        {
            "effect": bool(fit.by_element["belt"].rejuvenated_by),
            "unlike": fit.fleet.hard_use is not None,
            "spell": any("Parts fitted from" in note for note in fit.notes),
        }
        for fit in fits
    ]
    print(truth, pd.DataFrame(rows).sum().to_dict(), "of", FLEETS)
    return pd.DataFrame(rows).sum()


@pytest.mark.slow
@pytest.mark.parametrize("case", NO_EFFECT)
def test_no_effect_is_claimed_where_there_is_none(case):
    found, most = findings(**NO_EFFECT[case]), stats.binom(FLEETS, 0.02).ppf(0.95)
    assert found["effect"] <= most
    assert found["spell"] <= most
    assert found["unlike"] <= most or "spread" in NO_EFFECT[case]


@pytest.mark.slow
@pytest.mark.parametrize("truth", [{}, {"spread": 0.2, "noticed": 0.3}, {"vehicles": 15}])
def test_a_full_renewal_is_found(truth):
    assert findings(share=1.0, **truth)["effect"] >= stats.binom(FLEETS, 0.9).ppf(0.5)


def test_leaving_out_a_services_day_does_not_look_like_an_effect():
    """Failures come at random, and a tenth of them on the day of a service."""
    random = np.random.default_rng(1)
    failures = pd.DataFrame({"vehicle": random.integers(20, size=1500), "day": random.uniform(0, 1000, 1500)})
    services = pd.DataFrame([(van, day + 0.01) for van in range(20) for day in range(0, 1000, 10)], columns=[*failures])
    orders = pd.concat([failures.assign(action="F"), services.assign(action="S")])
    orders = orders.assign(km=200 * orders["day"], date=pd.to_datetime(orders["day"], unit="D", origin="2020-01-01"))
    actions = {"F": "repair", "S": "service"}
    fit = fleetrel.fit_history(orders, actions=actions, meter="km", date="date", from_new=True, law="weibull")
    assert fit.by_element["part"].rejuvenated_by == ()
