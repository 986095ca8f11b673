"""What an editor, a type checker and a notebook know of a scenario."""

import ast
import inspect
import json
import subprocess
import sys
from html import unescape

import pytest

import fleetrel
from fleetrel.scenario import describe
from fleetrel.scenario.schema import json_schema
from scenario import derived_files
from support import ROOT, one_part

AGENCY = ROOT / "tests/scenario/files/agency.yaml"
REMEDY = "run: python tests/scenario/derived_files.py"


def test_the_schema_and_the_typed_keys_are_current():
    assert json.loads(derived_files.SCHEMA.read_text(encoding="utf-8")) == json_schema(), REMEDY
    written = ast.parse(derived_files.TYPED_KEYS.read_text(encoding="utf-8"))
    assert ast.dump(written) == ast.dump(ast.parse(derived_files.typed_keys())), REMEDY
    assert "horizon" in inspect.signature(fleetrel.Scenario).parameters


def test_a_type_checker_passes_a_real_scenario_and_catches_misspelt_keys(tmp_path):
    pytest.importorskip("mypy")
    real = repr(dict(fleetrel.load(AGENCY).document))
    slips = [real.replace(key, key[:-1]) for key in ("horizon", "retire_at", "max_rebuilds", "jobs_at_once", "shape")]
    keys = derived_files.TYPED_KEYS.read_text(encoding="utf-8")
    keys = keys.replace("from fleetrel.sensors import InUnit, Sensor", "class InUnit: ...\nclass Sensor: ...")
    (tmp_path / "keys.py").write_text(keys, encoding="utf-8")  # alone, since checking the whole package takes a minute
    uses = [f"scenario_{index}: keys.ScenarioKeys = {text}" for index, text in enumerate([real, *slips])]
    (tmp_path / "use.py").write_text("\n".join(["import keys", *uses]), encoding="utf-8")
    said = subprocess.run([sys.executable, "-m", "mypy", "use.py"], cwd=tmp_path, capture_output=True, check=False)
    lines = {line.split(":")[1] for line in said.stdout.decode().splitlines() if ": error:" in line}
    assert lines == {"3", "4", "5", "6", "7"}


def test_a_notebook_shows_what_check_does():
    scenario = fleetrel.load(AGENCY)
    page = unescape(scenario._repr_html_()).replace("<wbr>", "").replace("\u00a0", " ")
    said = [*(row.understood for row in describe.inputs(scenario)), *describe.doubts(scenario)]
    assert all(text.replace("\u00a0", " ") in page for text in [*said, *(row.b10 for row in describe.laws(scenario))])
    assert "500,000 mi" in page
    assert "km" not in page


def test_in_a_notebook_users_text_stays_text():
    name = "<script>alert(1)</script>"
    page = one_part({"life": "1 h"}, name=name, services={name: {"every": "never"}})._repr_html_()
    assert "<script" not in page
    assert unescape(page).count(name) == 3  # the title, the service, and a note on it
