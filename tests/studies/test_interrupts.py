"""Ctrl-C at any moment of a study leaves a partial result that can be shown, or nothing at all."""

import itertools
import signal
import warnings

import pytest

import fleetrel
from support import WEIBULL, one_part

AGE = "elements.part.replace_at"
SCENARIO = one_part(
    {"life": WEIBULL, "failure_cost": 9, "new": {"price": 2, "time": "3 h"}},
    truck={"price": 100, "retire_at": "2 years"},
    look_ahead="4 years",
    services={"A": {"every": "900 h", "rejuvenates": {"part": 0.1}}},
    strategies={"early": {AGE: "500 h"}, "sooner": {"fleet.truck.retire_at": "1 year"}},
)
MORE_PARTS = {f"elements.e{n}": {"life": WEIBULL, "new": {"time": "1 h"}} for n in range(4)}
STUDIES = {
    "compare": lambda **how: fleetrel.compare(SCENARIO, **how),
    "sweep": lambda **how: fleetrel.sweep(SCENARIO, {AGE: ["200 h", "900 h"]}, against="sooner", **how),
    "optimize": lambda **how: fleetrel.optimize(SCENARIO, {AGE: ("100 h", "900 h")}, replications=12, **how),
    "sensitivity": lambda **how: fleetrel.sensitivity(SCENARIO, inputs=["elements.part.life"], **how),
    "screen": lambda **how: fleetrel.sensitivity(SCENARIO.edit(MORE_PARTS), 2, **how),
}


def interrupted(study, moment):
    calls = itertools.count()
    with warnings.catch_warnings(action="ignore"):
        try:
            return STUDIES[study](
                engine="compiled",
                jobs=1,
                progress=lambda *_: next(calls) == moment and signal.raise_signal(signal.SIGINT),
            )
        except KeyboardInterrupt:
            return None


@pytest.mark.slow
@pytest.mark.parametrize("study", STUDIES)
def test_a_study_can_be_interrupted_at_any_moment(study):
    results = [interrupted(study, moment) for moment in (*range(16), 20, 30, 45, 70)]
    partial = [result for result in results if result and result.partial]
    assert partial
    assert all("This result is partial" in " ".join(repr(result).split()) for result in partial)


def test_a_search_that_was_cut_short_says_so_in_the_scenario_that_it_writes(tmp_path):
    assert "partial" in fleetrel.load(interrupted("optimize", 40).write(tmp_path / "best.yaml")).name
