"""Reports, in a real browser."""

import shutil

import pytest
from matplotlib.figure import Figure

import fleetrel
from fleetrel.report.digits import Scale
from generated import generated_scenario
from support import one_part

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("Chromium isn't on the PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
def test_a_report_loads_offline_fits_a_phone_and_shows_names_as_typed(result, awkward, browser, tmp_path):
    file, page, requests, errors = result.report(tmp_path / "r.html"), browser.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda what: errors.append(str(what)))
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(file.as_uri())
    assert (requests, errors) == ([file.as_uri()], [])
    page.click(".open-all")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.locator("script").count() == 0 < page.locator("svg").count()
    assert all(name in page.inner_text("body") for name in awkward)
    drawn = "".join(page.locator("svg text").all_text_contents())
    assert type(result).__name__ == "Fit" or awkward[1] in drawn
    assert file.stat().st_size < 2_000_000
    page.close()


@pytest.mark.slow
def test_sections_fold_open_from_the_contents_and_all_print(results, browser, tmp_path):
    page = browser.new_page()
    page.goto(results["run"].report(tmp_path / "r.html").as_uri())
    sections, shown = page.locator(".folded"), page.locator(".folded:visible")
    assert (page.locator("nav a").count(), shown.count()) == (sections.count(), 0)
    page.locator("nav a").last.click()
    page.locator(".fold label").first.click()
    assert (sections.first.is_visible(), sections.last.is_visible(), shown.count()) == (True, True, 2)
    page.emulate_media(media="print")
    assert shown.count() == sections.count()
    page.close()


def test_names_stay_as_typed_in_a_terminal_and_a_notebook(results, awkward):
    assert all(name in repr(results["compare"]) for name in awkward)
    assert "&lt;script&gt;" in results["run"]._repr_html_()
    assert "<script>" not in results["run"]._repr_html_()


def test_sections_that_do_not_apply_are_left_out(tmp_path):
    text = fleetrel.run(one_part({"life": "9 years"}), 1).report(tmp_path / "r.html").read_text(encoding="utf-8")
    assert "What the model assumes" in text
    assert not any(heading in text for heading in ("Stock and bays", "Cost by", "<svg"))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(6))
def test_any_scenario_makes_a_report(seed, tmp_path):
    result = fleetrel.run(generated_scenario(seed), 1 + 3 * seed, engine="compiled")
    assert ">nan" not in result.report(tmp_path / "r.html").read_text(encoding="utf-8")


def test_a_chart_draws_on_the_axes_that_it_is_given(results):
    ax = Figure().add_subplot()
    assert fleetrel.charts.costs(results["run"], ax=ax) is ax
    assert sum(bar.get_width() for bar in ax.patches) == pytest.approx(results["run"].summary["mean"]["cost"])


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ((1234567, 1190000, 1279134), "1,230,000 (1,190,000 to 1,280,000)"),
        ((0.123456, 0.123, 0.123912), "0.1235 (0.1230 to 0.1239)"),
        ((-2.04, -3.3, -0.78), "−2.0 (−3.3 to −0.8)"),
        ((-8500, -11600, -5400), "−8,500 (−11,600 to −5,400)"),  # as in a sentence, and not −9,000
        ((2732973.4, 2732970.9, 2732975.9), "2,733,000 (within 0.01%)"),
        ((10881.2,) * 3, "10,881"),
        ((880, 880, 880), "880"),
        ((float("nan"),) * 3, "n/a"),
    ],
)
def test_digits_follow_the_precision(row, said):
    assert Scale().both(dict(zip(("mean", "low", "high"), row, strict=True))) == said
