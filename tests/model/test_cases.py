"""Scenarios with exact answers. `expected.json` in each folder of `cases` names the source of each."""

import json
import math
from pathlib import Path

import pandas as pd
import pytest

import fleetrel
from support import agrees

CASES = Path(__file__).parent / "cases"
EXPECTED = {
    (file.parent / name).relative_to(CASES).as_posix(): case
    for file in sorted(CASES.rglob("expected.json"))
    for name, case in json.loads(file.read_text()).items()
}


@pytest.mark.parametrize("name", EXPECTED)
def test_a_case_gives_its_known_answer_on_both_engines(name):
    scenario, case = fleetrel.load(CASES / f"{name}.yaml"), EXPECTED[name]
    result = fleetrel.run(scenario, case["replications"], seed=11, engine="compiled")
    for metric, exact in case["expect"].items():
        row = result.summary.loc[metric]
        assert math.isnan(row["mean"]) if exact is None else agrees(row, exact), (metric, row)
    on_simpy = fleetrel.run(scenario, 2, seed=11, engine="simpy").replications
    pd.testing.assert_frame_equal(on_simpy, result.replications.head(2), check_exact=True)
