"""Real records, against published fits and independent refits."""

import math

import pytest

import fleetrel
from fleetrel.cli import main
from fleetrel.fitting import fit, fit_history


@pytest.mark.parametrize(
    ("name", "columns", "shape", "scale", "log_likelihood"),
    [
        ("shock_absorbers", ("km", "failed"), 3.160470, 27718.72, -123.99536),
        ("generator_fans", ("hours", "failed"), 1.058446, 26296.84, -135.15272),
        ("madison_bus_engines", ("exit_miles", "replaced", "entry_miles"), 3.792604, 263250.3, -1588.34392),
    ],
)
def test_weibull_fits(public, name, columns, shape, scale, log_likelihood):
    fitted = fit(public(name), *columns, law="weibull")
    assert fitted.parameters == pytest.approx({"shape": shape, "scale": scale}, rel=1e-6)
    assert fitted.log_likelihood == pytest.approx(log_likelihood, abs=1e-5)


def test_buses_with_late_entry_ignored(public):
    fitted = fit(public("madison_bus_engines"), "exit_miles", "replaced", law="weibull")
    assert fitted.parameters == pytest.approx({"shape": 3.935343, "scale": 265677.9}, rel=1e-6)
    assert fitted.unit == "mi"


def test_shock_absorbers_lognormal(public):
    fitted = fit(public("shock_absorbers"), "km", "failed", law="lognormal")
    assert math.log(fitted.parameters["median"]) == pytest.approx(10.144771, abs=1e-6)
    assert fitted.parameters["sigma"] == pytest.approx(0.530068, abs=1e-6)
    assert fitted.log_likelihood == pytest.approx(-124.6085, abs=1e-4)


def test_shock_absorbers_wear_out_and_fans_are_not_shown_to(public):
    shocks, fans = (fit(public("shock_absorbers"), "km", "failed"), fit(public("generator_fans"), "hours", "failed"))
    assert (shocks.law, shocks.wears_out) == ("weibull", True)
    assert (fans.law, fans.wears_out) == ("exponential", False)


@pytest.mark.parametrize(
    ("kijima", "shape", "scale", "restoration", "log_likelihood"),
    [(None, 2.536601, 15514.96, 0.55557, -2114.5157), (2, 2.491055, 15625.47, 0.48979, -2116.6442)],
)
def test_mining_trucks(public, kijima, shape, scale, restoration, log_likelihood):
    fitted = fit_history(
        public("mining_truck_engines"),
        vehicle="engine",
        meter="hours",
        action="event",
        actions={"failure": "repair", "preventive": "planned new"},
        from_new=True,
        law="weibull",
        kijima=kijima,
    )
    assert fitted.only.chosen.kijima == (kijima or 1)
    assert fitted.parameters == pytest.approx({"shape": shape, "scale": scale}, rel=1e-5)
    assert fitted.only.restoration.value == pytest.approx(restoration, abs=1e-5)
    assert fitted.log_likelihood == pytest.approx(log_likelihood, abs=1e-4)
    assert fitted.set_aside.empty


def test_valve_seats(public):
    fitted = fit_history(
        public("valve_seats"),
        vehicle="engine",
        meter="days",
        action="replaced",
        actions={1: "new", 0: "reading"},
        counts=16,
        from_new=True,
    )
    curve = fitted.mean_cumulative.set_index("age")["mean"]
    assert curve[[98, 298, 404, 586, 653]].tolist() == pytest.approx([0.146, 0.463, 0.684, 1.014, 1.543], abs=5e-4)
    assert "can't be told apart" in fitted.notes[0]
    assert fitted.only.failures == 48


def test_one_command_takes_the_excavators_to_a_scenario_that_reproduces_them(public, tmp_path):
    columns = "--vehicle Asset --date BscStartDate --action PMType --cost Cost --code PM01=repair --code *=ignore"
    assert main(["fit", str(public("excavators")), *columns.split(), "--write", str(tmp_path / "fitted.yaml")]) == 0
    scenario = fleetrel.load(tmp_path / "fitted.yaml", {"elements.part.uncertainty": None})
    means = fleetrel.run(scenario, 200).summary["mean"]
    assert (means["failures"], means["cost"]) == pytest.approx((4870, 12_912_957), rel=0.03)
