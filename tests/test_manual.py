"""The manual's examples and the notebooks run and show true output, and the reference is complete."""

import re

import nbformat
import pytest

import fleetrel
from fleetrel.scenario.schema import json_schema
from fleetrel.sensors.registry import BUILT_IN
from fleetrel.studies.sampling.metrics import METRICS
from shown_output import (
    BLOCK,
    NOTEBOOKS,
    PAGES,
    is_chart,
    is_true,
    notebook_outputs,
    page_outputs,
    rerun_notebook,
    rerun_page,
    untrue,
)
from support import ROOT, SCENARIOS

REMEDY = "run `python tests/shown_output.py`, and check what the text says of the new output"


def read(page):
    return page.read_text(encoding="utf-8")


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def scenarios_on(text):
    return [shown for language, shown in BLOCK.findall(text) if language == "yaml"]


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if BLOCK.search(read(page))], ids=name_of)
def test_a_pages_examples_run_in_order_and_print_what_it_shows(page):
    shown, today = read(page), rerun_page(read(page))
    assert scenarios_on(shown) == scenarios_on(today), REMEDY
    assert untrue(page_outputs(shown), page_outputs(today)) == [], REMEDY


@pytest.mark.parametrize(
    ("printed", "true"),
    [
        ("Choose “early”. It saves 1,210 EUR (1,090 to 1,320) a year.", True),
        ("Choose “early”, which saves 1,200 EUR (1,100 to 1,300) each year.", True),
        ("Choose “late”. It saves 1,200 EUR (1,100 to 1,300) a year.", False),
        ("Choose “early”. It saves 2,200 EUR (2,100 to 2,300) a year.", False),
        ("", False),
    ],
)
def test_shown_output_may_differ_in_wording_but_not_in_choice_or_figures(printed, true):
    assert is_true("Choose “early”. It saves 1,200 EUR (1,100 to 1,300) a year.", printed) == true


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CONTRIBUTING.md", *SCENARIOS.rglob("*.md")], ids=name_of)
def test_a_pages_links_lead_somewhere(page):
    links = re.findall(r"\]\(([^)#]+)", read(page))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_every_how_to_scenario_is_shown_on_its_page():
    for file in (SCENARIOS / "how-to").glob("*.yaml"):
        assert read(file) in read(ROOT / "docs" / "how-to" / f"{file.stem}.md")


def test_the_reference_names_every_key_law_metric_and_chart():
    schema = json_schema()
    keys = {key for section in (schema, *schema["$defs"].values()) for key in section.get("properties", {})}
    named = {"scenario workbooks fitting": keys | {*BUILT_IN}, "metrics": METRICS, "reports": fleetrel.charts.__all__}
    for pages, names in named.items():
        text = "".join(read(ROOT / "docs" / f"{page}.md") for page in pages.split())
        assert [name for name in names if not re.search(rf"[`{{ ]{name}[`:(]", text)] == []


@pytest.mark.slow
@pytest.mark.parametrize("file", NOTEBOOKS, ids=lambda file: file.stem)
def test_a_notebook_runs_and_prints_what_it_shows(file):
    stored, today = nbformat.read(file, as_version=4), rerun_notebook(file)
    assert untrue(notebook_outputs(stored), notebook_outputs(today)) == [], REMEDY
    for notebook in (stored, today):
        assert any(is_chart(output) for cell in notebook.cells for output in cell.get("outputs", []))
        assert not re.search(r"(/home|/tmp|/Users|[A-Z]:\\)[/\w]", "".join(notebook_outputs(notebook)))
    assert file.stat().st_size < 400_000
