"""The manual's examples and the notebooks run, and the reference is complete."""

import re
import shlex
import shutil

import matplotlib
import pytest

import fleetrel
from fleetrel.cli import main
from fleetrel.experiments.estimation.metrics import METRICS
from fleetrel.scenario.schema import json_schema
from fleetrel.sensors.registry import BUILT_IN
from support import ROOT, SCENARIOS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"^```(python|sh|yaml)\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_a_pages_examples_run_in_order(page, tmp_path, monkeypatch):
    shutil.copytree(SCENARIOS, tmp_path / "scenarios")
    monkeypatch.chdir(tmp_path)
    matplotlib.use("agg")
    names = {"__name__": "example"}
    for language, text in blocks(page):
        if language == "python":
            exec(compile(text, page.name, "exec"), names)
        elif language == "yaml":
            (tmp_path / "example.yaml").write_text(text, encoding="utf-8")
            assert fleetrel.compare(fleetrel.load("example.yaml")).best
        else:
            for line in text.replace("\\\n", " ").splitlines():
                assert main(shlex.split(line.removeprefix("fleetrel "))) == 0, line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_somewhere(page):
    links = re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_reference_names_every_key_law_metric_and_chart():
    schema = json_schema()
    keys = {key for section in (schema, *schema["$defs"].values()) for key in section.get("properties", {})}
    for page, names in (("scenario", keys | {*BUILT_IN}), ("metrics", METRICS), ("reports", fleetrel.charts.__all__)):
        text = (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")
        assert [name for name in names if not re.search(rf"[`{{ ]{name}[`:]", text)] == []


@pytest.mark.parametrize("file", sorted((ROOT / "notebooks").glob("*.ipynb")), ids=lambda file: file.stem)
def test_a_notebook_runs_and_draws(file):
    import nbclient
    import nbformat

    notebook = nbclient.execute(nbformat.read(file, as_version=4), cwd=file.parent, timeout=300)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/png" in output.get("data", {}) for output in outputs)
