import pandas as pd
import pytest

import fleetrel
from support import SCENARIOS, WEIBULL

AWKWARD = ["<script>alert(1)</script>", "$x^{$", "[red]", "=1+1", "ТО-1 刹车", "_hidden"]


@pytest.fixture(scope="session")
def awkward():
    return AWKWARD


@pytest.fixture(scope="session")
def results():
    """One result of each kind, with awkward names wherever a name can go."""
    parts = {
        name: {"life": WEIBULL, "failure_cost": 9, "new": {"price": 2, "time": "5 h", "stock": 1, "lead_time": "9 h"}}
        for name in AWKWARD
    }
    scenario = fleetrel.Scenario(
        name=" ".join(AWKWARD),
        currency="$",
        horizon="2 years",
        fleet={AWKWARD[3]: {"vehicles": 4, "required": 3}},
        elements=parts,
        workshop={"bays": 1},
        strategies={name: {f"elements.{name}.replace_at": "500 h"} for name in AWKWARD},
    )
    age, options = f"elements.{AWKWARD[1]}.replace_at", {"replications": 20, "engine": "compiled"}
    lives = pd.read_csv(SCENARIOS / "records" / "lives.csv")
    lives["element"] = [AWKWARD[row % len(AWKWARD)] for row in range(len(lives))]
    return {
        "run": fleetrel.run(scenario, **options),
        "compare": fleetrel.compare(scenario, **options),
        "sweep": fleetrel.sweep(scenario, {age: ["200 h", "900 h"]}, against=AWKWARD, **options),
        "optimize": fleetrel.optimize(scenario, {age: ("100 h", "900 h"), "workshop.bays": [1, None]}, **options),
        "sensitivity": fleetrel.sensitivity(scenario, inputs=[f"elements.{name}.life" for name in AWKWARD], **options),
        "fit": fleetrel.fit(lives, life="km", failed="failed", by="element"),
    }


@pytest.fixture(params=["run", "compare", "sweep", "optimize", "sensitivity", "fit"])
def result(request, results):
    return results[request.param]
